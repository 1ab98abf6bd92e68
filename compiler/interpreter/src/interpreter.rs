//! The entry points: launch a kernel, call a function.

use wavediff_ir::{FunctionId, Module};

use crate::{Call, End, Launch, Memory, Observer, Outcome};

/// Runs the functions of a module that has passed the verifier. Keep one for many runs: it prepares each function once.
pub struct Interpreter<'m> {
    _module: &'m Module,
}

impl<'m> Interpreter<'m> {
    /// An interpreter that has run nothing.
    pub fn new(module: &'m Module) -> Self {
        Self { _module: module }
    }

    /// Runs every work-group of a kernel.
    pub fn launch(
        &mut self,
        _kernel: FunctionId,
        _launch: &Launch<'_>,
        _memory: &mut Memory,
        _observer: Option<&mut dyn Observer>,
    ) -> Outcome {
        not_yet()
    }

    /// Runs a plain function or a shader on one wave.
    pub fn call(
        &mut self,
        _function: FunctionId,
        _call: &Call<'_>,
        _memory: &mut Memory,
        _observer: Option<&mut dyn Observer>,
    ) -> Outcome {
        not_yet()
    }
}

fn not_yet() -> Outcome {
    Outcome { end: End::Unsupported("execution".into()), returned: Vec::new(), counts: Default::default() }
}
