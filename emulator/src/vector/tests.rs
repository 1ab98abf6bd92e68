//! Holds every faster way of running an opcode to the plainest one, bit for bit.

use wavediff_isa::{Chip, Inst, LaneMask, Opcode, Operand, Reg, Target, Type, WaveSize};

use super::simd::Path;
use super::{Vector, is_lanewise};
use crate::rows::WAVE32;
use crate::wave::Wave;
use crate::{Approximation, FloatMode, Garbage, LANES};

const SOURCE_ROWS: usize = 8;

/// Edges of the integers, and zeros, denormals, ones, infinities and both kinds of NaN in each float format.
const EDGES: [u32; 22] = [
    0,
    1,
    2,
    31,
    32,
    0xffff_ffff,
    0x8000_0000,
    0x7fff_ffff,
    0x00ff_ffff,
    0x007f_ffff,
    0x3f80_0000,
    0x7f80_0000,
    0xff80_0000,
    0x7fc0_1234,
    0xff80_0001,
    0x4f00_0000,
    0x3ff0_0000,
    0x7ff0_0000,
    0xfff8_0000,
    0x3c00_7c00,
    0xfe01_7c01,
    0x8000_83ff,
];

/// The opcode on VGPRs, or with an SGPR as its first source. Its result overwrites its second source.
fn instruction(op: Opcode, has_scalar: bool, clamp: bool) -> Inst {
    let operand = |ty: Type, first: u16, is_scalar: bool| -> Operand {
        if is_scalar || ty == Type::Mask { Reg::sgpr(first, ty.dwords()) } else { Reg::vgpr(first, ty.dwords()) }.into()
    };
    let defs: Vec<Operand> = op.defs().iter().map(|&ty| operand(ty, 2, false)).collect();
    let sources = (0..).zip(op.srcs()).map(|(index, &ty)| operand(ty, 2 * index, has_scalar && index == 0));
    let mut inst = Inst::new(op, &defs, &sources.collect::<Vec<_>>());
    (inst.mods.clamp, inst.mods.simm16) = (clamp, 0x9a);
    inst
}

/// The opcode with `abs`, `neg` and the high half of its first source, as far as it reads them.
fn modified(op: Opcode) -> Inst {
    let mut inst = instruction(op, false, false);
    (inst.mods.abs, inst.mods.neg, inst.mods.op_sel) = (0b011, 0b010, 0b001);
    inst
}

/// The opcode with an inline constant as its first source, another for each opcode.
fn with_constant(op: Opcode) -> Inst {
    let mut inst = instruction(op, false, false);
    let constants = [-16, -1, 0, 1, 64].map(i32::cast_unsigned).into_iter().chain([0.5, -4.0].map(f32::to_bits));
    inst.srcs[0] = Operand::dword(Chip::default(), constants.cycle().nth(op as usize).unwrap());
    inst
}

/// The registers after one run.
fn after(wave: &mut Wave, target: Target, seed: u64, run: impl Fn(&mut Wave) -> bool) -> (Vec<u32>, Vec<u32>) {
    let garbage = Garbage::seeded(seed);
    wave.reset(0, target, Default::default(), 0, garbage);
    // Every other seed has no NaN among its edges, since one NaN sends all lanes the long way.
    let edges = if seed.is_multiple_of(2) { &EDGES[..] } else { &EDGES[..5] };
    let value = |word: u32| match word % 3 {
        0 => word & if seed.is_multiple_of(2) { u32::MAX } else { 0xbfff_bfff },
        _ => edges[(word >> 8) as usize % edges.len()],
    };
    (0..SOURCE_ROWS).for_each(|row| wave.rows[row] = garbage.row(row).map(value));
    wave.set_exec(LaneMask(if seed % 4 < 2 { u64::MAX } else { 0x0ff0_1234_8765_fffe }));
    wave.mode = FloatMode::from_bits([0x3f0, 0x3f0, 0x0f0, 0x300][seed as usize / 4 % 4]);
    assert!(run(wave));
    (wave.rows[..SOURCE_ROWS].iter().flat_map(|row| &row[..wave.size()]).copied().collect(), wave.sgprs.to_vec())
}

#[test]
fn each_path_and_the_direct_way_give_the_bits_of_the_plain_stages() {
    compare_ways::<LANES>(Target::default(), |_| true);
}

#[test]
fn they_do_so_in_a_wave_of_32() {
    let target: Target = "gfx1201".parse().unwrap();
    compare_ways::<WAVE32>(target, |op| target.has(op));
}

#[test]
fn a_wave_of_32_gets_the_results_of_the_low_lanes_of_a_wave_of_64() {
    let small: Target = "gfx1100".parse().unwrap();
    let (large, wave) = (small.with_wave_size(WaveSize::Wave64).unwrap(), &mut Wave::default());
    for &op in Opcode::ALL.iter().filter(|&&op| is_lanewise(op) && small.has(op)) {
        for seed in 0..4 {
            let [(rows, sgprs), (wide_rows, wide_sgprs)] = [small, large].map(|target| {
                let vector = Vector::of(&instruction(op, true, false), target).unwrap();
                after(wave, target, seed, |wave| vector.run(wave, Approximation::Nearest).is_ok())
            });
            assert!(rows.chunks(WAVE32).eq(wide_rows.chunks(WAVE32).step_by(2)), "{op:?} with seed {seed}");
            assert_eq!(sgprs[2], wide_sgprs[2], "{op:?} with seed {seed}");
        }
    }
}

fn compare_ways<const N: usize>(target: Target, is_wanted: impl Fn(Opcode) -> bool) {
    let (wave, mut direct_ones) = (&mut Wave::default(), 0);
    for &op in Opcode::ALL.iter().filter(|&&op| is_lanewise(op) && is_wanted(op)) {
        for inst in [
            instruction(op, false, false),
            instruction(op, true, false),
            instruction(op, false, true),
            modified(op),
            with_constant(op),
        ] {
            let plain = Vector::on_path(&inst, target, Path::Plain).unwrap();
            let others: Vec<_> = Path::available().map(|path| (path, Vector::on_path(&inst, target, path))).collect();
            for seed in 0..16 {
                let expected =
                    after(wave, target, seed, |wave| plain.run_in_stages::<N>(wave, Approximation::Nearest).is_ok());
                for (path, vector) in &others {
                    let vector = vector.as_ref().unwrap();
                    direct_ones += usize::from(vector.direct.is_some());
                    let actual = after(wave, target, seed, |wave| {
                        vector.try_run::<N>(wave, wave.mode.is_neutral(), Approximation::Nearest)
                    });
                    assert!(actual == expected, "{inst:?} differs on {path:?} with seed {seed}");
                }
            }
        }
    }
    assert!(direct_ones > 10_000);
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_widest_path_of_the_host_is_taken() {
    let expected = match (is_x86_feature_detected!("avx512vl"), is_x86_feature_detected!("avx2")) {
        (true, _) => Path::Avx512,
        (_, true) => Path::Avx2,
        _ => Path::Plain,
    };
    assert_eq!(Path::widest(), expected);
}
