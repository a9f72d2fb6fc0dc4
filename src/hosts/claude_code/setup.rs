//! Meridian in a project's settings for Claude Code, and what would keep Claude Code from running it.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::error::Result;
use crate::hosts::claude_code::events::{CONTEXT_PARTS, IDLE_NOTICE};
use crate::hosts::claude_code::tool_use::EDIT_TOOLS;
use crate::hosts::claude_code::{original, plan_mode};
use crate::hosts::hooks::settings::{self, Handler, JsonSettings, PROGRAM, input};
use crate::hosts::hooks::{Event, Role};
use crate::hosts::mcp::SERVER;
use crate::model::fault::{Fault, FaultKind};
use crate::model::host::HostId;
use crate::project::{EditedSettings, HostSetup, ProjectRoot, Withdrawal, persons_text};

const HOST: HostId = HostId::ClaudeCode;
const SETTINGS: &str = ".claude/settings.json";
/// The person's own, which is only read.
const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
const SERVERS: &str = ".mcp.json";
/// For the hooks that wait for a person.
const WEEK_SECONDS: u64 = 7 * 86_400;

#[derive(Debug)]
pub struct ClaudeCodeSetup;

fn handlers() -> Vec<Handler> {
    let mut handlers = Vec::new();
    for event in [Event::SessionStart, Event::SubagentStart] {
        handlers.push(Handler::usual(event));
        handlers.extend((2..=CONTEXT_PARTS).map(|part| Handler { role: Role::Part(part), ..Handler::usual(event) }));
    }
    let waiting = |event: Event| {
        let options = json!({"asyncRewake": true, "timeout": WEEK_SECONDS});
        Handler { role: Role::Wait, options, ..Handler::usual(event) }
    };
    handlers.extend([
        Handler::usual(Event::UserPromptSubmit),
        waiting(Event::UserPromptSubmit),
        Handler { held_tools: &EDIT_TOOLS, ..Handler::usual(Event::PreToolUse) },
        Handler {
            matcher: Some(plan_mode::TOOL),
            options: json!({"timeout": WEEK_SECONDS}),
            ..Handler::usual(Event::PermissionRequest)
        },
        Handler::usual(Event::PostToolUse),
        Handler::usual(Event::PostToolUseFailure),
        Handler::usual(Event::PostToolBatch),
        Handler::usual(Event::PreCompact),
        Handler::usual(Event::Stop),
        waiting(Event::Stop),
        Handler::usual(Event::StopFailure),
        Handler::usual(Event::SubagentStop),
        Handler { matcher: Some(IDLE_NOTICE), ..Handler::usual(Event::Notification) },
        Handler::usual(Event::SessionEnd),
    ]);
    handlers
}

impl HostSetup for ClaudeCodeSetup {
    fn id(&self) -> HostId {
        HOST
    }

    fn folder(&self) -> &'static str {
        ".claude"
    }

    fn signs_of_use(&self) -> &'static [&'static str] {
        &[".claude", "CLAUDE.md"]
    }

    fn persons_folder(&self) -> Option<PathBuf> {
        chosen_folder().or_else(|| Some(std::env::home_dir()?.join(self.folder())))
    }

    fn edited_settings(&self, root: ProjectRoot<'_>) -> Result<Vec<EditedSettings>> {
        let servers = JsonSettings::read(root, SERVERS)?;
        let server = &servers.value()["mcpServers"][SERVER];
        settings::refuse_namesake(SERVERS, server)?;
        if server.is_null() {
            // Otherwise the model has to search for the tools first.
            let server = json!({"command": PROGRAM, "args": ["mcp"], "alwaysLoad": true});
            servers.object(&["mcpServers"])?.append(SERVER, input(server));
        }

        let settings = JsonSettings::read(root, SETTINGS)?;
        let present = settings.value();
        let mut removal = None;
        if original::has_hooks(root, &present) {
            settings.remove_hooks(|command| original::script_in(command).is_some());
            removal = Some("the hooks of the original Meridian");
        }
        if self.has_original_plugin(&present) {
            let plugins = settings.object(&["enabledPlugins"])?;
            match plugins.get(original::PLUGIN) {
                Some(plugin) => plugin.set_value(false.into()),
                None => drop(plugins.append(original::PLUGIN, false.into())),
            }
            removal = Some("the original Meridian");
        }
        // Only once, since a person may take the rule out again.
        let rule = tools_rule();
        if !self.is_installed(root) && !lists(&present["permissions"]["allow"], &rule) {
            settings.list(&["permissions"], "allow")?.append(rule.into());
        }
        settings.add_hooks(HOST, &handlers())?;
        Ok(vec![servers.edited(), EditedSettings { removal, ..settings.edited() }])
    }

    fn settings_without_meridian(&self, root: ProjectRoot<'_>) -> Result<Vec<Withdrawal>> {
        let servers = JsonSettings::withdraw(root, SERVERS, |servers| {
            if settings::is_our_server(&servers.value()["mcpServers"][SERVER]) {
                servers.remove(&["mcpServers", SERVER]);
            }
        })?;
        let settings = JsonSettings::withdraw(root, SETTINGS, |settings| {
            settings.remove_own_hooks(HOST);
            settings.remove_item(&["permissions", "allow"], &tools_rule());
        })?;
        Ok(servers.into_iter().chain(settings).collect())
    }

    fn is_installed(&self, root: ProjectRoot<'_>) -> bool {
        settings::has_hooks(root, SETTINGS, HOST)
    }

    fn faults(&self, root: ProjectRoot<'_>) -> Vec<Fault> {
        let has_server = settings::is_our_server(&value_of(root, SERVERS)["mcpServers"][SERVER]);
        if !self.is_installed(root) {
            // The server alone is a choice that a person can make.
            let message = "has Meridian's tools but Claude Code has none of its hooks, so nothing holds an edit";
            let fault = Fault::in_root(FaultKind::Lint, SERVERS, message).hint(settings::repair(HOST));
            return if has_server { vec![fault] } else { Vec::new() };
        }
        let mut faults = settings::hook_faults(root, SETTINGS, HOST, &handlers());
        let mut add = |file: &str, message: &str| {
            faults.push(Fault::in_root(FaultKind::Installation, file, message).hint(settings::repair(HOST)));
        };
        if !has_server {
            add(SERVERS, "lacks Meridian's server, so Claude Code has none of its tools");
        }
        let project = value_of(root, SETTINGS);
        if original::has_hooks(root, &project) || self.has_original_plugin(&project) {
            add(SETTINGS, "the original Meridian runs beside this one");
        }
        faults
    }

    fn manual_steps(&self, root: ProjectRoot<'_>) -> Vec<Fault> {
        if !self.is_installed(root) {
            return Vec::new();
        }
        let mut faults = Vec::from_iter(settings::path_fault(SETTINGS, HOST));
        let mut add = |file: &str, message: &str, hint: &str| {
            faults.push(Fault::in_root(FaultKind::Lint, file, message).hint(hint.to_owned()));
        };
        let local = value_of(root, LOCAL_SETTINGS);
        let persons_file = self.persons_folder().unwrap_or_default().join("settings.json").display().to_string();
        // The nearest file that has a key decides.
        let layers = [
            (LOCAL_SETTINGS, &local),
            (SETTINGS, &value_of(root, SETTINGS)),
            (&persons_file, &self.persons_settings()),
        ];
        if let Some((file, settings)) = layers.iter().find(|(_, settings)| settings["disableAllHooks"].is_boolean())
            && settings["disableAllHooks"] == true
        {
            add(
                file,
                "disableAllHooks makes Claude Code skip Meridian's hooks, so nothing holds an edit",
                "remove that key",
            );
        }
        if let Some((file, _)) = layers.iter().find(|(_, settings)| lists(&settings["disabledMcpjsonServers"], SERVER))
        {
            add(file, "Claude Code is told not to start Meridian's tools", "take it out of disabledMcpjsonServers");
        }
        if original::has_hooks(root, &local) || local["enabledPlugins"][original::PLUGIN] == true {
            add(LOCAL_SETTINGS, "the original Meridian runs beside this one", "remove its hooks or its plugin there");
        }
        if !is_trusted(root.path()) {
            let hint = "start `claude` in this very folder, and say yes to the folder and to the server meridian";
            add(SETTINGS, "Claude Code skips the hooks until you trust this folder", hint);
        }
        faults
    }
}

impl ClaudeCodeSetup {
    fn persons_settings(&self) -> Value {
        self.persons_folder().map(|folder| persons_value(&folder.join("settings.json"))).unwrap_or_default()
    }

    /// A project's settings can switch off a plugin that the person has for all their projects.
    fn has_original_plugin(&self, project: &Value) -> bool {
        let choice = |settings: &Value| settings["enabledPlugins"][original::PLUGIN].as_bool();
        choice(project).or_else(|| choice(&self.persons_settings())) == Some(true)
    }
}

/// It lets Meridian's own tools run without a question.
fn tools_rule() -> String {
    format!("mcp__{SERVER}")
}

fn chosen_folder() -> Option<PathBuf> {
    std::env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// Trust in a folder reaches those below it.
fn is_trusted(project: &Path) -> bool {
    let Some(folder) = chosen_folder().or_else(std::env::home_dir) else { return false };
    let state = persons_value(&folder.join(".claude.json"));
    project.ancestors().any(|folder| state["projects"][&*folder.to_string_lossy()]["hasTrustDialogAccepted"] == true)
}

fn value_of(root: ProjectRoot<'_>, file: &'static str) -> Value {
    JsonSettings::read(root, file).map(|settings| settings.value()).unwrap_or_default()
}

fn persons_value(path: &Path) -> Value {
    serde_json::from_str(&persons_text(path)).unwrap_or_default()
}

fn lists(list: &Value, item: &str) -> bool {
    list.as_array().is_some_and(|items| items.iter().any(|known| known == item))
}
