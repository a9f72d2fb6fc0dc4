//! What any view may use. Nothing here knows which view is asking.

pub mod empty;
pub mod filters;
pub mod links;
pub mod mixed_search;
pub mod references;
pub mod rows;
pub mod sessions;
pub mod timeline;
