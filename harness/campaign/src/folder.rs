//! A campaign's folder. One process at a time holds it, and every file in it is replaced at one stroke.
//!
//! A case's files are written before the state that names them, and removed only after it has stopped doing so. So
//! wherever a campaign is cut off, the state's cases are all there, and any others will be found again.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::findings::{FINDING_FOLDERS, Finding, folder_name};
use crate::known::Replayed;
use crate::ownership::{self, case_files, require_case_file};
use crate::plan::{Identity, Shard};
use crate::ranges::Ranges;
use crate::results::Results;
use wavediff_check::{atomic_file, printable};

const STATE: &str = "state.json";
const LOCK: &str = ".lock";
/// Raised when a field of `state.json` goes or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// All that a campaign resumes from, and all that a merge needs of a shard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct State {
    format_version: u32,
    pub(crate) campaign: Identity,
    /// Its own shard, or those that were merged.
    pub(crate) shards: Vec<ShardState>,
    /// Whether a merge wrote it.
    pub(crate) is_merged: bool,
    /// What a merge found amiss.
    pub(crate) problems: Vec<String>,
    pub(crate) known: Vec<Replayed>,
    /// Stands for the known findings that the failing cases were compared with.
    #[serde(default)]
    pub(crate) known_digest: String,
    pub(crate) results: Results,
}

/// How far a shard has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ShardState {
    pub(crate) shard: Shard,
    /// The positions of the cases that are counted.
    pub(crate) done: Ranges,
    pub(crate) cases: u64,
    /// Whether its last run reached a limit, and was not cut off.
    pub(crate) finished: bool,
    /// The time on the clock, over all runs.
    pub(crate) seconds: f64,
    /// The time that its jobs spent on cases, summed.
    pub(crate) search_seconds: f64,
    /// The same for triage.
    pub(crate) triage_seconds: f64,
    /// The workers that died or hung, after which their cases were retried one by one.
    pub(crate) lost_workers: u64,
    /// The first case of a task that its last run gave up on, and that may hold a hang or a crash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) stuck_at: Option<u64>,
}

impl State {
    pub(crate) fn new(campaign: Identity, shards: Vec<ShardState>, is_merged: bool) -> Self {
        let (problems, known, known_digest, results) = Default::default();
        Self { format_version: FORMAT_VERSION, campaign, shards, is_merged, problems, known, known_digest, results }
    }

    pub(crate) fn is_in(folder: &Path) -> bool {
        folder.join(STATE).symlink_metadata().is_ok()
    }

    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(STATE);
        let state: Self = read_json(&path, FORMAT_VERSION)?;
        ensure!(state.is_merged || state.shards.len() == 1, "{} must name one shard", path.display());
        Ok(state)
    }
}

/// A folder that this process alone may write.
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    /// The system releases it when the process ends, however that happens.
    _lock: File,
}

impl Folder {
    /// Makes the folder if need be, and locks it. One with a stranger's file in the way is left untouched.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        ownership::require_room(path)?;
        if State::is_in(path) {
            State::read(path)?;
        }
        make_folder(path)?;
        let lock = File::options().append(true).create(true).open(path.join(LOCK));
        let lock = lock.with_context(|| format!("cannot write in {}", path.display()))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => bail!("{} is in use by another wavediff", path.display()),
            Err(TryLockError::Error(error)) => bail!("cannot lock {}: {error}", path.display()),
        }
        let folder = Self { path: path.to_owned(), _lock: lock };
        let is_ours = State::is_in(path) || folder.saved_cases()?.is_empty();
        ensure!(is_ours, "{} has findings but no {STATE}; choose another folder", path.display());
        Ok(folder)
    }

    pub(crate) fn state(&self) -> Result<Option<State>> {
        State::is_in(&self.path).then(|| State::read(&self.path)).transpose()
    }

    pub(crate) fn save_state(&self, state: &State) -> Result<()> {
        self.write(STATE, &printable::json(&serde_json::to_string(state)?))
    }

    pub(crate) fn write(&self, name: &str, contents: &str) -> Result<()> {
        write_text(&self.path.join(name), contents)
    }

    /// Writes a file of a case, in the folder that it has, or else in a new one among the findings.
    pub(crate) fn write_of_case(&self, case: u64, name: &str, contents: &str) -> Result<()> {
        let folder =
            case_folder(&self.path, case).unwrap_or_else(|| self.path.join(folder_name(FINDING_FOLDERS[0], case)));
        make_folder(&folder)?;
        require_case_file(&folder, name)?;
        // This removes the folder only if it is empty.
        write_text(&folder.join(name), contents).inspect_err(|_| drop(fs::remove_dir(&folder)))
    }

    /// Moves each case's folder to where `findings` have it. Others are removed if `is_settled` says so of the case.
    pub(crate) fn arrange(&self, findings: &[Finding], is_settled: impl Fn(u64) -> bool) -> Result<()> {
        let places: BTreeMap<u64, String> = findings.iter().flat_map(Finding::folders).collect();
        for (case, from) in self.saved_cases()? {
            match places.get(&case).map(|place| self.path.join(place)) {
                Some(to) if to != from => {
                    make_folder(to.parent().unwrap_or(&self.path))?;
                    fs::rename(&from, &to).with_context(|| format!("cannot move {}", from.display()))?;
                }
                None if is_settled(case) => {
                    remove_case(&from).with_context(|| format!("cannot remove {}", from.display()))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn saved_cases(&self) -> Result<Vec<(u64, PathBuf)>> {
        let mut cases = Vec::new();
        for parent in FINDING_FOLDERS.iter().map(|parent| self.path.join(parent)).filter(|parent| parent.is_dir()) {
            for path in entries(&parent)?.into_iter().filter(|path| path.is_dir()) {
                let number = path.file_name().and_then(|name| name.to_str()?.strip_prefix("case-")?.parse().ok());
                cases.extend(number.map(|number| (number, path)));
            }
        }
        Ok(cases)
    }
}

/// Removes the files of a case, and its folder unless somebody has put more in it.
fn remove_case(folder: &Path) -> std::io::Result<()> {
    for name in case_files().filter(|name| folder.join(name).exists()) {
        if require_case_file(folder, name).is_ok() {
            fs::remove_file(folder.join(name))?;
        }
    }
    if folder.is_symlink() || fs::read_dir(folder)?.next().is_some() { Ok(()) } else { fs::remove_dir(folder) }
}

/// The folder of a case in a campaign's, whichever kind of finding it is.
pub(crate) fn case_folder(root: &Path, case: u64) -> Option<PathBuf> {
    FINDING_FOLDERS.iter().map(|parent| root.join(folder_name(parent, case))).find(|folder| folder.is_dir())
}

/// What a folder holds, in order of name.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

/// The name and text of each file that a case's folder has of those that belong there.
pub(crate) fn read_files(folder: &Path) -> Result<Vec<(String, String)>> {
    let names = case_files().filter(|name| folder.join(name).symlink_metadata().is_ok_and(|it| it.is_file()));
    names.map(|name| Ok((name.to_owned(), read_text(&folder.join(name))?))).collect()
}

fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn write_text(path: &Path, contents: &str) -> Result<()> {
    atomic_file::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_text(path, &(printable::json(&serde_json::to_string_pretty(value)?) + "\n"))
}

/// Reads a file whose `format_version` must be `version`.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path, version: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }
    let name = || path.display().to_string();
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", name()))?;
    // Editors on Windows add a byte-order mark, and its shell writes UTF-16.
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "{} is not valid {}; save it as UTF-8", name(), encoding.name());
    let found = serde_json::from_str::<Versioned>(&text).with_context(name)?.format_version;
    ensure!(found == version, "{} has format version {found}, and this wavediff reads version {version}", name());
    // Only the text can give an error its line.
    serde_json::from_str::<T>(&text).with_context(name)?;
    serde_json::from_value(crate::migration::migrated(serde_json::from_str(&text)?)).with_context(name)
}
