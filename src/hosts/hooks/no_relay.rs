//! Stands in for `relay.rs` where there are no Unix sockets. Each hook works out its own answer.

use std::io;
use std::path::PathBuf;

use crate::hosts::hooks::{HookedHost, Payload, Process, Role};
use crate::project::Project;

pub fn ask_keeper(_: &Project, _: &[u8], _: &Payload, _: Role) -> Option<String> {
    None
}

pub enum Relay {}

impl Relay {
    pub fn start(_: &Project, _: &'static dyn HookedHost, _: Process) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn socket(&self) -> PathBuf {
        match *self {}
    }
}
