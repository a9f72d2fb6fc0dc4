//! Meridian's rules as OpenCode meets them, driven through the bridge's own requests.

mod arguments;
mod asking;
mod changes;
mod checks;
mod claims;
mod cleaning;
mod commits;
mod context;
mod disputes;
mod feature_changes;
mod feature_reviews;
mod features;
mod guardrails;
mod holds;
mod install;
mod lessons;
mod masking;
mod news;
mod pending;
mod queue;
mod recall;
mod records;
mod relevance;
mod reminders;
mod repository;
mod reviews;
mod searches;
mod shells;
mod staleness;
mod supervision;
mod tools;
mod typescript;

use serde_json::{Value, json};

use crate::agent::Overview;
use crate::hosts;
use crate::hosts::opencode::bridge::Bridge;
use crate::model::activity::audit::{Actor, Via};
use crate::model::fields::Fields;
use crate::model::task::Task;
use crate::project::inbox::Kind;
use crate::project::{InitOptions, Installed, PlanAction, Project, Request};
use crate::testing::Sandbox;

const PLAN: &str = "# Add login\n\n- [ ] Write `src/login.ts`\n- [ ] Test it\n";

/// One OpenCode process on an installed project.
pub struct OpenCode {
    pub files: Sandbox,
    bridge: Bridge,
    pub session: &'static str,
    agent: &'static str,
    parent: Option<&'static str>,
    calls: usize,
}

impl OpenCode {
    fn new() -> Self {
        Self::on(Sandbox::new(&[]))
    }

    fn on(files: Sandbox) -> Self {
        init(&files);
        let mut opencode = Self::beside(&files);
        opencode.prompt("hello");
        opencode
    }

    /// Without installing anything.
    pub fn beside(files: &Sandbox) -> Self {
        Self {
            bridge: Bridge::new(&files.project(), None),
            files: files.clone(),
            session: "ses_a",
            agent: "build",
            parent: None,
            calls: 0,
        }
    }

    /// With TASK-001 active and its plan submitted.
    fn planned() -> Self {
        let mut opencode = Self::new();
        opencode.tool("task-manager", json!({"planContent": PLAN})).unwrap();
        opencode
    }

    fn building() -> Self {
        let mut opencode = Self::planned();
        opencode.decide(PlanAction::Approve, None);
        opencode.prompt("go on");
        opencode
    }

    /// To a session that no other started.
    fn switch_to(&mut self, session: &'static str) {
        self.session = session;
        self.parent = None;
    }

    /// To a subagent of the first session.
    fn switch_to_child(&mut self) {
        self.session = "ses_child";
        self.parent = Some("ses_a");
    }

    fn restart(&mut self) {
        self.bridge = Bridge::new(&self.files.project(), None);
    }

    fn decide(&self, action: PlanAction, note: Option<&str>) {
        self.person(Request::DecidePlan { id: "1".into(), action, note: note.map(Into::into), shown: None });
    }

    fn person(&self, request: Request) {
        self.files.project().perform(&request).unwrap();
    }

    fn set(&self, key: &str, value: &str) {
        let config = self.files.read("config.yaml");
        let line = config.lines().find(|line| line.starts_with(key)).unwrap();
        self.files.replace("config.yaml", line, &format!("{key}: {value}"));
    }

    fn write_file(&self, path: &str, text: &str) {
        let path = self.files.root().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    #[track_caller]
    pub fn send(&mut self, op: &str, mut request: Value) -> Value {
        request["op"] = op.into();
        request["session"] = self.session.into();
        request["agent"] = self.agent.into();
        request["parent"] = self.parent.into();
        let reply = self.bridge.reply(request.to_string().as_bytes());
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].clone()
    }

    fn text(&mut self, op: &str, request: Value, key: &str) -> Option<String> {
        self.send(op, request)[key].as_str().map(str::to_owned)
    }

    pub fn prompt(&mut self, text: &str) -> Option<String> {
        self.text("prompt", json!({"text": text}), "attach")
    }

    pub fn context(&mut self) -> String {
        self.text("context", json!({}), "system").unwrap()
    }

    pub fn wake(&mut self) -> Option<String> {
        self.text("wake", json!({}), "wake")
    }

    fn idle(&mut self) -> Option<String> {
        self.text("idle", json!({}), "remind")
    }

    /// A whole call: what was added to its result, or its refusal. `run` returns the rest of the `after` request.
    fn call(
        &mut self,
        tool: &str,
        args: Value,
        run: impl FnOnce(&mut Self) -> Value,
    ) -> Result<Option<String>, String> {
        self.calls += 1;
        let call = json!({"call": self.calls.to_string(), "tool": tool, "args": args});
        let refusal = self.text("before", call.clone(), "refuse");
        let mut after = if refusal.is_some() { json!({"error": refusal}) } else { run(self) };
        after.as_object_mut().unwrap().extend(call.as_object().unwrap().clone());
        let appended = self.text("after", after, "append");
        match refusal {
            Some(refusal) => Err(refusal),
            None => Ok(appended),
        }
    }

    fn simple(&mut self, tool: &str, args: Value) -> Result<Option<String>, String> {
        self.call(tool, args, |_| json!({}))
    }

    pub fn edit(&mut self, path: &str) -> Result<Option<String>, String> {
        self.simple("write", json!({"filePath": path, "content": "x"}))
    }

    pub fn read(&mut self, path: &str) {
        self.simple("read", json!({"path": path})).unwrap();
    }

    pub fn shell(&mut self, command: &str, exit: i64) -> Option<String> {
        self.call("bash", json!({"command": command}), |_| json!({"exit": exit})).unwrap()
    }

    pub fn tool(&mut self, tool: &str, args: Value) -> Result<String, String> {
        let mut result = Value::Null;
        let run = |opencode: &mut Self| {
            result = opencode.send("tool", json!({"tool": tool, "args": args}));
            if result["failed"] == true { json!({"error": result["text"]}) } else { json!({}) }
        };
        self.call(tool, args.clone(), run).unwrap();
        let text = result["text"].as_str().unwrap().to_owned();
        if result["failed"] == true { Err(text) } else { Ok(text) }
    }

    fn task(&self, id: &str) -> Task {
        let tasks = self.files.project().tasks();
        tasks.backlog().tasks[tasks.backlog().find(id).unwrap()].clone()
    }

    pub fn overview(&self) -> Overview {
        let project = self.files.project();
        let tasks = project.tasks();
        Overview::read(&project, tasks.backlog(), &project.memories(), true).with_roster(&project, tasks.backlog(), &[])
    }

    pub fn inbox(&self) -> Vec<(Kind, String)> {
        let project = self.files.project();
        let items = self.overview().inbox.items(&project.doctor(), project.memories().memories(), false);
        items.into_iter().filter(|item| item.counts()).map(|item| (item.kind, item.id)).collect()
    }

    fn audit(&self) -> Vec<Fields> {
        self.files.read("audit.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn init(files: &Sandbox) -> Installed {
    let person = Actor { agent: None, via: Via::CommandLine };
    let (_, installed) = Project::set_up(files.root(), person, hosts::ALL, InitOptions::default()).unwrap();
    installed
}

#[track_caller]
fn assert_contains(text: impl std::fmt::Debug, part: &str) {
    let text = format!("{text:?}");
    assert!(text.contains(part), "no {part:?} in {text}");
}

/// For the test's own data, or beside a check that finds the same text. Otherwise a rewording would make it pass.
#[track_caller]
fn assert_lacks(text: impl std::fmt::Debug, part: &str) {
    let text = format!("{text:?}");
    assert!(!text.contains(part), "{part:?} is in {text}");
}

#[test]
fn a_bad_request_gets_an_error_and_the_next_is_served() {
    let input = "nonsense\n{\"id\":2,\"op\":\"dance\"}\n\n{\"id\":3,\"op\":\"hello\",\"protocol\":9}\n{\"id\":4,\"op\":\"context\",\"session\":\"../../x\"}";
    let files = Sandbox::new(&[]);
    let mut output = Vec::new();
    crate::hosts::opencode::serve(files.project(), None, input.as_bytes(), &mut output).unwrap();
    let replies: Vec<Value> =
        output.split_inclusive(|&byte| byte == b'\n').map(|line| serde_json::from_slice(line).unwrap()).collect();
    let outcomes: Vec<_> = replies.iter().map(|reply| (reply["id"].as_u64(), reply["error"].is_string())).collect();
    assert_eq!(outcomes, [(None, true), (Some(2), true), (Some(3), true), (Some(4), false)]);
    assert!(files.all_files().keys().all(|file| file.starts_with(".state/")));
}
