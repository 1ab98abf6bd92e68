//! Builds a lane loop for each kind of vector register that a host may have, and picks one at run time.

use std::sync::LazyLock;

use multiversion::multiversion;
use multiversion::target::match_target;
use wavediff_isa::WaveSize;

use super::lanewise::{LaneLoop, Lanewise};
use crate::LANES;
use crate::rows::WAVE32;

/// A build of the lane loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Path {
    Avx512,
    Avx2,
    /// What every host of the architecture has: SSE2 on x86-64, NEON on AArch64.
    Plain,
}

impl Path {
    /// The paths that this host can take, the widest first.
    pub(super) fn available() -> impl Iterator<Item = Self> {
        [Self::Avx512, Self::Avx2, Self::Plain]
            .into_iter()
            .filter(|path| path.lane_loop(|a: u32| a, WaveSize::Wave64).is_some())
    }

    pub(super) fn widest() -> Self {
        static WIDEST: LazyLock<Path> = LazyLock::new(|| Path::available().next().unwrap_or(Path::Plain));
        *WIDEST
    }

    /// The loop that applies `function` in each lane, if the host can take this path.
    pub(super) fn lane_loop<P, F: Lanewise<P>>(self, function: F, size: WaveSize) -> Option<LaneLoop> {
        // The fuzz targets are built without vectorization, so more copies would only lengthen their build.
        if cfg!(fuzzing) {
            return (self == Self::Plain).then(|| lane_loop!(F, function, size));
        }
        match self {
            Self::Avx512 => avx512(function, size),
            Self::Avx2 => avx2(function, size),
            Self::Plain => Some(lane_loop!(F, function, size)),
        }
    }
}

/// A closure takes on the target features of the function that it is written in, so each path needs its own.
macro_rules! lane_loop {
    ($type:ty, $function:ident, $size:ident) => {
        // Halves gain nothing from a loop of a fixed length, so one build serves both sizes.
        if const { <$type>::HAS_HALVES } {
            let lanes = $size.lanes() as usize;
            lane_loop!($function, LANES, of lanes)
        } else if $size == WaveSize::Wave32 {
            lane_loop!($function, WAVE32, of WAVE32)
        } else {
            lane_loop!($function, LANES, of LANES)
        }
    };
    ($function:ident, $room:ident, of $lanes:ident) => {{
        let lane_loop: LaneLoop = Box::new(move |wave, ports, target, approximation| {
            $function.run::<$room>($lanes, wave, ports, target, approximation)
        });
        lane_loop
    }};
}
use lane_loop;

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512cd+avx512dq+avx512vl+fma+f16c+bmi1+bmi2+lzcnt+popcnt"))]
fn avx512<P, F: Lanewise<P>>(function: F, size: WaveSize) -> Option<LaneLoop> {
    match_target! {
        "x86_64+avx512vl" => Some(lane_loop!(F, function, size)),
        _ => { drop((function, size)); None }
    }
}

#[multiversion(targets("x86_64+avx2+fma+f16c+bmi1+bmi2+lzcnt+popcnt"))]
fn avx2<P, F: Lanewise<P>>(function: F, size: WaveSize) -> Option<LaneLoop> {
    match_target! {
        "x86_64+avx2" => Some(lane_loop!(F, function, size)),
        _ => { drop((function, size)); None }
    }
}
