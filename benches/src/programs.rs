//! Generated programs: kernels for the compiler, and whole cases.

use wavediff::fuzzing::Recipe;
use wavediff::ir::Module;
use wavediff::{Llc, Options};
use wavediff_generator::{Features, Rng, generate};

/// The kernels that a compiler gets in one run.
pub const BATCH: usize = 200;

/// The seed of the cases.
pub const SEED: u64 = 1;

/// What an everyday compute kernel has. llc is several times as slow on odd widths and long vectors, and leaving
/// them out keeps the comparison from flattering wavediff.
const EVERYDAY: Features = Features::KERNEL
    .union(Features::BRANCHES)
    .union(Features::LOOPS)
    .union(Features::NARROW_INTEGERS)
    .union(Features::LONG_INTEGERS)
    .union(Features::FLOAT)
    .union(Features::INTRINSICS)
    .union(Features::PROMISES)
    .union(Features::LDS)
    .union(Features::BARRIERS)
    .union(Features::STORED_RESULTS);

/// [`BATCH`] kernels of 80 to 120 instructions each.
pub fn kernels() -> Module {
    let mut options = wavediff_generator::Options::default();
    (options.allowed, options.statements) = (EVERYDAY, 25);
    let has_right_size = |&seed: &u64| {
        let mut alone = Module::default();
        let program = generate(&mut alone, &mut Rng::from_seed(seed), &options);
        let kernel = &alone.functions[program.entry];
        (80..=120).contains(&(kernel.insts().count() + kernel.layout.len()))
    };
    let mut module = Module::default();
    for seed in (0..).filter(has_right_size).take(BATCH) {
        generate(&mut module, &mut Rng::from_seed(seed), &options);
    }
    module
}

/// The cases of a campaign, narrowed to those that llc can take in one run: one chip, one level and no shaders.
pub fn cases(llc: &Llc) -> Recipe {
    // Only an llc's recipe makes batches. Naming the selector keeps it from choosing smaller programs for GlobalISel.
    let mut recipe = Recipe::llc(llc);
    let own = Recipe::lower().programs;
    (recipe.programs.statements, recipe.programs.straight_percent) = (own.statements, own.straight_percent);
    recipe.fixed = Options::from_words(["--mcpu=gfx900", "-O2", "--llc-arg=-global-isel=0", "--verify", "--runs=2"])
        .expect("valid options");
    recipe.programs.allowed -= Features::SHADER;
    recipe
}
