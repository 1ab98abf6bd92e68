//! Replaces a file at one stroke, so that an interrupted run leaves the old contents or the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

pub(crate) fn write(path: &Path, contents: &str) -> io::Result<()> {
    let partial = path.with_extension("partial");
    let write = || {
        let mut file = File::create(&partial)?;
        file.write_all(contents.as_bytes())?;
        file.sync_all()?;
        fs::rename(&partial, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&partial)))
}
