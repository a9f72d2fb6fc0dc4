//! Steps that many journeys share. They lean on ids, files and the clipboard, which outlast wording.

use base64::{Engine, prelude::BASE64_STANDARD};
use portable_pty::CommandBuilder;
use regex::Regex;
use serde_yaml::Value;

use crate::{
    pty::Pty,
    sandbox::{BACKLOG, Sandbox},
};

pub const CTRL_C: &str = "\x03";
pub const CTRL_Z: &str = "\x1a";

pub fn open(command: CommandBuilder) -> Pty {
    let mut pty = Pty::spawn(command);
    pty.see("Backlog");
    pty
}

impl Sandbox {
    pub fn open(&self) -> Pty {
        open(self.command(&[]))
    }

    /// A backlog entry, or null.
    pub fn task(&self, id: &str) -> Value {
        let backlog: Value = serde_yaml::from_str(&self.read(BACKLOG)).unwrap();
        backlog["tasks"].as_sequence().into_iter().flatten().find(|task| task["id"] == id).cloned().unwrap_or_default()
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
        let (start, request) = (self.output.len(), Regex::new(r"\x1b\]52;c;([A-Za-z0-9+/=]*)(\x07|\x1b\\)").unwrap());
        let find = |pty: &Self| {
            request.captures(&String::from_utf8_lossy(&pty.output[start..])).map(|found| found[1].to_owned())
        };
        self.send(keys).until("a copy", |pty| find(pty).is_some());
        String::from_utf8(BASE64_STANDARD.decode(find(self).unwrap()).unwrap()).unwrap()
    }

    /// The column and row, counted from one as mouse reports are.
    pub fn place_of(&mut self, text: &str) -> (usize, usize) {
        let place = |(row, line): (usize, &str)| Some((line[..line.find(text)?].chars().count() + 1, row + 1));
        self.see(text).text().lines().enumerate().find_map(place).unwrap()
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
