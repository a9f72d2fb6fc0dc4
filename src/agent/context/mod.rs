//! What an agent is told without asking: the block, recalled memories, and a person's decisions.

pub mod active_task;
pub mod block;
pub mod cautions;
pub mod next_work;
pub mod parts;
pub mod recall;
pub mod remarks;
pub mod reviews;
pub mod summary;
pub mod unheard_decisions;
pub mod verification;

use crate::agent::context::block::Block;
use crate::agent::guard::gate::ReadingGate;
use crate::agent::session::request::SessionRequest;
use crate::agent::session::state::Told;
use crate::agent::tools::catalog::Tool;
use crate::error::Result;

/// What goes with a request to the model.
#[derive(Debug, PartialEq)]
pub struct Context {
    /// Joins the system message.
    pub block: String,
    /// In the words for this session's agent.
    pub descriptions: Vec<(Tool, String)>,
    pub told: Vec<Told>,
}

/// For each request that repeats the conversation.
pub fn context(request: &mut SessionRequest<'_>) -> Result<Context> {
    request.view.project.authorship().notice_outside_changes()?;
    note_new_message(request);
    let block = give_block(request)?.text;
    let session = &request.lineage.current;
    let descriptions =
        Tool::ALL.iter().map(|&tool| (tool, tool.description_for(request.host, &session.agent))).collect();
    Ok(Context { block, descriptions, told: session.told.clone() })
}

fn give_block(request: &mut SessionRequest<'_>) -> Result<Block> {
    let block = block::block_for(request.view, &request.settings, &request.lineage)?;
    ReadingGate::of(request).count_as_read(block.whole_files.clone())?;
    Ok(block)
}

/// The model is about to write another message.
pub fn note_new_message(request: &mut SessionRequest<'_>) {
    ReadingGate::of(request).note_new_message();
    request.lineage.root_mut().loose_edits.note_new_message();
}

/// For a host in which the block joins the conversation once, and cannot be replaced.
pub fn lasting_context(request: &mut SessionRequest<'_>) -> Result<String> {
    request.view.project.authorship().notice_outside_changes()?;
    let block = give_block(request)?;
    request.lineage.current.listed = block.memories.into_iter().map(|(id, _)| id).collect();
    Ok(block.text)
}

/// For an agent that asks for it, and so gets the tasks and memories as they are now.
pub fn fresh_context(request: &mut SessionRequest<'_>) -> Result<String> {
    block::forget_block(&request.view.project, request.session_id())?;
    lasting_context(request)
}
