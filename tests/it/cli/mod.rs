//! The command line.

#[cfg(unix)]
mod arriving;
mod cloned;
mod concurrency;
#[cfg(unix)]
mod crashes;
mod discovery;
mod faults;
mod graph;
mod hooks;
mod import;
mod import_ids;
mod import_notes;
mod json;
#[cfg(unix)]
mod limits;
mod other_hosts;
mod releases;
mod review;
mod safety;
mod supervision;
mod upkeep;
mod usage;
