//! Installing the plugin, and telling whether it is installed as this version expects.

mod earlier_port;

use include_dir::{Dir, include_dir};

use crate::error::Result;
use crate::hosts::hooks::settings::JsonSettings;
use crate::model::fault::{Fault, FaultKind};
use crate::model::host::HostId;
use crate::model::plan::fingerprint;
use crate::model::text::decode;
use crate::project::{HostSetup, Leftover, MANIFEST, Manifest, ProjectRoot, ShippedFile, Withdrawal};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/plugin/opencode");

const OPENCODE: &str = ".opencode";
const CODE_FOLDER: &str = ".opencode/meridian";
const NPM_LOCK: &str = ".opencode/package-lock.json";
/// What version 0.1.0 put there. It stops OpenCode 1 from installing the package that people's own tools import.
const FALSE_NPM_LOCK: &[u8] = br#"{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}"#;
const TUI_CONFIG: &str = ".opencode/tui.json";
const SIDEBAR: &str = "./meridian/sidebar1.tsx";

#[derive(Debug)]
pub struct OpenCodeSetup;

impl HostSetup for OpenCodeSetup {
    fn id(&self) -> HostId {
        HostId::OpenCode
    }

    fn folder(&self) -> &'static str {
        OPENCODE
    }

    fn signs_of_use(&self) -> &'static [&'static str] {
        &[OPENCODE, "opencode.json", "opencode.jsonc"]
    }

    /// A person's own list would otherwise name a file that is gone.
    fn settings_without_meridian(&self, root: ProjectRoot<'_>) -> Result<Vec<Withdrawal>> {
        let config = JsonSettings::withdraw(root, TUI_CONFIG, |config| config.remove_item(&["plugin"], SIDEBAR))?;
        Ok(Vec::from_iter(config))
    }

    fn retired_files(&self, root: ProjectRoot<'_>) -> Vec<String> {
        let shipped = self.shipped();
        let mut files = root.files_in(CODE_FOLDER);
        files.retain(|file| file != MANIFEST && !root.is_link(file) && shipped.iter().all(|it| it.file != *file));
        files
    }

    fn shipped(&self) -> Vec<ShippedFile> {
        ShippedFile::all_in(&FILES, OPENCODE)
    }

    /// OpenCode reads `agent/` as well as `agents/`, and `command/` as well as `commands/`.
    fn other_place(&self, file: &str) -> Option<String> {
        let singular = file.replacen("/agents/", "/agent/", 1).replacen("/commands/", "/command/", 1);
        if singular == file { None } else { Some(singular) }
    }

    fn files_to_back_up(&self, root: ProjectRoot<'_>) -> Vec<String> {
        earlier_port::files(root)
    }

    fn leftovers(&self, root: ProjectRoot<'_>) -> Vec<Leftover> {
        if !has_false_npm_lock(root) {
            return Vec::new();
        }
        vec![Leftover { file: NPM_LOCK, folder: ".opencode/node_modules" }]
    }

    fn is_installed(&self, root: ProjectRoot<'_>) -> bool {
        root.exists(MANIFEST) || plugin_code().iter().any(|shipped| root.exists(&shipped.file))
    }

    fn faults(&self, root: ProjectRoot<'_>) -> Vec<Fault> {
        let mut faults = Vec::new();
        for file in earlier_port::files(root) {
            let message = "left by the earlier OpenCode port, whose tools can break the backlog";
            faults.push(
                Fault::in_root(FaultKind::Installation, &file, message)
                    .hint("`meridian-tui init` moves it to a backup"),
            );
        }
        if self.is_installed(root) {
            let manifest = root.manifest().unwrap_or_default();
            faults.extend(plugin_code().iter().filter_map(|shipped| code_fault(root, &manifest, shipped)));
        }
        if has_false_npm_lock(root) {
            let message = "left by an earlier `init`; it breaks your own tools in OpenCode 1";
            faults.push(Fault::in_root(FaultKind::Lint, NPM_LOCK, message).hint("`meridian-tui init` removes it"));
        }
        faults
    }

    /// OpenCode 1 loads a sidebar only if its configuration lists it, and a person's own is never overwritten.
    fn manual_steps(&self, root: ProjectRoot<'_>) -> Vec<Fault> {
        let Some(config) = root.read(TUI_CONFIG) else { return Vec::new() };
        if !self.is_installed(root) || decode(&config).contains(SIDEBAR) {
            return Vec::new();
        }
        let fault = Fault::in_root(FaultKind::Lint, TUI_CONFIG, "OpenCode 1 will not show Meridian's sidebar");
        vec![fault.hint(format!("add \"{SIDEBAR}\" to its \"plugin\" list"))]
    }
}

fn plugin_code() -> Vec<ShippedFile> {
    let mut files = OpenCodeSetup.shipped();
    files.retain(ShippedFile::is_code);
    files
}

fn code_fault(root: ProjectRoot<'_>, manifest: &Manifest, shipped: &ShippedFile) -> Option<Fault> {
    let file = &shipped.file;
    let Some(content) = root.read(file) else {
        let missing = Fault::in_root(FaultKind::Installation, file, "this part of the plugin is missing");
        return Some(missing.hint("`meridian-tui init` puts it back"));
    };
    let hash = fingerprint(&content);
    if hash == fingerprint(shipped.content) {
        return None;
    }
    if manifest.get(file) == Some(&hash) {
        let outdated = Fault::in_root(FaultKind::Lint, file, "from another version of Meridian");
        return Some(outdated.hint("`meridian-tui init` replaces it"));
    }
    let edited = Fault::in_root(FaultKind::Lint, file, "edited, so `init` does not upgrade it");
    Some(edited.hint("delete it and run `meridian-tui init` to get this version's"))
}

fn has_false_npm_lock(root: ProjectRoot<'_>) -> bool {
    !root.is_link(NPM_LOCK) && root.read(NPM_LOCK).as_deref() == Some(FALSE_NPM_LOCK)
}
