//! `meridian-tui upkeep`

use serde_json::json;

use crate::cli::output::Output;
use crate::error::Result;
use crate::model::text::count;
use crate::project::Project;

pub fn run(project: &Project, output: Output) -> Result<()> {
    let tally = project.keep_up()?;
    let stale = if tally.stale == 0 { String::new() } else { format!(" and {}", count(tally.stale, "stale memory")) };
    output.print(
        || json!({"proposals": tally.proposals, "stale": tally.stale}),
        || format!("{}{stale}; the inbox shows a few at a time.", count(tally.proposals, "proposal")),
    )
}
