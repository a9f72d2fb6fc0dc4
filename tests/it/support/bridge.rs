//! A running bridge with one session, which is killed when it is dropped.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::sandbox::Sandbox;

pub struct Bridge {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Bridge {
    pub fn start(project: &Sandbox) -> Self {
        let mut child = project.command("bridge").stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let requests = child.stdin.take().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        Self { child, requests, replies }
    }

    /// Submits a plan, as an agent's tool call does.
    pub fn submit(&mut self, task: &str, plan: &str) {
        self.manage(&json!({"taskId": task, "planContent": plan}));
    }

    pub fn manage(&mut self, args: &Value) {
        self.request("before", "task-manager", args);
        let result = self.request("tool", "task-manager", args);
        assert!(result["failed"].is_null(), "{result}");
        assert!(result["text"].is_string() || result["ask"].is_object(), "{result}");
        self.request("after", "task-manager", args);
    }

    /// Both ends of a call of one of the host's tools, around what it does.
    pub fn call(&mut self, tool: &str, args: &Value, effect: impl FnOnce()) {
        let refusal = self.request("before", tool, args)["refuse"].take();
        assert!(refusal.is_null(), "{refusal}");
        effect();
        self.request("after", tool, args);
    }

    fn request(&mut self, op: &str, tool: &str, args: &Value) -> Value {
        self.send(json!({"op": op, "tool": tool, "args": args, "exit": 0}))
    }

    /// Gives the result, which a request that went wrong does not have.
    pub fn send(&mut self, mut request: Value) -> Value {
        request["session"] = "ses_a".into();
        writeln!(self.requests, "{request}").unwrap();
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        let mut reply: Value = serde_json::from_str(&line).unwrap();
        assert!(reply["result"].is_object(), "{request}: {line}");
        reply["result"].take()
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}
