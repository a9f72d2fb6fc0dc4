//! A person's change that reaches into other worktrees, as one step of undo in the worktree that they made it from.
//!
//! Each worktree journals its own operation. This one's journal also gets a step that only names them.
//! No two worktrees' locks are ever held at once.

use crate::error::{Error, ErrorKind, Result};
use crate::model::activity::worktree::Site;
use crate::model::time;
use crate::project::opening::Project;
use crate::project::report::OperationReport;
use crate::project::request::Request;
use crate::project::undo;
use crate::project::worktrees::worktree_at;
use crate::store::local::operation::{Direction, Operation, StepPart};
use crate::store::random_id::random_id;

pub struct Step<'a> {
    project: &'a Project,
    /// Oldest first.
    parts: Vec<StepPart>,
    /// Where something has changed.
    sites: Vec<Site>,
}

impl<'a> Step<'a> {
    pub fn begin(project: &'a Project) -> Self {
        Self { project, parts: Vec::new(), sites: Vec::new() }
    }

    pub fn perform(&mut self, site: &Site, request: &Request) -> Result<OperationReport> {
        let project = self.project.at(site)?;
        let report = project.perform(request)?;
        if report.changed && !self.sites.contains(site) {
            self.sites.push(site.clone());
        }
        if report.undoable
            && let Ok(operations) = project.journal().operations()
            && let Some(operation) = operations.into_iter().rfind(|operation| operation.agent.is_none())
        {
            self.parts.push(StepPart { root: project.root().to_owned(), operation: operation.id });
        }
        Ok(report)
    }

    /// `report` is that of `request`, which the step is about. It comes back saying where the step has landed.
    pub fn finish(self, request: &Request, mut report: OperationReport) -> OperationReport {
        let others: Vec<String> = self.sites.iter().filter_map(Site::other).map(|worktree| worktree.name()).collect();
        if others.is_empty() {
            return report;
        }
        let here = if self.sites.contains(&Site::Here) { "here and " } else { "" };
        report.summary += &format!(", {here}in {}", others.join(" and "));
        self.record(request, report)
    }

    fn record(self, request: &Request, mut report: OperationReport) -> OperationReport {
        let project = self.project;
        report.undoable = !self.parts.is_empty();
        if !report.undoable {
            return report;
        }
        let operation = Operation {
            id: random_id(),
            timestamp: time::stamp(project.now()),
            agent: project.actor.agent.clone(),
            origin: None,
            name: request.name(),
            summary: report.summary.clone(),
            // A hold here must not take it for a decision here.
            subjects: Vec::new(),
            reverses: report.reverses.clone(),
            changes: Vec::new(),
            renumbered: Vec::new(),
            parts: self.parts,
        };
        if let Err(error) = project.store.lock().and_then(|lock| project.journal().add(&lock, &operation)) {
            report.undoable = false;
            report.warnings.push(format!("this change cannot be undone from here: {error}"));
        }
        report
    }

    /// Undoes or redoes the person's next step, wherever it was made.
    pub fn reverse(mut self, direction: Direction) -> Result<OperationReport> {
        let project = self.project;
        let request = Request::Reverse { direction, skip: false };
        let step = match undo::next_step(&project.store, direction) {
            Ok(step) if !step.parts.is_empty() && project.actor.agent.is_none() => step,
            _ => return project.perform(&request),
        };
        let mut report = OperationReport { changed: true, ..OperationReport::general(step.summary.clone()) };
        let mut failures = Vec::new();
        for part in step.parts.iter().rev() {
            let worktree = worktree_at(&part.root);
            let name = worktree.name();
            let site = if part.root == project.root() { Site::Here } else { Site::Other(worktree) };
            match self.perform(&site, &Request::Rewind { operation: part.operation.clone(), direction }) {
                Ok(reversed) => report.subjects = reversed.subjects,
                Err(error) => failures.push(format!("in {name}, {}", error.cause)),
            }
        }
        if self.sites.is_empty() {
            let error = Error::new(failures.join("; ")).kind(ErrorKind::StepBlocked);
            return Err(undo::blocked(&step, direction, &error));
        }
        report.warnings = failures.into_iter().map(|failure| format!("left as it is {failure}")).collect();
        report.reverses = Some((direction, step.id));
        let mut report = self.record(&request, report);
        report.summary = match direction {
            Direction::Undo => format!("Undid: {}", report.summary),
            Direction::Redo => format!("Redid: {}", report.summary),
        };
        Ok(report)
    }
}
