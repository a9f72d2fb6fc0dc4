//! A shared repository, and checkouts of it in which people work.

use std::{
    cell::Cell,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

use crate::sandbox::{Outcome, Sandbox, write};

const SHARED: &str = "shared.git";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Merge,
    Rebase,
}

pub struct Team {
    pub sandbox: Sandbox,
    /// Each commit is a minute later than the one before.
    minutes: Cell<u32>,
    /// Where the project lies in the repository.
    subfolder: &'static str,
}

pub struct Checkout<'a> {
    team: &'a Team,
    pub root: PathBuf,
}

impl Team {
    /// `prepare` fills the project before its first commit.
    pub fn new(subfolder: &'static str, prepare: impl FnOnce(&Checkout<'_>)) -> Self {
        let team = Self { sandbox: Sandbox::empty(), minutes: Cell::new(0), subfolder };
        team.at("").git("init --quiet --bare --initial-branch=main shared.git");
        team.at("").git("clone --quiet shared.git founder");
        let founder = team.checkout("founder");
        fs::create_dir_all(&founder.root).unwrap();
        founder.run("init");
        fs::remove_dir_all(founder.root.join(".opencode")).unwrap();
        prepare(&founder);
        founder.push();
        team
    }

    /// As [`Self::new`], with the plain ids of a project from before there were suffixes.
    pub fn with_plain_ids(subfolder: &'static str, prepare: impl FnOnce(&Checkout<'_>)) -> Self {
        Self::new(subfolder, |founder| {
            founder.git("remote remove origin");
            prepare(founder);
        })
    }

    pub fn shared(&self) -> PathBuf {
        self.sandbox.home.join(SHARED)
    }

    /// A clone that names no remote, and so gives out plain ids, which can collide.
    pub fn join_with_plain_ids(&self, name: &str, with_driver: bool) -> Checkout<'_> {
        let checkout = self.join(name, with_driver);
        checkout.git("remote remove origin");
        checkout
    }

    pub fn at(&self, folder: impl AsRef<Path>) -> Checkout<'_> {
        Checkout { team: self, root: self.sandbox.home.join(folder) }
    }

    pub fn checkout(&self, name: &str) -> Checkout<'_> {
        self.at(Path::new(name).join(self.subfolder))
    }

    pub fn join(&self, name: &str, with_driver: bool) -> Checkout<'_> {
        self.at("").git(&format!("clone --quiet shared.git {name}"));
        let checkout = self.checkout(name);
        if with_driver {
            checkout.run("init");
            fs::remove_dir_all(checkout.root.join(".opencode")).unwrap();
        }
        checkout
    }
}

impl Checkout<'_> {
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.team.sandbox.command(line);
        command.current_dir(&self.root).env("GIT_CONFIG_NOSYSTEM", "1").env_remove("XDG_CONFIG_HOME");
        command
    }

    pub fn try_run(&self, line: &str) -> Outcome {
        self.told(line, self.command(line).output().unwrap().into())
    }

    /// The harness shows this story only if the test fails.
    fn told(&self, line: &str, outcome: Outcome) -> Outcome {
        if !line.ends_with("--json") {
            println!("{}$ {line}\n{}{}", self.root.file_name().unwrap().display(), outcome.stdout, outcome.stderr);
        }
        outcome
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        self.try_run(line).success()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.try_run(&format!("{line} --json")).json()
    }

    #[track_caller]
    pub fn add(&self, line: &str) -> String {
        self.json(line)["id"].as_str().unwrap().to_owned()
    }

    /// The item of a list whose `key` starts with these words.
    #[track_caller]
    pub fn find(&self, list: &str, key: &str, start: &str) -> Value {
        let all = self.json(list);
        let mut found = all.as_array().unwrap().iter().filter(|item| item[key].as_str().unwrap().starts_with(start));
        let item = found.next().unwrap_or_else(|| panic!("no {start} in {all:#}"));
        assert!(found.next().is_none(), "two of {start} in {all:#}");
        item.clone()
    }

    #[track_caller]
    pub fn task(&self, title: &str) -> String {
        self.find("task list", "title", title)["id"].as_str().unwrap().to_owned()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(".meridian").join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn plan(&self, id: &str, text: &str) {
        write(&self.path(&format!("tasks/{id}/{id}-plan.md")), text);
        self.run(&format!("plan approve {id}"));
    }

    pub fn try_git(&self, line: &str) -> Outcome {
        let date = format!("@{} +0000", 1_780_000_000 + 60 * self.team.minutes.replace(self.team.minutes.get() + 1));
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "core.editor=true"]);
        git.args(shlex::split(line).unwrap()).current_dir(&self.root);
        git.env("HOME", &self.team.sandbox.home).env("GIT_CONFIG_NOSYSTEM", "1").env_remove("XDG_CONFIG_HOME");
        git.env("GIT_EDITOR", "true").env("GIT_AUTHOR_DATE", &date).env("GIT_COMMITTER_DATE", &date).env("LC_ALL", "C");
        self.told(&format!("git {line}"), git.output().unwrap().into())
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        self.try_git(line).success()
    }

    pub fn commit(&self) {
        self.git("add --all");
        if self.try_git("diff --cached --quiet").code != Some(0) {
            self.git("commit --quiet --message Work");
        }
    }

    /// Says whether git got through by itself.
    pub fn pull(&self, way: Way) -> bool {
        self.commit();
        let flag = if way == Way::Merge { "--no-rebase" } else { "--rebase" };
        is_through(&self.try_git(&format!("pull {flag} {} main", self.team.shared().display())))
    }

    /// Goes on after a stop, and says whether git got through this time.
    #[track_caller]
    pub fn repair_and_continue(&self, way: Way) -> bool {
        self.run("doctor --fix");
        self.git("add --all");
        is_through(&self.try_git(if way == Way::Merge { "merge --continue" } else { "rebase --continue" }))
    }

    /// Pulls, with one repair wherever git stops and none at the end. Gives how often it stopped.
    #[track_caller]
    pub fn catch_up(&self, way: Way) -> usize {
        let (mut is_through, mut stops) = (self.pull(way), 0);
        while !is_through {
            is_through = self.repair_and_continue(way);
            stops += 1;
        }
        self.run("doctor");
        stops
    }

    pub fn push(&self) {
        self.commit();
        self.git(&format!("push --quiet {} HEAD:main", self.team.shared().display()));
    }

    /// The files of `.meridian/`, local ones too, that hold the text.
    pub fn files_with(&self, text: &str) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for (file, content) in self.team.sandbox.files() {
            let path = self.team.sandbox.home.join(file);
            if path.starts_with(self.path("")) && String::from_utf8_lossy(&content).contains(text) {
                files.push(path);
            }
        }
        files
    }
}

#[track_caller]
fn is_through(outcome: &Outcome) -> bool {
    assert!(outcome.code == Some(0) || outcome.stdout.contains("CONFLICT"), "{outcome:?}");
    outcome.code == Some(0)
}
