//! Inserts `s_waitcnt`, so that no instruction touches a register before memory is done with it.
//!
//! Vector memory operations finish in order, and so do LDS operations, so a wait counts the younger ones that may
//! stay outstanding. Scalar loads and flat operations finish in any order: while one is outstanding, only a count of 0
//! proves anything. As in LLVM's convention, a callable function waits for everything on entry and before it returns.

use wavediff_isa::{Chip, Family, Features, Format, Inst, Kind, Opcode, Reg, WaitCounts};

use super::code::{Code, Line, Tracker, join_least, reads, stored_data, writes};
use crate::mir::Convention;
use crate::{Fault, Options};

pub(super) fn insert(options: &Options, convention: &Convention, code: &mut Code) {
    let mut entry = State::default();
    let wait_for_all = Line::control(Opcode::SWaitcnt, WaitCounts::ZERO.pack(options.chip));
    if let Convention::Callable = convention {
        entry.iter_mut().for_each(|queue| queue.busy = true);
        code.blocks[0].lines.insert(0, wait_for_all.clone());
    }
    // A shader that returns values runs off the end of the last block.
    if let (Convention::Shader { returns_value: true }, Some(last)) = (convention, code.blocks.last_mut()) {
        last.lines.push(wait_for_all);
    }
    code.guard_with(&Waits { options, chip: options.chip }, entry);
}

const VM: usize = 0;
const EXP: usize = 1;
const LGKM: usize = 2;

/// The outstanding operations of each counter.
type State = [Queue; 3];

/// For each counter, how many operations may stay outstanding.
type Limits = [Option<u8>; 3];

const EVERYTHING: Limits = [Some(0); 3];

#[derive(Clone, Default)]
struct Queue {
    /// Registers that an operation still owns, each with the least number of operations issued since.
    owned: Vec<(Reg, u8)>,
    /// Whether anything may be outstanding.
    busy: bool,
    /// Whether an operation that finishes out of order may be.
    unordered: bool,
    /// Whether a scalar load may be.
    scalar_load: bool,
}

impl Queue {
    fn issue(&mut self, owned: Option<Reg>, unordered: bool) {
        self.owned.retain(|&(reg, _)| Some(reg) != owned);
        self.owned.iter_mut().for_each(|(_, younger)| *younger = younger.saturating_add(1));
        self.owned.extend(owned.map(|reg| (reg, 0)));
        self.busy = true;
        self.unordered |= unordered;
    }

    /// The limit that frees `reg`, if an operation owns any of it.
    fn limit_for(&self, reg: Reg) -> Option<u8> {
        let younger = self.owned.iter().filter(|(owned, _)| owned.overlaps(reg)).map(|&(_, younger)| younger).min()?;
        Some(if self.unordered { 0 } else { younger })
    }

    fn wait(&mut self, limit: u8) {
        if limit == 0 {
            self.owned.clear();
            (self.busy, self.unordered, self.scalar_load) = (false, false, false);
        } else if !self.unordered {
            self.owned.retain(|&(_, younger)| younger < limit);
        }
    }

    fn join(&mut self, other: &Queue) -> bool {
        let mut changed = false;
        let flags = [&mut self.busy, &mut self.unordered, &mut self.scalar_load];
        for (mine, theirs) in flags.into_iter().zip([other.busy, other.unordered, other.scalar_load]) {
            changed |= theirs && !std::mem::replace(mine, true);
        }
        join_least(&mut self.owned, &other.owned) || changed
    }
}

fn tighten(limit: &mut Option<u8>, other: Option<u8>) {
    *limit = limit.iter().copied().chain(other).min();
}

struct Waits<'a> {
    options: &'a Options,
    chip: Chip,
}

impl Tracker for Waits<'_> {
    type State = State;

    fn join(state: &mut State, other: &State) -> bool {
        state.iter_mut().zip(other).fold(false, |changed, (mine, theirs)| mine.join(theirs) || changed)
    }

    fn guard(&self, state: &mut State, lines: &[Line], out: &mut Vec<Line>) {
        let mut limits = Limits::default();
        for line in lines {
            if line.inst.op == Opcode::SWaitcnt {
                let asked = WaitCounts::unpack(self.chip, line.inst.mods.simm16);
                limits
                    .iter_mut()
                    .zip([asked.vm, asked.exp, asked.lgkm])
                    .for_each(|(limit, asked)| tighten(limit, asked));
                continue;
            }
            if state.iter().any(|queue| queue.busy) {
                self.add_needs(state, &line.inst, &mut limits);
                self.wait(state, limits, out);
            }
            limits = Limits::default();
            self.issue(state, &line.inst);
            out.push(line.clone());
        }
        self.wait(state, limits, out);
    }
}

impl Waits<'_> {
    /// Tightens `limits` to what `inst` needs.
    fn add_needs(&self, state: &State, inst: &Inst, limits: &mut Limits) {
        let format = inst.op.format();
        if inst.op == Opcode::SSetpcB64
            || inst.op == Opcode::SBarrier && !self.chip.has_feature(Features::BACK_OFF_BARRIER)
        {
            *limits = EVERYTHING;
        }
        for reg in reads(self.chip, inst) {
            tighten(&mut limits[VM], state[VM].limit_for(reg));
            tighten(&mut limits[LGKM], state[LGKM].limit_for(reg));
        }
        // A vector load lands after the ones before it, so it may overwrite their registers.
        let lands_in_order = format.is_vector_memory() && format != Format::Flat && !state[VM].unordered;
        for reg in writes(inst) {
            for counter in [VM, EXP, LGKM].into_iter().filter(|&counter| counter != VM || !lands_in_order) {
                tighten(&mut limits[counter], state[counter].limit_for(reg));
            }
        }
        // A store could overtake a scalar load of the same bytes.
        if state[LGKM].scalar_load && format != Format::Scratch && stored_data(inst).is_some() {
            limits[LGKM] = Some(0);
        }
    }

    /// Adds the wait for `limits`, without the counters that have nothing outstanding.
    fn wait(&self, state: &mut State, mut limits: Limits, out: &mut Vec<Line>) {
        let drops_scalar_wait = state[LGKM].scalar_load && self.options.planted(Fault::ScalarWaitDropped);
        for (queue, limit) in state.iter_mut().zip(&mut limits) {
            *limit = limit.filter(|_| queue.busy);
            limit.inspect(|&limit| queue.wait(limit));
        }
        let slack = u8::from(self.options.planted(Fault::VectorWaitTooLax));
        let counts = WaitCounts {
            vm: limits[VM].map(|limit| limit.saturating_add(slack)),
            exp: limits[EXP],
            lgkm: limits[LGKM].filter(|_| !drops_scalar_wait),
        };
        if counts != WaitCounts::default() {
            out.push(Line::control(Opcode::SWaitcnt, counts.pack(self.chip)));
        }
    }

    fn issue(&self, state: &mut State, inst: &Inst) {
        let result = inst.defs.first().and_then(|def| def.reg());
        match inst.op.format() {
            _ if inst.op == Opcode::SSwappcB64 => *state = State::default(),
            _ if inst.op == Opcode::SSendmsg => state[LGKM].issue(None, true),
            Format::Smem => {
                state[LGKM].issue(result, true);
                state[LGKM].scalar_load = true;
            }
            Format::Ds => state[LGKM].issue(result, false),
            Format::Flat => [VM, LGKM].into_iter().for_each(|counter| state[counter].issue(result, true)),
            // A cache control can be waited for, but need not take a place in the order.
            Format::Mubuf if inst.op.kind() == Kind::Other => state[VM].busy = true,
            Format::Mubuf | Format::Global | Format::Scratch => {
                state[VM].issue(result, false);
                // The oldest chips read a store's data late, and count that as an export.
                if let (Family::Gfx6, Some(data)) = (self.chip.family, stored_data(inst)) {
                    state[EXP].issue(Some(data), false);
                }
            }
            _ => {}
        }
    }
}
