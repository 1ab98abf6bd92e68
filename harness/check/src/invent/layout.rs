//! Where each pointer parameter points.
//!
//! In global memory each gets a vast buffer, so that nearly any index is in bounds. LDS and private memory are small,
//! and are shared out above what the compiler uses itself.

use std::ops::Range;

use wavediff_emulator::RESERVED;
use wavediff_interpreter::PAGE_BYTES;
use wavediff_ir::{AddressSpace, Function, FunctionId, Module, Op, Scalar};

use super::contents::{Buffer, Contents, Fill, Space};
use super::drawn::Drawn;
use super::profile::{Kind, Usage};
use super::rng::InputRng;
use super::values::{Distribution, Values};
use super::{Attempt, Inventor};
use crate::Value;

const PAGE: u64 = PAGE_BYTES as u64;
/// The most private memory behind one pointer.
const MAX_PRIVATE_BYTES: u64 = 1 << 15;

/// The scratch that a shader may take, which has no caller to place its frame: room for each `alloca`, for a spill of
/// each value, and for saved registers.
pub(super) fn frame_bound(module: &Module, entry: FunctionId) -> u64 {
    const SAVED_REGISTERS: u64 = 1024;
    let bound = |function: &Function| {
        let values = function.params.iter().map(|param| param.value).chain(function.insts().map(|(_, value)| value));
        let bytes = values.map(|value| match function[value].op {
            Op::Alloca { ty, align } => {
                let count = function.as_u64(function[value].args[0]).unwrap_or(1);
                ty.alloc_size().saturating_mul(count).saturating_add(align)
            }
            _ => function[value].ty.alloc_size().max(4).saturating_mul(2),
        });
        bytes.fold(SAVED_REGISTERS, u64::saturating_add)
    };
    let frames = module.reachable([entry]).functions.into_iter().map(|id| bound(&module.functions[id]));
    frames.fold(0, u64::saturating_add).min(4 * MAX_PRIVATE_BYTES)
}

impl Inventor<'_> {
    pub(super) fn contents(&self, values: Values, attempt: Attempt) -> Contents {
        let rng = &mut InputRng::new(&[values.seed, 2]);
        let mut buffers = self.global_buffers(rng, attempt);
        buffers.extend(self.lds_buffers(rng, attempt));
        buffers.extend(self.private_buffers(rng, attempt));
        Contents::new(values, buffers, self.fill(rng, None), self.target.chip)
    }

    /// Who needs a buffer in a space: parameters, and `None` for the pointers that the program finds elsewhere.
    fn owners(&self, space: Space, found_elsewhere: bool) -> Vec<Option<usize>> {
        let params = self.spaces.iter().enumerate().filter(|(_, own)| own.map(Space::of) == Some(space));
        params.map(|(position, _)| Some(position)).chain(found_elsewhere.then_some(None)).collect()
    }

    fn usage(&self, owner: Option<usize>) -> &Usage {
        owner.map_or(&self.profile.elsewhere, |position| &self.profile.params[position])
    }

    fn length(&self, owner: Option<usize>) -> Option<u64> {
        self.options.length(self.function, owner?)
    }

    fn fill(&self, rng: &mut InputRng, owner: Option<usize>) -> Fill {
        let usage = self.usage(owner);
        if let Some(value) = owner.and_then(|position| self.options.argument(self.function, position)) {
            return match value {
                Value::Random { random } => Drawn::new(random, usage.given_type()).map_or(Fill::Noise, Fill::Drawn),
                _ => Fill::Given(value.pattern(usage.given_type())),
            };
        }
        if usage.loaded.is_empty() && usage.stored.is_some() && !usage.escapes {
            return Fill::Noise;
        }
        // Memory that is read out of sight is likely read in a type that the program reads somewhere.
        let mut usages = [usage, &self.profile.elsewhere].into_iter().chain(&self.profile.params);
        let loaded = usages.find(|usage| !usage.loaded.is_empty()).map_or(&[][..], |usage| &usage.loaded);
        // A pointer serves as an integer far better than an integer does as a pointer.
        let pointer = usage.loaded.iter().find(|kind| matches!(kind.ty, Scalar::Ptr(_)));
        let kind = pointer.or(loaded.get(rng.below(loaded.len() as u64) as usize));
        Fill::Invented(kind.cloned().unwrap_or(Kind { ty: Scalar::Int(32), limits: Default::default() }))
    }

    fn buffer(
        &self,
        rng: &mut InputRng,
        attempt: Attempt,
        owner: Option<usize>,
        space: Space,
        pages: Range<u64>,
        base: u64,
    ) -> Buffer {
        let skew = if attempt.unskewed { 0 } else { self.usage(owner).skew % PAGE };
        let base = (base + skew).min(pages.end);
        let valid = self.length(owner).map_or(pages.clone(), |bytes| base..base.saturating_add(bytes).min(pages.end));
        let file_bytes = match owner.and_then(|position| self.options.argument(self.function, position)) {
            Some(value @ Value::Bytes { bytes, .. }) if self.length(owner).is_none() => {
                value.path().map(|_| bytes.len() as u64)
            }
            _ => None,
        };
        Buffer { param: owner, space, pages, valid, base, file_bytes, fill: self.fill(rng, owner) }
    }

    fn global_buffers(&self, rng: &mut InputRng, attempt: Attempt) -> Vec<Buffer> {
        let owners = self.owners(Space::Global, true);
        let count = owners.len() as u64;
        let slot = 1 << (RESERVED.start / (count + 1)).ilog2();
        let low_slot = 1 << ((1u64 << 30) / count).ilog2();
        let place = |(owner, number): (Option<usize>, u64)| {
            let is_low = owner.is_some_and(|position| self.spaces[position] == Some(AddressSpace::Constant32));
            let pages = match is_low {
                true => (1 << 31) + number * low_slot..(1 << 31) + (number + 1) * low_slot,
                false => (number + 1) * slot..(number + 2) * slot,
            };
            // Just below a multiple of 4 GiB, address arithmetic must carry into the high word.
            let align = self.usage(owner).align.clamp(1, 1 << 24);
            let mut below = rng.below(3) * align.max(PAGE);
            if attempt.barely_aligned && owner.is_some_and(|position| !self.is_given(position)) {
                below += align;
            }
            let base = pages.start.midpoint(pages.end) - below;
            self.buffer(rng, attempt, owner, Space::Global, pages, base)
        };
        owners.into_iter().zip(0..).map(place).collect()
    }

    fn lds_buffers(&self, rng: &mut InputRng, attempt: Attempt) -> Vec<Buffer> {
        let owners = self.owners(Space::Lds, self.profile.makes_lds_pointers);
        let mut start = (u64::from(self.lds.start) + u64::from(self.dynamic_lds())).next_multiple_of(PAGE);
        let mut room = u64::from(self.lds.end).saturating_sub(start);
        if let Some(given) = self.options.lds.filter(|_| !self.has_dynamic_variables) {
            room = room.min(u64::from(given).next_multiple_of(PAGE));
        }
        let rounded = |owner| self.length(owner).map(|bytes| bytes.min(room).next_multiple_of(PAGE));
        let fixed: Vec<u64> = owners.iter().filter_map(|&owner| rounded(owner)).collect();
        let share = room.saturating_sub(fixed.iter().sum()) / (owners.len() - fixed.len()).max(1) as u64 / PAGE * PAGE;
        let end = start + room;
        let place = |&owner: &Option<usize>| {
            let pages = start..(start + rounded(owner).unwrap_or(share)).min(end);
            start = pages.end;
            // Room below the pointer suits negative offsets, and none suits the largest positive ones.
            let is_exact =
                rounded(owner).is_some() || self.options.lds.is_some() || attempt.distribution >= Distribution::Tiny;
            let base = pages.start + if is_exact { 0 } else { (share / 16 / PAGE * PAGE).min(1024) };
            self.buffer(rng, attempt, owner, Space::Lds, pages, base)
        };
        owners.iter().map(place).collect()
    }

    fn private_buffers(&self, rng: &mut InputRng, attempt: Attempt) -> Vec<Buffer> {
        if self.is_kernel() {
            return Vec::new();
        }
        let mut start = self.own_scratch.next_multiple_of(PAGE);
        let place = |owner| {
            let usage = self.usage(owner);
            let wanted = usage.extent.saturating_add(if usage.indexed { 4 * PAGE } else { 0 });
            let bytes = self.length(owner).unwrap_or(wanted).clamp(1, MAX_PRIVATE_BYTES);
            let base = (start + 16u64).next_multiple_of(usage.align.clamp(1, MAX_PRIVATE_BYTES));
            let pages = start..(base + bytes).next_multiple_of(PAGE);
            start = pages.end;
            self.buffer(rng, attempt, owner, Space::Private, pages, base)
        };
        self.owners(Space::Private, self.profile.makes_private_pointers).into_iter().map(place).collect()
    }

    /// The bytes of the LDS variables that are sized at launch.
    pub(super) fn dynamic_lds(&self) -> u32 {
        let room = self.lds.end.saturating_sub(self.lds.start);
        let shared = !self.owners(Space::Lds, self.profile.makes_lds_pointers).is_empty();
        match self.has_dynamic_variables {
            true => self.options.lds.unwrap_or(if shared { room / 2 } else { room }).min(room),
            false => 0,
        }
    }
}
