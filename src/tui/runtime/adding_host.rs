//! `init --host`, for a person who chose it in the dashboard.

use crate::hosts;
use crate::model::host::HostId;
use crate::project::{InitOptions, Project};
use crate::tui::state::event::Event;
use crate::tui::state::message::Tone;

/// Says what came of it, and what is left to the person.
pub fn add_host(project: &Project, host: HostId) -> Event {
    let options = InitOptions { hosts: &[host], ..InitOptions::default() };
    let installed = match Project::set_up(project.root(), project.actor().clone(), hosts::ALL, options) {
        Ok((_, installed)) => installed,
        Err(error) => return Event::failure(&error),
    };
    let mut text = format!("Added Meridian to {}", host.name());
    if let Some(backup) = installed.backup {
        text += &format!("; what was in its way is in {backup}");
    }
    match project.installation().manual_steps().first() {
        Some(fault) => Event::Notice(Tone::Warning, format!("{text}. {}: {}", fault.message, fault.hint)),
        None => Event::Notice(Tone::Success, format!("{text}; start `{}` anew", host.command())),
    }
}
