//! Gives a function one `ret` that every block can reach, so that each arm of a branch has a way to its join.

use cranelift_entity::SecondaryMap;
use wavediff_ir::{Block, Builder, Cfg, Function, Op, Terminator, Type};

use crate::analysis::{Analyses, Preserved};

/// `unreachable` returns poison instead, and an endless loop gets an exit that is never taken.
pub(super) fn unify(function: &mut Function, analyses: &mut Analyses) {
    let cfg = analyses.cfg(function);
    let (last, endless): (Vec<Block>, Vec<Block>) =
        last_blocks(&cfg).into_iter().partition(|&block| cfg.successors(block).is_empty());
    if endless.is_empty() && matches!(last[..], [only] if function[only].terminator != Terminator::Unreachable) {
        return;
    }
    analyses.keep_only(Preserved::empty());
    let (exit, ty) = (function.add_block(), function.result);
    let mut inputs = Vec::new();
    for block in last {
        let terminator = std::mem::replace(&mut function[block].terminator, Terminator::Jump(exit));
        inputs.push((block, terminator.operand()));
    }
    for block in endless {
        let then = function.add_block();
        let condition = function.splat(Type::I1, 1);
        let branch = Terminator::Branch { condition, then, otherwise: exit };
        function[then].terminator = std::mem::replace(&mut function[block].terminator, branch);
        for &successor in cfg.successors(block) {
            for phi in function[successor].phis.clone() {
                let Op::Phi(sources) = &mut function[phi].op else { continue };
                sources.iter_mut().filter(|source| **source == block).for_each(|source| *source = then);
            }
        }
        inputs.push((block, None));
    }
    let mut builder = Builder::new(function, exit);
    let result = (ty != Type::Void).then(|| {
        let poison = builder.poison(ty);
        let inputs: Vec<_> = inputs.iter().map(|&(block, value)| (block, value.unwrap_or(poison))).collect();
        builder.phi(ty, &inputs)
    });
    builder.terminate(Terminator::Return(result));
}

/// The blocks without successors, and enough others that every block reaches one.
fn last_blocks(cfg: &Cfg) -> Vec<Block> {
    let backwards = cfg.reverse_post_order().iter().rev().copied();
    let mut covered: SecondaryMap<Block, bool> = SecondaryMap::new();
    covered.resize(cfg.reverse_post_order().len());
    let mut last = Vec::new();
    for block in backwards.clone().filter(|&block| cfg.successors(block).is_empty()).chain(backwards) {
        if covered[block] {
            continue;
        }
        last.push(block);
        let mut pending = vec![block];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut covered[block], true) {
                pending.extend(cfg.predecessors(block));
            }
        }
    }
    last
}
