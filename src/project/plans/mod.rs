//! Plans: handing one in, commenting on its lines, and deciding on it.

pub mod comments;
pub(super) mod deciding;
pub(super) mod submitting;
