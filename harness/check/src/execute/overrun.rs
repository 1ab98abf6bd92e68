//! Accesses beyond the data of a file, which are defined only because that data repeats through its buffer.

use wavediff_interpreter::Memory;
use wavediff_ir::{Function, Module};

use crate::invent::{Input, Space};
use crate::results::ResultId;

/// A run left the data that a file gives to a parameter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Overrun {
    param: usize,
    file_bytes: u64,
    is_before_start: bool,
}

impl Overrun {
    /// Those of a run that has left this memory.
    pub(super) fn all(input: &Input, memory: &Memory) -> Vec<Self> {
        let buffers = input.contents.buffers.iter().filter(|buffer| buffer.space == Space::Global);
        let overruns = buffers.filter_map(|buffer| {
            let (param, file_bytes) = buffer.param.zip(buffer.file_bytes)?;
            let touched = memory.touched(buffer.pages.clone())?;
            let is_before_start = touched.start < buffer.base;
            (is_before_start || touched.end - buffer.base > file_bytes).then_some(Self {
                param,
                file_bytes,
                is_before_start,
            })
        });
        overruns.collect()
    }

    /// What to tell the user.
    pub(crate) fn note(self, module: &Module, function: &Function) -> String {
        let Self { param, file_bytes, is_before_start } = self;
        let name = ResultId::Argument(param).name(module, function);
        format!(
            "`{name}` is accessed {} the {file_bytes} bytes of its file, where the data repeats; \
             --bytes {param}={file_bytes} makes that out of bounds",
            if is_before_start { "before" } else { "past" }
        )
    }
}
