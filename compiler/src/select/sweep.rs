//! Removes the instructions and PHIs whose results nothing needs.

use wavediff_isa::{Branch, Flags};

use crate::mir::{Block, Def, Function, Inst, Op, Temp, Terminator, Use};
use crate::tables::table;

#[derive(Clone, Copy)]
enum Site {
    Phi(Block, usize),
    Inst(Block, usize),
}

fn flags(inst: &Inst) -> Flags {
    match inst.op {
        Op::Machine(opcode, _) | Op::Tied(opcode, _) => opcode.flags(),
        _ => Flags::empty(),
    }
}

/// The last of the instructions that writes SCC.
fn scc_writer(block: Block, insts: &[Inst]) -> Option<Site> {
    insts.iter().rposition(|inst| flags(inst).contains(Flags::WRITES_SCC)).map(|index| Site::Inst(block, index))
}

pub(super) fn sweep(function: &mut Function, required: &[(Block, usize)]) {
    let mut definitions = table::<Temp, Option<Site>>(function.temps.len());
    let mut pending: Vec<Site> = required.iter().map(|&(block, index)| Site::Inst(block, index)).collect();
    // From each block's start on, whether each PHI and then each instruction is needed.
    let (mut starts, mut count) = (table::<Block, usize>(function.blocks.len()), 0);
    for (block, data) in &function.blocks {
        (starts[block], count) = (count, count + data.phis.len() + data.insts.len());
        for (index, phi) in data.phis.iter().enumerate() {
            definitions[phi.def] = Some(Site::Phi(block, index));
        }
        for (index, inst) in data.insts.iter().enumerate() {
            for def in &inst.defs {
                if let Def::Temp(temp) | Def::Pinned(temp, _) = *def {
                    definitions[temp] = Some(Site::Inst(block, index));
                }
            }
        }
        if let Terminator::Branch { condition: Branch::SccZero | Branch::SccNonZero, .. } = data.terminator {
            pending.extend(scc_writer(block, &data.insts));
        }
    }
    let mut needed = vec![false; count];
    let definition = |operand: &Use| match operand {
        Use::Slice(slice) | Use::Pinned(slice, _) => definitions[slice.temp],
        Use::Physical(_) | Use::Undefined(_) => None,
    };
    while let Some(site) = pending.pop() {
        match site {
            Site::Phi(block, index) if !std::mem::replace(&mut needed[starts[block] + index], true) => {
                pending.extend(
                    function.blocks[block].phis[index].inputs.iter().filter_map(|(_, input)| definition(input)),
                );
            }
            Site::Inst(block, index)
                if !std::mem::replace(&mut needed[starts[block] + function.blocks[block].phis.len() + index], true) =>
            {
                let insts = &function.blocks[block].insts;
                pending.extend(insts[index].uses.iter().filter_map(definition));
                if flags(&insts[index]).contains(Flags::READS_SCC) {
                    pending.extend(scc_writer(block, &insts[..index]));
                }
            }
            _ => {}
        }
    }
    let mut keep = needed.iter();
    for data in function.blocks.values_mut() {
        data.phis.retain(|_| keep.next() == Some(&true));
        data.insts.retain(|_| keep.next() == Some(&true));
    }
}
