//! The machine's side of a run: enters the code as a runtime or a caller would, and reads what it left.

use std::ops::Range;

use wavediff_emulator::{
    Approximation, Call, Convention, Denormals, Emulator, FloatMode, Garbage, Kernel, LANES, Launch, LdsContents,
    Memory, Options, Outcome, RESERVED, Region,
};
use wavediff_interpreter::{Expected, PAGE_BYTES, Place};
use wavediff_ir::{
    AddressSpace, CallingConvention, DenormalKind, DenormalMode, Extension, Function, FunctionId, GlobalId, Module,
};

use super::convention::{Form, Home, Passing, Returning, Signature};
use super::valid_addresses;
use crate::invent::{Dice, Format, Input, Space, passed_type};
use crate::{Build, Failure, Verdict, bits};

/// The most bytes of arguments, or of a result, that one lane may have.
const MAX_PASSED_BYTES: u64 = 1 << 20;
/// How far from its symbol a variable that another object defines may be used.
const EXTERNAL_REACH: u64 = 1 << 26;

/// A function of a build, ready to be entered.
pub(crate) struct Entry<'a> {
    pub(crate) function: &'a Function,
    pub(crate) build: &'a Build,
    pub(crate) instructions: u32,
    pub(crate) vgprs: u32,
    /// The variables in global memory that have symbols.
    pub(crate) variables: Vec<Variable>,
    /// The LDS variable whose address is known, since nothing else fits in the kernel's LDS.
    pub(crate) lone_lds_variable: Option<GlobalId>,
    door: Door,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) id: GlobalId,
    pub(crate) addresses: Range<u64>,
    is_external: bool,
}

enum Door {
    Kernel(Kernel),
    Call(wavediff_emulator::Function, Signature),
}

impl<'a> Entry<'a> {
    pub(crate) fn find(module: &'a Module, id: FunctionId, build: &'a Build) -> Result<Self, Failure> {
        let function = &module.functions[id];
        let sizes = (0..function.params.len()).map(|position| passed_type(function, position).alloc_size());
        if sizes.fold(function.result.alloc_size(), u64::saturating_add) > MAX_PASSED_BYTES {
            let reason = format!("arguments and a result of more than {MAX_PASSED_BYTES} bytes");
            return Err(Failure::new(Verdict::Unsupported, reason));
        }
        let (instructions, vgprs, door) = if function.convention == CallingConvention::Kernel {
            let kernel = build.code.kernel(&function.name)?;
            (kernel.function.instructions, kernel.vgprs, Door::Kernel(kernel))
        } else {
            let code = build.code.function(&function.name)?;
            let signature = Signature::new(function, build, build.pixel_inputs.get(&id).copied());
            (code.instructions, code.vgprs, Door::Call(code, signature))
        };
        let globals = module.reachable([id]).globals.into_iter();
        let (in_lds, in_memory): (Vec<_>, Vec<_>) =
            globals.partition(|&id| module.globals[id].space == AddressSpace::Local);
        let variable = |id: GlobalId| {
            let symbol = build.code.symbol(&module.globals[id].name)?;
            let bytes = if symbol.defined { module.globals[id].ty.alloc_size() } else { EXTERNAL_REACH };
            Some(Variable { id, addresses: symbol.address..symbol.address + bytes, is_external: !symbol.defined })
        };
        let lone_lds_variable = match (&door, &in_lds[..]) {
            (Door::Kernel(kernel), &[only]) if module.globals[only].ty.alloc_size() == u64::from(kernel.lds_bytes) => {
                Some(only)
            }
            _ => None,
        };
        let variables = in_memory.into_iter().filter_map(variable).collect();
        Ok(Self { function, build, instructions, vgprs, variables, lone_lds_variable, door })
    }

    /// The LDS that the code keeps for itself, if it says.
    pub(crate) fn static_lds(&self) -> Option<u32> {
        match &self.door {
            Door::Kernel(kernel) => Some(kernel.lds_bytes),
            Door::Call(..) => None,
        }
    }

    /// The IR's name for an address of the machine, unless it lies in a variable without a symbol.
    pub(crate) fn place_of(&self, address: u64) -> Option<(Place, u64)> {
        match self.variables.iter().find(|variable| variable.addresses.contains(&address)) {
            Some(variable) => Some((Place::Variable(variable.id), address - variable.addresses.start)),
            None => (!RESERVED.contains(&address)).then_some((Place::Global, address)),
        }
    }

    /// Global memory as it is before a run.
    pub(crate) fn fresh_memory(&self, input: &Input) -> Memory {
        let contents = input.contents.clone();
        let externals: Vec<Variable> = self.variables.iter().filter(|it| it.is_external).cloned().collect();
        let reach = externals.iter().map(|external| (external.addresses.start, EXTERNAL_REACH));
        let regions: Vec<_> = valid_addresses(&contents).into_iter().chain(reach).collect();
        let mut memory = Memory::new(&self.build.code, move |address, page| {
            match externals.iter().find(|external| external.addresses.contains(&address)) {
                Some(external) => contents.fill(Place::Variable(external.id), address - external.addresses.start, page),
                None => contents.fill(Place::Global, address, page),
            }
        });
        regions.into_iter().for_each(|(start, bytes)| memory.map(Region { start, bytes, writable: true }));
        memory
    }
}

/// What may differ between two runs on the hardware with the same input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variation {
    pub(crate) garbage: Garbage,
    /// The seed of the bits that the convention leaves open around arguments; zeros if there is none.
    pub(crate) padding: Option<u64>,
    pub(crate) approximation: Approximation,
}

impl Variation {
    pub(crate) fn seeded(seed: u64) -> Self {
        Self { garbage: Garbage::seeded(seed), padding: Some(seed), approximation: Approximation::Nearest }
    }
}

/// The machine after a run.
pub(crate) struct Machine<'a> {
    pub(crate) outcome: Outcome,
    memory: Memory,
    /// What the LDS behind pointer arguments held at the start.
    pub(crate) first_lds: Vec<u8>,
    /// What each lane's private memory held at the start.
    pub(crate) first_private: Vec<Vec<u8>>,
    emulator: &'a Emulator,
    entry: &'a Entry<'a>,
    input: &'a Input,
}

impl<'a> Machine<'a> {
    pub(crate) fn run(
        emulator: &'a mut Emulator,
        entry: &'a Entry<'a>,
        input: &'a Input,
        variation: Variation,
        steps: Option<u64>,
    ) -> Self {
        let Variation { garbage, approximation, padding } = variation;
        let options =
            Options { steps: steps.unwrap_or(Options::default().steps), garbage, approximation, ..Options::default() };
        let mut padding = Padding(padding.map(|seed| Dice::new(&[seed])));
        let mut memory = entry.fresh_memory(input);
        let lds_span = input.contents.span(Space::Lds);
        let first_lds = first_bytes(input, Place::Lds, lds_span.clone());
        let lds = LdsContents { address: lds_span.start as u32, bytes: &first_lds };
        let (grid, block, mut first_private) = (input.grid, input.block, Vec::new());
        let outcome = match &entry.door {
            Door::Kernel(kernel) => {
                let arguments = &kernel_arguments(entry.function, kernel, input, &mut padding);
                let dynamic_lds = (lds_span.end as u32).saturating_sub(kernel.lds_bytes).max(input.dynamic_lds);
                emulator.launch(kernel, &Launch { grid, block, arguments, dynamic_lds, lds, options }, &mut memory)
            }
            Door::Call(code, signature) => {
                let frame = Frame::new(entry.function, signature, input, &mut padding);
                let call = Call {
                    convention: if entry.function.convention.is_shader() {
                        Convention::Shader
                    } else {
                        Convention::Plain
                    },
                    sgprs: &frame.sgprs,
                    vgprs: &frame.vgprs,
                    stack: &frame.stack,
                    private: &frame.private,
                    lds_bytes: entry.build.chip.lds_bytes,
                    exec: input.exec,
                    mode: float_mode(entry.function),
                    lds,
                    grid,
                    block,
                    options,
                };
                let outcome = emulator.call(code, &call, &mut memory);
                first_private = frame.private;
                outcome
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
    pub(crate) fn read(&mut self, place: Place, address: u64, length: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0; length];
        match place {
            Place::Global => self.memory.read(address, &mut bytes),
            Place::Lds => self.emulator.read_lds(address as u32, &mut bytes),
            Place::Private(lane) => self.emulator.read_private(lane as usize, address as u32, &mut bytes),
            Place::Variable(id) if Some(id) == self.entry.lone_lds_variable => {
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
    pub(crate) fn returned(&self, expected: &[Expected]) -> Vec<Vec<u8>> {
        let Door::Call(_, signature) = &self.entry.door else { return Vec::new() };
        let mut values: Vec<Vec<u8>> = expected.iter().map(|lane| lane.bytes.clone()).collect();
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
                    && Format::of(kind).is_nan(before.into())
                    && Format::of(kind).is_nan(bits::extract(value, part.start, part.width).into())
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

/// The bits around arguments that nothing specifies.
struct Padding(Option<Dice>);

impl Padding {
    fn word(&mut self) -> u32 {
        self.0.as_mut().map_or(0, |dice| dice.word() as u32)
    }

    fn bytes(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.0.iter_mut().for_each(|dice| dice.fill(&mut bytes));
        bytes
    }
}

fn first_bytes(input: &Input, place: Place, span: Range<u64>) -> Vec<u8> {
    let mut bytes = vec![0; (span.end - span.start) as usize];
    for (address, page) in span.step_by(PAGE_BYTES).zip(bytes.chunks_mut(PAGE_BYTES)) {
        input.contents.fill(place, address, page);
    }
    bytes
}

/// The argument segment, laid out as the metadata tells the runtime, or else by the types.
fn kernel_arguments(function: &Function, kernel: &Kernel, input: &Input, padding: &mut Padding) -> Vec<u8> {
    let mut segment = Vec::new();
    for (position, value) in input.arguments.iter().enumerate() {
        let (ty, attributes) = (passed_type(function, position), &function.params[position].attributes);
        let align = attributes.indirect.and(attributes.align).unwrap_or(ty.align());
        let stated = kernel.arguments.get(position).filter(|_| kernel.arguments.len() == input.arguments.len());
        let offset = stated.map_or((segment.len() as u64).next_multiple_of(align), |argument| argument.offset.into());
        let offset = offset.min(2 * MAX_PASSED_BYTES) as usize;
        segment.extend(padding.bytes((offset + ty.alloc_size() as usize).saturating_sub(segment.len())));
        segment[offset..][..value.len()].copy_from_slice(value);
    }
    segment
}

/// Where a result that goes through memory is to be put: after what the pointer arguments point to.
fn result_address(function: &Function, input: &Input) -> u32 {
    input.contents.span(Space::Private).end.max(1).next_multiple_of(function.result.align()) as u32
}

/// What a caller sets up.
#[derive(Default)]
struct Frame {
    sgprs: Vec<(u8, u32)>,
    vgprs: Vec<(u8, [u32; LANES])>,
    stack: Vec<Vec<u8>>,
    private: Vec<Vec<u8>>,
}

impl Frame {
    fn new(function: &Function, signature: &Signature, input: &Input, padding: &mut Padding) -> Self {
        let mut frame = Self::default();
        if signature.stack_bytes > 0 {
            frame.stack = (0..LANES).map(|_| padding.bytes(signature.stack_bytes as usize)).collect();
        }
        let (span, in_memory) = (input.contents.span(Space::Private), matches!(signature.result, Returning::Memory));
        if in_memory || !span.is_empty() {
            frame.private =
                (0..LANES as u32).map(|lane| first_bytes(input, Place::Private(lane), span.clone())).collect();
        }
        if in_memory {
            let address = result_address(function, input);
            let added = (u64::from(address) + function.result.alloc_size() - span.end) as usize;
            frame.private.iter_mut().for_each(|lane| lane.extend(padding.bytes(added)));
            frame.vgprs.push((0, [address; LANES]));
        }
        for (position, passing) in signature.params.iter().enumerate() {
            let size = passed_type(function, position).store_size() as usize;
            frame.pass(passing, &input.arguments[position], size, padding);
        }
        frame
    }

    fn pass(&mut self, passing: &Passing, values: &[u8], size: usize, padding: &mut Padding) {
        let value = |lane: usize| &values[(lane * size).checked_rem(values.len()).unwrap_or(0)..][..size];
        let parts = match passing {
            Passing::Parts(parts) => parts,
            Passing::Copied(offset) => {
                for (lane, stack) in self.stack.iter_mut().enumerate() {
                    stack[*offset as usize..][..size].copy_from_slice(value(lane));
                }
                return;
            }
        };
        for &(part, home) in parts {
            let mut word = |lane| part.pack(value(lane), padding.word());
            match home {
                Home::Sgpr(index) => self.sgprs.push((index, word(0))),
                Home::Vgpr(index) => self.vgprs.push((index, std::array::from_fn(word))),
                Home::Stack(offset) => {
                    for (lane, stack) in self.stack.iter_mut().enumerate() {
                        stack[offset as usize..][..4].copy_from_slice(&word(lane).to_le_bytes());
                    }
                }
            }
        }
    }
}

/// The mode in which a caller must enter a function with these attributes.
fn float_mode(function: &Function) -> FloatMode {
    let mode = function.attributes.float_mode;
    let keeps = |kind| matches!(kind, DenormalKind::Ieee | DenormalKind::Dynamic);
    let denormals = |mode: DenormalMode| Denormals { inputs: keeps(mode.input), outputs: keeps(mode.output) };
    FloatMode {
        denormals_f32: denormals(mode.single_denormals),
        denormals_f16_f64: denormals(mode.other_denormals),
        dx10_clamp: mode.dx10_clamp,
        ieee: mode.ieee,
        ..FloatMode::default()
    }
}
