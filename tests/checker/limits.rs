//! The command's limits, and damaged code objects. The reader's own limits are tested beside it.

use wavediff::{Builtin, Checker, Job, Prebuilt, Source, Verdict};

use crate::command::{ADD, TOUR, wavediff};

/// A file of this many zeros, which takes no room on disk.
fn zeros(bytes: u64) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(bytes).unwrap();
    file
}

#[test]
fn a_file_past_its_limit_is_refused() {
    for (bytes, message) in [((128 << 20) + 1, "limit of 128 MiB"), (1 << 40, "limit of 256 MiB")] {
        wavediff(&["check", zeros(bytes).path().to_str().unwrap()], "").expect(2, message);
    }
}

#[test]
fn a_launch_past_its_limit_is_refused() {
    wavediff(&["check", TOUR, "--function=collatz", "--block=1024", "--runs=1"], "").expect(0, "4096 bytes");
    for command in ["check", "run"] {
        wavediff(&[command, TOUR, "--block=1025"], "").expect(2, "limit of 1024 work-items");
        wavediff(&[command, TOUR, "--grid=16384,16385"], "").expect(2, "limit of 268435456 work-items");
        wavediff(&[command, TOUR, "--grid=4294967295,4294967295,4294967295"], "").expect(2, "limit of 268435456");
    }
}

#[test]
fn a_type_past_a_limit_costs_only_its_function() {
    let nested = format!("{}i8{}", "[1 x ".repeat(10_000), "]".repeat(10_000));
    for (params, message) in [
        (nested, "more than 128 levels of nesting"),
        ("<4097 x i8>".into(), "more than 4096 elements in a vector"),
        ("[16385 x i32]".into(), "a value of more than 65536 bytes"),
        (["ptr addrspace(4) byref([65536 x i32])"; 5].join(", "), "512 KiB of arguments"),
        ("[65537 x i32]".into(), "more than 262144 bytes in one value"),
    ] {
        let text = format!(
            "{ADD}define amdgpu_kernel void @k(ptr addrspace(1) %p, {params}) {{\nstore i8 1, ptr addrspace(1) %p\nret void\n}}"
        );
        wavediff(&["check", "-"], text).expect(3, message).expect(3, "1 match, 1 unsupported");
    }
}

#[test]
fn arguments_past_their_limit_are_refused_whoever_built_the_code() {
    let folder = tempfile::tempdir().unwrap();
    let object = folder.path().join("add.o").display().to_string();
    wavediff(&["compile", "-", "-o", &object], ADD).expect(0, "");
    let text = ADD.replace("i32 %y", &format!("i32 %y, {}", ["[65536 x i32]"; 4].join(", ")));
    wavediff(&["check", "-", "--object", &object], text).expect(3, "a result of more than 1048576 bytes");
}

#[test]
fn the_step_limit_ends_either_side() {
    let endless = "define i32 @f() {\n  br label %loop\nloop:\n  br label %loop\n}";
    wavediff(&["run", "-"], endless).expect(3, "inconclusive: the interpreter reached its step limit");
    let division = ADD.replace("add i32", "udiv i32");
    wavediff(&["check", "-", "--steps=5"], &division).expect(3, "the emulator reached its step limit");
    wavediff(&["check", "-", "--steps=500"], &division).expect(0, "match");
}

const KERNEL: &str = "
@table = addrspace(4) constant [2 x i32] [i32 3, i32 4]
define amdgpu_kernel void @k(ptr addrspace(1) %out, i1 %index) {
  %wide = zext i1 %index to i32
  %from = getelementptr i32, ptr addrspace(4) @table, i32 %wide
  %x = load i32, ptr addrspace(4) %from
  store i32 %x, ptr addrspace(1) %out
  ret void
}";

#[test]
fn a_damaged_code_object_never_panics() {
    let module = wavediff::ir::read(KERNEL).unwrap();
    let (source, roots) = (Source::generated(&module), [module.function_named("k").unwrap()]);
    let options = crate::support::options("--block=1 --runs=1 --steps=100");
    let object = Builtin::program(&Job::new(source, &roots, &options).unwrap()).unwrap().object();
    let mut checker = Checker::new();
    let mut check = |bytes: Vec<u8>| {
        // `wavediff run` takes the kernels from the object itself.
        if let Ok(declared) = wavediff::kernel_signatures(&bytes)
            && let Ok(build) = wavediff::Build::load(&wavediff::Binary::new(bytes.clone()), &declared, &[])
        {
            declared.functions.keys().for_each(|kernel| drop(wavediff::run_build(&declared, kernel, &build, &options)));
        }
        let report = checker.check(source, roots[0], &Prebuilt::new(bytes), &options);
        assert!(!report.to_string().contains("panicked"), "{report}");
        report
    };
    assert_eq!(check(object.clone()).verdict, Verdict::Match);
    for length in 0..object.len() {
        assert!(check(object[..length].to_vec()).to_string().contains("corrupt code object"), "{length} bytes");
    }
    let mut noticed = 0;
    for (at, flipped) in (0..object.len()).flat_map(|at| [(at, 0x01), (at, 0xff)]) {
        let mut bytes = object.clone();
        bytes[at] ^= flipped;
        noticed += usize::from(check(bytes).verdict != Verdict::Match);
    }
    assert!(noticed > 500, "only {noticed} changes were noticed");
}

#[test]
fn the_command_names_a_corrupt_code_object() {
    wavediff(&["run", "-"], b"\x7FELF\x02\x01\x01").expect(2, "-: corrupt code object");
    wavediff(&["check", TOUR, "--object=Cargo.toml"], "").expect(2, "Cargo.toml: corrupt code object");
}

#[test]
fn the_file_of_an_argument_has_a_limit() {
    let file = zeros((1 << 30) + 1);
    wavediff(&["run", TOUR, &format!("--arg=in=@{}", file.path().display())], "").expect(2, "1 to 1073741824 bytes");
}
