//! The programs that agents run in. Each one's names, protocol and files are known only in its own folder.

pub mod opencode;

use crate::project::Hosts;

/// Every host that `init` installs for and `doctor` looks after.
pub const ALL: Hosts = &[&opencode::setup::OpenCodeSetup];
