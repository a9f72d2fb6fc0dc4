//! Three-way merges of Meridian's files, by entry and field.
//!
//! A merge always gives clean text, taking the preferred side where both changed one thing. There is a conflict exactly
//! where preferring ours and preferring theirs differ, so either side of the markers is a sound file.

pub mod alone;
mod archived;
mod decisions;
pub mod driver;
mod entries;
mod file;
pub mod format;
mod identity;
mod json;
mod log;
pub mod markers;
mod plan;
pub mod repair;
pub mod replay;
mod sequence;
#[cfg(test)]
mod tests;
mod text;
pub mod three;
mod values;
mod yaml;
