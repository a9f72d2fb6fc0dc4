//! Tasks, plans, memories and their graph: plain data and pure rules.

pub mod activity;
pub mod fault;
pub mod fields;
pub mod guide;
pub mod host;
pub mod id;
pub mod memory;
pub mod plan;
pub mod query;
pub mod review;
pub mod roster;
pub mod secrets;
pub mod settings;
pub mod task;
pub mod text;
pub mod time;
