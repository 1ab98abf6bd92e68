//! The low-level types of generic registers, such as `s32`, `p1` and `<2 x s16>`. Newer releases also write
//! `i32` and `f32`.

use crate::op::Value;

/// The most bits in a value.
const MAX_BITS: u32 = 255 * 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ty {
    /// The elements, which lie packed, and the bits of each.
    pub(crate) count: u32,
    pub(crate) bits: u32,
    /// The address space of a pointer.
    pub(crate) space: Option<u32>,
}

impl Ty {
    pub(crate) const BIT: Self = Self::scalar(1);

    pub(crate) const fn scalar(bits: u32) -> Self {
        Self { count: 1, bits, space: None }
    }

    pub(crate) fn total_bits(self) -> u32 {
        self.count * self.bits
    }

    pub(crate) fn read(text: &str) -> Option<Self> {
        let vector = text.strip_prefix('<').and_then(|it| it.strip_suffix('>')?.split_once(" x "));
        let (count, element) = vector.unwrap_or(("1", text));
        let (kind, number) = element.split_at_checked(1)?;
        let (count, number): (u32, u32) = (count.parse().ok()?, number.parse().ok()?);
        let bits = match (kind, number) {
            ("s" | "i" | "f", bits) => bits,
            ("p", 2 | 3 | 5 | 6) => 32,
            ("p", 7) => 160,
            ("p", 8) => 128,
            ("p", 9) => 192,
            ("p", _) => 64,
            _ => return None,
        };
        let space = (kind == "p").then_some(number);
        (1..=MAX_BITS).contains(&count.checked_mul(bits)?).then_some(Self { count, bits, space })
    }

    /// The type that a memory operand such as `(volatile load (s8) from %ir.p)` names.
    pub(super) fn in_memory(operand: &str) -> Option<Self> {
        operand.split(" (").skip(1).find_map(|rest| Self::read(rest.split_once(')')?.0))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Typed {
    pub(crate) value: Value,
    pub(crate) ty: Ty,
    /// Whether it is an `s1` that is kept as a lane mask.
    pub(crate) is_mask: bool,
}

impl Typed {
    pub(super) fn bit(value: Value, is_mask: bool) -> Self {
        Self { value, ty: Ty::BIT, is_mask }
    }

    pub(super) fn constant(value: i64, bits: u32) -> Self {
        Self { value: Value::Constant(value), ty: Ty::scalar(bits), is_mask: false }
    }
}
