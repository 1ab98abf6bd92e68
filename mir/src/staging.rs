//! Makes a draft an instruction that the emulator can carry out. An operand that is not in a suitable physical register
//! is staged in one that is borrowed for the moment.

use smallvec::SmallVec;
use wavediff_emulator::hosted::Instruction;
use wavediff_isa::{
    Class, Encoding, File, Flags, Format, Half, Inst, Invalid, Kind, Opcode, Operand, Reg, Target, Type,
};

use crate::op::{Draft, Home, Op, Place, Storage, Unknown, Value, Virtuals};

/// A value that goes to a borrowed register before the instruction.
#[derive(Clone, Copy)]
pub(crate) struct Load {
    pub(crate) to: Reg,
    pub(crate) from: Value,
    pub(crate) is_mask: bool,
}

pub(crate) struct Staged {
    pub(crate) instruction: Instruction,
    pub(crate) op: Opcode,
    /// Every borrowed register has one, since an instruction may keep a part of its result's old value.
    pub(crate) loads: SmallVec<[Load; 4]>,
    pub(crate) stores: SmallVec<[(Place, Reg); 2]>,
    pub(crate) is_per_lane: bool,
}

/// Operands stay what they are where the chip allows that. Before they are legalized it may not, and then all go to
/// registers of the kind that always fits.
pub(crate) fn stage(draft: &Draft, virtuals: &Virtuals, target: Target) -> Op {
    let attempt = |is_cautious| Stager::new(draft, virtuals, target, is_cautious).finish();
    match attempt(false).ok().filter(Result::is_ok).map_or_else(|| attempt(true), Ok) {
        Ok(Ok(staged)) => Op::Real(staged.into()),
        Ok(Err(why)) => Op::Illegal(draft.op, why),
        Err(what) => Op::Unknown(what),
    }
}

struct Stager<'a> {
    draft: &'a Draft,
    virtuals: &'a Virtuals,
    target: Target,
    is_cautious: bool,
    taken: SmallVec<[Reg; 8]>,
    op_sel: u8,
    loads: SmallVec<[Load; 4]>,
}

impl<'a> Stager<'a> {
    fn new(draft: &'a Draft, virtuals: &'a Virtuals, target: Target, is_cautious: bool) -> Self {
        let places = draft.defs.iter().copied().chain(draft.srcs.iter().filter_map(|it| it.place()));
        let taken = places.filter_map(Place::reg).collect();
        Self { draft, virtuals, target, is_cautious, taken, op_sel: draft.mods.op_sel, loads: SmallVec::new() }
    }

    fn finish(mut self) -> Result<Result<Staged, Invalid>, Unknown> {
        let Draft { op, mut encoding, mods, ref defs, ref srcs, is_per_lane } = *self.draft;
        if srcs.len() != op.srcs().len() || defs.len() > op.defs().len() {
            return Err("this number of operands".into());
        }
        if self.is_cautious && encoding == Encoding::E32 && self.target.has_encoding(op, Encoding::E64) {
            encoding = Encoding::E64;
        }
        let sources = (0..srcs.len()).map(|index| self.source(index)).collect::<Result<SmallVec<[_; 5]>, _>>()?;
        let (mut results, mut stores) = (SmallVec::<[Operand; 2]>::new(), SmallVec::new());
        for (index, &place) in defs.iter().enumerate() {
            let (ty, dwords) = (op.defs()[index], self.target.def_dwords(op, index));
            // A buffer atomic's result is in the first registers of its data.
            let shared = sources.get(3).and_then(|it| it.reg()).filter(|_| op.format() == Format::Mubuf);
            let place = match shared {
                Some(_) => place.part(0, dwords).ok_or(WIDTH)?,
                None => self.with_half(place, [3, 0][index]),
            };
            let operand = match shared {
                Some(data) => Reg { count: dwords, ..data }.into(),
                None => self.operand(place, self.file(op.def_class(index), place.into(), None), dwords, ty)?,
            };
            stores.extend(operand.reg().filter(|&reg| Place::from(reg) != place).map(|reg| (place, reg)));
            results.push(operand);
        }
        let inst = Inst::encoded_as(op, encoding, results, sources).with_mods(mods.with_op_sel(self.op_sel));
        let staged = |instruction| Staged { instruction, op, loads: self.loads, stores, is_per_lane };
        Ok(Instruction::new(inst, self.target).map(staged))
    }

    fn source(&mut self, index: usize) -> Result<Operand, Unknown> {
        let Draft { op, ref mods, ref srcs, .. } = *self.draft;
        let (ty, class) = (op.src_type(index, mods), op.src_class(index));
        let dwords = match srcs[index].place() {
            Some(address) if index == 0 && op.format().is_vector_memory() => address.dwords,
            _ => self.target.src_dwords(op, index, mods),
        };
        let file = self.file(class, srcs[index], Some(index));
        let is_literal = match index {
            0 => op == Opcode::SSetregImm32B32,
            1 => op.flags().contains(Flags::LITERAL_SRC1),
            _ => op.flags().contains(Flags::LITERAL_SRC2),
        };
        match srcs[index] {
            Value::Off => Ok(Operand::Off),
            Value::Constant(bits) if is_literal => {
                Ok(Operand::Literal(if ty.bits() == 16 { (bits as u16).into() } else { bits as u32 }))
            }
            Value::Constant(bits) => {
                // Of a pair or a wider operand, a constant is one dword.
                let is_wide = dwords == 2 && !matches!(ty, Type::V2B32 | Type::V2F32);
                let (ty, bits) = if ty == Type::Mask && dwords == 1 { (Type::B32, bits) } else { (ty, bits) };
                let constant =
                    Operand::constant(self.target.chip, ty, if is_wide { bits as u64 } else { (bits as u32).into() });
                match constant.filter(|it| !self.is_cautious || is_inline_only(op, *it)) {
                    Some(constant) => Ok(constant),
                    None if dwords > 1 && !is_wide && bits != 0 => Err("a constant of this width".into()),
                    None => self.borrow(file, dwords, Value::Constant(bits), false),
                }
            }
            // M0 reaches a lane selector without the constant bus.
            from if op == Opcode::VWritelaneB32 && index == 1 && self.is_cautious && srcs[0] != Reg::M0.into() => {
                self.loads.push(Load { to: Reg::M0, from, is_mask: false });
                Ok(Reg::M0.into())
            }
            Value::Place(place) => {
                let place = self.with_half(place, index);
                self.operand(place, file, dwords, ty)
            }
        }
    }

    /// The whole register in place of a half that `bit` of `op_sel` can name.
    fn with_half(&mut self, place: Place, bit: usize) -> Place {
        if place.half.is_none() || self.target.half_operands(self.draft.op) >> bit & 1 == 0 {
            return place;
        }
        self.op_sel |= u8::from(place.half == Some(Half::High)) << bit;
        Place { half: None, ..place }
    }

    /// The file for a source, or for a result.
    fn file(&self, class: Class, value: Value, source: Option<usize>) -> File {
        let op = self.draft.op;
        let own = value.place().and_then(Place::reg).map(|reg| reg.file).filter(|_| !self.is_cautious);
        let is_sum = matches!(op.kind(), Kind::Matrix(shape) if source.is_none() || source == Some(2) && !shape.sparse);
        match class {
            Class::Sgpr | Class::Scalar => File::Sgpr,
            Class::Agpr => File::Agpr,
            Class::Vgpr if is_sum => own.unwrap_or(File::Agpr),
            Class::Vgpr => own.filter(|&file| file == File::Agpr).unwrap_or(File::Vgpr),
            Class::Any if self.is_cautious || self.virtuals.storage(value).has_rows() => File::Vgpr,
            Class::Any => File::Sgpr,
        }
    }

    fn operand(&mut self, place: Place, file: File, dwords: u8, ty: Type) -> Result<Operand, Unknown> {
        let storage = self.virtuals.storage(place);
        let is_mask = ty == Type::Mask && storage != Storage::Scalar || storage == Storage::Bit;
        match place.home {
            Home::Null if !self.is_cautious => Ok(Operand::Null),
            Home::Null => self.borrow(file, dwords, Value::Constant(0), false),
            _ if place.dwords != dwords && !is_mask => Err(WIDTH.into()),
            Home::Physical(own) if own == file && place.half.is_none() => {
                Ok(Reg { file, first: place.first, count: dwords }.into())
            }
            _ => self.borrow(file, dwords, place.into(), is_mask),
        }
    }

    fn borrow(&mut self, file: File, count: u8, from: Value, is_mask: bool) -> Result<Operand, Unknown> {
        let step = self.target.alignment(file, count).into();
        let limit = if file == File::Sgpr { self.target.sgprs } else { self.target.vgprs };
        let mut free = (0..=limit.saturating_sub(count.into())).step_by(step).map(|first| Reg { file, first, count });
        let to = free.find(|reg| !self.taken.iter().any(|it| it.overlaps(*reg))).ok_or("room for its operands")?;
        self.taken.push(to);
        self.loads.push(Load { to, from, is_mask });
        Ok(to.into())
    }
}

const WIDTH: &str = "an operand of this width";

/// Whether a constant is better left as it is even in the cautious attempt, since a register would mean something else.
fn is_inline_only(op: Opcode, constant: Operand) -> bool {
    let takes_any = op.format() == Format::Vop3p || op.flags().contains(Flags::ONE_LANE);
    matches!(constant, Operand::Inline(_)) && takes_any && op != Opcode::VReadfirstlaneB32
}
