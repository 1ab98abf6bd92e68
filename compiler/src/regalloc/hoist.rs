//! Moves out of innermost loops the copies that put a constant, or a scalar from outside, where an instruction can read
//! it. A copy that a PHI, a tuple, a tie or a fixed register takes stays, since it would only be copied again.

use std::ops::RangeInclusive;

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use wavediff_isa::Operand;

use crate::mir::{Bank, Block, Def, Function, Inst, Op, Temp, Use};

/// The most dwords that move out of one loop. Each takes a register for as long as the loop runs.
const MAX_DWORDS: u8 = 12;

/// Returns whether anything moved.
pub(crate) fn hoist_constants(function: &mut Function) -> bool {
    let loops = innermost_loops(function);
    if loops.is_empty() {
        return false;
    }
    let (homes, copied) = survey(function);
    let Function { blocks, temps, .. } = function;
    let mut changed = false;
    for (preheader, body) in loops {
        let is_fixed = |operand: &Use| match *operand {
            Use::Slice(slice) => temps[slice.temp].bank == Bank::Scalar && homes[slice.temp] <= preheader.index(),
            Use::Physical(operand) => matches!(operand, Operand::Inline(_) | Operand::Literal(_)),
            Use::Pinned(..) | Use::Undefined(_) => false,
        };
        let mut room = MAX_DWORDS;
        let mut moves = |inst: &mut Inst| {
            let (Op::Gather, &[Def::Temp(temp)]) = (inst.op, &inst.defs[..]) else { return false };
            let may_move =
                temps[temp].bank != Bank::WholeWave && !copied.contains(temp) && inst.uses.iter().all(is_fixed);
            may_move && room.checked_sub(temps[temp].size).map(|left| room = left).is_some()
        };
        for block in body.map(Block::new) {
            let moved: Vec<Inst> = blocks[block].insts.extract_if(.., &mut moves).collect();
            changed |= !moved.is_empty();
            blocks[preheader].insts.extend(moved);
        }
    }
    changed
}

/// The preheader and the blocks of each loop that holds neither a loop nor a call.
fn innermost_loops(function: &Function) -> Vec<(Block, RangeInclusive<usize>)> {
    let mut entered_from = SecondaryMap::<Block, Option<Block>>::new();
    let (mut loops, mut last_obstacle) = (Vec::new(), 0);
    for (block, data) in &function.blocks {
        if data.insts.iter().any(|inst| matches!(inst.op, Op::Call(_))) {
            last_obstacle = block.index();
        }
        for &next in data.lane_successors.iter().flatten() {
            if next > block {
                entered_from[next] = Some(block);
            } else if std::mem::replace(&mut last_obstacle, block.index()) < next.index() {
                loops.extend(entered_from[next].map(|preheader| (preheader, next.index()..=block.index())));
            }
        }
    }
    loops
}

/// The number of each temporary's block, and the temporaries that are copied.
fn survey(function: &Function) -> (SecondaryMap<Temp, usize>, EntitySet<Temp>) {
    let (mut homes, mut copied) = (SecondaryMap::with_capacity(function.temps.len()), EntitySet::new());
    let temp =
        |operand: Use| if let Use::Slice(slice) | Use::Pinned(slice, _) = operand { Some(slice.temp) } else { None };
    for (block, data) in &function.blocks {
        for phi in &data.phis {
            homes[phi.def] = block.index();
            copied.extend(phi.inputs.iter().filter_map(|&(_, input)| temp(input)));
        }
        for inst in &data.insts {
            for def in &inst.defs {
                if let Def::Temp(result) | Def::Pinned(result, _) = *def {
                    homes[result] = block.index();
                }
            }
            let copies = |&(position, operand): &(usize, &Use)| {
                inst.op == Op::Gather || inst.is_tied(position) || matches!(operand, Use::Pinned(..))
            };
            copied.extend(inst.uses.iter().enumerate().filter(copies).filter_map(|(_, &operand)| temp(operand)));
        }
    }
    (homes, copied)
}
