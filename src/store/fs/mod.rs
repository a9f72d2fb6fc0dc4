//! Single files on a disk: durable writes, stamps, symbolic links and watching. Nothing here knows what a file holds.

pub mod disk;
pub mod links;
pub mod listing;
pub mod paths;
mod poll;
pub mod stamp;
pub(super) mod tracked;
pub mod watch;
