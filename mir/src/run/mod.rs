//! Runs a program on one wave.

mod calls;
mod generic;
mod probes;
mod real;
mod registers;

use std::sync::Arc;

use wavediff_emulator::hosted::{self, Core, Halt, Pause};
use wavediff_emulator::{LANES, Lanes};
use wavediff_isa::{Branch, Features, LaneMask, Reg};

use self::calls::Activation;
use self::registers::Registers;
use crate::Program;
use crate::op::{Element, Line, Op, Place};

/// How far past its register an index may reach, and still name one that the hardware has.
const INDEX_REACH: i64 = 256;

struct Thread {
    program: Arc<Program>,
    /// The running function is the last.
    stack: Vec<Activation>,
    shared: Shared,
}

/// What a wave keeps across calls.
struct Shared {
    /// The lanes in which SCC is set, if they differ.
    scc: Option<LaneMask>,
    /// Room for the contents of borrowed registers, and for what a copy has read.
    borrowed: Vec<Lanes>,
    buffer: Vec<Lanes>,
    /// The ids of its work-items.
    ids: [Lanes; 3],
    /// For the bits that a generic instruction leaves open.
    garbage: u128,
    /// How many probes it has come to.
    probes: u64,
}

impl hosted::Guest for Program {
    fn start(self: Arc<Self>, core: &mut Core<'_, '_>) -> Box<dyn hosted::Thread> {
        core.provide(&self.table.iter().flat_map(|address| address.to_le_bytes()).collect::<Vec<_>>());
        let is_packed = !self.setting.is_entry_point || self.target.has_feature(Features::PACKED_WORKITEM_IDS);
        let packed = *core.row(Reg::vgpr(if self.setting.is_entry_point { 0 } else { 31 }, 1));
        let ids = [0, 1, 2].map(|axis| match is_packed {
            true => packed.map(|ids| ids >> (10 * axis) & 0x3ff),
            false => *core.row(Reg::vgpr(axis, 1)),
        });
        let garbage = core.garbage(0)[..4].iter().fold(0, |bits, &word| bits << 32 | u128::from(word));
        let shared = Shared { scc: None, borrowed: Vec::new(), buffer: Vec::new(), ids, garbage, probes: 0 };
        Box::new(Thread { stack: vec![Activation::of_root(&self, core)], program: self, shared })
    }
}

impl hosted::Thread for Thread {
    fn run(&mut self, core: &mut Core<'_, '_>) -> Result<Pause, Halt> {
        let program = self.program.clone();
        while let Some(activation) = self.stack.last_mut() {
            let body = &program.bodies[activation.function];
            let line = &body.lines[activation.next];
            activation.next += 1;
            core.count_step(program.setting.steps)?;
            let (values, lanes) = (&mut activation.values, program.target.wave_size.all_lanes());
            let mut registers = Registers { core, virtuals: &body.virtuals, values, shared: &mut self.shared, lanes };
            match &line.op {
                &Op::Branch(when, block) if registers.is_taken(when)? => activation.next = body.starts[block],
                Op::Branch(..) => {}
                &Op::Call { callee, link } => {
                    let callee = registers.callee(callee, &program)?;
                    let address = calls::return_address(self.stack.len());
                    self.call(core, callee, link, address)?;
                }
                Op::TailCall { callee, live } => {
                    let callee = registers.callee(*callee, &program)?;
                    self.tail_call(core, callee, live)?;
                }
                Op::Return { address, live } => {
                    let address = registers.scalar((*address).into());
                    self.leave(core, address, live)?;
                }
                _ => {
                    if let Some(pause) = registers.perform(line)? {
                        return Ok(pause);
                    }
                }
            }
        }
        Ok(Pause::Done)
    }

    fn site(&self) -> (String, String) {
        let Some(activation) = self.stack.last() else { return Default::default() };
        let (function, body) =
            (&self.program.functions[activation.function], &self.program.bodies[activation.function]);
        let (block, index) = body.lines[activation.next.saturating_sub(1)].origin;
        let instruction = function.blocks.get(block).and_then(|block| block.instructions.get(index));
        (function.name.clone(), instruction.map(|it| it.text.clone()).unwrap_or_default())
    }
}

impl Registers<'_, '_, '_> {
    fn is_taken(&mut self, when: Branch) -> Result<bool, Halt> {
        match when {
            Branch::SccZero | Branch::SccNonZero if self.shared.scc.is_some() => {
                Err(Halt::unsupported("a scalar branch on a condition that differs between lanes"))
            }
            _ => Ok(self.core.is_taken(when)),
        }
    }

    /// Carries out a line after which the next one follows.
    fn perform(&mut self, line: &Line) -> Result<Option<Pause>, Halt> {
        let exec = self.core.exec();
        if !line.is_whole_wave {
            return self.compute(&line.op, exec);
        } else if matches!(line.op, Op::Copy { .. }) {
            return self.compute(&line.op, self.lanes);
        }
        self.core.set_exec(self.lanes);
        let result = self.compute(&line.op, self.lanes);
        self.core.set_exec(exec);
        result
    }

    fn compute(&mut self, op: &Op, lanes: LaneMask) -> Result<Option<Pause>, Halt> {
        match op {
            Op::Real(staged) => return self.execute(staged),
            &Op::Copy { to, from } => self.copy(to, from, lanes),
            &Op::Mask { to, from } => {
                let mask = self.mask(from);
                self.set_scalar(to, mask.0);
            }
            &Op::SetInactive { to, active, inactive } => {
                self.copy(to, active, lanes);
                self.copy(to, inactive, self.lanes.without(lanes));
            }
            &Op::Extract { to, from } => {
                for (element, lanes) in self.elements(from, to.dwords, to, lanes) {
                    element.into_iter().for_each(|element| self.copy(to, element.into(), lanes));
                }
            }
            &Op::Insert { to, from } => {
                for (element, lanes) in self.elements(to, from.place().map_or(1, |it| it.dwords), to.vector, lanes) {
                    match element {
                        Ok(element) => self.copy(element, from, lanes),
                        Err(index) if index.abs() > INDEX_REACH => {}
                        Err(_) => return Err(Halt::unsupported("a rule for a write beside an indexed register")),
                    }
                }
            }
            &Op::Clobber(place) => self.clobber(place),
            Op::Generic(generic) => self.evaluate(generic, lanes)?,
            Op::Probe(probe) => self.probe(probe, lanes)?,
            Op::End => return Ok(Some(Pause::Done)),
            Op::Trap => return Err(Halt::trap()),
            Op::Unknown(what) => return Err(Halt::unsupported(what.clone())),
            Op::Illegal(_, why) => return Err(Halt::unsupported(format!("an instruction in which {why}"))),
            Op::Draft(_) | Op::Branch(..) | Op::Call { .. } | Op::TailCall { .. } | Op::Return { .. } => {
                unreachable!("drafts are staged, and the thread follows jumps")
            }
        }
        Ok(None)
    }

    /// The parts of a register that an index picks, each with its lanes. An index that is outside it is the error.
    fn elements(
        &mut self,
        of: Element,
        dwords: u8,
        result: Place,
        lanes: LaneMask,
    ) -> Vec<(Result<Place, i64>, LaneMask)> {
        let indexes = self.row(of.index, 0);
        let part = |lane: usize| {
            let index = i64::from(indexes[lane] as i32).saturating_add(of.offset);
            u8::try_from(index).ok().and_then(|first| of.vector.part(first, dwords)).ok_or(index)
        };
        if !self.virtuals.storage(result).has_rows() {
            return vec![(part(lanes.lowest().unwrap_or(0)), lanes)];
        }
        groups(lanes, |a, b| indexes[a] == indexes[b]).map(|(lane, group)| (part(lane), group)).collect()
    }
}

/// Divides lanes into groups of those that are alike, each with its first lane.
fn groups(mut lanes: LaneMask, are_alike: impl Fn(usize, usize) -> bool) -> impl Iterator<Item = (usize, LaneMask)> {
    std::iter::from_fn(move || {
        let first = lanes.lowest()?;
        let group = lanes & lanes_where(|lane| are_alike(first, lane));
        lanes = lanes.without(group);
        Some((first, group))
    })
}

fn lanes_where(holds: impl Fn(usize) -> bool) -> LaneMask {
    LaneMask((0..LANES).map(|lane| u64::from(holds(lane)) << lane).sum())
}
