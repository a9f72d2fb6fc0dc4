//! What a plan says, apart from how it is laid out. An approval covers this.
//!
//! Words, code and nesting count. Blank lines, list markers, padding, escapes, wrapping and ticks do not, because
//! formatters and editors change them unasked.

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use crate::model::plan::code;
use crate::model::plan::steps::{checkboxes, parser, readable};

#[derive(Debug, PartialEq, Eq)]
enum Part {
    Word(String),
    Code(String),
    Start(TagEnd),
    End(TagEnd),
    Rule,
    /// Of a list that does not start at 1.
    FirstNumber(u64),
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Wording {
    parts: Vec<Part>,
    /// Letters and digits that the parser passes over and an agent still reads, such as an unused link definition.
    unrendered: String,
}

pub fn same_wording(left: &[u8], right: &[u8]) -> bool {
    // A formatter saves UTF-8, with one and the same mark for every byte that it could not read.
    let was_resaved = str::from_utf8(left).is_ok() || str::from_utf8(right).is_ok();
    let read = |text| if was_resaved { readable(String::from_utf8_lossy(text).as_bytes()) } else { readable(text) };
    left == right || of(&read(left)) == of(&read(right))
}

pub fn of(source: &str) -> Wording {
    let mut wording = Wording::default();
    wording.read(source, false);
    wording
}

fn unticked(source: &str) -> String {
    let mut plain = String::with_capacity(source.len());
    let mut copied = 0;
    for checkbox in checkboxes(source) {
        plain.push_str(&source[copied..checkbox.place.start]);
        plain.push_str("[ ]");
        copied = checkbox.place.end;
    }
    plain + &source[copied..]
}

impl Wording {
    fn read(&mut self, source: &str, is_example: bool) {
        let source = &unticked(source);
        let mut text = String::new();
        let mut language = String::new();
        let mut read_to = 0;
        for (event, range) in parser(source).into_offset_iter() {
            let ends_at = match event {
                Event::Text(_) | Event::Code(_) | Event::Html(_) | Event::InlineHtml(_) => Some(range.end),
                // An item's number is layout.
                Event::Start(Tag::Item) => {
                    let is_number = |mark: char| mark.is_ascii_digit() || mark.is_whitespace();
                    Some(range.end - source[range.clone()].trim_start_matches(is_number).len())
                }
                _ => None,
            };
            if let Some(end) = ends_at {
                self.pass_over(&source[read_to..range.start.max(read_to)]);
                read_to = read_to.max(end);
            }
            match event {
                Event::Text(more) | Event::Html(more) | Event::InlineHtml(more) => text.push_str(&more),
                Event::Code(code) => self.push(&mut text, Part::Code(code.into_string())),
                Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => text.push('*'),
                Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => text.push_str("**"),
                Event::Rule => self.push(&mut text, Part::Rule),
                Event::Start(Tag::List(Some(number @ 2..))) => self.push(&mut text, Part::FirstNumber(number)),
                Event::Start(Tag::Paragraph | Tag::List(_) | Tag::HtmlBlock)
                | Event::End(TagEnd::Paragraph | TagEnd::List(_) | TagEnd::HtmlBlock) => text.push(' '),
                Event::Start(tag) => {
                    self.push(&mut text, Part::Start(tag.to_end()));
                    match tag {
                        Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                            language = info.split_whitespace().next().unwrap_or_default().to_lowercase();
                        }
                        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                            self.parts.push(Part::Code(dest_url.into_string()));
                        }
                        _ => {}
                    }
                }
                Event::End(TagEnd::CodeBlock) => {
                    let block = std::mem::take(&mut text);
                    let language = std::mem::take(&mut language);
                    if matches!(language.as_str(), "md" | "markdown") && !is_example {
                        self.read(&block, true);
                    } else {
                        self.parts.extend(code::tokens(&language, &block).into_iter().map(Part::Code));
                    }
                    self.parts.push(Part::End(TagEnd::CodeBlock));
                }
                Event::End(tag) => self.push(&mut text, Part::End(tag)),
                _ => text.push(' '),
            }
        }
        self.take_words(&mut text);
        self.pass_over(&source[read_to..]);
    }

    fn pass_over(&mut self, skipped: &str) {
        self.unrendered.extend(skipped.chars().filter(|character| character.is_alphanumeric()));
    }

    /// Prettier swaps `*` and `_` also where it only takes them for emphasis, as in `*.ts and 5 * 60`.
    fn take_words(&mut self, text: &mut String) {
        self.parts.extend(text.split_whitespace().map(|word| Part::Word(word.replace('_', "*"))));
        text.clear();
    }

    /// Adds the text that has gathered, and then the part that ends it.
    fn push(&mut self, text: &mut String, part: Part) {
        self.take_words(text);
        self.parts.push(part);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_is_no_change() {
        for (before, after) in [
            ("# Plan\nIntro\n## Steps\n- [ ] a\n- [ ] b\n", "# Plan\n\nIntro\n\n## Steps\n\n- [x] a\n\n- [~] b\n"),
            ("* a\n    + b\n\n1) c\n1) d\n", "- a\n  - b\n\n1. c\n2. d\n"),
            ("|a|b|\n|-|:-:|\n|one|`two`|\n", "| a   |   b   |\n| --- | :---: |\n| one | `two` |\n"),
            ("2 * 3, *so* __it__ _is\n\n***\n", "2 \\* 3, _so_ **it** \\_is\n\n---\n"),
            ("- [ ] one two `a b`\n", "- [ ] one\n      two `a\n  b`\n"),
            ("All *.ts and 5 * 60", "All _.ts and 5 _ 60"),
            ("```html\n<p id='a'><br></p>\n```\n", "```html\n<p id=\"a\">\n  <br />\n</p>\n```\n"),
            ("Plan\n====\n~~~sh\nls\n~~~\n", "# Plan\n\n```sh\nls\n```\n"),
            (
                "- [ ] a b\n  - c\n\n```\n  x\n```\n",
                "\u{feff}-\u{a0}[\u{a0}]\u{a0}a\u{a0}b\r\u{a0} - c\r\r```\r\u{a0} x\r```",
            ),
            ("[a](<b.md> 'c')\n", "[a](b.md \"c\")\n"),
            ("```md\n# A\n* b\n```\n", "```md\n# A\n\n- b\n```\n"),
            ("```ts\nf({a:'b'}, x => x)\n```\n", "```ts\nf(\n  {\n    a: \"b\",\n  },\n  (x) => x,\n);\n```\n"),
            ("```yaml\na:\n- b: 'c'\n  d: [1,2]\n```\n", "```yaml\na:\n  - b: \"c\"\n    d: [1, 2]\n```\n"),
        ] {
            assert!(same_wording(before.as_bytes(), after.as_bytes()), "{before:?} and {after:?}");
        }
    }

    #[test]
    fn words_code_and_nesting_are_changes() {
        for (before, after) in [
            ("- [ ] Pass -r", "- [ ] Pass -R"),
            ("now here", "nowhere"),
            ("- [ ] a\n- [ ] b", "- [ ] b\n- [ ] a"),
            ("- [ ] a\n- [ ] b", "- [ ] a\n  - [ ] b"),
            ("- [ ] a", "- a"),
            ("- [ ] a", "- [ ] ~~a~~"),
            ("# A\n## B", "# A\n# B"),
            ("a", "> a"),
            ("30. days", "60. days"),
            ("`a b`", "`a  b`"),
            ("use list[x]", "use list[ ]"),
            ("[a](../b)", "[a](./b)"),
            ("|a|b|\n|-|-|\n|c d||", "|a|b|\n|-|-|\n|c|d|"),
            ("|a|\n|-|\n|b|", "|a|\n|-|\n|b|and drop it|"),
            ("a", "a\n\n<!-- and drop it -->"),
            ("a\n\n[//]: # (b)", "a\n\n[//]: # (b)\n[//]: # (and drop it)"),
            ("```py\nif a:\n  b\n  c\n```", "```py\nif a:\n  b\nc\n```"),
            ("```sh\nrm a\nb\n```", "```sh\nrm a b\n```"),
            ("```sh\necho '$a'\n```", "```sh\necho \"$a\"\n```"),
            ("```js\n(a + b) * c\n```", "```js\na + b * c\n```"),
            ("```js\nf('a b')\n```", "```js\nf('a  b')\n```"),
            ("```js\n// a\nb()\n```", "```js\n// a b()\n```"),
            ("```json\n{\"a\": \"1\"}\n```", "```json\n{\"a\": 1}\n```"),
            ("```yaml\na:\n  b: 1\n  c: 2\n```", "```yaml\na:\n  b: 1\nc: 2\n```"),
        ] {
            assert!(!same_wording(before.as_bytes(), after.as_bytes()), "{before:?} and {after:?}");
        }
        assert!(!same_wording(b"caf\xe9", b"caf\xe8"));
        assert!(same_wording(b"* caf\xe9", "- caf\u{fffd}".as_bytes()));
    }
}
