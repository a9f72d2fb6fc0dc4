//! Journeys through the real binary on a pseudo-terminal.

mod appearance;
mod editor;
mod input;
mod memories;
mod plans;
mod reload;
mod restoring;
mod review;
mod starting;
mod supervision;
mod teams;
mod triage;
mod worktrees;
