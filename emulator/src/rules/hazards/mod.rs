//! The few dependencies that RDNA's hardware does not check, and that code must mend.
//!
//! Each family of them is a [`Model`]: a small state that every instruction changes. Decoding runs the models over all
//! paths of a routine. Only if one of those breaks a rule is the routine marked, and then a wave runs the same models
//! on the path that it takes. So correct code pays nothing at run time. `docs/wait-states.md` has the sources.
//!
//! Rows marked *AMD* are in the manuals, and the chips are those on which llc 22 mends each. A counter such as `va_vdst`
//! stands for `s_waitcnt_depctr`, or on gfx12 `s_wait_alu`, with that field at 0. `s_delay_alu` mends nothing.
//!
//! | first | second | cure | chips |
//! |---|---|---|---|
//! | VMEM or LDS reads an SGPR, EXEC or M0 | a scalar instruction writes it | `vm_vsrc`, any VALU, or a wait on the first one's counter | gfx101x |
//! | SMEM reads an SGPR | VALU writes it | any SALU but a wait or a SOPP, or `lgkmcnt(0)` | gfx101x |
//! | another unit than VALU reads EXEC | VALU writes it | `sa_sdst`, or a VALU with a scalar result | gfx101x |
//! | LDS access, then a branch | VMEM, or the other way round | `s_waitcnt_vscnt null, 0` | gfx101x |
//! | a float atomic in VMEM | `s_denorm_mode` | 3 wait states, any VALU, or any wait | gfx10 |
//! | `v_cmpx` | `v_permlane*` | any VALU; on gfx101x not `v_nop` | gfx101x; from gfx11, *AMD* |
//! | a transcendental writes a VGPR | VALU reads it | `va_vdst`, 6 VALUs or 2 transcendentals | gfx110x |
//! | two VGPRs are written either side of a SALU write of EXEC, with at most 2 VALUs between | VALU reads both | `va_vdst` or 5 VALUs | gfx11, wave64 |
//! | VALU reads a lane mask, which is then written before VALU reads another SGPR | SALU or VALU reads it | `sa_sdst` after SALU's write; `va_sdst` or `va_vcc` after VALU's | gfx11, wave64 |
//! | VALU has ever read an SGPR of a pair, and either is written | SALU or VALU reads it | the same | gfx12, *AMD* |
//! | WMMA writes D | the next WMMA reads it as A, B or index | any VALU | from gfx11, *AMD* |

mod late_reads;
mod paths;
mod recent;
mod rewrites;
mod uses;

use wavediff_isa::{Opcode, Target};

use self::late_reads::LateReads;
use self::recent::Recent;
use self::rewrites::Rewrites;
use self::uses::Sgprs;
use crate::Rule;
use crate::program::{Action, Step};
use crate::stop::{Run, fault};

trait Model: Clone + Default {
    /// Whether the target has any of its hazards.
    fn applies(target: Target) -> bool;

    /// The state at a step to which a wave has come from outside, or through a register.
    fn on_arrival(_steps: &[Step], _index: usize, _target: Target) -> Self {
        Self::default()
    }

    /// Checks the step at `index`, and takes it in.
    fn advance(&mut self, steps: &[Step], index: usize, target: Target) -> Result<(), Breach>;

    /// Makes `self` stand for `other` too, if one state can. Tells whether that has changed it.
    fn merge(&mut self, other: &Self) -> Option<bool>;
}

/// A hazard that the present instruction runs into.
struct Breach {
    row: &'static str,
    first: First,
    cure: Cure,
}

/// The instruction that the cure must follow.
enum First {
    At(usize),
    /// The last that has run of those for which this holds, given these SGPRs.
    Last(fn(&Step, Sgprs, Target) -> bool, Sgprs),
}

enum Cure {
    /// A wait until this counter of ALU instructions is zero.
    AluWait(&'static str),
    Other(&'static str),
}

pub(super) fn mark(steps: &mut [Step], target: Target) {
    if paths::may_break::<Recent>(steps, target)
        || paths::may_break::<Rewrites>(steps, target)
        || paths::may_break::<LateReads>(steps, target)
    {
        steps.iter_mut().for_each(|step| step.hazardous = true);
    }
}

/// The path of a wave through a marked routine, since its last jump through a register.
#[derive(Default)]
pub(super) struct Trail {
    models: Option<Box<(Recent, Rewrites, LateReads)>>,
    /// When each step last ran, by which a fault finds its first instruction.
    times: Vec<u64>,
    now: u64,
}

impl Trail {
    pub(super) fn clear(&mut self) {
        self.models = None;
    }

    pub(super) fn advance(&mut self, steps: &[Step], index: usize, target: Target) -> Run {
        if matches!(steps[index].action, Action::Stop(_) | Action::End) {
            return Ok(());
        }
        let (recent, rewrites, late_reads) = &mut **self.models.get_or_insert_with(|| {
            self.times.resize(self.times.len().max(steps.len()), 0);
            Box::new((Recent::default(), Rewrites::on_arrival(steps, index, target), LateReads::default()))
        });
        let result = follow(recent, steps, index, target)
            .and_then(|()| follow(rewrites, steps, index, target))
            .and_then(|()| follow(late_reads, steps, index, target));
        result.or_else(|breach| fault(Rule::Hazard, self.describe(breach, steps, target)))?;
        self.now += 1;
        self.times[index] = self.now;
        Ok(())
    }

    fn describe(&self, Breach { row, first, cure }: Breach, steps: &[Step], target: Target) -> String {
        let first = match first {
            First::At(index) => index,
            First::Last(holds, sgprs) => (0..steps.len())
                .filter(|&index| holds(&steps[index], sgprs, target))
                .max_by_key(|&index| self.times[index])
                .expect("a model's state comes from the steps that have run"),
        };
        let cure = match cure {
            Cure::AluWait(counter) => format!("`{} depctr_{counter}(0)`", Opcode::SWaitcntDepctr.mnemonic(target.chip)),
            Cure::Other(text) => text.into(),
        };
        format!("no {cure} follows `{}` ({row})", steps[first].inst.display(target))
    }
}

fn follow<M: Model>(model: &mut M, steps: &[Step], index: usize, target: Target) -> Result<(), Breach> {
    if M::applies(target) { model.advance(steps, index, target) } else { Ok(()) }
}

/// Adds `other` to a set of bits, and tells whether it has grown.
fn grow<T: Copy + PartialEq + std::ops::BitOr<Output = T>>(set: &mut T, other: T) -> bool {
    std::mem::replace(set, *set | other) != *set
}
