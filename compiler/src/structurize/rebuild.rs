//! Writes a function's blocks anew, in the order of its [`Nesting`].
//!
//! A divergent branch takes as its arms the subtrees that only it leads to, and joins all that leaves them. A block
//! that only some lanes of an edge are bound for becomes, with its subtree, the one arm of a new branch on their flag.
//! A loop whose lanes do not all go round again is left on such a flag too. Uniform edges pass all this by.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavediff_ir::{Block, Builder, Function, Inst, Loop, Op, Terminator, Value};

use super::edges::{Edge, Flag, Output, Route, Routes};
use super::nesting::Nesting;
use super::tidy::{self, Aliases};

/// A branch that was taken to be uniform, by the block that it ends.
pub(super) struct Kept {
    pub(super) before: Block,
    pub(super) after: Block,
}

/// Structures a reducible function without `switch`. If any branch is divergent, every block reaches the only `ret`.
pub(super) fn rebuild(function: &mut Function, divergent: &SecondaryMap<Block, bool>, wrong_input: bool) -> Vec<Kept> {
    let (entry, first_new) = (function.entry(), function.value_count());
    let mut builder = Rebuilder {
        nesting: Nesting::new(function),
        out: Output::new(function, wrong_input),
        divergent,
        tasks: Vec::new(),
        edges: Vec::new(),
        waiting: SecondaryMap::new(),
        aliases: Aliases::default(),
        exits: SecondaryMap::new(),
        kept: Vec::new(),
    };
    let block = builder.out.append();
    builder.fill(entry, block);
    while let Some(task) = builder.tasks.pop() {
        match task {
            Task::Enter(block) => builder.enter(block),
            Task::CloseThen(fork, arm) => builder.close_then(fork, arm),
            Task::CloseOtherwise(fork, then) => builder.close_otherwise(fork, then),
            Task::CloseLoop { of, header, first_edge } => builder.close_loop(of, header, first_edge),
        }
    }
    let Rebuilder { out: Output { layout, .. }, aliases, exits, kept, .. } = builder;
    function.layout = layout;
    tidy::tidy(function, aliases, &exits, first_new);
    kept
}

enum Task {
    /// Place this block of the input and its subtree.
    Enter(Block),
    /// With the arm that comes next.
    CloseThen(Fork, Arm),
    /// With what has left the first arm.
    CloseOtherwise(Fork, Edge),
    CloseLoop {
        of: Loop,
        header: Block,
        first_edge: usize,
    },
}

/// A divergent branch whose join is not placed yet.
struct Fork {
    condition: Value,
    /// The edges from this number on start in the current arm.
    first_edge: usize,
    /// Under a branch on a flag, the edge that holds the other lanes' routes. Those that the arm does not add to need
    /// no PHI, so they cost nothing however many branches they wait through.
    bypass: Option<usize>,
}

struct Arm {
    block: Block,
    routes: Routes,
    /// The block of the input whose subtree fills the arm.
    body: Option<Block>,
}

struct Rebuilder<'a> {
    nesting: Nesting,
    out: Output<'a>,
    divergent: &'a SecondaryMap<Block, bool>,
    /// What is left to do, last first.
    tasks: Vec<Task>,
    edges: Vec<Option<Edge>>,
    /// The numbers of the edges with a route to each block. Some may be stale.
    waiting: SecondaryMap<Block, Vec<usize>>,
    aliases: Aliases,
    /// The header that belongs to each exit of a divergently left loop.
    exits: SecondaryMap<Block, Option<Block>>,
    kept: Vec<Kept>,
}

impl Rebuilder<'_> {
    fn route(&mut self, from: Block, to: Block, flag: Flag) -> (Block, Route) {
        let mut cargo = self.nesting.cargo.remove(&(from, to)).unwrap_or_default();
        cargo.iter_mut().for_each(|value| *value = self.aliases.resolve(*value));
        (to, Route { flag, cargo })
    }

    /// The routes of an edge whose lanes all go one way.
    fn only_route(&mut self, from: Block, to: Block) -> Routes {
        Routes::from([self.route(from, to, self.out.always)])
    }

    fn add_edge(&mut self, edge: Edge) -> usize {
        let number = self.edges.len();
        edge.routes.keys().for_each(|&target| self.waiting[target].push(number));
        self.edges.push(Some(edge));
        number
    }

    fn take_edge(&mut self, number: usize) -> Option<Edge> {
        let mut edge = self.edges[number].take()?;
        if edge.routes.len() == 1 {
            edge.routes.values_mut().for_each(|route| route.flag = self.out.always);
        }
        Some(edge)
    }

    /// Takes the edges with a route to `target`, and gives the number of the last.
    fn take_edges_to(&mut self, target: Block) -> (Vec<Edge>, usize) {
        let (mut edges, mut last) = (Vec::new(), 0);
        for number in std::mem::take(&mut self.waiting[target]) {
            if matches!(self.edges.get(number), Some(Some(edge)) if edge.routes.contains_key(&target)) {
                edges.extend(self.take_edge(number));
                last = number;
            }
        }
        (edges, last)
    }

    fn take_edges_from(&mut self, first: usize) -> Vec<Edge> {
        let edges = (first..self.edges.len()).filter_map(|number| self.take_edge(number)).collect();
        self.edges.truncate(first);
        edges
    }

    fn enter(&mut self, block: Block) {
        let (edges, last) = self.take_edges_to(block);
        let is_registered = edges.len() == 1;
        let mut edge = self.out.merge(edges);
        let route = edge.routes.remove(&block).expect("each block's predecessors are placed before it");
        if edge.routes.is_empty() {
            return self.arrive(block, edge.block, &route.cargo);
        }
        let (from, flag) = (edge.block, route.flag);
        let bypass = if is_registered {
            self.edges[last] = Some(edge);
            last
        } else {
            self.add_edge(edge)
        };
        let routes = Routes::from([(block, Route { flag: self.out.always, ..route })]);
        self.fork(from, flag.value, flag.order((routes, Some(block)), (Routes::new(), None)), Some(bypass));
    }

    /// Continues in `current`, whose lanes are all bound for `block`.
    fn arrive(&mut self, block: Block, current: Block, cargo: &[Value]) {
        let phis = std::mem::take(&mut self.out.function[block].phis);
        let (inputs, escaped) = cargo.split_at(phis.len());
        for (&stand_in, &value) in self.nesting.stand_ins[block].iter().zip(escaped) {
            self.aliases.set(stand_in, value);
        }
        let Some(of) = self.nesting.loops.headed_by(block) else {
            for (&phi, &value) in phis.iter().zip(inputs) {
                self.aliases.set(phi, value);
            }
            return self.fill(block, current);
        };
        let header = self.out.append();
        self.out.jump(current, header);
        for (&phi, &value) in phis.iter().zip(inputs) {
            let ty = self.out.function[phi].ty;
            self.out.function[phi] = Inst::new(Op::Phi(SmallVec::from_slice(&[current])), ty, &[value]);
        }
        self.out.function[header].phis = phis;
        self.tasks.extend(self.nesting.followers[of].iter().rev().map(|&follower| Task::Enter(follower)));
        self.tasks.push(Task::CloseLoop { of, header, first_edge: self.edges.len() });
        self.fill(block, header);
    }

    /// Moves the instructions of `block` to the end of `current`, and goes on from its terminator.
    fn fill(&mut self, block: Block, current: Block) {
        let mut source = std::mem::take(&mut self.out.function[block]);
        let data = &mut self.out.function[current];
        data.insts.append(&mut source.insts);
        data.name = data.name.take().or(source.name);
        data.terminator_line = source.terminator_line;

        let children = std::mem::take(&mut self.nesting.children[block]);
        let is_divergent = self.divergent[block] && matches!(source.terminator, Terminator::Branch { .. });
        let is_arm = |child: &Block| is_divergent && self.nesting.is_arm[*child];
        let arms: SmallVec<[Block; 2]> = children.iter().copied().filter(is_arm).collect();
        self.tasks.extend(children.iter().rev().filter(|child| !arms.contains(child)).map(|&it| Task::Enter(it)));
        match source.terminator {
            Terminator::Jump(target) => {
                let routes = self.only_route(block, target);
                self.add_edge(Edge { block: current, is_placed: true, routes });
            }
            Terminator::Branch { condition, then, otherwise } if !is_divergent => {
                self.kept.push(Kept { before: block, after: current });
                for (start, target) in self.out.branch(current, condition).into_iter().zip([then, otherwise]) {
                    let routes = self.only_route(block, target);
                    self.add_edge(Edge { block: start, is_placed: false, routes });
                }
            }
            Terminator::Branch { condition, then, otherwise } if arms.is_empty() => {
                let flag = Flag::of(condition);
                let routes = Routes::from([self.route(block, then, flag), self.route(block, otherwise, flag.not())]);
                self.add_edge(Edge { block: current, is_placed: true, routes });
            }
            Terminator::Branch { condition, then, otherwise } => {
                let arm = |target| (self.only_route(block, target), arms.contains(&target).then_some(target));
                let arms = [then, otherwise].map(arm);
                self.fork(current, condition, arms, None);
            }
            last => self.out.function[current].terminator = last,
        }
    }

    fn fork(&mut self, from: Block, condition: Value, arms: [(Routes, Option<Block>); 2], bypass: Option<usize>) {
        let [then, otherwise] = self.out.branch(from, condition);
        let [(routes, body), second] = arms;
        let fork = Fork { condition, first_edge: self.edges.len(), bypass };
        self.tasks.push(Task::CloseThen(fork, Arm { block: otherwise, routes: second.0, body: second.1 }));
        self.open_arm(Arm { block: then, routes, body });
    }

    fn open_arm(&mut self, Arm { block, routes, body }: Arm) {
        self.add_edge(Edge { block, is_placed: false, routes });
        self.tasks.extend(body.map(Task::Enter));
    }

    fn close_arm(&mut self, fork: &Fork) -> Edge {
        let edges = self.take_edges_from(fork.first_edge);
        self.out.merge(edges)
    }

    fn close_then(&mut self, fork: Fork, otherwise: Arm) {
        let then = self.close_arm(&fork);
        self.tasks.push(Task::CloseOtherwise(fork, then));
        self.open_arm(otherwise);
    }

    fn close_otherwise(&mut self, fork: Fork, then: Edge) {
        let mut arms = [then, self.close_arm(&fork)];
        let Some((number, Some(bypass))) = fork.bypass.map(|number| (number, &mut self.edges[number])) else {
            let joined = self.out.join(&arms, Some(fork.condition));
            self.add_edge(joined);
            return;
        };
        let [first, second] = &mut arms;
        let (filled, empty) = if second.routes.is_empty() { (first, second) } else { (second, first) };
        let is_only_route = bypass.routes.len() == 1;
        for &target in filled.routes.keys() {
            match bypass.routes.remove(&target) {
                Some(route) => {
                    let flag = if is_only_route { self.out.always } else { route.flag };
                    empty.routes.insert(target, Route { flag, ..route });
                }
                None => self.waiting[target].push(number),
            }
        }
        let joined = self.out.join(&arms, Some(fork.condition));
        bypass.block = joined.block;
        bypass.routes.extend(joined.routes);
    }

    fn close_loop(&mut self, of: Loop, header: Block, first_edge: usize) {
        let target = self.nesting.loops.header(of);
        let (mut edges, _) = self.take_edges_to(target);
        if edges.iter().any(|edge| edge.routes.len() > 1) {
            edges.extend(self.take_edges_from(first_edge));
        }
        let Edge { block, mut routes, .. } = self.out.merge(edges);
        let again = routes.remove(&target).expect("a loop has an edge back to its header");
        let latch = if routes.is_empty() { block } else { self.leave_loop(header, block, again.flag, routes) };
        self.out.jump(latch, header);
        for (index, value) in again.cargo.into_iter().enumerate() {
            let phi = self.out.function[header].phis[index];
            self.out.function[phi].add_incoming(latch, value);
        }
    }

    /// Ends `exiting` with the loop's only exit, and returns the latch.
    fn leave_loop(&mut self, header: Block, exiting: Block, again: Flag, mut routes: Routes) -> Block {
        let [then, otherwise] = self.out.branch(exiting, again.value);
        let [latch, exit] = again.order(then, otherwise);
        self.out.layout.extend([latch, exit]);
        self.exits[exit] = Some(header);
        let mut builder = Builder::new(self.out.function, exit);
        let mut phis = FxHashMap::default();
        for route in routes.values_mut() {
            for value in route.cargo.iter_mut().chain([&mut route.flag.value]) {
                let input = self.aliases.resolve(*value);
                if builder.function.as_constant(input).is_none() {
                    *value = *phis.entry(input).or_insert_with(|| builder.phi(builder.ty(input), &[(exiting, input)]));
                }
            }
        }
        self.add_edge(Edge { block: exit, is_placed: true, routes });
        latch
    }
}
