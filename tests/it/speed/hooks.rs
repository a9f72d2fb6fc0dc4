//! A hook's whole process, from its start to its exit, in the large project. That lies outside git, whose time is left out.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::{Value, json};

use crate::speed::generate::{self, STAMP_AGE, Size};
use crate::speed::prompts;
use crate::speed::report::{self, Target};
use crate::support::files::{MEMORY, copy_folder};
use crate::support::hooks::Hooks;

const SIZE: Size = Size { tasks: 1_000, memories: 1_000, audit_lines: 100_000 };
const ROUNDS: usize = 40;
const TARGET: Target = Target::Median(15.0);
/// Between compactions, which is few enough for each to find room for its memories.
const PROMPTS_IN_A_CONVERSATION: usize = 5;

/// In the order in which each was first timed.
#[derive(Default)]
struct Times(Vec<(String, Vec<Duration>)>);

impl Times {
    fn of(&mut self, name: &str, hooks: &Hooks<'_>, event: &str, payload: Value) -> Value {
        let start = Instant::now();
        let reply = hooks.send(event, payload);
        let time = start.elapsed();
        assert!(
            reply["systemMessage"].is_null() && reply["hookSpecificOutput"]["permissionDecision"].is_null(),
            "{reply}"
        );
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, times)) => times.push(time),
            None => self.0.push((name.to_owned(), vec![time])),
        }
        reply
    }
}

pub fn measure() {
    let project = generate::project(SIZE);
    project.write("config.yaml", "review_gate: false\nupkeep: false\n");
    project.run("task add 'Retry the orders'").success();
    project.run(&format!("task send {}", SIZE.tasks + 1)).success();
    thread::sleep(STAMP_AGE);
    let text = project.read(MEMORY);
    let memories: Vec<Value> = text.lines().take(ROUNDS).map(|line| serde_json::from_str(line).unwrap()).collect();
    let hooks = Hooks { project: &project, host: "claude-code", session: "measured" };
    let mut times = Times::default();
    let mut recalling = 0;
    for (round, memory) in memories.iter().enumerate() {
        if round % PROMPTS_IN_A_CONVERSATION == 0 {
            hooks.send_text("PreCompact", json!({}));
            times.of("the context, built afresh", &hooks, "SessionStart", json!({"source": "compact"}));
        }
        let prompt = json!({"prompt": prompts::request(memory)});
        recalling +=
            usize::from(times.of("a prompt", &hooks, "UserPromptSubmit", prompt).to_string().contains("- mem-"));
        let file = format!("src/file{round}.ts");
        for (name, tool, input) in [
            ("a read", "Read", json!({"file_path": file})),
            ("an edit", "Write", json!({"file_path": file, "content": "export {};"})),
            ("a command", "Bash", json!({"command": "npm test"})),
        ] {
            let call = json!({"tool_use_id": format!("{tool}{round}"), "tool_name": tool, "tool_input": input});
            times.of(&format!("before {name}"), &hooks, "PreToolUse", call.clone());
            times.of(&format!("after {name}"), &hooks, "PostToolUse", call.clone());
            times.of("between two messages", &hooks, "PostToolBatch", json!({"tool_calls": [call]}));
        }
        while !times.of("the end of a turn", &hooks, "Stop", json!({"last_assistant_message": "Done."})).is_null() {}
    }
    assert!(recalling * 2 > ROUNDS, "only {recalling} prompts recalled a memory, and the others cost less");
    hooks.send("SessionEnd", json!({}));

    report::heading("hooks at 1,000");
    for (name, times) in times.0 {
        report::times(&name, times, TARGET);
    }
    if let Some(folder) = env::var_os("KEEP_PROJECT_IN") {
        copy_folder(&project.root, &PathBuf::from(folder).join("hooks"));
    }
}
