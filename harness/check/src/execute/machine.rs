//! The machine's side of a run: enters the code as a runtime or a caller would, and reads what it left.

use std::collections::BTreeSet;
use std::ops::Range;

use wavediff_emulator::{
    Approximation, Call, Convention, Denormals, Emulator, End, FloatMode, Garbage, Kernel, LANES, Launch, LdsContents,
    Memory, Observer, Outcome,
};
use wavediff_interpreter::{ByteString, Expected, PAGE_BYTES, Place};
use wavediff_ir::{CallingConvention, DenormalKind, DenormalMode, Extension, Function};

use super::convention::{Form, Home, Returning, Signature};
use super::entry::{Door, Entry};
use super::frame::{Frame, Padding, kernel_arguments, result_address};
use super::slices::Slices;
use crate::Options;
use crate::bits;
use crate::invent::{FloatFormat, Input, InputRng, Space};

/// What may differ between two runs on the hardware with the same input.
#[derive(Clone, Copy, Debug)]
pub struct Variation {
    pub garbage: Garbage,
    /// The seed of the bits that the convention leaves open around arguments; zeros if there is none.
    pub padding: Option<u64>,
    pub approximation: Approximation,
    /// Whether waves that race do so the other way round.
    pub reverses_races: bool,
}

impl Variation {
    pub fn seeded(seed: u64) -> Self {
        Self {
            garbage: Garbage::seeded(seed),
            padding: Some(seed),
            approximation: Approximation::Nearest,
            reverses_races: false,
        }
    }
}

/// The machine after a run.
pub struct Machine<'a> {
    pub outcome: Outcome,
    memory: Memory,
    /// What the LDS behind pointer arguments held at the start.
    pub(crate) first_lds: Vec<u8>,
    /// What each lane's private memory behind pointer arguments held at the start.
    pub(crate) first_private: Vec<Vec<u8>>,
    emulator: &'a Emulator,
    entry: &'a Entry<'a>,
    input: &'a Input,
}

impl<'a> Machine<'a> {
    pub fn run(
        emulator: &'a mut Emulator,
        entry: &'a Entry<'a>,
        input: &'a Input,
        variation: Variation,
        settings: &Options,
    ) -> Self {
        Self::observe(emulator, entry, input, variation, settings, None)
    }

    pub fn observe(
        emulator: &'a mut Emulator,
        entry: &'a Entry<'a>,
        input: &'a Input,
        variation: Variation,
        settings: &Options,
        observer: Option<&mut dyn Observer>,
    ) -> Self {
        let Variation { garbage, approximation, padding, reverses_races } = variation;
        if reverses_races {
            Machine::run(emulator, entry, input, Variation { reverses_races: false, ..variation }, settings);
            emulator.reverse_races();
        }
        let mut options = settings.emulator_options();
        (options.garbage, options.approximation) = (garbage, approximation);
        let mut padding = Padding(padding.map(|seed| InputRng::new(&[seed])));
        let lds_span = input.contents.span(Space::Lds);
        let first_lds = input.contents.bytes(Place::Lds, lds_span.clone());
        let whole_lds = with_lds_variable(input, lds_span.start, &first_lds);
        let lds = match &whole_lds {
            Some(bytes) => LdsContents { address: 0, bytes },
            None => LdsContents { address: lds_span.start as u32, bytes: &first_lds },
        };
        let (grid, block, mut first_private) = (input.grid, input.block, Vec::new());
        let (outcome, memory) = match &entry.door {
            Door::Kernel(kernel) => {
                let arguments = &kernel_arguments(entry.function, kernel, input, &mut padding);
                let mut launch = Launch::new(grid, block, arguments);
                launch.dynamic_lds = (lds_span.end as u32).saturating_sub(kernel.lds_bytes).max(input.dynamic_lds);
                (launch.lds, launch.options) = (lds, options);
                (launch.schedule, launch.atomics) = (input.schedule.into(), &input.atomics);
                let is_plain = observer.is_none() && !reverses_races && !garbage.is_probing() && options.lds_races;
                let sliced = is_plain.then(|| launch_in_slices(emulator, (entry, kernel), input, &launch)).flatten();
                sliced.unwrap_or_else(|| {
                    let mut memory = entry.fresh_memory(input);
                    (emulator.launch_observed(kernel, &launch, &mut memory, observer), memory)
                })
            }
            Door::Call(code, signature) => {
                let frame = Frame::new(entry.function, signature, input, &mut padding);
                let mut call = Call::default();
                let is_gfx = entry.function.convention == CallingConvention::Gfx;
                call.convention = match &signature.result {
                    Returning::Parts(parts) if is_gfx => Convention::Gfx { result_vgprs: parts.len() as u8 },
                    Returning::Memory if is_gfx => Convention::Gfx { result_vgprs: 0 },
                    _ if !entry.function.convention.is_shader() => Convention::Plain,
                    Returning::Parts(parts) if !parts.is_empty() => Convention::ShaderWithResult,
                    _ => Convention::Shader,
                };
                (call.sgprs, call.vgprs) = (&frame.sgprs, &frame.vgprs);
                (call.stack, call.private) = (&frame.stack, &frame.private);
                (call.lds, call.lds_bytes) = (lds, entry.build.chip().lds_bytes);
                (call.grid, call.block, call.exec) = (grid, block, input.exec);
                call.cu_mode = !entry.build.target().wgp_mode;
                (call.mode, call.options) = (float_mode(entry.function), options);
                let mut memory = entry.fresh_memory(input);
                let outcome = emulator.call_observed(code, &call, &mut memory, observer);
                first_private = frame.private;
                let own_frame = ..input.contents.span(Space::Private).start as usize;
                first_private.iter_mut().for_each(|lane| drop(lane.drain(own_frame)));
                (outcome, memory)
            }
        };
        Self { outcome, memory, first_lds, first_private, emulator, entry, input }
    }

    /// The runs of global memory that the code stored, cut where variables start and end.
    pub(crate) fn stored(&self) -> impl Iterator<Item = (u64, &[u8])> {
        let edges = self.entry.variables.iter().flat_map(|variable| [variable.addresses.start, variable.addresses.end]);
        self.memory.written().flat_map(move |(mut address, mut rest)| {
            let edges = edges.clone();
            std::iter::from_fn(move || {
                let distances = edges.clone().filter(|&edge| edge > address).map(|edge| edge - address);
                let (start, (run, later)) =
                    (address, rest.split_at(distances.fold(rest.len() as u64, u64::min) as usize));
                (address, rest) = (address.wrapping_add(run.len() as u64), later);
                (!run.is_empty()).then_some((start, run))
            })
        })
    }

    /// The present bytes of a place, unless nothing says where the compiler put it.
    pub fn read(&mut self, place: Place, address: u64, length: usize) -> Option<ByteString> {
        let mut bytes = match length {
            ..=16 => ByteString::from_buf_and_len([0; 16], length),
            _ => vec![0; length].into(),
        };
        match place {
            Place::Global => self.memory.read(address, &mut bytes),
            Place::Lds => self.emulator.read_lds(address as u32, &mut bytes),
            Place::Private(lane) => self.emulator.read_private(lane as usize, address as u32, &mut bytes),
            Place::Variable(id) if self.input.lds_variable.is_some_and(|variable| variable.id == id) => {
                self.entry.build.keeps(&self.entry.module.globals[id]).then_some(())?;
                self.emulator.read_lds(address as u32, &mut bytes);
            }
            Place::Variable(id) => {
                let variable = self.entry.variables.iter().find(|variable| variable.id == id)?;
                self.memory.read(variable.addresses.start.wrapping_add(address), &mut bytes);
            }
        }
        Some(bytes)
    }

    /// For each lane, the value that it returned. It starts from `expected`, which thus supplies the padding and what
    /// the convention does not carry.
    pub fn returned(&self, expected: &[Expected]) -> Vec<ByteString> {
        let Door::Call(_, signature) = &self.entry.door else { return Vec::new() };
        let mut values: Vec<_> = expected.iter().map(|lane| ByteString::from_slice(&lane.bytes)).collect();
        let Returning::Parts(parts) = &signature.result else {
            let address = result_address(self.entry.function, self.input);
            (0..).zip(&mut values).for_each(|(lane, value)| self.emulator.read_private(lane, address, value));
            return values;
        };
        for &(part, home) in parts {
            for (lane, register) in self.lanes_of(home) {
                let value = &mut values[lane];
                let before = bits::extract(value, part.start, part.width);
                part.unpack(register, value);
                // Converting a NaN to `float` and back need not keep its payload.
                if let Form::Widened(kind) = part.form
                    && FloatFormat::of(kind).is_nan(before.into())
                    && FloatFormat::of(kind).is_nan(bits::extract(value, part.start, part.width).into())
                {
                    bits::deposit(value, part.start, part.width, before);
                }
            }
        }
        values
    }

    /// The active lanes that a result register speaks for. An SGPR holds the value of the first.
    fn lanes_of(&self, home: Home) -> Vec<(usize, u32)> {
        let active = (0..LANES).filter(|lane| self.input.exec >> lane & 1 != 0);
        match home {
            Home::Sgpr(index) => active.take(1).map(|lane| (lane, self.emulator.sgpr(index))).collect(),
            Home::Vgpr(index) => {
                let register = self.emulator.vgpr(index);
                active.map(|lane| (lane, register[lane])).collect()
            }
            Home::Stack(_) => Vec::new(),
        }
    }

    /// Whether only the first active lane's result leaves the function, in SGPRs.
    pub(crate) fn returns_one_value(&self) -> bool {
        matches!(&self.entry.door, Door::Call(_, Signature { result: Returning::Parts(parts), .. })
            if parts.iter().all(|(_, home)| matches!(home, Home::Sgpr(_))))
    }

    /// The bytes of the result that leave in SGPRs, and so for the first active lane alone.
    pub(crate) fn scalar_result_bytes(&self) -> BTreeSet<usize> {
        let Door::Call(_, Signature { result: Returning::Parts(parts), .. }) = &self.entry.door else {
            return BTreeSet::new();
        };
        let scalar = parts.iter().filter(|(_, home)| matches!(home, Home::Sgpr(_)));
        scalar
            .flat_map(|(part, _)| part.start as usize / 8..(part.start as usize + part.width as usize).div_ceil(8))
            .collect()
    }

    /// A lane whose result is fully defined and lacks the `zeroext` or `signext` that is promised, with its register.
    pub(crate) fn unextended(&self, expected: &[Expected]) -> Option<(usize, u32)> {
        let Door::Call(_, Signature { result: Returning::Parts(parts), .. }) = &self.entry.door else { return None };
        let &(part, home) =
            parts.last().filter(|(part, _)| matches!(part.form, Form::Bits(Extension::Zero | Extension::Sign)))?;
        self.lanes_of(home).into_iter().find(|&(lane, register)| {
            let is_defined = bits::extract(&expected[lane].known, part.start, part.width).count_ones() == part.width;
            is_defined && part.pack(&expected[lane].bytes, 0) != register
        })
    }
}

/// Runs a launch on all cores, if its groups prove to be independent. `emulator` is left with the last group's LDS.
fn launch_in_slices(
    emulator: &mut Emulator,
    (entry, kernel): (&Entry<'_>, &Kernel),
    input: &Input,
    launch: &Launch<'_>,
) -> Option<(Outcome, Memory)> {
    let slices = Slices::of(entry.module, entry.id, input)?;
    let run = |emulator: &mut Emulator, groups: &Range<u64>| {
        let (mut launch, mut memory) = (*launch, entry.fresh_memory(input));
        launch.groups = Some(groups);
        memory.share_limit(slices.shares());
        let outcome = emulator.launch(kernel, &launch, &mut memory);
        // A race is reversed in a second run, which needs to know the whole of the first.
        (outcome.end == End::Finished && !emulator.has_raced()).then_some((outcome, memory))
    };
    let mut all = slices.run(|groups| run(emulator, groups), |groups| run(&mut Emulator::new(), groups))?;
    let (mut outcome, mut memory) = all.pop()?;
    for (earlier, its_memory) in all {
        memory.absorb(&its_memory).then_some(())?;
        outcome.executed += earlier.executed;
        outcome.approximate |= earlier.approximate;
    }
    Some((outcome, memory))
}

/// LDS from address 0, if a variable with invented contents lies there. The `buffers` follow at `start`.
fn with_lds_variable(input: &Input, start: u64, buffers: &[u8]) -> Option<Vec<u8>> {
    let variable = input.lds_variable.filter(|variable| variable.invented_bytes > 0)?;
    let pages = 0..variable.invented_bytes.next_multiple_of(PAGE_BYTES as u64);
    let mut bytes = input.contents.bytes(Place::Variable(variable.id), pages);
    bytes.resize(start.max(variable.invented_bytes) as usize, 0);
    bytes.extend(buffers);
    Some(bytes)
}

/// The mode in which a caller must enter a function with these attributes.
fn float_mode(function: &Function) -> FloatMode {
    let mode = function.attributes.float_mode;
    // The hardware flushes to a zero of the same sign, so it can serve no other mode by flushing.
    let keeps = |kind| kind != DenormalKind::PreserveSign;
    let denormals = |mode: DenormalMode| Denormals { inputs: keeps(mode.input), outputs: keeps(mode.output) };
    FloatMode {
        denormals_f32: denormals(mode.single_denormals),
        denormals_f16_f64: denormals(mode.other_denormals),
        dx10_clamp: mode.dx10_clamp,
        ieee: mode.ieee,
        ..FloatMode::default()
    }
}
