//! Counting and reversing the bits of an integer of any width.

use wavediff_ir::{Inst, Intrinsic};

use super::Translator;
use crate::words::{IntOp, UnaryOp, Word, Words, copy_of};

impl Translator<'_> {
    /// `ctpop`, `ctlz` and `cttz`.
    pub(super) fn count_bits(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Words {
        let bits = inst.ty.element_bits();
        let zero_is_poison = inst.args.get(1).is_some_and(|&flag| self.function.as_u64(flag) == Some(1));
        self.elementwise(&inst.args[..1], |this, args| {
            let number = this.number(bits, args[0]);
            let count = match intrinsic {
                Intrinsic::CtPop => this.count_ones(bits, args[0]),
                Intrinsic::Ctlz => {
                    let top_first = this.at_the_top(bits, &number).into_iter().rev();
                    this.first_found(UnaryOp::LeadingZeros, top_first)
                }
                _ => this.first_found(UnaryOp::TrailingZeros, number),
            };
            let needs_limit = intrinsic != Intrinsic::CtPop && !zero_is_poison;
            let count = if needs_limit { this.graph.int_imm(IntOp::UMin, count, bits) } else { count };
            let mut words = this.graph.constant_wide(0, args[0].len());
            words[0] = count;
            this.element(bits, &words)
        })
    }

    fn count_ones(&mut self, bits: u32, words: &[Word]) -> Word {
        let zero = self.graph.constant(0);
        self.extend(bits, words, false, words.len()).into_iter().fold(zero, |sum, word| {
            let count = self.graph.unary(UnaryOp::CountOnes, word);
            self.graph.int(IntOp::Add, sum, count)
        })
    }

    /// A number moved up until its top bit is that of its top word.
    fn at_the_top(&mut self, bits: u32, number: &[Word]) -> Words {
        let padding = self.graph.constant(32 * number.len() as u32 - bits);
        self.graph.shift_wide(IntOp::Shl, number, padding)
    }

    /// Searches word after word. Setting bits of a failed search leaves it at -1, so the least result is the first.
    fn first_found(&mut self, search: UnaryOp, words: impl IntoIterator<Item = Word>) -> Word {
        let mut found = None;
        for (index, word) in (0..).zip(words) {
            let within = self.graph.unary(search, word);
            let position = self.graph.int_imm(IntOp::Or, within, 32 * index);
            found = Some(found.map_or(position, |earlier| self.graph.int(IntOp::UMin, earlier, position)));
        }
        found.expect("a number has a word")
    }

    pub(super) fn reverse_bits(&mut self, bits: u32, words: &[Word]) -> Words {
        if bits == 1 {
            return copy_of(words);
        }
        let reversed: Words = words.iter().rev().map(|&word| self.graph.unary(UnaryOp::Reverse, word)).collect();
        let padding = self.graph.constant(32 * words.len() as u32 - bits);
        self.graph.shift_wide(IntOp::LShr, &reversed, padding)
    }

    pub(super) fn reverse_bytes(&mut self, bits: u32, words: &[Word]) -> Words {
        let bytes: Vec<_> =
            (0..u64::from(bits) / 8).rev().map(|byte| (self.graph.unpack(words, 8 * byte, 8), 8)).collect();
        self.graph.pack_all(bytes)
    }
}
