//! Single files on a disk: durable writes, stamps, symbolic links and watching. Nothing here knows what a file holds.

pub mod disk;
pub mod paths;
pub mod stamp;
pub mod symlinks;
pub mod watch;
