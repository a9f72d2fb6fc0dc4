//! `doctor` and `inbox` after a merge in which plain ids collide, against the same before it.

use std::{
    process::{Command, Output},
    thread,
    time::{Duration, Instant},
};

use serde_json::json;

use crate::{
    generate::{self, Size},
    report,
    sandbox::{BACKLOG, BINARY, MEMORY, Sandbox},
};

/// Entries and collisions. Half of each are tasks, and half memories.
const CASES: [(usize, usize); 2] = [(10_000, 2), (1_000, 100)];
const RUNS: usize = 7;
const COMMANDS: [&str; 2] = ["doctor", "inbox"];

fn run(project: &Sandbox, program: &str, line: &str) -> Output {
    let mut command = Command::new(program);
    command.args(line.split(' ')).current_dir(project.path("project"));
    command.env("HOME", project.path("home")).env("GIT_CONFIG_NOSYSTEM", "1").env_remove("XDG_CONFIG_HOME");
    command.output().unwrap()
}

fn git(project: &Sandbox, line: &str) {
    let output = run(project, "git", line);
    assert!(output.status.success(), "git {line}: {output:?}");
}

fn commit(project: &Sandbox) {
    git(project, "add --all");
    git(project, "commit --quiet --message Work");
}

/// Adds entries under the next plain ids, as another clone would too.
fn add_entries(project: &Sandbox, size: Size, count: usize, name: &str, day: u8) {
    for number in size.tasks + 1..=size.tasks + count {
        let (id, title) = (format!("TASK-{number:03}"), format!("Work {number} of {name}"));
        project.append(BACKLOG, &format!("  - id: {id}\n    title: {title}\n    status: todo\n"));
        project.write(&format!("tasks/{id}/{id}.yaml"), &format!("id: {id}\ntitle: {title}\nstatus: todo\n"));
        let (memory, timestamp) = (format!("mem-{number:04}"), format!("2026-06-0{day}T00:00:00Z"));
        let line = json!({"id": memory, "timestamp": timestamp, "summary": title, "links": [id]});
        project.append(MEMORY, &format!("{line}\n"));
    }
    commit(project);
}

/// The median of each command, after one run to warm up.
fn look(project: &Sandbox, moment: &str, before: Option<[f64; 2]>) -> [f64; 2] {
    // A file's stamp is trusted only once it is two seconds old.
    thread::sleep(Duration::from_secs(2));
    let medians = COMMANDS.map(|command| {
        let mut times = Vec::new();
        for _ in 0..=RUNS {
            let start = Instant::now();
            let output = run(project, BINARY, command);
            times.push(start.elapsed());
            assert!(output.status.success() || !output.stdout.is_empty(), "{command}: {output:?}");
        }
        report::times(&format!("{command}, {moment}"), times.split_off(1), None)
    });
    if let Some(before) = before {
        println!("{:<64}{:.2} and {:.2} times as long", "", medians[0] / before[0], medians[1] / before[1]);
    }
    medians
}

fn repair(project: &Sandbox, moment: &str) {
    let start = Instant::now();
    let output = run(project, BINARY, "doctor --fix");
    report::times(&format!("doctor --fix, {moment}"), vec![start.elapsed()], None);
    assert!(output.status.success(), "{output:?}");
}

pub fn measure() {
    for (entries, collisions) in CASES {
        let size = Size { tasks: entries / 2, memories: entries / 2, audit_lines: 0 };
        let project = &generate::project(size);
        report::heading(&format!("{entries} entries, {collisions} collisions"));
        git(project, "init --quiet --initial-branch=main");
        for setting in ["user.name Bench", "user.email bench@example.invalid", "gc.auto 0"] {
            git(project, &format!("config {setting}"));
        }
        project.run(&["init"]);
        commit(project);
        git(project, "switch --quiet --create side");
        add_entries(project, size, collisions / 2, "Bob", 2);
        git(project, "switch --quiet main");
        add_entries(project, size, collisions / 2, "Ann", 1);
        let before = Some(look(project, "before the merge", None));

        assert!(!run(project, "git", "merge side").status.success());
        look(project, "git has stopped", before);
        repair(project, "git has stopped");
        look(project, "repaired", before);

        project.run(&["undo"]);
        git(project, "checkout --ours .meridian/tasks");
        commit(project);
        look(project, "committed unrepaired", before);
        repair(project, "committed");
    }
}
