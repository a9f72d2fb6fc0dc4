//! The reviewer on a pseudo-terminal, with a diff of 20,000 lines and with one of 2,000 files.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::speed::dashboard::{peak_megabytes, press, settle};
use crate::speed::generate;
use crate::speed::report::{self, Target};
use crate::support::bridge::Bridge;
use crate::support::dashboard::CTRL_C;
use crate::support::files::write;
use crate::support::pty::Pty;
use crate::support::sandbox::Sandbox;

const KEY: Target = Target::Tail(8.0);
const PRESSES: usize = 100;
const PAGE_DOWN: &str = "\x06";

/// Four of the ten lines of each function differ between the two versions: two go, and two come.
fn module(functions: usize, is_changed: bool) -> String {
    let (limit, sum) = if is_changed { (5, "net") } else { (50, "gross") };
    let function = |number: usize| {
        format!(
            "/** Adds up order {number}. */\nexport function total{number}(order: Order): number {{\n  \
             const limit = {limit} * {number};\n  const amount = order.items.reduce((sum, item) => sum + item.{sum}, 0);\n  \
             if (amount > limit) {{\n    throw new Error(`order {number} is over ${{limit}}`);\n  }}\n  return amount;\n}}\n\n"
        )
    };
    (0..functions).map(function).collect()
}

/// With a task for which an agent has changed every function.
fn project(files: usize, functions: usize) -> Sandbox {
    let project = generate::sandbox();
    let write_all = |is_changed| {
        let text = module(functions, is_changed);
        for file in 0..files {
            write(&project.root.join(format!("src/orders{file:04}.ts")), &text);
        }
    };
    project.write("task-backlog.yaml", "tasks:\n- {id: TASK-001, title: Count net amounts, status: todo}\n");
    write_all(false);
    for command in ["init -q", "add .", "commit -qm start"] {
        project.git(command);
    }
    let mut bridge = Bridge::start(&project);
    bridge.manage(&json!({"taskId": "TASK-001", "status": "in_progress"}));
    bridge.call("bash", &json!({"command": "./edit"}), || write_all(true));
    project
}

fn presses(pty: &mut Pty, keys: &[&str]) -> Vec<Duration> {
    keys.iter().cycle().take(PRESSES).map(|key| press(pty, key)).collect()
}

fn measure_review(title: &str, project: &Sandbox) {
    report::heading(title);
    let mut pty = Pty::spawn(project.terminal_command(""));
    settle(pty.see("TASK-"));
    let before = peak_megabytes(&pty);
    let start = Instant::now();
    report::times(
        "open, until the diff shows",
        vec![pty.send("D").see("const limit").last_output_at - start],
        Target::None,
    );

    // Each of these frames may be one that brings colour, so the figure says only that keys are not held up.
    pty.send("\r").see("file 1/");
    report::times("line, while colour is worked out", presses(&mut pty, &["j"]), KEY);
    settle(&mut pty);
    for (name, keys) in [
        ("line", &["j"][..]),
        ("half a page", &[PAGE_DOWN]),
        ("change", &["}"]),
        ("last and first line", &["G", "g"]),
        ("unified and side by side", &["v"]),
        ("whole file and back", &["z"]),
    ] {
        report::times(name, presses(&mut pty, keys), KEY);
        settle(&mut pty);
    }
    let mut typing = Vec::new();
    for _ in 0..8 {
        for letter in "/total3(order".chars() {
            typing.push(press(&mut pty, &letter.to_string()));
        }
        press(&mut pty, CTRL_C);
    }
    report::times("search", typing, KEY);
    println!("{:<42}{:>11.1} MB, from {before:.1}", "peak memory", peak_megabytes(&pty));
}

pub fn measure() {
    measure_review("20,000 changed lines in 1 file", &project(1, 5_000));
    measure_review("40,000 in 2,000 files", &project(2_000, 5));
}
