//! A campaign against llc 22 and a file of its findings, as commit 7687ab2 wrote them.

use serde_json::Value;
use wavediff::triage::{KnownBug, Ruling, Specimen, Subject, Triage};

use crate::{Desk, has_llc, in_checkout, stdout};

/// A desk with `campaign` and `known.json`.
fn desk() -> Desk {
    let (desk, from) = (Desk::new(), in_checkout("tests/campaign/released"));
    for entry in walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap) {
        let to = desk.path(entry.path().strip_prefix(&from).unwrap());
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(to)
        } else {
            std::fs::copy(entry.path(), to).map(drop)
        }
        .unwrap();
    }
    desk
}

/// A stored file as it reads today, in which one symptom has other words.
fn stored(desk: &Desk, name: &str) -> Value {
    serde_json::from_str(&desk.read(name).replace("llc died (signal: )", "llc died by a signal")).unwrap()
}

#[test]
fn merge_and_accept_read_it_whole() {
    let desk = desk();
    let old = stored(&desk, "campaign/summary.json");
    desk.run("merge campaign --out all").code(1);
    let new = desk.summary("all");
    for field in ["cases", "verdicts", "findings"] {
        assert!(!old[field].is_null() && old[field] == new[field], "{field}: {} became {}", old[field], new[field]);
    }
    desk.run("accept campaign --known fresh.json --note 'reported upstream'").success();
    let entries = |name: &str| {
        let mut entries = stored(&desk, name)["findings"].as_array().unwrap().clone();
        entries.sort_by_key(|entry| entry["cause"].to_string());
        entries
    };
    let before = entries("known.json");
    assert_eq!(entries("fresh.json"), before);
    desk.run("accept campaign --known known.json --note 'reported upstream'").success();
    assert_eq!(entries("known.json"), before);
}

#[test]
fn its_reduced_cases_replay() {
    let desk = desk();
    for finding in stored(&desk, "campaign/summary.json")["findings"].as_array().unwrap().iter().filter(|_| has_llc()) {
        let folder = format!("campaign/{}", finding["folder"].as_str().unwrap());
        let replayed: Value =
            serde_json::from_str(&stdout(&desk.run(&format!("check --json --llc llc-22 {folder}/reduced.ll"))))
                .unwrap();
        let report = stored(&desk, &format!("{folder}/report.json"));
        assert_eq!(
            (&replayed["verdict"], &replayed["difference"]),
            (&report["verdict"], &report["difference"]),
            "{folder}"
        );
    }
}

#[test]
fn each_of_its_known_findings_is_recognized() {
    if !has_llc() {
        return;
    }
    let subject = Subject::Llc(wavediff::Llc::find("llc-22", std::time::Duration::from_secs(120)).unwrap());
    let mut triage = Triage::new(&subject);
    triage.budget = Some(0);
    for entry in stored(&desk(), "known.json")["findings"].as_array().unwrap() {
        let lines = entry["case"].as_array().unwrap().iter().map(|line| format!("{}\n", line.as_str().unwrap()));
        let specimen = Specimen::from_saved(&lines.collect::<String>()).unwrap();
        let bug = KnownBug::new(specimen.clone(), &[], &[]).unwrap();
        assert_eq!(triage.recognize(Ruling::new(specimen, &subject), &[&bug]).1, Some(0), "{}", entry["cause"]);
    }
}
