//! Takes the coverage of one case, by running its first input once more on both sides with observers.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use wavediff_emulator::Emulator;
use wavediff_interpreter::{Computed, Interpreter};
use wavediff_ir::{Block, FunctionId, Module, Terminator, Type, Value};
use wavediff_isa::Target;

use crate::coverage::{Coverage, class_of, classify};
use wavediff_check::execute::{Entry, Machine, Reference, Variation};
use wavediff_check::search::Search;
use wavediff_check::{Build, Options};
use wavediff_triage::{OpcodeWatch, Subject};

/// The coverage of a case that has matched.
pub(crate) fn sample(
    module: &Module,
    function: FunctionId,
    options: &Options,
    build: &Build,
    subject: &Subject,
) -> Option<Coverage> {
    let entry = Entry::find(module, function, build).ok()?;
    let mut search = Search::for_entry(module, function, &entry, options).ok()?;
    let input = search.next()?.ok()?.input;
    let (mut lanes, mut opcodes) = (LaneWatch::default(), OpcodeWatch::default());
    Reference::compute(&mut Interpreter::new(module), module, function, &input, search.settings, Some(&mut lanes));
    let variation = Variation::seeded(input.contents.values.seed);
    Machine::observe(&mut Emulator::new(), &entry, &input, variation, options, Some(&mut opcodes));

    let mut coverage = Coverage { sampled_cases: 1, ..Coverage::default() };
    for (operation, class, is_divergent) in lanes.operations(module) {
        let uses = coverage.operations.entry(operation).or_default().entry(class.to_owned()).or_default();
        *if is_divergent { &mut uses.divergent } else { &mut uses.uniform } = 1;
    }
    let mnemonics = opcodes.0.into_iter().map(|op| (op.mnemonic(build.chip()).to_owned(), 1));
    coverage.opcodes.insert(build.chip().name.to_owned(), mnemonics.collect());
    if let Subject::Builtin = subject {
        coverage.optimizations.extend(optimizations(module, function, options, entry.target()));
    }
    Some(coverage)
}

/// Each optimization, with 1 if it fires.
fn optimizations(module: &Module, function: FunctionId, options: &Options, target: Target) -> Vec<(String, u64)> {
    let mut options = options.compiler_options(target);
    (options.verify, options.check_analyses, options.check_allocation) = (false, false, false);
    let statistics = wavediff_compiler::compile(module, &[function], &options).map(|it| it.statistics);
    let statistics = statistics.unwrap_or_default();
    let names = wavediff_compiler::Options::optimization_names().chain(statistics.iter().map(|(name, _)| name));
    names.map(|name| (name.to_owned(), statistics.fired(name).into())).collect()
}

/// Sees which values differ between lanes. It asks no analysis, so it is as true of an llc as of our compiler.
#[derive(Default)]
struct LaneWatch {
    divergent: FxHashSet<(FunctionId, Value)>,
    /// The blocks that ran, and whether lanes left them in different ways.
    blocks: FxHashMap<(FunctionId, Block), bool>,
}

impl wavediff_interpreter::Observer for LaneWatch {
    fn value(&mut self, computed: &Computed<'_>) {
        if !computed.is_uniform() {
            self.divergent.insert((computed.function, computed.value));
        }
    }

    fn terminator(&mut self, function: FunctionId, block: Block, _active: u64, diverged: bool) {
        *self.blocks.entry((function, block)).or_default() |= diverged;
    }
}

impl LaneWatch {
    /// Each operation that ran, with its class of type and whether its result or an operand was divergent.
    fn operations(&self, module: &Module) -> BTreeSet<(String, &'static str, bool)> {
        let mut seen = BTreeSet::new();
        for (&(id, block), &diverged) in &self.blocks {
            let function = &module.functions[id];
            for &value in &function[block].insts {
                let (name, ty) = classify(function, &function[value]);
                let mut values = function[value].args.iter().chain([&value]);
                seen.insert((name, class_of(ty), values.any(|&it| self.divergent.contains(&(id, it)))));
            }
            seen.extend(match function[block].terminator {
                Terminator::Branch { .. } => Some(("br".to_owned(), class_of(Type::I1), diverged)),
                Terminator::Switch { value, .. } => Some(("switch".to_owned(), class_of(function[value].ty), diverged)),
                _ => None,
            });
        }
        seen
    }
}
