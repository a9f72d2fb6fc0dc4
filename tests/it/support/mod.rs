//! What the tests and the speed benchmark share: a throwaway project, and ways to run the binary in it.
//!
//! Every program starts from a `Sandbox`, so none of them sees the files or the settings of whoever runs the tests.

#[cfg(unix)]
pub mod bridge;
#[cfg(unix)]
pub mod dashboard;
pub mod files;
pub mod hooks;
pub mod outcome;
#[cfg(unix)]
pub mod pty;
pub mod sandbox;
pub mod team;
