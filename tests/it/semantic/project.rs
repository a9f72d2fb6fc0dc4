//! A project with a few memories, and the model that embeds them.

use std::path::PathBuf;
use std::{env, fs};

use serde_json::{Value, json};

use crate::support::files::MEMORY;
use crate::support::sandbox::Sandbox;

pub const VECTORS: &str = ".state/vectors-minilm-l6-v2";
pub const RECORD_BYTES: usize = 1552;
pub const CONFIG: &str = "# Ours.\r\ntdd_mode: true # for now\r\n";
/// It shares no word with the first memory, which answers it.
pub const PARAPHRASE: &str = "authentication credentials";
pub const MEMORIES: [&str; 4] = [
    "Users log in with a password and get a session token.",
    "Prices are integers in cents, never floats.",
    "The nightly backup goes to cold storage.",
    "Thumbnails are resized by a worker.",
];

pub fn model() -> PathBuf {
    let folder = env::var_os("MERIDIAN_TEST_MODEL");
    folder.expect("set MERIDIAN_TEST_MODEL to a folder that holds all-MiniLM-L6-v2, as tests/run does").into()
}

pub fn embed_command() -> String {
    shlex::try_join(["embed", "--model", model().to_str().unwrap()]).unwrap()
}

impl Sandbox {
    pub fn with_memories(summaries: &[impl AsRef<str>]) -> Self {
        let mut lines = String::new();
        for (index, summary) in summaries.iter().enumerate() {
            let memory = json!({"id": format!("mem-{:04}", index + 1), "summary": summary.as_ref()});
            lines.push_str(&format!("{memory}\n"));
        }
        let sandbox = Self::empty();
        sandbox.write(MEMORY, lines);
        sandbox.write("config.yaml", CONFIG);
        sandbox
    }

    pub fn embedded() -> Self {
        let sandbox = Self::with_memories(&MEMORIES);
        assert_eq!(sandbox.embed(), MEMORIES.len());
        sandbox
    }

    /// Gives how many memories got a vector.
    pub fn embed(&self) -> Value {
        self.json(&embed_command())["embedded"].clone()
    }

    pub fn search(&self, query: &str) -> Vec<String> {
        self.column(&format!("memory search {query}"), "id")
    }

    pub fn vectors(&self) -> Vec<u8> {
        fs::read(self.path(VECTORS)).unwrap_or_default()
    }

    /// A file of the model in the user's cache.
    pub fn cached(&self, file: &str) -> PathBuf {
        let cache = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        self.home.join(cache).join("meridian-tui/all-MiniLM-L6-v2").join(file)
    }
}
