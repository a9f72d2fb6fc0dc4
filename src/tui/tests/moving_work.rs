//! A review of code that goes on changing: by the agent, by the person's editor, and by taking changes back.

use std::cell::Cell;

use crossterm::event::{Event as TerminalEvent, KeyCode};

use super::{Dashboard, OpenCode};
use crate::project::WorkAction;
use crate::tui::runtime::editor;
use crate::tui::state::event::{Effect, Event};

const OUTDATED: &str = "Out of date";
const CHANGED: &str = "Changed since you opened";

/// The agent has run the command and closed the task, and its changes are open.
fn reviewing(command: &str) -> (Dashboard, OpenCode) {
    let mut agent = OpenCode::at_work();
    close_after(&mut agent, command);
    let mut dashboard = Dashboard::open(agent.files.clone(), 80, 40);
    dashboard.press("5 enter");
    (dashboard, agent)
}

fn close_after(agent: &mut OpenCode, command: &str) {
    agent.run(command);
    agent.set_status("1", "done");
    agent.end_turn();
}

fn second_review(first: &str, second: &str) -> (Dashboard, OpenCode) {
    let (mut dashboard, mut agent) = reviewing(first);
    dashboard.press("q");
    agent.decide_work(WorkAction::SendBack, Some("Again"));
    agent.wake();
    close_after(&mut agent, second);
    dashboard.reload().press("enter");
    (dashboard, agent)
}

fn take_up_again(agent: &mut OpenCode) {
    agent.prompt("one more thing");
    agent.set_status("1", "in_progress");
}

#[track_caller]
fn send_back(dashboard: &mut Dashboard, agent: &mut OpenCode, expected: &str) {
    dashboard.press("R enter");
    let told = agent.wake().unwrap();
    assert!(told.contains(expected), "{told}");
}

fn line_edited(dashboard: &mut Dashboard) -> Option<usize> {
    let mut effects = dashboard.app.update(Event::Terminal(TerminalEvent::Key(KeyCode::Char('e').into())));
    let Effect::Edit(job) = effects.remove(0).effect else { panic!("no editor") };
    let opened = Cell::new(None);
    editor::edit(dashboard.loader.project(), job, |_, line| {
        opened.set(line);
        Ok(())
    });
    for effect in effects {
        dashboard.perform(effect);
    }
    opened.get()
}

#[test]
fn the_editor_and_the_agent_get_the_line_that_the_persons_edit_has_moved() {
    let (mut dashboard, mut agent) = reviewing("sed -i s/^11$/eleven/ src/a.py");
    agent.by_hand("sed -i -e '1i a\\nb\\nc' -e s/eleven/Eleven/ src/a.py");
    dashboard.press("ctrl-l enter } j").shows("11 + eleven");
    assert_eq!(line_edited(&mut dashboard), Some(14));
    dashboard.press("c").write("Why?").press("enter");
    assert_eq!(dashboard.locate("Why?").1, dashboard.locate("11 + eleven").1 + 1);
    send_back(&mut dashboard, &mut agent, "src/a.py:14: Why?");
}

#[test]
fn a_comment_follows_code_that_the_agent_moves_and_changes_in_part() {
    let (mut dashboard, mut agent) = reviewing("sed -i s/^11$/eleven/ src/a.py");
    dashboard.press("enter } j b j j c").write("Why?").press("enter");
    take_up_again(&mut agent);
    agent.run("sed -i -e '1i a\\nb\\nc' -e s/^12$/twelve/ src/a.py");
    dashboard.reload().press("ctrl-l");
    send_back(&mut dashboard, &mut agent, "src/a.py:14-16: Why?");
}

#[test]
fn a_comment_on_a_diff_that_is_out_of_date_is_about_the_code_on_screen() {
    let (mut dashboard, mut agent) = reviewing("sed -i s/^11$/eleven/ src/a.py");
    take_up_again(&mut agent);
    agent.run("sed -i '1i a\\nb\\nc' src/a.py");
    dashboard.reload().press("enter } j c").write("Why").press("enter c").write(" so?").press("enter ctrl-l");
    assert_eq!(agent.review("1").comments.len(), 1);
    send_back(&mut dashboard, &mut agent, "src/a.py:14: Why so?\n  > eleven");
}

#[test]
fn the_agent_hears_that_a_long_range_goes_on() {
    let (mut dashboard, mut agent) = reviewing("seq 40 > src/new.py");
    dashboard.press("enter } b G c").write("Split this").press("enter");
    send_back(&mut dashboard, &mut agent, "  > 12\n  [the code goes on to line 40]");
}

#[test]
fn the_review_says_at_once_that_it_is_out_of_date() {
    let (mut dashboard, mut agent) = reviewing("echo 21 >> src/a.py; echo 21 >> src/b.py");
    dashboard.press("enter");
    take_up_again(&mut agent);
    dashboard.reload().shows("taken up again").lacks(OUTDATED);
    agent.run("echo fresh >> src/a.py");
    dashboard.reload().shows(OUTDATED).shows("Changed: src/a.py").lacks("+ fresh");
    dashboard.press("ctrl-l").lacks(OUTDATED).shows("+ fresh");
}

#[test]
fn sending_back_is_refused_before_the_note_and_names_restored_files() {
    let (mut dashboard, mut agent) = reviewing("echo 21 >> src/a.py; echo 21 >> src/b.py");
    take_up_again(&mut agent);
    agent.run("sed -i '$d' src/b.py");
    dashboard.reload().press("R").shows("nothing was decided").shows(CHANGED).shows("src/b.py (restored)");
    dashboard.press("R").write("Fine").press("enter");
    assert!(agent.wake().unwrap().contains("Fine"));
}

#[test]
fn taking_back_since_the_review_says_that_it_was_only_that() {
    let (mut dashboard, mut agent) = second_review("echo first >> src/a.py", "sed -i s/^2$/second/ src/a.py");
    dashboard.press("V").shows("Took back what TASK-001 changed in src/a.py since your last review").shows("undoes");
    dashboard.lacks(CHANGED).lacks(OUTDATED).press("u").lacks(CHANGED).press("V");
    assert!(agent.code("src/a.py").ends_with("first\n") && !agent.code("src/a.py").contains("second"));
    send_back(&mut dashboard, &mut agent, "since my last review, and only that");
}

#[test]
fn a_planned_file_that_was_taken_back_is_not_called_untouched() {
    let (mut dashboard, _agent) = reviewing("echo 21 >> src/a.py");
    dashboard.press("V").shows("src/a.py  planned, change undone").shows("tests/test_a.py  planned, not changed");
    dashboard.lacks("src/a.py  planned, not changed");
}

#[test]
fn a_file_that_the_agent_restored_is_not_outside_the_plan() {
    const OUTSIDE: &str = "not in the plan";
    let (mut dashboard, _agent) = second_review("echo 21 >> src/b.py; echo 1 > c.py", "sed -i '$d' src/b.py");
    dashboard.shows("restored").lacks(OUTSIDE).press("]").shows(OUTSIDE);
}
