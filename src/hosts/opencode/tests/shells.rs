//! Where a command runs, and what is recorded of one that outlasts its call.

use std::path::Path;

use super::*;
use crate::agent::Action;
use crate::hosts::opencode::protocol::Call;
use crate::hosts::opencode::tool_use;
use crate::hosts::paths::PathBases;
use crate::model::activity::audit::{AuditEntry, AuditOutcome};
use crate::model::task::results::Standing;

#[test]
fn a_command_runs_in_its_workdir_or_else_where_opencode_was_opened() {
    let bases = PathBases { directory: Path::new("/shop/web"), home: Some(Path::new("/home/kim")) };
    for (workdir, expected) in [
        (Value::Null, "/shop/web"),
        (json!(""), "/shop/web"),
        (json!("../api"), "/shop/api"),
        (json!("/srv"), "/srv"),
        (json!("~/lib"), "/home/kim/lib"),
    ] {
        let args = json!({"command": "make", "workdir": workdir});
        let call = Call { call: "1".into(), tool: "shell".into(), args, nested: false };
        let Action::Shell(command) = tool_use::parse(call, &bases).action else { panic!("not a command") };
        assert_eq!(command.directory, Path::new(expected));
    }
}

impl OpenCode {
    /// As the person does it, so that only the result tells. Gives what reports the command's end.
    fn send_to_background(&mut self, command: &str, exit: i64) -> Value {
        let args = json!({"command": command});
        self.call("shell", args.clone(), |_| json!({"running": true})).unwrap();
        json!({"call": self.calls.to_string(), "tool": "shell", "args": args, "exit": exit})
    }

    fn audited_shells(&self) -> Vec<AuditOutcome> {
        let lines = self.audit().into_iter().filter(|line| line["tool"] == "shell");
        lines.map(|line| AuditEntry::read(&line, 0).outcome).collect()
    }

    fn shell_calls_and_failures(&self) -> Value {
        let tools = self.files.stats(None).tools;
        let shell = tools.iter().find(|used| used.tool == "shell").unwrap();
        json!([shell.calls, shell.failures])
    }

    fn noted_checks(&self) -> Vec<Standing> {
        let evidence = self.files.project().task_files(&self.task("1")).evidence();
        evidence.checks.values().map(|verdict| verdict.standing).collect()
    }
}

fn after_an_edit() -> OpenCode {
    let mut opencode = OpenCode::building();
    opencode.set("review_gate", "false");
    opencode.edit("src/login.ts").unwrap();
    opencode
}

#[test]
fn a_command_in_the_background_has_no_outcome_until_it_ends() {
    for (exit, audited, failures, noted) in
        [(0, AuditOutcome::Succeeded, 0, Standing::Passed), (3, AuditOutcome::Failed, 1, Standing::Failed)]
    {
        let mut opencode = after_an_edit();
        let end = opencode.send_to_background("npm test", exit);
        assert_eq!(opencode.audit().last().unwrap()["success"], Value::Null);
        assert_eq!(opencode.audited_shells(), [AuditOutcome::Started]);
        assert_eq!(opencode.shell_calls_and_failures(), json!([1, 0]));
        assert_eq!(opencode.noted_checks(), []);

        opencode.send("rest", json!({}));
        opencode.send("exited", end);
        assert_eq!(opencode.audit().last().unwrap()["exit_code"], exit);
        assert_eq!(opencode.audited_shells(), [AuditOutcome::Started, audited]);
        assert_eq!(opencode.shell_calls_and_failures(), json!([1, failures]));
        assert_eq!(opencode.noted_checks(), [noted]);
        assert!(!opencode.overview().running[0].is_busy);
    }
}

#[test]
fn a_plugin_that_does_not_say_running_gets_no_success_either() {
    let mut opencode = after_an_edit();
    opencode.simple("shell", json!({"command": "npm test", "background": true})).unwrap();
    assert_eq!(opencode.audited_shells(), [AuditOutcome::Started]);
}

#[test]
fn a_check_in_the_background_says_nothing_of_code_that_was_written_meanwhile() {
    for (is_in_git, written, noted) in [
        (false, "README.md", Standing::Passed),
        (false, "src/login.ts", Standing::Outdated),
        (true, "src/new.ts", Standing::Outdated),
    ] {
        let mut opencode = after_an_edit();
        if is_in_git {
            opencode.files.git("init");
        }
        let end = opencode.send_to_background("npm test", 0);
        let write = |opencode: &mut OpenCode| {
            opencode.write_file(written, "x");
            json!({})
        };
        opencode.call("write", json!({"path": written, "content": "x"}), write).unwrap();
        opencode.send("exited", end);
        assert_eq!(opencode.audited_shells(), [AuditOutcome::Started, AuditOutcome::Succeeded]);
        assert_eq!(opencode.noted_checks(), [noted], "{written}");
    }
}

#[test]
fn a_failure_that_comes_after_its_task_was_closed_is_still_that_tasks() {
    let mut opencode = after_an_edit();
    let end = opencode.send_to_background("npm test", 1);
    opencode.tool("task-manager", json!({"status": "done"})).unwrap();
    opencode.prompt("something else");
    opencode.send("exited", end);
    assert_eq!(opencode.noted_checks(), [Standing::Failed]);
    assert_eq!(opencode.audit().last().unwrap()["task"], "TASK-001");
}
