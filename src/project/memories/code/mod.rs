//! Whether the code still bears a memory out.
//!
//! `recording` notes what a memory rests on as it is written, and `grounds` reads that back, or takes it from the
//! memory's date. `cited_lines` and `names` look for each in the code, and `checking` keeps what they found.
//! `verifying` is a person asking an agent about the stale ones.

pub mod checking;
mod cited_lines;
pub mod editing;
mod excerpt;
mod grounds;
mod name_search;
mod names;
pub mod recording;
mod sources;
#[cfg(test)]
mod tests;
pub mod verifying;
