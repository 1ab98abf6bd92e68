//! How bytes, or a seed and a number, become a case.

mod follow_up;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use arbitrary::Unstructured;
use wavediff_generator::{Capabilities, Features, Rng, generate, mutate};
use wavediff_ir::{Dialect, FunctionId, Module};
use wavediff_isa::{Chip, WaveSize};

use super::case::build;
use super::chips::{capabilities, has_wave32, missing_features, unselectable};
use super::{Case, Checked};
pub use follow_up::FollowUp;
use wavediff_check::baseline::Side;
use wavediff_check::batch::Part;
use wavediff_check::{
    BufferLength, Checker, Comparison, Compiler, Extent, Key, Llc, OptLevel, Optimized, Options, has_visible_result,
};

/// The cases that share one run of llc. Starting it takes as long as compiling four, and one case in 400 ends the run
/// with a fatal error, so that more would be no cheaper.
const LLC_BATCH: u64 = 32;
/// So many cases are generated, then compiled and then run. Each phase has too much code to share the processor's
/// cache with the others.
const ROUND: u64 = LLC_BATCH;
/// The inputs that a case is run on. The second has a partial exec mask, if the entry is no kernel.
const RUNS: u32 = 2;
/// The first so many inputs include one whose pointers overlap.
const RUNS_WITH_OVERLAP: u32 = 3;
/// The step limit of a mutant, since many edits make a loop endless.
const MUTANT_STEPS: u64 = 100_000;
/// What a random cap on registers grows by if one instruction may need more.
const WIDE_OPERATION_VGPRS: u16 = 72;
/// The first release with every operation that the built-in compiler has.
const NEWEST: Dialect = Dialect::llvm(23);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Aim {
    Lowering,
    Passes,
    /// LLVM's tools, of which the oldest has this version.
    Llvm {
        version: u32,
        has_llc: bool,
    },
}

/// A function to mutate.
#[derive(Clone, Debug)]
struct Original {
    name: String,
    module: Arc<Module>,
    entry: FunctionId,
    options: Arc<Options>,
}

/// What the cases of one batch have in common.
struct Setting<'a> {
    options: Options,
    programs: wavediff_generator::Options,
    original: Option<Cow<'a, Original>>,
    /// Whether generated functions keep each group to one compute unit, on a chip that has the choice.
    cu_mode: bool,
}

/// Says whether to check the case with this number, program and options.
type Filter<'a> = &'a dyn Fn(u64, &Module, FunctionId, &Options) -> bool;

/// Cases that share a module, and one run of the compiler.
struct Batch {
    numbers: Vec<u64>,
    module: Module,
    members: Vec<(FunctionId, Options)>,
    is_mutant: bool,
}

impl Batch {
    fn build(&self, compiler: &dyn Compiler) -> Vec<Part> {
        let roots: Vec<FunctionId> = self.members.iter().map(|member| member.0).collect();
        build(&self.module, &roots, &self.members[0].1, compiler)
    }
}

/// A kind of case. The same recipe and the same bytes or numbers give the same case on any machine.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// Which programs to make. What the case's chip lacks is left out as well.
    pub programs: wavediff_generator::Options,
    /// Options that every case has, such as a chip or a planted fault. The others vary from case to case.
    pub fixed: Options,
    /// How many cases in a hundred are mutants, once [`Self::add_original`] has taken a function.
    pub mutant_percent: u32,
    aim: Aim,
    chips: Vec<Chip>,
    originals: Vec<Original>,
}

impl Recipe {
    /// For the built-in compiler on any chip and level, with register caps and some optimizations off.
    pub fn lower() -> Self {
        Self {
            programs: wavediff_generator::Options::default(),
            fixed: Options::default(),
            mutant_percent: 50,
            aim: Aim::Lowering,
            chips: Chip::ALL.to_vec(),
            originals: Vec::new(),
        }
    }

    /// For the built-in compiler with its IR passes in any order, each held to the interpreter.
    pub fn passes() -> Self {
        Self { aim: Aim::Passes, ..Self::lower() }
    }

    /// For an llc on any level, with either instruction selector, and on any chip that it knows.
    pub fn llc(llc: &Llc) -> Self {
        let (version, mut recipe) = (llc.version(), Self::lower());
        recipe.programs.dialect = Dialect::llvm(version);
        recipe.programs.allowed.set(Features::RECENT_OPERATIONS, version >= 19);
        recipe.programs.allowed.set(Features::FAT_POINTERS, version >= 19);
        recipe.programs.allowed.set(Features::ASYNC_LOADS, version >= 23);
        recipe.programs.capabilities -= unselectable(version);
        // llc takes long enough over each instruction that smaller programs find more.
        (recipe.programs.statements, recipe.programs.straight_percent) = (24, 70);
        Self { aim: Aim::Llvm { version, has_llc: true }, chips: llc.chips(), ..recipe }
    }

    /// For an opt, in front of an llc or of the built-in compiler.
    pub fn optimized(tools: &Optimized) -> Self {
        let oldest = tools.llc.iter().chain([tools.opt.tool()]).min_by_key(|tool| tool.version());
        let oldest = oldest.unwrap_or(tools.opt.tool());
        Self { aim: Aim::Llvm { version: oldest.version(), has_llc: tools.llc.is_some() }, ..Self::llc(oldest) }
    }

    /// Offers a file's functions for mutation, and returns how many are taken: those that `options` name, or else all
    /// with a visible result, as far as wavediff and the compiler's release can read them.
    ///
    /// Mutants keep the launch and the inputs of `options`, and the chip and its wave size if these or the function name one.
    pub fn add_original(&mut self, name: &str, module: &Module, options: &Options) -> usize {
        let (before, shared) = (self.originals.len(), (Arc::new(module.clone()), Arc::new(options.clone())));
        for (entry, function) in &module.functions {
            let is_wanted = options.functions.is_empty() || options.functions.contains(&function.name);
            if is_wanted && has_visible_result(function) && is_readable(module, entry, self.operations()) {
                let (name, (module, options)) = (format!("{name}: @{}", function.name), shared.clone());
                self.originals.push(Original { name, module, entry, options });
            }
        }
        self.originals.len() - before
    }

    /// How many cases in a row, from a multiple of this number, can share one run of the compiler.
    pub fn batch_len(&self) -> u64 {
        if matches!(self.aim, Aim::Llvm { .. }) { LLC_BATCH } else { 1 }
    }

    /// The case of a fuzzer's bytes. Any bytes will do, and so will none.
    pub fn case(&self, bytes: &[u8]) -> Case {
        let mut rng = Unstructured::new(bytes).arbitrary().unwrap_or_else(|_| Rng::from_seed(0));
        self.alone(&self.setting(&mut rng), rng)
    }

    /// Case `number` of a seed. It does not depend on any other case.
    pub fn numbered(&self, seed: u64, number: u64) -> Case {
        self.alone(&self.setting_of(seed, number), rng_of(seed, number))
    }

    /// Checks some cases of a seed, and hands each to `each`, in order. See [`Self::batch_len`].
    pub fn check_each(
        &self,
        seed: u64,
        numbers: Range<u64>,
        checker: &mut Checker,
        compiler: &dyn Compiler,
        each: &mut dyn FnMut(Checked<'_>),
    ) {
        self.compare_each((seed, numbers), &|_, _, _, _| true, checker, (compiler, None), each);
    }

    /// The same for the cases that are wanted, against a baseline if there is one. It counts the others.
    #[doc(hidden)]
    pub fn compare_each(
        &self,
        (seed, numbers): (u64, Range<u64>),
        is_wanted: Filter<'_>,
        checker: &mut Checker,
        (compiler, baseline): (&dyn Compiler, Option<&dyn Compiler>),
        each: &mut dyn FnMut(Checked<'_>),
    ) -> u64 {
        let (numbers, length) = (Vec::from_iter(numbers), self.batch_len());
        let mut passed_over = numbers.len();
        for round in numbers.chunk_by(|a, b| a / ROUND == b / ROUND) {
            let batches =
                round.chunk_by(|a, b| a / length == b / length).flat_map(|all| all.chunks(compiler.batch_size()));
            let batches = batches.map(|numbers| self.batch(seed, numbers, is_wanted));
            let batches: Vec<Batch> = batches.filter(|batch| !batch.numbers.is_empty()).collect();
            passed_over -= batches.iter().map(|batch| batch.numbers.len()).sum::<usize>();
            let builds: Vec<_> =
                batches.iter().map(|it| (it.build(compiler), baseline.map(|old| it.build(old)))).collect();
            for (Batch { numbers, module, members, is_mutant }, (new, old)) in batches.into_iter().zip(builds) {
                for (&number, &(entry, ref options)) in numbers.iter().zip(&members) {
                    let build = Part::build_of(&new, entry);
                    let mut judge = |_, build: Result<&_, &_>| checker.judge(&module, entry, build, options);
                    let (report, change, baseline) = match &old {
                        Some(old) => {
                            let it = Comparison::of((&module, entry), [build, Part::build_of(old, entry)], judge);
                            (it.report, Some(it.change), it.baseline)
                        }
                        None => (judge(Side::Tested, build), None, None),
                    };
                    let (module, build) = (&module, build.ok());
                    each(Checked { number, module, entry, options, build, is_mutant, report, change, baseline });
                }
            }
        }
        passed_over as u64
    }

    /// The release whose operations the compiler has. The built-in one has more than the default text form names.
    fn operations(&self) -> Dialect {
        let is_unrestricted = !matches!(self.aim, Aim::Llvm { .. }) && self.programs.dialect == Dialect::default();
        if is_unrestricted { NEWEST } else { self.programs.dialect }
    }

    fn batch(&self, seed: u64, numbers: &[u64], is_wanted: Filter<'_>) -> Batch {
        let (mut module, setting) = (Module::default(), self.setting_of(seed, numbers[0]));
        let add = |&number: &u64| {
            let (entry, options, _) = self.add(&mut module, &setting, rng_of(seed, number));
            is_wanted(number, &module, entry, &options).then_some((number, (entry, options)))
        };
        let (numbers, members) = numbers.iter().filter_map(add).unzip();
        Batch { numbers, module, members, is_mutant: setting.original.is_some() }
    }

    fn alone(&self, setting: &Setting<'_>, rng: Rng) -> Case {
        let mut module = Module::default();
        let (entry, options, features) = self.add(&mut module, setting, rng);
        let origin = setting.original.as_ref().map(|original| original.name.clone());
        Case { module, entry, options, features, origin, dialect: self.programs.dialect }
    }

    fn add(&self, module: &mut Module, setting: &Setting<'_>, mut rng: Rng) -> (FunctionId, Options, Features) {
        let (entry, inputs, features) = match &setting.original {
            Some(original) => {
                let entry = mutate(module, &mut rng, &original.module, original.entry, &setting.programs);
                let seed = Some(rng.below(1 << 20).into());
                let inputs =
                    Options::default().with(|it| (it.seed, it.runs, it.steps) = (seed, Some(RUNS), Some(MUTANT_STEPS)));
                (entry, inputs, Features::empty())
            }
            None => {
                let earlier = module.functions.len();
                let program = generate(module, &mut rng, &setting.programs);
                for function in module.functions.values_mut().skip(earlier).filter(|_| setting.cu_mode) {
                    function.attributes.strings.push(("target-features".into(), "+cumode".into()));
                }
                (program.entry, inputs_of(&program), program.features)
            }
        };
        let functions = vec![module.functions[entry].name.clone()];
        let mut options = setting.options.or(&inputs).with(|it| it.functions = functions);
        if features.intersects(Features::WIDE_OPERATIONS) && self.fixed.max_vgprs.is_none() {
            options.max_vgprs = options.max_vgprs.map(|cap| cap + WIDE_OPERATION_VGPRS);
        }
        (entry, options, features)
    }

    fn setting_of(&self, seed: u64, number: u64) -> Setting<'_> {
        match FollowUp::of(number) {
            Some(follow_up) => self.setting_near(seed, follow_up),
            None => self.setting(&mut rng_of(!seed, number / self.batch_len())),
        }
    }

    fn setting(&self, rng: &mut Rng) -> Setting<'_> {
        rng.turn();
        let is_mutant = rng.percent(self.mutant_percent);
        let original = self.originals.get(rng.below(self.originals.len() as u32) as usize).filter(|_| is_mutant);
        let mut options = original.map_or_else(|| self.fixed.clone(), |original| self.fixed.or(&original.kept()));
        options = options.or(&self.build_options(rng));
        let chip = options.mcpu.as_deref().and_then(|name| Chip::from_name(name).ok()).unwrap_or_default();
        let mut programs = self.programs;
        programs.allowed -= missing_features(chip);
        let withheld = Capabilities::OF_GCN - programs.capabilities;
        (programs.capabilities, programs.dialect) = (capabilities(chip) - withheld, self.operations());
        let has_choice = has_wave32(chip);
        // A mutant's wave size does not follow it to a chip that the user has chosen.
        options.wave_size = if has_choice { options.wave_size } else { self.fixed.wave_size };
        if has_choice {
            let drawn = rng.pick(&[WaveSize::Wave32, WaveSize::Wave32, WaveSize::Wave64]);
            programs
                .capabilities
                .set(Capabilities::WAVE32, *options.wave_size.get_or_insert(drawn) == WaveSize::Wave32);
        }
        let mut setting = Setting {
            options,
            programs,
            original: original.map(Cow::Borrowed),
            cu_mode: has_choice && rng.percent(25),
        };
        match self.aim {
            Aim::Llvm { version, has_llc } => setting.vary_llvm(rng, has_llc.then_some(version)),
            // Machine code has no poison and no analyses, so some faults of a pass show only in the IR after it.
            Aim::Lowering if original.is_none() && rng.percent(25) => {
                setting.options.each_pass = true;
                setting.programs.statements = programs.statements.div_ceil(2);
            }
            Aim::Lowering | Aim::Passes => {}
        }
        setting
    }

    fn build_options(&self, rng: &mut Rng) -> Options {
        use OptLevel::{O0, O1, O2, O3};
        let suits = |&chip: &Chip| {
            !missing_features(chip).intersects(self.programs.required)
                && (self.fixed.wave_size != Some(WaveSize::Wave32) || has_wave32(chip))
        };
        let suited: Vec<Chip> = self.chips.iter().copied().filter(suits).collect();
        let chips = if suited.is_empty() { &self.chips } else { &suited };
        let is_default = chips.is_empty() || rng.percent(15) && chips.contains(&Chip::default());
        let chip = if is_default { Chip::default() } else { rng.pick(chips) };
        let level = rng.pick(&[O0, O1, O2, O2, O2, O3]);
        let common = Options::default().with(|it| (it.mcpu, it.level) = (Some(chip.name.to_owned()), Some(level)));
        if matches!(self.aim, Aim::Llvm { .. }) {
            return common;
        }
        let disabled_share = rng.pick(&[0, 0, 0, 10, 30]);
        let lowering = common.with(|it| {
            let disable = wavediff_compiler::Options::optimization_names().filter(|_| rng.percent(disabled_share));
            it.disable = disable.map(str::to_owned).collect();
            it.max_vgprs = rng.percent(40).then(|| rng.pick(&[24, 24, 24, 32, 40, 64]));
            it.max_sgprs = rng.percent(30).then(|| rng.pick(&[48, 48, 56, 64]));
            it.large_phi_bits = rng.percent(20).then(|| rng.pick(&[0, 16, 64, 128]));
            it.force_break_large_phis = rng.percent(20);
            it.verify = true;
        });
        if self.aim == Aim::Lowering {
            return lowering;
        }
        let names: Vec<&str> = wavediff_compiler::Options::optional_pass_names().collect();
        let order = (0..rng.between(1, 12)).map(|_| rng.pick(&names).to_owned()).collect();
        lowering.with(|it| (it.passes, it.each_pass, it.level) = (Some(order), true, Some(rng.pick(&[O1, O2, O3]))))
    }
}

impl Setting<'_> {
    /// Chooses llc's instruction selector, and whether the entries are shaders, which need a triple of their own.
    fn vary_llvm(&mut self, rng: &mut Rng, llc_version: Option<u32>) {
        let is_selector = |flag: &String| flag.trim_start_matches('-').split('=').next() == Some("global-isel");
        let programs = &mut self.programs;
        if let Some(version) = llc_version.filter(|_| rng.percent(20) && !self.options.llc_args.iter().any(is_selector))
        {
            self.options.llc_args.push("-global-isel".into());
            // GlobalISel mostly refuses these types, and a refused case tests nothing.
            programs.allowed -=
                (Features::BFLOAT | Features::ODD_INTEGERS | Features::WIDE_INTEGERS) - programs.required;
            programs.capabilities.set(Capabilities::BFLOAT, programs.allowed.contains(Features::BFLOAT));
            // Older ones also refuse `inreg` outside shaders.
            if version < 19 {
                programs.allowed -= (Features::FUNCTION | Features::CALLS) - programs.required;
            }
            programs.straight_percent = programs.straight_percent.midpoint(100);
        }
        let entries = programs.entries();
        let has_shaders = entries == Features::SHADER || entries.contains(Features::SHADER) && rng.percent(8);
        programs.allowed -= if has_shaders { Features::KERNEL | Features::FUNCTION } else { Features::SHADER };
    }
}

impl Original {
    /// The options that its mutants keep.
    fn kept(&self) -> Options {
        let (own, function) = (&*self.options, &self.module.functions[self.entry]);
        Options::default().with(|it| {
            it.mcpu = own.mcpu.clone().or_else(|| function.attributes.target_cpu.clone());
            let target = own.target_of(function).ok().filter(|target| has_wave32(target.chip));
            it.wave_size = target.map(|target| target.wave_size);
            it.grid = own.grid;
            it.block = own.block;
            it.arguments = own.arguments.clone();
            it.lengths = own.lengths.clone();
            it.lds = own.lds;
            it.steps = own.steps;
        })
    }
}

/// Whether all that a function reaches is defined here, and can be printed for this release.
fn is_readable(module: &Module, entry: FunctionId, dialect: Dialect) -> bool {
    let reachable = module.reachable([entry]);
    let mut functions = reachable.functions.iter().map(|&id| &module.functions[id]);
    reachable.unsupported.is_none()
        && functions.all(|it| {
            it.gap().is_none() && (it.stand_in.is_some() || it.insts().all(|(_, value)| dialect.supports(&it[value])))
        })
}

fn inputs_of(program: &wavediff_generator::Program) -> Options {
    let length = |&(position, bytes): &(usize, u64)| BufferLength { key: Key(position.to_string()), bytes };
    Options::default().with(|it| {
        it.grid = Some(Extent(program.launch.grid));
        it.block = Some(Extent(program.launch.block));
        it.lengths = program.buffers.iter().map(length).collect();
        it.lds = program.dynamic_lds;
        it.seed = Some(program.input_seed);
        it.runs = Some(if program.features.contains(Features::OVERLAP) { RUNS_WITH_OVERLAP } else { RUNS });
    })
}

fn rng_of(seed: u64, number: u64) -> Rng {
    Rng::from_seed(Rng::from_seed(seed).word().wrapping_add(number))
}
