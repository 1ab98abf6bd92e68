//! Finds and explains AMD GPU miscompiles without a GPU.
//!
//! A [`Checker`] has a [`Compiler`] build a function, runs the machine code in the emulator and the IR in the
//! interpreter on the same inputs, and gives a [`Report`] with a [`Verdict`].
//!
//! ```
//! use wavediff::{Builtin, Checker, Options, Source, Verdict};
//!
//! let module = wavediff::ir::read("define i32 @twice(i32 %x) {\n %y = shl i32 %x, 1\n ret i32 %y\n}")?;
//! let twice = module.function_named("twice").unwrap();
//! let report = Checker::new().check(Source::generated(&module), twice, &Builtin, &Options::default());
//! assert_eq!(report.verdict, Verdict::Match);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use wavediff_cases as fuzzing;
pub use wavediff_check::{
    Abi, Argument, Binary, BufferLength, Build, Builtin, Change, Checker, Comparison, Compiler, Counts, Difference,
    Element, Extent, Failure, Job, Key, Launch, Llc, ObjectError, Opt, OptLevel, Optimized, Options, OptionsError,
    Output, Prebuilt, Program, Report, ResultShare, Schedule, Source, Stage, Symptom, Value, Verdict, check_all,
    compare_all, has_visible_result, interpret, run_build,
};
pub use wavediff_emulator as emulator;
pub use wavediff_ir as ir;
pub use wavediff_isa as isa;
pub use wavediff_triage as triage;
