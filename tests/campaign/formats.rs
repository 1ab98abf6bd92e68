//! Files of version 1, which every later wavediff must open or refuse by their version.

use serde_json::json;

use crate::Desk;

const STATE: &str = include_str!("formats/state-v1.json");
const KNOWN: &str = include_str!("formats/known-v1.json");

#[test]
fn a_stored_state_is_merged() {
    let desk = Desk::new();
    std::fs::create_dir_all(desk.path("old/findings/case-3")).unwrap();
    desk.write("old/findings/case-3/original.ll", "; </pre><script>\n");
    desk.write("old/findings/case-3/reduced.ll", "; </pre><script>\n");
    desk.write("old/state.json", STATE);
    desk.run("merge old --out all").code(1);
    let summary = desk.summary("all");
    assert_eq!(
        (&summary["format_version"], &summary["cases"], &summary["problems"]),
        (&json!(1), &json!(10), &json!([]))
    );
    let finding = &summary["findings"][0];
    assert_eq!((&finding["cases"], &finding["folder"]), (&json!(2), &json!("findings/case-3")));
    assert!(!desk.read("all/index.html").contains("<script") && !desk.read("all/junit.xml").contains("<script"));
    assert!(desk.read("all/summary.md").contains("\n| mismatch | a &#124; &#60;script&#62; | 2 | `gfx900 -O2` | 4 | "));

    desk.write("old/state.json", STATE.replace("\"format_version\": 1", "\"format_version\": 2"));
    desk.refuses("merge old --out all", "old/state.json has format version 2, and this wavediff reads version 1");
    desk.write("old/state.json", &STATE[..100]);
    desk.refuses("fuzz --out old --cases 1", "old/state.json: EOF while parsing");
}

#[test]
fn a_stored_file_of_known_findings_is_replayed() {
    let desk = Desk::new();
    desk.write("known.json", KNOWN);
    desk.run("fuzz --out a --cases 1 --known known.json").success();
    let summary = desk.summary("a");
    assert_eq!(summary["fixed"][0]["cause"], "wrong result in select");
    assert_eq!((&summary["stale"][0]["cause"], &summary["stale"][0]["verdict"]), (&json!("gone"), &json!("undefined")));

    desk.write("known.json", KNOWN.replace("\"format_version\": 1", "\"format_version\": 2"));
    desk.refuses("fuzz --out a --cases 1 --known known.json", "known.json has format version 2");
}

#[test]
fn a_known_case_that_agrees_is_fixed_even_if_it_is_only_partly_judged() {
    let desk = Desk::new();
    let mut known: serde_json::Value = serde_json::from_str(KNOWN).unwrap();
    let entries = known["findings"].as_array_mut().unwrap();
    entries.truncate(1);
    entries[0]["case"] = json!([
        "; wavediff-case v1: --function=f",
        "define <2 x i32> @f() {",
        "  %r = freeze <2 x i32> <i32 1, i32 poison>",
        "  ret <2 x i32> %r",
        "}",
    ]);
    desk.write("known.json", known.to_string());
    desk.run("fuzz --out a --cases 1 --known known.json").success();
    assert_eq!(desk.summary("a")["fixed"][0]["verdict"], "inconclusive");
}

#[test]
fn a_file_of_known_findings_may_be_saved_as_windows_saves_it() {
    let desk = Desk::new();
    let text = format!("\u{feff}{}", KNOWN.replace('\n', "\r\n"));
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        desk.write("known.json", bytes);
        desk.run("fuzz --out a --cases 1 --known known.json").success();
        assert_eq!(desk.summary("a")["fixed"][0]["cause"], "wrong result in select");
    }
    desk.write("known.json", b"{\"note\": \"caf\xe9\"}");
    desk.refuses("fuzz --out a --cases 1 --known known.json", "known.json is not valid UTF-8");
}

#[test]
fn a_crash_that_is_known_in_the_old_words_stays_known() {
    let desk = Desk::new();
    crate::commands::stand_in_for_llc(&desk, "kill -KILL $$");
    let fuzz = "fuzz --statements 3 --llc ./llc --cases 1";
    desk.run(&format!("{fuzz} --out a")).code(1);
    desk.run("accept a --known known.json").success();
    let old = desk.read("known.json").replace("llc died by a signal: no message", "llc died (signal: ): no message");
    assert!(old.contains("(signal: )"));
    desk.write("known.json", old);
    desk.run(&format!("{fuzz} --out b --known known.json"));
    assert_eq!(desk.summary("b")["known"][0]["cause"], "llc died by a signal: no message");
}
