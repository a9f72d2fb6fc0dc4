//! Whether the plugin is installed as this version expects.

use crate::model::fault::{Fault, FaultKind};
use crate::model::plan::fingerprint;
use crate::model::text::decode;
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::setup::earlier_port;
use crate::store::setup::install::{NPM_LOCK, OPENCODE, shipped};

fn is_plugin_code(file: &str) -> bool {
    file.ends_with(".ts") || file.ends_with(".tsx")
}

impl Store {
    pub fn has_plugin(&self) -> bool {
        self.manifest().is_some()
            || shipped().iter().any(|(file, _)| is_plugin_code(file) && self.root.join(file).exists())
    }

    /// What keeps the plugin from working as this version expects. A project without the plugin has no such fault.
    pub fn installation_faults(&self) -> Vec<Fault> {
        let fault = |kind, file: &str, message: &str, hint: &str| Fault {
            file: file.to_owned(),
            ..Fault::new(kind, "", None, message).hint(hint)
        };
        let leftover = |file: &String| {
            fault(
                FaultKind::Installation,
                file,
                "left by the earlier OpenCode port, whose tools can break the backlog",
                "`meridian-tui init` moves it to a backup",
            )
        };
        let mut faults: Vec<Fault> = earlier_port::files(self).iter().map(leftover).collect();
        let manifest = self.manifest().unwrap_or_default();
        for (file, content) in shipped().into_iter().filter(|(file, _)| is_plugin_code(file) && self.has_plugin()) {
            faults.extend(match disk::read(&self.root.join(&file)).ok().flatten().map(|bytes| fingerprint(&bytes)) {
                Some(hash) if hash == fingerprint(content) => None,
                None => Some(fault(
                    FaultKind::Installation,
                    &file,
                    "this part of the plugin is missing",
                    "`meridian-tui init` puts it back",
                )),
                Some(hash) if manifest.get(&file) == Some(&hash) => Some(fault(
                    FaultKind::Lint,
                    &file,
                    "from another version of Meridian",
                    "`meridian-tui init` replaces it",
                )),
                Some(_) => Some(fault(
                    FaultKind::Lint,
                    &file,
                    "edited, so `init` does not upgrade it",
                    "delete it and run `meridian-tui init` to get this version's",
                )),
            });
        }
        if self.has_false_npm_lock() {
            let message = "left by an earlier `init`; it breaks your own tools in OpenCode 1";
            faults.push(fault(FaultKind::Lint, NPM_LOCK, message, "`meridian-tui init` removes it"));
        }
        faults.extend(self.state_faults());
        faults.extend(self.sidebar_fault().into_iter().chain(self.driver_fault()));
        faults
    }

    /// OpenCode 1 loads a sidebar only if this file lists it, and a person's own version is never overwritten.
    pub fn sidebar_fault(&self) -> Option<Fault> {
        const SIDEBAR: &str = "./meridian/sidebar1.tsx";
        let file = format!("{OPENCODE}/tui.json");
        let config = decode(&disk::read(&self.root.join(&file)).ok()??);
        let fault = Fault::new(FaultKind::Lint, "", None, "OpenCode 1 will not show Meridian's sidebar");
        (self.has_plugin() && !config.contains(SIDEBAR))
            .then(|| Fault { file, ..fault.hint(format!("add \"{SIDEBAR}\" to its \"plugin\" list")) })
    }
}
