//! The dashboard on a pseudo-terminal: how soon it starts and answers, and what it uses.

use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::json;

use crate::speed::generate::Size;
use crate::speed::report::{self, Target};
use crate::support::bridge::Bridge;
use crate::support::dashboard::CTRL_C;
use crate::support::files::{BACKLOG, MEMORY};
use crate::support::pty::Pty;
use crate::support::sandbox::Sandbox;

/// In milliseconds.
pub struct Targets {
    pub first_frame: f64,
    pub key: f64,
    pub outside_change: f64,
    pub change: f64,
    /// In megabytes.
    pub memory: f64,
}

const IDLE_PERCENT: f64 = 0.1;
const IDLE_FOR: Duration = Duration::from_secs(30);
/// After this long without output or work, what follows a start or a change in the background is over.
const QUIET: Duration = Duration::from_millis(200);
const STARTS: usize = 20;
const PRESSES: usize = 100;
const CHANGES: usize = 10;
const VIEWS: [(&str, &str); 6] =
    [("backlog", "1"), ("graph", "2"), ("memory", "3"), ("audit", "4"), ("inbox", "5O"), ("context", "6")];
const QUERIES: [&str; 4] = ["refresh token", "paymnet webhook retry", "when the session cache", "stator migration"];

fn first_number(text: &str) -> Option<u64> {
    text.split_whitespace().next()?.parse().ok()
}

/// What all its threads have used so far.
fn processor_time(pty: &Pty) -> Duration {
    let threads = fs::read_dir(format!("/proc/{}/task", pty.process_id())).unwrap();
    let mut nanoseconds = 0;
    for thread in threads.flatten() {
        // A thread may have ended since it was listed.
        if let Ok(figures) = fs::read_to_string(thread.path().join("schedstat")) {
            nanoseconds += first_number(&figures).unwrap_or(0);
        }
    }
    Duration::from_nanos(nanoseconds)
}

pub fn peak_megabytes(pty: &Pty) -> f64 {
    let status = fs::read_to_string(format!("/proc/{}/status", pty.process_id())).unwrap();
    let (_, kilobytes) = status.split_once("VmHWM:").unwrap();
    first_number(kilobytes).unwrap() as f64 / 1e3
}

/// Waits until the dashboard neither draws nor works.
pub fn settle(pty: &mut Pty) {
    let mut before = processor_time(pty);
    loop {
        if pty.read(QUIET) {
            continue;
        }
        let after = processor_time(pty);
        if after.saturating_sub(before) <= QUIET / 20 {
            return;
        }
        before = after;
    }
}

/// From a key to the end of the first frame that looks different.
pub fn press(pty: &mut Pty, key: &str) -> Duration {
    let before = pty.screen().contents_formatted();
    let start = Instant::now();
    pty.send(key).until(&format!("an answer to {key:?}"), |pty| pty.screen().contents_formatted() != before);
    pty.last_output_at - start
}

fn press_often(pty: &mut Pty, key: &str) -> Vec<Duration> {
    (0..PRESSES).map(|_| press(pty, key)).collect()
}

fn first_frame(project: &Sandbox) -> Duration {
    let start = Instant::now();
    Pty::spawn(project.terminal_command("")).see("TASK-").last_output_at - start
}

/// The times of opening a field, and of each letter typed into it.
fn typing(pty: &mut Pty, opener: &str) -> Vec<Duration> {
    let mut times = Vec::new();
    for query in QUERIES.repeat(3) {
        times.push(press(pty, opener));
        for letter in query.chars() {
            times.push(press(pty, &letter.to_string()));
        }
        press(pty, CTRL_C);
    }
    times
}

fn status_change(pty: &mut Pty, status: &str) -> Duration {
    press(pty, "s");
    let confirmation = "undoes";
    pty.see_no(confirmation);
    let start = Instant::now();
    let time = pty.send(status).see(confirmation).last_output_at - start;
    settle(pty);
    time
}

/// From the agent's call, before anything is written, to its plan in the inbox's detail.
fn submission(pty: &mut Pty, bridge: &mut Bridge, task: &str, version: usize) -> Duration {
    let step = format!("Try number {version}.");
    let start = Instant::now();
    bridge.submit(task, &step);
    let time = pty.see(&step).see("is held").last_output_at - start;
    settle(pty);
    time
}

/// From now, when another program has just written, until `text` shows.
fn time_until_shown(pty: &mut Pty, text: &str) -> Duration {
    let start = Instant::now();
    let time = pty.see(text).last_output_at.saturating_duration_since(start);
    settle(pty);
    time
}

fn measure_keys(pty: &mut Pty, target: Target) {
    let first_visits = ["2", "3", "4", "5", "6", "7", "1"].map(|key| press(pty, key));
    report::times("first visit to a view", first_visits.into(), target);
    settle(pty);
    report::times("switch view", press_often(pty, "\t"), target);
    for (view, key) in VIEWS {
        settle(pty.send(key).send("g"));
        report::times(&format!("move in {view}"), press_often(pty, "j"), target);
        report::times(&format!("search in {view}"), typing(pty, "/"), target);
    }

    settle(pty.send("1gv"));
    let mut moves = Vec::new();
    for number in 0..PRESSES {
        // Ten down and ten up, to stay within a column.
        let key = if number % 20 < 10 { "j" } else { "k" };
        moves.push(press(pty, key));
    }
    report::times("move on board", moves, target);
    settle(pty.send("v"));
    report::times("palette", typing(pty, ":"), target);
}

/// It leaves the lists as they were.
fn measure_folds_and_groups(pty: &mut Pty, target: Target) {
    settle(pty.send("1g"));
    report::times("fold one feature", press_often(pty, "."), target);
    report::times("fold all", press_often(pty, "_"), target);
    let mut times = Vec::new();
    // By tag, priority, phase, nothing and parent.
    for choice in ["t", "r", "1", "n", "p"].repeat(PRESSES / 10) {
        times.push(press(pty, "%"));
        times.push(press(pty, choice));
    }
    report::times("group", times, target);
    settle(pty.send("2"));
    report::times("fold all in the graph", press_often(pty, "_"), target);
    settle(pty.send("1"));
}

fn measure_status_changes(pty: &mut Pty, target: Target) {
    settle(pty.send("g"));
    let mut times = Vec::new();
    for _ in 0..CHANGES {
        times.push(status_change(pty, "b"));
        times.push(status_change(pty, "t"));
    }
    report::times("status change, until confirmed", times, target);
}

fn measure_outside_changes(project: &Sandbox, pty: &mut Pty, target: Target) {
    settle(pty.send("g"));
    let mut times = Vec::new();
    for number in 0..CHANGES {
        let title = format!("Outside {number}");
        let start = format!("tasks:\n  - id: NEW-{number}\n    title: {title}\n    status: in_progress\n");
        project.replace(BACKLOG, "tasks:\n", &start);
        times.push(time_until_shown(pty, &title));
    }
    report::times("outside change: task", times, target);

    settle(pty.send("3g"));
    let mut times = Vec::new();
    for number in 0..CHANGES {
        let summary = format!("Outside {number}");
        let memory = json!({"id": format!("new-{number}"), "timestamp": "2030-01-01", "summary": summary});
        project.append(MEMORY, &format!("{memory}\n"));
        times.push(time_until_shown(pty, &summary));
    }
    report::times("outside change: memory", times, target);
}

fn measure_submissions(project: &Sandbox, pty: &mut Pty, size: Size) {
    let mut bridge = Bridge::start(project);
    // The older tasks are closed, and a closed task holds no agent.
    let newest = format!("TASK-{}", size.tasks);
    bridge.submit(&newest, "The first try.");
    settle(pty.see("held by").send("5"));
    let times = (0..CHANGES).map(|version| submission(pty, &mut bridge, &newest, version)).collect();
    report::times("an agent's plan, into the inbox", times, Target::None);
}

fn measure_idling(pty: &mut Pty) {
    thread::sleep(Duration::from_secs(3));
    settle(pty);
    let before = processor_time(pty);
    thread::sleep(IDLE_FOR);
    let idle = (processor_time(pty) - before).div_duration_f64(IDLE_FOR) * 100.0;
    println!("{:<42}{idle:>11.3} %         {}", "idle processor", report::verdict(idle, IDLE_PERCENT, "%"));
}

/// Comes before anything else has run in the project.
pub fn measure_starts(project: &Sandbox, targets: &Targets) {
    report::times("first frame, with no cache", vec![first_frame(project)], Target::None);
    let times = (0..STARTS).map(|_| first_frame(project)).collect();
    report::times("first frame", times, Target::Median(targets.first_frame));
}

/// Gives the dashboard, which is still open.
pub fn measure_use(project: &Sandbox, size: Size, targets: &Targets) -> Pty {
    let mut pty = Pty::spawn(project.terminal_command(""));
    settle(pty.see("TASK-"));
    measure_keys(&mut pty, Target::Tail(targets.key));
    measure_folds_and_groups(&mut pty, Target::Tail(targets.key));
    measure_status_changes(&mut pty, Target::Median(targets.change));
    measure_outside_changes(project, &mut pty, Target::Median(targets.outside_change));
    measure_submissions(project, &mut pty, size);
    let peak = peak_megabytes(&pty);
    println!("{:<42}{peak:>11.1} MB        {}", "peak memory", report::verdict(peak, targets.memory, "MB"));
    measure_idling(&mut pty);
    pty
}
