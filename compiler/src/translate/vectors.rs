//! Moving elements and members about. At a constant position this only rearranges lists of words.

use std::ops::Range;

use smallvec::smallvec;
use wavediff_ir::{Shape, Type, Value};
use wavediff_isa::{self as isa, Condition};

use super::Translator;
use super::layout::{element_size, word_count};
use crate::words::{IntOp, Word, Words};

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

    fn is_at(&mut self, index: Word, position: usize) -> Word {
        let position = self.graph.constant(position as u32);
        self.graph.compare(Condition::Eq, isa::Type::B32, index, position)
    }

    pub(super) fn extract_element(&mut self, vector: Value, index: Value) -> Words {
        let ty = self.function[vector].ty;
        let (words, index, bits) = (self.words(vector), self.index(index), ty.element_bits());
        let mut elements = words.chunks(element_size(ty));
        if let Some(position) = self.graph.as_constant(index) {
            return Words::from_slice(elements.nth(position as usize).unwrap_or(&words[..element_size(ty)]));
        }
        if matches!(bits, 8 | 16) && ty.bits() <= 64 {
            let (packed, amount) = (self.pack(ty, &words), self.graph.int_imm(IntOp::Mul, index, bits));
            return smallvec![self.graph.shift_wide(IntOp::LShr, &packed, amount)[0]];
        }
        let first = Words::from_slice(&words[..element_size(ty)]);
        elements.enumerate().skip(1).fold(first, |chosen, (position, element)| {
            let is_here = self.is_at(index, position);
            self.choose(bits, is_here, element, &chosen)
        })
    }

    pub(super) fn insert_element(&mut self, vector: Value, element: Value, index: Value) -> Words {
        let ty = self.function[vector].ty;
        let (mut words, element, index) = (self.words(vector), self.words(element), self.index(index));
        let only = self.graph.as_constant(index);
        for (position, old) in words.chunks_mut(element.len()).enumerate() {
            if only.is_none_or(|only| only as usize == position) {
                let is_here = self.is_at(index, position);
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
        Words::from_slice(&self.words(aggregate)[member_range(self.function[aggregate].ty, path)])
    }

    pub(super) fn insert_value(&mut self, aggregate: Value, member: Value, path: &[u32]) -> Words {
        let mut words = self.words(aggregate);
        words[member_range(self.function[aggregate].ty, path)].copy_from_slice(&self.words(member));
        words
    }
}
