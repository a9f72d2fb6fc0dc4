//! Keeping out of `.state/` what this machine did not write there: files that git tracks, and links.
//!
//! Such an entry is never read, written or removed. This machine's own goes beside it, with `.own` after the name.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::model::fault::{Fault, FaultKind};
use crate::store::fs::tracked::{Below, Tracked};
use crate::store::local::files::StateFile;
use crate::store::names::{FOLDER, IGNORE, STATE};

pub const STAND_IN_ENDING: &str = ".own";
const UNTRACK: &str = "remove it with `git rm -r`, and commit that";

fn tracked_state(folder: &Path, tracked: &Tracked) -> Below {
    if folder.is_symlink()
        && let Ok(real) = folder.canonicalize()
    {
        return tracked.below(&real.join(STATE));
    }
    tracked.below(&folder.join(STATE))
}

/// The file with each foreign part of its path swapped for this machine's own. Others come back as they are.
pub fn machines_file(folder: &Path, tracked: &Tracked, file: &str) -> Result<String> {
    let mut parts = file.split('/');
    if parts.next() != Some(STATE) {
        return Ok(file.to_owned());
    }
    let state = folder.join(STATE);
    if state.is_symlink() {
        return Err(Error::about_file(format!("{FOLDER}/{STATE}"), "is a link, which is never followed there")
            .hint("remove the link; if you made it yourself, put the folder that it points to in its place"));
    }
    let tracked = tracked_state(folder, tracked);
    if tracked.iter().any(String::is_empty) {
        let predicate = "is tracked by git, so it may be another machine's";
        return Err(Error::about_file(format!("{FOLDER}/{STATE}"), predicate).hint(UNTRACK));
    }
    let is_foreign = |name: &str| {
        tracked.contains(&name.to_ascii_lowercase())
            || state.join(name).is_symlink()
            || has_foreign_snapshot(name, &tracked)
    };
    let mut name = String::new();
    for part in parts {
        if !name.is_empty() {
            name.push('/');
        }
        name.push_str(part);
        loop {
            let stand_in = format!("{name}{STAND_IN_ENDING}");
            // A stand-in stays in use once the foreign entry has gone, so that nothing in it is lost.
            let is_in_use = state.join(&stand_in).exists() && !is_foreign(&stand_in);
            if !is_in_use && !is_foreign(&name) {
                break;
            }
            name = stand_in;
        }
    }
    Ok(if name.is_empty() { STATE.to_owned() } else { format!("{STATE}/{name}") })
}

/// Git reads and writes below that folder by itself, so one foreign file there spoils all of it.
fn has_foreign_snapshot(name: &str, tracked: &Below) -> bool {
    let is_their_folder = Path::new(StateFile::Snapshots.path()).ends_with(name.trim_end_matches(STAND_IN_ENDING));
    is_their_folder && tracked.iter().any(|file| Path::new(file).starts_with(name))
}

pub fn faults(folder: &Path, tracked: &Tracked) -> Vec<Fault> {
    if let Err(error) = machines_file(folder, tracked, STATE) {
        return vec![Fault::from_error(STATE, error)];
    }
    let mut faults = Vec::new();
    let tracked = tracked_state(folder, tracked);
    let names: Vec<&String> = tracked.iter().filter(|name| *name != IGNORE).collect();
    if let Some(first) = names.first() {
        let more = if names.len() > 1 { format!(" and {} more", names.len() - 1) } else { String::new() };
        let message = format!("git tracks {first}{more} in it; what may be another machine's is not used");
        faults.push(Fault::new(FaultKind::Lint, STATE, None, message).hint(UNTRACK));
    }
    for link in links_below(&folder.join(STATE)) {
        let file = link.strip_prefix(folder).unwrap_or(&link).to_string_lossy();
        let fault = Fault::new(FaultKind::Lint, &file, None, "it is a link, which is never followed there");
        faults.push(fault.hint("remove the link"));
    }
    faults
}

fn links_below(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let mut links = Vec::new();
    for entry in entries.flatten() {
        let Ok(kind) = entry.file_type() else { continue };
        if kind.is_symlink() {
            links.push(entry.path());
        } else if kind.is_dir() {
            links.extend(links_below(&entry.path()));
        }
    }
    links
}
