//! How a run ended.

use std::collections::BTreeSet;
use std::fmt;

use wavediff_ir::{Block, FunctionId, Promise};

use crate::{Expected, MAX_TOUCHED_BYTES};

/// The result of a launch or a call. What it stored is in [`Memory::written`](crate::Memory::written).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Why the run stopped.
    pub end: End,
    /// After a finished call of a function with a result, one value for each of the 64 lanes. Nothing is known of
    /// the lanes that did not make the call.
    pub returned: Vec<Expected>,
    /// What happened on the way.
    pub counts: Counts,
    /// The blocks that some lane entered, in the entry and in what it called. Each is here once, by its first visit.
    pub blocks: Vec<(FunctionId, Block)>,
    /// The promises that the run may have broken without being stopped for it. A compiler that relied on one of them
    /// is not to blame for another result.
    pub doubts: BTreeSet<Promise>,
    /// What the results owe to the order of work-items.
    pub concurrency: Concurrency,
}

impl Outcome {
    /// Adds the outcome of [later groups](crate::Launch::groups) of the same launch, where both have finished.
    pub fn append(&mut self, later: Self) {
        let Counts { steps, lane_steps, divergent_branches, back_edges } = later.counts;
        self.counts.steps += steps;
        self.counts.lane_steps += lane_steps;
        self.counts.divergent_branches += divergent_branches;
        self.counts.back_edges += back_edges;
        let entered = BTreeSet::from_iter(self.blocks.iter().copied());
        self.blocks.extend(later.blocks.into_iter().filter(|block| !entered.contains(block)));
        self.doubts.extend(later.doubts);
        let Concurrency { order_matters, has_locks, lanes_wait, rests_on_timing, unfenced, atomics } =
            later.concurrency;
        let own = &mut self.concurrency;
        own.order_matters |= order_matters;
        own.has_locks |= has_locks;
        own.lanes_wait |= lanes_wait;
        own.rests_on_timing |= rests_on_timing;
        own.unfenced = own.unfenced.take().or(unfenced);
        own.atomics.extend(atomics);
    }
}

/// How the work-items of a run bore on each other. Without a schedule, only `unfenced` is filled in.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Concurrency {
    /// Whether another order of the atomics might give other results.
    pub order_matters: bool,
    /// Whether a lane alone changed a contended word and used its old value, as it would to take a lock or a ticket.
    pub has_locks: bool,
    /// Whether some lanes of one wave contended for a word in a loop. Code that runs them in another order may never end.
    pub lanes_wait: bool,
    /// Whether the results may rest on timing that no [`Guide`](crate::Guide) settles, such as how often a loop polls,
    /// or whether the guide could not be followed.
    pub rests_on_timing: bool,
    /// An access that only a barrier without fences orders after another. That is a data race, which often does no harm.
    pub unfenced: Option<Site>,
    /// What contended atomic loads gave and what contended atomic stores wrote.
    pub atomics: Vec<AtomicValue>,
}

/// A value that a wave loaded or stored atomically.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct AtomicValue {
    /// The work-group's id.
    pub group: [u32; 3],
    /// The wave's number in its group.
    pub wave: u32,
    /// Whether it lies in LDS, and not in global memory.
    pub in_lds: bool,
    /// Whether it is stored, and not loaded.
    pub is_stored: bool,
    /// Whether it is read by a load or an update that all earlier writes to its word happen before.
    pub is_ordered: bool,
    /// Its bits, if they are fixed and at most 64.
    pub bits: Option<u64>,
}

/// Why a run stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// Every lane returned.
    Finished,
    /// The program has undefined behaviour on this input.
    Undefined(Box<Undefined>),
    /// The program called `llvm.trap`.
    Trap(Site),
    /// The program needs something that the interpreter lacks, which the text names.
    Unsupported(String),
    /// The run reached what the text names, on this line. It cannot be interpreted, but other inputs may avoid it.
    Gap(String, u32),
    /// A wave ran more instructions than [`Options::steps`](crate::Options::steps).
    StepLimit,
    /// Every wave that has not ended waits for another, and this one does so in a loop.
    Deadlock(Site),
    /// The run touched more than [`MAX_TOUCHED_BYTES`] of memory, counted in whole pages.
    MemoryLimit,
    /// What the text names, such as a branch or an address, depends on a choice that the IR leaves open.
    CannotJudge(&'static str, Site),
}

/// Totals over all waves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Instructions and terminators run, each counted once for its wave.
    pub steps: u64,
    /// The same, counted once for each active lane.
    pub lane_steps: u64,
    /// Branches and switches whose lanes went different ways.
    pub divergent_branches: u64,
    /// Times that a wave went round a loop again.
    pub back_edges: u64,
}

/// One lane's execution of an instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The function's name.
    pub function: String,
    /// The line in the source; 0 if there is none.
    pub line: u32,
    /// The work-group's id.
    pub group: [u32; 3],
    /// The wave's number in its group.
    pub wave: u32,
    /// The lane.
    pub lane: u32,
}

/// An instance of undefined behaviour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Undefined {
    /// What happened.
    pub kind: UndefinedKind,
    /// Where it happened.
    pub site: Site,
    /// The earlier access, where two conflict.
    pub other: Option<Site>,
}

/// The kinds of undefined behaviour that the interpreter detects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum UndefinedKind {
    /// A divisor is zero or poison.
    #[error("division by zero")]
    DivisionByZero,
    /// The least integer is divided by -1.
    #[error("signed division overflows")]
    DivisionOverflow,
    /// A branch or switch reads poison or `undef`.
    #[error("branch on poison or undef")]
    BranchOnPoison,
    /// An address or a length is poison or `undef`.
    #[error("access through a poison or undef pointer")]
    PoisonAddress,
    /// An access goes through the flat null pointer.
    #[error("access through a null pointer")]
    NullAccess,
    /// An address lacks its stated alignment.
    #[error("misaligned access")]
    Misaligned,
    /// An access is outside every live object.
    #[error("access out of bounds")]
    OutOfBounds,
    /// Memory that is constant, or promised not to change, is written.
    #[error("store to constant memory")]
    StoreToConstant,
    /// The source and destination of `llvm.memcpy` overlap in part.
    #[error("memcpy of overlapping ranges")]
    OverlappingCopy,
    /// `llvm.stackrestore` is given a pointer that `llvm.stacksave` did not return.
    #[error("restore of a stack that was not saved")]
    UnsavedStack,
    /// A value marked `noundef` is poison or `undef`.
    #[error("poison or undef where noundef is promised")]
    NoUndef,
    /// Memory is written, and is reached both through a `noalias` parameter and in another way.
    #[error("noalias promise broken")]
    NoAlias,
    /// Memory is written through a `readonly` parameter, or read through a `readnone` one.
    #[error("readonly or readnone promise broken")]
    AccessAttribute,
    /// Memory is read through a `writeonly` parameter. Newer releases of LLVM allow that if the result does not show.
    #[error("writeonly promise broken")]
    WriteOnlyRead,
    /// An attribute or metadata that has no kind of its own here is false.
    #[error("{0} promise broken")]
    Broken(Promise),
    /// `llvm.assume` reads anything but true, or one of its bundles is false.
    #[error("false assumption")]
    FalseAssumption,
    /// Control reaches `unreachable`.
    #[error("unreachable reached")]
    Unreachable,
    /// Two work-items use the same bytes, one of them to write, and nothing orders the two.
    #[error("data race")]
    Race,
    /// A lane misses a barrier that its wave waits at, and goes on to use shared memory or another barrier.
    #[error("barrier not reached by the whole group")]
    DivergentBarrier,
}

impl UndefinedKind {
    /// The promise without which this would not have happened, if there is one.
    pub fn promise(self) -> Option<Promise> {
        match self {
            Self::NoUndef => Some(Promise::NoUndef),
            Self::NoAlias => Some(Promise::NoAlias),
            Self::AccessAttribute | Self::WriteOnlyRead => Some(Promise::ReadOnly),
            Self::FalseAssumption => Some(Promise::Assume),
            Self::Broken(promise) => Some(promise),
            _ => None,
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}", self.function)?;
        if self.line != 0 {
            write!(f, " line {}", self.line)?;
        }
        if self.group != [0; 3] || self.wave != 0 {
            let [x, y, z] = self.group;
            write!(f, ", group {x},{y},{z}, wave {}", self.wave)?;
        }
        write!(f, ", lane {}", self.lane)
    }
}

impl fmt::Display for Undefined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.kind, self.site)?;
        self.other.as_ref().map_or(Ok(()), |other| write!(f, ", with the access at {other}"))
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finished => f.write_str("finished"),
            Self::Undefined(undefined) => undefined.fmt(f),
            Self::Trap(site) => write!(f, "trap at {site}"),
            Self::Unsupported(what) => write!(f, "the interpreter lacks {what}"),
            Self::Gap(what, line) => write!(f, "line {line}: {what}"),
            Self::StepLimit => f.write_str("the interpreter reached its step limit"),
            Self::Deadlock(site) => write!(f, "the IR waits for ever at {site}"),
            Self::MemoryLimit => {
                write!(f, "the interpreter reached its limit of {} MiB of touched memory", MAX_TOUCHED_BYTES >> 20)
            }
            Self::CannotJudge(what, site) => write!(f, "{what} depends on an open choice at {site}"),
        }
    }
}
