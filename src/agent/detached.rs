//! Starting this program again, in a process that outlives the one that asks.

use std::path::Path;
use std::process::{Command, Stdio};

pub fn detached(program: &Path, project: &Path) -> Command {
    let mut command = Command::new(program);
    command.arg("-C").arg(project).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // In a group of its own, neither Ctrl-C nor the end of the host reaches it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const DETACHED_IN_NEW_GROUP: u32 = 0x0000_0208;
        std::os::windows::process::CommandExt::creation_flags(&mut command, DETACHED_IN_NEW_GROUP);
    }
    command
}
