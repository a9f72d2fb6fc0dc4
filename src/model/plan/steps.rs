//! A plan's steps: the list items that start with a checkbox, as the Markdown parser finds them.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::model::plan::wording;
use crate::model::text::BOM;

/// Where bytes that are not UTF-8 go, so that two different ones stay different.
const PRIVATE_USE: u32 = 0xF_0000;

/// Any one mark but a digit, since `[1]` is a citation. A formatter may have escaped it or its brackets.
static CHECKBOX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\[ ?\\?([^\]0-9\n]?)\u{fe0f}? ?\\?\])(?:[ \t\n]|$)").expect("a valid pattern"));

/// A word for how far a step is, in any case.
static STATUS: LazyLock<Regex> = LazyLock::new(|| {
    let words = "wip|to.?do|tbd|doing|in.progress|started|ongoing|partial|pending|waiting|blocked|on.hold|deferred|\
                 later|skip|skipped|cancell?ed|failed|n/a|done";
    Regex::new(&format!(r"^(\[ ?(?i:{words}) ?\\?\])(?:[ \t\n]|$)")).expect("a valid pattern")
});

/// A word in capitals, or a few signs. It may also be a label such as `[API]`, so it is a mark only among steps.
static POSSIBLE_MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(\[(?:\p{Lu}{2,12}|(?:[xX]|[^\p{L}\p{N}\[\]\n]){2,4})\\?\])(?:[ \t\n]|$)").expect("a valid pattern")
});

pub struct Step {
    /// Its first paragraph as it is written, on one line.
    pub words: String,
    pub is_ticked: bool,
}

/// Positions are in the text that [`readable`] gives.
pub struct Checkbox {
    /// With its brackets.
    pub place: Range<usize>,
    words_end: usize,
    is_ticked: bool,
}

impl Checkbox {
    fn words<'a>(&self, source: &'a str) -> &'a str {
        &source[self.place.end..self.words_end]
    }
}

/// The text for the parser, whatever line ends and kinds of space an editor saved it with.
pub fn readable(text: &[u8]) -> String {
    let mut source = String::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        source.push_str(chunk.valid());
        source.extend(chunk.invalid().iter().filter_map(|&byte| char::from_u32(PRIVATE_USE + u32::from(byte))));
    }
    source
        .trim_start_matches(BOM)
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(['\u{a0}', '\u{2007}', '\u{202f}'], " ")
}

pub fn parser(source: &str) -> Parser<'_> {
    Parser::new_ext(source, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

fn is_inline(event: &Event<'_>) -> bool {
    let tag = match event {
        Event::Start(tag) => tag.to_end(),
        Event::End(tag) => *tag,
        Event::Rule => return false,
        _ => return true,
    };
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
}

/// What the items of one list start with.
#[derive(Default)]
struct Marks {
    certain: Vec<Checkbox>,
    possible: Vec<Checkbox>,
}

/// The parser's own task lists know only `[ ]` and `[x]`, so the mark is read here.
pub fn checkboxes(source: &str) -> Vec<Checkbox> {
    let mut found = Vec::new();
    let mut open_lists: Vec<Marks> = Vec::new();
    let mut events = parser(source).into_offset_iter().peekable();
    while let Some((event, _)) = events.next() {
        match event {
            Event::Start(Tag::List(_)) => open_lists.push(Marks::default()),
            Event::End(TagEnd::List(_)) => {
                if let Some(marks) = open_lists.pop()
                    && !marks.certain.is_empty()
                {
                    found.extend(marks.certain);
                    found.extend(marks.possible);
                }
            }
            _ => {}
        }
        let (Event::Start(Tag::Item), Some(marks)) = (event, open_lists.last_mut()) else { continue };
        // A line of dashes right under a step makes a heading of it.
        events.next_if(|(event, _)| matches!(event, Event::Start(Tag::Paragraph | Tag::Heading { .. })));
        let Some((first, mut text)) = events.next_if(|(event, _)| is_inline(event)) else { continue };
        while let Some((_, range)) = events.next_if(|(event, _)| is_inline(event)) {
            text.end = text.end.max(range.end);
        }
        let item = &source[text.clone()];
        let checkbox = |mark: &str, is_ticked| Checkbox {
            place: text.start..text.start + mark.len(),
            words_end: text.end,
            is_ticked,
        };
        if let Some(parts) = CHECKBOX.captures(item) {
            marks.certain.push(checkbox(&parts[1], parts[2].eq_ignore_ascii_case("x")));
        } else if matches!(first, Event::Start(Tag::Link { .. })) {
            continue;
        } else if let Some(parts) = STATUS.captures(item) {
            marks.certain.push(checkbox(&parts[1], false));
        } else if let Some(parts) = POSSIBLE_MARK.captures(item) {
            marks.possible.push(checkbox(&parts[1], false));
        }
    }
    found.sort_by_key(|checkbox| checkbox.place.start);
    found
}

pub fn steps(text: &[u8]) -> Vec<Step> {
    let source = readable(text);
    let step = |checkbox: &Checkbox| Step {
        words: checkbox.words(&source).split_whitespace().collect::<Vec<_>>().join(" "),
        is_ticked: checkbox.is_ticked,
    };
    checkboxes(&source).iter().map(step).collect()
}

/// `text`, with each step ticked that is ticked in `current`, so that swapping the text loses no progress.
pub fn keep_ticks(text: &[u8], current: &[u8]) -> Vec<u8> {
    let mut progress: Vec<_> = steps(current).iter().map(|step| (wording::of(&step.words), step.is_ticked)).collect();
    let source = readable(text);
    // `readable` moves bytes but keeps every bracket, so the nth of the one is the nth of the other.
    let brackets: Vec<(usize, usize)> =
        memchr::memchr2_iter(b'[', b']', source.as_bytes()).zip(memchr::memchr2_iter(b'[', b']', text)).collect();
    let in_text = |bracket: usize| brackets[brackets.partition_point(|(place, _)| *place < bracket)].1;

    let mut ticked = Vec::with_capacity(text.len());
    let mut copied = 0;
    for (checkbox, step) in checkboxes(&source).iter().zip(steps(text)) {
        let words = wording::of(&step.words);
        let Some(position) = progress.iter().position(|(other, _)| *other == words) else { continue };
        let (_, was_ticked) = progress.remove(position);
        if was_ticked && !step.is_ticked {
            ticked.extend_from_slice(&text[copied..=in_text(checkbox.place.start)]);
            ticked.push(b'x');
            copied = in_text(checkbox.place.end - 1);
        }
    }
    ticked.extend_from_slice(&text[copied..]);
    ticked
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let show = |step: &Step| format!("{}{}", if step.is_ticked { "+" } else { "-" }, step.words);
        steps(text.as_bytes()).iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn any_other_mark_is_an_unfinished_step() {
        assert_eq!(read("- [x] a\n- [~] b\n- [-] c\n- [] d\n- [→] e\n1. [X] f\n- \\[\\*] g\n"), "+a -b -c -d -e +f -g");
        assert_eq!(read("- [x](url)\n- [1] A source\n- [API] a\n- `[ ]` b\n\n[ ] c\n"), "");
    }

    #[test]
    fn a_longer_mark_is_a_step_unless_it_is_a_link_or_a_label() {
        assert_eq!(read("- [x] a\n- [WIP] b\n  - [in progress] c\n- [REVIEW] d\n- [??] e\n"), "+a -b -c -d -e");
        assert_eq!(read("- [wip] a\n"), "-a");
        assert_eq!(read("- [x] a\n- [docs] b\n- [WIP](url) c\n- [RFC] d\n- [12] e\n\n[RFC]: url\n"), "+a");
        assert_eq!(read("- [x] a\n\nNotes\n\n- [API] b\n"), "+a");
    }

    #[test]
    fn examples_are_no_steps_and_hide_none() {
        assert_eq!(read("- [x] a\n- ```\n  - [ ] example\n  ```\n- [ ] b\n"), "+a -b");
        assert_eq!(read("~~~\n- [ ] example\n```\n~~~\n- [ ] a\n"), "-a");
        assert_eq!(read("````\n```\n- [ ] example\n```\n````\n\n<!--\n- [ ] old\n-->\n\n    - [ ] code\n"), "");
    }

    #[test]
    fn steps_are_found_in_any_layout() {
        assert_eq!(read("-\u{a0}[x]\u{a0}a\r- [ ] b\r  goes on\r  - [ ] `c`\r\r> - [x] d"), "+a -b goes on -`c` +d");
        assert_eq!(read("- [x] a\n\n[x]: https://example.com\n"), "+a");
    }

    #[test]
    fn ticks_follow_their_step() {
        let ticked = keep_ticks(b"- [ ] new\n- [ ] test\n- [ ] test\n", b"- [x] test\n- [ ] test\n- [x] gone\n");
        assert_eq!(ticked, b"- [ ] new\n- [x] test\n- [ ] test\n");
        let ticked = keep_ticks(b"caf\xe9 [a]\r\n\r\n* [~] *one* two\r\n", b"- [x] _one_\n      two\n");
        assert_eq!(ticked, b"caf\xe9 [a]\r\n\r\n* [x] *one* two\r\n");
    }
}
