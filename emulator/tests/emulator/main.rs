//! The emulator against values worked out by hand from the ISA documents. Nothing here needs LLVM.

mod arithmetic;
mod bench;
mod floats;
mod kernels;
mod lanes;
mod memory;
mod rules;
