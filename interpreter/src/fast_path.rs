//! The commonest operations over all lanes at once, on the host's integers and floats.
//!
//! None of this defines anything: with [`Options::fast_paths`](crate::Options::fast_paths) off it does not run, and the
//! results are the same.

pub(crate) mod float;
pub(crate) mod integer;
pub(crate) mod matrix;
pub(crate) mod range;

pub(crate) use self::integer::Narrow;
