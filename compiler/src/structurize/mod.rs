//! Brings divergent control flow into the two forms that an execution mask can follow.

mod regions;

pub(crate) use regions::{Region, Regions};
