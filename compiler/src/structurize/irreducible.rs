//! Gives each loop one entry.
//!
//! A loop with several entries gets a new header, which receives the edges from outside and those back to the old
//! header, and switches to the entry that they were bound for. Loops nest as before, so lanes meet as before.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use wavediff_ir::{Bits, Block, Builder, Cfg, Function, Inst, Loop, Loops, Op, Terminator, Type, Value};

/// Returns whether any loop had several entries.
pub(super) fn give_loops_one_entry(function: &mut Function, cfg: &Cfg, loops: &Loops) -> bool {
    let is_irreducible = |of: &Loop| loops.entries(*of).len() > 1;
    if !loops.iter().any(|of| is_irreducible(&of)) {
        return false;
    }
    let mut incoming: SecondaryMap<Loop, Vec<(Block, Block)>> = SecondaryMap::new();
    for &from in cfg.reverse_post_order() {
        for &to in cfg.successors(from) {
            let entered = around(loops, to).take_while(|&of| !loops.contains(of, from)).last();
            if let Some(of) = entered.or(loops.headed_by(to)) {
                incoming[of].push((from, to));
            }
        }
    }
    let mut detours = FxHashMap::default();
    for outer in loops.iter().rev().filter(is_irreducible) {
        let edges = std::mem::take(&mut incoming[outer]);
        for (from, to) in add_header(function, &edges, loops.entries(outer), &mut detours) {
            if let Some(inner) = around(loops, to).take_while(|&of| of != outer).last() {
                incoming[inner].push((from, to));
            }
        }
    }
    for from in function.layout.clone() {
        function[from].terminator.map_successors(|to| detours.get(&(from, to)).copied().unwrap_or(to));
    }
    true
}

/// The loops that contain `block`, innermost first.
fn around(loops: &Loops, block: Block) -> impl Iterator<Item = Loop> {
    std::iter::successors(loops.innermost(block), |&of| loops.parent(of))
}

/// Records a detour through a new header for each of `edges`, and returns the new edges to the entries.
fn add_header(
    function: &mut Function,
    edges: &[(Block, Block)],
    entries: &[Block],
    detours: &mut FxHashMap<(Block, Block), Block>,
) -> Vec<(Block, Block)> {
    let header = function.add_block();
    let ty = if entries.len() == 2 { Type::I1 } else { Type::I32 };
    let numbers: FxHashMap<Block, i128> = entries.iter().copied().zip(0..).collect();
    let mut choices = Vec::new();
    for &(from, to) in edges {
        let detour = add_jump(function, header);
        detours.insert((from, to), detour);
        choices.push((detour, function.splat(ty, numbers[&to])));
    }
    let choice = Builder::new(function, header).phi(ty, &choices);

    let mut cases = Vec::new();
    for (number, &entry) in (0u64..).zip(entries) {
        let case = add_jump(function, entry);
        cases.push((Bits::from(number), case));
        for phi in function[entry].phis.clone() {
            let ty = function[phi].ty;
            let mut rest = Inst::new(Op::Phi(Default::default()), ty, &[]);
            let mut moved: FxHashMap<Block, Value> = FxHashMap::default();
            for (from, value) in function[phi].incoming() {
                match detours.get(&(from, entry)) {
                    Some(&detour) => drop(moved.insert(detour, value)),
                    None => rest.add_incoming(from, value),
                }
            }
            let mut builder = Builder::new(function, header);
            let poison = builder.poison(ty);
            let input = |&(detour, _): &(Block, Value)| (detour, moved.get(&detour).copied().unwrap_or(poison));
            rest.add_incoming(case, builder.phi(ty, &choices.iter().map(input).collect::<Vec<_>>()));
            function[phi] = rest;
        }
    }
    let edges = cases.iter().map(|case| case.1).zip(entries.iter().copied()).collect();
    let default = cases.remove(0).1;
    function[header].terminator = Terminator::Switch { value: choice, cases, default };
    edges
}

fn add_jump(function: &mut Function, target: Block) -> Block {
    let block = function.add_block();
    function[block].terminator = Terminator::Jump(target);
    block
}
