//! What the registers hold where a block starts, and the copies that make each way into a join agree with that.

use cranelift_entity::EntityRef;

use super::Walk;
use crate::mir::Block;
use crate::regalloc::liveness::{Phase, Segment, position};
use crate::regalloc::program::{BlockSteps, Value};
use crate::regalloc::registers::RegisterSet;

impl Walk<'_> {
    /// Starts from the last predecessor that has been walked.
    pub(super) fn enter(&mut self, block: Block) {
        let data = &self.program.blocks[block];
        let predecessors = data.predecessors(self.bank);
        let Some(&from) = predecessors.iter().rfind(|&&from| from < block) else { return };
        let mut live: Vec<_> = self.liveness.live_in[block].iter().map(|&value| self.plan.resolve(value)).collect();
        live.sort_unstable();
        self.resume(from, |value| live.binary_search(&value).is_ok());
        if let [_, .., last] = *predecessors {
            if last >= block {
                self.prepare_loop(&live, self.program.blocks[last].last_step());
            }
            self.entries[block] = self.contents();
            self.place_phis(data);
        }
    }

    /// Fills the registers as they are at the end of `block`, with the values that pass `is_live`.
    fn resume(&mut self, block: Block, is_live: impl Fn(Value) -> bool) {
        for register in self.occupied.iter() {
            self.holder(register).into_iter().for_each(|value| self.release(value));
        }
        for index in 0..self.exits[block].len() {
            let (value, register) = self.exits[block][index];
            if is_live(value) {
                self.settle(value, register);
            }
        }
    }

    /// Keeps loads and stores out of the loop that ends at `last_step`: what only passes through a crowded loop is
    /// dropped before it, and what the loop uses is fetched before it.
    fn prepare_loop(&mut self, live: &[Value], last_step: usize) {
        let (start, end) = (position(self.step, Phase::Shuffle), position(last_step, Phase::Write));
        let is_crowded = Segment { start, end, origin: None }.conflicts(&self.plan.crowded);
        for &value in live {
            if !is_crowded && self.home(value).is_some() {
                continue;
            }
            if !self.next_uses().is_used_in(value, self.step, last_step) {
                self.release(value);
            } else if self.home(value).is_none()
                && let Some(register) = self.plan.registers[value].filter(|&register| self.is_free(register))
            {
                self.settle(value, register);
            }
        }
    }

    /// A PHI for which no register is left is defined in its slot.
    fn place_phis(&mut self, block: &BlockSteps) {
        let mut unplaced = Vec::new();
        for phi in self.program.phis_of(block, self.bank) {
            match self.plan.registers[phi.value].filter(|&register| self.is_free(register)) {
                Some(register) => self.define(phi.value, register),
                None => unplaced.push(phi.value),
            }
        }
        for value in unplaced {
            if let Some(register) = self.free_register_for(value, RegisterSet::default()) {
                self.define(value, register);
            }
        }
    }

    /// No edge is critical, so the copies for an edge into a join go at the end of its source.
    pub(super) fn connect_joins(&mut self) {
        let (program, bank) = (self.program, self.bank);
        for (block, data) in program.blocks_of(bank).filter(|(_, data)| data.predecessors(bank).len() > 1) {
            let entry = std::mem::take(&mut self.entries[block]);
            for (edge, &from) in data.predecessors(bank).iter().enumerate() {
                self.resume(from, |_| true);
                self.step = program.blocks[from].last_step();
                let mut moves: Vec<_> =
                    entry.iter().map(|&(value, register)| (self.location(register), self.fetch(value))).collect();
                for phi in program.phis_of(data, bank) {
                    let to = match self.states[phi.value.index()].birth {
                        Some((_, register)) => self.location(register),
                        None => self.slot(phi.value),
                    };
                    moves.push((to, self.fetch(self.plan.resolve(phi.inputs[edge]))));
                }
                self.copy_at_once(moves, RegisterSet::default());
            }
        }
    }
}
