//! Throw-away projects for tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tempfile::TempDir;

use crate::model::activity::audit::{Actor, Via};
use crate::model::time;
use crate::project::{FOLDER, Project};
use crate::store::setup::demo::DEMO_NOW;

/// Contents by path from `.meridian/`.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A project in a temporary folder, whose clock stands at [`DEMO_NOW`]. Files are named from `.meridian/`.
#[derive(Clone)]
pub struct Sandbox(Rc<TempDir>);

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(Rc::new(TempDir::new().unwrap()));
        fs::create_dir(sandbox.path("")).unwrap();
        for (file, text) in files {
            sandbox.write(file, text);
        }
        sandbox
    }

    /// A copy of a folder under `fixtures/`.
    pub fn fixture(name: &str) -> Self {
        let sandbox = Self::new(&[]);
        for (file, content) in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)) {
            write(&sandbox.root().join(file), &content);
        }
        sandbox
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root().join(FOLDER).join(file)
    }

    /// Opened afresh, as a person.
    pub fn project(&self) -> Project {
        self.open(None)
    }

    pub fn agent(&self) -> Project {
        self.open(Some("build".to_owned()))
    }

    fn open(&self, agent: Option<String>) -> Project {
        Project::discover(self.root(), Actor { agent, via: Via::CommandLine }, crate::hosts::ALL)
            .unwrap()
            .with_clock(|| time::parse(DEMO_NOW).unwrap())
    }

    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        write(&self.path(file), content.as_ref());
    }

    pub fn append(&self, file: &str, text: &str) {
        self.write(file, self.read(file) + text);
    }

    /// Edits a file as another program would.
    #[track_caller]
    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{file} lacks {old:?}");
        self.write(file, text.replacen(old, new, 1));
    }

    pub fn stats(&self, since: Option<time::Time>) -> crate::model::activity::stats::Stats {
        self.project().stats(&self.project().memories(), since).unwrap()
    }

    /// Runs git in the project's root, apart from this user's settings.
    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        let mut git = std::process::Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]).args(shlex::split(line).unwrap());
        let output =
            git.current_dir(self.root()).env("HOME", self.root()).env_remove("XDG_CONFIG_HOME").output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    pub fn all_files(&self) -> Files {
        files_under(&self.path(""))
    }

    /// What undo has to restore: everything but `.state/`, the logs that only grow, and what hides them from git.
    pub fn content(&self) -> Files {
        let is_log = |file: &str| {
            ["audit.jsonl", "metrics.jsonl", "-archive.jsonl", "-approvals.jsonl", ".gitignore"]
                .iter()
                .any(|end| file.ends_with(end))
        };
        self.all_files().into_iter().filter(|(file, _)| !file.starts_with(".state/") && !is_log(file)).collect()
    }

    /// Compares [`Self::content`], and shows the first file that differs as text.
    #[track_caller]
    pub fn assert_content(&self, expected: &Files) {
        let actual = self.content();
        for file in actual.keys().chain(expected.keys()) {
            let shown = |files: &Files| files.get(file).map(|bytes| bytes.escape_ascii().to_string());
            assert_eq!(shown(&actual), shown(expected), "{file}");
        }
    }
}

fn write(path: &Path, content: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn files_under(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(files_under(&entry.path()).into_iter().map(|(file, bytes)| (format!("{name}/{file}"), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// Compares a file of the repository with what the program makes of it, which `INSTA_UPDATE=always` writes first.
#[track_caller]
pub fn assert_generated(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(&path, text).unwrap();
    }
    assert_eq!(fs::read_to_string(path).unwrap().replace("\r\n", "\n"), text);
}
