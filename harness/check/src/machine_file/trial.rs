//! Runs a machine function before and after some passes on the same inputs, and compares what each leaves.

use std::collections::BTreeSet;
use std::sync::Arc;

use wavediff_emulator::{Call, CodeObject, Convention, Emulator, End, FloatMode, Garbage, LdsContents, Memory, Region};
use wavediff_isa::{Inst, Opcode, Target, encode};
use wavediff_mir::{Function, Program, Setting, result_at};

use super::inputs::Input;
use crate::{Failure, Launch, Options, Report, Symptom, Verdict};

const RUNS: u32 = 8;
const STEPS: u64 = 100_000;
/// A byte counts as defined if it is the same under so many kinds of garbage.
const GARBAGE_SEEDS: u64 = 4;
const ENTRY: &str = "entry";

/// A function as the passes get it, and as they leave it.
pub(super) struct Pair<'a> {
    pub(super) functions: [Arc<Function>; 2],
    pub(super) target: Target,
    pub(super) mode: FloatMode,
    pub(super) options: &'a Options,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Byte {
    /// The registers that the end uses are shown there too.
    Global(u64),
    Lds(u32),
}

/// What a run leaves.
struct Remains {
    end: End,
    memory: Memory,
    lds: Vec<u8>,
    changed: BTreeSet<Byte>,
}

impl Remains {
    fn get(&mut self, byte: Byte) -> u8 {
        self.word(byte).to_le_bytes()[match byte {
            Byte::Global(address) => address as usize % 4,
            Byte::Lds(address) => address as usize % 4,
        }]
    }

    /// The dword that holds a byte.
    fn word(&mut self, byte: Byte) -> u32 {
        let mut bytes = [0; 4];
        match byte {
            Byte::Global(address) => self.memory.read(address & !3, &mut bytes),
            Byte::Lds(address) => bytes = self.lds.as_chunks().0.get(address as usize / 4).copied().unwrap_or_default(),
        }
        u32::from_le_bytes(bytes)
    }
}

fn describe(byte: Byte) -> String {
    match byte {
        Byte::Global(address) => match result_at(address) {
            Some([operand, dword, lane]) => {
                format!("dword {dword} of register {operand} that the end uses, lane {lane}")
            }
            None => format!("the dword at global address {:#x}", address & !3),
        },
        Byte::Lds(address) => format!("the dword at LDS address {:#x}", address & !3),
    }
}

/// Whether two dwords differ only as NaNs of one or two halves, a single or the top of a double may.
fn are_nans(a: u32, b: u32) -> bool {
    let is_half = |bits: u32| bits & 0x7fff > 0x7c00;
    let halves_agree =
        [0, 16].iter().all(|shift| (a ^ b) >> shift & 0xffff == 0 || is_half(a >> shift) && is_half(b >> shift));
    halves_agree || [a, b].iter().all(|&it| f32::from_bits(it).is_nan())
}

impl Pair<'_> {
    pub(super) fn judge(&self, report: &mut Report) -> Result<(), Failure> {
        let [before, after] = self.functions.each_ref().map(|it| it.survey());
        let has_frames = [!before.has_frame_indices && !after.has_frame_indices, !after.has_frame_indices];
        let codes = [self.load(0, has_frames[0])?, self.load(1, has_frames[1])?];
        let has_prologue = after.has_frame && !after.has_frame_indices;
        let latitude =
            before.latitude.or(has_prologue.then_some("its prologue needs scratch that no caller has set up"));
        let (emulator, mut obstacle, mut is_covered) = (&mut Emulator::new(), None, false);
        for run in 0..self.options.runs.unwrap_or(RUNS) {
            let input = Input::new(before, self.target, self.options.seed.unwrap_or(0), run);
            let mut given: Vec<Remains> =
                (0..GARBAGE_SEEDS).map(|seed| self.run(emulator, &codes[0], &input, seed)).collect();
            if let Some(stopped) = given.iter().find(|it| it.end != End::Finished) {
                obstacle = obstacle.or(Some(unfinished("before the passes", &stopped.end)));
                continue;
            }
            let lanes = self.target.wave_size.lanes().min(input.exec.count_ones());
            report.launch =
                Some(Launch { grid: [lanes, 1, 1], block: [lanes, 1, 1], lanes: Some(lanes), schedule: None });
            report.runs += 1;
            let mut made = self.run(emulator, &codes[1], &input, 0);
            let (stored, compared) = (given[0].changed.len() as u64, report.compared_bytes);
            let difference = match &made.end {
                End::Finished => compare(&mut given, &mut made, before.has_floats, report)?,
                end @ (End::Fault(_) | End::Trap(_)) => Some(format!("only after the passes: {end}")),
                end => return Err(unfinished("after the passes", end)),
            };
            match (difference, latitude) {
                (Some(what), None) => return Err(Failure::showing(Symptom::WrongResult, what)),
                (Some(what), Some(why)) => {
                    return Err(Failure::new(Verdict::Inconclusive, format!("{what}; but {why}")));
                }
                (None, _) => is_covered |= stored > 0 && 10 * (report.compared_bytes - compared) >= 9 * stored,
            }
        }
        match obstacle {
            Some(failure) if failure.verdict == Verdict::Unsupported || report.runs == 0 => Err(failure),
            _ if is_covered => Ok(()),
            _ if report.left_out_bytes > 0 => Err(Failure::new(Verdict::Inconclusive, "its results are undefined")),
            _ => Err(Failure::new(Verdict::Inconclusive, "it stores nothing, and its end uses no register")),
        }
    }

    fn load(&self, side: usize, has_frames: bool) -> Result<CodeObject, Failure> {
        let (function, mut code) = (self.functions[side].clone(), Vec::new());
        encode(self.target, &Inst::new(Opcode::SEndpgm, &[], &[]), &mut code).expect("every chip can end a program");
        let setting = Setting {
            root: function.name().into(),
            is_entry_point: true,
            has_frames,
            flat_scratch: self.options.llc_flags("mattr").any(|it| it.contains("+enable-flat-scratch")),
            shows_results: true,
            steps: self.options.steps.unwrap_or(STEPS),
        };
        let program = Program::load(vec![function], &CodeObject::from_code(ENTRY, &code, self.target), setting);
        program.map_err(|why| Failure::new(Verdict::Unsupported, why))
    }

    fn run(&self, emulator: &mut Emulator, code: &CodeObject, input: &Input, seed: u64) -> Remains {
        let words = input.words();
        let mut memory = Memory::new(code, move |address, page| words.fill(address, page));
        memory.map(Region { start: 0, bytes: u64::MAX, writable: true });
        let mut call = Call::default();
        (call.convention, call.sgprs, call.vgprs, call.exec) =
            (Convention::Shader, &input.sgprs, &input.vgprs, input.exec);
        (call.lds, call.lds_bytes) = (LdsContents { address: 0, bytes: &input.lds }, input.lds.len() as u32);
        (call.mode, call.options) = (self.mode, self.options.emulator_options());
        call.options.garbage = Garbage::seeded(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let end = emulator.call(&code.function(ENTRY).expect("the object has its entry"), &call, &mut memory).end;
        let mut lds = vec![0; input.lds.len()];
        emulator.read_lds(0, &mut lds);
        let stored =
            memory.written().flat_map(|(start, bytes)| (0..bytes.len() as u64).map(move |it| start.wrapping_add(it)));
        let in_lds =
            (0..).zip(lds.iter().zip(&input.lds)).filter(|(_, (now, first))| now != first).map(|it| Byte::Lds(it.0));
        let changed = stored.map(Byte::Global).chain(in_lds).collect();
        Remains { end, memory, lds, changed }
    }
}

fn unfinished(when: &str, end: &End) -> Failure {
    let verdict = if matches!(end, End::Unsupported(_)) { Verdict::Unsupported } else { Verdict::Inconclusive };
    Failure::new(verdict, format!("{when}: {}", end.to_string().replacen("the emulator", "wavediff", 1)))
}

/// Describes the first defined byte that differs. `given` has a run under each kind of garbage.
fn compare(
    given: &mut [Remains],
    made: &mut Remains,
    has_floats: bool,
    report: &mut Report,
) -> Result<Option<String>, Failure> {
    for byte in &given[0].changed | &made.changed {
        let (is_given, wanted) = (given[0].changed.contains(&byte), given[0].get(byte));
        if matches!(byte, Byte::Global(address) if result_at(address).is_some()) {
            if !is_given {
                continue;
            } else if !made.changed.contains(&byte) {
                return Err(Failure::new(
                    Verdict::Inconclusive,
                    format!("after the passes there is no {}", describe(byte)),
                ));
            }
        }
        let (before, after) = (given[0].word(byte), made.word(byte));
        if given.iter_mut().any(|it| it.get(byte) != wanted) || has_floats && before != after && are_nans(before, after)
        {
            report.left_out_bytes += u64::from(is_given);
        } else if made.get(byte) != wanted {
            return Ok(Some(format!("{} was {before:#010x} and becomes {after:#010x}", describe(byte))));
        } else {
            report.compared_bytes += u64::from(is_given);
        }
    }
    Ok(None)
}
