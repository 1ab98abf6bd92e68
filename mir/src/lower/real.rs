//! Real instructions: from LLVM's order of operands to that of the instruction table.

use wavediff_isa::{Encoding, Format, Kind, Modifiers, Opcode};

use super::names::Name;
use super::{FORM, Lowered, Lowering, immediates};
use crate::op::{Draft, Op, Storage};
use crate::syntax::{Instruction, Operand};

impl<'a> Lowering<'a, '_> {
    pub(super) fn real(&mut self, it: &'a Instruction) -> Lowered {
        if let Some(names) = it.opcode.strip_prefix("V_DUAL_") {
            return self.dual(it, names);
        }
        let name = Name::read(&it.opcode, self.target.chip).ok_or("this opcode")?;
        let (op, format) = (name.op, name.op.format());
        if format.is_vector_memory() && op.srcs().is_empty() {
            // It controls caches.
            return Ok(());
        }
        self.untie(it)?;
        // A tied operand is now in the result's register. The table names it again only in a few opcodes.
        let names_tied = match op.kind() {
            Kind::Matrix(shape) => !shape.sparse,
            Kind::Wmma(shape) => !shape.sparse,
            Kind::Atomic { .. } => format == Format::Mubuf,
            _ => false,
        };
        let mut uses = it.uses();
        uses.retain_mut(|operand| match operand.register().and_then(|it| it.tied_to) {
            Some(index) if names_tied => it.operands.get(index).map(|result| *operand = result).is_some(),
            tied => tied.is_none(),
        });
        // A move to an indexed register names its first one as a source.
        let has_indexed_result = it.opcode.contains("_MOVRELD_") || it.opcode.ends_with("_indirect_write");
        let defs = match has_indexed_result && it.results == 0 && !uses.is_empty() {
            true => vec![uses.remove(0)],
            false => it.defs().iter().collect(),
        };
        let is_indexed = it.opcode.contains("_MOVREL") || it.opcode.contains("_indirect_");
        let base = if has_indexed_result { defs.first() } else { uses.first() };
        if is_indexed && base.and_then(|it| it.register()).is_none_or(|it| it.is_virtual()) {
            return Err("an index from a virtual register".into());
        }
        let mut draft = self.draft(op, &defs)?;
        match format {
            _ if format.is_vector_alu() => self.vector_operands(&mut draft, &name, &uses)?,
            Format::Smem => self.scalar_memory(&mut draft, &name, &uses)?,
            Format::Ds => self.lds(&mut draft, it.opcode.starts_with("DS_CMPSTORE"), &uses)?,
            Format::Mubuf => self.buffer(&mut draft, &name, &uses)?,
            Format::Flat | Format::Global | Format::Scratch => self.flat(&mut draft, &name, &uses)?,
            _ => self.scalar_operands(&mut draft, &uses)?,
        }
        self.push(Op::Draft(draft.into()));
        Ok(())
    }

    pub(super) fn draft(&mut self, op: Opcode, defs: &[&'a Operand]) -> Lowered<Draft> {
        let defs = defs.iter().map(|def| self.place(def)).collect::<Lowered<_>>()?;
        let (mods, srcs) = (Modifiers::default(), Default::default());
        Ok(Draft { op, encoding: Encoding::Plain, mods, defs, srcs, is_per_lane: false })
    }

    /// The sources, and then perhaps an immediate.
    fn scalar_operands(&mut self, draft: &mut Draft, uses: &[&'a Operand]) -> Lowered {
        let (sources, rest) = uses.split_at_checked(draft.op.srcs().len()).ok_or(FORM)?;
        draft.srcs = self.values(sources)?.into();
        match immediates(rest)?[..] {
            [] => {}
            [bits] => draft.mods.simm16 = bits as u16,
            _ => return Err(FORM.into()),
        }
        Ok(())
    }

    /// Two operations that both read before either writes. The name is such as `MOV_B32_e32_X_ADD_F32_e32_gfx11`.
    fn dual(&mut self, it: &'a Instruction, names: &str) -> Lowered {
        let (x, y) = names.split_once("_X_").ok_or("this opcode")?;
        let ([x_result, y_result], mut uses) = (self.results(it)?, it.uses());
        uses.retain(|operand| operand.register().is_none_or(|it| it.tied_to.is_none()));
        let early = self.virtuals.add(Storage::Vector, 1);
        self.copy(early, x_result);
        let mut rest = &uses[..];
        for (name, result) in [(x, early), (y, y_result)] {
            let name = format!("V_{name}");
            let name = Name::read(&name, self.target.chip).filter(|it| !it.has("e64")).ok_or("this opcode")?;
            let (own, others) = rest.split_at_checked(super::vector::plain_sources(name.op)).ok_or(FORM)?;
            let mut draft = Draft { defs: [result][..].into(), ..self.draft(name.op, &[])? };
            self.vector_operands(&mut draft, &name, own)?;
            self.push(Op::Draft(draft.into()));
            rest = others;
        }
        self.copy(x_result, early);
        if rest.is_empty() { Ok(()) } else { Err(FORM.into()) }
    }
}
