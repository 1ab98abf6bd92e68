//! llc's machine IR: after each pass, and in a file of its own.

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
    ];
    for build in builds.into_iter().filter(|_| is_installed("llc-22") && is_installed("llc-19")) {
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
    let ruling = Ruling::new(Specimen::read(program.into(), "k", &Options::default()).unwrap(), &subject);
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

#[test]
fn a_stage_that_cannot_be_run_blames_no_pass() {
    if is_installed("llc-22") {
        let desk = Desk::new();
        let program =
            "define i32 @k(i32 %x) {\n  %y = call i32 asm \"v_not_b32 $0, $1\", \"=v,v\"(i32 %x)\n  ret i32 %y\n}\n";
        plant(&desk, &[("prologepilog", "s/v_not_b32/v_mov_b32/")]);
        desk.write("a.ll", program);
        desk.run("wavediff check a.ll --llc llc-22 --each-pass")
            .expect(0, "not judged after the passes from amdgpu-isel");
        let line = pass_line(program, &desk.path("llc"));
        assert!(line.contains("a guess among") && line.ends_with("from amdgpu-isel to amdgpu-asm-printer"), "{line}");
    }
}

#[test]
fn a_file_of_machine_ir_is_held_to_what_its_passes_were_given() {
    if is_installed("llc-22") {
        let (desk, file) = (Desk::new(), format!("{ROOT}/examples/fold.mir"));
        let verdicts = |words: &str| {
            let rows = desk.run(&format!("wavediff check {words} --llc llc-22 --json")).json();
            rows.iter().map(|row| row["verdict"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
        };
        assert_eq!(verdicts(&file), ["mismatch", "match"]);
        assert_eq!(verdicts(&format!("{file} --llc-arg=-start-before=phi-node-elimination")), ["match"; 2]);
        // A pass may give an undefined register any value.
        let text = std::fs::read_to_string(&file).unwrap();
        desk.write("undefined.mir", text.replace("COPY $vgpr0\n", "IMPLICIT_DEF\n"));
        assert_eq!(verdicts("undefined.mir")[0], "inconclusive");
        desk.write("bare.mir", text.replace("# RUN", "#"));
        desk.run("wavediff check bare.mir --llc llc-22").expect(2, "give --llc-arg=-run-pass=NAME");
        desk.run("wavediff check bare.mir").expect(2, "takes --llc");
        desk.write("broken.mir", text.replace("S_MOV_B32", "S_MOVE"));
        desk.run("wavediff check broken.mir --llc llc-22").expect(2, "S_MOVE");
    }
}
