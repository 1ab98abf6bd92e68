//! Finds the scalar registers that differ between lanes.
//!
//! SelectionDAG copies vector values to scalar registers and computes on them there. `si-fix-sgpr-copies` then moves
//! all that depends on such a copy to the vector unit. Until then it means that each lane computes on its own value.

use wavediff_isa::{Class, Flags, Opcode, Type};

use crate::op::{Draft, Home, Line, Op, Place, Storage, Value, Virtuals};

pub(crate) fn mark(lines: &mut [Line], virtuals: &mut Virtuals) {
    let (constants, mut has_changed) = (constants(lines, virtuals), true);
    let is_constant =
        |value: Value| matches!(value.place(), Some(Place { home: Home::Virtual(id), .. }) if constants[id]);
    while std::mem::take(&mut has_changed) {
        let mut scc_varies = false;
        for line in lines.iter_mut() {
            let varies = match &mut line.op {
                Op::Draft(draft) => {
                    let flags = draft.op.flags();
                    draft.is_per_lane = needs_scalar(draft, virtuals) || scc_varies && flags.contains(Flags::READS_SCC);
                    scc_varies = if flags.contains(Flags::WRITES_SCC) { draft.is_per_lane } else { scc_varies };
                    draft.is_per_lane
                }
                op @ (Op::Copy { .. } | Op::Extract { .. } | Op::Insert { .. }) => {
                    op.operands().1.iter().any(|&source| virtuals.storage(source).has_rows() && !is_constant(source))
                }
                _ => false,
            };
            for result in varies.then(|| line.op.operands().0).into_iter().flatten() {
                if let Home::Virtual(id) = result.home
                    && virtuals.0[id].storage == Storage::Scalar
                {
                    (virtuals.0[id].storage, has_changed) = (Storage::Varying, true);
                }
            }
        }
    }
}

/// For each virtual register, whether a single move of a constant writes it. `si-fix-sgpr-copies` repeats that move on
/// the scalar unit, so even the lane mask of a loop may start from such a register.
fn constants(lines: &[Line], virtuals: &Virtuals) -> Vec<bool> {
    let mut constants = vec![None; virtuals.0.len()];
    for line in lines {
        let (results, sources) = line.op.operands();
        let is_move = match &line.op {
            Op::Draft(draft) => matches!(draft.op, Opcode::VMovB32 | Opcode::VMovB64),
            op => matches!(op, Op::Copy { .. }),
        };
        for result in results {
            if let Home::Virtual(id) = result.home {
                constants[id] = Some(constants[id].is_none() && is_move && matches!(sources[..], [Value::Constant(_)]));
            }
        }
    }
    constants.into_iter().map(|it| it == Some(true)).collect()
}

/// Whether it has a vector value where only a scalar one fits. The vector ALU takes that of the first lane instead.
fn needs_scalar(draft: &Draft, virtuals: &Virtuals) -> bool {
    let is_scalar = |index: usize| {
        matches!(draft.op.src_class(index), Class::Sgpr | Class::Scalar)
            && draft.op.srcs().get(index) != Some(&Type::Mask)
    };
    !draft.op.format().is_vector_alu()
        && draft.srcs.iter().enumerate().any(|(index, &source)| is_scalar(index) && virtuals.storage(source).has_rows())
}
