//! A call of a function or shader on one wave: the caller's side of LLVM's conventions, and what must survive.
//!
//! Only registers that every LLVM from 14 on preserves are checked.

use wavediff_isa::{Chip, Features, Format, LaneMask, Reg, Target, Type};

use super::inputs::{give_exec, give_ttmps};
use super::runtime::{Dispatch, HIDDEN_BYTES, pack_ids, work_item_ids};
use super::schedule::Groups;
use crate::address::{
    DISPATCH_PACKET, KERNEL_ARGUMENTS, QUEUE, RETURN, SCRATCH, SCRATCH_LIMIT, WAVE_OFFSET, WAVE_SCRATCH,
    scratch_resource,
};
use crate::garbage::Place;
use crate::machine::Machine;
use crate::rows::ALL_LANES;
use crate::stop::{Run, fault, lane_fault};
use crate::wave::{Counts, FILE_ROWS, SCALARS, STACK_POINTER, Scalar, Wave};
use crate::{Call, Convention, End, Function, Lanes, Rule};

/// What a shader that uses `scratch_*` instructions must find in its first two SGPRs, unless the chip sets up scratch.
pub const FLAT_SCRATCH_BASE: u64 = SCRATCH;

const RETURN_ADDRESS: Reg = Reg::sgpr(30, 2);
const WORK_ITEM_IDS: u8 = 31;
const STACK_ALIGNMENT: usize = 256;

pub(crate) fn call(
    machine: &mut Machine<'_>,
    groups: &mut Groups,
    function: &Function,
    call: &Call<'_>,
) -> Result<(), Box<End>> {
    let (chip, garbage, is_shader) = (machine.target.chip, call.options.garbage, call.convention.is_shader());
    let dispatch = Dispatch::new(call.grid, call.block)?;
    let longest = |lanes: &[Vec<u8>]| lanes.iter().map(Vec::len).max().unwrap_or(0);
    let stack = (longest(call.private) + 1).next_multiple_of(STACK_ALIGNMENT);
    if stack + longest(call.stack) > 2 * SCRATCH_LIMIT as usize
        || call.sgprs.iter().any(|&(sgpr, _)| u16::from(sgpr) >= chip.sgprs)
    {
        return Err(End::Unsupported("room for the call's arguments".into()).into());
    }
    let (stack, lds_bytes) = (stack as u32, call.lds_bytes.min(chip.lds_bytes));
    let all_registers = Counts { sgprs: chip.sgprs, vgprs: chip.vgprs, agprs: chip.agprs };
    let group = &mut groups.last;
    (group.number, group.id, group.count, group.shared.has_several_waves) = (0, [0; 3], 1, false);
    let wave = &mut group.waves[0];
    wave.reset(0, machine.target, all_registers, stack + longest(call.stack) as u32 + SCRATCH_LIMIT, garbage);
    let target = machine.target.with_wgp_mode(machine.target.wgp_mode && !call.cu_mode);
    machine.target = target;
    give_exec(wave, LaneMask(call.exec) & target.wave_size.all_lanes());
    wave.mode = call.mode.on(chip);
    wave.barrier.is_alone = call.block.iter().product::<u32>() <= target.wave_size.lanes();
    for (scratch, bytes) in wave.scratch.iter_mut().zip(call.private) {
        scratch.preset(0, bytes);
    }
    for (scratch, bytes) in wave.scratch.iter_mut().zip(call.stack) {
        scratch.preset(stack, bytes);
    }
    group.shared.lds.reset(lds_bytes, Place::LDS, garbage);
    group.shared.lds.preset(call.lds.address, call.lds.bytes);
    machine.open_stack = true;
    machine.exit = Some(if is_shader { function.address.wrapping_add(function.bytes) } else { RETURN });

    let mut hidden = [0; HIDDEN_BYTES];
    if machine.memory.code().has_fixed_hidden_arguments() {
        dispatch.put_hidden_block(&mut hidden);
    }
    dispatch.publish(machine.memory, &hidden, SCRATCH_LIMIT, lds_bytes);
    let entry = machine.program.find(function.address).filter(|_| function.bytes != 0);
    let code = entry.map_or(&[][..], |entry| machine.program.routine(entry).instructions());
    let is_flat = chip.has_feature(Features::ARCHITECTED_SCRATCH)
        || code.iter().any(|step| step.inst.op.format() == Format::Scratch);
    give_inputs(wave, call, target, if is_flat { stack } else { stack * target.wave_size.lanes() });
    wave.position = match entry {
        Some(entry) => entry,
        None if is_shader => return Ok(()),
        None => return Err(End::Unsupported("code for a function of no size".into()).into()),
    };

    let before = Before { sgprs: wave.sgprs, ids: wave.peek(WORK_ITEM_IDS.into()), call };
    groups.run_last(machine)?;
    let wave = &groups.last.waves[0];
    before.check(wave, machine).map_err(|stop| machine.end(wave, *stop).into())
}

fn give_inputs(wave: &mut Wave, call: &Call<'_>, target: Target, stack_pointer: u32) {
    if target.has_feature(Features::ARCHITECTED_SCRATCH) {
        wave.hardware.flat_scratch = WAVE_SCRATCH;
    }
    if target.has_feature(Features::GROUP_IDS_IN_TTMPS) {
        give_ttmps(wave, 0, Some([0, 0]));
    }
    if call.convention.is_shader() {
        wave.sgprs[call.sgprs.iter().map(|&(sgpr, _)| usize::from(sgpr) + 1).max().unwrap_or(0)] = WAVE_OFFSET;
    } else {
        wave.write(Scalar::of(RETURN_ADDRESS.into(), Type::B64), RETURN);
        wave.calls.enter(RETURN, Some(RETURN_ADDRESS));
        wave.sgprs[STACK_POINTER] = stack_pointer;
        give_scratch(wave, target);
    }
    if call.convention == Convention::Plain {
        // Then come the dispatch id and the group's ids.
        for (first, value) in [(4, DISPATCH_PACKET), (6, QUEUE), (8, KERNEL_ARGUMENTS), (10, 0), (12, 0), (13, 0)] {
            wave.write(Scalar::Pair(first), value);
        }
        wave.preset(WORK_ITEM_IDS, &pack_ids(&work_item_ids(call.block, 0)), wave.exec());
    }
    call.sgprs.iter().for_each(|&(sgpr, value)| wave.sgprs[usize::from(sgpr)] = value);
    call.vgprs.iter().for_each(|(vgpr, values)| wave.preset(*vgpr, values, ALL_LANES));
}

/// What a kernel's prologue would have set up.
pub(crate) fn give_scratch(wave: &mut Wave, target: Target) {
    if target.has_feature(Features::ARCHITECTED_SCRATCH) {
        return;
    }
    wave.sgprs[..4].copy_from_slice(&scratch_resource(target));
    wave.sgprs[0] += WAVE_OFFSET;
    let (offset, size) = (u64::from(WAVE_OFFSET), u64::from(wave.scratch[0].size()));
    let flat_scratch =
        if target.has_feature(Features::FLAT_SCRATCH_OFFSET) { offset >> 8 << 32 | size } else { WAVE_SCRATCH };
    match target.flat_scratch() {
        Some(reg) => wave.write(Scalar::of(reg.into(), Type::B64), flat_scratch),
        None => wave.hardware.flat_scratch = flat_scratch,
    }
}

/// The registers at the function's entry.
struct Before<'a> {
    sgprs: [u32; SCALARS],
    ids: Lanes,
    call: &'a Call<'a>,
}

impl Before<'_> {
    fn check(&self, wave: &Wave, machine: &Machine<'_>) -> Run {
        let last = &machine.program.routine(wave.position).steps()[wave.position.step];
        if last.inst.op == wavediff_isa::Opcode::SEndpgm {
            return match self.call.convention {
                Convention::Shader => Ok(()),
                _ => fault(Rule::CallingConvention, "the wave ends instead of returning".into()),
            };
        }
        wave.outstanding.check_return(machine.target.chip)?;
        if self.call.convention.is_shader() {
            return Ok(());
        }
        let exec = LaneMask(self.call.exec) & machine.target.wave_size.all_lanes();
        if wave.exec() != exec {
            return fault(Rule::CallingConvention, format!("exec was {:#x} and is now {:#x}", exec.0, wave.exec().0));
        }
        // A probing run changes the garbage that the function saves and restores.
        let other_garbage = wave.garbage.replacement();
        let changed =
            |&sgpr: &usize| ![self.sgprs[sgpr], other_garbage.at(Place::sgpr(sgpr))].contains(&wave.sgprs[sgpr]);
        if let Some(sgpr) =
            (0..machine.target.sgprs.into()).filter(|&sgpr| saves_sgpr(self.call.convention, sgpr)).find(changed)
        {
            let role = if sgpr == STACK_POINTER { "the stack pointer" } else { "callee-saved" };
            return fault(Rule::CallingConvention, format!("s{sgpr} is {role} and has changed"));
        }
        let vgprs = (0..wave.filled.vgprs).map(|index| (Reg::vgpr(index, 1), usize::from(index)));
        let agprs = (0..wave.filled.agprs).map(|index| (Reg::agpr(index, 1), FILE_ROWS + usize::from(index)));
        for (reg, row) in vgprs.chain(agprs) {
            // The convention promises inactive lanes for VGPRs only, and llc spills whole waves to AGPRs.
            let inactive =
                if row < FILE_ROWS { machine.target.wave_size.all_lanes().without(exec) } else { LaneMask::NONE };
            let is_result =
                matches!(self.call.convention, Convention::Gfx { result_vgprs } if row < result_vgprs.into());
            let (kept, role) = match saves_row(row, machine.target.chip) && !is_result {
                true => (exec | inactive, "is callee-saved and has changed"),
                false => (inactive, "has changed in an inactive lane"),
            };
            let before = if kept.is_empty() { continue } else { self.row(wave, row) };
            let changed = |&lane: &usize| {
                ![before[lane], other_garbage.at(Place::lane(row, lane))].contains(&wave.rows[row][lane])
            };
            if let Some(lane) = kept.lanes().find(changed) {
                return lane_fault(
                    Rule::CallingConvention,
                    lane,
                    format!("{} {role}", reg.display(machine.target.chip)),
                );
            }
        }
        Ok(())
    }

    fn row(&self, wave: &Wave, row: usize) -> Lanes {
        let given = self.call.vgprs.iter().rev().find(|(vgpr, _)| usize::from(*vgpr) == row).map(|(_, values)| *values);
        given.unwrap_or_else(|| if row == WORK_ITEM_IDS.into() { self.ids } else { wave.garbage.row(row) })
    }
}

fn saves_sgpr(convention: Convention, sgpr: usize) -> bool {
    match convention {
        Convention::Gfx { .. } => matches!(sgpr, 4..30 | 32..34 | 64..),
        _ => sgpr >= STACK_POINTER && sgpr % 16 < 8 || sgpr >= 96,
    }
}

fn saves_row(row: usize, chip: Chip) -> bool {
    match row.checked_sub(FILE_ROWS) {
        None => row >= 40 && row % 16 >= 8,
        Some(agpr) => agpr >= 32 && chip.has_feature(Features::UNIFIED_AGPRS),
    }
}
