//! `init`: the project's folder and each host's files, installed or brought up to date.
//!
//! Every write is worked out and prepared before the first is made, so a refusal leaves nothing behind.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;

use crate::error::{Error, ErrorKind, Result};
use crate::model::fields;
use crate::model::host::HostId;
use crate::model::plan::fingerprint;
use crate::model::settings::SettingsEdit;
use crate::model::task::checks::Check;
use crate::model::time::Time;
use crate::store::Store;
use crate::store::activity::ignore::completed_ignore_file;
use crate::store::config::{configured, keys_in};
use crate::store::discovery::discover;
use crate::store::format::yaml;
use crate::store::fs::disk;
use crate::store::fs::disk::Replacement;
use crate::store::git::driver;
use crate::store::local::backups::Backup;
use crate::store::local::files::StateFile;
use crate::store::names::{ATTRIBUTES, BACKLOG, CONFIG, FOLDER, IGNORE, MEMORY, STATE};
use crate::store::setup::built_in::{PROJECT_FILES, ShippedFile, built_in};
use crate::store::setup::host::{
    EditedSettings, HostSetup, Hosts, MANIFEST, MANIFEST_WITHOUT_PLUGIN, Manifest, ProjectRoot,
};
use crate::store::setup::manifests;

#[derive(Clone, Copy, Debug, Default)]
pub struct InitOptions<'a> {
    pub project_type: Option<&'a str>,
    pub tdd: bool,
    /// With none, OpenCode.
    pub hosts: &'a [HostId],
    /// Whether the guides, templates, agents and commands that a person deleted come back.
    pub restores: bool,
}

impl InitOptions<'_> {
    pub fn has_settings(self) -> bool {
        self.project_type.is_some() || self.tdd
    }

    pub fn is_for(self, host: HostId) -> bool {
        if self.hosts.is_empty() { host == HostId::OpenCode } else { self.hosts.contains(&host) }
    }

    fn as_edit(self) -> SettingsEdit {
        SettingsEdit {
            project_type: self.project_type.map(str::to_owned),
            tdd_mode: if self.tdd { Some(true) } else { None },
            ..SettingsEdit::default()
        }
    }
}

/// What `init` did. Paths are from the project's root.
#[derive(Debug, Default, Serialize)]
pub struct Installed {
    pub created: Vec<String>,
    pub upgraded: Vec<String>,
    /// Files that differ from this version's because someone changed them.
    pub kept: Vec<String>,
    pub removed: Vec<String>,
    /// Files that someone deleted after an earlier `init`.
    pub left_deleted: Vec<String>,
    /// Parts of an earlier version's plugin that someone changed, and that this version does not load.
    pub left_unused: Vec<String>,
    pub settings_changed: bool,
    /// The hosts' own settings that were there already, and that Meridian was added to.
    pub added_to: Vec<String>,
    /// What was switched off in those. The `backup` has them as they were.
    pub switched_off: Vec<String>,
    /// The files that were in a host's way, and the folder that they are in now.
    pub moved: Vec<String>,
    pub backup: Option<String>,
    /// Whether git has the merge driver, which it cannot outside a repository.
    pub merge_driver: bool,
    pub checks: ProposedChecks,
}

/// Commands for the checks that `config.yaml` had no key for.
#[derive(Debug, Default, Serialize)]
pub struct ProposedChecks {
    /// By their keys.
    pub commands: BTreeMap<&'static str, String>,
    /// Only into a new `config.yaml`. One that exists is the person's to add to.
    pub written: bool,
    /// The manifests that might have suggested more.
    pub unreadable: Vec<&'static str>,
}

impl ProposedChecks {
    fn missing_from(config: &[u8], store: &Store) -> Self {
        let present = keys_in(config);
        let is_missing = |check: Check| fields::get(&present, check.setting()).is_none();
        if !Check::ALL.into_iter().any(is_missing) {
            return Self::default();
        }
        let mut proposed = Self { unreadable: manifests::unreadable(store), ..Self::default() };
        for (check, command) in manifests::missing_commands(store, config) {
            proposed.commands.insert(check.setting(), command);
        }
        proposed
    }

    /// As `config.yaml` takes them.
    pub fn lines(&self) -> Vec<String> {
        self.commands.iter().map(|(key, command)| format!("{key}: {}", yaml::word(command))).collect()
    }
}

/// Completes the project that `start` lies in, or starts one there.
pub fn init(start: &Path, hosts: Hosts, options: InitOptions<'_>, now: Time) -> Result<(Store, Installed)> {
    let root = start.canonicalize().map_err(|error| Error::io("open", start, &error))?;
    let store = match discover(&root) {
        Err(error) if error.kind == ErrorKind::NoProject => Store::at(&root),
        found => found?,
    };
    let is_new = !store.folder.exists();
    if !is_new && !store.is_project() {
        return Err(Error::new(format!("{} belongs to another program", store.folder.display()))
            .hint("run `meridian-tui init` in your project's folder"));
    }
    fs::create_dir_all(&store.folder).map_err(|error| Error::io("create", &store.folder, &error))?;
    let outcome = install(&store, hosts, InitOptions { restores: options.restores || is_new, ..options }, now);
    if outcome.is_err() && is_new {
        // An empty folder would pass for a project. Only the lock is in it.
        fs::remove_dir_all(store.folder.join(STATE)).ok();
        disk::remove_if_empty(&store.folder);
    }
    Ok((Store { was_set_up: true, ..store }, outcome?))
}

fn install(store: &Store, hosts: Hosts, options: InitOptions<'_>, now: Time) -> Result<Installed> {
    let _lock = store.lock()?;
    let root = ProjectRoot::of(store);
    let hosts: &[&dyn HostSetup] = &hosts.iter().copied().filter(|host| options.is_for(host.id())).collect::<Vec<_>>();
    let mut plan =
        Installation { store, hosts, writes: Vec::new(), to_copy: Vec::new(), installed: Installed::default() };
    for file in hosts.iter().flat_map(|host| host.files_to_back_up(root)) {
        store.links.target_in_root(&file)?;
        plan.installed.moved.push(file);
    }
    plan.add_settings(options)?;
    plan.add_data_files()?;
    plan.add_shipped_files(options)?;
    plan.add_hosts_settings()?;
    let binary = std::env::current_exe().ok();
    if let Some(binary) = &binary {
        plan.write(store.target(StateFile::Binary)?, binary.to_string_lossy().as_bytes().to_vec());
    }
    let replacements = plan.prepare()?;

    let mut installed = plan.installed;
    installed.backup = back_up(store, hosts, &installed.moved, &plan.to_copy, now)?;
    for replacement in replacements {
        replacement.install()?;
    }
    for file in &installed.removed {
        disk::remove(&store.links.target_in_root(file)?)?;
    }
    if root.exists(MANIFEST) {
        disk::remove(&store.links.target_in_root(MANIFEST_WITHOUT_PLUGIN)?)?;
    }
    for leftover in hosts.iter().flat_map(|host| host.leftovers(root)) {
        disk::remove(&store.links.target_in_root(leftover.file)?)?;
        disk::remove_if_empty(&store.root.join(leftover.folder));
        installed.removed.push(leftover.file.to_owned());
    }
    if let Some(binary) = &binary {
        installed.merge_driver = driver::register(store.git(), binary);
    }
    Ok(installed)
}

/// In a home folder, the project's settings are the person's for every project.
fn refuse_persons_folder(store: &Store, host: &dyn HostSetup) -> Result<()> {
    let Some(persons) = host.persons_folder() else { return Ok(()) };
    let real = |path: &Path| {
        path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
    };
    if real(&persons) != real(&store.root.join(host.folder())) {
        return Ok(());
    }
    Err(Error::new(format!("{} holds your own settings for {}", persons.display(), host.id().name()))
        .hint("run `meridian-tui init` in a project's folder"))
}

/// Gives the folder that they are in, if there were any.
fn back_up(
    store: &Store,
    hosts: &[&dyn HostSetup],
    to_move: &[String],
    to_copy: &[&str],
    now: Time,
) -> Result<Option<String>> {
    if to_move.is_empty() && to_copy.is_empty() {
        return Ok(None);
    }
    let backup = Backup::new(store, now);
    for file in to_copy {
        backup.copy_from_root(file)?;
    }
    for file in to_move {
        backup.take(file)?;
        for host in hosts {
            disk::prune(&store.root.join(file), &store.root.join(host.folder()));
        }
    }
    Ok(Some(backup.location()))
}

struct PlannedWrite {
    path: PathBuf,
    content: Vec<u8>,
}

/// What is to be written, and what will be said of it.
struct Installation<'a> {
    store: &'a Store,
    hosts: &'a [&'a dyn HostSetup],
    writes: Vec<PlannedWrite>,
    /// To the backup, before they are written.
    to_copy: Vec<&'static str>,
    installed: Installed,
}

impl Installation<'_> {
    fn write(&mut self, path: PathBuf, content: Vec<u8>) {
        self.writes.push(PlannedWrite { path, content });
    }

    fn add_settings(&mut self, options: InitOptions<'_>) -> Result<()> {
        if !self.store.exists(CONFIG) {
            let edit = SettingsEdit { skip_sections: manifests::needless_sections(self.store), ..options.as_edit() };
            let mut config = configured(built_in(CONFIG), &edit)?;
            let mut checks = ProposedChecks::missing_from(&config, self.store);
            for line in checks.lines() {
                config.extend(format!("{line}\n").bytes());
                checks.written = true;
            }
            self.installed.checks = checks;
            return self.add_data_file(CONFIG, config);
        }
        if let Ok(config) = self.store.read_or_empty(CONFIG) {
            self.installed.checks = ProposedChecks::missing_from(&config, self.store);
        }
        if options.has_settings() {
            let old = self.store.read_or_empty(CONFIG)?;
            let new = configured(&old, &options.as_edit())?;
            if new != old {
                self.installed.settings_changed = true;
                self.write(self.store.target(CONFIG)?, new);
            }
        }
        Ok(())
    }

    /// The project's own files, which are created or added to but never replaced.
    fn add_data_files(&mut self) -> Result<()> {
        for (file, content) in [(BACKLOG, "tasks: []\n"), (MEMORY, "")] {
            if !self.store.exists(file) {
                self.add_data_file(file, content.into())?;
            }
        }
        if let Some(content) = completed_ignore_file(&self.store.read_or_empty(IGNORE)?) {
            self.add_data_file(IGNORE, content)?;
        }
        if let Some(content) = driver::completed_attributes(&self.store.read_or_empty(ATTRIBUTES)?) {
            self.add_data_file(ATTRIBUTES, content)?;
        }
        Ok(())
    }

    fn add_data_file(&mut self, file: &str, content: Vec<u8>) -> Result<()> {
        let list = if self.store.exists(file) { &mut self.installed.upgraded } else { &mut self.installed.created };
        list.push(format!("{FOLDER}/{file}"));
        self.write(self.store.target(file)?, content);
        Ok(())
    }

    fn add_shipped_files(&mut self, options: InitOptions<'_>) -> Result<()> {
        let mut shipped = ShippedFile::all_in(&PROJECT_FILES, FOLDER);
        shipped.retain(|shipped| shipped.file != format!("{FOLDER}/{CONFIG}"));
        shipped.extend(self.hosts.iter().flat_map(|host| host.shipped()));
        let before = ProjectRoot::of(self.store).manifest().unwrap_or_default();
        let mut manifest = before.clone();
        for shipped in shipped {
            let may_stay_deleted = !options.restores && !shipped.is_plugin();
            let ShippedFile { file, content } = shipped;
            let path = match self.store.links.target_in_root(&file) {
                // A link is the person's own doing, and `doctor` says what is wrong with it.
                Err(_) if self.store.root.join(&file).is_symlink() => {
                    self.installed.kept.push(file);
                    continue;
                }
                path => path?,
            };
            let wanted = fingerprint(content);
            match self.present_hash(&file, &path)? {
                None if may_stay_deleted && before.contains_key(&file) => {
                    self.installed.left_deleted.push(file);
                    continue;
                }
                None => {
                    self.installed.created.push(file.clone());
                    self.write(path, content.to_vec());
                }
                Some(hash) if hash == wanted => {}
                Some(hash) if before.get(&file) == Some(&hash) && path.exists() => {
                    self.installed.upgraded.push(file.clone());
                    self.write(path, content.to_vec());
                }
                Some(_) => {
                    // The record is what keeps a person's own version from coming back as ours, once they delete it.
                    manifest.entry(file.clone()).or_insert(wanted);
                    self.installed.kept.push(file);
                    continue;
                }
            }
            manifest.insert(file, wanted);
        }
        self.drop_retired_files(&mut manifest);
        let has_plugin = self.hosts.iter().any(|host| host.id() == HostId::OpenCode);
        if manifest != before {
            let place =
                if has_plugin || self.store.root.join(MANIFEST).exists() { MANIFEST } else { MANIFEST_WITHOUT_PLUGIN };
            if !self.store.root.join(place).exists() {
                self.installed.created.push(place.to_owned());
            }
            let text = format!("{:#}\n", json!(manifest));
            self.write(self.store.links.target_in_root(place)?, text.into_bytes());
        }
        Ok(())
    }

    /// Code that a person has edited, and that stays for that reason, may still import them.
    fn drop_retired_files(&mut self, manifest: &mut Manifest) {
        let root = ProjectRoot::of(self.store);
        for host in self.hosts {
            if host.shipped().iter().any(|shipped| shipped.is_code() && self.installed.kept.contains(&shipped.file)) {
                continue;
            }
            for file in host.retired_files(root) {
                let Some(hash) = manifest.remove(&file) else { continue };
                let is_unchanged = root.hash(&file) == Some(hash);
                if is_unchanged { &mut self.installed.removed } else { &mut self.installed.left_unused }.push(file);
            }
        }
    }

    fn add_hosts_settings(&mut self) -> Result<()> {
        let root = ProjectRoot::of(self.store);
        for host in self.hosts {
            refuse_persons_folder(self.store, *host)?;
            for EditedSettings { file, text, removal } in host.edited_settings(root)? {
                if root.text(file)? == text {
                    continue;
                }
                let list = if root.exists(file) { &mut self.installed.added_to } else { &mut self.installed.created };
                list.push(file.to_owned());
                if let Some(removal) = removal {
                    self.installed.switched_off.push(format!("{removal} in {file}"));
                    self.to_copy.push(file);
                }
                self.write(self.store.links.target_in_root(file)?, text.into_bytes());
            }
        }
        Ok(())
    }

    /// Of what a host would load under that name.
    fn present_hash(&self, file: &str, path: &Path) -> Result<Option<String>> {
        let mut present = disk::read(path)?;
        for other in self.hosts.iter().filter_map(|host| host.other_place(file)) {
            if present.is_none() && !self.installed.moved.contains(&other) {
                present = disk::read(&self.store.root.join(other))?;
            }
        }
        Ok(present.map(|bytes| fingerprint(&bytes)))
    }

    /// Puts every file beside its place, or else leaves nothing behind.
    fn prepare(&self) -> Result<Vec<Replacement>> {
        let mut new_folders: Vec<&Path> = Vec::new();
        for write in &self.writes {
            new_folders.extend(write.path.ancestors().skip(1).take_while(|folder| !folder.exists()));
        }
        let prepared: Result<Vec<Replacement>> =
            self.writes.iter().map(|write| Replacement::prepare(&write.path, &write.content)).collect();
        if prepared.is_err() {
            for folder in new_folders {
                disk::remove_if_empty(folder);
            }
        }
        prepared
    }
}
