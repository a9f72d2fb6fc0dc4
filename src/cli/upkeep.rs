//! `meridian-tui upkeep`

use serde_json::json;

use crate::cli::output::Output;
use crate::error::Result;
use crate::model::text::count;
use crate::project::Project;

pub fn run(project: &Project, output: Output) -> Result<()> {
    let proposals = project.keep_up()?;
    output.print(
        || json!({"proposals": proposals}),
        || format!("{}; the inbox shows a few at a time.", count(proposals, "proposal")),
    )
}
