//! Repositories that are not a plain, whole clone.

use std::fs;

use crate::support::files::write;
use crate::support::outcome::{Outcome, column};
use crate::support::team::{Checkout, Driver, TOP, Team};

/// One linked file moves unchanged, and one moves with an edit.
fn with_moved_files(founder: &Checkout<'_>) {
    let text = |name: &str| (0..20).map(|line| format!("{name} {line}\n")).collect::<String>();
    for name in ["same", "edited"] {
        write(&founder.root.join(format!("src/{name}.rs")), text(name));
        founder.add(&format!("memory add 'About what is {name}' --link src/{name}.rs"));
    }
    founder.commit();
    founder.git("mv src/same.rs src/moved.rs");
    founder.git("mv src/edited.rs src/other.rs");
    write(&founder.root.join("src/other.rs"), text("edited") + "one more\n");
}

#[test]
fn looking_in_a_partial_clone_fetches_nothing() {
    let team = Team::with_plain_ids(TOP, with_moved_files);
    team.at("shared.git").git("config uploadpack.allowFilter true");
    team.at("").git(&format!("clone --quiet --filter=blob:none file://{} Ann", team.shared().display()));
    let ann = team.checkout("Ann");
    let packs = || fs::read_dir(ann.root.join(".git/objects/pack")).unwrap().count();
    let before = packs();
    assert_eq!(column(&ann.json("inbox"), "title"), ["Relink mem-0001 to src/moved.rs"]);
    let id = ann.add("task add New");
    ann.run(&format!("task show {id}"));
    ann.run("doctor");
    assert_eq!(packs(), before);
    assert_eq!(team.join("Bob", Driver::Missing).count("inbox"), 2, "a whole clone sees both moves");
}

#[test]
fn a_failing_git_is_named_and_nothing_is_proposed_from_it() {
    let team = Team::with_plain_ids(TOP, with_moved_files);
    let ann = team.join("Ann", Driver::Missing);
    // Git's own switch for acting as if the repository were another user's.
    let run = |line: &str| Outcome::of(ann.command(line).env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"));
    assert_eq!(column(&run("inbox --json").json(), "title"), [] as [&str; 0]);
    assert!(run("doctor").success().contains("git fails: detected dubious ownership"));
    let installed = run("init --json");
    assert!(
        installed.stderr.contains("dubious ownership") && installed.stderr.contains("merge driver"),
        "{installed:?}"
    );
    assert_eq!(installed.json()["merge_driver"], false);
}

#[test]
fn a_project_outside_a_sparse_checkout_is_not_started_afresh() {
    let team = Team::new(TOP, |founder| {
        founder.add("task add Tracked");
        write(&founder.root.join("src/main.rs"), "");
    });
    let ann = team.join("Ann", Driver::Missing);
    ann.git("sparse-checkout set src");
    for has_leftovers in [false, true] {
        if has_leftovers {
            ann.write("audit.jsonl", "");
        }
        for line in ["task list", "init", "-C src task add New"] {
            assert!(ann.try_run(line).refusal().contains("git sparse-checkout add .meridian"), "{line}");
        }
        assert!(!ann.path("task-backlog.yaml").exists());
    }
    ann.git("sparse-checkout add .meridian");
    ann.task("Tracked");
}

#[test]
fn comments_and_commits_count_by_the_short_id_also_with_submodule_recursion() {
    let team = Team::new(TOP, |_| {});
    let ann = team.join("Ann", Driver::Missing);
    ann.git("config submodule.recurse true");
    let id = ann.add("task add Named");
    assert!(id.starts_with("TASK-001-"));
    write(&ann.root.join("main.rs"), "// TODO TASK-001\n");
    for subject in ["Start TASK-001", &format!("Finish {id}"), "Another clone has TASK-001-b2b2"] {
        ann.git(&format!("commit --quiet --allow-empty --message '{subject}'"));
    }
    let shown = ann.run("task show 1");
    assert!(["main.rs:1", "Start TASK-001", "Finish TASK-001"].iter().all(|text| shown.contains(text)), "{shown}");
    assert!(!shown.contains("Another clone"), "{shown}");
}

#[test]
fn a_submodule_and_its_linked_worktree_never_share_a_number() {
    let team = Team::new(TOP, |_| {});
    team.at("").git("init --quiet outer");
    team.at("outer")
        .git(&format!("-c protocol.file.allow=always submodule --quiet add {} part", team.shared().display()));
    let part = team.at("outer/part");
    let side = team.at("side");
    part.git(&format!("worktree add --quiet {}", side.root.display()));
    let ids = [part.add("task add One"), side.add("task add Two"), part.add("task add Three")];
    assert_eq!(ids.map(|id| id[..8].to_owned()), ["TASK-001", "TASK-002", "TASK-003"]);
}
