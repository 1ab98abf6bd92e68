//! The compact form in which the fast path runs a stretch.

use crate::vector::Adjustment;
use crate::wave::{SCALARS, Wave};

/// What an operation does. In the vector ones `a` is the accumulator, and `b`, `c` and `d` are the other rows. The
/// result goes to the target and stays in the accumulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OpKind {
    /// Has no inline form: the step's action runs.
    Step,
    /// Fills row `b` with the first scalar.
    Broadcast,
    /// Selects a field of `a`, applies `abs` and `neg`, and leaves that in row `b` too.
    Adjust,
    /// Starts the next round of a loop if SCC is `repeats_on`. The target is the number of steps in a round.
    Repeat,
    /// The same after adding `stride` to the SGPR `counter`, and then `ScalarLess` or `ScalarEqual`.
    LessAndRepeat,
    EqualAndRepeat,

    ScalarMove,
    ScalarAddSigned,
    ScalarAddUnsigned,
    ScalarAddWithCarry,
    ScalarLess,
    ScalarEqual,

    Move,
    Add,
    Sub,
    /// `b - a`
    SubFrom,
    Mul,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Add3,
    /// `(a ^ b) + c`
    XorAdd,
    /// `(a << b) + c`
    ShiftAdd,
    /// `a << b | c`
    ShiftOr,
    /// `a & b | c`
    AndOr,
    /// `a * b + (d:c)` in 64 bits, with a carry out.
    MulAddWide,
    /// `a + b`, with a carry out.
    AddCarryOut,
    /// The same with a carry in.
    AddCarryInOut,
    /// `b` in the lanes of the mask, and `a` in the others.
    Select,
    /// These three write only a mask. Both sides are first flipped by the first scalar, which is 0 or the sign bit.
    Less,
    Greater,
    Equal,

    FloatAdd,
    FloatSub,
    FloatSubFrom,
    FloatMul,
    /// `a * b + c`
    FloatMulAdd,
    /// `b * c + a`
    FloatAddProduct,
}

impl OpKind {
    /// A number for it, and for whether it loads the accumulator first. One jump then decides both.
    pub(super) const fn code(self, reloads: bool) -> u8 {
        2 * self as u8 + reloads as u8
    }
}

/// A step, one part of a VOPD, or a source that one of those needs. A hint has none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Op {
    pub(super) kind: OpKind,
    /// The accumulator must first be loaded. If not, the operation before has left row `a` in it.
    pub(super) reloads: bool,
    /// See [`OpKind::code`].
    pub(super) code: u8,
    /// Turns a condition, or the mask that is read, into its opposite.
    pub(super) inverts: bool,
    /// The VGPR or SGPR of the result.
    pub(super) target: u8,
    /// The rows `a` to `d`. An operation that does not use the accumulator still says which row is in it.
    pub(super) rows: [u16; 4],
    /// The first SGPR of the mask that is read, and of that which is written.
    pub(super) mask_in: u8,
    pub(super) mask_out: Option<u8>,
    pub(super) scalars: [Dword; 2],
    pub(super) adjustment: Adjustment,
    /// For the end of a loop: see [`OpKind::Repeat`] and those after it.
    pub(super) repeats_on: bool,
    pub(super) counter: u8,
    pub(super) stride: u32,
    pub(super) step: u32,
    /// The part of a VOPD, if its parts run on their own.
    pub(super) part: Option<bool>,
}

/// An SGPR or a constant, in a form that is read without a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Dword {
    sgpr: u8,
    /// All ones to take the SGPR.
    taken: u32,
    pub(super) flip: u32,
}

impl Dword {
    pub(super) fn of_sgpr(sgpr: usize) -> Self {
        Self { sgpr: sgpr as u8, taken: u32::MAX, flip: 0 }
    }

    pub(super) fn constant(bits: u32) -> Self {
        Self { flip: bits, ..Self::default() }
    }

    pub(super) fn flipped(self, bits: u32) -> Self {
        Self { flip: self.flip ^ bits, ..self }
    }

    pub(super) fn sgpr(self) -> Option<u8> {
        (self.taken != 0).then_some(self.sgpr)
    }

    #[inline(always)]
    pub(super) fn read(self, wave: &Wave) -> u32 {
        wave.sgprs[usize::from(self.sgpr) % SCALARS] & self.taken ^ self.flip
    }
}
