//! Code in which no copy is to spare.

use wavediff_isa::{Branch, Chip, Opcode, Reg};

use super::allocate;
use super::builder::{Builder, OFF, assembly, int, kernel, part};
use crate::error::Error;
use crate::mir::{Bank, Convention, Op, Slice, Terminator, Use};
use crate::options::Options;

const RETURN: &str = "s_setpc_b64 s[30:31]";

fn callable(chip: &str) -> Builder {
    Builder::new(chip.parse().unwrap(), Convention::Callable)
}

fn not(b: &mut Builder, x: Slice) -> Slice {
    b.compute(Opcode::VNotB32, &[Use::Slice(x)])
}

#[test]
fn the_parts_of_a_tuple_are_replaced_in_place() {
    let mut b = callable("gfx900");
    let address = Use::Slice(b.input(Reg::vgpr(0, 2)));
    let loaded = b.compute(Opcode::GlobalLoadDwordx2, &[address, OFF]);
    let parts = [0, 1].map(|dword| Use::Slice(not(&mut b, part(loaded, dword, 1))));
    let data = Use::Slice(b.define(Op::Gather, Bank::Vector, 2, &parts));
    b.push(b.machine(Opcode::GlobalStoreDwordx2), &[], &[address, OFF, data]);
    b.ret(&[]);
    let expected = [
        "global_load_dwordx2 v[2:3], v[0:1], off",
        "v_not_b32_e64 v2, v2",
        "v_not_b32_e64 v3, v3",
        "global_store_dwordx2 v[0:1], v[2:3], off",
        RETURN,
    ];
    assert_eq!(b.assembly(), expected);
}

#[test]
fn a_value_is_defined_where_it_is_returned() {
    let mut b = callable("gfx900");
    let x = b.input(Reg::vgpr(0, 1));
    let y = not(&mut b, x);
    let z = not(&mut b, y);
    b.ret(&[x, z, y]);
    assert_eq!(b.assembly(), ["v_not_b32_e64 v2, v0", "v_not_b32_e64 v1, v2", RETURN]);
}

#[test]
fn returned_arguments_are_swapped() {
    let xors = ["v_xor_b32_e32 v0, v0, v1", "v_xor_b32_e32 v1, v0, v1", "v_xor_b32_e32 v0, v0, v1", RETURN];
    for (chip, expected) in [("gfx900", &["v_swap_b32 v0, v1", RETURN][..]), ("gfx803", &xors)] {
        let mut b = callable(chip);
        let (x, y) = (b.input(Reg::vgpr(0, 1)), b.input(Reg::vgpr(1, 1)));
        b.ret(&[y, x]);
        assert_eq!(b.assembly(), expected);
    }
}

#[test]
fn a_misaligned_argument_moves_only_where_tuples_are_aligned() {
    for (chip, moves) in [("gfx900", 0), ("gfx90a", 2)] {
        let mut b = callable(chip);
        let address = Use::Slice(b.input(Reg::vgpr(1, 2)));
        let loaded = b.compute(Opcode::GlobalLoadDword, &[address, OFF]);
        b.ret(&[loaded]);
        assert_eq!(b.assembly().len(), 2 + moves);
    }
}

#[test]
fn a_loop_carries_its_values_in_place_and_masks_take_vcc() {
    let mut b = callable("gfx900");
    let x = b.input(Reg::vgpr(0, 1));
    let (entry, header) = (b.block(), b.start_block(true, 1));
    let (vector, scalar) = (b.temp(Bank::Vector, 1), b.temp(Bank::Scalar, 2));
    let next = not(&mut b, vector);
    let mask = b.compute(Opcode::VCmpEqU32, &[int(0), Use::Slice(next)]);
    b.function.temps[mask.temp].prefers_vcc = true;
    let done = b.compute(Opcode::SOrB64, &[Use::Slice(scalar), Use::Slice(mask)]);
    let (latch, exit) = (b.start_block(true, 1), b.start_block(true, 0));
    b.ret(&[next]);
    b.phi(header, vector.temp, &[(entry, Use::Slice(x)), (latch, Use::Slice(next))]);
    b.phi(header, scalar.temp, &[(entry, int(0)), (latch, Use::Slice(done))]);
    b.jump(entry, header);
    b.jump(latch, header);
    b.end(header, Terminator::Branch { condition: Branch::SccZero, taken: exit, otherwise: latch });
    b.lanes_go(header, &[latch, exit]);
    let expected = [
        "s_mov_b64 s[4:5], 0",
        "v_not_b32_e64 v0, v0",
        "v_cmp_eq_u32_e64 vcc, 0, v0",
        "s_or_b64 s[4:5], s[4:5], vcc",
        RETURN,
    ];
    assert_eq!(b.assembly(), expected);
}

#[test]
fn constants_are_made_again_and_not_spilled() {
    let mut b = Builder::new(Chip::default(), kernel());
    let mut sum = b.input(Reg::vgpr(0, 1));
    let constants: Vec<_> = (0..20).map(|value| b.define(Op::Gather, Bank::Vector, 1, &[int(value)])).collect();
    for &constant in constants.iter().chain(&constants) {
        sum = b.compute(Opcode::VXorB32, &[Use::Slice(sum), Use::Slice(constant)]);
    }
    let allocated = allocate(b.function.clone(), &Options { max_vgprs: Some(4), ..b.options() }).unwrap();
    assert_eq!((allocated.frame_size, super::vgprs(&allocated)), (0, 4));
    assert!(assembly(&allocated, b.chip).iter().all(|line| line.starts_with("v_") || line == "s_endpgm"));
}

#[test]
fn too_low_a_cap_is_refused() {
    let mut b = Builder::new(Chip::default(), kernel());
    let address = Use::Slice(b.define(Op::Gather, Bank::Vector, 2, &[int(0), int(0)]));
    b.compute(Opcode::GlobalLoadDwordx4, &[address, OFF]);
    let under = |cap| allocate(b.function.clone(), &Options { max_vgprs: Some(cap), ..b.options() }).err();
    assert_eq!(under(4), None);
    for cap in 0..4 {
        assert!(matches!(under(cap), Some(Error::Refused(reason)) if reason.contains("VGPRs")));
    }
}

#[test]
fn nothing_overwrites_a_scalar_load_that_may_be_on_its_way() {
    let mut b = callable("gfx900");
    let address = Use::Slice(b.input(Reg::sgpr(8, 2)));
    let wide = b.compute(Opcode::SLoadDwordx4, &[address, OFF]);
    let narrow = b.compute(Opcode::SLoadDword, &[address, OFF]);
    b.compute(Opcode::SAddU32, &[part(wide, 3, 1), narrow].map(Use::Slice));
    assert_eq!(b.assembly()[2], "s_add_u32 s4, s7, s8");
}

#[test]
fn a_large_work_group_leaves_each_wave_fewer_vgprs() {
    for (chip, group_size, limit) in [("gfx900", 1024, 64), ("gfx900", 512, 128), ("gfx90a", 1024, 128)] {
        let mut b = Builder::new(chip.parse().unwrap(), kernel());
        b.function.max_group_size = group_size;
        let id = b.input(Reg::vgpr(0, 1));
        let values: Vec<_> = (0..200).map(|_| not(&mut b, id)).collect();
        for value in values {
            not(&mut b, value);
        }
        assert_eq!(super::vgprs(&allocate(b.function.clone(), &b.options()).unwrap()), limit);
    }
}
