//! Known findings against llc 22, and against faults that a wrapper plants in it.

use std::time::Duration;

use serde_json::{Value, json};
use wavediff::triage::{KnownBug, Ruling, Specimen, Subject, Triage};

use crate::commands::stand_in_for_llc;
use crate::{Desk, has_llc, in_checkout};

const SHIPPED: &str = include_str!("../../.github/known/llc-22.json");
const SMAX_IS_SMIN: &str = "s/call i32 @llvm.smax/call i32 @llvm.smin/";
const UDIV_IS_UREM: &str = "s/= udiv /= urem /";

/// llc 22 behind a `sed` script.
fn planted(desk: &Desk, script: &str) -> Subject {
    stand_in_for_llc(desk, &format!("sed '{script}' | llc-22 \"$@\""));
    Subject::Llc(wavediff::Llc::find(desk.path("llc"), Duration::from_secs(120)).unwrap())
}

fn specimen(chip: &str, body: &str) -> Specimen {
    let line = format!("; wavediff-case v1: --function=f --mcpu={chip} --block=1 --arg=x=7 --arg=y=3");
    Specimen::from_saved(&format!("{line}\ndefine i32 @f(i32 %x, i32 %y) {{\n{body}\nret i32 %r\n}}\n")).unwrap()
}

fn smax_bug(subject: &Subject) -> KnownBug {
    let case = specimen("gfx900", "%r = call i32 @llvm.smax.i32(i32 %x, i32 %y)");
    let outcome = wavediff::triage::outcome(&case.check(subject.compiler())).unwrap();
    KnownBug::new(case, &[], &[outcome]).unwrap()
}

/// Whether a failing program is the bug, and what it reduces to.
fn recognize(subject: &Subject, bug: &KnownBug, chip: &str, body: &str) -> (bool, String) {
    let ruling = Ruling::new(specimen(chip, body), subject);
    assert!(ruling.report.verdict.is_finding(), "{}", ruling.report);
    let (diagnosis, known) = Triage::new(subject).recognize(ruling, &[bug]);
    (known.is_some(), diagnosis.reduced.text)
}

#[test]
fn an_old_bug_is_known_in_another_program_and_hides_no_new_one_there() {
    if !has_llc() {
        return;
    }
    let desk = Desk::new();
    let subject = planted(&desk, &format!("{SMAX_IS_SMIN}; {UDIV_IS_UREM}"));
    let bug = smax_bug(&subject);
    let old = "%a = mul i32 %x, 5\n%m = call i32 @llvm.smax.i32(i32 %a, i32 %y)";
    assert!(recognize(&subject, &bug, "gfx1100", &format!("{old}\n%r = xor i32 %m, %x")).0);
    for rest in ["%q = udiv i32 %x, 2\n%r = add i32 %m, %q", "%r = udiv i32 %m, 2"] {
        let (is_known, reduced) = recognize(&subject, &bug, "gfx900", &format!("{old}\n{rest}"));
        assert!(!is_known && reduced.contains("udiv") && !reduced.contains("smax"), "{reduced}");
    }
}

#[test]
fn a_new_fault_in_the_operation_of_an_old_one_is_not_known() {
    if !has_llc() {
        return;
    }
    let (desk, body) = (Desk::new(), "%r = call i32 @llvm.smax.i32(i32 %y, i32 %x)");
    let bug = smax_bug(&planted(&desk, SMAX_IS_SMIN));
    let other_value = planted(&desk, "s/call i32 @llvm.smax/call i32 @llvm.uadd.sat/");
    assert!(!recognize(&other_value, &bug, "gfx900", body).0);
}

#[test]
fn most_programs_with_what_an_entry_says_to_avoid_are_passed_over_while_its_case_fails() {
    if !has_llc() {
        return;
    }
    let desk = Desk::new();
    planted(&desk, SMAX_IS_SMIN);
    let case = specimen("gfx900", "%r = call i32 @llvm.smax.i32(i32 %x, i32 %y)").to_string();
    let run = |name: &str, avoid: &str, outcomes: &[&str]| {
        let entry = json!({"cause": "c", "avoid": [avoid], "outcomes": outcomes, "case": Vec::from_iter(case.lines())});
        desk.write("known.json", format!("{:#}", json!({"format_version": 1, "findings": [entry]})));
        desk.run(&format!("fuzz --out {name} --llc ./llc --mcpu gfx900 --statements 1 --cases 8 --known known.json"))
    };
    let counts = |name| ["cases", "avoided"].map(|field| desk.summary(name)[field].as_u64().unwrap());
    run("live", "chip gfx900", &[]);
    run("elsewhere", "chip gfx803", &[]);
    run("stale", "chip gfx900", &["trap"]);
    assert_eq!([counts("live"), counts("elsewhere"), counts("stale")], [[1, 7], [8, 0], [8, 0]]);
    assert!(desk.read("stale/summary.md").contains("fails in another way\n"));
    let errors = run("bad", "chip (", &[]).code(2).get_output().stderr.clone();
    let errors = String::from_utf8(errors).unwrap();
    assert!(errors.contains("known.json: `chip (` is no regular expression: unclosed group at line "), "{errors}");
}

#[test]
fn each_shipped_entry_fails_as_it_says_and_has_the_case_that_its_note_names() {
    let shipped: Value = serde_json::from_str(SHIPPED).unwrap();
    for entry in shipped["findings"].as_array().unwrap() {
        let text = std::fs::read_to_string(in_checkout(entry["note"].as_str().unwrap())).unwrap();
        let code = text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with(';'));
        assert!(code.eq(entry["case"].as_array().unwrap().iter().skip(1).map(|it| it.as_str().unwrap())), "{entry:#}");
    }
    if has_llc() {
        let desk = Desk::new();
        desk.write("known.json", SHIPPED);
        desk.run("fuzz --out a --llc llc-22 --cases 1 --known known.json").success();
        let summary = desk.summary("a");
        assert_eq!((&summary["fixed"], &summary["stale"]), (&json!([]), &json!([])));
    }
}
