//! Architecture decision records, in Nygard's form, as MADR or as Backlog.md has them. One record is one memory.

use std::path::Path;
use std::sync::LazyLock;

use pulldown_cmark::HeadingLevel;
use regex::Regex;

use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::text::pattern;
use crate::store::memory::import::places::RECORD_FOLDERS;
use crate::store::memory::import::sections::{Heading, plain};
use crate::store::memory::import::source::State;

/// adr-tools spells it "superceded".
const RETIRED: [&str; 11] = [
    "superseded",
    "superceded",
    "deprecated",
    "rejected",
    "obsolete",
    "withdrawn",
    "replaced",
    "retired",
    "abandoned",
    "declined",
    "reverted",
];

/// Its number and the rest, for `ADR-12: Title`, `12. Title` or `0012-title`. A date is no number.
fn numbered(name: &str) -> Option<(u32, &str)> {
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)^\[?(?:(?:adr|decision)[-_ #]*([0-9]{1,5})|(0[0-9]{1,4})|([0-9]{1,3})[.:] )(?:[-_.:\]\s–—]+|$|\b)",
        )
    });
    let found = NUMBERED.captures(name)?;
    let number = found.iter().skip(1).flatten().next()?.as_str().parse().ok()?;
    Some((number, &name[found.get(0)?.end()..]))
}

pub(super) fn is_named_as_one(name: &str) -> bool {
    numbered(name).is_some() && name.trim_start_matches('[').to_lowercase().starts_with("adr")
}

pub(super) fn is_among_records(file: &Path) -> bool {
    let mut folders = file.ancestors().skip(1).take(2).filter_map(Path::file_name);
    folders.any(|folder| RECORD_FOLDERS.iter().any(|name| folder.eq_ignore_ascii_case(name)))
}

/// By its name and place, which works in any language, or else by its headings.
pub(super) fn is_record(file: &Path, head: &Fields, body: &str, headings: &[Heading]) -> bool {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let is_counted = name.starts_with(|mark: char| mark.is_ascii_digit()) || numbered(&name).is_some();
    if is_named_as_one(&name) || (is_counted && is_among_records(file)) {
        return true;
    }
    // A record's parts stand right under its title. Deeper ones are those of a note among others.
    let parts: Vec<String> = headings
        .iter()
        .filter(|heading| heading.level <= HeadingLevel::H2)
        .map(|heading| plain(&heading.text))
        .collect();
    let decisions = parts.iter().filter(|part| ["decision", "decision outcome"].contains(&part.as_str())).count();
    let has_status = fields::text(head, "status").or_else(|| labelled(body, &STATUS)).is_some();
    decisions == 1 && (has_status || parts.iter().any(|part| part.starts_with("context")))
}

/// For a section of a file that holds several.
pub(super) fn is_record_within(heading: &str, body: &str) -> bool {
    static DECISION: LazyLock<Regex> = LazyLock::new(|| label("decision(?: outcome)?"));
    is_named_as_one(heading) || (labelled(body, &STATUS).is_some() && labelled(body, &DECISION).is_some())
}

static STATUS: LazyLock<Regex> = LazyLock::new(|| label("status|statut|estado|статус|状态|ステータス"));
static DATE: LazyLock<Regex> = LazyLock::new(|| label("(?:decision )?date|datum|fecha|дата|日期|日付"));

/// A heading of that name, or `Name: value` as a line, a list item or a table's row.
fn label(names: &str) -> Regex {
    pattern(&format!(r"(?i)^[\s>|*_+#-]*(?:{names})[\s*_#]*(?:[:：|][\s*_]*(.*))?$"))
}

/// What the first such label stands before: the rest of its line, or else the text up to the next heading.
fn labelled(body: &str, label: &Regex) -> Option<String> {
    let lines: Vec<&str> = body.lines().collect();
    let mut is_in_code = false;
    for (position, line) in lines.iter().enumerate() {
        is_in_code ^= line.trim_start().starts_with("```");
        if is_in_code {
            continue;
        }
        if let Some(value) = in_column(&lines[position..], label) {
            return Some(value);
        }
        // Several labels may share a line.
        let Some(found) = label.captures(line).or_else(|| {
            line.split(['|', '·']).skip(1).find_map(|part| label.captures(part).filter(|found| found.get(1).is_some()))
        }) else {
            continue;
        };
        let rest = found.get(1).map_or("", |rest| rest.as_str()).trim_end_matches(['|', ' ']);
        if rest.contains(char::is_alphanumeric) {
            return Some(rest.to_owned());
        }
        let below = lines[position + 1..].iter().copied().take_while(|line| !line.starts_with('#'));
        return Some(below.filter(|line| line.contains(char::is_alphanumeric)).collect::<Vec<_>>().join("\n"));
    }
    None
}

/// For a table with the labels in its head and one row of values.
fn in_column(lines: &[&str], label: &Regex) -> Option<String> {
    let rows = lines.iter().take(4).take_while(|line| line.starts_with('|'));
    let [head, rule, values] = rows.collect::<Vec<_>>()[..] else { return None };
    let first_value = values.split('|').nth(1)?;
    // With a label there too, each row is a pair.
    if rule.contains(char::is_alphanumeric) || STATUS.is_match(first_value) || DATE.is_match(first_value) {
        return None;
    }
    let column = head.split('|').position(|cell| label.is_match(cell))?;
    Some(values.split('|').nth(column)?.trim().to_owned())
}

fn id(number: u32) -> String {
    format!("ADR-{number:04}")
}

/// The word that retires it, if any. "Supersedes" and "partly superseded" leave it in force.
fn retirement(status: &str) -> Option<&'static str> {
    static STRUCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)~~.*?~~|<!--.*?-->"));
    static LIMITED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(?:part|partly|partially|not)\b"));
    static ELSEWHERE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)^\W*(?:ersetzt durch|abgelöst durch|veraltet|abgelehnt|remplacée? par|obsolète|rejeté|reemplazad[oa] por|obsolet[oa]|rechazad|замен[её]н|устарел|отклон[её]н|已?(?:废弃|弃用|拒绝)|已?被.*(?:取代|替代)|廃止|却下|非推奨)",
        )
    });
    let status = STRUCK.replace_all(status, "");
    if status.lines().any(|line| ELSEWHERE.is_match(line)) {
        return Some("retired");
    }
    for (position, line) in status.trim().lines().enumerate() {
        let words = plain(line);
        let first = words.split(' ').next().unwrap_or_default();
        let is_opening = position == 0 || words == first || words.starts_with(&format!("{first} on"));
        let retires = |word: &&str| (is_opening && first == *word) || words.contains(&format!("{word} by"));
        // A link's text is another record's title.
        let own_words = line.split('[').next().unwrap_or(line);
        if !LIMITED.is_match(own_words)
            && let Some(word) = RETIRED.into_iter().find(retires)
        {
            return Some(word);
        }
    }
    None
}

fn successor(status: &str) -> Option<String> {
    static BY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)(?:super[sc]eded|replaced)[ -]by[:*\s]*(?:\[[^\]]*\]\((?:[^)]*/)?|\[)?(?:adr|decision)?[-_ #]*([0-9]{1,5})\b",
        )
    });
    Some(id(BY.captures(status)?[1].parse().ok()?))
}

/// Completes `record`, which holds the front matter, and gives the memory's text. `names` may hold the record's
/// number, and the first of them is its title.
pub(super) fn read(record: &mut Fields, names: &[&str], body: &str) -> (String, State) {
    let number = names.iter().rev().find_map(|name| Some(numbered(name)?.0));
    let mut words = names.iter().map(|name| numbered(name).map_or(*name, |(_, rest)| rest));
    let subject = words.find(|words| !words.is_empty()).unwrap_or_default();
    let title = match number {
        Some(number) if subject.is_empty() => format!("ADR {number}"),
        Some(number) => format!("ADR {number}: {subject}"),
        None => subject.to_owned(),
    };
    record.insert("title".to_owned(), title.into());
    record.insert("category".to_owned(), "adr".into());
    if let Some(number) = number
        && fields::text(record, "id").is_none()
    {
        record.insert("id".to_owned(), id(number).into());
    }
    if fields::text(record, "date").is_none()
        && let Some(date) = labelled(body, &DATE)
    {
        record.insert("date".to_owned(), date.lines().next().unwrap_or_default().into());
    }

    let (status, text) = match fields::text(record, "status") {
        // A reader has to know that it is only proposed.
        Some(status) => (status.clone(), format!("Status: {status}\n\n{}", body.trim())),
        None => (labelled(body, &STATUS).unwrap_or_default(), body.to_owned()),
    };
    // A template leaves "none" or a dash there.
    if let Some(named) =
        fields::list(record, "superseded_by").into_iter().find(|named| named.contains(char::is_numeric))
    {
        let successor = successor(&format!("superseded by {named}")).unwrap_or(named);
        record.insert("superseded_by".to_owned(), successor.into());
        return (text, State::Archived);
    }
    let Some(word) = retirement(&status) else { return (text, State::Active) };
    match successor(&status) {
        Some(successor) => record.insert("superseded_by".to_owned(), successor.into()),
        None => record.insert("archived_reason".to_owned(), word.replace("superc", "supers").into()),
    };
    (text, State::Archived)
}
