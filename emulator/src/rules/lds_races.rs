//! Races on LDS between the waves of a group, found whatever order the waves ran in.
//!
//! Each byte remembers which waves have used it since the last barrier. Atomics do not race with each other, and a
//! wave that gets an atomic's result counts as ordered after the waves that have done atomics before it.

/// How a wave uses LDS bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Read,
    /// A store of what the bytes already hold cannot change what another wave sees, though it may itself be relied on.
    Write {
        changes: bool,
    },
    Atomic,
}

/// Sets of waves, as masks.
#[derive(Clone, Copy, Default)]
struct History {
    /// The interval between barriers that the sets belong to.
    epoch: u64,
    readers: u16,
    writers: u16,
    updaters: u16,
}

#[derive(Default)]
pub(crate) struct LdsRaces {
    pub(crate) enabled: bool,
    epoch: u64,
    bytes: Vec<History>,
    /// The waves that have done an atomic, and for each wave those that it is ordered after.
    released: u16,
    acquired: [u16; 16],
}

impl LdsRaces {
    /// Orders everything before this against everything after.
    pub(crate) fn barrier(&mut self) {
        (self.epoch, self.released, self.acquired) = (self.epoch + 1, 0, [0; 16]);
    }

    /// Notes an atomic, in any memory.
    pub(crate) fn synchronize(&mut self, wave: u32, returns: bool) {
        self.released |= 1 << wave;
        self.acquired[wave as usize] |= if returns { self.released } else { 0 };
    }

    /// Notes a use of bytes inside the allocation, and gives a wave that it races with.
    pub(crate) fn rival(&mut self, wave: u32, address: u32, length: usize, kind: Use) -> Option<u32> {
        if !self.enabled {
            return None;
        }
        let (range, own, mut rivals) = (address as usize..address as usize + length, 1 << wave, 0);
        self.bytes.resize(self.bytes.len().max(range.end), History::default());
        for byte in &mut self.bytes[range] {
            if byte.epoch != self.epoch {
                *byte = History { epoch: self.epoch, ..History::default() };
            }
            match kind {
                // A wave that stored the value itself reads it, whoever else stored it too.
                Use::Read => rivals |= byte.updaters | if byte.writers & own == 0 { byte.writers } else { 0 },
                Use::Write { changes: true } => rivals |= byte.readers | byte.writers | byte.updaters,
                Use::Write { changes: false } => {}
                Use::Atomic => rivals |= byte.readers | byte.writers,
            }
            *match kind {
                Use::Read => &mut byte.readers,
                Use::Write { .. } => &mut byte.writers,
                Use::Atomic => &mut byte.updaters,
            } |= own;
        }
        rivals &= !own & !self.acquired[wave as usize];
        (rivals != 0).then(|| rivals.trailing_zeros())
    }
}
