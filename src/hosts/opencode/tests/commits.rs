use super::*;
use crate::model::fields;

impl OpenCode {
    fn in_git() -> Self {
        let opencode = Self::building();
        ["init", "add --all", "commit -m Start"].iter().for_each(|line| _ = opencode.files.git(line));
        opencode
    }

    /// Gives the commit that HEAD is at afterwards.
    fn git(&mut self, line: &str, exit: i64) -> String {
        let run = |opencode: &mut Self| json!({"output": opencode.files.git(line), "exit": exit});
        self.call("bash", json!({"command": format!("git {line}")}), run).unwrap();
        self.files.git("rev-parse HEAD")
    }

    fn close_task(&mut self) -> Vec<String> {
        self.tool("task-manager", json!({"taskId": "TASK-001", "status": "done"})).unwrap();
        fields::list(&self.files.project().task_files(&self.task("1")).brief.unwrap(), "commits")
    }

    fn commits(&self) -> Vec<String> {
        self.files.project().code_of(&self.task("1")).commits.into_iter().map(|commit| commit.hash).collect()
    }
}

#[test]
fn a_commit_leaves_the_tree_clean_and_reaches_the_brief_at_closing() {
    let mut opencode = OpenCode::in_git();
    // As in `git commit && git push`, where only the push fails.
    let first = opencode.git("commit --allow-empty -m One", 1);
    assert_eq!((opencode.files.git("status --porcelain"), opencode.commits()), (String::new(), vec![first.clone()]));
    opencode.git("commit --allow-empty -m Two", 0);
    let amended = opencode.git("commit --allow-empty --amend -m Three", 0);
    assert_eq!(opencode.close_task(), [first, amended]);
}

#[test]
fn what_others_committed_is_not_the_agents() {
    let mut opencode = OpenCode::in_git();
    ["switch -c side", "commit --allow-empty -m Theirs", "switch -"]
        .iter()
        .for_each(|line| _ = opencode.files.git(line));
    opencode.git("merge side", 0);
    opencode.git("log --grep commit", 0);
    opencode
        .call(
            "bash",
            json!({"command": "npm test"}),
            |own| json!({"output": own.files.git("commit --allow-empty -m Mine"), "exit": 0}),
        )
        .unwrap();
    assert_eq!(opencode.close_task(), [""; 0]);
}

#[test]
fn a_rebased_commit_is_listed_by_its_new_hash() {
    let mut opencode = OpenCode::in_git();
    opencode.files.git("branch side");
    let old = opencode.git("commit --allow-empty -m Mine", 0);
    ["switch side", "commit --allow-empty -m Theirs", "switch -", "rebase side"]
        .iter()
        .for_each(|line| _ = opencode.files.git(line));
    let new = opencode.files.git("rev-parse HEAD");
    assert!(new != old && opencode.close_task() == [new]);
}

#[test]
fn the_commit_that_carries_the_closing_is_the_tasks_last() {
    let mut opencode = OpenCode::in_git();
    opencode.close_task();
    let closing = opencode.git("commit --all -m Finish", 0);
    opencode.git("commit --allow-empty -m Unrelated", 0);
    assert_eq!((opencode.commits(), opencode.files.git("status --porcelain")), (vec![closing], String::new()));
}

#[test]
fn calls_and_decisions_are_counted_unless_the_log_is_off() {
    let mut opencode = OpenCode::building();
    [0, 1, 0].into_iter().for_each(|exit| _ = opencode.shell("make", exit));
    opencode.set("enable_log", "false");
    opencode.shell("make", 1);
    let stats = opencode.files.stats(None);
    assert_eq!((stats.tools[0].tool.as_str(), stats.tools[0].calls, stats.tools[0].failures), ("bash", 3, 1));
    assert_eq!((stats.approval.0.len(), stats.days[0].opened), (1, 1));
}

#[test]
fn a_commit_by_a_script_is_the_agents() {
    let mut opencode = OpenCode::in_git();
    let run = |own: &mut OpenCode| json!({"output": own.files.git("commit --allow-empty -m Release"), "exit": 0});
    opencode.call("bash", json!({"command": "sh release.sh"}), run).unwrap();
    assert_eq!(opencode.commits(), [opencode.files.git("rev-parse HEAD")]);
}

#[test]
fn a_session_hears_once_that_its_task_was_renumbered() {
    let mut opencode = OpenCode::building();
    opencode.files.replace("task-backlog.yaml", "id: TASK-001", "id: TASK-002");
    opencode.files.project().follow_renumbering("TASK-001", "TASK-002").unwrap();
    holds(opencode.shell("ls", 0), "what you know as TASK-001 is TASK-002");
    lacks(opencode.shell("ls", 0), "TASK-001");
    assert_eq!(opencode.audit().last().unwrap()["task"], "TASK-002");
}
