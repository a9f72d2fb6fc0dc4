use std::fs;

use super::*;
use crate::store::names::FOLDER;

type Files<'a> = &'a [(&'a str, &'a str)];

const SCRIPTS: (&str, &str) = ("package.json", r#"{"scripts": {"test": "jest", "lint": "eslint .", "build": "tsc"}}"#);
const CRATE: (&str, &str) = ("Cargo.toml", "# [workspace]\n[package]\nname = \"a\"\n");

fn folder(files: Files<'_>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join(FOLDER)).unwrap();
    for (file, text) in files {
        fs::write(folder.path().join(file), text).unwrap();
    }
    folder
}

fn suggested(folder: &tempfile::TempDir) -> Vec<String> {
    suggested_commands(&Store::at(&folder.path().canonicalize().unwrap())).into_values().collect()
}

/// Also as Windows saves each file.
fn assert_suggests(cases: &[(Files<'_>, &[&str])]) {
    for (files, commands) in cases {
        let folder = folder(files);
        assert_eq!(suggested(&folder), *commands, "{files:?}");
        for (file, text) in *files {
            fs::write(folder.path().join(file), format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
        }
        assert_eq!(suggested(&folder), *commands, "with a BOM and CRLF: {files:?}");
    }
}

#[test]
fn scripts_are_run_by_the_projects_package_manager() {
    let package = |text| ("package.json", text);
    assert_suggests(&[
        (&[SCRIPTS], &["npm test", "npm run lint", "npm run build"]),
        (&[SCRIPTS, ("pnpm-lock.yaml", "")], &["pnpm test", "pnpm run lint", "pnpm run build"]),
        (&[SCRIPTS, ("bun.lock", "")], &["bun run test", "bun run lint", "bun run build"]),
        (&[package(r#"{"packageManager": "yarn@4", "scripts": {"test": "ava"}}"#), ("bun.lock", "")], &["yarn test"]),
        (&[package(r#"{"packageManager": "rm -r@1", "scripts": {"test": "echo go && ava"}}"#)], &["npm test"]),
        (&[package(r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1", "lint": ""}}"#)], &[]),
        (&[package(r#"{"scripts": {"test": "vitest", "lint": "eslint --fix"}}"#)], &["npm test -- --run"]),
        (&[package(r#"{"scripts": {"test": "jest --watch", "test:ci": "jest"}}"#)], &["npm run test:ci"]),
    ]);
}

#[test]
fn python_tools_need_settings_or_a_dependency() {
    let pyproject = |text| ("pyproject.toml", text);
    assert_suggests(&[
        (&[pyproject("[project]\nname = 'pytest'\n# [tool.ruff]\n")], &[]),
        (&[pyproject("[tool.pytest.ini_options]\n[tool.ruff.lint]\n")], &["pytest", "ruff check ."]),
        (&[pyproject("[dependency-groups]\ndev = [\n'pytest>=8', # ruff\n]"), ("uv.lock", "")], &["uv run pytest"]),
        (
            &[pyproject("[project.optional-dependencies]\ntest = ['pytest']\n[tool.uv]")],
            &["uv run --extra test pytest"],
        ),
        (&[pyproject("[tool.poetry.group.dev.dependencies]\npytest = '^8'\n")], &["poetry run pytest"]),
        (&[("setup.cfg", "[tool:pytest]\n[flake8]\n")], &["pytest", "flake8"]),
        (&[("tox.ini", "[testenv]\n; [pytest]\n")], &["tox"]),
        (&[("pytest.ini", "")], &["pytest"]),
        (&[("requirements.txt", "# pytest\nruffle\n"), ("manage.py", "")], &["python manage.py test"]),
    ]);
}

#[test]
fn each_language_counts_unless_a_target_speaks_for_all() {
    let workspace = ["cargo test --workspace", "cargo clippy --workspace --all-targets", "cargo build --workspace"];
    assert_suggests(&[
        (&[("Cargo.toml", "[workspace.package]\n")], &workspace),
        (&[("go.mod", "module a\n"), (".golangci.yml", "")], &["go test ./...", "golangci-lint run", "go build ./..."]),
        (&[("pom.xml", ""), ("mvnw", "")], &["./mvnw test", "./mvnw compile"]),
        (&[("build.gradle.kts", "")], &["gradle test", "gradle assemble"]),
        (
            &[CRATE, SCRIPTS, ("Makefile", "build lint: a\n"), ("justfile", "@lint *args:\n  x\n")],
            &["cargo test && npm test", "just lint", "make build"],
        ),
    ]);
}

#[test]
fn only_a_target_that_would_run_is_suggested() {
    assert_suggests(&[
        (&[("Makefile", ".PHONY: test\n# lint: a\nbuild := b\nX = test: c\nall:\n\ttest: d\nlint-fix:\n")], &[]),
        (&[("Makefile", ".PHONY: a \\\n\ttest\ntest:\nbuild:\n"), ("test", ""), ("build", "")], &["make test"]),
        (&[("justfile", "test name:\nlint := 'a'\nbuild mode='a b': lint\n")], &["just build"]),
    ]);
}

#[test]
fn a_manifest_that_cannot_be_read_hides_no_other() {
    let huge = format!("{}{}", SCRIPTS.1, " ".repeat(MAX_MANIFEST_BYTES as usize));
    let deep = "[".repeat(100_000);
    for text in ["", "{", "[]", r#"{"scripts": ["test"]}"#, "\0\u{fffd}", &huge, &deep, &format!("a = {deep}")] {
        let folder =
            folder(&[("package.json", text), ("Cargo.toml", text), ("pyproject.toml", text), ("pytest.ini", "")]);
        fs::create_dir(folder.path().join("Makefile")).unwrap();
        assert_eq!(suggested(&folder), ["pytest"], "{text:.40}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_not_followed_out_of_the_project() {
    let elsewhere = folder(&[SCRIPTS]);
    let project = folder(&[("rules.mk", "lint:\n")]);
    let link = |end: &std::path::Path, name| std::os::unix::fs::symlink(end, project.path().join(name)).unwrap();
    link(&elsewhere.path().join("package.json"), "package.json");
    link("rules.mk".as_ref(), "Makefile");
    link("go.mod".as_ref(), "go.mod");
    assert_eq!(suggested(&project), ["make lint"]);
}
