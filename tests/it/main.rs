//! The tests that run the real binary. They are one program, so that they link once and share `support`.
//!
//! `bench.rs` beside this file is the root of the speed benchmark, which shares `support` too.

mod cli;
mod layers;
#[cfg(feature = "semantic")]
mod semantic;
mod support;
mod teams;
#[cfg(unix)]
mod terminal;
