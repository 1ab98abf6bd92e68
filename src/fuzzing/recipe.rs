//! How bytes, or a seed and a number, become a case.

use std::collections::BTreeMap;
use std::ops::Range;

use arbitrary::Unstructured;
use wavediff_generator::{Dice, Features, generate};
use wavediff_ir::{Dialect, FunctionId, Module};
use wavediff_isa::{Chip, Opcode};

use super::Case;
use crate::{BufferLength, Checker, Compiler, Extent, Job, Key, Level, Llc, Options, Report, Source};

/// The inputs that a case is run on. The second has a partial exec mask, if the entry is no kernel.
const RUNS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Aim {
    Lowering,
    Passes,
    Llc,
}

/// A kind of case. The same recipe and the same bytes or numbers give the same case on any machine.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// Which programs to make. What the case's chip lacks is left out as well.
    pub programs: wavediff_generator::Options,
    /// Options that every case has, such as a chip or a planted fault. The others vary from case to case.
    pub fixed: Options,
    aim: Aim,
}

impl Recipe {
    /// For the built-in compiler on any chip and level, with register caps and some optimizations off.
    pub fn lower() -> Self {
        Self { programs: wavediff_generator::Options::default(), fixed: Options::default(), aim: Aim::Lowering }
    }

    /// For the built-in compiler with its IR passes in any order, each held to the interpreter.
    pub fn passes() -> Self {
        Self { aim: Aim::Passes, ..Self::lower() }
    }

    /// For an llc on any level, and on any chip that it knows.
    pub fn llc(llc: &Llc) -> Self {
        let programs = wavediff_generator::Options { dialect: Dialect::llvm(llc.version()), ..Default::default() };
        Self { programs, fixed: Options::default(), aim: Aim::Llc }
    }

    /// The case of a fuzzer's bytes. Any bytes will do, and so will none.
    pub fn case(&self, bytes: &[u8]) -> Case {
        self.alone(Unstructured::new(bytes).arbitrary().unwrap_or_else(|_| Dice::from_seed(0)))
    }

    /// Case `number` of a seed. It does not depend on any other case.
    pub fn numbered(&self, seed: u64, number: u64) -> Case {
        self.alone(dice_of(seed, number))
    }

    /// Checks some cases of a seed, and reports on them in order. Cases with the same chip and level share one run of
    /// the compiler if it gains by that.
    pub fn check_numbered(
        &self,
        seed: u64,
        numbers: Range<u64>,
        checker: &mut Checker,
        compiler: &dyn Compiler,
    ) -> Vec<Report> {
        if self.aim != Aim::Llc {
            return numbers.map(|number| self.numbered(seed, number).check(checker, compiler)).collect();
        }
        let mut batches: BTreeMap<_, Vec<u64>> = BTreeMap::new();
        for number in numbers {
            let Case { options, features, .. } = self.numbered(seed, number);
            let key = (options.mcpu, options.level.map(|level| level as u8), features.contains(Features::SHADER));
            batches.entry(key).or_default().push(number);
        }
        let mut reports = BTreeMap::new();
        let mut pending: Vec<&[u64]> = batches.values().flat_map(|all| all.chunks(compiler.batch_size())).collect();
        while let Some(batch) = pending.pop() {
            let mut module = Module::default();
            let members: Vec<_> = batch.iter().map(|&number| self.add(&mut module, dice_of(seed, number))).collect();
            let roots: Vec<FunctionId> = members.iter().map(|member| member.0).collect();
            let build = Job::new(Source::generated(&module), &roots, &members[0].1).and_then(|job| job.build(compiler));
            if build.is_err() && batch.len() > 1 {
                pending.extend(batch.chunks(batch.len().div_ceil(4)));
                continue;
            }
            for (&number, (entry, options, _)) in batch.iter().zip(&members) {
                reports.insert(number, checker.judge(&module, *entry, build.as_ref(), options));
            }
        }
        reports.into_values().collect()
    }

    fn alone(&self, dice: Dice) -> Case {
        let mut module = Module::default();
        let (entry, options, features) = self.add(&mut module, dice);
        Case { module, entry, options, features, dialect: self.programs.dialect }
    }

    fn add(&self, module: &mut Module, mut dice: Dice) -> (FunctionId, Options, Features) {
        dice.turn();
        let options = self.fixed.or(&self.build_options(&mut dice));
        let chip = options.mcpu.as_deref().and_then(|name| Chip::from_name(name).ok()).unwrap_or_default();
        let allowed = self.programs.allowed - missing_features(chip);
        let program = generate(module, &mut dice, &wavediff_generator::Options { allowed, ..self.programs });
        let length = |&(position, bytes): &(usize, u64)| BufferLength { key: Key(position.to_string()), bytes };
        let launch = Options {
            functions: vec![module.functions[program.entry].name.clone()],
            grid: Some(Extent(program.launch.grid)),
            block: Some(Extent(program.launch.block)),
            lengths: program.buffers.iter().map(length).collect(),
            lds: program.dynamic_lds,
            seed: Some(program.input_seed),
            runs: Some(RUNS),
            ..Options::default()
        };
        (program.entry, options.or(&launch), program.features)
    }

    fn build_options(&self, dice: &mut Dice) -> Options {
        use Level::{O0, O1, O2, O3};
        let chip = if dice.percent(30) { Chip::default() } else { dice.pick(&Chip::ALL) };
        let level = dice.pick(&[O0, O1, O2, O2, O2, O3]);
        let common = Options { mcpu: Some(chip.name.to_owned()), level: Some(level), ..Options::default() };
        if self.aim == Aim::Llc {
            return common;
        }
        let disabled_share = dice.pick(&[0, 0, 0, 10, 30]);
        let disable = wavediff_compiler::Options::optimization_names().filter(|_| dice.percent(disabled_share));
        let lowering = Options {
            disable: disable.map(str::to_owned).collect(),
            max_vgprs: dice.percent(30).then(|| dice.pick(&[24, 24, 32, 40, 64])),
            max_sgprs: dice.percent(30).then(|| dice.pick(&[48, 48, 56, 64])),
            large_phi_bits: dice.percent(20).then(|| dice.pick(&[0, 16, 64, 128])),
            force_break_large_phis: dice.percent(20),
            verify: true,
            ..common
        };
        if self.aim == Aim::Lowering {
            return lowering;
        }
        let names: Vec<&str> = wavediff_compiler::Options::optional_pass_names().collect();
        let order = (0..dice.between(1, 12)).map(|_| dice.pick(&names).to_owned()).collect();
        Options { passes: Some(order), each_pass: true, level: Some(dice.pick(&[O1, O2, O3])), ..lowering }
    }
}

fn dice_of(seed: u64, number: u64) -> Dice {
    Dice::from_seed(Dice::from_seed(seed).word().wrapping_add(number))
}

/// What a compiler has to refuse on this chip.
fn missing_features(chip: Chip) -> Features {
    let needs = [
        (Features::FLAT, chip.has_feature(wavediff_isa::Features::FLAT)),
        (Features::DPP, chip.has_feature(wavediff_isa::Features::DPP)),
        (Features::PERMUTES, chip.has(Opcode::DsBpermuteB32)),
        (Features::DOT_PRODUCTS, chip.has(Opcode::VDot4I32I8)),
    ];
    needs.into_iter().filter(|(_, is_met)| !is_met).map(|(feature, _)| feature).collect()
}
