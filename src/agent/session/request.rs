//! What one request of one session has to hand. It holds no rule: each rule borrows the parts that it needs.

use std::path::Path;

use crate::agent::calls::open::OpenCalls;
use crate::agent::guard::wording::Approach;
use crate::agent::host::Host;
use crate::agent::learning::survey;
use crate::agent::session::claims;
use crate::agent::session::lineage::Lineage;
use crate::agent::view::ProjectView;
use crate::error::Result;
use crate::model::activity::audit::{Actor, Via};
use crate::model::settings::Settings;
use crate::model::task::Task;
use crate::project::{OperationReport, Request};

pub struct SessionRequest<'a> {
    pub(in crate::agent) host: &'a Host,
    pub(in crate::agent) run_id: &'a str,
    pub(in crate::agent) directory: &'a Path,
    pub(in crate::agent) program: Option<&'a Path>,
    pub(in crate::agent) open_calls: &'a mut OpenCalls,
    pub(in crate::agent) view: &'a ProjectView,
    pub(in crate::agent) lineage: Lineage,
    pub(in crate::agent) settings: Settings,
}

impl SessionRequest<'_> {
    pub fn active_task(&self) -> Option<Task> {
        self.lineage.active_task(self.view)
    }

    pub(in crate::agent) fn session_id(&self) -> &str {
        &self.lineage.current.id
    }

    pub(in crate::agent) fn is_planner(&self) -> bool {
        self.lineage.current.is_planning
    }

    pub(in crate::agent) fn approach(&self) -> Approach {
        Approach::of(&self.lineage.current)
    }

    pub(in crate::agent) fn actor(&self) -> Actor {
        Actor { agent: Some(self.lineage.current.agent.clone()), via: Via::Tool }
    }

    /// As the session's agent.
    pub(in crate::agent) fn perform(&self, change: &Request) -> Result<OperationReport> {
        let project = self.view.project.acting_as(self.actor()).in_session(Some(self.session_id().to_owned()));
        let project = project.proposing_memories(survey::is_under_way(&self.lineage));
        claims::guard(self, change, || {
            self.view.forget();
            project.perform(change)
        })
    }
}
