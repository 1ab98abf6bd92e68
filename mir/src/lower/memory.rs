//! The operands of memory instructions. Cache policies are left out, since every access is made at once.

use wavediff_isa::{Features, Format, Kind};

use super::names::Name;
use super::{FORM, Lowered, Lowering, immediates};
use crate::op::{Draft, Value};
use crate::syntax::Operand;

const GLC: i64 = 1;

fn offset(bytes: i64) -> Lowered<i32> {
    i32::try_from(bytes).map_err(|_| "this offset".into())
}

impl<'a> Lowering<'a, '_> {
    /// The base, a register for `_SGPR`, an offset for `_IMM`, and the cache policy.
    pub(super) fn scalar_memory(&mut self, draft: &mut Draft, name: &Name<'_>, uses: &[&'a Operand]) -> Lowered {
        if draft.op.srcs().is_empty() && uses.is_empty() {
            return Ok(());
        }
        let (registers, rest) = uses.split_at_checked(1 + usize::from(name.has("SGPR"))).ok_or(FORM)?;
        draft.srcs = self.values(registers)?.into();
        draft.srcs.resize(2, Value::Off);
        // Offsets count bytes from gfx8 on, which also brought 16-bit instructions.
        let unit = if self.target.has_feature(Features::INSTS_16_BIT) { 1 } else { 4 };
        let policy = match immediates(rest)?[..] {
            [units, policy] if name.has("IMM") => {
                draft.mods.offset = offset(units.saturating_mul(unit))?;
                policy
            }
            [policy] if !name.has("IMM") => policy,
            _ => return Err(FORM.into()),
        };
        draft.mods.glc = policy & GLC != 0 && !self.target.has_feature(Features::SCOPE_FIELD);
        Ok(())
    }

    /// The address and the data, one or two offsets, and perhaps whether it is for GDS.
    pub(super) fn lds(&mut self, draft: &mut Draft, has_new_value_first: bool, uses: &[&'a Operand]) -> Lowered {
        let (sources, rest) = uses.split_at_checked(draft.op.srcs().len()).ok_or(FORM)?;
        draft.srcs = self.values(sources)?.into();
        if has_new_value_first {
            draft.srcs.swap(1, 2);
        }
        let is_pair = matches!(draft.op.kind(), Kind::LoadPair { .. } | Kind::StorePair { .. } | Kind::SwapPair { .. });
        match immediates(rest)?[..] {
            [first, second, 0] if is_pair => {
                (draft.mods.offset, draft.mods.offset1) = ((first as u8).into(), second as u8)
            }
            [bytes] | [bytes, 0] if !is_pair => draft.mods.offset = (bytes as u16).into(),
            _ => return Err(FORM.into()),
        }
        Ok(())
    }

    /// Any data, any vector address, the resource, the scalar offset, the offset, the cache policy and perhaps a hint.
    pub(super) fn buffer(&mut self, draft: &mut Draft, name: &Name<'_>, uses: &[&'a Operand]) -> Lowered {
        let mods = &mut draft.mods;
        (mods.offen, mods.idxen) = (name.has("OFFEN") || name.has("BOTHEN"), name.has("IDXEN") || name.has("BOTHEN"));
        (mods.addr64, mods.glc) = (name.has("ADDR64"), name.has("RTN"));
        let (data, rest) = uses.split_at_checked(draft.op.srcs().len() - 3).ok_or(FORM)?;
        let (address, rest) = rest.split_at_checked(usize::from(!name.has("OFFSET"))).ok_or(FORM)?;
        let [resource, scalar, rest @ ..] = rest else { return Err(FORM.into()) };
        let ([bytes, _] | [bytes, _, _]) = immediates(rest)?[..] else { return Err(FORM.into()) };
        mods.offset = offset(bytes)?;
        draft.srcs.push(address.first().map_or(Ok(Value::Off), |it| self.value(it))?);
        draft.srcs.extend([self.resource(resource)?.into(), self.value(scalar)?]);
        draft.srcs.extend(self.values(data)?);
        Ok(())
    }

    /// The addresses and the data in an order that depends on the form, then the offset and the cache policy.
    pub(super) fn flat(&mut self, draft: &mut Draft, name: &Name<'_>, uses: &[&'a Operand]) -> Lowered {
        const VECTOR: usize = 0;
        const SCALAR: usize = 1;
        const DATA: usize = 2;
        let has_data = draft.op.srcs().len() > DATA;
        let order: &[usize] = match draft.op.format() {
            _ if matches!(draft.op.kind(), Kind::LoadByLane | Kind::StoreByLane) => return Err("this opcode".into()),
            Format::Scratch if name.has("ST") => &[DATA],
            Format::Scratch if name.has("SADDR") => &[DATA, SCALAR],
            Format::Scratch if name.has("SVS") => &[DATA, VECTOR, SCALAR],
            Format::Scratch => &[DATA, VECTOR],
            _ if !name.has("SADDR") => &[VECTOR, DATA],
            _ if has_data => &[VECTOR, DATA, SCALAR],
            _ => &[SCALAR, VECTOR],
        };
        let order: Vec<usize> = order.iter().copied().filter(|&slot| has_data || slot != DATA).collect();
        let (sources, rest) = uses.split_at_checked(order.len()).ok_or(FORM)?;
        draft.srcs.resize(draft.op.srcs().len(), Value::Off);
        for (slot, operand) in order.into_iter().zip(sources) {
            draft.srcs[slot] = self.value(operand)?;
        }
        let [bytes, _] = immediates(rest)?[..] else { return Err(FORM.into()) };
        (draft.mods.offset, draft.mods.glc) = (offset(bytes)?, name.has("RTN"));
        Ok(())
    }
}
