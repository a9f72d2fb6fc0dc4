//! The demo's agents: scripts in place of OpenCode and a model, speaking to the real bridge.
//!
//! Their edits and the project's check really happen. Their other commands only have an exit code.

mod script;
mod session;

use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::thread::JoinHandle;

use crate::hosts::opencode::simulation::session::Session;
use crate::project::Project;

/// Runs until it is dropped.
pub struct Simulation {
    keep_going: Vec<Sender<()>>,
    threads: Vec<JoinHandle<Option<()>>>,
}

impl Simulation {
    /// Returns once there is work to review and a plan to decide on, so that the first frame has them.
    pub fn start(project: &Project) -> Self {
        let mut simulation = Self { keep_going: Vec::new(), threads: Vec::new() };
        simulation.add(project, "ses_simulated", script::get_held);
        simulation.add(project, "ses_closing", script::close_too_soon);
        simulation
    }

    fn add(&mut self, project: &Project, id: &'static str, earlier_work: fn(&mut Session) -> Option<()>) {
        let (keep_going, stop) = channel();
        let (ready, is_ready) = channel::<()>();
        let project = project.clone();
        self.keep_going.push(keep_going);
        self.threads.push(thread::spawn(move || {
            let mut session = Session::new(project, id, stop);
            earlier_work(&mut session)?;
            session.rest();
            drop(ready);
            script::serve(&mut session)
        }));
        is_ready.recv().ok();
    }
}

/// Waits for the threads, which would otherwise write into a folder that is being deleted.
impl Drop for Simulation {
    fn drop(&mut self) {
        self.keep_going.clear();
        for thread in self.threads.drain(..) {
            thread.join().ok();
        }
    }
}
