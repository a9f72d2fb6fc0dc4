//! A running bridge with one session, which is killed when it is dropped.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
};

use serde_json::json;

use crate::sandbox::Sandbox;

pub struct Bridge(Child);

impl Bridge {
    pub fn start(project: &Sandbox) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_meridian-tui"));
        command
            .arg("bridge")
            .current_dir(project.path("project"))
            .env_clear()
            .env("HOME", project.path("home"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        Self(command.spawn().unwrap())
    }

    pub fn submit(&mut self, task: &str, plan: &str) {
        let args = json!({"taskId": task, "planContent": plan});
        for op in ["before", "tool", "after"] {
            let request = json!({"op": op, "session": "ses_a", "tool": "task-manager", "args": args});
            writeln!(self.0.stdin.as_mut().unwrap(), "{request}").unwrap();
            let reply = BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
            assert!(!reply.contains("\"failed\"") && !reply.contains("\"error\""), "{reply}");
        }
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}
