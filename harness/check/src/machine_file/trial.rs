//! Runs a machine function before and after some passes on the same inputs, and gives the verdict.

use std::collections::BTreeSet;
use std::sync::Arc;

use wavediff_emulator::{Call, CodeObject, Convention, Emulator, End, FloatMode, Garbage, LdsContents, Memory, Region};
use wavediff_isa::{LaneMask, Target};
use wavediff_mir::{Function, Leftovers, Program, Role, Setting, Survey};

use super::inputs::Input;
use super::results::{Comparison, Results};
use crate::{Failure, Launch, Options, Report, Symptom, Verdict};

const RUNS: u32 = 8;
const STEPS: u64 = 100_000;
/// A byte counts as defined if it is the same under so many kinds of garbage: at first, and before it is called wrong.
const GARBAGE_KINDS: [u64; 2] = [2, 32];

/// A function as the passes get it, and as they leave it.
#[derive(Clone)]
pub(super) struct Pair<'a> {
    pub(super) functions: [Arc<Function>; 2],
    pub(super) target: Target,
    pub(super) mode: FloatMode,
    pub(super) flat_scratch: bool,
    pub(super) options: &'a Options,
}

/// A pair that is ready to run.
struct Trial<'a> {
    pair: &'a Pair<'a>,
    codes: [CodeObject; 2],
    survey: Survey,
    emulator: Emulator,
}

fn inconclusive(why: impl std::fmt::Display) -> Failure {
    Failure::new(Verdict::Inconclusive, why)
}

impl Pair<'_> {
    pub(super) fn judge(&self, report: &mut Report) -> Result<(), Failure> {
        if self.judge_results(None, report)? {
            return Ok(());
        }
        let nothing = || inconclusive("it stores nothing, and neither its end nor a probe uses a register");
        let Leftovers { functions, are_binding } =
            Leftovers::find(&self.functions[0], &self.functions[1]).ok_or_else(nothing)?;
        report.note("its results are taken to be the values that it leaves unused, as if a last probe used them");
        report.runs = 0;
        let latitude = (!are_binding).then_some("nothing uses that value");
        let probed = Self { functions: functions.map(Arc::new), ..self.clone() };
        probed.judge_results(latitude, report)?.then_some(()).ok_or_else(nothing)
    }

    /// Tells whether there are any results. A difference is no fault under some `latitude`.
    fn judge_results(&self, latitude: Option<&str>, report: &mut Report) -> Result<bool, Failure> {
        let [survey, after] = self.functions.each_ref().map(|it| it.survey());
        let has_frames = [!survey.has_frame_indices && !after.has_frame_indices, !after.has_frame_indices];
        let codes = [self.load(Role::Given, has_frames[0])?, self.load(Role::Made, has_frames[1])?];
        let has_prologue = after.has_frame && !after.has_frame_indices;
        let prologue = has_prologue.then_some("its prologue needs scratch that no caller has set up");
        let latitude = survey.latitude.or(prologue).or(latitude);
        let addresses = self.functions[0].address_inputs();
        let mut trial = Trial { pair: self, codes, survey, emulator: Emulator::new() };
        let (mut obstacle, mut is_covered, mut has_results) = (None, false, false);
        for run in 0..self.options.runs.unwrap_or(RUNS) {
            let input = Input::new((survey, &addresses), self.target, self.options.seed.unwrap_or(0), run);
            let Comparison { equal, undefined, open, difference } = match trial.compare(&input, input.exec)? {
                Ok(comparison) => comparison,
                Err(end) => {
                    obstacle = obstacle.or(Some(unfinished("before the passes", &end)));
                    continue;
                }
            };
            let lanes = input.exec.count_ones();
            report.launch =
                Some(Launch { grid: [lanes, 1, 1], block: [lanes, 1, 1], lanes: Some(lanes), schedule: None });
            report.runs += 1;
            report.compared_bytes += equal;
            report.left_out_bytes += undefined + open;
            if let Some(what) = difference {
                let race = || trial.may_be_race(&input).then_some("its lanes store to the same place");
                return Err(match latitude.or_else(race) {
                    Some(why) => inconclusive(format!("{what}; but {why}")),
                    None => Failure::showing(Symptom::WrongResult, what),
                });
            }
            // What rests on an undefined register is meant as a result, and the bits that an extension adds are not.
            let unjudged = open + if survey.reads_undefined { undefined } else { 0 };
            is_covered |= equal > 0 && equal >= 9 * unjudged && equal >= undefined / 4;
            has_results |= equal + undefined + open > 0;
        }
        match obstacle {
            Some(failure) if failure.verdict == Verdict::Unsupported || report.runs == 0 => Err(failure),
            _ if is_covered || !has_results => Ok(has_results),
            _ => Err(inconclusive("its results are undefined")),
        }
    }

    fn load(&self, role: Role, has_frames: bool) -> Result<CodeObject, Failure> {
        let function = self.functions[usize::from(role == Role::Made)].clone();
        let (root, steps) = (function.name().into(), self.options.steps.unwrap_or(STEPS));
        let setting = Setting { root, is_entry_point: true, has_frames, flat_scratch: self.flat_scratch, role, steps };
        Program::load_alone(function, self.target, setting).map_err(|why| Failure::new(Verdict::Unsupported, why))
    }
}

impl Trial<'_> {
    /// The inner error is how the given function ends, if it does not finish.
    fn compare(&mut self, input: &Input, exec: u64) -> Result<Result<Comparison, End>, Failure> {
        let (mut given, mut comparison) = (Vec::new(), Comparison::default());
        for kinds in GARBAGE_KINDS {
            given.extend((given.len() as u64..kinds).map(|garbage| self.run(0, input, exec, garbage)));
            if let Some(stopped) = given.iter().find(|it| it.end != End::Finished) {
                return Ok(Err(stopped.end.clone()));
            }
            let mut made = self.run(1, input, exec, 0);
            match &made.end {
                End::Finished => comparison = Comparison::new(&mut given, &mut made, self.survey.has_floats)?,
                end @ (End::Fault(_) | End::Trap(_)) => {
                    comparison.difference = Some(format!("only after the passes: {end}"));
                }
                end => return Err(unfinished("after the passes", end)),
            }
            if comparison.difference.is_none() {
                break;
            }
        }
        Ok(Ok(comparison))
    }

    /// Whether two lanes store to one byte, and no lane alone shows a difference. Passes keep only each lane's own order.
    fn may_be_race(&mut self, input: &Input) -> bool {
        let mut alone = LaneMask(input.exec).lanes().map(|lane| 1 << lane);
        let mut stored = BTreeSet::new();
        let mut stores = alone.clone().flat_map(|exec| self.run(0, input, exec, 0).changed);
        stores.any(|byte| !byte.is_of_register() && !stored.insert(byte))
            && !alone.any(|exec| matches!(self.compare(input, exec), Ok(Ok(it)) if it.difference.is_some()))
    }

    fn run(&mut self, side: usize, input: &Input, exec: u64, garbage: u64) -> Results {
        let (code, words) = (&self.codes[side], input.words);
        let mut memory = Memory::new(code, move |address, page| words.fill(address, page));
        memory.map(Region { start: 0, bytes: u64::MAX, writable: true });
        let mut call = Call::default();
        (call.convention, call.sgprs, call.vgprs, call.exec) = (Convention::Shader, &input.sgprs, &input.vgprs, exec);
        (call.lds, call.lds_bytes) = (LdsContents { address: 0, bytes: &input.lds }, input.lds.len() as u32);
        (call.mode, call.options) = (self.pair.mode, self.pair.options.emulator_options());
        call.options.garbage = Garbage::seeded(garbage.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let entry = code.function(Program::ENTRY).expect("the object has its entry");
        let end = self.emulator.call(&entry, &call, &mut memory).end;
        let mut lds = vec![0; input.lds.len()];
        self.emulator.read_lds(0, &mut lds);
        Results::new(end, memory, lds, &input.lds)
    }
}

fn unfinished(when: &str, end: &End) -> Failure {
    let verdict = if matches!(end, End::Unsupported(_)) { Verdict::Unsupported } else { Verdict::Inconclusive };
    Failure::new(verdict, format!("{when}: {}", end.to_string().replacen("the emulator", "wavediff", 1)))
}
