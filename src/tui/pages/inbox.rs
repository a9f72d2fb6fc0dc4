//! The detail of an inbox item: enough to decide without leaving it.

use crate::error::NextStep;
use crate::model::fault::Fault;
use crate::model::memory::Memory;
use crate::model::memory::proposal::has_changed_since;
use crate::model::plan::comparable;
use crate::model::text::decode;
use crate::project::inbox::{About, Item, Kind};
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::pages::{Page, evidence, memory, plan, proposal};
use crate::tui::spans::span;

/// What to do about a fault, with `key` in place of the command that repairs it.
pub fn hint(fault: &Fault, key: &str) -> String {
    fault.hint.worded(|step| match step {
        NextStep::Repair => key,
        NextStep::ChangeDependencies => "press d on the task",
        NextStep::ListTasks | NextStep::ListMemories | NextStep::StartAnyway => step.as_command(),
    })
}

pub fn page(app: &App, item: &Item) -> Page {
    let (theme, files) = (app.theme(), &app.detail.files);
    match &item.about {
        About::Fault(fault) => {
            let mut page = Page::of(&hint(fault, &app.preferences.keymap.hint(Action::Approve)), theme.text);
            if fault.fixable {
                page.space();
                page.text("A repair covers every fault that it can, and keeps a backup.", theme.muted);
            }
            page
        }
        About::Proposal(proposal) => proposal::page(app, proposal),
        About::Memory(position) => memory_page(app, &app.memories().all[*position]),
        About::Task(_) if item.kind == Kind::Finished => evidence::page(app, &files.evidence()),
        About::Task(_) => {
            let (mut page, text) = (Page::default(), decode(files.plan.under_review()));
            let why = match (item.kind, &item.holds) {
                (Kind::Unconfirmed, _) => {
                    Some("Approved at OpenCode's prompt, which `opencode run --auto` answers by itself.".to_owned())
                }
                (_, Some(agent)) => Some(format!("The {agent} agent is held until you decide.")),
                _ => None,
            };
            why.into_iter().for_each(|why| page.line(vec![span(why, theme.warning)]));
            if !files.comments.is_empty() {
                page.heading("Your comments, not sent yet", theme);
                page.append(plan::comments(&files.comments, theme));
            }
            let answered = files.plan.persons_decision().filter(|_| item.kind == Kind::Submitted);
            if let Some(record) = answered.filter(|record| record.has_remarks()) {
                page.heading("You asked", theme);
                page.append(plan::remarks(record, theme));
            }
            page.space();
            if let Some((name, old)) = app.baselines(&item.id, &files.plan).into_iter().next() {
                page.append(plan::changes(name, (old, comparable(text.as_bytes())), theme));
            }
            page.append(plan::rendered(&text, theme).unwrap_or_else(|| plan::source(&text, theme)));
            page
        }
    }
}

fn memory_page(app: &App, own: &Memory) -> Page {
    let mut page = Page::default();
    let replaced = own.supersedes().into_iter().filter_map(|id| app.memories().find(&id).ok());
    for old in replaced.filter(|_| own.is_pending()) {
        match old.archive_record() {
            Some(record) => page.text(
                &format!("It was to replace {}, which has since been {}.", app.shown_id(&old.id), record.describe()),
                app.theme().warning,
            ),
            None if has_changed_since(old, own) => page.text(
                &format!("{} has been changed since this was proposed, so this cannot be kept.", app.shown_id(&old.id)),
                app.theme().warning,
            ),
            None => {}
        }
        let texts = [old, own].map(|memory| {
            let tags = memory.tags.iter().map(|tag| format!("#{tag}"));
            memory
                .title
                .clone()
                .into_iter()
                .chain([memory.summary.clone()])
                .chain(tags)
                .map(|line| line + "\n")
                .collect::<String>()
        });
        let heading = if !old.is_archived() {
            format!("Keeping it archives {}", app.shown_id(&old.id))
        } else {
            format!("Against {}", app.shown_id(&old.id))
        };
        page.append(plan::changes(&heading, texts.into(), app.theme()));
    }
    page.append(memory::text(app, own));
    page
}
