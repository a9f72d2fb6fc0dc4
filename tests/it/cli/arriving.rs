//! What `init` finds in a repository and puts there, and what `uninstall` takes out again.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::files::write;
use crate::support::outcome::column;
use crate::support::sandbox::Sandbox;

const ALL_HOSTS: &str = "init --host opencode,claude-code,codex";

fn with(files: &[(&str, &str)]) -> Sandbox {
    let project = Sandbox::empty();
    project.git("init --quiet");
    for (path, text) in files {
        write(&project.root.join(path), text);
    }
    project
}

/// With an empty text for each folder, and without Meridian's and git's.
fn contents(root: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_file() {
            found.insert(name, fs::read_to_string(entry.path()).unwrap());
        } else if name != ".meridian" && name != ".git" {
            found.extend(contents(&entry.path()).into_iter().map(|(path, text)| (format!("{name}/{path}"), text)));
            found.insert(name + "/", String::new());
        }
    }
    found
}

#[test]
fn init_names_what_it_found_and_puts_at_most_twelve_files_into_opencode() {
    let project = with(&[
        ("go.mod", "module example.com/tool\n"),
        ("CLAUDE.md", "Keep it linear.\nTrack work in Backlog.md.\n"),
        (
            ".beads/issues.jsonl",
            "{\"id\":\"bd-1\",\"title\":\"Cache it\",\"status\":\"open\",\"issue_type\":\"task\"}\n",
        ),
        ("AGENTS.md", "We make a Jira plugin.\n\nFile each task in Jira.\n"),
        ("MEMORY.md", "- Staging is shared with sales.\n"),
    ]);
    let report = project.json("init");
    let found = [
        "CLAUDE.md suggests that you use Claude Code",
        ".beads/issues.jsonl has 1 task",
        "MEMORY.md has 1 memory",
        "AGENTS.md names Jira on lines 1, 3",
        "CLAUDE.md:2 names Backlog.md",
    ];
    assert_eq!(column(&report["steps"], "found"), found);
    assert!(contents(&project.root.join(".opencode")).keys().filter(|path| !path.ends_with('/')).count() <= 12);

    for next in &column(&report["steps"], "next")[..3] {
        project.run(next.split('`').nth(1).unwrap().trim_start_matches("meridian-tui ")).success();
    }
    assert_eq!(column(&project.json("init")["steps"], "found"), found[3..]);
}

#[test]
fn a_new_project_is_sent_the_sections_that_its_files_call_for() {
    const ALL: &str = "APIs Services Data Frontend Accessibility";
    let cases: [(&[(&str, &str)], &str); 8] = [
        (&[], ALL),
        (&[("gui/global_handlers.go", ""), ("observer.go", ""), ("database.html", "")], ALL),
        (&[("cmd/api/server.go", "")], "Data Frontend Accessibility"),
        (
            &[("Cargo.toml", "[dependencies]\nclap = \"4\"\n[dev-dependencies]\naxum = \"0.8\"\n"), ("docs/a.css", "")],
            ALL,
        ),
        (&[("Cargo.toml", "[dependencies]\nrusqlite = \"0.40\"\n")], "APIs Services Frontend Accessibility"),
        (&[("requirements.txt", "\u{feff}FastAPI[all]>=0.100\r\n")], "Data Frontend Accessibility"),
        (&[("apps/web/package.json", r#"{"dependencies": {"react-dom": "19"}}"#)], "APIs Services Data"),
        (&[("Gemfile", "gem 'rails'\n"), ("app/views/home/index.html.erb", "")], ""),
    ];
    for (files, skipped) in cases {
        let project = with(files);
        assert_eq!(project.json("init")["skipped_sections"], json!(Vec::from_iter(skipped.split_whitespace())));
        let context = project.run("context").success();
        for heading in ALL.split(' ').chain(["Security floor", "Tests"]) {
            assert_eq!(context.contains(&format!("## {heading}\n")), !skipped.contains(heading), "{files:?} {heading}");
        }
    }
}

#[test]
fn a_project_from_before_keeps_its_whole_guide() {
    let project = with(&[(".meridian/config.yaml", "project_type: standard\n")]);
    project.run("init").success();
    assert!(project.run("context").success().contains("58. List CORS origins"));
}

#[test]
fn a_deleted_guide_stays_deleted_through_an_uninstall_until_it_is_asked_for() {
    for own_version in [None, Some("Our rules")] {
        let project = with(&[(".meridian/config.yaml", "")]);
        if let Some(text) = own_version {
            project.write("CODE_GUIDE.md", text);
        }
        project.run("init").success();
        fs::remove_file(project.path("CODE_GUIDE.md")).unwrap();
        project.run("uninstall").success();
        assert_eq!(project.json("init")["left_deleted"], json!([".meridian/CODE_GUIDE.md"]));
        assert!(!project.path("CODE_GUIDE.md").exists());
        assert_eq!(project.json("init --restore")["created"], json!([".meridian/CODE_GUIDE.md"]));
    }
}

#[test]
fn uninstall_leaves_the_repository_as_it_was_but_for_meridians_folder() {
    let theirs = [
        (
            ".claude/settings.json",
            "{\r\n  // ours\r\n  \"permissions\": {\"allow\": [\"Bash(ls)\"]},\r\n  \"hooks\": {\r\n    \"Stop\": [\r\n      {\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}\r\n    ]\r\n  }\r\n}\r\n",
        ),
        (".mcp.json", "{\n  \"mcpServers\": {\n    \"db\": {\"command\": \"db\"}\n  }\n}\n"),
        (".codex/config.toml", "model = \"small\" # ours\n"),
        (".opencode/agents/ours.md", "Ours"),
    ];
    for files in [&[][..], &theirs] {
        let project = with(files);
        let before = (contents(&project.root), project.git("config --local --list"));
        project.run(ALL_HOSTS).success();
        project.run("task add Stays").success();
        assert_eq!(project.json("uninstall")["kept"], json!([]));
        assert_eq!((contents(&project.root), project.git("config --local --list")), before);
        assert_eq!(project.column("task list", "title"), ["Stays"]);
        assert_eq!(project.json("uninstall")["removed"], json!([]));
    }
}

#[test]
fn uninstall_keeps_what_a_person_changed_and_is_not_for_an_agent() {
    let project = with(&[(".opencode/tui.json", r#"{"theme": "dark", "plugin": ["./meridian/sidebar1.tsx"]}"#)]);
    project.run(ALL_HOSTS).success();
    write(&project.root.join(".opencode/agents/meridian-plan.md"), "Mine");
    let config = project.root.join(".codex/config.toml");
    write(&config, fs::read_to_string(&config).unwrap() + "startup_timeout_sec = 30\n");
    project.run_as("helper", "uninstall").refusal();

    assert_eq!(project.json("uninstall --host claude-code")["merge_driver"], false);
    assert!(!project.root.join(".claude").exists() && project.root.join(".codex/hooks.json").exists());
    assert_eq!(project.json("uninstall")["kept"], json!([".opencode/agents/meridian-plan.md", ".codex/config.toml"]));
    let left = contents(&project.root);
    assert_eq!(left[".opencode/tui.json"], r#"{"theme": "dark"}"#);
    assert!(left[".codex/config.toml"].ends_with("args = [\"mcp\"]\nstartup_timeout_sec = 30\n"));
}
