//! Stores the values that are fetched from slots, and lets those whose lives do not overlap share a slot.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cranelift_entity::EntityRef;

use super::{Point, Walk};
use crate::faults::Fault;
use crate::regalloc::listing::{Content, Line, Location};
use crate::regalloc::liveness::{Phase, position};

/// The first and last position at which a slot matters.
type Life = (u32, u32);

impl Walk<'_> {
    /// Until now each value has had a slot of its own. Returns the number that are left.
    pub(super) fn assign_slots(&mut self) -> u32 {
        if self.passing_slots.is_empty() && !self.states.iter().any(|state| state.has_slot) {
            return 0;
        }
        for value in self.program.values.keys() {
            let state = self.states[value.index()];
            if let Some((step, register)) = state.birth.filter(|_| state.has_slot) {
                let store = Line::Move { to: self.slot(value), from: Content::Of(self.location(register)) };
                self.lines.push((Point { step, after: true }, store));
            }
        }
        let mut lives = self.slot_lives();
        if self.options.planted(Fault::SpillSlotReusedEarly) {
            lives.iter_mut().flatten().for_each(|life| life.1 = life.0.midpoint(life.1));
        }
        let (numbers, count) = share(&lives);
        let renumber = |location: &mut Location| {
            if let Location::Slot(_, slot) = location {
                *slot = numbers[*slot as usize];
            }
        };
        for (_, line) in &mut self.lines {
            match line {
                Line::Move { to, from: Content::Of(from) } => [to, from].into_iter().for_each(renumber),
                Line::Move { to: location, .. } | Line::Phi { location, .. } => renumber(location),
                Line::Swap(..) | Line::Inst { .. } => {}
            }
        }
        count
    }

    fn slot_lives(&self) -> Vec<Option<Life>> {
        let whole_step = |step| (position(step, Phase::Shuffle), position(step, Phase::Write));
        let mut lives = vec![None; self.states.len()];
        let mut cover = |slot: usize, (first, last): Life| {
            if self.states[slot].has_slot {
                let life: &mut Life = lives[slot].get_or_insert((first, last));
                *life = (life.0.min(first), life.1.max(last));
            }
        };
        for (value, segments) in self.liveness.segments.iter() {
            segments.iter().for_each(|part| cover(self.plan.resolve(value).index(), (part.start, part.end - 1)));
        }
        for (_, block) in self.program.blocks_of(self.bank) {
            for phi in self.program.phis_of(block, self.bank) {
                for &from in block.predecessors(self.bank) {
                    cover(phi.value.index(), whole_step(self.program.blocks[from].last_step()));
                }
            }
        }
        lives.extend(self.passing_slots.iter().map(|&step| Some(whole_step(step))));
        lives
    }
}

/// Numbers the lives so that those that overlap differ, and counts the numbers.
fn share(lives: &[Option<Life>]) -> (Vec<u32>, u32) {
    let mut order: Vec<_> = lives.iter().enumerate().filter_map(|(index, life)| Some(((*life)?, index))).collect();
    order.sort_unstable();
    let mut numbers = vec![0; lives.len()];
    let mut slots = BinaryHeap::new();
    for ((first, last), index) in order {
        numbers[index] = match slots.peek() {
            Some(&Reverse((end, slot))) if end < first => {
                slots.pop();
                slot
            }
            _ => slots.len() as u32,
        };
        slots.push(Reverse((last, numbers[index])));
    }
    (numbers, slots.len() as u32)
}
