//! The emulator against values derived from the ISA documents. Nothing here needs LLVM.

mod arithmetic;
mod control;
mod fast_path;
mod floats;
mod hazards;
mod kernels;
mod lanes;
mod limits;
mod loads_to_lds;
mod matrices;
mod memory;
mod rdna_arithmetic;
mod rdna_floats;
mod rdna_lanes;
mod rdna_launches;
mod rdna_memory;
mod rdna_waits;
mod rules;
mod small_floats;
mod support;
mod wait_states;
mod wmma;
