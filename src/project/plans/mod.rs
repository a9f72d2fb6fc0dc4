//! Plans: handing one in, commenting on its lines, and deciding on it.

pub mod comments;
pub mod deciding;
pub mod submitting;
