//! A session in a git repository, whose commands and edits really happen.

use std::process::Command;
use std::time::SystemTime;

use serde_json::json;

use super::{OpenCode, init};
use crate::model::review::Review;
use crate::model::review::changes::Scope;
use crate::model::task::evidence::Evidence;
use crate::project::{PlanAction, Request, WorkAction};
use crate::testing::Sandbox;

const PLAN: &str = "- [ ] Change `src/a.py`\n- [ ] Cover it in `tests/test_a.py`\n\n## Out of scope\n- `src/b.py`\n";

impl OpenCode {
    /// With `src/a.py` and `src/b.py` committed, each holding the numbers from 1 to 20.
    pub fn in_repository() -> Self {
        let files = Sandbox::new(&[]);
        files.git("init -q -b main");
        files.git("config user.name Test");
        files.git("config user.email test@example.invalid");
        init(&files);
        let mut opencode = Self::beside(&files);
        opencode.set("review_gate", "false");
        opencode
            .by_hand("mkdir src && seq 20 > src/a.py && seq 20 | sed s/$/b/ > src/b.py && echo build/ > .gitignore");
        opencode.by_hand("git add -A && git commit -qm start");
        opencode.prompt("hello");
        opencode
    }

    pub fn held_in_repository() -> Self {
        let mut opencode = Self::in_repository();
        opencode.tool("task-manager", json!({"title": "Count", "planContent": PLAN})).unwrap();
        opencode
    }

    pub fn at_work() -> Self {
        let mut opencode = Self::held_in_repository();
        opencode.decide(PlanAction::Approve, None);
        opencode.prompt("go on");
        opencode.set_status("1", "in_progress");
        opencode
    }

    pub fn set_status(&mut self, id: &str, status: &str) -> String {
        self.tool("task-manager", json!({"taskId": id, "status": status})).unwrap()
    }

    fn execute(&self, command: &str) -> i32 {
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).current_dir(self.files.root()).env("HOME", self.files.root().join(".git"));
        shell.output().unwrap().status.code().unwrap()
    }

    /// Returns once the disk's clock has moved on, as it has long before a model answers.
    #[track_caller]
    pub fn by_hand(&self, command: &str) {
        assert_eq!(self.execute(command), 0, "{command}");
        let disk_time = || -> SystemTime { tempfile::tempfile().unwrap().metadata().unwrap().modified().unwrap() };
        let then = disk_time();
        while disk_time() == then {
            std::thread::yield_now();
        }
    }

    pub fn run(&mut self, command: &str) -> Option<String> {
        self.call("bash", json!({"command": command}), |opencode| json!({"exit": opencode.execute(command)})).unwrap()
    }

    /// A tool's call, during which `effect` happens.
    pub fn call_doing(&mut self, tool: &str, args: serde_json::Value, effect: &str) -> Option<String> {
        self.call(tool, args, |opencode| json!({"exit": opencode.execute(effect)})).unwrap()
    }

    pub fn end_turn(&mut self) {
        self.send("rest", json!({}));
    }

    pub fn review(&self, id: &str) -> Review {
        self.files.project().review_of(&self.task(id)).unwrap()
    }

    pub fn evidence(&self) -> Evidence {
        let project = self.files.project();
        project.tracking().look().unwrap();
        project.task_files(&self.task("1")).evidence()
    }

    /// Each added or removed line of a task's diff, after the path of its file.
    pub fn changed_lines(&self, id: &str, scope: Scope) -> Vec<String> {
        self.review(id);
        let patch = self.files.project().patch_of(&self.task(id), scope).unwrap();
        let mut lines = Vec::new();
        let mut path = "";
        for line in patch.lines() {
            if line.starts_with("diff --git") {
                path = line.rsplit(" b/").next().unwrap();
            } else if line.starts_with(['+', '-']) && !line.starts_with("+++") && !line.starts_with("---") {
                lines.push(format!("{path} {line}"));
            }
        }
        lines
    }

    pub fn lines(&self) -> Vec<String> {
        self.changed_lines("1", Scope::Task)
    }

    pub fn code(&self, path: &str) -> String {
        std::fs::read_to_string(self.files.root().join(path)).unwrap()
    }

    pub fn decide_work(&self, action: WorkAction, note: Option<&str>) {
        self.person(Request::DecideWork { id: "1".into(), action, note: note.map(Into::into), shown: None });
    }
}
