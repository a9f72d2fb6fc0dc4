//! Starting a project and keeping its installed files up to date. What is special to a host comes in through `host`.

pub mod built_in;
pub mod demo;
pub mod host;
pub mod install;
pub mod instructions;
pub mod manifests;
pub mod uninstall;
