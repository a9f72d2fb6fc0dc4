//! A brief's acceptance criteria, from its keys or from the prose of its objective.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use serde_json::Value;

use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::task::prose::{self, Block, Kind};
use crate::model::task::{Status, is_placeholder};
use crate::model::text::one_line;
use crate::model::text::pattern;

const KEYS: [&str; 4] = ["acceptance_criteria", "success_criteria", "done_when", "definition_of_done"];

/// At the start of a block or a sentence, with a colon or nothing after it. `Done when` needs neither.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xi) (?: ^ [^\p{L}`]* | [.!?;] \s+ [*_]* ) (?:
            (?: (?: the \s )? (?: acceptance | success | exit | completion ) [\s_-] criteri(?: a | on ) (?: \s are )?
              | acceptance (?: \s tests )? | definition \s of \s done | ACs? | DoD )
            (?: \s \( [^)]* \) )? [*_\s]* (?: : | \s[-–—]\s | $ )
          | (?: (?: this | it | the \s task ) \s is \s )? done \s (?: when | means ) \b [*_]* :?
        ) (?: \*\* | __ )? \s*",
    )
});
static INLINE_MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\s)(?:[-*•]|\(?[0-9]{1,2}[.)]|\([a-z]\))\s"));
/// Code is matched only so that the marks in it end nothing.
static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"`[^`]*`|(?<end>;\s|[.!?]\s)(?:[*_]*\p{Lu})?"));

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Point {
    pub text: String,
    pub done: bool,
}

/// The brief's own, then those of its requirements, which are met when the requirement is.
pub fn criteria(brief: &Fields) -> Vec<Point> {
    let mut criteria = points(&in_keys(brief), false);
    for point in points(&in_prose(&fields::text(brief, "objective").unwrap_or_default()), false) {
        if !criteria.iter().any(|known| known.text == point.text) {
            criteria.push(point);
        }
    }
    if let Some(Value::Array(requirements)) = fields::get(brief, "requirements") {
        for requirement in requirements.iter().filter_map(Value::as_object) {
            let is_met = fields::text(requirement, "status").is_some_and(|word| Status::read(&word) == Status::Done);
            criteria.extend(points(&in_keys(requirement), is_met));
        }
    }
    criteria
}

fn points(texts: &[String], is_met: bool) -> Vec<Point> {
    let mut points = Vec::new();
    for text in texts.iter().filter(|text| !text.is_empty() && !is_placeholder(text)) {
        points.push(match text.strip_prefix("[x] ").or(text.strip_prefix("[X] ")) {
            Some(ticked) => Point { text: one_line(ticked), done: true },
            None => Point { text: one_line(text.trim_start_matches("[ ] ")), done: is_met },
        });
    }
    points
}

fn in_keys(record: &Fields) -> Vec<String> {
    let mut texts = Vec::new();
    for value in KEYS.iter().filter_map(|key| fields::get(record, key)) {
        match value {
            Value::Array(items) => texts.extend(items.iter().map(fields::flatten)),
            Value::String(text) => texts.extend(listed(&prose::blocks(text))),
            other => texts.push(fields::flatten(other)),
        }
    }
    texts
}

fn in_prose(text: &str) -> Vec<String> {
    let blocks = prose::blocks(text);
    let mut texts = Vec::new();
    let mut position = 0;
    while let Some(block) = blocks.get(position) {
        if !matches!(block.kind, Kind::Code { .. })
            && let Some(label) = LABEL.find(&block.text)
        {
            let rest = &block.text[label.end()..];
            if rest.is_empty() || block.is_title() {
                let section = prose::under(&blocks, position);
                texts.extend(listed(section));
                position += section.len();
            } else {
                texts.extend(inline(rest));
            }
        }
        position += 1;
    }
    texts
}

/// The items of a section, or its lines where it has none.
fn listed(section: &[Block]) -> Vec<String> {
    let mut texts = Vec::new();
    for block in section {
        // Under a heading, a label such as `Notes:` after the list starts something else.
        if block.kind == Kind::Paragraph && !texts.is_empty() && starts_another_topic(&block.text) {
            break;
        }
        if block.kind == Kind::Item {
            texts.push(block.text.clone());
        }
    }
    if texts.is_empty() {
        texts.extend(section.iter().filter(|block| block.kind == Kind::Paragraph).map(|block| block.text.clone()));
    }
    texts
}

fn starts_another_topic(text: &str) -> bool {
    let label = text.split(':').next().unwrap_or_default().trim_matches(['*', '_']).to_lowercase();
    ["note", "notes", "constraints", "out of scope", "non-goals", "context", "files", "risks"].contains(&label.as_str())
}

/// What follows a label on its own line: split at its bullets or numbers, or else at semicolons and full stops.
fn inline(text: &str) -> Vec<String> {
    let mut sentences = Vec::new();
    let mut start = 0;
    let mut end = text.len();
    for found in SENTENCE_END.captures_iter(text) {
        let Some(mark) = found.name("end") else { continue };
        // Without a capital after it, a full stop is that of `e.g.`.
        if mark.as_str().starts_with(';') || found.get_match().end() > mark.end() {
            if starts_another_topic(&text[mark.end()..]) {
                end = mark.start() + 1;
                break;
            }
            sentences.push(&text[start..mark.end()]);
            start = mark.end();
        }
    }
    sentences.push(&text[start..end]);
    if INLINE_MARKER.find(text).is_some_and(|marker| marker.start() == 0) {
        sentences = INLINE_MARKER.split(&text[..end]).collect();
    }
    sentences.iter().map(|sentence| sentence.trim().trim_end_matches([';', ',']).to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(brief: &Value) -> Vec<String> {
        let words = |point: Point| if point.done { format!("✓ {}", point.text) } else { point.text };
        criteria(brief.as_object().unwrap()).into_iter().map(words).collect()
    }

    #[test]
    fn criteria_are_read_from_prose_in_any_usual_form() {
        for objective in [
            "Add login.\n\nAcceptance criteria:\n- It works\n- It is fast",
            "Add login.\r\nACCEPTANCE CRITERIA\r\n\r\n* It works\r\n\r\n* It is fast\r\n\r\nThanks.",
            "Add login. Acceptance criteria:\n1. It works\n2) It is\n   fast\nConstraints:\n- No cookies",
            "## 2. Acceptance Criteria\nAll of these:\n- [ ] It works\n### Speed\n- It is fast\n## Notes\n- None",
            "## Definition of done\n- It works\n- It is fast\n\n**Out of scope:**\n- Logout",
            "Success criteria\n---\nIt works\n\nIt is fast",
            "**Acceptance criteria:**\n• It works\n• It is fast\n**Notes**\n- None",
            "**Done when**:\n[ ] It works\n[ ] It is fast",
            "Done when:\nIt works\nIt is fast\n\nAsk if in doubt.",
            "- Goal: login\n- Acceptance criteria:\n  - It works\n  - It is fast\n- Owner: Ana",
            "Add login. Acceptance criteria: It works; It is fast",
            "Add login. **Acceptance criteria:** (1) It works, (2) It is fast",
            "Add login. Acceptance criteria: - It works - It is fast",
        ] {
            assert_eq!(read(&json!({"objective": objective})), ["It works", "It is fast"], "{objective}");
        }
    }

    #[test]
    fn an_inline_list_ends_only_at_the_end_of_a_sentence() {
        let objective = "Done when `a; B` runs, e.g. in CI. It logs. Out of scope: logout.";
        assert_eq!(read(&json!({"objective": objective})), ["`a; B` runs, e.g. in CI.", "It logs."]);
    }

    #[test]
    fn prose_that_only_speaks_of_criteria_has_none() {
        for objective in [
            "Show the acceptance criteria: they are hidden.",
            "Acceptance criteria are hard to read.\n- Make them bold",
            "Mark a task done when its tests pass.",
            "Parse this:\n```\nAcceptance criteria:\n- a\n```",
            "Acceptance criteria:\n\n## Steps\n- Write it",
        ] {
            assert_eq!(read(&json!({"objective": objective})), [""; 0], "{objective}");
        }
    }

    #[test]
    fn keys_prose_and_requirements_add_up() {
        let brief = json!({
            "objective": "Done when:\n- a\n- [x] c",
            "Acceptance Criteria": "- a\n- b\n",
            "requirements": [{"status": "done", "acceptance_criteria": ["d", "<a placeholder>"]}],
        });
        assert_eq!(read(&brief), ["a", "b", "✓ c", "✓ d"]);
    }
}
