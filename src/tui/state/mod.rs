//! What the views read, and what they can ask for. Nothing here names a particular view, and nothing does I/O.

pub mod branch_tag;
pub mod checks;
pub mod compared;
pub mod data;
pub mod detail;
pub mod event;
pub mod first_steps;
pub mod layout;
pub mod message;
pub mod overlay;
pub mod pane;
pub mod read_tracker;
pub mod response;
pub mod scene;
pub mod seen_plans;
