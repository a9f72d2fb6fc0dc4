//! Secrets in what an agent writes and runs.
