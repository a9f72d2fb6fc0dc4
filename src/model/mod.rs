//! Tasks, plans, memories and their graph: plain data and pure rules.

pub mod audit;
pub mod backlog;
pub mod checks;
pub mod code;
pub mod evidence;
pub mod fault;
pub mod fields;
pub mod graph;
pub mod id;
pub mod log;
pub mod memory;
pub mod metric;
pub mod plan;
pub mod presence;
pub mod proposal;
pub mod query;
pub mod quick_add;
pub mod secrets;
pub mod settings;
pub mod stats;
pub mod subgraph;
mod summary;
pub mod task;
pub mod text;
pub mod time;
pub mod usage;
pub mod vector;
