//! What a machine function is lowered to: real instructions on any registers, and a few operations of the runner's own.

use smallvec::SmallVec;
use wavediff_isa::{Branch, Encoding, File, Half, Invalid, Modifiers, Opcode, Reg, State};

use crate::lower::generic::Generic;
use crate::staging::Staged;

/// What is not understood, as a phrase.
pub(crate) type Unknown = String;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    Physical(File),
    Virtual(usize),
    State(State),
    Null,
}

/// Consecutive dwords of registers, or half of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) home: Home,
    /// The number of a physical register, or the offset in a virtual one.
    pub(crate) first: u16,
    pub(crate) dwords: u8,
    pub(crate) half: Option<Half>,
}

impl Place {
    pub(crate) const SCC: Self = Self::whole(Home::State(State::Scc), 1);

    pub(crate) const fn whole(home: Home, dwords: u8) -> Self {
        Self { home, first: 0, dwords, half: None }
    }

    /// Some of its dwords, if it has them.
    pub(crate) fn part(self, first: u8, dwords: u8) -> Option<Self> {
        let fits = self.half.is_none() && u16::from(first) + u16::from(dwords) <= self.dwords.into();
        fits.then_some(Self { first: self.first + u16::from(first), dwords, ..self })
    }

    pub(crate) fn reg(self) -> Option<Reg> {
        let Home::Physical(file) = self.home else { return None };
        Some(Reg { file, first: self.first, count: self.dwords })
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        let end = |it: Self| it.first + u16::from(it.dwords);
        self.home == other.home && self.first < end(other) && other.first < end(self)
    }
}

impl From<Reg> for Place {
    fn from(reg: Reg) -> Self {
        Self { home: Home::Physical(reg.file), first: reg.first, dwords: reg.count, half: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Place(Place),
    /// Its sign fills a wider register.
    Constant(i64),
    /// A part of an address that is left out.
    Off,
}

impl Value {
    pub(crate) fn place(self) -> Option<Place> {
        if let Self::Place(place) = self { Some(place) } else { None }
    }

    /// Some of its dwords, if it has them.
    pub(crate) fn part(self, first: u8, dwords: u8) -> Option<Self> {
        match self {
            Self::Place(place) => place.part(first, dwords).map(Self::Place),
            Self::Constant(bits) if dwords == 1 && first < 2 => {
                Some(Self::Constant((bits >> (32 * first)) as i32 as i64))
            }
            _ => None,
        }
    }
}

impl<T: Into<Place>> From<T> for Value {
    fn from(place: T) -> Self {
        Self::Place(place.into())
    }
}

/// How a register is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Scalar,
    Vector,
    /// A scalar register that is given a vector one's value, as before `si-fix-sgpr-copies`. Each lane has its own.
    Varying,
    /// `vreg_1`: a bit for each lane, which only an active lane changes.
    Bit,
}

impl Storage {
    pub(crate) fn has_rows(self) -> bool {
        matches!(self, Self::Vector | Self::Varying)
    }
}

/// A virtual register, a spill slot or a temporary of the lowering.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Virtual {
    pub(crate) storage: Storage,
    pub(crate) dwords: u8,
    /// Where it starts among the function's words or rows.
    pub(crate) at: usize,
    /// The number that llc has for it, which picks its garbage. So a pass does not change what it holds at the start.
    pub(crate) number: Option<u32>,
}

/// The virtual registers of a function.
#[derive(Debug, Default)]
pub(crate) struct Virtuals(pub(crate) Vec<Virtual>);

impl Virtuals {
    pub(crate) fn add(&mut self, storage: Storage, dwords: u8) -> Place {
        self.0.push(Virtual { storage, dwords, at: 0, number: None });
        Place::whole(Home::Virtual(self.0.len() - 1), dwords)
    }

    pub(crate) fn storage(&self, value: impl Into<Value>) -> Storage {
        match value.into().place().map(|place| place.home) {
            Some(Home::Virtual(id)) => self.0[id].storage,
            Some(Home::Physical(File::Vgpr | File::Agpr)) => Storage::Vector,
            _ => Storage::Scalar,
        }
    }

    /// Gives each its place, and returns the numbers of words and of rows.
    pub(crate) fn lay_out(&mut self) -> [usize; 2] {
        let mut counts = [0; 2];
        for register in &mut self.0 {
            let count = &mut counts[usize::from(register.storage.has_rows())];
            register.at = *count;
            *count += usize::from(register.dwords);
        }
        counts
    }
}

/// A real instruction whose operands may be anywhere. They are in the order of [`wavediff_isa::Inst`].
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub(crate) op: Opcode,
    pub(crate) encoding: Encoding,
    pub(crate) mods: Modifiers,
    pub(crate) defs: SmallVec<[Place; 2]>,
    pub(crate) srcs: SmallVec<[Value; 4]>,
    /// Whether its scalar operands or SCC may differ between lanes.
    pub(crate) is_per_lane: bool,
}

/// An element of a register that an index picks. Both count dwords.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    pub(crate) vector: Place,
    pub(crate) index: Value,
    pub(crate) offset: i64,
}

/// Where a function that [stands alone](crate::alone) has results and inputs.
pub(crate) struct Probe {
    /// The registers whose active lanes are results, each with the number of its bytes that are.
    pub(crate) shown: Vec<(Place, u32)>,
    pub(crate) defined: Vec<Place>,
    pub(crate) is_end: bool,
}

pub(crate) enum Op {
    Draft(Box<Draft>),
    /// What a draft becomes once it is known how each register is kept.
    Real(Box<Staged>),
    /// A vector register changes only in the active lanes.
    Copy {
        to: Place,
        from: Value,
    },
    /// Reads a condition as a lane mask, however it is kept.
    Mask {
        to: Place,
        from: Value,
    },
    SetInactive {
        to: Place,
        active: Value,
        inactive: Value,
    },
    Extract {
        to: Place,
        from: Element,
    },
    Insert {
        to: Element,
        from: Value,
    },
    /// Leaves garbage in a scalar register.
    Clobber(Place),
    Generic(Box<Generic>),
    /// To the block with this position.
    Branch(Branch, usize),
    Call {
        callee: Value,
        link: Option<Place>,
    },
    /// `live` are the registers that hold arguments or results.
    TailCall {
        callee: Value,
        live: Vec<Reg>,
    },
    Return {
        address: Place,
        live: Vec<Reg>,
    },
    Probe(Box<Probe>),
    /// The end of a kernel or a shader.
    End,
    Trap,
    Unknown(Unknown),
    /// A draft that fits no encoding of its opcode.
    Illegal(Opcode, Invalid),
}

impl Op {
    /// The places that it writes and the values that it reads, as far as it computes.
    pub(crate) fn operands(&self) -> (SmallVec<[Place; 2]>, SmallVec<[Value; 4]>) {
        let (defs, srcs): (&[Place], &[Value]) = match self {
            Self::Draft(draft) => (&draft.defs, &draft.srcs),
            Self::Copy { to, from } | Self::Mask { to, from } => (&[*to], &[*from]),
            Self::SetInactive { to, active, inactive } => (&[*to], &[*active, *inactive]),
            Self::Extract { to, from } => (&[*to], &[from.vector.into(), from.index]),
            Self::Insert { to, from } => (&[to.vector], &[to.vector.into(), to.index, *from]),
            Self::Generic(generic) => return generic.operands(),
            _ => (&[], &[]),
        };
        (defs.into(), srcs.into())
    }
}

pub(crate) struct Line {
    pub(crate) op: Op,
    /// Whether it runs with every lane active.
    pub(crate) is_whole_wave: bool,
    /// The block and the instruction in it that it comes from.
    pub(crate) origin: (usize, usize),
}

/// A function that is ready to run.
pub(crate) struct Body {
    pub(crate) lines: Vec<Line>,
    /// The first line of each block.
    pub(crate) starts: Vec<usize>,
    pub(crate) virtuals: Virtuals,
    /// The words and the rows that they take.
    pub(crate) size: [usize; 2],
    pub(crate) frame: Frame,
    /// The physical vector registers that it names.
    pub(crate) vector_registers: Vec<Reg>,
}

/// A frame that llc has not yet laid out. Sizes and offsets are bytes of one lane.
#[derive(Default)]
pub(crate) struct Frame {
    /// The registers that stand for addresses from the caller's stack pointer, and from the start of the locals.
    pub(crate) fixed: Vec<(Place, i32)>,
    pub(crate) locals: Vec<(Place, u32)>,
    pub(crate) fixed_bytes: u32,
    pub(crate) local_bytes: u32,
    pub(crate) align: u32,
    /// The register that stands for the scratch resource.
    pub(crate) resource: Option<Place>,
}
