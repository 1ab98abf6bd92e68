//! Real llc miscompiles, buried and dug out again.

use std::time::Instant;

use serde_json::Value;
use wavediff::Options;
use wavediff::triage::Specimen;

use crate::bury::bury;
use crate::{Desk, has, miscompile};

/// What a triage of a buried case gives.
struct Dug {
    report: Value,
    /// The instructions of the case before it was buried.
    before: u64,
    /// The mnemonics that the case's evidence names, each with whether the report's first ten instructions have it.
    evidence: Vec<(String, bool)>,
    still_passes: bool,
    seconds: f64,
}

fn comment<'a>(program: &'a str, key: &str) -> &'a str {
    program.lines().find_map(|line| line.strip_prefix(&format!("; {key}:"))).unwrap()
}

fn dig(name: &str) -> Option<Dug> {
    let program = miscompile(name);
    let newest = |key| comment(&program, key).split_whitespace().last().map(|release| format!("llc-{release}"));
    let (bad, good) = (newest("bad llc").unwrap(), newest("good llc"));
    if !has(&bad) || !good.as_deref().is_none_or(has) {
        return None;
    }
    let (desk, start) = (Desk::new(&bury(&program, 1)), Instant::now());
    let report = desk.triage(&format!("--llc {bad}"), 1);
    let seconds = start.elapsed().as_secs_f64();
    assert_eq!(desk.status(&format!("check out/reduced.ll --llc {bad}")), 1);
    let still_passes = good.is_none_or(|good| desk.status(&format!("check out/reduced.ll --llc {good}")) == 0);

    let slice = report["location"]["slice"].as_array().unwrap();
    let is_leading = |word: &str| slice.iter().take(10).any(|it| it["instruction"].as_str().unwrap().starts_with(word));
    let code = comment(&program, "evidence").split(": ").next().unwrap();
    let mnemonics = code.split([' ', ',', ';']).filter(|word| word.starts_with("v_") || word.starts_with("s_"));
    let evidence = mnemonics.map(|word| word.trim_end_matches("_e32").trim_end_matches("_e64"));
    let evidence = evidence.map(|word| (word.to_owned(), is_leading(word))).collect();
    let before = Specimen::read(program.clone(), "k", &Options::default()).unwrap().instructions() as u64;
    assert!(report["instructions"]["original"].as_u64().unwrap() >= before + 300);
    Some(Dug { report, before, evidence, still_passes, seconds })
}

fn expect(name: &str, pass: &str, can_be_skipped: bool) {
    let Some(Dug { report, before, evidence, still_passes, .. }) = dig(name) else { return };
    assert!(report["instructions"]["reduced"].as_u64().unwrap() <= before, "{report:#}");
    assert_eq!((&report["blame"], &report["pass"]), (&"compiler".into(), &pass.into()), "{report:#}");
    assert_eq!(report["suspect"]["can_be_skipped"], can_be_skipped);
    assert_ne!(report["suspect"]["before"], report["suspect"]["after"]);
    assert!(still_passes && evidence.iter().any(|it| it.1), "{evidence:?}\n{report:#}");
}

#[test]
fn an_ir_pass_is_found_by_the_interpreter() {
    expect("sdiv-narrow-result-resigned", "amdgpu-codegenprepare", true);
}

#[test]
fn a_machine_pass_is_found_by_bisection() {
    expect("machine-sink-out-of-divergent-loop", "machine-sink", true);
}

#[test]
fn selection_is_said_to_be_unskippable() {
    expect("fptrunc-fmul-mix-loses-negative-zero", "amdgpu-isel", false);
}

#[test]
fn the_interpreter_follows_llc_through_its_control_flow_intrinsics() {
    if has("llc-16") {
        let report = Desk::new(&miscompile("machine-sink-out-of-divergent-loop")).triage("--llc llc-16", 1);
        assert!(report["suspect"]["before"].as_str().unwrap().contains("SI_IF_BREAK"));
        assert_eq!(report["suspect"]["evidence"][0], "The interpreter finds the IR right after llc's last IR pass.");
    }
}

/// Prints the table in `docs/triage.md`. `CASES=a,b` takes only the cases whose names start so.
#[test]
#[ignore = "takes minutes"]
fn every_case_is_dug_out() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/miscompiles")).unwrap();
    let mut names: Vec<String> = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| {
        name.ends_with(".ll")
            && std::env::var("CASES").ok().is_none_or(|it| it.split(',').any(|it| name.starts_with(it)))
            && miscompile(name).contains("; evidence:")
    });
    names.sort();
    let (mut failed, mut shown) = (Vec::new(), 0);
    for name in &names {
        let Some(Dug { report, before, evidence, still_passes, seconds }) = dig(name) else { return };
        let [buried, reduced] = ["original", "reduced"].map(|key| report["instructions"][key].as_u64().unwrap());
        println!("| {name} | {before} | {buried} | {reduced} | {seconds:.1} | {} | {evidence:?} |", report["pass"]);
        if reduced > before || !still_passes {
            println!("{}", report["suspect"]["before"].as_str().unwrap_or_default());
        }
        failed.extend((reduced > before || !still_passes).then_some((name, still_passes)));
        shown += usize::from(evidence.iter().any(|it| it.1));
    }
    assert!(failed.is_empty() && 10 * shown >= 9 * names.len(), "{failed:?}, and {shown} show their evidence");
}
