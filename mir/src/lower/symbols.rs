//! The addresses of functions and variables. Machine IR has no program counter, so `S_GETPC_B64` gives a fixed one.

use wavediff_emulator::hosted::GUEST_DATA;

use super::{FORM, Lowered, Lowering};
use crate::op::Value;
use crate::syntax::{Instruction, Operand};

/// What `S_GETPC_B64` gives.
pub(super) const PC: u64 = GUEST_DATA + 0x1234_5678;

impl<'a> Lowering<'a, '_> {
    /// Counts the bytes from `S_GETPC_B64` to the literals that are relative to it, and stops at any of unknown length.
    pub(super) fn follow_pc(&mut self, it: &Instruction) {
        self.since_pc = match &*it.opcode {
            "S_GETPC_B64" | "S_GETPC_B64_pseudo" => Some(0),
            "S_ADD_U32" | "S_ADDC_U32" if it.operands.iter().any(|it| matches!(it, Operand::Global { .. })) => {
                self.since_pc.map(|bytes| bytes + 8)
            }
            "S_SEXT_I32_I16" | "S_NOP" | "S_WAITCNT_DEPCTR" | "S_DELAY_ALU" => self.since_pc.map(|bytes| bytes + 4),
            _ => None,
        };
    }

    /// Gives an instruction's result the bytes that the kernel's LDS variables take.
    pub(super) fn static_lds_bytes(&mut self, it: &'a Instruction) -> Lowered {
        let kernel = self.linker.object.kernel(&self.function.name).map_err(|_| "the size of LDS")?;
        let [to] = self.results(it)?;
        self.copy(to, Value::Constant(kernel.lds_bytes.into()));
        Ok(())
    }

    /// What a relocation refers to: a symbol, or its entry in the global offset table.
    fn referent(&mut self, name: &str, offset: i64, kind: &str) -> Lowered<u64> {
        let address = if kind == "gotprel32" { self.linker.slot(name)? } else { self.linker.address(name)? };
        Ok(address.wrapping_add_signed(offset))
    }

    /// The literal that a symbol gives.
    pub(super) fn relocated(&mut self, name: &str, offset: i64, flags: &str) -> Lowered<Value> {
        let (kind, shift) = match (name, split_flags(flags)) {
            (_, Some(parts)) => parts,
            ("SCRATCH_RSRC_DWORD0" | "SCRATCH_RSRC_DWORD1", None) => ("abs32", 0),
            _ => return Err("this relocation".into()),
        };
        let place = match kind {
            "abs32" => 0,
            _ => PC + self.since_pc.and_then(|bytes| bytes.checked_sub(4)).ok_or("the address of this literal")?,
        };
        Ok(Value::Constant(i64::from((self.referent(name, offset, kind)?.wrapping_sub(place) >> shift) as i32)))
    }

    /// The result of `SI_PC_ADD_REL_OFFSET`.
    pub(super) fn pc_relative(&mut self, low: &Operand, high: &Operand) -> Lowered<Value> {
        let Operand::Global { name, offset, flags } = low else { return Err(FORM.into()) };
        let kind = match split_flags(flags) {
            Some((kind @ ("rel32" | "gotprel32"), 0)) => kind,
            _ => return Err("this relocation".into()),
        };
        // Before llc 18, each offset already counts the bytes from `S_GETPC_B64` to its literal: 4 and 12.
        let is_counted = matches!(high, Operand::Global { offset: later, .. } if later.wrapping_sub(*offset) == 8);
        Ok(Value::Constant(self.referent(name, offset.wrapping_sub(4 * i64::from(is_counted)), kind)? as i64))
    }
}

/// The kind of a relocation, and the first bit that it takes.
fn split_flags(flags: &str) -> Option<(&str, u32)> {
    match flags.strip_prefix("amdgpu-")?.split_once('-')? {
        (kind @ ("rel32" | "gotprel32" | "abs32"), "lo") => Some((kind, 0)),
        (kind @ ("rel32" | "gotprel32" | "abs32"), "hi") => Some((kind, 32)),
        _ => None,
    }
}
