//! Loads, stores and block transfers, lane by lane.

use wavediff_ir::{Access, AddressSpace, Flags, Intrinsic, Type};

use super::Run;
use super::buffer::Footprint;
use super::control::Frame;
use crate::compute::{Operand, spread_poison};
use crate::memory::{Accessor, Location, Origin};
use crate::plan::{Base, Step};
use crate::stop::{Result, Stop};
use crate::value::{Address, Bytes, Cell, Column, Part, Segment, lanes_of, number, put_number};
use crate::{LANES, MAX_TOUCHED_BYTES, Stored, UndefinedKind};

/// A block transfer counts one step for so many bytes, so that the step limit bounds its time too.
const BYTES_PER_STEP: u64 = 4;

/// Turns a value into the bytes that memory would hold, one lane at a time.
pub(super) struct Encoder<'a> {
    parts: &'a [Part],
    columns: &'a [Column],
    size: usize,
    /// The lanes whose bytes are all fixed.
    plain: u64,
    stride: Option<usize>,
}

impl<'a> Encoder<'a> {
    #[inline]
    pub(super) fn new(parts: &'a [Part], size: usize, columns: &'a [Column], fast_paths: bool) -> Self {
        let loose = columns.iter().fold(0, |loose, column| loose | column.loose());
        Self {
            parts,
            columns,
            size,
            plain: if fast_paths && is_dense(parts, size) { !loose } else { 0 },
            stride: stride_of(parts),
        }
    }

    /// Padding is `undef`.
    #[inline(always)]
    pub(super) fn encode(&self, bytes: &mut Bytes, lane: usize) {
        if self.plain >> lane & 1 == 0 {
            return self.encode_loose(bytes, lane);
        }
        let bits = bytes.make_room(self.size);
        let values = self.columns.iter().map(|column| column.bits[lane % LANES]);
        match self.stride {
            Some(1) => put_each::<1>(bits, values),
            Some(2) => put_each::<2>(bits, values),
            Some(4) => put_each::<4>(bits, values),
            Some(8) => put_each::<8>(bits, values),
            _ => self.parts.iter().zip(values).for_each(|(part, value)| put_number(&mut bits[part.bytes()], value)),
        }
    }

    #[inline(never)]
    fn encode_loose(&self, bytes: &mut Bytes, lane: usize) {
        bytes.reset(self.size);
        for (part, column) in self.parts.iter().zip(self.columns) {
            bytes.put(part.offset, part.width, column.get(lane));
        }
    }
}

/// Gives some lanes the value in `bytes`.
#[inline(never)]
pub(super) fn decode(bytes: &Bytes, parts: &[Part], out: &mut [Column], lanes: u64) {
    if let ([part @ Part { offset: 0, padding: 0, .. }], [out]) = (parts, &mut *out) {
        return out.set_lanes(lanes, bytes.get(0, part.width));
    }
    // A type that does not fill its bytes can be loaded only from a store of that type.
    let is_foreign = parts.iter().any(|part| bytes.has_foreign_padding(part));
    for (part, out) in parts.iter().zip(out) {
        out.set_lanes(lanes, if is_foreign { Cell::Poison } else { bytes.get(part.offset, part.width) });
    }
}

/// Whether the parts are whole bytes that leave no gap in so many.
fn is_dense(parts: &[Part], size: usize) -> bool {
    parts.iter().all(|part| part.width % 8 == 0)
        && parts.iter().map(|part| part.width as usize).sum::<usize>() == 8 * size
}

/// The bytes of each of some dense parts, if all have as many.
fn stride_of(parts: &[Part]) -> Option<usize> {
    let width = parts.first()?.width;
    parts.iter().all(|part| part.width == width).then_some(width as usize / 8)
}

#[inline(always)]
fn put_each<const STRIDE: usize>(bytes: &mut [u8], values: impl Iterator<Item = u64>) {
    bytes.as_chunks_mut::<STRIDE>().0.iter_mut().zip(values).for_each(|(bytes, value)| put_number(bytes, value));
}

#[inline(always)]
fn take_each<const STRIDE: usize>(bytes: &[u8], out: &mut [Column], lane: usize) {
    out.iter_mut().zip(bytes.as_chunks::<STRIDE>().0).for_each(|(out, bytes)| out.bits[lane] = number(bytes));
}

fn space_of(ty: Type) -> AddressSpace {
    ty.address_space().expect("the verifier has seen a pointer here")
}

/// The lanes that make an access, all at once if they make the same one to shared memory, and else one by one.
pub(super) fn batches(pointer: Operand<'_>, values: &[Column], active: u64) -> impl Iterator<Item = u64> + use<> {
    let is_shared = match (pointer.parts[0].uniform(active), space_of(pointer.ty)) {
        (None, _) | (_, AddressSpace::Private | AddressSpace::BufferFat | AddressSpace::BufferStrided) => false,
        (Some(Cell::Address(address)), _) => address.segment() != Segment::Private,
        (Some(cell), _) => cell.fixed().is_some_and(|address| address >> 32 != crate::PRIVATE_APERTURE >> 32),
    };
    let together = is_shared && values.iter().all(|value| value.uniform(active).is_some());
    let mut rest = active;
    std::iter::from_fn(move || {
        let lanes = if together { rest } else { rest & rest.wrapping_neg() };
        rest &= !lanes;
        (lanes != 0).then_some(lanes)
    })
}

impl<'m> Run<'_, 'm> {
    pub(super) fn plain_accessor(&self, lanes: u64) -> Accessor {
        let (wave, clock, site) = (self.wave.number, self.wave.clock, self.site);
        Accessor {
            wave,
            site,
            lanes,
            clock,
            scope: None,
            class: 1,
            is_constant: false,
            is_quiet: false,
            origin: Origin::Unknown,
        }
    }

    /// Describes the active lanes' access through an operand, and holds it to the attributes of its base.
    pub(super) fn accessor(
        &self,
        frame: &Frame<'m>,
        step: &Step<'m>,
        operand: usize,
        writes: bool,
    ) -> Result<Accessor> {
        let (function, space) = (frame.plan.function, space_of(step.args[operand].ty));
        let undefined = |kind| Err(Stop::Undefined(kind, frame.active.trailing_zeros() as usize));
        let is_constant_space = matches!(space, AddressSpace::Constant | AddressSpace::Constant32);
        let base = frame.plan.bases[step.inst.args[operand]];
        let promises = match base {
            Base::Param(index) => Some((index, &function.params[index as usize].attributes)),
            _ => None,
        };
        if space == AddressSpace::BufferResource {
            return Err(Stop::Unsupported("a plain access through a buffer resource".into()));
        } else if writes && is_constant_space {
            return undefined(UndefinedKind::StoreToConstant);
        } else if let Some((_, it)) = promises.filter(|(_, it)| if writes { it.read_only } else { it.write_only }) {
            return undefined(if it.read_only { UndefinedKind::AccessAttribute } else { UndefinedKind::WriteOnlyRead });
        } else if space != AddressSpace::Private {
            self.check_present(frame.active)?;
        }
        let origin = match promises {
            _ if base == Base::Unknown || !frame.is_entry => Origin::Unknown,
            Some((index, promises)) if promises.no_alias => {
                u8::try_from(index).map_or(Origin::Unknown, Origin::NoAlias)
            }
            _ if frame.plan.has_no_alias => Origin::Other,
            _ => Origin::Unknown,
        };
        let scope = step.inst.op.access().and_then(|access| access.atomic).map(|atomic| atomic.scope);
        // An observer is not to see a run twice for the sake of speed.
        let may_guess = self.dispatch.options.fast_paths
            && frame.is_entry
            && scope.is_none()
            && self.observer.is_none()
            && !self.interpreter.has_guessed_wrong;
        Ok(Accessor {
            scope,
            is_quiet: may_guess && promises.is_some_and(|(index, _)| frame.plan.quiet_params[index as usize]),
            is_constant: is_constant_space || step.inst.flags.contains(Flags::INVARIANT),
            origin,
            ..self.plain_accessor(frame.active)
        })
    }

    /// Finds what the first of some lanes points to.
    pub(super) fn target(&self, pointer: Operand<'_>, lanes: u64, size: usize, align: u64) -> Result<Location> {
        let lane = lanes.trailing_zeros() as usize;
        if space_of(pointer.ty).is_buffer() {
            let Footprint { addresses, inside } = self.fat_footprint(pointer, 0, size as u64, 1 << lane)?;
            let address =
                (inside != 0).then(|| addresses.get(lane)).ok_or(Stop::CannotJudge("a buffer's range check", lane))?;
            return self.locate(address, AddressSpace::Global, size as u64, align, lane);
        }
        self.locate(pointer.parts[0].get(lane), space_of(pointer.ty), size as u64, align, lane)
    }

    #[inline(never)]
    pub(super) fn load(
        &mut self,
        frame: &Frame<'m>,
        step: &Step<'m>,
        access: Access,
        pointer: Operand,
        out: &mut [Column],
    ) -> Result {
        let (parts, size) = (step.layout.as_deref().unwrap_or_default(), step.result.ty.store_size() as usize);
        let mut accessor = self.accessor(frame, step, 0, false)?;
        if space_of(pointer.ty).is_buffer() {
            let footprint = self.fat_accesses(pointer, step.result.ty, access.align, frame.active)?;
            return self.move_in_range(&footprint, accessor, step.result.ty, None, out);
        }
        let (is_plain, mut fixed) = (self.dispatch.options.fast_paths && is_dense(parts, size), 0);
        let (addresses, space, stride) = (&pointer.parts[0], space_of(pointer.ty), stride_of(parts));
        for lanes in batches(pointer, &[], if size == 0 { 0 } else { frame.active }) {
            accessor.lanes = lanes;
            let lane = accessor.lane() % LANES;
            let location = self.locate(addresses.get(lane), space, size as u64, access.align, lane)?;
            let Some(bytes) = (if is_plain { self.memory.read_plainly(location, size, &accessor)? } else { None })
            else {
                self.load_loosely(location, size, &accessor, parts, out)?;
                continue;
            };
            let values = parts.iter().map(|part| number(&bytes[part.bytes()]));
            match stride {
                // No other lane is active.
                _ if lanes != 1 << lane => {
                    out.iter_mut().zip(values).for_each(|(out, value)| out.bits = [value; LANES])
                }
                Some(1) => take_each::<1>(bytes, out, lane),
                Some(2) => take_each::<2>(bytes, out, lane),
                Some(4) => take_each::<4>(bytes, out, lane),
                Some(8) => take_each::<8>(bytes, out, lane),
                _ => out.iter_mut().zip(values).for_each(|(out, value)| out.bits[lane] = value),
            }
            fixed |= lanes;
        }
        out.iter_mut().for_each(|out| out.fix(fixed));
        spread_poison(parts, frame.active, out);
        Ok(())
    }

    /// Loads any value for the accessor's lanes.
    #[inline(never)]
    pub(super) fn load_loosely(
        &mut self,
        at: Location,
        size: usize,
        accessor: &Accessor,
        parts: &[Part],
        out: &mut [Column],
    ) -> Result {
        self.bytes.make_room(size);
        if self.memory.read(at, accessor, &mut self.bytes)? && self.dispatch.options.schedule.is_none() {
            parts.iter().zip(out).for_each(|(part, out)| out.set_lanes(accessor.lanes, Cell::unknown(part.width)));
        } else {
            self.trusted_atomics |= accessor.scope.is_some();
            decode(&self.bytes, parts, out, accessor.lanes);
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn store(&mut self, frame: &Frame<'m>, step: &Step<'m>, align: u64, args: &[Operand<'_>]) -> Result {
        let (parts, size) = (step.layout.as_deref().unwrap_or_default(), args[1].ty.store_size() as usize);
        let mut accessor = self.accessor(frame, step, 0, true)?;
        if space_of(args[0].ty).is_buffer() {
            let footprint = self.fat_accesses(args[0], args[1].ty, align, frame.active)?;
            return self.move_in_range(&footprint, accessor, args[1].ty, Some(args[1].parts), &mut []);
        }
        let encoder = Encoder::new(parts, size, args[1].parts, self.dispatch.options.fast_paths);
        let (addresses, space) = (&args[0].parts[0], space_of(args[0].ty));
        for lanes in batches(args[0], args[1].parts, if size == 0 { 0 } else { frame.active }) {
            accessor.lanes = lanes;
            let lane = accessor.lane() % LANES;
            let location = self.locate(addresses.get(lane), space, size as u64, align, lane)?;
            encoder.encode(&mut self.bytes, lane);
            self.memory.write(location, &accessor, &self.bytes)?;
            self.observe_store(location, lanes, None);
        }
        Ok(())
    }

    /// Shows the observer that `self.bytes` has been stored.
    #[inline]
    pub(super) fn observe_store(&mut self, at: Location, lanes: u64, after: Option<u64>) {
        if let Some(observer) = &mut self.observer
            && let Some((place, address)) = self.memory.place_of(at)
        {
            let ((group, wave), bytes) = (self.dispatch.place_of(self.wave.number), self.bytes.len() as u64);
            observer.stored(&Stored { group, wave, lanes, place, address, bytes, after });
        }
    }

    /// `llvm.memcpy`, `llvm.memmove` and `llvm.memset`
    pub(super) fn transfer(
        &mut self,
        frame: &Frame<'m>,
        step: &Step<'m>,
        intrinsic: Intrinsic,
        args: &[Operand],
    ) -> Result {
        let (length, mut longest) = (&args[2].parts[0], 0);
        let align = step.facts.and_then(|facts| facts.align).unwrap_or(1);
        let (mut reader, mut writer) = (None, None);
        for lane in lanes_of(frame.active) {
            let stop = || Stop::not_fixed(length.get(lane), UndefinedKind::PoisonAddress, "a length", lane);
            let size = length.get(lane).fixed().ok_or_else(stop)?;
            if size == 0 {
                continue;
            }
            let (lanes, size) = (1 << lane, usize::try_from(size).unwrap_or(usize::MAX));
            let to = self.target(args[0], lanes, size, align)?;
            longest = longest.max(size as u64 / BYTES_PER_STEP);
            self.begin_transfer(size)?;
            if intrinsic == Intrinsic::MemSet {
                (0..size).for_each(|byte| self.bytes.put(byte * 8, 8, args[1].parts[0].get(lane)));
            } else {
                let from = self.target(args[1], lanes, size, align)?;
                if intrinsic == Intrinsic::MemCpy && from.overlaps_in_part(to, size as u64) {
                    return Err(Stop::Undefined(UndefinedKind::OverlappingCopy, lane));
                }
                let reader = *reader.insert(reader.map_or_else(|| self.accessor(frame, step, 1, false), Ok)?);
                self.memory.read(from, &Accessor { lanes, ..reader }, &mut self.bytes)?;
            }
            let writer = *writer.insert(writer.map_or_else(|| self.accessor(frame, step, 0, true), Ok)?);
            self.memory.write(to, &Accessor { lanes, ..writer }, &self.bytes)?;
            self.observe_store(to, lanes, None);
        }
        self.wave.steps += longest;
        Ok(())
    }

    /// Fails unless the limits allow one lane's block of so many bytes.
    pub(super) fn has_room_for(&self, size: u64) -> Result {
        if size / BYTES_PER_STEP > self.dispatch.options.steps.saturating_sub(self.wave.steps) {
            return Err(Stop::StepLimit);
        } else if size > MAX_TOUCHED_BYTES as u64 {
            return Err(Stop::MemoryLimit);
        }
        self.memory.check_room()
    }

    fn begin_transfer(&mut self, size: usize) -> Result {
        self.has_room_for(size as u64)?;
        self.bytes.make_room(size);
        Ok(())
    }

    /// Fills a callee's copy of a `byval` argument.
    pub(super) fn copy_by_value(&mut self, pointer: Operand<'_>, active: u64, size: usize, copy: Address) -> Result {
        for lane in lanes_of(active) {
            let from = self.target(pointer, 1 << lane, size, 1)?;
            self.begin_transfer(size)?;
            self.memory.read(from, &self.plain_accessor(1 << lane), &mut self.bytes)?;
            self.memory.initialize(copy, lane, &self.bytes);
        }
        self.wave.steps += size as u64 / BYTES_PER_STEP;
        Ok(())
    }
}
