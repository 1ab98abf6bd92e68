//! Where a run goes wrong: the lane, the IR value that it should have given, and the instructions that made another.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use wavediff_emulator::{Emulator, End, LANES};
use wavediff_interpreter::Place;
use wavediff_ir::{FunctionId, Op, Terminator, Value};

use super::Specimen;
use super::history::{History, Moment, lanes_of};
use super::slice::{Member, Root, slice};
use super::trace::{Lane, Memory, Recording, Step, TraceLine, as_hex};
use crate::compare::{Judgement, Spot};
use crate::execute::{Entry, Machine, Variation};
use crate::{Build, Compiler};

/// Where a run goes wrong.
#[derive(Clone, Debug, Serialize)]
pub struct Location {
    /// The lane with the lowest wrong byte, or the one that breaks a rule.
    #[serde(flatten)]
    pub lane: Lane,
    /// The lanes of its wave that are active where it goes wrong.
    #[serde(serialize_with = "as_hex")]
    pub active_lanes: u64,
    /// The lanes of its wave that give a wrong result.
    #[serde(serialize_with = "as_hex")]
    pub wrong_lanes: u64,
    /// The IR value that the lane should have stored or returned.
    pub value: Option<IrValue>,
    /// The instructions that the wrong result rests on, each once, the likeliest to be at fault first.
    pub slice: Vec<SliceLine>,
    /// Whether the run was so long that the slice covers only its end.
    pub is_partial: bool,
    /// Every IR value that the right result rests on.
    #[serde(skip)]
    pub ir_slice: Vec<IrValue>,
    /// Each instruction of the code, as its function, its offset and its text.
    #[serde(skip)]
    pub assembly: Vec<(String, u64, String)>,
    /// The wave's exec masks in order, each with the number of instructions that ran under it.
    #[serde(skip)]
    pub exec_masks: Vec<(u64, usize)>,
}

/// An IR value in one lane.
#[derive(Clone, Debug, Serialize)]
pub struct IrValue {
    /// The line that defines it; 0 for a constant or a parameter.
    pub line: u32,
    /// That line's text, or the value's name.
    pub text: String,
    /// The bits of its elements, with `?` where the IR does not fix them.
    pub expected: String,
}

/// An instruction in a slice.
#[derive(Clone, Debug, Serialize)]
pub struct SliceLine {
    /// Its execution that is nearest to the wrong result.
    #[serde(flatten)]
    pub line: TraceLine,
    /// That execution's number in the run.
    pub step: usize,
    /// Whether the IR computes the same bits in this lane, which speaks for the instruction.
    pub is_in_ir: bool,
}

/// Where a compiler's code for a specimen goes wrong, if there is code and it does.
pub(super) fn locate(specimen: &Specimen, compiler: &dyn Compiler) -> Option<Location> {
    let (build, case) = specimen.failing_run(compiler)?;
    let entry = Entry::find(&specimen.module, specimen.function, &build).ok()?;
    let (emulator, steps) = (&mut Emulator::new(), specimen.options.steps);
    let variation = Variation::seeded(case.input.contents.values.seed);
    let (recording, (end, wrong)) = Recording::of(build.chip, |observer| {
        let mut machine = Machine::observe(emulator, &entry, &case.input, variation, steps, Some(observer));
        (machine.outcome.end.clone(), Judgement::new(&mut machine, &entry, &case).wrong_bytes())
    });
    let history = History::record(&specimen.module, specimen.function, &case.input, steps);
    let run = Run { specimen, entry: &entry, steps: &recording.steps, history: &history, wrong: &wrong };
    let (lane, root) = run.root(&end)?;
    let is_own = |step: &&Step| step.wave == Lane { lane: 0, ..lane };
    let own: Vec<&Step> = run.steps.iter().filter(is_own).collect();
    let result = run.ir_result(lane.lane);
    let members = slice(run.steps, &root, lane, &run.right_words(lane.lane));
    let ir_slice = result.map_or(Vec::new(), |(at, function, value)| run.ir_slice(at, function, value, lane.lane));
    Some(Location {
        lane,
        active_lanes: if let Root::Step { index, .. } = root { run.steps[index].exec } else { own.first()?.exec },
        wrong_lanes: run.wrong_lanes(&own) | 1 << lane.lane,
        value: ir_slice.first().cloned(),
        slice: ranked(members, run.steps, &build),
        is_partial: recording.is_partial,
        ir_slice,
        assembly: disassemble(specimen, &build),
        exec_masks: own.chunk_by(|a, b| a.exec == b.exec).map(|same| (same[0].exec, same.len())).collect(),
    })
}

/// The deepest instruction behind a wrong result from which on no value is seen in a register of the wrong lane.
pub(super) fn first_unseen(specimen: &Specimen, compiler: &dyn Compiler) -> Option<wavediff_ir::Inst> {
    let (build, case) = specimen.failing_run(compiler)?;
    let entry = Entry::find(&specimen.module, specimen.function, &build).ok()?;
    let (emulator, steps) = (&mut Emulator::new(), specimen.options.steps);
    let variation = Variation::seeded(case.input.contents.values.seed);
    let (recording, (end, wrong)) = Recording::of(build.chip, |observer| {
        let mut machine = Machine::observe(emulator, &entry, &case.input, variation, steps, Some(observer));
        (machine.outcome.end.clone(), Judgement::new(&mut machine, &entry, &case).wrong_bytes())
    });
    let history = History::record(&specimen.module, specimen.function, &case.input, steps);
    let run = Run { specimen, entry: &entry, steps: &recording.steps, history: &history, wrong: &wrong };
    let lane = run.root(&end)?.0.lane;
    let (end, id, root) = run.ir_result(lane)?;
    let written = run.steps.iter().flat_map(|step| &step.writes).flat_map(|register| &register.words);
    let held: FxHashSet<u32> = written.flat_map(|word| [word[lane], word[lane] & 0xffff]).collect();
    let function = &specimen.module.functions[id];
    let (mut depths, mut deepest) = (FxHashMap::from_iter([(root, 1)]), (0, root));
    for moment in history.moments[..end].iter().rev().filter(|it| it.function == id && it.active >> lane & 1 != 0) {
        let Some(depth) = depths.remove(&moment.value) else { continue };
        let words = moment.bits(lane).flatten().flat_map(|bits| [bits as u32, (bits >> 32) as u32]);
        let telling: Vec<u32> = words.filter(|word| !matches!(*word, 0 | 1 | u32::MAX)).collect();
        if !telling.is_empty() && telling.iter().all(|word| held.contains(word)) {
            continue;
        }
        let (inst, depth) = (&function[moment.value], depth + usize::from(!telling.is_empty()));
        if depth > deepest.0 && !super::cause::is_plumbing(inst) {
            deepest = (depth, moment.value);
        }
        for &arg in &inst.args {
            depths.entry(arg).and_modify(|own| *own = depth.max(*own)).or_insert(depth);
        }
    }
    Some(function[deepest.1].clone())
}

struct Run<'a> {
    specimen: &'a Specimen,
    entry: &'a Entry<'a>,
    steps: &'a [Step],
    history: &'a History,
    /// The wrong bytes, rising.
    wrong: &'a [(Spot, u64)],
}

impl Run<'_> {
    /// The wrong bytes that a lane of a step stores.
    fn wrong_stores(&self, step: &Step, lane: usize) -> impl Iterator<Item = usize> {
        let accesses = if step.stores() { step.accesses(lane) } else { Vec::new() };
        let bytes = accesses.into_iter().flat_map(|(memory, bytes)| bytes.map(move |address| (memory, address)));
        bytes.filter_map(|(memory, address)| {
            let (place, address) = match memory {
                Memory::Global => self.entry.place_of(address)?,
                Memory::Lds(_) => (Place::Lds, address),
                Memory::Private(lane) => (Place::Private(lane.lane as u32), address),
            };
            self.wrong.binary_search(&(Spot::Memory(place), address)).ok()
        })
    }

    fn root(&self, end: &End) -> Option<(Lane, Root)> {
        let last = self.steps.last()?;
        let first_active = last.exec.trailing_zeros() as usize % LANES;
        if *end != End::Finished {
            let lane = if let End::Fault(fault) = end { fault.lane } else { None };
            let lane = Lane { lane: lane.map_or(first_active, |lane| lane as usize), ..last.wave };
            return Some((lane, Root::Step { index: self.steps.len() - 1, faulted: true }));
        }
        if let &(Spot::Returned(lane), offset) = self.wrong.first()? {
            let lane = Lane { lane: lane as usize, ..last.wave };
            return Some((lane, Root::Registers(self.entry.result_registers(offset))));
        }
        let stores = self.steps.iter().enumerate().filter(|(_, step)| step.stores());
        let lanes = stores.flat_map(|(index, step)| lanes_of(step.exec).map(move |lane| (index, step, lane)));
        let wrong = lanes.filter_map(|(index, step, lane)| Some((self.wrong_stores(step, lane).min()?, index, lane)));
        // The last store of the lowest wrong byte. If the machine stores none of them, the exec mask is all there is.
        Some(match wrong.min_by_key(|&(byte, index, _)| (byte, std::cmp::Reverse(index))) {
            Some((_, index, lane)) => (Lane { lane, ..self.steps[index].wave }, Root::Step { index, faulted: false }),
            None => {
                let lane = self.ir_stores().next().map_or(first_active, |(_, lane)| lane);
                (
                    Lane { lane, ..last.wave },
                    Root::Registers((0..2).map(|it| wavediff_isa::Reg::EXEC.dword(it)).collect()),
                )
            }
        })
    }

    fn wrong_lanes(&self, own: &[&Step]) -> u64 {
        let stored = own.iter().filter(|step| step.stores());
        let stored =
            stored.flat_map(|step| lanes_of(step.exec).filter(|&it| self.wrong_stores(step, it).next().is_some()));
        let returned = self.wrong.iter().filter_map(|(spot, _)| match spot {
            Spot::Returned(lane) => Some(*lane as usize),
            Spot::Memory(_) => None,
        });
        stored.chain(returned).fold(0, |mask, lane| mask | 1 << lane)
    }

    /// The last time before `end` that a lane computed a value.
    fn latest(&self, end: usize, function: FunctionId, value: Value, lane: usize) -> Option<&Moment> {
        let is_it = |it: &&Moment| (it.function, it.value) == (function, value) && it.active >> lane & 1 != 0;
        self.history.moments[..end].iter().rfind(is_it)
    }

    /// The moments and lanes in which the IR stores the lowest wrong byte of global memory.
    fn ir_stores(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut pointers: FxHashMap<(FunctionId, Value), &Moment> = FxHashMap::default();
        self.history.moments.iter().enumerate().filter_map(move |(at, moment)| {
            let function = &self.specimen.module.functions[moment.function];
            let inst = &function[moment.value];
            if inst.ty.is_pointer() {
                pointers.insert((moment.function, moment.value), moment);
            }
            let (Op::Store(_), &(Spot::Memory(Place::Global), wrong)) = (&inst.op, self.wrong.first()?) else {
                return None;
            };
            let (pointer, size) =
                (pointers.get(&(moment.function, inst.args[0]))?, function[inst.args[1]].ty.store_size());
            let covers =
                |&lane: &usize| pointer.bits(lane).next().flatten().is_some_and(|it| wrong.wrapping_sub(it) < size);
            Some((at, lanes_of(moment.active).find(covers)?))
        })
    }

    /// The value that the IR gives in place of the wrong one, and the moment by which it is known.
    fn ir_result(&self, lane: usize) -> Option<(usize, FunctionId, Value)> {
        let (module, end) = (&self.specimen.module, self.history.moments.len());
        if let (Spot::Returned(_), _) = self.wrong.first()? {
            let (id, function) = (self.specimen.function, &module.functions[self.specimen.function]);
            let mut returned = function.layout.iter().filter_map(|&block| match function[block].terminator {
                Terminator::Return(value) => value,
                _ => None,
            });
            return Some((end, id, returned.rfind(|&value| self.latest(end, id, value, lane).is_some())?));
        }
        let (at, _) = self.ir_stores().filter(|&(_, own)| own == lane).last()?;
        let Moment { function, value, .. } = self.history.moments[at];
        Some((at, function, module.functions[function][value].args[1]))
    }

    /// A value, and then those that it rests on, as they last were in a lane.
    fn ir_slice(&self, end: usize, id: FunctionId, root: Value, lane: usize) -> Vec<IrValue> {
        let (function, lines): (_, Vec<&str>) =
            (&self.specimen.module.functions[id], self.specimen.text.lines().collect());
        let own = self.history.moments[..end].iter().filter(|it| it.function == id && it.active >> lane & 1 != 0);
        let latest: FxHashMap<Value, &Moment> = own.map(|moment| (moment.value, moment)).collect();
        let (mut pending, mut seen, mut found) = (vec![root], FxHashSet::default(), Vec::new());
        while let Some(value) = pending.pop() {
            let Some(moment) = latest.get(&value).filter(|_| seen.insert(value)) else { continue };
            pending.extend(&function[value].args);
            let bits = moment.bits(lane).map(|bits| bits.map_or("?".to_owned(), |bits| format!("{bits:#x}")));
            let line = function.lines[value];
            let name = || function.names.get(&value).map_or("a parameter".to_owned(), |name| format!("%{name}"));
            let text = lines.get((line as usize).wrapping_sub(1)).map_or_else(name, |text| text.trim().to_owned());
            found.push(IrValue { line, text, expected: bits.collect::<Vec<_>>().join(", ") });
        }
        found
    }

    /// The 32-bit words of every value that the IR computes in a lane, but for those that are equal by chance.
    fn right_words(&self, lane: usize) -> FxHashSet<u32> {
        let bits = self.history.moments.iter().flat_map(|moment| moment.bits(lane)).flatten();
        bits.flat_map(|bits| [bits as u32, (bits >> 32) as u32])
            .filter(|word| !matches!(*word, 0 | 1 | u32::MAX))
            .collect()
    }
}

fn ranked(mut members: Vec<Member>, steps: &[Step], build: &Build) -> Vec<SliceLine> {
    members.sort_by_key(|member| member.distance);
    let mut seen = FxHashSet::default();
    members.retain(|member| seen.insert(steps[member.index].address));
    let line = |Member { index, lane, is_in_ir, .. }| SliceLine {
        line: steps[index].line(build, lane),
        step: index,
        is_in_ir,
    };
    members.into_iter().map(line).collect()
}

fn disassemble(specimen: &Specimen, build: &Build) -> Vec<(String, u64, String)> {
    let (mut lines, mut memory) = (Vec::new(), wavediff_emulator::Memory::new(&build.code, |_, _| ()));
    for id in specimen.module.reachable([specimen.function]).functions {
        let name = &specimen.module.functions[id].name;
        let Ok(code) = build.code.function(name) else { continue };
        let (mut bytes, mut offset) = (vec![0; code.bytes as usize], 0);
        memory.read(code.address, &mut bytes);
        while let Ok((inst, length)) = wavediff_isa::decode(build.chip, &bytes[offset..]) {
            lines.push((name.clone(), offset as u64, inst.display(build.chip).to_string()));
            offset += length;
        }
    }
    lines
}
