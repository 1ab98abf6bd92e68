//! A strict wave-level emulator for AMD GCN, CDNA and RDNA code objects.
//!
//! Load a [`CodeObject`], describe the address space in a [`Memory`], then let an [`Emulator`] [launch] a kernel or
//! [call] a function or shader. The [`Outcome`] says how the run ended; results are in the memory and, after a call,
//! in the emulator's registers. The emulator sees nothing but the object's bytes, so it cannot share a mistake with
//! the compiler that made them.
//!
//! [launch]: Emulator::launch
//! [call]: Emulator::call
//!
//! # Example
//!
#![doc = concat!("```\n", include_str!("../examples/square.rs"), "```")]

mod access;
mod address;
mod bits;
mod blame;
mod emulator;
mod fast_path;
mod fault;
mod fidelity;
mod float;
mod garbage;
#[doc(hidden)]
pub mod hosted;
mod loader;
mod machine;
mod memory;
mod observer;
mod options;
mod ordering;
mod outcome;
mod probe;
mod program;
mod register_filter;
mod rows;
mod rules;
mod scalar;
mod segment;
mod start;
mod stop;
mod vector;
mod wave;

pub use address::{LDS_APERTURE, PRIVATE_APERTURE, RESERVED, Region};
pub use blame::blame_garbage;
pub use emulator::Emulator;
pub use fault::{Fault, Rival, Rule, Site};
pub use fidelity::{Fidelity, fidelity};
pub use garbage::Garbage;
pub use loader::{Argument, CodeObject, Function, Kernel, LoadError};
pub use memory::{Memory, PAGE_BYTES};
pub use observer::{Event, Observer};
pub use options::{
    Approximation, AtomicValue, Call, Convention, Denormals, FloatMode, Launch, LdsContents, Options, Rounding,
    Schedule,
};
pub use outcome::{End, Outcome};
pub use segment::Symbol;
pub use start::FLAT_SCRATCH_BASE;

/// The number of lanes that a vector register has room for: those of the widest wave.
pub const LANES: usize = 64;

/// One 32-bit value for each lane: the contents of a vector register.
pub type Lanes = [u32; LANES];
