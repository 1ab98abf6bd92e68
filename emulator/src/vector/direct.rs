//! The short way through an instruction that needs few stages: its lane loop goes from register to register.

use arrayvec::ArrayVec;
use wavediff_isa::{Omod, Opcode};

use super::Vector;
use super::lanewise::{Flush, Ports, Shape};
use super::source::{Adjustment, Origin};
use crate::Approximation;
use crate::rows::{BROADCAST, BROADCASTS, RESULT, SOURCES, STAGED, constant_row, first_lanes};
use crate::wave::{SCALARS, Scalar, Wave};

pub(super) struct Direct {
    ports: Ports,
    broadcasts: ArrayVec<Broadcast, SOURCES>,
    /// The sources that are adjusted, each with the row that it comes from and the row that it goes to.
    adjusted: Box<[(Adjustment, usize, usize)]>,
    /// The first row of the result.
    target: usize,
    /// It has floats, so it needs all stages unless the mode is neutral.
    minds_mode: bool,
}

impl Direct {
    pub(super) fn of(vector: &Vector) -> Option<Self> {
        let gives_float = matches!(vector.properties.result, Some(Shape::Float(_)));
        let modifies_float = matches!(vector.properties.flush, Flush::Always | Flush::SourcesAlways)
            || gives_float && (vector.clamp || vector.omod != Omod::None);
        if modifies_float || vector.high_sources.is_some() || vector.dpp.is_some() || vector.part.is_some() {
            return None;
        }
        let (mut ports, mut broadcasts, mut adjusted) = (vector.ports(), ArrayVec::new(), Vec::new());
        for (slot, source) in vector.sources.iter().enumerate() {
            let (place, adjustment) = source.simple()?;
            let row = match place {
                Origin::Row(row) => row,
                Origin::Uniform(Scalar::Constant(bits))
                    if source.dwords() == 1
                        && let Some(row) = constant_row(bits as u32) =>
                {
                    row
                }
                Origin::Uniform(scalar) => {
                    let dwords = Broadcast::of(scalar, slot)?;
                    broadcasts.try_extend_from_slice(&dwords[..source.dwords()]).ok()?;
                    dwords[0].row.into()
                }
                Origin::Mask(_) => continue,
                Origin::LanesBelow => return None,
            };
            ports.rows[slot] = match adjustment {
                None => row as u16,
                Some(_) if source.dwords() > 1 => return None,
                Some(adjustment) => {
                    adjusted.push((adjustment, row, STAGED + 2 * slot));
                    (STAGED + 2 * slot) as u16
                }
            };
        }
        let minds_mode = gives_float || vector.sources.iter().any(|source| source.shape.format().is_some());
        let target = vector.result.map_or(RESULT, |(first, _)| first);
        Some(Self { ports, broadcasts, adjusted: adjusted.into(), target, minds_mode })
    }
}

/// An instruction that modifies no more than its sources.
pub(crate) struct Plain {
    pub(crate) op: Opcode,
    /// Each with its adjustment and its number of dwords.
    pub(crate) sources: ArrayVec<(Origin, Option<Adjustment>, usize), SOURCES>,
    /// The first row of the result.
    pub(crate) result: Option<usize>,
    /// The first scalar register that gets a bit from each lane.
    pub(crate) mask: Option<usize>,
}

impl Vector {
    /// Its operands, if it needs nothing after its opcode's function.
    pub(crate) fn plain(&self) -> Option<Plain> {
        self.direct.as_ref().filter(|_| !self.clamp && !self.writes_exec)?;
        let sources = self
            .sources
            .iter()
            .map(|source| source.simple().map(|(origin, adjustment)| (origin, adjustment, source.dwords())));
        let result = self.result.map(|(first, _)| first);
        Some(Plain { op: self.op, sources: sources.collect::<Option<_>>()?, result, mask: self.mask })
    }

    /// Runs the instruction with the stages that it needs, or changes no register and gives false if [`Self::run`] would fail.
    /// `is_neutral` is that of the wave's mode.
    #[inline(always)]
    pub(crate) fn try_run<const N: usize>(
        &self,
        wave: &mut Wave,
        is_neutral: bool,
        approximation: Approximation,
    ) -> bool {
        let Some(direct) = self.direct.as_ref().filter(|direct| is_neutral || !direct.minds_mode) else {
            return self.run(wave, approximation).is_ok();
        };
        for broadcast in &direct.broadcasts {
            broadcast.refresh::<N>(wave);
        }
        for &(adjustment, from, to) in &direct.adjusted {
            let adjusted = adjustment.apply::<N>(*first_lanes(&mut wave.rows[from]));
            *first_lanes(&mut wave.rows[to]) = adjusted;
        }
        let is_all_active = wave.is_all_active::<N>();
        let target = if is_all_active { direct.target } else { RESULT };
        let computed = (self.lane_loop)(wave, &direct.ports, target, approximation);
        if computed.has_nan {
            std::hint::cold_path();
            self.pick_nans(wave, &direct.ports);
        } else if is_all_active {
            self.write_mask::<N>(wave, computed.flags);
            return true;
        }
        self.write_results::<N>(wave, wave.exec(), computed.flags);
        true
    }
}

/// One dword of a scalar source, and the row that holds it in all lanes. A loop mostly finds it still there.
#[derive(Clone, Copy, Debug)]
struct Broadcast {
    row: u16,
    sgpr: u16,
    /// All ones to take the SGPR, or zeros to take the constant.
    taken: u32,
    constant: u32,
}

impl Broadcast {
    /// Both dwords of the source in `slot`, unless it is hardware state.
    fn of(scalar: Scalar, slot: usize) -> Option<[Self; 2]> {
        let (sgpr, taken, constant) = match scalar {
            Scalar::Dword(sgpr) => (sgpr, [u32::MAX, 0], 0),
            Scalar::Pair(sgpr) => (sgpr, [u32::MAX; 2], 0),
            Scalar::Constant(bits) => (0, [0; 2], bits),
            Scalar::State(_) => return None,
        };
        let hash = sgpr + (constant.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 60) as usize;
        let row = BROADCAST + 2 * (slot * BROADCASTS + hash % BROADCASTS);
        Some([0, 1].map(|dword| Self {
            row: (row + dword) as u16,
            sgpr: (sgpr + dword) as u16,
            taken: taken[dword],
            constant: (constant >> (32 * dword)) as u32,
        }))
    }

    #[inline(always)]
    fn refresh<const N: usize>(self, wave: &mut Wave) {
        let value = wave.sgprs[usize::from(self.sgpr) % SCALARS] & self.taken | self.constant;
        let row = &mut wave.rows[usize::from(self.row)];
        if row[0] != value {
            std::hint::cold_path();
            *first_lanes(row) = [value; N];
        }
    }
}
