//! The files of the earlier OpenCode port, which must not load beside the plugin.

use crate::model::text::decode;
use crate::project::ProjectRoot;

const CODE: [&str; 5] = [
    ".opencode/plugin/meridian.ts",
    ".opencode/plugin/index.ts",
    ".opencode/plugin/tools.ts",
    ".opencode/plugin/test-plugin.ts",
    ".opencode/plugin/package.json",
];
const OTHERS: [&str; 3] =
    [".opencode/agent/meridian-plan.md", ".opencode/agent/build.md", ".opencode/.meridian-session-state.json"];

/// From the project's root. Without any of its code, the other files are somebody else's.
pub(super) fn files(root: ProjectRoot<'_>) -> Vec<String> {
    let mut files: Vec<&str> = CODE.into_iter().filter(|file| is_the_ports(root, file)).collect();
    if !files.is_empty() {
        files.extend(OTHERS.into_iter().filter(|file| is_the_ports(root, file)));
    }
    files.into_iter().map(str::to_owned).collect()
}

/// Names such as `index.ts` could be anyone's, so only a file that mentions Meridian counts.
fn is_the_ports(root: ProjectRoot<'_>, file: &str) -> bool {
    let Some(content) = root.read(file) else { return false };
    file.contains("meridian") || decode(&content).to_lowercase().contains("meridian")
}
