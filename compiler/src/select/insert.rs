//! Replacing one byte or half of a word in place, with SDWA. It needs no selector in a register, as `v_perm_b32` does.

use smallvec::smallvec;
use wavediff_isa::{Encoding, Features, Modifiers, Opcode, Sdwa, Select, Unused};

use super::{Results, Selector};
use crate::mir;
use crate::words::{Effect, Machine, Op, Word};

/// Where the bytes that are not in their place come from, and where they go.
struct Insertion {
    old: Word,
    source: Word,
    from: Select,
    to: Select,
}

fn select_of(first_byte: u8, bytes: usize) -> Option<Select> {
    Select::ALL.into_iter().find(|select| select.field() == (8 * u32::from(first_byte), 8 * bytes as u32))
}

impl Selector<'_> {
    /// The `v_perm_b32` of these operands, if it only inserts into a word that nothing else needs.
    pub(super) fn insertion(&mut self, args: &[Word]) -> Option<Results> {
        if !self.enabled.sdwa || !self.target.has_feature(Features::SDWA) {
            return None;
        }
        let Insertion { old, source, from, to } = self.as_insertion(args, 1).or_else(|| self.as_insertion(args, 0))?;
        let sdwa = |src| Sdwa { src, dst: to, unused: Unused::Preserve };
        let (opcode, mut sources, mods) = match self.producer_for(source, from) {
            Some((opcode, mods)) => {
                let (encoding, sources, mods) = self.folded(opcode, &self.graph[source].args.clone(), mods);
                assert!(encoding == Encoding::Sdwa || mods.sdwa == Sdwa::default());
                (opcode, sources, mods.with_sdwa(sdwa(mods.sdwa.src)))
            }
            None => {
                let mods = Modifiers::default().with_sdwa(sdwa([from, Select::Dword]));
                (Opcode::VMovB32, smallvec![self.source(source)], mods)
            }
        };
        sources.push(self.source(old));
        self.statistics.record("sdwa");
        Some(self.emit_vector(opcode, Encoding::Sdwa, sources, mods))
    }

    /// With operand `kept` as the word that is written over. Selectors from 4 name the first operand's bytes.
    fn as_insertion(&self, args: &[Word], kept: usize) -> Option<Insertion> {
        let selector = self.graph.as_constant(args[2])?.to_le_bytes();
        let (old, first_own) = (args[kept], if kept == 0 { 4 } else { 0 });
        let moved: smallvec::SmallVec<[u8; 4]> =
            (0..4).filter(|&at| selector[usize::from(at)] != first_own + at).collect();
        let (&to, from) = moved.first().map(|to| (to, selector[usize::from(*to)]))?;
        let source = *args[..2].get(1usize.checked_sub(usize::from(from / 4))?)?;
        let is_run =
            moved.iter().zip(0..).all(|(&at, step)| at == to + step && selector[usize::from(at)] == from + step);
        let uses_here = args[..2].iter().filter(|&&arg| arg == old).count() as u32;
        let is_free = self.graph[old].vector && self.usage.count(old) == uses_here;
        (is_run && is_free && self.graph[source].vector).then(|| {
            Some(Insertion { old, source, from: select_of(from % 4, moved.len())?, to: select_of(to, moved.len())? })
        })?
    }

    /// The instruction that makes `source`, if it can write the low bits of its result to another part of a word.
    fn producer_for(&self, source: Word, from: Select) -> Option<(Opcode, Modifiers)> {
        let node = &self.graph[source];
        let Op::Machine(Machine { op: mir::Op::Machine(opcode, Encoding::E64), mods, effect: Effect::Pure, .. }) =
            node.op
        else {
            return None;
        };
        let is_plain = mods.with_neg(0) == Modifiers::default() && opcode.defs().len() == 1;
        let fits = from.field().0 == 0 && is_plain && self.suits_sdwa(opcode, node.args.iter().copied());
        (fits && self.is_absorbable(source)).then_some((opcode, mods))
    }
}
