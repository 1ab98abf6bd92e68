//! The command around a triage: folders, predicates, crashes, hangs, interruption and traces.

use crate::blame::kernel;
use crate::{Desk, has, miscompile};

#[test]
fn an_earlier_report_is_never_overwritten() {
    let desk = Desk::new(&kernel("  store i32 %id, ptr addrspace(1) %out"));
    desk.run("triage case.ll");
    std::fs::write(desk.path("reports/case/report.md"), "mine").unwrap();
    desk.run("triage case.ll");
    assert_eq!(desk.read("reports/case/report.md"), "mine");
    assert!(desk.read("reports/case-2/report.md").contains("data race"));
}

#[test]
fn predicates_follow_the_conventions_of_their_tools() {
    let statuses = |desk: &Desk, options: &str| {
        ["reduce", "bisect"].map(|tool| desk.status(&format!("triage case.ll --predicate {tool} {options}")))
    };
    let desk = Desk::new(&miscompile("select-fcmp-one-passes-nan"));
    assert_eq!(statuses(&desk, ""), [1, 0]);
    assert_eq!(statuses(&desk, "--llc ./not-built"), [1, 125]);
    assert_eq!(statuses(&desk, "--function absent"), [1, 128]);
    assert_eq!(
        statuses(&Desk::new(&kernel("  %q = udiv i32 1, 0\n  store i32 %q, ptr addrspace(1) %own")), ""),
        [1, 125]
    );
    if has("llc-22") {
        assert_eq!(statuses(&desk, "--llc llc-22"), [0, 1]);
        // llvm-reduce drops comments, and with them the inputs.
        std::fs::copy(desk.path("case.ll"), desk.path("first.ll")).unwrap();
        std::fs::write(desk.path("case.ll"), desk.read("first.ll").split_once('\n').unwrap().1).unwrap();
        assert_eq!(statuses(&desk, "--llc llc-22 --like first.ll"), [0, 1]);
    }
    assert!(!desk.path("reports").exists());
}

/// An llc that does something else whenever its input has a `urem`.
#[cfg(unix)]
fn desk_with_llc_that(misbehaves: &str) -> Desk {
    let body =
        "  %a = mul i32 %id, %n\n  %b = urem i32 %a, 7\n  %c = xor i32 %b, %n\n  store i32 %c, ptr addrspace(1) %own";
    let desk = Desk::new(&kernel(body));
    let script = format!("text=$(cat)\ncase $text in *urem*) {misbehaves};; esac\nprintf %s \"$text\" | llc-22 \"$@\"");
    desk.script("llc", &script);
    desk
}

#[cfg(unix)]
#[test]
fn a_crash_is_reduced_and_its_pass_named() {
    if has("llc-22") {
        let desk = desk_with_llc_that("echo \"2. Running pass 'Remainders' on function '@k'\" >&2; kill -SEGV $$");
        let report = desk.triage("--llc ./llc", 1);
        assert_eq!((&report["verdict"], &report["pass"]), (&"crash".into(), &"Remainders".into()));
        assert_eq!(report["instructions"]["reduced"], 3);
        assert!(desk.read("out/reduced.ll").contains("urem"));
    }
}

#[cfg(unix)]
#[test]
#[ignore = "waits for many time limits"]
fn a_hang_is_reduced() {
    if has("llc-22") {
        let report = desk_with_llc_that("exec sleep 100").triage("--llc ./llc --timeout 2", 1);
        assert_eq!((&report["verdict"], &report["instructions"]["reduced"]), (&"crash".into(), &3.into()));
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_triage_keeps_its_best_case() {
    if has("llc-22") {
        // llc's parent is the triage. The signal goes once, as soon as a smaller case is on disk.
        let interrupt = "[ -e out/reduced.ll ] && mkdir sent 2>/dev/null && kill -INT $PPID; kill -SEGV $$";
        let desk = desk_with_llc_that(interrupt);
        let report = desk.triage("--llc ./llc", 1);
        assert!(report["notes"].to_string().contains("interrupted"));
        assert!(report["instructions"]["reduced"].as_u64() < report["instructions"]["original"].as_u64());
        assert_eq!(desk.status("check out/reduced.ll --llc ./llc"), 1);
    }
}

#[test]
fn a_trace_shows_the_chosen_lane() {
    let desk = Desk::new(&kernel("  %x = xor i32 %id, %n\n  store i32 %x, ptr addrspace(1) %own"));
    let output = desk.run("run case.ll --trace --block 72 --wave 1 --lane 3 --arg n=0x1000");
    let text = String::from_utf8(output.stdout).unwrap();
    let line = text.lines().find(|line| line.contains("v_xor_b32")).unwrap();
    assert!(line.contains(" 00000000000000ff ") && line.contains("=0x43 ") && line.ends_with("=0x1043"), "{line}");
    assert_eq!(desk.status("run case.ll --trace --wave 1"), 3);
    assert_eq!(desk.status("run case.ll --trace --lane 64"), 2);
}
