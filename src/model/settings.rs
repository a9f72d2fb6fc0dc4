//! The project's settings, as `config.yaml` has them.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::model::fields;
use crate::model::fields::Fields;
use crate::model::guide::SKIP_SETTING;
use crate::model::task::checks::Check;

pub const PROJECT_TYPES: [&str; 3] = ["hackathon", "standard", "production"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub project_type: &'static str,
    pub tdd_mode: bool,
    /// The headings of the code guide's sections that the agent is not sent.
    pub skipped_sections: Vec<String>,
    pub max_summary_chars: usize,
    pub max_recall_chars: usize,
    pub suggestions: bool,
    pub upkeep: bool,
    pub upkeep_delay_seconds: usize,
    pub enable_log: bool,
    pub semantic_search: bool,
    /// `memory_review: before`: an agent's memory waits until a person keeps it.
    pub reviews_memory_first: bool,
    pub review_gate: bool,
    pub protect_files: bool,
    pub hold_edits: bool,
    pub backlog_check: bool,
    pub task_prompt: bool,
    pub stop_reminder: bool,
    pub close_suggestion: bool,
    /// The project's own checks, as a shell runs them.
    pub check_commands: BTreeMap<Check, String>,
    /// Keys whose value was not understood and gave way to the default, each with what it takes.
    pub mistakes: Vec<(&'static str, &'static str)>,
}

/// A change to those settings that are given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SettingsEdit {
    pub project_type: Option<String>,
    pub tdd_mode: Option<bool>,
    /// Sections of the code guide, by their headings.
    pub skip_sections: Vec<String>,
    pub send_sections: Vec<String>,
    pub check_commands: BTreeMap<Check, String>,
}

impl Check {
    /// The key of `config.yaml` that names its command.
    pub fn setting(self) -> &'static str {
        match self {
            Self::Tests => "test_command",
            Self::Lint => "lint_command",
            Self::Build => "build_command",
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::read(&Fields::new())
    }
}

impl Settings {
    pub fn read(config: &Fields) -> Self {
        let mut reader = Reader { config, mistakes: Vec::new() };
        let project_type = |word: &str| PROJECT_TYPES.into_iter().find(|kind| kind.eq_ignore_ascii_case(word));
        let is_before = |word: &str| match word.to_ascii_lowercase().as_str() {
            "before" => Some(true),
            "after" => Some(false),
            _ => None,
        };
        Self {
            project_type: reader
                .value("project_type", "hackathon, standard or production", project_type)
                .unwrap_or("standard"),
            max_summary_chars: reader.number("max_summary_chars", 2000),
            max_recall_chars: reader.number("max_recall_chars", 1500),
            suggestions: reader.switch("suggestions", true),
            upkeep: reader.switch("upkeep", true),
            upkeep_delay_seconds: reader.number("upkeep_delay_seconds", 90),
            tdd_mode: reader.switch("tdd_mode", false),
            skipped_sections: fields::words(config, SKIP_SETTING),
            enable_log: reader.switch("enable_log", true),
            semantic_search: reader.switch("semantic_search", false),
            reviews_memory_first: reader.value("memory_review", "before or after", is_before).unwrap_or(false),
            review_gate: reader.switch("review_gate", true),
            protect_files: reader.switch("protect_files", true),
            hold_edits: reader.switch("hold_edits", true),
            backlog_check: reader.switch("backlog_check", true),
            task_prompt: reader.switch("task_prompt", true),
            stop_reminder: reader.switch("stop_reminder", true),
            close_suggestion: reader.switch("close_suggestion", true),
            check_commands: reader.check_commands(),
            mistakes: reader.mistakes,
        }
    }
}

struct Reader<'a> {
    config: &'a Fields,
    mistakes: Vec<(&'static str, &'static str)>,
}

impl Reader<'_> {
    fn value<T>(&mut self, key: &'static str, expected: &'static str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let value = parse(&fields::text(self.config, key)?);
        if value.is_none() {
            self.mistakes.push((key, expected));
        }
        value
    }

    fn number(&mut self, key: &'static str, default: usize) -> usize {
        self.value(key, "a whole number, in digits only", |word| word.parse::<u32>().ok())
            .map_or(default, |number| number as usize)
    }

    fn check_commands(&mut self) -> BTreeMap<Check, String> {
        let mut commands = BTreeMap::new();
        for check in Check::ALL {
            match fields::get(self.config, check.setting()) {
                None | Some(Value::Null) => {}
                Some(Value::String(command)) if command.trim().is_empty() => {}
                Some(Value::String(command)) => {
                    commands.insert(check, command.trim().to_owned());
                }
                Some(_) => self.mistakes.push((check.setting(), "one command, in quotes")),
            }
        }
        commands
    }

    fn switch(&mut self, key: &'static str, default: bool) -> bool {
        let flag = fields::flag(self.config, key);
        self.value(key, "true or false", |_| flag).unwrap_or(default)
    }
}
