//! The files of the earlier OpenCode port, which must not load beside the plugin.

use crate::error::Result;
use crate::model::text;
use crate::model::time::Time;
use crate::store::fs::disk;
use crate::store::setup::install::OPENCODE;
use crate::store::{FOLDER, Store};

const CODE: [&str; 5] =
    ["plugin/meridian.ts", "plugin/index.ts", "plugin/tools.ts", "plugin/test-plugin.ts", "plugin/package.json"];
const OTHERS: [&str; 3] = ["agent/meridian-plan.md", "agent/build.md", ".meridian-session-state.json"];

/// From the project's root. Names such as `index.ts` could be anyone's, so only a file that mentions Meridian counts.
pub fn files(store: &Store) -> Vec<String> {
    let is_the_ports = |file: &String| {
        let content = disk::read(&store.root.join(file)).ok().flatten();
        content
            .is_some_and(|bytes| file.contains("meridian") || text::decode(&bytes).to_lowercase().contains("meridian"))
    };
    let found =
        |names: &[&str]| names.iter().map(|name| format!("{OPENCODE}/{name}")).filter(is_the_ports).collect::<Vec<_>>();
    match found(&CODE) {
        none if none.is_empty() => none,
        code => [code, found(&OTHERS)].concat(),
    }
}

/// Gives the folder that they moved to, if there were any.
pub fn move_to_backup(store: &Store, files: &[String], now: Time) -> Result<Option<String>> {
    let folder = store.new_backup_folder(now);
    for file in files {
        let from = store.root.join(file);
        disk::rename(&from, &store.target(&format!("{folder}/{file}"))?)?;
        disk::prune(&from, &store.root.join(OPENCODE));
    }
    Ok((!files.is_empty()).then(|| format!("{FOLDER}/{folder}")))
}
