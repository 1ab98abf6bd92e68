//! Runs one side alone, and gives what it stored and returned.

use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSymbol};
use serde::Serialize;
use wavediff_emulator::{CodeObject, Emulator, End, LANES, LoadError, Observer, blame_garbage};
use wavediff_interpreter::Expected;
use wavediff_ir::{AddressSpace, CallingConvention, Function, FunctionId, Module, Scalar, Type, ValueAttributes};

use crate::check::why_nothing_was_found;
use crate::compare::{ResultByte, ResultLocation};
use crate::execute::{Entry, Machine, Variation};
use crate::invent::{Attempt, Distribution, Input, Inventor, elements_of, passed_type};
use crate::results::ResultId;
use crate::search::{DefinedInput, Search};
use crate::{Build, Element, Failure, Job, Key, Options, Source, Verdict, bits};

/// Consecutive values that a function stored or returned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Output {
    /// Where they are, named as in [`Difference::argument`](crate::Difference::argument).
    pub argument: String,
    /// The offset of the first, in bytes.
    pub offset: i64,
    /// The lane, for a returned value or private memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lane: Option<u32>,
    /// The bytes.
    pub bytes: Vec<u8>,
    /// The values, in the type that the program stores. `None` is one that the IR leaves open.
    #[serde(skip)]
    pub elements: Vec<Option<Element>>,
}

/// Interprets a function on the given input, or on the first invented one for which it is defined.
pub fn interpret(module: &Module, function: FunctionId, options: &Options) -> Result<Vec<Output>, Failure> {
    interpret_noting(module, function, options, &mut Vec::new())
}

/// The same, with what else a reader should know added to `notes`.
pub fn interpret_noting(
    module: &Module,
    function: FunctionId,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Vec<Output>, Failure> {
    let module = &*options.meaning_of(module);
    let target = Job::new(Source::generated(module), &[function], options)?.target;
    let inventor = Inventor::new(module, function, options, target, None)?;
    let mut search = Search::new(module, function, options, inventor);
    let case = match search.next() {
        None => return Ok(Vec::new()),
        Some(Err(failure)) if search.is_set_back(&failure) => {
            let reason = why_nothing_was_found(module, function, &search).unwrap_or(failure.reason);
            return Err(Failure::new(Verdict::Inconclusive, reason));
        }
        Some(case) => case?,
    };
    notes.extend(notes_on(&case, module, &module.functions[function], options));
    let stored =
        case.reference.written.into_iter().map(|run| (ResultLocation::Memory(run.place), run.address, run.contents));
    let returned =
        (0..).zip(case.reference.outcome.returned).map(|(lane, value)| (ResultLocation::Returned(lane), 0, value));
    Ok(outputs(module, &module.functions[function], (&case.input, options), stored.chain(returned)))
}

/// Runs a function's machine code. If the function has a body, the input is the one that [`interpret`] takes.
///
/// A fault is a `mismatch`, unless the IR is undefined on every input tried. Results that a race decides are
/// `inconclusive`.
pub fn run_build(
    module: &Module,
    function: FunctionId,
    build: &Build,
    options: &Options,
) -> Result<Vec<Output>, Failure> {
    run_observed(module, function, build, options, None, &mut Vec::new())
}

/// The same before an observer, with what else a reader should know added to `notes`.
pub fn run_observed(
    module: &Module,
    function: FunctionId,
    build: &Build,
    options: &Options,
    observer: Option<&mut dyn Observer>,
    notes: &mut Vec<String>,
) -> Result<Vec<Output>, Failure> {
    let module = &*options.meaning_of(module);
    let entry = Entry::find(module, function, build)?;
    let search = || Search::for_entry(module, function, &entry, options)?.next().transpose();
    let (input, undefined) = match if entry.function.has_body() { search() } else { Ok(None) } {
        Ok(Some(case)) => {
            notes.extend(notes_on(&case, module, entry.function, options));
            (case.input, None)
        }
        found => {
            let inventor = Inventor::new(module, function, options, entry.target(), entry.static_lds())?;
            let undefined = found.err().filter(|failure| failure.verdict == Verdict::Undefined);
            (inventor.input(Attempt::plain(Distribution::Small)), undefined)
        }
    };
    let mut emulator = Emulator::new();
    let variation = Variation::seeded(input.contents.values.seed);
    let machine = Machine::observe(&mut emulator, &entry, &input, variation, options, observer);
    match &machine.outcome.end {
        End::Finished => {}
        end @ (End::Fault(_) | End::Trap(_)) => {
            // No compiler is to blame for what an undefined program does.
            return Err(match undefined {
                Some(ir) => Failure::new(ir.verdict, format!("{}; the machine code stops too: {end}", ir.reason)),
                None => Failure::new(Verdict::Mismatch, end),
            });
        }
        end @ End::Unsupported(_) => return Err(Failure::new(Verdict::Unsupported, end)),
        end => return Err(Failure::new(Verdict::Inconclusive, end)),
    }
    let results = results_of(&machine, module, &entry, (&input, options));
    if emulator.has_raced() {
        // With one seed twice, only the races differ between the runs.
        let race = blame_garbage([input.contents.values.seed; 2], |garbage| {
            let variation = Variation { garbage, reverses_races: true, ..variation };
            let machine = Machine::run(&mut emulator, &entry, &input, variation, options);
            let results = results_of(&machine, module, &entry, (&input, options));
            (machine.outcome, results)
        });
        // Only a check can tell whether the IR defines the results that differ.
        race.map_or(Ok(()), |race| Err(Failure::new(Verdict::Inconclusive, race)))?;
    }
    Ok(results)
}

/// Where a run rests on more than the values that its user gave.
fn notes_on(case: &DefinedInput, module: &Module, function: &Function, options: &Options) -> Vec<String> {
    let invented = |position: usize| {
        let Type::Scalar(ty @ (Scalar::Int(..=64) | Scalar::Float(_))) = passed_type(function, position) else {
            return None;
        };
        let value = Element { ty, bits: bits::extract(&case.input.arguments[position], 0, ty.bits()) }.value();
        let name = ResultId::Argument(position).name(module, function);
        options
            .argument(function, position)
            .is_none()
            .then(|| format!("`{name}` has no --arg, and is taken to be {value}"))
    };
    // Whoever gives a kernel some values will hold its results to numbers of their own.
    let has_own_values = function.convention == CallingConvention::Kernel && !options.arguments.is_empty();
    let invented = (0..function.params.len()).filter(|_| has_own_values).filter_map(invented);
    invented.chain(case.reference.overruns.iter().map(|overrun| overrun.note(module, function))).collect()
}

fn results_of(
    machine: &Machine<'_>,
    module: &Module,
    entry: &Entry<'_>,
    (input, options): (&Input, &Options),
) -> Vec<Output> {
    let stored = machine.stored().filter_map(|(address, bytes)| {
        let (place, address) = entry.place_of(address)?;
        Some((ResultLocation::Memory(place), address, Expected::exactly(bytes)))
    });
    let blank = Expected::exactly(&vec![0; entry.function.result.store_size() as usize]);
    let lanes = if machine.returns_one_value() { 1 + input.exec.trailing_zeros() as usize } else { LANES };
    let returned = (0..).zip(machine.returned(&vec![blank; LANES])).take(lanes).filter(|(_, value)| !value.is_empty());
    let returned = returned.map(|(lane, value)| (ResultLocation::Returned(lane), 0, Expected::exactly(&value)));
    outputs(module, entry.function, (input, options), stored.chain(returned))
}

fn outputs(
    module: &Module,
    function: &Function,
    (input, options): (&Input, &Options),
    runs: impl Iterator<Item = (ResultLocation, u64, Expected)>,
) -> Vec<Output> {
    let mut joined: Vec<(ResultLocation, u64, Expected)> = Vec::new();
    for (spot, address, run) in runs {
        match joined.last_mut() {
            _ if matches!(spot, ResultLocation::Returned(lane) if input.exec >> lane & 1 == 0) => {}
            Some((last_spot, start, last)) if *last_spot == spot && *start + last.bytes.len() as u64 == address => {
                let shift = last.bytes.len();
                last.allowances.extend(run.allowances.into_iter().map(|(at, allowance)| (at + shift, allowance)));
                last.bytes.extend(run.bytes);
                last.known.extend(run.known);
            }
            _ => joined.push((spot, address, run)),
        }
    }
    let describe = |(spot, address, run): (ResultLocation, u64, Expected)| {
        let mut location = ResultByte::new(module, function, input, spot, address);
        // A code object does not say what its buffers hold, but the value that one is given may.
        let position = Key(location.name.clone()).position(function).filter(|_| !function.has_body());
        let stated = position.and_then(|position| options.argument(function, position)?.stated_float());
        location.ty = stated.map_or(location.ty, Scalar::Float);
        let layout = match (spot, run.bytes.len() as u64) {
            (ResultLocation::Returned(_), _) => function.result,
            (_, length) => {
                let size = Type::Scalar(location.ty).alloc_size();
                let fits = length % size == 0 && location.offset % size as i64 == 0;
                if fits {
                    Type::Vector(whole_bytes(location.ty), (length / size) as u32)
                } else {
                    Type::Vector(Scalar::Int(8), length as u32)
                }
            }
        };
        let elements = elements(&run, layout);
        Output {
            argument: location.name,
            offset: location.offset,
            lane: location.lane,
            bytes: run.bytes.into_vec(),
            elements,
        }
    };
    joined.into_iter().map(describe).collect()
}

/// The type, or the integer that also covers its padding.
fn whole_bytes(ty: Scalar) -> Scalar {
    let width = 8 * Type::Scalar(ty).alloc_size() as u32;
    if width == ty.bits() { ty } else { Scalar::Int(width) }
}

/// The scalars of `layout`, those above 64 bits as several words.
fn elements(run: &Expected, layout: Type) -> Vec<Option<Element>> {
    let words = elements_of(layout).into_iter().flat_map(|(ty, start)| {
        let word = move |low: u32| {
            (if ty.bits() > 64 { Scalar::Int((ty.bits() - low).min(64)) } else { ty }, start + u64::from(low))
        };
        (0..ty.bits()).step_by(64).map(word)
    });
    let element = |(ty, start): (Scalar, u64)| {
        let is_limited = run.allowances.binary_search_by_key(&(start as usize / 8), |(at, _)| *at).is_ok();
        let is_known = is_limited || bits::extract(&run.known, start, ty.bits()).count_ones() == ty.bits();
        is_known.then(|| Element { ty, bits: bits::extract(&run.bytes, start, ty.bits()) })
    };
    words.map(element).collect()
}

/// A module that declares the kernels of a code object, with the parameters that their metadata describes.
pub fn kernel_signatures(object: &[u8]) -> Result<Module, LoadError> {
    let code = CodeObject::load(object)?;
    let elf = ElfFile64::<LittleEndian>::parse(object)?;
    let symbols = elf.symbols().chain(elf.dynamic_symbols());
    let names: std::collections::BTreeSet<&str> =
        symbols.filter_map(|it| it.name().ok()?.strip_suffix(".kd")).collect();
    let mut module = Module::default();
    for name in names {
        let mut function = Function::new(name, CallingConvention::Kernel, Type::Void);
        for argument in code.kernel(name)?.arguments {
            let ty = match (&*argument.kind, argument.bytes) {
                ("global_buffer", _) => Type::ptr(AddressSpace::Global),
                ("dynamic_shared_pointer", _) => Type::ptr(AddressSpace::Local),
                (_, bytes @ (1 | 2 | 4 | 8)) => Type::int(8 * bytes),
                (_, bytes) => Type::array(Type::I8, bytes.into()),
            };
            function.add_param(ty, ValueAttributes::default());
        }
        module.functions.push(function);
    }
    Ok(module)
}
