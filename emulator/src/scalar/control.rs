//! Program control: branches, calls, waits and hints.

use wavediff_isa::{Branch, Chip, Inst, Kind, Opcode, Type, WaitCounts};

use super::{barrier, hardware};
use crate::Rule;
use crate::program::Step;
use crate::stop::{Run, Stop, fault, unsupported};
use crate::wave::{M0, Scalar, Wave};

/// Where a wave goes after an instruction.
pub(crate) enum Flow {
    Next,
    /// To a step of the same routine.
    Branch(usize),
    Jump(u64),
    Barrier,
    /// To the next step, once other waves have had a turn.
    Wait,
    Finish,
}

/// The trap that `llvm.debugtrap` raises, after which the wave goes on.
const DEBUG_TRAP: u16 = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Control {
    Branch(Branch),
    Wait(WaitCounts),
    Other(fn(&mut Wave, &Step, Chip) -> Run<Flow>),
}

impl Control {
    pub(crate) fn of(inst: &Inst, chip: Chip) -> Option<Self> {
        use Opcode::*;
        let op = inst.op;
        if let Kind::Branch(when) = op.kind() {
            return Some(Self::Branch(when));
        }
        Some(Self::Other(match op {
            SSleep | SWakeup | SIcacheInv | SIncperflevel | SDecperflevel | STtracedata => |_, _, _| Ok(Flow::Next),
            SSleepVar | STtracedataImm | SVersion => |_, _, _| Ok(Flow::Next),
            SCodeEnd => |_, _, _| fault(Rule::IllegalInstruction, "it only pads the end of the code".into()),
            SEndpgm => |_, _, _| Ok(Flow::Finish),
            SBarrier => barrier::signal_and_wait,
            SBarrierSignal | SBarrierSignalIsfirst => barrier::signal,
            SBarrierWait => barrier::wait,
            STrap => |_, step, _| {
                if step.inst.mods.simm16 == DEBUG_TRAP { Ok(Flow::Next) } else { Err(Box::new(Stop::Trap)) }
            },
            SWaitcnt | SWaitcntVmcnt | SWaitcntVscnt | SWaitcntExpcnt | SWaitcntLgkmcnt | SWaitIdle | SWaitLoadcnt
            | SWaitStorecnt | SWaitSamplecnt | SWaitBvhcnt | SWaitExpcnt | SWaitDscnt | SWaitKmcnt
            | SWaitLoadcntDscnt | SWaitStorecntDscnt => match WaitCounts::of(chip, inst) {
                Some(counts) => return Some(Self::Wait(counts)),
                None => |_, _, _| unsupported("a wait for a count in an SGPR"),
            },
            SGetpcB64 => |wave, step, _| link(wave, step, Flow::Next),
            SSetpcB64 => |wave, step, _| Ok(Flow::Jump(source(wave, step))),
            SSwappcB64 => |wave, step, _| link(wave, step, Flow::Jump(source(wave, step))),
            SCallB64 => |wave, step, _| link(wave, step, Flow::Jump(step.branch_address())),
            SGetregB32 => hardware::get_register,
            SSetregB32 | SSetregImm32B32 => hardware::set_register,
            SRoundMode => |wave, step, _| hardware::set_mode_field(wave, step, 0),
            SDenormMode => |wave, step, _| hardware::set_mode_field(wave, step, 4),
            SSendmsg => hardware::send_message,
            SSendmsgRtnB32 | SSendmsgRtnB64 => hardware::ask_by_message,
            SSetGprIdxOn => |wave, step, _| {
                wave.indexing = true;
                set_m0(wave, 0xf0ff, source(wave, step) & 0xff | u64::from(step.inst.mods.simm16) << 12)
            },
            SSetGprIdxOff => |wave, _, _| {
                wave.indexing = false;
                Ok(Flow::Next)
            },
            SSetGprIdxIdx => |wave, step, _| set_m0(wave, 0xff, source(wave, step)),
            SSetGprIdxMode => |wave, step, _| set_m0(wave, 0xf000, u64::from(step.inst.mods.simm16) << 12),
            _ => return None,
        }))
    }

    #[inline]
    pub(crate) fn run(self, wave: &mut Wave, step: &Step, chip: Chip) -> Run<Flow> {
        Ok(match (self, step.target) {
            (Self::Other(handler), _) => return handler(wave, step, chip),
            (Self::Wait(counts), _) => {
                complete_wait(wave, counts);
                Flow::Next
            }
            (Self::Branch(when), _) if reads_wrong_vccz(when, wave) => {
                return fault(Rule::StaleVccz, wave.vccz.doubt(wave.vcc()).unwrap_or_default().into());
            }
            (Self::Branch(when), _) if !is_taken(when, wave) => Flow::Next,
            (_, Some(target)) => Flow::Branch(target),
            (_, None) => Flow::Jump(step.branch_address()),
        })
    }
}

/// Whether the hardware may take a branch the other way than VCC says.
#[inline(always)]
pub(crate) fn reads_wrong_vccz(when: Branch, wave: &Wave) -> bool {
    matches!(when, Branch::VccZero | Branch::VccNonZero) && wave.vccz.doubt(wave.vcc()).is_some()
}

#[inline(always)]
pub(crate) fn is_taken(when: Branch, wave: &Wave) -> bool {
    match when {
        Branch::Always => true,
        Branch::SccZero => !wave.scc,
        Branch::SccNonZero => wave.scc,
        Branch::VccZero => wave.vcc().is_empty(),
        Branch::VccNonZero => !wave.vcc().is_empty(),
        Branch::ExecZero => wave.exec().is_empty(),
        Branch::ExecNonZero => !wave.exec().is_empty(),
    }
}

#[inline(never)]
pub(crate) fn complete_wait(wave: &mut Wave, counts: WaitCounts) {
    wave.outstanding.wait(counts);
    if counts.lgkm == Some(0) {
        wave.vccz.note_scalar_loads_done();
    }
}

fn source(wave: &Wave, step: &Step) -> u64 {
    wave.read(Scalar::of(step.inst.srcs[0], step.inst.op.srcs()[0]))
}

/// Writes the address of the next instruction.
fn link(wave: &mut Wave, step: &Step, flow: Flow) -> Run<Flow> {
    wave.write(Scalar::of(step.inst.defs[0], Type::B64), step.address + 4);
    Ok(flow)
}

fn set_m0(wave: &mut Wave, mask: u64, bits: u64) -> Run<Flow> {
    wave.write(M0, wave.read(M0) & !mask | bits & mask);
    Ok(Flow::Next)
}
