//! Operations. Each variant of [`Op`] lists its operands in brackets, in the order of [`Inst::args`].

use smallvec::SmallVec;

use crate::{AddressSpace, Block, BufferAction, Constant, Effects, FunctionId, Intrinsic, Type, Value};

/// Declares an enum whose variants are LLVM keywords.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`")] $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// LLVM's spelling.
            pub const fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// The variant that LLVM spells so.
            pub fn from_keyword(text: &str) -> Option<Self> {
                match text {
                    $($text => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

keywords! {
    /// An operation on two values of the result's type.
    BinaryOp {
        Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
        Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
        FAdd "fadd", FSub "fsub", FMul "fmul", FDiv "fdiv", FRem "frem",
    }
}

keywords! {
    /// A conversion to the result's type.
    CastOp {
        Trunc "trunc", ZExt "zext", SExt "sext", FpTrunc "fptrunc", FpExt "fpext",
        FpToUi "fptoui", FpToSi "fptosi", UiToFp "uitofp", SiToFp "sitofp",
        PtrToInt "ptrtoint", IntToPtr "inttoptr", Bitcast "bitcast", AddrSpaceCast "addrspacecast",
    }
}

keywords! {
    /// A comparison of integers or pointers.
    IntPredicate { Eq "eq", Ne "ne", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Sgt "sgt", Sge "sge", Slt "slt", Sle "sle", }
}

keywords! {
    /// A comparison of floats. As a number, its bits say that it holds for equal, greater, less and unordered.
    FloatPredicate {
        False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
        Uno "uno", Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", True "true",
    }
}

keywords! {
    /// The operation of an `atomicrmw`.
    #[non_exhaustive]
    AtomicOp {
        Xchg "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor",
        Max "max", Min "min", UMax "umax", UMin "umin", UIncWrap "uinc_wrap", UDecWrap "udec_wrap",
        USubCond "usub_cond", USubSat "usub_sat",
        FAdd "fadd", FSub "fsub", FMax "fmax", FMin "fmin", FMaximum "fmaximum", FMinimum "fminimum",
    }
}

keywords! {
    /// The ordering of an atomic operation.
    Ordering {
        Unordered "unordered", Monotonic "monotonic", Acquire "acquire", Release "release",
        AcqRel "acq_rel", SeqCst "seq_cst",
    }
}

keywords! {
    /// Who an atomic operation synchronizes with, narrowest first.
    #[non_exhaustive]
    SyncScope { SingleThread "singlethread", Wavefront "wavefront", Workgroup "workgroup", Agent "agent", System "", }
}

impl IntPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The predicate that gives the same result with the operands exchanged.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// Whether it reads its operands as signed.
    pub fn is_signed(self) -> bool {
        self >= Self::Sgt
    }
}

impl FloatPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        Self::ALL[self as usize ^ 0b1111]
    }

    /// The predicate that gives the same result with the operands exchanged.
    pub fn swapped(self) -> Self {
        let bits = self as usize;
        Self::ALL[bits & 0b1001 | (bits & 0b10) << 1 | (bits & 0b100) >> 1]
    }
}

impl Ordering {
    /// Whether later accesses stay after the operation.
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcqRel | Self::SeqCst)
    }

    /// Whether earlier accesses stay before the operation.
    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcqRel | Self::SeqCst)
    }
}

/// How an atomic operation or fence synchronizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomicity {
    /// The ordering; for `cmpxchg`, that on success.
    pub ordering: Ordering,
    /// The scope.
    pub scope: SyncScope,
    /// Whether the scope ends in `one-as`, so that only the accessed address space is ordered.
    pub one_address_space: bool,
    /// The one address space, global or local, to which `!mmra` narrows a fence.
    pub only: Option<AddressSpace>,
}

impl Atomicity {
    /// An ordering of all address spaces.
    pub const fn new(ordering: Ordering, scope: SyncScope) -> Self {
        Self { ordering, scope, one_address_space: false, only: None }
    }
}

/// How memory is accessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The alignment in bytes that the address is promised to have.
    pub align: u64,
    /// Whether the access is `volatile`.
    pub volatile: bool,
    /// Set on atomic accesses.
    pub atomic: Option<Atomicity>,
}

impl Access {
    /// An access that is neither volatile nor atomic.
    pub const fn plain(align: u64) -> Self {
        Self { align, volatile: false, atomic: None }
    }

    /// Whether the access is neither volatile nor atomic.
    #[inline]
    pub fn is_plain(self) -> bool {
        !self.volatile && self.atomic.is_none()
    }
}

bitflags::bitflags! {
    /// Promises and permissions on an instruction. Dropping one is always correct.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        /// `nuw`
        const NUW = 1;
        /// `nsw`; on `getelementptr`, `nusw`.
        const NSW = 1 << 1;
        /// `exact`
        const EXACT = 1 << 2;
        /// `disjoint`
        const DISJOINT = 1 << 3;
        /// `nneg`
        const NNEG = 1 << 4;
        /// `samesign`
        const SAME_SIGN = 1 << 5;
        /// `inbounds`, which implies `nusw`.
        const INBOUNDS = 1 << 6;
        /// `nnan`
        const NO_NANS = 1 << 7;
        /// `ninf`
        const NO_INFS = 1 << 8;
        /// `nsz`
        const NO_SIGNED_ZEROS = 1 << 9;
        /// `arcp`
        const RECIPROCAL = 1 << 10;
        /// `contract`
        const CONTRACT = 1 << 11;
        /// `afn`
        const APPROXIMATE = 1 << 12;
        /// `reassoc`
        const REASSOCIATE = 1 << 13;
        /// `!amdgpu.ignore.denormal.mode`, or `"amdgpu-unsafe-fp-atomics"` on the function.
        const IGNORE_DENORMAL_MODE = 1 << 14;
        /// `!invariant.load`
        const INVARIANT = 1 << 15;
        /// `!nontemporal`
        const NONTEMPORAL = 1 << 16;
        /// `!amdgpu.no.fine.grained.memory`
        const COARSE_GRAINED = 1 << 17;
        /// The bits that hold `!fpmath`, as a count of half ULPs. Clearing any of them asks for more accuracy.
        const ACCURACY = u32::MAX << ACCURACY_SHIFT;
    }
}

const ACCURACY_SHIFT: u32 = 18;

impl Flags {
    /// An `!fpmath` of so many ULPs, rounded down to a half and to less than 8,192.
    pub fn of_accuracy(ulps: f32) -> Self {
        Self::from_bits_retain(((2.0 * ulps) as u32).min(u32::MAX >> ACCURACY_SHIFT) << ACCURACY_SHIFT)
    }

    /// The ULPs by which `!fpmath` lets the result be off.
    pub fn accuracy(self) -> Option<f32> {
        self.intersects(Self::ACCURACY).then(|| (self.bits() >> ACCURACY_SHIFT) as f32 / 2.0)
    }
}

/// What defines a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    /// The parameter at this position. It lies in no block.
    Param(u32),
    /// A constant. It lies in no block, and equal constants of one type are one value.
    Const(Constant),
    /// \[one value for each listed block\] Each predecessor is listed once, however many edges come from it.
    Phi(SmallVec<[Block; 4]>),
    /// \[left, right\]
    Binary(BinaryOp),
    /// \[value\]
    FNeg,
    /// \[left, right\]
    ICmp(IntPredicate),
    /// \[left, right\]
    FCmp(FloatPredicate),
    /// \[value\]
    Cast(CastOp),
    /// \[condition, if true, if false\]
    Select,
    /// \[value\]
    Freeze,
    /// \[vector, index\]
    ExtractElement,
    /// \[vector, element, index\]
    InsertElement,
    /// \[first, second\] An element of the mask is `None` where the result is poison.
    Shuffle(Box<[Option<u32>]>),
    /// \[aggregate\] With the path to the member.
    ExtractValue(SmallVec<[u32; 4]>),
    /// \[aggregate, member\] With the path to the member.
    InsertValue(SmallVec<[u32; 4]>),
    /// \[pointer, indices...\] With the source element type.
    Gep(Type),
    /// \[count\] Private memory for `count` values.
    Alloca {
        /// The type of one value.
        ty: Type,
        /// The alignment in bytes.
        align: u64,
    },
    /// \[pointer\]
    Load(Access),
    /// \[pointer, value\] The pointer comes first, unlike in the text form.
    Store(Access),
    /// \[pointer, value\]
    AtomicRmw(AtomicOp, Access),
    /// \[pointer, expected, replacement\] Yields `{ T, i1 }`.
    CmpXchg {
        /// The access, with the ordering on success.
        access: Access,
        /// The ordering on failure.
        failure: Ordering,
        /// Whether it may fail although the values are equal.
        weak: bool,
    },
    /// \[\]
    Fence(Atomicity),
    /// \[arguments...\] A direct call, with the callee's own convention and attributes.
    Call(FunctionId),
    /// \[arguments...\] As in LLVM, immediate arguments included.
    Intrinsic(Intrinsic),
}

impl Op {
    /// What executing this does beyond computing a value. A division can have undefined behaviour, but has no effect.
    #[inline]
    pub fn effects(&self) -> Effects {
        match self {
            Self::Load(access) if access.is_plain() => Effects::Reads,
            Self::Load(_) | Self::Store(_) | Self::AtomicRmw(..) | Self::CmpXchg { .. } => Effects::Writes,
            Self::Fence(_) | Self::Call(_) => Effects::Writes,
            Self::Alloca { .. } => Effects::Allocates,
            Self::Intrinsic(intrinsic) => intrinsic.effects(),
            _ => Effects::None,
        }
    }

    /// How this accesses memory through its first operand, if it does.
    #[inline]
    pub fn access(&self) -> Option<Access> {
        match self {
            Self::Load(access) | Self::Store(access) | Self::AtomicRmw(_, access) | Self::CmpXchg { access, .. } => {
                Some(*access)
            }
            _ => None,
        }
    }

    /// Whether it accesses memory atomically, through a pointer or through a buffer's descriptor.
    pub fn is_atomic(&self) -> bool {
        let Self::Intrinsic(intrinsic) = self else { return self.access().is_some_and(|it| it.atomic.is_some()) };
        intrinsic
            .buffer_access()
            .is_some_and(|it| matches!(it.action, BufferAction::Update(_) | BufferAction::CompareSwap))
    }
}

/// The definition of a value.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    /// The operation.
    pub op: Op,
    /// The result's type.
    pub ty: Type,
    /// The operands.
    pub args: SmallVec<[Value; 4]>,
    /// Promises and permissions.
    pub flags: Flags,
}

/// The derived one would copy the operands one by one.
impl Clone for Inst {
    #[inline]
    fn clone(&self) -> Self {
        Self { flags: self.flags, ..Self::new(self.op.clone(), self.ty, &self.args) }
    }
}

impl Inst {
    /// An instruction without flags.
    #[inline]
    pub fn new(op: Op, ty: Type, args: &[Value]) -> Self {
        // `from_slice` would call `memcpy`.
        let args = match *args {
            [a] => SmallVec::from_buf_and_len([a; 4], 1),
            [a, b] => SmallVec::from_buf_and_len([a, b, b, b], 2),
            [] => SmallVec::new(),
            _ => SmallVec::from_slice(args),
        };
        Self { op, ty, args, flags: Flags::empty() }
    }

    /// A PHI's predecessors with their values; nothing for any other instruction.
    #[inline]
    pub fn incoming(&self) -> impl Iterator<Item = (Block, Value)> + '_ {
        let blocks = match &self.op {
            Op::Phi(blocks) => blocks.as_slice(),
            _ => &[],
        };
        blocks.iter().copied().zip(self.args.iter().copied())
    }

    /// Adds a predecessor to a PHI.
    pub fn add_incoming(&mut self, block: Block, value: Value) {
        let Op::Phi(blocks) = &mut self.op else { panic!("only a PHI has incoming values") };
        blocks.push(block);
        self.args.push(value);
    }

    /// Removes a predecessor from a PHI, and returns the value that came from it.
    pub fn remove_incoming(&mut self, block: Block) -> Option<Value> {
        let Op::Phi(blocks) = &mut self.op else { return None };
        let position = blocks.iter().position(|&listed| listed == block)?;
        blocks.remove(position);
        Some(self.args.remove(position))
    }
}
