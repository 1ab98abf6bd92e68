//! The IR's side of a run.

use std::ops::Range;

use wavediff_interpreter::{
    BufferSize, Call, Concurrency, DescriptorLayout, End, Guide, Interpreter, Launch, Memory, Observer, Options,
    Outcome, Region, Written,
};
use wavediff_ir::{CallingConvention, FunctionId, Module};
use wavediff_isa::{Family, Features, Target};

use super::overrun::Overrun;
use super::slices::Slices;
use super::valid_addresses;
use crate::Schedule;
use crate::invent::{Input, Space};

/// What the IR does with one input.
#[derive(Clone, Debug)]
pub struct Reference {
    pub outcome: Outcome,
    pub(crate) written: Vec<Written>,
    pub(crate) overruns: Vec<Overrun>,
    /// The same under the other schedules that may differ and have been run.
    pub(crate) others: Vec<(Schedule, Reference)>,
}

/// The order in which the IR's atomics take effect.
#[derive(Clone, Copy)]
pub(crate) enum Order<'a> {
    /// That of the input's schedule, as a guide changes it.
    Scheduled(Option<&'a Guide>),
    /// The results hold for every order.
    Any,
}

impl Reference {
    /// Interprets `entry` of the module that `interpreter` was made for.
    pub fn compute(
        interpreter: &mut Interpreter<'_>,
        module: &Module,
        entry: FunctionId,
        input: &Input,
        options: Options,
        observer: Option<&mut dyn Observer>,
    ) -> Self {
        Self::in_order(interpreter, module, entry, input, (options, Order::Scheduled(None)), observer)
    }

    /// The same, and under the other schedules too if they may matter. What is undefined under any is undefined.
    pub(crate) fn under_each_schedule(
        interpreter: &mut Interpreter<'_>,
        module: &Module,
        entry: FunctionId,
        input: &Input,
        options: Options,
        observer: Option<&mut dyn Observer>,
    ) -> Self {
        let mut forward = Self::compute(interpreter, module, entry, input, options, observer);
        let is_kernel = module.functions[entry].convention == CallingConvention::Kernel;
        let Concurrency { order_matters, has_locks, .. } = forward.outcome.concurrency;
        for (schedule, matters) in [(Schedule::Reverse, order_matters), (Schedule::Contended, has_locks)] {
            if matters && forward.outcome.end == End::Finished && is_kernel && input.has_several_waves() {
                let other =
                    Self::compute(interpreter, module, entry, &Input { schedule, ..input.clone() }, options, None);
                if let End::Undefined(_) = other.outcome.end {
                    forward.outcome.end = other.outcome.end.clone();
                }
                forward.others.push((schedule, other));
            }
        }
        forward
    }

    pub(crate) fn in_order(
        interpreter: &mut Interpreter<'_>,
        module: &Module,
        entry: FunctionId,
        input: &Input,
        (mut options, order): (Options, Order<'_>),
        observer: Option<&mut dyn Observer>,
    ) -> Self {
        let guide;
        (options.schedule, guide) = match order {
            Order::Scheduled(guide) => (Some(input.schedule.into()), guide),
            Order::Any => (None, None),
        };
        set_target(&mut options, input.target);
        let Input { grid, block, exec, dynamic_lds, ref arguments, .. } = *input;
        let (outcome, memory) = if module.functions[entry].convention == CallingConvention::Kernel {
            let mut launch = Launch::new(grid, block, arguments);
            (launch.dynamic_lds, launch.options, launch.guide) = (dynamic_lds, options, guide);
            let is_plain = observer.is_none() && guide.is_none();
            let sliced = is_plain.then(|| launch_in_slices((interpreter, module, entry), input, &launch)).flatten();
            sliced.unwrap_or_else(|| {
                let mut memory = fresh_memory(input);
                (interpreter.launch(entry, &launch, &mut memory, observer), memory)
            })
        } else {
            let (mut call, mut memory) = (Call::default(), fresh_memory(input));
            (call.arguments, call.exec, call.options) = (arguments, exec, options);
            (call.grid, call.block, call.guide) = (grid, block, guide);
            (interpreter.call(entry, &call, &mut memory, observer), memory)
        };
        Self { outcome, written: memory.written(), overruns: Overrun::all(input, &memory), others: Vec::new() }
    }
}

/// Runs a launch on all cores, if its groups prove to be independent.
fn launch_in_slices(
    (interpreter, module, entry): (&mut Interpreter<'_>, &Module, FunctionId),
    input: &Input,
    launch: &Launch<'_>,
) -> Option<(Outcome, Memory)> {
    let slices = Slices::of(module, entry, input)?;
    let run = |interpreter: &mut Interpreter<'_>, groups: &Range<u64>| {
        let (mut launch, mut memory) = (*launch, fresh_memory(input));
        launch.groups = Some(groups);
        memory.share_limit(slices.shares());
        let outcome = interpreter.launch(entry, &launch, &mut memory, None);
        (outcome.end == End::Finished).then_some((outcome, memory))
    };
    let all = slices.run(|groups| run(interpreter, groups), |groups| run(&mut Interpreter::new(module), groups))?;
    let (outcomes, mut memories): (Vec<_>, Vec<_>) = all.into_iter().unzip();
    let (mut outcomes, mut memory) = (outcomes.into_iter(), memories.pop()?);
    let mut outcome = outcomes.next()?;
    outcomes.for_each(|later| outcome.append(later));
    memories.into_iter().all(|earlier| memory.absorb(earlier)).then_some((outcome, memory))
}

fn fresh_memory(input: &Input) -> Memory {
    let contents = input.contents.clone();
    let mut memory = Memory::new(move |place, address, page| contents.fill(place, address, page));
    for (start, bytes) in valid_addresses(&input.contents) {
        memory.map(Region { start, bytes, writable: true });
    }
    for space in [Space::Lds, Space::Private] {
        // Neighbours are joined, so that an access may straddle them.
        let mut ranges: Vec<Range<u64>> = Vec::new();
        for buffer in input.contents.buffers.iter().filter(|it| it.space == space && !it.valid.is_empty()) {
            match ranges.last_mut() {
                Some(last) if last.end == buffer.valid.start => last.end = buffer.valid.end,
                _ => ranges.push(buffer.valid.clone()),
            }
        }
        let map = if space == Space::Lds { Memory::map_lds } else { Memory::map_private };
        ranges.into_iter().for_each(|range| map(&mut memory, range.start as u32, (range.end - range.start) as u32));
    }
    if let Some(variable) = input.lds_variable.filter(|variable| variable.invented_bytes > 0) {
        memory.fill_variable(variable.id);
    }
    memory
}

/// Tells the interpreter, which knows no chips, the facts on which the meaning of some intrinsics depends.
fn set_target(options: &mut Options, target: Target) {
    let has = |feature| target.has_feature(feature);
    options.wave_size = target.wave_size.lanes();
    options.groups_span_caches = target.wgp_mode;
    options.ocp_floats = has(Features::OCP_FP8);
    options.negates_doubles = has(Features::MATRIX_NEGATION);
    options.counts_stores_apart = has(Features::STORE_COUNTER);
    options.permutes_in_halves = has(Features::PERMUTE_WITHIN_HALVES);
    options.biased_dot_products = target.family == Family::Gfx11;
    options.buffer_size = match [Features::STRIDE_COUNTS_RECORDS, Features::GLOBAL_INSTS].map(has) {
        [true, _] => BufferSize::Records,
        [_, false] => BufferSize::Bytes,
        _ => BufferSize::ByForm,
    };
    options.descriptor_layout = match target.family {
        Family::Gfx10 => DescriptorLayout::Gfx10,
        Family::Gfx11 => DescriptorLayout::Gfx11,
        Family::Gfx12 => DescriptorLayout::Gfx12,
        _ => DescriptorLayout::Gcn,
    };
}
