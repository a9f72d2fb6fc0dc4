//! Arguments, help, exit statuses and standard streams.

use std::fs;
use std::io::{self, Write};

use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

#[test]
fn wrong_usage_exits_2_and_changes_nothing() {
    let sandbox = Sandbox::fixture("dialects/phases");
    let before = sandbox.files();
    for (line, mention) in [
        ("tusk", "task"),
        ("task add", "TITLE"),
        ("task add --priorty", "no such flag"),
        ("task set 1", "--status"),
        ("task set 1 --status soon", "in_progress"),
        ("task move 1", "--before"),
        ("memory search", "QUERY"),
        ("graph --format png", "mermaid"),
    ] {
        let outcome = sandbox.run(line);
        assert_eq!((outcome.code, outcome.stdout.as_str()), (Some(2), ""), "{line}");
        assert!(outcome.stderr.contains(mention), "{outcome:?}");
    }
    assert!(sandbox.files() == before);
}

#[test]
fn a_refusal_exits_1_with_a_cause_and_a_hint() {
    let sandbox = Sandbox::fixture("demo");
    for (line, mention) in [
        ("task show 99 --json", "task list"),
        ("task set 18 --status in_progress", "--force"),
        ("task set 17 --depends-on 18", "TASK-017 → TASK-018 → TASK-017"),
        ("task list is:redy", "ready"),
        ("plan approve 18", "TASK-018-plan.md"),
        ("plan diff 17", "never approved"),
        ("memory add ' '", "empty"),
        ("memory purge 1", "--yes"),
        ("undo", "nothing to undo"),
        ("-C nowhere task list", "nowhere"),
    ] {
        let message = sandbox.run(line).refusal();
        assert!(message.contains(mention), "{line}: {message}");
    }
}

/// The commands that a help text lists.
fn subcommands(help: &str) -> Vec<&str> {
    let Some((_, rest)) = help.split_once("\nCommands:\n") else { return Vec::new() };
    let mut names = Vec::new();
    for line in rest.lines().take_while(|line| !line.is_empty()) {
        let is_continuation = line.starts_with("   ");
        let name = line.split_whitespace().next().unwrap();
        if !is_continuation && name != "help" {
            names.push(name);
        }
    }
    names
}

#[test]
fn every_command_is_described_and_has_help_outside_a_project() {
    let sandbox = Sandbox::empty();
    let mut pending = vec![String::new()];
    let mut seen = Vec::new();
    while let Some(command) = pending.pop() {
        let help = sandbox.run(&format!("{command} --help")).success();
        let (description, usage) = help.split_once("Usage:").unwrap();
        assert_ne!(description.trim(), "", "{help}");
        assert!(usage.contains("--json"), "{help}");
        for name in subcommands(&help) {
            pending.push(format!("{command} {name}"));
        }
        seen.push(command);
    }
    assert!(seen.contains(&" memory purge".to_owned()), "{seen:?}");
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_flags_at_every_depth() {
    let sandbox = Sandbox::empty();
    let script = sandbox.run("completions bash").success();
    let complete = |typed: &str| {
        let ask = format!(
            "COMP_WORDS=(meridian-tui {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            $(complete -p meridian-tui | grep -o '_mer[^ ]*') meridian-tui \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"
            printf %s \"${{COMPREPLY[*]}}\""
        );
        let mut bash = sandbox.program("bash", "").stdin(std::process::Stdio::piped()).spawn().unwrap();
        write!(bash.stdin.take().unwrap(), "{script}\n{ask}").unwrap();
        Outcome::wait_for(bash).success()
    };
    assert_eq!(complete("me"), "memory");
    assert_eq!(complete("plan unf"), "unfreeze");
    assert_eq!(complete("task set --sta"), "--status");
    assert_eq!(complete("task set --status bl"), "blocked");
    assert_eq!(complete("--theme du"), "dusk");
    assert_eq!(complete("--view inbox --th"), "--theme");
    // With no candidate, bash offers files.
    assert_eq!((complete("import ''"), complete("import --dr")), ("".into(), "--dry-run".into()));
}

#[test]
fn each_command_has_a_man_page_with_its_usage() {
    let sandbox = Sandbox::empty();
    sandbox.run("man pages").success();
    let page = fs::read_to_string(sandbox.root.join("pages/meridian-tui-task-note.1")).unwrap();
    assert!(page.contains("<ID> <TEXT>") && page.contains(env!("CARGO_PKG_VERSION")), "{page}");
    assert!(!sandbox.root.join("pages/meridian-tui-bridge.1").exists());
}

#[test]
fn a_complaint_about_an_argument_cannot_steer_the_terminal() {
    let sandbox = Sandbox::empty();
    let outcome = Outcome::of(sandbox.command("").arg("\x1b]0;title\x07\u{9b}2J").env("CLICOLOR_FORCE", "1"));
    assert_eq!(outcome.code, Some(2));
    assert!(!outcome.stderr.contains(|character: char| character.is_control() && character != '\n'), "{outcome:?}");
}

#[test]
fn a_dash_reads_standard_input() {
    let sandbox = Sandbox::fixture("dialects/config-only");
    let add = |input: &[u8]| {
        let (reader, mut writer) = io::pipe().unwrap();
        writer.write_all(input).unwrap();
        drop(writer);
        Outcome::of(sandbox.command("memory add - --json").stdin(reader))
    };
    assert_eq!(add("\u{feff}One\r\nTwo\r\n".as_bytes()).json()["summary"], "One\nTwo");
    assert!(add(b"Caf\xe9").refusal().contains("UTF-8"));
}

#[test]
fn a_closed_pipe_is_no_error_and_hides_no_verdict() {
    let sandbox = Sandbox::fixture("faults/cycle");
    for (line, code) in [("task list", 0), ("graph --json", 0), ("completions bash", 0), ("doctor", 1)] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let outcome = Outcome::of(sandbox.command(line).stdout(writer));
        assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(code), ""), "{line}");
    }
}

#[test]
fn an_agents_shell_acts_under_its_name_and_cannot_decide() {
    let sandbox = Sandbox::fixture("demo");

    assert_eq!(sandbox.run_as("helper", "memory add Learned --json").json()["source"], "agent");
    assert_eq!(sandbox.column("audit agent:helper", "tool"), ["memory.add"]);
    for line in ["plan approve 17", "plan unfreeze 14", "memory review 44", "memory purge 1 --yes", "undo"] {
        assert!(sandbox.run_as("helper", line).refusal().contains("is for a person"), "{line}");
    }
    assert!(sandbox.run("undo").refusal().contains("nothing to undo"));
}
