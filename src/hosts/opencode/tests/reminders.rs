//! What the agent is reminded of before it stops.

use serde_json::json;

use super::*;
use crate::model::task::checks::Check;

/// One item for each part, and no other.
#[track_caller]
fn assert_reminds_of(reminder: Option<String>, parts: &[&str]) {
    let reminder = reminder.unwrap();
    let items: Vec<&str> = reminder.lines().skip(1).collect();
    assert_eq!(items.len(), parts.len(), "{reminder}");
    for (item, part) in items.iter().zip(parts) {
        assert_contains(item, part);
    }
}

#[test]
fn a_reminder_names_only_what_is_missing_and_comes_once_a_turn() {
    let mut opencode = OpenCode::building();
    assert_eq!(opencode.idle(), None);
    opencode.edit("src/a.ts").unwrap();
    assert_reminds_of(opencode.idle(), &["the tests, the linter, the build", "log of TASK-001"]);
    assert_eq!(opencode.idle(), None);

    opencode.prompt("again");
    opencode.shell("pnpm lint", 0);
    opencode.edit("src/a.ts").unwrap();
    opencode.shell("pnpm test", 1);
    opencode.tool("task-manager", json!({"contextContent": "MEMORY: cookies need a path"})).unwrap();
    assert_reminds_of(opencode.idle(), &["last edit: the linter.", "last run: the tests.", "MEMORY:"]);
}

#[test]
fn finished_work_gets_no_reminder() {
    let mut opencode = OpenCode::building();
    opencode.edit("src/a.ts").unwrap();
    opencode.shell("cargo test", 0);
    opencode.edit("README.md").unwrap();
    opencode.tool("task-manager", json!({"contextContent": "Done. MEMORY: x"})).unwrap();
    opencode.tool("memory_add", json!({"title": "x", "content": "x"})).unwrap();
    assert_eq!(opencode.idle(), None);
    opencode.edit("src/a.ts").unwrap();
    opencode.set("stop_reminder", "no");
    assert_eq!(opencode.idle(), None);
}

#[test]
fn a_childs_edits_are_its_parents_to_answer_for() {
    let mut opencode = OpenCode::building();
    opencode.switch_to_child();
    opencode.edit("src/a.ts").unwrap();
    assert_eq!(opencode.idle(), None);
    opencode.switch_to("ses_a");
    assert_contains(opencode.idle(), "the tests");
}

#[test]
fn passing_tests_suggest_closing_once() {
    let mut opencode = OpenCode::planned();
    assert_eq!(opencode.shell("npm test", 0), None);
    opencode.decide(PlanAction::Approve, None);
    opencode.prompt("go on");
    for (command, exit) in [("npm test", 1), ("cd api && npm test", 0), ("ls tests", 0)] {
        assert_eq!(opencode.shell(command, exit), None, "{command}");
    }
    assert_contains(opencode.shell("npm test | tail", 0), "Run it again alone");
    assert_contains(opencode.shell("npm test", 0), "0 of 2 steps ticked. If TASK-001");
    assert_eq!(opencode.shell("npm test", 0), None);
}

#[test]
fn checks_are_told_from_other_commands() {
    use Check::{Build, Lint, Tests};
    let cases: [(&str, &[Check]); 9] = [
        ("CI=1 npm run test:unit", &[Tests]),
        ("python -m pytest -q && ruff check .", &[Tests, Lint]),
        ("cargo clippy; ./gradlew build", &[Lint, Build]),
        ("tests/run", &[Tests]),
        ("node --test", &[Tests]),
        ("npm install jest", &[]),
        ("git commit -m 'test build'", &[]),
        ("cat tests/login.test.ts", &[]),
        ("node src/build/index.js", &[]),
    ];
    for (command, checks) in cases {
        assert_eq!(Check::in_command(command), checks, "{command}");
    }
}

#[test]
fn only_leaving_the_planner_with_a_loose_plan_prompts_for_a_task() {
    let prompts_after = |mut opencode: OpenCode, agent, reply: &str| {
        opencode.agent = agent;
        opencode.send("idle", json!({"reply": reply}));
        assert_eq!(opencode.prompt("hm"), None);
        opencode.agent = "build";
        [opencode.prompt("do it").is_some(), opencode.prompt("go on").is_some()]
    };
    let plan = "Plan:\n1. Read\n2. Write\n3. Test";
    assert_eq!(prompts_after(OpenCode::new(), "meridian-plan", plan), [true, false]);
    assert_eq!(prompts_after(OpenCode::planned(), "meridian-plan", plan), [false, false]);
    assert_eq!(prompts_after(OpenCode::new(), "meridian-plan", "It is in auth.ts."), [false, false]);
    assert_eq!(prompts_after(OpenCode::new(), "plan", plan), [false, false]);
}
