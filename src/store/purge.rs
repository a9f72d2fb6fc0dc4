//! Erasing a memory from every place where Meridian may have copied it.

use serde_json::{Value, json};

use super::{
    MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING, Store,
    change::Blob,
    disk,
    journal::JOURNAL,
    json_line, memory_file,
    sessions::SESSIONS,
    state::{BACKUPS, DRAFTS},
};
use crate::{
    error::Result,
    model::{
        fields,
        memory::{Memory, RecordKind},
    },
};

const PURGED: &str = "[purged]";
/// Shorter text matches by chance.
const MIN_TRACE_CHARS: usize = 12;

/// What gives a memory away: its id, and the wording of each of its versions.
pub struct Traces {
    id: String,
    texts: Vec<String>,
}

impl Traces {
    pub fn of<'a>(id: &str, versions: impl IntoIterator<Item = &'a Memory>) -> Self {
        let texts = versions
            .into_iter()
            .flat_map(|memory| [Some(memory.summary.clone()), memory.title.clone(), Some(memory.headline())]);
        Self { id: id.to_lowercase(), texts: texts.flatten().filter(|text| !text.is_empty()).collect() }
    }

    /// Whether the text holds the memory, or is a cut-off copy of it.
    pub fn is_quoted_in(&self, text: &str) -> bool {
        let part = text.trim_end_matches(['…', '.', '\u{fffd}']);
        let overlaps = |own: &String| {
            let opening: String = own.chars().take(MIN_TRACE_CHARS * 4).collect();
            own == text
                || (own.len() >= MIN_TRACE_CHARS && text.contains(&opening))
                || (part.len() >= MIN_TRACE_CHARS * 2 && own.contains(part))
        };
        self.texts.iter().any(overlaps)
    }

    fn is_named_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let goes_on = |rest: &str| rest.strip_prefix('-').unwrap_or(rest).starts_with(char::is_alphanumeric);
        text.match_indices(&self.id).any(|(start, id)| !goes_on(&text[start + id.len()..]))
    }

    /// `mem-0001.md`, or a later draft such as `mem-0001-2.md`.
    fn owns_draft(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        let suffix = name.strip_prefix(&self.id).and_then(|rest| rest.strip_suffix(".md"));
        suffix.is_some_and(|suffix| {
            suffix.is_empty() || suffix.strip_prefix('-').is_some_and(|number| number.parse::<u8>().is_ok())
        })
    }

    fn owns(&self, line: &[u8]) -> bool {
        match json_line::parse(line) {
            Ok(fields) => fields::text(&fields, "id").is_some_and(|id| id.eq_ignore_ascii_case(&self.id)),
            Err(_) => memory_file::damaged_id(line).is_some_and(|id| id.eq_ignore_ascii_case(&self.id)),
        }
    }

    fn appear_in(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => self.is_named_in(text) || self.is_quoted_in(text),
            Value::Array(items) => items.iter().any(|item| self.appear_in(item)),
            Value::Object(fields) => match serde_json::from_value::<Blob>(value.clone()) {
                Ok(bytes) => self.appear_in(&String::from_utf8_lossy(&bytes).into()),
                Err(_) => fields.values().any(|value| self.appear_in(value)),
            },
            _ => false,
        }
    }

    fn appear_on(&self, line: &[u8]) -> bool {
        self.appear_in(&json_line::parse(line).map_or_else(|_| String::from_utf8_lossy(line).into(), Value::Object))
    }
}

impl Store {
    /// The caller holds the lock. `memory.jsonl` goes last, so that a purge that was cut short can be run again.
    pub fn purge(&self, traces: &Traces, id: &str, by: &str, timestamp: &str) -> Result<()> {
        for file in [MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING] {
            disk::check_writable(&self.target(file)?)?;
        }
        self.rewrite(JOURNAL, |line| (!traces.appear_on(line)).then(|| line.to_vec()))?;
        for file in self.audit_files() {
            self.rewrite(&file, |line| Some(if traces.appear_on(line) { blanked(line) } else { line.to_vec() }))?;
        }
        for (name, _) in disk::list(&self.path(SESSIONS)) {
            let file = format!("{SESSIONS}/{name}");
            if name.ends_with(".block.json")
                && traces.is_named_in(&String::from_utf8_lossy(&self.read_or_empty(&file)?))
            {
                disk::remove(&self.target(&file)?)?;
            }
            // A secret may have come from a prompt or a command, in words that no memory shares.
            if let Some(mut state) =
                self.read_state::<Value>(&file).filter(|state| name.ends_with(".state.json") && state.is_object())
            {
                for (place, blank) in [("/topic", json!("")), ("/last_action/1", json!("")), ("/work/story", json!({}))]
                {
                    state.pointer_mut(place).into_iter().for_each(|own| *own = blank.clone());
                }
                let recalled = state.get_mut("recalled").and_then(Value::as_array_mut);
                recalled
                    .into_iter()
                    .flatten()
                    .filter_map(|own| own.get_mut("why"))
                    .for_each(|why| *why = PURGED.into());
                self.write_state(&file, &state)?;
            }
        }
        self.forget_proposals(|proposal| traces.appear_in(proposal))?;
        let without_it = |line: &[u8]| (!traces.owns(line)).then(|| line.to_vec());
        let mut copies: Vec<String> = disk::list(&self.path(BACKUPS))
            .into_iter()
            .flat_map(|(backup, _)| {
                [MEMORY, MEMORY_ARCHIVE, MEMORY_PENDING].map(|file| format!("{BACKUPS}/{backup}/{file}"))
            })
            .collect();
        for (name, _) in disk::list(&self.path(DRAFTS)) {
            let file = format!("{DRAFTS}/{name}");
            if name.ends_with(".jsonl") {
                copies.push(file);
            } else if traces.owns_draft(&name)
                || traces.is_quoted_in(&String::from_utf8_lossy(&self.read_or_empty(&file)?))
            {
                disk::remove(&self.target(&file)?)?;
            }
        }
        for file in copies {
            // A copy is of a file that needed mending, where a memory may not be alone on its line.
            if let Some(content) =
                self.read(&file)?.filter(|content| traces.is_named_in(&String::from_utf8_lossy(content)))
            {
                disk::replace(&self.target(&file)?, &memory_file::repaired(&content))?;
                self.rewrite(&file, without_it)?;
            }
        }
        let marker =
            json!({"id": id, "archived_at": timestamp, "archived_by": by, "kind": RecordKind::Purged.as_str()})
                .to_string();
        disk::append_lines(&self.target(MEMORY_ARCHIVE)?, std::slice::from_ref(&marker))?;
        self.rewrite(MEMORY_ARCHIVE, |line| {
            if line.trim_ascii() == marker.as_bytes() { Some(line.to_vec()) } else { without_it(line) }
        })?;
        self.rewrite(MEMORY_PENDING, without_it)?;
        self.rewrite(MEMORY, without_it)
    }

    /// Replaces or drops each line, and starts again if another program wrote meanwhile.
    fn rewrite(&self, file: &str, edit: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Result<()> {
        while self.exists(file) {
            let path = self.target(file)?;
            let old = disk::read_from(&path, 0)?;
            let (mut new, mut copied_to) = (Vec::new(), 0);
            for line in json_line::lines(&old) {
                new.extend([&old[copied_to..line.range.start], &edit(line.bytes).unwrap_or_default()].concat());
                copied_to = line.range.end;
            }
            new.extend(&old[copied_to..]);
            if new == old {
                break;
            }
            let replacement = disk::Replacement::prepare(&path, &new)?;
            if disk::read_from(&path, 0)? == old {
                return replacement.install();
            }
        }
        Ok(())
    }
}

/// The audit line with who, when and what kept, and nothing that could quote the memory.
fn blanked(line: &[u8]) -> Vec<u8> {
    const KEPT: [&str; 9] =
        ["timestamp", "agent", "tool", "success", "session", "task", "via", "exit_code", "duration_ms"];
    let mut fields = json_line::parse(line).unwrap_or_default();
    fields.retain(|key, _| KEPT.contains(&key.as_str()));
    fields.insert("summary".into(), PURGED.into());
    format!("{}{}", Value::Object(fields), disk::newline(line)).into_bytes()
}
