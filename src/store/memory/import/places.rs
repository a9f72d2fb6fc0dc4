//! Where other tools keep their memories.

use std::path::{Path, PathBuf};

use directories::BaseDirs;

use crate::store::backlog::import::task_sources_in;
use crate::store::fs::disk;
use crate::store::memory::import::folder::is_note;
use crate::store::names::FOLDER;

pub(super) const INDEX: &str = "MEMORY.md";
/// opencode-plugin-memory leaves it in the store that it has moved its memories to.
pub(super) const MIGRATED: &str = ".migration.json";

/// Any project may have a folder of that name, so it counts only with [`has_plugin_folders`].
const PLUGIN_STORE: &str = "memory";
const EARLIER_PLUGIN_STORES: [&str; 2] = [".opencode/memory", ".agents/memory"];
const NOTE_FOLDERS: [&str; 3] = [".claude/memory", ".serena/memories", "memory-bank"];
const RECORD_PARENTS: [&str; 7] = ["", "doc", "docs", "doc/architecture", "docs/architecture", "backlog", ".backlog"];
pub(super) const RECORD_FOLDERS: [&str; 4] = ["adr", "adrs", "decisions", "decision-records"];

pub(super) fn has_plugin_folders(folder: &Path) -> bool {
    ["active", "retired"].iter().any(|name| holds_notes(&folder.join(name)))
}

fn holds_notes(folder: &Path) -> bool {
    disk::entries(folder).iter().any(|entry| is_note(Path::new(&entry.name)))
}

/// In the project at `root`.
pub(super) fn stores_in(root: &Path) -> Vec<PathBuf> {
    let mut stores = Vec::new();
    if has_plugin_folders(&root.join(PLUGIN_STORE)) {
        stores.push(root.join(PLUGIN_STORE));
    }
    for name in EARLIER_PLUGIN_STORES.iter().chain(&NOTE_FOLDERS) {
        let folder = root.join(name);
        if disk::entries(&folder).iter().any(|entry| entry.is_folder) || holds_notes(&folder) {
            stores.push(folder);
        }
    }
    if root.join(INDEX).is_file() {
        stores.push(root.join(INDEX));
    }
    for parent in RECORD_PARENTS.map(|name| root.join(name)) {
        for entry in disk::entries(&parent) {
            if RECORD_FOLDERS.contains(&entry.name.to_lowercase().as_str()) && holds_notes(&parent.join(&entry.name)) {
                stores.push(parent.join(entry.name));
            }
        }
    }
    stores
}

/// As opposed to a folder of notes, which may have a repository of its own.
pub(super) fn is_project(folder: &Path) -> bool {
    const MANIFESTS: [&str; 11] = [
        "src",
        "package.json",
        "Cargo.toml",
        "go.mod",
        "pyproject.toml",
        "setup.py",
        "Gemfile",
        "pom.xml",
        "build.gradle",
        "CMakeLists.txt",
        "Makefile",
    ];
    let has_own_store = has_plugin_folders(&folder.join(PLUGIN_STORE))
        || EARLIER_PLUGIN_STORES.iter().chain(&NOTE_FOLDERS).any(|name| folder.join(name).is_dir());
    has_own_store
        || folder.join(FOLDER).is_dir()
        || !task_sources_in(folder).is_empty()
        || (folder.join(".git").exists() && MANIFESTS.iter().any(|name| folder.join(name).exists()))
}

/// The store that has taken the place of this file.
pub(super) fn migrated_to(file: &Path) -> Option<PathBuf> {
    let folder = file.parent()?;
    let mut stores = vec![folder.to_owned()];
    if EARLIER_PLUGIN_STORES.iter().any(|name| folder.ends_with(name)) {
        stores.push(folder.parent()?.parent()?.join(PLUGIN_STORE));
    }
    stores.into_iter().find(|store| file.ends_with(INDEX) && store.join(MIGRATED).exists())
}

/// Where Claude Code keeps this person's memories of the project at `root`, if it has any.
pub fn claude_codes_folder(root: &Path) -> Option<PathBuf> {
    let home = match std::env::var_os("CLAUDE_CONFIG_DIR") {
        Some(folder) => PathBuf::from(folder),
        None => BaseDirs::new()?.home_dir().join(".claude"),
    };
    // Its name is the project's path with dashes for punctuation.
    let plain = |path: &str| path.replace(|mark: char| !mark.is_ascii_alphanumeric(), "-");
    let wanted = plain(&root.to_string_lossy());
    let projects = home.join("projects");
    let project = disk::entries(&projects).into_iter().find(|entry| plain(&entry.name) == wanted)?;
    Some(projects.join(project.name).join("memory")).filter(|folder| holds_notes(folder))
}
