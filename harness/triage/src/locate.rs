//! Where a run goes wrong: the lane, the first wrong IR value, and the instructions that made it.

use std::iter::successors;

use rustc_hash::FxHashMap;
use serde::Serialize;
use wavediff_ir::Value;

use crate::probe::{Probed, Prober};
use crate::slice::{Member, Root, Slice};
use crate::trace::{Lane, TraceLine, as_hex};
use crate::values::ancestors;
use crate::witness::{Sink, Witness};
use crate::{Specimen, Watcher};
use wavediff_check::{Build, Compiler};

/// How many of the instructions that make a value in a probe are looked for in the program's own run.
const MAX_MAKERS: usize = 6;
/// How many users a value that the compiler folded away is followed through.
const MAX_FOLDS: usize = 3;
/// How many loads in a row a wrong value is followed through.
const MAX_LOADS: usize = 4;

/// Where a run goes wrong.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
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
    /// The first wrong IR value, if it has [`IrValue::actual`]; else the one that the lane should have stored or returned.
    pub value: Option<IrValue>,
    /// The instructions that the wrong result rests on, each once, the likeliest to be at fault first.
    pub slice: Vec<SliceLine>,
    /// Whether the run was so long that the slice covers only its end.
    pub is_partial: bool,
    #[serde(skip)]
    pub(crate) wave_size: usize,
    /// How many instructions at the start of the slice are known to make the first wrong value.
    #[serde(skip)]
    pub(crate) makers: usize,
    /// How many come before those that only make addresses.
    #[serde(skip)]
    pub(crate) near: usize,
    /// Every IR value that the right result rests on.
    #[serde(skip)]
    pub(crate) ir_slice: Vec<IrValue>,
    /// The whole code.
    #[serde(skip)]
    pub(crate) assembly: Vec<Assembled>,
    /// How many instructions the wave ran before the likeliest one.
    #[serde(skip)]
    pub(crate) suspect_time: Option<usize>,
    /// The wave's exec masks in order, each with the number of instructions that ran under it.
    #[serde(skip)]
    pub(crate) exec_masks: Vec<(u64, usize)>,
}

impl Location {
    /// The likeliest lines of the slice, in the order in which they ran.
    pub(crate) fn in_order(&self, most: usize) -> Vec<&SliceLine> {
        let mut lines: Vec<&SliceLine> = self.slice.iter().take(most).collect();
        lines.sort_by_key(|line| line.step);
        lines
    }
}

/// An instruction of the code.
#[derive(Clone, Debug)]
pub(crate) struct Assembled {
    pub(crate) function: String,
    pub(crate) offset: u64,
    pub(crate) text: String,
    /// The offset that it branches to.
    pub(crate) target: Option<u64>,
}

/// An IR value in one lane.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct IrValue {
    /// The line that defines it; 0 for a parameter.
    pub line: u32,
    /// That line's text, or the value's name.
    pub text: String,
    /// The bits of its elements, with `?` where the IR does not fix them.
    pub expected: String,
    /// The bits that the machine gives when this value is made the result, if they were asked for and are wrong.
    pub actual: Option<String>,
    /// The lane in which it is computed. Behind a load, that may not be the one whose result is wrong.
    #[serde(flatten)]
    pub lane: Lane,
    /// That lane in words, if it is another.
    #[serde(skip)]
    pub(crate) elsewhere: Option<String>,
}

impl IrValue {
    /// What is known about it, as the start of a sentence.
    pub(crate) fn role(&self) -> String {
        let role = if self.actual.is_some() { "The first wrong value" } else { "The result" };
        let place = if self.line == 0 { "a parameter".to_owned() } else { format!("on line {}", self.line) };
        format!("{role} is {place}{}", in_lane(self.elsewhere.as_deref()))
    }
}

/// An instruction in a slice.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SliceLine {
    /// Its execution that is nearest to the wrong result.
    #[serde(flatten)]
    pub line: TraceLine,
    /// The work-group that ran it.
    pub group: [u32; 3],
    /// The number in that group of the wave that ran it.
    pub wave: u32,
    /// That execution's number in the run.
    pub step: usize,
    /// Whether the IR computes the same bits in this lane, which speaks for the instruction.
    pub is_in_ir: bool,
    /// Its lane in words, if that is not the one whose result is wrong.
    #[serde(skip)]
    pub(crate) elsewhere: Option<String>,
}

/// The end of a line about another lane, or nothing.
pub(crate) fn in_lane(elsewhere: Option<&str>) -> String {
    elsewhere.map_or(String::new(), |lane| format!(", in {lane}"))
}

/// Where a compiler's code for a specimen goes wrong, if there is code and it does.
pub(crate) fn locate(specimen: &Specimen, compiler: &dyn Compiler, watcher: &dyn Watcher) -> Option<Location> {
    let (module, (build, case)) = (specimen.meaning(), specimen.failing_run(compiler)?);
    let witness = &Witness::record(&module, specimen.function, &build, &case, &specimen.options, |_| true)?;
    let (lane, mut root, sink) = (witness.lane, witness.root.clone(), witness.sink());
    let mut values = sink.as_ref().map_or(Vec::new(), |sink| ir_slice(specimen, witness, sink));
    let prober = sink.map(|sink| Prober { specimen, compiler, witness, sink, watcher, relay: None });
    let (mut value, mut first_wrong) = (values.first().map(|(_, shown)| shown.clone()), None);
    match prober.and_then(|prober| Some((prober.first_wrong()?, prober))) {
        Some((Probed::Value(first, reading), prober)) => {
            let (prober, first, reading) =
                successors(Some((prober, first, reading)), |(prober, first, _)| prober.behind(*first))
                    .take(MAX_LOADS + 1)
                    .last()?;
            let own = ir_slice(specimen, witness, &prober.sink);
            let actual = Some(show(parts(prober.function()[first].ty, &reading.actual)));
            value = own.iter().find(|it| it.0 == first).map(|(_, shown)| IrValue { actual, ..shown.clone() });
            values.extend(own.into_iter().filter(|_| prober.relay.is_some()));
            first_wrong = Some((prober, first));
        }
        Some((Probed::Delivery, _)) => root = root.step().cloned().map_or(Root::Control, Root::Step),
        None => {}
    }

    // A reduction runs one instruction in many lanes, and the probes know what it did in only one.
    let probed_lane = first_wrong.as_ref().map(|(prober, _)| prober.sink.lane);
    let Slice { mut members, favoured, is_partial } = Slice::from_root(witness, &root, probed_lane);
    let done: Vec<Deed> = members.iter().chain(&favoured).map(Deed::of).collect();
    let deeds = first_wrong.map_or(Vec::new(), |(prober, first)| find_makers(&prober, first, &done));
    let makers = promote(&mut members, &favoured, &deeds);
    let near = makers + members[makers..].iter().take_while(|member| member.is_near()).count();
    let course = witness.course(members.first().map_or(0, |first| first.step.number));
    let line = |member: &Member| SliceLine {
        line: member.step.line(&build, member.lane),
        group: member.step.wave.group,
        wave: member.step.wave.wave,
        step: member.step.number,
        is_in_ir: member.is_in_ir,
        elsewhere: member.place().apart_from(lane),
    };
    Some(Location {
        lane,
        active_lanes: root.step().map(|step| step.exec).or(course.exec_masks.first().map(|(mask, _)| *mask))?,
        wrong_lanes: course.wrong_lanes | 1 << lane.lane,
        value,
        slice: members.iter().map(line).collect(),
        is_partial,
        wave_size: build.target().wave_size.lanes() as usize,
        makers,
        near,
        suspect_time: members.first().filter(|first| first.step.wave == lane.first()).map(|_| course.earlier_steps),
        ir_slice: values.into_iter().map(|(_, shown)| shown).collect(),
        assembly: disassemble(specimen, &build),
        exec_masks: course.exec_masks,
    })
}

/// What an instruction did in one lane, whichever registers it did it in.
struct Deed {
    op: wavediff_isa::Opcode,
    sources: Vec<u64>,
    results: Vec<u32>,
}

impl Deed {
    fn of(member: &Member) -> Self {
        let (step, lane) = (&member.step, member.lane);
        let mut sources: Vec<u64> = (0..step.inst.srcs.len()).map(|index| step.source(index, lane)).collect();
        sources.sort_unstable();
        let results = step.writes.iter().flat_map(|register| &register.words).map(|word| word[lane]).collect();
        Self { op: step.inst.op, sources, results }
    }

    /// Either side may differ in bits that nothing reads.
    fn is_like(&self, other: &Self) -> bool {
        self.op == other.op
            && (self.sources == other.sources || !self.results.is_empty() && self.results == other.results)
    }
}

/// What the instructions did that make a value in a probe, the likeliest to be at fault first.
///
/// If the likeliest is not among those `done` in the program's own slice, the compiler folded the value into its user, whose turn it then is.
fn find_makers(prober: &Prober<'_>, first: Value, done: &[Deed]) -> Vec<Deed> {
    let (function, root, is_relayed) = (prober.function(), prober.sink.value, prober.relay.is_some());
    let user = |&value: &Value| {
        let behind = std::iter::once(root).chain(ancestors(function, root));
        behind.filter(|&it| it != value && function[it].args.contains(&value)).last()
    };
    let makers = |probe: &Witness<'_>| {
        let members = Slice::of(probe).members;
        let makers = members.iter().filter(|member| !(is_relayed && member.is_transfer()));
        let deeds: Vec<Deed> = makers.take(MAX_MAKERS).filter(|member| member.is_suspect).map(Deed::of).collect();
        let likeliest = deeds.first()?;
        done.iter().any(|deed| deed.is_like(likeliest)).then_some(deeds)
    };
    let mut values = successors(Some(first), user).take(MAX_FOLDS + 1).take_while(|&value| is_relayed || value != root);
    values.find_map(|value| prober.with_witness(value, makers)).unwrap_or_default()
}

/// Moves the members that did these deeds to the front, and counts them. With no deed, the slice's own suspects stay.
fn promote(members: &mut Vec<Member>, favoured: &[Member], deeds: &[Deed]) -> usize {
    let mut front = Vec::new();
    for wanted in deeds {
        let position = |member: &Member| members.iter().position(|it| it.step.address == member.step.address);
        let mut doers = members.iter().chain(favoured).filter(|member| Deed::of(member).is_like(wanted));
        if let Some((position, doer)) = doers.find_map(|member| Some((position(member)?, member.clone()))) {
            members.remove(position);
            front.push(Member { is_in_ir: false, ..doer });
        }
    }
    let own = members.iter().take(MAX_MAKERS).take_while(|member| member.is_suspect).count();
    let count = if deeds.is_empty() { own } else { front.len() };
    members.splice(..0, front);
    count
}

/// The sink's value, and then those that it rests on, as they last were in its lane.
fn ir_slice(specimen: &Specimen, witness: &Witness<'_>, sink: &Sink) -> Vec<(Value, IrValue)> {
    let (function, lines): (_, Vec<&str>) =
        (&specimen.module.functions[sink.function], specimen.text.lines().collect());
    let mut latest = FxHashMap::default();
    witness.moments_before(sink).for_each(|(value, bits)| _ = latest.entry(value).or_insert(bits));
    let describe = |value: Value| {
        let line = function.lines[value];
        let name = || function.names.get(&value).map_or("a parameter".to_owned(), |name| format!("%{name}"));
        let text = lines.get((line as usize).wrapping_sub(1)).map_or_else(name, |text| text.trim().to_owned());
        let (expected, elsewhere) = (show(latest.remove(&value)?), sink.lane.apart_from(witness.lane));
        Some((value, IrValue { line, text, expected, actual: None, lane: sink.lane, elsewhere }))
    };
    std::iter::once(sink.value).chain(ancestors(function, sink.value)).filter_map(describe).collect()
}

/// The elements of a scalar or vector in some bytes, cut into 64-bit words as the interpreter cuts them.
fn parts(ty: wavediff_ir::Type, bytes: &[u8]) -> Vec<Option<u64>> {
    let width = ty.element_bits();
    let words = |index| (0..width).step_by(64).map(move |low| (u64::from(index * width + low), (width - low).min(64)));
    (0..ty.element_count())
        .flat_map(words)
        .map(|(start, width)| Some(wavediff_check::bits::extract(bytes, start, width)))
        .collect()
}

fn show(parts: Vec<Option<u64>>) -> String {
    if parts.iter().all(Option::is_none) {
        return "one of several values that the IR allows".to_owned();
    }
    let words = parts.into_iter().map(|bits| bits.map_or("?".to_owned(), |bits| format!("{bits:#x}")));
    words.collect::<Vec<_>>().join(", ")
}

fn disassemble(specimen: &Specimen, build: &Build) -> Vec<Assembled> {
    let (mut lines, mut memory) = (Vec::new(), wavediff_emulator::Memory::new(&build.code, |_, _| ()));
    for id in specimen.module.reachable([specimen.function]).functions {
        let name = &specimen.module.functions[id].name;
        let Ok(code) = build.code.function(name) else { continue };
        let (mut bytes, mut offset) = (vec![0; code.bytes as usize], 0);
        memory.read(code.address, &mut bytes);
        while let Ok((inst, length)) = wavediff_isa::decode(build.target(), &bytes[offset..]) {
            let (text, next) = (inst.display(build.target()).to_string(), (offset + length) as u64);
            let is_branch = matches!(inst.op.kind(), wavediff_isa::Kind::Branch(_));
            let target = is_branch.then(|| next.wrapping_add_signed(4 * i64::from(inst.mods.simm16 as i16)));
            lines.push(Assembled { function: name.clone(), offset: offset as u64, text, target });
            offset += length;
        }
    }
    lines
}
