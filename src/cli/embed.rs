//! `meridian-tui embed`

use std::io;
use std::io::{IsTerminal, Write};

use serde_json::json;

use crate::cli::args::EmbedArgs;
use crate::cli::output::Output;
use crate::error::Result;
use crate::model::text::count;
use crate::project::{Progress, Project};

const BAR_CELLS: u64 = 24;
const MEGABYTE: u64 = 1_000_000;

pub fn run(project: &Project, arguments: &EmbedArgs, output: Output) -> Result<()> {
    if arguments.off {
        project.semantic_search().turn_off()?;
        return output
            .print(|| json!({"semantic_search": false, "embedded": 0}), || "Search by meaning is off.".to_owned());
    }
    let mut bar = Bar::default();
    let embedded = project.semantic_search().turn_on(arguments.model.as_deref(), |progress| bar.show(progress))?;
    drop(bar);
    let text = || match embedded {
        0 => "Search by meaning is on, and up to date.".to_owned(),
        _ => format!("Embedded {}. Search by meaning is on.", count(embedded, "memory")),
    };
    output.print(|| json!({"semantic_search": true, "embedded": embedded}), text)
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
