//! An agent's changes, read and decided on in the reviewer, in a real repository.

use std::cell::RefCell;
use std::fs;

use crossterm::event::{Event as TerminalEvent, KeyCode, MouseButton, MouseEventKind};
use ratatui::style::{Color, Modifier};
use serde_json::json;

use crate::hosts::opencode::tests::OpenCode;
use crate::model::review::comment::CodeComment;
use crate::model::review::log::Event as ReviewEvent;
use crate::model::task::Status;
use crate::model::text::is_unsafe;
use crate::project::{PlanAction, Request};
use crate::testing::Sandbox;
use crate::tui::View;
use crate::tui::action::Action;
use crate::tui::commands;
use crate::tui::keymap::Key;
use crate::tui::runtime::editor;
use crate::tui::state::event::{Answer, Effect, Event};
use crate::tui::tests::Dashboard;
use crate::tui::widgets::diff::syntax::Grammars;

const BACKLOG: &str = "tasks:\n- {id: TASK-001, title: Limit login attempts, status: in_progress}\n";
const BRIEF: &str = "acceptance_criteria:\n- The sixth try in a minute gets 429\n- Other addresses are not affected\n";
const PLAN: &str = "# Limit\n\n- [x] Count tries in `src/limit.py`\n- [ ] Test it in `tests/test_limit.py`\n";
const LIMIT: &str = "import time\n\nTRIES = {}\n\n\ndef allow(address):\n    now = time.time()\n    seen = TRIES.get(address, [])\n    seen.append(now)\n    TRIES[address] = seen\n    log(address)\n    return True\n\n\ndef reset():\n    TRIES.clear()\n    log('reset')\n    return None\n";

fn limited() -> String {
    LIMIT.replace("    log(address)\n", "").replace("return True", "return len(seen) <= 50")
}

struct Work {
    dashboard: Dashboard,
    agent: OpenCode,
}

impl Work {
    /// With an approved plan, and an agent that has taken the task up.
    fn begun(is_in_git: bool, width: u16) -> Self {
        let files = Sandbox::new(&[
            ("task-backlog.yaml", BACKLOG),
            ("tasks/TASK-001/TASK-001.yaml", BRIEF),
            ("tasks/TASK-001/TASK-001-plan.md", PLAN),
        ]);
        for (path, text) in [("src/limit.py", LIMIT), ("settings.ini", "debug = no\n"), ("docs/old.md", "# Notes\n")] {
            write(&files, path, text.as_bytes());
        }
        if is_in_git {
            for command in ["init -q", "add .", "commit -qm start"] {
                files.git(command);
            }
        }
        let approve = Request::DecidePlan { id: "1".into(), action: PlanAction::Approve, note: None, shown: None };
        files.project().perform(&approve).unwrap();
        let mut agent = OpenCode::beside(&files);
        agent.prompt("Work on this Meridian task: 1");
        Self { dashboard: Dashboard::open(files, width, 40), agent }
    }

    /// The agent has edited a planned file and another, and has closed the task.
    fn done(width: u16) -> Self {
        let mut work = Self::begun(true, width);
        work.edit(&[("src/limit.py", limited().as_bytes()), ("settings.ini", b"debug = yes\n")]);
        work.close();
        work
    }

    fn shell(&mut self, change: impl FnOnce(&Sandbox)) {
        let call = json!({"call": "edit", "tool": "bash", "args": {"command": "./edit"}, "exit": 0});
        assert!(self.agent.send("before", call.clone())["refuse"].is_null());
        change(&self.dashboard.files);
        self.agent.send("after", call);
    }

    fn edit(&mut self, files: &[(&str, &[u8])]) {
        self.shell(|sandbox| {
            for (path, content) in files {
                write(sandbox, path, content);
            }
        });
    }

    fn close(&mut self) -> &mut Dashboard {
        self.agent.tool("task-manager", json!({"taskId": "TASK-001", "status": "done"})).unwrap();
        self.dashboard.reload()
    }

    fn open(&mut self) -> &mut Dashboard {
        self.dashboard.press("5 enter")
    }

    fn comments(&self) -> Vec<(String, String)> {
        let comments = self.dashboard.files.project().comments_on_code(&self.dashboard.task("1"));
        comments.into_iter().map(|CodeComment { place, text, .. }| (place.to_string(), text)).collect()
    }

    fn code(&self, path: &str) -> String {
        fs::read_to_string(self.dashboard.files.root().join(path)).unwrap()
    }
}

fn write(files: &Sandbox, path: &str, content: &[u8]) {
    let path = files.root().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

#[test]
fn the_list_and_the_diff_at_two_widths() {
    for width in [60, 140] {
        let mut work = Work::done(width);
        insta::assert_snapshot!(format!("changed-files-{width}"), work.open().screen());
        work.dashboard.press("j enter } j c").write("Five, not fifty").press("enter j");
        insta::assert_snapshot!(format!("diff-{width}"), work.dashboard.screen());
    }
}

#[test]
fn a_comment_sends_the_work_back_and_then_only_the_fix_shows() {
    let mut work = Work::done(60);
    work.open().press("/").write("<= 50").press("enter enter c").write("Five, not fifty").press("enter R enter");
    assert_eq!(work.dashboard.task("1").status, Status::InProgress);
    let told = work.agent.wake().unwrap();
    assert!(told.contains("src/limit.py:11") && told.contains("Five, not fifty"), "{told}");

    work.edit(&[("src/limit.py", limited().replace("50", "5").as_bytes())]);
    work.close();
    let dashboard = work.open().shows("Since review 1").lacks("settings.ini").press("enter");
    assert_eq!(dashboard.locate("Five, not fifty").1, dashboard.locate("- ").1 + 1);
    dashboard.shows("11 -     return len(seen) <= 50").press("]").shows("settings.ini").press("a");
    assert_eq!(dashboard.task("1").review(), Some(ReviewEvent::Accepted));
}

#[test]
fn comments_go_on_ranges_removed_lines_and_files_and_can_be_changed() {
    let mut work = Work::done(60);
    work.open().press("c").write("Why?").press("enter j enter } c").write("Keep this").press("enter");
    work.dashboard.press("k b k k c").write("Use a deque").press("enter");
    let comment = |place: &str, text: &str| (place.to_owned(), text.to_owned());
    assert_eq!(
        work.comments(),
        [
            comment("settings.ini", "Why?"),
            comment("src/limit.py:8-10", "Use a deque"),
            comment("src/limit.py:11 (before the change)", "Keep this"),
        ]
    );
    work.dashboard.press("j c").write(" here").press("enter").click("Keep this").press("x").lacks("Keep this");
    assert_eq!(work.comments()[1..], [comment("src/limit.py:8-10", "Use a deque here")]);
    work.dashboard.press("u").shows("Keep this");
}

#[test]
fn side_by_side_either_side_takes_a_comment() {
    let mut work = Work::done(140);
    work.open().press("enter } c").write("new").press("enter h c").write("old").press("enter");
    let places: Vec<String> = work.comments().into_iter().map(|(place, text)| format!("{place} {text}")).collect();
    assert_eq!(places, ["settings.ini:1 new", "settings.ini:1 (before the change) old"]);
    assert_eq!(work.dashboard.locate("debug = no").1, work.dashboard.locate("debug = yes").1);
    work.dashboard.press("v");
    assert!(work.dashboard.locate("debug = no").1 < work.dashboard.locate("debug = yes").1);
}

#[test]
fn a_comment_becomes_one_memory_that_is_linked_to_its_file() {
    let mut work = Work::done(60);
    work.open().press("enter } c").write("Never switch debug on").press("enter n n");
    let memories = work.dashboard.files.project().memories();
    let saved: Vec<_> =
        memories.memories().all.iter().map(|memory| (&*memory.summary, memory.links.join(" "))).collect();
    assert_eq!(saved, [("Never switch debug on", "settings.ini".to_owned())]);
}

#[test]
fn saving_a_memory_leaves_the_view_under_the_review() {
    let mut work = Work::done(60);
    work.open().press("enter } c").write("Never switch debug on").press("enter n R enter");
    assert_eq!(work.dashboard.files.project().memories().memories().all.len(), 1);
    assert_eq!(work.dashboard.app.browser.view(), View::Inbox);
}

#[test]
fn a_range_is_kept_while_the_cursor_is_in_another_file() {
    let mut work = Work::done(60);
    work.open().press("enter } j b ) j j + c").shows("The range began in settings.ini");
    work.dashboard.press("( ( c").write("All of it").press("enter");
    assert_eq!(work.comments(), [("settings.ini:1".to_owned(), "All of it".to_owned())]);
}

#[test]
fn a_plan_that_calls_itself_one_has_one_heading() {
    for plan in ["# Plan\n\nCount.\n", "# Limit\n\nCount.\n"] {
        let mut work = Work::done(60);
        work.dashboard.files.write("tasks/TASK-001/TASK-001-plan.md", plan);
        let screen = work.dashboard.reload().jump("TASK-001").press("a i").shows("Count.").screen();
        assert_eq!(screen.lines().filter(|line| line.trim() == "Plan").count(), 1, "{screen}");
    }
}

#[test]
fn a_file_is_taken_back_undoably_and_the_rest_can_be_accepted() {
    let mut work = Work::done(60);
    work.open().press("V").shows("Changes 1");
    assert_eq!(work.code("settings.ini"), "debug = no\n");
    work.dashboard.press("u").shows("Changes 2");
    assert_eq!(work.code("settings.ini"), "debug = yes\n");
    work.dashboard.press("g V a");
    assert_eq!(work.dashboard.task("1").review(), Some(ReviewEvent::Accepted));
    assert_eq!((work.code("settings.ini"), work.code("src/limit.py")), ("debug = no\n".to_owned(), limited()));
}

#[test]
fn a_decision_covers_only_what_was_shown() {
    let mut work = Work::begun(true, 60);
    work.edit(&[("src/limit.py", limited().as_bytes())]);
    work.dashboard.reload().press("D");
    work.edit(&[("backdoor.py", b"import os\n")]);
    work.dashboard.reload().press("c").write("Fine").press("enter").lacks("A backdoor.py").press("a");
    assert_eq!(work.dashboard.task("1").review(), None);
    work.dashboard.shows("A backdoor.py").press("a");
    assert_eq!(work.dashboard.task("1").review(), Some(ReviewEvent::Accepted));
}

#[test]
fn a_read_mark_lasts_until_the_file_changes() {
    let mut work = Work::done(60);
    work.open().press("enter space").lacks("debug = yes").press("space").shows("all read").press("q");
    work.open().shows("all read").press("R").write("Again").press("enter");
    work.agent.wake();
    work.edit(&[("settings.ini", b"debug = maybe\n")]);
    work.close();
    work.open().press("]").shows("1 read").shows("debug = maybe");
}

#[test]
fn the_editor_opens_at_the_line_under_the_cursor() {
    let mut work = Work::done(60);
    work.open().press("j enter }");
    let mut effects = work.dashboard.app.update(Event::Terminal(TerminalEvent::Key(KeyCode::Char('e').into())));
    let Effect::Edit(job) = effects.remove(0).effect else { panic!("no editor") };
    let opened = RefCell::new(None);
    editor::edit(work.dashboard.loader.project(), job, |path, line| {
        opened.replace(Some((path.ends_with("src/limit.py"), line)));
        Ok(())
    });
    assert_eq!(opened.take(), Some((true, Some(11))));
}

#[test]
fn files_without_readable_lines_take_little_room() {
    let mut work = Work::begun(true, 60);
    work.shell(|files| {
        write(files, "logo.png", b"\x89PNG\0\0");
        write(files, "Cargo.lock", b"checksum = \"abc\"\n");
        write(files, "latin1.txt", b"caf\xe9\n");
        write(files, "odd\x1b[2J.txt", b"");
        fs::rename(files.root().join("docs/old.md"), files.root().join("docs/new.md")).unwrap();
    });
    work.close();
    let dashboard = work.open().press("j enter g");
    insta::assert_snapshot!("odd-files", dashboard.screen());
    dashboard
        .lacks("checksum = ")
        .press("/")
        .write("checksum")
        .shows("1 of 1")
        .press("enter enter")
        .shows("checksum = ");
}

#[test]
fn outside_git_the_work_can_still_be_sent_back_and_accepted() {
    let mut work = Work::begun(false, 60);
    work.close();
    work.open().shows("The changes are not known").press("enter c V e space } R").write("Add a test").press("enter");
    assert!(work.agent.wake().unwrap().contains("Add a test"));
    work.close();
    work.open().press("a");
    assert_eq!(work.dashboard.task("1").review(), Some(ReviewEvent::Accepted));
}

#[test]
fn the_criteria_are_in_reach_for_work_and_for_a_plan() {
    const CRITERION: &str = "The sixth try in a minute";
    let mut work = Work::done(60);
    let dashboard = work.dashboard.jump("TASK-001").press("a enter }").lacks(CRITERION);
    dashboard.press("i").shows(CRITERION).press("i").shows("▌  1 - debug = no");
    dashboard.press("D").shows("Rendered").shows(CRITERION).press("D").shows("Changes 2");
}

#[test]
fn the_mouse_opens_a_file_and_scrolls_it() {
    let mut work = Work::begun(true, 60);
    let lines: String = (1..=200).map(|number| format!("row {number:03}\n")).collect();
    work.edit(&[("a.txt", b"a\n"), ("b.txt", lines.as_bytes())]);
    work.close();
    let dashboard = work.open().click("b.txt").click("b.txt").click("row 020").lacks("row 040");
    for _ in 0..4 {
        dashboard.mouse(MouseEventKind::ScrollDown, 10, 20);
    }
    dashboard.shows("row 040").shows("b.txt").lacks("row 005").press("c").shows("b.txt:32");
}

#[test]
fn colour_follows_the_diff_and_changes_show_without_it() {
    let mut work = Work::done(60);
    let dashboard = work.open().press("j enter");
    let keyword = dashboard.locate("return len");
    assert_eq!(dashboard.buffer()[keyword].fg, Color::Reset);
    let job = dashboard.app.colours_wanted().unwrap();
    Grammars::load().colour(job, |coloured| dashboard.send(Event::Answered(Answer::Coloured(coloured))));
    assert_eq!(Some(dashboard.buffer()[keyword].fg), dashboard.theme().keyword.fg);

    dashboard.press("g").app.shared.preferences.theme = dashboard.theme().without_colour();
    let (changed, kept) = (dashboard.locate("yes"), dashboard.locate("debug = yes"));
    let buffer = dashboard.buffer();
    assert_eq!([changed, kept].map(|place| buffer[place].modifier.contains(Modifier::UNDERLINED)), [true, false]);
}

#[test]
fn the_keys_of_a_review_can_be_rebound() {
    let mut work = Work::done(60);
    work.dashboard.app.shared.preferences.keymap.rebind("comment", &["m".to_owned()]).unwrap();
    work.open().press("enter }").shows("m comment").press("c m").write("Why?").press("enter");
    assert_eq!(work.comments(), [("settings.ini:1 (before the change)".to_owned(), "Why?".to_owned())]);
}

#[test]
fn random_keys_and_clicks_at_any_size_draw_nothing_unsafe() {
    let mut work = Work::done(80);
    work.open().press("enter } c").write("Why?").press("enter R enter");
    let long = "日本語\t\x1b[2J\u{202e} ".repeat(300);
    work.edit(&[("odd\x1b[2J/日本語.ts", long.as_bytes()), ("logo.png", b"\0"), ("settings.ini", b"debug = yes\r\n")]);
    work.close();
    let stays = |action| !matches!(action, Action::Approve | Action::SendBack | Action::Undo | Action::Show(_));
    let commands = commands::of_review().filter(|command| stays(command.action));
    let keys: Vec<Key> = commands.flat_map(|command| command.keys.split_whitespace()).filter_map(Key::parse).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..25 {
        let dashboard = work.dashboard.press("esc esc q 1 g D");
        for _ in 0..25 {
            match random.u8(0..10) {
                0 => dashboard.terminal(TerminalEvent::Resize(random.u16(0..170), random.u16(0..45))),
                1 => dashboard.mouse(MouseEventKind::Down(MouseButton::Left), random.u16(0..100), random.u16(4..30)),
                _ => dashboard.key(keys[random.usize(..keys.len())]),
            };
            let screen = dashboard.screen();
            assert!(!screen.contains(|character| character != '\n' && is_unsafe(character)), "{screen:?}");
        }
    }
}
