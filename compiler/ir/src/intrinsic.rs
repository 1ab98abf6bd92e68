//! The table of intrinsics.

/// What an instruction does beyond computing a value from its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effects {
    /// Nothing: it may be moved, merged or removed.
    None,
    /// Each execution yields another object; it may be removed if unused.
    Allocates,
    /// The result depends on which lanes execute it together; it may be removed if unused.
    Convergent,
    /// It reads memory; it may be removed if unused.
    Reads,
    /// It may read or write memory or synchronize, and must stay where it is.
    Writes,
}

macro_rules! intrinsics {
    ($($variant:ident $name:literal $effects:ident,)*) => {
        /// An LLVM intrinsic, whatever types it is overloaded on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Intrinsic {
            $(#[doc = concat!("`llvm.", $name, "`")] $variant,)*
        }

        impl Intrinsic {
            /// Every intrinsic.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name without `llvm.` and without type suffixes.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// What a call does beyond computing a value.
            pub const fn effects(self) -> Effects {
                match self {
                    $(Self::$variant => Effects::$effects,)*
                }
            }
        }
    };
}

intrinsics! {
    Abs "abs" None,
    SMin "smin" None,
    SMax "smax" None,
    UMin "umin" None,
    UMax "umax" None,
    SCmp "scmp" None,
    UCmp "ucmp" None,
    CtPop "ctpop" None,
    Ctlz "ctlz" None,
    Cttz "cttz" None,
    BSwap "bswap" None,
    BitReverse "bitreverse" None,
    FShl "fshl" None,
    FShr "fshr" None,
    SAddSat "sadd.sat" None,
    UAddSat "uadd.sat" None,
    SSubSat "ssub.sat" None,
    USubSat "usub.sat" None,
    SShlSat "sshl.sat" None,
    UShlSat "ushl.sat" None,
    SAddOverflow "sadd.with.overflow" None,
    UAddOverflow "uadd.with.overflow" None,
    SSubOverflow "ssub.with.overflow" None,
    USubOverflow "usub.with.overflow" None,
    SMulOverflow "smul.with.overflow" None,
    UMulOverflow "umul.with.overflow" None,
    PtrMask "ptrmask" None,
    Expect "expect" None,
    ReduceAdd "vector.reduce.add" None,
    ReduceMul "vector.reduce.mul" None,
    ReduceAnd "vector.reduce.and" None,
    ReduceOr "vector.reduce.or" None,
    ReduceXor "vector.reduce.xor" None,
    ReduceSMin "vector.reduce.smin" None,
    ReduceSMax "vector.reduce.smax" None,
    ReduceUMin "vector.reduce.umin" None,
    ReduceUMax "vector.reduce.umax" None,
    ReduceFAdd "vector.reduce.fadd" None,
    ReduceFMul "vector.reduce.fmul" None,
    ReduceFMin "vector.reduce.fmin" None,
    ReduceFMax "vector.reduce.fmax" None,
    FAbs "fabs" None,
    CopySign "copysign" None,
    Canonicalize "canonicalize" None,
    MinNum "minnum" None,
    MaxNum "maxnum" None,
    Minimum "minimum" None,
    Maximum "maximum" None,
    MinimumNum "minimumnum" None,
    MaximumNum "maximumnum" None,
    Fma "fma" None,
    FMulAdd "fmuladd" None,
    Sqrt "sqrt" None,
    Floor "floor" None,
    Ceil "ceil" None,
    Trunc "trunc" None,
    Rint "rint" None,
    NearbyInt "nearbyint" None,
    Round "round" None,
    RoundEven "roundeven" None,
    Ldexp "ldexp" None,
    Frexp "frexp" None,
    IsFpClass "is.fpclass" None,
    FpToSiSat "fptosi.sat" None,
    FpToUiSat "fptoui.sat" None,
    Exp "exp" None,
    Exp2 "exp2" None,
    Log "log" None,
    Log2 "log2" None,
    Log10 "log10" None,
    Sin "sin" None,
    Cos "cos" None,
    MemCpy "memcpy" Writes,
    MemMove "memmove" Writes,
    MemSet "memset" Writes,
    LifetimeStart "lifetime.start" Writes,
    LifetimeEnd "lifetime.end" Writes,
    Assume "assume" Writes,
    Trap "trap" Writes,
    WorkItemIdX "amdgcn.workitem.id.x" None,
    WorkItemIdY "amdgcn.workitem.id.y" None,
    WorkItemIdZ "amdgcn.workitem.id.z" None,
    WorkGroupIdX "amdgcn.workgroup.id.x" None,
    WorkGroupIdY "amdgcn.workgroup.id.y" None,
    WorkGroupIdZ "amdgcn.workgroup.id.z" None,
    DispatchPtr "amdgcn.dispatch.ptr" None,
    ImplicitArgPtr "amdgcn.implicitarg.ptr" None,
    KernargSegmentPtr "amdgcn.kernarg.segment.ptr" None,
    WavefrontSize "amdgcn.wavefrontsize" None,
    IsShared "amdgcn.is.shared" None,
    IsPrivate "amdgcn.is.private" None,
    Barrier "amdgcn.s.barrier" Writes,
    WaveBarrier "amdgcn.wave.barrier" Writes,
    Ubfe "amdgcn.ubfe" None,
    Sbfe "amdgcn.sbfe" None,
    Sffbh "amdgcn.sffbh" None,
    Perm "amdgcn.perm" None,
    AlignByte "amdgcn.alignbyte" None,
    Lerp "amdgcn.lerp" None,
    SadU8 "amdgcn.sad.u8" None,
    SadHiU8 "amdgcn.sad.hi.u8" None,
    SadU16 "amdgcn.sad.u16" None,
    MsadU8 "amdgcn.msad.u8" None,
    MulU24 "amdgcn.mul.u24" None,
    MulI24 "amdgcn.mul.i24" None,
    MulHiU24 "amdgcn.mulhi.u24" None,
    MulHiI24 "amdgcn.mulhi.i24" None,
    SDot2 "amdgcn.sdot2" None,
    UDot2 "amdgcn.udot2" None,
    SDot4 "amdgcn.sdot4" None,
    UDot4 "amdgcn.udot4" None,
    SDot8 "amdgcn.sdot8" None,
    UDot8 "amdgcn.udot8" None,
    Rcp "amdgcn.rcp" None,
    Rsq "amdgcn.rsq" None,
    NativeSqrt "amdgcn.sqrt" None,
    NativeExp2 "amdgcn.exp2" None,
    NativeLog2 "amdgcn.log" None,
    NativeSin "amdgcn.sin" None,
    NativeCos "amdgcn.cos" None,
    Fract "amdgcn.fract" None,
    FrexpMant "amdgcn.frexp.mant" None,
    FrexpExp "amdgcn.frexp.exp" None,
    FMed3 "amdgcn.fmed3" None,
    Class "amdgcn.class" None,
    CvtPkRtz "amdgcn.cvt.pkrtz" None,
    MbcntLo "amdgcn.mbcnt.lo" None,
    MbcntHi "amdgcn.mbcnt.hi" None,
    Ballot "amdgcn.ballot" Convergent,
    ReadFirstLane "amdgcn.readfirstlane" Convergent,
    ReadLane "amdgcn.readlane" Convergent,
    WriteLane "amdgcn.writelane" Convergent,
    UpdateDpp "amdgcn.update.dpp" Convergent,
    MovDpp "amdgcn.mov.dpp" Convergent,
    DsPermute "amdgcn.ds.permute" Convergent,
    DsBPermute "amdgcn.ds.bpermute" Convergent,
    DsSwizzle "amdgcn.ds.swizzle" Convergent,
    SetInactive "amdgcn.set.inactive" Convergent,
    StrictWwm "amdgcn.strict.wwm" Convergent,
    WaveReduceAdd "amdgcn.wave.reduce.add" Convergent,
    WaveReduceSub "amdgcn.wave.reduce.sub" Convergent,
    WaveReduceAnd "amdgcn.wave.reduce.and" Convergent,
    WaveReduceOr "amdgcn.wave.reduce.or" Convergent,
    WaveReduceXor "amdgcn.wave.reduce.xor" Convergent,
    WaveReduceMin "amdgcn.wave.reduce.min" Convergent,
    WaveReduceMax "amdgcn.wave.reduce.max" Convergent,
    WaveReduceUMin "amdgcn.wave.reduce.umin" Convergent,
    WaveReduceUMax "amdgcn.wave.reduce.umax" Convergent,
    MakeBufferRsrc "amdgcn.make.buffer.rsrc" None,
    RawBufferLoad "amdgcn.raw.buffer.load" Reads,
    RawBufferStore "amdgcn.raw.buffer.store" Writes,
    RawPtrBufferLoad "amdgcn.raw.ptr.buffer.load" Reads,
    RawPtrBufferStore "amdgcn.raw.ptr.buffer.store" Writes,
}
