//! Secrets are masked before anything is written.

use std::fs;

use super::*;
use crate::model::activity::audit::{Actor, Via};
use crate::model::secrets::Kind;
use crate::store::format::yaml;

const SECRET: &str = "Xk7mQ2vLp9";
const TOLD: &str = "The staging DB password is Xk7mQ2vLp9";
const MASKED: &str = "The staging DB password is [redacted]";

fn write_task(text: TaskText) -> Request {
    Request::CreateTask { task: NewTask::titled("One"), text, force: false }
}

#[track_caller]
fn assert_stored_nowhere(sandbox: &Sandbox) {
    for (file, content) in sandbox.all_files() {
        assert!(!String::from_utf8_lossy(&content).contains(SECRET), "{file}");
    }
}

#[test]
fn every_text_of_every_request_is_masked_and_reported() {
    let told = || TOLD.to_owned();
    let listed = || ListEdit { add: vec![told()], ..ListEdit::default() };
    let texts = || TaskText { brief: Some(told()), plan: Some(told()), note: Some(told()), subtasks: Vec::new() };
    let memory = NewMemory {
        summary: told(),
        title: Some(told()),
        tags: vec![told()],
        links: vec![told()],
        ..NewMemory::default()
    };
    let change = MemoryEdit {
        summary: Some(told()),
        title: Some(told()),
        tags: listed(),
        links: listed(),
        ..MemoryEdit::default()
    };
    let foreign =
        Foreign { summary: format!("Also: {TOLD}"), reason: Some(told()), is_archived: true, ..Foreign::default() };
    let comment = Comment { line: 1, quote: MASKED.to_owned(), text: told() };
    let requests = [
        (write_task(texts()), "brief, plan, note"),
        (Request::CommentOnPlan { id: "1".into(), comment }, "comment"),
        (Request::DecidePlan { id: "1".into(), action: PlanAction::SendBack, note: Some(told()), shown: None }, "note"),
        (
            Request::UpdateTask { id: "1".into(), edit: TaskEdit::default(), text: texts(), force: false },
            "brief, plan, note",
        ),
        (add(TOLD), "title"),
        (set_title("1", TOLD), "title"),
        (note("1", TOLD), "note"),
        (Request::AddMemory(memory), "title, summary, tags, links"),
        (remember("Two"), ""),
        (edit_memories("2", change), "title, summary, tags, links"),
        (Request::MergeMemories { ids: typed("1 2"), summary: Some(told()) }, "summary"),
        (Request::ArchiveMemories { ids: typed("3"), reason: Some(told()) }, "reason"),
        (Request::Import(vec![foreign]), "summary of entry 1, reason of entry 1"),
    ];
    let sandbox = Sandbox::new(&[]);
    for (request, fields) in requests {
        let masked = sandbox.run(request).masked;
        assert_eq!(masked.iter().map(|one| one.field.as_str()).collect::<Vec<_>>().join(", "), fields);
        assert!(masked.iter().all(|one| one.kind == Kind::Password && one.excerpt.ends_with(MASKED)), "{masked:?}");
        assert_stored_nowhere(&sandbox);
    }
}

#[test]
fn a_plan_keeps_its_steps() {
    let first = "-----BEGIN PRIVATE";
    let last = "KEY-----";
    let plan = format!(
        "- [ ] Detect `{first} {last}`\n- [ ] Add a --token option\n- [ ] Set DB_PASSWORD={SECRET}\n- [ ] Test\n"
    );
    let sandbox = Sandbox::new(&[]);
    let report = sandbox.run(write_task(TaskText { plan: Some(plan.clone()), ..TaskText::default() }));
    assert_eq!(sandbox.read(&task_file(1, "-plan.md")), plan.replace(SECRET, "[redacted]"));
    assert_eq!(report.masked[0].describe(), "a password in line 3 of the plan: - [ ] Set DB_PASSWORD=[redacted]");
}

#[test]
fn a_brief_stays_the_same_yaml_but_for_the_value() {
    let keys = [
        "password: argon2id only",
        "password: @",
        "password: @ until Monday # rotate",
        "password: '@'",
        "env: {password: @, user: app}",
        "env: [DB_PASSWORD=@, DEBUG=1]",
        "note: \"run with \\\"DB_PASSWORD=@\\\" set\"",
        "note: 'the password is ''@'''",
        "steps:\n  - DB_PASSWORD=@ make\n  - @ is it",
        "password: |\n  @\nafter: x",
    ];
    for key in keys {
        let brief = format!("objective: Log in\n{key}\n");
        let sandbox = Sandbox::new(&[]);
        sandbox.run(write_task(TaskText { brief: Some(brief.replace('@', SECRET)), ..TaskText::default() }));
        let stored = yaml::read_fields(sandbox.read(&task_file(1, ".yaml")).as_bytes()).ok().unwrap();
        for (name, value) in yaml::read_fields(brief.replace('@', "(redacted)").as_bytes()).ok().unwrap() {
            assert_eq!(stored[&name], value, "{key}");
        }
    }
}

#[test]
fn a_title_labels_a_memory_that_is_only_a_value() {
    let sandbox = Sandbox::new(&[]);
    let memory = NewMemory { title: Some("Staging password".into()), summary: SECRET.into(), ..NewMemory::default() };
    sandbox.run(Request::AddMemory(memory));
    assert_eq!(sandbox.memory("1").summary, "[redacted]");
}

#[test]
fn a_person_can_overrule_it_and_an_agent_cannot() {
    let sandbox = Sandbox::new(&[]);
    let person = sandbox.project().with_masking(Masking::Keep);
    let agent = person.acting_as(Actor { agent: Some("build".into()), via: Via::CommandLine });
    assert!(agent.perform(&remember(TOLD)).unwrap_err().cause.contains("for a person"));
    let asked = sandbox.project().with_masking(Masking::Ask).perform(&remember(TOLD)).unwrap_err();
    assert!(asked.kind == ErrorKind::HoldsSecret && asked.cause.ends_with(MASKED));
    assert_stored_nowhere(&sandbox);

    assert_eq!(person.perform(&remember(TOLD)).unwrap().masked, []);
    sandbox.run(pin("1", true));
    assert_eq!(sandbox.memory("1").summary, TOLD);
}

#[test]
fn a_draft_has_its_new_secrets_masked_and_every_other_byte_kept() {
    let sandbox = Sandbox::new(&[]);
    sandbox.run(add("One"));
    let log = task_file(1, "-context.md");
    sandbox.append(&log, "DB_PASSWORD=kept4ever\r\n");
    let draft = sandbox.project().open_draft(Document::log(&sandbox.task("1")).unwrap()).unwrap();
    let with = |text: &str| [sandbox.read(&log).as_bytes(), b"caf\xe9\r\n", text.as_bytes()].concat();
    fs::write(&draft.path, with(TOLD)).unwrap();
    let expected = with(MASKED);
    assert_eq!(sandbox.run(Request::SaveDraft { draft, overwrite: false }).masked.len(), 1);
    assert_eq!(sandbox.all_files()[&log], expected);
    assert_stored_nowhere(&sandbox);
}

#[test]
fn masking_brings_no_text_under_the_limit() {
    let long = format!("API_KEY={}", "a1B2".repeat(1000)) + &" word".repeat(9300);
    assert!(Sandbox::new(&[]).refuse(remember(&long)).cause.contains("the limit is"));
}

#[test]
fn an_import_whose_secret_was_kept_is_still_a_repeat() {
    let sandbox = Sandbox::new(&[]);
    let import = Request::Import(vec![Foreign { summary: TOLD.to_owned(), ..Foreign::default() }]);
    sandbox.project().with_masking(Masking::Keep).perform(&import).unwrap();
    assert!(!sandbox.run(import).changed);
}
