//! The changes that the reducer tries. They may leave a program invalid or undefined: the reducer looks before it asks.

use rustc_hash::{FxHashMap, FxHashSet};
use wavediff_ir::{
    Access, Block, Constant, Flags, Function, FunctionId, Intrinsic, Module, Op, Terminator, Type, Value,
};

use super::{retype, tidy};
use crate::history::History;
use crate::values::{Outlet, ancestors};
use wavediff_check::Options;

/// How many earlier values are tried in place of one value.
const NEIGHBOURS: usize = 3;
/// How far back they are looked for.
const MAX_ANCESTORS: usize = 64;

/// A change to one function.
#[derive(Clone, Debug)]
pub(super) struct Edit(FunctionId, Change);

#[derive(Clone, Debug)]
enum Change {
    /// The instruction goes, and its uses read something else.
    Replace(Value, Substitute),
    /// One operand becomes a constant.
    Operand(Value, usize, Constant),
    /// The store writes an earlier value, of any type.
    Store(Value, Value),
    /// The block returns an earlier value, of any type.
    Return(Block, Value),
    /// The block always goes to one of its successors.
    Jump(Block, Block),
    /// The block is the function's last.
    Leave(Block),
    DropFlags(Value),
    Retype(Type, Type),
}

#[derive(Clone, Debug)]
enum Substitute {
    Value(Value),
    Constant(Constant),
}

/// A family of edits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EditKind {
    /// Removes stores and other effects.
    Effects,
    /// Replaces a value with an earlier one that held the same bits throughout the run.
    Twins,
    Branches,
    /// Makes an earlier value the result.
    Results,
    Zeros,
    /// Replaces a value with one of its operands.
    Bypasses,
    /// Replaces a value with the bits that it held in some lane, or with a value that it rests on.
    StandIns,
    Flags,
    Types,
    Operands,
}

impl EditKind {
    /// Those that remove the most come first.
    pub(super) const ALL: [Self; 10] = {
        use EditKind::*;
        [Effects, Twins, Branches, Zeros, Results, Bypasses, StandIns, Flags, Types, Operands]
    };

    pub(super) fn edits(self, module: &Module, entry: FunctionId, options: &Options) -> Vec<Edit> {
        let needs_history = matches!(self, Self::Twins | Self::StandIns);
        let history = needs_history.then(|| History::of_first_input(module, entry, options)).flatten();
        let history = history.unwrap_or_default();
        let of_function = |id: FunctionId| {
            let changes = self.changes(&module.functions[id], &history.by_value(id), id == entry);
            changes.into_iter().map(move |change| Edit(id, change))
        };
        module.reachable([entry]).functions.into_iter().flat_map(of_function).collect()
    }

    fn changes(self, function: &Function, seen: &Seen, is_entry: bool) -> Vec<Change> {
        let mut values: Vec<Value> = function.insts().map(|(_, value)| value).collect();
        // Whatever only a late value needs goes with it.
        values.reverse();
        let zero = |value| Change::Replace(value, Substitute::Constant(Constant::Zero));
        let values = values.into_iter();
        match self {
            Self::Effects => values.filter(|&value| tidy::has_effect(&function[value])).map(zero).collect(),
            Self::Twins => twins(function, seen),
            Self::Branches => function.layout.iter().flat_map(|&block| shortcuts(function, block)).collect(),
            Self::Results => earlier_results(function, is_entry),
            Self::Zeros => values.filter(|&value| is_data(function[value].ty)).map(zero).collect(),
            Self::Bypasses => values.flat_map(|value| bypasses(function, value)).collect(),
            Self::StandIns => values.flat_map(|value| stand_ins(function, value, seen)).collect(),
            Self::Flags => values.filter(|&value| !function[value].flags.is_empty()).map(Change::DropFlags).collect(),
            Self::Types => retype::choices(function).into_iter().map(|(from, to)| Change::Retype(from, to)).collect(),
            Self::Operands => values.flat_map(|value| constant_operands(function, value)).collect(),
        }
    }
}

/// For each value, its bits in every lane and at every time that it was computed.
type Seen = FxHashMap<Value, Vec<Option<u64>>>;

fn is_data(ty: Type) -> bool {
    ty != Type::Void && !ty.is_pointer()
}

pub(super) fn is_whole_bytes(ty: Type) -> bool {
    is_data(ty) && ty.element().is_some() && ty.bits().is_multiple_of(8)
}

fn twins(function: &Function, seen: &Seen) -> Vec<Change> {
    let mut first = FxHashMap::default();
    let params = function.params.iter().map(|param| param.value);
    let twin = |value: Value| {
        let bits = seen.get(&value).filter(|bits| !bits.is_empty() && bits.iter().all(Option::is_some))?;
        let earliest = *first.entry((function[value].ty, bits)).or_insert(value);
        (earliest != value).then_some(Change::Replace(value, Substitute::Value(earliest)))
    };
    params.chain(function.insts().map(|(_, value)| value)).filter_map(twin).collect()
}

fn shortcuts(function: &Function, block: Block) -> Vec<Change> {
    let mut targets = function[block].terminator.successors();
    targets.sort_unstable();
    targets.dedup();
    let jumps = targets.iter().filter(|_| function[block].terminator.operand().is_some());
    jumps.map(|&target| Change::Jump(block, target)).chain(targets.first().map(|_| Change::Leave(block))).collect()
}

/// Whether every load that is left, and whose address rested on a work-item's id, still has such an address.
///
/// Otherwise all that follows would move to the scalar unit, and what fails there is other code.
pub(super) fn keeps_loads_divergent(before: &Function, after: &Function) -> bool {
    let is_id =
        |op: &Op| matches!(op, Op::Intrinsic(Intrinsic::WorkItemIdX | Intrinsic::WorkItemIdY | Intrinsic::WorkItemIdZ));
    let per_lane = |function: &Function| {
        let mut found = FxHashSet::default();
        for (_, value) in function.insts() {
            if is_id(&function[value].op) || function[value].args.iter().any(|arg| found.contains(arg)) {
                found.insert(value);
            }
        }
        found
    };
    let (old, new) = (per_lane(before), per_lane(after));
    after.insts().all(|(_, it)| !matches!(after[it].op, Op::Load(_)) || !old.contains(&it) || new.contains(&it))
}

/// The stores and, of an entry, the returns, each with the value that it gives.
pub(super) fn outlets(function: &Function, is_entry: bool) -> Vec<(Outlet, Value)> {
    let stores = function.insts().map(|(_, value)| value).filter(|&value| matches!(function[value].op, Op::Store(_)));
    let returns = function.layout.iter().filter(|_| is_entry).filter_map(|&block| match function[block].terminator {
        Terminator::Return(value) => Some((Outlet::Return(block), value?)),
        _ => None,
    });
    stores.map(|store| (Outlet::Store(store), function[store].args[1])).chain(returns).collect()
}

impl Outlet {
    /// The edit with which it gives another value.
    pub(super) fn edit(self, function: FunctionId, value: Value) -> Edit {
        Edit(function, self.change(value))
    }

    fn change(self, value: Value) -> Change {
        match self {
            Self::Store(store) => Change::Store(store, value),
            Self::Return(block) => Change::Return(block, value),
        }
    }
}

fn earlier_results(function: &Function, is_entry: bool) -> Vec<Change> {
    let earlier = |(outlet, value): (Outlet, Value)| {
        let near = ancestors(function, value).take(MAX_ANCESTORS);
        near.filter(|&it| is_whole_bytes(function[it].ty)).map(move |it| outlet.change(it))
    };
    outlets(function, is_entry).into_iter().flat_map(earlier).collect()
}

fn bypasses(function: &Function, value: Value) -> impl Iterator<Item = Change> {
    let alike = function[value].args.iter().filter(move |&&arg| arg != value && function[arg].ty == function[value].ty);
    alike.map(move |&arg| Change::Replace(value, Substitute::Value(arg)))
}

fn stand_ins(function: &Function, value: Value, seen: &Seen) -> Vec<Change> {
    let ty = function[value].ty;
    let mut alike: Vec<Value> = ancestors(function, value).take(MAX_ANCESTORS).collect();
    alike.retain(|&it| function[it].ty == ty && !function[value].args.contains(&it));
    let far = alike.iter().skip(NEIGHBOURS).filter(|&&it| matches!(function[it].op, Op::Param(_) | Op::Load(_)));
    let others = far.take(NEIGHBOURS).chain(alike.iter().take(NEIGHBOURS));
    let mut constants: Vec<u64> = Vec::new();
    if matches!(ty, Type::Scalar(_)) && is_data(ty) && ty.bits() <= 64 {
        for &bits in seen.get(&value).into_iter().flatten().flatten().chain(&[1]) {
            if bits != 0 && constants.len() < NEIGHBOURS && !constants.contains(&bits) {
                constants.push(bits);
            }
        }
    }
    let constants = constants.into_iter().map(|bits| Substitute::Constant(Constant::scalar(bits)));
    constants.chain(others.map(|&it| Substitute::Value(it))).map(|it| Change::Replace(value, it)).collect()
}

fn constant_operands(function: &Function, value: Value) -> impl Iterator<Item = Change> {
    let args = function[value].args.iter().enumerate();
    let variables = args.filter(|&(_, &arg)| function.as_constant(arg).is_none() && is_data(function[arg].ty));
    variables.map(move |(index, _)| Change::Operand(value, index, Constant::Zero))
}

/// The module after those of the edits that still apply, tidied; `None` if none does.
pub(super) fn apply(module: &Module, edits: &[Edit]) -> Option<Module> {
    let mut edited: Option<Module> = None;
    for (id, original) in module.functions.iter().filter(|(id, _)| edits.iter().any(|edit| edit.0 == *id)) {
        let placed = original.insts().map(|(_, value)| value).chain(original.params.iter().map(|param| param.value));
        let live: FxHashSet<Value> = placed.collect();
        let changes = edits.iter().filter(|edit| edit.0 == id).map(|edit| &edit.1);
        let changes: Vec<&Change> = changes.filter(|change| change.applies(original, &live)).collect();
        if !changes.is_empty() {
            let function = &mut edited.get_or_insert_with(|| module.clone()).functions[id];
            let mut replaced = FxHashMap::default();
            changes.into_iter().for_each(|change| change.apply(function, &mut replaced));
            tidy::replace(function, &replaced);
            tidy::tidy(function);
        }
    }
    edited
}

/// The module with these instructions bypassed, or else replaced by zero; `None` if that leaves no valid program.
pub(crate) fn without(module: &Module, sites: &[(FunctionId, Value)]) -> Option<Module> {
    let edit = |&(id, value): &(FunctionId, Value)| {
        let function = &module.functions[id];
        // A constant would let the compiler fold away what follows, and any other fault with it.
        let bypass = bypasses(function, value).find(
            |change| matches!(change, Change::Replace(_, Substitute::Value(it)) if function.as_constant(*it).is_none()),
        );
        let bypass = bypass.filter(|_| !matches!(function[value].op, Op::Phi(_)));
        Edit(id, bypass.unwrap_or(Change::Replace(value, Substitute::Constant(Constant::Zero))))
    };
    apply(module, &sites.iter().map(edit).collect::<Vec<_>>()).filter(|it| wavediff_ir::verify(it).is_ok())
}

impl Change {
    fn applies(&self, function: &Function, live: &FxHashSet<Value>) -> bool {
        let exists = |value: &Value| live.contains(value) || function.as_constant(*value).is_some();
        match self {
            Self::Replace(value, Substitute::Value(other)) | Self::Store(value, other) => {
                live.contains(value) && !matches!(function[*value].op, Op::Param(_)) && exists(other)
            }
            Self::Operand(value, index, _) => live.contains(value) && *index < function[*value].args.len(),
            Self::Replace(value, _) | Self::DropFlags(value) => live.contains(value),
            Self::Return(block, value) => function.layout.contains(block) && exists(value),
            Self::Jump(block, _) | Self::Leave(block) => function.layout.contains(block),
            Self::Retype(..) => true,
        }
    }

    fn apply(&self, function: &mut Function, replaced: &mut FxHashMap<Value, Value>) {
        match *self {
            Self::Replace(value, ref substitute) => {
                let other = match *substitute {
                    Substitute::Value(other) => tidy::resolve(replaced, other),
                    Substitute::Constant(ref constant) => function.constant(function[value].ty, constant.clone()),
                };
                if other != value {
                    replaced.entry(value).or_insert(other);
                }
            }
            Self::Operand(value, index, ref constant) => {
                let ty = function[function[value].args[index]].ty;
                function[value].args[index] = function.constant(ty, constant.clone());
            }
            Self::Store(store, value) => {
                if let Op::Store(access) = function[store].op {
                    function[store].op = Op::Store(Access::plain(access.align));
                    function[store].args[1] = value;
                }
            }
            Self::Return(block, value) => {
                (function.result, function.result_attributes) = (function[value].ty, Default::default());
                function[block].terminator = Terminator::Return(Some(value));
            }
            Self::Jump(block, target) if function[block].terminator.successors().contains(&target) => {
                function[block].terminator = Terminator::Jump(target);
            }
            Self::Jump(..) => {}
            Self::Leave(block) => {
                let result =
                    (function.result != Type::Void).then(|| function.constant(function.result, Constant::Zero));
                function[block].terminator = Terminator::Return(result);
            }
            Self::DropFlags(value) => function[value].flags = Flags::empty(),
            Self::Retype(from, to) => retype::retype(function, from, to, replaced),
        }
    }
}
