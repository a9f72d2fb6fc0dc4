//! The release binary, measured from outside: `cargo bench --bench speed [-- large|tenfold|merges]`. It needs Linux.
//!
//! With `BACKLOG_MD` set to that tool's program, the large run times it too.

#[path = "../tests/terminal/bridge.rs"]
mod bridge;
#[path = "support/commands.rs"]
mod commands;
#[path = "support/generate.rs"]
mod generate;
#[path = "support/merges.rs"]
mod merges;
#[path = "../tests/terminal/pty.rs"]
#[allow(dead_code, reason = "the terminal tests use the rest")]
mod pty;
#[path = "support/report.rs"]
mod report;
#[path = "../tests/terminal/sandbox.rs"]
#[allow(dead_code, reason = "the terminal tests use the rest")]
mod sandbox;

use std::{
    env, fs,
    path::PathBuf,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use bridge::Bridge;
use generate::Size;
use pty::Pty;
use sandbox::{BACKLOG, BINARY, MEMORY, Sandbox};

/// The targets are in milliseconds and megabytes.
struct Scale {
    name: &'static str,
    size: Size,
    first_frame: f64,
    key: f64,
    outside_change: f64,
    change: f64,
    tool_call: f64,
    memory: f64,
}

const SCALES: [Scale; 2] = [
    Scale {
        name: "large",
        size: Size { tasks: 1_000, memories: 1_000, audit_lines: 100_000 },
        first_frame: 40.0,
        key: 8.0,
        outside_change: 100.0,
        change: 35.0,
        tool_call: 2.0,
        memory: 40.0,
    },
    Scale {
        name: "tenfold",
        size: Size { tasks: 10_000, memories: 10_000, audit_lines: 1_000_000 },
        first_frame: 300.0,
        key: 16.0,
        outside_change: 400.0,
        change: 400.0,
        tool_call: 5.0,
        memory: 200.0,
    },
];
const IDLE_PERCENT: f64 = 0.1;
const IDLE_FOR: Duration = Duration::from_secs(30);
/// After this long without output or work, what follows a start or a change in the background is over.
const QUIET: Duration = Duration::from_millis(200);
const STARTS: usize = 20;
const PRESSES: usize = 100;
const VIEWS: [(&str, &str); 6] =
    [("backlog", "1"), ("graph", "2"), ("memory", "3"), ("audit", "4"), ("inbox", "5O"), ("context", "6")];
const QUERIES: [&str; 4] = ["refresh token", "paymnet webhook retry", "when the session cache", "stator migration"];
const CANCEL: &str = "\x03";

/// What all its threads have used so far.
fn processor_time(pty: &Pty) -> Duration {
    let threads = fs::read_dir(format!("/proc/{}/task", pty.process_id())).unwrap();
    let used = |thread: fs::DirEntry| {
        fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<u64>().ok()
    };
    Duration::from_nanos(threads.flatten().filter_map(used).sum())
}

fn peak_megabytes(pty: &Pty) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", pty.process_id())).unwrap();
    status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse::<f64>().ok()).unwrap() / 1e3
}

fn settle(pty: &mut Pty) {
    let mut before = processor_time(pty);
    while pty.read(QUIET)
        || processor_time(pty).saturating_sub(std::mem::replace(&mut before, processor_time(pty))) > QUIET / 20
    {}
}

/// From a key to the end of the first frame that looks different.
fn press(pty: &mut Pty, key: &str) -> Duration {
    let before = pty.screen().contents_formatted();
    let start = Instant::now();
    pty.send(key).until(&format!("an answer to {key:?}"), |pty| pty.screen().contents_formatted() != before);
    pty.last_output_at - start
}

fn first_frame(project: &Sandbox) -> Duration {
    let start = Instant::now();
    Pty::spawn(project.command(&[])).see("TASK-").last_output_at - start
}

/// The times of opening a field, and of each letter typed into it.
fn typing(pty: &mut Pty, opener: &str) -> (Vec<Duration>, Vec<Duration>) {
    let (mut opening, mut letters) = (Vec::new(), Vec::new());
    for query in QUERIES.repeat(3) {
        opening.push(press(pty, opener));
        letters.extend(query.chars().map(|letter| press(pty, &letter.to_string())));
        press(pty, CANCEL);
    }
    (opening, letters)
}

fn status_change(pty: &mut Pty, status: &str) -> Duration {
    press(pty, "s");
    pty.see_no("undoes");
    let start = Instant::now();
    let time = pty.send(status).see("undoes").last_output_at - start;
    settle(pty);
    time
}

/// From the agent's call, before anything is written, to its plan in the inbox's detail.
fn submission(pty: &mut Pty, bridge: &mut Bridge, task: &str, version: usize) -> Duration {
    let (start, step) = (Instant::now(), format!("Try number {version}."));
    bridge.submit(task, &step);
    let time = pty.see(&step).see("is held").last_output_at - start;
    settle(pty);
    time
}

/// From the moment that another program has written until `text` shows.
fn outside_change(pty: &mut Pty, text: &str, write: impl FnOnce()) -> Duration {
    write();
    let start = Instant::now();
    let time = pty.see(text).last_output_at.saturating_duration_since(start);
    settle(pty);
    time
}

fn keys(pty: &mut Pty, target: f64) {
    let keys = |name: &str, times| report::times(name, times, Some((target, 99)));
    keys("first visit to a view", ["2", "3", "4", "5", "6", "7", "1"].map(|key| press(pty, key)).into());
    settle(pty);
    keys("switch view", (0..PRESSES).map(|_| press(pty, "\t")).collect());
    for (view, key) in VIEWS {
        settle(pty.send(key).send("g"));
        keys(&format!("move in {view}"), (0..PRESSES).map(|_| press(pty, "j")).collect());
        let (opening, letters) = typing(pty, "/");
        keys(&format!("search in {view}"), [opening, letters].concat());
    }
    settle(pty.send("1gv"));
    keys("move on board", (0..PRESSES).map(|number| press(pty, ["j", "k"][number / 10 % 2])).collect());
    settle(pty.send("v"));
    let (opening, letters) = typing(pty, ":");
    keys("palette", [opening, letters].concat());
}

fn changes(project: &Sandbox, pty: &mut Pty, scale: &Scale) {
    let (own, outside) = (Some((scale.change, 50)), Some((scale.outside_change, 50)));
    settle(pty.send("g"));
    report::times(
        "status change, until confirmed",
        ["b", "t"].repeat(10).into_iter().map(|status| status_change(pty, status)).collect(),
        own,
    );
    settle(pty.send("g"));
    let task = |number| {
        outside_change(pty, &format!("Outside {number}"), || {
            project.replace(
                BACKLOG,
                "tasks:\n",
                &format!("tasks:\n  - id: NEW-{number}\n    title: Outside {number}\n    status: in_progress\n"),
            )
        })
    };
    report::times("outside change: task", (0..10).map(task).collect(), outside);
    settle(pty.send("3g"));
    let memory = |number| {
        outside_change(pty, &format!("Outside {number}"), || {
            project.append(
                MEMORY,
                &format!("{{\"id\":\"new-{number}\",\"timestamp\":\"2030-01-01\",\"summary\":\"Outside {number}\"}}\n"),
            )
        })
    };
    report::times("outside change: memory", (0..10).map(memory).collect(), outside);
    let bridge = &mut Bridge::start(project);
    // The older tasks are closed, and a closed task holds no agent.
    let newest = format!("TASK-{}", scale.size.tasks);
    bridge.submit(&newest, "The first try.");
    settle(pty.see("held by").send("5"));
    report::times(
        "an agent's plan, into the inbox",
        (0..10).map(|version| submission(pty, bridge, &newest, version)).collect(),
        None,
    );
}

fn measure(scale: &Scale) {
    let (project, Size { tasks, memories, audit_lines }) = (generate::project(scale.size), scale.size);
    report::heading(&format!("{tasks} tasks, {memories} memories, {audit_lines} lines"));
    // A file's stamp is trusted only once it is two seconds old.
    thread::sleep(Duration::from_secs(2));
    report::times("first frame, with no cache", vec![first_frame(&project)], None);
    report::times("first frame", (0..STARTS).map(|_| first_frame(&project)).collect(), Some((scale.first_frame, 50)));
    let peer = env::var_os("BACKLOG_MD").map(PathBuf::from).filter(|_| scale.name == "large");
    commands::measure(&project, Some((scale.change, 50)), peer.as_deref());

    let pty = &mut Pty::spawn(project.command(&[]));
    settle(pty.see("TASK-"));
    keys(pty, scale.key);
    changes(&project, pty, scale);
    let peak = peak_megabytes(pty);
    println!("{:<42}{peak:>11.1} MB        {}", "peak memory", report::verdict(peak, scale.memory, "MB"));
    thread::sleep(Duration::from_secs(3));
    settle(pty);
    let before = processor_time(pty);
    thread::sleep(IDLE_FOR);
    let idle = (processor_time(pty) - before).div_duration_f64(IDLE_FOR) * 100.0;
    println!("{:<42}{idle:>11.3} %         {}", "idle processor", report::verdict(idle, IDLE_PERCENT, "%"));

    let mut hooks = Command::new("npm");
    hooks.args(["run", "--silent", "bench", "--"]).arg(project.path("project")).arg(scale.tool_call.to_string());
    if !hooks
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/plugin"))
        .env("MERIDIAN_BIN", BINARY)
        .status()
        .is_ok_and(|status| status.success())
    {
        println!("the plugin was not measured; run `npm ci` in plugin/");
    }
    if let Some(folder) = env::var_os("KEEP_PROJECT_IN") {
        sandbox::copy_folder(&project.path("project"), &PathBuf::from(folder).join(scale.name));
    }
}

fn main() {
    if env::args().any(|argument| argument == "merges") {
        return merges::measure();
    }
    let is_named = |scale: &Scale| env::args().any(|argument| argument == scale.name);
    SCALES.iter().filter(|scale| is_named(scale) || !SCALES.iter().any(is_named)).for_each(measure);
}
