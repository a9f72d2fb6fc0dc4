//! Journeys through the real binary on a pseudo-terminal.

#![cfg(unix)]

mod appearance;
mod bridge;
mod editor;
mod input;
mod memories;
mod plans;
mod pty;
mod reload;
mod restoring;
mod sandbox;
mod starting;
mod steps;
mod supervision;
mod teams;
mod triage;
