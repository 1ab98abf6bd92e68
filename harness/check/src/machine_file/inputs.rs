//! What the registers and the memory hold when a machine function starts.

use wavediff_emulator::Lanes;
use wavediff_isa::{Reg, Target};
use wavediff_mir::{AddressInputs, AddressesInMemory, Survey};

use crate::invent::InputRng;

/// The bits that a word of an address keeps, so that it is aligned, lies in its memory, and seldom meets another.
const GLOBAL_BITS: u32 = 0x0fff_fff0;
const LDS_BITS: u32 = 0x3ff0;
/// The words of addresses have this bit in memory, and lack it in registers. So an address tells where it comes from.
const FROM_MEMORY: u32 = 0x10;

const EDGES: [u32; 12] = [0, 1, 31, 32, 0x7f, 0x80, 0x7fff, 0x8000, 0xffff, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff];

/// One input, all of which is drawn from a seed.
pub(super) struct Input {
    pub(super) words: Words,
    pub(super) sgprs: Vec<(u8, u32)>,
    pub(super) vgprs: Vec<(u8, Lanes)>,
    pub(super) lds: Vec<u8>,
    pub(super) exec: u64,
}

/// What memory holds.
#[derive(Clone, Copy)]
pub(super) struct Words {
    seed: u64,
    run: u32,
    has_floats: bool,
    address_bits: u32,
    addresses: AddressesInMemory,
}

impl Words {
    /// A word that is no part of an address. Each run has its own kind.
    fn data(self, rng: &mut InputRng) -> u32 {
        let bits = rng.word() as u32;
        let word = match self.run % 8 {
            // Near 1, as one or two halves, a single or the top of a double.
            0 | 4 if self.has_floats => bits & 0x87ff_87ff | 0x3800_3800,
            6 if self.has_floats => bits & 0x83ff_83ff | 0x4000_4000,
            1 => bits & 3,
            3 => bits & 0xff,
            5 => rng.pick(&EDGES),
            7 => bits & 0x1f,
            _ => bits,
        };
        // No float is a NaN, whose bits a pass may change: that takes at least the five top bits of an exponent.
        let top_bits = [0, 16].map(|shift| if word >> shift & 0x7c00 == 0x7c00 { 0x4000 << shift } else { 0 });
        if self.has_floats { word & !(top_bits[0] | top_bits[1]) } else { word }
    }

    /// Fills the global memory at an address.
    pub(super) fn fill(self, address: u64, bytes: &mut [u8]) {
        let holds_addresses = match self.addresses {
            AddressesInMemory::Nowhere => false,
            AddressesInMemory::BehindRegisters => (address >> 32) as u32 & FROM_MEMORY == 0,
            AddressesInMemory::Anywhere => true,
        };
        let rng = &mut InputRng::new(&[self.seed, self.run.into(), address]);
        for word in bytes.as_chunks_mut().0 {
            let bits =
                if holds_addresses { rng.word() as u32 & self.address_bits | FROM_MEMORY } else { self.data(rng) };
            *word = bits.to_le_bytes();
        }
    }
}

impl Input {
    pub(super) fn new((survey, addresses): (Survey, &AddressInputs), target: Target, seed: u64, run: u32) -> Self {
        let address_bits = if survey.has_lds { LDS_BITS } else { GLOBAL_BITS };
        let words = Words { seed, run, has_floats: survey.has_floats, address_bits, addresses: addresses.memory };
        let rng = &mut InputRng::new(&[seed, run.into()]);
        let mut draw = |is_address| match is_address {
            true => rng.word() as u32 & address_bits & !FROM_MEMORY,
            false => words.data(rng),
        };
        let sgprs = (0..target.sgprs).map(|number| (number as u8, draw(addresses.contains(Reg::sgpr(number, 1)))));
        let sgprs = sgprs.collect();
        let row = |number| {
            let is_address = addresses.contains(Reg::vgpr(number, 1));
            (number as u8, std::array::from_fn(|_| draw(is_address)))
        };
        let vgprs = (0..target.vgprs).map(row).collect();
        let mut lds = vec![0; if survey.has_lds { target.lds_bytes as usize } else { 0 }];
        words.fill(u64::MAX, &mut lds);
        // LDS is too small to keep the addresses of many lanes apart.
        let exec = if survey.has_lds { 1 } else { target.wave_size.all_lanes().0 };
        Self { words, sgprs, vgprs, lds, exec }
    }
}
