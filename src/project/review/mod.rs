//! Reviewing what an agent built: reading its changes, commenting, taking one back, and accepting or sending back.

pub(super) mod comments;
pub(super) mod deciding;
pub(super) mod feature;
pub(super) mod handing_over;
mod joining;
pub(super) mod reading;
pub(super) mod taking_back;
