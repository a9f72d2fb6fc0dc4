//! How soon the dashboard answers, measured from outside on a pseudo-terminal: `cargo bench --bench dashboard`.

#[path = "../tests/terminal/bridge.rs"]
mod bridge;
#[path = "support/generate.rs"]
mod generate;
#[path = "../tests/terminal/pty.rs"]
#[allow(dead_code, reason = "the terminal tests use the rest")]
mod pty;
#[path = "../tests/terminal/sandbox.rs"]
#[allow(dead_code, reason = "the terminal tests use the rest")]
mod sandbox;

use std::time::{Duration, Instant};

use bridge::Bridge;
use generate::{AUDIT_LINES, MEMORIES, TASKS};
use pty::Pty;
use sandbox::Sandbox;

const FIRST_FRAME_TARGET: Duration = Duration::from_millis(60);
const INBOX_TARGET: Duration = Duration::from_millis(200);
const KEY_TARGET: Duration = Duration::from_millis(16);
/// After this much silence, the background work that follows a start or a change is taken to be over.
const QUIET: Duration = Duration::from_millis(400);
const STARTS: usize = 20;
const PRESSES: usize = 100;
const VIEWS: [(&str, &str); 6] =
    [("backlog", "1"), ("graph", "2"), ("memory", "3"), ("audit", "4"), ("inbox", "5O"), ("context", "6")];
const QUERIES: [&str; 4] = ["refresh token", "paymnet webhook retry", "when the session cache", "stator migration"];
const CANCEL: &str = "\x03";

fn report(name: &str, mut times: Vec<Duration>, target: Option<Duration>) {
    times.sort();
    let percentile = |share: usize| times[(times.len() * share).div_ceil(100) - 1];
    let verdict = match target {
        Some(target) => {
            format!("{} ms {}", target.as_millis(), if percentile(99) <= target { "met" } else { "MISSED" })
        }
        None => String::new(),
    };
    let [median, tail] = [50, 99].map(|share| percentile(share).as_secs_f64() * 1e3);
    println!("{name:<26}{:>8}{median:>11.1}{tail:>9.1}  {verdict}", times.len());
}

fn settle(pty: &mut Pty) {
    while pty.read(QUIET) {}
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
fn submission(pty: &mut Pty, bridge: &mut Bridge, version: usize) -> Duration {
    let (start, step) = (Instant::now(), format!("Try number {version}."));
    bridge.submit("TASK-1000", &step);
    let time = pty.see(&step).see("is held").last_output_at - start;
    settle(pty);
    time
}

fn main() {
    let project = generate::project();
    println!("{TASKS} tasks, {MEMORIES} memories and {AUDIT_LINES} audit lines, at 140×40");
    println!("{:<26}{:>8}{:>11}{:>9}  target for p99", "", "samples", "median ms", "p99 ms");
    report("first frame", (0..STARTS).map(|_| first_frame(&project)).collect(), Some(FIRST_FRAME_TARGET));

    let pty = &mut Pty::spawn(project.command(&[]));
    settle(pty.see(&format!("Audit {AUDIT_LINES}")));
    let keys = |name: &str, times| report(name, times, Some(KEY_TARGET));
    keys("first visit to a view", ["2", "3", "4", "5", "6", "1"].map(|key| press(pty, key)).into());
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
    keys("open palette", opening);
    keys("type in palette", letters);

    settle(pty.send("g"));
    report("status change", ["b", "t"].repeat(10).into_iter().map(|status| status_change(pty, status)).collect(), None);

    let bridge = &mut Bridge::start(&project);
    bridge.submit("TASK-1000", "The first try.");
    settle(pty.see("held by").send("5"));
    report(
        "plan into the inbox",
        (0..STARTS).map(|version| submission(pty, bridge, version)).collect(),
        Some(INBOX_TARGET),
    );
}
