//! The turn of a `/learn` command, in which an agent surveys the repository. Whatever it and its subagents do to the
//! memories meanwhile waits for a person. The message tells, so the model has nothing to remember.

use crate::agent::session::lineage::Lineage;
use crate::agent::session::state::Session;
use crate::project::Project;

/// How the command's message begins.
const OPENING: &str = "Propose memories for Meridian from this repository:";

/// Whether the session surveys once it has this message.
pub fn goes_on_after(lineage: &Lineage, message: &str) -> bool {
    // A host may put a message in quotes.
    if message.trim_start_matches(['"', ' ', '\n']).starts_with(OPENING) {
        return true;
    }
    // A subagent keeps a mark of its own, since it may outlast its parent's turn.
    if lineage.is_child() {
        return lineage.ancestors.iter().any(|ancestor| ancestor.work.is_survey);
    }
    // Neither a remark in the middle of the turn nor a host's own message, which has no text, ends it.
    let session = &lineage.current;
    session.work.is_survey && (session.is_busy || message.trim().is_empty())
}

pub fn is_under_way(lineage: &Lineage) -> bool {
    lineage.sessions().any(|session| session.work.is_survey)
}

/// For a command run in a session's shell.
pub fn is_surveying(project: &Project, session: &str) -> bool {
    Session::read(project, session).is_some_and(|session| session.work.is_survey)
}
