//! Cutting Markdown into notes by its headings, so that each is whole and says what it is about.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use crate::store::memory::import::decision_records;

/// These head a part of a note, and say nothing without the rest of it.
const PARTS: &str = "context|context and problem statement|background|problem|issue|symptom|symptoms|cause|root cause|\
    fix|solution|resolution|workaround|why|how to apply|decision|decision drivers|decision outcome|status|date|\
    consequences|rationale|reason|alternatives|alternatives considered|considered options|pros|cons|trade offs|impact|\
    example|examples|result|outcome|lesson|details|summary|description|references|related|see also";
/// As a file's name or first heading, these tell no more than that it holds notes.
const NO_SUBJECT: &str = "memory|memories|project memory|agent memory|memory index|memory bank|note|notes|project notes|\
    index|readme|untitled|decisions|decision log|decision records|architecture decision records|architecture decisions";

pub(super) struct Heading {
    pub level: HeadingLevel,
    pub text: String,
    /// In bytes, with its marks.
    pub place: Range<usize>,
}

/// Not those in a quotation or a list item, which are part of its text.
pub(super) fn headings(text: &str) -> Vec<Heading> {
    let mut headings: Vec<Heading> = Vec::new();
    let mut depth = 0;
    let mut is_inside = false;
    for (event, place) in Parser::new(text).into_offset_iter() {
        match (event, headings.last_mut()) {
            (Event::Start(Tag::BlockQuote(_) | Tag::Item), _) => depth += 1,
            (Event::End(TagEnd::BlockQuote(_) | TagEnd::Item), _) => depth -= 1,
            (Event::Start(Tag::Heading { level, .. }), _) if depth == 0 => {
                headings.push(Heading { level, text: String::new(), place });
                is_inside = true;
            }
            (Event::End(TagEnd::Heading(_)), _) => is_inside = false,
            (Event::Text(words) | Event::Code(words) | Event::InlineHtml(words), Some(last)) if is_inside => {
                last.text.push_str(&words);
            }
            (Event::SoftBreak, Some(last)) if is_inside => last.text.push(' '),
            _ => {}
        }
    }
    headings
}

/// Its words in lower case, without a number or marks.
pub(super) fn plain(heading: &str) -> String {
    let words = heading.split(|mark: char| !mark.is_alphabetic()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

fn is_among(names: &str, heading: &str) -> bool {
    let heading = plain(heading);
    names.split('|').any(|name| name == heading)
}

/// Not "Issue 12" or "Example 2", of which a file may have many.
fn is_part(heading: &str) -> bool {
    is_among(PARTS, heading)
        && !heading.trim_start_matches(|mark: char| !mark.is_alphabetic()).contains(char::is_numeric)
}

pub(super) fn names_a_subject(heading: &str) -> bool {
    !heading.trim().is_empty() && !is_among(NO_SUBJECT, heading) && !is_part(heading)
}

/// The file's own title: its first heading, if no other has that level.
pub(super) fn top_heading(headings: &[Heading]) -> Option<&Heading> {
    let (first, rest) = headings.split_first()?;
    (first.level == HeadingLevel::H1 && rest.iter().all(|other| other.level > HeadingLevel::H1)).then_some(first)
}

pub(super) struct Section {
    /// Its own heading last. The text before the first heading has none.
    pub headings: Vec<String>,
    /// In bytes: what follows its heading, and its parts with theirs.
    pub places: Vec<Range<usize>>,
    pub has_subsections: bool,
}

/// A section that later ones may be part of.
struct Open {
    level: HeadingLevel,
    section: usize,
    takes_all_below: bool,
}

/// The first holds what comes before any heading, and under the [`top_heading`].
pub(super) fn split(text: &str, headings: &[Heading], has_subject: bool) -> Vec<Section> {
    let end_before = |position: usize| headings.get(position).map_or(text.len(), |next| next.place.start);
    let preamble = 0..end_before(0);
    let mut sections = vec![Section { headings: Vec::new(), places: vec![preamble], has_subsections: false }];
    let has_top = top_heading(headings).is_some();
    let mut open: Vec<Open> = Vec::new();
    for (position, heading) in headings.iter().enumerate() {
        let below = heading.place.end..end_before(position + 1);
        if position == 0 && has_top {
            sections[0].places.push(below);
            continue;
        }
        open.retain(|outer| outer.level < heading.level);
        let parent = open.last().map_or(0, |outer| outer.section);
        let is_taken = open.last().is_some_and(|outer| outer.takes_all_below);
        if is_taken || (is_part(&heading.text) && (has_subject || parent > 0)) {
            sections[parent].places.push(heading.place.start..below.end);
            open.push(Open { level: heading.level, section: parent, takes_all_below: true });
            continue;
        }
        sections[parent].has_subsections = true;
        let path = [&sections[parent].headings[..], std::slice::from_ref(&heading.text)].concat();
        let takes_all_below = decision_records::is_named_as_one(&heading.text);
        open.push(Open { level: heading.level, section: sections.len(), takes_all_below });
        sections.push(Section { headings: path, places: vec![below], has_subsections: false });
    }
    sections
}
