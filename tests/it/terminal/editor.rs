//! Lending the terminal to `$EDITOR`.

use std::fs;

use crate::support::dashboard::{CTRL_C, open};
use crate::support::files::BACKLOG;
use crate::support::pty::Pty;
use crate::support::sandbox::Sandbox;

const BRIEF: &str = "tasks/TASK-018/TASK-018.yaml";
/// Reads a line from the terminal and puts it in place of a word of the brief.
const REWORD: &str = r#"echo EDITING; read -r word; text=$(sed "s/CAPTCHA/$word/" "$1"); printf '%s\n' "$text" > "$1""#;

fn with_editor(project: &Sandbox, editor: &str) -> Pty {
    let mut command = project.terminal_command("");
    command.env("EDITOR", editor);
    let mut pty = open(command);
    pty.go_to("TASK-018");
    pty
}

/// The shell is given the script, because running a file that was just written can fail while other threads fork.
fn with_script(project: &Sandbox, script: &str, arguments: &str) -> Pty {
    let path = project.home.join("my editor");
    fs::write(&path, script).unwrap();
    with_editor(project, &format!("sh '{}' {arguments}", path.display()))
}

fn drafts(project: &Sandbox) -> String {
    let files = fs::read_dir(project.path(".state/drafts")).unwrap();
    files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

#[test]
fn the_editor_gets_a_restored_terminal_and_every_key() {
    let project = Sandbox::fixture("demo");
    let typed = "quick jumps x u q and 1234";
    let mut pty = with_script(&project, REWORD, "");
    pty.send("e").see("EDITING").assert_restored();
    for end in 1..=typed.len() {
        pty.send(&typed[end - 1..end]).see(typed[..end].trim_end());
    }
    pty.send("\r").see("Edited").see("Reserve stock");
    assert!(pty.is_taken());
    assert!(project.read(BRIEF).contains(&format!("  - {typed}\n")));
    assert_eq!(drafts(&project), "");
}

#[test]
fn keys_meant_for_the_editor_never_run_as_commands() {
    let project = Sandbox::fixture("demo");
    let before = project.read(BACKLOG);
    let mut pty = with_script(&project, REWORD, "");
    pty.send("ep3").see("EDITING").send("Riddles\r").until("the dashboard", Pty::is_taken).quit();
    assert!(project.read(BRIEF).contains("Riddles"));
    assert_eq!(project.read(BACKLOG), before);
}

#[test]
fn the_editor_may_have_arguments() {
    let project = Sandbox::fixture("demo");
    with_script(&project, r##"echo "# $1|$2" >> "$3""##, "--wait 'two words'").send("e").see("Edited");
    assert!(project.read(BRIEF).ends_with("# --wait|two words\n"));
}

#[test]
fn a_prompt_takes_its_text_from_the_editor() {
    let project = Sandbox::fixture("demo");
    let mut pty = with_script(&project, REWORD, "");
    pty.send("NNo CAPTCHA here\x0f").see("EDITING").send("riddle\r").see("No riddle here").send("\r").quit();
    assert!(project.read("tasks/TASK-018/TASK-018-context.md").contains("No riddle here"));
}

#[test]
fn a_missing_editor_is_named_and_the_dashboard_comes_back() {
    let project = Sandbox::fixture("demo");
    let mut pty = with_editor(&project, "no-such-editor --wait");
    assert!(pty.send("e").see("no-such-editor").is_taken());
    pty.quit();
}

#[test]
fn an_editor_that_fails_saves_nothing_and_loses_nothing() {
    let project = Sandbox::fixture("demo");
    let before = project.read(BRIEF);
    let mut pty = with_script(&project, &format!("{REWORD}; exit 1"), "");
    pty.send("e").see("EDITING").send("Riddles\r").see("drafts").quit();
    assert_eq!(project.read(BRIEF), before);
    assert!(drafts(&project).contains("Riddles"));
}

#[test]
fn a_change_to_other_lines_meanwhile_is_merged() {
    let project = Sandbox::fixture("demo");
    let mut pty = with_script(&project, REWORD, "");
    pty.send("e").see("EDITING");
    project.replace(BRIEF, "Slow guessing", "Patient guessing");
    pty.send("Riddles\r").see("merged");
    let brief = project.read(BRIEF);
    assert!(brief.contains("Patient guessing") && brief.contains("Riddles"), "{brief}");
}

fn in_conflict(project: &Sandbox) -> Pty {
    let mut pty = with_script(project, &format!(r#"cat "$1" > ../shown; {REWORD}"#), "");
    pty.send("e").see("EDITING");
    project.replace(BRIEF, "CAPTCHA", "Puzzles");
    pty.send("Riddles\r").see("Whose version");
    assert!(project.read(BRIEF).contains("Puzzles"));
    pty
}

#[test]
fn a_conflict_can_be_settled_for_mine() {
    let project = Sandbox::fixture("demo");
    in_conflict(&project).send("m").quit();
    let brief = project.read(BRIEF);
    assert!(brief.contains("Riddles") && !brief.contains("Puzzles"), "{brief}");
}

#[test]
fn a_conflict_settled_for_theirs_keeps_my_draft() {
    let project = Sandbox::fixture("demo");
    in_conflict(&project).send("t").see("drafts");
    assert!(!project.read(BRIEF).contains("Riddles"));
    assert!(drafts(&project).contains("Riddles"));
}

#[test]
fn a_conflict_can_go_back_to_the_editor_with_both_versions() {
    let project = Sandbox::fixture("demo");
    let mut pty = in_conflict(&project);
    pty.send("e").until("a second edit", |pty| pty.text().matches("EDITING").count() == 2);
    let shown = fs::read_to_string(project.home.join("shown")).unwrap();
    assert!(["<<<<<<<", "Riddles", "Puzzles"].iter().all(|part| shown.contains(part)), "{shown}");
}

#[test]
fn ctrl_c_ends_the_editor_and_not_the_dashboard() {
    let project = Sandbox::fixture("demo");
    let mut pty = with_script(&project, REWORD, "");
    // The signal races with the editor's exit, so once would prove little.
    for round in 1..=15 {
        pty.send("e").until("the editor", |pty| pty.text().matches("EDITING").count() == round);
        assert_eq!(pty.send(CTRL_C).until("the dashboard", Pty::is_taken).selected(), "TASK-018");
    }
    pty.signal("INT");
    assert_eq!(pty.exit_code(), 130);
}

#[test]
fn an_edit_is_saved_before_a_signal_that_came_meanwhile_is_obeyed() {
    let project = Sandbox::fixture("demo");
    let mut pty = with_script(&project, &format!("kill -s TERM $PPID; {REWORD}"), "");
    assert_eq!(pty.send("e").see("EDITING").send("Riddles\r").exit_code(), 143);
    pty.assert_restored();
    assert!(project.read(BRIEF).contains("Riddles"));
}
