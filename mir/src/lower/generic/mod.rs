//! GlobalISel's generic instructions. A register without a bank has a value for each lane.

pub(crate) mod arithmetic;
pub(crate) mod float;
mod intrinsics;
mod types;
mod wide;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavediff_emulator::hosted::Space;
use wavediff_emulator::{LDS_APERTURE, PRIVATE_APERTURE};
use wavediff_isa::{Branch, Modifiers, Opcode};

use self::arithmetic::Formula;
pub(super) use self::intrinsics::intrinsic;
pub(crate) use self::types::{Ty, Typed};
use super::control::is_phi;
use super::{FORM, Lowered, Lowering, immediate, registers, uses};
use crate::op::{Op, Place, Storage, Value};
use crate::syntax::{Function, Instruction, Operand, Register};

/// What may follow `G_AMDGPU_BUFFER_`.
const BUFFER_ACCESSES: [&str; 8] =
    ["LOAD", "LOAD_UBYTE", "LOAD_SBYTE", "LOAD_USHORT", "LOAD_SSHORT", "STORE", "STORE_BYTE", "STORE_SHORT"];

pub(crate) struct Generic {
    pub(crate) operation: Operation,
    pub(crate) defs: Vec<Typed>,
    pub(crate) srcs: Vec<Typed>,
}

pub(crate) enum Operation {
    /// Gives each element from those of the sources. A source that is no vector serves them all.
    Each(Formula),
    /// Joins the sources, or so many low bits of each, and deals the bits out to the results.
    Regroup(Option<u32>),
    /// The bits of the first source from this one on. With a second source, that takes their place instead.
    Field(u32),
    /// The element of the first source that the last one names. With a source between them, that takes its place.
    Element,
    Shuffle(Vec<Option<u32>>),
    Load {
        space: Space,
        bits: u32,
        extend: Formula,
    },
    Store {
        space: Space,
        bits: u32,
    },
    /// The formula gets the old value and the sources after the address.
    Update {
        space: Space,
        formula: Formula,
    },
    /// Copies so many bytes as the third source says to where the first points. They are where the second points, if
    /// it has a space, and otherwise all are that source.
    Fill(Space, Option<Space>),
    /// Combines the source's values in the active lanes.
    Reduce {
        formula: Formula,
        starts_from_zero: bool,
    },
    /// The first source's value in the lane that the second names.
    FromLane,
    WorkItemId(usize),
    GroupId(usize),
}

impl Generic {
    pub(crate) fn operands(&self) -> (SmallVec<[Place; 2]>, SmallVec<[Value; 4]>) {
        (self.defs.iter().filter_map(|it| it.value.place()).collect(), self.srcs.iter().map(|it| it.value).collect())
    }
}

/// What a function says about its generic registers.
#[derive(Default)]
pub(super) struct Context<'a> {
    types: FxHashMap<&'a str, Ty>,
    /// Those without a bank that must not depend on EXEC: the masks of control flow, and what they are made of.
    scalars: FxHashSet<&'a str>,
    /// The results of generic instructions. One that has the class of a lane mask still changes only in active lanes.
    results: FxHashSet<&'a str>,
    /// The EXEC that the next `G_BRCOND` brings in.
    next_exec: Option<Place>,
}

impl<'a> Context<'a> {
    pub(super) fn of(function: &'a Function) -> Self {
        if !function.is_from_global_isel {
            return Self::default();
        }
        let registers = function.instructions().flat_map(Instruction::registers);
        let types: FxHashMap<_, _> = registers.filter_map(|it| Some((&*it.name, Ty::read(&it.ty)?))).collect();
        let words = |it: &'a Instruction| -> Vec<&'a str> {
            it.registers().map(|it| &*it.name).filter(|name| types.get(name) != Some(&Ty::BIT)).collect()
        };
        let steers = |it: &&Instruction| matches!(intrinsic(it), Some("if" | "else" | "if.break" | "loop" | "end.cf"));
        let mut scalars: FxHashSet<&str> = function.instructions().filter(steers).flat_map(words).collect();
        let links: Vec<_> = function.instructions().filter(|it| is_phi(it) || it.opcode == "COPY").map(words).collect();
        let mut count = 0;
        while std::mem::replace(&mut count, scalars.len()) < scalars.len() {
            for link in &links {
                if link.iter().any(|name| scalars.contains(name)) {
                    scalars.extend(link);
                }
            }
        }
        let generic = function.instructions().filter(|it| it.opcode.starts_with("G_"));
        let results = generic.flat_map(Instruction::registers).filter(|it| it.is_def).map(|it| &*it.name).collect();
        Self { types, scalars, results, next_exec: None }
    }

    /// How a register is kept, and its bits, where its class does not say.
    pub(super) fn storage(&self, register: &Register, mask_bits: u32) -> Option<(Storage, u32)> {
        let bits = self.types.get(&*register.name)?.total_bits();
        match &*register.class {
            _ if self.bit(register, mask_bits) == Some(true) && self.results.contains(&*register.name) => {
                Some((Storage::Bit, mask_bits))
            }
            "vcc" => Some((Storage::Scalar, mask_bits)),
            "sgpr" => Some((Storage::Scalar, bits)),
            "_" if self.scalars.contains(&*register.name) => Some((Storage::Scalar, bits)),
            "_" | "vgpr" | "agpr" => Some((Storage::Vector, bits)),
            _ => None,
        }
    }

    pub(super) fn has_type(&self, register: &Register) -> bool {
        self.types.contains_key(&*register.name)
    }

    /// The bits of a register's type, if it has one and is no lane mask.
    pub(super) fn value_bits(&self, register: &Register, mask_bits: u32) -> Option<u32> {
        let ty = self.types.get(&*register.name).filter(|_| self.bit(register, mask_bits) != Some(true));
        ty.map(|it| it.total_bits())
    }

    /// Whether a register holds one bit for each lane, and if so, whether as a lane mask.
    fn bit(&self, register: &Register, mask_bits: u32) -> Option<bool> {
        let is_mask = || {
            register.class == "vcc"
                || registers::class(&register.class, mask_bits) == Some((Storage::Scalar, mask_bits))
        };
        (self.types.get(&*register.name) == Some(&Ty::BIT)).then(is_mask)
    }
}

impl<'a> Lowering<'a, '_> {
    fn bit(&self, operand: &Operand) -> Option<bool> {
        self.generic.bit(operand.register()?, self.target.wave_size.lanes())
    }

    /// Copies a value to where `like` is, or to a register that is kept in the same way. An `s1` may change its form.
    pub(super) fn copy_like(&mut self, to: Place, like: &Operand, from: &'a Operand) -> Lowered<bool> {
        let (wanted, given) = (self.bit(like).unwrap_or(true), self.bit(from).unwrap_or(true));
        if wanted != given {
            let (to, from) = (Typed::bit(to.into(), wanted), Typed::bit(self.value(from)?, given));
            self.add(Operation::Regroup(None), vec![to], vec![from]);
        }
        Ok(wanted != given)
    }

    fn typed(&mut self, operand: &'a Operand) -> Lowered<Typed> {
        let (value, stated) =
            (self.value(operand)?, operand.register().and_then(|it| self.generic.types.get(&*it.name)));
        let ty = stated.copied().unwrap_or(Ty::scalar(value.place().map_or(64, |it| 32 * u32::from(it.dwords))));
        Ok(Typed { value, ty, is_mask: self.bit(operand) == Some(true) })
    }

    fn all_typed(&mut self, operands: impl IntoIterator<Item = &'a Operand>) -> Lowered<Vec<Typed>> {
        operands.into_iter().map(|it| self.typed(it)).collect()
    }

    fn add(&mut self, operation: Operation, defs: Vec<Typed>, srcs: Vec<Typed>) {
        self.push(Op::Generic(Generic { operation, defs, srcs }.into()));
    }

    /// The active lanes in which the lowest bit of a value is set.
    fn condition(&mut self, operand: &'a Operand) -> Lowered<Value> {
        let (mask, from) = (self.new_mask().into(), self.typed(operand)?);
        self.add(Operation::Regroup(None), vec![Typed::bit(mask, true)], vec![from]);
        Ok(mask)
    }

    /// Gives each result by its own formula.
    fn each(&mut self, it: &'a Instruction, formulas: &[Formula], srcs: Vec<Typed>) -> Lowered {
        let defs = self.all_typed(it.defs())?;
        let fits = |def: &Typed| srcs.iter().all(|it| it.ty.count == 1 || it.ty.count == def.ty.count);
        if defs.len() != formulas.len() || srcs.len() > 3 || !defs.iter().all(fits) {
            return Err(FORM.into());
        } else if defs.iter().chain(&srcs).any(|it| it.ty.bits > 128) {
            return Err("arithmetic on more than 128 bits".into());
        }
        defs.into_iter()
            .zip(formulas)
            .for_each(|(def, &formula)| self.add(Operation::Each(formula), vec![def], srcs.clone()));
        Ok(())
    }

    fn constant(&mut self, it: &'a Instruction, bits: i128) -> Lowered {
        let halves = [bits as i64, (bits >> 64) as i64].map(|half| Typed::constant(half, 64));
        let defs = self.all_typed(it.defs())?;
        if defs.iter().any(|it| it.ty.total_bits() > 128) && bits < 0 {
            return Err("a constant of more than 128 bits".into());
        }
        self.add(Operation::Regroup(None), defs, halves.into());
        Ok(())
    }

    pub(super) fn generic(&mut self, it: &'a Instruction) -> Lowered {
        let (name, operands) = (&it.opcode["G_".len()..], it.uses());
        if let Some(name) = intrinsic(it) {
            return self.intrinsic(it, name, &operands[1..]);
        } else if self.regrouping(it, name, &operands)? || self.access(it, name, &operands)? {
            return Ok(());
        }
        match (name, &operands[..]) {
            ("IMPLICIT_DEF" | "FENCE", _) => {}
            ("SI_CALL", _) => _ = self.control(it)?,
            ("TRAP", []) => self.push(Op::Trap),
            ("BR", [block]) => self.branch(Branch::Always, block)?,
            ("BRCOND", &[condition, block]) => {
                let (taken, unused) = (self.condition(condition)?, self.new_mask());
                self.emit(self.for_masks(Opcode::SOrB32, Opcode::SOrB64), &[unused], &[taken, Value::Constant(0)]);
                self.generic.next_exec.take().into_iter().for_each(|next| self.copy(self.exec(), next));
                self.branch(Branch::SccNonZero, block)?;
            }
            ("CONSTANT", [Operand::Other(text)]) => self.constant(it, arithmetic::literal(text).ok_or(FORM)?)?,
            ("FCONSTANT", [Operand::Other(text)]) => self.constant(it, float::literal(text).ok_or(FORM)?.into())?,
            ("GLOBAL_VALUE", [Operand::Global { name, offset, .. }]) => {
                let is_lds = self.typed(it.defs().first().ok_or(FORM)?)?.ty.space == Some(3);
                let address = if is_lds { self.lds_address(name)? } else { self.linker.address(name)? };
                self.constant(it, address.wrapping_add_signed(*offset).into())?;
            }
            ("ICMP" | "FCMP", [Operand::Other(predicate), sources @ ..]) => {
                let (formula, outcomes) = arithmetic::predicate(predicate).ok_or(FORM)?;
                let mut srcs = self.all_typed(sources.iter().copied())?;
                srcs.push(Typed::constant(outcomes, 8));
                self.each(it, &[formula], srcs)?;
            }
            ("MEMCPY" | "MEMCPY_INLINE" | "MEMMOVE" | "MEMSET", &[to, from, bytes, ..]) => {
                let srcs = self.all_typed([to, from, bytes])?;
                let from = (name != "MEMSET").then(|| space(&srcs[1])).transpose()?;
                self.add(Operation::Fill(space(&srcs[0])?, from), Vec::new(), srcs);
            }
            (_, &[pointer, old]) if name.starts_with("AMDGPU_LOAD_D16_") => self.load_half(it, pointer, old)?,
            _ if BUFFER_ACCESSES.contains(&name.trim_start_matches("AMDGPU_BUFFER_")) => {
                self.buffer_access(it, &operands)?
            }
            ("ADDRSPACE_CAST", &[pointer]) => self.cast_pointer(it, pointer)?,
            ("AMDGPU_WAVE_ADDRESS", &[address]) => {
                let srcs =
                    vec![self.typed(address)?, Typed::constant(self.target.wave_size.lanes().ilog2().into(), 32)];
                self.each(it, arithmetic::formulas("LSHR"), srcs)?;
            }
            _ if !arithmetic::formulas(name).is_empty() => {
                let srcs = self.all_typed(operands)?;
                self.each(it, arithmetic::formulas(name), srcs)?;
            }
            _ => self.as_real(it, name, &operands, Modifiers::default())?,
        }
        Ok(())
    }

    /// A load to one half of a pair. Its name ends in the half, and then perhaps in `U8` or `I8`.
    fn load_half(&mut self, it: &'a Instruction, pointer: &'a Operand, old: &'a Operand) -> Lowered {
        let (defs, pointer, old) = (self.all_typed(it.defs())?, self.typed(pointer)?, self.typed(old)?);
        let half = Typed { value: self.virtuals.add(Storage::Vector, 1).into(), ty: Ty::scalar(16), is_mask: false };
        let extend = arithmetic::extension(if it.opcode.ends_with("_I8") { "SEXTLOAD" } else { "ZEXTLOAD" });
        let bits = if it.opcode.ends_with('8') { 8 } else { 16 };
        self.add(Operation::Load { space: space(&pointer)?, bits, extend }, vec![half], vec![pointer]);
        self.add(Operation::Field(if it.opcode.contains("_HI") { 16 } else { 0 }), defs, vec![old, half]);
        Ok(())
    }

    /// A reduction over the wave, by the name of its operation in an intrinsic or a pseudo-instruction.
    pub(super) fn reduce(&mut self, it: &'a Instruction, operation: &str, source: &'a Operand) -> Lowered {
        let name = match &*operation.to_ascii_uppercase() {
            own @ ("MIN" | "MAX") => format!("S{own}"),
            own @ ("UMIN" | "UMAX" | "ADD" | "SUB" | "AND" | "OR" | "XOR") => own.into(),
            _ => return Err("this reduction".into()),
        };
        let (defs, srcs) = (self.all_typed(it.defs())?, self.all_typed([source])?);
        self.add(
            Operation::Reduce { formula: arithmetic::formulas(&name)[0], starts_from_zero: name == "SUB" },
            defs,
            srcs,
        );
        Ok(())
    }

    /// Machine IR does not say where LDS variables are before it is legalized. A lone one is at the start.
    fn lds_address(&self, name: &str) -> Lowered<u64> {
        let all = self.linker.functions.iter().flat_map(|it| it.instructions());
        let mut in_lds = all.filter(|it| it.opcode == "G_GLOBAL_VALUE" && it.registers().any(|it| it.ty == "p3"));
        let is_same =
            |it: &Instruction| matches!(it.operands.last(), Some(Operand::Global { name: own, .. }) if own == name);
        let is_alone = in_lds.all(is_same) && !name.ends_with(".dynlds");
        if is_alone { Ok(0) } else { Err("the addresses of several LDS variables".into()) }
    }

    fn cast_pointer(&mut self, it: &'a Instruction, pointer: &'a Operand) -> Lowered {
        let (from, to) = (self.typed(pointer)?, self.typed(it.defs().first().ok_or(FORM)?)?);
        let (formula, aperture): (Formula, u64) = match (from.ty.space, to.ty.space) {
            (Some(0 | 1 | 4), Some(0 | 1 | 4 | 6)) => (|it| it.a, 0),
            (Some(0), Some(3 | 5)) => (|it| if it.a == 0 { u128::MAX } else { it.a }, 0),
            (Some(space @ (3 | 5)), Some(0)) => (
                |it| if it.a == u32::MAX.into() { 0 } else { it.a | it.b },
                if space == 3 { LDS_APERTURE } else { PRIVATE_APERTURE },
            ),
            _ => return Err("a cast between these address spaces".into()),
        };
        self.each(it, &[formula], vec![from, Typed::constant(aperture as i64, 64)])
    }

    /// Lowers an instruction that only moves bits, and tells whether it is one.
    fn regrouping(&mut self, it: &'a Instruction, name: &str, operands: &[&'a Operand]) -> Lowered<bool> {
        let Some(result) =
            it.defs().first().and_then(Operand::register).and_then(|it| self.generic.types.get(&*it.name))
        else {
            return Ok(false);
        };
        let bit = |operand| u32::try_from(immediate(operand)?).map_err(|_| FORM.to_owned());
        let (operation, sources) = match (name, operands) {
            ("BITCAST" | "FREEZE" | "CONSTANT_FOLD_BARRIER" | "FRAME_INDEX" | "AMDGPU_READANYLANE", _)
            | ("MERGE_VALUES" | "UNMERGE_VALUES" | "CONCAT_VECTORS" | "BUILD_VECTOR", _) => {
                (Operation::Regroup(None), operands)
            }
            ("TRUNC" | "ZEXT", _) if result.count == 1 => (Operation::Regroup(None), operands),
            ("ASSERT_ZEXT" | "ASSERT_SEXT" | "ASSERT_ALIGN", [_, _]) => (Operation::Regroup(None), &operands[..1]),
            ("BUILD_VECTOR_TRUNC", _) => (Operation::Regroup(Some(result.bits)), operands),
            ("EXTRACT", [_, first]) => (Operation::Field(bit(first)?), &operands[..1]),
            ("INSERT", [_, _, first]) => (Operation::Field(bit(first)?), &operands[..2]),
            ("EXTRACT_VECTOR_ELT", [_, _]) | ("INSERT_VECTOR_ELT", [_, _, _]) => (Operation::Element, operands),
            ("SHUFFLE_VECTOR", [_, _, Operand::Other(mask)]) => {
                let mask = mask.strip_prefix("shufflemask(").and_then(|it| it.strip_suffix(')')).ok_or(FORM)?;
                (Operation::Shuffle(mask.split(", ").map(|it| it.parse().ok()).collect()), &operands[..2])
            }
            _ => return Ok(false),
        };
        let (defs, srcs) = (self.all_typed(it.defs())?, self.all_typed(sources.iter().copied())?);
        self.add(operation, defs, srcs);
        Ok(true)
    }

    /// Lowers a load, a store or an atomic, and tells whether it is one.
    fn access(&mut self, it: &'a Instruction, name: &str, operands: &[&'a Operand]) -> Lowered<bool> {
        let formula = arithmetic::update(name);
        if formula.is_none() && !matches!(name, "LOAD" | "ZEXTLOAD" | "SEXTLOAD" | "STORE") {
            return Ok(false);
        }
        let (mut defs, mut srcs) = (self.all_typed(it.defs())?, self.all_typed(operands.iter().copied())?);
        if name == "STORE" {
            uses::<2>(it)?;
            srcs.swap(0, 1);
        }
        let space = space(srcs.first().ok_or(FORM)?)?;
        let (stored, value) = (Ty::in_memory(&it.memory).ok_or(FORM)?, defs.first().or(srcs.get(1)).ok_or(FORM)?.ty);
        let bits = stored.total_bits();
        if bits != value.total_bits() && (value.count > 1 || formula.is_some() || bits > value.bits.min(128)) {
            return Err("an access of another width than its value".into());
        }
        let operation = match (formula, name) {
            (Some(formula), _) if bits <= 64 && bits.is_multiple_of(8) && value.count == 1 => {
                Operation::Update { space, formula }
            }
            (Some(_), _) => return Err("an atomic of this type".into()),
            (_, "STORE") => Operation::Store { space, bits },
            _ => Operation::Load { space, bits, extend: arithmetic::extension(name) },
        };
        let success = if name == "ATOMIC_CMPXCHG_WITH_SUCCESS" { defs.pop() } else { None };
        let compared = defs.first().copied().zip(srcs.get(1).copied());
        self.add(operation, defs, srcs);
        if let Some((success, (old, expected))) = success.zip(compared) {
            self.add(Operation::Each(|it| (it.a == it.b).into()), vec![success], vec![old, expected]);
        }
        Ok(true)
    }
}

fn space(pointer: &Typed) -> Lowered<Space> {
    match pointer.ty.space {
        Some(0) => Ok(Space::Flat),
        Some(1 | 4) => Ok(Space::Global),
        Some(3) => Ok(Space::Lds),
        Some(5) => Ok(Space::Private),
        _ => Err("this address space".into()),
    }
}
