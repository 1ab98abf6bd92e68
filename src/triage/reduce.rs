//! The reducer. Every case that it keeps passes the verifier, is defined on its input, and has the first symptom.
//!
//! Candidates go through the verifier and the interpreter before any compiler sees them, and those that are left share
//! one run of llc. The best of a batch is then printed and checked alone, exactly as a user would check it.

mod edits;
mod inputs;
mod retype;
mod tidy;

use rayon::prelude::*;
use wavediff_ir::{FunctionId, Module, Op};

use super::specimen::instruction_count;
use super::{Specimen, Symptom, Triage};
use crate::{Checker, Failure, Options, Source, Verdict, check_all, interpret};
use edits::{Edit, Kind};

/// The candidates that are judged together.
const BATCH: usize = 16;
/// How much longer than twice the original a candidate may run. Many edits make a loop endless.
const SPARE_STEPS: u64 = 2000;
/// The same for the machine, whose wrong code may be endless where the IR is not.
const MACHINE_STEPS_PER_STEP: u64 = 50;

impl Triage<'_> {
    /// The smallest case found. It fails if the specimen is no finding, or stops being one once wavediff prints it.
    pub(super) fn smallest(&self, specimen: &Specimen) -> Result<Specimen, Failure> {
        let report = specimen.check(self.subject.compiler());
        let symptom = Symptom::of(&report).ok_or_else(|| Failure::new(report.verdict, "there is nothing to reduce"))?;
        let best = Specimen::print(&specimen.module, specimen.function, &specimen.options, self.subject.dialect())?;
        let must_run = !matches!(symptom, Symptom::Crash(_));
        let is_defined = must_run || !is_undefined(&best.module, best.function, &best.options);
        let (module, entry) = (best.module.clone(), best.function);
        let steps = specimen.options.steps.unwrap_or(u64::MAX).min(2 * report.counts.steps + SPARE_STEPS);
        let mut state = State { reducer: *self, spent: 0, symptom, is_defined, must_run, steps, module, entry, best };
        if !state.holds(&state.best) {
            let reason = "the failure needs metadata or an attribute that wavediff does not print";
            return Err(Failure::new(Verdict::Unsupported, reason));
        }
        state.pin_input();
        state.shrink_program();
        if state.shrink_launch() {
            state.shrink_program();
        }
        state.drop_parameters();
        state.shrink_arguments();
        Ok(state.best)
    }
}

struct State<'a> {
    reducer: Triage<'a>,
    /// The candidates that have been compiled.
    spent: usize,
    symptom: Symptom,
    /// Whether candidates must be free of undefined behaviour. A crash on an undefined program is a crash too.
    is_defined: bool,
    /// Whether candidates must have a result to compare.
    must_run: bool,
    /// The interpreter's step limit for candidates.
    steps: u64,
    /// The program of `best`, with ids that stay the same from edit to edit.
    module: Module,
    entry: FunctionId,
    best: Specimen,
}

impl State<'_> {
    fn is_cancelled(&self) -> bool {
        self.reducer.watcher.is_cancelled() || self.reducer.budget.is_some_and(|budget| self.spent >= budget)
    }

    fn holds(&self, specimen: &Specimen) -> bool {
        self.symptom.shows_in(&specimen.check(self.reducer.subject.compiler()))
            && self.reducer.good.is_none_or(|good| good.gets_right(specimen))
    }

    /// Keeps a program with its options, if its text fails as it should.
    fn adopt(&mut self, module: Module, options: &Options) -> bool {
        let printed = Specimen::print(&module, self.entry, options, self.reducer.subject.dialect());
        let Some(best) = printed.ok().filter(|it| !self.is_cancelled() && self.holds(it)) else { return false };
        self.reducer.watcher.improved(&best);
        (self.module, self.best) = (module, best);
        true
    }

    fn shrink_program(&mut self) {
        loop {
            let before = weight(&self.module, self.entry);
            for kind in Kind::ALL {
                self.sweep(kind);
            }
            if weight(&self.module, self.entry) == before {
                return;
            }
        }
    }

    /// Tries the edits of one kind, many at a time at first where they combine well.
    fn sweep(&mut self, kind: Kind) {
        let mut edits = kind.edits(&self.module, self.entry, &self.best.options);
        let mut size = if kind.combines() { edits.len().div_ceil(2).max(1) } else { 1 };
        loop {
            let mut rest = edits.chunks(size);
            while rest.len() > 0 && !self.is_cancelled() {
                let viable = rest.by_ref().filter_map(|chunk| Some((chunk, self.candidate(chunk)?)));
                let batch = viable.take(BATCH).collect();
                self.take_best(batch);
            }
            if size == 1 || self.is_cancelled() {
                return;
            }
            edits = kind.edits(&self.module, self.entry, &self.best.options);
            size = size.div_ceil(4).min(edits.len().div_ceil(2).max(1));
        }
    }

    /// The program after some edits, if it is smaller, valid and defined.
    fn candidate(&self, edits: &[Edit]) -> Option<Module> {
        let module = edits::apply(&self.module, edits)?;
        let is_valid = |id: &FunctionId| wavediff_ir::verify_function(&module, &module.functions[*id]).is_ok();
        let options = Options { steps: Some(self.steps), ..self.best.options.clone() };
        let is_sound = weight(&module, self.entry) < weight(&self.module, self.entry)
            && (!self.must_run
                || edits::keeps_loads_divergent(&self.module.functions[self.entry], &module.functions[self.entry]))
            && module.reachable([self.entry]).functions.iter().all(is_valid)
            && match self.must_run {
                true => interpret(&module, self.entry, &options).is_ok(),
                false => !self.is_defined || !is_undefined(&module, self.entry, &options),
            };
        is_sound.then_some(module)
    }

    /// Adopts the smallest candidate that still fails, alone or together with the others that do.
    fn take_best(&mut self, batch: Vec<(&[Edit], Module)>) {
        let count = batch.len();
        let mut failing = self.keep_failing(batch);
        failing.sort_by_cached_key(|(_, module)| weight(module, self.entry));
        let mut together = Vec::new();
        let mut unions = Vec::new();
        for (index, (edits, _)) in failing.iter().enumerate() {
            let length = together.len();
            together.extend_from_slice(edits);
            match self.candidate(&together) {
                Some(module) if index > 0 => unions.push((*edits, module)),
                Some(_) => {}
                None => together.truncate(length),
            }
        }
        unions.dedup_by_key(|(_, module)| weight(module, self.entry));
        failing.extend(self.keep_failing(unions));
        failing.sort_by_cached_key(|(_, module)| weight(module, self.entry));
        let options = self.best.options.clone();
        failing.into_iter().any(|(_, module)| self.adopt(module, &options));
        self.spent += count;
    }

    fn keep_failing<T: Send>(&self, batch: Vec<(T, Module)>) -> Vec<(T, Module)> {
        let steps = self.best.options.steps.unwrap_or(self.steps * MACHINE_STEPS_PER_STEP);
        let compiler = self.reducer.subject.compiler();
        let options = &Options { steps: Some(steps), ..self.best.options.clone() };
        // One candidate that crashes the compiler would cost the whole batch its run.
        if compiler.batch_size() == 1 || !self.must_run {
            let fails = |(_, module): &(T, Module)| {
                let check = || Checker::new().check(Source::generated(module), self.entry, compiler, options);
                !self.is_cancelled() && self.symptom.shows_in(&check())
            };
            return batch.into_par_iter().filter(fails).collect();
        }
        let mut merged = self.module.clone();
        let roots: Vec<FunctionId> = batch.iter().map(|(_, module)| merge(&mut merged, module, self.entry)).collect();
        let reports = check_all(Source::generated(&merged), &roots, compiler, options, &|| ());
        batch.into_iter().zip(reports).filter(|(_, report)| self.symptom.shows_in(report)).map(|it| it.0).collect()
    }
}

fn is_undefined(module: &Module, entry: FunctionId, options: &Options) -> bool {
    interpret(module, entry, options).is_err_and(|failure| failure.verdict == Verdict::Undefined)
}

/// What every adopted edit lowers, so that the reducer ends: the instructions, and then their intricacy.
fn weight(module: &Module, entry: FunctionId) -> (usize, u64) {
    let of_function = |id: FunctionId| {
        let function = &module.functions[id];
        let of_inst = |(_, value)| {
            let inst: &wavediff_ir::Inst = &function[value];
            let variables = inst.args.iter().filter(|&&arg| function.as_constant(arg).is_none()).count();
            retype::intricacy(inst.ty) + variables as u64 + u64::from(inst.flags.bits().count_ones())
        };
        let edges = function.layout.iter().map(|&block| function[block].terminator.successors().len() as u64);
        function.insts().map(of_inst).chain(edges).sum::<u64>()
    };
    (instruction_count(module, entry), module.reachable([entry]).functions.into_iter().map(of_function).sum())
}

/// Copies a candidate's functions, under new names, into a module that has the same variables.
fn merge(into: &mut Module, candidate: &Module, entry: FunctionId) -> FunctionId {
    let mut ids = candidate.reachable([entry]).functions;
    ids.retain(|&id| candidate.functions[id].has_body());
    let first = into.functions.len();
    let renumber = |id: FunctionId| {
        ids.iter().position(|&own| own == id).map_or(id, |index| FunctionId::from_u32((first + index) as u32))
    };
    for &id in &ids {
        let mut function = candidate.functions[id].clone();
        function.name = format!("wavediff.candidate.{}", into.functions.len());
        for (_, value) in candidate.functions[id].insts() {
            if let Op::Call(callee) = &mut function[value].op {
                *callee = renumber(*callee);
            }
        }
        into.functions.push(function);
    }
    renumber(entry)
}
