//! What a new task is made from, and the one-line form of it: `Fix login !P1 after:12`.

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
}

impl NewTask {
    pub fn titled(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            status: Status::Todo,
            priority: Priority::Unset,
            kind: None,
            depends_on: Vec::new(),
        }
    }

    /// Words that only resemble a marker, such as `!important`, `after:lunch` or `type:module`, stay in the title.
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
                _ => title.push(word),
            }
        }
        Ok(Self { title: title.join(" "), ..task })
    }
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
}
