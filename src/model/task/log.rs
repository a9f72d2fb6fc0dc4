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

/// Begins the note that holds a person's answer to a block.
pub const REPLY: &str = "The user replied: ";

/// The time and the text of each note since a person's last reply, oldest first.
fn notes_since_reply(log: &str) -> Vec<(&str, &str)> {
    let mut notes = Vec::new();
    for entry in entries(log).into_iter().filter(|entry| !is_activity(entry)) {
        let Some((time, text)) = entry.strip_prefix("## ").and_then(|entry| entry.split_once('\n')) else { continue };
        if text.starts_with(REPLY) {
            notes.clear();
        } else {
            notes.push((time.trim(), text.trim()));
        }
    }
    notes
}

pub fn last_note(log: &str) -> Option<&str> {
    Some(notes_since_reply(log).last()?.1)
}

/// What an agent that was blocked at that time asks: its notes from then on, or else the one before.
pub fn question(log: &str, blocked_at: &str) -> Option<String> {
    let notes = notes_since_reply(log);
    let first = notes.iter().position(|(time, _)| *time >= blocked_at).unwrap_or(notes.len().checked_sub(1)?);
    Some(notes[first..].iter().map(|(_, text)| *text).collect::<Vec<_>>().join("\n\n"))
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
