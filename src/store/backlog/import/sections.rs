//! The body of a Backlog.md task, by section. Newer files fence each with comments, and older ones have only headings.

use std::collections::HashMap;

use crate::model::text::{one_line, squash};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Section {
    Description,
    Criteria,
    DefinitionOfDone,
    Plan,
    Notes,
    Comments,
    Summary,
}

impl Section {
    fn of_heading(heading: &str) -> Option<Self> {
        Some(match squash(heading).trim_end_matches(':').trim_end_matches("(optional)") {
            "description" => Self::Description,
            "acceptancecriteria" => Self::Criteria,
            "definitionofdone" => Self::DefinitionOfDone,
            "implementationplan" => Self::Plan,
            "implementationnotes" | "notes" => Self::Notes,
            "comments" => Self::Comments,
            "finalsummary" => Self::Summary,
            _ => return None,
        })
    }

    /// For a line such as `<!-- AC:BEGIN -->`, whose `edge` is `:BEGIN`.
    fn of_marker(line: &str, edge: &str) -> Option<Self> {
        Some(match line.trim().strip_prefix("<!--")?.strip_suffix("-->")?.trim().strip_suffix(edge)? {
            "SECTION:DESCRIPTION" => Self::Description,
            "AC" => Self::Criteria,
            "DOD" => Self::DefinitionOfDone,
            "SECTION:PLAN" => Self::Plan,
            "SECTION:NOTES" => Self::Notes,
            "COMMENTS" => Self::Comments,
            "SECTION:FINAL_SUMMARY" => Self::Summary,
            _ => return None,
        })
    }
}

/// Every line of the body but the headings and markers themselves is in one of them.
#[derive(Default)]
pub(super) struct Sections(HashMap<Section, String>);

impl Sections {
    pub fn of(body: &str) -> Self {
        let lines: Vec<&str> = body.lines().collect();
        let mut sections = Self::default();
        let mut current = Section::Description;
        // Whether a heading that Backlog.md does not know belongs to the current section.
        let mut takes_headings = true;
        let mut rest = &lines[..];
        while let [line, after @ ..] = rest {
            let mut taken = 1;
            if let Some(section) = Section::of_marker(line, ":BEGIN") {
                let end = after.iter().position(|line| Section::of_marker(line, ":END") == Some(section));
                taken += end.unwrap_or(0);
                current = section;
                takes_headings = false;
                sections.add(current, &rest[..taken]);
            } else if let Some(heading) = line.strip_prefix("##").filter(|rest| rest.starts_with(char::is_whitespace)) {
                if let Some(section) = Section::of_heading(&one_line(heading)) {
                    current = section;
                    takes_headings = !matches!(section, Section::Criteria | Section::DefinitionOfDone);
                } else {
                    if !takes_headings {
                        current = Section::Description;
                    }
                    sections.add(current, &[line]);
                }
            } else {
                taken += code_after(line, after);
                sections.add(current, &rest[..taken]);
            }
            rest = &rest[taken..];
        }
        sections
    }

    fn add(&mut self, section: Section, lines: &[&str]) {
        let text = self.0.entry(section).or_default();
        for line in lines {
            if ![":BEGIN", ":END"].iter().any(|edge| Section::of_marker(line, edge) == Some(section)) {
                text.push_str(line);
                text.push('\n');
            }
        }
    }

    pub fn take(&mut self, section: Section) -> Option<String> {
        let text = self.0.remove(&section)?;
        if text.trim().is_empty() { None } else { Some(text.trim().to_owned()) }
    }
}

/// How many lines belong to the block of code that `line` opens, if it opens one that is closed.
fn code_after(line: &str, after: &[&str]) -> usize {
    let line = line.trim_start();
    let language = line.trim_start_matches(['`', '~']);
    let fence = &line[..line.len() - language.len()];
    if fence.len() < 3 || language.contains('`') {
        return 0;
    }
    after.iter().position(|line| line.trim() == fence).map_or(0, |end| end + 1)
}

#[derive(Default)]
pub(super) struct Comment {
    pub author: Option<String>,
    pub created: Option<String>,
    pub text: String,
}

/// Each is `author:` and `created:` lines, and then its text between two lines of `---`.
pub(super) fn comments(section: &str) -> Vec<Comment> {
    let mut comments = vec![Comment::default()];
    let mut is_in_text = false;
    for line in section.lines() {
        let Some(comment) = comments.last_mut() else { break };
        if !is_in_text && let Some(author) = line.strip_prefix("author:") {
            comment.author = Some(author.trim().to_owned());
        } else if !is_in_text && let Some(created) = line.strip_prefix("created:") {
            comment.created = Some(created.trim().to_owned());
        } else if line.trim() != "---" {
            comment.text.push_str(line);
            comment.text.push('\n');
        } else if is_in_text {
            is_in_text = false;
            comments.push(Comment::default());
        } else {
            is_in_text = true;
        }
    }
    comments.retain(|comment| !comment.text.trim().is_empty());
    comments
}
