//! A throwaway project and home, and commands that can see nothing else.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use portable_pty::CommandBuilder;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_meridian-tui");
pub const BACKLOG: &str = "task-backlog.yaml";
pub const MEMORY: &str = "memory.jsonl";
pub const AUDIT: &str = "audit.jsonl";

pub struct Sandbox(TempDir);

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path() {
            path if path.is_dir() => copy_folder(&path, &to.join(entry.file_name())),
            // Not `fs::copy`, which would keep a checkout's read-only modes.
            path => fs::write(to.join(entry.file_name()), fs::read(path).unwrap()).unwrap(),
        }
    }
}

pub fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

impl Sandbox {
    pub fn empty() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        for folder in ["project", "home", "temp"] {
            fs::create_dir(sandbox.path(folder)).unwrap();
        }
        sandbox
    }

    pub fn of(fixture: &str) -> Self {
        let sandbox = Self::empty();
        copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(fixture), &sandbox.path("project"));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A file of `.meridian/`.
    pub fn file(&self, name: &str) -> PathBuf {
        self.path("project/.meridian").join(name)
    }

    /// Empty for a file that is not there.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, text: &str) {
        write(&self.file(name), text);
    }

    pub fn append(&self, name: &str, text: &str) {
        fs::File::options().append(true).open(self.file(name)).unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// Swaps the file in one step, so that nobody reads half of it.
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no {old:?}");
        write(&self.path("next"), &text.replacen(old, new, 1));
        fs::rename(self.path("next"), self.file(name)).unwrap();
    }

    pub fn configure(&self, name: &str, text: &str) {
        let folder = if cfg!(target_os = "macos") { "home/Library/Application Support" } else { "home/.config" };
        write(&self.path(folder).join("meridian-tui").join(name), text);
    }

    pub fn command(&self, arguments: &[&str]) -> CommandBuilder {
        self.program(BINARY, arguments)
    }

    /// A shell script in which `"$@"` is the dashboard.
    pub fn shell(&self, script: &str) -> CommandBuilder {
        self.program("/bin/sh", &["-c", script, "sh", BINARY])
    }

    fn program(&self, program: &str, arguments: &[&str]) -> CommandBuilder {
        let mut command = CommandBuilder::new(program);
        command.args(arguments);
        command.cwd(self.path("project"));
        command.env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("TERM", "xterm-256color");
        command.env("TZ", "UTC");
        command.env("HOME", self.path("home"));
        command.env("XDG_CONFIG_HOME", self.path("home/.config"));
        command.env("TMPDIR", self.path("temp"));
        command
    }

    /// What the command line prints, as another process beside the dashboard.
    pub fn run(&self, arguments: &[&str]) -> String {
        let mut command = Command::new(BINARY);
        let output = command
            .args(arguments)
            .current_dir(self.path("project"))
            .env_clear()
            .env("HOME", self.path("home"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{arguments:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}
