//! The reducer. Every case that it keeps passes the verifier, is defined on its input, and has the first symptom.
//!
//! Candidates go through the verifier and the interpreter before any compiler sees them, and those that are left share
//! one run of llc. The best of a batch is then printed and checked alone, exactly as a user would check it.

mod edits;
mod inputs;
mod retype;
mod tidy;

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};
use wavediff_ir::{Dialect, FunctionId, Module};

use crate::memo::Memo;
use crate::specimen::instruction_count;
use crate::values::{earliest_wrong, merge};
use crate::{Specimen, Subject, Symptom, Watcher};
pub(crate) use edits::without;
use edits::{Edit, EditKind};
use wavediff_check::{Checker, Compiler, Failure, Job, Options, Report, Source, Verdict, check_all, interpret};

/// The instructions that one run of llc is given: a few times as much work as starting it.
const BATCH_INSTRUCTIONS: usize = 1200;
/// The candidates in a batch where they cannot share a run.
const SEPARATE_CANDIDATES: usize = 12;
/// Up to this size, it is cheapest to try every edit by itself.
const SMALL: usize = 40;
/// How much longer than twice the original a candidate may run. Many edits make a loop endless.
const SPARE_STEPS: u64 = 2000;
/// The same for the machine, whose wrong code may be endless where the IR is not.
const MACHINE_STEPS_PER_STEP: u64 = 50;
/// The oldest release whose text the printer writes.
const OLDEST_RELEASE: u32 = 14;

/// Makes failing programs small.
#[derive(Clone, Copy)]
pub(crate) struct Reducer<'a> {
    pub(crate) compiler: &'a Memo<'a>,
    /// The compilers that must get every step right.
    pub(crate) guards: &'a [&'a Subject],
    pub(crate) budget: Option<usize>,
    pub(crate) watcher: &'a dyn Watcher,
}

impl Reducer<'_> {
    /// The smallest case found, with its check. It fails if the finding is lost once wavediff prints the program.
    pub(crate) fn reduce(&self, specimen: &Specimen, report: &Report) -> Result<(Specimen, Report), Failure> {
        let symptom = Symptom::of(report).ok_or_else(|| Failure::new(report.verdict, "there is nothing to reduce"))?;
        let dialect = self.compiler.subject.dialect();
        let best = Specimen::print(&specimen.module, specimen.function, &specimen.options, dialect)?;
        let mut state = Reduction {
            reducer: *self,
            is_defined: !symptom.is_crash() || !is_undefined(&best.module, best.function, &best.options),
            symptom,
            steps: specimen.options.steps.unwrap_or(u64::MAX).min(2 * report.counts.steps + SPARE_STEPS),
            spent: 0,
            rejected: FxHashSet::default(),
            module: best.module.clone(),
            entry: best.function,
            report: best.check(self.compiler),
            best,
        };
        if !state.symptom.shows_in(&state.report) {
            let reason = "the failure needs metadata or an attribute that wavediff does not print";
            return Err(Failure::new(Verdict::Unsupported, reason));
        }
        state.pin_input();
        state.shrink_launch(state.lanes());
        state.shrink_program();
        if state.shrink_launch(1) {
            state.shrink_program();
        }
        state.drop_parameters();
        state.shrink_arguments();
        state.use_oldest_dialect();
        Ok((state.best, state.report))
    }
}

struct Reduction<'a> {
    reducer: Reducer<'a>,
    symptom: Symptom,
    /// Whether candidates must be free of undefined behaviour. A crash on an undefined program is a crash too.
    is_defined: bool,
    /// The interpreter's step limit for candidates.
    steps: u64,
    /// The candidates that have been compiled.
    spent: usize,
    /// The fingerprints of the programs that are known to be no use on the present input.
    rejected: FxHashSet<u64>,
    /// The program of `best`, with ids that stay the same from edit to edit.
    module: Module,
    entry: FunctionId,
    best: Specimen,
    /// The check of `best`.
    report: Report,
}

/// The present program after some edits. It is smaller, valid and defined.
struct Candidate {
    edits: Vec<Edit>,
    module: Module,
    weight: (usize, u64),
    fingerprint: u64,
}

impl Reduction<'_> {
    fn is_over(&self) -> bool {
        self.reducer.watcher.is_cancelled() || self.reducer.budget.is_some_and(|budget| self.spent >= budget)
    }

    fn size(&self) -> usize {
        instruction_count(&self.module, self.entry)
    }

    /// Keeps a program with its options, if its text fails as it should.
    fn adopt(&mut self, module: Module, options: &Options) -> bool {
        self.adopt_as(module, options, self.reducer.compiler.subject.dialect())
    }

    fn adopt_as(&mut self, module: Module, options: &Options, dialect: Dialect) -> bool {
        let Reducer { compiler, guards, watcher, .. } = self.reducer;
        let printed = Specimen::print(&module, self.entry, options, dialect);
        let Some(best) = printed.ok().filter(|_| !watcher.is_cancelled()) else { return false };
        // `check` must take the case, even where a crash has no use for its inputs.
        if self.symptom.is_crash() && wavediff_check::invent::check_given(&best.module, best.function, options).is_err()
        {
            return false;
        }
        let report = best.check(compiler);
        if !self.symptom.shows_in(&report) || !guards.iter().all(|good| good.gets_right(&best)) {
            return false;
        }
        watcher.improved(&best);
        if best.options != self.best.options {
            self.rejected.clear();
        }
        (self.module, self.best, self.report) = (module, best, report);
        true
    }

    /// Writes the case so that older releases read it too, where it fails all the same.
    fn use_oldest_dialect(&mut self) {
        let ids = self.module.reachable([self.entry]).functions;
        let functions = || ids.iter().map(|&id| &self.module.functions[id]);
        let has_all =
            |dialect: &Dialect| functions().all(|it| it.insts().all(|(_, value)| dialect.supports(&it[value])));
        let own = self.reducer.compiler.subject.dialect();
        let mut older = (OLDEST_RELEASE..).map(Dialect::llvm).take_while(|dialect| *dialect != own);
        if let Some(dialect) = older.find(has_all) {
            self.adopt_as(self.module.clone(), &self.best.options.clone(), dialect);
        }
    }

    fn shrink_program(&mut self) {
        loop {
            let before = weight(&self.module, self.entry);
            if self.size() > SMALL {
                self.try_in_chunks(EditKind::Effects);
                self.cut_results();
                [EditKind::Twins, EditKind::Zeros, EditKind::Flags]
                    .into_iter()
                    .for_each(|kind| self.try_in_chunks(kind));
            }
            self.try_each_edit();
            if weight(&self.module, self.entry) == before {
                return;
            }
        }
    }

    /// Tries the edits of one kind many at a time, while the program is large.
    fn try_in_chunks(&mut self, kind: EditKind) {
        let mut size = usize::MAX;
        while size > 1 && self.size() > SMALL && !self.is_over() {
            let edits = kind.edits(&self.module, self.entry, &self.best.options);
            size = size.div_ceil(4).min(edits.len()).max(1);
            // Single effects and twins are few. Other single edits wait for their turn among all kinds.
            if size > 1 || matches!(kind, EditKind::Effects | EditKind::Twins) {
                let mut batch = Vec::new();
                edits.chunks(size).for_each(|chunk| self.offer(chunk, &mut batch));
                self.take_best(batch);
            }
        }
    }

    /// Tries every edit, or stops early once a large program has shrunk so far that most of them are out of date.
    fn try_each_edit(&mut self) {
        let (start, mut batch) = (self.size(), Vec::new());
        for kind in EditKind::ALL {
            for edit in kind.edits(&self.module, self.entry, &self.best.options) {
                self.offer(&[edit], &mut batch);
                if self.is_over() || batch.is_empty() && start > SMALL && 2 * self.size() < start {
                    return;
                }
            }
        }
        self.take_best(batch);
    }

    /// Makes the last store, or the return, give the earliest value with which the program still fails.
    fn cut_results(&mut self) {
        let function = self.module.functions[self.entry].clone();
        let Some((outlet, root)) = edits::outlets(&function, true).pop() else { return };
        let mut best = None;
        let are_wrong = |values: &[_]| {
            let edits = values.iter().map(|&value| self.candidate(&[outlet.edit(self.entry, value)]));
            let candidates: Vec<Option<Candidate>> = edits.collect();
            let modules: Vec<&Module> = candidates.iter().flatten().map(|it| &it.module).collect();
            let mut verdicts = (!self.is_over()).then(|| self.fail(&modules))?.into_iter();
            let verdicts: Vec<Option<bool>> =
                candidates.iter().map(|it| it.as_ref().and_then(|_| verdicts.next())).collect();
            let first = candidates.into_iter().zip(&verdicts).find(|(_, verdict)| **verdict == Some(true));
            best = first.and_then(|(candidate, _)| candidate).or(best.take());
            Some(verdicts)
        };
        earliest_wrong(&function, root, |value| edits::is_whole_bytes(function[value].ty), are_wrong);
        best.map(|candidate| self.adopt_candidate(candidate));
    }

    /// Adds a candidate to a batch, and judges the batch once it is full.
    fn offer(&mut self, edits: &[Edit], batch: &mut Vec<Candidate>) {
        let is_new = |new: &Candidate| batch.iter().all(|old| old.fingerprint != new.fingerprint);
        let Some(candidate) = (!self.is_over()).then(|| self.candidate(edits)).flatten().filter(is_new) else { return };
        batch.push(candidate);
        let most = if self.shares_runs() { self.reducer.compiler.batch_size() } else { SEPARATE_CANDIDATES };
        if batch.len() >= most || batch.iter().map(|it| it.weight.0).sum::<usize>() >= BATCH_INSTRUCTIONS {
            self.take_best(std::mem::take(batch));
        }
    }

    fn candidate(&self, edits: &[Edit]) -> Option<Candidate> {
        let module = edits::apply(&self.module, edits)?;
        let (weight, functions) = (weight(&module, self.entry), module.reachable([self.entry]).functions);
        let is_valid = |id: &FunctionId| wavediff_ir::verify_function(&module, &module.functions[*id]).is_ok();
        let (before, after) = (&self.module.functions[self.entry], &module.functions[self.entry]);
        if weight >= self::weight(&self.module, self.entry)
            || !self.symptom.is_crash() && !edits::keeps_loads_divergent(before, after)
            || !functions.iter().all(is_valid)
        {
            return None;
        }
        let texts = functions.iter().map(|&id| module.display_function(&module.functions[id]).to_string());
        let fingerprint = FxBuildHasher.hash_one(texts.collect::<String>());
        let options = self.best.options.clone().with(|it| it.steps = Some(self.steps));
        let is_sound = !self.rejected.contains(&fingerprint)
            && match self.symptom.is_crash() {
                true => !self.is_defined || !is_undefined(&module, self.entry, &options),
                false => interpret(&module, self.entry, &options).is_ok(),
            };
        is_sound.then(|| Candidate { edits: edits.to_vec(), module, weight, fingerprint })
    }

    fn adopt_candidate(&mut self, candidate: Candidate) -> bool {
        self.spent += 1;
        self.rejected.insert(candidate.fingerprint);
        self.adopt(candidate.module, &self.best.options.clone())
    }

    /// Adopts the smallest candidate that still fails, alone or together with the others that do.
    fn take_best(&mut self, mut batch: Vec<Candidate>) {
        batch.sort_by_key(|candidate| candidate.weight);
        if self.symptom.is_crash() {
            return self.take_crashing(batch);
        }
        let mut failing = self.keep_failing(batch);
        let (mut together, mut unions) = (Vec::new(), Vec::<Candidate>::new());
        for (index, candidate) in failing.iter().enumerate() {
            together.extend_from_slice(&candidate.edits);
            let least = unions.last().unwrap_or(&failing[0]).weight;
            match (index > 0).then(|| self.candidate(&together).filter(|union| union.weight < least)) {
                Some(Some(union)) => unions.push(union),
                Some(None) => together.truncate(together.len() - candidate.edits.len()),
                None => {}
            }
        }
        // Most often all edits hold together, and one run shows it.
        if unions.pop().is_some_and(|all| self.adopt_candidate(all)) {
            return;
        }
        failing.extend(self.keep_failing(unions));
        failing.sort_by_key(|candidate| candidate.weight);
        failing.into_iter().any(|candidate| self.adopt_candidate(candidate));
    }

    /// One run clears a batch in which nothing crashes. Otherwise each candidate needs a run of its own.
    fn take_crashing(&mut self, batch: Vec<Candidate>) {
        if batch.len() > 2 && self.reducer.compiler.batch_size() > 1 && self.symptom != Symptom::Hang {
            let (merged, roots) = merge(&self.module, batch.iter().map(|it| &it.module), self.entry);
            let job = Job::new(Source::generated(&merged), &roots, &self.best.options);
            if job.and_then(|job| self.reducer.compiler.compile(&job)).is_ok() {
                self.spent += batch.len();
                return self.rejected.extend(batch.iter().map(|it| it.fingerprint));
            }
        }
        for Candidate { edits, .. } in batch {
            self.candidate(&edits).filter(|_| !self.is_over()).map(|candidate| self.adopt_candidate(candidate));
        }
    }

    fn keep_failing(&mut self, batch: Vec<Candidate>) -> Vec<Candidate> {
        let verdicts = self.fail(&batch.iter().map(|it| &it.module).collect::<Vec<_>>());
        let keep = |(candidate, fails): (Candidate, bool)| {
            self.rejected.extend((!fails).then_some(candidate.fingerprint));
            fails.then_some(candidate)
        };
        batch.into_iter().zip(verdicts).filter_map(keep).collect()
    }

    /// One candidate that crashes the compiler would cost a whole batch its run.
    fn shares_runs(&self) -> bool {
        self.reducer.compiler.batch_size() > 1 && !self.symptom.is_crash()
    }

    /// Whether each program has the symptom.
    fn fail(&mut self, modules: &[&Module]) -> Vec<bool> {
        self.spent += modules.len();
        let steps = self.best.options.steps.unwrap_or(self.steps * MACHINE_STEPS_PER_STEP);
        let options = &self.best.options.clone().with(|it| it.steps = Some(steps));
        let Reducer { compiler, watcher, .. } = self.reducer;
        if !self.shares_runs() || watcher.is_cancelled() {
            let check = |module| Checker::new().check(Source::generated(module), self.entry, compiler, options);
            return modules.par_iter().map(|it| !watcher.is_cancelled() && self.symptom.shows_in(&check(it))).collect();
        }
        let (merged, roots) = merge(&self.module, modules.iter().copied(), self.entry);
        let reports = check_all(Source::generated(&merged), &roots, compiler, options, &|| ());
        reports.iter().map(|report| self.symptom.shows_in(report)).collect()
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
