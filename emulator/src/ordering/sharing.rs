//! Notes cheaply which memory several waves use, so that only a launch that may race is looked at closely.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Read = 1,
    Write = 2,
    Update = 4,
    /// A store of what is there already. It can only undo another wave's change.
    Rewrite = 8,
}

/// The uses of some memory in the low four bits, and above them the number of the one wave that made them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sharers(u32);

impl Sharers {
    const USES: u32 = 15;
    const SEVERAL: u32 = !Self::USES;

    #[inline(always)]
    pub(crate) fn note(&mut self, wave: u32, kind: Use) {
        let is_alone = self.0 == 0 || self.0 & Self::SEVERAL == wave << 4;
        self.0 |= kind as u32 | if is_alone { wave << 4 } else { Self::SEVERAL };
    }

    /// Adds the uses of other waves, and tells whether one side may have changed what the other used.
    pub(crate) fn meets(&mut self, other: Self) -> bool {
        let are_both_used = self.0 != 0 && other.0 != 0;
        self.0 |= other.0 | if are_both_used { Self::SEVERAL } else { 0 };
        are_both_used && self.0 & Self::USES != Use::Read as u32
    }

    /// Whether one wave may see what another wrote.
    pub(crate) fn is_shared(self) -> bool {
        self.0 & Self::SEVERAL == Self::SEVERAL && self.0 & (Use::Write as u32 | Use::Update as u32) != 0
    }

    /// Atomics do not race with each other.
    pub(crate) fn may_race(self) -> bool {
        self.is_shared() && self.0 & Self::USES != Use::Update as u32
    }
}

/// Who has used each byte of a group's LDS since its last barrier.
#[derive(Default)]
pub(crate) struct LdsSharing {
    epoch: u32,
    bytes: Vec<(u32, Sharers)>,
}

impl LdsSharing {
    pub(crate) fn forget(&mut self) {
        self.epoch = self.epoch.wrapping_add(1);
        if self.epoch == 0 {
            self.bytes.clear();
        }
    }

    /// Notes each byte's use, by its index among `bytes`, and tells whether they may race.
    #[inline]
    pub(crate) fn note(&mut self, wave: u32, bytes: std::ops::Range<usize>, use_of: impl Fn(usize) -> Use) -> bool {
        self.bytes.resize(self.bytes.len().max(bytes.end), Default::default());
        let mut may_race = false;
        for (index, (epoch, sharers)) in self.bytes[bytes].iter_mut().enumerate() {
            if std::mem::replace(epoch, self.epoch) != self.epoch {
                *sharers = Sharers::default();
            }
            sharers.note(wave, use_of(index));
            may_race |= sharers.may_race();
        }
        may_race
    }
}
