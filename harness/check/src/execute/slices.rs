//! Spreads the work-groups of one large launch over the cores.
//!
//! Each slice of groups runs in a memory of its own. That is the same as running them in turn if none writes what
//! another touches, which is checked afterwards. In any other case, and if a slice fails, the launch is run whole.

use std::num::NonZeroUsize;
use std::ops::Range;

use rayon::prelude::*;
use wavediff_ir::{CallingConvention, FunctionId, Module};

use crate::Schedule;
use crate::invent::Input;

/// Each slice plans the kernel anew, so a small launch is left whole. The figure is not tuned.
const LEAST_GROUPS: u64 = 16;
/// The groups that run before any other starts. Most inputs that fail, or race, do so in these.
const FIRST_GROUPS: u64 = 2;

/// A launch that is worth slicing.
#[derive(Clone, Copy)]
pub(super) struct Slices {
    groups: u64,
    threads: u64,
}

impl Slices {
    pub(super) fn of(module: &Module, entry: FunctionId, input: &Input) -> Option<Self> {
        let counts = (0..3).map(|axis| u64::from(input.grid[axis].div_ceil(input.block[axis].max(1))));
        let groups = counts.fold(1, u64::saturating_mul);
        let is_large = groups >= LEAST_GROUPS && module.functions[entry].convention == CallingConvention::Kernel;
        (is_large && input.schedule == Schedule::Forward && !has_atomics(module, entry)).then_some(())?;
        let threads = (rayon::current_num_threads() as u64).min(groups - FIRST_GROUPS);
        (threads > 1).then_some(Self { groups, threads })
    }

    /// Into how many shares the limit on memory is cut. Slices read some of the same inputs, so together they get twice it.
    pub(super) fn shares(self) -> NonZeroUsize {
        NonZeroUsize::new(self.threads.div_ceil(2) as usize).unwrap_or(NonZeroUsize::MIN)
    }

    /// The results of all slices in order, if each has one. `own` runs the first and the last, on this thread.
    pub(super) fn run<T: Send>(
        self,
        mut own: impl FnMut(&Range<u64>) -> Option<T>,
        other: impl Fn(&Range<u64>) -> Option<T> + Sync,
    ) -> Option<Vec<T>> {
        let first = own(&(0..FIRST_GROUPS))?;
        let length = (self.groups - FIRST_GROUPS).div_ceil(self.threads);
        let starts = (FIRST_GROUPS..self.groups).step_by(length as usize);
        let mut slices: Vec<_> = starts.map(|start| start..self.groups.min(start.saturating_add(length))).collect();
        let (last, mut between) = (slices.pop()?, None::<Vec<T>>);
        let last = rayon::in_place_scope(|scope| {
            scope.spawn(|_| between = slices.par_iter().map(&other).collect());
            own(&last)
        });
        Some([first].into_iter().chain(between?).chain([last?]).collect())
    }
}

/// Groups with atomics mostly do meet, and the attempt would be wasted.
fn has_atomics(module: &Module, entry: FunctionId) -> bool {
    let mut reached = module.reachable([entry]).functions.into_iter().map(|id| &module.functions[id]);
    reached.any(|function| function.insts().any(|(_, value)| function[value].op.is_atomic()))
}
