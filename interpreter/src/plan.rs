//! A function prepared for running: each value has its columns in a frame, and the blocks stand in the order to run.
//!
//! A wave always runs the first block at which any lane waits. Blocks are in topological order with each loop in one
//! piece, and a back edge leads to an empty block after its loop. So lanes rejoin as early as they can, iterations go
//! in step, and lanes that leave a loop wait for the rest.

mod cancellation;
mod constants;
mod folding;
mod inputs;
mod license;
mod origin;
mod products;
mod rewriting;
mod whole_wave;

use std::ops::Range;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavediff_ir::{
    Access, AccessFacts, Atomicity, Block, BufferAction, Cfg, Constant, Function, FunctionId, Inst, Intrinsic, Loops,
    Module, Op, Ordering, SyncScope, Terminator, Type, Value, ValueAttributes,
};

pub(crate) use self::constants::{Variables, leaf_cells};
pub(crate) use self::inputs::Inputs;
pub(crate) use self::license::License;
pub(crate) use self::origin::Base;
pub(crate) use self::products::Products;
pub(crate) use self::rewriting::Exposure;
use crate::compute::{Rewriting, Sum};
use crate::fast_path::Narrow;
use crate::stop::{Result, Stop};
use crate::value::{Cell, Column, Part, part_count, parts_of};

/// The most parts that one value may have.
const VALUE_LIMIT: usize = 1 << 16;
/// The most columns that a wave's frames may have together.
pub(crate) const COLUMN_LIMIT: usize = 1 << 20;

/// A value's columns in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slots {
    pub(crate) ty: Type,
    start: u32,
    count: u32,
}

impl Slots {
    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.count) as usize
    }
}

pub(crate) struct Step<'m> {
    pub(crate) value: Value,
    pub(crate) inst: &'m Inst,
    /// For a buffer atomic, the instruction that does the same to its word.
    atomic: Option<Box<Op>>,
    /// Its index in the table of source lines.
    pub(crate) site: u32,
    pub(crate) result: Slots,
    pub(crate) args: SmallVec<[Slots; 3]>,
    pub(crate) is_used: bool,
    /// Whether it is an atomic read whose result is used.
    pub(crate) may_poll: bool,
    /// Whether it is in a loop. If not, a frame runs it at most once.
    pub(crate) repeats: bool,
    pub(crate) narrow: Option<Narrow>,
    pub(crate) facts: Option<&'m ValueAttributes>,
    pub(crate) access_facts: Option<&'m AccessFacts>,
    /// The arguments that the call makes promises of, as (to, from): `args` names checked copies of them.
    pub(crate) promised: Vec<(Slots, Slots, &'m ValueAttributes)>,
    /// The parts of what it loads or stores.
    pub(crate) layout: Option<Rc<[Part]>>,
    pub(crate) license: Option<Box<License>>,
    pub(crate) rewriting: Rewriting,
    /// The elements in whose sum an operand cancels, each with what is left of the sum.
    pub(crate) cancellations: Vec<(usize, Sum<usize>)>,
    /// Set if it runs in whole-wave mode.
    pub(crate) whole_wave: Option<Box<whole_wave::WholeWave>>,
}

impl Step<'_> {
    /// Its operation, with a buffer atomic as the relaxed atomic of the agent that it is.
    #[inline]
    pub(crate) fn op(&self) -> &Op {
        self.atomic.as_deref().unwrap_or(&self.inst.op)
    }
}

fn buffer_atomic(inst: &Inst) -> Option<Op> {
    let Op::Intrinsic(intrinsic) = inst.op else { return None };
    let atomic = Some(Atomicity::new(Ordering::Monotonic, SyncScope::Agent));
    let access = Access { atomic, ..Access::plain(inst.ty.store_size()) };
    match intrinsic.buffer_access()?.action {
        BufferAction::Update(op) => Some(Op::AtomicRmw(op, access)),
        BufferAction::CompareSwap => Some(Op::CmpXchg { access, failure: Ordering::Monotonic, weak: false }),
        _ => None,
    }
}

pub(crate) struct Edge {
    /// A position in [`Plan::blocks`].
    pub(crate) target: usize,
    /// The PHIs' columns as (to, from), to be copied in this order.
    pub(crate) copies: Vec<(usize, usize)>,
}

pub(crate) struct PlannedBlock<'m> {
    /// `None` for the block that gathers a loop's back edges.
    pub(crate) source: Option<Block>,
    pub(crate) phis: Vec<Step<'m>>,
    pub(crate) steps: Vec<Step<'m>>,
    /// The terminator's index in the table of source lines.
    pub(crate) site: u32,
    pub(crate) operand: Option<Slots>,
    /// One for each of the terminator's successors.
    pub(crate) edges: Vec<Rc<Edge>>,
}

pub(crate) struct Plan<'m> {
    pub(crate) id: FunctionId,
    pub(crate) function: &'m Function,
    pub(crate) blocks: Vec<PlannedBlock<'m>>,
    pub(crate) params: Vec<Slots>,
    /// Where the lanes leave what they return.
    pub(crate) result: Slots,
    pub(crate) bases: SecondaryMap<Value, Base>,
    /// See [`origin::quiet_params`].
    pub(crate) quiet_params: Vec<bool>,
    pub(crate) has_no_alias: bool,
    pub(crate) has_calls: bool,
    /// The allocas that `llvm.lifetime.start` names, which are dead until then.
    pub(crate) started: FxHashSet<Value>,
    /// The inputs that the function promises not to use.
    pub(crate) renounced: Inputs,
    /// The function's first line in the table of source lines.
    pub(crate) site: u32,
    pub(crate) column_count: usize,
    constants: Vec<(usize, Cell)>,
}

struct Planner<'a, 'm> {
    id: FunctionId,
    function: &'m Function,
    variables: &'a Variables,
    sites: &'a mut Vec<(FunctionId, u32)>,
    slots: SecondaryMap<Value, Option<Slots>>,
    column_count: usize,
    constants: Vec<(usize, Cell)>,
    layouts: FxHashMap<Type, Rc<[Part]>>,
}

impl<'m> Plan<'m> {
    pub(crate) fn new(
        module: &'m Module,
        id: FunctionId,
        variables: &Variables,
        products: &Products,
        exposure: &Exposure,
        sites: &mut Vec<(FunctionId, u32)>,
    ) -> Result<Self> {
        let function = &module.functions[id];
        if let Some(unsupported) = &function.unsupported {
            return Err(Stop::Unsupported(format!("{} (line {})", unsupported.construct, unsupported.line)));
        }
        if !function.has_body() {
            return Err(Stop::Unsupported(format!("the body of @{}", function.name)));
        }
        let (mut slots, layouts) = (SecondaryMap::new(), FxHashMap::default());
        slots.resize(function.value_count());
        sites.reserve(function.value_count());
        let constants = Vec::with_capacity(function.value_count() / 2);
        let mut planner = Planner { id, function, variables, sites, slots, column_count: 0, constants, layouts };
        let first_line = function.insts().next().map_or(0, |(_, value)| function.lines[value]);
        let site = planner.site(first_line);
        let params = function.params.iter().map(|param| planner.slots(param.value)).collect::<Result<_>>()?;
        let result = planner.reserve(function.result)?;
        let loops = Loops::new(&Cfg::new(function));
        let mut blocks = planner.blocks(&loops)?;
        mark_used(function, &mut blocks);
        exposure.mark(id, &mut blocks);
        license::grant(&mut planner, &mut blocks, products)?;
        whole_wave::mark(&mut planner, &mut blocks)?;
        cancellation::mark(&mut planner, &mut blocks)?;
        let bases = origin::bases(function, loops.order());
        let quiet_params = origin::quiet_params(function, &blocks, &bases);
        let Planner { column_count, constants, .. } = planner;
        let has_no_alias = function.params.iter().any(|param| param.attributes.no_alias);
        let insts = || blocks.iter().flat_map(|block| &block.steps).map(|step| step.inst);
        let has_calls = insts().any(|inst| matches!(inst.op, Op::Call(_)));
        let starts = insts().filter(|inst| inst.op == Op::Intrinsic(Intrinsic::LifetimeStart));
        let started = starts.map(|inst| inst.args[0]).collect();
        Ok(Self {
            id,
            function,
            blocks,
            params,
            result,
            bases,
            quiet_params,
            has_no_alias,
            has_calls,
            started,
            renounced: Inputs::renounced_by(function),
            site,
            column_count,
            constants,
        })
    }

    /// The columns of a frame, with the constants in place.
    pub(crate) fn new_columns(&self) -> Vec<Column> {
        let mut columns = Vec::new();
        columns.resize_with(self.column_count, Column::default);
        self.constants.iter().for_each(|&(index, cell)| columns[index].fill(cell));
        columns
    }
}

fn mark_used(function: &Function, blocks: &mut [PlannedBlock<'_>]) {
    let mut used = SecondaryMap::<Value, bool>::new();
    used.resize(function.value_count());
    function.operands().for_each(|value| used[value] = true);
    for step in blocks.iter_mut().flat_map(|block| &mut block.steps) {
        step.is_used = used[step.value];
        step.may_poll = step.is_used && step.op().access().is_some_and(|access| access.atomic.is_some());
    }
}

impl<'m> Planner<'_, 'm> {
    fn site(&mut self, line: u32) -> u32 {
        self.sites.push((self.id, line));
        self.sites.len() as u32 - 1
    }

    fn reserve(&mut self, ty: Type) -> Result<Slots> {
        let (start, count) = (self.column_count, part_count(ty));
        if count > VALUE_LIMIT || start + count > COLUMN_LIMIT {
            return Err(Stop::Unsupported(format!("room for the values of @{}", self.function.name)));
        }
        self.column_count += count;
        Ok(Slots { ty, start: start as u32, count: count as u32 })
    }

    fn slots(&mut self, value: Value) -> Result<Slots> {
        if let Some(slots) = self.slots[value] {
            return Ok(slots);
        }
        let slots = self.reserve(self.function[value].ty)?;
        match self.function.as_constant(value) {
            Some(Constant::Bits(bits)) => {
                self.constants.extend(slots.range().enumerate().map(|(word, at)| (at, Cell::Fixed(bits.word(word)))));
            }
            Some(other) => self.constants.extend(slots.range().zip(constants::cells(slots.ty, other, self.variables)?)),
            None => {}
        }
        self.slots[value] = Some(slots);
        Ok(slots)
    }

    fn blocks(&mut self, loops: &Loops) -> Result<Vec<PlannedBlock<'m>>> {
        // Each block in order, and after a loop's last block its header again, for the back edges.
        let mut order = Vec::new();
        let mut positions = SecondaryMap::<Block, [usize; 2]>::new();
        for &block in loops.order() {
            let around = std::iter::successors(loops.innermost(block), |&inner| loops.parent(inner));
            let ended = around.take_while(|&of| loops.blocks(of).last() == Some(&block));
            for (block, again) in [(block, false)].into_iter().chain(ended.map(|of| (loops.header(of), true))) {
                positions[block][usize::from(again)] = order.len();
                order.push((block, again));
            }
        }
        let mut edges = self.edges(loops.order(), &positions)?;
        let function = self.function;
        let plan = |(block, again): (Block, bool)| {
            let data = &function[block];
            let (phis, steps) = Default::default();
            let mut planned = PlannedBlock { source: None, phis, steps, site: 0, operand: None, edges: Vec::new() };
            if again {
                planned.edges.push(Rc::new(Edge { target: positions[block][0], copies: Vec::new() }));
                return Ok(planned);
            }
            let repeats = loops.innermost(block).is_some();
            planned.phis = self.steps(&data.phis, true)?;
            planned.steps = self.steps(&data.insts, repeats)?;
            planned.operand = data.terminator.operand().map(|value| self.slots(value)).transpose()?;
            planned.edges = std::mem::take(&mut edges[block]);
            Ok(PlannedBlock { source: Some(block), site: self.site(data.terminator_line), ..planned })
        };
        order.into_iter().map(plan).collect()
    }

    fn edges(
        &mut self,
        order: &[Block],
        positions: &SecondaryMap<Block, [usize; 2]>,
    ) -> Result<SecondaryMap<Block, Vec<Rc<Edge>>>> {
        let function = self.function;
        let mut copies = FxHashMap::<(Block, Block), [Vec<(usize, usize)>; 3]>::default();
        for &block in order {
            let phis: rustc_hash::FxHashSet<Value> = function[block].phis.iter().copied().collect();
            for &phi in &function[block].phis {
                let (to, mut spare) = (self.slots(phi)?, None);
                for (predecessor, value) in function[phi].incoming().filter(|&(_, value)| value != phi) {
                    let [saves, direct, restores] = copies.entry((predecessor, block)).or_default();
                    let from = self.slots(value)?.range();
                    // PHIs read at once, so one that feeds another is saved first.
                    if phis.contains(&value) {
                        let spare = *spare.insert(spare.map_or_else(|| self.reserve(to.ty), Ok)?);
                        saves.extend(spare.range().zip(from));
                        restores.extend(to.range().zip(spare.range()));
                    } else {
                        direct.extend(to.range().zip(from));
                    }
                }
            }
        }
        let mut edges = SecondaryMap::<Block, Vec<Rc<Edge>>>::new();
        for &from in order {
            let mut by_target = FxHashMap::default();
            let edge = |to: Block| {
                let target = positions[to][usize::from(positions[to][0] <= positions[from][0])];
                let new = || Rc::new(Edge { target, copies: copies.remove(&(from, to)).unwrap_or_default().concat() });
                by_target.entry(to).or_insert_with(new).clone()
            };
            edges[from] = Terminator::successors(&function[from].terminator).into_iter().map(edge).collect();
        }
        Ok(edges)
    }

    fn steps(&mut self, values: &[Value], repeats: bool) -> Result<Vec<Step<'m>>> {
        let mut steps = Vec::with_capacity(values.len());
        for &value in values {
            steps.push(self.step(value, repeats)?);
        }
        Ok(steps)
    }

    #[inline(always)]
    fn step(&mut self, value: Value, repeats: bool) -> Result<Step<'m>> {
        let (function, inst) = (self.function, &self.function[value]);
        let read = if matches!(inst.op, Op::Phi(_)) { &[] } else { &inst.args[..] };
        let mut args = SmallVec::<[Slots; 3]>::new();
        for &arg in read {
            args.push(self.slots(arg)?);
        }
        let mut promised = Vec::new();
        for (arg, promises) in args.iter_mut().zip(function.argument_facts.get(&value).into_iter().flatten()) {
            let copy = self.reserve(arg.ty)?;
            promised.push((copy, std::mem::replace(arg, copy), promises));
        }
        let result = self.slots(value)?;
        let atomic = buffer_atomic(inst).map(Box::new);
        let accessed = inst.op.access().map(|_| args.get(1).unwrap_or(&result).ty).or(atomic.as_ref().map(|_| inst.ty));
        let layout = accessed.map(|ty| self.layouts.entry(ty).or_insert_with(|| parts_of(ty)[..].into()).clone());
        let (site, facts) = (self.site(function.lines[value]), function.facts.get(&value));
        let access_facts = function.access_facts.get(&value);
        Ok(Step {
            narrow: args.first().and_then(|first| Narrow::of(&inst.op, first.ty, result.ty)),
            value,
            inst,
            atomic,
            site,
            result,
            args,
            is_used: true,
            may_poll: false,
            repeats,
            facts: facts.or(access_facts.and_then(|facts| facts.assumed.as_deref())),
            access_facts,
            promised,
            layout,
            license: None,
            rewriting: Rewriting::default(),
            cancellations: Vec::new(),
            whole_wave: None,
        })
    }
}
