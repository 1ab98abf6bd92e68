//! Moving elements and members about. At a constant position this only rearranges lists of words.

use std::ops::Range;

use smallvec::smallvec;
use wavediff_ir::{Shape, Type, Value};
use wavediff_isa::{self as isa, Condition, Opcode};

use super::Translator;
use super::layout::{element_size, word_count};
use crate::words::{IntOp, Op, Word, Words, copy_of, low_mask};

/// Fewer dwords are as quickly chosen among one by one.
const FEWEST_INDEXED: usize = 6;

/// The words of the member at the end of a path.
fn member_range(mut ty: Type, path: &[u32]) -> Range<usize> {
    let mut start = 0;
    for &index in path {
        let Type::Aggregate(aggregate) = ty else { unreachable!("the verifier checks paths") };
        start += match aggregate.shape() {
            Shape::Array(element, _) => word_count(*element) * index as usize,
            Shape::Struct { fields, .. } => fields[..index as usize].iter().map(|&field| word_count(field)).sum(),
        };
        ty = aggregate.member(index.into()).0;
    }
    start..start + word_count(ty)
}

impl Translator<'_> {
    /// An index as one word. One that does not fit is out of range, and makes the result poison.
    fn index(&mut self, index: Value) -> Word {
        let words = self.words(index);
        self.extend(self.function[index].ty.element_bits(), &words, false, 1)[0]
    }

    /// Whether an index is `position`, for a choice among `data`. A lane mask takes the scalar unit two instructions.
    fn is_at(&mut self, index: Word, position: usize, data: &[Word]) -> Word {
        let position = self.graph.constant(position as u32);
        match self.graph.as_constant(index) {
            None if self.graph.any_vector(data) => self.graph.alu(Opcode::VCmpEqU32, &[index, position]),
            _ => self.graph.compare(Condition::Eq, isa::Type::B32, index, position),
        }
    }

    /// The dwords as one operand, if they are many enough to be reached by their register numbers, and may be.
    fn indexable(&mut self, dwords: &[Word], index: Word, new: &[Word]) -> Option<Word> {
        let is_vector = self.graph.any_vector(dwords) || self.graph.any_vector(&new[..new.len().min(1)]);
        let (most, cap) = if is_vector { (32, self.options.max_vgprs) } else { (16, self.options.max_sgprs) };
        let fits = (FEWEST_INDEXED..=cap.map_or(most, |cap| most.min(cap / 6)).into()).contains(&dwords.len());
        let is_plain = |word: &Word| !self.graph[*word].mask && !self.graph[*word].whole_wave;
        let is_possible = !self.graph[index].vector
            && self.graph.as_constant(index).is_none()
            && dwords.iter().chain(new).all(is_plain);
        (fits && is_possible && self.options.enabled("index-registers")).then(|| {
            self.statistics.record("index-registers");
            self.graph.tuple(dwords)
        })
    }

    /// Where each of the `size` dwords of an element is.
    fn dword_indices(&mut self, index: Word, size: usize) -> Words {
        let first = self.graph.int_imm(IntOp::Mul, index, size as u32);
        (0..size as u32).map(|step| self.graph.int_imm(IntOp::Add, first, step)).collect()
    }

    /// One of the elements of `bits` bits and `size` words each.
    fn pick(&mut self, words: &[Word], bits: u32, size: usize, index: Word) -> Words {
        if let Some(all) = self.indexable(words, index, &[]) {
            return self
                .dword_indices(index, size)
                .into_iter()
                .map(|at| self.graph.pure(Op::Indexed, &[all, at]))
                .collect();
        }
        let mut words = copy_of(words);
        // Each bit of the index halves the choice, for the price of a comparison or two.
        let few = if self.graph.any_vector(&words) { 7 } else { 2 };
        let mut step = 0;
        while words.len() > size && (step > 0 || words.len() > few * size) {
            let is_odd = self.graph.test_bit(index, step);
            let pairs = words.chunks(2 * size);
            words =
                pairs.flat_map(|pair| self.choose(bits, is_odd, &pair[pair.len() - size..], &pair[..size])).collect();
            step += 1;
        }
        words.chunks(size).enumerate().skip(1).fold(copy_of(&words[..size]), |chosen, (position, element)| {
            let is_here = self.is_at(index, position, element);
            self.choose(bits, is_here, element, &chosen)
        })
    }

    /// For elements that share dwords: the dword that an index lies in, and the bit at which it starts, modulo 32.
    fn place_of(&mut self, index: Word, bits: u32) -> (Word, Word) {
        (self.graph.int_imm(IntOp::LShr, index, (32 / bits).ilog2()), self.graph.int_imm(IntOp::Mul, index, bits))
    }

    fn insert_into_dwords(&mut self, ty: Type, words: &[Word], element: Word, index: Word) -> Words {
        let (bits, dwords) = (ty.element_bits(), self.pack(ty, words));
        let (dword, start) = self.place_of(index, bits);
        let element = self.graph.extend(element, bits, false);
        let everywhere = self.graph.int_imm(IntOp::Mul, element, u32::MAX / low_mask(bits));
        let ones = self.graph.constant_wide(low_mask(bits).into(), if dwords.len() == 2 { 2 } else { 1 });
        let masks = self.graph.shift_wide(IntOp::Shl, &ones, start);
        let mut changed = Words::new();
        for (position, &old) in dwords.iter().enumerate() {
            let old = self.graph.defined(old);
            let differences = self.graph.int(IntOp::Xor, everywhere, old);
            let flips = self.graph.int(IntOp::And, masks[position % masks.len()], differences);
            let new = self.graph.int(IntOp::Xor, flips, old);
            let is_here = if dwords.len() > 2 { self.is_at(dword, position, &[new]) } else { self.graph.boolean(true) };
            changed.push(self.graph.select(is_here, new, old));
        }
        self.unpack(ty, &changed, 0)
    }

    pub(super) fn extract_element(&mut self, vector: Value, index: Value) -> Words {
        let ty = self.function[vector].ty;
        let (words, index, bits) = (self.words(vector), self.index(index), ty.element_bits());
        let mut elements = words.chunks(element_size(ty));
        if let Some(position) = self.graph.as_constant(index) {
            return copy_of(elements.nth(position as usize).unwrap_or(&words[..element_size(ty)]));
        }
        if !matches!(bits, 8 | 16) {
            return self.pick(&words, bits, element_size(ty), index);
        }
        let (dwords, (dword, start)) = (self.pack(ty, &words), self.place_of(index, bits));
        let dwords = if dwords.len() > 2 { self.pick(&dwords, 32, 1, dword) } else { dwords };
        smallvec![self.graph.shift_wide(IntOp::LShr, &dwords, start)[0]]
    }

    pub(super) fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Words {
        let ty = self.function[vector].ty;
        let (mut words, element, index) = (self.words(vector), self.words(element), self.index(index));
        let only = self.graph.as_constant(index);
        if only.is_none() && matches!(ty.element_bits(), 8 | 16) {
            return self.insert_into_dwords(ty, &words, element[0], index);
        }
        if let Some(mut all) = self.indexable(&words, index, &element) {
            for (at, new) in self.dword_indices(index, element.len()).into_iter().zip(element) {
                let changed = self.graph.pure(Op::Indexed, &[all, at, new]);
                words = self.graph.parts(changed, words.len());
                all = self.graph.tuple(&words);
            }
            return words;
        }
        for (position, old) in words.chunks_mut(element.len()).enumerate() {
            if only.is_none_or(|only| only as usize == position) {
                let is_here = self.is_at(index, position, &[element[0], old[0]]);
                old.copy_from_slice(&self.choose(ty.element_bits(), is_here, &element, old));
            }
        }
        words
    }

    pub(super) fn shuffle(&mut self, first: Value, second: Value, mask: &[Option<u32>]) -> Words {
        let size = element_size(self.function[first].ty);
        let mut both = self.words(first);
        both.extend(self.words(second));
        let undefined = self.graph.undefined();
        let word = |from: Option<u32>, part: usize| from.map_or(undefined, |from| both[from as usize * size + part]);
        mask.iter().flat_map(|&from| (0..size).map(move |part| word(from, part))).collect()
    }

    pub(super) fn extract_value(&mut self, aggregate: Value, path: &[u32]) -> Words {
        copy_of(&self.words(aggregate)[member_range(self.function[aggregate].ty, path)])
    }

    pub(super) fn insert_value(&mut self, aggregate: Value, member: Value, path: &[u32]) -> Words {
        let mut words = self.words(aggregate);
        words[member_range(self.function[aggregate].ty, path)].copy_from_slice(&self.words(member));
        words
    }
}
