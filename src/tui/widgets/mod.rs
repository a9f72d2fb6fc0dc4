//! Text, lists and painting. Nothing here knows of a view, or holds a project's data.

pub mod area;
pub mod diff;
pub mod input;
pub mod list;
pub mod page;
pub mod paint;
pub mod pattern;
pub mod spans;
pub mod tabs;
