//! Replays a repository's history under memories that cite its code, and counts those that are flagged.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Instant;

use serde::Deserialize;

const USAGE: &str = "Usage: cargo bench --bench staleness -- REPOSITORY [COMMITS]

In a clone, 100 memories cite random lines of the code as it was COMMITS ago (200 by default). The commits are then
checked out one by one, and the memories are checked after each. `git blame` says whose lines have changed by the end.";

const MEMORIES: usize = 100;
const DEFAULT_COMMITS: usize = 200;
const CITED_LINES: RangeInclusive<usize> = 3..=20;
const CODE: [&str; 9] = [".c", ".cpp", ".go", ".java", ".js", ".py", ".rs", ".ts", ".tsx"];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A file, and a line of it counted from one.
type Place = (String, usize);

struct Cited {
    id: String,
    link: String,
    file: String,
    /// Those that are not blank.
    lines: Vec<usize>,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
}

fn run(folder: &Path, program: &str, arguments: &[&str]) -> Result<String> {
    let output = Command::new(program).args(arguments).current_dir(folder).output()?;
    if !output.status.success() {
        return Err(format!("{program} {}: {}", arguments.join(" "), String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn meridian(folder: &Path, arguments: &[&str]) -> Result<String> {
    run(folder, env!("CARGO_BIN_EXE_meridian-tui"), arguments)
}

fn code_files(listing: &str) -> Vec<&str> {
    listing.split('\0').filter(|file| CODE.iter().any(|ending| file.ends_with(ending))).collect()
}

/// Each line of code is as likely as any other to start a citation.
fn cite(folder: &Path) -> Result<Vec<Cited>> {
    let listing = run(folder, "git", &["ls-files", "-z"])?;
    let mut filled: Vec<(&str, usize)> = Vec::new();
    for file in code_files(&listing) {
        let text = String::from_utf8_lossy(&fs::read(folder.join(file))?).into_owned();
        filled.extend(text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).map(|(_, at)| (file, at)));
    }
    if filled.is_empty() {
        return Err("it had no code then".into());
    }
    let mut random = fastrand::Rng::with_seed(1);
    let mut cited = Vec::new();
    for number in 1..=MEMORIES {
        let start = random.usize(..filled.len());
        let file = filled[start].0;
        let following = filled[start..].iter().take_while(|(other, _)| *other == file);
        let lines: Vec<usize> = following.take(random.usize(CITED_LINES)).map(|&(_, at)| at).collect();
        let link = format!("{file}:{}-{}", lines[0], lines[lines.len() - 1]);
        meridian(folder, &["memory", "add", &format!("Note {number}"), "--link", &link])?;
        cited.push(Cited { id: format!("mem-{number:04}"), link, file: file.to_owned(), lines });
    }
    Ok(cited)
}

/// For each line of `base` that is still there, where it stands among the lines of its file that are not blank.
fn survivors(folder: &Path, base: &str, changed_files: &[&str]) -> Result<HashMap<Place, Vec<Place>>> {
    let mut survivors: HashMap<Place, Vec<Place>> = HashMap::new();
    for file in changed_files.iter().filter(|file| folder.join(file).is_file()) {
        let blame =
            run(folder, "git", &["blame", "--line-porcelain", "-w", "-M", "-C", &format!("{base}.."), "--", file])?;
        let (mut old_line, mut old_file, mut rank) = (None, "", 0);
        for line in blame.lines() {
            if let Some(code) = line.strip_prefix('\t') {
                rank += usize::from(!code.trim().is_empty());
                if let Some(old_line) = old_line.take() {
                    survivors.entry((old_file.to_owned(), old_line)).or_default().push(((*file).to_owned(), rank));
                }
            } else if let Some(numbers) = line.strip_prefix(base) {
                old_line = numbers.split_whitespace().next().and_then(|number| number.parse().ok());
            } else if let Some(name) = line.strip_prefix("filename ") {
                old_file = name;
            }
        }
    }
    Ok(survivors)
}

/// Whether all its lines are still there, one after the other.
fn is_intact(cited: &Cited, survivors: &HashMap<Place, Vec<Place>>) -> bool {
    let places = |line: usize| survivors.get(&(cited.file.clone(), line)).map_or(&[][..], Vec::as_slice);
    places(cited.lines[0]).iter().any(|(file, first)| {
        cited.lines.iter().zip(*first..).all(|(&line, rank)| places(line).contains(&(file.clone(), rank)))
    })
}

fn measure(repository: &Path, span: usize) -> Result<()> {
    let clone = tempfile::tempdir()?;
    let folder = clone.path();
    run(folder, "git", &["clone", "--quiet", &fs::canonicalize(repository)?.to_string_lossy(), "."])?;
    let log = run(folder, "git", &["rev-list", "--first-parent", "--reverse", &format!("-{}", span + 1), "HEAD"])?;
    let commits: Vec<&str> = log.lines().collect();
    let base = commits[0];
    // With no later commit in reach, as when the memories were written.
    run(folder, "git", &["remote", "remove", "origin"])?;
    run(folder, "git", &["reset", "--quiet", "--hard", base])?;
    fs::create_dir_all(folder.join(".meridian"))?;
    let cited = cite(folder)?;

    let mut stale = BTreeSet::new();
    let mut times = Vec::new();
    for commit in &commits[1..] {
        run(folder, "git", &["reset", "--quiet", "--hard", commit])?;
        let start = Instant::now();
        let listed = meridian(folder, &["memory", "list", "is:stale", "--json"])?;
        times.push(start.elapsed());
        stale = serde_json::from_str::<Vec<Listed>>(&listed)?.into_iter().map(|memory| memory.id).collect();
    }
    times.sort();

    let listing = run(folder, "git", &["diff", "--name-only", "--no-renames", "-z", base, "HEAD"])?;
    let changed_files = code_files(&listing);
    let survivors = survivors(folder, base, &changed_files)?;
    let (changed, others): (Vec<&Cited>, Vec<&Cited>) =
        cited.iter().partition(|cited| changed_files.contains(&cited.file.as_str()) && !is_intact(cited, &survivors));
    for cited in changed.iter().filter(|cited| !stale.contains(&cited.id)) {
        println!("missed: {}", cited.link);
    }
    for cited in others.iter().filter(|cited| stale.contains(&cited.id)) {
        println!("flagged, though unchanged: {}", cited.link);
    }
    let flagged = |group: &[&Cited]| group.iter().filter(|cited| stale.contains(&cited.id)).count();
    let in_changed_files = others.iter().filter(|cited| changed_files.contains(&cited.file.as_str())).count();
    println!("replayed {} commits from {base:.10}", times.len());
    println!("changed, and flagged  {} of {}", flagged(&changed), changed.len());
    println!(
        "others, and flagged   {} of {} ({in_changed_files} in files that changed)",
        flagged(&others),
        others.len()
    );
    if let Some(slowest) = times.last() {
        println!("a check of all        {:.0?} (median), {slowest:.0?} (slowest)", times[times.len() / 2]);
    }
    Ok(())
}

fn main() -> ExitCode {
    // Cargo adds `--bench`.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let span = arguments.get(1).map_or(Ok(DEFAULT_COMMITS), |typed| typed.parse());
    let (Some(repository), Ok(span)) = (arguments.first(), span) else {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    };
    if let Err(error) = measure(Path::new(repository), span) {
        eprintln!("error: {repository}: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
