//! What one expects of any command: help, completions, colour, the right streams, and suggestions.

use std::process::Command;

use crate::command::{ADD, ROOT, Ran, TOUR, WAVEDIFF, wavediff};

#[test]
fn help_has_examples_and_the_version_is_the_crates() {
    for command in [&[][..], &["check"], &["run"], &["compile"], &["triage"]] {
        wavediff(&[command, &["--help"]].concat(), "").expect(0, "Examples:\n  wavediff ");
    }
    assert_eq!(wavediff(&["--version"], "").out, format!("wavediff {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        wavediff(&["completions", shell], "").expect(0, "llc-arg");
    }
}

#[test]
fn the_man_page_has_each_subcommand_with_its_options() {
    let page = wavediff(&["man"], "").out;
    assert_eq!(page.matches("\n.TH wavediff 1").count(), 1);
    for (command, option) in [("CHECK", "baseline"), ("TRIAGE", "out"), ("FUZZ", "seconds"), ("ACCEPT", "note")] {
        let section = page.split("\n.SH ").find(|it| it.starts_with(&format!("\"WAVEDIFF {command}\""))).unwrap();
        assert!(section.contains(&format!("\\-\\-{option}")) && section.contains("Examples:"), "{section}");
    }
}

#[test]
fn mistakes_get_suggestions() {
    for (arguments, advice) in [
        (&["--function", "colatz"][..], "did you mean `collatz`?"),
        (&["--mcpu", "tonka"], "did you mean `tonga`?"),
        (&["--mcpu", "gfx924"], "did you mean `gfx942`?"),
        (&["--disable", "abs61"], "a similar value exists: 'abs16'"),
        (&["--passes=simplfy"], "a similar value exists: 'simplify'"),
        (&["--print-after", "structurise"], "a similar value exists: 'structurize'"),
        (&["--arg", "pixl=1"], "did you mean `pixel`?"),
        (&["--llc", "./absent"], "cannot use ./absent as llc"),
        (&["--llc-arg", "-global-isel"], "--llc-arg needs --llc"),
        (&["-mcpu=gfx942"], "write `--mcpu=gfx942`"),
        (&["-mtriple=amdgcn"], "leave it out"),
        (&["--llc-arg", "-gvn", "-global-isel"], "write `--llc-arg=-global-isel`"),
    ] {
        wavediff(&[&["check", TOUR], arguments].concat(), "").expect(2, advice);
    }
    wavediff(&[TOUR], "").expect(2, "run `wavediff check examples/tour.ll`");
    wavediff(&["check", TOUR, "--mcpu", "gfx1250"], "").expect(3, "3 unsupported");
    for command in ["check", "run", "compile"] {
        wavediff(&[command, "tests/checker/data/hip.ll", "--function=scale"], "").expect(2, "mean `_Z5scalePfPKf`?");
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    for arguments in [&["check", TOUR][..], &["check", "--json", TOUR], &["run", TOUR], &["compile", "-S", TOUR]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::from(Command::new(WAVEDIFF).current_dir(ROOT).args(arguments).stdout(writer).output().unwrap());
        assert_eq!((ran.status, &*ran.errors), (3, ""), "{arguments:?}");
    }
}

#[test]
fn print_after_goes_to_standard_error() {
    let plain = wavediff(&["compile", "-S", "-"], ADD);
    let ran = wavediff(&["compile", "-S", "-", "--print-after=structurize", "--print-after=select"], ADD);
    assert_eq!((ran.status, &ran.out), (0, &plain.out));
    let (ir, machine) = ran.errors.split_once("; @add after select\n").unwrap();
    assert!(ir.starts_with("; after structurize\n") && ir.contains("add i32 %x, %y") && machine.contains("v_add_u32"));
    assert_eq!(
        wavediff(&["check", "-", "--json", "--print-after=select"], ADD).expect(0, "after select").json().len(),
        1
    );
}

#[test]
fn buffers_print_in_the_type_that_the_kernel_stores() {
    for (ty, value, shown) in [
        ("i8", "-3", "i8 -3"),
        ("i64", "5000000000", "i64 5000000000"),
        ("half", "0xH3E00", "half 1.5"),
        ("bfloat", "0xRBF00", "bfloat -0.5"),
        ("double", "0.1", "double 0.1"),
        ("<2 x float>", "<float 0.25, float -0.0>", "float 0.25 -0.0"),
        ("<2 x i16>", "<i16 7, i16 poison>", "i16 7 ?"),
    ] {
        let body = format!("store {ty} {value}, ptr addrspace(1) %out\nret void");
        let text = format!("define amdgpu_kernel void @k(ptr addrspace(1) %out) {{\n{body}\n}}");
        assert_eq!(wavediff(&["run", "-"], text).out, format!("@k\n  out+0: {shown}\n"));
    }
}

#[test]
fn control_characters_in_names_do_not_reach_the_terminal() {
    let text = ADD.replace("@add", "@\"add\\07\"");
    wavediff(&["check", "-"], &text).expect(0, "@add\\u{7}: ");
    wavediff(&["check", "-", "--function=ad"], &text).expect(2, "did you mean `add\\u{7}`?");
}

#[cfg(unix)]
#[test]
fn an_option_without_effect_gets_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let llc = crate::command::fake_llc(&folder.path().join("llc"), "echo error: no >&2; exit 1");
    let ran = wavediff(&["check", "-", "--llc", &llc, "--max-vgprs=24"], ADD);
    assert_eq!(ran.errors, "warning: --max-vgprs is for the built-in compiler, and has no effect here\n");
    assert_eq!(wavediff(&["check", "-", "--max-vgprs=24"], ADD).errors, "");
}

/// These use util-linux's `script` for a terminal.
#[cfg(target_os = "linux")]
mod on_a_terminal {
    use super::*;
    use crate::command::{fake_llc, is_installed};

    const GREEN: &str = "\x1B[32m";

    /// What a terminal receives from a shell command, in which `$W` is wavediff.
    fn screen(command: &str) -> String {
        let mut script = Command::new("script");
        script.current_dir(ROOT).args(["--quiet", "--command", command, "/dev/null"]);
        script.envs([("W", WAVEDIFF), ("TERM", "xterm"), ("SHELL", "/bin/sh")]);
        script.env_remove("NO_COLOR").env_remove("CLICOLOR").env_remove("CLICOLOR_FORCE");
        Ran::from(script.output().unwrap()).out
    }

    #[test]
    fn colour_respects_pipes_and_no_color() {
        if !is_installed("script") {
            return;
        }
        let check = format!("\"$W\" check {TOUR} --function=magnitude 2>/dev/null");
        assert!(screen(&check).starts_with(&format!("{GREEN}match")));
        assert!(screen(&format!("NO_COLOR=1 {check}")).starts_with("match "));
        assert!(screen(&format!("{check} | cat")).starts_with("match "));
        assert!(screen("\"$W\" check README.md").starts_with('\x1B'));
        assert!(screen("NO_COLOR=1 \"$W\" check README.md").starts_with("error: this is a Markdown fence"));
    }

    #[test]
    fn a_long_run_shows_progress_on_standard_error_alone() {
        if !is_installed("script") {
            return;
        }
        let folder = tempfile::tempdir().unwrap();
        let llc = fake_llc(&folder.path().join("llc"), "sleep 0.6; echo error: no >&2; exit 1");
        let check = format!("\"$W\" check {TOUR} --function=magnitude --llc '{llc}'");
        let errors = screen(&format!("{check} >/dev/null"));
        assert!(errors.contains("1/1 functions") && !errors.contains("refused"), "{errors:?}");
        assert_eq!(
            screen(&format!("{check} 2>&1 | cat")),
            "refused      @magnitude: error: no\r\n             on gfx900\r\n"
        );
    }
}

#[test]
fn a_buffer_keeps_its_type_through_the_stack_slots_of_unoptimized_code() {
    let arguments = ["run", "tests/checker/data/hip.ll", "--function=_Z5scalePfPKf", "--block=2", "--arg=1=0.5"];
    wavediff(&arguments, "").expect(0, "float 2.5 1.25\n");
}
