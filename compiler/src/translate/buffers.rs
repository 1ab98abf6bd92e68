//! Accesses through a buffer descriptor: the buffer intrinsics, and the addresses that fat pointers hold.
//!
//! A fat pointer's words are its offset, then an index if it is strided, then the descriptor. Structuring has seen to
//! it that active lanes agree on the descriptor and the scalar offset, though these may still be in VGPRs.
//!
//! The buffer checks the range of each access, so loads through a fat pointer are never narrowed, and stores through one
//! are neither merged nor forwarded.

use smallvec::smallvec;
use wavediff_ir::{AddressSpace, BufferAccess, BufferAction, Inst, Intrinsic, Value};
use wavediff_isa::{AtomicOp, Features, Format, Kind, Opcode, Operand};

use super::address::Address;
use super::atomics::hardware_operation;
use super::memory::{Transfer, widest_scalar_load};
use super::{Translator, unsupported};
use crate::error::Result;
use crate::words::{Effect, IntOp, Machine, Word, Words};

const DESCRIPTOR_WORDS: usize = 4;

/// From the widest.
const SCALAR_LOADS: [Opcode; 5] = [
    Opcode::SBufferLoadDwordx16,
    Opcode::SBufferLoadDwordx8,
    Opcode::SBufferLoadDwordx4,
    Opcode::SBufferLoadDwordx2,
    Opcode::SBufferLoadDword,
];

/// What an address in a buffer has besides its offset.
#[derive(Clone, Copy, Debug)]
pub(super) struct BufferPlace {
    descriptor: Word,
    index: Option<Word>,
    scalar_offset: Word,
}

impl Translator<'_> {
    /// `make.buffer.rsrc`: base, stride, length and flags.
    pub(super) fn make_buffer_resource(&mut self, inst: &Inst) -> Result<Words> {
        let args = inst.args.as_slice();
        let (base, stride) = (self.words(args[0]), self.word(args[1]));
        if base.len() != 2 {
            return unsupported(format!("a buffer resource based on a {}", self.function[args[0]].ty));
        }
        let (high, stride) = (self.graph.extend(base[1], 16, false), self.graph.int_imm(IntOp::Shl, stride, 16));
        let descriptor = [base[0], self.graph.int(IntOp::Or, high, stride), self.word(args[2]), self.word(args[3])];
        Ok(self.widen_buffer_pointer(&descriptor, inst.ty.address_space().unwrap_or(AddressSpace::BufferResource)))
    }

    /// A buffer pointer with zeros for the offset and the index that it lacks.
    pub(super) fn widen_buffer_pointer(&mut self, pointer: &[Word], to: AddressSpace) -> Words {
        let (place, descriptor) = pointer.split_at(pointer.len() - DESCRIPTOR_WORDS);
        let mut words = Words::from_slice(place);
        words.resize(to.pointer_bits() as usize / 32 - DESCRIPTOR_WORDS, self.graph.constant(0));
        words.extend_from_slice(descriptor);
        words
    }

    pub(super) fn fat_address(&mut self, pointer: &[Word]) -> Address {
        let (place, descriptor) = pointer.split_at(pointer.len() - DESCRIPTOR_WORDS);
        let (descriptor, scalar_offset) = (self.graph.tuple(descriptor), self.graph.constant(0));
        self.in_buffer(BufferPlace { descriptor, index: place.get(1).copied(), scalar_offset }, place[0])
    }

    /// A constant leaves the offset only if adding it cannot wrap, since the instruction's own sum might not.
    fn in_buffer(&mut self, place: BufferPlace, offset: Word) -> Address {
        let stays_below = |&(base, term): &(Word, u32)| self.graph[base].known.max().checked_add(term).is_some();
        let (base, term) = self.graph.as_int_imm(IntOp::Add, offset).filter(stays_below).unwrap_or((offset, 0));
        Address { buffer: Some(place), offset: term.into(), ..Address::new(AddressSpace::BufferFat, &[base]) }
    }

    /// The address operands of a buffer instruction, whose modifiers say which of them there are.
    pub(super) fn buffer_operands(&mut self, place: BufferPlace, address: &Address, machine: &mut Machine) -> Words {
        let opcode = machine.opcode().expect("it is a real instruction");
        let range = self.target.offset_range(opcode);
        let fits = |offset: i64| i32::try_from(offset).ok().filter(|offset| range.contains(offset));
        let fixed =
            self.graph.as_constant(address.base[0]).filter(|_| !matches!(opcode.kind(), Kind::LoadToLds { .. }));
        let mut parts: Words = place.index.into_iter().collect();
        if let Some(offset) = fixed.and_then(|base| fits(i64::from(base) + address.offset)) {
            machine.mods.offset = offset;
        } else {
            machine.mods.offset = fits(address.offset).unwrap_or(0);
            machine.mods.offen = true;
            parts.extend(self.displaced(&address.base, address.offset - i64::from(machine.mods.offset)));
        }
        machine.mods.idxen = place.index.is_some();
        let parts = if parts.is_empty() { self.graph.physical(Operand::Off) } else { self.graph.tuple(&parts) };
        smallvec![parts, place.descriptor, place.scalar_offset]
    }

    pub(super) fn buffer_intrinsic(&mut self, intrinsic: Intrinsic, value: Value) -> Result<Words> {
        let inst = &self.function[value];
        let access = intrinsic.buffer_access().expect("each of the family has its operands");
        let is_uniform = !self.source.uniformity.is_divergent(inst.args[access.offset]);
        if access.action == BufferAction::ScalarLoad && is_uniform && inst.ty.store_size().is_multiple_of(4) {
            return Ok(self.scalar_buffer_load(inst));
        }
        let address = self.buffer_address(inst, access);
        let (mods, is_volatile) = (self.requested_cache_bits(inst), self.is_volatile(inst));
        // The access is one instruction whatever its alignment, if the chip has one of its size.
        let transfer = Transfer { mods: Some(mods), required: is_volatile, ..Transfer::plain(16) };
        let result = match access.action {
            BufferAction::Load | BufferAction::ScalarLoad => self.read(inst.ty, &address, transfer)?,
            BufferAction::Store => {
                let (ty, words) = (self.function[inst.args[0]].ty, self.words(inst.args[0]));
                self.write(ty, &words, &address, Transfer { required: true, ..transfer })?;
                Words::new()
            }
            BufferAction::Update(_) | BufferAction::CompareSwap => self.buffer_atomic(intrinsic, value, &address)?,
            BufferAction::ToLds { .. } => self.load_to_lds(intrinsic, inst, address)?,
        };
        if is_volatile {
            self.await_vector_memory();
        }
        Ok(result)
    }

    fn buffer_address(&mut self, inst: &Inst, access: BufferAccess) -> Address {
        let descriptor = self.words(inst.args[access.descriptor]);
        let [index, scalar_offset] = [access.index, access.scalar_offset].map(|at| Some(self.word(inst.args[at?])));
        let scalar_offset = scalar_offset.unwrap_or_else(|| self.graph.constant(0));
        let place = BufferPlace { descriptor: self.graph.tuple(&descriptor), index, scalar_offset };
        let offset = self.word(inst.args[access.offset]);
        match access.action {
            BufferAction::ToLds { .. } => {
                Address { buffer: Some(place), ..Address::new(AddressSpace::BufferFat, &[offset]) }
            }
            _ => self.in_buffer(place, offset),
        }
    }

    fn scalar_buffer_load(&mut self, inst: &Inst) -> Words {
        let (descriptor, start) = (self.words(inst.args[0]), self.word(inst.args[1]));
        let (descriptor, start) = (self.graph.tuple(&descriptor), self.graph.uniform(start));
        let (count, mut dwords) = (inst.ty.store_size() as usize / 4, Words::new());
        while dwords.len() < count {
            let most = (count - dwords.len()).min(widest_scalar_load(self.options).into());
            let fits = |machine: &Machine| usize::from(machine.size) <= most;
            let machine = SCALAR_LOADS.into_iter().map(Machine::new).find(fits).expect("a dword always fits");
            let offset = self.graph.int_imm(IntOp::Add, start, 4 * dwords.len() as u32);
            dwords.extend(self.graph.machine(Machine { effect: Effect::Reads, ..machine }, &[descriptor, offset]));
        }
        self.unpack(inst.ty, &dwords, 0)
    }

    fn buffer_atomic(&mut self, intrinsic: Intrinsic, value: Value, address: &Address) -> Result<Words> {
        let inst = &self.function[value];
        let (operation, operands) = match intrinsic.buffer_access().map(|access| access.action) {
            Some(BufferAction::Update(op)) => (hardware_operation(op, inst.ty), &inst.args[..1]),
            _ => (super::atomics::bits_type(inst.ty).map(|ty| (AtomicOp::CompareSwap, ty)), &inst.args[..2]),
        };
        let opcode =
            operation.and_then(|(op, ty)| self.memory_opcode(Format::Mubuf, Kind::Atomic { op, ty, returns: true }));
        // The first chip that adds floats in memory cannot say what it found there.
        let is_mute = matches!(operation, Some((AtomicOp::Add, ty)) if ty.is_float())
            && self.has(Features::AGPRS)
            && !self.has(Features::UNIFIED_AGPRS);
        let opcode = opcode.filter(|_| !is_mute || !self.demand.is_used(value));
        let opcode = opcode.ok_or_else(|| self.lacks_for(intrinsic, inst.ty))?;
        // The intrinsic has the new value first, and the expected one second.
        let data: Vec<Words> = operands.iter().rev().map(|&operand| self.dwords(operand)).collect();
        let old = self.atomic_instruction(opcode, address, self.requested_cache_bits(inst), &data);
        Ok(self.unpack(inst.ty, &old, 0))
    }
}
