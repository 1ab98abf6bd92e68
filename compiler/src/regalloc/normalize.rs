//! Turns the copies that do more than carry a value into instructions.
//!
//! Afterwards a `Gather` reads only slices, constants and undefined dwords and writes a temporary, and nothing but an
//! instruction takes a vector to scalar registers.

use cranelift_entity::PrimaryMap;
use smallvec::smallvec;
use wavediff_isa::{Encoding, File, Modifiers, Opcode, Operand, Reg};

use crate::mir::{Bank, Def, Function, Inst, Op, Slice, Temp, TempData, Use};

pub(super) fn normalize(function: &mut Function) {
    let temps = &mut function.temps;
    for block in function.blocks.values_mut() {
        if !block.insts.iter().any(|inst| needs_help(inst, temps)) {
            continue;
        }
        for mut inst in std::mem::take(&mut block.insts) {
            let mut helper = Helper { temps, insts: &mut block.insts };
            for operand in &mut inst.uses {
                *operand = helper.plain_use(inst.op, *operand);
            }
            match (inst.op, inst.defs.first()) {
                (Op::Gather, Some(&Def::Physical(reg))) => helper.gather_into(reg, inst),
                _ => block.insts.push(inst),
            }
        }
    }
}

fn needs_help(inst: &Inst, temps: &PrimaryMap<Temp, TempData>) -> bool {
    let is_gather = inst.op == Op::Gather;
    is_gather && matches!(inst.defs[0], Def::Physical(_))
        || inst.uses.iter().any(|operand| match *operand {
            Use::Physical(Operand::Reg(_) | Operand::State(_)) => is_gather,
            Use::Pinned(slice, reg) => reg.file == File::Sgpr && temps[slice.temp].bank != Bank::Scalar,
            _ => false,
        })
}

struct Helper<'a> {
    temps: &'a mut PrimaryMap<Temp, TempData>,
    insts: &'a mut Vec<Inst>,
}

impl Helper<'_> {
    fn plain_use(&mut self, op: Op, operand: Use) -> Use {
        match operand {
            Use::Physical(Operand::Reg(reg)) if op == Op::Gather => {
                Use::Slice(self.define(scalar_move(reg.count), reg.count, &[operand]))
            }
            Use::Physical(Operand::State(_)) if op == Op::Gather => {
                Use::Slice(self.define(scalar_move(1), 1, &[operand]))
            }
            Use::Pinned(slice, reg) if reg.file == File::Sgpr && self.temps[slice.temp].bank != Bank::Scalar => {
                let read = Op::Machine(Opcode::VReadfirstlaneB32, Encoding::E32);
                let dwords = (slice.first..slice.first + slice.count).map(|first| Slice { first, count: 1, ..slice });
                let parts: Vec<_> = dwords.map(|part| Use::Slice(self.define(read, 1, &[Use::Slice(part)]))).collect();
                Use::Pinned(self.define(Op::Gather, slice.count, &parts), reg)
            }
            _ => operand,
        }
    }

    fn gather_into(&mut self, reg: Reg, gather: Inst) {
        let whole = self.define(Op::Gather, reg.count, &gather.uses);
        self.insts.push(Inst { op: scalar_move(reg.count), uses: smallvec![Use::Slice(whole)], ..gather });
    }

    fn define(&mut self, op: Op, size: u8, uses: &[Use]) -> Slice {
        let temp = self.temps.push(TempData { bank: Bank::Scalar, size, prefers_vcc: false });
        self.insts.push(Inst { op, defs: smallvec![Def::Temp(temp)], uses: uses.into(), mods: Modifiers::default() });
        Slice { temp, first: 0, count: size }
    }
}

fn scalar_move(dwords: u8) -> Op {
    Op::Machine(if dwords == 2 { Opcode::SMovB64 } else { Opcode::SMovB32 }, Encoding::Plain)
}
