//! Markdown as paragraphs.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use ratatui::style::{Modifier, Style};

use crate::tui::theme::Theme;
use crate::tui::widgets::page::{Page, Paragraph, continuation};
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, gap, span};

/// A wider table shows as one block a row, which reads in a narrow pane.
const MAX_TABLE_COLUMNS: usize = 56;

struct TableRow {
    /// In the source.
    line: usize,
    cells: Vec<Spans>,
}

struct Renderer<'a> {
    page: &'a mut Page,
    theme: &'a Theme,
    line: Spans,
    styles: Vec<Style>,
    /// What each open quote or list item puts before its lines.
    indents: Spans,
    /// Takes the place of the last indent, on an item's first line.
    bullet: Option<Spans>,
    /// Each open list's next number.
    lists: Vec<Option<u64>>,
    table: Vec<TableRow>,
    /// The line of the source that is being read, and the one that `line` began on.
    reading: usize,
    began: usize,
    in_code: bool,
    after_soft_break: bool,
    keeps_lines: bool,
}

impl Page {
    pub fn markdown(&mut self, source: &str, theme: &Theme) {
        self.render(source, false, theme);
    }

    /// Markdown that was written as a message, where a new line is meant as one.
    pub fn note(&mut self, source: &str, theme: &Theme) {
        self.render(source, true, theme);
    }

    fn render(&mut self, source: &str, keeps_lines: bool, theme: &Theme) {
        let mut renderer = Renderer {
            page: self,
            theme,
            line: Vec::new(),
            styles: Vec::new(),
            indents: Vec::new(),
            bullet: None,
            lists: Vec::new(),
            table: Vec::new(),
            reading: 1,
            began: 1,
            in_code: false,
            after_soft_break: false,
            keeps_lines,
        };
        let options = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
        let breaks: Vec<usize> = source.match_indices('\n').map(|(place, _)| place).collect();
        for (event, range) in Parser::new_ext(source, options).into_offset_iter() {
            renderer.reading = breaks.partition_point(|place| *place < range.start) + 1;
            let is_emphasis = matches!(event, Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis));
            if is_emphasis && ends_inside_a_word(&source[..range.start]) {
                renderer.push("*", Style::new());
            } else {
                renderer.event(event, &source[range]);
            }
        }
        renderer.flush();
        self.0.pop_if(|last| last.spans.is_empty() && last.lead.is_empty());
    }
}

/// Stars inside a word are a glob or a product far more often than they are emphasis.
fn ends_inside_a_word(text: &str) -> bool {
    text.ends_with(|last: char| last.is_alphanumeric() || "/*".contains(last)) && !text.ends_with("**")
}

impl Renderer<'_> {
    fn push(&mut self, text: &str, style: Style) {
        if self.line.is_empty() {
            self.began = self.reading;
        }
        let inherited = self.styles.iter().fold(Style::new(), |all, style| all.patch(*style));
        self.line.push(span(text, inherited.patch(style)));
    }

    fn flush(&mut self) {
        if self.line.is_empty() {
            return;
        }
        let mut lead = self.indents.clone();
        if let Some(bullet) = self.bullet.take() {
            lead.pop();
            lead.extend(bullet);
        }
        self.page.0.push(Paragraph {
            lead,
            hang: self.indents.clone(),
            spans: std::mem::take(&mut self.line),
            target: None,
            source: Some(self.began),
        });
    }

    fn end_block(&mut self) {
        self.flush();
        if self.lists.is_empty() {
            self.page.space();
        }
    }

    fn set_bullet(&mut self, bullet: Spans) {
        self.indents.pop();
        self.indents.push(gap(spans::width(&bullet)));
        self.bullet = Some(bullet);
    }

    fn event(&mut self, event: Event<'_>, source: &str) {
        if std::mem::take(&mut self.after_soft_break) {
            // Lines that each open with a bold label are a list in all but name.
            if self.keeps_lines || matches!(event, Event::Start(Tag::Strong)) {
                self.flush();
            } else {
                self.push(" ", Style::new());
            }
        }
        match event {
            // `__init__.py` is a file name far more often than it is emphasis.
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if source.starts_with("__") => {
                self.push("__", Style::new())
            }
            Event::Start(tag) => self.start(&tag),
            Event::End(tag) => self.end(tag, source),
            Event::Text(text) | Event::Html(text) if self.in_code => {
                for line in text.lines() {
                    self.push(line, self.theme.code);
                    self.flush();
                    if let Some(last) = self.page.0.last_mut() {
                        last.hang.extend(continuation(line, self.theme));
                    }
                    self.reading += 1;
                }
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.push(&text, Style::new()),
            Event::Code(text) => self.push(&text, self.theme.code),
            Event::SoftBreak => self.after_soft_break = true,
            Event::HardBreak => self.flush(),
            Event::Rule => {
                self.push(&"─".repeat(12), self.theme.rule);
                self.end_block();
            }
            Event::TaskListMarker(is_ticked) => {
                // The box takes the place of a bullet, but stands after a number.
                let mut bullet = self.bullet.take().unwrap_or_default();
                if !matches!(self.lists.last(), Some(Some(_))) {
                    bullet.clear();
                }
                bullet.push(if is_ticked { span("✓ ", self.theme.success) } else { span("☐ ", self.theme.accent) });
                self.set_bullet(bullet);
            }
            _ => self.push(source, Style::new()),
        }
    }

    fn start(&mut self, tag: &Tag<'_>) {
        let with = |modifier| Style::new().add_modifier(modifier);
        match tag {
            Tag::Heading { level, .. } => {
                self.flush();
                self.page.space();
                self.styles.push(if *level <= HeadingLevel::H2 {
                    self.theme.heading.patch(self.theme.accent)
                } else {
                    self.theme.heading
                });
            }
            Tag::BlockQuote(_) | Tag::CodeBlock(_) | Tag::HtmlBlock => {
                self.flush();
                self.in_code = !matches!(tag, Tag::BlockQuote(_));
                self.indents.push(span("│ ", self.theme.rule));
            }
            Tag::List(first) => {
                self.flush();
                self.lists.push(*first);
            }
            Tag::Item => {
                let mut bullet = "• ".to_owned();
                if let Some(Some(number)) = self.lists.last_mut() {
                    bullet = format!("{number}. ");
                    *number += 1;
                }
                self.indents.push(gap(0));
                self.set_bullet(vec![span(bullet, self.theme.muted)]);
            }
            Tag::TableHead | Tag::TableRow => self.table.push(TableRow { line: self.reading, cells: Vec::new() }),
            Tag::Emphasis => self.styles.push(with(Modifier::ITALIC)),
            Tag::Strong => self.styles.push(with(Modifier::BOLD)),
            Tag::Strikethrough => self.styles.push(with(Modifier::CROSSED_OUT)),
            Tag::Link { .. } | Tag::Image { .. } => self.styles.push(self.theme.link),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, source: &str) {
        match tag {
            TagEnd::Paragraph => self.end_block(),
            TagEnd::Heading(_) => {
                self.styles.pop();
                self.flush();
            }
            TagEnd::BlockQuote(_) | TagEnd::CodeBlock | TagEnd::HtmlBlock => {
                self.end_block();
                self.in_code = false;
                self.indents.pop();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                self.end_block();
            }
            TagEnd::Item => {
                self.flush();
                self.indents.pop();
                self.bullet = None;
            }
            TagEnd::TableCell => {
                if let Some(row) = self.table.last_mut() {
                    row.cells.push(std::mem::take(&mut self.line));
                }
            }
            TagEnd::Table => self.finish_table(),
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => {
                self.styles.pop();
            }
            TagEnd::Link | TagEnd::Image => {
                self.styles.pop();
                if let Some((_, address)) = source.rsplit_once("](") {
                    self.push(&format!(" ({address}"), self.theme.muted);
                }
            }
            _ => {}
        }
    }

    fn finish_table(&mut self) {
        let rows = std::mem::take(&mut self.table);
        let Some((header, body)) = rows.split_first() else { return };
        let widest = |column: usize| {
            rows.iter().filter_map(|row| row.cells.get(column)).map(|cell| spans::width(cell)).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..header.cells.len()).map(widest).collect();
        let restyled = |cell: &Spans, style: Style| -> Spans {
            cell.iter().map(|piece| piece.clone().patch_style(style)).collect()
        };
        if widths.iter().map(|width| width + 2).sum::<usize>() <= MAX_TABLE_COLUMNS {
            for (number, row) in rows.iter().enumerate() {
                let style = if number == 0 { self.theme.heading } else { Style::new() };
                self.line = spans::join(
                    row.cells.iter().zip(&widths).map(|(cell, width)| spans::fit(restyled(cell, style), *width)),
                    &gap(2),
                );
                self.began = row.line;
                self.flush();
            }
        } else {
            for row in body {
                for (column, (name, cell)) in header.cells.iter().zip(&row.cells).enumerate() {
                    let lead = if column == 0 { span("• ", self.theme.muted) } else { gap(2) };
                    self.page.hanging(
                        vec![lead],
                        [restyled(name, self.theme.muted), vec![span(": ", self.theme.muted)], cell.clone()].concat(),
                    );
                    if let Some(last) = self.page.0.last_mut() {
                        last.source = Some(row.line);
                    }
                }
            }
        }
        self.end_block();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_of_a_table_knows_its_own_line() {
        let lines = |cell: &str| {
            let mut page = Page::default();
            page.markdown(&format!("| A | B |\n|---|---|\n| a | {cell} |\n| c | d |\n"), &Theme::default());
            page.0.iter().filter_map(|paragraph| paragraph.source).collect::<Vec<_>>()
        };
        assert_eq!(lines("b"), [1, 3, 4]);
        assert_eq!(lines(&"wide ".repeat(20)), [3, 3, 4, 4]);
    }
}
