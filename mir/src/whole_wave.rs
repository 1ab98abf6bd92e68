//! Whole-wave mode before `si-wqm` spells it out: all that a `STRICT_WWM` rests on runs with every lane active.

use rustc_hash::FxHashSet;
use wavediff_isa::{Flags, Target};

use crate::op::{Home, Line, Op, Place, Unknown};

/// Marks the lines behind some uses. `starts` has the first line of each block.
pub(crate) fn mark(lines: &mut [Line], starts: &[usize], uses: &[usize], target: Target) -> Result<(), Unknown> {
    let (mut pending, mut seen) = (uses.to_vec(), FxHashSet::default());
    while let Some(user) = pending.pop() {
        for place in reads(&lines[user].op, target) {
            for dword in (0..place.dwords).filter_map(|index| Place { half: None, ..place }.part(index, 1)) {
                let start = starts[starts.partition_point(|&start| start <= user) - 1];
                if let Some(writer) = writer(lines, start..user, dword)? {
                    lines[writer].is_whole_wave |= !matches!(lines[writer].op, Op::SetInactive { .. });
                    pending.extend(seen.insert(writer).then_some(writer));
                }
            }
        }
    }
    Ok(())
}

/// The virtual registers whose inactive lanes an operation would read.
fn reads(op: &Op, target: Target) -> Vec<Place> {
    let (results, mut sources) = op.operands();
    match op {
        Op::SetInactive { inactive, .. } => sources = [*inactive][..].into(),
        Op::Draft(draft) => {
            let keeps = draft.op.flags().contains(Flags::READS_DST) || target.keeps_other_half(draft.op);
            sources.extend(results.into_iter().filter(|_| keeps || draft.encoding.is_dpp()).map(Into::into));
        }
        _ => {}
    }
    sources.into_iter().filter_map(|it| it.place()).filter(|it| matches!(it.home, Home::Virtual(_))).collect()
}

/// The line that gives a dword its value: the last in the block so far, or else the only one in another block.
fn writer(lines: &[Line], before: std::ops::Range<usize>, dword: Place) -> Result<Option<usize>, Unknown> {
    let writes = |&index: &usize| lines[index].op.operands().0.iter().any(|result| result.overlaps(dword));
    if let Some(last) = before.clone().rfind(writes) {
        return Ok(Some(last));
    }
    let block = lines[before.end].origin.0;
    let mut others = (0..lines.len()).filter(|&index| lines[index].origin.0 != block).filter(writes);
    let last = others.next_back();
    match others.all(|other| last.is_some_and(|last| lines[last].origin.0 == lines[other].origin.0)) {
        true => Ok(last),
        false => Err("a whole-wave value comes from several blocks".into()),
    }
}
