//! The ids that new tasks and memories get, and what a short one means.

use super::*;
use crate::model::id;
use crate::model::task::results::Outcome;

const TWO_OF_A_NUMBER: &str = "tasks:
- {id: TASK-001-x7k3, title: Login, status: todo}
- {id: TASK-001-p9q2, title: Export, status: todo}
- {id: TASK-002-b4c5, title: Search, status: todo}
";

fn repository() -> Sandbox {
    let files = Sandbox::new(&[(BACKLOG, "tasks: []\n"), (MEMORY, "")]);
    for line in ["init", "add .", "commit -m Start"] {
        files.git(line);
    }
    files
}

fn new_id(files: &Sandbox, request: Request) -> String {
    files.run(request).subjects[0].to_string()
}

fn pass_tests(files: &Sandbox, id: &str) {
    let project = files.project();
    let run = project.checks().run_of("cargo test", Outcome::Passed, Some(0));
    project.checks().record(None, None, &[run], &[files.task(id)]).unwrap();
}

fn has_passed(files: &Sandbox, id: &str) -> bool {
    files.project().task_files(&files.task(id)).evidence().has_passed()
}

fn discard_changes(files: &Sandbox) {
    files.git("checkout .");
    files.git("clean -fd");
}

#[test]
fn ids_gain_a_suffix_once_there_is_a_remote_and_old_ones_stay() {
    let files = repository();
    assert_eq!([new_id(&files, add("First")), new_id(&files, remember("First"))], ["TASK-001", "mem-0001"]);

    files.git("remote add origin ../elsewhere");
    let task = new_id(&files, add("Second after:1"));
    let memory = new_id(&files, remember("Second"));
    assert_eq!(id::without_random_suffix(&task), Some("TASK-002"));
    assert_eq!(id::without_random_suffix(&memory), Some("mem-0002"));
    assert_eq!(files.task_ids(), ["TASK-001", task.as_str()]);
    assert_eq!(files.memory_ids(), ["mem-0001", memory.as_str()]);
    assert!(files.read(&format!("tasks/{task}/{task}.yaml")).contains(&format!("id: {task}\n")));

    for typed in ["2", "TASK-002", "task-2", &task.to_uppercase()] {
        assert_eq!(files.task(typed).id, task.as_str(), "{typed}");
    }
    assert_eq!(files.memory("mem-0002").id, memory.as_str());
    let third = new_id(&files, add("Third after:2"));
    assert_eq!(files.task(&third).depends_on, [task]);
}

#[test]
fn a_number_that_names_two_tasks_lists_them_and_changes_neither() {
    let files = Sandbox::new(&[(BACKLOG, TWO_OF_A_NUMBER)]);
    for typed in ["1", "TASK-001"] {
        let error = files.refuse(set_status(typed, Status::Done));
        assert_eq!(error.cause, format!("{typed} could be TASK-001-x7k3 (Login) or TASK-001-p9q2 (Export)"));
    }
    files.run(set_status("1-p9q2", Status::Done));
    assert_eq!(files.task("TASK-001-p9q2").status, Status::Done);

    // The archive's tasks are still there to be named.
    files.run(Request::ArchiveTasks(typed("1-p9q2")));
    assert!(files.refuse(set_status("1", Status::Done)).cause.contains("could be"));
}

#[test]
fn a_plain_id_in_full_means_that_task_beside_a_suffixed_one() {
    let files = Sandbox::new(&[
        (
            BACKLOG,
            "tasks:\n- {id: TASK-001-x7k3, title: Login}\n- {id: TASK-002, title: Next, depends_on: [TASK-001]}\n",
        ),
        (TASK_ARCHIVE, "tasks:\n- {id: TASK-001, title: Old, status: done}\n"),
    ]);
    assert_eq!(files.task("TASK-001").title, "Old");
    let tasks = files.project().tasks();
    assert_eq!(tasks.backlog().blockers(1).count(), 0);
    assert!(tasks.backlog().find("1").unwrap_err().cause.contains("could be"));
}

#[test]
fn a_suffix_is_shown_only_where_two_share_a_number() {
    let tasks = Sandbox::new(&[(BACKLOG, TWO_OF_A_NUMBER)]).project().tasks();
    let sentence = "TASK-001-x7k3, TASK-002-b4c5: see tasks/TASK-002-b4c5/, TASK-002-b4c5.yaml and TASK-002-zz9z.";
    assert_eq!(
        id::replace_in(sentence, |id| tasks.backlog().shown(id)),
        "TASK-001-x7k3, TASK-002: see tasks/TASK-002-b4c5/, TASK-002-b4c5.yaml and TASK-002-zz9z."
    );
}

#[test]
fn a_number_that_git_discarded_is_not_given_out_again() {
    let files = repository();
    files.run(add("Discarded"));
    files.run(remember("Discarded"));
    discard_changes(&files);
    assert_eq!([new_id(&files, add("Next")), new_id(&files, remember("Next"))], ["TASK-002", "mem-0002"]);
}

#[test]
fn a_number_with_evidence_from_an_earlier_version_is_not_given_out_again() {
    let files = Sandbox::new(&[(".state/evidence/TASK-003.json", "{}")]);
    assert_eq!(new_id(&files, add("Next")), "TASK-004");
}

#[test]
fn evidence_does_not_pass_to_a_task_that_arrives_with_an_old_id() {
    let files = repository();
    files.run(add("Discarded"));
    pass_tests(&files, "1");
    discard_changes(&files);
    files.write(BACKLOG, "tasks:\n- {id: TASK-001, title: Written by hand, status: todo}\n");
    assert!(!has_passed(&files, "1"));

    files
        .project()
        .task_records()
        .update_evidence(&files.task("1"), |log| log.files = ["notes.md".into()].into())
        .unwrap();
    assert!(!has_passed(&files, "1"));
}

#[test]
fn nor_does_evidence_that_the_first_release_recorded() {
    let files = repository();
    files.run(add("Discarded"));
    pass_tests(&files, "1");
    std::fs::remove_dir_all(files.path(".state/record-owners")).unwrap();
    assert!(has_passed(&files, "1"));
    discard_changes(&files);
    files.write(BACKLOG, "tasks:\n- {id: TASK-001, title: Pulled, status: todo}\n");
    assert!(!has_passed(&files, "1"));
}

#[test]
fn a_search_finds_a_task_by_its_number_or_its_suffix() {
    let project = Sandbox::new(&[(BACKLOG, TWO_OF_A_NUMBER)]);
    let tasks = project.project().tasks();
    let found = |text: &str| {
        let query = crate::model::query::Query::parse(text, project.project().now()).unwrap();
        let mut positions = tasks.find(&query, false).positions;
        positions.sort_unstable();
        positions
    };
    for text in ["2", "TASK-002", "task-2", "002-b4c5", "b4c5"] {
        assert_eq!(found(text), [2], "{text}");
    }
    assert_eq!(found("TASK-001"), [0, 1]);
}

#[test]
fn evidence_stays_with_a_task_that_is_renamed_or_checked_out_again() {
    let files = repository();
    for line in ["First", "Second"] {
        let id = new_id(&files, add(line));
        pass_tests(&files, &id);
    }
    files.run(set_title("1", "Renamed"));
    assert!(has_passed(&files, "1"));

    files.git("stash --include-untracked");
    files.git("stash pop");
    assert!(has_passed(&files, "2"));
    assert!(has_passed(&files, "1"));
}

#[test]
fn a_link_typed_short_is_stored_in_full() {
    let files = Sandbox::new(&[(BACKLOG, TWO_OF_A_NUMBER)]);
    let linked = |link: &str| {
        Request::AddMemory(NewMemory { summary: "Use bcrypt".to_owned(), links: words(link), ..NewMemory::default() })
    };
    assert!(files.refuse(linked("TASK-001")).cause.contains("could be TASK-001-x7k3 (Login) or"));
    files.run(linked("task-2 TASK-009"));
    assert_eq!(files.memory("1").links, ["TASK-002-b4c5", "TASK-009"]);

    let links = ListEdit { remove: words("TASK-002"), ..ListEdit::default() };
    files.run(edit_memories("1", MemoryEdit { links, ..MemoryEdit::default() }));
    assert_eq!(files.memory("1").links, ["TASK-009"]);
}

#[test]
fn a_short_link_that_could_be_two_tasks_is_given_to_neither() {
    let memory = r#"{"id":"mem-0001","summary":"By hand","links":["TASK-001","TASK-002"]}"#;
    let project = Sandbox::new(&[(BACKLOG, TWO_OF_A_NUMBER), (MEMORY, memory)]);
    let tasks = project.project().tasks();
    let memories = project.project().memories();
    let counts = [0, 1, 2].map(|task| linked_memories(tasks.backlog(), task, memories.memories()).len());
    assert_eq!(counts, [0, 0, 1]);
}

#[test]
fn a_commit_that_names_the_short_form_counts_for_the_task_that_its_author_had() {
    let files = repository();
    files.git("remote add origin ../elsewhere");
    let mine = new_id(&files, add("Login"));
    files.git("add .");
    files.git("commit -m 'TASK-001: log in'");

    files.git("switch --create theirs HEAD^");
    files.write("tasks/TASK-001-p9q2/TASK-001-p9q2.yaml", "id: TASK-001-p9q2\ntitle: Export\n");
    files.git("add .");
    files.git("commit -m 'TASK-001: export'");
    files.git("merge --no-edit @{-1}");

    let subjects = |id: &str| -> Vec<String> {
        files.project().code_of(&files.task(id)).commits.into_iter().map(|commit| commit.subject).collect()
    };
    assert_eq!(subjects(&mine), ["TASK-001: log in"]);
    assert_eq!(subjects("TASK-001-p9q2"), ["TASK-001: export"]);
}
