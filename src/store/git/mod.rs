//! What Meridian asks of git. Where there is no git or no repository, every question has an empty answer.

pub mod commits;
pub mod driver;
pub mod meetings;
mod moves;
mod numbers;
mod objects;
mod worktrees;

use std::{
    path::Path,
    process::{Command, Stdio},
};

pub use numbers::Numbers;
pub use objects::Files;

use super::Store;

fn command(directory: &Path) -> Command {
    let mut command = Command::new("git");
    command
        .args(["--no-optional-locks", "-c", "log.showSignature=false", "-c", "color.ui=never"])
        .current_dir(directory);
    // Inside a hook these name the repository that runs it, which may be another.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command.stdin(Stdio::null()).stderr(Stdio::null());
    command
}

impl Store {
    /// What git prints in the project's root, if it succeeds.
    fn git(&self, arguments: &[&str]) -> Option<String> {
        let output = command(&self.root).args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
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
