//! A launch that is spread over several threads gets the report that it gets on one.

use serde_json::Value;

use crate::command::Desk;

/// Work-item `%i` reads word `%from` of `%in`, passes it through LDS, and stores it in half-word `%to` of `%out`.
fn kernel(indices: &str) -> String {
    format!(
        "@tile = addrspace(3) global [128 x i32] poison
        define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          %group = call i32 @llvm.amdgcn.workgroup.id.x()
          %first = mul i32 %group, 128
          %i = add i32 %first, %lane
          {}
          %source = getelementptr i32, ptr addrspace(1) %in, i32 %from
          %word = load i32, ptr addrspace(1) %source
          %own = getelementptr i32, ptr addrspace(3) @tile, i32 %lane
          store i32 %word, ptr addrspace(3) %own
          fence syncscope(\"workgroup\") release
          call void @llvm.amdgcn.s.barrier()
          fence syncscope(\"workgroup\") acquire
          %partner = xor i32 %lane, 127
          %other = getelementptr i32, ptr addrspace(3) @tile, i32 %partner
          %passed = load i32, ptr addrspace(3) %other
          %sum = add i32 %passed, %group
          %short = trunc i32 %sum to i16
          %target = getelementptr i16, ptr addrspace(1) %out, i32 %to
          store i16 %short, ptr addrspace(1) %target
          ret void
        }}",
        indices.replace("; ", "\n")
    )
}

/// The report on `ir`, with the code of `built`.
fn report(ir: &str, built: &str) -> Value {
    let desk = Desk::new();
    desk.write("a.ll", kernel(ir));
    desk.write("b.ll", kernel(built));
    desk.run("wavediff compile b.ll").expect(0, "");
    let check = "wavediff check a.ll --object b.o --grid 5120 --block 128 --runs 2 --json";
    let [one, three, seven] = [1, 3, 7].map(|threads| desk.run(&format!("RAYON_NUM_THREADS={threads} {check}")).json());
    assert_eq!((&three, &seven), (&one, &one));
    one[0].clone()
}

const APART: &str = "%from = and i32 %i, 1023; %to = add i32 %i, 64";
/// Group 30 stores where group 5 does.
const MEETING: &str = "%from = and i32 %i, 1023; %is = icmp eq i32 %group, 30; %by = select i1 %is, i32 -3136, i32 64; %to = add i32 %i, %by";

#[test]
fn independent_groups_are_all_judged() {
    let report = report(APART, APART);
    assert_eq!(report["verdict"], "match", "{report}");
    assert!(report["compared_bytes"].as_u64().unwrap() >= 2 * 2 * 5120, "{report}");
}

#[test]
fn a_wrong_result_in_any_group_is_found() {
    for group in [0, 9, 22, 39] {
        let wrong =
            format!("%is = icmp eq i32 %group, {group}; %from = select i1 %is, i32 0, i32 %i; %to = add i32 %i, 0");
        assert_eq!(report("%from = add i32 %i, 0; %to = add i32 %i, 0", &wrong)["verdict"], "mismatch");
    }
}

#[test]
fn groups_of_different_slices_race_in_the_ir() {
    assert!(report(MEETING, MEETING)["reason"].as_str().unwrap().contains("data race"));
}

#[test]
fn groups_of_different_slices_meet_in_the_code() {
    assert_eq!(report(APART, MEETING)["verdict"], "mismatch");
}
