//! Each part of wavediff alone, for seeing what a change does to its speed.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use wavediff::fuzzing::Recipe;
use wavediff::ir::{Dialect, FunctionId};
use wavediff::{Builtin, Checker, Job, Options, Source};
use wavediff_benches::loops::{Body, Compiled, Loop};
use wavediff_benches::programs::{self, BATCH, SEED};
use wavediff_emulator::{Emulator, LANES};

const ROUNDS: u32 = 10_000;
const CASES: u64 = 100;

fn loops(criterion: &mut Criterion, name: &str, body: Body) {
    let (program, mut emulator) = (Loop::new(body, ROUNDS).expect("the loop is valid"), Emulator::new());
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(u64::from(ROUNDS) * LANES as u64));
    group.bench_function("native", |bencher| bencher.iter(|| body.native(ROUNDS)));
    group.bench_function("interpreter", |bencher| bencher.iter(|| program.interpret().expect("it ends")));
    for (side, chip) in [("emulator", "gfx900"), ("emulator in wave32", "gfx1100")] {
        let code = Compiled::new(body, "llc-22".as_ref(), chip).expect("llc compiles the loop");
        group.bench_function(side, |bencher| bencher.iter(|| code.emulate(ROUNDS, &mut emulator).expect("it ends")));
    }
}

fn kernels(criterion: &mut Criterion) {
    let (module, options) = (programs::kernels(), Options::default());
    let text = module.display(Dialect::default()).to_string();
    let roots: Vec<FunctionId> = module.functions.keys().collect();
    let job = Job::new(Source::generated(&module), &roots, &options).expect("the kernels are supported");
    let mut group = criterion.benchmark_group("kernels");
    group.throughput(Throughput::Elements(BATCH as u64)).sample_size(20);
    group.bench_function("read", |bencher| bencher.iter(|| wavediff::ir::read(&text).expect("the text is valid")));
    group.bench_function("compile", |bencher| bencher.iter(|| Builtin::program(&job).expect("they compile").object()));
}

fn cases(criterion: &mut Criterion) {
    let (recipe, mut checker) = (Recipe::lower(), Checker::new());
    let generated = || (0..CASES).map(|number| recipe.numbered(SEED, number));
    let mut group = criterion.benchmark_group("cases");
    group.throughput(Throughput::Elements(CASES)).sample_size(20);
    group.bench_function("generate", |bencher| bencher.iter(|| generated().collect::<Vec<_>>()));
    group.bench_function("whole", |bencher| {
        bencher.iter(|| {
            recipe.check_each(SEED, 0..CASES, &mut checker, &Builtin, &mut |checked| drop(black_box(checked)))
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for (body, name) in Body::ALL {
        loops(&mut criterion, &format!("{name} loop"), body);
    }
    kernels(&mut criterion);
    cases(&mut criterion);
    criterion.final_summary();
}
