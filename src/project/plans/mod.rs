//! Plans: handing one in, commenting on its lines, and deciding on it.

pub(super) mod additions;
pub mod comments;
pub(super) mod deciding;
pub(super) mod reading;
pub(super) mod submitting;
