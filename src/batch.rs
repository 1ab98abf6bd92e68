//! Checks many functions of one module: in batches for the compiler, and on all cores.

use std::collections::BTreeMap;

use rayon::prelude::*;
use wavediff_ir::{AddressSpace, Effects, Function, FunctionId, Intrinsic, Linkage, Op, Type};

use crate::{Checker, Compiler, Failure, Job, Options, Report, Source};

/// Whether a function has a body and may return or store something. One that could not be read counts.
pub fn has_visible_result(function: &Function) -> bool {
    let has_private_parameter = function.params.iter().any(|param| is_private(function[param.value].ty));
    let stores = function.insts().any(|(_, value)| match &function[value].op {
        Op::Store(_) => has_private_parameter || !is_private(function[function[value].args[0]].ty),
        Op::Load(_) | Op::Fence(_) => false,
        Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd | Intrinsic::Assume | Intrinsic::Trap) => false,
        Op::Intrinsic(Intrinsic::Barrier | Intrinsic::WaveBarrier) => false,
        op => op.effects() == Effects::Writes,
    });
    function.unsupported.is_some() || function.has_body() && (function.result != Type::Void || stores)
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
    // Functions share a job only if the compiler would treat the text of each alone in the same way.
    let mut groups: BTreeMap<_, Vec<FunctionId>> = BTreeMap::new();
    for &id in functions {
        let function = &source.module.functions[id];
        let alone = Job::new(source, &[id], options).is_err().then_some(id);
        let kind = (function.convention.is_shader(), function.linkage == Linkage::Internal);
        groups.entry((alone, kind, &function.attributes.target_cpu)).or_default().push(id);
    }
    groups.values_mut().for_each(|group| group.sort_unstable());
    let batches: Vec<&[FunctionId]> = groups.values().flat_map(|group| group.chunks(compiler.batch_size())).collect();
    let work = Work { source, compiler, options, on_done };
    let batches = batches.into_par_iter().map_init(Checker::new, |checker, batch| work.check(checker, batch));
    let reports: BTreeMap<FunctionId, Report> = batches.flatten_iter().collect();
    functions.iter().map(|id| reports[id].clone()).collect()
}

struct Work<'a> {
    source: Source<'a>,
    compiler: &'a dyn Compiler,
    options: &'a Options,
    on_done: &'a (dyn Fn() + Sync),
}

impl Work<'_> {
    fn check(&self, checker: &mut Checker, batch: &[FunctionId]) -> Vec<(FunctionId, Report)> {
        let build = Job::new(self.source, batch, self.options).and_then(|job| job.build(self.compiler));
        if let (Err(failure), [_, _, ..]) = (&build, batch) {
            return split(batch, failure).iter().flat_map(|part| self.check(checker, part)).collect();
        }
        let judge = |checker: &mut Checker, &id: &FunctionId| {
            let report = checker.judge(self.source.module, id, build.as_ref(), self.options);
            (self.on_done)();
            (id, report)
        };
        match batch {
            [only] => vec![judge(checker, only)],
            _ => batch.par_iter().map_init(Checker::new, judge).collect(),
        }
    }
}

/// Each suspect alone, and the rest in two halves. Every part is smaller than the batch.
fn split(batch: &[FunctionId], failure: &Failure) -> Vec<Vec<FunctionId>> {
    let (suspects, rest): (Vec<FunctionId>, Vec<FunctionId>) =
        batch.iter().partition(|id| failure.suspects.contains(id));
    let halves = rest.chunks(batch.len().div_ceil(2));
    suspects.chunks(1).chain(halves).map(<[_]>::to_vec).collect()
}
