//! The command line, through the real binary.

mod concurrency;
#[cfg(unix)]
mod crashes;
mod discovery;
mod faults;
mod json;
#[cfg(unix)]
mod limits;
mod releases;
mod safety;
mod sandbox;
mod supervision;
mod upkeep;
mod usage;
