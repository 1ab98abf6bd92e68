//! What a run of a machine function leaves, and how two such runs differ.

use std::collections::BTreeSet;
use std::fmt;

use wavediff_emulator::{End, Memory};
use wavediff_mir::Shown;

use crate::{Failure, Verdict};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Byte {
    /// The registers that are results are [shown](Shown) there too.
    Global(u64),
    Lds(u32),
}

impl Byte {
    pub(super) fn is_of_register(self) -> bool {
        matches!(self, Self::Global(address) if Shown::at(address).is_some())
    }
}

/// Names the dword that holds it.
impl fmt::Display for Byte {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Global(address) => match Shown::at(address) {
                Some(Shown { probe, register, dword, lane }) => {
                    let user = if probe == 0 { "the end".into() } else { format!("probe {probe}") };
                    write!(f, "dword {dword} of register {register} that {user} uses, lane {lane}")
                }
                None => write!(f, "the dword at global address {:#x}", address & !3),
            },
            Self::Lds(address) => write!(f, "the dword at LDS address {:#x}", address & !3),
        }
    }
}

pub(super) struct Results {
    pub(super) end: End,
    pub(super) changed: BTreeSet<Byte>,
    memory: Memory,
    lds: Vec<u8>,
}

impl Results {
    /// `first_lds` is what LDS held at the start.
    pub(super) fn new(end: End, memory: Memory, lds: Vec<u8>, first_lds: &[u8]) -> Self {
        let stored =
            memory.written().flat_map(|(start, bytes)| (0..bytes.len() as u64).map(move |it| start.wrapping_add(it)));
        let in_lds = (0..).zip(lds.iter().zip(first_lds)).filter(|(_, (now, first))| now != first);
        let changed = stored.map(Byte::Global).chain(in_lds.map(|it| Byte::Lds(it.0))).collect();
        Self { end, changed, memory, lds }
    }

    pub(super) fn get(&mut self, byte: Byte) -> u8 {
        self.word(byte).to_le_bytes()[match byte {
            Byte::Global(address) => address as usize % 4,
            Byte::Lds(address) => address as usize % 4,
        }]
    }

    /// The dword that holds a byte.
    fn word(&mut self, byte: Byte) -> u32 {
        let mut bytes = [0; 4];
        match byte {
            Byte::Global(address) => self.memory.read(address & !3, &mut bytes),
            Byte::Lds(address) => bytes = self.lds.as_chunks().0.get(address as usize / 4).copied().unwrap_or_default(),
        }
        u32::from_le_bytes(bytes)
    }
}

/// How the bytes that a function changes fare after the passes.
#[derive(Default)]
pub(super) struct Comparison {
    pub(super) equal: u64,
    /// Those that change with the garbage, and are not equal.
    pub(super) undefined: u64,
    /// Those of two different NaNs.
    pub(super) open: u64,
    /// The first defined byte that differs.
    pub(super) difference: Option<String>,
}

impl Comparison {
    /// `given` has a run under each of several kinds of garbage. `made` ran under the first.
    pub(super) fn new(given: &mut [Results], made: &mut Results, has_floats: bool) -> Result<Self, Failure> {
        if let Some(lost) = given[0].changed.iter().find(|it| it.is_of_register() && !made.changed.contains(it)) {
            return Err(Failure::new(Verdict::Inconclusive, format!("after the passes there is no {lost}")));
        }
        let mut comparison = Self::default();
        for byte in &given[0].changed | &made.changed {
            let (is_given, wanted) = (given[0].changed.contains(&byte), given[0].get(byte));
            let (before, after) = (given[0].word(byte), made.word(byte));
            let count = match () {
                () if byte.is_of_register() && !is_given => continue,
                () if made.get(byte) == wanted => &mut comparison.equal,
                () if given.iter_mut().any(|it| it.get(byte) != wanted) => &mut comparison.undefined,
                () if has_floats && are_nans(before, after) => &mut comparison.open,
                () => {
                    comparison.difference = Some(format!("{byte} was {before:#010x} and becomes {after:#010x}"));
                    break;
                }
            };
            *count += u64::from(is_given);
        }
        Ok(comparison)
    }
}

/// Whether two dwords differ only as NaNs of one or two halves, a single or the top of a double may.
fn are_nans(a: u32, b: u32) -> bool {
    let is_half = |bits: u32| bits & 0x7fff > 0x7c00;
    let halves_agree =
        [0, 16].iter().all(|shift| (a ^ b) >> shift & 0xffff == 0 || is_half(a >> shift) && is_half(b >> shift));
    halves_agree || [a, b].iter().all(|&it| f32::from_bits(it).is_nan())
}
