//! What unwritten registers, LDS and scratch hold, and how to find the read of them that decides a result.
//!
//! Correct code reads garbage and then discards it, so a read alone is no fault. Garbage is a function of a seed and
//! a place. If results change with the seed, [`blame_garbage`](crate::blame_garbage) finds a read that matters.

use multiversion::multiversion;
use wavediff_isa::Reg;

use crate::{Fault, LANES, Lanes, Rival, Rule};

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
    pub(crate) count: u64,
    /// What the running instruction has read that was replaced, and the rule that it breaks if that matters.
    replaced: Option<(Rule, String, Option<Rival>)>,
    /// The last read that saw the other seed's values.
    pub(crate) last_replaced: Option<Box<Fault>>,
}

impl Garbage {
    /// Garbage that is the same for the same seed, on any machine.
    pub fn seeded(seed: u64) -> Self {
        Self { seed, probe: None }
    }

    #[inline]
    pub(crate) fn at(self, place: Place) -> u32 {
        // M0 limits LDS addresses on older chips, where a large value would hide that nothing has set it.
        let mask = if place == Place::sgpr(Reg::M0.first.into()) { 3 } else { u32::MAX };
        let mut word = (place.0 ^ self.seed as u32).wrapping_add(1).wrapping_mul(0x9e37_79b1);
        word = (word ^ word >> 15 ^ (self.seed >> 32) as u32).wrapping_mul(0x85eb_ca6b);
        (word ^ word >> 13) & mask
    }

    pub(crate) fn row(self, row: usize) -> Lanes {
        dwords(self, Place::lane(row, 0))
    }

    /// The same garbage, except that the first so many reads of it see that of `other_seed`.
    pub(crate) fn probing(self, other_seed: u64, reads: u64) -> Self {
        Self { probe: Some(Probe { other_seed, reads }), ..self }
    }

    pub(crate) fn unprobed(self) -> Self {
        Self::seeded(self.seed)
    }

    /// Whether it is one of the variations with which [`blame_garbage`](crate::blame_garbage) looks for a read.
    pub fn is_probing(self) -> bool {
        self.probe.is_some()
    }

    /// The garbage that a probing run puts in place of this one.
    pub(crate) fn replacement(self) -> Self {
        Self::seeded(self.probe.map_or(self.seed, |probe| probe.other_seed))
    }
}

/// Garbage for 64 places in a row. Before AVX2, x86-64 has no good vector multiplication.
#[multiversion(targets("x86_64+avx2"))]
fn dwords(garbage: Garbage, first: Place) -> Lanes {
    let mut row = [0; LANES];
    for (lane, value) in row.iter_mut().enumerate() {
        *value = garbage.at(first.plus(lane));
    }
    row
}

/// A dword of registers, LDS or scratch. Each has a number of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place(u32);

impl Place {
    pub(crate) const LDS: Self = Self(1 << 16);
    /// What a scalar load finds in place of bytes that a vector store has changed.
    pub(crate) const STALE: Self = Self(1 << 19);
    /// Whether SRAM ECC is on, where the code object leaves that open.
    pub(crate) const ECC: Self = Self(1 << 18);

    pub(crate) fn lane(row: usize, lane: usize) -> Self {
        Self((row * LANES + lane) as u32)
    }

    pub(crate) fn sgpr(index: usize) -> Self {
        Self(0xf000 + index as u32)
    }

    pub(crate) fn scratch(lane: usize) -> Self {
        Self((lane as u32 + 1) << 20)
    }

    pub(crate) fn plus(self, dwords: usize) -> Self {
        Self(self.0 + dwords as u32)
    }
}

impl Reads {
    /// In a probing run, counts a read of garbage and says whether it is to see the replacement.
    pub(crate) fn note(&mut self, garbage: Garbage, what: impl FnOnce() -> String) -> bool {
        self.note_as(Rule::Garbage, garbage, what)
    }

    /// The same, for garbage that a rule of its own is about.
    pub(crate) fn note_as(&mut self, rule: Rule, garbage: Garbage, what: impl FnOnce() -> String) -> bool {
        self.note_with_rival(rule, garbage, || (what(), None))
    }

    /// The same, for what another wave's access may have changed.
    pub(crate) fn note_with_rival(
        &mut self,
        rule: Rule,
        garbage: Garbage,
        what: impl FnOnce() -> (String, Option<Rival>),
    ) -> bool {
        let Some(probe) = garbage.probe else { return false };
        self.count += 1;
        if self.count <= probe.reads {
            let (what, rival) = what();
            self.replaced = Some((rule, what, rival));
        }
        self.count <= probe.reads
    }

    /// Ends an instruction. `blame` makes the fault that accuses it.
    pub(crate) fn settle(&mut self, blame: impl FnOnce(String) -> Fault) {
        if let Some((rule, what, rival)) = self.replaced.take() {
            self.last_replaced = Some(Box::new(Fault { rule, rival: rival.map(Box::new), ..blame(what) }));
        }
    }
}
