//! One Markdown file: which kind of note it is, and what it is about.
//!
//! A decision record, a file in which a tool keeps one memory, and a file that an index lists are one memory each. Any
//! other has a memory for each heading.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::text::{MAX_TEXT_CHARS, squash};
use crate::store::backlog::task_list::loose_fields;
use crate::store::format::yaml;
use crate::store::memory::import::dates::Place;
use crate::store::memory::import::index::{Listing, take_listed_files};
use crate::store::memory::import::sections::{Heading, names_a_subject, top_heading};
use crate::store::memory::import::source::{Format, Reading, State, front_matter, read_text};
use crate::store::memory::import::{decision_records, entries, sections};

const SENTENCE_WORDS: usize = 3;
const CLAUDE_CODE_TYPES: [&str; 4] = ["user", "feedback", "project", "reference"];
const ARCHIVE_FOLDERS: [&str; 3] = ["retired", "archive", "archived"];

struct Note<'a> {
    file: &'a Path,
    /// Its front matter.
    head: Fields,
    body: &'a str,
    /// How many lines come before the body.
    head_lines: usize,
    headings: Vec<Heading>,
    listing: Option<Listing<'a>>,
    /// Whether the files that it lists come with it.
    is_index: bool,
}

pub(super) fn read_index(reading: &mut Reading, file: &Path, text: &str) {
    read(reading, Note { is_index: true, ..Note::of(file, text) }, text);
}

/// One that cannot be read hides no other.
pub(super) fn read_file(reading: &mut Reading, file: &Path, listing: Option<Listing<'_>>) {
    reading.note_read(file);
    match read_text(file) {
        Ok(text) => read(reading, Note { listing, ..Note::of(file, &text) }, &text),
        Err(error) => reading.warn_of_unreadable(file, &error),
    }
}

pub(super) fn is_personal(file: &Path) -> bool {
    read_text(file).is_ok_and(|text| Note::of(file, &text).claude_code_type().as_deref() == Some("user"))
}

fn read(reading: &mut Reading, note: Note<'_>, text: &str) {
    let name = note.name().to_lowercase();
    let is_among_records = decision_records::is_among_records(note.file) && note.file != reading.start;
    let is_record = decision_records::is_record(note.file, &note.head, note.body, &note.headings);
    let is_template = name.trim_matches(|mark: char| !mark.is_alphabetic()).trim_start_matches("adr ") == "template";
    if entries::is_that_format(text) {
        entries::read(reading, note.file, text);
    } else if is_template && (is_record || is_among_records) {
        reading.warn(note.file, "left out, because it is a template");
    } else if is_record {
        note.add_record(reading);
    } else if is_among_records && ["readme", "index"].contains(&name.as_str()) {
        reading.warn(note.file, "left out, because it is the index of the records");
    } else if let Some(format) = note.format_of_one_memory() {
        note.add_whole(reading, format);
    } else {
        note.add_sections(reading);
    }
}

impl<'a> Note<'a> {
    fn of(file: &'a Path, text: &'a str) -> Self {
        let mut head = Fields::new();
        let mut body = text;
        if let Some((written, rest)) = front_matter(text) {
            // Other tools write these by hand, and not always as valid YAML.
            head = yaml::read_fields(written.as_bytes()).unwrap_or_else(|_| loose_fields(written));
            // Text between two rules is no front matter.
            if !head.is_empty() {
                body = rest;
            }
        }
        let head_lines = text[..text.len() - body.len()].matches('\n').count();
        // In plain text, a `#` is as likely a shell's comment.
        let is_plain = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
        let headings =
            if is_plain && body.chars().count() <= MAX_TEXT_CHARS { Vec::new() } else { sections::headings(body) };
        Self { file, head, body, head_lines, headings, listing: None, is_index: false }
    }

    /// Its file's name, as words.
    fn name(&self) -> String {
        as_words(&self.file.file_stem().unwrap_or_default().to_string_lossy())
    }

    fn lies_in(&self, names: &[&str]) -> bool {
        let folder = self.file.parent().and_then(Path::file_name).unwrap_or_default();
        names.iter().any(|name| folder.eq_ignore_ascii_case(name))
    }

    fn state(&self) -> State {
        if self.lies_in(&ARCHIVE_FOLDERS) { State::Archived } else { State::Active }
    }

    /// Earlier versions of Claude Code have it at the top.
    fn claude_code_type(&self) -> Option<String> {
        let metadata = fields::get(&self.head, "metadata").and_then(|value| value.as_object());
        let written = metadata.and_then(|keys| fields::text(keys, "type")).or_else(|| fields::text(&self.head, "type"));
        Some(written?.to_lowercase()).filter(|kind| CLAUDE_CODE_TYPES.contains(&kind.as_str()))
    }

    fn format_of_one_memory(&self) -> Option<Format> {
        let has = |key| fields::text(&self.head, key).is_some();
        let kind = self.claude_code_type();
        if kind.as_deref() == Some("user") {
            Some(Format::ClaudeCode)
        } else if self.body.chars().count() > MAX_TEXT_CHARS {
            None
        } else if kind.is_some() && (has("name") || has("description")) {
            Some(Format::ClaudeCode)
        } else if has("id") && self.lies_in(&["active", "retired"]) {
            Some(Format::MemoryPlugin)
        } else {
            self.listing.is_some().then_some(Format::Notes)
        }
    }

    /// What the whole file is about. A short heading such as "Deploy" gets the file's name, if that says more.
    fn subject(&self) -> Option<String> {
        let top = top_heading(&self.headings).map(|top| top.text.clone());
        let name = self.name();
        let given = [fields::text(&self.head, "title"), self.listing.map(|listing| listing.label.to_owned())];
        if let Some(title) = given.into_iter().flatten().find(|title| names_a_subject(title)) {
            return Some(title);
        }
        if let Some(top) = top.filter(|top| names_a_subject(top)) {
            let says_the_same = squash(&top).contains(&squash(&name))
                || top.split_whitespace().any(|word| squash(&name).contains(&squash(word)));
            let is_enough = top.contains(' ') || says_the_same || !names_a_subject(&name);
            return Some(if is_enough { top } else { format!("{name}: {top}") });
        }
        let slug = fields::text(&self.head, "name").map_or(name, |slug| as_words(&slug));
        names_a_subject(&slug).then_some(slug)
    }

    /// The subfolders that it lies in come first, since `api/deploy.md` is not about `web/deploy.md`.
    fn title_path(&self, reading: &Reading) -> Vec<String> {
        let below = self.file.parent().and_then(|folder| folder.strip_prefix(&reading.folder).ok());
        let mut path: Vec<String> = below.into_iter().flatten().map(|name| as_words(&name.to_string_lossy())).collect();
        path.retain(|name| names_a_subject(name) && !ARCHIVE_FOLDERS.contains(&name.to_lowercase().as_str()));
        path.retain(|name| !name.eq_ignore_ascii_case("active"));
        path.extend(self.subject());
        path.dedup_by(|inner, outer| inner.eq_ignore_ascii_case(outer));
        path
    }

    /// After what its front matter and its index say of it.
    fn introduced(&self, body: &str) -> String {
        let remark = self.listing.map(|listing| listing.remark.to_owned());
        let mut text = body.trim().to_owned();
        for lead in [fields::text(&self.head, "description"), remark].into_iter().flatten() {
            if !text.contains(&lead) {
                text = format!("{lead}\n\n{text}");
            }
        }
        text
    }

    fn add_record(&self, reading: &mut Reading) {
        let top = self.headings.first().filter(|first| names_a_subject(&first.text));
        let body = match top {
            Some(top) => [&self.body[..top.place.start], &self.body[top.place.end..]].concat(),
            None => self.body.to_owned(),
        };
        let given = fields::text(&self.head, "title");
        let name = self.name();
        let names = [given.as_deref(), top.map(|top| top.text.as_str()), Some(&name)];
        let mut record = self.head.clone();
        let (text, state) = decision_records::read(&mut record, &Vec::from_iter(names.into_iter().flatten()), &body);
        let state = if state == State::Active { self.state() } else { state };
        reading.add(Format::DecisionRecord, Place::whole(self.file), &record, &self.introduced(&text), state);
    }

    fn add_whole(&self, reading: &mut Reading, format: Format) {
        let mut record = self.head.clone();
        let mut title = self.title_path(reading).join(": ");
        let kind = self.claude_code_type();
        if let Some(kind) = &kind
            && self.listing.is_none()
            && let Some((first, rest)) = title.split_once(' ')
            && first.eq_ignore_ascii_case(kind)
        {
            title = as_words(rest);
        }
        if !title.is_empty() && format != Format::MemoryPlugin {
            record.insert("title".to_owned(), title.into());
        }
        if kind.as_deref() == Some("feedback") {
            record.insert("correction".to_owned(), true.into());
        }
        let text = self.introduced(self.body);
        if let Some(memory) = reading.add(format, Place::whole(self.file), &record, &text, self.state()) {
            memory.is_personal = kind.as_deref() == Some("user");
        }
    }

    fn add_sections(&self, reading: &mut Reading) {
        let path = self.title_path(reading);
        let line_ends: Vec<usize> = self.body.match_indices('\n').map(|(place, _)| place).collect();
        let line_at = |byte: usize| self.head_lines + line_ends.partition_point(|end| *end < byte);
        let lines_of = |place: &Range<usize>| line_at(place.start)..line_at(place.end.max(1) - 1) + 1;
        let sections = sections::split(self.body, &self.headings, !path.is_empty());
        for (position, section) in sections.iter().enumerate() {
            let written: String = section.places.iter().map(|place| &self.body[place.clone()]).collect();
            let mut text =
                if self.is_index { take_listed_files(reading, self.file, &written) } else { written.clone() };
            let mut record = self.head.clone();
            let top = top_heading(&self.headings).map(|top| &top.text);
            let heading = section.headings.last().or(top).map_or("", String::as_str);
            if position == 0 {
                text = self.introduced(&text);
            } else {
                record.retain(|key, _| !["id", "name"].iter().any(|taken| fields::same_key(key, taken)));
            }
            if !text.contains(char::is_alphanumeric) {
                if section.has_subsections || written.contains(char::is_alphanumeric) {
                    continue;
                }
                // A heading with nothing under it may be the whole note.
                if heading.split_whitespace().count() < SENTENCE_WORDS {
                    let what = if heading.is_empty() { "it".to_owned() } else { format!("\"{heading}\"") };
                    reading.warn(self.file, &format!("{what} has no text, and was left out"));
                    continue;
                }
                heading.clone_into(&mut text);
            }

            let mut place = Place::whole(self.file);
            if sections.len() > 1 {
                place.lines = section.places.iter().map(lines_of).collect();
            }
            if position > 0 && decision_records::is_record_within(heading, &text) {
                let (text, state) = decision_records::read(&mut record, &[heading], &text);
                reading.add(Format::DecisionRecord, place, &record, &text, state);
                continue;
            }
            let mut title: Vec<&str> = path.iter().chain(&section.headings).map(String::as_str).collect();
            title.dedup_by(|inner, outer| inner.eq_ignore_ascii_case(outer));
            let title = if title.is_empty() { heading.to_owned() } else { title.join(": ") };
            record.insert("title".to_owned(), title.into());
            reading.add(Format::Notes, place, &record, &text, self.state());
        }
    }
}

/// `code_style`, `code-style` and `codeStyle` are all "Code style". A date keeps its dashes.
fn as_words(name: &str) -> String {
    static JOINT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[-_ ]+|\p{Ll}{2}\p{Lu}\p{Ll}").expect("it is valid"));
    let words = JOINT.replace_all(name, |joint: &regex::Captures<'_>| match joint[0].find(char::is_uppercase) {
        Some(capital) if name.starts_with(char::is_lowercase) => {
            format!("{} {}", &joint[0][..capital], joint[0][capital..].to_lowercase())
        }
        _ if joint[0].contains(char::is_alphanumeric) => joint[0].to_owned(),
        _ => " ".to_owned(),
    });
    let mut letters = words.trim().chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
