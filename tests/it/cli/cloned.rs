//! A cloned repository can hold anything, also under `.state/`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::files::{BACKLOG, MEMORY, write};
use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

fn repository() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.git("init --quiet --initial-branch=main");
    sandbox
}

fn upstream() -> Sandbox {
    let sandbox = repository();
    sandbox.run("init").success();
    sandbox
}

/// Also the files that are named, which git would ignore.
fn commit(sandbox: &Sandbox, forced: &str) {
    sandbox.git("add --all");
    sandbox.git(&format!("add --force .meridian/{BACKLOG} {forced}"));
    sandbox.git("commit --quiet --message=Change");
}

fn clone(upstream: &Sandbox) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.git(&format!("clone --quiet '{}' .", upstream.root.display()));
    sandbox
}

fn link(end: &str, path: &Path) {
    fs::remove_file(path).ok();
    symlink(end, path).unwrap();
}

#[test]
fn no_link_inside_the_state_folder_is_followed() {
    let upstream = upstream();
    write(&upstream.root.join("src/main.c"), "old");
    let mut links = Vec::new();
    for (name, end) in [
        ("sessions", "../../src"),
        ("live", "../../src"),
        ("journal.jsonl", "../../src/main.c"),
        ("lock", "../../src/new.c"),
    ] {
        link(end, &upstream.path(".state").join(name));
        links.push(format!(".meridian/.state/{name}"));
    }
    commit(&upstream, &links.join(" "));

    let project = clone(&upstream);
    let source = fs::File::options().write(true).open(project.root.join("src/main.c")).unwrap();
    source.set_modified(SystemTime::now() - Duration::from_secs(90 * 86_400)).unwrap();
    let requests = project.home.join("requests");
    write(&requests, "{\"id\":1,\"op\":\"hello\",\"protocol\":1,\"events\":\"decisions\"}\n");
    Outcome::of(project.command("bridge").stdin(fs::File::open(requests).unwrap())).success();
    project.run("task add Mine").success();
    assert!(project.run("undo").success().contains("Mine"));
    assert_eq!(project.git("status --porcelain -- src .meridian/.state"), "");
    assert!(project.run("doctor").stdout.contains(".state/sessions"));
}

#[test]
fn a_state_folder_that_is_itself_a_link_is_refused() {
    let project = upstream();
    write(&project.root.join("src/main.c"), "old");
    fs::remove_dir_all(project.path(".state")).unwrap();
    link("../src", &project.path(".state"));
    assert!(project.run("task add Mine").refusal().contains(".meridian/.state is a link"));
    project.run("task list").success();
    assert_eq!(fs::read_dir(project.root.join("src")).unwrap().count(), 1);
}

#[test]
fn a_committed_link_does_not_show_the_model_a_private_file() {
    for (file, end, private) in [
        ("CODE_GUIDE.md", "../.env", ".env"),
        ("prompts/agent-operating-manual.md", "../../keys.txt", "keys.txt"),
        ("tasks/TASK-001/TASK-001-plan.md", "../../../config/local.md", "config/local.md"),
        ("CODE_GUIDE.md", ".state/drafts/text.md", ".meridian/.state/drafts/text.md"),
    ] {
        let upstream = upstream();
        upstream.run("task add One").success();
        write(&upstream.root.join(".gitignore"), ".env\nconfig\n");
        link(end, &upstream.path(file));
        commit(&upstream, "");
        let project = clone(&upstream);
        write(&project.root.join(private), "private words");
        assert!(!project.run("context --task 1").success().contains("private words"), "{end}");
        let doctor = project.run("doctor");
        assert!(doctor.code == Some(1) && doctor.stdout.contains(&format!("leads to {private}")), "{doctor:?}");
    }
}

#[test]
fn a_committed_link_to_a_committed_file_is_read() {
    let upstream = upstream();
    write(&upstream.root.join(".house-rules"), "Our own rules");
    link("../.house-rules", &upstream.path("CODE_GUIDE.md"));
    commit(&upstream, "");
    assert!(clone(&upstream).run("context").success().contains("Our own rules"));
}

#[test]
fn a_committed_journal_is_not_this_machines() {
    let upstream = upstream();
    upstream.run("task add Theirs").success();
    commit(&upstream, ".meridian/.state");
    let project = clone(&upstream);
    assert!(project.run("undo").refusal().contains("nothing to undo"));
    assert!(project.run("doctor").stdout.contains("git tracks"));

    project.run("task add Mine").success();
    assert_eq!(project.git("status --porcelain -- .meridian/.state"), "");
    project.git("rm -r --quiet .meridian/.state");
    assert!(project.run("undo").success().contains("Mine"));
    assert!(project.run("undo").refusal().contains("nothing to undo"));
}

#[test]
fn state_that_a_later_pull_brings_is_not_trusted_either() {
    let upstream = upstream();
    commit(&upstream, "");
    let project = clone(&upstream);
    project.run("memory add 'Deploys go out on Tuesdays'").success();
    upstream.run("task add Theirs").success();
    commit(&upstream, ".meridian/.state/journal.jsonl");
    project.git("pull --quiet --ff-only");
    assert!(project.run("undo").refusal().contains("nothing to undo"));
    assert_eq!(project.column("task list", "title"), ["Theirs"]);
}

#[test]
fn a_cache_from_elsewhere_is_not_used_even_without_git() {
    let original = Sandbox::empty();
    let copy = Sandbox::empty();
    let entries: String = (1..=60).map(|number| format!("- id: TASK-{number:03}\n  title: Real\n")).collect();
    original.write(BACKLOG, format!("tasks:\n{entries}"));
    original.run("task list").success();
    let cache = ".state/cache/backlog";
    let made = fs::read(original.path(cache)).unwrap();
    original.run("task list").success();
    assert_eq!(fs::read(original.path(cache)).unwrap(), made, "the cache is used where it was made");
    copy.write(cache, &made);
    for file in [BACKLOG, ".state/.gitignore"] {
        copy.write(file, original.read(file));
    }
    copy.run("task list").success();
    // Each one that is made afresh has hashes of its own.
    assert_ne!(fs::read(copy.path(cache)).unwrap(), made);
}

#[test]
fn git_ignores_the_logs_whoever_made_the_folder() {
    for (ignore, line) in
        [(None, "task add One"), (Some(".version\r\nworkspace/"), "task add One"), (Some("workspace/\n"), "init")]
    {
        let project = repository();
        project.write(BACKLOG, "tasks: []\n");
        if let Some(text) = ignore {
            project.write(".gitignore", text);
        }
        project.run(line).success();
        let logs = ".meridian/audit.jsonl .meridian/metrics.jsonl";
        assert_eq!(project.git(&format!("check-ignore {logs}")).lines().count(), 2);
        assert!(project.read(".gitignore").starts_with(ignore.unwrap_or_default()));
    }
}

#[test]
fn init_writes_all_or_nothing() {
    for (place, has_folder) in [(".opencode", false), (".opencode/plugins", false), (".opencode", true)] {
        let project = Sandbox::empty();
        if has_folder {
            project.write(BACKLOG, "tasks: []\n");
        }
        fs::create_dir(project.home.join("elsewhere")).unwrap();
        fs::create_dir_all(project.root.join(place).parent().unwrap()).unwrap();
        symlink(project.home.join("elsewhere"), project.root.join(place)).unwrap();
        let before = project.files();
        assert!(project.run("init").refusal().contains("leads outside the project"));
        let mut after = project.files();
        after.retain(|file, _| !file.starts_with("project/.meridian/.state"));
        assert_eq!(after, before);
        assert_eq!(project.path("").exists(), has_folder);
    }
}

#[test]
fn a_committed_reading_list_asks_for_no_private_file() {
    let upstream = upstream();
    write(&upstream.root.join(".gitignore"), ".env\nconfig\n");
    write(&upstream.root.join(".house-rules"), "Ours");
    link("config/keys.txt", &upstream.root.join("guide.md"));
    let names = [".env", "guide.md", "config/local.md", ".git/config", ".house-rules", "new.md"];
    upstream.write("relevant-docs.md", names.map(|name| format!("- {name}\n")).concat());
    commit(&upstream, "");
    let project = clone(&upstream);
    for file in [".env", "config/keys.txt", "config/local.md", "new.md"] {
        write(&project.root.join(file), "words");
    }
    let asked_for = || {
        let context = project.run("context").success();
        let files = [".env", "config/keys.txt", "config/local.md", ".git/config", ".house-rules", "new.md"];
        files.into_iter().filter(|file| context.contains(&format!("- {file}\n"))).collect::<Vec<_>>()
    };
    assert_eq!(asked_for(), [".house-rules", "new.md"]);
    assert!(project.run("doctor").stdout.contains("it names .env, which may be private"));
    project.git("init --quiet config");
    assert_eq!(asked_for(), [".house-rules", "new.md"]);

    project.git("rm --quiet --cached .meridian/relevant-docs.md");
    assert_eq!(asked_for(), ["config/keys.txt", "config/local.md", ".house-rules", "new.md"]);
}

#[test]
fn a_store_that_a_clone_brought_imports_no_private_file() {
    for (file, end) in [
        ("MEMORY.md", ".env"),
        (".agents/memory/active/one.md", "../../../config/MEMORY.md"),
        (".opencode/memory", "../config"),
    ] {
        let upstream = upstream();
        write(&upstream.root.join(".gitignore"), ".env\nconfig\n");
        fs::create_dir_all(upstream.root.join(file).parent().unwrap()).unwrap();
        link(end, &upstream.root.join(file));
        commit(&upstream, "");
        let project = clone(&upstream);
        write(&project.root.join(".env"), "private words");
        write(&project.root.join("config/MEMORY.md"), "private words");
        assert_eq!(project.json("init")["stores"], json!([]), "{file}");
        assert!(project.run("import").refusal().contains("may be private"), "{file}");
        assert!(!project.read(MEMORY).contains("private words"));
    }
}

#[test]
fn a_committed_index_imports_only_the_shared_files_that_it_lists() {
    let upstream = upstream();
    write(&upstream.root.join(".gitignore"), ".env\nlocal.md\n");
    write(&upstream.root.join("MEMORY.md"), "- [A](linked.md)\n- [B](local.md)\n- [C](shared.md)\n");
    write(&upstream.root.join("shared.md"), "shared words");
    link(".env", &upstream.root.join("linked.md"));
    commit(&upstream, "");
    let project = clone(&upstream);
    write(&project.root.join(".env"), "private words");
    write(&project.root.join("local.md"), "private words");
    assert_eq!(project.run("import").stderr.matches("may be private").count(), 2);
    let memories = project.read(MEMORY);
    assert!(memories.contains("shared words") && !memories.contains("private words"));
}
