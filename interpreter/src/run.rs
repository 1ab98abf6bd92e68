//! One attempt at a launch or a call.

mod access;
mod atomic;
mod attributes;
mod buffer;
mod contention;
mod control;
mod dispatch;
mod float_sum;
mod guide;
mod lds;
mod mode;
mod pointer;
mod polling;
mod promises;
mod schedule;
mod split_barrier;
mod step;
mod synchronize;
mod transpose;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use wavediff_ir::{Block, FloatMode, FunctionId, Indirect, Promise};

use self::contention::Contenders;
use self::control::Frame;
use self::dispatch::Segments;
use self::float_sum::FloatSums;
use self::guide::Course;
use self::lds::Transfers;
use self::polling::Poll;
use self::split_barrier::Split;
use crate::memory::{BySegment, Clock};
use crate::stop::{Result, Stop, WAVES_PER_GROUP, Witness};
use crate::value::{Bytes, Cell, Column, parts_of};
use crate::{
    Counts, End, Expected, Guide, Interpreter, LANES, Memory, Observer, Options, Outcome, Site, Undefined,
    UndefinedKind,
};

const MAX_GROUP_ITEMS: u128 = 1024;

/// A launch or a call.
#[derive(Clone, Copy)]
pub(crate) struct Dispatch<'a> {
    pub(crate) entry: FunctionId,
    pub(crate) grid: [u32; 3],
    pub(crate) block: [u32; 3],
    pub(crate) arguments: &'a [Vec<u8>],
    pub(crate) dynamic_lds: u32,
    pub(crate) options: Options,
    pub(crate) guide: Option<&'a Guide>,
    pub(crate) groups: Option<&'a std::ops::Range<u64>>,
    /// For a call, its group and its lanes.
    pub(crate) call: Option<([u32; 3], u64)>,
}

impl Dispatch<'_> {
    fn group_counts(&self) -> [u32; 3] {
        std::array::from_fn(|axis| self.grid[axis].div_ceil(self.block[axis]))
    }

    fn group_id(&self, number: u32) -> [u32; 3] {
        self.call.map_or_else(|| coordinates(number, self.group_counts()), |(group, _)| group)
    }

    /// The group of the wave with this number in the launch, and its number there.
    fn place_of(&self, wave: u32) -> ([u32; 3], u32) {
        (self.group_id(wave / WAVES_PER_GROUP), wave % WAVES_PER_GROUP)
    }

    /// The last group of a launch may be partial.
    fn group_size(&self, id: [u32; 3]) -> [u32; 3] {
        let partial =
            || std::array::from_fn(|axis| self.block[axis].min(self.grid[axis] - id[axis] * self.block[axis]));
        if self.call.is_some() { self.block } else { partial() }
    }
}

/// The place of an item in a box, counting x fastest.
fn coordinates(number: u32, size: [u32; 3]) -> [u32; 3] {
    [number % size[0], number / size[0] % size[1], number / size[0] / size[1]]
}

/// A wave's state apart from its frames.
#[derive(Clone, Copy, Default)]
struct Wave {
    /// Its number in the launch, as in a [`Witness`].
    number: u32,
    lanes: u64,
    /// The lanes that missed a barrier, which is harmless only if they share nothing afterwards.
    absent: u64,
    steps: u64,
    clock: Clock,
    /// The times before which the group's accesses were released to the last barrier.
    released: BySegment<u32>,
    split: Split,
    poll: Poll,
    /// `FP16_OVFL` of its mode register.
    clamps_overflow: bool,
    /// The columns of all its frames.
    columns: usize,
}

pub(crate) struct Run<'r, 'm> {
    interpreter: &'r mut Interpreter<'m>,
    dispatch: Dispatch<'r>,
    memory: &'r mut Memory,
    observer: Option<&'r mut dyn Observer>,
    segments: Segments,
    entry_mode: FloatMode,
    counts: Counts,
    /// The blocks that were entered, and a mark for each at its terminator's index in the table of source lines.
    blocks: Vec<(FunctionId, Block)>,
    is_entered: Vec<bool>,
    /// The running wave, and its running instruction's index in the table of source lines.
    wave: Wave,
    site: u32,
    /// Whether no wave of the running group waits at a barrier.
    is_barrier_empty: bool,
    /// Whether some atomic's result was taken as fixed.
    trusted_atomics: bool,
    contenders: Contenders,
    float_sums: FloatSums,
    /// By the wave's number.
    transfers: FxHashMap<u32, Transfers>,
    course: Course<'r>,
    doubts: BTreeSet<Promise>,
    /// Room for one instruction's result, and for one lane's access.
    scratch: Vec<Column>,
    bytes: Bytes,
    returned: Vec<Expected>,
}

impl<'r, 'm> Run<'r, 'm> {
    pub(crate) fn new(
        interpreter: &'r mut Interpreter<'m>,
        dispatch: Dispatch<'r>,
        memory: &'r mut Memory,
        observer: Option<&'r mut dyn Observer>,
    ) -> Self {
        let entry_mode = interpreter.module.functions[dispatch.entry].attributes.float_mode;
        let (segments, counts, wave, scratch, bytes, returned) = Default::default();
        let (site, trusted_atomics) = (0, false);
        Self {
            interpreter,
            dispatch,
            memory,
            observer,
            segments,
            entry_mode,
            counts,
            blocks: Vec::new(),
            is_entered: Vec::new(),
            wave,
            site,
            is_barrier_empty: true,
            trusted_atomics,
            contenders: Contenders::default(),
            float_sums: FloatSums::default(),
            transfers: FxHashMap::default(),
            course: Course::new(dispatch.guide),
            doubts: BTreeSet::new(),
            scratch,
            bytes,
            returned,
        }
    }

    /// The outcome, and whether it took an atomic's result as the same in every order; or nothing after a wrong guess.
    pub(crate) fn finish(mut self) -> Option<(Outcome, bool)> {
        let end = self.run_groups().map_or_else(|stop| self.explain(stop), |()| Some(End::Finished))?;
        let concurrency = self.concurrency();
        let may_be_wrong = self.trusted_atomics && self.dispatch.options.schedule.is_none();
        let Self { returned, counts, blocks, doubts, .. } = self;
        Some((Outcome { end, returned, counts, blocks, doubts, concurrency }, may_be_wrong))
    }

    fn site_of(&self, Witness { wave, site, lane }: Witness) -> Site {
        let (function, line) = self.interpreter.sites[site as usize];
        let function = self.interpreter.module.functions[function].name.clone();
        let (group, wave) = self.dispatch.place_of(wave);
        Site { function, line, group, wave, lane: lane.into() }
    }

    fn explain(&self, stop: Stop) -> Option<End> {
        let site = |witness| self.site_of(witness);
        let here = |lane: usize| site(Witness { wave: self.wave.number, site: self.site, lane: lane as u8 });
        let undefined = |kind, lane, other| End::Undefined(Box::new(Undefined { kind, site: here(lane), other }));
        Some(match stop {
            Stop::WrongGuess => return None,
            Stop::Undefined(kind, lane) => undefined(kind, lane, None),
            Stop::Race(lane, other) => undefined(UndefinedKind::Race, lane, Some(site(other))),
            Stop::Trap(lane) => End::Trap(here(lane)),
            Stop::Unsupported(what) => End::Unsupported(what),
            Stop::Gap(what) => End::Gap(what, self.interpreter.sites[self.site as usize].1),
            Stop::StepLimit => End::StepLimit,
            Stop::Deadlock(witness) => End::Deadlock(site(witness)),
            Stop::MemoryLimit => End::MemoryLimit,
            Stop::CannotJudge(what, lane) => End::CannotJudge(what, here(lane)),
        })
    }

    fn run_groups(&mut self) -> Result {
        self.memory.begin_run(self.interpreter.synchronizes && self.dispatch.options.schedule.is_some());
        let product = |sizes: [u32; 3]| sizes.iter().map(|&size| u128::from(size)).product::<u128>();
        if !matches!(self.dispatch.options.wave_size, 32 | 64) {
            return Err(Stop::Unsupported("waves of other than 32 or 64 lanes".into()));
        }
        if !(1..=MAX_GROUP_ITEMS).contains(&product(self.dispatch.block)) {
            return Err(Stop::Unsupported("work-groups of under 1 or over 1,024 work-items".into()));
        }
        let groups = self.dispatch.call.map_or(product(self.dispatch.group_counts()), |(_, exec)| (exec != 0).into());
        if groups > (u32::MAX / WAVES_PER_GROUP).into() {
            return Err(Stop::Unsupported("room for so many work-groups".into()));
        }
        self.doubt_launch();
        self.place_variables()?;
        self.place_segments()?;
        self.take_turns(groups as u32)
    }

    /// The entry's frame, with its arguments.
    fn enter(&mut self) -> Result<Frame<'m>> {
        let mut frame = self.new_frame(self.dispatch.entry, self.wave.lanes, None)?;
        let plan = frame.plan.clone();
        for (index, (param, slots)) in plan.function.params.iter().zip(&plan.params).enumerate() {
            let (given, columns) = (&self.dispatch.arguments[index], &mut frame.columns[slots.range()]);
            match (param.attributes.indirect, self.dispatch.call) {
                (Some(Indirect::ByReference(_)), None) => columns[0].fill(self.segments.by_reference[index]),
                (Some(Indirect::ByValue(ty)), Some(_)) => {
                    let align = param.attributes.align.unwrap_or(ty.align());
                    let address = self.allocate(&mut frame.allocas, [ty.alloc_size(); LANES], align)?;
                    for (lane, value) in given.chunks(ty.store_size().max(1) as usize).cycle().take(LANES).enumerate() {
                        self.memory.initialize(address, lane, &Bytes::fixed(value));
                    }
                    columns[0].fill(Cell::Address(address));
                }
                _ => {
                    let (bytes, size) = (Bytes::fixed(&given[..]), slots.ty.store_size() as usize);
                    for (column, part) in columns.iter_mut().zip(parts_of(slots.ty)) {
                        let cell = |lane: usize| bytes.get(lane * size * 8 + part.offset, part.width);
                        match bytes.len() == size {
                            true => column.fill(cell(0)),
                            false => (0..bytes.len() / size).for_each(|lane| column.set(lane, cell(lane))),
                        }
                    }
                }
            }
        }
        self.receive_parameters(&mut frame)?;
        Ok(frame)
    }

    fn leave(&mut self, frame: Frame<'m>) {
        let (result, size) = (frame.plan.result, frame.plan.result.ty.store_size() as usize);
        if size != 0 {
            let parts = parts_of(result.ty);
            let encoder =
                access::Encoder::new(&parts, size, &frame.columns[result.range()], self.dispatch.options.fast_paths);
            let value = |lane: usize| {
                match self.wave.lanes >> lane & 1 {
                    0 => self.bytes.reset(size),
                    _ => encoder.encode(&mut self.bytes, lane),
                }
                self.bytes.expected(0..size)
            };
            self.returned = (0..LANES).map(value).collect();
        }
        self.transfers.remove(&self.wave.number);
        self.end_frame(frame);
    }

    /// A lane's number among the work-items of its group.
    fn item(&self, lane: usize) -> u32 {
        self.wave.number % WAVES_PER_GROUP * self.dispatch.options.wave_size + lane as u32
    }
}
