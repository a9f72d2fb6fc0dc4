//! Search by meaning, with the real model, whose folder `tests/run` provides.

mod download;
mod embedding;
mod hub;
mod project;
mod recall;
mod search;
#[cfg(unix)]
mod terminal;
