//! Free-form Markdown: a memory for each heading, and for each sibling file that a list links to.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use crate::error::Result;
use crate::model::fields::Fields;
use crate::store::memory::import::source::{Listing, Section, Source, front_matter};

const SENTENCE_WORDS: usize = 4;

struct Heading {
    level: HeadingLevel,
    text: String,
    start: usize,
    end: usize,
}

fn headings(text: &str) -> Vec<Heading> {
    let mut headings: Vec<Heading> = Vec::new();
    let mut is_inside = false;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match (event, headings.last_mut()) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                headings.push(Heading { level, text: String::new(), start: range.start, end: range.end });
                is_inside = true;
            }
            (Event::End(TagEnd::Heading(_)), _) => is_inside = false,
            (Event::Text(words) | Event::Code(words), Some(last)) if is_inside => last.text.push_str(&words),
            _ => {}
        }
    }
    headings
}

/// A list item that starts with a link to a Markdown file, and that link's target.
fn listed_file(line: &str) -> Option<(Listing<'_>, &str)> {
    let item = line.trim_start().strip_prefix(['-', '*', '+'])?.trim_start();
    let (label, rest) = item.strip_prefix('[')?.split_once("](")?;
    let (target, remark) = rest.split_once(')')?;
    let target = target.trim_matches(['<', '>']);
    if !target.to_lowercase().ends_with(".md") || target.contains("://") {
        return None;
    }
    let remark = remark.trim_start_matches([' ', '-', '–', '—', ':']).trim_end();
    Some((Listing { label, remark }, target))
}

/// A link must not bring in a file from outside the folder that was named.
fn sibling(index: &Path, target: &str) -> Option<PathBuf> {
    let index = index.canonicalize().ok()?;
    let file = index.parent()?.join(target.replace("%20", " ")).canonicalize().ok()?;
    if file.starts_with(index.parent()?) && file.is_file() && file != index { Some(file) } else { None }
}

pub(super) fn read(source: &mut Source, path: &Path, text: &str) -> Result<()> {
    if front_matter(text).is_some() {
        return source.add_file(path, None, Section::Active);
    }
    let headings = headings(text);
    let preamble = &text[..headings.first().map_or(text.len(), |first| first.start)];
    let body = take_listed_files(source, path, preamble)?;
    add_note(source, &[], &body);
    let mut above: Vec<&Heading> = Vec::new();
    for (position, heading) in headings.iter().enumerate() {
        above.retain(|outer| outer.level < heading.level && outer.level > HeadingLevel::H1);
        above.push(heading);
        let next = headings.get(position + 1);
        let below = &text[heading.end..next.map_or(text.len(), |next| next.start)];
        // A heading with nothing under it, not even a deeper one, may be the whole note.
        let is_bare = below.trim().is_empty() && next.is_none_or(|next| next.level <= heading.level);
        if !is_bare {
            let body = take_listed_files(source, path, below)?;
            add_note(source, &above, &body);
        } else if heading.text.split_whitespace().count() >= SENTENCE_WORDS {
            add_note(source, &above, &heading.text);
        } else {
            source.warnings.push(format!("\"{}\" has no text, and was left out", heading.text));
        }
    }
    Ok(())
}

/// Adds the files that the text links to, and gives its other lines.
fn take_listed_files(source: &mut Source, index: &Path, text: &str) -> Result<String> {
    let mut body = String::new();
    for line in text.lines() {
        if let Some((listing, target)) = listed_file(line) {
            match sibling(index, target) {
                Some(file) if source.may_follow(index, &file) => {
                    source.add_file(&file, Some(listing), Section::Active)?;
                    continue;
                }
                Some(_) => source.warnings.push(format!("{target} may be private, so only its line was taken")),
                None => source.warnings.push(format!("{target} is not a file beside it, so only its line was taken")),
            }
        }
        body.push_str(line);
        body.push('\n');
    }
    Ok(body)
}

fn add_note(source: &mut Source, headings: &[&Heading], body: &str) {
    if body.contains(char::is_alphanumeric) {
        let title: Vec<&str> = headings.iter().map(|heading| heading.text.as_str()).collect();
        source.add(&Fields::from_iter([("title".to_owned(), title.join(": ").into())]), body, Section::Active);
    }
}
