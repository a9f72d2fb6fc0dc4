//! A YAML or JSON record of any shape, as an outline.

use ratatui::style::Style;
use serde_json::Value;

use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::task::{Status, is_placeholder};
use crate::tui::theme::Theme;
use crate::tui::widgets::page::Page;
use crate::tui::widgets::spans::{Spans, gap, span};

pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(is_empty),
        Value::Object(fields) => fields.values().all(is_empty),
        other => fields::scalar(other).is_none(),
    }
}

/// `acceptance_criteria` as `Acceptance criteria`.
pub fn label(key: &str) -> String {
    let spaced = key.replace('_', " ");
    let mut characters = spaced.chars();
    let Some(first) = characters.next() else { return spaced };
    format!("{}{}", first.to_uppercase(), characters.as_str())
}

/// A requirement or a risk reads best as `R1 What it is (done)`, with its other keys under that.
fn take_headline(record: &mut Fields, theme: &Theme) -> Option<Spans> {
    let text = ["description", "desc", "title", "name"].into_iter().find_map(|key| take_line(record, key))?;
    let mut headline = Vec::new();
    if let Some(id) = take_line(record, "id") {
        headline.push(span(format!("{id} "), theme.heading));
    }
    headline.push(span(text, Style::new()));
    if let Some(status) = take_line(record, "status") {
        let style = if Status::read(&status).is_closed() { theme.success } else { theme.muted };
        headline.push(span(format!(" ({status})"), style));
    }
    Some(headline)
}

/// Removes a key, if its value is one line of text.
fn take_line(record: &mut Fields, key: &str) -> Option<String> {
    let text = fields::scalar(record.get(key)?)?;
    if text.contains('\n') {
        return None;
    }
    record.shift_remove(key);
    Some(text)
}

impl Page {
    pub fn tree(&mut self, value: &Value, theme: &Theme) {
        self.branch(Vec::new(), 0, value, theme);
    }

    /// `lead` opens the first line, and later lines start at `indent`.
    fn branch(&mut self, lead: Spans, indent: usize, value: &Value, theme: &Theme) {
        let mut leads = std::iter::once(lead).chain(std::iter::repeat_with(|| vec![gap(indent)]));
        match value {
            Value::Array(items) => {
                for (item, lead) in items.iter().filter(|item| !is_empty(item)).zip(leads) {
                    self.branch([lead, vec![span("• ", theme.muted)]].concat(), indent + 2, item, theme);
                }
            }
            Value::Object(pairs) => {
                let mut pairs = pairs.clone();
                if let Some(headline) = take_headline(&mut pairs, theme) {
                    self.hanging(leads.next().unwrap_or_default(), headline);
                }
                for ((key, value), lead) in pairs.iter().filter(|(_, value)| !is_empty(value)).zip(leads) {
                    let name = span(format!("{}: ", key.replace('_', " ")), theme.muted);
                    match fields::scalar(value).filter(|text| !text.contains('\n')) {
                        Some(text) => self.hanging(lead, vec![name, span(text, Style::new())]),
                        None => {
                            self.hanging(lead, vec![name]);
                            self.branch(vec![gap(indent + 2)], indent + 2, value, theme);
                        }
                    }
                }
            }
            scalar => {
                let text = fields::scalar(scalar).unwrap_or_default();
                let style = if is_placeholder(&text) { theme.muted } else { Style::new() };
                for (line, lead) in text.lines().zip(&mut leads) {
                    match line.strip_prefix("- ") {
                        Some(item) => {
                            self.hanging([lead, vec![span("• ", theme.muted)]].concat(), vec![span(item, style)])
                        }
                        None => self.hanging(lead, vec![span(line, style)]),
                    }
                }
            }
        }
    }
}
