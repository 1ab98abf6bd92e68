//! Each `--arg` is read as it is meant, or refused with the cause.

use crate::command::{Desk, Ran};

/// `@copy` passes two elements of this type from `%in` to `%out`, and `@same` returns its parameter.
fn desk(ty: &str) -> Desk {
    let desk = Desk::new();
    let text = format!(
        "define amdgpu_kernel void @copy(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
           %x = load <2 x {ty}>, ptr addrspace(1) %in, align 4
           store <2 x {ty}> %x, ptr addrspace(1) %out
           ret void
         }}
         define {ty} @same({ty} %in) {{
           ret {ty} %in
         }}"
    );
    desk.write("a.ll", text);
    desk
}

fn run(desk: &Desk, function: &str, value: &str) -> Ran {
    desk.run(&format!("wavediff run a.ll --function {function} --block 1 --arg in={value}"))
}

#[test]
fn scalars_and_buffers_get_the_number_that_is_meant() {
    for (ty, value, shown) in [
        ("float", "0x3f800000", "1.0"),
        ("float", "f32:0x3f800000", "1.0"),
        ("float", "u32:0x3f800000", "1.0"),
        ("float", "3", "3.0"),
        ("float", "-00", "-0.0"),
        ("float", "1.00000005960464477539062501", "1.0000001"),
        ("double", "0x3ff8000000000000", "1.5"),
        ("half", "f16:-2.5", "-2.5"),
        ("bfloat", "bf16:1.00390625000000000000001", "1.0078125"),
        ("i32", "0xffffffff", "-1"),
        ("i32", "f32:1", "1065353216"),
    ] {
        let desk = desk(ty);
        run(&desk, "same", value).expect(0, &format!(": {ty} {shown}\n"));
        run(&desk, "copy", value).expect(0, &format!(": {ty} {shown} {shown}\n"));
    }
}

#[test]
fn scalars_and_buffers_refuse_what_would_become_another_number() {
    for (ty, value, cause) in [
        ("i32", "1.5", "i32 takes a whole number"),
        ("i32", "nan", "i32 takes a whole number"),
        ("i32", "5000000000", "beyond the range of i32"),
        ("i32", "340282366920938463463374607431768211455", "beyond the range of i32"),
        ("i32", "i64:5", "its items are i64"),
        ("float", "f64:1.5", "its items are f64"),
        ("float", "f16:1.5", "its items are f16"),
        ("float", "i32:2", "its items are i32"),
        ("float", "1e39", "beyond the range of float"),
        ("float", "f32:1e-50", "beyond the range of float"),
        ("double", "0x3f800000", "the bits of a double are 16 hexadecimal digits"),
        ("half", "bf16:1", "its items are bf16"),
    ] {
        let desk = desk(ty);
        for function in ["same", "copy"] {
            run(&desk, function, value).expect(2, cause);
        }
        desk.run(&format!("wavediff check a.ll --function copy --arg in={value}")).expect(2, cause);
    }
}

#[test]
fn a_number_takes_the_type_that_is_read_and_a_code_object_states_none() {
    let desk = Desk::new();
    let body = "%x = load i32, ptr addrspace(1) %in\n%y = sitofp i32 %x to float\nstore float %y, ptr addrspace(1) %in";
    desk.write("a.ll", format!("define amdgpu_kernel void @k(ptr addrspace(1) %in, i32 %n) {{\n{body}\nret void\n}}"));
    run(&desk, "k", "7").expect(0, "float 7.0\n");
    desk.run("wavediff compile a.ll && wavediff run a.o --block 1 --arg 0=i32:7 --arg 1=f32:1").expect(0, "1088421888");
    desk.run("wavediff run a.o --arg 0=1.5").expect(2, "is not known");
    desk.run("wavediff run a.o --arg 1=f64:1.5").expect(2, "its items are f64");
}

#[test]
fn a_wide_item_may_be_loaded_in_pieces() {
    let desk = desk("i32");
    desk.write("a.ll", desk.read("a.ll").replace("align 4", "align 8"));
    run(&desk, "copy", "i64:-7").expect(0, "i32 -7 -1\n");
}

fn npy(descr: &str, is_fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{:117}\n", format!("{{'descr': {descr}, 'fortran_order': {is_fortran}, 'shape': {shape}, }}"));
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), data].concat()
}

#[test]
fn a_numpy_array_gives_its_data_or_the_reason_why_not() {
    let desk = desk("float");
    let [little, big] = [f32::to_le_bytes, f32::to_be_bytes].map(|bytes| [1.5, -2.0].map(bytes).concat());
    let vast = "(4294967296, 4294967296, 2)";
    for (bytes, status, text) in [
        (npy("'<f4'", "False", "(2,)", &little), 0, "float 1.5 -2.0\n"),
        (npy("'>f4'", "True", "(2, 1)", &big), 0, "float 1.5 -2.0\n"),
        (npy("'>c8'", "False", "()", &big), 0, "float 1.5 -2.0\n"),
        (npy("'<f8'", "False", "(1,)", &little), 2, "its items are f64, and it is read as float"),
        (npy("'<i8'", "False", "(1,)", &little), 2, "its items are i64"),
        (npy("'|u1'", "False", "(8,)", &little), 2, "its items are u8"),
        (npy("'<f2'", "True", "(2, 2)", &little), 2, "Fortran order"),
        (npy("'<f4'", "False", "(3,)", &little), 2, "states 12 bytes of data, and it has 8"),
        (npy("'<f4'", "False", vast, &little), 2, "and it has 8"),
        (npy("'<f4'", "False", "(0,)", &[]), 2, "the array is empty"),
        (npy("'|O'", "False", "(1,)", &little), 2, "is not plain numbers"),
        (npy("[('a', '<f4')]", "False", "(2,)", &little), 2, "is not plain numbers"),
        (npy("'<f4'", "False", "(2,)", &little)[..40].to_vec(), 2, "bad .npy header"),
        (b"PK\x03\x04 and so on".to_vec(), 2, "is a zip archive"),
        (little.clone(), 2, "no NumPy array"),
    ] {
        desk.write("x.npy", bytes);
        run(&desk, "copy", "@x.npy").expect(status, text);
    }
    desk.write("x.bin", &little);
    run(&desk, "copy", "@x.bin").expect(0, "float 1.5 -2.0\n");
}

#[test]
fn an_access_beyond_a_file_is_pointed_out() {
    let desk = desk("float");
    desk.write("whole.bin", [0; 8]);
    desk.write("short.bin", [0; 7]);
    let note =
        "`in` is accessed past the 7 bytes of its file, where the data repeats; --bytes 1=7 makes that out of bounds";
    desk.run("wavediff compile a.ll").expect(0, "");
    for command in ["check a.ll", "run a.ll", "run a.ll --object a.o", "run a.ll --trace"] {
        let command = format!("wavediff {command} --function copy --block 1");
        desk.run(&format!("{command} --arg in=@short.bin")).expect(0, note);
        for words in ["in=@whole.bin", "in=f32:1", "in=@short.bin --bytes in=8"] {
            let ran = desk.run(&format!("{command} --arg {words} 2>&1"));
            assert!(!ran.expect(0, "@copy").out.contains("repeats"), "{words}");
        }
    }
    desk.run("wavediff check a.ll --function copy --block 1 --arg in=@short.bin --bytes 1=7")
        .expect(3, "out of bounds");
    let before = "%at = getelementptr i8, ptr addrspace(1) %in, i64 -4\n%x = load <2 x float>, ptr addrspace(1) %at";
    desk.write("a.ll", desk.read("a.ll").replace("%x = load <2 x float>, ptr addrspace(1) %in", before));
    run(&desk, "copy", "@whole.bin").expect(0, "is accessed before the 8 bytes");
}

#[test]
fn an_unknown_parameter_is_answered_with_those_that_there_are() {
    let desk = desk("float");
    desk.run("wavediff run a.ll --function copy --arg y=1")
        .expect(2, "no parameter `y`; @copy takes 0: ptr addrspace(1) %out, 1: ptr addrspace(1) %in");
    desk.run("wavediff run a.ll --function copy --arg outs=1").expect(2, "did you mean `out`?\n");
}

#[test]
fn a_code_object_prints_a_buffer_in_the_floats_that_it_was_given() {
    let desk = desk("float");
    desk.run("wavediff compile a.ll && wavediff run a.o --block 1 --arg 1=f32:1.5").expect(0, "i32 1069547520");
    desk.run("wavediff run a.o --block 1 --arg 0=f32:0 --arg 1=f32:1.5").expect(0, "float 1.5 1.5\n");
    desk.run("wavediff run a.o --block 1 --arg 1=1.5").expect(2, "as in f32:");
}

#[test]
fn a_grid_of_less_than_one_group_gets_a_warning() {
    let desk = desk("float");
    for command in ["check", "run"] {
        let command = format!("wavediff {command} a.ll --function same --block 32");
        desk.run(&format!("{command} --grid 4")).expect(0, "for so many groups, give --grid 128");
        assert_eq!(desk.run(&format!("{command} --grid 32")).errors, "");
    }
}

#[test]
fn a_run_on_given_values_names_the_numbers_that_it_invents() {
    let desk = Desk::new();
    let text = "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
        store i32 %b, ptr addrspace(1) %out
        ret void
    }";
    desk.write("a.ll", text);
    let ran = desk.run("wavediff run a.ll --block 1 --arg a=1");
    let stored = ran.out.split_whitespace().last().unwrap();
    assert_eq!(ran.errors, format!("warning: @k: `b` has no --arg, and is taken to be {stored}\n"));
    assert_eq!(desk.run("wavediff run a.ll --block 1 --arg a=1 --arg b=2").errors, "");
}
