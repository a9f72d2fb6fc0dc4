//! What may be said of a task's checks.

use serde_json::json;

use super::{OpenCode, assert_contains};
use crate::model::task::checks::Check;
use crate::model::task::results::Standing;
use crate::project::inbox::Kind;

fn tests(opencode: &OpenCode) -> Option<Standing> {
    Some(opencode.evidence().checks.get(&Check::Tests)?.standing)
}

fn with_test_command(command: &str) -> OpenCode {
    let opencode = OpenCode::at_work();
    opencode.files.append("config.yaml", &format!("test_command: {command}\n"));
    opencode
}

#[test]
fn a_result_is_current_only_while_the_code_is_unchanged() {
    let mut opencode = OpenCode::in_repository();
    opencode.tool("task-manager", json!({"title": "Count", "status": "in_progress"})).unwrap();
    opencode.run("echo 21 >> src/a.py");
    opencode.shell("pytest", 0);
    assert_eq!((tests(&opencode), opencode.inbox()[0].0), (Some(Standing::Passed), Kind::Finished));
    opencode.run("sed -i s/^2$/two/ src/a.py");
    assert_eq!((tests(&opencode), opencode.inbox()), (Some(Standing::Outdated), vec![]));
    assert_contains(opencode.idle(), "Not run since your last edit");
    opencode.run("sed -i s/^two$/2/ src/a.py");
    assert_eq!(tests(&opencode), Some(Standing::Passed));
    opencode.by_hand("git commit -qm same src");
    assert_eq!(tests(&opencode), Some(Standing::Passed));
    opencode.by_hand("git checkout -q HEAD~1 -- src");
    assert_eq!(tests(&opencode), Some(Standing::Outdated));
}

#[test]
fn the_projects_check_is_refused_with_a_variable_that_narrows_it() {
    let mut opencode = with_test_command("pytest");
    let mut call = |command: &str| opencode.call("bash", json!({"command": command}), |_| json!({"exit": 0}));
    for command in [
        "PYTEST_ADDOPTS='-k a' meridian-tui check",
        "env PYTEST_ADDOPTS=--lf meridian-tui --json check 1 | tail",
        "export PYTEST_ADDOPTS=--lf && meridian-tui check",
    ] {
        assert_contains(call(command).unwrap_err(), "PYTEST_ADDOPTS could make a part");
    }
    for command in [
        "CI=1 meridian-tui check",
        "PYTEST_ADDOPTS=--lf pytest && meridian-tui check",
        "git commit -m 'SKIP=a meridian-tui check'",
    ] {
        assert!(call(command).is_ok(), "{command}");
    }
}

#[test]
fn no_other_command_overrules_a_failure() {
    let mut opencode = OpenCode::at_work();
    opencode.shell("pytest", 1);
    for other in [
        "python -m pip install pytest",
        "pytest tests/test_a.py -q",
        "npm ls jest",
        "cargo test --lib",
        "go test ./pkg/util",
        "cd src && pytest",
        "python -m pytest",
    ] {
        opencode.shell(other, 0);
        assert_eq!(tests(&opencode), Some(Standing::Failed), "{other}");
    }
    opencode.run("echo 21 >> src/a.py");
    opencode.shell("pytest tests/test_a.py -q", 0);
    assert!(opencode.evidence().checks[&Check::Tests].has_failed());
    opencode.shell(&format!("cd {} && pytest 2>&1", opencode.files.root().display()), 0);
    assert_eq!(tests(&opencode), Some(Standing::Passed));
}

#[test]
fn only_a_whole_check_passes() {
    let mut opencode = OpenCode::at_work();
    opencode.call("bash", json!({"command": "pytest", "workdir": "src"}), |_| json!({"exit": 0})).unwrap();
    assert_eq!(tests(&opencode), Some(Standing::Partial));

    let mut opencode = with_test_command("./verify");
    opencode.shell("pytest", 0);
    assert_eq!(tests(&opencode), Some(Standing::Partial));
    assert_contains(opencode.shell("pytest | tail -5", 0), "Run `meridian-tui check`");
    assert_eq!(tests(&opencode), Some(Standing::Unclear));
    opencode.shell("pytest tests/typo.py", 4);
    opencode.shell("ruff check . && ./verify", 0);
    assert_eq!(tests(&opencode), Some(Standing::Passed));
}

#[test]
fn a_command_that_never_ran_or_never_ended_has_not_failed() {
    let mut opencode = OpenCode::at_work();
    opencode.call("bash", json!({"command": "pytest"}), |_| json!({"error": "The user rejected it"})).unwrap();
    assert_eq!(tests(&opencode), None);
    opencode.call("bash", json!({"command": "pytest"}), |_| json!({"exit": null})).unwrap();
    assert_eq!(tests(&opencode), Some(Standing::Unclear));
}

#[test]
fn a_check_speaks_for_the_code_that_it_ran_on() {
    let mut opencode = OpenCode::at_work();
    let mut run = |command: &str, effect: &str| {
        opencode.call_doing("bash", json!({"command": command}), effect);
        tests(&opencode).unwrap()
    };
    assert_eq!(run("sed -i x src/a.py && pytest", "echo 21 >> src/a.py"), Standing::Passed);
    assert_eq!(run("pytest && sed -i x src/a.py", "echo 22 >> src/a.py"), Standing::Outdated);
    assert_eq!(run("pytest", "echo 23 >> src/a.py"), Standing::Outdated);
    // What checks leave behind outdates neither them nor each other.
    assert_eq!(run("pytest", "echo 1 > report.xml"), Standing::Passed);
    assert_eq!(run("pytest", "echo 2 > report.xml"), Standing::Passed);
    assert_eq!(run("ruff check .", "echo 1 > lint.cache"), Standing::Passed);
    assert_eq!(run("pytest", "echo 1 > test_new.py"), Standing::Outdated);
    assert_eq!(run("pytest && git add -A && git commit -m done", "true"), Standing::Passed);
}

#[test]
fn a_pass_on_stashed_code_overrules_nothing() {
    let mut opencode = with_test_command("pytest");
    opencode.run("echo 21 >> src/a.py");
    opencode.shell("pytest", 1);
    opencode.shell("git stash && pytest && git stash pop", 0);
    assert_eq!(tests(&opencode), Some(Standing::Failed));
    opencode.run("git stash -- src");
    opencode.shell("pytest", 0);
    opencode.run("git stash pop");
    assert_eq!(tests(&opencode), Some(Standing::Failed));
}

#[test]
fn the_results_that_the_first_release_stored_open() {
    let stored = r#"{"files":["a.ts"],"runs":{"tests":{"outcome":"passed","command":"npm test","at":"2026-03-12T16:00:00Z"}},"commits":[]}"#;
    let opencode = OpenCode::building();
    opencode.files.write(".state/evidence/TASK-001.json", stored);
    assert!(opencode.files.project().task_files(&opencode.task("1")).evidence().has_passed());

    // In git, nothing says which code they ran on.
    let opencode = OpenCode::at_work();
    opencode.files.write(".state/evidence/TASK-001.json", stored);
    assert_eq!(tests(&opencode), Some(Standing::Outdated));
}
