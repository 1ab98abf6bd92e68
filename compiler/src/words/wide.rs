//! Constructors for arithmetic on numbers of several words, lowest first. Operands have equal lengths.

use smallvec::smallvec;
use wavediff_isa::{Condition, Type};

use super::{Graph, IntOp, LogicOp, Op, Word, Words};

impl Graph<'_> {
    pub(crate) fn as_constant_pair(&self, words: &[Word]) -> Option<u64> {
        let [low, high] = *words else { return None };
        Some(u64::from(self.as_constant(low)?) | u64::from(self.as_constant(high)?) << 32)
    }

    /// The low `count` words of a number, sign-extended.
    pub(crate) fn constant_wide(&mut self, value: i64, count: usize) -> Words {
        let mut words = Words::new();
        (0..count).for_each(|index| words.push(self.constant((value >> (32 * index).min(63)) as u32)));
        words
    }

    pub(crate) fn is_zero(&self, word: Word) -> bool {
        self.as_constant(word) == Some(0)
    }

    /// The two terms of a sum.
    pub(crate) fn as_sum(&self, words: &[Word]) -> Option<(Words, Words)> {
        if let [word] = *words {
            return self.as_int(IntOp::Add, word).map(|(left, right)| (smallvec![left], smallvec![right]));
        }
        let node = &self[self.whole_of(words)?];
        let term = |side: usize| node.args[side..2 * words.len()].iter().step_by(2).copied().collect();
        matches!(node.op, Op::AddWide { subtract: false }).then(|| (term(0), term(1)))
    }

    pub(crate) fn add_wide(&mut self, left: &[Word], right: &[Word], subtract: bool) -> Words {
        let op = if subtract { IntOp::Sub } else { IntOp::Add };
        if let (Some(left), Some(right)) = (self.as_constant_pair(left), self.as_constant_pair(right)) {
            return self
                .constant_wide(if subtract { left.wrapping_sub(right) } else { left.wrapping_add(right) } as i64, 2);
        }
        if !subtract && self.as_constant_pair(left).is_some() {
            return self.add_wide(right, left, false);
        }
        // Low words that cannot carry are worked out on their own.
        let mut result = Words::new();
        for (index, (&a, &b)) in left.iter().zip(right).enumerate() {
            let greatest = |word| self.as_constant(word).unwrap_or(self[word].known.max());
            let no_carry = self.is_zero(b) || !subtract && greatest(a).checked_add(greatest(b)).is_some();
            if !no_carry && index + 1 < left.len() {
                let chain = self.carry_chain(&left[index..], &right[index..], subtract);
                result.extend(self.parts(chain, left.len() - index));
                break;
            }
            result.push(self.int(op, a, b));
        }
        result
    }

    fn carry_chain(&mut self, left: &[Word], right: &[Word], subtract: bool) -> Word {
        let args: Words = left.iter().zip(right).flat_map(|(&a, &b)| [a, b]).collect();
        self.pure(Op::AddWide { subtract }, &args)
    }

    /// A sum or difference with its carry or borrow.
    pub(crate) fn add_with_carry(&mut self, left: &[Word], right: &[Word], subtract: bool) -> (Words, Word) {
        let chain = self.carry_chain(left, right, subtract);
        (self.parts(chain, left.len()), self.pure(Op::Carry, &[chain]))
    }

    /// The 64-bit product of two words.
    fn product(&mut self, left: Word, right: Word, signed: bool) -> Words {
        let (left, right) = if self.as_constant(left).is_some() { (right, left) } else { (left, right) };
        let (left, right) = (self.defined(left), self.defined(right));
        let (a, b) = (self[left].known, self[right].known);
        let width = if signed { a.signed_width() + b.signed_width() } else { a.width() + b.width() };
        if width <= 32 {
            let low = self.int(IntOp::Mul, left, right);
            return smallvec![low, self.fill(low, signed)];
        }
        match self.as_constant(right) {
            Some(factor) if factor.is_power_of_two() && (!signed || factor < 1 << 31) => {
                let (pair, amount) = ([left, self.fill(left, signed)], self.constant(factor.trailing_zeros()));
                self.shift_wide(IntOp::Shl, &pair, amount)
            }
            _ => {
                let whole = self.pure(Op::MulWide { signed }, &[left, right]);
                self.parts(whole, 2)
            }
        }
    }

    /// The word that continues a number whose top word is `top`.
    pub(crate) fn fill(&mut self, top: Word, signed: bool) -> Word {
        if signed { self.int_imm(IntOp::AShr, top, 31) } else { self.constant(0) }
    }

    fn is_sign_extended(&mut self, pair: &[Word]) -> bool {
        self.fill(pair[0], true) == pair[1]
    }

    pub(crate) fn mul_wide(&mut self, left: &[Word], right: &[Word]) -> Words {
        let count = left.len();
        let is_unsigned = |words: &[Word]| count == 2 && self.is_zero(words[1]);
        let unsigned = is_unsigned(left) && is_unsigned(right);
        if count == 2 && !unsigned && self.is_sign_extended(left) && self.is_sign_extended(right) {
            return self.product(left[0], right[0], true);
        }
        if unsigned {
            return self.product(left[0], right[0], false);
        }
        let zero = self.constant(0);
        let mut sum: Words = smallvec![zero; count];
        for (row, &a) in left.iter().enumerate() {
            let mut carry = zero;
            for (column, &b) in (row..count).zip(right) {
                // A product plus two words fits in 64 bits. The top column needs only its low word.
                let mut term =
                    if column + 1 < count { self.product(a, b, false) } else { smallvec![self.int(IntOp::Mul, a, b)] };
                for addend in [sum[column], carry] {
                    term = self.add_wide(&term, &[addend, zero][..term.len()], false);
                }
                (sum[column], carry) = (term[0], term[term.len() - 1]);
            }
        }
        sum
    }

    /// A shift by less than the number's width.
    pub(crate) fn shift_wide(&mut self, op: IntOp, words: &[Word], amount: Word) -> Words {
        let count = words.len();
        if count == 1 {
            return smallvec![self.int(op, words[0], amount)];
        }
        let amount = self.low(amount, (32 * count as u32).next_power_of_two().trailing_zeros());
        let fill = self.fill(words[count - 1], op == IntOp::AShr);
        let moved = |words: &[Word], by: usize| -> Words {
            let from = |index: usize| if op == IntOp::Shl { index.checked_sub(by) } else { Some(index + by) };
            (0..count).map(|index| from(index).and_then(|from| words.get(from).copied()).unwrap_or(fill)).collect()
        };
        let words = match self.as_constant(amount) {
            Some(bits) if count > 2 || self.splits_well(op, words, bits) => moved(words, (bits / 32) as usize),
            _ if count == 2 => {
                let pair = self.tuple(words);
                let whole = self.pure(Op::Shift64(op), &[pair, amount]);
                return self.parts(whole, 2);
            }
            _ => (0..count.next_power_of_two().trailing_zeros()).fold(Words::from_slice(words), |words, step| {
                let far = self.test_bit(amount, 5 + step);
                moved(&words, 1 << step)
                    .iter()
                    .zip(&words)
                    .map(|(&far_word, &word)| self.select(far, far_word, word))
                    .collect()
            }),
        };
        let neighbours = moved(&words, 1);
        let shift = |(&word, &neighbour)| match op {
            IntOp::Shl => self.funnel_left(word, neighbour, amount),
            _ if neighbour == fill && self.fill(word, op == IntOp::AShr) == fill => self.int(op, word, amount),
            _ => self.funnel_right(neighbour, word, amount),
        };
        words.iter().zip(&neighbours).map(shift).collect()
    }

    /// Whether a constant shift of a pair is better done word by word.
    fn splits_well(&self, op: IntOp, pair: &[Word], amount: u32) -> bool {
        let stays_in_word = self.is_zero(pair[1]) && (op != IntOp::Shl || self[pair[0]].known.width() + amount <= 32);
        amount == 0 || amount >= 32 || stays_in_word || self.as_constant(pair[0]).is_some()
    }

    pub(crate) fn compare_wide(&mut self, condition: Condition, signed: bool, left: &[Word], right: &[Word]) -> Word {
        let top = left.len() - 1;
        let is_equality = matches!(condition, Condition::Eq | Condition::Ne);
        let signed = signed && !is_equality;
        if top == 0 {
            return self.compare(condition, if signed { Type::I32 } else { Type::B32 }, left[0], right[0]);
        }
        if left[top] == right[top] {
            return self.compare_wide(condition, false, &left[..top], &right[..top]);
        }
        // A low word at the end of its range cannot tip the comparison.
        let extreme = if matches!(condition, Condition::Lt | Condition::Ge) { 0 } else { u32::MAX };
        if left[0] == right[0] || !is_equality && self.as_constant(right[0]) == Some(extreme) {
            return self.compare_wide(condition, signed, &left[1..], &right[1..]);
        }
        if top == 1 {
            let (a, b) = (self.tuple(left), self.tuple(right));
            let result = self.compare(condition, if signed { Type::I64 } else { Type::B64 }, a, b);
            return if self[a].vector || self[b].vector { result } else { self.uniform(result) };
        }
        let split = (left.len() / 2).next_multiple_of(2);
        let low = self.compare_wide(condition, false, &left[..split], &right[..split]);
        let high = self.compare_wide(condition, signed, &left[split..], &right[split..]);
        match condition {
            Condition::Eq => self.logic(LogicOp::And, low, high),
            Condition::Ne => self.logic(LogicOp::Or, low, high),
            _ => {
                let tied = self.compare_wide(Condition::Eq, false, &left[split..], &right[split..]);
                self.select_mask(tied, low, high)
            }
        }
    }
}
