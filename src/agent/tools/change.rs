//! The change that one call of a tool makes, which its result and its audit line both tell of.

use crate::agent::session::request::SessionRequest;
use crate::error::Result;
use crate::model::text::count;
use crate::project::{Masked, OperationReport, Request};

#[derive(Default)]
pub struct CallChange {
    /// Absent until something has been changed.
    pub report: Option<OperationReport>,
}

impl CallChange {
    pub fn make(&mut self, request: &SessionRequest<'_>, change: &Request) -> Result<OperationReport> {
        let report = request.perform(change)?;
        self.report = Some(report.clone());
        Ok(report)
    }

    /// Lines to end the tool's result with, if any secret was masked.
    pub fn masking_notice(&self) -> String {
        match &self.report {
            Some(report) if !report.masked.is_empty() => format!(
                "\nMasked {}, and stored the rest as written:\n{}\nSay where a secret is kept, never its value. If it is no secret, tell the user; only they can store it.",
                count(report.masked.len(), "secret"),
                Masked::list(&report.masked)
            ),
            _ => String::new(),
        }
    }
}
