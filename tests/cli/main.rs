//! The command line, through the real binary.

mod concurrency;
mod discovery;
mod faults;
mod json;
mod safety;
mod sandbox;
mod supervision;
mod upkeep;
mod usage;
