//! The commits that an agent's commands make, the metrics, and renumbering after a merge.

use super::*;
use crate::model::fields;

fn building_in_git() -> OpenCode {
    let opencode = OpenCode::building();
    for line in ["init", "add --all", "commit -m Start"] {
        opencode.files.git(line);
    }
    opencode
}

/// Gives the commit that HEAD is at afterwards.
fn git(opencode: &mut OpenCode, line: &str, exit: i64) -> String {
    let run = |opencode: &mut OpenCode| json!({"output": opencode.files.git(line), "exit": exit});
    opencode.call("bash", json!({"command": format!("git {line}")}), run).unwrap();
    opencode.files.git("rev-parse HEAD")
}

fn close_task(opencode: &mut OpenCode) -> Vec<String> {
    opencode.tool("task-manager", json!({"taskId": "TASK-001", "status": "done"})).unwrap();
    fields::list(&opencode.files.project().task_files(&opencode.task("1")).brief.unwrap(), "commits")
}

fn commits(opencode: &OpenCode) -> Vec<String> {
    opencode.files.project().code_of(&opencode.task("1")).commits.into_iter().map(|commit| commit.hash).collect()
}

#[test]
fn a_commit_leaves_the_tree_clean_and_reaches_the_brief_at_closing() {
    let mut opencode = building_in_git();
    // As in `git commit && git push`, where only the push fails.
    let first = git(&mut opencode, "commit --allow-empty -m One", 1);
    assert_eq!((opencode.files.git("status --porcelain"), commits(&opencode)), (String::new(), vec![first.clone()]));
    git(&mut opencode, "commit --allow-empty -m Two", 0);
    let amended = git(&mut opencode, "commit --allow-empty --amend -m Three", 0);
    assert_eq!(close_task(&mut opencode), [first, amended]);
}

#[test]
fn what_others_committed_is_not_the_agents() {
    let mut opencode = building_in_git();
    for line in ["switch -c side", "commit --allow-empty -m Theirs", "switch -"] {
        opencode.files.git(line);
    }
    git(&mut opencode, "merge side", 0);
    git(&mut opencode, "log --grep commit", 0);
    opencode
        .call(
            "bash",
            json!({"command": "npm test"}),
            |opencode| json!({"output": opencode.files.git("commit --allow-empty -m Mine"), "exit": 0}),
        )
        .unwrap();
    assert_eq!(close_task(&mut opencode), [""; 0]);
}

#[test]
fn a_rebased_commit_is_listed_by_its_new_hash() {
    let mut opencode = building_in_git();
    opencode.files.git("branch side");
    let old = git(&mut opencode, "commit --allow-empty -m Mine", 0);
    for line in ["switch side", "commit --allow-empty -m Theirs", "switch -", "rebase side"] {
        opencode.files.git(line);
    }
    let new = opencode.files.git("rev-parse HEAD");
    assert!(new != old && close_task(&mut opencode) == [new]);
}

#[test]
fn the_commit_that_carries_the_closing_is_the_tasks_last() {
    let mut opencode = building_in_git();
    close_task(&mut opencode);
    opencode.files.git("add --all");
    let closing = git(&mut opencode, "commit --all -m Finish", 0);
    git(&mut opencode, "commit --allow-empty -m Unrelated", 0);
    assert_eq!((commits(&opencode), opencode.files.git("status --porcelain")), (vec![closing], String::new()));
}

#[test]
fn calls_and_decisions_are_counted_unless_the_log_is_off() {
    let mut opencode = OpenCode::building();
    for exit in [0, 1, 0] {
        opencode.shell("make", exit);
    }
    opencode.set("enable_log", "false");
    opencode.shell("make", 1);
    let stats = opencode.files.stats(None);
    assert_eq!((stats.tools[0].tool.as_str(), stats.tools[0].calls, stats.tools[0].failures), ("bash", 3, 1));
    assert_eq!((stats.approval.0.len(), stats.days[0].opened), (1, 1));
}

#[test]
fn a_commit_by_a_script_is_the_agents() {
    let mut opencode = building_in_git();
    let run =
        |opencode: &mut OpenCode| json!({"output": opencode.files.git("commit --allow-empty -m Release"), "exit": 0});
    opencode.call("bash", json!({"command": "sh release.sh"}), run).unwrap();
    assert_eq!(commits(&opencode), [opencode.files.git("rev-parse HEAD")]);
}

#[test]
fn a_session_hears_once_that_its_task_was_renumbered() {
    let mut opencode = OpenCode::building();
    opencode.files.replace("task-backlog.yaml", "id: TASK-001", "id: TASK-002");
    opencode.files.project().follow_renumbering("TASK-001", "TASK-002").unwrap();
    assert_contains(opencode.shell("ls", 0), "what you know as TASK-001 is TASK-002");
    assert_eq!(opencode.shell("ls", 0), None);
    assert_eq!(opencode.audit().last().unwrap()["task"], "TASK-002");
}
