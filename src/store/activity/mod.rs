//! The logs that only grow: the audit log and the metrics.

pub mod audit_log;
pub(super) mod ignore;
pub mod metrics;
