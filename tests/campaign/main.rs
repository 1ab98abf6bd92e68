//! `wavediff fuzz`, `merge`, `accept` and `case`, run as users run them.

mod commands;
mod formats;
mod known;
mod planted;
mod released;

use std::path::{Path, PathBuf};

use assert_cmd::assert::Assert;
use serde_json::Value;

const WAVEDIFF: &str = env!("CARGO_BIN_EXE_wavediff");

/// A temporary folder to run commands in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, line: &str) -> std::process::Command {
        let mut command = std::process::Command::new(WAVEDIFF);
        command.current_dir(self.0.path()).args(shlex::split(line).unwrap());
        command
    }

    fn run(&self, line: &str) -> Assert {
        assert_cmd::Command::from_std(self.command(line)).assert()
    }

    /// Runs a command that must end with status 2 and this in its message.
    #[track_caller]
    fn refuses(&self, line: &str, message: &str) {
        let errors = String::from_utf8(self.run(line).code(2).get_output().stderr.clone()).unwrap();
        assert!(errors.contains(message), "{errors}");
    }

    fn read(&self, name: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn summary(&self, folder: &str) -> Value {
        serde_json::from_str(&self.read(format!("{folder}/summary.json"))).unwrap()
    }

    /// All of a summary that depends neither on the clock nor on who did the work.
    fn outcome(&self, folder: &str) -> Value {
        let mut summary = self.summary(folder);
        summary.as_object_mut().unwrap().remove("shards");
        summary
    }
}

fn stdout(assert: &Assert) -> String {
    String::from_utf8(assert.get_output().stdout.clone()).unwrap()
}

fn in_checkout(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

fn has_llc() -> bool {
    let is_there = std::process::Command::new("llc-22").arg("--version").output().is_ok();
    assert!(is_there || std::env::var_os("CI").is_none(), "llc-22 is needed");
    if !is_there {
        eprintln!("skipped: llc-22 is not installed");
    }
    is_there
}

/// Waits for something that another process is about to do.
#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let came_true = (0..60_000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(2));
        condition()
    });
    assert!(came_true, "it did not happen in two minutes");
}
