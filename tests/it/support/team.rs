//! A shared repository, and checkouts of it in which people work.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::files::write;
use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

const SHARED: &str = "shared.git";
/// Places for the project in the repository.
pub const TOP: &str = "";
pub const SUBFOLDER: &str = "apps/shop";

/// Whether a clone has Meridian's merge driver.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driver {
    Registered,
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Merge,
    Rebase,
}

pub struct Team {
    sandbox: Sandbox,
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
    pub fn join_with_plain_ids(&self, name: &str, driver: Driver) -> Checkout<'_> {
        let checkout = self.join(name, driver);
        checkout.git("remote remove origin");
        checkout
    }

    pub fn at(&self, folder: impl AsRef<Path>) -> Checkout<'_> {
        Checkout { team: self, root: self.sandbox.home.join(folder) }
    }

    pub fn checkout(&self, name: &str) -> Checkout<'_> {
        self.at(Path::new(name).join(self.subfolder))
    }

    pub fn join(&self, name: &str, driver: Driver) -> Checkout<'_> {
        self.at("").git(&format!("clone --quiet shared.git {name}"));
        let checkout = self.checkout(name);
        if driver == Driver::Registered {
            checkout.run("init");
            fs::remove_dir_all(checkout.root.join(".opencode")).unwrap();
        }
        checkout
    }
}

impl Checkout<'_> {
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.team.sandbox.command(line);
        command.current_dir(&self.root);
        command
    }

    pub fn try_run(&self, line: &str) -> Outcome {
        self.log(line, Outcome::of(&mut self.command(line)))
    }

    /// The harness shows this only if the test fails.
    fn log(&self, line: &str, outcome: Outcome) -> Outcome {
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

    /// Gives the new id.
    #[track_caller]
    pub fn add(&self, line: &str) -> String {
        self.json(line)["id"].as_str().unwrap().to_owned()
    }

    /// The item of a list whose `key` starts with these words.
    #[track_caller]
    pub fn find(&self, list: &str, key: &str, start: &str) -> Value {
        let all = self.json(list);
        let items = all.as_array().unwrap();
        let found: Vec<&Value> = items.iter().filter(|item| item[key].as_str().unwrap().starts_with(start)).collect();
        assert_eq!(found.len(), 1, "{start} in {all:#}");
        found[0].clone()
    }

    /// How many items a command lists.
    #[track_caller]
    pub fn count(&self, list: &str) -> usize {
        self.json(list).as_array().unwrap().len()
    }

    /// The id of the task whose title starts with these words.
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

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        write(&self.path(file), content);
    }

    /// Writes a plan and approves it.
    pub fn plan(&self, id: &str, text: &str) {
        self.write(&format!("tasks/{id}/{id}-plan.md"), text);
        self.run(&format!("plan approve {id}"));
    }

    pub fn try_git(&self, line: &str) -> Outcome {
        let minutes = self.team.minutes.get();
        self.team.minutes.set(minutes + 1);
        let date = format!("@{} +0000", 1_780_000_000 + 60 * minutes);
        let mut git = self.team.sandbox.git_command(line);
        git.current_dir(&self.root);
        git.env("GIT_EDITOR", "true").env("GIT_AUTHOR_DATE", &date).env("GIT_COMMITTER_DATE", &date);
        self.log(&format!("git {line}"), Outcome::of(&mut git))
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
        let flag = match way {
            Way::Merge => "--no-rebase",
            Way::Rebase => "--rebase",
        };
        is_through(&self.try_git(&format!("pull {flag} {} main", self.team.shared().display())))
    }

    /// Goes on after a stop, and says whether git got through this time.
    #[track_caller]
    pub fn repair_and_continue(&self, way: Way) -> bool {
        self.run("doctor --fix");
        self.git("add --all");
        let line = match way {
            Way::Merge => "merge --continue",
            Way::Rebase => "rebase --continue",
        };
        is_through(&self.try_git(line))
    }

    /// Pulls, with one repair wherever git stops and none at the end. Gives how often it stopped.
    #[track_caller]
    pub fn catch_up(&self, way: Way) -> usize {
        let mut is_through = self.pull(way);
        let mut stops = 0;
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
