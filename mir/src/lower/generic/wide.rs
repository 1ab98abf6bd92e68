//! Matrix products and raw buffers before selection. Each is one real instruction on tuples of registers.

use wavediff_isa::Opcode::*;
use wavediff_isa::{Kind, Modifiers};

use super::{Operation, Ty, Typed};
use crate::lower::{FORM, Lowered, Lowering, immediate, immediates, names};
use crate::op::{Draft, Op};
use crate::syntax::{Instruction, Operand};

impl<'a> Lowering<'a, '_> {
    /// An intrinsic such as `mfma.f32.32x32x8f16`, which is named as its instruction is.
    pub(super) fn matrix_product(&mut self, it: &'a Instruction, name: &str, operands: &[&'a Operand]) -> Lowered {
        let opcode = format!("V_{}", name.to_ascii_uppercase().replace('.', "_"));
        let (op, mut mods) = (names::opcode(&opcode, self.target.chip).ok_or("this opcode")?, Modifiers::default());
        let sources = match (op.kind(), operands) {
            (Kind::Matrix(shape), &[a, b, c, cbsz, abid, blgp]) if !shape.sparse => {
                [mods.cbsz, mods.abid, mods.blgp] =
                    [immediate(cbsz)?, immediate(abid)?, immediate(blgp)?].map(|it| it as u8);
                [a, b, c]
            }
            (Kind::Wmma(_), &[a, b, c]) => [a, b, c],
            (Kind::Wmma(_), &[a_is_signed, a, b_is_signed, b, c, clamp]) => {
                mods.neg = u8::from(immediate(a_is_signed)? != 0) | u8::from(immediate(b_is_signed)? != 0) << 1;
                mods.clamp = immediate(clamp)? != 0;
                [a, b, c]
            }
            _ => return Err(FORM.into()),
        };
        let (encoding, srcs) = (op.widest_encoding(self.target.chip), self.values(&sources)?.into());
        let draft = Draft { encoding, mods, srcs, ..self.draft(op, &[it.defs().first().ok_or(FORM)?])? };
        self.push(Op::Draft(draft.into()));
        Ok(())
    }

    /// `make.buffer.rsrc`: the base, the stride, the number of records and the flags.
    pub(super) fn buffer_resource(&mut self, it: &'a Instruction, fields: &[&'a Operand]) -> Lowered {
        let (defs, fields) = (self.all_typed(it.defs())?, self.all_typed(fields.iter().copied())?);
        if fields.len() != 4 || defs.iter().any(|it| it.ty.total_bits() != 128) {
            return Err(FORM.into());
        }
        let fields =
            fields.into_iter().zip([48, 16, 32, 32]).map(|(field, bits)| Typed { ty: Ty::scalar(bits), ..field });
        self.add(Operation::Regroup(None), defs, fields.collect());
        Ok(())
    }

    /// A load or a store without an index, as an intrinsic or as the legalizer leaves it.
    pub(super) fn buffer_access(&mut self, it: &'a Instruction, operands: &[&'a Operand]) -> Lowered {
        let (data, rest) = operands.split_at_checked(usize::from(it.defs().is_empty())).ok_or(FORM)?;
        let (resource, vector, scalar, offset) = match *rest {
            [resource, vector, scalar, _policy] => (resource, vector, scalar, 0),
            [resource, _index, vector, scalar, ref numbers @ ..] => match immediates(numbers)?[..] {
                [offset @ 0..0x80_0000, _policy, 0] => (resource, vector, scalar, offset as i32),
                _ => return Err(FORM.into()),
            },
            _ => return Err(FORM.into()),
        };
        let is_signed = it.opcode.ends_with("_SBYTE") || it.opcode.ends_with("_SSHORT");
        let [load, store] = match Ty::in_memory(&it.memory).ok_or(FORM)?.total_bits() {
            8 => [if is_signed { BufferLoadSbyte } else { BufferLoadUbyte }, BufferStoreByte],
            16 => [if is_signed { BufferLoadSshort } else { BufferLoadUshort }, BufferStoreShort],
            32 => [BufferLoadDword, BufferStoreDword],
            64 => [BufferLoadDwordx2, BufferStoreDwordx2],
            96 => [BufferLoadDwordx3, BufferStoreDwordx3],
            128 => [BufferLoadDwordx4, BufferStoreDwordx4],
            _ => return Err("an access of this width".into()),
        };
        let mut draft =
            self.draft(if data.is_empty() { load } else { store }, &it.defs().iter().collect::<Vec<_>>())?;
        draft.mods = Modifiers::default().with_offen(true).with_offset(offset);
        draft.srcs = self.values(&[&[vector, resource, scalar], data].concat())?.into();
        self.push(Op::Draft(draft.into()));
        Ok(())
    }
}
