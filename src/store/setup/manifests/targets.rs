//! The checks among the targets of a Makefile or a justfile.

use crate::model::task::checks::Check;
use crate::store::setup::manifests::{Commands, Root};

const TARGETS: [(Check, &[&str]); 3] =
    [(Check::Tests, &["test", "tests"]), (Check::Lint, &["lint"]), (Check::Build, &["build"])];

pub fn make(root: Root<'_>) -> Commands {
    let text = first_of(root, &["GNUmakefile", "makefile", "Makefile"]).replace("\\\r\n", " ").replace("\\\n", " ");
    let mut targets = Vec::new();
    let mut phony = Vec::new();
    for (before, after) in rules(&text) {
        if before.trim() == ".PHONY" {
            phony.extend(after.split_whitespace());
        } else if !before.contains(['=', '$']) {
            targets.extend(before.split_whitespace());
        }
    }
    // Beside a folder `test/`, `make test` finds nothing to do and succeeds.
    targets.retain(|target| phony.contains(target) || !root.has(target));
    commands("make", &targets)
}

pub fn just(root: Root<'_>) -> Commands {
    let text = first_of(root, &["justfile", "Justfile", ".justfile", "JUSTFILE"]);
    let mut recipes = Vec::new();
    for (before, _) in rules(&text) {
        let mut words = before.trim_start_matches('@').split_whitespace();
        let name = words.next();
        // Only optional parameters may follow an optional one.
        if words.next().is_none_or(|parameter| parameter.starts_with('*') || parameter.contains('=')) {
            recipes.extend(name);
        }
    }
    commands("just", &recipes)
}

fn first_of(root: Root<'_>, files: &[&str]) -> String {
    files.iter().find_map(|file| root.text(file)).unwrap_or_default()
}

/// The two sides of each rule's colon.
fn rules(text: &str) -> Vec<(&str, &str)> {
    let mut rules = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with([' ', '\t'])) {
        let code = line.split('#').next().unwrap_or_default();
        if let Some((before, after)) = code.split_once(':')
            && !after.trim_start_matches(':').starts_with('=')
        {
            rules.push((before, after));
        }
    }
    rules
}

fn commands(runner: &str, targets: &[&str]) -> Commands {
    let mut commands = Commands::new();
    for (check, names) in TARGETS {
        if let Some(name) = names.iter().find(|name| targets.contains(name)) {
            commands.insert(check, format!("{runner} {name}"));
        }
    }
    commands
}
