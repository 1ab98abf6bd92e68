//! Results as the set of answers that the IR allows, and their comparison with one answer.

use smallvec::SmallVec;
use wavediff_ir::FloatKind;

/// The values that one element may have, where known bits alone cannot say it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Allowance {
    /// One of a few bit patterns.
    OneOf {
        /// The element's size.
        bytes: u8,
        /// The patterns.
        values: SmallVec<[u64; 4]>,
        /// If set, any NaN of this format is allowed too.
        nan: Option<FloatKind>,
    },
    /// A float from `low` to `high`, where `-0.0` lies below `+0.0`.
    Between {
        /// The format.
        kind: FloatKind,
        /// The bits of the least value.
        low: u64,
        /// The bits of the greatest value.
        high: u64,
        /// Whether any NaN is allowed too.
        nan: bool,
    },
}

impl Allowance {
    /// The element's size.
    pub fn bytes(&self) -> usize {
        todo!()
    }

    /// Whether these bits are allowed.
    pub fn allows(&self, _bits: u64) -> bool {
        todo!()
    }
}

/// Bytes as the IR defines them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expected {
    /// One allowed answer.
    pub bytes: Vec<u8>,
    /// For each byte, the bits that every allowed answer shares with [`Self::bytes`].
    pub known: Vec<u8>,
    /// Further limits on elements, each with its byte offset, by rising offset.
    pub allowances: Vec<(usize, Allowance)>,
}

/// How one answer fares against [`Expected`] bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    /// The bytes that could have been wrong.
    pub compared_bytes: u64,
    /// The bytes that may hold anything.
    pub left_out_bytes: u64,
    /// The offset of the lowest wrong byte.
    pub difference: Option<usize>,
}

impl Expected {
    /// Judges an answer of the same length.
    pub fn compare(&self, _actual: &[u8]) -> Comparison {
        todo!()
    }

    /// Judges the result of a transformed program, of the same length. A byte is wrong if `after` is certain to
    /// differ, or allows any value where this allows only one.
    pub fn compare_refinement(&self, _after: &Expected) -> Comparison {
        todo!()
    }
}
