use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Instant,
};

use serde_json::Value;

use crate::sandbox::{Outcome, Sandbox};

const KILLS: usize = 500;

/// A change, and the words by which it is found again.
fn change(writer: usize, round: usize) -> (String, String) {
    let mark = format!("mark-{writer}-{round}.");
    let lines = ["task add", "memory add", "task note 1", "memory edit 1 --link", "memory edit 2 --summary"];
    (format!("{} {mark}", lines[round % lines.len()]), mark)
}

#[test]
fn killed_writers_lose_nothing_that_was_acknowledged() {
    let sandbox = Sandbox::fixture("dialects/config-only");
    ["task add First", "memory add Apples", "memory add Bridges"]
        .iter()
        .for_each(|line| _ = sandbox.run(line).success());
    let kills = AtomicUsize::new(0);
    // The first writer is never killed. The others are, anywhere within the time that a whole change has just taken.
    let write = |writer: usize| {
        let (mut acknowledged, mut usual) = (Vec::new(), Default::default());
        for round in (0..).take_while(|_| kills.load(Ordering::Relaxed) < KILLS) {
            let ((line, mark), start) = (change(writer, round), Instant::now());
            let mut child = sandbox.command(&line).spawn().unwrap();
            let is_spared = writer == 0 || round % 23 == 0;
            if !is_spared {
                thread::sleep(std::time::Duration::mul_f64(usual, (round * 7919 % 101) as f64 / 100.0));
                child.kill().unwrap();
            }
            let outcome = Outcome::from(child.wait_with_output().unwrap());
            usual = if is_spared { start.elapsed() } else { usual };
            match outcome.code {
                Some(0) => acknowledged.push(mark),
                None => _ = kills.fetch_add(1, Ordering::Relaxed),
                Some(_) => panic!("{line}: {outcome:?}"),
            }
        }
        acknowledged
    };
    let acknowledged = thread::scope(|scope| {
        [0, 1, 2].map(|writer| scope.spawn(move || write(writer))).map(|own| own.join().unwrap())
    });

    let stored = ["task list", "memory list", "task show 1", "memory history 2"]
        .map(|line| sandbox.json(line).to_string())
        .concat();
    assert!(!acknowledged[0].is_empty());
    acknowledged.concat().iter().for_each(|mark| assert!(stored.contains(mark), "{mark} is lost"));
    for (file, content) in sandbox.files() {
        let text = String::from_utf8_lossy(&content);
        match file.extension().and_then(|ending| ending.to_str()) {
            Some("yaml") => _ = serde_yaml::from_str::<serde_yaml::Value>(&text).unwrap(),
            Some("jsonl") => text.lines().for_each(|line| _ = serde_json::from_str::<Value>(line).unwrap()),
            _ => {}
        }
    }
    sandbox.run("doctor --fix").success();
}
