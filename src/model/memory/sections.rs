//! The labelled sections of a memory's summary.

use crate::model::text::squash;

const LABELS: [&str; 6] = ["decision", "problem", "alternatives", "tradeoffs", "impact/scope", "pattern"];
const MAX_LABEL_BYTES: usize = 40;

#[derive(Debug, PartialEq, Eq)]
pub struct Section<'a> {
    pub label: Option<&'a str>,
    pub text: &'a str,
}

/// Splits a summary at each `**Label:**`, also where several run together on one line.
pub fn sections(summary: &str) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    let mut label = None;
    let mut start = 0;
    let mut position = 0;
    while let Some(found) = summary[position..].find("**") {
        let open = position + found;
        let Some(length) = summary[open + 2..].find("**") else { break };
        position = open + 2;
        if let Some((next, end)) = label_at(summary, start, open, open + 2 + length) {
            sections.push(Section { label, text: summary[start..open].trim() });
            label = Some(next);
            start = end;
            position = end;
        }
    }
    sections.push(Section { label, text: summary[start..].trim() });
    sections.retain(|section| section.label.is_some() || !section.text.is_empty());
    sections
}

/// The label between the stars at `open` and `close`, and where its text begins.
fn label_at(summary: &str, section_start: usize, open: usize, close: usize) -> Option<(&str, usize)> {
    let bold = &summary[open + 2..close];
    if bold.len() > MAX_LABEL_BYTES || bold.contains('\n') || !bold.starts_with(char::is_alphabetic) {
        return None;
    }
    let is_standard = LABELS.contains(&squash(bold.trim_end_matches(':')).as_str());
    let before = &summary[section_start..open];
    let line = before.rsplit('\n').next().unwrap_or_default().trim();
    let (label, end) = match bold.strip_suffix(':') {
        Some(label) => (label, close + 2),
        None if summary[close + 2..].starts_with(':') => (bold, close + 3),
        None if is_standard && line.is_empty() => (bold, close + 2),
        None => return None,
    };
    let in_code = before.matches('`').count() % 2 == 1;
    let in_list_item = !line.is_empty() && line.chars().all(|mark| mark.is_ascii_digit() || "-*+.)>#".contains(mark));
    (!in_code && !in_list_item).then_some((label.trim(), end))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(summary: &str) -> Vec<(Option<&str>, &str)> {
        sections(summary).into_iter().map(|section| (section.label, section.text)).collect()
    }

    #[test]
    fn labels_split_on_one_line_and_on_many() {
        let expected = [(Some("Decision"), "Use **one** queue."), (Some("Impact/Scope"), "All jobs.")];
        assert_eq!(split("**Decision:** Use **one** queue. **Impact/Scope:** All jobs."), expected);
        assert_eq!(split("**Decision**: Use **one** queue.\n**Impact/Scope**\nAll jobs."), expected);
    }

    #[test]
    fn bold_in_code_or_a_list_item_is_no_label() {
        for summary in ["Write `**Note:**` first", "Steps\n- **Cache:** warm it", "glob src/**/*.ts and lib/**"] {
            assert_eq!(split(summary), [(None, summary)]);
        }
    }
}
