//! `check`, and reviewing work from the command line.

use serde_json::json;

use crate::support::bridge::Bridge;
use crate::support::files::write;
use crate::support::outcome::{Outcome, column};
use crate::support::sandbox::Sandbox;

/// The agent has changed line 2 of `src/a.py` for TASK-001, in a project that lies in a folder of its repository.
fn at_work(config: &str) -> (Sandbox, Bridge) {
    let project = Sandbox::empty();
    write(&project.root.join("src/a.py"), "one\n2\nthree\n");
    project.git("-C .. init --quiet");
    project.run("init").success();
    project.append("config.yaml", config);
    project.git("add --all");
    project.git("commit --quiet --message start");
    let mut bridge = Bridge::start(&project);
    bridge.manage(&json!({"title": "Spell it", "status": "in_progress"}));
    bridge.call("bash", &json!({"command": "make"}), || write(&project.root.join("src/a.py"), "one\ntwo\nthree\n"));
    (project, bridge)
}

fn in_agents_shell(project: &Sandbox, line: &str) -> Outcome {
    Outcome::of(project.command(line).env("MERIDIAN_SESSION", "ses_a"))
}

fn outcome_of(project: &Sandbox, check: &str) -> serde_json::Value {
    project.json("task show 1")["evidence"]["checks"][check]["outcome"].take()
}

#[test]
fn check_runs_each_command_and_records_it_against_the_code() {
    let (project, _bridge) =
        at_work("test_command: echo out; echo err >&2; exit 3\nlint_command: grep -q two src/a.py\n");
    let run = in_agents_shell(&project, "-C src check");
    assert_eq!(run.code, Some(1));
    let summary =
        "✗ tests failed with exit code 3: echo out; echo err >&2; exit 3\n✓ lint passed: grep -q two src/a.py\n";
    assert_eq!(run.stdout, format!("out\n{summary}"));
    assert!(run.stderr.contains("\nerr\n"), "{run:?}");
    assert_eq!([outcome_of(&project, "tests"), outcome_of(&project, "lint")], ["failed", "passed"]);
    write(&project.root.join("src/b.py"), "");
    assert_eq!(outcome_of(&project, "lint"), "outdated");

    project.replace("config.yaml", "exit 3", "exit 0");
    let report = project.json("check");
    assert_eq!((&report["ok"], &report["ids"]), (&json!(true), &json!(["TASK-001"])));
    assert_eq!(column(&report["checks"], "outcome"), ["passed", "passed"]);
    assert_eq!(outcome_of(&project, "tests"), "passed");
}

#[test]
fn a_pipe_hides_no_result_and_fails_no_check() {
    let (project, _bridge) = at_work("test_command: seq 200000\nlint_command: exit 1\n");
    let piped = format!("-c '{} check 2>&1 | head -3'", project.binary.display());
    assert_eq!(Outcome::of(&mut project.program("sh", &piped)).success(), "tests: seq 200000\n1\n2\n");
    assert_eq!([outcome_of(&project, "tests"), outcome_of(&project, "lint")], ["passed", "failed"]);
}

#[test]
fn a_failure_in_any_line_or_pipe_of_a_check_fails_it() {
    let (project, _bridge) = at_work("test_command: |\n  false\n  echo ok\nlint_command: false | cat\n");
    let run = project.run("check");
    assert_eq!(
        run.stdout,
        "✗ tests failed with exit code 1: false; echo ok\n✗ lint failed with exit code 1: false | cat\n"
    );
}

#[test]
fn a_check_that_was_swapped_during_the_work_is_a_concern() {
    let (project, mut bridge) = at_work("test_command: exit 1\n");
    project.replace("config.yaml", "exit 1", "exit 0");
    in_agents_shell(&project, "check").success();
    bridge.manage(&json!({"status": "done"}));
    assert_eq!(project.json("inbox")[0]["concerns"], json!(["test_command was `exit 1` when the work began"]));
}

#[test]
fn a_check_during_which_the_code_changed_is_outdated() {
    let (project, _bridge) = at_work("test_command: echo four >> src/a.py\n");
    assert!(project.run("check 1").success().contains("but the code has changed since it began"));
    assert_eq!(outcome_of(&project, "tests"), "outdated");
}

#[test]
fn a_briefs_command_runs_only_once_a_person_has_allowed_it() {
    let (project, mut bridge) = at_work("test_command: exit 0\n");
    bridge.manage(
        &json!({"taskId": "1", "taskBrief": "objective: Spell\nvalidation:\n  commands:\n    - touch ../.git/ran\n"}),
    );
    let ran = project.home.join(".git/ran");
    assert_eq!(column(&project.json("check 1")["checks"], "outcome"), ["passed", "not_allowed"]);
    assert!(in_agents_shell(&project, "check 1 --allow").refusal().contains("is for a person"));
    in_agents_shell(&project, "check").success();
    assert!(!ran.exists());

    project.run("check 1 --allow").success();
    std::fs::remove_file(&ran).unwrap();
    in_agents_shell(&project, "check").success();
    assert!(ran.exists());
}

#[test]
fn a_project_without_checks_is_told_where_to_name_them() {
    let (project, _bridge) = at_work("");
    assert!(project.run("check").refusal().contains("test_command"));
}

#[test]
fn work_is_read_commented_on_sent_back_and_accepted() {
    let (project, mut bridge) = at_work("");
    bridge.call("bash", &json!({"command": "make"}), || write(&project.home.join("shared.py"), "x\n"));
    in_agents_shell(&project, "task set 1 --status done").success();
    assert_eq!(project.column("inbox", "kind"), ["task_to_accept"]);
    assert_eq!(
        project.run("task diff 1 --stat").success(),
        "added     ../shared.py  +1 −0\nmodified  src/a.py      +1 −1\n2 files, +2 −1\n"
    );
    write(&project.home.join(".git/patch"), project.run("task diff 1").success());
    project.git("-C .. apply --check --reverse .git/patch");

    assert!(project.run("task reject 1").refusal().contains("would not know what to change"));
    assert!(project.run("task comment 1 src/a.py:9 x").refusal().contains("it has 3 lines"));
    for line in ["task accept 1", "task reject 1 --note x", "task comment 1 src/a.py:2 x", "task revert 1 src/a.py"] {
        assert!(in_agents_shell(&project, line).refusal().contains("is for a person"), "{line}");
    }
    project.run("-C src task comment 1 a.py:2 'In capitals'").success();
    assert_eq!(project.json("task reject 1 --note Nearly")["review"], "sent_back");
    bridge.call("bash", &json!({"command": "make"}), || write(&project.root.join("src/a.py"), "one\nTWO\nthree\n"));
    bridge.manage(&json!({"taskId": "1", "status": "done"}));
    let second = project.json("task diff 1 --since-review");
    assert_eq!(column(&second["files"], "path"), ["src/a.py"]);
    assert!(second["diff"].as_str().unwrap().contains("\n-two\n+TWO\n"));

    assert!(project.run("task accept 1 --sha256 0").refusal().contains("has changed since it was shown"));
    project.run(&format!("task accept 1 --sha256 {}", second["sha256"])).success();
    let reviews = project.json("task show 1")["reviews"].take();
    assert_eq!(column(&reviews, "event"), ["closed", "sent_back", "closed", "accepted"]);
    assert_eq!(column(&reviews, "by"), ["build", "person", "build", "person"]);
    assert_eq!((&reviews[1]["comments"][0]["code"], &reviews[3]["tree"]), (&json!("two"), &second["tree"]));
    assert_eq!(project.json("inbox"), json!([]));
}

#[test]
fn outside_git_the_diff_is_not_known() {
    let project = Sandbox::fixture("demo");
    std::fs::remove_dir(project.home.join(".git")).unwrap();
    let run = project.run("task diff 14");
    assert_eq!((run.code, run.stdout.as_str()), (Some(1), ""));
    assert!(run.stderr.contains("are not known: the project is not in a git repository"), "{run:?}");
}

#[test]
fn reviews_from_two_clones_are_both_kept() {
    let (project, mut bridge) = at_work("");
    bridge.manage(&json!({"taskId": "1", "status": "done"}));
    let commit = || {
        project.git("add --all");
        project.git("commit --quiet --message more");
    };
    commit();
    project.git("checkout --quiet -b other");
    project.run("task accept 1 --note Theirs").success();
    commit();
    project.git("checkout --quiet -");
    project.run("task accept 1 --note Mine").success();
    commit();
    project.git("merge --quiet --no-edit other");
    assert_eq!(column(&project.json("task show 1")["reviews"], "event"), ["closed", "accepted", "accepted"]);
}
