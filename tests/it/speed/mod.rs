//! The parts of the speed benchmark, whose root is `bench.rs`.

pub mod calls;
mod commands;
mod dashboard;
mod generate;
pub mod hooks;
pub mod merges;
mod prompts;
mod report;
pub mod review;
pub mod scales;
mod taskwarrior;
