//! VOPD: two operations, which both read before either writes. They run in turn, in an order that keeps that true.

use wavediff_isa::{Flags, Inst, Target};

use super::Vector;
use super::direct::Direct;
use super::lanewise::Rounds;
use super::source::repeated;
use crate::rows::{ALL_LANES, SAVED, WAVE32};
use crate::stop::Run;
use crate::wave::{Wave, row_at};
use crate::{Approximation, Rounding};

pub(crate) struct Dual {
    parts: [Vector; 2],
    /// If each part reads the other's result, that of the first. The second finds its old value at [`SAVED`].
    saved: Option<usize>,
}

impl Dual {
    pub(crate) fn of(inst: &Inst, target: Target) -> Option<Self> {
        let [x, y] = inst.dual_parts()?.map(|mut part| {
            // Alone, `v_dot2acc` reads an inline constant in its low half only.
            if part.op.flags().contains(Flags::DOT) {
                part.srcs[0] = repeated(&part, 0);
            }
            part
        });
        let needs_old = |reader: &Inst, writer: &Inst| reader.srcs.contains(&writer.defs[0]);
        let [first, second] = if needs_old(&y, &x) { [y, x] } else { [x, y] };
        let saved = needs_old(&second, &first).then(|| row_at(first.defs[0]));
        let mut parts = [Vector::of(&first, target)?, Vector::of(&second, target)?];
        if let Some(row) = saved {
            parts[1].sources.iter_mut().for_each(|source| source.redirect(row, SAVED));
            parts[1].direct = Direct::of(&parts[1]);
        }
        Some(Self { parts, saved })
    }

    /// The part that runs first, or that which runs `second`.
    #[inline(always)]
    pub(crate) fn part(&self, second: bool) -> &Vector {
        &self.parts[usize::from(second)]
    }

    /// Whether its parts may run as two instructions: none needs a saved value, and none can fail.
    pub(crate) fn is_separable(&self) -> bool {
        self.saved.is_none() && !self.parts.iter().any(|part| matches!(part.properties.rounds, Rounds::NearestOnly))
    }

    pub(crate) fn is_approximate(&self) -> bool {
        self.parts.iter().any(Vector::is_approximate)
    }

    pub(crate) fn run(&self, wave: &mut Wave, approximation: Approximation) -> Run {
        if let Some(row) = self.saved {
            wave.rows.copy_lanes::<WAVE32>(SAVED, row, ALL_LANES);
        }
        self.parts.iter().try_for_each(|part| part.run(wave, approximation))
    }

    /// Runs the instruction, or changes no register and gives false if it might fail.
    #[inline(never)]
    pub(crate) fn run_if_sure(&self, wave: &mut Wave, approximation: Approximation) -> bool {
        wave.mode.rounding_f32 == Rounding::NearestEven && self.run(wave, approximation).is_ok()
    }
}
