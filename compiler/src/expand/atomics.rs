//! The `atomicrmw` and `cmpxchg` that the hardware lacks.
//!
//! On RDNA, float atomics, `usub_sat` and `usub_cond` are one instruction in LDS. In global memory they are one only under
//! `!amdgpu.no.fine.grained.memory`, or below system scope on gfx12. Otherwise they become a loop.

use wavediff_ir::IntPredicate::{Eq, Ne, Uge, Ugt};
use wavediff_ir::{
    Access, AddressSpace, AtomicOp, Atomicity, BinaryOp, CallingConvention, CastOp, DenormalMode, Flags, FloatKind,
    Function, Inst, Intrinsic, Op, Ordering, SyncScope, Type, Value,
};
use wavediff_isa::{Opcode, Opcode::*, Target};

use super::expander::Expander;
use crate::generation::Generation;

/// The rule for an `atomicrmw` or `cmpxchg`, if it needs one.
pub(super) fn rule(function: &Function, inst: &Inst, target: Target) -> Option<fn(&mut Expander<'_>, &Inst) -> Value> {
    let (pointer, ty) = (inst.args[0], function[inst.args[1]].ty);
    match function[pointer].ty.address_space()? {
        AddressSpace::Private => Some(without_atomicity),
        AddressSpace::Flat if ty.bits() == 64 && may_be_private(function, pointer) => Some(by_address_space),
        AddressSpace::Local if has_float_instruction(inst, target) => None,
        space if has_rare_instruction(function, inst, space, target) => None,
        _ if has_instruction(inst, ty) => None,
        _ => Some(in_shared_memory),
    }
}

fn may_be_private(function: &Function, mut pointer: Value) -> bool {
    // A longer chain is rare, and is taken to lead anywhere.
    for _ in 0..8 {
        match function[pointer].op {
            Op::Gep(_) | Op::Cast(CastOp::AddrSpaceCast) => pointer = function[pointer].args[0],
            _ => break,
        }
    }
    match function[pointer].ty.address_space() {
        Some(AddressSpace::Flat) => {
            !(matches!(function[pointer].op, Op::Param(_)) && function.convention == CallingConvention::Kernel)
        }
        space => space == Some(AddressSpace::Private),
    }
}

fn has_instruction(inst: &Inst, ty: Type) -> bool {
    let is_rare = matches!(inst.op, Op::AtomicRmw(AtomicOp::Nand | AtomicOp::USubCond | AtomicOp::USubSat, _));
    ty.bits() >= 32 && ty.float_kind().is_none() && !is_rare
}

fn has_float_instruction(inst: &Inst, target: Target) -> bool {
    match inst.op {
        Op::AtomicRmw(AtomicOp::FAdd, _) => inst.ty == Type::F32 && target.has(Opcode::DsAddRtnF32),
        Op::AtomicRmw(AtomicOp::FMin | AtomicOp::FMax, _) => [Type::F32, Type::F64].contains(&inst.ty),
        _ => false,
    }
}

/// Whether the chip has one of the instructions that came with RDNA for this, and it works wherever the pointer leads.
fn has_rare_instruction(function: &Function, inst: &Inst, space: AddressSpace, target: Target) -> bool {
    let (Op::AtomicRmw(op, access), generation) = (&inst.op, Generation::of(target)) else { return false };
    let is_below_system = access.atomic.is_some_and(|atomic| atomic.scope < SyncScope::System);
    let reaches =
        inst.flags.contains(Flags::COARSE_GRAINED) || is_below_system && generation.float_atomics_reach_all_memory;
    let [in_lds, in_global] = match (op, inst.ty.float_kind(), inst.ty.element_count(), inst.ty.bits()) {
        (AtomicOp::USubCond, .., 32) => [DsCondSubRtnU32, GlobalAtomicCondSub],
        (AtomicOp::USubSat, .., 32) => [DsSubClampRtnU32, GlobalAtomicCsub],
        _ if !generation.exact_float_atomics
            || function.attributes.float_mode.single_denormals != DenormalMode::default()
            || function.attributes.float_mode.other_denormals != DenormalMode::default() =>
        {
            return false;
        }
        (AtomicOp::FAdd, Some(FloatKind::Single), 1, _) => [DsAddRtnF32, GlobalAtomicAddF32],
        (AtomicOp::FAdd, Some(FloatKind::Half), 2, _) => [DsPkAddRtnF16, GlobalAtomicPkAddF16],
        (AtomicOp::FAdd, Some(FloatKind::BFloat), 2, _) => [DsPkAddRtnBf16, GlobalAtomicPkAddBf16],
        (AtomicOp::FMin, Some(FloatKind::Single), 1, _) => [DsMinRtnF32, GlobalAtomicFmin],
        (AtomicOp::FMax, Some(FloatKind::Single), 1, _) => [DsMaxRtnF32, GlobalAtomicFmax],
        (AtomicOp::FMin, Some(FloatKind::Double), 1, _) => [DsMinRtnF64, GlobalAtomicFminX2],
        (AtomicOp::FMax, Some(FloatKind::Double), 1, _) => [DsMaxRtnF64, GlobalAtomicFmaxX2],
        _ => return false,
    };
    match space {
        AddressSpace::Local => target.has(in_lds),
        AddressSpace::Global => reaches && target.has(in_global),
        _ => false,
    }
}

fn access_of(inst: &Inst) -> Access {
    inst.op.access().expect("the rules send only atomic accesses here")
}

fn by_address_space(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let is_private = e.builder.intrinsic(Intrinsic::IsPrivate, Type::I1, &inst.args[..1]);
    let [result] = e.branch(is_private, |e, is_private| {
        [if is_private { without_atomicity(e, inst) } else { in_shared_memory(e, inst) }]
    });
    result
}

/// No other lane can reach private memory.
fn without_atomicity(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let (pointer, operand) = (inst.args[0], inst.args[1]);
    let access = Access { atomic: None, ..access_of(inst) };
    let old = e.builder.load(e.ty(operand), pointer, access);
    let (new, result) = if let Op::AtomicRmw(op, _) = inst.op {
        (update(e, op, old, operand), old)
    } else {
        let is_equal = e.icmp(Eq, old, operand);
        (e.select(is_equal, inst.args[2], old), e.pair(inst.ty, old, is_equal))
    };
    e.builder.store(pointer, new, access);
    result
}

fn in_shared_memory(e: &mut Expander<'_>, inst: &Inst) -> Value {
    let (operand, ty) = (inst.args[1], e.ty(inst.args[1]));
    if has_instruction(inst, ty) {
        return e.builder.push(inst.clone());
    }
    let field = Subword::locate(e, inst.args[0], ty, access_of(inst));
    let old = match inst.op {
        Op::AtomicRmw(op @ (AtomicOp::Or | AtomicOp::Xor), _) => {
            let bits = field.position(e, operand);
            field.atomic(e, op, bits)
        }
        Op::AtomicRmw(AtomicOp::And, _) => {
            let cleared = e.xor(operand, -1);
            let cleared = field.position(e, cleared);
            let kept = e.xor(cleared, -1);
            field.atomic(e, AtomicOp::And, kept)
        }
        Op::AtomicRmw(AtomicOp::Xchg, _) if field.shift.is_none() => {
            let bits = e.bits_of(operand);
            field.atomic(e, AtomicOp::Xchg, bits)
        }
        Op::AtomicRmw(op, _) => field.update_in_loop(e, op, operand),
        Op::CmpXchg { failure, .. } => {
            let old = field.exchange_in_loop(e, operand, inst.args[2], failure);
            let old = field.extract(e, old);
            let is_equal = e.icmp(Eq, old, operand);
            return e.pair(inst.ty, old, is_equal);
        }
        _ => unreachable!("the rules send only atomic accesses here"),
    };
    field.extract(e, old)
}

/// A value in memory, as part or all of a word of 32 or 64 bits.
struct Subword {
    ty: Type,
    word: Type,
    pointer: Value,
    access: Access,
    /// The number of the lowest bit, if the value is only a part.
    shift: Option<Value>,
}

impl Subword {
    fn locate(e: &mut Expander<'_>, pointer: Value, ty: Type, access: Access) -> Self {
        if ty.bits() >= 32 {
            return Self { ty, word: Type::int(ty.bits() as u32), pointer, access, shift: None };
        }
        let (pointer, shift) = if access.align >= 4 {
            (pointer, e.constant(Type::I32, 0))
        } else {
            let address = e.bits_of(pointer);
            let address = e.resize(address, 32, false);
            let byte = e.and(address, 3);
            let mask = e.constant(Type::int(e.width(pointer)), -4);
            (e.call(Intrinsic::PtrMask, &[pointer, mask]), e.shl(byte, 3))
        };
        Self { ty, word: Type::I32, pointer, access: Access { align: 4, ..access }, shift: Some(shift) }
    }

    /// A word that holds `value` in this field, and zeros around it.
    fn position(&self, e: &mut Expander<'_>, value: Value) -> Value {
        let bits = e.bits_of(value);
        let bits = e.resize(bits, self.word.element_bits(), false);
        self.shift.map_or(bits, |shift| e.shl(bits, shift))
    }

    fn extract(&self, e: &mut Expander<'_>, word: Value) -> Value {
        let bits = self.shift.map_or(word, |shift| e.lshr(word, shift));
        let bits = e.resize(bits, self.ty.bits() as u32, false);
        e.bitcast(bits, self.ty)
    }

    /// A word with ones around this field.
    fn surroundings(&self, e: &mut Expander<'_>) -> Value {
        let ones = e.constant(Type::int(self.ty.bits() as u32), -1);
        let field = self.position(e, ones);
        e.xor(field, -1)
    }

    fn atomic(&self, e: &mut Expander<'_>, op: AtomicOp, operand: Value) -> Value {
        e.builder.inst(Op::AtomicRmw(op, self.access), self.word, &[self.pointer, operand])
    }

    /// A first guess at the word. The load is atomic so that it does not race.
    fn guess(&self, e: &mut Expander<'_>) -> Value {
        let atomic = self.access.atomic.map(|atomic| Atomicity { ordering: Ordering::Monotonic, ..atomic });
        e.builder.load(self.word, self.pointer, Access { atomic, volatile: false, ..self.access })
    }

    /// Returns the word that was found.
    fn exchange(&self, e: &mut Expander<'_>, expected: Value, replacement: Value, failure: Ordering) -> Value {
        let op = Op::CmpXchg { access: self.access, failure, weak: false };
        let ty = Type::structure(vec![self.word, Type::I1], false);
        let outcome = e.builder.inst(op, ty, &[self.pointer, expected, replacement]);
        e.builder.extract_value(outcome, 0)
    }

    /// Tries until the word has not changed in the meantime, and returns what it was.
    fn update_in_loop(&self, e: &mut Expander<'_>, op: AtomicOp, operand: Value) -> Value {
        let operand = e.builder.freeze(operand);
        let surroundings = self.shift.map(|_| self.surroundings(e));
        let guess = self.guess(e);
        let [old] = e.repeat([guess], |e, [expected]| {
            let old = self.extract(e, expected);
            let new = update(e, op, old, operand);
            let mut replacement = self.position(e, new);
            if let Some(surroundings) = surroundings {
                let kept = e.and(expected, surroundings);
                replacement = e.or(kept, replacement);
            }
            let found = self.exchange(e, expected, replacement, Ordering::Monotonic);
            ([found], e.icmp(Ne, found, expected))
        });
        old
    }

    /// Tries until the rest of the word has not changed in the meantime, and returns the word that was found.
    fn exchange_in_loop(&self, e: &mut Expander<'_>, expected: Value, replacement: Value, failure: Ordering) -> Value {
        let fields = [expected, replacement].map(|value| self.position(e, value));
        let surroundings = self.surroundings(e);
        let guess = self.guess(e);
        let [found] = e.repeat([guess], |e, [guess]| {
            let rest = e.and(guess, surroundings);
            let [expected, replacement] = fields.map(|field| e.or(rest, field));
            let found = self.exchange(e, expected, replacement, failure);
            let found_rest = e.and(found, surroundings);
            ([found], e.icmp(Ne, found_rest, rest))
        });
        found
    }
}

/// What an `atomicrmw` stores.
fn update(e: &mut Expander<'_>, op: AtomicOp, old: Value, operand: Value) -> Value {
    let simple = match op {
        AtomicOp::Add => Op::Binary(BinaryOp::Add),
        AtomicOp::Sub => Op::Binary(BinaryOp::Sub),
        AtomicOp::And => Op::Binary(BinaryOp::And),
        AtomicOp::Or => Op::Binary(BinaryOp::Or),
        AtomicOp::Xor => Op::Binary(BinaryOp::Xor),
        AtomicOp::FAdd => Op::Binary(BinaryOp::FAdd),
        AtomicOp::FSub => Op::Binary(BinaryOp::FSub),
        AtomicOp::Max => Op::Intrinsic(Intrinsic::SMax),
        AtomicOp::Min => Op::Intrinsic(Intrinsic::SMin),
        AtomicOp::UMax => Op::Intrinsic(Intrinsic::UMax),
        AtomicOp::UMin => Op::Intrinsic(Intrinsic::UMin),
        AtomicOp::USubSat => Op::Intrinsic(Intrinsic::USubSat),
        AtomicOp::FMax => Op::Intrinsic(Intrinsic::MaxNum),
        AtomicOp::FMin => Op::Intrinsic(Intrinsic::MinNum),
        AtomicOp::FMaximum => Op::Intrinsic(Intrinsic::Maximum),
        AtomicOp::FMinimum => Op::Intrinsic(Intrinsic::Minimum),
        AtomicOp::Xchg => return operand,
        AtomicOp::Nand => {
            let both = e.and(old, operand);
            return e.xor(both, -1);
        }
        AtomicOp::UIncWrap => {
            let (wraps, raised) = (e.icmp(Uge, old, operand), e.add(old, 1));
            return e.select(wraps, 0, raised);
        }
        AtomicOp::UDecWrap => {
            let (is_zero, is_above, lowered) = (e.icmp(Eq, old, 0), e.icmp(Ugt, old, operand), e.sub(old, 1));
            let wraps = e.or(is_zero, is_above);
            return e.select(wraps, operand, lowered);
        }
        AtomicOp::USubCond => {
            let (fits, lowered) = (e.icmp(Uge, old, operand), e.sub(old, operand));
            return e.select(fits, lowered, old);
        }
        _ => unimplemented!("atomicrmw {}", op.keyword()),
    };
    e.emit(Inst::new(simple, e.ty(old), &[old, operand]))
}
