//! The inputs and results of a function that [stands alone](crate::alone).

use wavediff_isa::Target;

use super::names::Name;
use super::{Lowered, Lowering};
use crate::Role;
use crate::op::{Op, Place, Probe};
use crate::syntax::{Instruction, Operand, Register};

impl<'a> Lowering<'a, '_> {
    /// Shows the registers that a probe or the end uses, and gives a value to those that a probe defines.
    pub(super) fn probe(&mut self, it: &'a Instruction) -> Lowered {
        let registers = it.registers().skip(usize::from(it.opcode == "S_SETPC_B64_return"));
        let (mut shown, mut defined) = (Vec::new(), Vec::<Place>::new());
        for register in registers.filter(|it| it.name != "$mode") {
            let place = self.register(register)?;
            if !register.is_def {
                shown.push((place, self.meant_bytes(register, place)));
            } else if !defined.iter().any(|earlier| earlier.overlaps(place)) {
                // Allocation adds the whole tuple after a part of it.
                defined.push(place);
            }
        }
        if shown.len().max(defined.len()) > usize::from(u8::MAX) {
            return Err("room for so many registers".into());
        }
        self.push(Op::Probe(Probe { shown, defined, is_end: it.is_end() }.into()));
        Ok(())
    }

    /// The low bytes of a register that hold its value. Passes may leave anything in the others.
    fn meant_bytes(&self, register: &Register, place: Place) -> u32 {
        let whole = if place.half.is_some() { 2 } else { 4 * u32::from(place.dwords) };
        match self.generic.value_bits(register, self.target.wave_size.lanes()) {
            _ if self.linker.setting.role != Role::Given => whole,
            Some(bits) => whole.min(bits / 8),
            None if place.dwords == 1 && register.part.is_empty() && self.holds_half(register) => 2,
            None => whole,
        }
    }

    /// Whether a register is last given, through any copies, the result of a 16-bit instruction.
    fn holds_half(&self, register: &Register) -> bool {
        let (mut name, mut holds) = (&register.name, false);
        for it in self.function.blocks.iter().rev().flat_map(|block| block.instructions.iter().rev()) {
            match &it.operands[..] {
                _ if !it.defines(name) => {}
                [_, Operand::Register(from), ..] if it.opcode == "COPY" && from.part.is_empty() => name = &from.name,
                _ => {
                    holds = gives_half(it, self.target);
                    break;
                }
            }
        }
        holds
    }
}

fn gives_half(it: &Instruction, target: Target) -> bool {
    let name = Name::read(&it.opcode, target.chip).filter(|name| !name.has("sdwa") && !it.opcode.contains("MIXHI"));
    name.is_some_and(|name| name.op.defs().first().is_some_and(|ty| ty.bits() == 16))
}
