//! What a new task is made from, and the one-line form of it: `Fix login !P1 after:12 parent:9 #auth`.

use crate::error::Result;
use crate::model::task::{Priority, Status, TYPES};
use crate::model::text::comma_list;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewTask {
    pub title: String,
    pub status: Status,
    pub priority: Priority,
    pub kind: Option<String>,
    pub depends_on: Vec<String>,
    pub parent: Option<String>,
    pub tags: Vec<String>,
}

impl NewTask {
    pub fn titled(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            status: Status::Todo,
            priority: Priority::Unset,
            kind: None,
            depends_on: Vec::new(),
            parent: None,
            tags: Vec::new(),
        }
    }

    /// Words that only resemble a marker, such as `!important`, `after:lunch`, `#12` or `type:module`, stay in the title.
    pub fn parse(line: &str) -> Result<Self> {
        let mut task = Self::titled("");
        let mut title = Vec::new();
        for word in line.split_whitespace() {
            let lower = word.to_lowercase();
            if lower.strip_prefix("!p").is_some_and(|level| level.parse::<u8>().is_ok()) {
                task.priority = Priority::parse(&word[1..])?;
                continue;
            }
            match lower.split_once(':') {
                Some(("after", ids)) if ids.contains(|digit: char| digit.is_ascii_digit()) => {
                    task.depends_on.extend(comma_list(ids))
                }
                Some(("type", kind)) if TYPES.contains(&kind) => task.kind = Some(kind.to_owned()),
                Some(("parent", id)) if id.contains(|digit: char| digit.is_ascii_digit()) => {
                    task.parent = Some(id.to_owned())
                }
                _ => title.push(word),
            }
        }
        task.tags = title.iter().filter_map(|word| tag_in(word)).map(str::to_owned).collect();
        // One between other words is part of the sentence too, as in "Sort #include lines".
        let first = title.iter().position(|word| tag_in(word).is_none()).unwrap_or_default();
        let end = title.iter().rposition(|word| tag_in(word).is_none()).map_or(0, |last| last + 1);
        Ok(Self { title: title[first..end].join(" "), ..task })
    }
}

fn tag_in(word: &str) -> Option<&str> {
    let tag = word.strip_prefix('#')?;
    let is_plain = tag.chars().all(|character| character.is_alphanumeric() || "-_./".contains(character));
    let is_word = tag.starts_with(char::is_alphabetic) && !tag.ends_with('.');
    if is_plain && is_word { Some(tag) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_leave_the_title() {
        let task = NewTask::parse("Fix !important login !P1 after:12,13 type:bugfix after:lunch type:module").unwrap();
        assert_eq!(task.title, "Fix !important login after:lunch type:module");
        assert_eq!((task.priority, task.kind.as_deref()), (Priority::P1, Some("bugfix")));
        assert_eq!(task.depends_on, ["12", "13"]);
        assert!(NewTask::parse("Fix login !P7").is_err());
    }

    #[test]
    fn a_tag_takes_no_word_out_of_a_sentence() {
        let task = NewTask::parse("#build Sort #include lines for #12 in C# #cleanup parent:9").unwrap();
        assert_eq!(task.title, "Sort #include lines for #12 in C#");
        assert_eq!(task.tags, ["build", "include", "cleanup"]);
        assert_eq!(task.parent.as_deref(), Some("9"));
    }
}
