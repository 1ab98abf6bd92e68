//! llc's machine IR: after each pass, and in a file of its own.

mod files;

use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use wavediff::triage::{Ruling, Specimen, Subject, Triage};
use wavediff::{Llc, Options};

use crate::command::{Desk, ROOT, fake_llc, is_installed, wavediff};

const PROGRAM: &str = include_str!("data/many-passes.ll");

fn only_row(desk: &Desk, words: &str) -> Value {
    desk.run(&format!("wavediff {words} --json")).json().remove(0)
}

/// Makes `./llc`, which puts a filter on the machine IR before each of some passes.
fn plant(desk: &Desk, filters: &[(&str, &str)]) {
    let step = |(pass, filter): &(&str, &str)| {
        format!("-stop-before={pass} | sed '/^body:/,${filter}' | llc-22 \"$@\" -x mir -start-before={pass} ")
    };
    let steps: String = filters.iter().map(step).collect();
    // The IR is printed by a run that stops of itself.
    fake_llc(
        &desk.path("llc"),
        &format!("case \"$*\" in *-stop-before*) exec llc-22 \"$@\";; esac\nllc-22 \"$@\" {steps}"),
    );
    desk.write("a.ll", PROGRAM);
}

#[test]
fn a_fault_before_a_pass_that_cannot_be_skipped_is_pinned_to_it() {
    let passes = [
        ("si-fix-sgpr-copies", 2),
        ("si-i1-copies", 2),
        ("finalize-isel", 2),
        ("phi-node-elimination", 2),
        ("twoaddressinstruction", 2),
        ("regallocfast", 0),
        ("si-lower-sgpr-spills", 0),
        ("prologepilog", 2),
        ("postrapseudos", 2),
        ("si-insert-waitcnts", 2),
    ];
    for (pass, level) in passes.into_iter().filter(|_| is_installed("llc-22")) {
        let desk = Desk::new();
        plant(&desk, &[(pass, "s/12345/12344/")]);
        let row = only_row(&desk, &format!("check a.ll --llc ./llc --each-pass -O{level}"));
        assert!(row["reason"].as_str().is_some_and(|it| it.starts_with(&format!("pass {pass}: "))), "{pass}: {row}");
    }
}

#[test]
fn a_fault_that_a_later_pass_hides_is_found() {
    if is_installed("llc-22") {
        let desk = Desk::new();
        plant(&desk, &[("si-i1-copies", "s/12345/12344/"), ("finalize-isel", "s/12344/12345/")]);
        assert_eq!(only_row(&desk, "check a.ll --llc ./llc --runs 2")["verdict"], "match");
        let words = "wavediff check a.ll --llc ./llc --runs 2 --each-pass";
        desk.run(words).expect(1, "pass si-i1-copies: ").expect(1, "finalize-isel hides that again");
    }
}

#[test]
fn every_stage_of_right_code_is_run() {
    let builds = [
        "--llc=llc-22 --mcpu=gfx900",
        "--llc=llc-22 --mcpu=gfx942 -O0",
        "--llc=llc-22 --mcpu=gfx1100 --llc-arg=-global-isel",
        "--llc=llc-19 --mcpu=gfx1030 --wave-size=64",
        "--llc=llc-16 --mcpu=gfx90a",
    ];
    for build in builds.into_iter().filter(|it| is_installed(&it["--llc=".len()..][.."llc-22".len()])) {
        let desk = Desk::new();
        desk.write("a.ll", PROGRAM);
        let row = only_row(&desk, &format!("check a.ll --each-pass --runs 4 {build}"));
        assert!(row["verdict"] == "match" && !row["notes"].to_string().contains("not judged"), "{build}: {row}");
    }
}

#[test]
fn real_faults_are_put_down_to_their_passes() {
    let cases = [
        ("llc-bugs/m0-not-set-again-after-call", "si-fix-sgpr-copies"),
        ("llc-bugs/frame-address-clobbers-scc", "prologepilog"),
        ("llc-bugs/gisel-uniform-i33-product-loses-high-word", "instruction-select"),
        ("found/llc-22/gisel-gfx600-floor-f64-is-zero", "legalizer"),
        ("found/llc-22/structurizer-hoists-else-value-past-other-path", "structurizecfg"),
        ("found/llc-22/whole-wave-register-shared-with-phi", "si-pre-allocate-wwm-regs"),
    ];
    for (case, pass) in cases.into_iter().filter(|_| is_installed("llc-22")) {
        let ran = wavediff(&["check", &format!("corpus/{case}.ll"), "--llc=llc-22", "--each-pass"], "");
        ran.expect(1, &format!("pass {pass}: "));
    }
}

/// The line of a summary that names the pass, for a program that is not reduced.
fn pass_line(program: &str, llc: &Path) -> String {
    let subject = Subject::Llc(Llc::find(llc, Duration::from_secs(120)).unwrap());
    let mut triage = Triage::new(&subject);
    triage.budget = Some(0);
    let options = program.lines().find_map(|line| Options::from_case_line(line).unwrap()).unwrap_or_default();
    let name = options
        .functions
        .first()
        .cloned()
        .unwrap_or_else(|| program.rsplit_once("define ").unwrap().1.split(['@', '(']).nth(1).unwrap().to_owned());
    let ruling = Ruling::new(Specimen::read(program.into(), &name, &options).unwrap(), &subject);
    triage.classify(ruling).lines().into_iter().find(|(label, _)| *label == "pass").unwrap().1
}

#[test]
fn triage_names_a_pass_that_cannot_be_skipped() {
    if is_installed("llc-22") {
        let desk = Desk::new();
        plant(&desk, &[("prologepilog", "s/12345/12344/")]);
        assert_eq!(pass_line(PROGRAM, &desk.path("llc")), "prologepilog, which cannot be skipped");
    }
}

/// Makes `./llc`, which passes what llc prints about its work through a filter. The object stays as it is.
fn misprint(desk: &Desk, llc: &str, filter: &str) {
    fake_llc(&desk.path("misprinter"), &format!("{{ {llc} \"$@\" 2>&1 >&3 | sed '{filter}' >&2; }} 3>&1"));
}

#[test]
fn a_stage_that_cannot_be_run_blames_no_pass() {
    if is_installed("llc-22") {
        let desk = Desk::new();
        plant(&desk, &[("prologepilog", "s/12345/12344/")]);
        misprint(&desk, "llc-22", "s/V_XOR_B32/V_NOVEL_B32/");
        let words = "wavediff check a.ll --llc ./misprinter --runs 2 --each-pass";
        desk.run(words).expect(0, "not judged after the passes from ");
        misprint(&desk, desk.path("llc").to_str().unwrap(), "s/_XOR_B32/_NOVEL_B32/");
        let line = pass_line(PROGRAM, &desk.path("misprinter"));
        assert!(line.contains("a guess among") && line.ends_with("from amdgpu-isel to amdgpu-asm-printer"), "{line}");
    }
}

#[test]
fn selection_is_not_blamed_while_the_ir_before_it_is_unknown() {
    if is_installed("llc-22") {
        let desk = Desk::new();
        misprint(&desk, "llc-22", "/^define /d");
        let words = "--llc ./misprinter --each-pass";
        let row = only_row(&desk, &format!("check {ROOT}/corpus/miscompiles/sdiv-narrow-result-resigned.ll {words}"));
        assert!(row["verdict"] == "mismatch" && !row["reason"].as_str().unwrap().starts_with("pass "), "{row}");
    }
}

#[test]
fn an_ir_pass_that_leaves_a_false_attribute_is_blamed() {
    const BODY: &str = "
define amdgpu_kernel void @k(ptr addrspace(1) %out) #0 {
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %z
  store i32 %z, ptr addrspace(1) %at
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.z()
attributes #0 = { nounwind \"mark\" }
";
    const PASS: &str = "amdgpu-lower-kernel-arguments";
    for selector in ["", "--llc-arg=-global-isel"].into_iter().filter(|_| is_installed("llc-22")) {
        let desk = Desk::new();
        // Of what llc writes when it stops, only the module is kept.
        let spoil = r#"sed '1d; /^\.\.\./,$d; s/"mark"/"amdgpu-no-workitem-id-z"/'"#;
        let script = format!("llc-22 \"$@\" -stop-before={PASS} | {spoil} | llc-22 \"$@\" -start-before={PASS}");
        fake_llc(&desk.path("llc"), &script);
        let line =
            pass_line(&format!("; wavediff-case v1: --grid=1,1,3 --block=1,1,3 {selector}{BODY}"), &desk.path("llc"));
        assert!(line.starts_with(PASS) && !line.contains("guess"), "{selector}: {line}");
    }
}

#[test]
fn a_pass_that_only_meets_a_fault_is_not_blamed() {
    let cases = [
        // llc dies much later, on code that its verifier rejects or that the chip has no encoding for.
        ("llc-bugs/gisel-chain-of-sparse-products-crashes", "instruction-select"),
        ("llc-bugs/gfx600-float-wave-reduction-crashes", "finalize-isel"),
        ("llc-bugs/gisel-gfx11-fabs-folded-into-integer-operation", "instruction-select"),
        ("found/llc-22/irreducible-self-loop-loses-phi-input", "fix-irreducible"),
        ("llc-bugs/long-branch-overwrites-return-address", "branch-relaxation"),
    ];
    let case = |name: &str| std::fs::read_to_string(format!("{ROOT}/corpus/{name}.ll")).unwrap();
    let mut programs = cases.map(|(name, pass)| (case(name), pass)).to_vec();
    // With one lane the PHI goes wrong only once the branch around its arm is gone.
    let lone_lane = "--grid=1 --block=1 --arg=x=0 --function=f";
    programs
        .push((case("found/llc-22/gisel-divergent-phi-in-sgpr").replace("--function=f", lone_lane), "regbankselect"));
    for (program, pass) in programs.into_iter().filter(|_| is_installed("llc-22")) {
        let line = pass_line(&program, "llc-22".as_ref());
        assert!(line.starts_with(pass) && !line.contains("guess"), "{line}: {program}");
    }
}

#[test]
fn emission_shares_the_blame_with_a_pass_that_folds_a_constant() {
    if is_installed("llc-22") {
        let file = format!("{ROOT}/corpus/llc-bugs/gfx12-fp8-pair-of-constant-loses-high-half.ll");
        let line = pass_line(&std::fs::read_to_string(file).unwrap(), "llc-22".as_ref());
        assert_eq!(line, "si-fold-operands, a guess among the 2 passes from si-fold-operands to amdgpu-asm-printer");
    }
}

#[test]
fn stages_with_rare_instructions_are_run() {
    let builds = [
        ("assembly", "--llc=llc-22 --mcpu=gfx900"),
        ("assembly", "--llc=llc-19 --mcpu=gfx1100"),
        ("loop_from_zero", "--llc=llc-22 --mcpu=gfx900"),
        ("table", "--llc=llc-16 --mcpu=gfx900"),
        ("buffers_and_matrices", "--llc=llc-22 --mcpu=gfx942 --llc-arg=-global-isel"),
        ("fp8", "--llc=llc-22 --mcpu=gfx942"),
        ("fp8", "--llc=llc-22 --mcpu=gfx1201"),
        ("fp8", "--llc=llc-19 --mcpu=gfx1201"),
        ("scaled", "--llc=llc-22 --mcpu=gfx950"),
    ];
    for (function, build) in builds.into_iter().filter(|_| ["llc-16", "llc-19", "llc-22"].into_iter().all(is_installed))
    {
        let file = format!("{ROOT}/tests/checker/data/rare-machine-ir.ll");
        let row = only_row(&Desk::new(), &format!("check {file} --function {function} --each-pass --runs 4 {build}"));
        assert!(row["verdict"] == "match" && !row["notes"].to_string().contains("not judged"), "{build}: {row}");
    }
}
