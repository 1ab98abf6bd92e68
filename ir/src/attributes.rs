//! The attributes that change what a function means or how it is called.

use crate::{Bits, Type};

/// How a function is entered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CallingConvention {
    /// A plain function: `ccc`.
    #[default]
    C,
    /// `fastcc`, which passes values as `ccc` does.
    Fast,
    /// `coldcc`, which does so too.
    Cold,
    /// `amdgpu_gfx`, with which shaders call functions.
    Gfx,
    /// `amdgpu_kernel` or `spir_kernel`
    Kernel,
    /// `amdgpu_ps`
    PixelShader,
    /// `amdgpu_vs`
    VertexShader,
    /// `amdgpu_cs`
    ComputeShader,
}

impl CallingConvention {
    /// Whether this is one of the shader conventions.
    pub fn is_shader(self) -> bool {
        matches!(self, Self::PixelShader | Self::VertexShader | Self::ComputeShader)
    }

    /// Whether it is a shader's, or that of the functions which shaders call. llc takes neither for HSA.
    pub fn is_graphics(self) -> bool {
        self.is_shader() || self == Self::Gfx
    }

    /// Whether other functions may call this one.
    pub fn is_callable(self) -> bool {
        matches!(self, Self::C | Self::Fast | Self::Cold | Self::Gfx)
    }
}

/// What fills a register above a narrow integer argument or result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Extension {
    /// Anything.
    #[default]
    None,
    /// `zeroext`
    Zero,
    /// `signext`
    Sign,
}

/// A pointer parameter that stands for the memory behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Indirect {
    /// `byval`: the callee gets a copy of its own.
    ByValue(Type),
    /// `byref`: in a kernel, the value lies in the kernel argument segment.
    ByReference(Type),
    /// `sret`: the callee writes its result there.
    StructReturn(Type),
}

/// The integers from `start` up to but not including `end`, wrapping around.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ValueRange {
    /// The first value inside.
    pub start: Bits,
    /// The first value outside.
    pub end: Bits,
}

/// Facts stated about a parameter, a result, or (as metadata) a loaded value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ValueAttributes {
    /// `inreg`: passed in SGPRs, and the same in every lane.
    pub in_reg: bool,
    /// `zeroext` or `signext`.
    pub extension: Extension,
    /// `noundef`
    pub no_undef: bool,
    /// `noalias`
    pub no_alias: bool,
    /// `nonnull`
    pub non_null: bool,
    /// `readonly` or `readnone`: nothing is written through this pointer.
    pub read_only: bool,
    /// `writeonly` or `readnone`: nothing is read through this pointer.
    pub write_only: bool,
    /// `align`, in bytes.
    pub align: Option<u64>,
    /// `dereferenceable`, in bytes.
    pub dereferenceable: u64,
    /// `dereferenceable_or_null`, in bytes.
    pub dereferenceable_or_null: u64,
    /// `returned`: the function returns this parameter.
    pub returned: bool,
    /// `range`: a value outside all of these is poison. Empty if there is no limit.
    pub ranges: Vec<ValueRange>,
    /// `nofpclass`, with the bits of `llvm.is.fpclass`: a value in one of these classes is poison.
    pub excluded_float_classes: u16,
    /// `byval`, `byref` or `sret`.
    pub indirect: Option<Indirect>,
}

/// What happens to denormal numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DenormalKind {
    /// They are kept.
    #[default]
    Ieee,
    /// They become a zero of the same sign.
    PreserveSign,
    /// They become `+0.0`.
    PositiveZero,
    /// The caller's mode decides.
    Dynamic,
}

/// The treatment of denormal results and operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DenormalMode {
    /// For results.
    pub output: DenormalKind,
    /// For operands.
    pub input: DenormalKind,
}

/// The floating-point environment that a function runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatMode {
    /// For `float`.
    pub single_denormals: DenormalMode,
    /// For the other formats.
    pub other_denormals: DenormalMode,
    /// `amdgpu-ieee`: whether signalling NaNs are honoured. Off by default in shaders only.
    pub ieee: bool,
    /// `amdgpu-dx10-clamp`: whether clamping turns a NaN into zero.
    pub dx10_clamp: bool,
}

impl FloatMode {
    /// The mode of a function without attributes.
    pub(crate) fn default_for(convention: CallingConvention) -> Self {
        let keep = DenormalMode::default();
        Self { single_denormals: keep, other_denormals: keep, ieee: !convention.is_shader(), dx10_clamp: true }
    }
}

/// What a function says about being inlined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Inlining {
    /// The compiler decides.
    #[default]
    Allowed,
    /// `alwaysinline`
    Always,
    /// `noinline`
    Never,
}

/// A function's attributes. Those such as `"no-nans-fp-math"` are read as flags on its instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionAttributes {
    /// The floating-point environment.
    pub float_mode: FloatMode,
    /// `alwaysinline` or `noinline`.
    pub inlining: Inlining,
    /// `target-cpu`, or else the chip that the triple names.
    pub target_cpu: Option<String>,
    /// `!reqd_work_group_size`
    pub required_group_size: Option<[u32; 3]>,
    /// `amdgpu-flat-work-group-size`: the least and greatest number of work-items in a group.
    pub group_size_range: Option<(u32, u32)>,
    /// Every other string attribute, as key and value, in the order read.
    pub strings: Vec<(String, String)>,
}

impl FunctionAttributes {
    /// The attributes of a function that states none.
    pub(crate) fn default_for(convention: CallingConvention) -> Self {
        Self {
            float_mode: FloatMode::default_for(convention),
            inlining: Inlining::Allowed,
            target_cpu: None,
            required_group_size: None,
            group_size_range: None,
            strings: Vec::new(),
        }
    }

    /// The value of one of [`Self::strings`].
    pub fn string(&self, key: &str) -> Option<&str> {
        self.strings.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}
