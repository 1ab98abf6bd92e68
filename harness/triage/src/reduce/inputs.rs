//! Writes the failing input into the options, and makes it small: fewer lanes, fewer parameters and shorter lists.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavediff_interpreter::{PAGE_BYTES, Place};
use wavediff_ir::{CallingConvention, Function, Op};
use wavediff_isa::WaveSize;

use super::Reduction;
use wavediff_check::invent::{Input, Space};
use wavediff_check::{Argument, Build, Checker, Extent, Key, Options, Schedule, Value};

/// The lengths of a buffer that are tried when invented contents are written out.
const PINNED_BYTES: [u64; 3] = [1 << 10, 1 << 13, 1 << 16];
/// How many words into its lists a failing lane's input is looked for.
const MAX_SHIFT: usize = 512;
/// The longest list whose words are set to zero one by one.
const MAX_CLEARED_WORDS: usize = 64;

impl Reduction<'_> {
    fn function(&self) -> &Function {
        &self.module.functions[self.entry]
    }

    fn build(&self) -> Option<Build> {
        let job = self.best.job(&self.best.options).ok().filter(|_| !self.symptom.is_crash())?;
        job.build(self.reducer.compiler).ok()
    }

    /// Adopts the first of some inputs on which the code that is already built fails.
    fn adopt_input(&mut self, build: &Build, choices: impl IntoIterator<Item = Options>) -> bool {
        let mut checker = Checker::new();
        let watcher = self.reducer.watcher;
        choices.into_iter().take_while(|_| !watcher.is_cancelled()).any(|options| {
            let report = checker.judge(&self.best.module, self.best.function, Ok(build), &options);
            self.symptom.shows_in(&report) && self.adopt(self.module.clone(), &options)
        })
    }

    /// Invented inputs follow from the program, so they would change with every edit.
    pub(super) fn pin_input(&mut self) {
        let run = (!self.symptom.is_crash()).then(|| self.best.failing_run(self.reducer.compiler));
        let Some((build, case)) = run.flatten() else { return };
        let limits = PINNED_BYTES.map(Some).into_iter().chain([None]);
        let pinned: Vec<Options> = limits.map(|limit| self.pinned(&case.input, limit)).collect();
        let runs = [Some(1), Some(2), self.best.options.runs];
        let with_runs = |runs| pinned.iter().map(move |options| options.clone().with(|it| it.runs = runs));
        self.adopt_input(&build, runs.into_iter().flat_map(with_runs));
    }

    /// The options that give an input, with the first `limit` bytes of each buffer or else with no buffer.
    fn pinned(&self, input: &Input, limit: Option<u64>) -> Options {
        let (function, options) = (self.function(), &self.best.options);
        let argument = |position: usize| {
            let buffer = input.contents.buffers.iter().find(|buffer| buffer.param == Some(position));
            let bytes = match (options.argument(function, position), buffer) {
                // What was drawn from a range is pinned as what was invented is.
                (Some(given), _) if !given.is_random() || buffer.is_some() && limit.is_none() => {
                    return Some(Argument::at(position, given.clone()));
                }
                (_, None) => input.arguments[position].clone(),
                (_, Some(buffer)) => {
                    let place = match buffer.space {
                        Space::Global => Place::Global,
                        Space::Lds => Place::Lds,
                        Space::Private => Place::Private(0),
                    };
                    let pointer =
                        wavediff_check::bits::from_bytes(input.arguments[position].get(..8).unwrap_or_default());
                    let start = if buffer.pages.contains(&(pointer as u64)) { pointer as u64 } else { buffer.base };
                    let (length, skipped) =
                        (limit?.min(buffer.valid.end.saturating_sub(start)), start % PAGE_BYTES as u64);
                    let pages = start - skipped..(start + length).next_multiple_of(PAGE_BYTES as u64);
                    let page = |address| {
                        let mut page = [0; PAGE_BYTES];
                        input.contents.fill(place, address, &mut page);
                        page
                    };
                    pages.step_by(PAGE_BYTES).flat_map(page).skip(skipped as usize).take(length as usize).collect()
                }
            };
            (!bytes.is_empty()).then(|| Argument::at(position, Value::bytes(bytes)))
        };
        options.clone().with(|it| {
            it.schedule = it.schedule.or(Some(input.schedule).filter(|&schedule| schedule != Schedule::Forward));
            (it.arguments, it.grid, it.block) = (
                (0..function.params.len()).filter_map(argument).collect(),
                Some(Extent(input.grid)),
                Some(Extent(input.block)),
            )
        })
    }

    /// The lanes of a wave.
    pub(super) fn lanes(&self) -> u32 {
        self.report.wave_size.unwrap_or(WaveSize::Wave64.lanes())
    }

    /// Finds the fewest lanes, from `least` on, that fail. The lists may start later, so that an early lane gets the failing input.
    pub(super) fn shrink_launch(&mut self, least: u32) -> bool {
        let Some(build) = self.build() else { return false };
        let options = self.best.options.clone();
        let block = options.block.unwrap_or(Extent([self.lanes(), 1, 1]));
        let items = options.grid.unwrap_or(block).items();
        let longest = options.arguments.iter().filter_map(list).map(|bytes| bytes.len() / 4).max().unwrap_or(0);
        let mut launches = smaller_launches(options.grid.unwrap_or(block), block);
        launches.retain(|(grid, _)| (least.into()..items).contains(&grid.items()));
        let shifted_launches = |(grid, block): (Extent, Extent)| {
            let launch = options.clone().with(|it| (it.grid, it.block) = (Some(grid), Some(block)));
            let shifts = if grid.items() <= 2 { longest.clamp(1, MAX_SHIFT) } else { 1 };
            (0..shifts).map(move |words| shifted(&launch, 4 * words))
        };
        self.adopt_input(&build, launches.into_iter().flat_map(shifted_launches))
    }

    pub(super) fn drop_parameters(&mut self) {
        let function = self.function();
        let used: FxHashSet<_> = function.operands().collect();
        let is_recursive = |id| self.module.functions[id].insts().any(|it| self.calls_entry(id, it.1));
        if self.module.reachable([self.entry]).functions.into_iter().any(is_recursive) {
            return;
        }
        let is_unused = |position: &usize| !used.contains(&function.params[*position].value);
        let unused: Vec<usize> = (0..function.params.len()).rev().filter(is_unused).collect();
        // Most often none of them matters, and one run shows it.
        if unused.len() < 2 || !self.adopt_without(&unused) {
            unused.into_iter().for_each(|position| _ = self.adopt_without(&[position]));
        }
    }

    /// Tries the function without some parameters, whose positions fall.
    fn adopt_without(&mut self, positions: &[usize]) -> bool {
        let (mut module, mut options) = (self.module.clone(), self.best.options.clone());
        let function = &mut module.functions[self.entry];
        for &position in positions {
            drop_options(&mut options, function, position);
            function.params.remove(position);
        }
        for index in 0..function.params.len() {
            let value = function.params[index].value;
            function[value].op = Op::Param(index as u32);
        }
        self.adopt(module, &options)
    }

    fn calls_entry(&self, caller: wavediff_ir::FunctionId, value: wavediff_ir::Value) -> bool {
        self.module.functions[caller][value].op == Op::Call(self.entry)
    }

    pub(super) fn shrink_arguments(&mut self) {
        let Some(build) = self.build() else { return };
        for index in 0..self.best.options.arguments.len() {
            let Some(bytes) = list(&self.best.options.arguments[index]) else { continue };
            let with = |options: &Options, bytes: Vec<u8>| {
                let mut options = options.clone();
                options.arguments[index].value = Value::bytes(bytes);
                options
            };
            let lengths = (2..).map(|power| 1 << power).take_while(|&length| length < bytes.len());
            let shorter = std::iter::once(vec![0; 4]).chain(lengths.map(|length| bytes[..length].to_vec()));
            let options = self.best.options.clone();
            self.adopt_input(&build, shorter.map(|bytes| with(&options, bytes)));

            let Some(mut bytes) = list(&self.best.options.arguments[index]).map(|it| it.to_vec()) else { continue };
            let (mut checker, before) = (Checker::new(), bytes.clone());
            for word in (0..bytes.len() / 4).filter(|_| before.len() / 4 <= MAX_CLEARED_WORDS) {
                let mut cleared = bytes.clone();
                cleared[4 * word..][..4].fill(0);
                let options = with(&options, cleared.clone());
                if self.symptom.shows_in(&checker.judge(&self.best.module, self.best.function, Ok(&build), &options)) {
                    bytes = cleared;
                }
            }
            if bytes != before {
                self.adopt(self.module.clone(), &with(&options, bytes));
            }
        }
        if self.function().convention == CallingConvention::Kernel && self.best.options.seed.is_some() {
            self.adopt_input(&build, [self.best.options.clone().with(|it| it.seed = None)]);
        }
    }
}

/// Removes what the options say of one parameter, and renumbers the later ones.
fn drop_options(options: &mut Options, function: &Function, dropped: usize) {
    let renumber = |key: &mut Key| {
        let position = key.position(function).filter(|&position| position != dropped);
        position.inspect(|&it| *key = Key((it - usize::from(it > dropped)).to_string())).is_some()
    };
    options.arguments.retain_mut(|argument| renumber(&mut argument.key));
    options.lengths.retain_mut(|length| renumber(&mut length.key));
}

/// Grids and groups to try in place of a launch, the smallest first. A fault may need a second wave, a second row, a
/// second group, or a third that a message passes through.
fn smaller_launches(grid: Extent, block: Extent) -> Vec<(Extent, Extent)> {
    let along = |axis: usize, size: u32| Extent(std::array::from_fn(|own| if own == axis { size } else { 1 }));
    let rows = [1, 2, 4, 8, 16, 32, 33, 64, 65, 128].map(|lanes| along(0, lanes));
    let columns = (1..3).filter(|&axis| block.0[axis] > 1).map(|axis| along(axis, 2));
    let mut launches: Vec<_> = rows.into_iter().chain(columns).chain([block]).map(|size| (size, size)).collect();
    for axis in (0..3).filter(|&axis| grid.0[axis] > block.0[axis]) {
        for (group, count) in [(Extent([1; 3]), 2), (Extent([1; 3]), 3), (block, 2)] {
            let mut several = group;
            several.0[axis] *= count;
            launches.push((several, group));
        }
    }
    launches.sort_by_key(|(grid, _)| grid.items());
    launches
}

fn list(argument: &Argument) -> Option<Arc<[u8]>> {
    match &argument.value {
        Value::Bytes { bytes, .. } => Some(bytes.clone()),
        _ => None,
    }
}

/// The options with every list started some bytes later. Lists of up to 8 bytes are single values, and stay.
fn shifted(options: &Options, distance: usize) -> Options {
    let mut options = options.clone();
    for argument in options.arguments.iter_mut().filter(|_| distance > 0) {
        if let Some(mut bytes) = list(argument).filter(|bytes| bytes.len() > 8).map(|bytes| bytes.to_vec()) {
            let distance = distance % bytes.len();
            bytes.rotate_left(distance);
            argument.value = Value::bytes(bytes);
        }
    }
    options
}
