//! What the hardware puts in the registers of a kernel's wave, as the descriptor asks.
//!
//! From gfx11 on, the work-item ids are packed in `v0`, and the hardware sets up scratch if the descriptor enables it.
//! gfx12 has the group's x in `ttmp9`, its y and z in `ttmp7`, and the wave's number in `ttmp8`. On RDNA every wave has
//! all 106 SGPRs, so the descriptor's count of them is ignored.

use wavediff_isa::{Features, LaneMask, Reg, Target, Traits, WaveSize};

use super::runtime::{pack_ids, work_item_ids};
use crate::address::{DISPATCH_PACKET, KERNEL_ARGUMENTS, QUEUE, SCRATCH, WAVE_OFFSET, WAVE_SCRATCH, scratch_resource};
use crate::loader::Descriptor;
use crate::wave::Wave;

/// The SGPRs that a processor with [`Traits::PADDED_USER_SGPRS`] must be asked to set up.
const PADDED_SGPRS: usize = 16;
const TTMP0: usize = 108;

/// A wave's place in the launch.
#[derive(Clone, Copy)]
pub(super) struct Membership {
    pub(super) group: [u32; 3],
    pub(super) group_size: [u32; 3],
    pub(super) wave: u32,
}

/// The part that is the same for every wave of a launch.
pub(super) struct Inputs<'a> {
    descriptor: &'a Descriptor,
    target: Target,
    user_sgprs: Vec<u32>,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(descriptor: &'a Descriptor, target: Target, arguments: &[u8], scratch_bytes: u32) -> Self {
        let pair = |value: u64| [value as u32, (value >> 32) as u32];
        let is_offset = target.has_feature(Features::FLAT_SCRATCH_OFFSET) || !target.has_feature(Features::FLAT);
        let inputs: [&[u32]; 7] = [
            &scratch_resource(target),
            &pair(DISPATCH_PACKET),
            &pair(QUEUE),
            &pair(KERNEL_ARGUMENTS),
            &[0, 0],
            &if is_offset { [0, scratch_bytes] } else { pair(SCRATCH) },
            &[scratch_bytes],
        ];
        let argument = |dword| u32::from_le_bytes(arguments.as_chunks().0.get(dword).copied().unwrap_or_default());
        let asked = enabled(descriptor.user_inputs(), inputs).flatten().copied();
        let user_sgprs = asked.chain(descriptor.preloaded(target.chip).map(argument));
        Self { descriptor, target, user_sgprs: user_sgprs.take(descriptor.user_sgpr_count()).collect() }
    }

    pub(super) fn give(&self, wave: &mut Wave, member: Membership) {
        let (descriptor, target, lanes) = (self.descriptor, self.target, self.target.wave_size.lanes());
        let (first_item, items) = (member.wave * lanes, member.group_size.iter().product::<u32>());
        wave.mode = descriptor.mode(target.chip);
        give_exec(wave, LaneMask::first(lanes.min(items - first_item)));
        wave.barrier.is_alone = items <= lanes;
        wave.sgprs[..self.user_sgprs.len()].copy_from_slice(&self.user_sgprs);
        if !self.lacks_padding() {
            let system = wave.sgprs[descriptor.user_sgpr_count()..].iter_mut();
            system.zip(self.system_sgprs(member, items.div_ceil(lanes))).for_each(|(sgpr, value)| *sgpr = value);
        }
        if target.has_feature(Features::GROUP_IDS_IN_TTMPS) {
            let ([x, y, z], [_, has_y, has_z, _]) = (member.group, descriptor.group_inputs());
            give_ttmps(wave, x, (has_y || has_z).then_some([y, if has_z { z } else { 0 }]));
        }
        if target.has_feature(Features::ARCHITECTED_SCRATCH) && descriptor.enables_scratch() {
            wave.hardware.flat_scratch = WAVE_SCRATCH;
        }
        let ids = &work_item_ids(member.group_size, first_item)[..descriptor.work_item_axes()];
        match target.has_feature(Features::PACKED_WORKITEM_IDS) {
            true => wave.preset(0, &pack_ids(ids), wave.exec()),
            false => (0..).zip(ids).for_each(|(vgpr, ids)| wave.preset(vgpr, ids, wave.exec())),
        }
    }

    /// Whether the processor is asked for too few SGPRs to get those after the user's right.
    fn lacks_padding(&self) -> bool {
        let system = self.descriptor.group_inputs().into_iter().filter(|&is_enabled| is_enabled).count();
        self.target.processor.traits.contains(Traits::PADDED_USER_SGPRS)
            && self.target.wave_size == WaveSize::Wave32
            && self.descriptor.user_sgpr_count() + system < PADDED_SGPRS
    }

    fn system_sgprs(
        &self,
        Membership { group: [x, y, z], wave, .. }: Membership,
        waves: u32,
    ) -> impl Iterator<Item = u32> {
        let has = |feature| self.target.has_feature(feature);
        let (mut asked, mut group_info) = (self.descriptor.group_inputs(), waves);
        if has(Features::GROUP_IDS_IN_TTMPS) {
            asked[..3].fill(false);
        } else {
            group_info |=
                u32::from(wave == 0) << 31 | if has(Features::WAVE_NUMBER_IN_GROUP_INFO) { wave << 20 } else { 0 };
        }
        let has_offset = self.descriptor.enables_scratch() && !has(Features::ARCHITECTED_SCRATCH);
        enabled(asked, [x, y, z, group_info]).chain(has_offset.then_some(WAVE_OFFSET))
    }
}

fn enabled<T, const N: usize>(flags: [bool; N], inputs: [T; N]) -> impl Iterator<Item = T> {
    flags.into_iter().zip(inputs).filter_map(|(is_enabled, input)| is_enabled.then_some(input))
}

/// Sets both halves of EXEC, so that `exec_hi` starts as 0 in a wave of 32 lanes.
pub(super) fn give_exec(wave: &mut Wave, exec: LaneMask) {
    wave.sgprs[Reg::EXEC.dword(1).first as usize] = 0;
    wave.set_exec(exec);
}

/// The group's ids and the wave's number, where they come in the trap handler's registers.
pub(super) fn give_ttmps(wave: &mut Wave, x: u32, y_and_z: Option<[u32; 2]>) {
    if let Some([y, z]) = y_and_z {
        wave.sgprs[TTMP0 + 7] = z << 16 | y & 0xffff;
    }
    wave.sgprs[TTMP0 + 8] = u32::from(y_and_z.is_some()) << 30 | wave.number << 25;
    wave.sgprs[TTMP0 + 9] = x;
}
