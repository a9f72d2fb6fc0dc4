//! The changes to many files as one long page, unified or side by side.
//!
//! What is slow is done beforehand, off the thread that answers keys: `compare` finds the changed lines and `words` the
//! changed words, and `syntax` adds colour afterwards. `rows` lists what shows without measuring it, and only what is on
//! screen is wrapped by `shape` and painted by `draw`. `pane` has the cursor, and `jumps` moves it far.

mod colouring;
pub mod compare;
mod draw;
mod glyphs;
mod jumps;
mod matches;
pub mod pane;
pub mod rows;
mod shape;
pub mod syntax;
#[cfg(test)]
mod tests;
pub mod text;
mod words;
