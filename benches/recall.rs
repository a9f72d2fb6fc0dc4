//! How often search puts a relevant memory in its first five.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::Once;

use serde::Deserialize;

const USAGE: &str = r#"Usage: cargo bench --bench recall -- DIR

DIR holds a .meridian folder and queries.jsonl, whose lines look like
{"kind": "typo", "query": "refersh tokens", "relevant": ["mem-0041"]}

To measure search by meaning, run `meridian-tui -C DIR embed` first and add `--features semantic`."#;

static FIRST_NOTE: Once = Once::new();

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Query {
    kind: String,
    query: String,
    relevant: Vec<String>,
}

#[derive(Deserialize)]
struct Hit {
    id: String,
}

#[derive(Default)]
struct Tally {
    asked: u32,
    found: u32,
}

fn is_recalled(folder: &Path, query: &Query) -> Result<bool> {
    let output = Command::new(env!("CARGO_BIN_EXE_meridian-tui"))
        .args(["memory", "search", "--json", "--limit", "5", "--", &query.query])
        .current_dir(folder)
        .output()?;
    if !output.status.success() {
        // A person whose query is refused has not found the memory either.
        let said = [output.stdout, output.stderr].concat();
        eprintln!("counted as a miss: {:?}: {}", query.query, String::from_utf8_lossy(&said).trim());
        return Ok(false);
    }
    // Such as the note that words alone served, which would pass for a figure of search by meaning.
    if !output.stderr.is_empty() {
        FIRST_NOTE.call_once(|| eprint!("{}", String::from_utf8_lossy(&output.stderr)));
    }
    let hits: Vec<Hit> = serde_json::from_slice(&output.stdout)?;
    Ok(hits.iter().any(|hit| query.relevant.contains(&hit.id)))
}

fn measure(folder: &Path) -> Result<()> {
    let text = fs::read_to_string(folder.join("queries.jsonl"))?;
    let mut kinds: BTreeMap<String, Tally> = BTreeMap::new();
    for query in serde_json::Deserializer::from_str(&text).into_iter::<Query>() {
        let query = query?;
        let tally = kinds.entry(query.kind.clone()).or_default();
        tally.asked += 1;
        if is_recalled(folder, &query)? {
            tally.found += 1;
        }
    }
    println!("{:<12}{:>8}{:>8}{:>10}", "kind", "queries", "found", "recall@5");
    for (kind, Tally { asked, found }) in kinds {
        println!("{kind:<12}{asked:>8}{found:>8}{:>10.3}", f64::from(found) / f64::from(asked));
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
        eprintln!("error: {folder}/queries.jsonl: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
