//! What Meridian asks of git. Where there is no git or no repository, every question has an empty answer.
//!
//! No question uses the network, also in a partial clone, where git would fetch whatever it lacks.

pub mod commits;
pub mod driver;
mod driver_sides;
mod moves;
mod numbers;
mod objects;
mod pending_picks;
pub mod snapshots;
mod sparse;
pub mod stopped;
mod worktrees;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{io, thread};

use crate::error::{Error, Result};
use crate::model::fault::{Fault, FaultKind};
use crate::model::text::one_line;
use crate::store::Store;
pub use crate::store::git::numbers::Numbers;
pub use crate::store::git::objects::{Files, Tree};
pub use crate::store::git::pending_picks::Rewrite;
use crate::store::git::worktrees::Repository;

/// Git before 2.44 knows only the second, which leaves it no way to reach a remote.
const OFFLINE: [(&str, &str); 2] = [("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")];

/// For a repair that a person asked for, which needs what a partial clone lacks.
fn command_that_may_fetch(directory: &Path) -> Command {
    let mut command = Command::new("git");
    command
        .args(["--no-optional-locks", "-c", "log.showSignature=false", "-c", "color.ui=never"])
        .args(["-c", "submodule.recurse=false"])
        .current_dir(directory);
    // Inside a hook these name the repository that runs it, which may be another.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command.stdin(Stdio::null()).stderr(Stdio::null());
    command
}

fn command(directory: &Path) -> Command {
    let mut command = command_that_may_fetch(directory);
    command.envs(OFFLINE);
    command
}

/// What git prints for this input. The error holds git's own words.
fn run(git: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let cannot_start = |error: io::Error| Error::new(format!("cannot start git: {error}")).hint("install it");
    git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = git.spawn().map_err(cannot_start)?;
    let mut stdin = child.stdin.take().expect("it is piped");
    let output = thread::scope(|scope| {
        // If git stops reading, its exit status says why.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output()
    });
    let output = output.map_err(cannot_start)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let fatal = complaint.lines().find_map(|line| line.strip_prefix("fatal: "));
    let cause = fatal.or(complaint.lines().next()).map_or_else(|| output.status.to_string(), one_line);
    Err(Error::new(format!("git fails: {cause}")).hint("`git status` in the project says more"))
}

impl Store {
    /// What git prints in the project's root, if it succeeds.
    fn git(&self, arguments: &[&str]) -> Option<String> {
        let output = command(&self.root).args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Why git, although it is installed, cannot read the repository that the project lies in.
    pub fn git_failure(&self) -> Option<Error> {
        let repository = Repository::around(&self.root)?;
        if !repository.own.join("HEAD").exists() {
            return None;
        }
        // It reads the last commit, and passes where there is none yet.
        let probe = ["rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--"];
        let failure = run(command(&self.root).args(probe), &[]).err()?;
        self.git(&["--version"])?;
        Some(failure)
    }

    /// A warning, since the files are sound and a CI job has to be able to check them.
    fn git_fault(&self) -> Option<Fault> {
        let failure = self.git_failure()?;
        let hint = "`git status` says more. Until it works, no commits are listed, no moved files are found, \
                    and `meridian-tui init` cannot register the merge driver";
        Some(Fault::new(FaultKind::Lint, driver::ATTRIBUTES, None, failure.cause).hint(hint))
    }

    /// The hash that a name stands for.
    fn revision(&self, name: &str) -> Option<String> {
        Some(self.git(&["rev-parse", "--quiet", "--verify", name])?.trim().to_owned())
    }

    /// The fields of each commit that `git log` lists, by their placeholders.
    fn log<const N: usize>(&self, placeholders: [&str; N], arguments: &[&str]) -> Vec<[String; N]> {
        let format = format!("--format={}", placeholders.join("%x1f"));
        let listed = self.git(&[&["log", "-z", &format], arguments].concat()).unwrap_or_default();
        let fields = |record: &str| record.splitn(N, '\x1f').map(str::to_owned).collect::<Vec<_>>().try_into().ok();
        listed.split_terminator('\0').filter_map(fields).collect()
    }
}
