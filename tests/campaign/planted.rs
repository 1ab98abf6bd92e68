//! Campaigns with findings, which a planted fault gives them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::{Desk, WAVEDIFF, stdout, wait_until};

const SOUND: &str = "fuzz --statements 3 --cases 60 --examples 1";
const FAULT: &str = "--fault exec-not-restored";

/// One unbroken run with the fault, in `whole`.
static REFERENCE: LazyLock<(Value, BTreeMap<String, String>)> = LazyLock::new(|| {
    let desk = Desk::new();
    desk.run(&format!("{SOUND} {FAULT} --out whole --jobs 1")).code(1);
    (desk.outcome("whole"), saved_cases(&desk, "whole"))
});

/// The text of each `.ll` file below a folder.
fn saved_cases(desk: &Desk, folder: &str) -> BTreeMap<String, String> {
    let root = desk.path(folder);
    let paths = walkdir::WalkDir::new(&root).into_iter().filter_map(|entry| Some(entry.ok()?.into_path()));
    let read = |path: std::path::PathBuf| (path.strip_prefix(&root).unwrap().display().to_string(), desk.read(&path));
    paths.filter(|path| path.extension().is_some_and(|it| it == "ll")).map(read).collect()
}

fn causes(findings: &Value) -> BTreeSet<&str> {
    findings.as_array().unwrap().iter().map(|finding| finding["cause"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_same_as_one_run(desk: &Desk, folder: &str) {
    assert_eq!((desk.outcome(folder), saved_cases(desk, folder)), *REFERENCE);
}

#[test]
fn four_shards_merged_give_the_findings_of_one_run() {
    let desk = Desk::new();
    for shard in 1..=4 {
        let status = desk.command(&format!("{SOUND} {FAULT} --out s{shard} --shard {shard}/4 --jobs 2")).output();
        assert!(matches!(status.unwrap().status.code(), Some(0 | 1)));
    }
    desk.run("merge s3 s1 s4 s2 --out all").code(1);
    assert_same_as_one_run(&desk, "all");

    let summary = desk.summary("all");
    let findings = summary["findings"].as_array().unwrap();
    let failing: u64 = findings.iter().map(|finding| finding["cases"].as_u64().unwrap()).sum();
    assert!(failing == summary["verdicts"]["mismatch"] && failing > findings.len() as u64, "{summary:#}");
    assert_eq!(std::fs::read_dir(desk.path("all/findings")).unwrap().count(), findings.len());
    assert_eq!(findings[0]["pass"], "select");
    for file in ["original.ll", "reduced.ll"] {
        desk.run(&format!("check all/{}/{file}", findings[0]["folder"].as_str().unwrap())).code(1);
    }
    assert_eq!(desk.read("all/junit.xml").matches("<failure ").count(), findings.len());
}

#[test]
fn a_campaign_that_is_killed_and_resumed_loses_nothing() {
    let desk = Desk::new();
    let line = format!("{SOUND} {FAULT} --out a --jobs 2");
    // The hang keeps it from ending first.
    let mut child = desk.command(&format!("{line} --sabotage 59=hang")).spawn().unwrap();
    wait_until(|| desk.path("a/summary.json").exists() && desk.summary("a")["findings"] != json!([]));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(!saved_cases(&desk, "a").is_empty() && desk.summary("a")["cases"].as_u64() < Some(60));
    desk.run(&line).code(1);
    assert_same_as_one_run(&desk, "a");
}

#[test]
fn a_full_disk_stops_a_campaign_and_costs_it_nothing() {
    let desk = Desk::new();
    let line = format!("{SOUND} {FAULT} --out a --jobs 1");
    desk.run(&format!("{line} --cases 40 --triage-share 0")).code(1);
    let before = (desk.read("a/state.json"), saved_cases(&desk, "a"));
    // With a limit on the size of files, a write fails part of the way, as it does on a full disk.
    let limited = |blocks: usize| {
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}"), WAVEDIFF]);
        let errors = shell.current_dir(desk.path(".")).assert().code(2).get_output().stderr.clone();
        assert!(String::from_utf8(errors).unwrap().contains("cannot write"));
    };
    limited(1);
    assert_eq!((desk.read("a/state.json"), saved_cases(&desk, "a")), before);
    limited(desk.read("a/summary.json").len() / 512 + 1);
    desk.run(&line).code(1);
    assert_same_as_one_run(&desk, "a");
}

#[test]
fn a_hang_panic_overflow_or_abort_is_a_finding_and_not_the_end() {
    let desk = Desk::new();
    let sabotage = "--sabotage 1=panic --sabotage 3=overflow --sabotage 4=abort --sabotage 6=hang --sabotage 7=panic";
    desk.run(&format!("fuzz --out a --statements 2 --cases 9 --jobs 2 --timeout 3 {sabotage}")).code(1);
    let summary = desk.summary("a");
    assert_eq!(summary["verdicts"], json!({"crash": 5, "match": 4}));
    let expected = [(1, 2, "a planted panic"), (3, 1, "stack overflow"), (4, 1, "SIGABRT"), (6, 1, "hung")];
    assert_eq!(summary["findings"].as_array().unwrap().len(), expected.len());
    for (finding, (case, cases, cause)) in summary["findings"].as_array().unwrap().iter().zip(expected) {
        assert_eq!((&finding["case"], &finding["cases"]), (&json!(case), &json!(cases)));
        assert!(finding["cause"].as_str().unwrap().contains(cause), "{finding}");
        let text = stdout(&desk.run(&format!("case {case} --statements 2")));
        assert_eq!(desk.read(format!("a/findings/case-{case}/original.ll")), text);
    }
}

#[test]
fn a_hang_that_outlasts_the_campaign_is_no_success_and_is_found_on_resuming() {
    let desk = Desk::new();
    let line = "fuzz --out a --statements 2 --cases 1 --sabotage 0=hang";
    desk.run(&format!("{line} --seconds 1")).code(3);
    let problem = desk.summary("a")["problems"][0].clone();
    assert!(problem.as_str().unwrap().contains("ran out of time on case 0"), "{problem}");
    desk.run(&format!("{line} --timeout 1")).code(1);
    assert!(!desk.read("a/summary.json").contains("ran out of time"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_case_that_takes_a_worker_past_4_gib_is_a_finding() {
    let desk = Desk::new();
    desk.run("fuzz --out a --statements 2 --cases 2 --jobs 1 --sabotage 1=hoard").code(1);
    let summary = desk.summary("a");
    assert_eq!(summary["verdicts"], json!({"crash": 1, "match": 1}));
    let reason = summary["findings"][0]["reason"].as_str().unwrap();
    assert!(reason.contains("memory allocation of 4294967296 bytes failed"), "{reason}");
}

#[test]
fn known_findings_are_quiet_until_they_are_fixed() {
    let desk = Desk::new();
    let line = format!("{SOUND} {FAULT} --cases 40 --examples 40");
    desk.run(&format!("{line} --out a")).code(1);
    desk.run("accept a --known known.json --note '<i>seen</i> | @all'").success();
    desk.run("accept a --known known.json").success().stdout("");
    let entries = serde_json::from_str::<Value>(&desk.read("known.json")).unwrap()["findings"].clone();

    desk.run(&format!("{line} --out a --known known.json")).success();
    let summary = desk.summary("a");
    assert_eq!((&summary["findings"], &summary["fixed"]), (&json!([]), &json!([])));
    let known: u64 = summary["known"].as_array().unwrap().iter().map(|it| it["cases"].as_u64().unwrap()).sum();
    assert!(known == summary["verdicts"]["mismatch"] && causes(&summary["known"]).is_subset(&causes(&entries)));
    assert!(desk.path("a").join(summary["known"][0]["folder"].as_str().unwrap()).join("reduced.ll").exists());
    desk.run(&format!("{line} --out untriaged --known known.json --triage-share 0")).code(1);
    assert_eq!(desk.summary("untriaged")["known"], json!([]));
    desk.run(&format!("{line} --out untriaged --known known.json")).success();
    desk.run(&format!("{line} --out untriaged --triage-share 0")).code(1);
    desk.run(&format!("{line} --out other --known known.json --cases 2 --sabotage 1=abort")).code(1);

    let mended = desk.run(&format!("{SOUND} --cases 1 --out b --known known.json")).success();
    assert!(stdout(&mended).starts_with("fixed "));
    assert_eq!(causes(&desk.summary("b")["fixed"]), causes(&entries));
    for file in ["a/index.html", "a/junit.xml", "b/index.html", "b/summary.md"] {
        assert!(desk.read(file).contains("seen") && !desk.read(file).contains("<i>seen"), "{file}");
    }
}

#[test]
fn a_campaign_can_stop_at_its_first_finding() {
    let desk = Desk::new();
    desk.run(&format!("{SOUND} {FAULT} --out a --jobs 1 --stop-at-first --triage-share 0")).code(1);
    let (summary, first) = (desk.summary("a"), &REFERENCE.0["findings"][0]["case"]);
    assert_eq!((&summary["findings"][0]["case"], &summary["findings"][0]["triaged"]), (first, &json!(false)));
    assert!(summary["cases"].as_u64() < Some(60));
}
