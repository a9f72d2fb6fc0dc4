//! The checks among the scripts of `package.json`.

use serde_json::Value;

use crate::model::task::checks::Check;
use crate::store::setup::manifests::{Commands, Root};

/// The first that is fit to be a check is taken.
const SCRIPTS: [(Check, &[&str]); 3] = [
    (Check::Tests, &["test", "test:ci", "test:run"]),
    (Check::Lint, &["lint", "lint:check", "lint:ci"]),
    (Check::Build, &["build", "typecheck", "type-check"]),
];
const LOCK_FILES: [(&str, &str); 5] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("pnpm-workspace.yaml", "pnpm"),
];
/// With these a script never ends, or changes the code that its result is about.
const UNFIT_OPTIONS: [&str; 5] = ["--watch", "--watchAll", "--fix", "--write", "--apply"];

pub fn commands(root: Root<'_>) -> Commands {
    let manifest = root.json("package.json");
    let manager = package_manager(root, &manifest);
    let mut commands = Commands::new();
    for (check, names) in SCRIPTS {
        let command_of = |name: &&str| command(manager, name, manifest["scripts"][*name].as_str()?);
        if let Some(command) = names.iter().find_map(command_of) {
            commands.insert(check, command);
        }
    }
    commands
}

fn package_manager(root: Root<'_>, manifest: &Value) -> &'static str {
    let declared = manifest["packageManager"].as_str().unwrap_or_default().split('@').next();
    if let Some(manager) = ["npm", "pnpm", "yarn", "bun"].into_iter().find(|manager| declared == Some(manager)) {
        return manager;
    }
    LOCK_FILES.into_iter().find(|(file, _)| root.has(file)).map_or("npm", |(_, manager)| manager)
}

fn command(manager: &str, name: &str, script: &str) -> Option<String> {
    let words: Vec<&str> = script.split_whitespace().collect();
    if is_placeholder(script) || words.iter().any(|word| UNFIT_OPTIONS.contains(word)) {
        return None;
    }
    // `bun test` is Bun's own runner, not the script.
    let run = if name == "test" && manager != "bun" { "" } else { " run" };
    // These watch unless they are told not to.
    let once = match words[..] {
        [.., "vitest"] => " --run",
        [.., "react-scripts" | "craco", "test"] => " --watchAll=false",
        [.., "ng", "test"] => " --watch=false",
        _ => "",
    };
    let separator = if manager == "npm" && !once.is_empty() { " --" } else { "" };
    Some(format!("{manager}{run} {name}{separator}{once}"))
}

/// Such as the `echo "Error: no test specified" && exit 1` of a new package.
fn is_placeholder(script: &str) -> bool {
    let does_nothing =
        |step: &str| matches!(step.split_whitespace().next(), None | Some("echo" | "exit" | "true" | ":"));
    script.split(['&', ';', '|']).all(does_nothing)
}
