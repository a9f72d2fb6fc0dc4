//! Closing, reviewing and sending back, and a task that is blocked.

use serde_json::json;

use super::{OpenCode, assert_contains, assert_lacks};
use crate::error::ErrorKind;
use crate::model::review::changes::Scope;
use crate::model::review::comment::Place;
use crate::model::review::log::Event;
use crate::model::task::Status;
use crate::project::inbox::{Item, Kind};
use crate::project::{Direction, Request, TaskEdit, WorkAction};

const UNDO: Request = Request::Reverse { direction: Direction::Undo, skip: false };

fn closed() -> OpenCode {
    let mut opencode = OpenCode::at_work();
    opencode.run("sed -i s/^2$/two/ src/a.py; sed -i s/^3b$/three/ src/b.py");
    opencode.shell("pytest", 1);
    opencode.set_status("1", "done");
    opencode.end_turn();
    opencode
}

fn items(opencode: &OpenCode) -> Vec<Item> {
    crate::agent::waiting(&opencode.files.project(), false).0
}

fn comment(place: &str, text: &str) -> Request {
    Request::CommentOnCode {
        id: "1".into(),
        place: Place::parse(place).unwrap(),
        scope: Scope::Task,
        shown: None,
        text: text.into(),
    }
}

fn take_back(path: &str) -> Request {
    Request::TakeBackFile { id: "1".into(), path: path.into(), scope: Scope::Task }
}

fn set_status(status: Status) -> Request {
    Request::EditTasks {
        ids: vec!["1".into()],
        edit: TaskEdit { status: Some(status), ..TaskEdit::default() },
        force: true,
    }
}

#[test]
fn closed_work_waits_with_what_speaks_against_it() {
    let mut opencode = closed();
    let [item] = &items(&opencode)[..] else { panic!() };
    let concerns: Vec<&str> = item.concerns.iter().map(|concern| concern.text.as_str()).collect();
    assert_eq!(concerns, ["tests failed", "2 of 2 steps not ticked", "1 file not in the plan: src/b.py"]);
    assert_eq!((item.kind, opencode.task("1").status), (Kind::ToAccept, Status::Done));
    assert_contains(opencode.tool("task-deleter", json!({"taskId": "1"})).unwrap_err(), "waits for the user's review");
    assert_contains(opencode.tool("task-manager", json!({"taskId": "1", "status": "todo"})).unwrap_err(), "waits for");

    opencode.decide_work(WorkAction::Accept, None);
    assert_eq!(opencode.inbox(), []);
    let record = opencode.files.project().review_log(&opencode.task("1")).0.pop().unwrap();
    assert_eq!((record.event, record.signature.by.as_str(), record.concerns.len()), (Event::Accepted, "person", 3));
    // The snapshot is the tree that a commit of the code would have.
    opencode.by_hand("git add -A && git rm -qr --cached .meridian");
    assert_eq!(record.signature.tree, Some(opencode.files.git("write-tree")));
    opencode.person(UNDO);
    assert_eq!(opencode.inbox(), [(Kind::ToAccept, "TASK-001".into())]);
}

#[test]
fn only_what_an_agent_closed_waits() {
    let opencode = closed();
    opencode.person(set_status(Status::InProgress));
    opencode.person(set_status(Status::Done));
    assert_eq!(opencode.inbox(), []);

    let mut opencode = OpenCode::at_work();
    opencode.tool("task-manager", json!({"title": "Other"})).unwrap();
    opencode.run("sed -i -E 's/status: (in_progress|todo)/status: done/' .meridian/task-backlog.yaml");
    assert_eq!(opencode.inbox()[..2], [(Kind::ToAccept, "TASK-001".into()), (Kind::ToAccept, "TASK-002".into())]);

    let mut opencode = OpenCode::at_work();
    let close = |opencode: &mut OpenCode| {
        opencode.person(set_status(Status::Done));
        json!({"exit": 0})
    };
    opencode.call("bash", json!({"command": "make"}), close).unwrap();
    assert_eq!(opencode.inbox(), []);
}

#[test]
fn sending_back_wakes_the_agent_and_the_next_review_starts_from_there() {
    let mut opencode = closed();
    opencode.person(comment("a.py:2-3", "Use digits"));
    assert_eq!(opencode.wake(), None);
    opencode.decide_work(WorkAction::SendBack, Some("Nearly"));
    assert_eq!((opencode.task("1").status, opencode.inbox()), (Status::InProgress, vec![]));
    let message = opencode.wake().unwrap();
    assert!(message.contains("- src/a.py:2-3: Use digits\n  > two\n  > 3") && message.contains("Nearly"), "{message}");
    assert_eq!(opencode.wake(), None);

    opencode.run("sed -i s/^two$/02/ src/a.py");
    opencode.set_status("1", "done");
    assert_eq!(opencode.changed_lines("1", Scope::SinceReview), ["src/a.py -two", "src/a.py +02"]);
    assert_eq!(opencode.lines(), ["src/a.py -2", "src/a.py +02", "src/b.py -3b", "src/b.py +three"]);
    assert_eq!(opencode.inbox(), [(Kind::ToAccept, "TASK-001".into())]);
}

#[test]
fn a_later_session_gets_the_comments() {
    let mut opencode = closed();
    opencode.person(comment("src/a.py:2", "Use digits"));
    opencode.decide_work(WorkAction::SendBack, None);
    opencode.restart();
    opencode.switch_to("ses_later");
    assert_lacks(opencode.prompt("hello"), "Use digits");
    assert_contains(opencode.context(), "sent back by the user");
    assert_contains(opencode.prompt("Work on this Meridian task: 1"), "src/a.py:2: Use digits");
    assert_contains(opencode.context(), "src/a.py:2: Use digits");
}

#[test]
fn an_agent_hears_that_a_review_was_undone() {
    let mut opencode = closed();
    opencode.person(comment("src/a.py:2", "Use digits"));
    opencode.decide_work(WorkAction::SendBack, None);
    opencode.wake().unwrap();
    opencode.person(UNDO);
    assert_contains(opencode.run("true"), "took back what they last said of TASK-001, which is done again");
    let review = opencode.review("1");
    assert_eq!((review.comments.len(), review.since_review), (1, None));
}

#[test]
fn a_decision_covers_only_the_changes_that_were_shown() {
    let mut opencode = OpenCode::at_work();
    opencode.run("echo 21 >> src/a.py");
    opencode.set_status("1", "done");
    let shown = Some(opencode.review("1").shown);
    opencode.run("echo 22 >> src/a.py");
    let accept = Request::DecideWork { id: "1".into(), action: WorkAction::Accept, note: None, shown };
    assert_eq!(opencode.files.project().perform(&accept).unwrap_err().kind, ErrorKind::ChangedMeanwhile);
    for request in [accept, comment("src/a.py:2", "Mine"), take_back("src/a.py")] {
        assert_contains(opencode.files.agent().perform(&request), "is for a person");
    }
}

#[test]
fn a_comment_follows_its_code_and_keeps_no_secret() {
    let mut opencode = OpenCode::at_work();
    opencode.run("printf 'import os\\nDB_PASSWORD = \"Tr0ub4dor-3xK9q\"\\n' > settings.py");
    opencode.person(comment("settings.py:2", "Not in the code"));
    opencode.run("sed -i 1d src/a.py");
    opencode.person(comment("src/a.py:4", "Five"));
    opencode.run("sed -i 1d src/a.py");
    let comments = opencode.review("1").comments;
    assert!(comments[0].code.starts_with("DB_PASSWORD = ") && !comments[0].code.contains("Tr0ub4dor"), "{comments:?}");
    assert_eq!((comments[1].place.to_string(), comments[1].code.as_str()), ("src/a.py:3".into(), "5"));
    assert_contains(opencode.files.project().perform(&comment("src/a.py:19", "x")), "it has 18 lines");
    opencode.person(comment("src/a.py:3", ""));
    assert_eq!(opencode.review("1").comments.len(), 1);
}

#[test]
fn taking_a_file_back_spares_other_edits_and_can_be_undone() {
    let mut opencode = OpenCode::at_work();
    opencode.by_hand("printf 'a\\r\\n\\377\\r\\n' > run.sh; chmod +x run.sh");
    opencode.prompt("go on");
    opencode.run("sed -i s/^2$/two/ src/a.py; rm run.sh; mkdir lib; mv src/b.py lib/c.py");
    opencode.by_hand("sed -i s/^20$/mine/ src/a.py");
    let state = "find . -type f -not -path './.*' -printf '%p %m ' -exec cksum {} ';' | sort";
    opencode.by_hand(&format!("{state} > .git/before"));
    for path in ["src/a.py", "run.sh", "lib/c.py"] {
        opencode.person(take_back(path));
    }
    opencode
        .by_hand("test -x run.sh && printf 'a\\r\\n\\377\\r\\n' | cmp - run.sh && test -f src/b.py && test ! -e lib");
    assert!(opencode.code("src/a.py").starts_with("1\n2\n") && opencode.code("src/a.py").ends_with("mine\n"));
    assert_eq!((opencode.lines(), opencode.review("1").comments.len()), (vec![], 3));

    for _ in 0..3 {
        opencode.person(UNDO);
    }
    opencode.by_hand(&format!("{state} | cmp - .git/before"));
    assert_eq!(opencode.review("1").files.len(), 3);
    opencode.by_hand("sed -i s/^two$/deux/ src/a.py");
    assert_contains(opencode.files.project().perform(&take_back("src/a.py")), "edited since, in the same place");
}

#[test]
fn a_read_mark_lasts_until_the_file_changes() {
    let mut opencode = OpenCode::at_work();
    opencode.run("echo 21 >> src/a.py; echo 21 >> src/b.py");
    for file in opencode.review("1").files {
        opencode.files.project().mark_file_read(&opencode.task("1"), &file, true).unwrap();
    }
    opencode.run("echo 22 >> src/a.py");
    assert_eq!(opencode.review("1").files.iter().map(|file| file.is_read).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_blocked_task_asks_and_a_reply_wakes_the_agent() {
    let mut opencode = OpenCode::at_work();
    opencode.tool("task-manager", json!({"status": "blocked", "contextContent": "Which database?"})).unwrap();
    opencode.end_turn();
    let [item] = &items(&opencode)[..] else { panic!() };
    assert_eq!(
        (item.kind, item.text.as_deref(), item.holds.as_deref()),
        (Kind::Blocked, Some("Which database?"), Some("build"))
    );
    opencode.person(Request::ReplyToTask { id: "1".into(), text: "Postgres".into() });
    assert_contains(opencode.wake(), "Postgres");
    assert_eq!((opencode.task("1").status, opencode.inbox()), (Status::InProgress, vec![]));
    opencode.person(set_status(Status::Blocked));
    assert_eq!(opencode.inbox(), []);
}

#[test]
fn a_question_is_what_the_agent_has_noted_since_it_was_blocked() {
    let mut opencode = OpenCode::at_work();
    opencode.tool("task-manager", json!({"status": "blocked", "contextContent": "Which database?"})).unwrap();
    opencode.tool("task-manager", json!({"contextContent": "Waiting."})).unwrap();
    assert_eq!(items(&opencode)[0].text.as_deref(), Some("Which database?\n\nWaiting."));
    opencode.person(Request::ReplyToTask { id: "1".into(), text: "Postgres".into() });
    opencode.set_status("1", "blocked");
    assert_eq!(items(&opencode)[0].text, None);
}

#[test]
fn work_that_the_agent_has_taken_up_again_is_not_accepted() {
    let mut opencode = closed();
    opencode.set_status("1", "in_progress");
    let accept = Request::DecideWork { id: "1".into(), action: WorkAction::Accept, note: None, shown: None };
    assert_contains(opencode.files.project().perform(&accept).unwrap_err(), "has been taken up again");
}

#[test]
fn a_file_that_is_taken_back_keeps_its_line_endings() {
    for (setting, text) in
        [("echo '* text=auto' > .gitattributes", "1\r\n2\r\n"), ("git config core.autocrlf true", "1\n2\n")]
    {
        let mut opencode = OpenCode::at_work();
        opencode.write_file("run.sh", text);
        opencode.by_hand(setting);
        opencode.prompt("go on");
        opencode.run("sed -i s/2/two/ run.sh");
        opencode.person(take_back("run.sh"));
        assert_eq!(opencode.code("run.sh"), text);
    }
}
