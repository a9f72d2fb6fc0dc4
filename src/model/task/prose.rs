//! The outline of a plan or a brief: its blocks, and which of them stand under a heading or a label.
//!
//! It goes by lines, because people and models write looser than Markdown allows. To a Markdown parser, a label right
//! after a list is more of the last item.

use crate::model::text::pattern;
use std::sync::LazyLock;

use regex::Regex;

/// A shorter line was ended on purpose, not wrapped.
const WRAPPED_WIDTH: usize = 60;

static MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[-*+•–]|\(?[0-9]{1,3}[.)]|\(?[a-z]\))\s+"));
static LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:\*\*[^*]+\*\*:?$|[*_]*\p{Lu}[\w' -]{0,30}[*_]*:(?:[*_\s]|$))"));

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Heading { level: usize },
    Paragraph,
    Item,
    Code { language: String },
}

#[derive(Debug)]
pub struct Block {
    pub kind: Kind,
    /// Without its bullet, hashes or fences.
    pub text: String,
    indent: usize,
    follows_a_gap: bool,
}

impl Block {
    /// Whether it only announces what follows, as `Files:` and `**Files**` do.
    pub fn is_title(&self) -> bool {
        match self.kind {
            Kind::Heading { .. } => true,
            Kind::Code { .. } => false,
            Kind::Paragraph | Kind::Item => {
                let bold = self.text.strip_prefix("**").and_then(|text| text.strip_suffix("**"));
                self.text.trim_end_matches(['*', '_']).ends_with(':') || bold.is_some_and(|text| !text.contains('*'))
            }
        }
    }

    fn is_continued_by(&self, line: &str, indent: usize) -> bool {
        match self.kind {
            Kind::Item if indent > self.indent => !self.is_title(),
            Kind::Item | Kind::Paragraph => {
                let is_cut_off = self.text.len() >= WRAPPED_WIDTH && !self.text.ends_with(['.', '!', '?', '|']);
                is_cut_off && !self.is_title() && !starts_with_label(line)
            }
            Kind::Heading { .. } | Kind::Code { .. } => false,
        }
    }
}

fn starts_with_label(text: &str) -> bool {
    LABEL.is_match(text)
}

pub fn blocks(text: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut follows_a_gap = false;
    let mut lines = text.lines();
    while let Some(whole_line) = lines.next() {
        let indent = whole_line.len() - whole_line.trim_start().len();
        let line = whole_line.trim_start_matches(['>', ' ']).trim();
        if line.chars().all(|mark| "-=*_".contains(mark)) {
            if line.starts_with(['-', '='])
                && !follows_a_gap
                && let Some(last) = blocks.last_mut()
                && last.kind == Kind::Paragraph
            {
                last.kind = Kind::Heading { level: if line.starts_with('=') { 1 } else { 2 } };
            }
            follows_a_gap = true;
            continue;
        }
        let after_hashes = line.trim_start_matches('#');
        let (kind, text) = if let Some((fence, language)) = opening_fence(line) {
            let code: Vec<&str> = lines.by_ref().take_while(|line| !line.trim_start().starts_with(fence)).collect();
            (Kind::Code { language: language.to_lowercase() }, code.join("\n"))
        } else if after_hashes.starts_with(' ') {
            (Kind::Heading { level: line.len() - after_hashes.len() }, after_hashes.trim().to_owned())
        } else if let Some(marker) = MARKER.find(line) {
            (Kind::Item, line[marker.end()..].to_owned())
        } else if ["[ ] ", "[x] ", "[X] "].iter().any(|checkbox| line.starts_with(checkbox)) {
            (Kind::Item, line.to_owned())
        } else if !follows_a_gap
            && let Some(last) = blocks.last_mut()
            && last.is_continued_by(line, indent)
        {
            last.text.push(' ');
            last.text.push_str(line);
            continue;
        } else {
            (Kind::Paragraph, line.to_owned())
        };
        blocks.push(Block { kind, text, indent, follows_a_gap });
        follows_a_gap = false;
    }
    blocks
}

/// The fence, and the language after it.
fn opening_fence(line: &str) -> Option<(&str, &str)> {
    let language = line.trim_start_matches(['`', '~']);
    let fence = &line[..line.len() - language.len()];
    if fence.len() < 3 || language.contains('`') {
        return None;
    }
    Some((fence, language.split_whitespace().next().unwrap_or_default()))
}

/// The blocks that belong to the one at `position`, taken as a heading or a label.
pub fn under(blocks: &[Block], position: usize) -> &[Block] {
    let title = &blocks[position];
    let following = &blocks[position + 1..];
    let mut has_list = false;
    for (count, block) in following.iter().enumerate() {
        let belongs = match (&title.kind, &block.kind) {
            (Kind::Heading { level }, Kind::Heading { level: next }) => next > level,
            (Kind::Heading { .. }, _) => true,
            (_, Kind::Heading { .. }) | (Kind::Code { .. }, _) => false,
            (Kind::Item, _) => block.indent > title.indent,
            (Kind::Paragraph, Kind::Paragraph) => {
                let is_next_line = count == 0 || !(has_list || block.follows_a_gap);
                block.indent > title.indent || (is_next_line && !starts_with_label(&block.text))
            }
            (Kind::Paragraph, _) => true,
        };
        if !belongs {
            return &following[..count];
        }
        has_list |= block.kind == Kind::Item;
    }
    following
}
