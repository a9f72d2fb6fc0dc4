//! Search by meaning, through the real binary and with the real model, whose folder `tests/run` provides.

mod download;
mod embedding;
mod hub;
#[cfg(unix)]
#[allow(dead_code, reason = "shared with the terminal's tests")]
#[path = "../terminal/pty.rs"]
mod pty;
#[allow(dead_code, reason = "shared with the command line's tests")]
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod search;
#[cfg(unix)]
mod terminal;

use std::{fs, path::PathBuf};

use sandbox::Sandbox;
use serde_json::{Value, json};

const VECTORS: &str = ".state/vectors-minilm-l6-v2";
const RECORD_BYTES: usize = 1552;
const CONFIG: &str = "# Ours.\r\ntdd_mode: true # for now\r\n";
/// It shares no word with the first memory, which answers it.
const PARAPHRASE: &str = "authentication credentials";
const MEMORIES: [&str; 4] = [
    "Users log in with a password and get a session token.",
    "Prices are integers in cents, never floats.",
    "The nightly backup goes to cold storage.",
    "Thumbnails are resized by a worker.",
];

fn model() -> PathBuf {
    let folder = std::env::var_os("MERIDIAN_TEST_MODEL");
    folder.expect("set MERIDIAN_TEST_MODEL to a folder that holds all-MiniLM-L6-v2, as tests/run does").into()
}

impl Sandbox {
    fn with_memories(summaries: &[impl AsRef<str>]) -> Self {
        let line = |(summary, number): (&str, u32)| {
            format!("{}\n", json!({"id": format!("mem-{number:04}"), "summary": summary}))
        };
        let sandbox = Self::empty();
        let lines: String = summaries.iter().map(AsRef::as_ref).zip(1..).map(line).collect();
        sandbox::write(&sandbox.path(sandbox::MEMORY), lines);
        sandbox::write(&sandbox.path("config.yaml"), CONFIG);
        sandbox
    }

    fn embedded() -> Self {
        let sandbox = Self::with_memories(&MEMORIES);
        assert_eq!(sandbox.embed(), MEMORIES.len());
        sandbox
    }

    fn embed(&self) -> Value {
        self.json(&embed_command())["embedded"].clone()
    }

    fn search(&self, query: &str) -> Vec<String> {
        self.column(&format!("memory search {query}"), "id")
    }

    fn vectors(&self) -> Vec<u8> {
        fs::read(self.path(VECTORS)).unwrap_or_default()
    }

    fn cached(&self, file: &str) -> PathBuf {
        let cache = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        self.home.join(cache).join("meridian-tui/all-MiniLM-L6-v2").join(file)
    }
}

fn embed_command() -> String {
    shlex::try_join(["embed", "--model", model().to_str().unwrap()]).unwrap()
}
