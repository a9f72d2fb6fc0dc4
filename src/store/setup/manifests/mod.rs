//! What a project's manifests suggest: the commands for its checks, and in `parts` the guide's sections.
//!
//! Nothing is run, and no text of a manifest gets into a command, because a clone's files are a stranger's. A manifest
//! that cannot be read suggests nothing.

mod node;
mod parts;
mod python;
mod targets;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::model::fields;
use crate::model::task::checks::Check;
use crate::model::text::decode;
use crate::store::Store;
use crate::store::config::keys_in;
use crate::store::fs::disk;
pub use crate::store::setup::manifests::parts::needless_sections;

/// A larger one is generated, and not worth the wait.
const MAX_MANIFEST_BYTES: u64 = 4 << 20;

pub type Commands = BTreeMap<Check, String>;

/// A task runner's target is the project's own word on a check. Without one, each language's command has to pass.
pub fn suggested_commands(store: &Store) -> Commands {
    let root = Root { store };
    let mut commands = Commands::new();
    for language in [rust, go, python::commands, node::commands, java, ruby, php, elixir, swift] {
        for (check, command) in language(root) {
            commands.entry(check).and_modify(|all| *all = format!("{all} && {command}")).or_insert(command);
        }
    }
    commands.extend(targets::make(root));
    commands.extend(targets::just(root));
    commands
}

/// Those for the checks that `config.yaml` has no key for. An empty key says that there is no such check.
pub fn missing_commands(store: &Store, config: &[u8]) -> Commands {
    let present = keys_in(config);
    let mut commands = suggested_commands(store);
    commands.retain(|check, _| fields::get(&present, check.setting()).is_none());
    commands
}

/// The manifests that are there, but suggest nothing because they cannot be read.
pub fn unreadable(store: &Store) -> Vec<&'static str> {
    let root = Root { store };
    let mut files = vec!["package.json", "composer.json", "Cargo.toml", "pyproject.toml"];
    files.retain(|file| {
        let content = if file.ends_with(".json") { root.json(file) } else { root.toml(file) };
        content.is_null() && root.has(file)
    });
    files
}

/// The project's top folder.
#[derive(Clone, Copy)]
struct Root<'a> {
    store: &'a Store,
}

impl Root<'_> {
    fn has(self, name: &str) -> bool {
        self.store.root.join(name).exists()
    }

    fn has_any(self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    fn text(self, file: &str) -> Option<String> {
        let path = self.store.root.join(file);
        self.store.links.check_found(&path).ok()?;
        if disk::size(&path).ok()?? > MAX_MANIFEST_BYTES {
            return None;
        }
        Some(decode(&disk::read(&path).ok()??))
    }

    /// Null where it cannot be read, in which any key can be looked up.
    fn json(self, file: &str) -> Value {
        self.text(file).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
    }

    fn toml(self, file: &str) -> Value {
        self.text(file).and_then(|text| toml::from_str(&text).ok()).unwrap_or_default()
    }
}

fn rust(root: Root<'_>) -> Commands {
    let manifest = root.toml("Cargo.toml");
    let scope = match (manifest.get("workspace"), manifest.get("package")) {
        (Some(_), _) => " --workspace",
        (None, Some(_)) => "",
        (None, None) => return Commands::new(),
    };
    Commands::from([
        (Check::Tests, format!("cargo test{scope}")),
        (Check::Lint, format!("cargo clippy{scope} --all-targets")),
        (Check::Build, format!("cargo build{scope}")),
    ])
}

fn go(root: Root<'_>) -> Commands {
    if root.text("go.mod").is_none() {
        return Commands::new();
    }
    let has_golangci = root.has_any(&[".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"]);
    Commands::from([
        (Check::Tests, "go test ./...".to_owned()),
        (Check::Lint, if has_golangci { "golangci-lint run" } else { "go vet ./..." }.to_owned()),
        (Check::Build, "go build ./...".to_owned()),
    ])
}

fn java(root: Root<'_>) -> Commands {
    if root.has_any(&["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"]) {
        test_and_build(if root.has("gradlew") { "./gradlew" } else { "gradle" }, "assemble")
    } else if root.has("pom.xml") {
        test_and_build(if root.has("mvnw") { "./mvnw" } else { "mvn" }, "compile")
    } else {
        Commands::new()
    }
}

fn elixir(root: Root<'_>) -> Commands {
    if root.has("mix.exs") { test_and_build("mix", "compile") } else { Commands::new() }
}

fn swift(root: Root<'_>) -> Commands {
    if root.has("Package.swift") { test_and_build("swift", "build") } else { Commands::new() }
}

fn test_and_build(program: &str, build: &str) -> Commands {
    Commands::from([(Check::Tests, format!("{program} test")), (Check::Build, format!("{program} {build}"))])
}

fn ruby(root: Root<'_>) -> Commands {
    let mut commands = Commands::new();
    for (check, settings, program) in [(Check::Tests, ".rspec", "rspec"), (Check::Lint, ".rubocop.yml", "rubocop")] {
        if root.has("Gemfile") && root.has(settings) {
            commands.insert(check, format!("bundle exec {program}"));
        }
    }
    commands
}

fn php(root: Root<'_>) -> Commands {
    let manifest = root.json("composer.json");
    let mut commands = Commands::new();
    for (check, script) in [(Check::Tests, "test"), (Check::Lint, "lint")] {
        if manifest["scripts"].get(script).is_some() {
            commands.insert(check, format!("composer {script}"));
        }
    }
    commands
}
