//! The entry points: launch a kernel, call a function, read what they left.

use crate::{Call, End, Function, Kernel, LANES, Lanes, Launch, Memory, Outcome};

/// A machine that runs one launch or call at a time. Keep one for many runs: it reuses its allocations.
#[derive(Default)]
pub struct Emulator {}

impl Emulator {
    /// A machine that has run nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs every work-group of a kernel from the code object that `memory` was made for.
    pub fn launch(&mut self, _kernel: &Kernel, _launch: &Launch<'_>, _memory: &mut Memory) -> Outcome {
        not_yet()
    }

    /// Runs a function or shader on one wave, and checks what the convention says must survive.
    pub fn call(&mut self, _function: &Function, _call: &Call<'_>, _memory: &mut Memory) -> Outcome {
        not_yet()
    }

    /// An SGPR after a call.
    pub fn sgpr(&self, _index: u8) -> u32 {
        0
    }

    /// A VGPR after a call.
    pub fn vgpr(&self, _index: u8) -> Lanes {
        [0; LANES]
    }

    /// Reads a lane's private memory after a call.
    pub fn read_private(&self, _lane: usize, _address: u32, _bytes: &mut [u8]) {}

    /// Reads LDS as the call, or the launch's last work-group, left it.
    pub fn read_lds(&self, _address: u32, _bytes: &mut [u8]) {}
}

fn not_yet() -> Outcome {
    let end = End::Unsupported("execution".into());
    Outcome { end, executed: 0, approximate: false, garbage_reads: Default::default() }
}
