//! Starting git so that no setting, hook or variable around it changes its answers.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{io, thread};

use crate::error::{Error, Result};
use crate::model::text::one_line;

/// Git before 2.44 knows only the second, which leaves it no way to reach a remote.
const OFFLINE: [(&str, &str); 2] = [("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")];

fn plain_command(directory: &Path) -> Command {
    let mut command = Command::new("git");
    command
        .args(["-c", "log.showSignature=false", "-c", "color.ui=never", "-c", "submodule.recurse=false"])
        .current_dir(directory);
    // Inside a hook these name the repository that runs it, which may be another.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command.stdin(Stdio::null()).stderr(Stdio::null());
    command
}

/// For a repair that a person asked for, which needs what a partial clone lacks.
pub(super) fn command_that_may_fetch(directory: &Path) -> Command {
    let mut command = plain_command(directory);
    command.arg("--no-optional-locks");
    command
}

pub(super) fn command(directory: &Path) -> Command {
    let mut command = command_that_may_fetch(directory);
    command.envs(OFFLINE);
    command
}

/// For an index of Meridian's own, in which git may keep what it has found out.
pub(super) fn command_that_writes(directory: &Path) -> Command {
    let mut command = plain_command(directory);
    command.envs(OFFLINE);
    command
}

pub(super) fn cannot_start(error: io::Error) -> Error {
    Error::new(format!("cannot start git: {error}")).hint("install it")
}

/// What git prints for this input. The error holds git's own words.
pub(super) fn run(git: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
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
    let cause = match fatal.or(complaint.lines().next()) {
        Some(line) => one_line(line),
        None => output.status.to_string(),
    };
    Err(Error::new(format!("git fails: {cause}")).hint("`git status` in the project says more"))
}
