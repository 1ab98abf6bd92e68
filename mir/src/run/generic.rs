//! Carries out generic instructions, a lane at a time.

use smallvec::SmallVec;
use wavediff_emulator::Rounding;
use wavediff_emulator::hosted::{Halt, Space};
use wavediff_isa::LaneMask;

use super::registers::Registers;
use crate::lower::generic::arithmetic::{Formula, Inputs, ones};
use crate::lower::generic::{Generic, Operation, Ty, Typed};
use crate::op::Storage;

const MAX_FILL_BYTES: u128 = 1 << 16;

/// A value of any width. It reads as zeros past its end.
#[derive(Clone, Default)]
struct Bits(SmallVec<[u32; 8]>);

impl Bits {
    fn of(value: u128) -> Self {
        Self((0..4).map(|dword| (value >> (32 * dword)) as u32).collect())
    }

    /// The 32 bits from one on.
    fn word(&self, first: u32) -> u32 {
        let dword = |index: u32| u64::from(self.0.get(index as usize).copied().unwrap_or(0));
        ((dword(first / 32) | dword(first / 32 + 1) << 32) >> (first % 32)) as u32
    }

    /// Up to 128 bits.
    fn get(&self, first: u32, count: u32) -> u128 {
        let words =
            (0..count.div_ceil(32).min(4)).map(|dword| u128::from(self.word(first + 32 * dword)) << (32 * dword));
        words.sum::<u128>() & ones(count)
    }

    /// Replaces `count` bits from `to` on with those of another value from `from` on.
    fn put(&mut self, to: u32, other: &Self, from: u32, count: u32) {
        self.0.resize(self.0.len().max((to + count).div_ceil(32) as usize), 0);
        let mut done = 0;
        while done < count {
            let (dword, shift) = ((to + done) as usize / 32, (to + done) % 32);
            let length = (32 - shift).min(count - done);
            let changed = (ones(length) as u32) << shift;
            self.0[dword] = self.0[dword] & !changed | other.word(from + done) << shift & changed;
            done += length;
        }
    }
}

impl Registers<'_, '_, '_> {
    pub(super) fn evaluate(&mut self, generic: &Generic, active: LaneMask) -> Result<(), Halt> {
        let mode = self.core.mode();
        if [mode.rounding_f32, mode.rounding_f16_f64] != [Rounding::default(); 2] {
            return Err(Halt::unsupported("generic instructions under another rounding mode"));
        }
        // A result in the scalar bank is computed once, whatever EXEC holds.
        let is_scalar = |it: &Typed| !it.is_mask && self.virtuals.storage(it.value) == Storage::Scalar;
        let reaches_memory = matches!(generic.operation, Operation::Load { .. } | Operation::Update { .. });
        let lanes = match active.lowest() {
            _ if generic.defs.is_empty() || !generic.defs.iter().all(is_scalar) => active,
            None if reaches_memory => active,
            first => LaneMask::lane(first.unwrap_or(0)),
        };
        let mut masks = SmallVec::<[u64; 2]>::from_elem(0, generic.defs.len());
        for lane in lanes.lanes() {
            let sources: SmallVec<[Bits; 3]> = generic.srcs.iter().map(|it| self.bits(it, lane)).collect();
            let (result, mut first) = (self.result(generic, &sources, lane)?, 0);
            for (def, mask) in generic.defs.iter().zip(&mut masks) {
                let bits = def.ty.total_bits();
                *mask |= u64::from(result.word(first) & 1) << lane;
                for (place, dword) in def
                    .value
                    .place()
                    .filter(|_| !def.is_mask)
                    .into_iter()
                    .flat_map(|it| (0..it.dwords).map(move |dword| (it, dword)))
                {
                    let done = 32 * u32::from(dword);
                    self.set_word(
                        place,
                        dword,
                        lane,
                        result.get(first + done, bits.saturating_sub(done).min(32)) as u32,
                    );
                }
                first += bits;
            }
        }
        for (def, mask) in generic.defs.iter().zip(masks).filter(|(def, _)| def.is_mask) {
            def.value
                .place()
                .into_iter()
                .for_each(|place| self.copy(place, crate::op::Value::Constant(mask as i64), active));
        }
        Ok(())
    }

    fn bits(&mut self, typed: &Typed, lane: usize) -> Bits {
        if typed.is_mask {
            return Bits::of((self.pair(typed.value, lane) >> lane & 1).into());
        }
        let bits = typed.ty.total_bits();
        let word = |dword: u32| self.word(typed.value, dword as u8, lane) & ones((bits - 32 * dword).min(32)) as u32;
        Bits((0..bits.div_ceil(32)).map(word).collect())
    }

    fn apply(&self, formula: Formula, [a, b, c]: [u128; 3], [bits, b_bits, result_bits]: [u32; 3]) -> Bits {
        let (mode, garbage) = (self.core.mode(), self.shared.garbage);
        Bits::of(formula(&Inputs { a, b, c, bits, b_bits, result_bits, mode, garbage }))
    }

    /// The bits of all its results in one lane.
    fn result(&mut self, generic: &Generic, sources: &[Bits], lane: usize) -> Result<Bits, Halt> {
        let (none, mut result) = (Bits::default(), Bits::default());
        let source = |index: usize| sources.get(index).unwrap_or(&none);
        let ty = |index: usize| generic.srcs.get(index).map_or(Ty::scalar(32), |it| it.ty);
        let own = generic.defs.first().map_or(Ty::scalar(32), |it| it.ty);
        let address = source(0).get(0, 64) as u64;
        match generic.operation {
            Operation::Each(formula) => {
                for index in 0..own.count {
                    let element = |at: usize| source(at).get(index % ty(at).count * ty(at).bits, ty(at).bits);
                    let value = self.apply(formula, [0, 1, 2].map(element), [ty(0).bits, ty(1).bits, own.bits]);
                    result.put(index * own.bits, &value, 0, own.bits);
                }
            }
            Operation::Regroup(piece) => {
                let mut done = 0;
                for (index, source) in sources.iter().enumerate() {
                    let bits = piece.unwrap_or(ty(index).total_bits());
                    result.put(done, source, 0, bits);
                    done += bits;
                }
            }
            Operation::Field(first) if first >= ty(0).total_bits() => {}
            Operation::Field(first) if sources.len() == 1 => result.put(0, source(0), first, own.total_bits()),
            Operation::Field(first) => {
                result = source(0).clone();
                result.put(first, source(1), 0, ty(1).total_bits());
            }
            Operation::Element => {
                let (last, Ty { count, bits, .. }) = (sources.len() - 1, ty(0));
                let index = source(last).get(0, ty(last).bits).min(count.into()) as u32;
                if last == 1 {
                    result.put(0, source(0), index * bits, bits);
                } else {
                    result = source(0).clone();
                    result.put(index * bits, source(1), 0, bits);
                }
            }
            Operation::Shuffle(ref picks) => {
                let Ty { count, bits, .. } = ty(0);
                for (index, pick) in (0..own.count).zip(picks).filter_map(|(index, pick)| Some((index, (*pick)?))) {
                    result.put(index * bits, source((pick / count) as usize), pick % count * bits, bits);
                }
            }
            Operation::Load { space, bits, extend } => {
                result = self.load(space, lane, address, bits)?;
                if bits < own.total_bits() {
                    result = self.apply(extend, [result.get(0, bits), 0, 0], [bits, bits, own.bits]);
                }
            }
            Operation::Store { space, bits } => {
                result.put(0, source(1), 0, bits);
                self.store(space, lane, address, &result, bits)?;
            }
            Operation::Update { space, formula } => {
                result = self.load(space, lane, address, own.bits)?;
                let new = self.apply(formula, [&result, source(1), source(2)].map(|it| it.get(0, 128)), [own.bits; 3]);
                self.store(space, lane, address, &new, own.bits)?;
            }
            Operation::Fill(to, from) => {
                let length = source(2).get(0, 64);
                if length > MAX_FILL_BYTES {
                    return Err(Halt::unsupported("time for so long a copy"));
                }
                let mut bytes = vec![source(1).word(0) as u8; length as usize];
                for (offset, byte) in (0..).zip(bytes.chunks_mut(1)) {
                    let at = (source(1).get(0, 64) as u64).wrapping_add(offset);
                    from.map_or(Ok(()), |from| self.core.load(from, lane, at, byte))?;
                }
                for (offset, byte) in (0..).zip(bytes.chunks(1)) {
                    self.core.store(to, lane, address.wrapping_add(offset), byte)?;
                }
            }
            Operation::Reduce { formula, starts_from_zero } => {
                let mut sum = starts_from_zero.then_some(0);
                for lane in self.core.exec().lanes() {
                    let value = self.bits(&generic.srcs[0], lane).get(0, own.bits);
                    let combine = |sum| self.apply(formula, [sum, value, 0], [own.bits; 3]).get(0, own.bits);
                    sum = Some(sum.map_or(value, combine));
                }
                result = Bits::of(sum.unwrap_or(0));
            }
            Operation::FromLane => {
                result = self.bits(&generic.srcs[0], (source(1).word(0) % self.lanes.count()) as usize);
            }
            Operation::WorkItemId(axis) => result = Bits::of(self.shared.ids[axis][lane].into()),
            Operation::GroupId(axis) => result = Bits::of(self.core.group()[axis].into()),
        }
        Ok(result)
    }

    fn load(&mut self, space: Space, lane: usize, address: u64, bits: u32) -> Result<Bits, Halt> {
        let (length, longest) = (bits.div_ceil(8) as usize, if space == Space::Global { 64 } else { 16 });
        let mut bytes = SmallVec::<[u8; 64]>::from_elem(0, length.next_multiple_of(4));
        for (offset, piece) in (0..).step_by(longest).zip(bytes[..length].chunks_mut(longest)) {
            self.core.load(space, lane, address.wrapping_add(offset), piece)?;
        }
        Ok(Bits(bytes.as_chunks().0.iter().map(|&dword| u32::from_le_bytes(dword)).collect()))
    }

    fn store(&mut self, space: Space, lane: usize, address: u64, value: &Bits, bits: u32) -> Result<(), Halt> {
        let bytes: SmallVec<[u8; 64]> =
            value.0.iter().flat_map(|it| it.to_le_bytes()).take(bits.div_ceil(8) as usize).collect();
        let mut pieces = (0..).step_by(16).zip(bytes.chunks(16));
        pieces.try_for_each(|(offset, piece)| self.core.store(space, lane, address.wrapping_add(offset), piece))
    }
}
