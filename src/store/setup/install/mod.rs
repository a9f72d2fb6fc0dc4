//! `init`: the project's folder and the OpenCode plugin, installed or brought up to date.

mod ignore;
mod relevant_docs;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};
use serde::Serialize;

use crate::error::{Error, ErrorKind, Result};
use crate::model::plan::fingerprint;
use crate::model::settings::Settings;
use crate::model::text::decode;
use crate::model::time::Time;
use crate::store::fs::disk;
use crate::store::fs::disk::Replacement;
use crate::store::git::driver::ATTRIBUTES;
use crate::store::setup::earlier_port;
use crate::store::setup::install::ignore::IGNORE;
use crate::store::{BACKLOG, CONFIG, FOLDER, MEMORY, STATE, Store, config};

pub static PROJECT_FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/plugin/project");
static OPENCODE_FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/plugin/opencode");

pub const MANUAL: &str = "prompts/agent-operating-manual.md";
pub const RELEVANT_DOCS: &str = "relevant-docs.md";
pub const OPENCODE: &str = ".opencode";
/// The hash of each file as `init` wrote it. It is committed, so that anyone's `init` can tell what was edited since.
const MANIFEST: &str = ".opencode/meridian/installed.json";
/// The plugin looks here first, because OpenCode's PATH may be older than the installation.
pub const BINARY: &str = ".state/binary";
pub const NPM_LOCK: &str = ".opencode/package-lock.json";
/// What version 0.1.0 put there. It stops OpenCode 1 from installing the package that people's own tools import.
const FALSE_NPM_LOCK: &[u8] = br#"{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}"#;

/// Files and their new content, all worked out before the first is written.
type Writes = Vec<(PathBuf, Vec<u8>)>;

/// What `init` did. Paths are from the project's root.
#[derive(Debug, Default, Serialize)]
pub struct Installed {
    pub created: Vec<String>,
    pub upgraded: Vec<String>,
    /// Files that differ from this version's because someone changed them.
    pub kept: Vec<String>,
    pub removed: Vec<String>,
    pub settings_changed: bool,
    /// The earlier port's files, and the folder that they are in now.
    pub moved: Vec<String>,
    pub backup: Option<String>,
    /// Whether git has the merge driver, which it cannot outside a repository.
    pub merge_driver: bool,
}

/// Every file that `init` installs and upgrades, by its path from the project's root.
pub fn shipped() -> Vec<(String, &'static [u8])> {
    let mut files = Vec::new();
    for (parent, folder) in [(FOLDER, &PROJECT_FILES), (OPENCODE, &OPENCODE_FILES)] {
        let mut pending: Vec<&DirEntry<'_>> = folder.entries().iter().collect();
        while let Some(entry) = pending.pop() {
            pending.extend(entry.children());
            let own = entry.as_file().filter(|file| file.path() != Path::new(CONFIG));
            files.extend(own.map(|file| (format!("{parent}/{}", file.path().display()), file.contents())));
        }
    }
    files.sort();
    files
}

/// What the agent is given to read, in order.
pub fn guide_files(settings: &Settings) -> Vec<String> {
    let kind = Some(settings.project_type).filter(|kind| *kind != "standard");
    let addons = kind
        .into_iter()
        .chain(settings.tdd_mode.then_some("tdd"))
        .map(|name| format!("CODE_GUIDE_ADDON_{}.md", name.to_uppercase()));
    [MANUAL.to_owned(), "CODE_GUIDE.md".to_owned()].into_iter().chain(addons).collect()
}

/// A file of `.meridian/` as this version ships it.
pub fn built_in(file: &str) -> &'static [u8] {
    PROJECT_FILES.get_file(file).map_or(&[], |file| file.contents())
}

impl Store {
    /// A guide, the manual or `relevant-docs.md`. One in UTF-16 would reach the model as noise.
    pub fn read_guide(&self, file: &str) -> Result<Option<Vec<u8>>> {
        match self.read(file)? {
            Some(bytes) if bytes.contains(&0) => {
                Err(Error::new(format!("{FOLDER}/{file} is not UTF-8 text")).hint("save it as UTF-8"))
            }
            content => Ok(content),
        }
    }

    /// Completes the project that `start` lies in, or starts one there.
    pub fn init(start: &Path, project_type: Option<&str>, tdd: bool, now: Time) -> Result<(Self, Installed)> {
        let root = start.canonicalize().map_err(|error| Error::io("open", start, &error))?;
        let store = Self::discover(&root)
            .or_else(|error| if error.kind == ErrorKind::NoProject { Ok(Self::at(&root)) } else { Err(error) })?;
        if store.folder.exists() && !store.is_project() {
            return Err(Error::new(format!("{} belongs to another program", store.folder.display()))
                .hint("run `meridian-tui init` in your project's folder"));
        }
        let is_new = !store.folder.exists();
        fs::create_dir_all(&store.folder).map_err(|error| Error::io("create", &store.folder, &error))?;
        let outcome = store.install(project_type, tdd, now);
        if outcome.is_err() && is_new {
            // An empty folder would pass for a project. Only the lock is in it.
            fs::remove_dir_all(store.folder.join(STATE)).ok();
            disk::remove_if_empty(&store.folder);
        }
        Ok((Self { was_set_up: true, ..store }, outcome?))
    }

    fn install(&self, project_type: Option<&str>, tdd: bool, now: Time) -> Result<Installed> {
        let _lock = self.lock()?;
        let mut installed = Installed { moved: earlier_port::files(self), ..Installed::default() };
        for file in &installed.moved {
            self.target_in_root(file)?;
        }
        let mut writes = self.data_files(project_type, tdd, &mut installed)?;
        writes.extend(self.shipped_files(&mut installed)?);
        let binary = std::env::current_exe().ok();
        if let Some(binary) = &binary {
            writes.push((self.target(BINARY)?, binary.to_string_lossy().as_bytes().to_vec()));
        }
        let replacements = prepare_all(&writes)?;

        installed.backup = earlier_port::move_to_backup(self, &installed.moved, now)?;
        for replacement in replacements {
            replacement.install()?;
        }
        if self.has_false_npm_lock() {
            disk::remove(&self.target_in_root(NPM_LOCK)?)?;
            disk::remove_if_empty(&self.root.join(OPENCODE).join("node_modules"));
            installed.removed.push(NPM_LOCK.to_owned());
        }
        if let Some(binary) = &binary {
            installed.merge_driver = self.register_driver(binary);
        }
        Ok(installed)
    }

    /// The project's own files, which are created or added to but never replaced.
    fn data_files(&self, project_type: Option<&str>, tdd: bool, installed: &mut Installed) -> Result<Writes> {
        let mut files: Vec<(&str, Vec<u8>)> = Vec::new();
        let configured = |old: &[u8]| config::configured(old, project_type, tdd.then_some(true));
        let has_settings = project_type.is_some() || tdd;
        if !self.exists(CONFIG) {
            files.push((CONFIG, if has_settings { configured(built_in(CONFIG))? } else { built_in(CONFIG).to_vec() }));
        } else if has_settings {
            let old = self.read_or_empty(CONFIG)?;
            let new = configured(&old)?;
            installed.settings_changed = new != old;
            if installed.settings_changed {
                files.push((CONFIG, new));
            }
        }
        for (file, content) in [(BACKLOG, "tasks: []\n"), (MEMORY, "")] {
            if !self.exists(file) {
                files.push((file, content.into()));
            }
        }
        files.extend(self.completed_ignore_file()?.map(|content| (IGNORE, content)));
        files.extend(self.completed_attributes()?.map(|content| (ATTRIBUTES, content)));

        let mut writes = Writes::new();
        for (file, content) in files {
            if !self.exists(file) {
                installed.created.push(format!("{FOLDER}/{file}"));
            } else if file != CONFIG {
                installed.upgraded.push(format!("{FOLDER}/{file}"));
            }
            writes.push((self.target(file)?, content));
        }
        Ok(writes)
    }

    pub fn manifest(&self) -> Option<BTreeMap<String, String>> {
        Some(serde_json::from_str(&decode(&disk::read(&self.root.join(MANIFEST)).ok()??)).unwrap_or_default())
    }

    fn shipped_files(&self, installed: &mut Installed) -> Result<Writes> {
        let before = self.manifest().unwrap_or_default();
        let mut manifest = before.clone();
        let mut writes = Writes::new();
        for (file, content) in shipped() {
            let path = match self.target_in_root(&file) {
                // A link is the person's own doing, and `doctor` says what is wrong with it.
                Err(_) if self.root.join(&file).is_symlink() => {
                    installed.kept.push(file);
                    continue;
                }
                path => path?,
            };
            let mut present = disk::read(&path)?;
            // OpenCode reads `agent/` as well as `agents/`, and a person's own file there has the name already.
            let singular = file.replacen("/agents/", "/agent/", 1).replacen("/commands/", "/command/", 1);
            if present.is_none() && !installed.moved.contains(&singular) {
                present = disk::read(&self.root.join(singular))?;
            }
            let wanted = fingerprint(content);
            let outcome = match present.map(|bytes| fingerprint(&bytes)) {
                None => Some(&mut installed.created),
                Some(hash) if hash == wanted => None,
                Some(hash) if before.get(&file) == Some(&hash) && path.exists() => Some(&mut installed.upgraded),
                Some(_) => {
                    installed.kept.push(file);
                    continue;
                }
            };
            if let Some(list) = outcome {
                writes.push((path, content.to_vec()));
                list.push(file.clone());
            }
            manifest.insert(file, wanted);
        }
        if manifest != before {
            let text = format!("{:#}\n", serde_json::json!(manifest));
            writes.push((self.target_in_root(MANIFEST)?, text.into_bytes()));
        }
        Ok(writes)
    }

    pub fn has_false_npm_lock(&self) -> bool {
        let path = self.root.join(NPM_LOCK);
        !path.is_symlink() && matches!(disk::read(&path), Ok(Some(content)) if content == FALSE_NPM_LOCK)
    }
}

/// Puts every file beside its place, or else leaves nothing behind.
fn prepare_all(writes: &Writes) -> Result<Vec<Replacement>> {
    let mut new_folders: Vec<&Path> = Vec::new();
    for (path, _) in writes {
        new_folders.extend(path.ancestors().skip(1).take_while(|folder| !folder.exists()));
    }
    let prepared: Result<Vec<Replacement>> =
        writes.iter().map(|(path, content)| Replacement::prepare(path, content)).collect();
    if prepared.is_err() {
        for folder in new_folders {
            disk::remove_if_empty(folder);
        }
    }
    prepared
}
