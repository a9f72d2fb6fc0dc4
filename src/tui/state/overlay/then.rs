//! What choosing something in a picker or a dialog does.
//!
//! It is settled when the overlay opens, so a choice applies to what was on screen then, whatever has changed since.

use std::path::PathBuf;

use crate::model::host::HostId;
use crate::project::{Document, Draft, Masking, Request};
use crate::tui::action::{Action, Target};
use crate::tui::choices::Grouping;
use crate::tui::state::checks::CheckOrder;
use crate::tui::state::overlay::prompt::Purpose;

#[derive(Clone, Debug)]
pub enum Then {
    Nothing,
    Perform(Request),
    /// Performs a request that seems to hold a secret.
    PerformWith(Request, Masking),
    BackToPrompt,
    Run(Action),
    Go(Target),
    ReadAll,
    Checks(CheckOrder),
    /// Cancels the checks that run, and goes on to what they stood in the way of.
    AbandonChecks(Box<Then>),
    ToggleTerm(String),
    GroupBy(Grouping),
    /// With its title.
    Prompt(String, Purpose),
    AddHost(HostId),
    Theme(String),
    Switch(PathBuf),
    /// With the line to open at.
    Edit(Document, Option<usize>),
    ResolveInEditor(Draft),
    LeaveDraft(Draft),
}
