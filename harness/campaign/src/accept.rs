//! Adds a campaign's findings to a file of known findings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::failures::Triaged;
use crate::findings::{self, Finding, unique};
use crate::folder::{self, State};
use crate::known::{self, KnownFinding};
use crate::ownership::ORIGINAL;
use wavediff_triage::{Profile, REDUCED};

/// Adds findings to a file of known findings, which is made if need be, and returns those that were not yet in it.
///
/// Each of `folders` is one finding's, or a campaign's, which stands for all of its findings.
pub fn accept(file: &Path, folders: &[impl AsRef<Path>], note: &str) -> Result<Vec<Finding>> {
    let mut entries = if file.symlink_metadata().is_ok() { known::read(file)? } else { Vec::new() };
    let mut added = Vec::new();
    for given in folders.iter().map(AsRef::as_ref) {
        let (root, state, findings) = findings_in(given)?;
        for finding in findings {
            let before = entries.len();
            for new in entries_for(&finding, &root, &state)? {
                let count = entries.len();
                let index = place(&mut entries, new, &finding);
                let entry = &mut entries[index];
                // A note on a whole campaign is not about the findings that were known to it.
                let is_meant = finding.known.is_none() || !State::is_in(given) || index == count;
                if is_meant && !entry.note.contains(note) {
                    entry.note += &format!("{}{note}", if entry.note.is_empty() { "" } else { "; " });
                }
            }
            added.extend((entries.len() > before).then_some(finding));
        }
    }
    known::write(file, entries)?;
    Ok(added)
}

/// The campaign that a folder is or belongs to, and the findings that the folder stands for.
fn findings_in(given: &Path) -> Result<(PathBuf, State, Vec<Finding>)> {
    let path = given.canonicalize().with_context(|| format!("cannot read {}", given.display()))?;
    let root = path.ancestors().take(3).find(|folder| State::is_in(folder));
    let root = root.with_context(|| format!("{} is not the folder of a campaign or a finding", given.display()))?;
    let state = State::read(root)?;
    let mut findings = findings::group(&state.results, &state.known);
    findings.retain(|finding| root == path || root.join(&finding.folder) == path);
    ensure!(root == path || !findings.is_empty(), "{} is not the folder of a finding", given.display());
    Ok((root.to_owned(), state, findings))
}

/// An entry for the finding's first case. It takes less to be grouped than to be known, so a new finding also gets one
/// for each further example that the earlier entries would not know.
fn entries_for(finding: &Finding, root: &Path, state: &State) -> Result<Vec<KnownFinding>> {
    let (mut entries, mut profiles) = (Vec::new(), Vec::<&Profile>::new());
    for (case, place) in finding.folders() {
        let triaged = state.results.examples().find(|it| it.case == case).and_then(|it| it.triaged.as_ref());
        let profile = triaged.and_then(|it| it.profile.as_ref());
        let is_apart = |new: &Profile| finding.known.is_none() && profiles.iter().all(|old| !old.stands_for(new));
        if case == finding.case || profile.is_some_and(is_apart) {
            let Triaged { instructions, outcome, .. } = triaged.cloned().unwrap_or_default();
            let text =
                folder::read_text(&root.join(place).join(if instructions.is_some() { REDUCED } else { ORIGINAL }))?;
            profiles.extend(profile);
            entries.push(KnownFinding {
                cause: finding.cause.clone(),
                signatures: finding.signatures.clone(),
                outcomes: outcome.into_iter().collect(),
                case: text.lines().map(str::to_owned).collect(),
                ..KnownFinding::default()
            });
        }
    }
    Ok(entries)
}

/// Merges an entry with one that is there, or else adds it, and gives its index.
fn place(entries: &mut Vec<KnownFinding>, mut new: KnownFinding, finding: &Finding) -> usize {
    let is_same = |old: &KnownFinding| old.case == new.case || finding.known.is_some() && old.cause == new.cause;
    let Some(index) = entries.iter().position(is_same) else {
        new.cause = unique(&new.cause, |cause| entries.iter().all(|old| old.cause != cause));
        entries.push(new);
        return entries.len() - 1;
    };
    let entry = &mut entries[index];
    let outcomes = if entry.case == new.case { new.outcomes } else { Vec::new() };
    for (list, more) in [(&mut entry.signatures, new.signatures), (&mut entry.outcomes, outcomes)] {
        list.extend(more);
        list.sort();
        list.dedup();
    }
    index
}
