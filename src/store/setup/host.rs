//! What `init` and `doctor` need to know of a program that agents run in.
//!
//! A host only describes, and `install` does all the writing, so that `init` stays all-or-nothing.

use std::collections::BTreeMap;
use std::fmt::Debug;

use crate::model::fault::Fault;
use crate::model::text::decode;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::setup::built_in::ShippedFile;

/// The hash of each file as `init` wrote it, for every host. It is committed, so that anyone's `init` can tell what was
/// edited since. Its place is a stored format.
pub(super) const MANIFEST: &str = ".opencode/meridian/installed.json";

/// By path from the project's root.
pub type Manifest = BTreeMap<String, String>;
pub type Hosts = &'static [&'static dyn HostSetup];

/// Paths are from the project's root.
pub trait HostSetup: Debug + Sync {
    /// Where its files lie. Folders in it are removed once `init` has emptied them.
    fn folder(&self) -> &'static str;

    fn shipped(&self) -> Vec<ShippedFile>;

    /// Another path from which the host would load that file, so that a person's own file there has the name already.
    fn other_place(&self, file: &str) -> Option<String>;

    /// What must not load beside the shipped files. `init` moves it to a backup.
    fn files_to_back_up(&self, root: ProjectRoot<'_>) -> Vec<String>;

    /// What an earlier `init` should not have written.
    fn leftovers(&self, root: ProjectRoot<'_>) -> Vec<Leftover>;

    fn is_installed(&self, root: ProjectRoot<'_>) -> bool;

    /// What keeps the installed files from working as this version expects.
    fn faults(&self, root: ProjectRoot<'_>) -> Vec<Fault>;

    /// Faults that `init` leaves to a person.
    fn manual_steps(&self, root: ProjectRoot<'_>) -> Vec<Fault>;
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

    pub fn exists(self, file: &str) -> bool {
        self.store.root.join(file).exists()
    }

    pub fn is_link(self, file: &str) -> bool {
        self.store.root.join(file).is_symlink()
    }

    /// Nothing where `init` has never run.
    pub fn manifest(self) -> Option<Manifest> {
        Some(serde_json::from_str(&decode(&self.read(MANIFEST)?)).unwrap_or_default())
    }
}
