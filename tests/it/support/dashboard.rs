//! Starting the dashboard on a terminal, and the steps that many journeys through it share. They lean on ids, files
//! and the clipboard, which outlast wording.

use std::ffi::OsStr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use portable_pty::CommandBuilder;
use regex::bytes::Regex;
use serde_yaml::Value;

use crate::support::files::BACKLOG;
use crate::support::pty::Pty;
use crate::support::sandbox::Sandbox;

pub const CTRL_C: &str = "\x03";
pub const CTRL_Z: &str = "\x1a";

/// Counted from one, as mouse reports are.
pub struct Place {
    pub column: usize,
    pub row: usize,
}

/// Waits for the first frame.
pub fn open(command: CommandBuilder) -> Pty {
    let mut pty = Pty::spawn(command);
    pty.see("Backlog");
    pty
}

impl Sandbox {
    pub fn open(&self) -> Pty {
        open(self.terminal_command(""))
    }

    /// As [`Self::command`], for a [`Pty`].
    pub fn terminal_command(&self, line: &str) -> CommandBuilder {
        let mut command = self.terminal_program(&self.binary);
        command.args(shlex::split(line).unwrap());
        command
    }

    /// A shell script in which `"$@"` is the dashboard.
    pub fn terminal_script(&self, script: &str) -> CommandBuilder {
        let mut command = self.terminal_program("/bin/sh");
        command.args(["-c", script, "sh"]);
        command.arg(&self.binary);
        command
    }

    fn terminal_program(&self, program: impl AsRef<OsStr>) -> CommandBuilder {
        let mut command = CommandBuilder::new(program);
        command.cwd(&self.root);
        command.env_clear();
        for (name, value) in self.environment() {
            command.env(name, value);
        }
        command
    }

    /// A backlog entry as it is stored.
    #[track_caller]
    pub fn task(&self, id: &str) -> Value {
        let backlog: Value = serde_yaml::from_str(&self.read(BACKLOG)).unwrap();
        let tasks = backlog["tasks"].as_sequence().unwrap();
        let Some(task) = tasks.iter().find(|task| task["id"] == id) else { panic!("the backlog has no {id}") };
        task.clone()
    }
}

impl Pty {
    pub fn go_to(&mut self, id: &str) -> &mut Self {
        assert_eq!(self.send(&format!(":{id}\r")).selected(), id);
        self
    }

    /// Keys are handled in order, so this also waits for those before it.
    pub fn selected(&mut self) -> String {
        self.copy("y")
    }

    /// What the keys put on the clipboard, by OSC 52.
    pub fn copy(&mut self, keys: &str) -> String {
        let request = Regex::new(r"\x1b\]52;c;([A-Za-z0-9+/=]*)(\x07|\x1b\\)").unwrap();
        let start = self.output.len();
        self.send(keys).until("a copy", |pty| request.is_match(&pty.output[start..]));
        let found = request.captures(&self.output[start..]).unwrap();
        String::from_utf8(BASE64_STANDARD.decode(&found[1]).unwrap()).unwrap()
    }

    /// Waits for the text, and gives where it starts.
    pub fn place_of(&mut self, text: &str) -> Place {
        let screen = self.see(text).text();
        for (row, line) in screen.lines().enumerate() {
            if let Some((before, _)) = line.split_once(text) {
                return Place { column: before.chars().count() + 1, row: row + 1 };
            }
        }
        panic!("{text:?} is on no single row:\n{screen}");
    }

    pub fn has_written(&self, text: &str) -> bool {
        String::from_utf8_lossy(&self.output).contains(text)
    }

    #[track_caller]
    pub fn quit(&mut self) {
        assert_eq!(self.send("q").exit_code(), 0);
        self.assert_restored();
    }
}
