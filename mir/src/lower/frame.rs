//! Frame indices and spills, before `prologepilog` gives them addresses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FORM, Lowered, Lowering};
use crate::op::{Frame, Op, Place, Storage};
use crate::syntax::{Function, Instruction, Operand};

/// More than any lane's scratch.
const MAX_FRAME_BYTES: u64 = 1 << 20;
/// The registers in the widest tuple.
const SLOT_DWORDS: u8 = 32;

pub(super) struct Stack<'a> {
    pub(super) frame: Frame,
    /// Where each object is from the start of the locals, unless it is fixed.
    offsets: Vec<u32>,
    fixed_objects: usize,
    addresses: FxHashMap<usize, Place>,
    /// A spill slot is kept as a register. Its key says whether it is for scalar ones.
    slots: FxHashMap<(usize, bool), Place>,
    /// The physical registers through which buffer instructions reach private memory.
    resources: FxHashSet<&'a str>,
}

impl<'a> Stack<'a> {
    /// The objects follow each other by their numbers. `localstackalloc` counts on that when it reaches one from another.
    pub(super) fn of(function: &'a Function) -> Lowered<Self> {
        let (mut frame, mut offsets, mut end) = (Frame { align: 16, ..Frame::default() }, Vec::new(), 0_u64);
        for object in &function.frame {
            let (bytes, align) = (u64::from(object.bytes), u64::from(object.align.max(1)));
            let start = object.fixed_at.map_or(end.next_multiple_of(align), |at| at.max(0) as u64);
            if (start + bytes).max(align) > MAX_FRAME_BYTES {
                return Err("its frame is larger than a lane's scratch".into());
            }
            offsets.push(start as u32);
            match object.fixed_at {
                Some(_) => frame.fixed_bytes = frame.fixed_bytes.max((start + bytes) as u32),
                None => (end, frame.align) = (start + bytes, frame.align.max(object.align)),
            }
        }
        // A stack pointer of 0 would be the same in either unit, and so would hide a mistake between them.
        frame.local_bytes = end.max(4) as u32;
        let is_private = |it: &&Instruction| it.opcode.starts_with("BUFFER_") && it.memory.contains("addrspace 5");
        let resource = |it: &'a Instruction| {
            let mut physical = it.registers().filter(|it| !it.is_implicit && it.name.starts_with("$sgpr"));
            physical.find(|it| it.name.split('_').count() == 4).map(|it| &*it.name)
        };
        let resources = function.instructions().filter(is_private).filter_map(resource).collect();
        let fixed_objects = function.frame.iter().filter(|it| it.fixed_at.is_some()).count();
        Ok(Self {
            frame,
            offsets,
            fixed_objects,
            addresses: FxHashMap::default(),
            slots: FxHashMap::default(),
            resources,
        })
    }
}

impl<'a> Lowering<'a, '_> {
    /// A register that holds an object's address in the lane's private memory.
    pub(super) fn frame_address(&mut self, index: usize, is_fixed: bool) -> Lowered<Place> {
        let position = if is_fixed { index } else { index.saturating_add(self.stack.fixed_objects) };
        let object = self.function.frame.get(position).filter(|_| !self.linker.setting.has_frames);
        let object = object.ok_or("this frame index")?;
        Ok(*self.stack.addresses.entry(position).or_insert_with(|| {
            let place = self.virtuals.add(Storage::Scalar, 1);
            match object.fixed_at {
                Some(offset) => self.stack.frame.fixed.push((place, offset)),
                None => self.stack.frame.locals.push((place, self.stack.offsets[position])),
            }
            place
        }))
    }

    pub(super) fn scratch_resource(&mut self) -> Place {
        *self.stack.frame.resource.get_or_insert_with(|| self.virtuals.add(Storage::Scalar, 4))
    }

    /// The resource of a buffer instruction. That of scratch is reserved long before a prologue fills it.
    pub(super) fn resource(&mut self, operand: &'a Operand) -> Lowered<Place> {
        let is_scratch = operand.register().is_some_and(|it| self.stack.resources.contains(&*it.name));
        if is_scratch && !self.linker.setting.has_frames { Ok(self.scratch_resource()) } else { self.place(operand) }
    }

    /// Lowers `SI_SPILL_*_SAVE` and `SI_SPILL_*_RESTORE`, and tells whether it is one.
    pub(super) fn spill(&mut self, it: &'a Instruction) -> Lowered<bool> {
        let name = it.opcode.strip_prefix("SI_SPILL_").and_then(|rest| rest.rsplit_once('_'));
        let Some((class, direction @ ("SAVE" | "RESTORE"))) = name else { return Ok(false) };
        let [register, Operand::Stack { index, is_fixed: false }, rest @ ..] = &it.operands[..] else {
            return Err(FORM.into());
        };
        if rest.iter().any(|it| it.immediate().is_some_and(|offset| offset != 0)) {
            return Err(FORM.into());
        }
        let (register, is_scalar) = (self.place(register)?, class.starts_with('S'));
        let object = self.function.frame.get(index.saturating_add(self.stack.fixed_objects)).ok_or(FORM)?;
        let dwords = object.bytes.div_ceil(4).min(SLOT_DWORDS.into()) as u8;
        let storage = if is_scalar { Storage::Scalar } else { Storage::Vector };
        let slot = *self.stack.slots.entry((*index, is_scalar)).or_insert_with(|| self.virtuals.add(storage, dwords));
        let slot = slot.part(0, register.dwords).ok_or("a spill that is wider than its slot")?;
        let (to, from) = if direction == "SAVE" { (slot, register) } else { (register, slot) };
        let copy = Op::Copy { to, from: from.into() };
        if class.starts_with("WWM_") {
            self.push_whole_wave(copy)
        } else {
            self.push(copy)
        }
        Ok(true)
    }
}
