//! VCCZ, the bit that says whether VCC is zero. The hardware keeps it apart from VCC, and not always up to date.
//!
//! Only a write of all of VCC sets it. On gfx600 and gfx700 a scalar load also overwrites it, whenever it completes.

use wavediff_isa::LaneMask;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Freshness {
    /// Nothing has written VCC, which holds garbage.
    #[default]
    Unwritten,
    Current,
    /// Half of VCC has been written since the bit got this value, if it ever got one.
    Stale(Option<bool>),
    Overwritten,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vccz {
    state: Freshness,
    /// A load that will overwrite the bit is in flight.
    is_threatened: bool,
}

impl Vccz {
    #[inline(always)]
    pub(crate) fn note_whole_write(&mut self) {
        self.state = if self.is_threatened { Freshness::Overwritten } else { Freshness::Current };
    }

    /// `vcc` is the value before the write.
    #[inline(always)]
    pub(crate) fn note_half_write(&mut self, vcc: LaneMask) {
        self.state = match self.state {
            Freshness::Unwritten => Freshness::Stale(None),
            Freshness::Current => Freshness::Stale(Some(vcc.is_empty())),
            state => state,
        };
    }

    /// On a chip whose scalar loads overwrite the bit, one has been issued.
    pub(crate) fn note_scalar_load(&mut self) {
        (self.state, self.is_threatened) = (Freshness::Overwritten, true);
    }

    pub(crate) fn note_scalar_loads_done(&mut self) {
        self.is_threatened = false;
    }

    /// Why the bit may differ from `vcc == 0`, if it may.
    #[inline(always)]
    pub(crate) fn doubt(self, vcc: LaneMask) -> Option<&'static str> {
        match self.state {
            Freshness::Unwritten | Freshness::Current => None,
            Freshness::Stale(bit) if bit == Some(vcc.is_empty()) => None,
            Freshness::Stale(_) => Some("a write of vcc_lo or vcc_hi has not updated it"),
            Freshness::Overwritten => Some("a scalar load may have overwritten it since vcc was last written"),
        }
    }

    /// The bit as an operand. Where it is in doubt, it is wrong.
    pub(crate) fn read(self, vcc: LaneMask) -> bool {
        vcc.is_empty() != self.doubt(vcc).is_some()
    }
}
