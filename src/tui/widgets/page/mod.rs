//! Text for the detail pane and for dialogs, built once and wrapped to any width.

pub mod diff;
mod markdown;
pub mod tree;
mod wrap;

use ratatui::style::Style;

use crate::search::Highlighter;
use crate::tui::action::Target;
use crate::tui::theme::Theme;
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, gap, span};

#[derive(Clone, Debug, Default)]
struct Paragraph {
    /// Before the first line, such as a bullet.
    lead: Spans,
    /// Before the lines after it.
    hang: Spans,
    spans: Spans,
    target: Option<Target>,
    /// The line of the text that it was made from, counted from 1.
    source: Option<usize>,
}

impl Paragraph {
    fn plain_text(&self) -> String {
        self.lead.iter().chain(&self.spans).map(|piece| piece.content.as_ref()).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Page(Vec<Paragraph>);

#[derive(Clone, Debug)]
pub struct PageLine {
    pub spans: Spans,
    pub target: Option<Target>,
    pub source: Option<usize>,
    /// Whether it starts its paragraph.
    pub is_first: bool,
}

impl PageLine {
    /// Whether a cursor can rest on it.
    pub fn is_stop(&self) -> bool {
        self.is_first && self.spans.iter().any(|piece| !piece.content.trim().is_empty())
    }
}

impl Page {
    pub fn of(text: &str, style: Style) -> Self {
        let mut page = Self::default();
        page.text(text, style);
        page
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn line(&mut self, spans: Spans) {
        self.hanging(Vec::new(), spans);
    }

    /// A paragraph whose later lines start under its text, not under its lead.
    pub fn hanging(&mut self, lead: Spans, spans: Spans) {
        let hang = vec![gap(spans::width(&lead))];
        self.indented(lead, hang, spans);
    }

    /// `lead` stands before the first line, and `hang` before the others.
    pub fn indented(&mut self, lead: Spans, hang: Spans, spans: Spans) {
        self.0.push(Paragraph { lead, hang, spans, ..Paragraph::default() });
    }

    /// Makes the last paragraph lead somewhere.
    pub fn link(&mut self, target: Target) {
        if let Some(last) = self.0.last_mut() {
            last.target = Some(target);
        }
    }

    /// Says which line the last paragraph shows.
    pub fn comes_from(&mut self, line: usize) {
        if let Some(last) = self.0.last_mut() {
            last.source = Some(line);
        }
    }

    /// For a page that mixes several texts, whose line numbers would mislead.
    pub fn without_sources(mut self) -> Self {
        for paragraph in &mut self.0 {
            paragraph.source = None;
        }
        self
    }

    /// Puts a page after the paragraph that shows this line.
    pub fn insert_after(&mut self, line: usize, other: Self) {
        let shown = self.0.iter().rposition(|paragraph| paragraph.source.is_some_and(|source| source <= line));
        let place = shown.map_or(self.0.len(), |shown| shown + 1);
        self.0.splice(place..place, other.0.into_iter().map(|paragraph| Paragraph { source: Some(line), ..paragraph }));
    }

    /// Text as it is, line by line.
    pub fn text(&mut self, text: &str, style: Style) {
        for line in text.lines() {
            self.line(vec![span(line, style)]);
        }
    }

    /// One empty line, however often it is asked for, and none at the top.
    pub fn space(&mut self) {
        if self.0.last().is_some_and(|last| !last.spans.is_empty() || !last.lead.is_empty()) {
            self.0.push(Paragraph::default());
        }
    }

    pub fn heading(&mut self, text: &str, theme: &Theme) {
        self.space();
        self.line(vec![span(text, theme.heading.patch(theme.accent))]);
    }

    /// `label  value` lines, leaving out those without a value.
    pub fn facts<'a>(&mut self, facts: impl IntoIterator<Item = (&'a str, String)>, theme: &Theme) {
        const MAX_LABEL_COLUMNS: usize = 20;
        let facts: Vec<_> = facts.into_iter().filter(|(_, value)| !value.is_empty()).collect();
        let width = facts.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0).min(MAX_LABEL_COLUMNS);
        for (label, value) in facts {
            self.hanging(
                [spans::fit(vec![span(label, theme.muted)], width), vec![gap(2)]].concat(),
                vec![span(value, Style::new())],
            );
        }
    }

    /// Each paragraph that leads somewhere, as plain text.
    pub fn links(&self) -> impl Iterator<Item = (String, Target)> + '_ {
        self.0.iter().filter_map(|paragraph| Some((paragraph.plain_text(), paragraph.target.clone()?)))
    }

    pub fn plain_text(&self) -> String {
        self.0.iter().map(|paragraph| paragraph.plain_text() + "\n").collect()
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn highlight(&mut self, highlighter: &Highlighter, theme: &Theme) {
        for paragraph in &mut self.0 {
            paragraph.spans =
                spans::highlight(std::mem::take(&mut paragraph.spans), theme.matched, |text| highlighter.ranges(text));
        }
    }

    pub fn wrap(&self, width: usize) -> Vec<PageLine> {
        let mut lines = Vec::new();
        for paragraph in &self.0 {
            let wrapped = wrap::wrap(&paragraph.lead, &paragraph.hang, &paragraph.spans, width);
            for (row, spans) in wrapped.into_iter().enumerate() {
                lines.push(PageLine {
                    spans,
                    target: paragraph.target.clone(),
                    source: paragraph.source,
                    is_first: row == 0,
                });
            }
        }
        lines
    }
}

/// What stands before the later rows of a line of code. At the margin, they would pass for lines of their own.
pub fn continuation(line: &str, theme: &Theme) -> Spans {
    let indent = &line[..line.len() - line.trim_start().len()];
    vec![span(indent, Style::new()), span("  ↪ ", theme.muted)]
}

pub fn wrap_spans(spans: &Spans, width: usize) -> Vec<Spans> {
    wrap::wrap(&[], &[], spans, width)
}

/// At most `rows` lines, the last ending in an ellipsis if there was more.
pub fn wrap_within(spans: &Spans, width: usize, rows: usize) -> Vec<Spans> {
    let mut lines = wrap_spans(spans, width);
    if lines.len() > rows && rows > 0 {
        let rest = lines.split_off(rows - 1);
        lines.push(spans::cut(rest.into_iter().take(2).collect::<Vec<_>>().join(&gap(1)), width));
    }
    lines
}
