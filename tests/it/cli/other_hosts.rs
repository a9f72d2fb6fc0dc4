//! `init --host` and `doctor` for Claude Code and Codex.

use std::fs;

use serde_json::{Value, json};

use crate::support::files::write;
use crate::support::sandbox::Sandbox;

const SETTINGS: &str = ".claude/settings.json";
const BOTH: &str = "init --host claude-code --host codex";

fn read(project: &Sandbox, file: &str) -> String {
    fs::read_to_string(project.root.join(file)).unwrap()
}

/// The files that `doctor` finds fault with, but for the `PATH`, which the tests do not set.
fn faults(project: &Sandbox) -> Vec<String> {
    let report: Value = serde_json::from_str(&project.run("doctor --json").stdout).unwrap();
    let faults = report["faults"].as_array().unwrap().iter();
    let faults = faults.filter(|fault| !fault["message"].as_str().unwrap().contains("PATH"));
    faults.map(|fault| fault["file"].as_str().unwrap().to_owned()).collect()
}

/// Whether all of `old` is in `new`, in order.
fn only_adds(old: &str, new: &str) -> bool {
    let mut rest = new.chars();
    old.chars().all(|character| rest.any(|other| other == character))
}

#[test]
fn it_keeps_what_is_there_and_is_safe_to_repeat() {
    let project = Sandbox::empty();
    let hooks = "\u{feff}{\r\n\t// Ours.\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}]}\r\n}\r\n";
    let files = [
        (SETTINGS, hooks),
        (".codex/hooks.json", hooks),
        (".mcp.json", "{\"mcpServers\": {\"docs\": {\"command\": \"docs\"}}}"),
        (".codex/config.toml", "# Ours.\r\nmodel = 'x' # why\r\n[mcp_servers.docs]\r\ncommand = 'docs'"),
    ];
    for (file, text) in files {
        write(&project.root.join(file), text);
    }
    assert_eq!(project.json(BOTH)["added_to"].as_array().unwrap().len(), 4);
    for (file, old) in files {
        let new = read(&project, file);
        assert!(only_adds(old, &new) && new.contains("meridian-tui"), "{new}");
        assert!(!old.contains('\r') || new.matches('\n').count() == new.matches("\r\n").count(), "{new}");
    }
    assert!(!project.root.join(".opencode").exists());

    write(
        &project.root.join(SETTINGS),
        read(&project, SETTINGS).replace("meridian-tui hook", "/opt/meridian-tui hook"),
    );
    let before = project.files();
    project.run(BOTH).success();
    assert_eq!(project.files(), before);
}

#[test]
fn settings_that_it_cannot_add_to_are_refused_and_nothing_is_written() {
    for (file, text) in [
        (SETTINGS, "{\"hooks\": "),
        (SETTINGS, "{\"hooks\": {\"Stop\": 1}}"),
        (".mcp.json", "[]"),
        (".mcp.json", "{\"mcpServers\": {\"meridian\": {\"command\": \"other\"}}}"),
        (".codex/config.toml", "model ="),
        (".codex/config.toml", "mcp_servers = { docs = { command = 'docs' } }"),
    ] {
        let project = Sandbox::empty();
        write(&project.root.join(file), text);
        let before = project.files();
        assert!(project.run(BOTH).refusal().contains(file));
        assert_eq!(project.files(), before);
    }
}

#[test]
fn a_home_folders_settings_are_the_persons_own() {
    let project = Sandbox::empty();
    for host in ["claude-code", "codex"] {
        project.run(&format!("-C .. init --host {host}")).refusal();
    }
    assert!(!project.home.join(".claude").exists() && !project.home.join(".codex").exists());
}

#[test]
fn plain_init_only_mentions_them_and_takes_over_the_manifest() {
    let project = Sandbox::empty();
    project.run("init --host codex").success();
    write(&project.root.join(SETTINGS), "{}");
    let outcome = project.run("init");
    assert!(outcome.stdout.contains("--host claude-code") && !outcome.stdout.contains("--host codex"), "{outcome:?}");
    assert_eq!(read(&project, SETTINGS), "{}");
    assert!(read(&project, ".opencode/meridian/installed.json").contains("CODE_GUIDE.md"));
    assert!(!project.path("installed.json").exists());
}

#[test]
fn the_original_meridian_is_switched_off_and_a_namesake_is_not() {
    for (script, is_the_original) in [("open('.meridian/memory.jsonl')", true), ("print('bye')", false)] {
        let project = Sandbox::empty();
        let handlers =
            [json!({"command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/session-cleanup.py"}), json!({"command": "say"})];
        let old = json!({"hooks": {"Stop": [{"hooks": handlers}]}}).to_string();
        write(&project.root.join(SETTINGS), &old);
        write(&project.root.join(".claude/hooks/session-cleanup.py"), script);
        let report = project.json("init --host claude-code");
        assert_eq!(read(&project, SETTINGS).contains("session-cleanup"), !is_the_original);
        assert!(read(&project, SETTINGS).contains("\"say\""));
        let backup = report["backup"].as_str().map(|folder| read(&project, &format!("{folder}/{SETTINGS}")));
        assert_eq!(backup, is_the_original.then_some(old));
    }

    let project = Sandbox::empty();
    let persons = json!({"enabledPlugins": {"meridian@markmdev": true}}).to_string();
    write(&project.home.join(SETTINGS), &persons);
    project.run("init --host claude-code").success();
    assert!(read(&project, SETTINGS).contains("\"meridian@markmdev\": false"));
    assert_eq!(fs::read_to_string(project.home.join(SETTINGS)).unwrap(), persons);
}

#[test]
fn doctor_says_when_claude_code_would_skip_the_hooks() {
    let project = Sandbox::empty();
    project.run("init --host claude-code").success();
    assert_eq!(faults(&project), [SETTINGS]);
    let trust = json!({"projects": {project.root.to_str().unwrap(): {"hasTrustDialogAccepted": true}}});
    write(&project.home.join(".claude.json"), trust.to_string());
    assert!(faults(&project).is_empty());
    write(&project.root.join(".claude/settings.local.json"), "{\"disableAllHooks\": true}");
    assert_eq!(faults(&project), [".claude/settings.local.json"]);
    write(&project.root.join(SETTINGS), read(&project, SETTINGS).replace("PreToolUse", "Other"));
    assert_eq!(project.run("doctor").code, Some(1));
}

#[test]
fn doctor_says_when_codex_would_skip_the_hooks() {
    let project = Sandbox::empty();
    project.run("init --host codex").success();
    let root = project.root.display();
    let mut config = format!("[projects.\"{root}\"]\ntrust_level = \"trusted\"\n");
    let events = "session_start subagent_start user_prompt_submit pre_tool_use post_tool_use pre_compact stop subagent_stop interrupt session_end";
    for event in events.split(' ') {
        assert_eq!(faults(&project), [".codex/hooks.json"]);
        config += &format!("[hooks.state.\"{root}/.codex/hooks.json:{event}:0:0\"]\ntrusted_hash = \"sha256:0\"\n");
        write(&project.home.join(".codex/config.toml"), &config);
    }
    assert!(faults(&project).is_empty());
}
