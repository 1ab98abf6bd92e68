//! A kernel launch. Every wave's first state comes from the kernel descriptor, as it does in the hardware.

use super::inputs::{Inputs, Membership};
use super::runtime::{Dispatch, HIDDEN_BYTES, put};
use super::schedule::{Group, Groups};
use crate::address::SCRATCH_LIMIT;
use crate::garbage::Place;
use crate::machine::Machine;
use crate::wave::Wave;
use crate::{End, Kernel, Launch};

const MAX_ARGUMENT_BYTES: usize = 1 << 24;
/// The code that loads arguments where the hardware cannot preload them.
const PRELOAD_PROLOGUE_BYTES: u64 = 256;

pub(crate) fn launch(
    machine: &mut Machine<'_>,
    groups: &mut Groups,
    kernel: &Kernel,
    launch: &Launch<'_>,
) -> Result<(), Box<End>> {
    let (chip, descriptor, garbage) = (machine.target.chip, &kernel.descriptor, launch.options.garbage);
    if kernel.wave_size != machine.target.wave_size {
        let [own, loaded] = [kernel.wave_size, machine.target.wave_size].map(|size| size.lanes());
        return Err(End::Unsupported(format!("waves of {own} lanes in an object that is loaded for {loaded}")).into());
    }
    if let Some(what) = descriptor.unsupported(chip) {
        return Err(End::Unsupported(what.into()).into());
    }
    machine.target = machine.target.with_wgp_mode(kernel.wgp_mode);
    let mut dispatch = Dispatch::new(launch.grid, launch.block)?;
    dispatch.dynamic_lds = launch.dynamic_lds;
    let lds_bytes = kernel.lds_bytes.saturating_add(launch.dynamic_lds);
    if lds_bytes > chip.lds_bytes {
        return Err(End::Unsupported(format!("{lds_bytes} bytes of LDS: {chip} has {}", chip.lds_bytes)).into());
    }
    if kernel.scratch_bytes > 2 * SCRATCH_LIMIT || kernel.argument_bytes as usize > MAX_ARGUMENT_BYTES {
        return Err(End::Unsupported("room for the kernel's scratch or arguments".into()).into());
    }
    machine.open_stack = descriptor.has_dynamic_stack();
    let scratch_bytes =
        kernel.scratch_bytes.next_multiple_of(4).max(if machine.open_stack { SCRATCH_LIMIT } else { 0 });
    let skipped = if descriptor.preloaded(chip).is_empty() { 0 } else { PRELOAD_PROLOGUE_BYTES };
    let entry = machine.program.find(kernel.function.address.wrapping_add(skipped));
    let entry = entry.ok_or_else(|| End::Unsupported("code at the kernel's entry".into()))?;

    let arguments = argument_segment(kernel, launch, &dispatch, machine.memory.code().has_fixed_hidden_arguments());
    dispatch.publish(machine.memory, &arguments, kernel.scratch_bytes, lds_bytes);
    let inputs = Inputs::new(descriptor, machine.target, &arguments, scratch_bytes);
    let (lanes, registers) = (machine.target.wave_size.lanes(), descriptor.registers(machine.target));
    let has_several_waves = dispatch.group_count() > 1 || launch.block.iter().product::<u32>() > lanes;
    machine.notes_sharing =
        launch.options.lds_races && has_several_waves && machine.tracker.as_ref().is_none_or(|it| it.reverses);
    machine.has_raced = machine.notes_sharing && launch.atomics.iter().any(|value| value.is_ordered);
    (machine.schedule, machine.has_atomic_loads) = (launch.schedule, !launch.atomics.is_empty());
    let target = machine.target;
    let numbers = launch.groups.map_or(0..dispatch.group_count(), |it| it.start..it.end.min(dispatch.group_count()));
    groups.run(machine, numbers, |Group { number, id, waves, count: members, shared }| {
        let (group, size) = dispatch.group(*number);
        let count = size.iter().product::<u32>().div_ceil(lanes);
        waves.resize_with(waves.len().max(count as usize), Wave::default);
        for (number, wave) in (0..count).zip(waves.iter_mut()) {
            wave.reset(number, target, registers, scratch_bytes, garbage);
            wave.position = entry;
            inputs.give(wave, Membership { group, group_size: size, wave: number });
        }
        (*id, *members) = (group, count as usize);
        shared.lds.reset(lds_bytes, Place::LDS, garbage);
        shared.lds.preset(launch.lds.address, launch.lds.bytes);
        shared.has_several_waves = launch.options.lds_races && count > 1;
        shared.sharing.forget();
        shared.histories.clear();
    })
}

fn argument_segment(kernel: &Kernel, launch: &Launch<'_>, dispatch: &Dispatch, has_fixed_layout: bool) -> Vec<u8> {
    // Merged and widened loads read past the last argument, which the runtime's allocation allows.
    let mut segment = launch.arguments.to_vec();
    segment.resize(segment.len().max(kernel.argument_bytes as usize) + HIDDEN_BYTES, 0);
    if kernel.hidden_arguments.is_empty() && has_fixed_layout {
        let explicit_ends = kernel.arguments.iter().map(|argument| argument.offset as usize + argument.bytes as usize);
        let start = explicit_ends.max().unwrap_or(launch.arguments.len()).next_multiple_of(8);
        dispatch.put_hidden_block(segment.get_mut(start..).unwrap_or_default());
    }
    let values = dispatch.hidden_arguments();
    for argument in &kernel.hidden_arguments {
        if let Some(hidden) = values.iter().find(|hidden| hidden.kind == argument.kind) {
            put(&mut segment, argument.offset as usize, hidden.bytes, hidden.value);
        }
    }
    segment
}
