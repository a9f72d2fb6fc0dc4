//! The inbox's rows, under a heading for each kind of need, and an item on one line.

use ratatui::style::Style;
use ratatui::text::Span;

use crate::model::plan::PlanState;
use crate::model::text::count;
use crate::project::Verification;
use crate::project::inbox::{About, Item, Kind};
use crate::tui::state::branch_tag::branch_tag;
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::views::common::rows::{highlighted, titled};
use crate::tui::views::memory::rows::{When, memory_label, memory_line};
use crate::tui::views::tasks::plan::badge;
use crate::tui::views::tasks::rows::task_label;
use crate::tui::widgets::list::{Row, RowKey, key_of};
use crate::tui::widgets::spans::{Spans, fit, gap, span};

const AGENT_WAITS: &str = "AN AGENT IS WAITING";

fn group_of(item: &Item) -> &'static str {
    if item.is_later {
        return "LATER";
    }
    if item.holds.is_some() {
        return AGENT_WAITS;
    }
    match item.shown_as() {
        Kind::Asking => AGENT_WAITS,
        Kind::Damage => "BROKEN FILES",
        Kind::Drifted | Kind::Submitted | Kind::Amended => "PLANS",
        Kind::Unconfirmed(_) => "APPROVED IN OPENCODE",
        Kind::HoldBypassed => "CHANGED WHILE HELD",
        Kind::Blocked => "BLOCKED",
        Kind::QueueStopped => "THE QUEUE HAS STOPPED",
        Kind::ToAccept => "WORK TO ACCEPT",
        Kind::Finished => "LOOKS FINISHED",
        Kind::Pending | Kind::Unreviewed => "NEW MEMORIES",
        Kind::Stale => "THE CODE HAS CHANGED",
        Kind::Dispute => "WHICH IS TRUE?",
        Kind::Fault => "PROBLEMS",
        Kind::Suggestion => "SUGGESTED",
        Kind::Upkeep => "UPKEEP",
        Kind::Older => "OLDER MEMORIES",
    }
}

/// A new version of a plan keeps its row. An item that is put off gets another, so that the cursor stays behind.
fn row_key(item: &Item) -> RowKey {
    let fault = if let About::Fault(fault) = &item.about { Some((&fault.message, fault.line)) } else { None };
    let prompt = if let About::Prompt(prompt) = &item.about { Some(&prompt.id) } else { None };
    let stop = if item.about == About::Queue { Some(&item.title) } else { None };
    key_of((&item.id, stop, item.kind.task_need(), item.is_later, fault, prompt, item.site.root()))
}

/// `shown` has positions among the items, in order.
pub fn grouped(items: &[Item], shown: &[usize]) -> Vec<Row> {
    let mut rows = Vec::new();
    for group in shown.chunk_by(|&left, &right| group_of(&items[left]) == group_of(&items[right])) {
        rows.push(Row::heading(group_of(&items[group[0]]), group.len()));
        for &position in group {
            rows.push(Row::Item { position, key: row_key(&items[position]) });
        }
    }
    rows
}

/// The word at the right of a row.
fn remark(item: &Item, theme: &Theme) -> Option<Span<'static>> {
    match item.shown_as() {
        Kind::Asking => Some(span("asks", theme.heading.patch(theme.warning))),
        Kind::Drifted => badge(PlanState::Drifted, theme).pop(),
        Kind::Submitted => badge(PlanState::Submitted, theme).pop(),
        Kind::Amended => badge(PlanState::Amended, theme).pop(),
        Kind::Unconfirmed(_) => Some(span("confirm", theme.warning)),
        Kind::HoldBypassed => Some(span("while held", theme.error)),
        Kind::Blocked => Some(span("blocked", theme.warning)),
        Kind::ToAccept => Some(match item.concerns.first() {
            Some(concern) if concern.is_failure => span("check failed", theme.error),
            Some(_) => span(count(item.concerns.len(), "concern"), theme.warning),
            None => span("to accept", theme.success),
        }),
        Kind::Finished => Some(span("finished?", theme.success)),
        Kind::Pending => Some(span("pending", theme.warning)),
        Kind::Stale => Some(match item.verification {
            Some(Verification::Waiting) => span("to be sent", theme.muted),
            Some(Verification::Taken) => span("agent asked", theme.muted),
            None => span("stale", theme.warning),
        }),
        Kind::Suggestion | Kind::Upkeep => Some(span(item.proposal()?.change.verb(), theme.muted)),
        Kind::QueueStopped | Kind::Damage | Kind::Fault | Kind::Unreviewed | Kind::Older => None,
        Kind::Dispute => {
            let About::Dispute(dispute) = &item.about else { return None };
            Some(span(format!("or {}", dispute.memories[0]), theme.muted))
        }
    }
}

/// Its branch stays, however narrow the pane is.
pub fn line(item: &Item, width: usize, scene: &Scene<'_>) -> Spans {
    let Some(worktree) = item.worktree() else { return untagged_line(item, width, scene) };
    let tag = branch_tag(worktree, scene.theme);
    let room = width.saturating_sub(tag.width() + 1);
    [fit(untagged_line(item, room, scene), room), vec![gap(1), tag]].concat()
}

fn untagged_line(item: &Item, width: usize, scene: &Scene<'_>) -> Spans {
    let remark = remark(item, scene.theme);
    let label = match item.about {
        About::Task(position) => task_label(position, scene),
        About::Memory(position) if remark.is_none() => {
            return memory_line(scene.data.memory(position), When::Day, width, scene);
        }
        About::Memory(position) => memory_label(scene.data.memory(position), scene),
        About::Proposal(_) => vec![span("◇", scene.theme.accent)],
        About::Dispute(_) => vec![span("≠", scene.theme.warning)],
        About::Prompt(_) => vec![span("?", scene.theme.warning)],
        About::Queue => vec![span("■", scene.theme.warning)],
        About::Fault(_) => vec![span("!", scene.theme.error)],
    };
    let title = highlighted(&scene.data.with_shown_ids(&item.title), Style::new(), scene);
    titled(label, title, vec![remark.unwrap_or_default()], width)
}
