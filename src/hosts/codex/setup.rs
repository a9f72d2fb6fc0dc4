//! Meridian in a project's settings for Codex, and what would keep Codex from running it.

use std::path::{Path, PathBuf};

use heck::ToSnakeCase;
use serde_json::{Value, json};

use crate::error::Result;
use crate::hosts::codex::tool_use::PATCH_TOOL;
use crate::hosts::hooks::Event;
use crate::hosts::hooks::settings::{self, Handler, JsonSettings, unusable};
use crate::hosts::mcp::SERVER;
use crate::model::fault::{Fault, FaultKind};
use crate::model::host::HostId;
use crate::project::{EditedSettings, HostSetup, ProjectRoot, Withdrawal, persons_text};

const HOST: HostId = HostId::Codex;
const HOOKS: &str = ".codex/hooks.json";
const CONFIG: &str = ".codex/config.toml";

#[derive(Debug)]
pub struct CodexSetup;

fn handlers() -> Vec<Handler> {
    // Otherwise it cuts the middle out of a long text.
    let whole = |event: Event| Handler { options: json!({"additionalContextLimit": 0}), ..Handler::usual(event) };
    vec![
        whole(Event::SessionStart),
        whole(Event::SubagentStart),
        whole(Event::UserPromptSubmit),
        Handler { held_tools: &[PATCH_TOOL], ..Handler::usual(Event::PreToolUse) },
        whole(Event::PostToolUse),
        Handler::usual(Event::PreCompact),
        Handler::usual(Event::Stop),
        Handler::usual(Event::SubagentStop),
        Handler::usual(Event::Interrupt),
        Handler::usual(Event::SessionEnd),
    ]
}

impl HostSetup for CodexSetup {
    fn id(&self) -> HostId {
        HOST
    }

    fn folder(&self) -> &'static str {
        ".codex"
    }

    fn signs_of_use(&self) -> &'static [&'static str] {
        &[".codex"]
    }

    fn persons_folder(&self) -> Option<PathBuf> {
        let chosen = std::env::var_os("CODEX_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        chosen.or_else(|| Some(std::env::home_dir()?.join(self.folder())))
    }

    fn edited_settings(&self, root: ProjectRoot<'_>) -> Result<Vec<EditedSettings>> {
        let hooks = JsonSettings::read(root, HOOKS)?;
        hooks.add_hooks(HOST, &handlers())?;
        Ok(vec![EditedSettings { file: CONFIG, text: with_server(root.text(CONFIG)?)?, removal: None }, hooks.edited()])
    }

    fn settings_without_meridian(&self, root: ProjectRoot<'_>) -> Result<Vec<Withdrawal>> {
        let hooks = JsonSettings::withdraw(root, HOOKS, |hooks| hooks.remove_own_hooks(HOST))?;
        Ok(without_server(root)?.into_iter().chain(hooks).collect())
    }

    fn is_installed(&self, root: ProjectRoot<'_>) -> bool {
        settings::has_hooks(root, HOOKS, HOST)
    }

    fn faults(&self, root: ProjectRoot<'_>) -> Vec<Fault> {
        let has_server = has_server(&project_config(root));
        if !self.is_installed(root) {
            let message = "has Meridian's tools but Codex has none of its hooks, so nothing holds an edit";
            let fault = Fault::in_root(FaultKind::Lint, CONFIG, message).hint(settings::repair(HOST));
            return if has_server { vec![fault] } else { Vec::new() };
        }
        let mut faults = settings::hook_faults(root, HOOKS, HOST, &handlers());
        if !has_server {
            let message = "lacks Meridian's server or is not valid TOML, so Codex has none of its tools";
            faults.push(Fault::in_root(FaultKind::Installation, CONFIG, message).hint(settings::repair(HOST)));
        }
        faults
    }

    fn manual_steps(&self, root: ProjectRoot<'_>) -> Vec<Fault> {
        if !self.is_installed(root) {
            return Vec::new();
        }
        let mut faults = Vec::from_iter(settings::path_fault(HOOKS, HOST));
        let mut add = |file: &str, message: &str, hint: &str| {
            faults.push(Fault::in_root(FaultKind::Lint, file, message).hint(hint.to_owned()));
        };
        let persons_file = self.persons_folder().unwrap_or_default().join("config.toml");
        let persons = parse(&persons_text(&persons_file)).unwrap_or_default();
        let layers = [(CONFIG, &project_config(root)), (&*persons_file.to_string_lossy(), &persons)];
        if let Some((file, config)) = layers.iter().find(|(_, config)| config["features"]["hooks"].is_boolean())
            && config["features"]["hooks"] == false
        {
            add(file, "hooks are switched off under [features], so nothing holds an edit", "remove that key");
        }
        if let Some((file, _)) = layers.iter().find(|(_, config)| config["mcp_servers"][SERVER]["enabled"] == false) {
            add(file, "Codex is told not to start Meridian's tools", "remove `enabled = false` from its server");
        }
        let folders = root.trust_folders();
        let level = |folder: &PathBuf| persons["projects"][&*folder.to_string_lossy()]["trust_level"].as_str();
        if folders.iter().find_map(level) != Some("trusted") {
            let hint = "start `codex` here, and trust the project and then its hooks";
            add(HOOKS, "Codex skips the hooks and the tools until you trust this project", hint);
            return faults;
        }
        let skipped = skipped_events(root, &folders, &persons["hooks"]["state"]);
        if !skipped.is_empty() {
            let message =
                format!("Codex skips the hooks that you have not trusted or have switched off: {}", skipped.join(", "));
            add(HOOKS, &message, "start `codex` here, and trust them at its question or in /hooks");
        }
        faults
    }
}

/// Codex keeps a person's trust under the file, the event and the hook's position.
fn skipped_events(root: ProjectRoot<'_>, folders: &[PathBuf], state: &Value) -> Vec<&'static str> {
    let hooks = JsonSettings::read(root, HOOKS).map(|hooks| hooks.value()).unwrap_or_default();
    let mut skipped = Vec::new();
    for handler in handlers() {
        let Some((group, position)) = handler.place_in(&hooks, HOST) else { continue };
        let event: &str = handler.event.into();
        let runs = |folder: &Path| {
            let known =
                &state[format!("{}:{}:{group}:{position}", folder.join(HOOKS).display(), event.to_snake_case())];
            known["trusted_hash"].is_string() && known["enabled"] != false
        };
        if !folders.iter().any(|folder| runs(folder)) {
            skipped.push(event);
        }
    }
    skipped
}

fn parse(text: &str) -> Result<Value, toml::de::Error> {
    toml::from_str(text)
}

fn project_config(root: ProjectRoot<'_>) -> Value {
    parse(&root.text(CONFIG).unwrap_or_default()).unwrap_or_default()
}

fn has_server(config: &Value) -> bool {
    settings::is_our_server(&config["mcp_servers"][SERVER])
}

/// A table at the end changes nothing before it.
fn with_server(config: String) -> Result<String> {
    let present =
        parse(&config).map_err(|error| unusable(CONFIG, &format!("is not valid TOML ({})", error.message())))?;
    settings::refuse_namesake(CONFIG, &present["mcp_servers"][SERVER])?;
    if has_server(&present) {
        return Ok(config);
    }
    let gap = match config.as_str() {
        "" => "",
        text if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let edited = format!("{config}{}", with_newlines_of(&config, &format!("{gap}{}", server_table())));
    parse(&edited).map_err(|_| {
        unusable(CONFIG, "has its mcp_servers on one line, which nothing can be added to")
            .hint("write each as a [mcp_servers.NAME] table, and run `meridian-tui init` again")
    })?;
    Ok(edited)
}

fn server_table() -> String {
    format!("[mcp_servers.{SERVER}]\ncommand = \"{}\"\nargs = [\"mcp\"]\n", settings::PROGRAM)
}

fn with_newlines_of(config: &str, text: &str) -> String {
    if config.contains("\r\n") { text.replace('\n', "\r\n") } else { text.to_owned() }
}

/// Only the table as it was written goes, and only if all else reads as before.
fn without_server(root: ProjectRoot<'_>) -> Result<Option<Withdrawal>> {
    let mut wanted = project_config(root);
    if !has_server(&wanted) {
        return Ok(None);
    }
    let config = root.text(CONFIG)?;
    let Some((before, after)) = config.split_once(&with_newlines_of(&config, &server_table())) else {
        return Ok(Some(Withdrawal::Keep(CONFIG)));
    };
    let gap = with_newlines_of(&config, "\n");
    let before = before.strip_suffix(&gap).filter(|rest| rest.ends_with('\n')).unwrap_or(before);
    let text = format!("{before}{after}");

    if let Some(servers) = wanted["mcp_servers"].as_object_mut() {
        servers.shift_remove(SERVER);
    }
    let mut left = parse(&text).unwrap_or_default();
    if left["mcp_servers"].is_null() {
        left["mcp_servers"] = json!({});
    }
    Ok(Some(if left != wanted {
        Withdrawal::Keep(CONFIG)
    } else if text.trim().is_empty() && !root.is_link(CONFIG) {
        Withdrawal::Remove(CONFIG)
    } else {
        Withdrawal::Edit { file: CONFIG, text }
    }))
}
