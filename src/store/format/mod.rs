//! YAML and JSON lines as text, edited so that every byte outside the change stays.

pub mod blob;
pub mod json_line;
pub mod ledger;
pub mod yaml;
