//! Free-form Markdown: a memory for each heading, and for each sibling file that a list links to.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use crate::error::Result;
use crate::model::fields::Fields;
use crate::store::memory::import::{Source, front_matter};

const SENTENCE_WORDS: usize = 4;

struct Heading {
    level: HeadingLevel,
    text: String,
    start: usize,
    end: usize,
}

fn headings(text: &str) -> Vec<Heading> {
    let (mut headings, mut is_inside): (Vec<Heading>, _) = (Vec::new(), false);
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

/// The label with the remark after it, and the target, of a list item that starts with a link to a Markdown file.
fn listed_file(line: &str) -> Option<((&str, &str), &str)> {
    let (label, rest) =
        line.trim_start().strip_prefix(['-', '*', '+'])?.trim_start().strip_prefix('[')?.split_once("](")?;
    let (target, remark) = rest.split_once(')')?;
    let (target, label) =
        (target.trim_matches(['<', '>']), (label, remark.trim_start_matches([' ', '-', '–', '—', ':']).trim_end()));
    (target.to_lowercase().ends_with(".md") && !target.contains("://")).then_some((label, target))
}

/// A link must not bring in a file from outside the folder that was named.
fn sibling(index: &Path, target: &str) -> Option<PathBuf> {
    let index = index.canonicalize().ok()?;
    let file = index.parent()?.join(target.replace("%20", " ")).canonicalize().ok()?;
    (file.starts_with(index.parent()?) && file.is_file() && file != index).then_some(file)
}

pub fn read(source: &mut Source, path: &Path, text: &str) -> Result<()> {
    if front_matter(text).is_some() {
        return source.add_file(path, None, false);
    }
    let headings = headings(text);
    let ends = headings.iter().map(|heading| heading.start).chain([text.len()]);
    let mut above: Vec<&Heading> = Vec::new();
    for (heading, end) in [None].into_iter().chain(headings.iter().map(Some)).zip(ends) {
        if let Some(heading) = heading {
            above.retain(|own| own.level < heading.level && own.level > HeadingLevel::H1);
            above.push(heading);
        }
        let mut body = String::new();
        for line in text[heading.map_or(0, |heading| heading.end)..end].lines() {
            match listed_file(line).map(|(label, target)| (label, target, sibling(path, target))) {
                Some((_, target, Some(file)))
                    if source.found_in.as_ref().is_some_and(|store| !store.may_name(path, &file)) =>
                {
                    source.warnings.push(format!("{target} may be private, so only its line was taken"));
                    body.extend([line, "\n"]);
                }
                Some((label, _, Some(file))) => source.add_file(&file, Some(label), false)?,
                unread => {
                    source.warnings.extend(
                        unread.map(|(_, target, _)| {
                            format!("{target} is not a file beside it, so only its line was taken")
                        }),
                    );
                    body.extend([line, "\n"]);
                }
            }
        }
        // A heading with nothing under it, not even a deeper one, may be the whole note.
        let next = headings.iter().find(|next| next.start == end);
        let is_bare =
            |own: &&Heading| text[own.end..end].trim().is_empty() && next.is_none_or(|next| next.level <= own.level);
        if let Some(bare) = heading.filter(is_bare) {
            match bare.text.split_whitespace().count() {
                SENTENCE_WORDS.. => body.clone_from(&bare.text),
                _ => source.warnings.push(format!("\"{}\" has no text, and was left out", bare.text)),
            }
        }
        if body.contains(char::is_alphanumeric) {
            let title: Vec<&str> = above.iter().map(|heading| heading.text.as_str()).collect();
            source.add(&Fields::from_iter([("title".to_owned(), title.join(": ").into())]), &body, false);
        }
    }
    Ok(())
}
