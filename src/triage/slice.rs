//! The backward slice of a recording: the steps that a wrong value rests on, followed word by word and lane by lane.
//!
//! Each step gets a distance from the wrong value. It grows faster past a result that the IR computes too, and faster
//! still into addresses and exec masks, so that the nearest steps are those likeliest to be at fault.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use wavediff_emulator::LANES;
use wavediff_isa::{Encoding, File, Flags, Format, Kind, Opcode, Reg};

use super::history::lanes_of;
use super::trace::{Lane, Memory, Step};

const PAST_RIGHT_VALUE: u32 = 4;
const INTO_EXEC: u32 = 12;
const INTO_ADDRESS: u32 = 24;

/// Where a slice starts.
pub(super) enum Root {
    /// All that this step reads in the lane. Its address counts as much as its data if it `faulted`.
    Step { index: usize, faulted: bool },
    /// These registers, at the end of the run.
    Registers(Vec<Reg>),
}

/// A step in a slice.
pub(super) struct Member {
    pub(super) index: usize,
    pub(super) distance: u32,
    /// The lane through which it matters.
    pub(super) lane: usize,
    /// Whether the IR computes its result too.
    pub(super) is_in_ir: bool,
}

/// A word of a wave's state; `None` is SCC.
type Word = (Lane, Option<Reg>);

/// What is wanted of the steps that came before.
#[derive(Default)]
struct Needs {
    /// The lanes that need each word, with their distances. A scalar word has the lanes that go on to use it.
    words: FxHashMap<Word, BTreeMap<usize, u32>>,
    bytes: FxHashMap<(Memory, u64), u32>,
}

/// The slice, latest step first. `right` holds the words that the IR computes in the lane.
pub(super) fn slice(steps: &[Step], root: &Root, focus: Lane, right: &FxHashSet<u32>) -> Vec<Member> {
    let (mut needs, mut members) = (Needs::default(), Vec::new());
    let end = match *root {
        Root::Step { index, faulted } => {
            needs.add_inputs(&steps[index], focus.lane, 1, if faulted { 0 } else { INTO_ADDRESS });
            members.push(Member { index, distance: 0, lane: focus.lane, is_in_ir: false });
            index
        }
        Root::Registers(ref regs) => {
            regs.iter().for_each(|&reg| needs.add(Lane { lane: 0, ..focus }, Some(reg), focus.lane, 0));
            steps.len()
        }
    };
    for (index, step) in steps[..end].iter().enumerate().rev() {
        let met = needs.take_results(step);
        let Some((&lane, &distance)) = met.iter().min_by_key(|&(&lane, &distance)| (distance, lane != focus.lane))
        else {
            continue;
        };
        let words = step.writes.first().map(|register| &register.words);
        let is_in_ir = words.is_some_and(|words| words.iter().all(|word| right.contains(&word[lane])));
        members.push(Member { index, distance, lane, is_in_ir });
        for (lane, distance) in met {
            needs.add_inputs(step, lane, distance + 1 + if is_in_ir { PAST_RIGHT_VALUE } else { 0 }, INTO_ADDRESS);
        }
    }
    members
}

fn lower(distances: &mut BTreeMap<usize, u32>, lane: usize, distance: u32) {
    distances.entry(lane).and_modify(|least| *least = distance.min(*least)).or_insert(distance);
}

fn words_of(reg: Reg) -> impl Iterator<Item = Option<Reg>> {
    (0..reg.count).map(move |index| Some(reg.dword(index)))
}

impl Needs {
    fn add(&mut self, wave: Lane, word: Option<Reg>, lane: usize, distance: u32) {
        lower(self.words.entry((wave, word)).or_default(), lane, distance);
    }

    fn add_inputs(&mut self, step: &Step, lane: usize, distance: u32, into_address: u32) {
        for register in &step.reads {
            let distance = distance + if step.is_address(register.reg) { into_address } else { 0 };
            let lanes = if register.reg.file == File::Sgpr { 1 << lane } else { source_lanes(step, lane) };
            for (word, lane) in words_of(register.reg).flat_map(|word| lanes_of(lanes).map(move |lane| (word, lane))) {
                self.add(step.wave, word, lane, distance);
            }
        }
        if step.has(Flags::READS_SCC) {
            self.add(step.wave, None, lane, distance);
        }
        if step.has(Flags::READS_EXEC) {
            let distance = distance + if step.inst.op.format().is_scalar() { 0 } else { INTO_EXEC };
            words_of(Reg::EXEC).for_each(|word| self.add(step.wave, word, lane, distance));
        }
        if !step.inst.defs.is_empty() {
            for (memory, bytes) in step.accesses(lane) {
                self.bytes.extend(bytes.map(|address| ((memory, address), distance)));
            }
        }
    }

    /// Strikes out what a step supplies, and gives the lanes that needed it.
    fn take_results(&mut self, step: &Step) -> BTreeMap<usize, u32> {
        let mut met = BTreeMap::new();
        let written = step.writes.iter().flat_map(|it| words_of(it.reg).map(|word| (word, step.written_lanes(it.reg))));
        for (word, lanes) in written.chain(step.has(Flags::WRITES_SCC).then_some((None, u64::MAX))) {
            let Some(needed) = self.words.get_mut(&(step.wave, word)) else { continue };
            for (lane, distance) in needed.extract_if(.., |lane, _| lanes >> lane & 1 != 0) {
                lower(&mut met, lane, distance);
            }
        }
        for lane in lanes_of(if step.stores() && !self.bytes.is_empty() { step.exec } else { 0 }) {
            for (memory, bytes) in step.accesses(lane) {
                let distances = bytes.filter_map(|address| self.bytes.remove(&(memory, address)));
                distances.for_each(|distance| lower(&mut met, lane, distance));
            }
        }
        met
    }
}

/// The lanes whose vector registers can reach the result in `lane`.
fn source_lanes(step: &Step, lane: usize) -> u64 {
    let (op, kind) = (step.inst.op, step.inst.op.kind());
    let permutes = op.format() == Format::Ds && kind == Kind::Other;
    match op {
        Opcode::VReadlaneB32 => 1 << (step.source(1, 0) % LANES as u64),
        Opcode::VReadfirstlaneB32 => 1 << (step.exec.trailing_zeros() % LANES as u32),
        _ if permutes || step.inst.encoding == Encoding::Dpp || matches!(kind, Kind::Matrix(_)) => u64::MAX,
        _ => 1 << lane,
    }
}
