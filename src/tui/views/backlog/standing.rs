//! Where each task stands, and which one is next. The order and the reason are those of [`next`] alone.

use ratatui::style::Style;

use crate::model::id;
use crate::model::roster::assignments::Assignments;
use crate::model::task::backlog::{Backlog, Stage};
use crate::model::task::next;
use crate::tui::state::data::Data;
use crate::tui::state::scene::Scene;
use crate::tui::views::common::references::{is_plan_pending, is_ready_in_name_only};
use crate::tui::views::common::rows::short_id;
use crate::tui::widgets::spans::{Spans, cut, gap, span};

pub const HEADINGS: [&str; 6] = ["IN PROGRESS", "READY", "PLAN NOT APPROVED", "WAITING", "CLOSED", "ARCHIVED"];
const MIN_TITLE_COLUMNS: usize = 12;

/// In the order that the list shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    InProgress,
    /// With its place in the order of what is next.
    Ready(usize),
    PlanPending,
    Waiting,
    Closed,
    Archived,
}

impl Standing {
    /// Its place in [`HEADINGS`].
    pub fn section(self) -> usize {
        match self {
            Self::InProgress => 0,
            Self::Ready(_) => 1,
            Self::PlanPending => 2,
            Self::Waiting => 3,
            Self::Closed => 4,
            Self::Archived => 5,
        }
    }
}

#[derive(Default)]
pub struct Standings {
    /// By position.
    pub all: Vec<Standing>,
    pub next: Option<usize>,
    reason: String,
    /// As they were when these were worked out.
    pub assignments: Assignments,
}

impl Standings {
    pub fn of(data: &Data) -> Self {
        let backlog = data.backlog();
        // The command line and the agents go by the files, and all give one answer.
        let here = data.own_tasks.backlog();
        let order = next::order(here, &data.overview.assignments);
        let mut all: Vec<Standing> = (0..backlog.tasks.len()).map(|task| unranked(backlog, task)).collect();
        for (rank, &task) in order.iter().enumerate() {
            if let Standing::Ready(_) = all[task] {
                all[task] = Standing::Ready(rank);
            }
        }
        let next = order.first().copied();
        Self {
            all,
            assignments: data.overview.assignments.clone(),
            next,
            reason: next.map(|task| next::reason(here, &data.overview.assignments, task)).unwrap_or_default(),
        }
    }

    /// The line above the list. The reason has the room first, since the title is in the task's row too.
    pub fn line(&self, width: usize, scene: &Scene<'_>) -> Spans {
        let Scene { data, theme, .. } = *scene;
        let mut line = vec![span("Next ", theme.heading)];
        let Some(task) = self.next else {
            line.push(span("· no task can be started now", theme.muted));
            return line;
        };
        line.push(short_id(&data.task(task).id, theme.accent, data));
        let reason = span(format!(" · {}", id::replace_in(&self.reason, id::short)), theme.muted);
        let room = width.saturating_sub(line[0].width() + line[1].width() + reason.width());
        if room >= MIN_TITLE_COLUMNS {
            line.extend(cut(vec![gap(1), span(&data.task(task).title, Style::new())], room));
        }
        line.push(reason);
        cut(line, width)
    }
}

fn unranked(backlog: &Backlog, task: usize) -> Standing {
    match backlog.stage(task) {
        Stage::InProgress => Standing::InProgress,
        Stage::Ready if is_ready_in_name_only(backlog, task) => {
            if is_plan_pending(backlog, task) {
                Standing::PlanPending
            } else {
                Standing::Waiting
            }
        }
        Stage::Ready => Standing::Ready(usize::MAX),
        Stage::Waiting => Standing::Waiting,
        Stage::Closed => Standing::Closed,
        Stage::Archived => Standing::Archived,
    }
}
