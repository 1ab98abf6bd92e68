//! The compiler under test: a trait, and what it is given and gives back.

mod build;
mod builtin;
mod fingerprint;
mod llc;
mod target;
mod variables;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use wavediff_ir::{Dialect, Function, FunctionId, Module};
use wavediff_isa::{Chip, ChipError, Target, WaveSize};

pub use build::Build;
pub use builtin::Builtin;
pub use llc::{Llc, Opt, Optimized, exported, triple_of};

use crate::{Options, Symptom, Verdict};

/// Whatever is under test: something that turns LLVM IR into an AMDGPU code object, perhaps by stages that give IR.
pub trait Compiler: Sync {
    /// Builds an ELF object that defines the job's roots.
    fn compile(&self, job: &Job<'_>) -> Result<Binary, Failure>;

    /// Shows the IR after each stage that it goes through for a job, in order. With these,
    /// [`each_pass`](Options::each_pass) and triage can name the stage that goes wrong.
    fn stages(&self, _job: &Job<'_>, _show: &mut dyn FnMut(Stage<'_>)) -> Result<(), Failure> {
        Ok(())
    }

    /// Itself, if it is an llc, whose machine IR can be run.
    #[doc(hidden)]
    fn as_llc(&self) -> Option<&Llc> {
        None
    }

    /// What reports call it.
    fn name(&self) -> String {
        "the compiler under test".into()
    }

    /// The text form that it reads. Triage prints smaller programs in it.
    fn dialect(&self) -> Dialect {
        Dialect::default()
    }

    /// The most functions worth giving to one job. A job that fails is split, down to single functions.
    fn batch_size(&self) -> usize {
        1
    }

    /// The name of the chip that it builds a function for.
    fn cpu<'a>(&self, function: &'a Function, options: &'a Options) -> &'a str {
        options.cpu_of(function)
    }
}

/// The IR after one stage of a compiler.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Stage<'a> {
    /// The name of the pass.
    pub name: &'a str,
    /// The whole program. The functions wanted keep their names and parameters.
    pub module: &'a Module,
    /// Whether the IR now relies on what the target does, as when it widens loads or branches on poison. Only then is
    /// undefined behaviour that the source lacks no fault.
    pub is_lowered: bool,
    /// Whether loads may have moved to where they race. LLVM gives such a load `undef`, which is harmless if unused.
    pub may_speculate: bool,
    /// What the built-in compiler's analyses say of it.
    pub(crate) step: Option<&'a wavediff_compiler::Step<'a>>,
}

impl<'a> Stage<'a> {
    /// A stage whose IR means what the LangRef says.
    pub fn new(name: &'a str, module: &'a Module) -> Self {
        Self { name, module, is_lowered: false, may_speculate: false, step: None }
    }
}

/// A module, and the text that it was read from if there is any.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Source<'a> {
    /// The module.
    pub module: &'a Module,
    /// Its text. A compiler with a reader of its own gets this, so that a fault in ours cannot reach both sides.
    pub text: Option<&'a str>,
}

impl<'a> Source<'a> {
    /// A module, and the text that [`read`](wavediff_ir::read) made it from.
    pub fn new(module: &'a Module, text: &'a str) -> Self {
        Self { module, text: Some(text) }
    }

    /// A module that was not read from text.
    pub fn generated(module: &'a Module) -> Self {
        Self { module, text: None }
    }

    /// Gives `work` the program without the promises that the options waive, and options that waive no more.
    pub(crate) fn waived<T>(self, options: &Options, work: impl FnOnce(Source<'_>, &Options) -> T) -> T {
        if options.waive.is_empty() {
            return work(self, options);
        }
        let (mut module, mut options) = (self.module.clone(), options.clone());
        let promises = std::mem::take(&mut options.waive);
        module.waive(&promises);
        let text = self.text.map(|text| wavediff_ir::without_promises(text, &promises));
        work(Source { module: &module, text: text.as_deref() }, &options)
    }
}

/// One request to a compiler.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Job<'a> {
    /// The program.
    pub source: Source<'a>,
    /// The functions wanted, in the module's order. Either all are shaders or none is.
    pub roots: &'a [FunctionId],
    /// The chip, by the name that the user or the function gave.
    pub cpu: &'a str,
    /// The chip of [`Self::target`].
    pub chip: Chip,
    /// What the code is to be for: the processor and settings that `cpu` names, the wave size, and WGP or CU mode.
    pub target: Target,
    /// The level and flags.
    pub options: &'a Options,
}

impl<'a> Job<'a> {
    /// A job for the chip of the first root.
    pub fn new(source: Source<'a>, roots: &'a [FunctionId], options: &'a Options) -> Result<Self, Failure> {
        if let Some(unsupported) = source.module.reachable(roots.iter().copied()).unsupported {
            return Err(Failure::new(Verdict::Unsupported, unsupported));
        }
        let first =
            roots.first().ok_or_else(|| Failure::new(Verdict::Inconclusive, "there is no function to build"))?;
        let function = &source.module.functions[*first];
        let target = options.target_of(function).map_err(|error| match error {
            ChipError::WaveSize(..) => Failure::new(Verdict::Refused, error),
            _ => Failure::new(Verdict::Unsupported, error),
        })?;
        let cpu = options.cpu_of(function);
        Ok(Self { source, roots, cpu, chip: target.chip, target, options })
    }

    /// Compiles and loads. The compiler does not see the promises that the options waive, and its panic is a crash.
    pub fn build(&self, compiler: &dyn Compiler) -> Result<Build, Failure> {
        self.source.waived(self.options, |source, options| Job { source, options, ..*self }.build_as_is(compiler))
    }

    /// Shows the compiler's stages. A panic in it is a crash.
    #[doc(hidden)]
    pub fn stages(&self, compiler: &dyn Compiler, show: &mut dyn FnMut(Stage<'_>)) -> Result<(), Failure> {
        self.source.waived(self.options, |source, options| {
            catch_panic(Verdict::Crash, "the compiler", || compiler.stages(&Job { source, options, ..*self }, show))
        })
    }

    fn build_as_is(&self, compiler: &dyn Compiler) -> Result<Build, Failure> {
        let mut binary = catch_panic(Verdict::Crash, "the compiler", || compiler.compile(self))?;
        if !binary.is_prebuilt {
            binary.wave_size.get_or_insert(self.target.wave_size);
        }
        Build::load(&binary, self.source.module, self.roots)
    }
}

/// Runs `work`, and turns a panic into a failure, so that one function's trouble costs no other its verdict.
pub fn catch_panic<T>(
    verdict: Verdict,
    culprit: &str,
    work: impl FnOnce() -> Result<T, Failure>,
) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        let reason = format!("{culprit} panicked: {}", message.unwrap_or("no message"));
        Err(Failure::new(verdict, reason).because(FailureKind::Panic))
    })
}

/// What a compiler gives back.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binary {
    /// A relocatable or linked ELF object.
    pub object: Vec<u8>,
    /// The chip that the code is for, if the ELF header may name another.
    pub chip: Option<Chip>,
    /// The wave size of its plain functions and shaders, if not the job's. A kernel's is in its descriptor.
    pub wave_size: Option<WaveSize>,
    /// The variant of the calling convention that its functions follow.
    pub abi: Abi,
    /// Whether the code claims to be right under every result that approximate instructions may give. If not, an
    /// exact result must be right when they round correctly, and any other result under one of them.
    pub tolerates_approximation: bool,
    /// The roots that the compiler refused while it built the others, each with the reason.
    pub refusals: Vec<(FunctionId, String)>,
    /// Whether it was built beforehand, so that its flags are not known and the job had no say in it.
    pub is_prebuilt: bool,
    /// The IR that the back end was given, if a middle end has rewritten the source.
    pub(crate) optimized: Option<Arc<Module>>,
}

impl Binary {
    /// An object for the chip that its header names, which follows the convention of the newest llc.
    pub fn new(object: Vec<u8>) -> Self {
        Self {
            object,
            chip: None,
            wave_size: None,
            abi: Abi::default(),
            tolerates_approximation: false,
            refusals: Vec::new(),
            is_prebuilt: false,
            optimized: None,
        }
    }
}

/// Where LLVM's calling convention for plain functions and shaders differs between compilers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Abi {
    /// The LLVM release whose convention is followed.
    pub llvm: u32,
    /// Whether it is that of GlobalISel, which passes 16-bit floats as bits on every chip.
    pub global_isel: bool,
    /// Whether `inreg` arguments may take the SGPRs that `"amdgpu-no-*"` attributes set free.
    pub reuses_implicit_sgprs: bool,
    /// Whether `scratch_*` instructions were asked for, on a chip where they are a choice.
    pub flat_scratch: bool,
}

impl Abi {
    /// That of wavediff's own compiler.
    pub(crate) const BUILTIN: Self =
        Self { llvm: 22, global_isel: false, reuses_implicit_sgprs: false, flat_scratch: false };

    pub(crate) fn is_selection_dag(self) -> bool {
        !self.global_isel && self != Self::BUILTIN
    }

    /// One of each convention that differs from the others, newest first.
    pub(crate) fn variants() -> impl Iterator<Item = Self> {
        let releases = |(global_isel, flat_scratch)| {
            [22, 21, 19, 17].map(|llvm| Self { llvm, global_isel, flat_scratch, ..Self::default() })
        };
        [(false, false), (true, false), (false, true), (true, true)]
            .into_iter()
            .flat_map(releases)
            .chain([Self::BUILTIN])
    }
}

impl Default for Abi {
    fn default() -> Self {
        Self { reuses_implicit_sgprs: true, ..Self::BUILTIN }
    }
}

/// Any verdict but a match, with its reason.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{verdict}: {reason}")]
#[non_exhaustive]
pub struct Failure {
    /// The verdict.
    pub verdict: Verdict,
    /// Why.
    pub reason: String,
    /// The roots that a compiler's diagnostics point to, which speeds up splitting a job.
    pub suspects: Vec<FunctionId>,
    pub(crate) symptom: Option<Symptom>,
    pub(crate) failure_kind: Option<FailureKind>,
}

/// What a verdict does not tell apart, and triage or a campaign must.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The compiler under test, or wavediff itself, panicked.
    Panic,
    /// The compiler could not even be started, as on a full disk.
    Outage,
}

impl Failure {
    /// A failure without suspects.
    pub fn new(verdict: Verdict, reason: impl ToString) -> Self {
        Self { verdict, reason: reason.to_string(), suspects: Vec::new(), symptom: None, failure_kind: None }
    }

    /// A crash or a mismatch, as its symptom implies.
    pub(crate) fn showing(symptom: Symptom, reason: impl ToString) -> Self {
        let verdict = if symptom.is_crash() { Verdict::Crash } else { Verdict::Mismatch };
        Self { symptom: Some(symptom), ..Self::new(verdict, reason) }
    }

    pub(crate) fn because(self, failure_kind: FailureKind) -> Self {
        Self { failure_kind: Some(failure_kind), ..self }
    }
}
