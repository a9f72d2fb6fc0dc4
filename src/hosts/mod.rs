//! The programs that agents run in. Each one's names, protocol and files are known only in its own folder.

pub mod opencode;
