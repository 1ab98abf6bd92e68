//! The types that each intrinsic takes and gives. They are those of LLVM 22, but `llvm.amdgcn` arithmetic is held to
//! the scalars that a chip can select.

use smallvec::SmallVec;

use crate::{AddressSpace, FloatKind, Function, Inst, Intrinsic, MatrixShape, Scalar, Shape, Type};

/// A set of types.
#[derive(Clone, Copy)]
enum Class {
    Int,
    Float,
    Pointer,
    ScalarInt,
    ScalarFloat,
    ScalarPointer,
    Resource,
    IntVector,
    FloatVector,
    Word,
    Leaf,
}

impl Class {
    fn contains(self, ty: Type) -> bool {
        let vector = matches!(ty, Type::Vector(..));
        match self {
            Self::Int => ty.is_int(),
            Self::Float => ty.is_float(),
            Self::Pointer => ty.is_pointer(),
            Self::ScalarInt => ty.is_int() && !vector,
            Self::ScalarFloat => ty.is_float() && !vector,
            Self::ScalarPointer => ty.is_pointer() && !vector,
            Self::Resource => ty == Type::ptr(AddressSpace::BufferResource),
            Self::IntVector => ty.is_int() && vector,
            Self::FloatVector => ty.is_float() && vector,
            Self::Word => ty == Type::I32 || ty == Type::I64,
            Self::Leaf => ty.element().is_some(),
        }
    }
}

/// A result or parameter. A number refers to another slot, counting results first.
#[derive(Clone, Copy)]
enum Slot {
    Is(Type),
    /// A constant.
    Immediate(Type),
    /// Overloaded, so that its type is part of the name.
    Any(Class),
    /// Overloaded, with as many elements as another slot.
    Shaped(Class, usize),
    Like(usize),
    BoolLike(usize),
    ElementOf(usize),
    /// A matrix product's A or B.
    Factor,
    /// Its C or D.
    Sum,
}

/// The results, of which two make a struct, and the parameters.
fn signature(intrinsic: Intrinsic) -> (&'static [Slot], &'static [Slot]) {
    use {Class::*, Intrinsic as I, Slot::*};
    const SAME: Slot = Like(0);
    const BOOL: Slot = Is(Type::I1);
    const I8: Slot = Is(Type::I8);
    const I16: Slot = Is(Type::I16);
    const I32: Slot = Is(Type::I32);
    const I64: Slot = Is(Type::I64);
    const F32: Slot = Is(Type::F32);
    const FLAG: Slot = Immediate(Type::I1);
    const IMM: Slot = Immediate(Type::I32);
    const V2I16: Slot = Is(Type::Vector(Scalar::Int(16), 2));
    const V4I32: Slot = Is(Type::Vector(Scalar::Int(32), 4));
    const V2F16: Slot = Is(Type::Vector(Scalar::Float(FloatKind::Half), 2));
    const FLAT: Slot = Is(Type::ptr(AddressSpace::Flat));
    const CONSTANT: Slot = Is(Type::ptr(AddressSpace::Constant));
    const RESOURCE: Slot = Is(Type::ptr(AddressSpace::BufferResource));
    match intrinsic {
        I::Abs | I::Ctlz | I::Cttz => (&[Any(Int)], &[SAME, FLAG]),
        I::CtPop | I::BSwap | I::BitReverse => (&[Any(Int)], &[SAME]),
        I::SMin | I::SMax | I::UMin | I::UMax | I::Expect => (&[Any(Int)], &[SAME, SAME]),
        I::SAddSat | I::UAddSat | I::SSubSat | I::USubSat | I::SShlSat | I::UShlSat => (&[Any(Int)], &[SAME, SAME]),
        I::SCmp | I::UCmp => (&[Any(Int)], &[Shaped(Int, 0), Like(1)]),
        I::FShl | I::FShr => (&[Any(Int)], &[SAME, SAME, SAME]),
        I::SAddOverflow | I::UAddOverflow | I::SSubOverflow | I::USubOverflow | I::SMulOverflow | I::UMulOverflow => {
            (&[Any(Int), BoolLike(0)], &[SAME, SAME])
        }
        I::PtrMask => (&[Any(Pointer)], &[SAME, Shaped(Int, 0)]),
        I::ReduceAdd | I::ReduceMul | I::ReduceAnd | I::ReduceOr | I::ReduceXor => (&[ElementOf(1)], &[Any(IntVector)]),
        I::ReduceSMin | I::ReduceSMax | I::ReduceUMin | I::ReduceUMax => (&[ElementOf(1)], &[Any(IntVector)]),
        I::ReduceFAdd | I::ReduceFMul => (&[ElementOf(2)], &[SAME, Any(FloatVector)]),
        I::ReduceFMin | I::ReduceFMax => (&[ElementOf(1)], &[Any(FloatVector)]),
        I::FAbs | I::Canonicalize | I::Sqrt | I::Floor | I::Ceil | I::Trunc => (&[Any(Float)], &[SAME]),
        I::Rint | I::NearbyInt | I::Round | I::RoundEven => (&[Any(Float)], &[SAME]),
        I::Exp | I::Exp2 | I::Log | I::Log2 | I::Log10 | I::Sin | I::Cos => (&[Any(Float)], &[SAME]),
        I::CopySign | I::MinNum | I::MaxNum | I::Minimum | I::Maximum => (&[Any(Float)], &[SAME, SAME]),
        I::MinimumNum | I::MaximumNum => (&[Any(Float)], &[SAME, SAME]),
        I::Fma | I::FMulAdd => (&[Any(Float)], &[SAME, SAME, SAME]),
        I::Ldexp => (&[Any(Float)], &[SAME, Shaped(Int, 0)]),
        I::Frexp => (&[Any(Float), Shaped(Int, 0)], &[SAME]),
        I::IsFpClass => (&[BoolLike(1)], &[Any(Float), IMM]),
        I::FpToSiSat | I::FpToUiSat => (&[Any(Int)], &[Shaped(Float, 0)]),
        I::MemCpy | I::MemMove => (&[], &[Any(ScalarPointer), Any(ScalarPointer), Any(ScalarInt), FLAG]),
        I::MemSet => (&[], &[Any(ScalarPointer), I8, Any(ScalarInt), FLAG]),
        I::LifetimeStart | I::LifetimeEnd => (&[], &[Any(ScalarPointer)]),
        I::Assume => (&[], &[BOOL]),
        I::Trap | I::Barrier | I::WaveBarrier => (&[], &[]),
        I::WorkItemIdX | I::WorkItemIdY | I::WorkItemIdZ | I::WavefrontSize => (&[I32], &[]),
        I::WorkGroupIdX | I::WorkGroupIdY | I::WorkGroupIdZ => (&[I32], &[]),
        I::DispatchPtr | I::ImplicitArgPtr | I::KernargSegmentPtr => (&[CONSTANT], &[]),
        I::IsShared | I::IsPrivate => (&[BOOL], &[FLAT]),
        I::Ubfe | I::Sbfe => (&[Any(Word)], &[SAME, I32, I32]),
        I::Sffbh => (&[Any(Word)], &[SAME]),
        I::Perm | I::AlignByte | I::Lerp | I::SadU8 | I::SadHiU8 | I::SadU16 | I::MsadU8 => (&[I32], &[I32, I32, I32]),
        I::MulU24 | I::MulI24 => (&[Any(Word)], &[I32, I32]),
        I::MulHiU24 | I::MulHiI24 | I::MbcntLo | I::MbcntHi | I::DsPermute | I::DsBPermute => (&[I32], &[I32, I32]),
        I::SDot2 | I::UDot2 => (&[I32], &[V2I16, V2I16, I32, FLAG]),
        I::SDot4 | I::UDot4 | I::SDot8 | I::UDot8 => (&[I32], &[I32, I32, I32, FLAG]),
        I::Rcp | I::Rsq | I::NativeSqrt | I::NativeExp2 | I::NativeLog2 => (&[Any(ScalarFloat)], &[SAME]),
        I::NativeSin | I::NativeCos | I::Fract | I::FrexpMant => (&[Any(ScalarFloat)], &[SAME]),
        I::FrexpExp => (&[Any(ScalarInt)], &[Any(ScalarFloat)]),
        I::FMed3 => (&[Any(ScalarFloat)], &[SAME, SAME, SAME]),
        I::Class => (&[BOOL], &[Any(ScalarFloat), I32]),
        I::CvtPkRtz => (&[V2F16], &[F32, F32]),
        I::Ballot => (&[Any(Word)], &[BOOL]),
        I::ReadFirstLane | I::StrictWwm => (&[Any(Leaf)], &[SAME]),
        I::ReadLane => (&[Any(Leaf)], &[SAME, I32]),
        I::WriteLane => (&[Any(Leaf)], &[SAME, I32, SAME]),
        I::UpdateDpp => (&[Any(Leaf)], &[SAME, SAME, IMM, IMM, IMM, FLAG]),
        I::MovDpp => (&[Any(Leaf)], &[SAME, IMM, IMM, IMM, FLAG]),
        I::DsSwizzle => (&[I32], &[I32, IMM]),
        I::SetInactive => (&[Any(Leaf)], &[SAME, SAME]),
        I::WaveReduceAdd | I::WaveReduceSub | I::WaveReduceAnd | I::WaveReduceOr => (&[Any(Word)], &[SAME, IMM]),
        I::WaveReduceXor | I::WaveReduceMin | I::WaveReduceMax => (&[Any(Word)], &[SAME, IMM]),
        I::WaveReduceUMin | I::WaveReduceUMax => (&[Any(Word)], &[SAME, IMM]),
        I::MakeBufferRsrc => (&[Any(Resource)], &[Any(ScalarPointer), I16, I64, I32]),
        I::RawBufferLoad => (&[Any(Leaf)], &[V4I32, I32, I32, IMM]),
        I::RawBufferStore => (&[], &[Any(Leaf), V4I32, I32, I32, IMM]),
        I::RawPtrBufferLoad => (&[Any(Leaf)], &[RESOURCE, I32, I32, IMM]),
        I::RawPtrBufferStore => (&[], &[Any(Leaf), RESOURCE, I32, I32, IMM]),
        I::Mfma32x1F32
        | I::Mfma16x1F32
        | I::Mfma4x1F32
        | I::Mfma32x2F32
        | I::Mfma16x4F32
        | I::Mfma32x4F16
        | I::Mfma16x4F16
        | I::Mfma4x4F16
        | I::Mfma32x8F16
        | I::Mfma16x16F16
        | I::Mfma32x16F16
        | I::Mfma16x32F16
        | I::Mfma32x4Bf16
        | I::Mfma16x4Bf16
        | I::Mfma4x4Bf16
        | I::Mfma32x8Bf16
        | I::Mfma16x16Bf16
        | I::Mfma32x16Bf16
        | I::Mfma16x32Bf16
        | I::Mfma32x4I8
        | I::Mfma16x4I8
        | I::Mfma4x4I8
        | I::Mfma32x8I8
        | I::Mfma16x16I8
        | I::Mfma32x16I8
        | I::Mfma16x32I8
        | I::Mfma32x32I8
        | I::Mfma16x64I8 => (&[Sum], &[Factor, Factor, Sum, IMM, IMM, IMM]),
    }
}

/// Each slot of a call with its type, if the numbers of results and arguments are right.
fn slots(intrinsic: Intrinsic, function: &Function, call: &Inst) -> Option<SmallVec<[(Slot, Type); 8]>> {
    let (results, params) = signature(intrinsic);
    let result_types = match call.ty {
        Type::Void => &[],
        Type::Aggregate(aggregate) => match aggregate.shape() {
            Shape::Struct { fields, packed: false } if fields.len() > 1 => fields.as_slice(),
            _ => return None,
        },
        _ => std::slice::from_ref(&call.ty),
    };
    let types = result_types.iter().copied().chain(call.args.iter().map(|&arg| function[arg].ty));
    (results.len() == result_types.len() && params.len() == call.args.len())
        .then(|| results.iter().chain(params).copied().zip(types).collect())
}

impl Intrinsic {
    /// Whether a call has the right types, and constants where they are needed.
    pub(crate) fn accepts(self, function: &Function, call: &Inst) -> bool {
        let Some(slots) = slots(self, function, call) else { return false };
        let first_arg = slots.len() - call.args.len();
        let fits = |(index, &(slot, ty)): (usize, &(Slot, Type))| match slot {
            Slot::Is(wanted) => ty == wanted,
            Slot::Immediate(wanted) => ty == wanted && function.as_u64(call.args[index - first_arg]).is_some(),
            Slot::Any(class) => class.contains(ty),
            Slot::Shaped(class, other) => class.contains(ty) && ty.has_shape_of(slots[other].1),
            Slot::Like(other) => ty == slots[other].1,
            Slot::BoolLike(other) => ty == slots[other].1.with_element(Scalar::Int(1)),
            Slot::ElementOf(other) => Some(ty) == slots[other].1.element().map(Type::Scalar),
            Slot::Factor => Some(ty) == self.matrix_shape().map(MatrixShape::factor_type),
            Slot::Sum => Some(ty) == self.matrix_shape().map(MatrixShape::sum_type),
        };
        slots.iter().enumerate().all(fits)
            && match self {
                Self::BSwap => call.ty.element_bits().is_multiple_of(16),
                Self::SCmp | Self::UCmp => call.ty.element_bits() > 1,
                Self::PtrMask => call.ty.element_bits() == slots[2].1.element_bits(),
                _ => true,
            }
    }

    /// How many of the first arguments point to a block that it copies or fills.
    pub(crate) fn block_pointers(self) -> usize {
        match self {
            Self::MemCpy | Self::MemMove => 2,
            Self::MemSet => 1,
            _ => 0,
        }
    }

    /// The types that a call's name ends in.
    pub(crate) fn overloads(self, function: &Function, call: &Inst) -> SmallVec<[Type; 4]> {
        let slots = slots(self, function, call).unwrap_or_default();
        slots.iter().filter(|(slot, _)| matches!(slot, Slot::Any(_) | Slot::Shaped(..))).map(|slot| slot.1).collect()
    }
}
