//! Finds the scalar registers that differ between lanes.
//!
//! SelectionDAG copies vector values to scalar registers and computes on them there. `si-fix-sgpr-copies` then moves
//! all that depends on such a copy to the vector unit. Until then it means that each lane computes on its own value.

use wavediff_isa::{Class, Flags, Type};

use crate::op::{Draft, Home, Line, Op, Storage, Virtuals};

pub(crate) fn mark(lines: &mut [Line], virtuals: &mut Virtuals) {
    let mut has_changed = true;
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
                    op.operands().1.iter().any(|&source| virtuals.storage(source).has_rows())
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

/// Whether it has a vector value where only a scalar one fits. The vector ALU takes that of the first lane instead.
fn needs_scalar(draft: &Draft, virtuals: &Virtuals) -> bool {
    let is_scalar = |index: usize| {
        matches!(draft.op.src_class(index), Class::Sgpr | Class::Scalar)
            && draft.op.srcs().get(index) != Some(&Type::Mask)
    };
    !draft.op.format().is_vector_alu()
        && draft.srcs.iter().enumerate().any(|(index, &source)| is_scalar(index) && virtuals.storage(source).has_rows())
}
