//! What following a task's changes adds to a tool call in a large repository, beside `git status` there.

use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::{Value, json};

use crate::speed::report::{self, Target};
use crate::support::bridge::Bridge;
use crate::support::files::write;
use crate::support::sandbox::Sandbox;

const FILES: usize = 50_000;
const ROUNDS: usize = 40;
const READS_IN_A_ROUND: usize = 25;
const TIMES_GIT_STATUS: f64 = 1.5;

/// Ten files to a folder, and a hundred folders to a package.
fn path_of(file: usize) -> String {
    format!("package{}/module{}/file{file}.py", file / 1000, file / 10 % 100)
}

fn repository() -> Sandbox {
    let mut project = Sandbox::empty();
    if let Some(binary) = env::var_os("MERIDIAN_BIN") {
        project.binary = binary.into();
    }
    for file in 0..FILES {
        write(&project.root.join(path_of(file)), format!("value = {file}\n").repeat(20));
    }
    project.git("init --quiet");
    project.run("init").success();
    project.replace("config.yaml", "review_gate: true", "review_gate: false");
    project.git("add --all");
    project.git("-c gc.auto=0 commit --quiet --message start");
    // Git reads a file again while it is as young as the index.
    thread::sleep(Duration::from_secs(2));
    project.git("status");
    project
}

/// Without the time that `effect` takes.
fn time_call(bridge: &mut Bridge, tool: &str, args: &Value, effect: impl FnOnce()) -> Duration {
    let mut spent = Duration::ZERO;
    let start = Instant::now();
    bridge.call(tool, args, || {
        let start = Instant::now();
        effect();
        spent = start.elapsed();
    });
    start.elapsed() - spent
}

pub fn measure() {
    let project = repository();
    let mut bridge = Bridge::start(&project);
    let start = Instant::now();
    bridge.manage(&json!({"title": "Change the values", "status": "in_progress"}));
    let first_snapshot = start.elapsed();

    let [mut status, mut reads, mut looks, mut commands, mut edits] = [const { Vec::new() }; 5];
    // In turn, so that a slow spell of the machine is shared.
    for round in 0..ROUNDS {
        let start = Instant::now();
        project.git("--no-optional-locks status");
        status.push(start.elapsed());
        for _ in 0..READS_IN_A_ROUND {
            reads.push(time_call(&mut bridge, "read", &json!({"filePath": path_of(round)}), || {}));
        }
        looks.push(time_call(&mut bridge, "bash", &json!({"command": "make"}), || {}));
        let path = path_of(round * 1000);
        let command = json!({"command": format!("sed -i s/value/name/ {path} && touch new{round}.py")});
        commands.push(time_call(&mut bridge, "bash", &command, || {
            write(&project.root.join(&path), "name = 1\n");
            write(&project.root.join(format!("new{round}.py")), "");
        }));
        let path = path_of(round * 1000 + 500);
        let edit = json!({"filePath": path, "content": "name = 2\n"});
        edits.push(time_call(&mut bridge, "write", &edit, || write(&project.root.join(&path), "name = 2\n")));
    }

    report::heading(&format!("{FILES} files"));
    let status = report::times("git status", status, Target::None);
    report::times("starting the first task", vec![first_snapshot], Target::None);
    report::times("a read", reads, Target::None);
    for (name, times) in
        [("a command that changes nothing", looks), ("a command that changes two files", commands), ("an edit", edits)]
    {
        let ratio = report::times(name, times, Target::None) / status;
        println!("{:<64}{ratio:.2} times git status; {}", "", report::verdict(ratio, TIMES_GIT_STATUS, "times"));
    }
}
