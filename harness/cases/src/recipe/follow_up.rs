//! Cases that are like one on which a compiler and its baseline differ.
//!
//! They have numbers of their own, far above the others, from which their parent follows. So which cases are run depends
//! on the compilers, while each case still depends on its number alone.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::{Case, LLC_BATCH, Original, Recipe, Setting};

/// The lowest number of a follow-up. Readers of JSON keep numbers exact up to nine times this.
const FIRST: u64 = 1_000_000_000_000_000;

/// A batch of cases with the chip, level and selector of a parent. In even rounds they are its mutants, which mostly
/// keep what the compilers differ on, and in odd ones new programs with its features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FollowUp {
    parent: u64,
    round: u64,
}

impl FollowUp {
    /// The most batches that follow one batch of ordinary cases. There are about as many chips, so a patch for one
    /// chip gets half of the time.
    const ROUNDS: u64 = 16;

    /// The batches to run for the cases that differ, out of `total`. If most do, ordinary cases serve as well.
    pub fn all(differing: &[u64], total: usize) -> impl Iterator<Item = Self> {
        let rounds = if 2 * differing.len() > total { 2 } else { Self::ROUNDS };
        // Each parent gets two rounds in a row, one of each kind.
        let parents = differing.iter().cycle().flat_map(|parent| [parent; 2]);
        (0..rounds).zip(parents).map(|(round, &parent)| Self { parent, round })
    }

    pub(super) fn of(number: u64) -> Option<Self> {
        let batch = number.checked_sub(FIRST)? / LLC_BATCH;
        Some(Self { parent: batch / Self::ROUNDS, round: batch % Self::ROUNDS })
    }

    /// The ordinary case for whose sake a case is run: its parent, or else itself.
    pub fn origin(number: u64) -> u64 {
        Self::of(number).map_or(number, |it| it.parent)
    }

    /// The numbers of its cases.
    pub fn numbers(self) -> Range<u64> {
        let first = FIRST + (self.parent * Self::ROUNDS + self.round) * LLC_BATCH;
        first..first + LLC_BATCH
    }
}

impl Recipe {
    pub(super) fn setting_near(&self, seed: u64, FollowUp { parent, round }: FollowUp) -> Setting<'_> {
        let mut setting = self.setting_of(seed, parent);
        let Case { module, entry, options, features, .. } = self.numbered(seed, parent);
        if round % 2 == 0 {
            let (name, module, options) = (format!("case {parent}"), Arc::new(module), Arc::new(options));
            let original = Original { name, module, entry, options };
            setting.options = setting.options.or(&original.kept());
            setting.original = Some(Cow::Owned(original));
        } else if setting.original.is_none() {
            (setting.programs.required, setting.programs.allowed) = (features, features);
        }
        setting
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_gives_back_its_batch_and_its_parent() {
        let all: Vec<FollowUp> = FollowUp::all(&[0, 77], 32).collect();
        assert_eq!(all.len(), 16);
        for follow_up in all {
            assert!(follow_up.numbers().all(|number| FollowUp::of(number) == Some(follow_up)));
            assert_eq!(FollowUp::origin(follow_up.numbers().start), follow_up.parent);
        }
        assert_eq!((FollowUp::origin(77), FollowUp::all(&[], 32).count()), (77, 0));
    }
}
