//! Which turns lead to a suggested memory, and which do not.

use serde_json::json;

use super::*;
use crate::model::memory::proposal::ProposedChange;
use crate::project::Direction;

/// The memories that the inbox suggests after a turn of these commands. `edit` stands for an edit.
fn suggested_after(opencode: &mut OpenCode, prompt: &str, steps: &[(&str, i64)]) -> Vec<String> {
    opencode.prompt(prompt);
    for (command, exit) in steps {
        if *command == "edit" {
            opencode.edit("src/a.ts").unwrap();
        } else {
            opencode.shell(command, *exit);
        }
    }
    while opencode.idle().is_some() {}
    opencode.send("rest", json!({}));
    let items = opencode.overview().inbox.items(&[], opencode.files.project().memories().memories(), false);
    let mut summaries = Vec::new();
    for proposal in items.iter().filter_map(|item| item.proposal()) {
        if let ProposedChange::Add { summary, .. } = &proposal.change {
            summaries.push(summary.clone());
        }
    }
    summaries
}

#[test]
fn a_command_that_worked_in_another_form_is_a_lesson() {
    let cases: [&[(&str, i64)]; 5] = [
        &[("npm test", 1), ("pnpm test", 0)],
        &[("python manage.py migrate", 127), ("ls", 0), ("python3 manage.py migrate", 0)],
        &[("make deploy", 2), ("make deploy ENV=dev", 2), ("AWS_PROFILE=shop make deploy", 0)],
        &[("npm test", 1), ("npm test", 1), ("npm test", 1), ("npm test -- --runInBand", 0)],
        &[("pytest", 127), ("uv run pytest", 0)],
    ];
    for steps in cases {
        let expected = format!("Use `{}`; `{}` fails in this project.", steps[steps.len() - 1].0, steps[0].0);
        assert_eq!(suggested_after(&mut OpenCode::new(), "go", steps), [expected]);
    }
}

#[test]
fn ordinary_work_is_no_lesson() {
    let cases: [&[(&str, i64)]; 21] = [
        &[("git add src/a.ts", 128), ("git add src/b.ts", 0)],
        &[("git push origin fix", 1), ("git push -u origin fix", 0)],
        &[("mkdir a/b", 1), ("mkdir -p a/b", 0)],
        &[("sed -n 1,9p a.ts", 2), ("sed -n 1,9p src/a.ts", 0)],
        &[("python3 -c 'import a'", 1), ("python3 -c 'import b'", 0)],
        &[("node /tmp/try.js a", 1), ("node /tmp/try.js b", 0)],
        &[("curl localhost:3000", 7); 3],
        &[("npm test", 1); 3],
        &[("git push", 1), ("git push --force", 0)],
        &[("git chekout main", 1), ("git checkout main", 0)],
        &[("npx jest", 1), ("sed -i s/a/b/ x.js", 0), ("npx jest --verbose", 0)],
        &[("npm test", 1), ("edit", 0), ("npm test", 0)],
        &[("npm test", 1), ("edit", 0), ("npm test -- --silent", 0)],
        &[("npm test", 1), ("edit", 0), ("npm test", 1), ("edit", 0), ("npm test", 1)],
        &[("npm test", 1), ("npm test -- login", 0)],
        &[("pytest a.py", 1), ("pytest b.py", 0)],
        &[("npm test", 1), ("npm test | tail", 0)],
        &[("npm test", 1), ("npm test", 0)],
        &[("grep -r foo src", 1), ("grep -r bar src", 0)],
        &[("git push", 1), ("git status", 0)],
        &[("echo error: failed", 0), ("echo error: fixed", 0)],
    ];
    for steps in cases {
        assert_eq!(suggested_after(&mut OpenCode::new(), "go", steps), [""; 0], "{steps:?}");
    }
}

#[test]
fn the_same_failure_three_times_is_suggested_once_and_stays_dismissed() {
    let mut opencode = OpenCode::new();
    let steps = [("TOKEN=swordfish ./seed.sh", 3); 3];
    let expected = ["`TOKEN=[redacted] ./seed.sh` keeps failing here (exit 3), and repeating it does not help."];
    assert_eq!(suggested_after(&mut opencode, "go", &steps[..2]), [""; 0]);
    for _ in 0..2 {
        assert_eq!(suggested_after(&mut opencode, "go", &steps), expected);
    }
    opencode.person(Request::Dismiss(opencode.inbox()[0].1.clone()));
    opencode.restart();
    assert_eq!(
        (suggested_after(&mut opencode, "go", &steps).len(), opencode.files.read("memory.jsonl")),
        (0, String::new())
    );
    opencode.person(Request::Reverse { direction: Direction::Undo, skip: false });
    assert_eq!(opencode.inbox().len(), 1);
}

#[test]
fn a_lasting_correction_that_was_not_saved_is_suggested() {
    for prompt in [
        "No, use the repository layer",
        "Don't mock the database here.",
        "From now on, squash commits",
        "Actually we use tabs.",
        "That's wrong, the API lives in services/api.",
    ] {
        assert_eq!(suggested_after(&mut OpenCode::new(), prompt, &[]), [prompt]);
    }
    for prompt in [
        "no",
        "No problem, thanks",
        "Don't run the tests for now",
        "Why don't we cache it?",
        "Stop",
        "never mind the rest",
        "no, the other one",
        "no, revert that.",
        "nope, wrong file",
        "No, it still fails",
        "No, the password is swordfish",
    ] {
        assert_eq!(suggested_after(&mut OpenCode::new(), prompt, &[]), [""; 0], "{prompt}");
    }
    let mut opencode = OpenCode::new();
    suggested_after(&mut opencode, "No, use pnpm here, not npm. Then fix src/a.ts and push.", &[]);
    assert_eq!(suggested_after(&mut opencode, "Don't use npm here, use pnpm", &[]), ["No, use pnpm here, not npm."]);
    let mut opencode = OpenCode::new();
    opencode.prompt("Don't mock the database here.");
    opencode
        .tool("memory_add", json!({"title": "Tests", "content": "Integration tests use Postgres", "correction": true}))
        .unwrap();
    assert_eq!((opencode.idle(), opencode.inbox().len()), (None, 1));
}

#[test]
fn a_long_search_and_a_marked_line_are_suggested_and_recalled_once_accepted() {
    let mut opencode = OpenCode::building();
    opencode.set("review_gate", "false");
    opencode.prompt("Change the invoice rounding");
    for number in 0..12 {
        opencode.read(&format!("src/{number}.ts"));
    }
    opencode.edit("src/money.ts").unwrap();
    opencode
        .tool("task-manager", json!({"contextContent": "Done.\nMEMORY: the proxy\n  strips cookies\nNext: tests"}))
        .unwrap();
    while opencode.idle().is_some() {}
    for (_, id) in opencode.inbox() {
        opencode.person(Request::Accept { id, summary: None });
    }
    assert_eq!(
        (suggested_after(&mut opencode, "go", &[]).len(), opencode.files.read("memory.jsonl").lines().count()),
        (0, 2)
    );
    opencode.session = "ses_b";
    assert_contains(opencode.prompt("Where is invoice rounding done?"), "the code is in src/money.ts");
    assert_contains(opencode.prompt("Cookies vanish behind the proxy"), "the proxy strips cookies");
}

#[test]
fn a_long_search_is_a_lesson_only_with_a_subject_and_a_lasting_answer() {
    for (prompt, reply, is_lesson) in [
        ("Where is invoice rounding done?", "In roundCents, in src/money.ts.", true),
        ("Where is invoice rounding done?", "Do you mean invoices or credit notes?", false),
        ("Review my staged diff", "Two typos, otherwise sound.", false),
        ("ok, where were we", "In roundCents, in src/money.ts.", false),
    ] {
        let mut opencode = OpenCode::new();
        opencode.prompt(prompt);
        for number in 0..12 {
            opencode.read(&format!("src/{number}.ts"));
        }
        opencode.send("idle", json!({"reply": reply}));
        assert_eq!(opencode.inbox().len(), usize::from(is_lesson), "{prompt} {reply}");
    }
}
