//! The programs that agents run in, as far as stored records and a person's screen name them.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, VariantArray)]
pub enum HostId {
    #[default]
    OpenCode,
    ClaudeCode,
    Codex,
    /// Any program that has Meridian's tools, and none of its hooks.
    McpClient,
}

impl HostId {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub const fn name(self) -> &'static str {
        match self {
            Self::OpenCode => "OpenCode",
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::McpClient => "the MCP client",
        }
    }

    /// As commands and JSON spell it.
    pub const fn key(self) -> &'static str {
        match self {
            Self::OpenCode => "opencode",
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::McpClient => "mcp",
        }
    }

    /// What a person types to start it, which is also its shortest name.
    pub const fn command(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude",
            Self::OpenCode | Self::Codex | Self::McpClient => self.key(),
        }
    }

    /// What a person does once it has started.
    pub fn way_to_a_plan(self) -> &'static str {
        match self {
            Self::OpenCode => "switch to its meridian-plan agent (Tab; Shift+Tab in version 2) and describe a change",
            Self::ClaudeCode => "switch to its plan mode (Shift+Tab) and describe a change",
            Self::Codex | Self::McpClient => "ask it to plan a change as a Meridian task",
        }
    }

    /// The file in a project's root that it gives every session by itself.
    pub fn instructions_file(self) -> Option<&'static str> {
        match self {
            Self::OpenCode | Self::Codex => Some("AGENTS.md"),
            Self::ClaudeCode => Some("CLAUDE.md"),
            Self::McpClient => None,
        }
    }

    /// Without them no edit is seen or held, and no turn can be started.
    pub fn has_hooks(self) -> bool {
        self != Self::McpClient
    }

    /// Whether a tool of Meridian's can raise the host's own prompt.
    pub fn has_approval_tool(self) -> bool {
        self == Self::OpenCode
    }

    /// The way of running it in which it answers a plan's prompt by itself.
    pub fn unattended_command(self) -> Option<&'static str> {
        match self {
            Self::OpenCode => Some("opencode run --auto"),
            Self::ClaudeCode | Self::Codex | Self::McpClient => None,
        }
    }
}
