//! The sample project that `demo` opens.

use std::fs;

use include_dir::{Dir, DirEntry, include_dir};
use regex::bytes::{Captures, Regex};
use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::model::time;
use crate::model::time::Time;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::names::{BACKLOG, CONFIG, MANUAL};
use crate::store::setup::built_in::PROJECT_FILES;

static DEMO: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures/demo");
/// The code that the demo's agent works on, and the folders of the tasks in [`FEATURE`].
static START: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fixtures/demo-story/start");
/// Entries for the end of the backlog: a feature and its subtasks.
const FEATURE: &[u8] = include_bytes!("../../../fixtures/demo-story/feature.yaml");
const TEST_COMMAND: &[u8] = b"\n# What `meridian-tui check` runs.\ntest_command: sh scripts/test.sh\n";
const DEMO_NAME: &str = "shop-api";
/// Just after the last thing that happens in the sample project.
pub const DEMO_NOW: &str = "2026-03-12T16:42:00Z";

/// A throw-away copy of the sample project, with its times moved up to `now`. It lasts as long as the `TempDir`.
pub fn unpack(now: Time) -> Result<(Store, TempDir)> {
    let home = tempfile::Builder::new().prefix("meridian-demo-").tempdir()?;
    let root = home.path().canonicalize()?.join(DEMO_NAME);
    let shift = now - time::parse(DEMO_NOW).unwrap_or(now);
    let stamps = Regex::new(r"(?-u)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ").expect("it is valid");
    let shifted = |found: &Captures<'_>| match time::parse(&String::from_utf8_lossy(&found[0])) {
        Some(then) => time::stamp(then + shift).into_bytes(),
        None => found[0].to_vec(),
    };
    let mut waiting: Vec<&DirEntry<'_>> = DEMO.entries().iter().chain(START.entries()).collect();
    fs::create_dir(&root)?;
    while let Some(entry) = waiting.pop() {
        let path = root.join(entry.path());
        let written = match entry {
            DirEntry::Dir(_) => fs::create_dir_all(&path),
            DirEntry::File(file) => fs::write(&path, stamps.replace_all(file.contents(), shifted)),
        };
        written.map_err(|error| Error::io("write", &path, &error))?;
        waiting.extend(entry.children());
    }
    let store = Store::at(&root);
    for guide in PROJECT_FILES.files().chain(PROJECT_FILES.get_file(MANUAL)) {
        let path = store.folder.join(guide.path());
        if !path.exists() {
            disk::replace_quickly(&path, guide.contents())?;
        }
    }
    disk::append(&store.path(BACKLOG), FEATURE)?;
    disk::append(&store.path(CONFIG), TEST_COMMAND)?;
    // Without git, the demo shows a project outside a repository.
    store.git().output(&["init", "--quiet", "--template="]);
    Ok((store, home))
}
