//! How many planted contradictions are found, and how much else is called disputed.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode, Output};

use serde::Deserialize;
use serde_json::json;

const USAGE: &str = r#"Usage: cargo bench --bench disputes -- DIR [--verbose]

DIR holds a .meridian folder and planted.jsonl, whose lines look like
{"contradicts": "mem-0041", "summary": "Tokens last an hour.", "title": "Tokens", "links": ["src/auth.ts"], "tags": []}

"contradicts" is null for a harmless one, and the last three keys are optional. Each is planted by itself, in a copy.
--verbose prints every pair, miss and false alarm."#;

const PLANTED_ID: &str = "mem-9999999";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Planted {
    contradicts: Option<String>,
    title: Option<String>,
    summary: String,
    links: Option<Vec<String>>,
    tags: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Dispute {
    older: Side,
    newer: Side,
}

#[derive(Deserialize)]
struct Side {
    id: String,
    statement: String,
}

impl Dispute {
    fn involves(&self, id: &str) -> bool {
        self.older.id == id || self.newer.id == id
    }

    fn print(&self, label: &str) {
        println!(
            "{label}\n  {}: {}\n  {}: {}",
            self.older.id, self.older.statement, self.newer.id, self.newer.statement
        );
    }
}

#[derive(Default)]
struct Tally {
    contradictions: usize,
    found: usize,
    /// Disputes of a contradiction with a memory other than the one that it was written against.
    besides: usize,
    harmless: usize,
    flagged: usize,
    /// Contradictions whose writer is shown the right memory, and harmless ones whose writer is shown any.
    told: usize,
    told_needlessly: usize,
}

fn run(folder: &Path, memories: &str, arguments: &[&str]) -> Result<Output> {
    fs::write(folder.join(".meridian/memory.jsonl"), memories)?;
    let output =
        Command::new(env!("CARGO_BIN_EXE_meridian-tui")).arg("--json").args(arguments).current_dir(folder).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(output)
}

/// All that are open, as the inbox is given them.
fn disputes(folder: &Path, memories: &str) -> Result<Vec<Dispute>> {
    Ok(serde_json::from_slice(&run(folder, memories, &["memory", "disputes"])?.stdout)?)
}

/// What whoever saves it is shown of other memories.
fn quotations(folder: &Path, memories: &str, planted: &Planted) -> Result<Vec<String>> {
    let mut arguments = vec!["memory", "add"];
    if let Some(title) = &planted.title {
        arguments.extend(["--title", title]);
    }
    for link in planted.links.iter().flatten() {
        arguments.extend(["--link", link]);
    }
    arguments.extend(["--", &planted.summary]);
    let warnings = String::from_utf8(run(folder, memories, &arguments)?.stderr)?;
    Ok(warnings.lines().filter(|line| line.contains(", which says ")).map(str::to_owned).collect())
}

fn measure(source: &Path, is_verbose: bool) -> Result<()> {
    let read = |file: &str| fs::read_to_string(source.join(file)).map_err(|error| format!("{file}: {error}"));
    let (memories, planted) = (read(".meridian/memory.jsonl")?, read("planted.jsonl")?);
    let copy = tempfile::tempdir()?;
    fs::create_dir(copy.path().join(".meridian"))?;
    let before = disputes(copy.path(), &memories)?;
    if is_verbose {
        for dispute in &before {
            dispute.print("before planting");
        }
    }

    let mut tally = Tally::default();
    for planted in serde_json::Deserializer::from_str(&planted).into_iter::<Planted>() {
        let planted = planted?;
        let quotations = quotations(copy.path(), &memories, &planted)?;
        let Planted { contradicts, title, summary, links, tags } = planted;
        let (links, tags) = (links.unwrap_or_default(), tags.unwrap_or_default());
        let line = json!({
            "id": PLANTED_ID, "timestamp": "2999-01-01T00:00:00Z", "title": title, "summary": summary, "links": links, "tags": tags,
        });
        let mut found = disputes(copy.path(), &format!("{}\n{line}\n", memories.trim_end()))?;
        found.retain(|dispute| dispute.involves(PLANTED_ID));
        if let Some(id) = contradicts {
            let is_found = found.iter().any(|dispute| dispute.involves(&id));
            tally.contradictions += 1;
            tally.told += usize::from(quotations.iter().any(|text| text.contains(&format!("with {id},"))));
            tally.found += usize::from(is_found);
            tally.besides += found.len() - usize::from(is_found);
            if is_verbose && !is_found {
                println!("missed against {id}\n  {summary}");
            }
        } else {
            tally.harmless += 1;
            tally.told_needlessly += usize::from(!quotations.is_empty());
            tally.flagged += usize::from(!found.is_empty());
            if is_verbose && let Some(dispute) = found.first() {
                dispute.print("harmless, but flagged");
            }
        }
    }
    println!("pairs disputed before planting  {}", before.len());
    println!("contradictions found            {} of {}", tally.found, tally.contradictions);
    println!("their disputes with others      {}", tally.besides);
    println!("harmless ones flagged           {} of {}", tally.flagged, tally.harmless);
    println!("shown on saving a contradiction {} of {}", tally.told, tally.contradictions);
    println!("shown on saving a harmless one  {} of {}", tally.told_needlessly, tally.harmless);
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // Cargo adds `--bench`.
    let Some(folder) = arguments.iter().find(|argument| !argument.starts_with("--")) else {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    };
    if let Err(error) = measure(Path::new(folder), arguments.iter().any(|argument| argument == "--verbose")) {
        eprintln!("error: {folder}: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
