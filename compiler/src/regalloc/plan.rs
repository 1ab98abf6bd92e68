//! Chooses for each value one register for its whole live range, so that few copies remain.
//!
//! Values whose registers should be a set distance apart form a web: the dwords of a tuple, then the two ends of each
//! copy, PHI edge and tie, where they do not interfere. Webs that a fixed operand attracts go there, and the rest take
//! the first registers that are free for them. A web that fits nowhere gets none.
//!
//! The plan is advice. [`super::assign`] is correct under any plan, and adds nothing to one that is complete.

use std::cmp::Reverse;

use cranelift_entity::{EntityRef, PrimaryMap};
use smallvec::SmallVec;
use wavediff_isa::{Reg, Target};

use super::liveness::{Liveness, Phase, Segment, Segments};
use super::program::{Action, Constraint, CopySource, SplitFunction, Tuple, Value, ValueData};
use super::registers::{FILE_SIZE, RegisterFile, file_of};
use crate::tables::table;

/// Joining two webs compares their members in pairs, so webs stop at this many for each register of their width.
const MAX_WEB_DEPTH: usize = 128;
/// Tuples that overlap in part may form a web this wide. Wider ones would cost more registers than they save copies.
const MAX_STAGGERED_WIDTH: i32 = 4;

pub(super) struct Plan {
    pub(super) registers: PrimaryMap<Value, Option<u16>>,
    /// For a copy that shares its source's register, the value that stands for both.
    replacements: PrimaryMap<Value, Option<Value>>,
    /// Where some value without a register is live.
    pub(super) crowded: Segments,
}

impl Plan {
    pub(super) fn new(program: &SplitFunction, liveness: &Liveness, file: &RegisterFile, target: Target) -> Self {
        let mut planner = Planner {
            program,
            liveness,
            file,
            webs: Vec::with_capacity(program.values.len()),
            positions: table(program.values.len()),
            registers: table(program.values.len()),
            taken: Vec::new(),
        };
        planner.form_tuples(target);
        let mut hints = planner.fix_operands();
        hints.sort_by_key(|hint| Reverse(hint.weight));
        hints.iter().for_each(|hint| planner.follow(hint));
        planner.offer_vcc();
        let crowded = planner.place_the_rest();
        Self { replacements: planner.replacements(), registers: planner.registers, crowded }
    }

    pub(super) fn resolve(&self, value: Value) -> Value {
        self.replacements[value].unwrap_or(value)
    }

    /// Whether the step is a copy that needs no code.
    pub(super) fn removes(&self, action: Action) -> bool {
        matches!(action, Action::Copy(value) if self.replacements[value].is_some())
    }
}

/// Values at offsets from 0 up to `width`. The register at offset 0 must be `phase` modulo `alignment`.
#[derive(Default)]
struct Web {
    members: SmallVec<[Value; 4]>,
    width: i32,
    alignment: i32,
    phase: i32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct WebPosition {
    web: usize,
    offset: i32,
}

#[derive(Clone, Copy)]
enum Partner {
    Value(Value),
    Register(u16),
}

/// A copy is saved if the value shares its register with the partner.
struct Hint {
    value: Value,
    partner: Partner,
    /// The depth of loops, then the number of dwords that stand or fall together.
    weight: (u32, u8),
}

struct Planner<'a> {
    program: &'a SplitFunction,
    liveness: &'a Liveness,
    file: &'a RegisterFile,
    webs: Vec<Web>,
    positions: PrimaryMap<Value, WebPosition>,
    registers: PrimaryMap<Value, Option<u16>>,
    /// For each register up to the highest in use, when it is.
    taken: Vec<Segments>,
}

impl Planner<'_> {
    /// Makes a web of each run of values that operands hold together.
    fn form_tuples(&mut self, target: Target) {
        let bank = self.file.bank;
        let mut follows = vec![false; self.program.values.len()];
        let mut alignments = vec![1; self.program.values.len()];
        let is_tuple = |operand: &&Tuple| {
            operand.bank == bank
                && operand.count > 1
                && matches!(operand.constraint, Constraint::Any | Constraint::Early)
        };
        for operand in self.program.operands.iter().filter(is_tuple) {
            operand.values().skip(1).for_each(|value| follows[value.index()] = true);
            let alignment = &mut alignments[operand.first.index()];
            *alignment = i32::from(target.alignment(file_of(bank), operand.count)).max(*alignment);
        }
        for value in self.program.values.keys().filter(|&value| !self.liveness.segments[value].is_empty()) {
            if !follows[value.index()] || self.webs.is_empty() {
                self.webs.push(Web { alignment: 1, ..Web::default() });
            }
            let index = self.webs.len() - 1;
            let web = &mut self.webs[index];
            self.positions[value] = WebPosition { web: index, offset: web.width };
            if alignments[value.index()] > web.alignment {
                web.alignment = alignments[value.index()];
                web.phase = (-web.width).rem_euclid(web.alignment);
            }
            web.members.push(value);
            web.width += 1;
        }
    }

    /// Takes the registers that fixed operands and calls need, and lists what would save a copy.
    fn fix_operands(&mut self) -> Vec<Hint> {
        let (program, bank) = (self.program, self.file.bank);
        let mut hints = Vec::with_capacity(program.values.len());
        for (_, block) in program.blocks_of(bank) {
            for phi in program.phis_of(block, bank) {
                for (&input, &from) in phi.inputs.iter().zip(block.predecessors(bank)) {
                    let weight = (program.blocks[from].loop_depth, self.width(phi.value).min(self.width(input)));
                    hints.push(Hint { value: phi.value, partner: Partner::Value(input), weight });
                }
            }
            for (index, _) in program.steps_of(block, bank) {
                self.fix_step(index, block.loop_depth, &mut hints);
            }
        }
        hints
    }

    fn fix_step(&mut self, index: usize, depth: u32, hints: &mut Vec<Hint>) {
        let (program, file) = (self.program, self.file);
        let step = &program.steps[index];
        if let Action::Copy(value) = step.action {
            if let Some(source) = program.copied_value(value, file.bank) {
                let weight = (depth, self.width(value).min(self.width(source)));
                hints.push(Hint { value, partner: Partner::Value(source), weight });
            }
            return;
        }
        for (_, operand) in program.operands_of(&step.uses, file.bank) {
            for (dword, value) in (0..).zip(operand.values()) {
                let partner = match operand.constraint {
                    Constraint::Fixed(first) => {
                        let register = first + u16::from(dword);
                        self.take(register, Segment::at(index, Phase::Read, self.liveness.origin(value)));
                        Partner::Register(register)
                    }
                    Constraint::Tied if dword < program.operands[step.defs.start].count => {
                        Partner::Value(program.operands[step.defs.start].first.plus(dword))
                    }
                    _ => break,
                };
                hints.push(Hint { value, partner, weight: (depth, self.width(value).min(operand.count)) });
            }
        }
        if step.is_call() {
            file.caller_saved().for_each(|register| self.take(register, Segment::at(index, Phase::Clobber, None)));
        }
        for (_, operand) in program.operands_of(&step.defs, file.bank) {
            if let Constraint::Fixed(first) = operand.constraint {
                operand.values().zip(first..).for_each(|(value, register)| self.place_at(value, register));
            }
        }
    }

    fn width(&self, value: Value) -> u8 {
        self.webs[self.positions[value].web].width as u8
    }

    fn follow(&mut self, hint: &Hint) {
        match (self.registers[hint.value], hint.partner) {
            (None, Partner::Register(register)) => self.place_at(hint.value, register),
            (Some(_), Partner::Register(_)) => {}
            (own, Partner::Value(other)) => match (own, self.registers[other]) {
                (None, None) => self.join(self.positions[hint.value], self.positions[other]),
                (None, Some(register)) => self.place_at(hint.value, register),
                (Some(register), None) => self.place_at(other, register),
                (Some(_), Some(_)) => {}
            },
        }
    }

    /// Short live ranges come first, since more of them fit.
    fn offer_vcc(&mut self) {
        let masks = self.program.values.iter().filter(|(_, data)| data.prefers_vcc).map(|(value, _)| value);
        let live_range = |value| {
            let segments = &self.liveness.segments[value];
            Some((segments.last()?.end - segments.first()?.start, value))
        };
        let mut masks: Vec<_> = masks.filter_map(live_range).collect();
        masks.sort_unstable();
        for (_, value) in masks {
            if self.registers[value].is_none() {
                self.place_at(value, Reg::VCC.first);
            }
        }
    }

    /// Makes one web of two, with these positions on one register, if that is possible and wise.
    fn join(&mut self, a: WebPosition, b: WebPosition) {
        // The web that starts lower keeps its offsets.
        let (lower, upper) = if a.offset >= b.offset { (a, b) } else { (b, a) };
        let shift = lower.offset - upper.offset;
        let (kept, added) = (&self.webs[lower.web], &self.webs[upper.web]);
        let width = kept.width.max(added.width + shift);
        let added_phase = (added.phase - shift).rem_euclid(added.alignment);
        let interferes = |&value: &Value| {
            let offset = self.positions[value].offset + shift;
            let mut rivals = kept.members.iter().filter(|&&rival| self.positions[rival].offset == offset);
            rivals.any(|&rival| self.interfere(value, rival))
        };
        if lower.web == upper.web
            || width > kept.width.max(added.width).max(MAX_STAGGERED_WIDTH)
            || kept.members.len() + added.members.len() > MAX_WEB_DEPTH * width as usize
            || (kept.phase - added_phase) % kept.alignment.min(added.alignment) != 0
            || added.members.iter().any(interferes)
        {
            return;
        }
        let added = std::mem::take(&mut self.webs[upper.web]);
        for &value in &added.members {
            self.positions[value] = WebPosition { web: lower.web, offset: self.positions[value].offset + shift };
        }
        let kept = &mut self.webs[lower.web];
        kept.members.extend(added.members);
        kept.width = width;
        if added.alignment > kept.alignment {
            (kept.alignment, kept.phase) = (added.alignment, added_phase);
        }
    }

    fn interfere(&self, a: Value, b: Value) -> bool {
        let (a, b) = (&self.liveness.segments[a], &self.liveness.segments[b]);
        let (few, many) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        few.iter().any(|segment| segment.conflicts(many))
    }

    /// Places the value's web so that the value is in this register, if it fits there.
    fn place_at(&mut self, value: Value, register: u16) {
        let position = self.positions[value];
        if let Ok(first) = u16::try_from(i32::from(register) - position.offset)
            && self.fits(position.web, first, true)
        {
            self.place(position.web, first);
        }
    }

    /// With `shares`, a register may also hold the same bits under another name.
    fn fits(&self, web: usize, first: u16, shares: bool) -> bool {
        let web = &self.webs[web];
        i32::from(first) & (web.alignment - 1) == web.phase
            && web.members.iter().all(|&value| {
                let register = first + self.positions[value].offset as u16;
                let is_free = |taken: &Segments| {
                    let mut segments = self.liveness.segments[value].iter();
                    !segments.any(|&own| Segment { origin: own.origin.filter(|_| shares), ..own }.conflicts(taken))
                };
                self.file.allowed.contains(register) && self.taken.get(usize::from(register)).is_none_or(is_free)
            })
    }

    fn place(&mut self, web: usize, first: u16) {
        for value in std::mem::take(&mut self.webs[web].members) {
            let register = first + self.positions[value].offset as u16;
            self.registers[value] = Some(register);
            self.liveness.segments[value].iter().for_each(|&segment| self.take(register, segment));
        }
    }

    fn take(&mut self, register: u16, segment: Segment) {
        assert!(register < FILE_SIZE);
        let index = usize::from(register);
        if self.taken.len() <= index {
            self.taken.resize_with(index + 1, Segments::new);
        }
        if self.taken[index].is_empty() {
            self.taken[index].reserve(16);
        }
        segment.insert_into(&mut self.taken[index]);
    }

    /// Wide webs come first, since narrow ones can fill the gaps. Returns the live ranges of those that fit nowhere.
    fn place_the_rest(&mut self) -> Segments {
        // A constant that only fixed operands and PHIs read is made there.
        let is_wanted = |data: ValueData| data.is_read_freely || !matches!(data.copy_of, Some(CopySource::Constant(_)));
        let key = |(index, web): (usize, &Web)| {
            if matches!(web.members[..], [only] if !is_wanted(self.program.values[only])) {
                return None;
            }
            let start = web.members.iter().map(|&value| self.liveness.segments[value][0].start).min()?;
            Some((Reverse(web.width), start, index))
        };
        let mut waiting = Vec::with_capacity(self.webs.len());
        waiting.extend(self.webs.iter().enumerate().filter_map(key));
        waiting.sort_unstable();
        let mut homeless = Vec::new();
        for (_, _, web) in waiting {
            match self.file.order.iter().find(|&&first| self.fits(web, first, false)) {
                Some(&first) => self.place(web, first),
                None => homeless.extend(self.webs[web].members.iter().flat_map(|&v| &self.liveness.segments[v])),
            }
        }
        homeless.sort_unstable_by_key(|segment: &Segment| segment.start);
        let mut crowded = Segments::new();
        homeless.into_iter().for_each(|segment| segment.insert_into(&mut crowded));
        crowded
    }

    fn replacements(&self) -> PrimaryMap<Value, Option<Value>> {
        let mut replacements = table(self.program.values.len());
        for (_, step) in self.program.blocks.values().flat_map(|block| self.program.steps_of(block, self.file.bank)) {
            if let Action::Copy(value) = step.action
                && let Some(source) = self.program.copied_value(value, self.file.bank)
                && self.registers[value] == self.registers[source]
                && (self.registers[value].is_some() || self.positions[value] == self.positions[source])
            {
                let earlier: Option<Value> = replacements[source];
                replacements[value] = earlier.or(Some(source));
            }
        }
        replacements
    }
}
