//! `--opt`: opt's output is held to the source, and then built and run.

use serde_json::Value;

use crate::command::{ADD, Desk, ROOT, fake_llc, is_installed};

fn desk(text: &str) -> Option<Desk> {
    let desk = ["opt-19", "opt-22", "llc-19", "llc-22"].into_iter().all(is_installed).then(Desk::new)?;
    desk.write("a.ll", text);
    Some(desk)
}

fn corpus(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/corpus/{name}.ll")).unwrap()
}

fn triage(desk: &Desk, words: &str) -> Value {
    desk.run(&format!("wavediff triage a.ll --out r --json {words}")).expect(1, "").json().remove(0)
}

/// Runs the tool in the `RUN:` line of a report's test, and gives that line.
fn run_llvm_test(desk: &Desk, version: u32) -> String {
    let test = desk.read("r/llvm-test.ll");
    let line = test.lines().next().unwrap().strip_prefix("; RUN: ").unwrap();
    let (tool, rest) = line.strip_suffix(" | FileCheck %s").unwrap().split_once(' ').unwrap();
    let label = test.split_once("; CHECK-LABEL: ").unwrap().1.lines().next().unwrap();
    desk.run(&format!("{tool}-{version} {}", rest.replace("%s", "r/llvm-test.ll"))).expect(0, label);
    line.to_owned()
}

#[test]
fn the_default_pipeline_is_that_of_the_level_and_any_back_end_follows() {
    let Some(desk) = desk(ADD) else { return };
    fake_llc(&desk.path("opt"), "echo \"$@\" >> flags; exec opt-22 \"$@\"");
    for (words, wanted) in [
        ("-O1 --mcpu gfx942", "-mcpu=gfx942 -passes=default<O1>\n"),
        ("--llc llc-22 --opt-arg=-unroll-threshold=3", "-passes=default<O2> -unroll-threshold=3\n"),
        ("--opt-arg=-passes=gvn", "-mcpu=gfx900 -passes=gvn\n"),
        ("--opt-arg=-amdgpu-rewrite-out-arguments", "-mcpu=gfx900 -amdgpu-rewrite-out-arguments\n"),
    ] {
        desk.run(&format!("wavediff check a.ll --opt ./opt {words}")).expect(0, "match");
        assert!(desk.read("flags").ends_with(wanted), "{}", desk.read("flags"));
    }
    desk.run("wavediff check a.ll --opt-arg=-passes=gvn").expect(2, "--opt-arg needs --opt");
    desk.run("wavediff check a.ll --opt opt-22 --opt-arg=-passes=none-such").expect(3, "refused");
}

#[test]
fn a_false_flag_is_caught_although_the_code_is_right() {
    let Some(desk) = desk(ADD) else { return };
    fake_llc(&desk.path("opt"), "opt-22 \"$@\" | sed 's/= add/= add nsw/'");
    desk.run("wavediff check a.ll --opt ./opt --llc llc-22").expect(1, "becomes poison");
    desk.run("wavediff check a.ll --opt ./opt --baseline-opt opt-22").expect(1, "1 broken");
}

#[test]
fn opt_may_add_a_load_through_a_writeonly_parameter_but_not_through_a_readnone_one() {
    let Some(desk) = desk("define void @f(ptr addrspace(1) %p) {\n  store i32 1, ptr addrspace(1) %p\n  ret void\n}\n")
    else {
        return;
    };
    let adds_load = "sed 's/^  store/  %old = load i32, ptr addrspace(1) %p\\n&/'";
    fake_llc(&desk.path("opt"), &format!("opt-22 \"$@\" | {adds_load}"));
    desk.run("wavediff check a.ll --opt ./opt").expect(0, "writeonly promise broken");
    fake_llc(&desk.path("worse"), &format!("opt-22 \"$@\" | {adds_load} | sed s/writeonly/readnone/"));
    desk.run("wavediff check a.ll --opt ./worse").expect(1, "readnone promise broken");
}

#[test]
fn opt_may_drop_the_stores_to_an_internal_variable_whose_address_is_only_compared() {
    for (space, verdict) in [(3, "match"), (1, "inconclusive")] {
        let text = format!(
            "@words = internal addrspace({space}) global [64 x i32] poison
define amdgpu_kernel void @k(ptr addrspace(1) %out) {{
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace({space}) @words, i32 %id
  store i32 7, ptr addrspace({space}) %own
  %next = getelementptr i8, ptr addrspace({space}) %own, i32 4
  %is_last = icmp uge ptr addrspace({space}) %own, %next
  store i1 %is_last, ptr addrspace(1) %out
  ret void
}}
"
        );
        let Some(desk) = desk(&text) else { return };
        let rows = desk.run("wavediff check a.ll --json --block 1 --opt opt-22 --opt-arg=-passes=globalopt").json();
        assert_eq!(rows[0]["verdict"], verdict, "{rows:?}");
    }
}

#[test]
fn a_gap_that_opt_brings_in_is_no_trap_of_the_compiler() {
    let text = "define i32 @f(i32 %x) {
  %is_odd = trunc i32 %x to i1
  br i1 %is_odd, label %odd, label %even
odd:
  ret i32 1
even:
  ret i32 2
}
";
    let Some(desk) = desk(text) else { return };
    let adds_call = "sed 's/^  ret i32 1/  call void @elsewhere()\\n&/'; echo 'declare void @elsewhere()'";
    fake_llc(&desk.path("opt"), &format!("opt-22 \"$@\" | {adds_call}"));
    desk.run("wavediff check a.ll --opt ./opt -O0").expect(3, "opt's output, a call of the external function");
}

#[test]
fn opt_may_narrow_and_renumber_variables() {
    let text = "@unused = internal addrspace(1) global i32 1
@flag = internal addrspace(1) global i32 0
@given = external addrspace(1) global i32
define i32 @narrowed() {
  %old = load i32, ptr addrspace(1) @flag
  store i32 42, ptr addrspace(1) @flag
  ret i32 %old
}
define i32 @renumbered() {
  %value = load i32, ptr addrspace(1) @given
  ret i32 %value
}
";
    let Some(desk) = desk(text) else { return };
    let rows = desk.run("wavediff check a.ll --json --block 1 --opt opt-22 --llc llc-22").json();
    assert_eq!([&rows[0]["verdict"], &rows[1]["verdict"]], ["inconclusive", "match"], "{rows:?}");
}

#[test]
fn arguments_go_where_the_attributes_that_opt_infers_put_them() {
    let Some(desk) = desk(&ADD.replace("(i32 %x,", "(i32 inreg %x,")) else { return };
    desk.run("wavediff check a.ll --opt opt-22 --llc llc-22").expect(0, "match");
    desk.run("wavediff check a.ll --opt opt-22").expect(0, "match");
}

#[test]
fn triage_names_the_pass_of_opt_and_writes_a_test_of_opt() {
    for (name, version, pass) in [
        ("instcombine-fmed3-nan-takes-maximum", 19, "instcombine"),
        ("out-argument-store-moved-past-aliasing-load", 22, "amdgpu-rewrite-out-arguments"),
    ] {
        let Some(desk) = desk(&corpus(&format!("opt-bugs/{name}"))) else { return };
        let report = triage(&desk, &format!("--opt opt-{version} --llc llc-{version}"));
        assert_eq!((&report["pass"], &report["suspect"]["is_in_opt"]), (&pass.into(), &true.into()), "{report:#}");
        assert!(run_llvm_test(&desk, version).starts_with("opt -S"));
        desk.run(&format!("cd r && {}", report["command"].as_str().unwrap())).expect(1, "mismatch");
    }
}

#[test]
fn triage_names_the_pass_that_breaks_the_module() {
    for name in ["shuffle-of-readfirstlane-breaks-dominance", "constant-bitcast-of-i48-vector-loses-words"] {
        let Some(desk) = desk(&corpus(&format!("opt-bugs/{name}"))) else { return };
        let report = triage(&desk, "--opt opt-22");
        assert_eq!(report["pass"], "instcombine", "{report:#}");
    }
}

#[test]
fn a_fault_of_llc_behind_opt_is_still_blamed_on_llc() {
    let Some(desk) = desk(&corpus("miscompiles/sdwa-ashr-i16-zext")) else { return };
    let report = triage(&desk, "--opt opt-22 --opt-arg=-passes=early-cse --llc llc-22");
    assert_eq!((&report["pass"], &report["suspect"]["is_in_opt"]), (&"si-peephole-sdwa".into(), &false.into()));
    assert!(run_llvm_test(&desk, 22).starts_with("llc -mtriple=amdgcn-amd-amdhsa"));
}

#[test]
fn a_baseline_may_be_an_opt() {
    let Some(desk) = desk(&corpus("opt-bugs/instcombine-fmed3-nan-takes-maximum")) else { return };
    desk.run("wavediff check a.ll --llc llc-22 --opt opt-19 --baseline-opt opt-22").expect(1, "1 broken");
    desk.run("wavediff check a.ll --llc llc-22 --opt opt-22 --baseline-opt opt-19").expect(0, "1 fixed");
}

#[test]
fn an_object_is_triaged_without_being_reduced() {
    let Some(desk) = desk(&corpus("miscompiles/sdwa-ashr-i16-zext")) else { return };
    desk.run("llc-22 a.ll -mcpu=gfx900 -filetype=obj -o a.o").expect(0, "");
    let report = triage(&desk, "--object a.o --mcpu gfx900");
    assert_eq!((&report["blame"], &report["pass"]), (&"compiler".into(), &Value::Null));
    assert!(report["leading"].to_string().contains("_sdwa"), "{report:#}");
    assert!(report["notes"].to_string().contains("llc-22 fails in the same way"), "{report:#}");
    desk.run(&format!("cd r && {}", report["command"].as_str().unwrap())).expect(1, "mismatch");
}
