//! The command line, through the real binary.

#[cfg(unix)]
mod cloned;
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
