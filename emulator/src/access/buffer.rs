//! Buffer resources: where an access through one goes, and how much of it the range check lets through.
//!
//! On RDNA the resource's `OOB_SELECT` chooses the check:
//!
//! | `OOB_SELECT` | in range if |
//! |---|---|
//! | 0 | the index is below the size, and the access ends within the stride |
//! | 1 | the index is below the size |
//! | 2 | the size is not 0 |
//! | 3 | the access ends within the size less the scalar offset. A swizzled buffer with a stride is checked as under 0 |

use wavediff_isa::{Chip, Features, Inst, Kind, LaneMask, Operand, Target, Type};

use super::locate::{Location, Locations, Space, private_base, require_unsigned, vector_addresses};
use crate::Rule;
use crate::address::SCRATCH;
use crate::stop::{Run, fault, unsupported};
use crate::wave::{Scalar, Wave};

/// The fields of a buffer resource that untyped accesses use.
pub(super) struct Resource {
    pub(super) base: u64,
    /// The field alone. Vector accesses use `record_bytes`.
    pub(super) stride: u32,
    pub(super) records: u32,
    record_bytes: u32,
    /// The bytes of a record that lie together, if the buffer is swizzled. 0 stands for a reserved setting.
    element_bytes: Option<u32>,
    adds_lane: bool,
    /// The last dword.
    flags: u32,
}

/// A lane's part of the address.
#[derive(Clone, Copy)]
struct Request {
    index: u32,
    offset: u32,
    /// The distance from the base that these two give.
    position: u32,
}

impl Resource {
    pub(super) fn read(wave: &Wave, operand: Operand, chip: Chip) -> Self {
        let has = |feature| chip.has_feature(feature);
        let first = operand.reg().map_or(0, |reg| reg.first.into());
        let [low, high, records, flags] = std::array::from_fn(|index| wave.sgprs[first + index]);
        let base = u64::from(low) | u64::from(high & 0xffff) << 32;
        let (stride, adds_lane) = (high >> 16 & 0x3fff, flags >> 23 & 1 != 0);
        let record_bytes = match () {
            () if adds_lane && has(Features::LONG_LANE_STRIDE) => stride | (flags >> 15 & 0xf) << 14,
            () if has(Features::STRIDE_SCALE) => stride * [1, 4, 8, 32][flags as usize >> 18 & 3],
            () => stride,
        };
        let element_bytes = match high >> 30 {
            swizzle if has(Features::TWO_SWIZZLE_BITS) => [None, Some(4), Some(0), Some(16)][swizzle as usize],
            0 | 1 => None,
            _ => Some(if has(Features::SWIZZLE_ELEMENT_SIZE) { 2 << (flags >> 19 & 3) } else { 4 }),
        };
        Self { base, stride, records, record_bytes, element_bytes, adds_lane, flags }
    }

    /// The records whose elements a swizzled buffer interleaves.
    fn interleaved(&self) -> u32 {
        8 << (self.flags >> 21 & 3)
    }

    /// The distance from the base to byte `offset` of a record.
    #[inline]
    fn position(&self, index: u32, offset: u32) -> u32 {
        let Some(element) = self.element_bytes else {
            return index.wrapping_mul(self.record_bytes).wrapping_add(offset);
        };
        let interleaved = self.interleaved();
        let row = (index / interleaved).wrapping_mul(self.record_bytes).wrapping_add(offset / element * element);
        row.wrapping_mul(interleaved).wrapping_add(index % interleaved * element + offset % element)
    }

    /// The bytes from a request on that are in range, where the form of the access chooses the rule.
    #[inline]
    fn room_by_form(&self, Request { index, offset, position }: Request, has_index: bool, chip: Chip) -> u32 {
        let counts_records = chip.has_feature(Features::STRIDE_COUNTS_RECORDS);
        match self.stride != 0 && (has_index || counts_records) {
            _ if self.adds_lane && !has_index => u32::MAX,
            false if self.element_bytes.is_some() => self.records.saturating_sub(offset),
            false => self.records.saturating_sub(position),
            true if index >= self.records => 0,
            true if counts_records && (has_index || self.adds_lane) => self.stride.saturating_sub(offset),
            true => u32::MAX,
        }
    }

    /// The same where the resource's `OOB_SELECT` does. One without a format is unbound, and has no room at all.
    #[inline]
    fn room_by_selection(&self, Request { index, offset, position }: Request, scalar_offset: u32, chip: Chip) -> u32 {
        let format = self.flags >> 12 & if chip.has_feature(Features::TWO_SWIZZLE_BITS) { 0x3f } else { 0x7f };
        let all_if = |is_in_range: bool| if is_in_range { u32::MAX } else { 0 };
        let records_left = self.records.saturating_sub(scalar_offset);
        match self.flags >> 28 & 3 {
            _ if format == 0 && !self.adds_lane => 0,
            1 => all_if(index < self.records),
            2 => all_if(self.records != 0),
            3 if self.element_bytes.is_none() => records_left.saturating_sub(position),
            3 if self.stride == 0 => records_left.saturating_sub(offset),
            _ => all_if(index < self.records).min(self.record_bytes.saturating_sub(offset)),
        }
    }
}

pub(super) fn locate_in_buffer(wave: &Wave, inst: &Inst, bytes: u8, target: Target) -> Run<Locations> {
    let (chip, mods) = (target.chip, &inst.mods);
    let resource = Resource::read(wave, inst.srcs[1], chip);
    // A 64-bit address has no use for the stride and swizzle fields, which llc fills with a negative base's sign.
    let start = if mods.addr64 { wave.read(Scalar::of(inst.srcs[1], Type::B64)) } else { resource.base };
    let scalar_offset = wave.read(Scalar::of(inst.srcs[2], Type::B32)) as u32;
    let (base, addresses) = (start.wrapping_add(scalar_offset.into()), vector_addresses(wave, inst.srcs[0]));
    let is_private = resource.adds_lane && !mods.idxen && !mods.addr64;
    if is_private && resource.element_bytes.is_some() && resource.base.wrapping_sub(SCRATCH) <= u32::MAX.into() {
        let start = private_base(base, "the scratch resource", target)?;
        let (interleaved, lanes) = (resource.interleaved(), target.wave_size.lanes());
        if interleaved != lanes {
            let detail = format!("the scratch resource is for waves of {interleaved} lanes, and not of {lanes}");
            return fault(Rule::OutOfBounds, detail);
        }
        if !chip.has_feature(Features::SCRATCH_NEGATIVE_BASE) {
            require_unsigned(wave, &addresses)?;
        }
        let address = |lane| start.wrapping_add((addresses(lane) as u32).wrapping_add_signed(mods.offset).into());
        return Ok(Locations::all_in(Space::Private, bytes, address));
    }
    // The manual has the scalar offset before the swizzle in one chapter, and after it in another.
    if resource.element_bytes.is_some() && scalar_offset != 0 && chip.has_feature(Features::STRIDE_SCALE) {
        return unsupported("a rule for the scalar offset into a swizzled buffer");
    }
    let address = |lane| base.wrapping_add(addresses(lane)).wrapping_add_signed(mods.offset.into());
    let mut locations = Locations::all_in(Space::Global, bytes, address);
    let is_selected = chip.has_feature(Features::OOB_SELECT);
    let checked = if mods.addr64 { LaneMask::NONE } else { wave.exec() };
    for lane in checked.lanes() {
        let address = addresses(lane);
        let (index, offset) = if mods.idxen { (address as u32, (address >> 32) as u32) } else { (0, address as u32) };
        let index = index.wrapping_add(if resource.adds_lane { lane as u32 } else { 0 });
        let offset = offset.wrapping_add_signed(mods.offset);
        match resource.element_bytes {
            Some(0) => return unsupported("a buffer whose swizzle setting is reserved"),
            Some(element) if offset % element + u32::from(bytes) > element => {
                return unsupported("an access to more than one element of a swizzled buffer");
            }
            _ => {}
        }
        let request = Request { index, offset, position: resource.position(index, offset) };
        let room = match is_selected {
            true => resource.room_by_selection(request, scalar_offset, chip),
            false => resource.room_by_form(request, mods.idxen, chip),
        };
        // Each dword is checked on its own, but an atomic as a whole.
        let moved = match inst.op.kind() {
            _ if room >= bytes.into() => bytes,
            Kind::Atomic { .. } => 0,
            // GCN's manuals do not settle whether the bytes that are in range move.
            _ if room % 4 != 0 && !is_selected => {
                return unsupported("a rule for a dword that straddles the end of its buffer");
            }
            _ => room as u8 & !3,
        };
        locations.set(lane, Location::new(Space::Global, base + u64::from(request.position), moved));
    }
    Ok(locations)
}
