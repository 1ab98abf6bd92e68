//! Memory operations in flight, and the registers that may not be used until a wait covers them.
//!
//! The emulator completes each operation at once, and only remembers that the hardware might not have. A count of N
//! proves that all but the last N operations of an in-order queue are done. Scalar loads return in any order, so only
//! a count of 0 proves anything about them.

use std::collections::VecDeque;
use std::ops::Range;

use wavediff_isa::{Chip, Features, Format, Inst, Kind, Opcode, Reg, WaitCounts};

use super::halves::{self, Halves};
use crate::program::Step;
use crate::register_filter::RegisterFilter;
use crate::stop::{Run, Stop};
use crate::wave::{Position, Wave};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Queue {
    /// Vector memory operations, in order, under `vmcnt` or `loadcnt`. On RDNA, only those that are not in `Store`.
    Vector,
    /// LDS instructions, and on RDNA all flat ones, in order, under `lgkmcnt` or `dscnt`.
    Lds,
    /// Scalar loads, and on GCN flat accesses that reach LDS, under `lgkmcnt`.
    Unordered,
    /// Scalar loads where they have a counter of their own, `kmcnt`.
    Scalar,
    /// On the oldest chips, stores that have yet to read their data, in order, under `expcnt`.
    StoreData,
    /// On RDNA, stores, write-backs and atomics without a result, in order, under `vscnt` or `storecnt`.
    Store,
}

/// The queues whose operations hold registers. All but the last write them.
const HOLDERS: [Queue; 5] = [Queue::Vector, Queue::Lds, Queue::Unordered, Queue::Scalar, Queue::StoreData];

impl Queue {
    /// The queue of a vector memory instruction, as far as it does not go to LDS.
    #[inline]
    pub(crate) fn of(inst: &Inst, chip: Chip) -> Self {
        let stores = || match inst.op.kind() {
            Kind::LoadToLds { .. } => false,
            Kind::Other => matches!(inst.op, Opcode::GlobalWb | Opcode::GlobalWbinv),
            _ => inst.defs.is_empty(),
        };
        if chip.has_feature(Features::STORE_COUNTER) && stores() { Self::Store } else { Self::Vector }
    }

    /// The hardware stalls before a counter overflows, so operations further back in an ordered queue are done.
    #[inline]
    fn depth(self, chip: Chip) -> Option<usize> {
        match self {
            Self::Vector | Self::Store => Some(63),
            Self::Lds => Some(chip.max_lgkmcnt.into()),
            Self::StoreData => Some(WaitCounts::MAX_EXP.into()),
            Self::Unordered | Self::Scalar => None,
        }
    }

    pub(crate) fn counter(self, chip: Chip) -> &'static str {
        match (self, chip.has_feature(Features::SPLIT_COUNTERS)) {
            (Self::Vector, false) => "vmcnt",
            (Self::Vector, true) => "loadcnt",
            (Self::Lds | Self::Unordered, false) => "lgkmcnt",
            (Self::Lds | Self::Unordered, true) => "dscnt",
            (Self::Scalar, _) => "kmcnt",
            (Self::StoreData, _) => "expcnt",
            (Self::Store, false) => "vscnt",
            (Self::Store, true) => "storecnt",
        }
    }

    /// The instruction that waits for it, without a count.
    pub(crate) fn wait_text(self, chip: Chip) -> String {
        let start = match self {
            _ if chip.has_feature(Features::SPLIT_COUNTERS) => "s_wait_",
            Self::Store => "s_waitcnt_",
            _ => "s_waitcnt ",
        };
        format!("{start}{}", self.counter(chip))
    }
}

/// The memories to which the active lanes of a vector memory instruction go.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    pub(crate) lds: bool,
    /// Whether all do go to LDS.
    pub(crate) only_lds: bool,
    pub(crate) scratch: bool,
}

#[derive(Clone, Copy)]
struct Operation {
    number: u32,
    /// The register that it holds, and the half that it loads if the other may be read meanwhile.
    reg: Option<Reg>,
    half: Option<Halves>,
    position: Position,
}

#[derive(Default)]
pub(crate) struct Outstanding {
    /// The operations of each queue, oldest first.
    queues: [VecDeque<Operation>; HOLDERS.len() + 1],
    /// The number of the last operation, and that of the oldest unordered flat access to LDS that is in flight.
    issued: u32,
    oldest_flat: Option<u32>,
    /// The loads to LDS that may be in flight, each with its number and the bytes from its first to its last.
    lds_targets: VecDeque<(u32, Range<usize>)>,
    last_scratch_store: Option<(u32, Position)>,
    /// The registers in any queue.
    held: RegisterFilter,
}

impl Wave {
    fn operation(&self, reg: Option<Reg>) -> Operation {
        Operation { number: self.outstanding.issued, reg, half: None, position: self.position }
    }

    /// Counts a scalar load, or a message that is answered.
    #[inline]
    pub(crate) fn count_scalar_load(&mut self, result: Option<Reg>, chip: Chip) {
        let queue = if chip.has_feature(Features::SPLIT_COUNTERS) { Queue::Scalar } else { Queue::Unordered };
        self.outstanding.issue(queue, self.operation(result), chip);
    }

    /// Counts the LDS or vector memory instruction that has [begun](Outstanding::begin).
    #[inline]
    pub(crate) fn count_access(&mut self, inst: &Inst, reach: Reach, chip: Chip) {
        let (format, idle) = (inst.op.format(), self.operation(None));
        let mut holding = self.operation(inst.defs.first().and_then(|def| def.reg()));
        if matches!(inst.op.kind(), Kind::Load { half: Some(_), .. }) && chip.has_feature(Features::TRUE16) {
            holding.half = halves::results(inst, chip).next();
        }
        let (outstanding, queue) = (&mut self.outstanding, Queue::of(inst, chip));
        if format == Format::Ds {
            return outstanding.issue(Queue::Lds, holding, chip);
        }
        if queue == Queue::Store && reach.scratch {
            outstanding.last_scratch_store = Some((idle.number, idle.position));
        }
        if format == Format::Flat && chip.has_feature(Features::FLAT_COUNTS_IN_ORDER) {
            outstanding.issue(Queue::Lds, if reach.lds { holding } else { idle }, chip);
            return outstanding.issue(queue, if reach.only_lds { idle } else { holding }, chip);
        }
        if reach.lds {
            outstanding.oldest_flat.get_or_insert(idle.number);
            outstanding.issue(Queue::Unordered, holding, chip);
        }
        if !reach.only_lds {
            outstanding.issue(queue, holding, chip);
        }
    }

    /// Counts a store that reads its data late.
    pub(crate) fn count_store_data(&mut self, data: Option<Reg>, chip: Chip) {
        self.outstanding.issue(Queue::StoreData, self.operation(data), chip);
    }

    /// Swizzles and permutes go through the LDS hardware, though they touch no memory.
    pub(crate) fn count_cross_lane(&mut self, inst: &Inst, chip: Chip) {
        if inst.op.format() == Format::Ds {
            self.outstanding.begin();
            self.count_access(inst, Reach::default(), chip);
        }
    }
}

impl Outstanding {
    pub(crate) fn clear(&mut self) {
        self.wait(WaitCounts::ZERO);
        (self.issued, self.last_scratch_store) = (0, None);
    }

    /// Gives the next vector memory or LDS operation its number.
    pub(crate) fn begin(&mut self) {
        self.issued = self.issued.saturating_add(1);
    }

    pub(crate) fn issued(&self) -> u32 {
        self.issued
    }

    /// The number up to which all operations of an ordered queue are done. For LDS that includes flat accesses to it.
    pub(crate) fn done(&self, queue: Queue) -> u32 {
        let oldest = self.queues[queue as usize].front().map(|operation| operation.number);
        let flat = self.oldest_flat.filter(|_| queue == Queue::Lds);
        oldest.into_iter().chain(flat).min().map_or(self.issued, |number| number - 1)
    }

    #[inline]
    fn issue(&mut self, queue: Queue, operation: Operation, chip: Chip) {
        let (operations, depth) = (&mut self.queues[queue as usize], queue.depth(chip));
        if depth == Some(operations.len()) {
            operations.pop_front();
        }
        if depth.is_some() || operation.reg.is_some() {
            operations.push_back(operation);
        }
        self.held = self.held | RegisterFilter::of(operation.reg);
    }

    /// The operation that was just issued writes these bytes of LDS.
    pub(crate) fn note_lds_target(&mut self, bytes: Range<usize>) {
        self.forget_landed();
        self.lds_targets.push_back((self.issued, bytes));
    }

    #[inline]
    pub(crate) fn has_lds_targets(&self) -> bool {
        !self.lds_targets.is_empty()
    }

    /// The bytes of LDS that loads in flight have yet to write, with any gaps between their lanes.
    pub(crate) fn lds_targets(&self) -> impl Iterator<Item = Range<usize>> {
        self.lds_targets.iter().map(|(_, bytes)| bytes.clone())
    }

    fn forget_landed(&mut self) {
        while self.lds_targets.front().is_some_and(|(number, _)| *number <= self.done(Queue::Vector)) {
            self.lds_targets.pop_front();
        }
    }

    pub(crate) fn wait(&mut self, WaitCounts { vm, vs, exp, lgkm, km, .. }: WaitCounts) {
        if self.queues.iter().all(VecDeque::is_empty) && !self.has_lds_targets() && self.oldest_flat.is_none() {
            self.held = RegisterFilter::default();
            return;
        }
        // A store that is done has read its data.
        let (store_data, [all_lgkm, all_km]) =
            (exp.into_iter().chain(vm).min(), [lgkm, km].map(|count| count.filter(|&count| count == 0)));
        for (operations, count) in self.queues.iter_mut().zip([vm, lgkm, all_lgkm, all_km, store_data, vs]) {
            if let Some(count) = count.map(usize::from).filter(|&count| count < operations.len()) {
                operations.drain(..operations.len() - count);
            }
        }
        self.forget_landed();
        self.oldest_flat = self.oldest_flat.filter(|_| lgkm != Some(0));
        self.held = RegisterFilter::of(self.queues[..HOLDERS.len()].iter().flatten().filter_map(|it| it.reg));
    }

    #[inline]
    pub(crate) fn blocks_registers(&self) -> bool {
        self.held != RegisterFilter::default()
    }

    /// If not, the step uses no register that an operation holds.
    #[inline]
    pub(crate) fn may_block(&self, step: &Step) -> bool {
        self.held.may_overlap(step.touched)
    }

    #[inline]
    pub(crate) fn check(&self, step: &Step, chip: Chip) -> Run {
        if self.may_block(step) { self.check_closely(step, chip) } else { Ok(()) }
    }

    fn check_closely(&self, step: &Step, chip: Chip) -> Run {
        // A result may queue up behind an earlier one for the same register.
        let format = step.inst.op.format();
        let may_overwrite = |queue, _: &Operation| match queue {
            Queue::Vector => format.is_vector_memory() && !chip.has_feature(Features::UNORDERED_LOAD_WRITES),
            Queue::StoreData => format.is_vector_memory(),
            Queue::Lds => format == Format::Ds,
            Queue::Unordered | Queue::Scalar | Queue::Store => false,
        };
        let may_read = |queue, operation: &Operation| {
            let is_left_alone = |half| !halves::sources(&step.inst, chip).any(|source| source.overlaps(half));
            queue == Queue::StoreData || operation.half.is_some_and(is_left_alone)
        };
        let may_be_held = |reg: &&Reg| self.held.may_overlap(RegisterFilter::of([**reg]));
        for &reg in step.reads.iter().filter(may_be_held) {
            self.require_free(reg, "read", may_read, chip)?;
        }
        for &reg in step.writes.iter().filter(may_be_held) {
            self.require_free(reg, "written", may_overwrite, chip)?;
        }
        Ok(())
    }

    /// A function's caller may use any register at once.
    pub(crate) fn check_return(&self, chip: Chip) -> Run {
        let mut loaded = self.queues[..Queue::StoreData as usize].iter().flatten().filter_map(|it| it.reg);
        loaded.next().map_or(Ok(()), |reg| self.require_free(reg, "handed back", |_, _| false, chip))
    }

    /// Another wave may get the scratch of one that sends `MSG_DEALLOC_VGPRS`.
    pub(crate) fn check_release(&self, chip: Chip) -> Run {
        let Some((_, store)) = self.last_scratch_store.filter(|&(number, _)| number > self.done(Queue::Store)) else {
            return Ok(());
        };
        let counter = Queue::Store.counter(chip);
        let detail = format!("the wave gives its scratch back before {counter} covers a store to it");
        Err(Box::new(Stop::InFlight(detail, store)))
    }

    fn require_free(&self, reg: Reg, verb: &str, allowed: impl Fn(Queue, &Operation) -> bool, chip: Chip) -> Run {
        for queue in HOLDERS {
            let holds = |it: &&Operation| it.reg.is_some_and(|held| held.overlaps(reg)) && !allowed(queue, it);
            if let Some(operation) = self.queues[queue as usize].iter().rfind(holds) {
                let what = if queue == Queue::StoreData { "store that reads" } else { "load that writes" };
                let (reg, counter) = (reg.display(chip), queue.counter(chip));
                let detail = format!("{reg} is {verb} before {counter} covers the {what} it");
                return Err(Box::new(Stop::InFlight(detail, operation.position)));
            }
        }
        Ok(())
    }
}
