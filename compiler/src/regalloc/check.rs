//! Checks an allocation against the function, by running it on names instead of numbers.
//!
//! For each register and slot it knows the set of names whose value is surely there: scalar locations along the wave's
//! graph, and vector locations along the lanes' graph. Every use must find its name. It shares no analysis with the
//! allocator.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use wavediff_isa::{Chip, Reg, Type};

use super::listing::{Content, Line, Listing, Location};
use super::registers::{bank_of, file_of, is_callee_saved, run};
use super::split::{is_tied, writes_early};
use crate::error::{Error, Result};
use crate::mir::{Bank, Block, Def, Function, Inst, Op, Temp, Use};

/// What a dword is, whatever copies it has been through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Name {
    Dword(Temp, u8),
    Constant(u32),
    Undefined,
}

type Names = SmallVec<[Name; 2]>;
/// Each location's names are sorted.
type Contents = FxHashMap<Location, Names>;
/// The rule that is broken, if any.
type Verdict = std::result::Result<(), String>;

/// `inputs` says where the inputs arrive, and `reserved` which registers must be left alone.
pub(super) fn check(
    function: &Function,
    listing: &Listing,
    inputs: &[(Temp, Reg)],
    reserved: &[(Bank, u16)],
    chip: Chip,
) -> Result<()> {
    let (gathered, phis, contents) = Default::default();
    let mut checker = Checker { function, reserved, chip, gathered, phis, contents };
    checker.name_gathers();
    checker.index_phis();
    let mut starts: [SecondaryMap<Block, Option<Contents>>; 2] = Default::default();
    for &(temp, reg) in inputs {
        let names = (0..).map(|dword| smallvec![Name::Dword(temp, dword)]);
        let locations = run(reg.first, reg.count).map(|register| Location::Register(bank_of(reg), register));
        checker.contents.extend(locations.zip(names));
    }
    starts[0][Block::new(0)] = Some(std::mem::take(&mut checker.contents));
    // Knowledge only shrinks from round to round, so a use that fails in an early round would fail in the last.
    let mut is_stale = vec![true; function.blocks.len()];
    while is_stale.contains(&true) {
        for block in function.blocks.keys() {
            if std::mem::take(&mut is_stale[block.index()]) {
                checker.contents = starts.iter().flat_map(|graph| graph[block].clone()).flatten().collect();
                let failure = |message| Error::Internal { pass: "allocate", message: format!("in {block}: {message}") };
                checker.run_block(block, &listing[block]).map_err(failure)?;
                checker.leave(block, &mut starts, &mut is_stale);
            }
        }
    }
    Ok(())
}

struct Checker<'a> {
    function: &'a Function,
    reserved: &'a [(Bank, u16)],
    chip: Chip,
    /// The names of the dwords of each temporary that only copies others.
    gathered: SecondaryMap<Temp, Names>,
    /// By an edge's ends, and whether it is in the wave's graph.
    phis: FxHashMap<(Block, Block, bool), EdgePhis>,
    contents: Contents,
}

/// The dwords of the PHIs at the end of an edge.
#[derive(Default)]
struct EdgePhis {
    all: FxHashSet<Name>,
    by_input: FxHashMap<Name, Names>,
}

impl Checker<'_> {
    fn name_gathers(&mut self) {
        for block in self.function.blocks.values() {
            for phi in &block.phis {
                if let [(_, input)] = phi.inputs[..] {
                    self.gathered[phi.def] = self.names(input, self.function.temps[phi.def].size);
                }
            }
            for inst in block.insts.iter().filter(|inst| inst.op == Op::Gather) {
                if let Def::Temp(temp) | Def::Pinned(temp, _) = inst.defs[0] {
                    self.gathered[temp] = inst.uses.iter().flat_map(|&operand| self.names(operand, 1)).collect();
                }
            }
        }
    }

    fn index_phis(&mut self) {
        for (block, data) in &self.function.blocks {
            for phi in data.phis.iter().filter(|phi| phi.inputs.len() > 1) {
                let result = self.function.temps[phi.def];
                for &(from, input) in &phi.inputs {
                    let inputs = self.names(input, result.size);
                    let edge = self.phis.entry((from, block, result.bank == Bank::Scalar)).or_default();
                    for (input, dword) in inputs.into_iter().zip(0..) {
                        edge.all.insert(Name::Dword(phi.def, dword));
                        edge.by_input.entry(input).or_default().push(Name::Dword(phi.def, dword));
                    }
                }
            }
        }
    }

    /// A constant has `width` dwords.
    fn names(&self, operand: Use, width: u8) -> Names {
        match operand {
            Use::Slice(slice) | Use::Pinned(slice, _) => {
                let known = |dword: u8| self.gathered[slice.temp].get(usize::from(dword)).copied();
                let dwords = slice.first..slice.first + slice.count;
                dwords.map(|dword| known(dword).unwrap_or(Name::Dword(slice.temp, dword))).collect()
            }
            Use::Undefined(count) => smallvec![Name::Undefined; count.into()],
            Use::Physical(constant) => {
                let Some(bits) = constant.constant_bits(Type::B32).map(|bits| bits as u32) else {
                    return smallvec![Name::Undefined; width.into()];
                };
                let sign = if bits >> 31 == 0 { 0 } else { u32::MAX };
                (0..width).map(|dword| Name::Constant(if dword == 0 { bits } else { sign })).collect()
            }
        }
    }

    fn run_block(&mut self, block: Block, lines: &[Line]) -> Verdict {
        let data = &self.function.blocks[block];
        let mut expected = data.insts.iter().enumerate().filter(|(_, inst)| inst.op != Op::Gather);
        for line in lines {
            match *line {
                Line::Move { to, .. } if data.lane_successors.is_none() && !is_scalar(to) => {
                    return Err(format!("{to:?} is written outside the lanes' graph"));
                }
                Line::Move { to, from } => self.run_move(to, from)?,
                Line::Swap(bank, a, b) => {
                    let (a, b) = (Location::Register(bank, a), Location::Register(bank, b));
                    let (in_a, in_b) = (self.read(a), self.read(b));
                    self.write(a, in_b)?;
                    self.write(b, in_a)?;
                }
                Line::Inst { index, ref defs, ref uses } => {
                    let Some((_, inst)) = expected.next().filter(|&(position, _)| position == index) else {
                        return Err(format!("instruction {index} is out of order"));
                    };
                    self.run_inst(inst, defs, uses).map_err(|rule| format!("`{inst}`: {rule}"))?;
                }
            }
        }
        expected.next().map_or(Ok(()), |(_, inst)| Err(format!("`{inst}` is missing")))
    }

    fn read(&self, location: Location) -> Names {
        self.contents.get(&location).cloned().unwrap_or_default()
    }

    fn write(&mut self, location: Location, names: Names) -> Verdict {
        if matches!(location, Location::Register(bank, register) if self.reserved.contains(&(bank, register))) {
            return Err(format!("{location:?} is reserved"));
        }
        self.contents.insert(location, names);
        Ok(())
    }

    fn run_move(&mut self, to: Location, from: Content) -> Verdict {
        let is_possible = match (to, from) {
            (_, Content::Undefined) => true,
            (Location::Register(..), Content::Constant(_)) => true,
            (Location::Register(..), Content::Of(from @ Location::Register(..))) => !is_scalar(to) || is_scalar(from),
            (Location::Register(bank, _), Content::Of(Location::Slot(other, _)))
            | (Location::Slot(bank, _), Content::Of(Location::Register(other, _))) => {
                bank == other && bank != Bank::WholeWave
            }
            (Location::Slot(..), _) => false,
        };
        let names = match from {
            _ if !is_possible => return Err(format!("no instruction moves {from:?} to {to:?}")),
            Content::Of(location) => self.read(location),
            Content::Constant(bits) => smallvec![Name::Constant(bits)],
            Content::Undefined => smallvec![Name::Undefined],
        };
        self.write(to, names)
    }

    fn run_inst(&mut self, inst: &Inst, defs: &[Option<u16>], uses: &[Option<u16>]) -> Verdict {
        let mut results = SmallVec::<[(Location, Name); 4]>::new();
        for (&def, &first) in inst.defs.iter().zip(defs) {
            let (temp, pin) = match def {
                Def::Temp(temp) => (temp, None),
                Def::Pinned(temp, reg) => (temp, Some(reg)),
                Def::Physical(_) => continue,
            };
            let data = self.function.temps[temp];
            for (location, dword) in self.locations(data.bank, pin, first, data.size)?.zip(0..) {
                if results.iter().any(|&(other, _)| other == location) {
                    return Err(format!("two results are in {location:?}"));
                }
                results.push((location, Name::Dword(temp, dword)));
            }
        }
        for (position, &first) in uses.iter().enumerate() {
            self.check_use(inst, position, first, &results)?;
        }
        if matches!(inst.op, Op::Call(_)) {
            self.contents.retain(|&location, _| match location {
                Location::Register(bank, register) => is_callee_saved(bank, register),
                Location::Slot(..) => true,
            });
        }
        results.into_iter().try_for_each(|(location, name)| self.write(location, smallvec![name]))
    }

    fn check_use(&self, inst: &Inst, position: usize, first: Option<u16>, results: &[(Location, Name)]) -> Verdict {
        let operand = inst.uses[position];
        let (bank, pin, width) = match (operand, inst.defs.first()) {
            (_, Some(&(Def::Temp(result) | Def::Pinned(result, _)))) if is_tied(inst, position) => {
                let data = self.function.temps[result];
                if first.map(|first| Location::Register(data.bank, first)) != results.first().map(|result| result.0) {
                    return Err("the tied use is not in the result's register".to_owned());
                }
                (data.bank, None, data.size)
            }
            (Use::Slice(slice), _) => (self.function.temps[slice.temp].bank, None, 0),
            (Use::Pinned(_, reg), _) => (bank_of(reg), Some(reg), 0),
            (Use::Physical(_) | Use::Undefined(_), _) => return Ok(()),
        };
        let names = self.names(operand, width);
        for (location, &name) in self.locations(bank, pin, first, names.len() as u8)?.zip(&names) {
            let found = self.read(location);
            if name != Name::Undefined && !found.contains(&name) {
                return Err(format!("{location:?} should hold {name:?}, but holds {found:?}"));
            }
            if writes_early(inst.op) && results.iter().any(|result| result.0 == location) {
                return Err(format!("{location:?} is written before it is read"));
            }
        }
        Ok(())
    }

    /// The registers of an operand, if it may start at `first`.
    fn locations(
        &self,
        bank: Bank,
        pin: Option<Reg>,
        first: Option<u16>,
        count: u8,
    ) -> std::result::Result<impl Iterator<Item = Location> + use<>, String> {
        let first = first.ok_or("an operand has no register")?;
        let bank = pin.map_or(bank, bank_of);
        match pin {
            Some(pin) if pin.first != first => Err(format!("the operand pinned to {} is in {first}", pin.first)),
            None if first % self.chip.alignment(file_of(bank), count) != 0 => {
                Err(format!("{count} registers cannot start at {first}"))
            }
            _ => Ok(run(first, count).map(move |register| Location::Register(bank, register))),
        }
    }

    /// Passes what is known at the block's end to its successors in both graphs.
    fn leave(&self, block: Block, starts: &mut [SecondaryMap<Block, Option<Contents>>; 2], is_stale: &mut [bool]) {
        let data = &self.function.blocks[block];
        let graphs = [data.terminator.successors(), data.lane_successors.clone().unwrap_or_default()];
        for ((successors, starts), scalars) in graphs.into_iter().zip(starts).zip([true, false]) {
            for next in successors {
                let arriving = self.across_edge(block, next, scalars);
                match &mut starts[next] {
                    Some(known) => is_stale[next.index()] |= keep_common(known, &arriving),
                    unknown => *unknown = Some(arriving),
                }
            }
        }
    }

    /// The scalar or the vector locations' contents, with each PHI of `next` wherever its input is.
    fn across_edge(&self, block: Block, next: Block, scalars: bool) -> Contents {
        let phis = self.phis.get(&(block, next, scalars));
        let rename = |(&location, names): (&Location, &Names)| {
            let Some(phis) = phis else { return (location, names.clone()) };
            let older = names.iter().filter(|name| !phis.all.contains(name));
            let newer = names.iter().filter_map(|name| phis.by_input.get(name)).flatten();
            let mut names: Names = older.chain(newer).copied().collect();
            names.sort_unstable();
            (location, names)
        };
        self.contents.iter().filter(|(location, _)| is_scalar(**location) == scalars).map(rename).collect()
    }
}

fn is_scalar(location: Location) -> bool {
    matches!(location, Location::Register(Bank::Scalar, _) | Location::Slot(Bank::Scalar, _))
}

/// Forgets what `other` does not confirm, and says whether that was anything.
fn keep_common(known: &mut Contents, other: &Contents) -> bool {
    let mut changed = false;
    known.retain(|location, names| {
        let before = names.len();
        names.retain(|name| other.get(location).is_some_and(|confirmed| confirmed.binary_search(name).is_ok()));
        changed |= names.len() < before;
        !names.is_empty()
    });
    changed
}
