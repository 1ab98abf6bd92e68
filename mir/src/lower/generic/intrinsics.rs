//! The target's intrinsics and its own generic opcodes. Most stand for one real instruction.

use wavediff_emulator::hosted::{DISPATCH_PACKET, KERNEL_ARGUMENTS, QUEUE};
use wavediff_isa::Opcode::{self, *};
use wavediff_isa::{Modifiers, Type};

use super::{Operation, Typed};
use crate::lower::pseudo::is_without_effect;
use crate::lower::{FORM, Lowered, Lowering, immediate, registers};
use crate::op::{Draft, Op, Storage, Value};
use crate::syntax::{Instruction, Operand};

/// The name of the `amdgcn` intrinsic that an instruction calls, without that prefix.
pub(in crate::lower) fn intrinsic(it: &Instruction) -> Option<&str> {
    let Operand::Other(text) = it.operands.get(it.results).filter(|_| it.opcode.starts_with("G_INTRINSIC"))? else {
        return None;
    };
    text.strip_prefix("intrinsic(@llvm.amdgcn.")?.strip_suffix(')')
}

/// The opcodes that an intrinsic or a generic opcode stands for, one for each width. The sources are in the same order.
fn real(name: &str) -> &'static [Opcode] {
    match name {
        "rcp" => &[VRcpF16, VRcpF32, VRcpF64],
        "rsq" => &[VRsqF16, VRsqF32, VRsqF64],
        "sqrt" => &[VSqrtF16, VSqrtF32, VSqrtF64],
        "exp2" => &[VExpF16, VExpF32],
        "log" => &[VLogF16, VLogF32],
        "sin" => &[VSinF16, VSinF32],
        "cos" => &[VCosF16, VCosF32],
        "fract" => &[VFractF16, VFractF32, VFractF64],
        "frexp.mant" => &[VFrexpMantF16, VFrexpMantF32, VFrexpMantF64],
        "frexp.exp" => &[VFrexpExpI16F16, VFrexpExpI32F32, VFrexpExpI32F64],
        "class" => &[VCmpClassF16, VCmpClassF32, VCmpClassF64],
        "fmed3" | "AMDGPU_FMED3" => &[VMed3F16, VMed3F32],
        "div.scale" => &[VDivScaleF32, VDivScaleF64],
        "div.fmas" => &[VDivFmasF32, VDivFmasF64],
        "div.fixup" => &[VDivFixupF16, VDivFixupLegacyF16, VDivFixupF32, VDivFixupF64],
        "fmul.legacy" => &[VMulLegacyF32],
        "fmad.ftz" => &[VMadF32],
        "cvt.pkrtz" => &[VCvtPkrtzF16F32],
        "cubeid" => &[VCubeidF32],
        "cubesc" => &[VCubescF32],
        "cubetc" => &[VCubetcF32],
        "cubema" => &[VCubemaF32],
        "cvt.pk.u8.f32" => &[VCvtPkU8F32],
        "cvt.pk.i16" => &[VCvtPkI16I32],
        "cvt.pk.u16" => &[VCvtPkU16U32],
        "cvt.pknorm.i16" => &[VCvtPknormI16F32],
        "cvt.pknorm.u16" => &[VCvtPknormU16F32],
        "ubfe" => &[VBfeU32],
        "sbfe" => &[VBfeI32],
        "sffbh" => &[VFfbhI32],
        "perm" => &[VPermB32],
        "alignbyte" => &[VAlignbyteB32],
        "lerp" => &[VLerpU8],
        "sad.u8" => &[VSadU8],
        "sad.hi.u8" => &[VSadHiU8],
        "sad.u16" => &[VSadU16],
        "msad.u8" => &[VMsadU8],
        "mulhi.u24" => &[VMulHiU32U24],
        "mulhi.i24" => &[VMulHiI32I24],
        "mbcnt.lo" => &[VMbcntLoU32B32],
        "mbcnt.hi" => &[VMbcntHiU32B32],
        "readfirstlane" => &[VReadfirstlaneB32],
        "readlane" => &[VReadlaneB32],
        "permlane16" => &[VPermlane16B32],
        "permlanex16" => &[VPermlanex16B32],
        "permlane64" => &[VPermlane64B32],
        "ds.swizzle" => &[DsSwizzleB32],
        "ds.bpermute" => &[DsBpermuteB32],
        "ds.permute" => &[DsPermuteB32],
        "AMDGPU_RCP_IFLAG" => &[VRcpIflagF32],
        "AMDGPU_SMED3" => &[VMed3I16, VMed3I32],
        "AMDGPU_UMED3" => &[VMed3U16, VMed3U32],
        "AMDGPU_FMIN_LEGACY" => &[VMinLegacyF32],
        "AMDGPU_FMAX_LEGACY" => &[VMaxLegacyF32],
        "AMDGPU_CLAMP" => &[VMaxF16, VMaxF32, VMaxF64],
        "AMDGPU_CVT_PK_I16_I32" => &[VCvtPkI16I32],
        "AMDGPU_CVT_F32_UBYTE0" => &[VCvtF32Ubyte0],
        "AMDGPU_CVT_F32_UBYTE1" => &[VCvtF32Ubyte1],
        "AMDGPU_CVT_F32_UBYTE2" => &[VCvtF32Ubyte2],
        "AMDGPU_CVT_F32_UBYTE3" => &[VCvtF32Ubyte3],
        _ => &[],
    }
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn intrinsic(&mut self, it: &'a Instruction, name: &str, operands: &[&'a Operand]) -> Lowered {
        let axis = name
            .rsplit_once('.')
            .and_then(|(stem, axis)| Some((stem, ["x", "y", "z"].iter().position(|&it| it == axis)?)));
        if let Some((stem @ ("workitem.id" | "workgroup.id"), axis)) = axis {
            let operation = if stem == "workitem.id" { Operation::WorkItemId(axis) } else { Operation::GroupId(axis) };
            let defs = self.all_typed(it.defs())?;
            self.add(operation, defs, Vec::new());
            return Ok(());
        }
        match (name, operands) {
            ("if" | "else" | "loop", &[mask]) => self.steer(it, name, mask)?,
            ("end.cf", &[mask]) => _ = self.join(mask)?,
            ("if.break", &[condition, left]) => {
                let ([result], condition, left) = (self.results(it)?, self.condition(condition)?, self.mask(left)?);
                self.add_leaving(result, condition, left);
            }
            ("ballot", &[condition]) => {
                let ([to], mask) = (self.results(it)?, self.condition(condition)?);
                self.copy(to, mask);
            }
            ("inverse.ballot", &[mask]) => {
                let (defs, mask) = (self.all_typed(it.defs())?, self.value(mask)?);
                self.add(Operation::Regroup(None), defs, vec![Typed::bit(mask, true)]);
            }
            ("kernarg.segment.ptr", []) => self.constant(it, KERNEL_ARGUMENTS.into())?,
            ("dispatch.ptr", []) => self.constant(it, DISPATCH_PACKET.into())?,
            ("queue.ptr", []) => self.constant(it, QUEUE.into())?,
            ("ps.live" | "live.mask", []) => self.constant(it, 1)?,
            ("mul.u24" | "mul.i24", [_, _]) => {
                let srcs = self.all_typed(operands.iter().copied())?;
                self.each(it, super::arithmetic::formulas(name), srcs)?;
            }
            ("wave.shuffle", [_, _]) => {
                let (defs, srcs) = (self.all_typed(it.defs())?, self.all_typed(operands.iter().copied())?);
                self.add(Operation::FromLane, defs, srcs);
            }
            ("wavefrontsize", []) => self.constant(it, self.target.wave_size.lanes().into())?,
            ("groupstaticsize", []) => self.static_lds_bytes(it)?,
            ("wave.id", []) => {
                // It is five bits of TTMP8.
                let ([to], id) = (self.results(it)?, self.virtuals.add(Storage::Scalar, 1));
                let word = registers::physical("$ttmp8", self.target).ok_or("this opcode")?;
                self.emit(SBfeU32, &[id], &[word.into(), Value::Constant(5 << 16 | 25)]);
                self.copy(to, id);
            }
            _ if name == "unreachable" || is_without_effect(&name.to_ascii_uppercase().replace('.', "_")) => {}
            _ if name.starts_with("mfma.") || name.starts_with("wmma.") => self.matrix_product(it, name, operands)?,
            ("make.buffer.rsrc", _) => self.buffer_resource(it, operands)?,
            ("raw.buffer.load" | "raw.buffer.store" | "raw.ptr.buffer.load" | "raw.ptr.buffer.store", _) => {
                self.buffer_access(it, operands)?;
            }
            ("s.barrier.signal", &[&Operand::Immediate(id)]) => self.emit(SBarrierSignal, &[], &[Value::Constant(id)]),
            ("s.barrier.wait", &[&Operand::Immediate(id)]) => {
                let draft = Draft { mods: Modifiers::immediate(id as u16), ..self.draft(SBarrierWait, &[])? };
                self.push(Op::Draft(draft.into()));
            }
            ("s.barrier", []) if self.target.has(SBarrier) => self.emit(SBarrier, &[], &[]),
            ("strict.wwm" | "wwm", &[from]) => self.end_whole_wave(it, from)?,
            ("set.inactive", &[active, inactive]) => self.set_inactive(it, active, inactive)?,
            ("writelane", &[value, lane, old]) => {
                let ([to], old, srcs) = (self.results(it)?, self.value(old)?, self.values(&[value, lane])?);
                self.copy(to, old);
                self.emit(VWritelaneB32, &[to], &srcs);
            }
            ("update.dpp", &[old, source, control, rows, banks, bound]) => {
                let ([to], old, source) = (self.results(it)?, self.value(old)?, self.value(source)?);
                self.dpp_move(to, [old, source], &[control, rows, banks, bound])?;
            }
            ("mov.dpp", &[source, control, rows, banks, bound]) => {
                let ([to], source) = (self.results(it)?, self.value(source)?);
                self.dpp_move(to, [source; 2], &[control, rows, banks, bound])?;
            }
            ("ds.swizzle", &[source, &Operand::Immediate(pattern)]) => {
                self.as_real(it, name, &[source], Modifiers::default().with_offset((pattern as u16).into()))?;
            }
            ("permlane16" | "permlanex16", &[old, source, low, high, fi, bound]) => {
                let ([to], old) = (self.results(it)?, self.value(old)?);
                let op_sel = u8::from(immediate(fi)? != 0) | u8::from(immediate(bound)? != 0) << 1;
                self.copy(to, old);
                self.as_real(it, name, &[source, low, high], Modifiers::default().with_op_sel(op_sel))?;
            }
            (_, &[source, _]) if name.starts_with("wave.reduce.") => {
                self.reduce(it, &name["wave.reduce.".len()..], source)?;
            }
            ("div.scale", &[numerator, denominator, Operand::Immediate(first)]) => {
                self.as_real(
                    it,
                    name,
                    &[if *first != 0 { numerator } else { denominator }, denominator, numerator],
                    Modifiers::default(),
                )?;
            }
            ("div.fmas", &[a, b, c, scales]) => {
                let scales = self.condition(scales)?;
                self.copy(self.target.vcc().into(), scales);
                self.as_real(it, name, &[a, b, c], Modifiers::default())?;
            }
            _ => self.as_real(it, name, operands, Modifiers::default())?,
        }
        Ok(())
    }

    /// `if`, `else` and `loop`. Their first result says which way the next `G_BRCOND` goes, and EXEC changes there.
    fn steer(&mut self, it: &'a Instruction, name: &str, operand: &'a Operand) -> Lowered {
        let (exec, next, unused, way) = (self.exec().into(), self.new_mask(), self.new_mask(), self.new_mask());
        let (result, mask) = (it.defs().first().ok_or(FORM)?, it.defs().get(1).map(|it| self.place(it)).transpose()?);
        match (name, mask) {
            ("if", Some(rest)) => self.condition(operand).map(|condition| self.split_lanes(condition, next, rest))?,
            ("else", Some(done)) => self.join(operand).map(|before| self.split_lanes(before.into(), done, next))?,
            ("loop", None) => self.mask(operand).map(|left| self.split_lanes(left, unused, next))?,
            _ => return Err(FORM.into()),
        }
        self.emit(self.for_masks(SAndB32, SAndB64), &[unused], &[next.into(), exec]);
        let ways = if name == "loop" { [0, -1] } else { [-1, 0] };
        self.emit(self.for_masks(SCselectB32, SCselectB64), &[way], &ways.map(Value::Constant));
        let result = self.typed(result)?;
        self.add(Operation::Regroup(None), vec![result], vec![Typed::bit(way.into(), true)]);
        self.generic.next_exec = Some(next);
        Ok(())
    }

    pub(super) fn as_real(
        &mut self,
        it: &'a Instruction,
        name: &str,
        operands: &[&'a Operand],
        mods: Modifiers,
    ) -> Lowered {
        let (defs, mut srcs) = (self.all_typed(it.defs())?, self.all_typed(operands.iter().copied())?);
        let first = *srcs.first().ok_or("this opcode")?;
        let fits = |op: &&Opcode| op.srcs()[0].bits() == first.ty.bits && first.ty.count == 1 && self.target.has(**op);
        let op = *real(name).iter().find(fits).ok_or("this opcode")?;
        srcs.extend((name == "AMDGPU_CLAMP").then_some(first));
        let encoding = op.widest_encoding(self.target.chip);
        let mut draft = Draft { encoding, srcs: srcs.iter().map(|it| it.value).collect(), ..self.draft(op, &[])? };
        draft.mods = mods.with_clamp(name == "AMDGPU_CLAMP");
        let mut bits = Vec::new();
        for (def, &ty) in defs.into_iter().zip(op.defs()) {
            if ty != Type::Mask && def.ty.total_bits() != ty.bits() {
                return Err("a result of this width".into());
            }
            draft.defs.push(if ty == Type::Mask { self.new_mask() } else { def.value.place().ok_or(FORM)? });
            bits.extend(
                draft.defs.last().filter(|_| ty == Type::Mask).map(|&mask| (def, Typed::bit(mask.into(), true))),
            );
        }
        self.push(Op::Draft(draft.into()));
        bits.into_iter().for_each(|(to, from)| self.add(Operation::Regroup(None), vec![to], vec![from]));
        Ok(())
    }
}
