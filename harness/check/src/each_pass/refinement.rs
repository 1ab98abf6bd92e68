//! Whether a transformed program's results are among those that the source allows.

use wavediff_interpreter::UndefinedKind::{OutOfBounds, Race, WriteOnlyRead};
use wavediff_interpreter::{End, Expected, Interpreter, Observer, Options, PAGE_BYTES, Place, Written};
use wavediff_ir::{AddressSpace, Function, FunctionId, GlobalId, Linkage, Module, Op};

use crate::Stage;
use crate::compare::{ResultByte, ResultLocation};
use crate::execute::Reference;
use crate::invent::Input;
use crate::search::DefinedInput;

/// How the IR after a stage stands to the source, on one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refinement {
    Holds {
        compared_bytes: u64,
    },
    /// With the first wrong byte, or the undefined behaviour that the stage brings in.
    Fails(String),
    /// With the cause.
    Unknown(String),
}

/// Runs the IR after a stage. Every comparison of IR with IR goes through it.
pub struct StageRunner<'a> {
    source: &'a Module,
    stage: Stage<'a>,
    /// The function after the stage, if it still takes the same inputs.
    entry: Option<FunctionId>,
    interpreter: Interpreter<'a>,
    settings: Options,
    has_narrow_atomics: bool,
    /// Whether a variable that another object defines has a new number, and so other invented contents.
    has_moved_externals: bool,
    excuses_poison: bool,
}

impl<'a> StageRunner<'a> {
    /// `settings` are those under which the source ran.
    pub fn new(source: &'a Module, function: FunctionId, stage: Stage<'a>, mut settings: Options) -> Self {
        let (original, module) = (&source.functions[function], stage.module);
        let entry = module
            .function_named(&original.name)
            .filter(|&id| module.functions[id].params.len() == original.params.len());
        // Expansions are longer than what they replace, and rest on approximate instructions.
        (settings.steps, settings.exact_approximations) = (settings.steps.saturating_mul(4), true);
        let has_narrow_atomics = source.reachable([function]).functions.into_iter().any(|id| {
            let own = &source.functions[id];
            let mut updates = own
                .insts()
                .map(|(_, value)| &own[value])
                .filter(|it| matches!(it.op, Op::AtomicRmw(..) | Op::CmpXchg { .. }));
            updates.any(|update| own[update.args[1]].ty.store_size() < 4)
        });
        let is_moved = |id: GlobalId| {
            let global = &source.globals[id];
            global.initializer.is_none() && global.space != AddressSpace::Local && !is_kept(source, module, id)
        };
        let has_moved_externals = source.reachable([function]).globals.into_iter().any(is_moved);
        Self {
            source,
            stage,
            entry,
            has_moved_externals,
            interpreter: Interpreter::new(module),
            settings,
            has_narrow_atomics,
            excuses_poison: false,
        }
    }

    /// Leaves a result open that only turns to poison. llc's late passes pack elements into words, and count on the
    /// target to keep the poison of one from the others.
    pub fn excusing_poison(self, excuses_poison: bool) -> Self {
        Self { excuses_poison, ..self }
    }

    pub fn judge(&mut self, case: &DefinedInput, observer: Option<&mut dyn Observer>) -> Refinement {
        let module = self.stage.module;
        let Some(entry) = self.entry else {
            return Refinement::Unknown("the function is gone, or has other parameters".into());
        };
        let invented = case.input.lds_variable.filter(|it| it.invented_bytes > 0);
        let has_moved_lds = invented.is_some_and(|it| !is_kept(self.source, module, it.id));
        if self.has_moved_externals {
            return Refinement::Unknown("a variable with invented contents has moved".into());
        }
        // Without its contents, reading the variable gives `undef` where the source has a value.
        if has_moved_lds && !self.stage.is_lowered {
            return Refinement::Unknown("an LDS variable with invented contents has moved".into());
        }
        let mut after = Reference::compute(&mut self.interpreter, module, entry, &case.input, self.settings, observer);
        match &after.outcome.end {
            End::Finished => {}
            // The word that holds a narrow atomic may end past its variable, or hold another work-item's bytes.
            End::Undefined(it) if self.has_narrow_atomics && matches!(it.kind, OutOfBounds | Race) => {
                return Refinement::Unknown(format!("{it}, which a widened atomic may explain"));
            }
            End::Undefined(it) if self.stage.may_speculate && matches!(it.kind, Race | WriteOnlyRead) => {
                return Refinement::Unknown(format!("{it}, which a speculated load may explain"));
            }
            end @ (End::Undefined(_) | End::Trap(_)) if !self.stage.is_lowered => {
                return Refinement::Fails(format!("it brings in {end}"));
            }
            end => return Refinement::Unknown(end.to_string()),
        }
        // opt may drop the stores to an internal variable that nothing reads, or that only repeat its initializer.
        let is_left_alone = |id: GlobalId, written: &[Written]| {
            module.globals[id].linkage == Linkage::Internal
                && written.iter().all(|run| run.place != Place::Variable(id))
        };
        // Variables go by their number, and a stage such as the lowering of LDS renumbers them.
        let is_renumbered = |run: &Written| match run.place {
            Place::Variable(id) => {
                !is_kept(self.source, module, id) || self.stage.may_speculate && is_left_alone(id, &after.written)
            }
            _ => false,
        };
        let mut before = std::borrow::Cow::Borrowed(&case.reference);
        if before.written.iter().chain(&after.written).any(is_renumbered) {
            for written in [&mut after.written, &mut before.to_mut().written] {
                written.retain(|run| !matches!(run.place, Place::Variable(_)));
            }
        }
        let result = compare(module, &module.functions[entry], &case.input, &before, &after);
        match result {
            Ok(compared_bytes) => Refinement::Holds { compared_bytes },
            Err(_) if has_moved_lds => Refinement::Unknown("an LDS variable with invented contents has moved".into()),
            Err(Departure { what, is_poison: true }) if self.excuses_poison => {
                Refinement::Unknown(format!("{what}, which the target may not show"))
            }
            // A stage may reorder the sides of a branch, and merge the atomics of a wave.
            Err(Departure { what, .. }) if before.outcome.concurrency.order_matters => {
                Refinement::Unknown(format!("{what}, which another order of the atomics may explain"))
            }
            Err(Departure { what, .. }) => Refinement::Fails(what),
        }
    }
}

/// Whether a variable has the same number, name and type after a stage. opt may narrow one that is internal.
fn is_kept(source: &Module, after: &Module, id: GlobalId) -> bool {
    let [old, new] = [source, after].map(|module| module.globals.get(id).map(|it| (&it.name, it.ty)));
    old == new
}

/// The first byte that is wrong.
struct Departure {
    what: String,
    is_poison: bool,
}

/// The number of bytes compared.
fn compare(
    module: &Module,
    entry: &Function,
    input: &Input,
    before: &Reference,
    after: &Reference,
) -> Result<u64, Departure> {
    let judge = |spot: ResultLocation, address: u64, before: &Expected, after: &Expected| {
        let comparison = before.compare_refinement(after);
        let Some(at) = comparison.difference else { return Ok(comparison.compared_bytes) };
        let ResultByte { name, offset, lane, .. } = ResultByte::new(module, entry, input, spot, address + at as u64);
        let lane = lane.map_or(String::new(), |lane| format!(" in lane {lane}"));
        if after.undefined[at] == 0 && after.bytes[at] == before.bytes[at] {
            let what = format!("the value at byte {offset} of {name}{lane} becomes one that the source does not allow");
            return Err(Departure { what, is_poison: false });
        }
        let new = if after.undefined[at] == 0 { format!("{:#04x}", after.bytes[at]) } else { "poison or undef".into() };
        let what = format!("byte {offset} of {name}{lane} was {:#04x} and becomes {new}", before.bytes[at]);
        Err(Departure { what, is_poison: after.undefined[at] != 0 })
    };
    let mut compared = 0;
    for run in &before.written {
        compared += judge(
            ResultLocation::Memory(run.place),
            run.address,
            &run.contents,
            &same_bytes(run, &after.written, input),
        )?;
    }
    // This finds stores that the source does not make.
    for run in &after.written {
        judge(ResultLocation::Memory(run.place), run.address, &same_bytes(run, &before.written, input), &run.contents)?;
    }
    for (lane, (before, after)) in (0..).zip(before.outcome.returned.iter().zip(&after.outcome.returned)) {
        compared += judge(ResultLocation::Returned(lane), 0, before, after)?;
    }
    Ok(compared)
}

/// What another program, which stored `written`, leaves in the bytes of `run`.
fn same_bytes(run: &Written, written: &[Written], input: &Input) -> Expected {
    let length = run.contents.bytes.len();
    let end = |it: &Written| it.address + it.contents.bytes.len() as u64;
    let first = written.partition_point(|other| (other.place, end(other)) <= (run.place, run.address));
    if let Some(twin) =
        written.get(first).filter(|it| (it.place, it.address, end(it)) == (run.place, run.address, end(run)))
    {
        return twin.contents.clone();
    }
    let is_variable = matches!(run.place, Place::Variable(_));
    let (known, undefined) = if is_variable { (0, u8::MAX) } else { (u8::MAX, 0) };
    let mut view = Expected {
        bytes: vec![0; length].into(),
        known: vec![known; length].into(),
        undefined: vec![undefined; length].into(),
        ..Expected::default()
    };
    // A run never crosses a page.
    let (mut page, start) = ([0; PAGE_BYTES], run.address as usize % PAGE_BYTES);
    input.contents.fill(run.place, run.address - start as u64, &mut page);
    view.bytes.copy_from_slice(&page[start..][..length]);
    for other in written[first..].iter().take_while(|other| other.place == run.place && other.address < end(run)) {
        for address in run.address.max(other.address)..end(run).min(end(other)) {
            let (to, from) = ((address - run.address) as usize, (address - other.address) as usize);
            let source = &other.contents;
            (view.bytes[to], view.known[to], view.undefined[to]) =
                (source.bytes[from], source.known[from], source.undefined[from]);
        }
    }
    view
}
