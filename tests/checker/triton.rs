//! Triton's cache: each kernel's object is judged against its IR, as its metadata says it was built and launched.

use serde_json::{Value, json};

use crate::command::{Desk, is_installed, wavediff};

const SAMPLE: &str = "examples/triton-cache";

/// Like Triton's, it ends with two scratch pointers that it does not use.
const KERNEL: &str = r#"
@smem = external addrspace(3) global [0 x i8], align 16
define amdgpu_kernel void @k(ptr addrspace(1) %0, ptr addrspace(1) %1, ptr addrspace(1) readnone %2, ptr addrspace(1) readnone %3) #0 {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %base = shl i32 %group, 7
  %id = add i32 %base, %item
  %from = getelementptr float, ptr addrspace(1) %0, i32 %id
  %x = load float, ptr addrspace(1) %from
  %slot = getelementptr float, ptr addrspace(3) @smem, i32 %item
  store volatile float %x, ptr addrspace(3) %slot
  %y = load volatile float, ptr addrspace(3) %slot
  %p = fmul float %y, %y
  %r = fadd float %p, -1.0
  %to = getelementptr float, ptr addrspace(1) %1, i32 %id
  store float %r, ptr addrspace(1) %to
  ret void
}
attributes #0 = { "amdgpu-flat-work-group-size"="1,128" }
"#;

/// Writes an entry with `KERNEL` as its IR, the code of `built` as its object, and some changes to its metadata.
fn entry(desk: &Desk, folder: &str, built: &str, changes: Value) {
    let mut metadata = json!({
        "name": "k", "target": {"backend": "hip", "arch": "gfx90a", "warp_size": 64}, "num_warps": 2, "shared": 512,
        "enable_fp_fusion": false, "allow_flush_denorm": false,
    });
    metadata.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    desk.write("built.ll", built);
    desk.write(&format!("{folder}/k.llir"), KERNEL);
    desk.write(&format!("{folder}/k.json"), metadata.to_string());
    desk.write(&format!("{folder}/__grp__k.json"), r#"{"child_paths": {}}"#);
    desk.run(&format!("wavediff compile built.ll --mcpu gfx90a -o '{folder}/k.hsaco'")).expect(0, "");
}

#[test]
fn a_real_kernel_is_found_by_its_folder_or_either_file_and_runs_in_several_groups() {
    let [ir, object] = ["llir", "hsaco"].map(|extension| format!("{SAMPLE}/row_sum.{extension}"));
    for paths in [&[SAMPLE][..], &[&ir], &[&object], &[&ir, &object]] {
        let rows = wavediff(&[&["check", "--json"], paths].concat(), "").expect(0, "").json();
        let [row] = &rows[..] else { panic!("{rows:?}") };
        assert_eq!(json!([row["file"], row["mcpu"], row["launch"]["block"]]), json!([ir, "gfx942", [256, 1, 1]]));
        assert!(row["launch"]["grid"][0].as_u64().unwrap() > 256, "{row}");
    }
    let input = ["--grid=512", "--arg=0=f32:2", "--arg=2=100"];
    wavediff(&[&["run", &ir], &input[..]].concat(), "").expect(0, "1+0: float 400.0 400.0\n");
    let bits = 400f32.to_bits();
    wavediff(&[&["run", &object], &input[..]].concat(), "").expect(0, &format!("1+0: i32 {bits} {bits}\n"));
}

#[test]
fn a_fault_beyond_the_first_group_is_found_and_its_command_repeats_it() {
    let desk = Desk::new();
    entry(&desk, "my cache/A", &KERNEL.replace("%group, 7", "%group, 8"), json!({}));
    desk.run("wavediff check 'my cache' --grid 128").expect(0, "match");
    let row = &desk.run("wavediff check 'my cache' --json --llc-arg=-fp-contract=off").expect(1, "mismatch").json()[0];
    assert_eq!(&desk.run(&format!("{} --json", row["command"].as_str().unwrap())).json()[0], row);
}

#[test]
fn the_metadata_says_how_floats_were_built_and_the_command_line_wins() {
    let desk = Desk::new();
    let fused = KERNEL.replace("fadd float %p, -1.0", "call float @llvm.fma.f32(float %y, float %y, float -1.0)");
    entry(&desk, "strict", &fused, json!({}));
    entry(&desk, "fused", &fused, json!({"enable_fp_fusion": true}));
    desk.run("wavediff check strict").expect(1, "mismatch");
    desk.run("wavediff check fused").expect(0, "match");
    desk.run("wavediff check strict --llc-arg=-fp-contract=fast").expect(0, "match");
    desk.run("wavediff check fused --llc-arg=-fp-contract=off").expect(1, "mismatch");

    let flushing = KERNEL.replace("#0 = {", r#"#0 = { "denormal-fp-math-f32"="preserve-sign""#);
    for (allows, status) in [(false, 1), (true, 0)] {
        let (square, folder) = (|text: &str| text.replace("%p, -1.0", "%p, 0.0"), allows.to_string());
        entry(&desk, &folder, &square(&flushing), json!({"allow_flush_denorm": allows}));
        desk.write(&format!("{folder}/k.llir"), square(KERNEL));
        let ran = desk.run(&format!("wavediff check {folder} --arg 0=f32:1e-20,1"));
        assert_eq!(ran.status, status, "{}{}", ran.out, ran.errors);
    }
}

#[test]
fn the_metadata_gives_the_launch_and_the_command_line_wins() {
    let desk = Desk::new();
    entry(&desk, "short", KERNEL, json!({"shared": 256}));
    desk.run("wavediff check short").expect(3, "undefined");
    desk.run("wavediff check short --lds 512").expect(0, "block 128");
    desk.run("wavediff check short --block 64").expect(0, "block 64");
    desk.run("wavediff check short --mcpu gfx942").expect(3, "the object is for gfx90a");
}

#[test]
fn another_build_takes_the_place_of_the_object() {
    let desk = Desk::new();
    entry(&desk, "good", KERNEL, json!({}));
    entry(&desk, "bad", &KERNEL.replace("fadd", "fsub"), json!({}));
    desk.run("wavediff check bad").expect(1, "mismatch");
    desk.run("wavediff check bad --object good/k.hsaco").expect(0, "block 128");
    if is_installed("llc-22") {
        std::fs::remove_file(desk.path("good/k.hsaco")).unwrap();
        desk.run("wavediff check bad good --llc llc-22").expect(0, "on gfx90a").expect(0, "2 match");
    }
}

#[test]
fn one_bad_entry_costs_no_other_its_verdict() {
    let desk = Desk::new();
    let target = |backend: &str, arch: Value| json!({"backend": backend, "arch": arch, "warp_size": 32});
    for (folder, changes) in [
        ("good", json!({})),
        ("good/tmp.pid_7_a", json!({})),
        ("cuda", json!({"target": target("cuda", json!(90))})),
        ("greedy", json!({"shared": 1 << 18})),
        ("newer", json!({"target": target("hip", json!("gfx9999")), "shared": 1 << 18})),
    ] {
        entry(&desk, &format!("cache/{folder}"), KERNEL, changes);
    }
    desk.write("cache/launcher/__triton_launcher.so", b"\x7fELF");
    let ran = desk.run("wavediff check cache");
    ran.expect(3, "1 match, 1 unsupported");
    ran.expect(3, "skipped cache/cuda/k.llir, which is for Triton's `cuda` back end");
    ran.expect(3, "skipped cache/greedy/k.llir, which needs more LDS than gfx90a has");
    desk.run("wavediff check cache/cuda/k.llir").expect(2, "`cuda` back end");

    let extensions = ["llir", "hsaco", "json"];
    for extension in extensions {
        let [cut, lost] = ["cut", "lost"].map(|how| format!("cache/{how}-{extension}"));
        [&cut, &lost].into_iter().for_each(|folder| entry(&desk, folder, KERNEL, json!({})));
        let file = format!("{cut}/k.{extension}");
        let whole = std::fs::read(desk.path(&file)).unwrap();
        desk.write(&file, &whole[..whole.len() / 2]);
        std::fs::remove_file(desk.path(&format!("{lost}/k.{extension}"))).unwrap();
    }
    entry(&desk, "cache/empty", KERNEL, json!({"num_warps": 0}));
    let ran = desk.run("wavediff check cache");
    ran.expect(2, "1 match, 1 unsupported").expect(2, "cache/empty/k.json: num_warps");
    for extension in extensions {
        ran.expect(2, &format!("cache/cut-{extension}/k.{extension}"));
        ran.expect(2, &format!("cache/lost-{extension}/k.{extension} is missing"));
    }
}

#[test]
fn a_folder_stands_for_its_kernel_only_if_it_has_one() {
    let desk = Desk::new();
    desk.write("cache/a/k.llir", "define i32 @f() {\nret i32 7\n}");
    desk.write("empty/notes.txt", "");
    desk.run("wavediff run cache").expect(0, "7");
    desk.run("wavediff triage empty").expect(2, "holds no kernel");
    desk.write("cache/b/k.llir", "");
    desk.run("wavediff triage cache").expect(2, "several kernels");
}
