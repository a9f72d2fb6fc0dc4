//! Writers that are killed at any moment.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

const KILLS: usize = 500;
/// Each is followed by a mark, by which the change is found again.
const CHANGES: [&str; 5] = ["task add", "memory add", "task note 1", "memory edit 1 --link", "memory edit 2 --summary"];
/// This writer is never killed.
const SPARED_WRITER: usize = 0;

/// Makes changes until all writers together have been killed often enough, and gives the marks of those that
/// succeeded. A kill comes anywhere within the time that a whole change has just taken.
fn write_until_enough_kills(sandbox: &Sandbox, writer: usize, kills: &AtomicUsize) -> Vec<String> {
    let mut acknowledged = Vec::new();
    let mut usual_time = Duration::ZERO;
    let mut round = 0;
    while kills.load(Ordering::Relaxed) < KILLS {
        let mark = format!("mark-{writer}-{round}.");
        let line = format!("{} {mark}", CHANGES[round % CHANGES.len()]);
        let start = Instant::now();
        let mut child = sandbox.command(&line).spawn().unwrap();
        let is_spared = writer == SPARED_WRITER || round % 23 == 0;
        if !is_spared {
            thread::sleep(usual_time.mul_f64((round * 7919 % 101) as f64 / 100.0));
            child.kill().unwrap();
        }
        let outcome = Outcome::wait_for(child);
        if is_spared {
            usual_time = start.elapsed();
        }
        match outcome.code {
            Some(0) => acknowledged.push(mark),
            Some(_) => panic!("{line}: {outcome:?}"),
            None => {
                kills.fetch_add(1, Ordering::Relaxed);
            }
        }
        round += 1;
    }
    acknowledged
}

#[test]
fn killed_writers_lose_nothing_that_was_acknowledged() {
    let sandbox = &Sandbox::fixture("dialects/config-only");
    for line in ["task add First", "memory add Apples", "memory add Bridges"] {
        sandbox.run(line).success();
    }
    let kills = &AtomicUsize::new(0);
    let acknowledged = thread::scope(|scope| {
        let threads = [0, 1, 2].map(|writer| scope.spawn(move || write_until_enough_kills(sandbox, writer, kills)));
        threads.map(|thread| thread.join().unwrap())
    });
    assert!(!acknowledged[SPARED_WRITER].is_empty());

    let mut stored = String::new();
    for line in ["task list", "memory list", "task show 1", "memory history 2"] {
        stored.push_str(&sandbox.json(line).to_string());
    }
    for mark in acknowledged.concat() {
        assert!(stored.contains(&mark), "{mark} is lost");
    }
    for (file, content) in sandbox.files() {
        let text = String::from_utf8_lossy(&content);
        let extension = file.extension().unwrap_or_default();
        if extension == "yaml" {
            serde_yaml::from_str::<serde_yaml::Value>(&text).unwrap();
        } else if extension == "jsonl" {
            for line in text.lines() {
                serde_json::from_str::<Value>(line).unwrap();
            }
        }
    }
    sandbox.run("doctor --fix").success();
}
