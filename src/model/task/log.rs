//! A task's progress log: dated entries under `## ` headings.

use crate::model::time;
use crate::model::time::Time;

/// Ends the heading of an entry that Meridian wrote by itself.
const ACTIVITY: &str = " (activity)";

/// Each entry with its heading, oldest first. Text above the first heading is one too, unless it is only a title.
pub fn entries(log: &str) -> Vec<&str> {
    let mut bounds = vec![0];
    for (start, _) in log.match_indices("## ") {
        if log[..start].ends_with('\n') {
            bounds.push(start);
        }
    }
    bounds.push(log.len());

    let mut entries = Vec::new();
    for pair in bounds.windows(2) {
        let entry = log[pair[0]..pair[1]].trim();
        if entry.lines().any(|line| !line.trim().is_empty() && !line.starts_with("# ")) {
            entries.push(entry);
        }
    }
    entries
}

/// The text of the latest entry that someone wrote, without its heading.
pub fn last_note(log: &str) -> Option<&str> {
    let entry = entries(log).into_iter().rfind(|entry| entry.starts_with("## ") && !is_activity(entry))?;
    Some(entry.split_once('\n')?.1.trim())
}

pub fn is_dated_heading(line: &[u8]) -> bool {
    line.strip_prefix(b"## ").and_then(<[u8]>::first).is_some_and(u8::is_ascii_digit)
}

pub fn is_activity(entry: &str) -> bool {
    entry.lines().next().is_some_and(|heading| heading.ends_with(ACTIVITY))
}

pub fn is_only_activity(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let entries = entries(&text);
    !entries.is_empty() && entries.into_iter().all(is_activity)
}

/// What to append to `log` for a note, with line feeds.
pub fn note(log: &[u8], text: &str, now: Time) -> String {
    headed(log, &time::stamp(now), text)
}

/// As [`note`], but a run of them shares one heading, so that they do not bury the notes.
pub fn activity(log: &[u8], text: &str, now: Time) -> String {
    match entries(&String::from_utf8_lossy(log)).last() {
        Some(last) if is_activity(last) && log.ends_with(b"\n") => format!("- {text}\n"),
        _ => headed(log, &format!("{}{ACTIVITY}", time::stamp(now)), &format!("- {text}")),
    }
}

fn headed(log: &[u8], heading: &str, text: &str) -> String {
    let gap = match log.last() {
        None => "",
        Some(b'\n') => "\n",
        Some(_) => "\n\n",
    };
    let mut body = String::new();
    for line in text.split_inclusive('\n') {
        // Markdown reads an indented heading the same, and it cannot pass for an entry of another time.
        if is_dated_heading(line.as_bytes()) {
            body.push(' ');
        }
        body.push_str(line);
    }
    format!("{gap}## {heading}\n{body}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_cannot_pass_for_an_entry_of_another_time() {
        let log = note(b"", "## 2020-01-01T00:00:00Z\nOne\n## 2020-01-02T00:00:00Z\nTwo", Time::default());
        assert_eq!(entries(&log), [log.trim()]);
        assert!(note(b"", "```\n## comment\n```", Time::default()).ends_with("```\n## comment\n```\n"));
    }
}
