//! The operands of vector ALU instructions. A source may follow an immediate that holds its modifiers.

use wavediff_isa::{
    Dpp, DppControl, Element, Encoding, Flags, Format, Kind, Modifiers, Omod, Opcode, Select, Type, Unused,
};

use super::names::Name;
use super::{FORM, Lowered, Lowering, immediate, immediates};
use crate::op::{Draft, Op, Place, Storage, Value};
use crate::syntax::Operand;

/// The bits of a source's modifiers. Several have two meanings.
const NEG: i64 = 1;
const ABS_OR_NEG_HI: i64 = 2;
const OP_SEL: i64 = 4;
const OP_SEL_HI_OR_RESULT: i64 = 8;
/// Older releases use `NEG` for it.
const SEXT: i64 = 16;
static NO_MODIFIERS: Operand = Operand::Immediate(0);

/// How many sources an opcode has that are no lane masks.
pub(super) fn plain_sources(op: Opcode) -> usize {
    op.srcs().iter().filter(|&&ty| ty != Type::Mask).count()
}

/// The sources that have a bit of the modifiers, as a bit each.
fn having(modifiers: &[i64], bit: i64) -> u8 {
    modifiers.iter().enumerate().map(|(index, &it)| u8::from(it & bit != 0) << index).sum()
}

fn require_zeros(rest: &[i64]) -> Lowered {
    if rest.iter().all(|&it| it == 0) { Ok(()) } else { Err(FORM.into()) }
}

fn pick<T: Copy>(choices: &[T], number: i64) -> Lowered<T> {
    usize::try_from(number).ok().and_then(|it| choices.get(it).copied()).ok_or_else(|| FORM.into())
}

/// Reads `clamp` and `omod`, as far as they are there. What follows them only repeats the sources' modifiers.
fn take_output_modifiers(mods: &mut Modifiers, rest: &[i64]) -> Lowered {
    mods.clamp = rest.first().is_some_and(|&it| it != 0);
    mods.omod = pick(&[Omod::None, Omod::Mul2, Omod::Mul4, Omod::Div2], rest.get(1).copied().unwrap_or(0))?;
    require_zeros(rest.get(2..).unwrap_or_default())
}

/// Takes the controls of DPP from the end of the operands.
fn take_dpp<'u, 'a>(mods: &mut Modifiers, is_dpp8: bool, uses: &'u [&'a Operand]) -> Lowered<&'u [&'a Operand]> {
    /// What stands in the first source's field of DPP8, without and with `fi`.
    const DPP8: [i64; 2] = [0xe9, 0xea];
    let (rest, controls) = uses.split_at(uses.len().checked_sub(if is_dpp8 { 2 } else { 4 }).ok_or(FORM)?);
    mods.dpp = match immediates(controls)?[..] {
        [selectors, fi] if DPP8.contains(&fi) => Dpp::dpp8(selectors as u32).with_fetch_inactive(fi == DPP8[1]),
        [control, rows, banks, bound] => Dpp::default()
            .with_control(DppControl::from_bits(control as u16).ok_or(FORM)?)
            .with_row_mask(rows as u8 & 0xf)
            .with_bank_mask(banks as u8 & 0xf)
            .with_bound_ctrl(bound != 0),
        _ => return Err(FORM.into()),
    };
    Ok(rest)
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn vector_operands(&mut self, draft: &mut Draft, name: &Name<'_>, uses: &[&'a Operand]) -> Lowered {
        let mut uses = uses;
        let (op, chip) = (draft.op, self.target.chip);
        let is_dpp = name.has("dpp") || name.has("dpp8");
        if is_dpp {
            uses = take_dpp(&mut draft.mods, name.has("dpp8"), uses)?;
        }
        let is_long = name.has("e64") || op.format() == Format::Vop3p;
        draft.encoding = match () {
            () if name.has("sdwa") => Encoding::Sdwa,
            () if is_dpp => [Encoding::Dpp, Encoding::E64Dpp][usize::from(is_long)],
            () if is_long || !chip.has_encoding(op, Encoding::E32) && chip.has(op) => Encoding::E64,
            () => Encoding::E32,
        };
        // Only the long encodings name a lane mask among their sources.
        let count = if is_long { op.srcs().len() } else { plain_sources(op) };
        let spelled_out;
        match (op.kind(), uses) {
            (Kind::Matrix(shape), _) if shape.input == Element::F8f6f4 => return self.mixed_formats(draft, uses),
            // Factors of eight bits have no modifiers.
            (Kind::Wmma(_), &[a @ Operand::Register(_), b, ref rest @ ..]) => {
                spelled_out = [&[&NO_MODIFIERS, a, &NO_MODIFIERS, b], rest].concat();
                uses = &spelled_out;
            }
            _ => {}
        }
        let modified = match plain_sources(op) {
            1 if draft.encoding.is_long() && matches!(op.kind(), Kind::Convert(_)) && !op.srcs()[0].is_float() => {
                usize::from(name.has("t16") || name.has("fake16") || name.has("SEL") && !reads_one_byte(op))
            }
            _ if matches!(op.kind(), Kind::Matrix(_)) => 0,
            _ if matches!(op.kind(), Kind::Wmma(shape) if shape.sparse) => 2,
            // An immediate after a lone integer is its `clamp`, and one before it its modifiers.
            1 if draft.encoding.is_long() && !op.srcs()[0].is_float() => usize::from(name.has("t16")),
            plain if uses.len() >= count + plain => plain,
            _ if matches!(op.kind(), Kind::Class { .. }) && uses.len() > count => 1,
            _ => 0,
        };
        let (sources, rest) = uses.split_at_checked(count + modified).ok_or(FORM)?;
        let (pairs, bare) = sources.split_at(2 * modified);
        let modifiers = pairs.iter().step_by(2).map(|it| immediate(it)).collect::<Lowered<Vec<_>>>()?;
        for source in pairs.iter().skip(1).step_by(2).chain(bare) {
            draft.srcs.push(self.value(source)?);
        }
        draft.srcs.resize(op.srcs().len(), self.target.vcc().into());
        if op.defs().get(draft.defs.len()) == Some(&Type::Mask) {
            draft.defs.push(if chip.writes_only_exec(op) { self.exec() } else { self.target.vcc().into() });
        }
        // Unless it is tied to the result, the old value of a conversion does not reach the instruction.
        let has_old_value = matches!((op.kind(), rest), (Kind::Convert(_), [Operand::Register(_), ..]));
        let rest = immediates(&rest[usize::from(has_old_value)..])?;
        match draft.encoding {
            Encoding::Sdwa => sdwa(draft, &modifiers, &rest),
            _ if op.format() == Format::Vop3p => packed(draft, &modifiers, &rest),
            _ if modifiers.is_empty() && rest.is_empty() => Ok(()),
            _ if matches!(op.kind(), Kind::Convert(_)) => conversion(draft, name, &modifiers, &rest),
            _ => plain(draft, &modifiers, &rest),
        }
    }

    /// A product of factors in any small format: its sources, their formats, and perhaps two scales and their bytes.
    fn mixed_formats(&mut self, draft: &mut Draft, uses: &[&'a Operand]) -> Lowered {
        let &[a, b, addend, a_format, b_format, ref rest @ ..] = uses else { return Err(FORM.into()) };
        let (scales, bytes) = rest.split_at(rest.len() / 2);
        draft.srcs = self.values(&[&[a, b, addend], scales].concat())?.into();
        let (mods, bytes) = (&mut draft.mods, immediates(bytes.get(..2).unwrap_or(bytes))?);
        (mods.cbsz, mods.blgp) = (immediate(a_format)? as u8, immediate(b_format)? as u8);
        (mods.op_sel, mods.op_sel_hi) = (having(&bytes, OP_SEL), having(&bytes, OP_SEL_HI_OR_RESULT));
        // A factor's register may be wider than its format needs.
        for (index, factor) in draft.srcs.iter_mut().enumerate().take(2) {
            *factor = factor.part(0, self.target.src_dwords(draft.op, index, mods)).ok_or(FORM)?;
        }
        Ok(())
    }

    /// A move of any width under DPP.
    pub(super) fn dpp_move(&mut self, to: Place, [old, source]: [Value; 2], controls: &[&Operand; 4]) -> Lowered {
        let mut draft = Draft { encoding: Encoding::Dpp, ..self.draft(Opcode::VMovB32, &[])? };
        take_dpp(&mut draft.mods, false, controls)?;
        let result = self.virtuals.add(Storage::Vector, to.dwords);
        self.copy(result, old);
        for dword in 0..to.dwords {
            let (defs, srcs) = ([result.part(dword, 1).ok_or(FORM)?], [source.part(dword, 1).ok_or(FORM)?]);
            self.push(Op::Draft(Draft { defs: defs[..].into(), srcs: srcs[..].into(), ..draft.clone() }.into()));
        }
        self.copy(to, result);
        Ok(())
    }
}

fn take_source_modifiers(mods: &mut Modifiers, modifiers: &[i64]) {
    (mods.neg, mods.abs) = (having(modifiers, NEG), having(modifiers, ABS_OR_NEG_HI));
    mods.op_sel = having(modifiers, OP_SEL) | (having(modifiers, OP_SEL_HI_OR_RESULT) & 1) << 3;
}

fn reads_one_byte(op: Opcode) -> bool {
    matches!(op.kind(), Kind::Convert(conversion) if conversion.source_bits() == 8)
}

/// A conversion of small floats. gfx12 names a byte by its number, and other chips by the sources' modifiers.
fn conversion(draft: &mut Draft, name: &Name<'_>, modifiers: &[i64], rest: &[i64]) -> Lowered {
    let (op, mods) = (draft.op, &mut draft.mods);
    take_source_modifiers(mods, modifiers);
    let writes_one_byte = matches!(op.kind(), Kind::Convert(conversion) if conversion.result_bits() == 8);
    match *rest {
        [byte @ 0..4] if name.has("SEL") && reads_one_byte(op) => mods.op_sel = byte as u8,
        [byte @ 0..4] if name.has("gfx12") && writes_one_byte => mods.op_sel = (byte as u8) << 2,
        // The result's old value is a third source.
        [old @ (0 | OP_SEL), 0] if writes_one_byte && modifiers.len() == 2 => mods.op_sel |= u8::from(old != 0) << 2,
        _ => require_zeros(rest)?,
    }
    Ok(())
}

fn plain(draft: &mut Draft, modifiers: &[i64], mut rest: &[i64]) -> Lowered {
    let (op, mods) = (draft.op, &mut draft.mods);
    take_source_modifiers(mods, modifiers);
    let accumulates = op.flags().contains(Flags::READS_DST) && op.format() == Format::Vop2 && !modifiers.is_empty();
    if let Some((&addend, others)) = rest.split_first().filter(|_| accumulates) {
        require_zeros(&[addend & !OP_SEL])?;
        rest = others;
    } else if matches!(op, Opcode::VBitop3B16 | Opcode::VBitop3B32) {
        let (&table, others) = rest.split_first().ok_or(FORM)?;
        (mods.simm16, rest) = ((table as u8).into(), others);
    }
    take_output_modifiers(mods, rest)
}

fn packed(draft: &mut Draft, modifiers: &[i64], rest: &[i64]) -> Lowered {
    let (op, mods) = (draft.op, &mut draft.mods);
    match (op.kind(), rest) {
        (Kind::Matrix(shape), &[cbsz, abid, ref blgp @ ..]) if blgp.len() == usize::from(!shape.sparse) => {
            (mods.cbsz, mods.abid, mods.blgp) = (cbsz as u8, abid as u8, blgp.first().map_or(0, |&it| it as u8));
            return Ok(());
        }
        (Kind::Matrix(_), _) => return Err(FORM.into()),
        (Kind::Wmma(shape), _) if shape.sparse => require_zeros(rest)?,
        _ => {}
    }
    mods.neg = having(modifiers, NEG);
    *if op.flags().contains(Flags::MIX) { &mut mods.abs } else { &mut mods.neg_hi } = having(modifiers, ABS_OR_NEG_HI);
    mods.op_sel = having(modifiers, OP_SEL);
    if op.selects_halves() {
        let all = Modifiers::packed(op.srcs().len()).op_sel_hi;
        mods.op_sel_hi = if modifiers.is_empty() { all } else { having(modifiers, OP_SEL_HI_OR_RESULT) };
    }
    mods.clamp = rest.first().is_some_and(|&it| it != 0);
    require_zeros(rest.get(1..).unwrap_or_default())
}

/// After the sources come `clamp` and `omod`, the result's part and what becomes of the rest, then each source's part.
fn sdwa(draft: &mut Draft, modifiers: &[i64], rest: &[i64]) -> Lowered {
    let (op, mods) = (draft.op, &mut draft.mods);
    let (rest, parts) = rest.split_at(rest.len().checked_sub(plain_sources(op)).ok_or(FORM)?);
    if modifiers.len() != parts.len() || parts.len() > 2 {
        return Err(FORM.into());
    }
    for (part, &number) in mods.sdwa.src.iter_mut().zip(parts) {
        *part = pick(&Select::ALL, number)?;
    }
    let floats: u8 = (0..parts.len()).map(|index| u8::from(op.takes_float_modifiers(index)) << index).sum();
    (mods.neg, mods.abs) = (having(modifiers, NEG) & floats, having(modifiers, ABS_OR_NEG_HI));
    mods.sext = having(modifiers, NEG) & !floats | having(modifiers, SEXT);
    match rest {
        _ if matches!(op.kind(), Kind::Convert(_)) => require_zeros(rest.get(..2).unwrap_or(rest)),
        _ if op.format() == Format::Vopc => take_output_modifiers(mods, rest),
        [rest @ .., part, unused] => {
            mods.sdwa.dst = pick(&Select::ALL, *part)?;
            mods.sdwa.unused = pick(&[Unused::Pad, Unused::SignExtend, Unused::Preserve], *unused)?;
            take_output_modifiers(mods, rest)
        }
        _ => Err(FORM.into()),
    }
}
