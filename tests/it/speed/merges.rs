//! `doctor` and `inbox` after a merge in which plain ids collide, against the same before it.

use std::thread;
use std::time::Instant;

use serde_json::json;

use crate::speed::generate::{self, STAMP_AGE, Size};
use crate::speed::report::{self, Target};
use crate::support::files::{BACKLOG, MEMORY};
use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

/// Entries and collisions. Half of each are tasks, and half memories.
const CASES: [(usize, usize); 2] = [(10_000, 2), (1_000, 100)];
const RUNS: usize = 7;

/// In milliseconds.
struct Medians {
    doctor: f64,
    inbox: f64,
}

fn commit(project: &Sandbox) {
    project.git("add --all");
    project.git("commit --quiet --message Work");
}

/// Adds entries under the next plain ids, as another clone would too.
fn add_entries(project: &Sandbox, size: Size, count: usize, name: &str, day: u8) {
    for number in size.tasks + 1..=size.tasks + count {
        let id = format!("TASK-{number:03}");
        let title = format!("Work {number} of {name}");
        project.append(BACKLOG, &format!("  - id: {id}\n    title: {title}\n    status: todo\n"));
        project.write(&format!("tasks/{id}/{id}.yaml"), format!("id: {id}\ntitle: {title}\nstatus: todo\n"));
        let memory = format!("mem-{number:04}");
        let timestamp = format!("2026-06-0{day}T00:00:00Z");
        let line = json!({"id": memory, "timestamp": timestamp, "summary": title, "links": [id]});
        project.append(MEMORY, &format!("{line}\n"));
    }
    commit(project);
}

/// Gives the median, after one run to warm up.
fn time_command(project: &Sandbox, line: &str, moment: &str) -> f64 {
    let mut times = Vec::new();
    for _ in 0..=RUNS {
        let start = Instant::now();
        let outcome = project.run(line);
        times.push(start.elapsed());
        assert!(outcome.code == Some(0) || !outcome.stdout.is_empty(), "{line}: {outcome:?}");
    }
    report::times(&format!("{line}, {moment}"), times.split_off(1), Target::None)
}

fn look(project: &Sandbox, moment: &str) -> Medians {
    thread::sleep(STAMP_AGE);
    Medians { doctor: time_command(project, "doctor", moment), inbox: time_command(project, "inbox", moment) }
}

fn look_and_compare(project: &Sandbox, moment: &str, before: &Medians) {
    let after = look(project, moment);
    println!("{:<64}{:.2} and {:.2} times as long", "", after.doctor / before.doctor, after.inbox / before.inbox);
}

fn repair(project: &Sandbox, moment: &str) {
    let start = Instant::now();
    let outcome = project.run("doctor --fix");
    report::times(&format!("doctor --fix, {moment}"), vec![start.elapsed()], Target::None);
    outcome.success();
}

pub fn measure() {
    for (entries, collisions) in CASES {
        let size = Size { tasks: entries / 2, memories: entries / 2, audit_lines: 0 };
        let project = &generate::project(size);
        report::heading(&format!("{entries} entries, {collisions} collisions"));
        project.git("init --quiet --initial-branch=main");
        project.git("config gc.auto 0");
        project.run("init").success();
        commit(project);
        project.git("switch --quiet --create side");
        add_entries(project, size, collisions / 2, "Bob", 2);
        project.git("switch --quiet main");
        add_entries(project, size, collisions / 2, "Ann", 1);
        let before = look(project, "before the merge");

        assert_eq!(Outcome::of(&mut project.git_command("merge side")).code, Some(1), "git stops");
        look_and_compare(project, "git has stopped", &before);
        repair(project, "git has stopped");
        look_and_compare(project, "repaired", &before);

        project.run("undo").success();
        project.git("checkout --ours .meridian/tasks");
        commit(project);
        look_and_compare(project, "committed unrepaired", &before);
        repair(project, "committed");
    }
}
