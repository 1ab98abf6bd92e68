//! Races on LDS between the waves of a group, found whatever order the waves ran in.
//!
//! Correct code races: it widens loads over other waves' bytes, stores garbage for poison, and takes a plain load as
//! the first guess of a compare-and-swap. So a race is only noted, and a second run takes each the other way round:
//! a read sees what it would have seen on the other side of the rival's write, and of two writes the first stays.
//!
//! Each byte remembers which waves have used it since the last barrier. Atomics do not race with each other, and a
//! wave that gets an atomic's result counts as ordered after the waves that have done atomics before it.

use rustc_hash::FxHashMap;

/// The most overtaken bytes that a launch remembers. Later groups mostly repeat the races of the first.
const MAX_OVERTAKEN: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Plain,
    Atomic,
}

/// What the waves have done to a byte. The sets of waves are masks.
#[derive(Clone, Copy, Default)]
struct History {
    /// The interval between barriers that the rest belongs to.
    epoch: u32,
    readers: u16,
    writers: u16,
    /// The writers that changed it. A store of what is already there cannot alter what another wave sees.
    changers: u16,
    atomic_readers: u16,
    atomic_changers: u16,
    /// The value before the last change.
    previous: u8,
}

/// A change of a byte that other waves had read already.
#[derive(Clone, Copy)]
struct Overtaking {
    readers: u16,
    writer: u8,
    value: u8,
}

/// The same access on the other side of a rival's.
pub(crate) struct Reversal {
    pub(crate) rival: u32,
    /// What it would read, or what memory would be left with.
    pub(crate) bytes: [u8; 16],
}

#[derive(Default)]
pub(crate) struct LdsRaces {
    pub(crate) enabled: bool,
    /// Whether this launch has had a race.
    pub(crate) found: bool,
    /// Whether the next launch repeats this one with its races reversed.
    pub(crate) reverses_next: bool,
    reverses: bool,
    epoch: u32,
    /// Like `epoch`, but counted from the start of the launch.
    interval: u64,
    bytes: Vec<History>,
    /// By interval and address. A read cannot know of a later write, so the first run tells the second.
    overtaken: FxHashMap<(u64, u32), Overtaking>,
    /// The waves that have done an atomic, and for each wave those that it is ordered after.
    released: u16,
    acquired: [u16; 16],
}

impl LdsRaces {
    pub(crate) fn begin_run(&mut self) {
        (self.reverses, self.found, self.interval) = (std::mem::take(&mut self.reverses_next), false, 0);
        if !self.reverses {
            self.overtaken.clear();
        }
    }

    /// Orders everything before this against everything after.
    pub(crate) fn barrier(&mut self) {
        (self.epoch, self.interval) = (self.epoch.wrapping_add(1), self.interval + 1);
        (self.released, self.acquired) = (0, [0; 16]);
        if self.epoch == 0 {
            self.bytes.clear();
        }
    }

    /// Notes an atomic, in any memory.
    pub(crate) fn synchronize(&mut self, wave: u32, returns: bool) {
        self.released |= 1 << wave;
        self.acquired[wave as usize] |= if returns { self.released } else { 0 };
    }

    /// Notes a read that found `bytes`. In a second run, gives its reversal if it races.
    pub(crate) fn read(&mut self, wave: u32, address: u32, bytes: &[u8], kind: Use) -> Option<Reversal> {
        let (own, others, mut reversal) = (1 << wave, self.unordered(wave), None);
        let histories = Self::histories(&mut self.bytes, self.epoch, address, bytes.len());
        for (index, byte) in histories.enumerate() {
            // Only a wave's first atomic is reversed, or a compare-and-swap loop would never end.
            let is_settled = kind == Use::Atomic && byte.atomic_readers & own != 0;
            // A wave that stored the value itself reads it, whoever else stored it too.
            let changers = if byte.writers & own == 0 { byte.changers } else { 0 };
            let rivals = others & (changers | if kind == Use::Plain { byte.atomic_changers } else { 0 });
            *if kind == Use::Plain { &mut byte.readers } else { &mut byte.atomic_readers } |= own;
            self.found |= rivals != 0;
            if !self.reverses || is_settled {
                continue;
            }
            if rivals != 0 {
                Reversal::set(&mut reversal, bytes, rivals.trailing_zeros(), index, byte.previous);
            } else if let Some(later) = self.overtaken.get(&(self.interval, address + index as u32))
                && later.readers & own != 0
                && (byte.writers | byte.atomic_changers) >> later.writer & 1 == 0
            {
                Reversal::set(&mut reversal, bytes, later.writer.into(), index, later.value);
            }
        }
        reversal
    }

    /// Notes a write of `new` over `old`. In a second run, gives its reversal if it races with another write.
    pub(crate) fn write(&mut self, wave: u32, address: u32, old: &[u8], new: &[u8], kind: Use) -> Option<Reversal> {
        let (own, others, mut reversal) = (1 << wave, self.unordered(wave), None);
        let histories = Self::histories(&mut self.bytes, self.epoch, address, new.len());
        for (index, byte) in histories.enumerate() {
            byte.writers |= if kind == Use::Plain { own } else { 0 };
            if old[index] == new[index] {
                continue;
            }
            let (readers, writers) = match kind {
                Use::Plain => (byte.readers | byte.atomic_readers, byte.writers | byte.atomic_changers),
                Use::Atomic => (byte.readers, byte.writers),
            };
            let (readers, writers) = (readers & others, writers & others);
            *if kind == Use::Plain { &mut byte.changers } else { &mut byte.atomic_changers } |= own;
            byte.previous = old[index];
            self.found |= readers | writers != 0;
            if self.reverses && writers != 0 {
                Reversal::set(&mut reversal, new, writers.trailing_zeros(), index, old[index]);
            } else if !self.reverses && readers != 0 && self.overtaken.len() < MAX_OVERTAKEN {
                let overtaking = Overtaking { readers, writer: wave as u8, value: new[index] };
                self.overtaken.entry((self.interval, address + index as u32)).or_insert(overtaking);
            }
        }
        reversal
    }

    /// The waves that nothing orders before this one.
    fn unordered(&self, wave: u32) -> u16 {
        !(1 << wave | self.acquired[wave as usize])
    }

    fn histories(
        all: &mut Vec<History>,
        epoch: u32,
        address: u32,
        length: usize,
    ) -> impl Iterator<Item = &mut History> {
        let range = address as usize..address as usize + length;
        all.resize(all.len().max(range.end), History::default());
        all[range].iter_mut().map(move |byte| {
            if byte.epoch != epoch {
                *byte = History { epoch, ..History::default() };
            }
            byte
        })
    }
}

impl Reversal {
    /// Replaces one of an access's `bytes`.
    #[cold]
    fn set(reversal: &mut Option<Self>, bytes: &[u8], rival: u32, index: usize, value: u8) {
        let unchanged = || Self { rival, bytes: std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)) };
        reversal.get_or_insert_with(unchanged).bytes[index] = value;
    }
}
