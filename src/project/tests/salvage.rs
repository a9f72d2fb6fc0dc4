//! Backlogs as raw pastes and hand edits leave them.

use super::*;

const ONE: &str = "tasks:\n  - id: TASK-001\n    title: One\n";
const TWO: &str = "  - id: TASK-002\n    title: Two\n";
/// The earlier port trims what it pastes, which takes the indentation off the first line.
const PASTED_TWO: &str = "- id: TASK-002\n    title: Two\n";

/// Checks the repair in both line endings, and that it changes nothing of what was shown.
#[track_caller]
fn assert_repair(broken: &str, expected: &str) {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (broken, expected) in [(broken.to_owned(), expected.to_owned()), (windows(broken), windows(expected))] {
        let sandbox = Sandbox::new(&[(BACKLOG, &broken)]);
        let shown =
            || sandbox.project().tasks().backlog().tasks.iter().map(|task| task.fields.clone()).collect::<Vec<_>>();
        let before = shown();
        assert!(sandbox.faults().iter().any(|(.., fixable)| *fixable), "{:?}", sandbox.project().doctor());
        sandbox.run(Request::Repair);
        assert_eq!(sandbox.read(BACKLOG), expected);
        assert_eq!(shown(), before);
        assert_eq!(sandbox.faults(), []);
    }
}

#[track_caller]
fn assert_left_alone(broken: &str) {
    let sandbox = Sandbox::new(&[(BACKLOG, broken)]);
    assert!(sandbox.faults().iter().any(|(.., fixable)| !fixable));
    sandbox.run(Request::Repair);
    assert_eq!(sandbox.read(BACKLOG), broken);
    assert_eq!(sandbox.task("1").title, "One");
}

#[test]
fn repeated_pastes_in_every_form() {
    assert_repair(
        &format!(
            "{ONE}{PASTED_TWO}TASK-003: Fix: it\n{{\"id\": \"TASK-004\"}}\ntasks:\n  - id: TASK-005\nTASK-006:\n  status: done"
        ),
        &format!(
            "{ONE}{TWO}  - id: TASK-003\n    title: \"Fix: it\"\n    status: todo\n  - {{\"id\": \"TASK-004\"}}\n  - id: TASK-005\n  - id: TASK-006\n    status: done\n"
        ),
    );
}

#[test]
fn a_paste_after_other_keys_joins_the_list() {
    for keys in [
        "last: 3\n",
        "last updated: today\n",
        "notes:\n- a\n- b\n",
        "phases:\n  - id: 1\n    tasks:\n      - id: TASK-001\n",
        "history:\n- id: TASK-001\n  title: Old\nlast: 3\n",
        "history:\n  - id: TASK-001\n  - id: TASK-001\n",
    ] {
        assert_repair(&format!("{ONE}{keys}{PASTED_TWO}"), &format!("{ONE}{TWO}{keys}"));
    }
    assert_repair(&format!("{ONE}last: 3\n{TWO}"), &format!("{ONE}{TWO}last: 3\n"));
}

#[test]
fn a_paste_after_an_empty_list_opens_it() {
    assert_repair(&format!("tasks: []\n{TWO}"), &format!("tasks:\n{TWO}"));
    assert_repair(&format!("tasks: []\n{PASTED_TWO}"), "tasks:\n- id: TASK-002\n  title: Two\n");
}

#[test]
fn tabs_become_spaces() {
    assert_repair(&format!("{ONE}\t- id: TASK-002\n\t  title: Two\n"), &format!("{ONE}{TWO}"));
    assert_repair("tasks:\n\t- id: TASK-001\n\t\ttitle: One\n", ONE);
}

#[test]
fn an_entry_without_a_dash_keeps_all_its_keys() {
    for indent in ["", "  ", "    "] {
        let keys = ["id: TASK-002", "title: Two", "tags: [a]", "depends_on:", "- TASK-001"];
        let broken = keys.map(|key| format!("{indent}{key}\n")).concat();
        assert_repair(
            &format!("{ONE}{broken}"),
            &format!("{ONE}{TWO}    tags: [a]\n    depends_on:\n    - TASK-001\n"),
        );
    }
}

#[test]
fn what_is_nested_stays_nested() {
    for nested in [
        "    meta:\n      type: inner\n",
        "    subtasks:\n      - id: TASK-002a\n        title: Part\n",
        "    subtasks:\n    - id: TASK-002a\n",
        "    notes: |\n      status: done  \n\n      - id: TASK-009\n      # text\n",
    ] {
        assert_repair(
            &format!("{ONE}- id: TASK-002\n    title: A: b\n{nested}"),
            &format!("{ONE}  - id: TASK-002\n    title: \"A: b\"\n{nested}"),
        );
    }
}

#[test]
fn a_first_key_gets_its_quotes_too() {
    assert_repair(
        &format!("{ONE}  - title: A: b\n    id: TASK-002\n"),
        &format!("{ONE}  - title: \"A: b\"\n    id: TASK-002\n"),
    );
}

#[test]
fn text_that_fits_no_task_becomes_a_comment() {
    assert_repair(&format!("{ONE}Add login\n"), &format!("{ONE}# Add login\n"));
}

#[test]
fn a_flow_list_is_rewritten_without_touching_the_rest() {
    assert_repair(
        "# Mine\ntasks: [{id: TASK-001}]\n\n# Also\nversion: 1.10\n",
        "# Mine\ntasks:\n- id: TASK-001\n\n# Also\nversion: 1.10\n",
    );
    assert_left_alone("tasks: [\n  {id: TASK-001, title: One}, # why\n]\n");
}

#[test]
fn what_could_mean_two_things_is_left_to_a_person() {
    for rest in [
        "    status: todo\n    status: done\n",
        "    notes: \"never closed\n",
        "    description: It goes on\n      Note: like this\n",
        "  - title: No id\n",
        "TASK-002: Two\n  title: Three\n",
    ] {
        assert_left_alone(&format!("{ONE}{rest}"));
    }
}
