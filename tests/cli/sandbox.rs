//! A temporary home folder with a project in it, and the binary run there.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

pub const BACKLOG: &str = "task-backlog.yaml";
pub const MEMORY: &str = "memory.jsonl";

pub struct Sandbox {
    _folder: TempDir,
    pub home: PathBuf,
    pub root: PathBuf,
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Outcome {
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.success()).unwrap()
    }

    /// Checks the shape that every refusal has, and gives its text.
    #[track_caller]
    pub fn refusal(self) -> String {
        assert_eq!((self.code, self.stdout.as_str()), (Some(1), ""), "{self:?}");
        let last: Vec<&str> = self.stderr.lines().rev().take(2).collect();
        assert!(last[0].starts_with("hint: ") && last[1].starts_with("error: "), "{self:?}");
        self.stderr
    }
}

impl Sandbox {
    /// No project yet. The home folder is a git root, so that nothing above it is ever found.
    pub fn empty() -> Self {
        let folder = TempDir::new().unwrap();
        let home = folder.path().canonicalize().unwrap();
        let root = home.join("project");
        fs::create_dir(&root).unwrap();
        fs::create_dir(home.join(".git")).unwrap();
        Self { _folder: folder, home, root }
    }

    pub fn fixture(name: &str) -> Self {
        let sandbox = Self::empty();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name);
        files_under(&source).iter().for_each(|(file, content)| write(&sandbox.root.join(file), content));
        sandbox
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_meridian-tui"));
        command.args(shlex::split(line).unwrap()).current_dir(&self.root);
        command.env("HOME", &self.home).env("TZ", "UTC").env_remove("MERIDIAN_AGENT").env_remove("CLICOLOR_FORCE");
        command.env_remove("XDG_CACHE_HOME").env_remove("XDG_STATE_HOME");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.command(line).output().unwrap().into()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).json()
    }

    /// One key of each item that a command lists.
    #[track_caller]
    pub fn column(&self, line: &str, key: &str) -> Vec<String> {
        self.json(line).as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(".meridian").join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_under(&self.home)
    }
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn files_under(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            files.extend(files_under(&entry.path()).into_iter().map(|(file, bytes)| (name.join(file), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}
