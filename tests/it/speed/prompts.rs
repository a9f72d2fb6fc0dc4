//! What a prompt waits for, through the bridge, with recall by words.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::speed::report::{self, Target};
use crate::support::bridge::Bridge;
use crate::support::files::MEMORY;
use crate::support::sandbox::Sandbox;

const ROUNDS: usize = 60;
/// Between compactions, which is few enough for each to find room.
const PROMPTS_IN_A_CONVERSATION: usize = 6;
const LOG_LINES: usize = 300;

/// Words from a memory's text, after its first label.
fn words(memory: &Value, count: usize) -> String {
    let summary = memory["summary"].as_str().unwrap();
    summary.split(' ').skip(1).take(count).collect::<Vec<_>>().join(" ")
}

pub fn request(memory: &Value) -> String {
    format!("Why does the {} fail after a deploy? Look at src/orders/retry.ts first.", words(memory, 12))
}

fn description(memory: &Value) -> String {
    format!("Implement this as the ticket describes, and keep the old behaviour behind a flag: {}", words(memory, 80))
}

fn pasted_log(memory: &Value) -> String {
    let line =
        |number| format!("12:00:{number} WARN worker {number} retry of order timed out (src/queue.ts:{number})\n");
    (0..LOG_LINES).map(line).collect::<String>() + &request(memory)
}

/// Only of the prompts that recall a memory, since the others cost less.
fn time(bridge: &mut Bridge, prompts: impl Iterator<Item = String>) -> Vec<Duration> {
    let mut times = Vec::new();
    for (number, text) in prompts.enumerate() {
        if number % PROMPTS_IN_A_CONVERSATION == 0 {
            bridge.send(json!({"op": "compacting"}));
        }
        let start = Instant::now();
        let result = bridge.send(json!({"op": "prompt", "text": text}));
        let elapsed = start.elapsed();
        if result["attach"].as_str().is_some_and(|attached| attached.contains("- mem-")) {
            times.push(elapsed);
        }
    }
    assert!(!times.is_empty(), "no prompt recalled a memory");
    times
}

pub fn measure(project: &Sandbox, target: Target) {
    let text = project.read(MEMORY);
    let memories: Vec<Value> = text.lines().take(ROUNDS).map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut bridge = Bridge::start(project);
    // Under a host, this is done in the background while the person types.
    let cold = time(&mut bridge, memories.iter().take(1).map(description));
    report::times("a prompt that builds the index", cold, Target::None);
    report::times("a prompt of one line", time(&mut bridge, memories.iter().map(request)), target);
    report::times("a prompt of a paragraph", time(&mut bridge, memories.iter().map(description)), target);
    report::times("a prompt after a pasted log", time(&mut bridge, memories.iter().map(pasted_log)), target);
    bridge.send(json!({"op": "end"}));
}
