//! A rough set of registers, which tells at once that most instructions have nothing to do with each other.

use std::ops::BitOr;

use wavediff_isa::{File, Reg};

/// Register numbers modulo 64: of the scalar file, and of the two vector files together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sketch([u64; 2]);

impl Sketch {
    #[inline]
    pub(crate) fn of(regs: impl IntoIterator<Item = Reg>) -> Self {
        let mut sketch = Self::default();
        for reg in regs {
            let run = !u64::MAX.unbounded_shl(reg.count.into());
            sketch.0[usize::from(reg.file != File::Sgpr)] |= run.rotate_left(reg.first.into());
        }
        sketch
    }

    /// If not, the sets have no register in common.
    #[inline]
    pub(crate) fn may_meet(self, other: Self) -> bool {
        self.0[0] & other.0[0] | self.0[1] & other.0[1] != 0
    }
}

impl BitOr for Sketch {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tuple_meets_each_of_its_registers_across_a_multiple_of_64() {
        let tuple = Sketch::of([Reg::vgpr(62, 4)]);
        let met: Vec<u16> = (60..68).filter(|&first| tuple.may_meet(Sketch::of([Reg::vgpr(first, 1)]))).collect();
        assert_eq!(met, [62, 63, 64, 65]);
        assert!(!tuple.may_meet(Sketch::of([Reg::sgpr(62, 2)])));
    }
}
