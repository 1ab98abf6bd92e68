//! The compiler that a triage is about.

use std::fmt;

use wavediff_ir::Dialect;

use super::Specimen;
use crate::{Builtin, Checker, Compiler, Llc, Options, Source, Verdict};

/// A compiler whose passes can be told apart.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Subject {
    /// wavediff's own.
    Builtin,
    /// An llc.
    Llc(Llc),
}

impl Subject {
    /// The compiler.
    pub fn compiler(&self) -> &dyn Compiler {
        match self {
            Self::Builtin => &Builtin,
            Self::Llc(llc) => llc,
        }
    }

    /// The text form that it reads.
    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Builtin => Dialect::default(),
            Self::Llc(llc) => Dialect::llvm(llc.version()),
        }
    }

    /// Whether it compiles a specimen, and no result of the code is wrong.
    pub fn gets_right(&self, specimen: &Specimen) -> bool {
        let options = Options { fault: None, ..self.own_options(&specimen.options) };
        let report =
            Checker::new().check(Source::generated(&specimen.module), specimen.function, self.compiler(), &options);
        report.verdict == Verdict::Match || !crate::has_visible_result(&specimen.module.functions[specimen.function])
    }

    /// The options without those that only the other kind of compiler takes.
    pub(super) fn own_options(&self, options: &Options) -> Options {
        match self {
            Self::Builtin => Options { llc_args: Vec::new(), ..options.clone() },
            Self::Llc(_) => Options { each_pass: false, ..options.clone() },
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin => f.write_str("the built-in compiler"),
            Self::Llc(llc) => llc.path().display().fmt(f),
        }
    }
}
