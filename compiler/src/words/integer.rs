//! Constructors for arithmetic on single words.

use wavediff_isa::{Condition, Type};

use super::{Field, Graph, IntOp, Op, UnaryOp, Word, low_mask};

/// How many operations in a row are looked through. Each user of a long chain would otherwise walk all of it.
const MAX_CHAIN: usize = 32;

impl IntOp {
    pub(crate) fn commutes(self) -> bool {
        !matches!(self, Self::Sub | Self::Shl | Self::LShr | Self::AShr)
    }

    fn fold(self, left: u32, right: u32) -> u32 {
        match self {
            Self::Add => left.wrapping_add(right),
            Self::Sub => left.wrapping_sub(right),
            Self::Mul => left.wrapping_mul(right),
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::Shl => left.wrapping_shl(right),
            Self::LShr => left.wrapping_shr(right),
            Self::AShr => (left as i32).wrapping_shr(right) as u32,
            Self::UMin => left.min(right),
            Self::UMax => left.max(right),
            Self::SMin => (left as i32).min(right as i32) as u32,
            Self::SMax => (left as i32).max(right as i32) as u32,
        }
    }
}

impl Graph<'_> {
    /// The operands of a word made by `op`.
    pub(crate) fn as_int(&self, op: IntOp, word: Word) -> Option<(Word, Word)> {
        matches!(self[word].op, Op::Int(own) if own == op).then(|| (self[word].args[0], self[word].args[1]))
    }

    /// The operands of a word made by `op` with a constant on the right.
    pub(crate) fn as_int_imm(&self, op: IntOp, word: Word) -> Option<(Word, u32)> {
        let (left, right) = self.as_int(op, word)?;
        Some((left, self.as_constant(right)?))
    }

    /// The word of which this one is a field, however that is spelled.
    pub(crate) fn as_field(&self, word: Word) -> Option<(Word, Field)> {
        let field = match self[word].op {
            Op::Field(field) => field,
            Op::Int(op) => match (op, self.as_constant(self[word].args[1])?) {
                (IntOp::LShr | IntOp::AShr, offset) => Field { offset, width: 32 - offset, signed: op == IntOp::AShr },
                (IntOp::And, bits) if bits == low_mask(bits.count_ones()) => {
                    Field { offset: 0, width: bits.count_ones(), signed: false }
                }
                _ => return None,
            },
            _ => return None,
        };
        Some((self[word].args[0], field))
    }

    /// The simplest word that agrees with this one in the given bits.
    pub(crate) fn needing(&self, mut word: Word, bits: u32) -> Word {
        for _ in 0..MAX_CHAIN {
            let args = &self[word].args;
            let is_clear = |index: usize, bits| self[args[index]].known.are_zero(bits);
            word = match self[word].op {
                Op::Int(IntOp::And) if self.as_constant(args[1]).is_some_and(|kept| kept & bits == bits) => args[0],
                Op::Int(IntOp::Or | IntOp::Xor) if is_clear(1, bits) => args[0],
                Op::Int(IntOp::Or | IntOp::Xor) if is_clear(0, bits) => args[1],
                Op::Field(Field { offset: 0, width, .. }) if bits & !low_mask(width) == 0 => args[0],
                _ => break,
            };
        }
        word
    }

    /// The simplest word that agrees with this one in its lowest `width` bits.
    pub(crate) fn low(&self, word: Word, width: u32) -> Word {
        self.needing(word, low_mask(width))
    }

    pub(crate) fn int(&mut self, op: IntOp, left: Word, right: Word) -> Word {
        let right = if matches!(op, IntOp::Shl | IntOp::LShr | IntOp::AShr) { self.low(right, 5) } else { right };
        match (self.as_constant(left), self.as_constant(right)) {
            (_, Some(right)) => return self.int_imm(op, left, right),
            (Some(left), None) if op.commutes() => return self.int_imm(op, right, left),
            _ => {}
        }
        let left = self.defined(left);
        match op {
            IntOp::Sub | IntOp::Xor if left == right => self.constant(0),
            IntOp::And | IntOp::Or if left == right => left,

            _ if op.commutes() => self.pure(Op::Int(op), &[left.min(right), left.max(right)]),
            _ => self.pure(Op::Int(op), &[left, right]),
        }
    }

    /// The word, or zero in place of an undefined one.
    pub(crate) fn defined(&mut self, word: Word) -> Word {
        if self.is_undefined(word) { self.constant(0) } else { word }
    }

    pub(crate) fn int_imm(&mut self, op: IntOp, left: Word, right: u32) -> Word {
        if let Some(left) = self.as_constant(left) {
            return self.constant(op.fold(left, right));
        }
        let known = self[left].known;
        match op {
            IntOp::Shl => return self.shift_left(left, right & 31),
            IntOp::LShr | IntOp::AShr => return self.field(left, right & 31, 32 - (right & 31), op == IntOp::AShr),
            IntOp::Sub => return self.int_imm(IntOp::Add, left, right.wrapping_neg()),
            IntOp::Mul if right.is_power_of_two() => return self.shift_left(left, right.trailing_zeros()),
            IntOp::Add | IntOp::Or | IntOp::Xor | IntOp::UMax if right == 0 => return left,
            IntOp::Or if right == u32::MAX => return self.constant(right),
            IntOp::And if known.are_zero(!right) => return left,
            IntOp::And if right != 0 && right == low_mask(right.count_ones()) => {
                return self.field(left, 0, right.count_ones(), false);
            }
            IntOp::UMin if known.max() <= right => return left,
            _ => {}
        }
        if op == IntOp::And && self.needing(left, right) != left {
            return self.int_imm(op, self.needing(left, right), right);
        }
        match self.as_int_imm(op, left) {
            Some((inner, constant)) => self.int_imm(op, inner, op.fold(constant, right)),
            None => self.unfolded(op, left, right),
        }
    }

    fn unfolded(&mut self, op: IntOp, left: Word, right: u32) -> Word {
        let right = self.constant(right);
        self.pure(Op::Int(op), &[left, right])
    }

    fn shift_left(&mut self, word: Word, amount: u32) -> Word {
        if amount == 0 {
            return word;
        }
        let word = self.low(word, 32 - amount);
        if let Some(bits) = self.as_constant(word) {
            return self.constant(bits << amount);
        }
        match (self.as_int_imm(IntOp::Shl, word), self.as_field(word)) {
            (Some((inner, first)), _) if first + amount < 32 => self.shift_left(inner, first + amount),
            (_, Some((inner, field))) if field.offset == amount && (!field.signed || amount + field.width == 32) => {
                self.int_imm(IntOp::And, inner, low_mask(field.width) << amount)
            }
            _ => self.unfolded(IntOp::Shl, word, amount),
        }
    }

    /// Bits of a word, moved to the bottom and extended. `width` is at least 1, and the field lies inside the word.
    pub(crate) fn field(&mut self, word: Word, offset: u32, width: u32, signed: bool) -> Word {
        let above = 32 - offset - width;
        if let Some(bits) = self.as_constant(word) {
            let shift = if signed { IntOp::AShr } else { IntOp::LShr };
            return self.constant(shift.fold(bits << above, 32 - width));
        }
        let known = self[word].known;
        if offset == 0 && known.fits(width, signed) || known.sign_bits == 32 && signed {
            return word;
        }
        let signed = signed && !known.are_zero(1 << (offset + width - 1));
        let simpler = self.needing(word, low_mask(width) << offset);
        if simpler != word {
            return self.field(simpler, offset, width, signed);
        }
        match (self.as_field(word), self.as_int_imm(IntOp::Shl, word)) {
            (Some((source, inner)), _) if offset + width <= inner.width => {
                self.field(source, inner.offset + offset, width, signed)
            }
            (Some((_, inner)), _) if !inner.signed && offset >= inner.width => self.constant(0),
            (Some((source, inner)), _) if inner.signed == signed => {
                let offset = offset.min(inner.width - 1);
                self.field(source, inner.offset + offset, inner.width - offset, signed)
            }
            (_, Some((source, amount))) if amount <= offset => self.field(source, offset - amount, width, signed),
            _ if above == 0 => self.unfolded(if signed { IntOp::AShr } else { IntOp::LShr }, word, offset),
            _ if offset == 0 && !signed => self.unfolded(IntOp::And, word, low_mask(width)),
            _ => self.pure(Op::Field(Field { offset, width, signed }), &[word]),
        }
    }

    /// A number of `width` bits, extended to the whole word.
    pub(crate) fn extend(&mut self, word: Word, width: u32, signed: bool) -> Word {
        self.field(word, 0, width, signed)
    }

    pub(crate) fn not(&mut self, word: Word) -> Word {
        self.int_imm(IntOp::Xor, word, u32::MAX)
    }

    pub(crate) fn unary(&mut self, op: UnaryOp, word: Word) -> Word {
        let Some(bits) = self.as_constant(word) else { return self.pure(Op::Unary(op), &[word]) };
        let found = |count: u32| if count == 32 { u32::MAX } else { count };
        self.constant(match op {
            UnaryOp::Reverse => bits.reverse_bits(),
            UnaryOp::CountOnes => bits.count_ones(),
            UnaryOp::LeadingZeros => found(bits.leading_zeros()),
            UnaryOp::TrailingZeros => found(bits.trailing_zeros()),
            UnaryOp::LeadingSigns => found(bits.leading_zeros().max(bits.leading_ones())),
        })
    }

    /// The low word of `high:low` shifted right by `amount` modulo 32.
    pub(crate) fn funnel_right(&mut self, high: Word, low: Word, amount: Word) -> Word {
        let (high, low, amount) = (self.defined(high), self.defined(low), self.low(amount, 5));
        match self.as_constant(amount).map(|amount| amount & 31) {
            _ if self.as_constant(high) == Some(0) => self.int(IntOp::LShr, low, amount),
            Some(0) => low,
            Some(amount) if self.as_constant(low).is_some() => {
                let (high, low) = (self.shift_left(high, 32 - amount), self.int_imm(IntOp::LShr, low, amount));
                self.int(IntOp::Or, high, low)
            }
            _ => self.pure(Op::Funnel, &[high, low, amount]),
        }
    }

    /// The high word of `high:low` shifted left by `amount` modulo 32.
    pub(crate) fn funnel_left(&mut self, high: Word, low: Word, amount: Word) -> Word {
        match self.as_constant(amount).map(|amount| amount & 31) {
            _ if self.as_constant(low) == Some(0) => self.int(IntOp::Shl, high, amount),
            Some(0) => high,
            Some(amount) => {
                let amount = self.constant(32 - amount);
                self.funnel_right(high, low, amount)
            }
            // A right shift by 32 minus the amount, in two steps so that an amount of zero works.
            None => {
                let one = self.constant(1);
                let (low, high) = (self.funnel_right(high, low, one), self.int(IntOp::LShr, high, one));
                let rest = self.not(amount);
                self.funnel_right(high, low, rest)
            }
        }
    }

    /// Whether a bit is set.
    pub(crate) fn test_bit(&mut self, word: Word, bit: u32) -> Word {
        let (bit, zero) = (self.field(word, bit, 1, false), self.constant(0));
        self.compare(Condition::Ne, Type::B32, bit, zero)
    }
}
