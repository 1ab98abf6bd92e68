//! Stores the registers that a probe uses, and loads those that it defines.

use wavediff_emulator::hosted::{Halt, Space};
use wavediff_isa::LaneMask;

use super::registers::Registers;
use crate::Shown;
use crate::alone::{DEFINED_AFTER, MAX_PROBES};
use crate::op::{Place, Probe};

impl Registers<'_, '_, '_> {
    pub(super) fn probe(&mut self, probe: &Probe, lanes: LaneMask) -> Result<(), Halt> {
        // Passes add and remove branches around code that no lane runs, so a probe there is not counted.
        let Some(first) = lanes.lowest() else { return Ok(()) };
        self.shared.probes += 1;
        if self.shared.probes > MAX_PROBES {
            return self.core.count_step(0);
        }
        let number = if probe.is_end { 0 } else { self.shared.probes };
        let address =
            |register, dword, lane: usize| Shown { probe: number, register, dword, lane: lane as u8 }.address();
        for (register, &(place, bytes)) in (0..).zip(&probe.shown) {
            for (dword, lane) in words(place, lanes) {
                let word = self.word(place.into(), dword, lane).to_le_bytes();
                let length = bytes.saturating_sub(4 * u32::from(dword)).min(4) as usize;
                if length > 0 {
                    self.core.store(Space::Global, lane, address(register, dword, lane), &word[..length])?;
                }
            }
        }
        for (register, &place) in (0..).zip(&probe.defined) {
            let lanes = if self.virtuals.storage(place).has_rows() { lanes } else { LaneMask::lane(first) };
            for (dword, lane) in words(place, lanes) {
                let mut word = [0; 4];
                self.core.load(Space::Global, lane, address(register, dword, lane) + DEFINED_AFTER, &mut word)?;
                match place {
                    Place::SCC => *self.core.scc() = word[0] & 1 != 0,
                    _ => self.set_word(place, dword, lane, u32::from_le_bytes(word)),
                }
            }
        }
        Ok(())
    }
}

fn words(place: Place, lanes: LaneMask) -> impl Iterator<Item = (u8, usize)> {
    (0..place.dwords).flat_map(move |dword| lanes.lanes().map(move |lane| (dword, lane)))
}
