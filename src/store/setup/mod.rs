//! Starting a project, and bringing its shipped files up to date.

pub mod demo;
pub mod earlier_port;
pub mod install;
pub mod installation;
