//! What to run and how: the inputs of a launch or a call.

use wavediff_isa::{Chip, Features};

use crate::{Garbage, Lanes};

/// Settings that launches and calls share.
///
/// Start from the default, and set what differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The most instructions that one wave may run.
    pub steps: u64,
    /// What unwritten registers, LDS and scratch hold.
    pub garbage: Garbage,
    /// Which of their allowed results approximate instructions give.
    pub approximation: Approximation,
    /// Whether to look for races between waves, on LDS and on global memory. No program needs this off.
    pub lds_races: bool,
    /// If off, every instruction is checked and run by itself, through all its stages. That is slower, and gives the
    /// same results.
    pub fast_paths: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            steps: 10_000_000,
            garbage: Garbage::seeded(0),
            approximation: Approximation::Nearest,
            lds_races: true,
            fast_paths: true,
        }
    }
}

/// A choice among the results that the hardware may give for `v_rcp_f32`, `v_sqrt_f64` and their kin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Approximation {
    /// The correctly rounded result.
    #[default]
    Nearest,
    /// The allowed result of least magnitude.
    Low,
    /// The allowed result of greatest magnitude.
    High,
    /// The correctly rounded result. What no document settles, such as the order of a dot product's terms, is as
    /// under `Low`.
    NearestReadAsLow,
    /// The same, with what no document settles as under `High`.
    NearestReadAsHigh,
}

impl Approximation {
    /// `Nearest`, `Low` or `High`: the reading of what no document settles.
    #[inline]
    pub(crate) fn reading(self) -> Self {
        match self {
            Self::NearestReadAsLow => Self::Low,
            Self::NearestReadAsHigh => Self::High,
            other => other,
        }
    }
}

/// Bytes that LDS holds at the start, in place of garbage.
#[derive(Clone, Copy, Debug, Default)]
pub struct LdsContents<'a> {
    /// The LDS address of the first byte.
    pub address: u32,
    /// The bytes. Those past the end of the allocation are dropped.
    pub bytes: &'a [u8],
}

/// A kernel launch. The emulator builds the rest from the descriptor and the metadata.
///
/// Start from [`Launch::new`], and set what differs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Launch<'a> {
    /// The work-items in each dimension. The last group of a dimension may be partial.
    pub grid: [u32; 3],
    /// The size of a work-group, at most 1,024 work-items in all.
    pub block: [u32; 3],
    /// The explicit arguments, laid out as [`Kernel::arguments`](crate::Kernel::arguments) says. The emulator adds
    /// the hidden ones.
    pub arguments: &'a [u8],
    /// The bytes of LDS to allocate after the kernel's own [`lds_bytes`](crate::Kernel::lds_bytes).
    pub dynamic_lds: u32,
    /// What each group's LDS holds at its start.
    pub lds: LdsContents<'a>,
    /// Limits, garbage and approximations.
    pub options: Options,
    /// The order of groups and waves.
    pub schedule: Schedule,
    /// The plain loads and stores that stand for atomic ones. Machine code does not mark them, and they race on purpose:
    /// [reversing](crate::Emulator::reverse_races) such a race gives another run that is just as right, so these keep
    /// their order. A loop that polls ends either way.
    pub atomics: &'a [AtomicValue],
    /// Runs only the groups with these numbers, counted x fastest. See [`Memory::absorb`](crate::Memory::absorb).
    pub groups: Option<&'a std::ops::Range<u64>>,
}

/// An order of groups and waves. Each wave runs until it ends, reaches a barrier or waits in a loop for another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Schedule {
    /// Groups, and the waves of each, go by rising number.
    #[default]
    Forward,
    /// Waves go by falling number, and so do each eight groups.
    Reverse,
    /// As forward, but the first wave in which one lane changes a word atomically rests after each such update, so that
    /// others find its lock taken.
    Contended,
}

/// A value that a wave loads or stores atomically. It is known by its bits, since a compiler picks the addresses in LDS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AtomicValue {
    /// The work-group's id.
    pub group: [u32; 3],
    /// The wave's number in its group.
    pub wave: u32,
    /// Whether it lies in LDS, and not in global memory.
    pub in_lds: bool,
    /// Whether it is stored, and not loaded.
    pub is_stored: bool,
    /// Whether it is read by a load or an update that must come after all earlier writes to its word.
    pub is_ordered: bool,
    /// With none, it stands for any value.
    pub bits: Option<u64>,
}

impl<'a> Launch<'a> {
    /// A launch that adds no LDS, under the default options.
    pub fn new(grid: [u32; 3], block: [u32; 3], arguments: &'a [u8]) -> Self {
        let (lds, options, schedule) = Default::default();
        Self { grid, block, arguments, dynamic_lds: 0, lds, options, schedule, atomics: &[], groups: None }
    }
}

/// How a function that is not a kernel is entered and left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Convention {
    /// LLVM's default, `fastcc` and `coldcc`: returns to `s[30:31]`, with the stack pointer in `s32`.
    #[default]
    Plain,
    /// `amdgpu_gfx`: as `Plain`, but it gets no implicit inputs and saves other SGPRs.
    Gfx {
        /// How many VGPRs hold its result. It need not save these.
        result_vgprs: u8,
    },
    /// `amdgpu_ps`, `amdgpu_vs`, `amdgpu_cs` and kin: ends at `s_endpgm` or after its last instruction, and saves
    /// nothing. The SGPR after the last one given receives the scratch wave offset.
    Shader,
    /// A shader that returns a value. The code that takes it follows, so this one must not end the wave.
    ShaderWithResult,
}

impl Convention {
    pub(crate) fn is_shader(self) -> bool {
        matches!(self, Self::Shader | Self::ShaderWithResult)
    }
}

/// A call of a function or shader on one wave. Registers that are neither given nor set by the convention hold
/// garbage.
///
/// Start from the default, and set what differs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Call<'a> {
    /// The calling convention.
    pub convention: Convention,
    /// SGPR numbers and their contents. These override the convention's implicit inputs.
    pub sgprs: &'a [(u8, u32)],
    /// VGPR numbers and their contents, in all lanes.
    pub vgprs: &'a [(u8, Lanes)],
    /// For each lane from 0, the bytes of its stack arguments, which start at the stack pointer.
    pub stack: &'a [Vec<u8>],
    /// For each lane from 0, its private memory from address 0: what pointer arguments point to. The stack follows.
    pub private: &'a [Vec<u8>],
    /// The size of LDS.
    pub lds_bytes: u32,
    /// What LDS holds at the start.
    pub lds: LdsContents<'a>,
    /// The lanes that make the call. Bits beyond the size of the wave are ignored.
    pub exec: u64,
    /// The grid that the implicit inputs describe. The wave is the first of its first group.
    pub grid: [u32; 3],
    /// The work-group size that the implicit inputs describe.
    pub block: [u32; 3],
    /// Whether the caller's group stays on one compute unit, on a chip where it might spread over two.
    pub cu_mode: bool,
    /// The floating-point mode at entry.
    pub mode: FloatMode,
    /// Limits, garbage and approximations.
    pub options: Options,
}

impl Default for Call<'_> {
    fn default() -> Self {
        Self {
            convention: Convention::Plain,
            sgprs: &[],
            vgprs: &[],
            stack: &[],
            private: &[],
            lds_bytes: 1 << 16,
            lds: LdsContents::default(),
            exec: u64::MAX,
            grid: [64, 1, 1],
            block: [64, 1, 1],
            cu_mode: false,
            mode: FloatMode::default(),
            options: Options::default(),
        }
    }
}

/// A rounding direction, in the order of the MODE register's encoding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// To nearest, ties to even.
    #[default]
    NearestEven,
    /// Toward positive infinity.
    Up,
    /// Toward negative infinity.
    Down,
    /// Toward zero.
    TowardZero,
}

/// Whether denormal numbers are kept, or flushed to a zero of the same sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Denormals {
    /// Operands are kept.
    pub inputs: bool,
    /// Results are kept.
    pub outputs: bool,
}

impl Denormals {
    /// Operands and results are kept.
    pub const KEEP: Self = Self { inputs: true, outputs: true };
    /// Operands and results are flushed.
    pub const FLUSH: Self = Self { inputs: false, outputs: false };
}

/// The floating-point fields of the MODE register. The default is that of kernels; shaders have `ieee` off. gfx12 has
/// neither `ieee` nor `dx10_clamp`, and ignores them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatMode {
    /// Rounding of f32 results.
    pub rounding_f32: Rounding,
    /// Rounding of f16 and f64 results.
    pub rounding_f16_f64: Rounding,
    /// Denormal f32 numbers.
    pub denormals_f32: Denormals,
    /// Denormal f16 and f64 numbers.
    pub denormals_f16_f64: Denormals,
    /// The clamp modifier turns NaN into zero.
    pub dx10_clamp: bool,
    /// Minimum and maximum quiet signalling NaNs, and output multipliers are ignored.
    pub ieee: bool,
    /// `FP16_OVFL`: an f16 or 8-bit result that is too large becomes the largest number.
    pub clamps_overflow: bool,
}

impl Default for FloatMode {
    #[inline]
    fn default() -> Self {
        Self::from_bits(0x3f0)
    }
}

impl FloatMode {
    /// Reads bits 0 to 9 and 23 of the MODE register.
    #[inline]
    pub(crate) fn from_bits(bits: u32) -> Self {
        const ROUNDINGS: [Rounding; 4] = [Rounding::NearestEven, Rounding::Up, Rounding::Down, Rounding::TowardZero];
        let bit = |index: u32| bits >> index & 1 != 0;
        Self {
            rounding_f32: ROUNDINGS[bits as usize & 3],
            rounding_f16_f64: ROUNDINGS[bits as usize >> 2 & 3],
            denormals_f32: Denormals { inputs: bit(4), outputs: bit(5) },
            denormals_f16_f64: Denormals { inputs: bit(6), outputs: bit(7) },
            dx10_clamp: bit(8),
            ieee: bit(9),
            clamps_overflow: bit(23),
        }
    }

    /// The mode that a chip is in when it is asked for this one. Without the IEEE and DX10-clamp bits, it acts as if
    /// the first were off and the second on.
    pub(crate) fn on(self, chip: Chip) -> Self {
        if chip.has_feature(Features::NO_IEEE_MODE) { Self { ieee: false, dx10_clamp: true, ..self } } else { self }
    }

    /// Whether it leaves floats as the host computes them: rounded to nearest, and with denormals kept.
    #[inline]
    pub(crate) fn is_neutral(self) -> bool {
        Self { dx10_clamp: true, ieee: true, ..self } == Self::default()
    }

    /// Bits 0 to 9 and 23 of the MODE register.
    pub(crate) fn bits(self) -> u32 {
        let Self { denormals_f32: single, denormals_f16_f64: others, .. } = self;
        let flags = [single.inputs, single.outputs, others.inputs, others.outputs, self.dx10_clamp, self.ieee];
        let flags = flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u32::from(flag));
        u32::from(self.clamps_overflow) << 23
            | flags << 4
            | (self.rounding_f16_f64 as u32) << 2
            | self.rounding_f32 as u32
    }
}
