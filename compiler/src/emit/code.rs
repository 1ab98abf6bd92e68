//! A function as emission sees it: real instructions, branches included, in their final order.

use wavediff_ir::Symbol;
use wavediff_isa::{Branch, Chip, Flags, Format, Inst, Kind, Modifiers, Opcode, Reg};

use crate::rounds::Rounds;

/// A block's name. It is the block's index until branches are relaxed.
pub(super) type Label = usize;

/// What an instruction's branch distance or literal stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Link {
    Label(Label),
    /// Half of the distance to a symbol, or to its GOT entry, from the end of the last `s_getpc_b64`.
    Distance {
        symbol: Symbol,
        offset: i32,
        through_got: bool,
        high: bool,
    },
    /// A dword of a shader's scratch resource.
    ScratchResource(u8),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub(super) inst: Inst,
    pub(super) link: Option<Link>,
}

impl From<Inst> for Line {
    fn from(inst: Inst) -> Line {
        Line { inst, link: None }
    }
}

impl Line {
    pub(super) fn branch(when: Branch, target: Label) -> Line {
        let op = Opcode::find(Format::Sopp, Kind::Branch(when)).expect("every condition has a branch");
        Line { inst: Inst::new(op, &[], &[]), link: Some(Link::Label(target)) }
    }

    /// A program-control instruction.
    pub(super) fn control(op: Opcode, immediate: u16) -> Line {
        Inst::new(op, &[], &[]).with_mods(Modifiers::immediate(immediate)).into()
    }

    pub(super) fn target(&self) -> Option<Label> {
        if let Some(Link::Label(label)) = self.link { Some(label) } else { None }
    }

    /// Whether control can go on to the next instruction.
    pub(super) fn continues(&self) -> bool {
        !matches!(self.inst.op, Opcode::SBranch | Opcode::SEndpgm | Opcode::SSetpcB64)
    }
}

/// Only its last line may branch.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub(super) label: Label,
    pub(super) lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub(super) struct Code {
    pub(super) blocks: Vec<Block>,
    /// Registers that an index may reach, although no instruction names them.
    pub(super) indexed: Vec<Reg>,
}

/// Follows what earlier instructions leave unfinished, and adds the instructions that make it safe to go on.
pub(super) trait Tracker {
    /// The default stands for nothing unfinished.
    type State: Clone + Default;

    /// Adds the worst of `other` to `state`, and says whether that changed it.
    fn join(state: &mut Self::State, other: &Self::State) -> bool;

    /// Appends `lines` to `out`, with whatever they need between them.
    fn guard(&self, state: &mut Self::State, lines: &[Line], out: &mut Vec<Line>);
}

impl Code {
    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.blocks.iter().flat_map(|block| &block.lines)
    }

    fn successors(&self, index: usize) -> impl Iterator<Item = Label> {
        let last = self.blocks[index].lines.last();
        let falls_through = last.is_none_or(Line::continues) && index + 1 < self.blocks.len();
        last.and_then(Line::target).into_iter().chain(falls_through.then_some(index + 1))
    }

    /// Runs a tracker over every path from the first block, which starts in state `entry`.
    ///
    /// A block's starting state only ever gets worse, so this ends even though a new guard can improve what follows.
    pub(super) fn guard_with<T: Tracker>(&mut self, tracker: &T, entry: T::State) {
        let mut starts = vec![T::State::default(); self.blocks.len()];
        starts[0] = entry;
        let mut guarded = vec![Vec::new(); self.blocks.len()];
        let mut rounds = Rounds::new(self.blocks.len());
        while let Some(index) = rounds.advance() {
            let mut state = starts[index].clone();
            guarded[index].clear();
            guarded[index].reserve(self.blocks[index].lines.len() * 5 / 4 + 1);
            tracker.guard(&mut state, &self.blocks[index].lines, &mut guarded[index]);
            self.successors(index)
                .filter(|&next| T::join(&mut starts[next], &state))
                .for_each(|next| rounds.repeat(next));
        }
        for (block, lines) in self.blocks.iter_mut().zip(guarded) {
            block.lines = lines;
        }
    }
}

fn implied(flags: Flags, table: &'static [(Flags, Reg)]) -> impl Iterator<Item = Reg> {
    table.iter().filter(move |(flag, _)| flags.contains(*flag)).map(|(_, reg)| *reg)
}

/// The registers that an instruction reads, named or not.
pub(super) fn reads(chip: Chip, inst: &Inst) -> impl Iterator<Item = Reg> {
    const IMPLIED: &[(Flags, Reg)] =
        &[(Flags::READS_EXEC, Reg::EXEC), (Flags::READS_VCC, Reg::VCC), (Flags::READS_M0, Reg::M0)];
    let results = if inst.reads_dst(chip) { &inst.defs[..] } else { &[] };
    inst.srcs.iter().chain(results).filter_map(|operand| operand.reg()).chain(implied(inst.op.flags_on(chip), IMPLIED))
}

/// The registers that an instruction writes, named or not.
pub(super) fn writes(inst: &Inst) -> impl Iterator<Item = Reg> {
    const IMPLIED: &[(Flags, Reg)] = &[(Flags::WRITES_EXEC, Reg::EXEC), (Flags::WRITES_M0, Reg::M0)];
    inst.defs.iter().filter_map(|operand| operand.reg()).chain(implied(inst.op.flags(), IMPLIED))
}

/// Whether control passes to another function.
pub(super) fn leaves_function(op: Opcode) -> bool {
    matches!(op, Opcode::SSwappcB64 | Opcode::SSetpcB64)
}

/// The registers whose contents a vector memory instruction sends to memory.
pub(super) fn stored_data(inst: &Inst) -> Option<Reg> {
    let stores =
        inst.op.format().is_vector_memory() && matches!(inst.op.kind(), Kind::Store { .. } | Kind::Atomic { .. });
    inst.srcs.last().filter(|_| stores)?.reg()
}

/// Merges `other` into `list`, keeping the least count for each key, and says whether that changed it.
pub(super) fn join_least<K: Copy + PartialEq>(list: &mut Vec<(K, u8)>, other: &[(K, u8)]) -> bool {
    let mut changed = false;
    for &(key, count) in other {
        match list.iter_mut().find(|(known, _)| *known == key) {
            Some((_, least)) if *least <= count => continue,
            Some((_, least)) => *least = count,
            None => list.push((key, count)),
        }
        changed = true;
    }
    changed
}
