//! How often search puts a relevant memory in its first five, and how often a prompt is given one.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitCode, Stdio};

use serde::Deserialize;
use serde_json::{Value, json};

const USAGE: &str = r#"Usage: cargo bench --bench recall -- DIR

DIR holds a .meridian folder, which is only read, and any of these files, with one object a line:

queries.jsonl    {"kind": "typo", "query": "refersh tokens", "relevant": ["mem-0041"]}
                 Each is searched for. Those of the kind "title" are also sent as prompts.
prompts.jsonl    {"prompt": "Why does a spent token still work?", "relevant": ["mem-0043"]}
unrelated.jsonl  {"prompt": "Add a sitemap"}

To measure meaning too, run `meridian-tui -C DIR embed` first and add `--features semantic`."#;

const PROGRAM: &str = env!("CARGO_BIN_EXE_meridian-tui");
const VECTORS: &str = ".state/vectors-minilm-l6-v2";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Clone, Deserialize)]
struct Case {
    #[serde(default)]
    kind: String,
    #[serde(alias = "query", alias = "prompt")]
    text: String,
    /// Empty for a request that should recall nothing.
    #[serde(default)]
    relevant: Vec<String>,
}

impl Case {
    /// Whether a relevant memory is among them or, for an unrelated request, any.
    fn is_hit_by(&self, ids: &[String]) -> bool {
        ids.iter().any(|id| self.relevant.is_empty() || self.relevant.contains(id))
    }
}

/// None if there is no such file.
fn read_cases(folder: &Path, name: &str) -> Result<Vec<Case>> {
    let path = folder.join(name);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let text = fs::read_to_string(path).map_err(|error| format!("{name}: {error}"))?;
    let cases = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter();
    Ok(cases.collect::<serde_json::Result<_>>().map_err(|error| format!("{name}: {error}"))?)
}

/// The process that answers an agent's host, with one session.
struct Bridge {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Bridge {
    fn start(project: &Path) -> Result<Self> {
        let mut command = Command::new(PROGRAM);
        let mut child =
            command.arg("bridge").current_dir(project).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let requests = child.stdin.take().ok_or("the bridge has no input")?;
        let replies = BufReader::new(child.stdout.take().ok_or("the bridge has no output")?);
        Ok(Self { child, requests, replies })
    }

    fn ask(&mut self, mut request: Value) -> Result<Value> {
        request["session"] = "ses_recall".into();
        self.requests.write_all(format!("{request}\n").as_bytes())?;
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        let mut reply: Value = serde_json::from_str(&line)?;
        if let Some(error) = reply["error"].as_str() {
            return Err(error.into());
        }
        Ok(reply["result"].take())
    }

    /// The first five. A query that is refused has found none.
    fn search(&mut self, query: &str) -> Result<Vec<String>> {
        let result = self.ask(json!({"op": "tool", "tool": "memory_read", "args": {"query": query}}))?;
        let text = result["text"].as_str().unwrap_or_default();
        // The figure would pass for one of meaning.
        if let Some(note) = text.lines().find(|line| line.starts_with("Searched by words only")) {
            return Err(note.into());
        }
        let headings = text.split("\n\n").filter_map(|hit| hit.split_once(" | "));
        Ok(headings.map(|(id, _)| id.to_owned()).collect())
    }

    /// What the prompt is given at the start of a conversation.
    fn prompt(&mut self, text: &str) -> Result<Vec<String>> {
        self.ask(json!({"op": "compacting"}))?;
        let result = self.ask(json!({"op": "prompt", "text": text}))?;
        let lines = result["attach"].as_str().unwrap_or_default().lines();
        Ok(lines.filter_map(|line| Some(line.strip_prefix("- ")?.split_once(' ')?.0.to_owned())).collect())
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn share(hits: impl Iterator<Item = bool>) -> f64 {
    let hits: Vec<bool> = hits.collect();
    hits.iter().filter(|&&is_hit| is_hit).count() as f64 / hits.len() as f64
}

fn measure_search(bridge: &mut Bridge, queries: &[Case]) -> Result<()> {
    let mut kinds: BTreeMap<&str, Vec<bool>> = BTreeMap::new();
    for query in queries {
        kinds.entry(&query.kind).or_default().push(query.is_hit_by(&bridge.search(&query.text)?));
    }
    if !kinds.is_empty() {
        println!("{:<16}{:>8}{:>10}", "search", "queries", "top five");
    }
    for (kind, hits) in kinds {
        println!("  {kind:<14}{:>8}{:>10.3}", hits.len(), share(hits.into_iter()));
    }
    Ok(())
}

/// The halves are the even and the odd cases of a row, counted from one, so that a score can be fitted on the one.
fn measure_prompts(bridge: &mut Bridge, rows: &[(&str, Vec<Case>)]) -> Result<()> {
    println!("{:<16}{:>8}{:>10}{:>8}{:>8}{:>16}", "prompts", "sent", "all", "even", "odd", "memories each");
    for (name, cases) in rows.iter().filter(|(_, cases)| !cases.is_empty()) {
        let mut hits = Vec::new();
        let mut attached = 0;
        for case in cases {
            let ids = bridge.prompt(&case.text)?;
            hits.push(case.is_hit_by(&ids));
            attached += ids.len();
        }
        let all = share(hits.iter().copied());
        let even = share(hits.iter().copied().skip(1).step_by(2));
        let odd = share(hits.iter().copied().step_by(2));
        let each = attached as f64 / cases.len() as f64;
        println!("  {name:<14}{:>8}{all:>10.3}{even:>8.3}{odd:>8.3}{each:>16.2}", cases.len());
    }
    Ok(())
}

/// With the memories and their vectors, but no figures of use and no settings, which would change the results.
fn copy_project(folder: &Path, has_meaning: bool) -> Result<tempfile::TempDir> {
    let copy = tempfile::tempdir()?;
    let (from, to) = (folder.join(".meridian"), copy.path().join(".meridian"));
    fs::create_dir_all(to.join(".state"))?;
    fs::copy(from.join("memory.jsonl"), to.join("memory.jsonl")).map_err(|error| format!("memory.jsonl: {error}"))?;
    if has_meaning {
        fs::copy(from.join(VECTORS), to.join(VECTORS))?;
        fs::write(to.join("config.yaml"), "semantic_search: true\n")?;
    }
    Ok(copy)
}

fn measure(folder: &Path) -> Result<()> {
    let queries = read_cases(folder, "queries.jsonl")?;
    let rows = [
        ("titles", queries.iter().filter(|query| query.kind == "title").cloned().collect()),
        ("descriptions", read_cases(folder, "prompts.jsonl")?),
        ("unrelated", read_cases(folder, "unrelated.jsonl")?),
    ];
    let mut methods = vec![("By words", false)];
    if cfg!(feature = "semantic") && folder.join(".meridian").join(VECTORS).exists() {
        methods.push(("With meaning", true));
    }
    for (method, has_meaning) in methods {
        println!("\n{method}");
        let project = copy_project(folder, has_meaning)?;
        let mut bridge = Bridge::start(project.path())?;
        // A search waits for the model, which a prompt would not.
        bridge.search("model")?;
        measure_prompts(&mut bridge, &rows)?;
        measure_search(&mut bridge, &queries)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    // Cargo adds `--bench`.
    let Some(folder) = std::env::args().skip(1).find(|argument| !argument.starts_with("--")) else {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    };
    if let Err(error) = measure(Path::new(&folder)) {
        eprintln!("error: {folder}: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
