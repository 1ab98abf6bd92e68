//! A row that stays in AVX2 registers from one operation to the next.
//!
//! A result that goes through memory reaches the next instruction about ten cycles later, however few lanes it has.
//! The compiler does not keep an array of words in vector registers around a loop like ours, so these are intrinsics.

use std::arch::x86_64::*;

use wavediff_isa::LaneMask;
use zerocopy::transmute;

use crate::Lanes;

/// The lanes in one of the host's registers.
pub(super) const WIDTH: usize = 8;

/// The lanes of a row that fill `G` of the host's registers.
#[derive(Clone, Copy)]
pub(super) struct Accumulator<const G: usize>([__m256i; G]);

/// Defines methods that apply an expression to each of the host's registers.
macro_rules! lanewise {
    ($($(#[$doc:meta])* $name:ident($a:ident $(, $other:ident)*) = $result:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        #[target_feature(enable = "avx2,fma")]
        pub(super) fn $name(mut self $(, $other: Self)*) -> Self {
            for group in 0..G {
                let ($a, $($other),*) = (self.0[group], $($other.0[group]),*);
                self.0[group] = $result;
            }
            self
        }
    )*};
}

/// Calls an intrinsic on floats.
macro_rules! float {
    ($intrinsic:ident($($operand:ident),*)) => {
        _mm256_castps_si256($intrinsic($(_mm256_castsi256_ps($operand)),*))
    };
}

impl<const G: usize> Accumulator<G> {
    lanewise! {
        add(a, b) = _mm256_add_epi32(a, b);
        sub(a, b) = _mm256_sub_epi32(a, b);
        mul(a, b) = _mm256_mullo_epi32(a, b);
        /// The high dword of the unsigned product.
        mul_high(a, b) = _mm256_blend_epi32::<0b1010_1010>(
            _mm256_srli_epi64::<32>(_mm256_mul_epu32(a, b)),
            _mm256_mul_epu32(_mm256_srli_epi64::<32>(a), _mm256_srli_epi64::<32>(b)),
        );
        and(a, b) = _mm256_and_si256(a, b);
        or(a, b) = _mm256_or_si256(a, b);
        xor(a, b) = _mm256_xor_si256(a, b);
        shift_left(a, count) = _mm256_sllv_epi32(a, _mm256_and_si256(count, _mm256_set1_epi32(31)));
        shift_right(a, count) = _mm256_srlv_epi32(a, _mm256_and_si256(count, _mm256_set1_epi32(31)));
        shift_right_signed(a, count) = _mm256_srav_epi32(a, _mm256_and_si256(count, _mm256_set1_epi32(31)));
        /// This and the next two give all ones where they hold.
        equals(a, b) = _mm256_cmpeq_epi32(a, b);
        is_less_signed(a, b) = _mm256_cmpgt_epi32(b, a);
        is_less(a, b) = _mm256_xor_si256(_mm256_cmpeq_epi32(_mm256_max_epu32(a, b), a), _mm256_set1_epi32(-1));
        /// Takes `b` where `taken` is all ones.
        blend(a, b, taken) = float!(_mm256_blendv_ps(a, b, taken));
        float_add(a, b) = float!(_mm256_add_ps(a, b));
        float_sub(a, b) = float!(_mm256_sub_ps(a, b));
        float_mul(a, b) = float!(_mm256_mul_ps(a, b));
        float_mul_add(a, b, c) = float!(_mm256_fmadd_ps(a, b, c));
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub(super) fn splat(value: u32) -> Self {
        Self([_mm256_set1_epi32(value.cast_signed()); _])
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub(super) fn load(row: &Lanes) -> Self {
        let mut loaded = Self::splat(0);
        for group in 0..G {
            loaded.0[group] = transmute!(row.as_chunks::<WIDTH>().0[group]);
        }
        loaded
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub(super) fn store(self, row: &mut Lanes) {
        for group in 0..G {
            row.as_chunks_mut::<WIDTH>().0[group] = transmute!(self.0[group]);
        }
    }

    /// All ones in the lanes of `mask`, and zero in the others.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub(super) fn spread(LaneMask(mask): LaneMask) -> Self {
        let mut spread = Self::splat(0);
        for group in 0..G {
            let (half, shift) = ((mask >> (group * WIDTH / 32 * 32)) as i32, (group * WIDTH % 32) as i32);
            let bits = _mm256_sllv_epi32(_mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128), _mm256_set1_epi32(shift));
            spread.0[group] = _mm256_cmpeq_epi32(_mm256_and_si256(_mm256_set1_epi32(half), bits), bits);
        }
        spread
    }

    /// The opposite of [`Self::spread`].
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub(super) fn gather(self) -> LaneMask {
        let mut mask = 0;
        for group in 0..G {
            mask |= (_mm256_movemask_ps(_mm256_castsi256_ps(self.0[group])) as u64) << (group * WIDTH);
        }
        LaneMask(mask)
    }

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    pub(super) fn has_nan(self) -> bool {
        let mut any = _mm256_setzero_ps();
        for pair in 0..G / 2 {
            let (even, odd) = (_mm256_castsi256_ps(self.0[2 * pair]), _mm256_castsi256_ps(self.0[2 * pair + 1]));
            any = _mm256_or_ps(any, _mm256_cmp_ps::<_CMP_UNORD_Q>(even, odd));
        }
        _mm256_movemask_ps(any) != 0
    }
}
