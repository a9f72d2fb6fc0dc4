//! The detail of an inbox item: enough to decide without leaving it.

use crate::error::NextStep;
use crate::model::fault::Fault;
use crate::model::id::{MemoryId, TaskId};
use crate::model::memory::Memory;
use crate::model::memory::proposal::has_changed_since;
use crate::model::plan::comparable;
use crate::model::text::decode;
use crate::project::inbox::{About, Item, Kind, TaskNeed};
use crate::tui::action::Action;
use crate::tui::state::data::Data;
use crate::tui::state::detail::{Description, RowDescription};
use crate::tui::state::scene::Scene;
use crate::tui::views::common::links::RowLinks;
use crate::tui::views::inbox::{dispute, prompt, proposal, work};
use crate::tui::views::tasks::{evidence, plan};
use crate::tui::views::{memory, queue, tasks};
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::{dotted, span};

/// What to do about a fault, with `repair_key` in place of the command that repairs it.
pub fn fault_hint(fault: &Fault, repair_key: &str) -> String {
    fault.hint.worded(|step| match step {
        NextStep::Repair => repair_key,
        NextStep::ChangeDependencies => "press d on the task",
        NextStep::ListTasks | NextStep::ListMemories | NextStep::StartAnyway => step.as_command(),
    })
}

pub fn describe(item: &Item, width: usize, scene: &Scene<'_>) -> Description {
    let mut description = describe_at_its_site(item, width, scene);
    if let Some(worktree) = item.worktree()
        && let Description::Row(row) = &mut description
    {
        let place = vec![span(format!("@{}", worktree.name()), scene.theme.link)];
        row.facts = dotted(vec![place, std::mem::take(&mut row.facts)], scene.theme);
    }
    description
}

fn describe_at_its_site(item: &Item, width: usize, scene: &Scene<'_>) -> Description {
    let theme = scene.theme;
    let under_its_title = |fact, page| {
        Description::Row(RowDescription {
            title: vec![span(&item.title, theme.heading)],
            facts: vec![fact],
            tabs: Vec::new(),
            page,
        })
    };
    match &item.about {
        About::Task(position) => {
            let page = task_page(item, &scene.data.task(*position).id, scene);
            tasks::detail::describe_with(*position, Vec::new(), page, scene)
        }
        About::Memory(position) => {
            let memory = scene.data.memory(*position);
            memory::detail::describe_with(memory, Vec::new(), memory_page(memory, scene), scene)
        }
        About::Dispute(open) => Description::Row(RowDescription {
            title: vec![span("Which is true?", theme.heading)],
            facts: vec![span(open.disagreement.how.describe(), theme.warning)],
            tabs: Vec::new(),
            page: dispute::page(open, item.loss.as_deref(), width, scene),
        }),
        About::Queue => queue::describe_stop(item, scene),
        About::Prompt(open) => prompt::describe(open, &item.id, scene),
        About::Fault(fault) => under_its_title(span(fault.location(), theme.link), fault_page(fault, scene)),
        About::Proposal(proposal) => {
            let page = proposal::page(proposal, item.loss.as_deref(), width, scene);
            under_its_title(span(&proposal.reason, theme.warning), page)
        }
    }
}

pub fn links<'a>(item: &Item, data: &'a Data) -> RowLinks<'a> {
    match &item.about {
        About::Task(position) => {
            let id = &data.task(*position).id;
            RowLinks { plan_of: Some(id), ..tasks::detail::links(*position, data) }.starting_with(id)
        }
        About::Memory(position) => {
            let memory = data.memory(*position);
            memory::detail::row_links(memory, data.memories()).starting_with(&memory.id)
        }
        About::Proposal(proposal) => {
            let links = proposal.change.memories().iter().map(MemoryId::to_string).collect();
            RowLinks { links, ..RowLinks::default() }
        }
        About::Dispute(dispute) => {
            RowLinks { links: dispute.memories.iter().map(MemoryId::to_string).collect(), ..RowLinks::default() }
        }
        About::Fault(_) | About::Prompt(_) | About::Queue => RowLinks::default(),
    }
}

fn fault_page(fault: &Fault, scene: &Scene<'_>) -> Page {
    let mut page = Page::of(&fault_hint(fault, &scene.key(Action::Approve)), scene.theme.text);
    if fault.fixable {
        page.space();
        page.text("A repair covers every fault that it can, and keeps a backup.", scene.theme.muted);
    }
    page
}

fn task_page(item: &Item, id: &TaskId, scene: &Scene<'_>) -> Page {
    match item.kind.task_need() {
        Some(TaskNeed::PlanDecision) => plan_page(item, id, scene),
        Some(TaskNeed::WorkDecision) => work::page(item, scene),
        Some(TaskNeed::Answer) => work::question_page(item, scene),
        Some(TaskNeed::HoldDecision) => work::hold_page(scene),
        None => Page::default(),
    }
}

fn plan_page(item: &Item, id: &TaskId, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let files = scene.detail.files();
    let mut page = Page::default();
    if let Kind::Unconfirmed(host) = item.kind
        && let Some(command) = host.unattended_command()
    {
        page.text(
            &format!("Approved at {}'s prompt. Confirm that it was you, and not `{command}`.", host.name()),
            theme.warning,
        );
    } else if let Some(agent) = &item.holds {
        page.line(vec![span(format!("The {agent} agent is held until you decide."), theme.warning)]);
    }
    if !files.comments.is_empty() {
        page.heading("Your comments, not sent yet", theme);
        page.append(plan::comments(&files.comments, theme));
    }
    if item.kind == Kind::Submitted
        && let Some(decision) = files.plan.persons_decision()
        && decision.has_remarks()
    {
        page.heading("You asked", theme);
        page.append(plan::remarks(decision, theme));
    }
    page.space();
    let text = decode(files.plan.under_review());
    if let Some(baseline) = scene.seen_plans.baselines(id, &files.plan).first() {
        page.append(plan::changes(baseline.name, &baseline.text, &comparable(text.as_bytes()), theme));
    }
    page.append(plan::rendered(&text, theme).unwrap_or_else(|| plan::source(&text, theme)));
    evidence::add_subtasks(&mut page, scene.data.backlog(), id, &files.plan, theme);
    let criteria = files.evidence().criteria;
    if !criteria.is_empty() {
        evidence::add_points(&mut page, "Acceptance criteria", &criteria, "", theme);
    }
    page
}

fn memory_page(memory: &Memory, scene: &Scene<'_>) -> Page {
    let mut page = Page::default();
    if memory.is_pending() {
        for id in memory.supersedes() {
            if let Ok(old) = scene.data.memories().find(&id) {
                add_replacement(&mut page, old, memory, scene);
            }
        }
        if !memory.supersedes().is_empty() {
            page.heading("The new text", scene.theme);
        }
    }
    page.append(memory::detail::text_page(memory, scene));
    page
}

/// What keeping a pending memory would do to one that it replaces.
fn add_replacement(page: &mut Page, old: &Memory, new: &Memory, scene: &Scene<'_>) {
    let theme = scene.theme;
    let old_id = scene.data.shown_id(&old.id);
    if let Some(record) = old.archive_record() {
        page.text(&format!("It was to replace {old_id}, which has since been {}.", record.describe()), theme.warning);
    } else if has_changed_since(old, new) {
        let warning = format!("{old_id} has been changed since this was proposed, so this cannot be kept.");
        page.text(&warning, theme.warning);
    }
    let heading = if old.is_archived() { format!("Against {old_id}") } else { format!("Keeping it archives {old_id}") };
    page.append(plan::changes(&heading, &lines_to_compare(old), &lines_to_compare(new), theme));
    memory::code::add_changes(page, old, theme);
}

fn lines_to_compare(memory: &Memory) -> String {
    let mut text = String::new();
    if let Some(title) = &memory.title {
        text += &format!("{title}\n");
    }
    text += &format!("{}\n", memory.summary);
    for tag in &memory.tags {
        text += &format!("#{tag}\n");
    }
    text
}
