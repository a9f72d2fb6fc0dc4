//! A host's JSON settings, edited so that all else in them stays as it was typed, and Meridian's hooks in them.

use std::path::PathBuf;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::hosts::hooks::{Event, Role};
use crate::hosts::mcp::SERVER;
use crate::model::fault::{Fault, FaultKind};
use crate::model::host::HostId;
use crate::model::text::decode;
use crate::project::{EditedSettings, ProjectRoot, Withdrawal};

pub const PROGRAM: &str = "meridian-tui";
/// What a waiting hook exits with to wake its session. Its command line turns that into the host's 2.
pub const WAKE_STATUS: u8 = 3;
const BOM: &str = "\u{feff}";

pub struct Handler {
    pub event: Event,
    pub role: Role,
    pub matcher: Option<&'static str>,
    /// The tools that it refuses a held session when Meridian cannot be run.
    pub held_tools: &'static [&'static str],
    /// Its keys beside `type` and `command`.
    pub options: Value,
}

impl Handler {
    pub fn usual(event: Event) -> Self {
        Self { event, role: Role::Usual, matcher: None, held_tools: &[], options: json!({}) }
    }

    /// Codex asks for trust again whenever this changes. An earlier Meridian, which lacks the command, exits with 2, and
    /// that would block the call.
    fn command(&self, host: HostId) -> String {
        let start = format!("{PROGRAM} hook {} --pid $PPID", host.key());
        match self.role {
            Role::Usual if !self.held_tools.is_empty() => format!("{start} || {}", last_known_hold(self.held_tools)),
            Role::Usual => format!("{start} || exit 1"),
            Role::Part(part) => format!("{start} --part {part} || exit 0"),
            Role::Wait => format!("{start} --wait; test $? = {WAKE_STATUS} || exit 0; exit 2"),
        }
    }

    fn group(&self, host: HostId) -> Value {
        let mut handler = json!({"type": "command", "command": self.command(host)});
        for (key, value) in self.options.as_object().into_iter().flatten() {
            handler[key] = value.clone();
        }
        match self.matcher {
            Some(matcher) => json!({"matcher": matcher, "hooks": [handler]}),
            None => json!({"hooks": [handler]}),
        }
    }

    /// The positions of its group and of itself there. A person may have reworded its command, as with a full path.
    pub fn place_in(&self, settings: &Value, host: HostId) -> Option<(usize, usize)> {
        let groups = settings["hooks"][<&str>::from(self.event)].as_array()?;
        let is_it = |handler: &Value| role_of(handler["command"].as_str().unwrap_or_default(), host) == Some(self.role);
        groups.iter().enumerate().find_map(|(at, group)| Some((at, group["hooks"].as_array()?.iter().position(is_it)?)))
    }
}

/// Shell code for when the program is missing or too old, and so has left the payload unread. It reads the hold from the
/// session's file, as OpenCode's plugin does.
fn last_known_hold(tools: &[&str]) -> String {
    let steps = [
        "p=$(cat)".to_owned(),
        format!(r#"printf %s "$p" | grep -Eq '"tool_name": ?"({})"' || exit 1"#, tools.join("|")),
        r#"s=$(printf %s "$p" | grep -Eo '"session_id": ?"[-_0-9A-Za-z]+"' | head -n 1 | cut -d '"' -f 4)"#.to_owned(),
        r#"cd "${CLAUDE_PROJECT_DIR:-.}""#.to_owned(),
        r#"while test ! -d .meridian && test "$PWD" != /; do cd .. || exit 1; done"#.to_owned(),
        r#"grep -qs '"last_hold":{' ".meridian/.state/sessions/$s.state.json" || exit 1"#.to_owned(),
        format!("echo 'Meridian: edits are held, and {PROGRAM} cannot be run. End your turn, and tell the user.' >&2"),
        "exit 2".to_owned(),
    ];
    format!("{{ {}; }}", steps.join("; "))
}

fn role_of(command: &str, host: HostId) -> Option<Role> {
    let (program, flags) = command.split_once(&format!(" hook {}", host.key()))?;
    if !program.contains(PROGRAM) {
        return None;
    }
    Some(match flags.split_once("--part ") {
        Some((_, rest)) => Role::Part(rest.split_whitespace().next()?.parse().ok()?),
        None if flags.contains("--wait") => Role::Wait,
        None => Role::Usual,
    })
}

pub struct JsonSettings {
    file: &'static str,
    mark: &'static str,
    root: CstRootNode,
}

impl JsonSettings {
    /// One that is absent is empty.
    pub fn read(root: ProjectRoot<'_>, file: &'static str) -> Result<Self> {
        let text = root.text(file)?;
        let mark = if text.starts_with(BOM) { BOM } else { "" };
        let root = CstRootNode::parse(&text[mark.len()..], &ParseOptions::default())
            .map_err(|error| unusable(file, &format!("is not valid JSON ({error})")))?;
        Ok(Self { file, mark, root })
    }

    pub fn value(&self) -> Value {
        self.root.to_serde_value().unwrap_or_default()
    }

    /// It is added if it is missing, as is a list by [`Self::list`].
    pub fn object(&self, keys: &[&str]) -> Result<CstObject> {
        let mut object =
            self.root.object_value_or_create().ok_or_else(|| unusable(self.file, "is not a JSON object"))?;
        for key in keys {
            let wrong = || unusable(self.file, &format!("has a \"{key}\" that is not an object"));
            object = object.object_value_or_create(key).ok_or_else(wrong)?;
        }
        Ok(object)
    }

    pub fn list(&self, keys: &[&str], key: &str) -> Result<CstArray> {
        let wrong = || unusable(self.file, &format!("has a \"{key}\" that is not a list"));
        self.object(keys)?.array_value_or_create(key).ok_or_else(wrong)
    }

    /// Each comes last, so that no other hook changes its position, by which Codex remembers a person's trust.
    pub fn add_hooks(&self, host: HostId, handlers: &[Handler]) -> Result<()> {
        let present = self.value();
        for handler in handlers {
            let groups = self.list(&["hooks"], handler.event.into())?;
            match handler.place_in(&present, host) {
                Some(place) => {
                    renew(&groups, place, handler, host);
                }
                None => {
                    groups.append(input(handler.group(host)));
                }
            }
        }
        Ok(())
    }

    /// With the groups and events that this empties.
    pub fn remove_hooks(&self, goes: impl Fn(&str) -> bool) {
        let Some(hooks) = self.root.object_value().and_then(|root| root.object_value("hooks")) else { return };
        let has_to_go = |handler: &CstNode| {
            handler.to_serde_value().is_some_and(|handler| handler["command"].as_str().is_some_and(&goes))
        };
        for event in hooks.properties() {
            let Some(groups) = event.array_value() else { continue };
            let had_groups = !groups.elements().is_empty();
            for group in groups.elements() {
                let handlers = group.as_object().and_then(|group| group.array_value("hooks"));
                let (going, staying): (Vec<CstNode>, Vec<CstNode>) =
                    handlers.map(|handlers| handlers.elements()).unwrap_or_default().into_iter().partition(has_to_go);
                if staying.is_empty() && !going.is_empty() {
                    group.remove();
                    continue;
                }
                for handler in going {
                    handler.remove();
                }
            }
            if had_groups && groups.elements().is_empty() {
                event.remove();
            }
        }
    }

    pub fn remove_own_hooks(&self, host: HostId) {
        let had_hooks = self.value()["hooks"].as_object().is_some_and(|hooks| !hooks.is_empty());
        self.remove_hooks(|command| role_of(command, host).is_some());
        if had_hooks {
            self.remove_if_empty(&["hooks"]);
        }
    }

    /// With the objects that this empties.
    pub fn remove(&self, keys: &[&str]) {
        let Some(property) = self.property(keys) else { return };
        property.remove();
        self.remove_if_empty(&keys[..keys.len() - 1]);
    }

    /// With the list and the objects that this empties.
    pub fn remove_item(&self, keys: &[&str], item: &str) {
        let Some(list) = self.property(keys).and_then(|property| property.array_value()) else { return };
        for element in list.elements() {
            if element.to_serde_value().is_some_and(|value| value == item) {
                element.remove();
                self.remove_if_empty(keys);
            }
        }
    }

    fn remove_if_empty(&self, keys: &[&str]) {
        let value = self.property(keys).and_then(|property| property.value()?.to_serde_value());
        if value == Some(json!({})) || value == Some(json!([])) {
            self.remove(keys);
        }
    }

    fn property(&self, keys: &[&str]) -> Option<CstObjectProp> {
        let (last, parents) = keys.split_last()?;
        let mut object = self.root.object_value()?;
        for key in parents {
            object = object.object_value(key)?;
        }
        object.get(last)
    }

    /// Nothing where `edit` finds nothing of Meridian's. A file that does not name it may be in any state.
    pub fn withdraw(root: ProjectRoot<'_>, file: &'static str, edit: impl Fn(&Self)) -> Result<Option<Withdrawal>> {
        if !decode(&root.read(file).unwrap_or_default()).contains(SERVER) {
            return Ok(None);
        }
        let settings = Self::read(root, file)?;
        edit(&settings);
        let text = settings.edited().text;
        if text == root.text(file)? {
            return Ok(None);
        }
        let is_empty = text.trim_start_matches(BOM).split_whitespace().collect::<String>() == "{}";
        Ok(Some(if is_empty && !root.is_link(file) {
            Withdrawal::Remove(file)
        } else {
            Withdrawal::Edit { file, text }
        }))
    }

    pub fn edited(&self) -> EditedSettings {
        EditedSettings { file: self.file, text: format!("{}{}", self.mark, self.root), removal: None }
    }
}

/// The plain command gains what this version adds to it. One that a person has reworded stays.
fn renew(groups: &CstArray, (group, position): (usize, usize), handler: &Handler, host: HostId) -> Option<()> {
    let handlers = groups.elements().get(group)?.as_object()?.array_value("hooks")?;
    let command = handlers.elements().get(position)?.as_object()?.get("command")?;
    let plain = Handler::usual(handler.event).command(host);
    if !handler.held_tools.is_empty() && command.value()?.to_serde_value()? == plain {
        command.set_value(handler.command(host).into());
    }
    Some(())
}

pub fn unusable(file: &str, predicate: &str) -> Error {
    Error::about_file(file.to_owned(), predicate).hint("mend that, and try again")
}

pub fn input(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(input).collect()),
        Value::Object(keys) => {
            CstInputValue::Object(keys.into_iter().map(|(key, value)| (key, input(value))).collect())
        }
    }
}

pub fn is_our_server(server: &Value) -> bool {
    server.to_string().contains(PROGRAM)
}

/// Its tools would get the rules and the permission that are meant for Meridian's.
pub fn refuse_namesake(file: &str, server: &Value) -> Result<()> {
    if server.is_null() || is_our_server(server) {
        return Ok(());
    }
    Err(unusable(file, &format!("has a server named meridian that does not run {PROGRAM}"))
        .hint("rename or remove it, and run `meridian-tui init` again"))
}

pub fn has_hooks(root: ProjectRoot<'_>, file: &str, host: HostId) -> bool {
    root.text(file).is_ok_and(|text| text.lines().any(|line| role_of(line, host).is_some()))
}

/// What both hosts need: every hook in the file, and the program on the `PATH`.
pub fn hook_faults(root: ProjectRoot<'_>, file: &'static str, host: HostId, handlers: &[Handler]) -> Vec<Fault> {
    let settings = match JsonSettings::read(root, file) {
        Ok(settings) => settings.value(),
        Err(error) => {
            let message = format!("{}, so {} runs none of its hooks", error.cause_after_naming(file), host.name());
            return vec![Fault::in_root(FaultKind::Installation, file, message).hint("mend it")];
        }
    };
    let mut missing: Vec<&str> = handlers
        .iter()
        .filter(|handler| handler.place_in(&settings, host).is_none())
        .map(|handler| handler.event.into())
        .collect();
    missing.dedup();
    if missing.is_empty() {
        return Vec::new();
    }
    let message = format!("lacks Meridian's hooks for {}", missing.join(", "));
    vec![Fault::in_root(FaultKind::Installation, file, message).hint(repair(host))]
}

pub fn repair(host: HostId) -> String {
    format!("`meridian-tui init --host {}` mends that", host.key())
}

/// The settings are shared, so they cannot name this machine's copy.
pub fn path_fault(file: &str, host: HostId) -> Option<Fault> {
    let name = format!("{PROGRAM}{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    // npx puts its packages on the PATH for one run only.
    let lasts = |folder: &PathBuf| !folder.iter().any(|part| part == "_npx");
    if std::env::split_paths(&path).filter(lasts).any(|folder| folder.join(&name).is_file()) {
        return None;
    }
    let message = format!("{PROGRAM} is not on the PATH, so {} can start neither the hooks nor the tools", host.name());
    Some(Fault::in_root(FaultKind::Lint, file, message).hint("add its folder to the PATH"))
}
