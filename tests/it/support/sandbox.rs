//! A throwaway home folder with a project in it, and commands that can see nothing else.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::files::{copy_folder, files_under, fixtures, write};
use crate::support::outcome::{Outcome, column};

/// Its methods name a file by its path from `.meridian/`, and split a `line` as a shell would.
pub struct Sandbox {
    _folder: TempDir,
    pub home: PathBuf,
    /// The project's folder, in which programs start.
    pub root: PathBuf,
    /// Where programs keep their temporary files.
    pub temp: PathBuf,
    /// The `meridian-tui` that is run.
    pub binary: PathBuf,
}

impl Sandbox {
    /// No project yet. The home folder is a git root, so that nothing above it is ever found.
    pub fn empty() -> Self {
        let folder = TempDir::new().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let root = home.join("project");
        let temp = home.join("temp");
        fs::create_dir(&root).unwrap();
        fs::create_dir(&temp).unwrap();
        fs::create_dir(home.join(".git")).unwrap();
        Self { _folder: folder, home, root, temp, binary: env!("CARGO_BIN_EXE_meridian-tui").into() }
    }

    /// With a copy of a folder of `fixtures/`.
    pub fn fixture(name: &str) -> Self {
        let sandbox = Self::empty();
        copy_folder(&fixtures().join(name), &sandbox.root);
        sandbox
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(".meridian").join(file)
    }

    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        write(&self.path(file), content);
    }

    pub fn append(&self, file: &str, text: &str) {
        let mut file = fs::File::options().append(true).open(self.path(file)).unwrap();
        file.write_all(text.as_bytes()).unwrap();
    }

    /// Swaps the file in one step, so that nobody reads half of it.
    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} has no {old:?}");
        let next = self.home.join("next");
        write(&next, text.replacen(old, new, 1));
        fs::rename(next, self.path(file)).unwrap();
    }

    /// Writes a file of the user's own settings.
    pub fn configure(&self, name: &str, text: &str) {
        let folder = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".config" };
        write(&self.home.join(folder).join("meridian-tui").join(name), text);
    }

    /// Every file of the home folder, the project's among them.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_under(&self.home)
    }

    /// All the variables that a program gets.
    pub fn environment(&self) -> [(&'static str, OsString); 6] {
        [
            ("PATH", env::var_os("PATH").unwrap_or_default()),
            ("HOME", self.home.clone().into()),
            ("TMPDIR", self.temp.clone().into()),
            ("TERM", "xterm-256color".into()),
            ("TZ", "UTC".into()),
            ("GIT_CONFIG_NOSYSTEM", "1".into()),
        ]
    }

    /// Any program, with no input and with its output captured.
    pub fn program(&self, program: impl AsRef<OsStr>, line: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(line).unwrap());
        command.current_dir(&self.root);
        command.env_clear().envs(self.environment());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, line: &str) -> Command {
        self.program(&self.binary, line)
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    /// As from the shell of that agent.
    pub fn run_as(&self, agent: &str, line: &str) -> Outcome {
        Outcome::of(self.command(line).env("MERIDIAN_AGENT", agent))
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).json()
    }

    /// One key of each item that a command lists.
    #[track_caller]
    pub fn column(&self, line: &str, key: &str) -> Vec<String> {
        column(&self.json(line), key)
    }

    pub fn git_command(&self, line: &str) -> Command {
        self.program("git", &format!("-c user.name=Test -c user.email=test@example.invalid {line}"))
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        Outcome::of(&mut self.git_command(line)).success()
    }
}
