//! The page in a real browser, and hostile names in every form of the report.

use std::process::Command;

use crate::{Desk, has, miscompile};

const HOSTILE: &str = "<script>document.title=`owned`</script>'$(touch owned)";

/// The document once Chromium has loaded it.
fn load(desk: &Desk) -> String {
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]);
    chromium.args(["--disable-component-update", "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND"]);
    chromium.arg(format!("--user-data-dir={}", desk.path("profile").display()));
    String::from_utf8(chromium.arg(desk.path("out/report.html")).output().unwrap().stdout).unwrap()
}

#[test]
fn the_report_is_whole_and_names_stay_text() {
    if !has("llc-16") {
        return;
    }
    let quoted = format!("\"{HOSTILE}\"");
    let program = miscompile("machine-sink-out-of-divergent-loop").replace("--function=k ", "");
    let program = program.replace("@k(", &format!("@{quoted}(")).replace("%sum", &format!("%{quoted}"));
    let program = program.replace("%loop", "%\"<script>\"").replace("\nloop:", "\n\"<script>\":");
    let desk = Desk::new(&program);
    let report = desk.triage("--llc llc-16", 1);
    assert_eq!((&report["format_version"], &report["function"]), (&1.into(), &HOSTILE.into()));

    let command = report["command"].as_str().unwrap().replacen("wavediff", "\"$0\"", 1);
    let mut shell = Command::new("sh");
    let repeated = shell.current_dir(desk.path("out")).args(["-c", &command, env!("CARGO_BIN_EXE_wavediff")]).output();
    assert_eq!(repeated.unwrap().status.code(), Some(1));
    assert!(!desk.path("out/owned").exists());

    let markdown = desk.read("out/report.md");
    let outside_blocks: String = markdown.split("\n```").step_by(2).collect();
    let outside_spans: String = outside_blocks.split("``").step_by(2).collect();
    assert!(markdown.contains(HOSTILE) && !outside_spans.contains("<script"), "{markdown}");

    assert!(!desk.read("out/report.html").contains("<script"));
    if has("chromium") {
        let page = load(&desk);
        assert!(page.contains("<h1>@&lt;script&gt;document.title=`owned`&lt;/script&gt;") && !page.contains("<script"));
        assert!(page.contains(r#"<code id="suspect">machine-sink</code>"#));
        let sections = ["slice", "code", "lanes", "flow", "pass", "variants"];
        assert!(sections.iter().all(|id| page.contains(&format!("<section id=\"{id}\">"))));
        // Of every four lanes of the original, only the one that leaves the loop last is right.
        let grid = page.split("<ol class=\"grid\">").nth(2).unwrap().split("</ol>").next().unwrap();
        assert_eq!(["wrong", "right"].map(|state| grid.matches(&format!("class=\"{state}\"")).count()), [48, 16]);
        assert!(page.contains("divergent%3C"));
    }
}
