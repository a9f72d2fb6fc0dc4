//! A project's own instructions for agents, where they send an agent to another task system.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::text::{decode, some_of};
use crate::store::Store;
use crate::store::fs::disk;

const FILES: [&str; 3] = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"];

/// Each system, and the ways in which instructions name it. A name that is also a plain word needs its context.
const SYSTEMS: [(&str, &str); 8] = [
    (
        "beads",
        r"(?i)\bbd (ready|create|list|close|update|show|sync|onboard|prime)\b|\.beads\b|\bbd \(beads\)|steveyegge/beads",
    ),
    ("Backlog.md", r"(?i)\bbacklog\.md\b|\bbacklog (task|board|search|instructions)\b|backlog://"),
    ("Task Master", r"(?i)\btask[- ]?master\b"),
    ("Taskwarrior", r"(?i)\btaskwarrior\b"),
    ("Linear", r"(?i)\blinear\.app\b|\blinear (issues?|tickets?|mcp)\b|mcp__linear"),
    ("Jira", r"(?i)\bjira\b"),
    ("GitHub issues", r"(?i)\bgh issue (create|list)\b"),
    ("a to-do file", r"(?i)\b(todo|tasks)\.md\b"),
];

static PATTERNS: LazyLock<[(&str, Regex); SYSTEMS.len()]> =
    LazyLock::new(|| SYSTEMS.map(|(name, pattern)| (name, Regex::new(pattern).expect("it is valid"))));

/// Where a file names a system. Which of the lines is an instruction is for a person to tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// From the project's root.
    pub file: &'static str,
    pub lines: Vec<usize>,
    pub system: &'static str,
}

impl Mention {
    pub fn describe(&self) -> String {
        let Self { file, lines, system } = self;
        if let [line] = lines[..] {
            return format!("{file}:{line} names {system}");
        }
        let numbers: Vec<String> = lines.iter().map(usize::to_string).collect();
        format!("{file} names {system} on lines {}", some_of(&numbers))
    }

    /// The first of them, as an editor is sent there.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.lines.first().unwrap_or(&1))
    }
}

pub fn other_task_systems(store: &Store) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let mut seen = Vec::new();
    for file in FILES {
        let path = store.root.join(file);
        // One is often a link to the other.
        let Ok(real) = path.canonicalize() else { continue };
        if store.links.check_found(&path).is_err() || seen.contains(&real) {
            continue;
        }
        seen.push(real);
        let text = decode(&disk::read(&path).ok().flatten().unwrap_or_default());
        for (system, pattern) in PATTERNS.iter() {
            let matching = text.lines().zip(1..).filter(|(line, _)| pattern.is_match(line));
            let lines: Vec<usize> = matching.map(|(_, number)| number).collect();
            if !lines.is_empty() {
                mentions.push(Mention { file, lines, system });
            }
        }
    }
    mentions
}
