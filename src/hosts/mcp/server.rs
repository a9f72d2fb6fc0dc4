//! The protocol, which the official SDK speaks in both of its eras. Only this command starts a runtime.

use std::sync::{Mutex, PoisonError};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool as Definition, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};

use crate::agent::Tool;
use crate::error::{Error, Result};
use crate::hosts::mcp::SERVER;
use crate::hosts::mcp::calls::{Answer, CONTEXT_TOOL, Calls, Request};
use crate::model::host::HostId;

/// Codex shows about 250 characters.
const INSTRUCTIONS: &str = "This project's memory, tasks and plans. If you were given no Meridian context, call project_context before any work: no hooks run then, and nothing holds your edits while a plan waits for the user.";
const CONTEXT_DESCRIPTION: &str =
    "The project's rules, memories and open tasks. Call it first if you were given no Meridian context.";

struct Server {
    tools: Vec<Definition>,
    calls: Mutex<Calls>,
}

/// Until the input ends.
pub fn serve(calls: Calls) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let outcome = runtime.block_on(async {
        let server = Server { tools: definitions(), calls: Mutex::new(calls) };
        match server.serve(rmcp::transport::stdio()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(|error| Error::new(error.to_string())),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Error::new(format!("the client does not speak MCP: {error}"))),
        }
    });
    // It would otherwise wait for its read of standard input.
    runtime.shutdown_background();
    outcome
}

fn definition(name: &'static str, description: &'static str, schema: Value, only_reads: bool) -> Definition {
    // Every change can be undone, and none leaves the project. Codex asks before each call otherwise.
    let annotations = ToolAnnotations::new().read_only(only_reads).destructive(false).open_world(false);
    Definition::new(name, description, schema.as_object().cloned().unwrap_or_default()).with_annotations(annotations)
}

fn definitions() -> Vec<Definition> {
    let mut definitions: Vec<Definition> = Tool::offered_in(HostId::McpClient)
        .map(|tool| definition(tool.name(), tool.description(), tool.schema().to_value(), tool.only_reads()))
        .collect();
    definitions.push(definition(CONTEXT_TOOL, CONTEXT_DESCRIPTION, json!({"type": "object", "properties": {}}), true));
    definitions
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(SERVER, env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    /// It never yields, so calls run one at a time and in order.
    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if self.tools.iter().all(|known| known.name != call.name) {
            return Err(ErrorData::invalid_params(format!("Meridian has no tool {}", call.name), None));
        }
        let request = Request {
            tool: &call.name,
            arguments: call.arguments.unwrap_or_default().into(),
            meta: &context.meta,
            client: context.client_info().map(|client| client.name),
        };
        let Answer { text, is_error } = self.calls.lock().unwrap_or_else(PoisonError::into_inner).answer(&request);
        let content = vec![ContentBlock::text(text)];
        Ok(if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }.into())
    }
}
