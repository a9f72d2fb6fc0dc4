//! Which changes are a task's.

use chrono::TimeDelta;
use serde_json::json;

use super::{OpenCode, assert_contains};
use crate::model::review::Contents;
use crate::model::review::changes::{Doubt, Scope};
use crate::model::time;
use crate::project::inbox::Kind;
use crate::project::{Direction, PlanAction, Request};
use crate::store::setup::demo::DEMO_NOW;

pub const TWO: [&str; 2] = ["src/a.py -2", "src/a.py +two"];
pub const MAKE_TWO: &str = "sed -i s/^2$/two/ src/a.py";
const UNDO: Request = Request::Reverse { direction: Direction::Undo, skip: false };

fn doubts(opencode: &OpenCode, id: &str) -> Vec<(String, Option<Doubt>)> {
    opencode.review(id).files.into_iter().map(|file| (file.path, file.doubt)).collect()
}

/// A branch `theirs`, one commit ahead of the start.
fn commit_elsewhere(opencode: &OpenCode, command: &str) {
    opencode.by_hand(&format!(
        "git worktree add -q -b theirs .git/theirs main && cd .git/theirs && {command} && git add -A && GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit -qm theirs"
    ));
}

#[test]
fn changes_come_from_git_whatever_made_them() {
    let mut opencode = OpenCode::at_work();
    opencode.run(MAKE_TWO);
    opencode.call_doing("docs_write", json!({}), "echo mcp > notes.txt; mkdir build; echo x > build/out");
    opencode.switch_to_child();
    opencode.run("sed -i s/^3b$/three/ src/b.py && git commit -qm three src/b.py");
    opencode.switch_to("ses_a");
    opencode.end_turn();
    opencode.by_hand("git add -A && git commit -qm rest");
    opencode.restart();

    assert_eq!(opencode.lines(), ["notes.txt +mcp", TWO[0], TWO[1], "src/b.py -3b", "src/b.py +three"]);
    let review = opencode.review("1");
    let flags: Vec<_> = review.files.iter().map(|file| (file.planned, file.doubt, file.changed_since)).collect();
    assert_eq!(flags, [(Some(false), None, false), (Some(true), None, false), (Some(false), None, false)]);
    assert_eq!(review.untouched, ["tests/test_a.py"]);
    assert_contains(opencode.files.read("tasks/TASK-001/TASK-001-context.md"), "Edited `src/a.py`");
}

#[test]
fn a_command_that_outlives_its_turn_is_owned_up_to() {
    for (command, is_left_running) in [(MAKE_TWO.to_owned(), false), (format!("{MAKE_TWO}; sleep 0 &"), true)] {
        let mut opencode = OpenCode::at_work();
        opencode.run(&command);
        opencode.end_turn();
        assert_eq!(opencode.lines(), TWO);
        let notes = opencode.review("1").notes.join(" ");
        assert_eq!(notes.contains("in the background"), is_left_running, "{notes}");
    }
}

#[test]
fn all_of_the_git_folder_but_meridians_own_is_left_as_it_was() {
    let mut opencode = OpenCode::at_work();
    opencode.by_hand("echo staged >> src/b.py && git add src/b.py && git config core.splitIndex true");
    opencode.by_hand(
        "printf '#!/bin/sh\\ntouch hooked' > .git/hooks/post-index-change; chmod +x .git/hooks/post-index-change",
    );
    let listing = "find .git -path .git/meridian -prune -o -type f -print | sort | xargs cksum";
    opencode.by_hand(&format!("rm -r .meridian/.state/snapshots; mkdir build; {listing} > build/before"));
    opencode.prompt("again");
    opencode.run(&format!("{MAKE_TWO}; echo new > new.py"));
    assert_eq!(opencode.lines().len(), 3);
    opencode.by_hand(&format!("{listing} | cmp - build/before && test ! -e hooked"));
}

#[test]
fn edits_from_before_the_task_and_between_its_calls_are_left_out() {
    let mut opencode = OpenCode::in_repository();
    opencode.by_hand("sed -i s/^20$/earlier/ src/a.py; echo old > old.txt");
    opencode.tool("task-manager", json!({"title": "Count", "status": "in_progress"})).unwrap();
    opencode.by_hand("echo mine >> src/b.py");
    opencode.run(MAKE_TWO);
    opencode.by_hand("sed -i s/^10$/between/ src/a.py");
    opencode.run("sed -i s/^5$/five/ src/a.py");
    opencode.end_turn();
    opencode.by_hand("sed -i s/^15$/idle/ src/a.py");
    opencode.prompt("more");
    opencode.run("sed -i s/^7$/seven/ src/a.*");

    let expected = ["-2", "+two", "-5", "+five", "-7", "+seven"].map(|line| format!("src/a.py {line}"));
    assert_eq!(opencode.lines(), expected);
    assert_eq!(doubts(&opencode, "1"), [("src/a.py".into(), None)]);
    assert_contains(opencode.review("1").notes, "edits to src/a.py, src/b.py are left out");
}

#[test]
fn an_edit_in_the_same_lines_is_flagged() {
    let mut opencode = OpenCode::at_work();
    opencode.run(MAKE_TWO);
    opencode.by_hand("sed -i s/^two$/deux/ src/a.py");
    assert!(opencode.review("1").files[0].changed_since);
    opencode.run("sed -i s/^9$/nine/ src/a.py");
    assert_eq!(doubts(&opencode, "1"), [("src/a.py".into(), Some(Doubt::OtherEdit))]);
}

#[test]
fn what_git_brings_is_not_the_tasks() {
    let commit = "git commit -qm mine src";
    for way in [
        "git pull -q --autostash --ff-only . theirs".to_owned(),
        format!("{commit} && git pull -q --no-rebase --no-edit . theirs"),
        format!("{commit} && git pull -q --autostash --rebase . theirs"),
        format!("{commit} && git merge -q --no-commit theirs"),
        "git stash -q -- src && git merge -q theirs && git stash pop".to_owned(),
    ] {
        for in_one_call in [true, false] {
            let mut opencode = OpenCode::at_work();
            commit_elsewhere(&opencode, "sed -i s/^18$/theirs/ src/a.py && echo x > theirs.py");
            if in_one_call {
                opencode.run(&format!("{MAKE_TWO} && {way}"));
            } else {
                opencode.run(MAKE_TWO);
                opencode.run(&way);
            }
            opencode.run("sed -i s/^4$/four/ src/a.py");
            assert_contains(opencode.code("src/a.py"), "theirs");
            assert_eq!(opencode.lines(), [TWO[0], TWO[1], "src/a.py -4", "src/a.py +four"], "{way} {in_one_call}");
        }
    }
}

#[test]
fn a_merge_that_stops_flags_only_the_file_in_conflict() {
    let mut opencode = OpenCode::at_work();
    commit_elsewhere(&opencode, "sed -i s/^2$/zwei/ src/a.py && echo x > theirs.py");
    opencode.run(&format!("{MAKE_TWO} && git commit -qm mine src"));
    opencode.run("git merge theirs");
    assert_eq!(doubts(&opencode, "1"), [("src/a.py".into(), Some(Doubt::Pull))]);
    opencode.run("git merge --abort");
    assert_eq!(opencode.lines(), TWO);
}

#[test]
fn work_stays_on_a_branch_that_is_left_and_goes_with_a_reset() {
    let mut opencode = OpenCode::at_work();
    opencode.run(&format!("git checkout -qb mine && {MAKE_TWO} && git commit -qm mine src && git checkout -q main"));
    assert_eq!(opencode.lines(), TWO);
    opencode.run("git checkout -q mine");
    assert_eq!(opencode.lines(), TWO);
    opencode.run("git reset -q --keep HEAD~1");
    assert_eq!(opencode.lines(), [""; 0]);
}

#[test]
fn two_sessions_at_once_share_only_what_cannot_be_told_apart() {
    let mut opencode = OpenCode::at_work();
    let mut other = OpenCode { session: "ses_b", ..OpenCode::beside(&opencode.files) };
    other.prompt("other work");
    other.tool("task-manager", json!({"title": "Other", "status": "in_progress"})).unwrap();
    opencode
        .call("bash", json!({"command": "make"}), |_| {
            other.call_doing("write", json!({"filePath": "theirs.py"}), "echo x > theirs.py");
            other.run("echo x > unclear.py");
            json!({"exit": 0})
        })
        .unwrap();
    let unclear = ("unclear.py".to_owned(), Some(Doubt::OtherSession));
    assert_eq!(doubts(&opencode, "1"), std::slice::from_ref(&unclear));
    assert_eq!(doubts(&opencode, "2"), [("theirs.py".into(), None), unclear]);
}

#[test]
fn a_sloppy_agents_changes_still_reach_its_tasks() {
    let mut opencode = OpenCode::in_repository();
    for title in ["One", "Two"] {
        opencode.tool("task-manager", json!({"title": title, "status": "in_progress"})).unwrap();
    }
    opencode.run("echo 1 > both.py");
    opencode.set_status("1", "done");
    opencode.set_status("2", "done");
    opencode.run("echo 2 > too_early.py");
    opencode.end_turn();
    let both = ("both.py".to_owned(), Some(Doubt::OtherTask));
    assert_eq!(doubts(&opencode, "1"), std::slice::from_ref(&both));
    assert_eq!(doubts(&opencode, "2"), [both, ("too_early.py".into(), None)]);

    opencode.prompt("something else");
    opencode.tool("task-manager", json!({"title": "Never started"})).unwrap();
    opencode.run("echo 3 > loose.py");
    opencode.set_status("3", "done");
    assert_eq!(opencode.changed_lines("3", Scope::Task), ["loose.py +3"]);
    assert_eq!(opencode.review("2").files.len(), 2);
}

#[test]
fn odd_files_are_listed_for_what_they_are() {
    let mut opencode = OpenCode::at_work();
    opencode
        .run("mv src lib; printf 'a\\0b' > logo.png; ln -s lib/a.py link; echo x > 'ü \"q\".py'; git init -q inner");
    opencode.run("head -c 11000000 /dev/zero > data.bin; chmod +x lib/a.py");
    opencode.call_doing("write", json!({"filePath": "build/key"}), "mkdir build; echo x > build/key");
    let review = opencode.review("1");
    let listed: Vec<_> = review.files.iter().map(|file| (file.path.as_str(), file.status())).collect();
    let renamed = [("lib/a.py", "renamed"), ("lib/b.py", "renamed")];
    assert_eq!(listed, [renamed[0], renamed[1], ("link", "added"), ("logo.png", "added"), ("ü \"q\".py", "added")]);
    let contents = opencode.files.project().contents_of(&review.files).unwrap();
    assert_eq!(contents[2], Contents::Text { before: String::new(), after: "lib/a.py".into() });
    assert_eq!(contents[3], Contents::Binary { bytes_before: 0, bytes_after: 3 });
    assert_contains(
        review.notes,
        "not shown: build/key.\", \"Not shown, as they are or were ignored, too large, or in another repository: data.bin, inner/",
    );
}

#[test]
fn a_file_that_becomes_ignored_leaves_the_snapshots() {
    let mut opencode = OpenCode::at_work();
    opencode.by_hand("echo mine > mine.log");
    opencode.run("echo out > run.log");
    opencode.run("echo '*.log' >> .gitignore");
    opencode.run("echo more >> run.log");
    assert_eq!(opencode.lines(), [".gitignore +*.log"]);
}

#[test]
fn a_call_whose_host_was_killed_is_in_doubt() {
    let mut opencode = OpenCode::at_work();
    opencode.send("before", json!({"call": "cut", "tool": "bash", "args": {"command": "make"}}));
    opencode.by_hand(MAKE_TWO);
    opencode.restart();
    assert_eq!(doubts(&opencode, "1"), [("src/a.py".into(), Some(Doubt::Unwatched))]);
    opencode.by_hand("echo later > later.py");
    assert_eq!(opencode.lines(), TWO);
}

#[test]
fn old_snapshots_are_cleared_away_and_the_diff_stays() {
    let mut opencode = OpenCode::at_work();
    for version in 0..5 {
        opencode.run(&format!("echo {version} > new.py"));
    }
    opencode.end_turn();
    opencode.by_hand("echo mine > new.py");
    let objects = || opencode.files.all_files().keys().filter(|file| file.contains("snapshots/objects/")).count();
    assert!(objects() > 10);
    let later = opencode.files.project().with_clock(|| time::parse(DEMO_NOW).unwrap() + TimeDelta::hours(2));
    later.tracking().look().unwrap();
    // The link to the repository's objects, the last tree, and the task's and the person's version of the file.
    assert_eq!(objects(), 4);
    assert_eq!(opencode.lines(), ["new.py +4"]);
}

#[test]
fn the_diff_stays_when_git_clears_the_tasks_commit_away() {
    let mut opencode = OpenCode::at_work();
    opencode.run(&format!("{MAKE_TWO} && git commit -qm mine src/a.py"));
    opencode.end_turn();
    opencode.by_hand("echo more >> src/a.py && git commit -q --amend -m mine src/a.py");
    opencode.by_hand("git reflog expire --expire=now --all && git gc -q --prune=now");
    assert_eq!(opencode.lines(), TWO);
}

#[test]
fn outside_git_the_changes_are_not_known() {
    let mut opencode = OpenCode::building();
    opencode.edit("src/login.ts").unwrap();
    assert_contains(opencode.review("1").unknown, "not in a git repository");
    assert!(!opencode.files.project().task_files(&opencode.task("1")).evidence().changes_known);
}

#[test]
fn a_change_past_a_hold_is_told_and_can_be_taken_back() {
    let mut opencode = OpenCode::held_in_repository();
    assert_eq!(opencode.run("cat src/a.py"), None);
    opencode.by_hand("echo mine >> src/b.py");
    assert_contains(opencode.run(MAKE_TWO), "during your call: src/a.py.");
    assert_contains(opencode.call_doing("docs_write", json!({}), "echo x > mcp.py"), "during your call: mcp.py.");
    let waiting = [(Kind::Submitted, "TASK-001".to_owned()), (Kind::HoldBypassed, "TASK-001".to_owned())];
    assert_eq!(opencode.inbox(), waiting);

    opencode.by_hand("sed -i s/^20$/later/ src/a.py");
    let bypassed = opencode.code("src/a.py");
    opencode.person(Request::SettleHold { id: "1".into(), keeps: false });
    assert_eq!(opencode.code("src/a.py"), bypassed.replace("two", "2"));
    assert!(!opencode.files.root().join("mcp.py").exists() && opencode.code("src/b.py").ends_with("mine\n"));
    assert_eq!((opencode.inbox(), opencode.lines()), (waiting[..1].to_vec(), vec![]));

    opencode.person(UNDO);
    assert_eq!((opencode.code("src/a.py"), opencode.inbox()), (bypassed, waiting.to_vec()));
    opencode.person(Request::SettleHold { id: "1".into(), keeps: true });
    opencode.run("echo x > again.py");
    opencode.person(Request::SettleHold { id: "1".into(), keeps: false });
    assert_eq!(opencode.lines(), ["mcp.py +x", TWO[0], TWO[1]]);

    opencode.decide(PlanAction::Approve, None);
    opencode.prompt("go on");
    assert_eq!(opencode.run("echo x > allowed.py"), None);
    assert_eq!(opencode.inbox(), []);
}

#[test]
fn a_change_past_a_hold_in_a_call_that_failed_is_told_with_the_next() {
    let mut opencode = OpenCode::held_in_repository();
    let fail = |opencode: &mut OpenCode| {
        opencode.by_hand(MAKE_TWO);
        json!({"error": "aborted"})
    };
    assert_eq!(opencode.call("docs_write", json!({}), fail), Ok(None));
    assert_contains(opencode.run("true"), "src/a.py");
}

#[test]
fn a_file_that_stops_being_ignored_is_not_the_agents() {
    for lifting in ["echo other > .gitignore", "rm .git/info/exclude; echo > .git/info/exclude; rm .gitignore"] {
        let mut opencode = OpenCode::held_in_repository();
        opencode
            .by_hand("mkdir build; echo secret > build/.env; echo data.db > .git/info/exclude; echo mine > data.db");
        opencode.prompt("go on");
        opencode.run(&format!("{lifting}; echo more >> build/.env; echo x > new.py"));
        assert_eq!(doubts(&opencode, "1"), [(".gitignore".into(), None), ("new.py".into(), None)], "{lifting}");
        assert_contains(opencode.review("1").notes, "build/.env");
        opencode.person(Request::SettleHold { id: "1".into(), keeps: false });
        assert_eq!([opencode.code("build/.env"), opencode.code("data.db")], ["secret\nmore\n", "mine\n"]);
    }
}

#[test]
fn a_stash_that_takes_the_task_along_loses_nothing() {
    let mut opencode = OpenCode::at_work();
    for command in [MAKE_TWO, "git stash -qu", "true", "git stash pop"] {
        opencode.run(command);
    }
    assert_eq!(opencode.lines(), TWO);
}

#[test]
fn an_agents_edits_around_a_task_are_its_own_or_are_named() {
    let mut opencode = OpenCode::in_repository();
    opencode.run("echo 1 > before.py");
    opencode.context();
    opencode.run("echo 2 > same_message.py");
    let start_meanwhile = |opencode: &mut OpenCode| {
        opencode.by_hand("echo 3 > under_way.py");
        opencode.send("tool", json!({"tool": "task-manager", "args": {"title": "One", "status": "in_progress"}}));
        json!({"exit": 0})
    };
    opencode.call("bash", json!({"command": "make"}), start_meanwhile).unwrap();
    opencode.set_status("1", "done");
    opencode.tool("task-manager", json!({"title": "Two"})).unwrap();
    opencode.run("echo 4 > second.py");
    opencode.set_status("2", "done");
    opencode.end_turn();
    opencode.prompt("also do this");
    opencode.run("echo 5 > later.py");
    opencode.end_turn();

    assert_eq!(opencode.lines(), ["same_message.py +2", "under_way.py +3"]);
    assert_contains(opencode.evidence().concerns(), "outside the task: before.py, later.py");
    assert_eq!(doubts(&opencode, "2"), [("second.py".into(), None)]);
}

#[test]
fn work_in_a_worktree_of_the_agents_counts_once_it_is_merged() {
    let mut opencode = OpenCode::at_work();
    opencode
        .run(&format!("git worktree add -q -b mine .git/mine && cd .git/mine && {MAKE_TWO} && git commit -qam mine"));
    opencode.run("git merge -q mine");
    assert_eq!(opencode.lines(), TWO);
}

#[test]
fn a_rebase_that_stops_ends_in_the_agents_own_lines() {
    let resolve = "git checkout -q --theirs src/a.py && git add src && git -c core.editor=true rebase --continue";
    for ending in [resolve, "git rebase --abort"] {
        let mut opencode = OpenCode::at_work();
        commit_elsewhere(&opencode, "sed -i s/^2$/zwei/ src/a.py && sed -i s/^18b$/theirs/ src/b.py");
        opencode.run(&format!("{MAKE_TWO} && sed -i s/^3b$/three/ src/b.py && git add -A && git commit -qm mine"));
        opencode.run("git rebase --autostash theirs");
        opencode.run(ending);
        assert_eq!(opencode.lines(), [TWO[0], TWO[1], "src/b.py -3b", "src/b.py +three"], "{ending}");
    }
}

#[test]
fn a_commit_counts_when_the_same_call_gives_up_a_rebase() {
    let mut opencode = OpenCode::at_work();
    commit_elsewhere(&opencode, "sed -i s/^2$/zwei/ src/a.py");
    opencode.run(&format!("{MAKE_TWO} && git commit -qam mine; git rebase --autostash theirs || git rebase --abort"));
    assert_eq!(opencode.lines(), TWO);
}

#[test]
fn an_ignored_file_that_a_command_writes_is_named() {
    let mut opencode = OpenCode::at_work();
    opencode.by_hand("printf '.env*\\n*.log\\n' >> .git/info/exclude; echo a > .env; echo a > .env.before");
    opencode.run("echo b >> .env; echo b > run.log");
    opencode.by_hand("true");
    opencode.call_doing("bash", json!({"command": "pytest -q"}), "echo b > .env.of-the-tests");
    opencode.by_hand("true");
    opencode.by_hand("echo b > .env.after");
    opencode.end_turn();
    assert_contains(opencode.review("1").notes, "so not shown: .env.\"");
    assert_contains(opencode.evidence().concerns(), "not tracked by git: .env\"");
}

#[test]
fn where_git_fails_no_change_is_ruled_out() {
    let mut opencode = OpenCode::at_work();
    opencode.by_hand("git config filter.broken.clean false; git config filter.broken.required true");
    opencode.by_hand("echo '*.py filter=broken' > .git/info/attributes");
    opencode.run(MAKE_TWO);
    opencode.set_status("1", "done");
    assert_contains(opencode.review("1").unknown, "git fails");
    assert_contains(
        opencode.files.project().task_files(&opencode.task("1")).evidence().concerns(),
        "changes not known",
    );
}

#[test]
fn a_change_inside_a_submodule_or_to_a_skipped_file_shows() {
    let mut opencode = OpenCode::in_repository();
    opencode.by_hand("git init -q .git/lib && echo 1 > .git/lib/m.py && git -C .git/lib add . && git -C .git/lib -c user.name=T -c user.email=t@example.invalid commit -qm m");
    opencode.by_hand(
        "git -c protocol.file.allow=always submodule add -q ./.git/lib lib; git update-index --skip-worktree src/a.py",
    );
    opencode.tool("task-manager", json!({"title": "Count", "status": "in_progress"})).unwrap();
    opencode.shell("pytest", 0);
    assert!(opencode.evidence().has_passed());
    opencode.run("echo 2 > lib/m.py");
    assert!(!opencode.evidence().has_passed());
    opencode.run(MAKE_TWO);
    assert_eq!(doubts(&opencode, "1"), [("lib".into(), None), ("src/a.py".into(), None)]);
    opencode.run("git -C lib checkout m.py");
    assert_eq!(opencode.lines(), TWO);
}

#[test]
fn a_rename_counts_as_one_planned_file() {
    let mut opencode = OpenCode::at_work();
    opencode.run("mv src/a.py src/c.py");
    let files: Vec<_> = opencode.evidence().files.into_iter().map(|file| (file.path, file.planned)).collect();
    assert_eq!(files, [("src/c.py".into(), Some(true)), ("tests/test_a.py".into(), Some(true))]);
    assert_eq!(opencode.files.project().task_files(&opencode.task("1")).work.unwrap().size(), "1 file, +0 −0");
}
