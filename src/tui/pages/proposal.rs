//! The detail of a proposal: why it is made, and what accepting it would do.

use ratatui::style::{Modifier, Style};
use similar::{ChangeTag, TextDiff};

use crate::model::memory::Memory;
use crate::model::memory::proposal::{Proposal, ProposedChange};
use crate::model::text::one_line;
use crate::model::time;
use crate::tui::app::App;
use crate::tui::pages::{Page, memory};
use crate::tui::spans::{fit, span};

const DIVIDER: &str = " │ ";

pub fn page(app: &App, proposal: &Proposal) -> Page {
    let (theme, mut page) = (app.theme(), Page::default());
    let memories: Vec<&Memory> =
        proposal.change.memories().iter().filter_map(|id| app.memories().find(id).ok()).collect();
    match (&proposal.change, &memories[..]) {
        (ProposedChange::Add { summary, links, .. }, _) => {
            page.markdown(summary, theme);
            links.iter().for_each(|link| memory::add_link(&mut page, app, link));
        }
        (ProposedChange::Merge(_), [older, newer]) => {
            if let Some(loss) = app.selected_item().and_then(|item| item.loss.as_ref()) {
                page.text(&format!("{loss}."), theme.warning);
                page.space();
            }
            page.append(side_by_side(app, [older, newer]));
            page.space();
            page.text("Merging keeps the newer title and text, and the tags and links of both.", theme.muted);
        }
        (ProposedChange::Respell { tags, .. }, _) => {
            let holders = app.memories().live().filter(|memory| memory.tags.iter().any(|tag| tags.contains(tag)));
            for holder in holders {
                memory::reference(&mut page, app, holder);
            }
        }
        _ => memories.iter().for_each(|own| page.append(memory::text(app, own))),
    }
    if !proposal.evidence.is_empty() {
        page.heading("Evidence", theme);
    }
    proposal.evidence.iter().for_each(|line| page.hanging(vec![span("· ", theme.muted)], vec![span(line, theme.code)]));
    page
}

/// With the words that only one of them has picked out.
fn side_by_side(app: &App, pair: [&Memory; 2]) -> Page {
    let (theme, width) = (app.theme(), app.detail.width.saturating_sub(DIVIDER.chars().count()) / 2);
    let texts = pair.map(|memory| one_line(&memory.titled_text()));
    let diff = TextDiff::from_words(&texts[0], &texts[1]);
    let sides = [(pair[0], ChangeTag::Delete, theme.removed), (pair[1], ChangeTag::Insert, theme.added)];
    let [left, right] = sides.map(|(memory, own, style)| {
        let day = memory.time.map(|at| format!(" {}", time::local(at).date())).unwrap_or_default();
        let by = memory.source().map(|source| format!(" {source}")).unwrap_or_default();
        let words = diff.iter_all_changes().filter(|change| [ChangeTag::Equal, own].contains(&change.tag()));
        let mut column = Page::default();
        column.line(vec![span(app.shown_id(&memory.id), theme.link), span(day, theme.muted), span(by, theme.muted)]);
        column.line(
            words
                .map(|word| {
                    span(
                        word.value(),
                        if word.tag() == own { style.add_modifier(Modifier::UNDERLINED) } else { Style::new() },
                    )
                })
                .collect(),
        );
        column.wrap(width)
    });
    let mut page = Page::default();
    for row in 0..left.len().max(right.len()) {
        let [left, right] =
            [&left, &right].map(|column| column.get(row).map(|line| line.line.spans.clone()).unwrap_or_default());
        page.line([fit(left, width), vec![span(DIVIDER, theme.rule)], right].concat());
    }
    page
}
