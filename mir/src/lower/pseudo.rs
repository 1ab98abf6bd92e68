//! The pseudo-instructions that move and compute values.

use wavediff_isa::Opcode::{self, *};
use wavediff_isa::Reg;

use super::registers::part;
use super::symbols::PC;
use super::{FORM, Lowered, Lowering, immediate, uses};
use crate::op::{Element, Home, Op, Place, Storage, Value};
use crate::syntax::{Instruction, Operand};

/// What changes no register and no memory, where every access is made at once.
const WITHOUT_EFFECT: [&str; 25] = [
    "ADJCALLSTACKDOWN",
    "ADJCALLSTACKUP",
    "ATOMIC_FENCE",
    "CFI_INSTRUCTION",
    "EH_LABEL",
    "FAKE_USE",
    "IGLP_OPT",
    "IMPLICIT_DEF",
    "INIT_UNDEF",
    "KILL",
    "LIFETIME_END",
    "LIFETIME_START",
    "MEMBARRIER",
    "SCHED_BARRIER",
    "SCHED_GROUP_BARRIER",
    "SI_MASKED_UNREACHABLE",
    "S_CLAUSE",
    "S_DELAY_ALU",
    "S_INST_PREFETCH",
    "S_NOP",
    "S_SETPRIO",
    "S_SLEEP",
    "V_NOP",
    "V_NOP_e32",
    "WAVE_BARRIER",
];

/// The numbers of the indexes `sub0` and `sub1`, where an immediate stands for one.
const FIRST_PARTS: [i64; 2] = [3, 11];

pub(super) fn is_without_effect(name: &str) -> bool {
    WITHOUT_EFFECT.contains(&name) || name.starts_with("S_WAIT")
}

impl<'a> Lowering<'a, '_> {
    /// Lowers a pseudo-instruction, and tells whether it is one.
    pub(super) fn pseudo(&mut self, it: &'a Instruction) -> Lowered<bool> {
        Ok(is_without_effect(&it.opcode)
            || self.movement(it)?
            || self.arithmetic(it)?
            || self.indexing(it)?
            || self.whole_wave(it)?)
    }

    /// A copy, unless what it reads is undefined.
    pub(super) fn copy_operand(&mut self, to: Place, from: &'a Operand) -> Lowered {
        if from.register().is_some_and(|it| it.is_undef) {
            return Ok(());
        }
        let from = self.value(from)?;
        let is_bit = |value: Value| self.virtuals.storage(value) == Storage::Bit;
        let converts = is_bit(from) || is_bit(to.into());
        match from.place() {
            Some(Place::SCC) => self.copy_from_scc(to),
            _ if to == Place::SCC => self.copy_to_scc(from),
            Some(from) if from.dwords != to.dwords && !converts => return Err("a copy between different widths".into()),
            _ => self.copy(to, from),
        }
        Ok(())
    }

    /// Whether a copy of SCC stands for a lane mask, as it does when SelectionDAG makes it.
    fn scc_is_mask(&self) -> bool {
        self.function.is_ssa && !self.function.is_from_global_isel
    }

    fn copy_from_scc(&mut self, to: Place) {
        let value = self.virtuals.add(Storage::Scalar, to.dwords.min(2));
        let set = Value::Constant(if self.scc_is_mask() { -1 } else { 1 });
        self.emit(if value.dwords == 1 { SCselectB32 } else { SCselectB64 }, &[value], &[set, Value::Constant(0)]);
        self.copy(to, value);
    }

    fn copy_to_scc(&mut self, from: Value) {
        if self.scc_is_mask() && from.place().is_some_and(|it| it.dwords == self.exec().dwords) {
            return self.test_mask(from);
        }
        let (op, dwords) = if from.place().is_some_and(|it| it.dwords == 2) { (SOrB64, 2) } else { (SOrB32, 1) };
        let unused = self.virtuals.add(Storage::Scalar, dwords);
        self.emit(op, &[unused], &[from, Value::Constant(0)]);
    }

    /// Sets SCC if an active lane has its bit in a mask.
    fn test_mask(&mut self, mask: Value) {
        let unused = self.new_mask();
        self.emit(self.for_masks(SAndB32, SAndB64), &[unused], &[mask, self.exec().into()]);
    }

    /// Gives results the values of the operands that are tied to them.
    pub(super) fn untie(&mut self, it: &'a Instruction) -> Lowered {
        for operand in &it.operands[it.results..] {
            if let Some(index) = operand.register().filter(|it| !it.is_def).and_then(|it| it.tied_to) {
                let to = self.place(it.operands.get(index).ok_or(FORM)?)?;
                self.copy_operand(to, operand)?;
            }
        }
        Ok(())
    }

    fn movement(&mut self, it: &'a Instruction) -> Lowered<bool> {
        let named_part = |whole, index: &Operand| match index {
            Operand::SubRegister(index) => part(whole, index),
            _ => Err(FORM.into()),
        };
        match &*it.opcode {
            // In a `.mir` file, an input that nothing uses may have neither a class nor a type.
            "COPY" if it.registers().next().is_some_and(|it| it.class == "_" && !self.generic.has_type(it)) => {}
            "COPY"
            | "S_MOV_B64_IMM_PSEUDO"
            | "V_MOV_B64_PSEUDO"
            | "AV_MOV_B32_IMM_PSEUDO"
            | "AV_MOV_B64_IMM_PSEUDO" => {
                let ([to], [from]) = (self.results(it)?, uses(it)?);
                if !self.copy_like(to, &it.operands[0], from)? {
                    self.copy_operand(to, from)?;
                }
            }
            // No lane is a helper, and none is killed.
            "SI_PS_LIVE" | "SI_LIVE_MASK" => self.results(it).map(|[to]| self.copy(to, self.exec()))?,
            "SI_INIT_M0" => self.copy_operand(Reg::M0.into(), uses::<1>(it)?[0])?,
            "REG_SEQUENCE" => {
                let [whole] = self.results(it)?;
                for pair in it.uses().chunks(2) {
                    let &[from, index] = pair else { return Err(FORM.into()) };
                    self.copy_operand(named_part(whole, index)?, from)?;
                }
            }
            "INSERT_SUBREG" | "SUBREG_TO_REG" => {
                let ([whole], [rest, from, index]) = (self.results(it)?, uses(it)?);
                if rest.register().is_some() {
                    self.copy_operand(whole, rest)?;
                }
                self.copy_operand(named_part(whole, index)?, from)?;
            }
            "SI_SPILL_S32_TO_VGPR" | "SI_RESTORE_S32_FROM_VGPR" => {
                self.untie(it)?;
                let (defs, srcs) = (self.results::<1>(it)?, self.values(it.uses().get(..2).ok_or(FORM)?)?);
                self.emit(if it.opcode.ends_with("TO_VGPR") { VWritelaneB32 } else { VReadlaneB32 }, &defs, &srcs);
            }
            "SI_PC_ADD_REL_OFFSET" => {
                let ([to], [low, high]) = (self.results(it)?, uses(it)?);
                let address = self.pc_relative(low, high)?;
                self.copy(to, address);
                self.push(Op::Clobber(Place::SCC));
            }
            "S_GETPC_B64" | "S_GETPC_B64_pseudo" => {
                let [to] = self.results(it)?;
                self.copy(to, Value::Constant(PC as i64));
            }
            "GET_GROUPSTATICSIZE" => self.static_lds_bytes(it)?,
            "INLINEASM" => self.assembly(it)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn arithmetic(&mut self, it: &'a Instruction) -> Lowered<bool> {
        match &*it.opcode {
            "S_ADD_U64_PSEUDO" => self.wide_sum(it, [SAddU32, SAddcU32])?,
            "S_SUB_U64_PSEUDO" => self.wide_sum(it, [SSubU32, SSubbU32])?,
            "V_ADD_U64_PSEUDO" => self.wide_sum(it, [VAddCoU32, VAddcCoU32])?,
            "V_SUB_U64_PSEUDO" => self.wide_sum(it, [VSubCoU32, VSubbCoU32])?,
            "S_UADDO_PSEUDO" => self.carrying_sum(it, SAddU32)?,
            "S_USUBO_PSEUDO" => self.carrying_sum(it, SSubU32)?,
            "S_ADD_CO_PSEUDO" => self.carrying_sum(it, SAddcU32)?,
            "S_SUB_CO_PSEUDO" => self.carrying_sum(it, SSubbU32)?,
            // They only add that the high halves are known.
            "S_MUL_I64_I32_PSEUDO" | "S_MUL_U64_U32_PSEUDO" => {
                let (defs, srcs) = (self.results::<1>(it)?, self.values(&it.uses())?);
                self.emit(SMulU64, &defs, &srcs);
            }
            "S_INVERSE_BALLOT_U32" | "S_INVERSE_BALLOT_U64" => {
                let ([to], [from]) = (self.results(it)?, uses(it)?);
                self.copy_operand(to, from)?;
            }
            name if name.starts_with("WAVE_REDUCE_") => {
                self.reduce(it, name.split('_').nth(2).unwrap_or_default(), uses::<2>(it)?[0])?;
            }
            "V_CNDMASK_B64_PSEUDO" => {
                let ([to], [a, b, mask]) = (self.results(it)?, uses(it)?);
                let (a, b, mask) = (self.value(a)?, self.value(b)?, self.mask(mask)?);
                let result = self.virtuals.add(Storage::Vector, 2);
                for dword in 0..2 {
                    let srcs = [a.part(dword, 1).ok_or(FORM)?, b.part(dword, 1).ok_or(FORM)?, mask];
                    self.emit(VCndmaskB32, &[result.part(dword, 1).ok_or(FORM)?], &srcs);
                }
                self.copy(to, result);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn wide_sum(&mut self, it: &'a Instruction, ops: [Opcode; 2]) -> Lowered {
        let ([to], [a, b]) = (self.results(it)?, uses(it)?);
        let (a, b, is_vector) = (self.value(a)?, self.value(b)?, ops[0].has_carry_out());
        let (sum, carry) =
            (self.virtuals.add(if is_vector { Storage::Vector } else { Storage::Scalar }, 2), self.new_mask());
        for (dword, op) in (0..).zip(ops) {
            let srcs = [a.part(dword, 1).ok_or(FORM)?, b.part(dword, 1).ok_or(FORM)?, carry.into()];
            self.emit(op, &[sum.part(dword, 1).ok_or(FORM)?, carry][..op.defs().len()], &srcs[..op.srcs().len()]);
        }
        self.copy(to, sum);
        Ok(())
    }

    /// A scalar sum whose carries are lane masks.
    fn carrying_sum(&mut self, it: &'a Instruction, op: Opcode) -> Lowered {
        let ([sum, carry], srcs) = (self.results(it)?, self.values(&it.uses())?);
        match srcs[..] {
            [_, _] if matches!(op, SAddU32 | SSubU32) => {}
            [_, _, carry_in] if matches!(op, SAddcU32 | SSubbU32) => self.test_mask(carry_in),
            _ => return Err(FORM.into()),
        }
        self.emit(op, &[sum], &srcs[..2]);
        self.emit(self.for_masks(SCselectB32, SCselectB64), &[carry], &[Value::Constant(-1), Value::Constant(0)]);
        Ok(())
    }

    fn indexing(&mut self, it: &'a Instruction) -> Lowered<bool> {
        let (name, m0) = (&*it.opcode, Value::from(Reg::M0));
        let dword = |part: &Operand| {
            (0..).zip(FIRST_PARTS).find(|it| Some(it.1) == part.immediate()).map(|it| it.0).ok_or("this part")
        };
        let (vector, index, offset, inserted) = match it.uses()[..] {
            [vector, index, offset] if name.starts_with("SI_INDIRECT_SRC_") => {
                (vector, self.value(index)?, immediate(offset)?, None)
            }
            [vector, index, offset, value] if name.starts_with("SI_INDIRECT_DST_") => {
                (vector, self.value(index)?, immediate(offset)?, Some(value))
            }
            [vector, index, part] if name.starts_with("V_INDIRECT_REG_READ_GPR_IDX_") => {
                (vector, self.value(index)?, dword(part)?, None)
            }
            [vector, value, index, part] if name.starts_with("V_INDIRECT_REG_WRITE_GPR_IDX_") => {
                (vector, self.value(index)?, dword(part)?, Some(value))
            }
            [vector, value, part] if name.contains("_INDIRECT_REG_WRITE_MOVREL_") => {
                (vector, m0, dword(part)?, Some(value))
            }
            [base] if name.contains("_MOVRELS_B") && base.register().is_some_and(|it| it.is_virtual()) => {
                let ([to], base) = (self.results(it)?, self.place(base)?);
                let Home::Virtual(id) = base.home else { return Err(FORM.into()) };
                let vector = Place::whole(base.home, self.virtuals.0[id].dwords);
                self.push(Op::Extract { to, from: Element { vector, index: m0, offset: base.first.into() } });
                return Ok(true);
            }
            _ => return Ok(false),
        };
        let [to] = self.results(it)?;
        let op = match inserted {
            Some(value) => {
                self.copy_operand(to, vector)?;
                Op::Insert { to: Element { vector: to, index, offset }, from: self.value(value)? }
            }
            None => Op::Extract { to, from: Element { vector: self.place(vector)?, index, offset } },
        };
        self.push(op);
        if it.defines("$m0") {
            self.push(Op::Clobber(Reg::M0.into()));
        }
        Ok(true)
    }

    fn whole_wave(&mut self, it: &'a Instruction) -> Lowered<bool> {
        match (&*it.opcode, &it.uses()[..]) {
            ("WWM_COPY", &[from]) => {
                let copy = Op::Copy { to: self.results::<1>(it)?[0], from: self.value(from)? };
                self.push_whole_wave(copy);
            }
            ("STRICT_WWM", &[from]) => self.end_whole_wave(it, from)?,
            ("ENTER_STRICT_WWM", &[lanes]) => {
                let (defs, lanes) = (self.results::<1>(it)?, self.value(lanes)?);
                self.emit(self.for_masks(SOrSaveexecB32, SOrSaveexecB64), &defs, &[lanes]);
            }
            ("EXIT_STRICT_WWM", &[before]) => self.copy_operand(self.exec(), before)?,
            ("V_SET_INACTIVE_B32" | "V_SET_INACTIVE_B64", &[active, inactive]) => {
                self.set_inactive(it, active, inactive)?
            }
            ("V_SET_INACTIVE_B32", &[Operand::Immediate(0), active, Operand::Immediate(0), inactive, before]) => {
                // `si-wqm` moves it to where all lanes are active, and gives it the EXEC from before.
                if !self.function.instructions().any(|it| it.opcode == "ENTER_STRICT_WWM") {
                    return self.set_inactive(it, active, inactive).map(|()| true);
                }
                let (defs, srcs) = (self.results::<1>(it)?, self.values(&[inactive, active, before])?);
                self.emit(VCndmaskB32, &defs, &srcs);
            }
            ("V_MOV_B64_DPP_PSEUDO", &[old, source, control, rows, banks, bound]) => {
                let ([to], old, source) = (self.results(it)?, self.value(old)?, self.value(source)?);
                self.dpp_move(to, [old, source], &[control, rows, banks, bound])?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn end_whole_wave(&mut self, it: &'a Instruction, from: &'a Operand) -> Lowered {
        let copy = Op::Copy { to: self.results::<1>(it)?[0], from: self.value(from)? };
        self.whole_wave_uses.push(self.lines.len());
        self.push(copy);
        Ok(())
    }

    pub(super) fn set_inactive(&mut self, it: &'a Instruction, active: &'a Operand, inactive: &'a Operand) -> Lowered {
        let ([to], active, inactive) = (self.results(it)?, self.value(active)?, self.value(inactive)?);
        self.push(Op::SetInactive { to, active, inactive });
        Ok(())
    }
}
