//! Following what other processes write.

use std::fs;

use serde_json::json;

use crate::support::files::{AUDIT, BACKLOG, copy_folder};
use crate::support::sandbox::Sandbox;

fn audit_line(tool: &str) -> String {
    format!("{}\n", json!({"timestamp": "2026-03-12T17:00:00Z", "agent": "build", "tool": tool, "success": true}))
}

#[test]
fn a_reload_keeps_the_selection_and_half_typed_text() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    pty.go_to("TASK-018").send("NHalf a thou").see("Half a thou");
    project.run("task add 'Outside !P0'").success();
    project.replace(BACKLOG, "tasks:\n", "tasks:\n  - id: TASK-090\n    title: Newcomer\n    status: in_progress\n");
    pty.see("Newcomer").see("Backlog 27").see("Half a thou");
    assert_eq!(pty.send("ght\r").selected(), "TASK-018");
    assert!(project.read("tasks/TASK-018/TASK-018-context.md").contains("Half a thought"));
}

#[test]
fn the_open_detail_and_the_memories_follow_their_files() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    pty.go_to("TASK-018").see("Slow guessing");
    project.replace("tasks/TASK-018/TASK-018.yaml", "Slow guessing", "Patient guessing");
    pty.see("Patient guessing").go_to("mem-0041");
    project.run("memory add 'Otters hold hands'").success();
    assert_eq!(pty.see("Otters").selected(), "mem-0041");
}

#[test]
fn a_replaced_folder_is_read_and_watched_in_its_turn() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    // Seeing one change proves that the old folder is being watched.
    project.replace(BACKLOG, "Reserve stock", "Original");
    pty.see("Original").go_to("TASK-018").send("NHalf a thou").see("Half a thou");

    let folder = project.root.join(".meridian");
    let other = project.home.join("other");
    copy_folder(&folder, &other);
    fs::write(other.join(BACKLOG), project.read(BACKLOG).replace("Original", "Swapped")).unwrap();
    // Stopped, so that the dashboard never sees the moment between the two renames.
    pty.signal("STOP");
    fs::rename(&folder, project.home.join("old")).unwrap();
    fs::rename(&other, &folder).unwrap();
    pty.signal("CONT");
    pty.see("Swapped");
    project.replace(BACKLOG, "Swapped", "Watched");
    assert_eq!(pty.see("Watched").send("ght\r").selected(), "TASK-018");
    assert!(project.read("tasks/TASK-018/TASK-018-context.md").contains("Half a thought"));
}

#[test]
fn a_folder_that_is_gone_for_a_while_is_watched_again_when_it_comes_back() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    let folder = project.root.join(".meridian");
    let kept = project.home.join("kept");
    let title = "Reserve stock";
    pty.see(title);
    fs::rename(&folder, &kept).unwrap();
    pty.see_no(title);
    fs::rename(&kept, &folder).unwrap();
    pty.see(title);
    project.replace(BACKLOG, title, "Watched");
    pty.see("Watched").quit();
}

#[test]
fn the_audit_view_follows_a_file_that_grows_and_is_cut() {
    let project = Sandbox::fixture("demo");
    let mut pty = project.open();
    pty.send("4").see("Audit 126");
    let second = audit_line("second");
    let (start, rest) = second.split_at(30);
    project.append(AUDIT, &(audit_line("first") + start));
    pty.see("Audit 127");
    project.append(AUDIT, rest);
    pty.see("Audit 128");
    assert!(pty.place_of("second").row < pty.place_of("first").row);
    let complaint = "unreadable";
    assert!(!pty.text().contains(complaint), "a line that came in two parts is whole");
    project.append(AUDIT, "no JSON\n");
    pty.see(complaint);

    project.write(AUDIT, audit_line("afresh"));
    pty.see("afresh").see_no("second");
}

#[test]
fn a_file_is_followed_through_its_link() {
    let project = Sandbox::fixture("demo");
    let real = project.root.join("planning/backlog.yaml");
    fs::create_dir(real.parent().unwrap()).unwrap();
    fs::rename(project.path(BACKLOG), &real).unwrap();
    std::os::unix::fs::symlink(&real, project.path(BACKLOG)).unwrap();
    let mut pty = project.open();
    // The first change may come before the reading that follows the first frame.
    for (old, new) in [("Reserve stock", "Linked"), ("Linked", "Followed")] {
        fs::write(&real, project.read(BACKLOG).replace(old, new)).unwrap();
        pty.see(new);
    }
    let folder = project.root.join("planning");
    let away = project.home.join("away");
    fs::rename(&folder, &away).unwrap();
    let complaint = "broken link";
    pty.see(complaint);
    fs::rename(&away, &folder).unwrap();
    pty.see_no(complaint).see("Followed");
}
