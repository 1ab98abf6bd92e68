//! Memory operations in flight, and the registers that may not be used until an `s_waitcnt` covers them.
//!
//! The emulator completes each operation at once, and only remembers that the hardware might not have. A count of N
//! proves that all but the last N operations of an in-order queue are done. Scalar loads return in any order, so only
//! a count of 0 proves anything about them.

use std::collections::VecDeque;

use wavediff_isa::{Chip, Format, Reg, WaitCounts};

use crate::Rule;
use crate::machine::{Run, fault};
use crate::program::Step;
use crate::wave::{FILE_ROWS, SCALARS, row_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Queue {
    /// Vector memory loads and stores, in order, under `vmcnt`.
    Vector,
    /// LDS instructions, in order, under `lgkmcnt`.
    Lds,
    /// Scalar loads, and flat accesses that reach LDS, under `lgkmcnt`.
    Unordered,
    /// On the oldest chips, stores that have yet to read their data, in order, under `expcnt`.
    StoreData,
}

const QUEUES: [Queue; 4] = [Queue::Vector, Queue::Lds, Queue::Unordered, Queue::StoreData];

impl Queue {
    /// The hardware stalls before a counter overflows, so operations further back in an ordered queue are done.
    fn depth(self) -> Option<usize> {
        match self {
            Self::Vector => Some(63),
            Self::Lds => Some(WaitCounts::MAX_LGKM.into()),
            Self::StoreData => Some(WaitCounts::MAX_EXP.into()),
            Self::Unordered => None,
        }
    }
}

/// A bit for each register of every file, and a spare word so that any 64 bits can be read.
#[derive(Clone, Copy, Default)]
struct Registers([u64; (2 * FILE_ROWS + SCALARS) / 64 + 1]);

impl Registers {
    /// The word that holds the bit of the first register, and the bits from there on.
    #[inline]
    fn locate(reg: Reg) -> (usize, [u64; 2]) {
        let first = row_of(reg).unwrap_or(2 * FILE_ROWS + usize::from(reg.first));
        let bits = ((1_u128 << reg.count) - 1) << (first % 64);
        (first / 64, [bits as u64, (bits >> 64) as u64])
    }

    fn add(&mut self, reg: Reg) {
        let (word, [low, high]) = Self::locate(reg);
        (self.0[word], self.0[word + 1]) = (self.0[word] | low, self.0[word + 1] | high);
    }

    #[inline]
    fn meets(&self, reg: Reg) -> bool {
        let (word, [low, high]) = Self::locate(reg);
        self.0[word] & low | self.0[word + 1] & high != 0
    }
}

#[derive(Default)]
pub(crate) struct Outstanding {
    /// For each queue, the register that each operation holds, oldest first.
    queues: [VecDeque<Option<Reg>>; QUEUES.len()],
    /// The registers in any queue, if there are some.
    held: Option<Registers>,
}

impl Outstanding {
    pub(crate) fn clear(&mut self) {
        self.wait(WaitCounts::ZERO);
    }

    pub(crate) fn issue(&mut self, queue: Queue, reg: Option<Reg>) {
        let operations = &mut self.queues[queue as usize];
        if queue.depth() == Some(operations.len()) {
            operations.pop_front();
        }
        if queue != Queue::Unordered || reg.is_some() {
            operations.push_back(reg);
        }
        if let Some(reg) = reg {
            self.held.get_or_insert_default().add(reg);
        }
    }

    /// Swizzles and permutes go through the LDS hardware, though they touch no memory.
    pub(crate) fn issue_cross_lane(&mut self, step: &Step) {
        if step.inst.op.format() == Format::Ds {
            self.issue(Queue::Lds, step.writes.first().copied());
        }
    }

    pub(crate) fn wait(&mut self, WaitCounts { vm, exp, lgkm }: WaitCounts) {
        // A store that is done has read its data.
        let store_data = exp.into_iter().chain(vm).min();
        for (operations, count) in self.queues.iter_mut().zip([vm, lgkm, lgkm.filter(|&count| count == 0), store_data])
        {
            let done = count.map_or(0, |count| operations.len().saturating_sub(count.into()));
            operations.drain(..done);
        }
        self.held = None;
        for &reg in self.queues.iter().flatten().flatten() {
            self.held.get_or_insert_default().add(reg);
        }
    }

    #[inline]
    pub(crate) fn blocks_registers(&self) -> bool {
        self.held.is_some()
    }

    pub(crate) fn check(&self, step: &Step, chip: Chip) -> Run {
        let Some(held) = &self.held else { return Ok(()) };
        // A result may queue up behind an earlier one for the same register.
        let format = step.inst.op.format();
        let may_overwrite = |queue| match queue {
            Queue::Vector | Queue::StoreData => format.is_vector_memory(),
            Queue::Lds => format == Format::Ds,
            Queue::Unordered => false,
        };
        for &reg in step.reads.iter().filter(|&&reg| held.meets(reg)) {
            self.require_free(reg, "read", |queue| queue == Queue::StoreData, chip)?;
        }
        for &reg in step.writes.iter().filter(|&&reg| held.meets(reg)) {
            self.require_free(reg, "written", may_overwrite, chip)?;
        }
        Ok(())
    }

    /// A function's caller may use any register at once.
    pub(crate) fn check_return(&self, chip: Chip) -> Run {
        let mut loaded = self.queues[..Queue::StoreData as usize].iter().flatten().flatten();
        loaded.next().map_or(Ok(()), |&reg| self.require_free(reg, "handed back", |_| false, chip))
    }

    fn require_free(&self, reg: Reg, verb: &str, allowed: impl Fn(Queue) -> bool, chip: Chip) -> Run {
        let holds = |queue: Queue| self.queues[queue as usize].iter().flatten().any(|held| held.overlaps(reg));
        let reason = match QUEUES.into_iter().find(|&queue| !allowed(queue) && holds(queue)) {
            None => return Ok(()),
            Some(Queue::Vector) => "vmcnt covers the load that writes it",
            Some(Queue::Lds | Queue::Unordered) => "lgkmcnt covers the load that writes it",
            Some(Queue::StoreData) => "expcnt covers the store that reads it",
        };
        fault(Rule::MissingWait, format!("{} is {verb} before {reason}", reg.display(chip)))
    }
}
