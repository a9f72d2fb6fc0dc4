//! The rules under a host of the tests' own, which may start a process for each request and leave a call's end unreported.
//!
//! What each rule says is tested through a real host's protocol, in that host's folder.

use serde_json::{Value, json};

use crate::agent;
use crate::agent::{
    Action, ApprovalAnswer, AuditedArguments, CallEnd, Caller, Choice, FileChange, FileEdit, Host, HostRun, Reach,
    SessionRequest, ShellCommand, Tool, ToolPath, ToolReply, ToolUse,
};
use crate::error::Result;
use crate::model::host::HostId;
use crate::model::task::Task;
use crate::project::{PlanAction, Request, SignOfLife};
use crate::testing::Sandbox;

const HOST: Host = Host {
    id: HostId::OpenCode,
    planner: Some("architect"),
    builder: "worker",
    read_tool: Some("View"),
    reports_late: true,
};
const RUN: &str = "run-1";
const PLAN: &str = "# Add login\n\n- [ ] Write it\n- [ ] Test it\n";
const PLAN_FILE: &str = "tasks/TASK-001/TASK-001-plan.md";
const BACKLOG: &str = "task-backlog.yaml";
const HELD: &str = "code edits are held";

#[derive(Clone, Copy)]
enum Processes {
    One,
    OnePerRequest,
}

const BOTH: [Processes; 2] = [Processes::One, Processes::OnePerRequest];

struct Testbed {
    files: Sandbox,
    processes: Processes,
    run: HostRun,
    _sign_of_life: SignOfLife,
    caller: Caller,
    calls: usize,
}

impl Testbed {
    /// With the plan of TASK-001 submitted.
    fn planned(processes: Processes) -> Self {
        let files = Sandbox::new(&[("config.yaml", "review_gate: false\n")]);
        let project = files.project();
        let mut testbed = Self {
            run: HostRun::new(&HOST, &project, RUN.to_owned()),
            _sign_of_life: project.bridges().give_sign_of_life(RUN).unwrap(),
            caller: session("main"),
            calls: 0,
            files,
            processes,
        };
        testbed.prompt("hello");
        testbed.tool(Tool::TaskManager, json!({"planContent": PLAN}));
        testbed
    }

    fn building(processes: Processes) -> Self {
        let mut testbed = Self::planned(processes);
        testbed.approve();
        testbed.prompt("go on");
        testbed
    }

    fn request<T>(&mut self, work: impl FnOnce(&mut SessionRequest<'_>) -> Result<T>) -> T {
        if let Processes::OnePerRequest = self.processes {
            let handed_back = serde_json::to_string(&self.run.open_calls).unwrap();
            self.run = HostRun::new(&HOST, &self.files.project(), RUN.to_owned());
            self.run.open_calls = serde_json::from_str(&handed_back).unwrap();
        }
        self.run.in_session(self.caller.clone(), work).unwrap()
    }

    fn prompt(&mut self, text: &str) -> Option<String> {
        self.request(|request| agent::prompt(request, text))
    }

    fn end_turn(&mut self) {
        self.request(|request| agent::end_turn(request, None));
    }

    fn call(&mut self, name: &str, action: Action) -> ToolUse {
        self.calls += 1;
        ToolUse {
            id: self.calls.to_string(),
            name: name.to_owned(),
            action,
            target: None,
            arguments: AuditedArguments { values: Value::Null, kept_keys: Vec::new() },
            is_nested: false,
        }
    }

    fn edit_of(&mut self, path: &str, content: &str) -> ToolUse {
        let path = ToolPath { written: path.to_owned(), resolved: self.files.root().join(path), unresolved: None };
        self.call("Put", Action::Edit(vec![FileEdit { path, change: FileChange::Write(content.to_owned()) }]))
    }

    /// Gives the call back, or its refusal.
    fn try_to_begin(&mut self, call: ToolUse) -> Result<ToolUse, String> {
        match self.request(|request| agent::before_call(request, &call)) {
            Some(refusal) => Err(refusal),
            None => Ok(call),
        }
    }

    fn begin(&mut self, name: &str, action: Action) -> ToolUse {
        let call = self.call(name, action);
        self.try_to_begin(call).unwrap()
    }

    fn begin_command(&mut self, text: &str) -> ToolUse {
        let directory = self.files.root().to_owned();
        self.begin("Run", Action::Shell(ShellCommand { text: text.to_owned(), directory, is_background: false }))
    }

    fn begin_edit(&mut self, path: &str, content: &str) -> Result<ToolUse, String> {
        let edit = self.edit_of(path, content);
        self.try_to_begin(edit)
    }

    fn end(&mut self, call: &ToolUse) -> Option<String> {
        let end = CallEnd { exit_code: call.command().and(Some(0)), ..CallEnd::default() };
        self.request(|request| agent::after_call(request, call, &end))
    }

    fn run_tool(&mut self, tool: Tool, arguments: &Value) -> ToolReply {
        self.request(|request| Ok(agent::run_tool(request, tool.name(), arguments)))
    }

    fn tool(&mut self, tool: Tool, arguments: Value) -> ToolReply {
        let call = self.begin(tool.name(), Action::Meridian(tool));
        let reply = self.run_tool(tool, &arguments);
        self.end(&call);
        reply
    }

    fn is_held(&mut self) -> bool {
        match self.begin_edit("a.ts", "x") {
            Ok(call) => {
                self.end(&call);
                false
            }
            Err(refusal) => {
                assert!(refusal.contains(HELD), "{refusal}");
                true
            }
        }
    }

    fn approve(&self) {
        let approval = Request::DecidePlan { id: "1".into(), action: PlanAction::Approve, note: None, shown: None };
        self.files.project().perform(&approval).unwrap();
    }

    fn close_in_file(&self) {
        self.files.replace(BACKLOG, "status: todo", "status: done");
    }

    fn task(&self) -> Task {
        self.files.project().tasks().backlog().tasks[0].clone()
    }

    fn start_git(&self) {
        for line in ["init", "add --all", "commit -m Start"] {
            self.files.git(line);
        }
    }

    fn commit_subjects(&self) -> Vec<String> {
        let evidence = self.files.project().task_files(&self.task()).evidence_log;
        evidence.commits.into_iter().map(|commit| commit.subject).collect()
    }

    fn journalled_edits(&self) -> usize {
        self.files.read(".state/journal.jsonl").matches("\"file.edit\"").count()
    }

    /// With `true` in place of the values that differ from run to run.
    fn audit(&self) -> Vec<Value> {
        let mut lines = Vec::new();
        for line in self.files.read("audit.jsonl").lines() {
            let mut line: Value = serde_json::from_str(line).unwrap();
            for key in ["duration_ms", "op"] {
                if let Some(value) = line.get_mut(key) {
                    *value = true.into();
                }
            }
            lines.push(line);
        }
        lines
    }
}

fn session(id: &str) -> Caller {
    Caller { session: id.to_owned(), ..Caller::default() }
}

#[derive(Debug, PartialEq)]
struct Transcript {
    replies: Vec<String>,
    audit: Vec<Value>,
    commits: Vec<String>,
    journalled_edits: usize,
}

/// From a held edit to a commit.
fn whole_story(processes: Processes) -> Transcript {
    let mut testbed = Testbed::planned(processes);
    let mut replies = Vec::new();
    let mut hear = |reply: &dyn std::fmt::Debug| replies.push(format!("{reply:?}"));

    hear(&testbed.request(agent::context));
    hear(&testbed.begin_edit("a.ts", "x").err());
    hear(&testbed.run_tool(Tool::PlanExit, &Value::Null));
    let answer = ApprovalAnswer { choice: Choice::Approve, feedback: None };
    hear(&testbed.request(|request| Ok(agent::answer_approval(request, answer))));
    hear(&testbed.prompt("go on"));

    let ticked = PLAN.replacen("[ ]", "[x]", 1);
    let tick = testbed.begin_edit(&format!(".meridian/{PLAN_FILE}"), &ticked).unwrap();
    testbed.files.write(PLAN_FILE, &ticked);
    hear(&testbed.end(&tick));
    hear(&testbed.is_held());
    hear(&testbed.tool(Tool::MemoryAdd, json!({"title": "Ports", "content": "Listen on 8080"})));

    testbed.start_git();
    let commit = testbed.begin_command("git commit");
    testbed.files.git("commit --allow-empty -m Login");
    hear(&testbed.end(&commit));
    hear(&testbed.request(|request| agent::idle(request, "Done")));
    testbed.end_turn();

    Transcript {
        replies,
        audit: testbed.audit(),
        commits: testbed.commit_subjects(),
        journalled_edits: testbed.journalled_edits(),
    }
}

#[test]
fn a_process_for_each_request_gives_the_same_replies_and_records() {
    let transcript = whole_story(Processes::OnePerRequest);
    assert_eq!(transcript, whole_story(Processes::One));

    assert_eq!(transcript.commits, ["Login"]);
    assert_eq!(transcript.journalled_edits, 1);
    let saved = transcript.audit.iter().find(|line| line["tool"] == "memory_add").unwrap();
    assert_eq!(saved["args"]["ids"], json!(["mem-0001"]));
    assert_eq!(saved["op"], true);
    assert_eq!(saved["duration_ms"], true);
}

#[test]
fn the_end_of_a_refused_call_adds_no_second_audit_line() {
    for processes in BOTH {
        let mut testbed = Testbed::planned(processes);
        let edit = testbed.edit_of("a.ts", "x");
        assert!(testbed.request(|request| agent::before_call(request, &edit)).is_some());
        let audit = testbed.audit();
        testbed.end(&edit);
        assert_eq!(testbed.audit(), audit);
    }
}

#[test]
fn a_call_under_way_keeps_a_hold_whichever_process_began_it() {
    for processes in BOTH {
        let mut testbed = Testbed::planned(processes);
        let call = testbed.begin("Plugin", Action::Other(Reach::Unknown));
        testbed.close_in_file();
        testbed.end(&call);
        assert!(testbed.is_held());
    }
}

#[test]
fn a_call_without_an_end_stops_counting_when_its_turn_ends() {
    for processes in BOTH {
        let mut testbed = Testbed::planned(processes);
        testbed.begin_command("make");
        testbed.begin("Plugin", Action::Other(Reach::Unknown));
        testbed.end_turn();
        // The person's own edit.
        testbed.close_in_file();
        assert!(!testbed.is_held());
    }
}

#[test]
fn what_such_a_call_changed_ends_no_hold() {
    for processes in BOTH {
        for culprit in ["main", "other"] {
            let mut testbed = Testbed::planned(processes);
            testbed.caller = session(culprit);
            testbed.begin_command("sed");
            testbed.close_in_file();
            testbed.end_turn();
            testbed.caller = session("main");
            assert!(testbed.is_held(), "{culprit}");
        }
    }
}

#[test]
fn what_such_a_call_did_is_recorded_once() {
    for processes in BOTH {
        let mut testbed = Testbed::building(processes);
        testbed.start_git();
        let command = testbed.begin_command("sed -i s/a/b/ TASK-001-plan.md && git commit");
        testbed.files.replace(PLAN_FILE, "[ ]", "[x]");
        testbed.files.git("commit --allow-empty -m Login");
        testbed.end_turn();
        assert_eq!(testbed.commit_subjects(), ["Login"]);
        assert_eq!(testbed.journalled_edits(), 1);

        testbed.end(&command);
        assert_eq!(testbed.commit_subjects(), ["Login"]);
        assert_eq!(testbed.journalled_edits(), 1);
    }
}

#[test]
fn a_tools_change_goes_to_its_own_audit_line_or_to_none() {
    let add = |testbed: &mut Testbed, content: &str| {
        let call = testbed.begin("memory_add", Action::Meridian(Tool::MemoryAdd));
        testbed.run_tool(Tool::MemoryAdd, &json!({"title": "Ports", "content": content}));
        testbed.end_turn();
        call
    };
    for processes in BOTH {
        let mut testbed = Testbed::building(processes);
        let reported_late = add(&mut testbed, "Listen on 8080");
        testbed.end(&reported_late);
        assert_eq!(testbed.audit().last().unwrap()["args"]["ids"], json!(["mem-0001"]));

        add(&mut testbed, "Deploy from main only");
        assert!(matches!(testbed.tool(Tool::MemoryAdd, json!({})), ToolReply::Refused(_)));
        assert_eq!(testbed.audit().last().unwrap()["args"], Value::Null);
    }
}

#[test]
fn a_childs_call_outlasts_its_parents_turn_but_not_its_own() {
    for (ending, stays_held) in [("main", true), ("child", false)] {
        let mut testbed = Testbed::planned(Processes::OnePerRequest);
        testbed.caller = Caller { parent: Some("main".to_owned()), ..session("child") };
        testbed.begin_command("make");
        testbed.caller = session(ending);
        testbed.end_turn();
        testbed.close_in_file();
        testbed.caller = session("main");
        assert_eq!(testbed.is_held(), stays_held, "{ending}");
    }
}

#[test]
fn texts_have_the_hosts_own_words() {
    let mut testbed = Testbed::planned(Processes::One);
    testbed.caller.agent = Some(HOST.planner.unwrap().to_owned());
    testbed.run_tool(Tool::PlanExit, &Value::Null);
    let answer = ApprovalAnswer { choice: Choice::NotAsked, feedback: None };
    let reply = testbed.request(|request| Ok(agent::answer_approval(request, answer)));
    assert!(matches!(&reply, ToolReply::Refused(text) if text.starts_with("OpenCode did not ask")), "{reply:?}");

    let context = testbed.request(agent::context);
    let (_, description) = context.descriptions.iter().find(|(tool, _)| *tool == Tool::PlanExit).unwrap();
    assert!(description.ends_with("the worker agent takes over."), "{description}");

    testbed.approve();
    assert!(testbed.prompt("go on").unwrap().contains("hands it to the worker agent"));

    testbed.files.write("config.yaml", "review_gate: true\n");
    testbed.request(agent::compacting);
    assert!(testbed.begin_edit("a.ts", "x").err().unwrap().contains("with the View tool"));
}

#[test]
fn a_session_of_a_released_version_loads_whole() {
    let files = Sandbox::fixture("released/0.2.0");
    for id in ["ses_a", "ses_b"] {
        let mut stored: Value = serde_json::from_str(&files.read(&format!(".state/sessions/{id}.state.json"))).unwrap();
        let checks = stored["work"].as_object_mut().unwrap().shift_remove("checks").unwrap();
        stored["work"]["has_edited_code"] = checks.is_array().into();
        assert_holds(&json!(agent::session::state::Session::read(&files.project(), id).unwrap()), &stored);
    }
}

/// A later version may have more keys.
#[track_caller]
fn assert_holds(loaded: &Value, stored: &Value) {
    match stored.as_object().filter(|keys| !keys.is_empty()) {
        Some(keys) => {
            for (key, value) in keys {
                assert_holds(loaded.get(key).unwrap(), value);
            }
        }
        None => assert_eq!(loaded, stored),
    }
}
