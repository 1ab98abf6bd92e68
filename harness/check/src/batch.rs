//! Checks many functions of one module: in batches for the compiler, and on all cores.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use wavediff_ir::{AddressSpace, Effects, Function, FunctionId, Intrinsic, Linkage, Module, Op, Symbol, Type};

use crate::baseline::Side;
use crate::check::Request;
use crate::{Build, Checker, Comparison, Compiler, Failure, Job, Options, Report, Source, Symptom};

/// Up to so many functions, starting llc once more costs more than a second failure is likely to.
const SHORT_BATCH: usize = 32;

/// Whether a function has a body and may return or store something. One that could not be read counts.
pub fn has_visible_result(function: &Function) -> bool {
    let has_private_parameter = function.params.iter().any(|param| is_private(function[param.value].ty));
    let stores = function.insts().any(|(_, value)| match &function[value].op {
        Op::Store(_) => has_private_parameter || !is_private(function[function[value].args[0]].ty),
        Op::Load(_) | Op::Fence(_) => false,
        Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd | Intrinsic::Assume | Intrinsic::Trap) => false,
        Op::Intrinsic(Intrinsic::Barrier | Intrinsic::WaveBarrier | Intrinsic::SetReg) => false,
        Op::Intrinsic(Intrinsic::BarrierSignal | Intrinsic::BarrierSignalIsFirst | Intrinsic::BarrierWait) => false,
        Op::Intrinsic(
            Intrinsic::AsyncMark | Intrinsic::WaitAsyncMark | Intrinsic::StackSave | Intrinsic::StackRestore,
        ) => false,
        op => op.effects() == Effects::Writes,
    });
    function.unsupported.is_some()
        || function.has_body() && function.stand_in.is_none() && (function.result != Type::Void || stores)
}

fn is_private(ty: Type) -> bool {
    ty.address_space() == Some(AddressSpace::Private)
}

/// Gives each of `functions` a report, in the same order. `on_done` is called once for each, from any thread.
pub fn check_all(
    source: Source<'_>,
    functions: &[FunctionId],
    compiler: &dyn Compiler,
    options: &Options,
    on_done: &(dyn Fn() + Sync),
) -> Vec<Report> {
    // The module is copied once for the options, not once for each function.
    source.waived(options, |source, options| {
        let meaning = &*options.meaning_of(source.module);
        let work = Work { source, meaning, compiler, options, on_done };
        in_batches(&work, functions, |checker, batch| work.check(checker, batch))
    })
}

/// Like [`check_all`], against a baseline. Code that is the same under both compilers is not run.
pub fn compare_all(
    source: Source<'_>,
    functions: &[FunctionId],
    [compiler, baseline]: [&dyn Compiler; 2],
    options: &Options,
    on_done: &(dyn Fn() + Sync),
) -> Vec<Comparison> {
    source.waived(options, |source, options| {
        let meaning = &*options.meaning_of(source.module);
        let work = Work { source, meaning, compiler, options, on_done };
        in_batches(&work, functions, |_, batch| work.compare(baseline, batch))
    })
}

fn in_batches<T: Clone + Send>(
    work: &Work<'_>,
    functions: &[FunctionId],
    each: impl Fn(&mut Checker, &[FunctionId]) -> Vec<(FunctionId, T)> + Sync,
) -> Vec<T> {
    let Work { source, compiler, options, .. } = *work;
    // Functions share a job only if the compiler would treat the text of each alone in the same way.
    let mut groups: BTreeMap<_, Vec<FunctionId>> = BTreeMap::new();
    let unreadable = reaching_unsupported(source.module);
    for &id in functions {
        let function = &source.module.functions[id];
        let alone = unreadable.binary_search(&id).is_ok().then_some(id);
        let modes = options.target_of(function).ok().map(|target| (target.wave_size.lanes(), target.wgp_mode));
        let alone = alone.or(modes.is_none().then_some(id));
        let kind = (function.convention.is_graphics(), function.linkage == Linkage::Internal);
        groups.entry((alone, kind, &function.attributes.target_cpu, modes)).or_default().push(id);
    }
    let batches: Vec<_> = groups.values().flat_map(|it| batches(source.module, it, compiler.batch_size())).collect();
    let batches = batches.into_par_iter().map_init(Checker::new, |checker, batch| each(checker, &batch));
    let reports: BTreeMap<FunctionId, T> = batches.flatten_iter().collect();
    functions.iter().map(|id| reports[id].clone()).collect()
}

/// The functions that need something which could not be read.
fn reaching_unsupported(module: &Module) -> Vec<FunctionId> {
    let functions = module.functions.iter().filter(|(_, it)| it.unsupported.is_some());
    let globals = module.globals.iter().filter(|(_, it)| it.unsupported.is_some());
    module.reaching(functions.map(|(id, _)| Symbol::Function(id)).chain(globals.map(|(id, _)| Symbol::Global(id))))
}

/// Cuts a group into batches, each in the module's order.
///
/// A batch also takes the functions that its `size` roots call, since they are compiled with it anyway. Those that
/// nothing calls go first, so that a call tree is compiled once.
fn batches(module: &Module, group: &[FunctionId], size: usize) -> Vec<Vec<FunctionId>> {
    if size == 1 {
        return group.iter().map(|&id| vec![id]).collect();
    }
    let mut called = FxHashSet::default();
    group.iter().for_each(|&id| module.functions[id].visit_symbols(&mut |symbol| _ = called.insert(symbol)));
    let mut order = group.to_vec();
    order.sort_unstable_by_key(|&id| (called.contains(&Symbol::Function(id)), id));
    let (mut left, mut order) = (group.iter().copied().collect::<FxHashSet<_>>(), order.into_iter());
    let next = || {
        let roots = order.by_ref().filter(|id| left.contains(id)).take(size);
        let mut batch = module.reachable(roots).functions;
        batch.retain(|id| left.remove(id));
        (!batch.is_empty()).then_some(batch)
    };
    std::iter::from_fn(next).collect()
}

struct Work<'a> {
    source: Source<'a>,
    meaning: &'a Module,
    compiler: &'a dyn Compiler,
    options: &'a Options,
    on_done: &'a (dyn Fn() + Sync),
}

impl Work<'_> {
    fn check(&self, checker: &mut Checker, batch: &[FunctionId]) -> Vec<(FunctionId, Report)> {
        let mut reports = Vec::new();
        for Part { roots, build } in build_in_parts(self.source, batch, self.options, self.compiler) {
            let judge = |checker: &mut Checker, &id: &FunctionId| {
                let Self { source, meaning, compiler, options, .. } = *self;
                let report =
                    checker.answer(Request { source, meaning, function: id, compiler, options }, build.as_ref());
                (self.on_done)();
                (id, report)
            };
            match &roots[..] {
                [only] => reports.push(judge(checker, only)),
                _ => reports.par_extend(roots.par_iter().map_init(Checker::new, judge)),
            }
        }
        reports
    }

    fn compare(&self, baseline: &dyn Compiler, batch: &[FunctionId]) -> Vec<(FunctionId, Comparison)> {
        let Self { source, meaning, compiler, options, .. } = *self;
        let foreign = &options.clone().with(|it| it.each_pass = false);
        let build = |compiler, options| build_in_parts(source, batch, options, compiler).collect::<Vec<_>>();
        let (new, old) = rayon::join(|| build(compiler, options), || build(baseline, foreign));
        let compare = |checker: &mut Checker, &function: &FunctionId| {
            let judge = |side, build: Result<&Build, &Failure>| {
                let (compiler, options) = if side == Side::Tested { (compiler, options) } else { (baseline, foreign) };
                checker.answer(Request { source, meaning, function, compiler, options }, build)
            };
            let builds = [&new, &old].map(|parts| Part::build_of(parts, function));
            let comparison = Comparison::of((source.module, function), builds, judge);
            (self.on_done)();
            (function, comparison)
        };
        batch.par_iter().map_init(Checker::new, compare).collect()
    }
}

/// Some roots with their code, or a single one with the reason why it has none.
pub struct Part {
    pub roots: Vec<FunctionId>,
    pub build: Result<Build, Failure>,
}

impl Part {
    /// The build of one of the roots that some parts were made for.
    pub fn build_of(parts: &[Self], root: FunctionId) -> Result<&Build, &Failure> {
        parts.iter().find(|part| part.roots.contains(&root)).expect("a root has a part").build.as_ref()
    }
}

/// Builds a batch, and splits it where that fails, so that one function's trouble costs no other its code.
pub fn build_in_parts(
    source: Source<'_>,
    batch: &[FunctionId],
    options: &Options,
    compiler: &dyn Compiler,
) -> impl Iterator<Item = Part> {
    let mut pending = vec![batch.to_vec()];
    std::iter::from_fn(move || {
        loop {
            let roots = pending.pop()?;
            match Job::new(source, &roots, options).and_then(|job| job.build(compiler)) {
                Err(failure) if roots.len() > 1 => pending.extend(split(&roots, &failure)),
                build => return Some(Part { roots, build }),
            }
        }
    })
}

/// Each suspect alone, and the rest in two halves unless it is short and cleared. Every part is smaller than the batch.
fn split(batch: &[FunctionId], failure: &Failure) -> Vec<Vec<FunctionId>> {
    let named: FxHashSet<FunctionId> = failure.suspects.iter().copied().collect();
    let (suspects, rest): (Vec<FunctionId>, Vec<FunctionId>) = batch.iter().partition(|id| named.contains(id));
    let half = batch.len().div_ceil(2);
    let length = match failure.symptom {
        // Each halving would wait for the time limit again.
        Some(Symptom::Hang) => 1,
        _ if suspects.is_empty() => half,
        _ => half.max(SHORT_BATCH),
    };
    suspects.chunks(1).chain(rest.chunks(length)).map(<[_]>::to_vec).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Verdict;

    #[test]
    fn a_batch_that_hangs_waits_for_the_time_limit_only_once_more() {
        let text: String = (0..8).map(|index| format!("define void @f{index}() {{\nret void\n}}\n")).collect();
        let batch = Vec::from_iter(wavediff_ir::read(&text).unwrap().functions.keys());
        let lengths = |failure| Vec::from_iter(split(&batch, &failure).iter().map(Vec::len));
        assert_eq!(lengths(Failure::showing(Symptom::Hang, "stopped")), [1; 8]);
        assert_eq!(lengths(Failure::new(Verdict::Crash, "died")), [4; 2]);
    }
}
