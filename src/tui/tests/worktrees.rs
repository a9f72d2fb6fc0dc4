//! Sessions, plans and work in the repository's other worktrees, seen and decided from this one.

use std::fs;

use serde_json::json;

use crate::hosts::opencode::tests::OpenCode;
use crate::model::plan::PlanState;
use crate::model::task::{Status, Task};
use crate::project::Stale;
use crate::testing::Sandbox;
use crate::tui::runtime::loader::Loader;
use crate::tui::tests::Dashboard;

const BACKLOG: &str = "tasks:
- {id: TASK-001, title: Limit login attempts, status: todo}
- {id: TASK-002, title: Export invoices, status: todo}
";
pub const PLAN: &str = "# Limit\n\n- [ ] Count tries in `limit.py`\n";

pub fn repository() -> Sandbox {
    let main = Sandbox::new(&[("task-backlog.yaml", BACKLOG), (".gitignore", "audit.jsonl\nmetrics.jsonl\n")]);
    fs::write(main.root().join("limit.py"), "TRIES = 0\n").unwrap();
    main.git("init -q -b main");
    commit(&main);
    main
}

pub fn commit(files: &Sandbox) {
    files.git("add .");
    files.git("commit -qm work");
}

pub fn worktree(main: &Sandbox, branch: &str) -> Sandbox {
    let linked = Sandbox::new(&[]);
    fs::remove_dir(linked.path("")).unwrap();
    main.git(&format!("worktree add -q -b {branch} '{}'", linked.root().display()));
    linked
}

pub fn agent_in(files: &Sandbox, session: &'static str, topic: &str) -> OpenCode {
    let mut agent = OpenCode::beside(files);
    agent.session = session;
    agent.prompt(topic);
    agent
}

pub fn submit(agent: &mut OpenCode, plan: &str) {
    agent.tool("task-manager", json!({"taskId": "1", "planContent": plan})).unwrap();
}

pub fn edit_by_command(agent: &mut OpenCode) {
    let call = json!({"call": "edit", "tool": "bash", "args": {"command": "./edit"}, "exit": 0});
    assert!(agent.send("before", call.clone())["refuse"].is_null());
    fs::write(agent.files.root().join("limit.py"), "TRIES = 5\n").unwrap();
    agent.send("after", call);
}

/// Starts TASK-001, changes its file and closes it.
pub fn finish(agent: &mut OpenCode) {
    agent.tool("task-manager", json!({"taskId": "1", "status": "in_progress"})).unwrap();
    edit_by_command(agent);
    agent.tool("task-manager", json!({"status": "done"})).unwrap();
    agent.send("rest", json!({}));
}

pub fn first_task(files: &Sandbox) -> Task {
    files.project().tasks().backlog().tasks[0].clone()
}

impl Dashboard {
    /// The branch of each item that counts, by which this worktree's is `main`.
    pub(super) fn inbox_branches(&mut self) -> Vec<String> {
        let data = &self.reload().app.shared.data;
        let mut items = data.overview.inbox.items(&[], data.memories(), false);
        items.retain(|item| item.counts());
        items.iter().map(|item| item.worktree().map_or("main".to_owned(), |worktree| worktree.name())).collect()
    }
}

#[test]
fn four_sessions_are_told_apart_at_sixty_columns() {
    let main = repository();
    let [login, export, docs] = ["login", "feature/export-invoices", "docs"].map(|branch| worktree(&main, branch));
    let mut held = agent_in(&login, "ses_1", "Limit the login attempts for each address");
    submit(&mut held, PLAN);
    let others = [
        agent_in(&export, "ses_2", "Export invoices as CSV"),
        agent_in(&docs, "ses_3", "Proofread the manual"),
        agent_in(&main, "ses_4", "Why is CI slow?"),
    ];
    let mut dashboard = Dashboard::open(main, 60, 40);
    let screen = dashboard.screen();
    let header: Vec<&str> = screen.lines().skip(1).take(4).collect();
    assert!(header[0].starts_with(" ■ @login") && header[0].ends_with("held by TASK-001"), "{screen}");
    for (branch, topic) in [("@export-invoic", "Export invoices"), ("@docs", "Proofread"), ("@main", "Why is CI")] {
        assert!(header.iter().any(|row| row.contains(branch) && row.contains(topic)), "{screen}");
    }
    drop(others);
    dashboard.reload().lacks("@docs").shows("@login");
}

#[test]
fn the_first_frame_leaves_them_out_and_only_a_later_hold_rings() {
    let main = repository();
    let [login, export] = ["login", "export"].map(|branch| worktree(&main, branch));
    let mut early = agent_in(&login, "ses_1", "Limit logins");
    submit(&mut early, PLAN);
    let first = Loader::new(main.project()).load_first(Stale::ALL).overview.unwrap();
    assert!(first.is_partial && first.running.is_empty());

    let mut dashboard = Dashboard::open(main, 60, 40);
    let mut late = agent_in(&export, "ses_2", "Export");
    late.tool("task-manager", json!({"taskId": "2", "planContent": "- [ ] Write CSV"})).unwrap();
    assert_eq!(dashboard.reload().alerts, ["build in export waits for you: TASK-002 Export invoices"]);
}

#[test]
fn a_plan_is_reviewed_decided_and_undone_in_its_own_worktree() {
    let main = repository();
    let login = worktree(&main, "login");
    let mut agent = agent_in(&login, "ses_1", "Limit logins");
    submit(&mut agent, PLAN);
    let mut dashboard = Dashboard::open(main.clone(), 60, 40);
    dashboard.press("n").write("An older change").press("enter");
    let before = main.content();

    dashboard.press("5").shows("@login").shows("Count tries").press("enter").shows("@login TASK-001");
    dashboard.press("c").write("Name the window").press("enter R enter").shows("with 1 comment, in login");
    assert!(agent.wake().unwrap().contains("Name the window"));
    submit(&mut agent, "- [ ] Count tries in a minute");
    dashboard.reload().press("5 a").shows("Approved and froze the plan of TASK-001, in login");
    assert_eq!(first_task(&login).plan.state, PlanState::Approved);

    dashboard.press("u").shows("Undid: Approved").shows("held by TASK-001");
    assert_eq!(first_task(&login).plan.state, PlanState::Submitted);
    // The step is on record, so another dashboard can go on from it.
    Dashboard::open(main.clone(), 60, 40).press("ctrl-r").shows("Redid: Approved");
    assert!(agent.wake().unwrap().contains("approved"));
    main.assert_content(&before);
}

#[test]
fn the_editor_changes_that_worktrees_plan() {
    let main = repository();
    let login = worktree(&main, "login");
    submit(&mut agent_in(&login, "ses_1", "Limit logins"), PLAN);
    let mut dashboard = Dashboard::open(main.clone(), 60, 40);
    let before = main.content();
    dashboard.editor = Box::new(|draft| Ok(fs::write(draft, fs::read_to_string(draft)? + "- [ ] Test it\n")?));
    dashboard.press("5 e").shows("Test it");
    assert!(login.read("tasks/TASK-001/TASK-001-plan.md").ends_with("Test it\n"));
    main.assert_content(&before);
    dashboard.press("u");
    assert!(!login.read("tasks/TASK-001/TASK-001-plan.md").contains("Test it"));
}

#[test]
fn work_is_read_checked_and_sent_back_in_its_own_worktree() {
    let main = repository();
    let login = worktree(&main, "login");
    login.write("config.yaml", "test_command: grep 'TRIES = 5' limit.py\n");
    let mut agent = agent_in(&login, "ses_1", "Limit logins");
    finish(&mut agent);
    let mut dashboard = Dashboard::open(main.clone(), 100, 40);
    dashboard.press("5 B").await_checks("They come from login").press("y").await_checks("✓ tests passed");
    dashboard.shows("Checks for TASK-001 in login").press("esc enter").shows("TRIES = 5");
    dashboard.press("R").write("Make it ten").press("enter").shows("Sent back TASK-001, in login");
    assert!(agent.wake().unwrap().contains("Make it ten"));
    assert_eq!((first_task(&main).status, first_task(&login).status), (Status::Todo, Status::InProgress));
}

#[test]
fn a_blocked_agent_gets_its_reply_and_its_memory_is_kept_there() {
    let main = repository();
    let login = worktree(&main, "login");
    let mut agent = agent_in(&login, "ses_1", "Limit logins");
    agent.tool("task-manager", json!({"taskId": "1", "status": "in_progress"})).unwrap();
    agent.tool("memory_add", json!({"title": "Proxy", "content": "The proxy hides addresses"})).unwrap();
    agent.tool("task-manager", json!({"status": "blocked", "contextContent": "Which window?"})).unwrap();
    let mut dashboard = Dashboard::open(main.clone(), 60, 40);
    dashboard.press("5").shows("Which window?").press("a").write("A minute").press("enter");
    assert!(agent.wake().unwrap().contains("A minute"));
    dashboard.shows("The proxy hides addresses").press("Y");
    assert!(dashboard.clipboard.contains("The proxy hides addresses"));
    dashboard.press("a");
    assert!(login.project().memories().memories().all[0].is_reviewed());
    assert!(main.project().memories().memories().all.is_empty());
}

#[test]
fn changes_past_a_hold_are_taken_back_in_that_worktree() {
    let main = repository();
    let login = worktree(&main, "login");
    let mut agent = agent_in(&login, "ses_1", "Limit logins");
    submit(&mut agent, PLAN);
    edit_by_command(&mut agent);
    let code = || [&main, &login].map(|files| fs::read_to_string(files.root().join("limit.py")).unwrap());
    let mut dashboard = Dashboard::open(main.clone(), 100, 40);
    dashboard.press("5 j").shows("while held @login").press("enter").shows("TRIES = 5").press("esc a");
    assert_eq!(code(), ["TRIES = 0\n"; 2]);
    dashboard.press("u");
    assert_eq!(code(), ["TRIES = 0\n", "TRIES = 5\n"]);
}

#[test]
fn a_prompt_there_rings_and_can_be_put_off() {
    let main = repository();
    let login = worktree(&main, "login");
    let mut agent = agent_in(&login, "ses_1", "Limit logins");
    let mut dashboard = Dashboard::open(main, 100, 40);
    let prompt = json!({"id": "per_1", "kind": "permission", "permission": "bash", "patterns": ["make deploy"]});
    agent.send("asking", json!({"prompts": [prompt]}));
    assert_eq!(dashboard.inbox_branches(), ["login"]);
    assert_eq!(dashboard.alerts, ["build in login waits for you: Allow bash: make deploy"]);
    assert!(dashboard.press("5").shows("@login · just now · Limit logins").press("Z").inbox_branches().is_empty());
    assert_eq!(dashboard.press("u").inbox_branches(), ["login"]);
}

#[test]
fn a_task_is_sent_to_another_worktree_only_if_that_has_it() {
    let main = repository();
    let login = worktree(&main, "login");
    let mut agent = agent_in(&login, "ses_1", "Limit logins");
    let mut dashboard = Dashboard::open(main.clone(), 200, 40);
    dashboard.press("n").write("Only here").press("enter w").shows("TASK-003 is not in login yet");
    dashboard.shows("git merge main");
    assert_eq!(agent.wake(), None);
    dashboard.jump("TASK-002").press("w").shows("Sent TASK-002 to the agent, in login").press("u");
    assert_eq!(agent.wake(), None);
    dashboard.press("w");
    assert!(agent.wake().unwrap().contains("TASK-002"));
    assert_eq!(main.project().sent_tasks().all(), []);
}

#[test]
fn the_context_of_another_worktrees_session_comes_from_its_files() {
    let main = repository();
    let login = worktree(&main, "login");
    login.write("memory.jsonl", r#"{"id":"mem-0001","summary":"Known on this branch alone"}"#);
    let _agent = agent_in(&login, "ses_1", "Hello");
    let mut dashboard = Dashboard::open(main.clone(), 100, 50);
    dashboard.press("6").shows("for @login Hello").shows("Known on this branch alone").press("G P");
    assert!(login.project().memories().memories().all[0].pinned);
    dashboard.press("v").shows("for a new session").lacks("Known on this branch alone");
}

#[cfg(unix)]
#[test]
fn worktrees_that_share_a_folder_show_it_once_and_keep_their_branches() {
    let main = Sandbox::new(&[("task-backlog.yaml", BACKLOG)]);
    fs::write(main.root().join(".gitignore"), ".meridian\n").unwrap();
    main.git("init -q -b main");
    commit(&main);
    let login = worktree(&main, "login");
    std::os::unix::fs::symlink(main.path(""), login.root().join(".meridian")).unwrap();
    let mut agent = agent_in(&login, "ses_1", "Limit logins");
    submit(&mut agent, PLAN);
    let mut dashboard = Dashboard::open(main, 60, 40);
    assert_eq!(dashboard.inbox_branches(), ["login"]);
    assert_eq!(dashboard.app.shared.data.overview.running.len(), 1);
    dashboard.shows("■ @login").press("5 a");
    assert!(agent.wake().unwrap().contains("approved"));
}

#[test]
fn a_broken_or_removed_worktree_hides_nothing_else() {
    let main = repository();
    let [login, broken, gone] = ["login", "broken", "gone"].map(|branch| worktree(&main, branch));
    submit(&mut agent_in(&login, "ses_1", "Limit logins"), PLAN);
    broken.append("task-backlog.yaml", "- {id: [\n");
    fs::remove_dir_all(gone.root()).unwrap();
    let mut dashboard = Dashboard::open(main.clone(), 100, 40);
    assert_eq!(dashboard.inbox_branches(), ["broken", "login"]);

    dashboard.press("5 j a u enter").shows("@login TASK-001");
    main.git(&format!("worktree remove --force '{}'", login.root().display()));
    dashboard.reload().shows("the worktree of login is gone").lacks("@login");
    dashboard.press("ctrl-r").shows("is gone").press("s").shows("Skipped");
}

#[test]
fn the_sidebar_counts_every_worktree_and_looking_changes_nothing() {
    let main = repository();
    let login = worktree(&main, "login");
    let mut here = agent_in(&main, "ses_1", "Hello");
    let inbox_line = |agent: &mut OpenCode| agent.send("panel", json!({}))["lines"].to_string();
    assert!(inbox_line(&mut here).contains("Inbox empty"));
    submit(&mut agent_in(&login, "ses_2", "Limit logins"), PLAN);
    commit(&login);
    assert!(inbox_line(&mut here).contains("Inbox: 1 item"));
    Dashboard::open(main, 60, 40).press("5 enter esc 6");
    assert_eq!(login.git("status --porcelain"), "");
}
