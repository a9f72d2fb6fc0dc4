//! The Log tab. Dated entries show newest first, since the last note is the one that is looked for.

use crate::model::time;
use crate::tui::action::Action;
use crate::tui::keymap::Keymap;
use crate::tui::theme::Theme;
use crate::tui::widgets::page::Page;

/// Rendering a longer log would hold up the screen, and its end is what matters.
const MAX_LOG_BYTES: usize = 60_000;

pub fn page(text: &str, keymap: &Keymap, theme: &Theme) -> Page {
    if text.trim().is_empty() {
        return Page::of(&format!("No log yet. Press {} to add a note.", keymap.hint(Action::Note)), theme.muted);
    }
    let skipped_bytes = text.ceil_char_boundary(text.len().saturating_sub(MAX_LOG_BYTES));
    let shown = &text[skipped_bytes..];
    let mut lines = shown.lines();
    // The first line has been cut, or is the file's title.
    if skipped_bytes > 0 || shown.starts_with("# ") {
        lines.next();
    }
    let mut entries = Vec::new();
    let mut entry = String::new();
    for line in lines {
        match dated_heading(line) {
            Some(heading) => entries.push(std::mem::replace(&mut entry, heading)),
            None => entry.push_str(line),
        }
        entry.push('\n');
    }
    entries.push(entry);

    let mut page = Page::default();
    for entry in entries.iter().rev() {
        page.space();
        page.markdown(entry, theme);
    }
    if skipped_bytes > 0 {
        page.space();
        page.text(&format!("{} kB of older notes are in the file.", skipped_bytes.div_ceil(1000)), theme.muted);
    }
    page
}

/// The line as it is to show, if it opens an entry. A time is shortened, and a bare date stays.
fn dated_heading(line: &str) -> Option<String> {
    let heading = line.strip_prefix("## ")?;
    let (stamp, rest) = heading.split_once(' ').unwrap_or((heading, ""));
    let written_at = time::parse(stamp)?;
    if stamp.contains(':') { Some(format!("## {} {rest}", time::short(written_at))) } else { Some(line.to_owned()) }
}
