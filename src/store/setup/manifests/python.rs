//! The checks of a Python project: the tools that it has settings for or depends on.

use serde_json::Value;

use crate::model::task::checks::Check;
use crate::store::setup::manifests::{Commands, Root};

const REQUIREMENTS: [&str; 4] =
    ["requirements.txt", "requirements-dev.txt", "requirements-test.txt", "dev-requirements.txt"];
const USUAL_EXTRAS: [&str; 5] = ["dev", "test", "tests", "testing", "lint"];
/// Each with its lock file.
const MANAGERS: [(&str, &str); 4] =
    [("uv", "uv.lock"), ("poetry", "poetry.lock"), ("pdm", "pdm.lock"), ("pipenv", "Pipfile.lock")];

pub fn commands(root: Root<'_>) -> Commands {
    let project = Python { root, pyproject: root.toml("pyproject.toml") };
    let mut commands = Commands::new();
    if project.uses("pytest", &["pytest.ini", "pytest.toml", "conftest.py", "tests/conftest.py"]) {
        commands.insert(Check::Tests, project.command("pytest", ""));
    } else if root.has("manage.py") {
        commands.insert(Check::Tests, project.command("python", " manage.py test"));
    } else if project.has_section("testenv") || project.pyproject["tool"].get("tox").is_some() {
        commands.insert(Check::Tests, project.command("tox", ""));
    }
    if project.uses("ruff", &["ruff.toml", ".ruff.toml"]) {
        commands.insert(Check::Lint, project.command("ruff", " check ."));
    } else if project.uses("flake8", &[".flake8"]) {
        commands.insert(Check::Lint, project.command("flake8", ""));
    }
    commands
}

struct Python<'a> {
    root: Root<'a>,
    pyproject: Value,
}

impl Python<'_> {
    fn uses(&self, tool: &str, its_files: &[&str]) -> bool {
        self.root.has_any(its_files)
            || self.pyproject["tool"].get(tool).is_some()
            || self.has_section(tool)
            || self.depends_on(tool)
    }

    fn has_section(&self, name: &str) -> bool {
        let headers = [format!("[{name}]"), format!("[tool:{name}]")];
        let mut texts = ["setup.cfg", "tox.ini"].into_iter().filter_map(|file| self.root.text(file));
        texts.any(|text| text.lines().any(|line| headers.iter().any(|header| line.starts_with(header))))
    }

    fn depends_on(&self, tool: &str) -> bool {
        let tables = [
            "/project/dependencies",
            "/project/optional-dependencies",
            "/dependency-groups",
            "/tool/uv/dev-dependencies",
            "/tool/pdm/dev-dependencies",
            "/tool/poetry/dependencies",
            "/tool/poetry/dev-dependencies",
            "/tool/poetry/group",
        ];
        let mut texts = REQUIREMENTS.into_iter().filter_map(|file| self.root.text(file));
        tables.into_iter().filter_map(|table| self.pyproject.pointer(table)).any(|table| lists(table, tool))
            || texts.any(|text| text.lines().any(|line| requires(line, tool)))
    }

    /// In the project's own environment.
    fn command(&self, tool: &str, arguments: &str) -> String {
        let locked = MANAGERS.into_iter().find(|(_, lock)| self.root.has(lock));
        let configured = MANAGERS.into_iter().find(|(name, _)| self.pyproject["tool"].get(name).is_some());
        let Some((manager, _)) = locked.or(configured) else { return format!("{tool}{arguments}") };
        // uv installs an extra only when it is asked to.
        let extras = &self.pyproject["project"]["optional-dependencies"];
        match USUAL_EXTRAS.into_iter().find(|extra| lists(&extras[*extra], tool)) {
            Some(extra) if manager == "uv" => format!("uv run --extra {extra} {tool}{arguments}"),
            _ => format!("{manager} run {tool}{arguments}"),
        }
    }
}

/// Among requirements or, as Poetry has them, among keys.
fn lists(dependencies: &Value, tool: &str) -> bool {
    match dependencies {
        Value::String(requirement) => requires(requirement, tool),
        Value::Array(items) => items.iter().any(|item| lists(item, tool)),
        Value::Object(table) => table.iter().any(|(name, value)| name == tool || lists(value, tool)),
        _ => false,
    }
}

/// `pytest>=8` does, and so does a plugin such as `pytest-cov`.
fn requires(requirement: &str, tool: &str) -> bool {
    let name = requirement.trim().split(|letter: char| !letter.is_ascii_alphanumeric()).next();
    name.is_some_and(|name| name.eq_ignore_ascii_case(tool))
}
