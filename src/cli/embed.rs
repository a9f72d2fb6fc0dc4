//! `meridian-tui embed`

use std::io;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use crate::cli::output::Output;
use crate::error::Result;
use crate::model::text::count;
use crate::project::{Progress, Project};

const BAR_CELLS: u64 = 24;
const MEGABYTE: u64 = 1_000_000;

#[derive(Debug, Args)]
pub struct EmbedArgs {
    /// Take all-MiniLM-L6-v2 from this folder instead of downloading it
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
    /// Go back to searching by words only
    #[arg(long, conflicts_with = "model")]
    off: bool,
}

pub fn run(project: &Project, arguments: &EmbedArgs, output: Output) -> Result<()> {
    let embedded = if arguments.off {
        project.disable_meaning().map(|()| 0)?
    } else {
        let mut bar = Bar::default();
        project.enable_meaning(arguments.model.as_deref(), |progress| bar.show(progress))?
    };
    let text = || match embedded {
        _ if arguments.off => "Search by meaning is off.".to_owned(),
        0 => "Search by meaning is on, and up to date.".to_owned(),
        _ => format!("Embedded {}. Search by meaning is on.", count(embedded, "memory")),
    };
    output.print(|| json!({"semantic_search": !arguments.off, "embedded": embedded}), text)
}

/// A line on standard error, where that is a terminal, which is wiped at the end.
#[derive(Default)]
struct Bar {
    shown: String,
}

impl Bar {
    fn show(&mut self, progress: Progress) {
        let (what, done, total, unit) = match progress {
            Progress::Downloading { bytes, of } => ("Downloading", bytes / MEGABYTE, of / MEGABYTE, " MB"),
            Progress::Embedding { texts, of } => ("Embedding", texts as u64, of as u64, ""),
        };
        let filled = done * BAR_CELLS / total.max(1);
        let cells: String = (0..BAR_CELLS).map(|cell| if cell < filled { '█' } else { '░' }).collect();
        self.replace(format!("{what} {cells} {done}/{total}{unit}"));
    }

    fn replace(&mut self, line: String) {
        if line != self.shown && io::stderr().is_terminal() {
            write!(io::stderr(), "\r{}\r{line}", " ".repeat(self.shown.chars().count())).ok();
        }
        self.shown = line;
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.replace(String::new());
    }
}
