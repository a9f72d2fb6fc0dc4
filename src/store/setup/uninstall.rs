//! `uninstall`: taking out of the hosts and git what `init` put there. `.meridian/` stays, and so does a person's work.

use serde::Serialize;
use serde_json::json;

use crate::error::Result;
use crate::model::host::HostId;
use crate::model::plan::fingerprint;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::fs::disk::Replacement;
use crate::store::git::driver;
use crate::store::setup::host::{
    HostSetup, Hosts, MANIFEST, MANIFEST_WITHOUT_PLUGIN, Manifest, ProjectRoot, Withdrawal,
};

/// What `uninstall` did. Paths are from the project's root.
#[derive(Debug, Default, Serialize)]
pub struct Uninstalled {
    pub removed: Vec<String>,
    /// The hosts' settings that hold more than Meridian.
    pub taken_out_of: Vec<String>,
    /// What a person has changed.
    pub kept: Vec<String>,
    /// Whether git had the merge driver, and has it no longer.
    pub merge_driver: bool,
}

/// What is to be done, all of which is worked out before the first file changes.
#[derive(Default)]
struct Removal {
    replacements: Vec<Replacement>,
    report: Uninstalled,
}

/// From the `chosen` hosts, or with none from all of them and from git.
pub fn uninstall(store: &Store, hosts: Hosts, chosen: &[HostId]) -> Result<Uninstalled> {
    let _lock = store.lock()?;
    let root = ProjectRoot::of(store);
    let mut manifest = root.manifest().unwrap_or_default();
    let mut removal = Removal::default();
    for host in hosts.iter().filter(|host| chosen.is_empty() || chosen.contains(&host.id())) {
        removal.add_files(store, *host, &mut manifest);
        removal.add_settings(store, *host)?;
        if host.id() == HostId::OpenCode && root.exists(MANIFEST) {
            // A later `init` still has to know which guides were edited or deleted.
            let path = store.links.target_in_root(MANIFEST_WITHOUT_PLUGIN)?;
            removal.replacements.push(Replacement::prepare(&path, format!("{:#}\n", json!(manifest)).as_bytes())?);
            removal.report.removed.push(MANIFEST.to_owned());
        }
    }
    let Removal { replacements, mut report } = removal;
    let mut paths = Vec::new();
    for file in &report.removed {
        paths.push(store.links.target_in_root(file)?);
    }

    for replacement in replacements {
        replacement.install()?;
    }
    for (file, path) in report.removed.iter().zip(paths) {
        disk::remove(&path)?;
        disk::prune(&store.root.join(file), &store.root);
    }
    report.merge_driver = chosen.is_empty() && driver::unregister(store.git());
    Ok(report)
}

impl Removal {
    /// The manifest came with the clone, so it says only whether a file is unchanged, and never which files go.
    fn add_files(&mut self, store: &Store, host: &dyn HostSetup, manifest: &mut Manifest) {
        let root = ProjectRoot::of(store);
        let mut files: Vec<(String, Option<String>)> =
            host.shipped().into_iter().map(|shipped| (shipped.file, Some(fingerprint(shipped.content)))).collect();
        let retired = host.retired_files(root).into_iter().filter(|file| manifest.contains_key(file));
        files.extend(retired.map(|file| (file, None)));
        for (file, current) in files {
            let Some(hash) = root.hash(&file) else { continue };
            if !root.is_link(&file) && (current.as_ref() == Some(&hash) || manifest.get(&file) == Some(&hash)) {
                manifest.remove(&file);
                self.report.removed.push(file);
            } else {
                self.report.kept.push(file);
            }
        }
    }

    fn add_settings(&mut self, store: &Store, host: &dyn HostSetup) -> Result<()> {
        for withdrawal in host.settings_without_meridian(ProjectRoot::of(store))? {
            match withdrawal {
                Withdrawal::Edit { file, .. } | Withdrawal::Remove(file)
                    if self.report.removed.iter().any(|removed| removed == file) => {}
                Withdrawal::Edit { file, text } => {
                    self.replacements.push(Replacement::prepare(&store.links.target_in_root(file)?, text.as_bytes())?);
                    self.report.kept.retain(|kept| kept != file);
                    self.report.taken_out_of.push(file.to_owned());
                }
                Withdrawal::Remove(file) => {
                    self.report.kept.retain(|kept| kept != file);
                    self.report.removed.push(file.to_owned());
                }
                Withdrawal::Keep(file) => self.report.kept.push(file.to_owned()),
            }
        }
        Ok(())
    }
}
