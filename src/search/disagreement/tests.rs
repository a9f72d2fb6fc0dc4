use std::sync::Arc;

use serde_json::{Value, json};

use crate::model::memory::dispute::How;
use crate::model::memory::{Content, Memory};
use crate::search::disagreement;

fn memory(mut fields: Value) -> Memory {
    fields["id"] = "mem-0001".into();
    Memory::new(Arc::new(Content::read(fields.as_object().unwrap().clone()).unwrap()), 1)
}

/// The same in either order.
fn how(left: &str, right: &str) -> Option<How> {
    let [left, right] = [left, right].map(|text| memory(json!({"summary": text})));
    let found = disagreement(&left, &right).map(|found| found.how);
    assert_eq!(found, disagreement(&right, &left).map(|found| found.how));
    found
}

#[test]
fn a_changed_value_a_negation_and_an_opposite_disagree() {
    let cases = [
        ("Webhooks are signed with SHA-1.", "Webhooks are signed with SHA-256.", How::Value),
        ("Gateway calls time out after 30 seconds.", "Gateway calls time out after 2 minutes.", How::Value),
        ("Staging is reset every Monday night.", "Staging is reset every Friday night.", How::Value),
        ("The database is PostgreSQL.", "The database is MySQL.", How::Value),
        ("Use tox to run the tests.", "Do not use tox to run the tests.", How::Negation),
        ("Use tox.", "Don’t use tox.", How::Negation),
        ("The search results are sorted ascending.", "The search results are sorted descending.", How::Opposite),
        ("Die Tests laufen mit tox.", "Die Tests laufen nicht mit tox.", How::Negation),
        ("Токен живёт 15 минут.", "Токен живёт 60 минут.", How::Value),
    ];
    for (left, right, expected) in cases {
        assert_eq!(how(left, right), Some(expected), "{left}");
    }
}

#[test]
fn rewordings_additions_and_other_subjects_do_not() {
    let cases = [
        ("Gateway calls time out after 60 seconds.", "Gateway calls time out after one minute."),
        ("Never use npm here.", "Do not use npm here."),
        ("The billing worker retries 3 times.", "The email worker retries 5 times."),
        ("Exports support CSV.", "Exports also support JSON."),
        ("Use pnpm, never npm.", "Never deploy on Fridays."),
        (
            "Filter GitHub issues with is:open and Label.",
            "Decisions are hyperlinked by hosts like GitHub and Bitbucket.",
        ),
        ("Layout:\n```\ntracks/ holds 2 files\n```", "Layout:\n```\ntracks/ holds 3 files\n```"),
        ("", "…"),
    ];
    for (left, right) in cases {
        assert_eq!(how(left, right), None, "{left}");
    }
}

#[test]
fn each_side_has_its_sentence_and_the_words_that_differ() {
    let older = memory(json!({"summary": "Résumé of the auth work. Sign with SHA-1.", "links": ["src/sign.ts"]}));
    let newer = memory(json!({"summary": "Sign with SHA-256", "links": ["src/sign.ts:10-20"]}));
    let [old, new] = disagreement(&older, &newer).unwrap().sides;
    assert_eq!((old.statement.as_str(), old.disputed_words()), ("Sign with SHA-1.", vec!["SHA-1"]));
    assert_eq!(new.disputed_words(), ["SHA-256"]);
}
