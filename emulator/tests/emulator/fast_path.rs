//! Holds the fast path to the plain loop, on random loops of the instructions that it runs inline.

use proptest::prelude::*;
use wavediff_emulator::{Denormals, End, Garbage, Rounding, Rule};
use wavediff_isa::Opcode::{self, *};
use wavediff_isa::{
    Encoding, Flags, Inst, Kind, Operand, Select, Target, Type, WaitCounts, WaveSize, encode, validate,
};

use crate::support::{Bench, VCC, assemble, fault, inst, k, s, ss, v, vs, wait, wait_all};

#[rustfmt::skip]
const OPCODES: &[Opcode] = &[
    VMovB32, VAddU32, VSubU32, VSubrevU32, VMulLoU32, VAndB32, VOrB32, VXorB32, VLshlrevB32, VLshrrevB32, VAshrrevI32,
    VAdd3U32, VXadU32, VLshlAddU32, VLshlOrB32, VAndOrB32, VMadU64U32, VAddCoU32, VAddcCoU32, VCndmaskB32, VAddF32,
    VSubF32, VSubrevF32, VMulF32, VFmaF32, VFmacF32, VFmaakF32, VFmamkF32, SMovB32, SAddI32, SAddU32, SAddcU32,
    // These have no inline form, and come between those that have.
    VMaxU32, VBfeU32, VLshlrevB64, SXorB32, SCselectB32, SNop,
];
const EDGES: [u32; 12] =
    [0, 1, 31, 32, u32::MAX, 0xffff_fffe, 1 << 31, 0x7fff_ffff, 0x3f80_0000, 0x4049_0fdb, 0x7f80_0000, 0xff80_0000];
/// Few registers, so that most instructions depend on the one before.
const REGISTERS: u16 = 6;
const COUNTER: u16 = 16;
/// Each chip, and whether its waves have 64 lanes.
const TARGETS: &[(&str, bool)] = &[("gfx900", true), ("gfx1030", true), ("gfx1030", false), ("gfx1151", false)];

fn instruction(target: Target, [choice, picks @ ..]: [u16; 7]) -> Inst {
    let is_compare = |op: &&Opcode| matches!(op.kind(), Kind::Compare { ty: Type::B32 | Type::I32, .. });
    let op = match usize::from(choice) {
        choice if choice % 5 > 0 => OPCODES[choice / 5 % OPCODES.len()],
        choice => *Opcode::ALL.iter().filter(is_compare).cycle().nth(choice / 5 % 200).unwrap(),
    };
    let register = |ty: Type, pick: u16, is_scalar: bool| -> Operand {
        let (number, mask) = (pick / 8 % REGISTERS, target.wave_size.lanes() as u8 / 32);
        match ty {
            Type::Mask if pick % 8 < 4 => target.vcc().into(),
            Type::Mask => ss(number & !1, mask),
            _ if is_scalar => ss(number - number % u16::from(ty.dwords()), ty.dwords()),
            _ => vs(number, ty.dwords()),
        }
    };
    let is_scalar = op.format().is_scalar();
    let defs: Vec<_> = op.defs().iter().zip(picks).map(|(&ty, pick)| register(ty, pick, is_scalar)).collect();
    let source = |(index, (&ty, &pick)): (usize, (&Type, &u16))| match pick % 8 {
        _ if op.flags().contains([Flags::LITERAL_SRC1, Flags::LITERAL_SRC2][index / 2]) && index > 0 => {
            Operand::Literal(EDGES[usize::from(pick / 8) % EDGES.len()])
        }
        0 if ty != Type::Mask => k(EDGES[usize::from(pick / 8) % EDGES.len()] as i32),
        kind => register(ty, pick, is_scalar || kind == 1),
    };
    let srcs: Vec<_> = op.srcs().iter().zip(&picks[2..]).enumerate().map(source).collect();
    let plain = Inst::new(op, &defs, &srcs).with_encoding(op.widest_encoding(target.chip));
    let (mut modified, bits) = (plain.clone(), usize::from(picks[5]));
    match bits % 4 {
        0 => (modified.mods.abs, modified.mods.neg) = ((bits >> 2) as u8 & 3, (bits >> 4) as u8 & 3),
        1 => {
            modified = modified.with_encoding(Encoding::Sdwa);
            modified.mods.sdwa.src = [bits >> 4, bits >> 8].map(|pick| Select::ALL[pick % Select::ALL.len()]);
            modified.mods.sext = (bits >> 2) as u8 & 3;
        }
        _ => {}
    }
    if validate(target, &modified).is_ok() { modified } else { plain }
}

/// A loop of three or four rounds, from the valid instructions among `picks`. Neighbours become a VOPD where they can.
fn program(target: Target, picks: &[[u16; 7]], ending: usize) -> Vec<Inst> {
    let is_valid = |inst: &Inst| validate(target, inst).is_ok() && encode(target, inst, &mut Vec::new()).is_ok();
    let short = |inst: &Inst| inst.clone().with_encoding(Encoding::E32);
    let mut code: Vec<Inst> = Vec::new();
    for inst in picks.iter().map(|&picks| instruction(target, picks)).filter(is_valid) {
        match code.last().and_then(|last| Inst::dual(&short(last), &short(&inst))).filter(is_valid) {
            Some(dual) => *code.last_mut().unwrap() = dual,
            None => code.push(inst),
        }
    }
    let count = inst!(SAddU32: [s(COUNTER)] [s(COUNTER), k(-1)]);
    let (test, mut branch) = match ending % 4 {
        0 => (inst!(SNop: [] []), inst!(SCbranchScc1: [] [])),
        1 => (inst!(SCmpGtI32: [] [s(COUNTER), k(0)]), inst!(SCbranchScc1: [] [])),
        2 => (inst!(SCmpEqU32: [] [s(COUNTER), k(0)]), inst!(SCbranchScc0: [] [])),
        _ => (inst!(SAndB64: [VCC] [ss(COUNTER, 2), k(-1)]), inst!(SCbranchVccnz: [] [])),
    };
    let last = match ending / 4 {
        0 => inst!(VXorB32: [v(0)] [v(1), v(0)]),
        1 => inst!(VXorB32: [v(0)] [s(COUNTER), v(0)]),
        _ => inst!(VAddU32: [v(1)] [s(0), v(1)]),
    };
    code.extend([inst!(SAddcU32: [s(8)] [s(8), s(8)]), wait_all(), count, test, last]);
    branch.mods.simm16 = !(assemble(target, &code).len() as u16 / 4);
    code.push(branch);
    code
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_loop_gives_the_same_with_and_without_it(
        (name, is_wide) in prop::sample::select(TARGETS),
        picks in prop::collection::vec(any::<[u16; 7]>(), 1..24),
        exec in prop_oneof![Just(u64::MAX), any::<u64>()],
        mode in 0..5,
        steps in prop_oneof![Just(1000), 1..60_u64],
        ending in 0..12_usize,
        seed in any::<u32>(),
    ) {
        let (mut target, mut bench): (Target, _) = (name.parse().unwrap(), Bench::on(name).exec(exec));
        if is_wide {
            (target, bench) = (target.with_wave_size(WaveSize::Wave64).unwrap(), bench.wave64());
        }
        // Odd seeds have only small floats, since one NaN sends all lanes the long way.
        let hash = |place: u32| (seed ^ place).wrapping_mul(0x9e37_79b9).rotate_left(11).wrapping_mul(0x85eb_ca6b);
        let value = |place: u32| match hash(place) {
            word if word >> 30 == 0 => EDGES[(word >> 8) as usize % if seed % 2 == 0 { EDGES.len() } else { 4 }],
            word => word & if seed % 2 == 0 { u32::MAX } else { 0xbfff_ffff },
        };
        for index in 0..=REGISTERS as u8 {
            let first = u32::from(index) * 100;
            bench = bench.vgpr(index, |lane| value(first + lane)).sgprs(index, &[value(first + 64)]);
        }
        let code = program(target, &picks, ending);
        let [fast, plain] = [true, false].map(|fast_paths| {
            let mut bench = bench.clone().sgprs(COUNTER as u8, &[3, 0]);
            match mode {
                0 => bench.call.mode.denormals_f32 = Denormals::FLUSH,
                1 => bench.call.mode.rounding_f32 = Rounding::Up,
                _ => {}
            }
            let options = &mut bench.call.options;
            (options.fast_paths, options.steps, options.garbage) = (fast_paths, steps, Garbage::seeded(seed.into()));
            let ran = bench.run_bytes(&assemble(target, &code));
            let lanes = target.wave_size.lanes() as usize;
            let vgprs: Vec<_> = (0..=REGISTERS as u8).map(|index| ran.wave.vgpr(index)[..lanes].to_vec()).collect();
            let sgprs: Vec<_> = (0..128).map(|index| ran.wave.sgpr(index)).collect();
            (ran.outcome.end, ran.outcome.executed, sgprs, vgprs)
        });
        let text: Vec<_> = code.iter().map(|inst| inst.display(target).to_string()).collect();
        prop_assert!(matches!(plain.0, End::Finished | End::StepLimit), "{} in {text:#?}", plain.0);
        prop_assert!(fast == plain, "{text:#?}");
    }
}

#[test]
fn a_wait_among_arithmetic_frees_only_what_it_covers() {
    let bench = Bench::on("gfx900").vgpr(0, |_| 0);
    let code = |used: u16| {
        [
            inst!(GlobalLoadDword: [v(1)] [v(0), ss(20, 2)]),
            inst!(GlobalLoadDword: [v(2)] [v(0), ss(20, 2)]),
            inst!(VAddU32: [v(3)] [v(0), v(0)]),
            wait(bench.chip, WaitCounts::default().with_vm(Some(1))),
            inst!(VAddU32: [v(3)] [v(3), v(used)]),
            wait_all(),
        ]
    };
    assert_eq!(bench.run(&code(1)).wave.vgpr(3)[63], 0x0302_0100);
    assert_eq!(fault(bench.outcome(&code(2))).rule, Rule::MissingWait);
}

#[test]
fn a_loop_may_have_more_scalars_than_there_are_rows_for() {
    let mut code: Vec<_> = (0..40).map(|index| inst!(VAddU32: [v(0)] [k(1000 + index), v(0)])).collect();
    code.push(inst!(SAddU32: [s(0)] [s(0), k(-1)]));
    let bench = Bench::on("gfx1030").vgpr(0, |lane| lane).sgprs(0, &[4]);
    code.push(inst!(SCbranchScc1: [] [] simm16: !(assemble(bench.chip, &code).len() as u16 / 4)));
    assert_eq!(bench.run(&code).wave.vgpr(0)[31], 31 + 5 * (1000..1040).sum::<u32>());
}
