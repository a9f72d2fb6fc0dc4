//! What `init`, `uninstall` and `doctor` need to know of a program that agents run in.
//!
//! A host only describes, and `install` does all the writing, so that `init` stays all-or-nothing.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::model::fault::Fault;
use crate::model::host::HostId;
use crate::model::plan::fingerprint;
use crate::model::text::decode;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::git::repository::Repository;
use crate::store::setup::built_in::ShippedFile;

/// The hash of each file as `init` wrote it. It is committed, so that anyone's `init` can tell what was edited since.
/// Its place is a stored format.
pub const MANIFEST: &str = ".opencode/meridian/installed.json";
/// Its place in a project that has no such folder.
pub const MANIFEST_WITHOUT_PLUGIN: &str = ".meridian/installed.json";

/// By path from the project's root.
pub type Manifest = BTreeMap<String, String>;
pub type Hosts = &'static [&'static dyn HostSetup];

/// Paths are from the project's root.
pub trait HostSetup: Debug + Sync {
    fn id(&self) -> HostId;

    /// Where its files lie. Folders in it are removed once `init` has emptied them.
    fn folder(&self) -> &'static str;

    /// The files and folders which show that a project is worked on in this host.
    fn signs_of_use(&self) -> &'static [&'static str];

    /// Where the person's own settings lie, if a project's folder could be that one.
    fn persons_folder(&self) -> Option<PathBuf> {
        None
    }

    fn shipped(&self) -> Vec<ShippedFile> {
        Vec::new()
    }

    /// The project's own files that Meridian is added to, as they should be.
    fn edited_settings(&self, _: ProjectRoot<'_>) -> Result<Vec<EditedSettings>> {
        Ok(Vec::new())
    }

    /// Those same files with Meridian taken out again.
    fn settings_without_meridian(&self, root: ProjectRoot<'_>) -> Result<Vec<Withdrawal>>;

    /// The files that lie where earlier versions put their code, and that this one does not ship.
    fn retired_files(&self, _: ProjectRoot<'_>) -> Vec<String> {
        Vec::new()
    }

    /// Another path from which the host would load that file, so that a person's own file there has the name already.
    fn other_place(&self, _file: &str) -> Option<String> {
        None
    }

    /// What must not load beside the shipped files. `init` moves it to a backup.
    fn files_to_back_up(&self, _: ProjectRoot<'_>) -> Vec<String> {
        Vec::new()
    }

    /// What an earlier `init` should not have written.
    fn leftovers(&self, _: ProjectRoot<'_>) -> Vec<Leftover> {
        Vec::new()
    }

    fn is_installed(&self, root: ProjectRoot<'_>) -> bool;

    /// What keeps the installed files from working as this version expects.
    fn faults(&self, root: ProjectRoot<'_>) -> Vec<Fault>;

    /// Faults that `init` leaves to a person.
    fn manual_steps(&self, root: ProjectRoot<'_>) -> Vec<Fault>;
}

pub struct EditedSettings {
    pub file: &'static str,
    pub text: String,
    /// What was switched off in it, which the person is told of and gets a backup for.
    pub removal: Option<&'static str>,
}

/// What `uninstall` makes of one of a host's settings files.
pub enum Withdrawal {
    Edit {
        file: &'static str,
        text: String,
    },
    /// Nothing else is in it.
    Remove(&'static str),
    /// A person has reworded Meridian's part, so it is theirs to remove.
    Keep(&'static str),
}

/// One of a person's own files for a host, which is only ever read. One that cannot be read is empty.
pub fn persons_text(path: &Path) -> String {
    decode(&disk::read(path).ok().flatten().unwrap_or_default())
}

/// A file for `init` to remove.
pub struct Leftover {
    pub file: &'static str,
    /// It goes too, if it is empty.
    pub folder: &'static str,
}

/// A look at a project's files, by their path from its root.
#[derive(Clone, Copy)]
pub struct ProjectRoot<'a> {
    store: &'a Store,
}

impl<'a> ProjectRoot<'a> {
    pub fn of(store: &'a Store) -> Self {
        Self { store }
    }

    /// One that cannot be read counts as absent.
    pub fn read(self, file: &str) -> Option<Vec<u8>> {
        disk::read(&self.store.root.join(file)).ok()?
    }

    pub fn hash(self, file: &str) -> Option<String> {
        Some(fingerprint(&self.read(file)?))
    }

    pub fn files_in(self, folder: &str) -> Vec<String> {
        let entries = disk::entries(&self.store.root.join(folder)).into_iter().filter(|entry| !entry.is_folder);
        entries.map(|entry| format!("{folder}/{}", entry.name)).collect()
    }

    /// For a file that is to be edited. One that is absent is empty.
    pub fn text(self, file: &str) -> Result<String> {
        String::from_utf8(disk::read(&self.store.root.join(file))?.unwrap_or_default()).map_err(|_| {
            Error::about_file(file.to_owned(), "is not UTF-8 text").hint("save it as UTF-8, and try again")
        })
    }

    pub fn path(self) -> &'a Path {
        &self.store.root
    }

    /// The folders that a host may keep a person's trust under: this one, its repository's, and the main worktree's.
    pub fn trust_folders(self) -> Vec<PathBuf> {
        let mut folders = vec![self.store.root.clone()];
        if let Some(repository) = Repository::around(&self.store.root) {
            folders.extend(repository.place_in_main_worktree(&self.store.root));
            folders.push(repository.top);
        }
        folders
    }

    pub fn exists(self, file: &str) -> bool {
        self.store.root.join(file).exists()
    }

    pub fn is_link(self, file: &str) -> bool {
        self.store.root.join(file).is_symlink()
    }

    /// Nothing where `init` has never run.
    pub fn manifest(self) -> Option<Manifest> {
        let content = self.read(MANIFEST).or_else(|| self.read(MANIFEST_WITHOUT_PLUGIN))?;
        Some(serde_json::from_str(&decode(&content)).unwrap_or_default())
    }
}
