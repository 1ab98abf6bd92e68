//! What a loop of one stretch can leave out after its first round.

use wavediff_isa::{Branch, Reg};

use super::op::{Dword, Op, OpKind};
use crate::program::{Action, Step};
use crate::scalar::Control;

/// The operations of each later round, given those of the first. Its waits then have nothing to wait for.
pub(super) fn later_round(ops: &[Op], steps: &[Step], runs_inline: bool) -> Vec<Op> {
    let (&branch, others) = ops.split_last().expect("a loop ends in its branch");
    let step = |op: &Op| &steps[op.step as usize];
    let is_needed = |&(index, op): &(usize, &Op)| match op.kind {
        OpKind::Broadcast => !is_still_in_row(ops, index, steps),
        _ => !matches!(step(op).action, Action::Control(Control::Wait(_))),
    };
    let mut round: Vec<Op> = others.iter().enumerate().filter(is_needed).map(|(_, &op)| op).collect();
    let last = match step(&branch).action {
        Action::Control(Control::Branch(when @ (Branch::SccZero | Branch::SccNonZero))) if runs_inline => {
            let length = step(&branch).target.map_or(0, |first| steps[first].stretch.length);
            let repeat = Op { kind: OpKind::Repeat, repeats_on: when == Branch::SccNonZero, target: length, ..branch };
            match take_compare(&mut round, repeat, steps) {
                Some(repeat) => take_counter(&mut round, repeat, steps).unwrap_or(repeat),
                None => repeat,
            }
        }
        _ => branch,
    };
    round.push(last);
    round[0].reloads = true;
    round
}

/// Whether an operation may change `scalar`. The broadcasts before it share its step, and change nothing.
fn changes(op: &Op, scalar: Dword, steps: &[Step]) -> bool {
    let is_written =
        |sgpr: u8| steps[op.step as usize].writes.iter().any(|reg| reg.overlaps(Reg::sgpr(sgpr.into(), 1)));
    op.kind != OpKind::Broadcast && scalar.sgpr().is_some_and(is_written)
}

/// Whether the broadcast at `index` finds its value in its row, from this round or from the one before.
fn is_still_in_row(ops: &[Op], index: usize, steps: &[Step]) -> bool {
    let Op { rows: [_, row, ..], scalars: [value, _], .. } = ops[index];
    let fills_row = |op: &Op| op.kind == OpKind::Broadcast && op.rows[1] == row;
    let mut backwards = ops[index..].iter().chain(&ops[..index]).rev();
    backwards
        .find(|op| fills_row(op) || changes(op, value, steps))
        .is_some_and(|op| fills_row(op) && op.scalars[0] == value)
}

/// The last operation that is no inline vector one. None of those after it reads SCC, or can fail.
fn last_scalar(round: &[Op], steps: &[Step]) -> Option<usize> {
    round.iter().rposition(|op| op.kind == OpKind::Step || matches!(steps[op.step as usize].action, Action::Scalar(_)))
}

/// Moves the compare that decides `repeat` into it, if it can wait until then.
fn take_compare(round: &mut Vec<Op>, repeat: Op, steps: &[Step]) -> Option<Op> {
    let index = last_scalar(round, steps)?;
    let Op { kind, inverts, scalars, .. } = round[index];
    let kind = match kind {
        OpKind::ScalarLess => OpKind::LessAndRepeat,
        OpKind::ScalarEqual => OpKind::EqualAndRepeat,
        _ => return None,
    };
    if round[index..].iter().any(|op| scalars.iter().any(|&scalar| changes(op, scalar, steps))) {
        return None;
    }
    round.remove(index);
    Some(Op { kind, inverts, scalars, ..repeat })
}

/// Does the same with the addition of a constant to a counter. The compare then overwrites its SCC.
fn take_counter(round: &mut Vec<Op>, repeat: Op, steps: &[Step]) -> Option<Op> {
    let index = last_scalar(round, steps)?;
    let Op { kind, target: counter, scalars: [old, stride], .. } = round[index];
    let counts = matches!(kind, OpKind::ScalarAddSigned | OpKind::ScalarAddUnsigned)
        && old.sgpr() == Some(counter)
        && stride.sgpr().is_none();
    let uses_counter = |op: &Op| {
        let Step { reads, writes, .. } = &steps[op.step as usize];
        reads.iter().chain(writes).any(|reg| reg.overlaps(Reg::sgpr(counter.into(), 1)))
    };
    if !counts || round[index + 1..].iter().any(uses_counter) {
        return None;
    }
    round.remove(index);
    Some(Op { counter, stride: stride.flip, ..repeat })
}
