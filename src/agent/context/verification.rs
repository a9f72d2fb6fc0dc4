//! Giving a session the memories that a person wants verified.

use crate::agent::context::cautions::Cautions;
use crate::agent::session::presence::live_sessions;
use crate::agent::session::request::SessionRequest;
use crate::agent::text::clipped;
use crate::error::Result;
use crate::model::memory::Memory;

const MEMORY_CHARS: usize = 600;
const LINKS_CHARS: usize = 300;
const ASK: &str = "the user asks you to verify these memories. Read the code as it is now, and change none of it. \
    Answer for each with memory_feedback and a reason: verdict holds, or wrong with a correction if you know what is right. \
    The user decides on your answers.";

/// Those that were sent to this session, and those that no live session awaits.
pub fn receive_at_prompt(request: &SessionRequest<'_>) -> Result<Option<String>> {
    let is_live = |id: &str| live_sessions(&request.view.project).iter().any(|live| live.id == id);
    receive(request, |session| session.is_none_or(|id| id == request.session_id() || !is_live(id)))
}

/// Only those that were sent to this session, which should have no other work in hand.
pub fn receive_between_turns(request: &SessionRequest<'_>) -> Result<Option<String>> {
    if request.lineage.is_child() {
        return Ok(None);
    }
    receive(request, |session| session == Some(request.session_id()))
}

fn receive(request: &SessionRequest<'_>, is_meant: impl Fn(Option<&str>) -> bool) -> Result<Option<String>> {
    let project = &request.view.project;
    let memories = project.verifications().take(is_meant, || project.memories())?;
    if memories.is_empty() {
        return Ok(None);
    }
    let memories: Vec<&Memory> = memories.iter().collect();
    let cautions = Cautions::about(project, &request.view.memories(), &memories);
    let mut text = ASK.to_owned();
    for memory in memories {
        text += &format!("\n- {} {}", memory.id, clipped(&memory.titled_text(), MEMORY_CHARS));
        if !memory.links.is_empty() {
            text += &format!("\n  Links: {}", clipped(&cautions.links(memory).join(", "), LINKS_CHARS));
        }
        text += &cautions.lines(memory);
    }
    Ok(Some(text))
}
