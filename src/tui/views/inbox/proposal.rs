//! The detail of a proposal: why it is made, and what accepting it would do.

use ratatui::style::{Modifier, Style};
use similar::{ChangeTag, TextDiff};

use crate::model::memory::proposal::{Proposal, ProposedChange};
use crate::model::memory::{Memories, Memory};
use crate::model::text::one_line;
use crate::project::merged_summary;
use crate::tui::state::scene::Scene;
use crate::tui::views::common::references;
use crate::tui::views::inbox::columns;
use crate::tui::views::memory;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::span;

/// Those that are still there.
fn memories_of<'a>(change: &ProposedChange, memories: &'a Memories) -> Vec<&'a Memory> {
    change.memories().iter().filter_map(|id| memories.find(id).ok()).collect()
}

/// What the prompt starts with, for accepting it in one's own words.
pub fn text_to_reword(change: &ProposedChange, memories: &Memories) -> String {
    if let ProposedChange::Add { summary, .. } = change {
        return summary.clone();
    }
    merged_summary(&memories_of(change, memories))
}

/// `loss` says what accepting it would drop.
pub fn page(proposal: &Proposal, loss: Option<&str>, width: usize, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let concerned = memories_of(&proposal.change, scene.data.memories());
    let mut page = Page::default();
    match (&proposal.change, concerned.as_slice()) {
        (ProposedChange::Add { summary, links, .. }, _) => {
            page.markdown(summary, theme);
            for link in links {
                references::add_link(&mut page, link, scene);
            }
        }
        (ProposedChange::Merge(_), [older, newer]) => {
            if let Some(loss) = loss {
                page.text(&format!("{loss}."), theme.warning);
                page.space();
            }
            page.append(side_by_side(older, newer, width, scene));
            page.space();
            page.text("Merging keeps the newer title and text, and the tags and links of both.", theme.muted);
        }
        (ProposedChange::Respell { tags, .. }, _) => {
            for memory in scene.data.memories().live() {
                if memory.tags.iter().any(|tag| tags.contains(tag)) {
                    references::add_memory(&mut page, memory, scene);
                }
            }
        }
        (
            ProposedChange::Merge(_)
            | ProposedChange::Relink { .. }
            | ProposedChange::Archive(_)
            | ProposedChange::Confirm { .. },
            concerned,
        ) => {
            for memory in concerned {
                page.append(memory::detail::text_page(memory, scene));
            }
        }
    }
    if !proposal.evidence.is_empty() {
        page.heading("Evidence", theme);
    }
    for line in &proposal.evidence {
        page.hanging(vec![span("· ", theme.muted)], vec![span(line, theme.code)]);
    }
    page
}

/// With the words that only one of them has picked out.
fn side_by_side(older: &Memory, newer: &Memory, width: usize, scene: &Scene<'_>) -> Page {
    let theme = scene.theme;
    let old_text = one_line(&older.titled_text());
    let new_text = one_line(&newer.titled_text());
    let mut old_words = Vec::new();
    let mut new_words = Vec::new();
    for word in TextDiff::from_words(&old_text, &new_text).iter_all_changes() {
        match word.tag() {
            ChangeTag::Equal => {
                old_words.push(span(word.value(), Style::new()));
                new_words.push(span(word.value(), Style::new()));
            }
            ChangeTag::Delete => old_words.push(span(word.value(), theme.removed.add_modifier(Modifier::UNDERLINED))),
            ChangeTag::Insert => new_words.push(span(word.value(), theme.added.add_modifier(Modifier::UNDERLINED))),
        }
    }
    let column = |memory: &Memory, words| {
        let mut page = Page::default();
        page.line(columns::origin(memory, scene));
        page.line(words);
        page
    };
    columns::side_by_side(&column(older, old_words), &column(newer, new_words), width, scene)
}
