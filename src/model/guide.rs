//! The sections of the code guide, of which a project is sent those that apply to it.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use crate::model::fields::same_key;

/// The key of `config.yaml`. It lists what is left out, so that a section which a person adds is sent.
pub const SKIP_SETTING: &str = "skip_guide_sections";
const FLOOR: &str = "security floor";

/// A second-level heading, and what stands under it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GuideSection {
    pub heading: String,
    /// With its heading.
    pub text: String,
    pub is_sent: bool,
    place: Range<usize>,
}

impl GuideSection {
    /// No setting leaves it out.
    pub fn is_floor(&self) -> bool {
        self.heading.to_lowercase().contains(FLOOR)
    }
}

pub fn sections(guide: &str, skipped: &[String]) -> Vec<GuideSection> {
    let mut sections: Vec<GuideSection> = Vec::new();
    for (event, range) in Parser::new(guide).into_offset_iter() {
        let Event::Start(Tag::Heading { level: level @ (HeadingLevel::H1 | HeadingLevel::H2), .. }) = event else {
            continue;
        };
        if let Some(last) = sections.last_mut() {
            last.place.end = last.place.end.min(range.start);
        }
        if level == HeadingLevel::H2 {
            let heading = guide[range.clone()].lines().next().unwrap_or_default().trim_matches(['#', ' ', '\t', '\r']);
            let place = range.start..guide.len();
            sections.push(GuideSection { heading: heading.to_owned(), text: String::new(), is_sent: true, place });
        }
    }
    for section in &mut sections {
        section.text = guide[section.place.clone()].trim_end().to_owned();
        section.is_sent = section.is_floor() || !skipped.iter().any(|name| same_key(name, &section.heading));
    }
    sections
}

/// Without the sections that are skipped. Their headings are named, for a model whose work comes to need one.
pub fn as_sent(guide: &str, skipped: &[String], path: &str) -> String {
    let mut text = String::new();
    let mut start = 0;
    let mut left_out = Vec::new();
    for section in sections(guide, skipped).into_iter().filter(|section| !section.is_sent) {
        text += &guide[start..section.place.start];
        start = section.place.end;
        left_out.push(section.heading);
    }
    text += &guide[start..];
    if left_out.is_empty() {
        return text;
    }
    format!("{}\n\nOnly in {path}: {}.", text.trim_end(), left_out.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    const GUIDE: &str = "# Guide\n\n## Security floor\n1. Keys\n\n## APIs\n2. Codes\n```\n## Tests\n```\n### More\n3. Pages\n\n## Tests\n4. Run\n";

    fn sent(guide: &str, skipped: &[&str]) -> String {
        as_sent(guide, &skipped.iter().map(|name| name.to_string()).collect::<Vec<_>>(), "G.md")
    }

    #[test]
    fn a_section_goes_with_all_that_is_under_it_and_the_floor_stays() {
        let rest = "# Guide\n\n## Security floor\n1. Keys\n\n## Tests\n4. Run\n\nOnly in G.md: APIs.";
        assert_eq!(sent(GUIDE, &["apis", "Security floor", "Unknown"]), rest);
        assert_eq!(sent(&GUIDE.replace('\n', "\r\n"), &["APIs"]).replace('\r', ""), rest);
        assert_eq!(sent(GUIDE, &[]), GUIDE);
    }

    #[test]
    fn a_first_level_heading_ends_a_section() {
        assert_eq!(sent("## APIs\nCodes\n# Ours\nTabs\n", &["APIs"]), "# Ours\nTabs\n\nOnly in G.md: APIs.");
    }
}
