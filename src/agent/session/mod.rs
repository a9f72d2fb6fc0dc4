//! A host's sessions: what is stored for each, which are running, and which task each works under.

pub mod claims;
pub mod lineage;
pub mod loose_edits;
pub mod presence;
pub mod prompts;
pub mod queue;
pub mod request;
pub mod rewind;
pub mod state;
pub mod switching;
pub mod task_dispatch;
