//! The three kinds of memory: global, LDS, and each lane's scratch.

mod global;
mod local;

pub use global::{Memory, PAGE_BYTES, Region};
pub(crate) use local::Local;
