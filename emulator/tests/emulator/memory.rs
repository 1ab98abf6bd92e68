//! Loads, stores and atomics in each address space.

use wavediff_emulator::{Call, CodeObject, Emulator, End, LDS_APERTURE, Memory, PRIVATE_APERTURE, Region};
use wavediff_isa::Operand::Off;

use crate::bench::{BUFFER, Bench, assemble, chip, inst, k, s, ss, v, vs, wait_all};

#[test]
fn loads_extend_and_merge() {
    let ran = Bench::on("gfx900").vgpr(0, |lane| 0x80 + lane).vgpr(3, |_| 0x1111_2222).exec(0b10).run(&[
        inst!(GlobalLoadDword: [v(1)] [v(0), ss(20, 2)] offset: -0x80),
        inst!(GlobalLoadSbyte: [v(2)] [v(0), ss(20, 2)]),
        inst!(GlobalLoadUbyteD16Hi: [v(3)] [v(0), ss(20, 2)]),
        inst!(SLoadDwordx2: [ss(0, 2)] [ss(20, 2), Off] offset: 10),
        wait_all(),
    ]);
    assert_eq!([1, 2, 3].map(|vgpr| ran.wave.vgpr(vgpr)[1]), [0x0403_0201, 0xffff_ff81, 0x0081_2222]);
    assert_eq!([ran.wave.sgpr(0), ran.wave.sgpr(1)], [0x0b0a_0908, 0x0f0e_0d0c]);
}

#[test]
fn written_bytes_are_listed_in_runs() {
    let bench = Bench::on("gfx900").vgpr(0, |lane| 2 * lane).vgpr(1, |lane| lane << 16).exec(0b1011);
    let ran = bench.run(&[inst!(GlobalStoreShortD16Hi: [] [v(0), ss(20, 2), v(1)])]);
    assert_eq!(ran.memory.written().collect::<Vec<_>>(), [(BUFFER, &[0, 0, 1, 0][..]), (BUFFER + 6, &[3, 0][..])]);
}

#[test]
fn a_buffer_ends_at_its_size_unless_addressed_in_64_bits() {
    let ran = Bench::on("gfx700").sgprs(22, &[12, 0]).vgpr(0, |_| 8).vgpr(1, |_| 0).run(&[
        inst!(BufferLoadDwordx2: [vs(2, 2)] [v(0), ss(20, 4), k(0)] offen: true),
        inst!(BufferLoadDword: [v(4)] [vs(0, 2), ss(20, 4), k(4)] addr64: true, offset: 4),
        wait_all(),
    ]);
    assert_eq!([2, 3, 4].map(|vgpr| ran.wave.vgpr(vgpr)[0]), [0x0b0a_0908, 0, 0x1312_1110]);
}

#[test]
fn a_64_bit_buffer_address_takes_a_negative_base() {
    let bench = Bench::on("gfx700").sgprs(0, &[-8_i32 as u32, u32::MAX, 0, 0]);
    let load = inst!(BufferLoadUbyte: [v(2)] [vs(0, 2), ss(0, 4), k(0)] addr64: true);
    assert_eq!(bench.vgpr(0, |_| BUFFER as u32 + 13).vgpr(1, |_| 1).run(&[load, wait_all()]).wave.vgpr(2)[0], 5);
}

#[test]
fn atomics_go_lane_by_lane() {
    let mut ran =
        Bench::on("gfx900").vgpr(0, |_| 0).vgpr(2, |lane| lane + 1).vgpr(3, |_| 0x0706_0504).exec(0b111).run(&[
            inst!(GlobalAtomicAdd: [v(4)] [v(0), ss(20, 2), v(2)] glc: true),
            inst!(GlobalAtomicCmpswap: [v(5)] [v(0), ss(20, 2), vs(2, 2)] glc: true, offset: 4),
            wait_all(),
        ]);
    assert_eq!(ran.wave.vgpr(4)[..3], [0x0302_0100, 0x0302_0101, 0x0302_0103]);
    assert_eq!(ran.wave.vgpr(5)[..3], [0x0706_0504, 1, 1]);
    let mut bytes = [0; 8];
    ran.memory.read(BUFFER, &mut bytes);
    assert_eq!(bytes, [6, 1, 2, 3, 1, 0, 0, 0]);
}

#[test]
fn flat_addresses_reach_lds_and_scratch() {
    let aperture = |lane| (if lane == 0 { LDS_APERTURE } else { PRIVATE_APERTURE } >> 32) as u32;
    for chip in ["gfx803", "gfx900", "gfx942"] {
        let bench = Bench::on(chip).function().vgpr(0, |_| 8).vgpr(1, aperture).vgpr(2, |lane| 50 + lane);
        let ran = bench.run(&[inst!(FlatStoreByte: [] [vs(0, 2), Off, v(2)]), inst!(SSetpcB64: [] [ss(30, 2)])]);
        let (mut shared, mut private) = ([0], [0]);
        ran.wave.read_lds(8, &mut shared);
        ran.wave.read_private(5, 8, &mut private);
        assert_eq!((shared, private), ([50], [55]), "{chip}");
    }
}

#[test]
fn lds_pairs_count_in_strides() {
    let ran = Bench::on("gfx900").vgpr(0, |lane| 4 * lane).vgpr(1, |lane| lane).run(&[
        inst!(DsWrite2st64B32: [] [v(0), v(0), v(1)] offset1: 1),
        inst!(DsRead2B32: [vs(0, 2)] [v(0)] offset: 1, offset1: 64),
        wait_all(),
    ]);
    assert_eq!([0, 1].map(|vgpr| ran.wave.vgpr(vgpr)[3]), [16, 3]);
}

#[test]
fn stack_arguments_start_at_the_stack_pointer() {
    let stack: Vec<_> = (0..64).map(|lane| vec![0, 0, 0, 0, lane, 1, 0, 0]).collect();
    for (chip, load) in [
        ("gfx900", inst!(BufferLoadDword: [v(0)] [Off, ss(0, 4), s(32)] offset: 4)),
        ("gfx942", inst!(ScratchLoadDword: [v(0)] [Off, s(32)] offset: 4)),
    ] {
        let mut bench = Bench::on(chip).function();
        bench.call.stack = &stack;
        assert_eq!(bench.run(&[load, wait_all(), inst!(SSetpcB64: [] [ss(30, 2)])]).wave.vgpr(0)[9], 0x109, "{chip}");
    }
}

#[test]
fn scalar_loads_stop_once_they_have_touched_too_much() {
    let walk = [
        inst!(SAddU32: [s(20)] [s(20), s(22)]),
        inst!(SLoadDword: [s(23)] [ss(20, 2), Off]),
        wait_all(),
        inst!(SBranch: [] [] simm16: -5_i16 as u16),
    ];
    let code = CodeObject::from_code("f", &assemble(chip("gfx900"), &walk), chip("gfx900"));
    let mut memory = Memory::new(&code, |_, _| ());
    memory.map(Region { start: 0, bytes: 1 << 32, writable: false });
    let mut call = Call::default();
    call.sgprs = &[(20, 0), (21, 0), (22, 256)];
    let end = Emulator::new().call(&code.function("f").unwrap(), &call, &mut memory).end;
    assert!(matches!(&end, End::Unsupported(what) if what.contains("256 MiB")), "{end}");
}
