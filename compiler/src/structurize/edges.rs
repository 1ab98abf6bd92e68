//! Control flow whose destination is not placed yet, and the merging of it.
//!
//! An [`Edge`] is taken by all active lanes or by none. Past the join of a divergent branch, its lanes may be bound
//! for different blocks; each [`Route`] then has a flag that picks its own lanes.

use std::collections::{BTreeMap, BTreeSet};

use wavediff_ir::{BinaryOp, Block, Builder, Constant, Function, Op, Terminator, Type, Value};

/// An `i1` or its negation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Flag {
    pub(super) value: Value,
    pub(super) negated: bool,
}

impl Flag {
    pub(super) fn of(value: Value) -> Self {
        Self { value, negated: false }
    }

    pub(super) fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }

    /// Puts what belongs to the flag's lanes, and to the others, in the order of a branch on its value.
    pub(super) fn order<T>(self, set: T, clear: T) -> [T; 2] {
        if self.negated { [clear, set] } else { [set, clear] }
    }
}

/// The lanes of an edge that are bound for one block, with the values that they bring.
pub(super) struct Route {
    pub(super) flag: Flag,
    pub(super) cargo: Vec<Value>,
}

/// Routes by the block of the input that they lead to.
pub(super) type Routes = BTreeMap<Block, Route>;

/// A block of the output that has no terminator yet.
pub(super) struct Edge {
    pub(super) block: Block,
    /// An edge out of a uniform branch is placed only when it is used, since it may leave loops.
    pub(super) is_placed: bool,
    pub(super) routes: Routes,
}

/// The function being written.
pub(super) struct Output<'a> {
    pub(super) function: &'a mut Function,
    pub(super) layout: Vec<Block>,
    pub(super) always: Flag,
    never: Flag,
    wrong_input: bool,
}

impl<'a> Output<'a> {
    pub(super) fn new(function: &'a mut Function, wrong_input: bool) -> Self {
        let [always, never] = [1, 0].map(|bit| Flag::of(function.splat(Type::I1, bit)));
        Self { function, layout: Vec::new(), always, never, wrong_input }
    }

    /// A new block at the end of the layout.
    pub(super) fn append(&mut self) -> Block {
        let block = self.function.add_block();
        self.layout.push(block);
        block
    }

    pub(super) fn jump(&mut self, from: Block, to: Block) {
        self.function[from].terminator = Terminator::Jump(to);
    }

    /// Ends `from` with a branch to two new blocks, which are not placed yet.
    pub(super) fn branch(&mut self, from: Block, condition: Value) -> [Block; 2] {
        let [then, otherwise] = [(); 2].map(|()| self.function.add_block());
        self.function[from].terminator = Terminator::Branch { condition, then, otherwise };
        [then, otherwise]
    }

    /// One edge for all of `edges`, whose block is the last of the layout.
    pub(super) fn merge(&mut self, mut edges: Vec<Edge>) -> Edge {
        self.layout.extend(edges.iter().filter(|edge| !edge.is_placed).map(|edge| edge.block));
        if edges.len() == 1 && self.layout.last() == Some(&edges[0].block) {
            return Edge { is_placed: true, ..edges.remove(0) };
        }
        self.join(&edges, None)
    }

    /// Leads placed edges to a new block. Two that are the arms of a branch come with its condition.
    pub(super) fn join(&mut self, edges: &[Edge], condition: Option<Value>) -> Edge {
        let block = self.append();
        edges.iter().for_each(|edge| self.jump(edge.block, block));
        let targets: BTreeSet<Block> = edges.iter().flat_map(|edge| edge.routes.keys().copied()).collect();
        let mut routes = Routes::new();
        for target in targets {
            let inputs: Vec<_> = edges.iter().map(|edge| (edge.block, edge.routes.get(&target))).collect();
            let flags = inputs.iter().map(|&(from, route)| (from, route.map_or(self.never, |route| route.flag)));
            let flag = self.join_flags(block, &flags.collect::<Vec<_>>(), condition);
            let sample = inputs.iter().find_map(|input| input.1).map_or(&[][..], |route| &route.cargo);
            let cargo = sample.iter().enumerate().map(|(index, &value)| {
                let poison = self.function.constant(self.function[value].ty, Constant::Poison);
                let inputs = inputs.iter().map(|&(from, route)| (from, route.map_or(poison, |it| it.cargo[index])));
                let mut inputs: Vec<_> = inputs.collect();
                if self.wrong_input && matches!(self.function[value].op, Op::Const(_) | Op::Param(_)) {
                    inputs.iter_mut().for_each(|input| input.1 = value);
                }
                self.phi(block, &inputs)
            });
            routes.insert(target, Route { flag, cargo: cargo.collect() });
        }
        Edge { block, is_placed: true, routes }
    }

    fn join_flags(&mut self, block: Block, inputs: &[(Block, Flag)], condition: Option<Value>) -> Flag {
        if let (Some(condition), &[(_, then), (_, otherwise)]) = (condition, inputs) {
            if (then, otherwise) == (self.always, self.never) {
                return Flag::of(condition);
            } else if (then, otherwise) == (self.never, self.always) {
                return Flag::of(condition).not();
            }
        }
        let variable = inputs.iter().find(|input| input.1 != self.always && input.1 != self.never);
        let negated = variable.is_some_and(|input| input.1.negated);
        let spell = |&(from, flag): &(Block, Flag)| match flag {
            _ if flag.negated == negated => (from, flag.value),
            _ if flag == self.always => (from, self.never.value),
            _ if flag == self.never => (from, self.always.value),
            _ => (from, Builder::new(self.function, from).binary_imm(BinaryOp::Xor, flag.value, 1)),
        };
        let inputs: Vec<_> = inputs.iter().map(spell).collect();
        Flag { value: self.phi(block, &inputs), negated }
    }

    fn phi(&mut self, block: Block, inputs: &[(Block, Value)]) -> Value {
        let first = inputs[0].1;
        if inputs.iter().all(|input| input.1 == first) {
            return first;
        }
        let ty = self.function[first].ty;
        Builder::new(self.function, block).phi(ty, inputs)
    }
}
