//! Reads and writes registers of every kind, and copies between them.

use wavediff_emulator::hosted::Core;
use wavediff_emulator::{LANES, Lanes};
use wavediff_isa::{File, Half, LaneMask, Reg, State};

use super::{Shared, lanes_where};
use crate::op::{Body, Home, Place, Storage, Value, Virtuals};

/// The virtual registers of one call.
pub(super) struct Values {
    words: Vec<u32>,
    rows: Vec<Lanes>,
}

impl Values {
    pub(super) fn new(body: &Body, core: &Core<'_, '_>) -> Self {
        let mut values = Self { words: Vec::with_capacity(body.size[0]), rows: Vec::with_capacity(body.size[1]) };
        for (id, register) in body.virtuals.0.iter().enumerate() {
            // The even keys are for llc's registers, and the odd ones for temporaries.
            let key = register.number.map_or(2 * id + 1, |number| 2 * number as usize);
            let garbage = |dword: u8| core.garbage(key << 8 | usize::from(dword));
            match register.storage.has_rows() {
                true => values.rows.extend((0..register.dwords).map(garbage)),
                false => values.words.extend(garbage(0).into_iter().cycle().take(register.dwords.into())),
            }
        }
        values
    }

    /// Sets a scalar register before the call starts.
    pub(super) fn preset(&mut self, virtuals: &Virtuals, place: Place, words: &[u32]) {
        if let Home::Virtual(id) = place.home {
            self.words[virtuals.0[id].at..][..words.len()].copy_from_slice(words);
        }
    }
}

/// All that a function can name.
pub(super) struct Registers<'r, 'c, 'm> {
    pub(super) core: &'r mut Core<'c, 'm>,
    pub(super) virtuals: &'r Virtuals,
    pub(super) values: &'r mut Values,
    pub(super) shared: &'r mut Shared,
    /// Every lane of the wave.
    pub(super) lanes: LaneMask,
}

fn read_half(word: u32, half: Option<Half>) -> u32 {
    if half == Some(Half::High) { word >> 16 } else { word }
}

fn write_half(old: u32, new: u32, half: Option<Half>) -> u32 {
    match half {
        None => new,
        Some(Half::Low) => old & 0xffff_0000 | new & 0xffff,
        Some(Half::High) => old & 0xffff | new << 16,
    }
}

impl Registers<'_, '_, '_> {
    fn stored_row(&mut self, place: Place, dword: u8) -> Option<&mut Lanes> {
        let offset = place.first + u16::from(dword);
        match place.home {
            Home::Physical(file @ (File::Vgpr | File::Agpr)) => {
                Some(self.core.row(Reg { file, first: offset, count: 1 }))
            }
            Home::Virtual(id) if self.virtuals.0[id].storage.has_rows() => {
                Some(&mut self.values.rows[self.virtuals.0[id].at + usize::from(offset)])
            }
            _ => None,
        }
    }

    fn stored_word(&mut self, place: Place, dword: u8) -> Option<&mut u32> {
        let offset = usize::from(place.first) + usize::from(dword);
        match place.home {
            Home::Physical(File::Sgpr) => Some(&mut self.core.sgprs()[offset]),
            Home::Virtual(id) if !self.virtuals.0[id].storage.has_rows() => {
                Some(&mut self.values.words[self.virtuals.0[id].at + offset])
            }
            _ => None,
        }
    }

    /// A dword of a value in one lane. Those past its end are 0.
    pub(super) fn word(&mut self, value: Value, dword: u8, lane: usize) -> u32 {
        let place = match value {
            Value::Constant(bits) => return (bits >> (32 * u32::from(dword)).min(63)) as u32,
            Value::Place(place) if dword < place.dwords => place,
            _ => return 0,
        };
        let word = match place.home {
            Home::State(state) => (self.core.state(state) >> (32 * (place.first + u16::from(dword)))) as u32,
            _ => match self.stored_row(place, dword) {
                Some(row) => row[lane],
                None => self.stored_word(place, dword).map_or(0, |word| *word),
            },
        };
        read_half(word, place.half)
    }

    pub(super) fn row(&mut self, value: Value, dword: u8) -> Lanes {
        let place = value.place().filter(|it| dword < it.dwords);
        match place.and_then(|place| Some((*self.stored_row(place, dword)?, place.half))) {
            Some((row, Some(Half::High))) => row.map(|word| word >> 16),
            Some((row, _)) => row,
            None => [self.word(value, dword, 0); LANES],
        }
    }

    /// Writes a dword in one lane, or for the wave if that has only one.
    pub(super) fn set_word(&mut self, place: Place, dword: u8, lane: usize, new: u32) {
        if let Some(row) = self.stored_row(place, dword) {
            row[lane] = write_half(row[lane], new, place.half);
        } else if let Some(word) = self.stored_word(place, dword) {
            *word = write_half(*word, new, place.half);
        }
    }

    fn set_row(&mut self, place: Place, dword: u8, new: &Lanes, lanes: LaneMask) {
        let is_whole = lanes == self.lanes && place.half.is_none();
        match self.stored_row(place, dword) {
            Some(row) if is_whole => *row = *new,
            Some(row) => lanes.lanes().for_each(|lane| row[lane] = write_half(row[lane], new[lane], place.half)),
            None => {}
        }
    }

    /// The first two dwords of a value, in the first active lane.
    pub(super) fn scalar(&mut self, value: Value) -> u64 {
        let lane = self.core.exec().lowest().unwrap_or(0);
        self.pair(value, lane)
    }

    pub(super) fn pair(&mut self, value: Value, lane: usize) -> u64 {
        u64::from(self.word(value, 0, lane)) | u64::from(self.word(value, 1, lane)) << 32
    }

    pub(super) fn set_scalar(&mut self, place: Place, bits: u64) {
        (0..place.dwords.min(2)).for_each(|dword| self.set_word(place, dword, 0, (bits >> (32 * dword)) as u32));
    }

    /// A condition as a lane mask. A value that each lane has for itself speaks only for the active ones.
    pub(super) fn mask(&mut self, value: Value) -> LaneMask {
        let exec = self.core.exec();
        match self.virtuals.storage(value) {
            Storage::Scalar => LaneMask(self.pair(value, 0)) & self.lanes,
            Storage::Bit => LaneMask(self.pair(value, 0)) & exec,
            Storage::Varying => {
                let halves = [self.row(value, 0), self.row(value, 1)];
                exec & lanes_where(|lane| halves[lane / 32][lane] >> (lane % 32) & 1 != 0)
            }
            Storage::Vector => {
                let row = self.row(value, 0);
                exec & lanes_where(|lane| row[lane] != 0)
            }
        }
    }

    /// Copies for some lanes. A scalar register takes the value of the first of them.
    pub(super) fn copy(&mut self, to: Place, from: Value, lanes: LaneMask) {
        let is_condition = to.reg().is_some_and(|reg| reg.overlaps(Reg::VCC) || reg.overlaps(Reg::EXEC));
        match (self.virtuals.storage(to), self.virtuals.storage(from)) {
            (Storage::Bit, source) => {
                let new = if source == Storage::Bit { LaneMask(self.pair(from, 0)) } else { self.mask(from) };
                let old = LaneMask(self.pair(to.into(), 0));
                self.set_scalar(to, (old.without(lanes) | new & lanes).0);
            }
            (Storage::Vector, Storage::Bit) => {
                let mask = self.mask(from);
                self.set_row(to, 0, &std::array::from_fn(|lane| u32::from(mask.contains(lane)).wrapping_neg()), lanes);
            }
            (_, source) if source == Storage::Bit || source == Storage::Varying && is_condition => {
                let mask = self.mask(from);
                self.copy(to, Value::Constant(mask.0 as i64), lanes);
            }
            (Storage::Scalar, _) => self.copy_lane(to, from, (lanes & self.lanes).lowest().unwrap_or(0)),
            _ => self.copy_rows(to, from, lanes),
        }
    }

    /// Tuples of physical registers may overlap, so all is read first.
    pub(super) fn copy_lane(&mut self, to: Place, from: Value, lane: usize) {
        let words: smallvec::SmallVec<[u32; 16]> = (0..to.dwords).map(|dword| self.word(from, dword, lane)).collect();
        (0..).zip(words).for_each(|(dword, word)| self.set_word(to, dword, lane, word));
    }

    fn copy_rows(&mut self, to: Place, from: Value, lanes: LaneMask) {
        let mut buffer = std::mem::take(&mut self.shared.buffer);
        buffer.clear();
        buffer.extend((0..to.dwords).map(|dword| self.row(from, dword)));
        (0..).zip(&buffer).for_each(|(dword, row)| self.set_row(to, dword, row, lanes));
        self.shared.buffer = buffer;
    }

    pub(super) fn clobber(&mut self, place: Place) {
        let garbage = self.core.garbage(0)[0];
        match place.home {
            Home::State(State::Scc) => (*self.core.scc(), self.shared.scc) = (garbage & 1 != 0, None),
            // M0 limits LDS addresses on older chips, where a large value would hide that it is lost.
            _ => self.set_scalar(place, (garbage & 3).into()),
        }
    }
}
