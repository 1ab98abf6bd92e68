//! What the locations of one graph are known to hold. Copies share all that they do not change, so a block costs as
//! much as it writes, however many values pass through it.

use std::rc::Rc;

use crate::mir::{Bank, Temp};
use crate::regalloc::listing::Location;
use crate::regalloc::registers::FILE_SIZE;

/// What a dword is, whatever copies it has been through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name {
    Dword(Temp, u8),
    Constant(u32),
    Undefined,
}

type Registers = Table<Table<Option<Name>, 32>, 16>;
/// It has room for the slots of the largest frame.
type Slots = Table<Table<Table<Option<Name>, 32>, 32>, 32>;

#[derive(Clone, Default)]
pub(super) struct Contents {
    registers: Registers,
    slots: Slots,
}

impl Contents {
    pub(super) fn get(&self, location: Location) -> Option<Name> {
        match location {
            Location::Register(bank, register) => self.registers.get(register_index(bank, register)),
            Location::Slot(_, slot) => self.slots.get(slot as usize),
        }
    }

    pub(super) fn set(&mut self, location: Location, name: Option<Name>) {
        match location {
            Location::Register(bank, register) => self.registers.set(register_index(bank, register), name),
            Location::Slot(_, slot) => self.slots.set(slot as usize, name),
        }
    }

    /// Forgets what `other` does not confirm, and says whether that was anything.
    pub(super) fn keep_common(&mut self, other: &Self) -> bool {
        self.registers.keep_common(&other.registers) | self.slots.keep_common(&other.slots)
    }
}

fn register_index(bank: Bank, register: u16) -> usize {
    usize::from(register + if bank == Bank::WholeWave { FILE_SIZE } else { 0 })
}

/// A row of places for names. The default knows nothing.
trait Row: Clone + Default {
    const LENGTH: usize;

    fn get(&self, index: usize) -> Option<Name>;

    fn set(&mut self, index: usize, name: Option<Name>);

    /// The row without what `other` does not confirm, if that is anything.
    fn narrowed(&self, other: &Self) -> Option<Self>;

    fn keep_common(&mut self, other: &Self) -> bool {
        self.narrowed(other).map(|narrowed| *self = narrowed).is_some()
    }
}

impl Row for Option<Name> {
    const LENGTH: usize = 1;

    fn get(&self, _: usize) -> Option<Name> {
        *self
    }

    fn set(&mut self, _: usize, name: Option<Name>) {
        *self = name;
    }

    fn narrowed(&self, other: &Self) -> Option<Self> {
        (self.is_some() && self != other).then_some(None)
    }
}

/// `N` rows, one after another.
#[derive(Clone, Default)]
struct Table<R, const N: usize>(Option<Rc<[R; N]>>);

impl<R: Row, const N: usize> Row for Table<R, N> {
    const LENGTH: usize = N * R::LENGTH;

    fn get(&self, index: usize) -> Option<Name> {
        self.0.as_ref()?[index / R::LENGTH].get(index % R::LENGTH)
    }

    fn set(&mut self, index: usize, name: Option<Name>) {
        let rows = self.0.get_or_insert_with(|| Rc::new(std::array::from_fn(|_| R::default())));
        Rc::make_mut(rows)[index / R::LENGTH].set(index % R::LENGTH, name);
    }

    fn narrowed(&self, other: &Self) -> Option<Self> {
        let own = self.0.as_ref()?;
        let Some(other) = &other.0 else { return Some(Self(None)) };
        if Rc::ptr_eq(own, other) {
            return None;
        }
        let mut result = None;
        for (index, row) in own.iter().enumerate().filter_map(|(at, row)| Some((at, row.narrowed(&other[at])?))) {
            Rc::make_mut(result.get_or_insert_with(|| own.clone()))[index] = row;
        }
        result.map(|rows| Self(Some(rows)))
    }
}
