//! What the registers and the memory hold when a machine function starts. Nothing says which values are addresses.

use wavediff_emulator::Lanes;
use wavediff_isa::Target;
use wavediff_mir::Survey;

use crate::invent::InputRng;

/// One input: every word is drawn from a seed, and keeps the same bits.
pub(super) struct Input {
    words: Words,
    pub(super) sgprs: Vec<(u8, u32)>,
    pub(super) vgprs: Vec<(u8, Lanes)>,
    pub(super) lds: Vec<u8>,
    pub(super) exec: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Words {
    seed: [u64; 2],
    kept: u32,
}

impl Words {
    /// Fills the bytes that a key stands for.
    pub(super) fn fill(self, key: u64, bytes: &mut [u8]) {
        let mut rng = InputRng::new(&[self.seed[0], self.seed[1], key]);
        bytes.as_chunks_mut().0.iter_mut().for_each(|word| *word = (rng.word() as u32 & self.kept).to_le_bytes());
    }
}

impl Input {
    pub(super) fn new(survey: Survey, target: Target, seed: u64, run: u32) -> Self {
        // An address must be aligned, lie in its memory, and meet no other.
        let kept = match run % 4 {
            _ if survey.has_lds => 0x3ff0,
            _ if survey.has_accesses => 0x0fff_fff0,
            1 => 3,
            3 => 0xff,
            _ => u32::MAX,
        };
        // Without the top bit of its exponent, no single or half is a NaN, whose bits a pass may change.
        let kept = if survey.has_floats { kept & 0xbfff_bfff } else { kept };
        let (words, mut rng) = (Words { seed: [seed, run.into()], kept }, InputRng::new(&[seed, run.into()]));
        let mut draw = || rng.word() as u32 & kept;
        let sgprs = (0..target.sgprs).map(|number| (number as u8, draw())).collect();
        let vgprs = (0..target.vgprs).map(|number| (number as u8, std::array::from_fn(|_| draw()))).collect();
        let mut lds = vec![0; if survey.has_lds { target.lds_bytes as usize } else { 0 }];
        words.fill(u64::MAX, &mut lds);
        // LDS is too small to keep the addresses of many lanes apart.
        Self { words, sgprs, vgprs, lds, exec: if survey.has_lds { 1 } else { u64::MAX } }
    }

    /// What global memory holds.
    pub(super) fn words(&self) -> Words {
        self.words
    }
}
