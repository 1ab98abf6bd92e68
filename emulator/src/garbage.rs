//! What unwritten registers, LDS and scratch hold, and how to find the read of them that decides a result.
//!
//! Correct code reads garbage and then discards it, so a read alone is no fault. Garbage is a function of a seed and
//! a place. If results change with the seed, [`blame_garbage`] bisects over the reads to find one that matters.

use crate::{Fault, Outcome};

/// The source of the values that nothing has written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Garbage {
    seed: u64,
    /// When set, reads of garbage are counted, and the first so many see the other seed's values.
    probe: Option<Probe>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Probe {
    other_seed: u64,
    reads: u64,
}

/// The reads of garbage in a probing run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reads {
    count: u64,
    /// The last read that saw the other seed's values.
    last_replaced: Option<Box<Fault>>,
}

impl Garbage {
    /// Garbage that is the same for the same seed, on any machine.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, probe: None }
    }
}

/// Finds an instruction whose read of garbage decides a result, given two seeds under which the results differ.
///
/// `run` repeats the launch or call from the same inputs with the garbage that it is given, and returns the outcome
/// and whatever stands for the defined results. It is called about log2(reads of garbage) times. The answer is `None`
/// when the results do not depend on garbage.
pub fn blame_garbage<R: PartialEq>(seeds: [u64; 2], mut run: impl FnMut(Garbage) -> (Outcome, R)) -> Option<Fault> {
    let mut probe = |reads| {
        let (outcome, results) = run(Garbage { seed: seeds[0], probe: Some(Probe { other_seed: seeds[1], reads }) });
        (outcome.garbage_reads, (outcome.end, results))
    };
    let (_, original) = probe(0);
    let (mut culprit, replaced) = probe(u64::MAX);
    if replaced == original {
        return None;
    }
    let (mut harmless, mut deciding) = (0, culprit.count);
    while harmless + 1 < deciding {
        let middle = harmless + (deciding - harmless) / 2;
        let (reads, results) = probe(middle);
        if results == original {
            harmless = middle;
        } else {
            (deciding, culprit) = (middle, reads);
        }
    }
    culprit.last_replaced.map(|fault| *fault)
}
