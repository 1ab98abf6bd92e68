//! The read-modify-write operations that the hardware has. The expansion pass builds the others from these.

use wavediff_ir::{self as ir, Access, AddressSpace, Inst, Ordering};
use wavediff_isa::{AtomicOp, Condition, Format, Kind, Type};

use super::{Translator, unsupported};
use crate::error::Result;
use crate::mir;
use crate::words::{Effect, Word, Words};

impl Translator<'_> {
    pub(super) fn read_modify_write(&mut self, op: ir::AtomicOp, inst: &Inst, access: Access) -> Result<Words> {
        let operation = match op {
            ir::AtomicOp::Xchg => AtomicOp::Swap,
            ir::AtomicOp::Add | ir::AtomicOp::FAdd => AtomicOp::Add,
            ir::AtomicOp::Sub => AtomicOp::Sub,
            ir::AtomicOp::And => AtomicOp::And,
            ir::AtomicOp::Or => AtomicOp::Or,
            ir::AtomicOp::Xor => AtomicOp::Xor,
            ir::AtomicOp::Min | ir::AtomicOp::UMin | ir::AtomicOp::FMin => AtomicOp::Min,
            ir::AtomicOp::Max | ir::AtomicOp::UMax | ir::AtomicOp::FMax => AtomicOp::Max,
            ir::AtomicOp::UIncWrap => AtomicOp::Inc,
            ir::AtomicOp::UDecWrap => AtomicOp::Dec,
            _ => return unsupported(format!("atomicrmw {} that was not expanded", op.keyword())),
        };
        let words = self.words(inst.args[1]);
        let data = self.pack(inst.ty, &words);
        let types = match op {
            ir::AtomicOp::Min | ir::AtomicOp::Max => [Type::I32, Type::I64],
            ir::AtomicOp::FAdd | ir::AtomicOp::FMin | ir::AtomicOp::FMax => [Type::F32, Type::F64],
            _ => [Type::B32, Type::B64],
        };
        let old = self.atomic(operation, types, inst, access, &[&data])?;
        Ok(self.unpack(inst.ty, &old, 0))
    }

    pub(super) fn compare_exchange(&mut self, inst: &Inst, mut access: Access, failure: Ordering) -> Result<Words> {
        if let Some(atomicity) =
            access.atomic.as_mut().filter(|atomicity| failure.acquires() && !atomicity.ordering.acquires())
        {
            atomicity.ordering = Ordering::AcqRel;
        }
        let (expected, new) = (self.words(inst.args[1]), self.words(inst.args[2]));
        let mut result =
            self.atomic(AtomicOp::CompareSwap, [Type::B32, Type::B64], inst, access, &[&expected, &new])?;
        result.push(self.graph.compare_wide(Condition::Eq, false, &result, &expected));
        Ok(result)
    }

    /// An atomic that yields the old value. Selection drops that if it is unused.
    fn atomic(
        &mut self,
        op: AtomicOp,
        types: [Type; 2],
        inst: &Inst,
        access: Access,
        data: &[&[Word]],
    ) -> Result<Words> {
        let (address, bits) = (self.address(inst.args[0]), self.function[inst.args[1]].ty.bits());
        let format = self.format(address.space)?;
        let ty = types[usize::from(bits == 64)];
        let exists = matches!(bits, 32 | 64) && address.space != AddressSpace::Private;
        let Some(opcode) = self.memory_opcode(format, Kind::Atomic { op, ty, returns: true }).filter(|_| exists) else {
            return unsupported(format!("this atomic on {bits} bits in address space {}", address.space as u32));
        };
        let mut mods = self.cache_bits(inst, access, address.space);
        mods.glc = format != Format::Ds;
        let (mut machine, mut operands) = self.addressed(opcode, &address, mods, Effect::Required);
        if format == Format::Ds {
            operands.extend(data.iter().map(|words| self.graph.tuple(words)));
        } else {
            let new_first: Words = data.iter().rev().flat_map(|words| words.iter().copied()).collect();
            operands.push(self.graph.tuple(&new_first));
            if let mir::Op::Tied(..) = machine.op {
                operands.push(operands[operands.len() - 1]);
                machine.size = new_first.len() as u8;
            }
        }
        let mut old = self.ordered(inst, access, address.space, |this| Ok(this.graph.machine(machine, &operands)))?;
        old.truncate(data[0].len());
        Ok(old)
    }
}
