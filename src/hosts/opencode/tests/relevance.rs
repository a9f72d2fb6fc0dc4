//! What counts as evidence that a memory bears on a prompt, and how the memories are worded for the agent.

use serde_json::json;

use super::*;

const STORE: [&str; 12] = [
    "Never edit old migrations; add a new one instead.",
    "Use pnpm, never npm.",
    "Never deploy on Fridays.",
    "Amounts are integer cents, never floats.",
    "Stripe webhooks must be verified against the raw body.",
    "Run Playwright with one worker, or the checkout tests are flaky.",
    "Feature flags live in one file and default to off.",
    "Emails go through the outbox table.",
    "Redis is only a cache. Anything in it may vanish.",
    "Passwords are hashed with Argon2id.",
    "Pagination uses cursors, not offsets.",
    "Invoices are immutable once sent. Issue a credit note instead.",
];

/// The first is mem-0001, of 1 March 2026, and each next one is a day newer.
fn with_entries(entries: impl IntoIterator<Item = Value>) -> OpenCode {
    let mut lines = String::new();
    for (mut entry, number) in entries.into_iter().zip(1..) {
        entry["id"] = format!("mem-{number:04}").into();
        entry["timestamp"] = format!("2026-03-{number:02}T12:00:00").into();
        lines.push_str(&format!("{entry}\n"));
    }
    OpenCode::on(Sandbox::new(&[("memory.jsonl", &lines), ("config.yaml", "review_gate: false\n")]))
}

fn with_texts(texts: &[&str]) -> OpenCode {
    with_entries(texts.iter().map(|text| json!({"summary": text})))
}

/// These come first, then [`STORE`].
fn among_others(entries: &[Value]) -> OpenCode {
    with_entries(entries.iter().cloned().chain(STORE.map(|text| json!({"summary": text}))))
}

fn numbers(text: Option<String>) -> Vec<usize> {
    let text = text.unwrap_or_default();
    text.lines().filter_map(|line| line.strip_prefix("- mem-")?[..4].parse().ok()).collect()
}

/// At the start of a conversation.
fn recalled(opencode: &mut OpenCode, prompt: &str) -> Vec<usize> {
    opencode.send("compacting", json!({}));
    numbers(opencode.prompt(prompt))
}

fn why(opencode: &OpenCode) -> String {
    opencode.overview().running[0].recalled.last().unwrap().why.clone()
}

#[test]
fn one_telling_word_is_enough_and_everyday_words_are_not() {
    for size in [5, STORE.len()] {
        let mut opencode = with_texts(&STORE[..size]);
        assert_eq!(recalled(&mut opencode, "add a migration for the orders table"), [1]);
        for unrelated in ["split this file into two modules", "add a column to the users table", "edit the sitemap"] {
            assert!(recalled(&mut opencode, unrelated).is_empty(), "{unrelated}");
        }
    }
}

#[test]
fn questions_recall_and_small_talk_does_not_in_other_languages() {
    let languages = [
        (
            [
                "Alte Migrationen werden nie geändert, es gibt immer eine neue.",
                "Die Rechnungen sind nach dem Versand gesperrt.",
                "Das ist nicht nötig, wenn der Cache leer ist.",
            ],
            "Kannst du eine Migration für die Bestellungen schreiben?",
            ["danke, das ist nicht nötig", "Benenne die Datei um"],
        ),
        (
            [
                "Старые миграции нельзя менять, добавляйте новую.",
                "Счета после отправки заблокированы.",
                "Это не нужно, если кэш пуст.",
            ],
            "Напиши миграцию для таблицы заказов",
            ["это не нужно", "Переименуй этот файл"],
        ),
        (
            ["不要修改旧的数据库迁移，请新建一个。", "发票发送后不能修改。", "缓存为空时请继续。"],
            "给订单表添加一个数据库迁移",
            ["好的，请继续", "把这个文件改个名字"],
        ),
        (
            [
                "古いマイグレーションは編集しないでください。",
                "請求書は送信後に変更できません。",
                "キャッシュが空でも続けてください。",
            ],
            "注文テーブルのマイグレーションを追加して",
            ["続けてください", "このファイルの名前を変えて"],
        ),
    ];
    for (texts, question, others) in languages {
        let mut opencode = with_texts(&texts);
        assert_eq!(recalled(&mut opencode, question), [1], "{question}");
        for other in others {
            assert!(recalled(&mut opencode, other).is_empty(), "{other}");
        }
    }
}

#[test]
fn a_request_is_heard_before_or_after_a_pasted_log() {
    let line = |number| format!("12:00:{number} INFO pool-{number} heartbeat from shard{number} took {number}ms\n");
    let log: String = (100..600).map(line).collect();
    let mut opencode = with_texts(&STORE);
    let request = "why is the Stripe webhook not verified?";
    assert!(recalled(&mut opencode, &log).is_empty());
    assert_eq!(recalled(&mut opencode, &format!("{request}\n{log}")), [5]);
    assert_eq!(recalled(&mut opencode, &format!("```\n{log}```\n{request}")), [5]);
}

const UPLOADS: &str =
    "The storage provider drops idle connections after a minute, so a timeout is normal for big uploads.";
/// Alone, its one word in common with [`UPLOADS`] is too little.
const VAGUE: &str = "raise the timeout";

#[test]
fn the_active_task_is_evidence_but_not_for_small_talk() {
    let cases = [
        (json!(["TASK-001"]), "Profile pictures", "it links to the active task TASK-001, and the prompt has: timeout"),
        (json!([]), "Switch the storage provider", "it matches the title of the active task TASK-001"),
    ];
    for (links, title, reason) in cases {
        let mut opencode = among_others(&[json!({"summary": UPLOADS, "links": links})]);
        assert!(recalled(&mut opencode, VAGUE).is_empty());
        opencode.tool("task-manager", json!({"title": title, "status": "in_progress"})).unwrap();
        for other in ["thanks, go on", "rename the sidebar"] {
            assert!(recalled(&mut opencode, other).is_empty(), "{other}");
        }
        assert_eq!(recalled(&mut opencode, VAGUE), [1]);
        assert_contains(why(&opencode), reason);
    }
}

#[test]
fn a_file_that_the_session_has_opened_is_evidence() {
    let cases = [
        (json!({"summary": UPLOADS, "links": ["src/blob.ts"]}), "it links to src/blob.ts"),
        (json!({"summary": format!("{UPLOADS} See blob.ts.")}), "it names blob.ts"),
    ];
    for (entry, reason) in cases {
        let mut opencode = among_others(&[entry]);
        opencode.read("src/other.ts");
        assert!(recalled(&mut opencode, VAGUE).is_empty());
        opencode.read("src/blob.ts");
        assert_eq!(recalled(&mut opencode, VAGUE), [1]);
        assert_contains(why(&opencode), reason);
    }
}

#[test]
fn a_rare_name_counts_for_more_than_its_words() {
    let summary =
        "The storage provider drops idle connections after a minute, which shows as a timeout in loadUserList.";
    let mut opencode = among_others(&[json!({"summary": summary})]);
    assert!(recalled(&mut opencode, "speed up the user list").is_empty());
    assert_eq!(recalled(&mut opencode, "speed up loadUserList"), [1]);
}

fn linked(texts: &[&str]) -> OpenCode {
    let entries: Vec<Value> = texts.iter().map(|text| json!({"summary": text, "links": ["src/db.ts"]})).collect();
    among_others(&entries)
}

fn recalled_by_file(opencode: &mut OpenCode) -> Vec<usize> {
    numbers(opencode.simple("read", json!({"path": "src/db.ts"})).unwrap())
}

#[test]
fn three_wordings_of_one_fact_give_one() {
    let mut opencode = linked(&[
        "The staging database is reset every Monday night.",
        "Every Monday night, staging gets its database reset.",
        "Remember that we reset the staging database on Monday nights, so keep nothing there.",
    ]);
    assert_eq!(recalled(&mut opencode, "when is the staging database reset?").len(), 1);
    assert_eq!(opencode.prompt("what happens to staging on Monday night?"), None);
    assert!(recalled_by_file(&mut opencode).is_empty());
    opencode.send("compacting", json!({}));
    assert_eq!(recalled_by_file(&mut opencode).len(), 1);
    assert_eq!(opencode.prompt("when is the staging database reset?"), None);
}

#[test]
fn one_sentence_about_two_things_is_two_facts() {
    let mut opencode = linked(&[
        "The billing worker retries failed jobs with backoff.",
        "The export worker retries failed jobs with backoff.",
    ]);
    assert_eq!(recalled_by_file(&mut opencode).len(), 2);
}

#[test]
fn of_two_that_disagree_both_come_and_the_newer_first() {
    let cases = [
        (["Sign releases with SHA-1.", "Sign releases with SHA-256."], "sign the release with SHA-1"),
        (["Use tox to run the linters.", "Do not use tox to run the linters."], "run the linters with tox"),
    ];
    for (texts, prompt) in cases {
        let mut opencode = linked(&texts);
        assert_eq!(recalled_by_file(&mut opencode), [2, 1]);
        assert_eq!(recalled(&mut opencode, prompt), [2, 1]);
    }
}

#[test]
fn a_memory_comes_with_its_date_and_a_long_one_as_the_part_that_bears_on_the_prompt() {
    let filler = "The remaining steps were routine, and went as the handbook says. ".repeat(40);
    let summary = format!(
        "Notes from the move to Frankfurt. {filler}Zookeeper needs a quorum of three before Kafka starts. {filler}"
    );
    let mut opencode = among_others(&[json!({"summary": summary, "title": "Kafka"})]);
    let attached = opencode.prompt("Kafka cannot reach a Zookeeper quorum").unwrap();
    assert_contains(
        &attached,
        "- mem-0001 (2026-03-01, excerpt) Kafka: Notes from the move to Frankfurt. … Zookeeper needs",
    );
    assert_eq!(recalled(&mut opencode, "Does Zookeeper need a quorum of three?"), [1]);
    assert!(attached.lines().all(|line| line.chars().count() < 1500), "{attached}");
    assert_contains(opencode.prompt("install it with npm"), "- mem-0003 (2026-03-03) Use pnpm, never npm.\\n");
}

#[test]
fn any_budget_is_kept_with_any_text() {
    let summary = format!("{} Zookeeper 需要法定人数。{}", "é".repeat(90), "字".repeat(300));
    let mut opencode = with_entries([json!({"summary": summary, "title": "Zookeeper"})]);
    for budget in (2..260).step_by(7) {
        opencode.files.write("config.yaml", format!("max_recall_chars: {budget}\n"));
        opencode.send("compacting", json!({}));
        assert!(opencode.prompt("Zookeeper 法定人数").is_some());
        assert!(opencode.overview().running[0].recalled[0].chars <= budget);
    }
}

#[test]
fn one_sentence_about_two_platforms_is_neither_given_once_nor_offered_for_merging() {
    let released = |app| json!({"summary": format!("The {app} app is released with fastlane from the main branch.")});
    let mut opencode = among_others(&[released("Android"), released("iOS")]);
    assert_eq!(recalled(&mut opencode, "How is the app released with fastlane?").len(), 2);
    assert_eq!(opencode.files.project().keep_up().unwrap().proposals, 0);
}
