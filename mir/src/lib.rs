//! Reads and runs llc's machine IR, from instruction selection to emission.
//!
//! [`Function::read`] takes a function as llc prints it between passes. A [`Program`] of such functions runs in place of
//! a code object's bytes. Real instructions take their meaning from the emulator. Virtual registers, sub-registers,
//! frame indices and pseudo-instructions get theirs here.
//!
//! Nothing is guessed. A wave that comes to an instruction which is not understood stops as
//! [unsupported](wavediff_emulator::End::Unsupported).

mod alone;
mod lower;
mod op;
mod program;
mod run;
mod staging;
mod syntax;
mod varying;
mod whole_wave;

pub use alone::{AddressInputs, AddressesInMemory, Leftovers, Shown, Survey};
pub use program::{Program, Role, Setting};
pub use syntax::{Function, ReadError};
