//! Importing folders of notes, decision records and other tools' stores of memories.

use serde_json::{Value, json};

use crate::cli::import::piped;
use crate::support::files::write;
use crate::support::outcome::Outcome;
use crate::support::sandbox::Sandbox;

fn project(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("memory.jsonl", "");
    for (file, text) in files {
        write(&sandbox.root.join(file), text);
    }
    sandbox
}

/// One key of each new memory after its title, in the order of the titles.
fn listed(import: &Value, key: &str) -> Vec<String> {
    let line = |memory: &Value| {
        let value = memory[key].as_str().map_or(memory[key].to_string(), str::to_owned);
        format!("{} | {value}", memory["title"].as_str().unwrap_or_default())
    };
    let mut lines: Vec<String> = import["memories"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}

fn commit(sandbox: &Sandbox, day: &str) {
    for line in ["init -q", "add -A", "-c user.name=Ann -c user.email=ann@example.com commit -qm Notes"] {
        let mut git = sandbox.program("git", line);
        assert!(git.env("GIT_COMMITTER_DATE", format!("{day}T12:00:00Z")).status().unwrap().success());
    }
}

fn record(title: &str, status: &str) -> String {
    format!(
        "# {title}\n\nDate: 2024-03-05\n\n## Status\n\n{status}\n\n## Context\n\nWhy {title}.\n\n## Decision\n\nDo it.\n"
    )
}

const NOTES: [(&str, &str); 7] = [
    (".serena/memories/suggested_commands.md", "Run `make test`.\n"),
    (".serena/memories/api/deploy.md", "# Deploy\nBy tag.\n"),
    (".serena/memories/website.md", "# Deploy\nBy push.\n"),
    (".serena/memories/notes.md", "# Backend\n## Deploy\nWith Helm.\n# Mobile app\n## Deploy\nWith fastlane.\n"),
    ("memory-bank/techContext.md", "--- \ntags: [stack]\n---\n\n## Database\nPostgres.\n\n## Queue\nRedis.\n"),
    ("memory-bank/timeouts.md", "# Slow checkout\n## Problem\nIt hangs.\n## Fix\nRaise the pool.\n"),
    ("docs/guide.md", "# Guide\nNo note.\n"),
];

#[test]
fn each_note_in_a_folder_keeps_its_subject_however_it_was_saved() {
    for save in [str::to_owned, |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"))] {
        let sandbox = project(&[]);
        for (file, text) in NOTES {
            write(&sandbox.root.join(file), save(text));
        }
        assert_eq!(
            listed(&sandbox.json("import"), "summary"),
            [
                "Api: Deploy | By tag.",
                "Backend: Deploy | With Helm.",
                "Mobile app: Deploy | With fastlane.",
                "Slow checkout | ## Problem\nIt hangs.\n## Fix\nRaise the pool.",
                "Suggested commands | Run `make test`.",
                "Tech context: Database | Postgres.",
                "Tech context: Queue | Redis.",
                "Website: Deploy | By push.",
            ]
        );
        for path in ["", ".", "memory-bank", ".serena/memories/api", ".serena/memories/api/deploy.md"] {
            assert_eq!(sandbox.json(&format!("import {path}"))["ids"], json!([]), "{path}");
        }
        assert_eq!(sandbox.column("memory list tag:stack", "title").len(), 2);
    }
}

#[test]
fn what_an_index_leaves_out_comes_or_is_named() {
    let sandbox = project(&[
        ("notes/MEMORY.md", "- [Late fines](fines.md) — why\n"),
        ("notes/fines.md", "None.\n"),
        ("notes/loans.md", "Three weeks.\n"),
        ("notes/empty.md", ""),
        ("notes/map.png", ""),
    ]);
    write(&sandbox.root.join("notes/old.md"), b"Caf\xe9\n");
    let alone = sandbox.json("import notes/MEMORY.md");
    assert_eq!(listed(&alone, "summary"), ["Late fines | why\n\nNone."]);
    assert!(alone["warnings"][0].as_str().unwrap().contains("empty.md, loans.md, old.md: left out"), "{alone}");
    let folder = sandbox.json("import notes");
    assert_eq!(listed(&folder, "summary"), ["Loans | Three weeks."]);
    assert_eq!(
        folder["warnings"],
        json!([
            "notes: empty.md: it has no text, and was left out",
            "notes: old.md:1: not UTF-8 text, so it was left out",
            "notes: map.png: left out, because only Markdown and text files are notes",
        ])
    );
}

#[test]
fn a_decision_record_is_one_memory_and_a_retired_one_is_archived() {
    let sandbox = project(&[
        ("docs/adr/0001-mysql.md", &record("1. Use MySQL", "Superceded by [2. Use Postgres](0002-postgres.md)")),
        (
            "docs/adr/0002-postgres.md",
            &record("2. Use Postgres", "Accepted\n\nSupercedes [1. Use MySQL](0001-mysql.md)"),
        ),
        ("docs/adr/0003-config.md", &record("12-factor settings", "Partly superseded by ADR-0002")),
        (
            "docs/adr/0004-soap.md",
            "---\nstatus: Rejected\ndate: 2024-04-01\n---\n# Offer SOAP\n## Decision Outcome\nNo.\n",
        ),
        ("docs/adr/0005-cron.md", "# Run cron\n\n* **Status:** deprecated\n* Date: 2 May 2024\n\nEvery hour.\n"),
        ("docs/adr/0006-queue.md", "---\nstatus: proposed\ndate: 2024-06-01\n---\n# Add a queue\nSoon.\n"),
        (
            "docs/adr/0007-ftp.md",
            "# Keep FTP\n\n| Date | Status |\n|---|---|\n| 2024-07-01 | Obsolete |\n\nFor one client.\n",
        ),
        ("docs/adr/template.md", &record("Title", "Proposed")),
        ("docs/adr/README.md", "# Decisions\n- [MySQL](0001-mysql.md)\n"),
    ]);
    let import = sandbox.json("import");
    assert_eq!(
        listed(&import, "archived"),
        [
            "ADR 1: Use MySQL | true",
            "ADR 2: Use Postgres | false",
            "ADR 3: 12-factor settings | false",
            "ADR 4: Offer SOAP | true",
            "ADR 5: Run cron | true",
            "ADR 6: Add a queue | false",
            "ADR 7: Keep FTP | true",
        ]
    );
    assert!(listed(&import, "timestamp")[4].contains("2024-05-02"));
    assert_eq!(import["warnings"].as_array().unwrap().len(), 2);
    assert_eq!(sandbox.json("memory show ADR-0002")["supersedes"], json!(["mem-0001"]));
    assert_eq!(sandbox.json("memory show ADR-0006")["summary"], "Status: proposed\n\nSoon.");

    write(&sandbox.root.join("docs/adr/0002-postgres.md"), record("2. Use Postgres", "~~Accepted~~ Deprecated"));
    sandbox.run("import").success();
    assert!(sandbox.run("inbox").success().contains("Archive mem-0002: ADR 2: Use Postgres"));
}

#[test]
fn several_records_in_one_file_come_one_by_one() {
    let log = [record("1. Use MySQL", "Superseded by ADR-2"), record("2. Use Postgres", "Accepted")].concat();
    for text in [log.clone(), format!("# Decisions\n{}", log.replace("# ", "## "))] {
        let import = project(&[("DECISIONS.md", &text)]).json("import DECISIONS.md");
        assert_eq!(listed(&import, "archived"), ["ADR 1: Use MySQL | true", "ADR 2: Use Postgres | false"]);
    }
}

#[test]
fn claude_codes_personal_memories_come_only_on_request() {
    let sandbox = project(&[]);
    let slug = sandbox.root.canonicalize().unwrap().to_string_lossy().replace(['/', '.'], "-");
    let folder = sandbox.home.join(".claude/projects").join(slug).join("memory");
    write(&folder.join("MEMORY.md"), "- [About me](me.md) — night owl\n- [Commits](commits.md)\n");
    write(&folder.join("me.md"), "---\nname: me\nmetadata:\n  type: user\n---\nNew to Rust.\n");
    write(&folder.join("commits.md"), "---\nname: commits\nmetadata:\n  type: feedback\n---\nKeep them short.\n");
    write(
        &folder.join("b.md"),
        "---\nname: project-release-day\ntype: project\n---\nTuesday.\n## Hotfixes\nAny day.\n",
    );
    assert!(sandbox.run("import").refusal().contains(&format!("meridian-tui import {}", folder.display())));

    let import = sandbox.json(&format!("import {}", folder.display()));
    assert_eq!(
        listed(&import, "summary"),
        ["Commits | Keep them short.", "Release day | Tuesday.\n## Hotfixes\nAny day."]
    );
    assert_eq!(import["personal_left_out"], 1);
    assert_eq!(sandbox.json("memory list Commits")[0]["correction"], true);
    let asked = sandbox.json(&format!("import {} --personal", folder.display()));
    assert_eq!(listed(&asked, "summary"), ["About me | night owl\n\nNew to Rust."]);
}

#[test]
fn the_plugins_current_store_wins_over_its_backup() {
    let sandbox = project(&[
        ("memory/.migration.json", "{}"),
        (
            "memory/active/mem-b2.md",
            "---\nid: mem-b2\ntitle: Fines\nproposed_at: 2026-02-01\n---\nNone.\n## Ever\nNo.\n",
        ),
        ("memory/retired/mem-a1.md", "---\nid: mem-a1\ntitle: Old fines\nsuperseded_by: mem-b2\n---\nTen cents.\n"),
        (".opencode/memory/MEMORY.md", "## Active\n### [MEM-001] Old fines\nTen cents a day.\n"),
    ]);
    let import = sandbox.json("import");
    assert_eq!(listed(&import, "archived"), ["Fines | false", "Old fines | true"]);
    assert!(import["warnings"][0].as_str().unwrap().contains("stale backup"), "{import}");
    assert_eq!(sandbox.json("import memory/active")["repeats"], 1);
}

#[test]
fn memelords_database_gets_the_command_whose_output_is_taken() {
    let sandbox = project(&[(".memelord/memory.db", "SQLite format 3\0")]);
    for path in ["", ".memelord", ".memelord/memory.db"] {
        let refusal = sandbox.run(&format!("import {path}")).refusal();
        assert!(refusal.contains("memory.db 'select content, category, weight, created_at from memories' |"), "{path}");
    }
    let rows = r#"[{"content":"Never push to main","category":"user","weight":2.0,"created_at":1770000000}]"#;
    assert_eq!(listed(&piped(&sandbox, rows).json(), "timestamp"), [" | 2026-02-02T02:40:00Z"]);
}

#[test]
fn a_note_has_the_date_of_the_last_commit_to_its_lines_and_has_not_faded() {
    let ports = "## Ports\nUse 8080.\n";
    let sandbox = project(&[("memory-bank/server.md", ports), ("memory-bank/logs.md", "In var.\n")]);
    commit(&sandbox, "2023-01-10");
    write(&sandbox.root.join("memory-bank/server.md"), format!("{ports}\n## Hosts\nTwo.\n"));
    commit(&sandbox, "2024-06-20");
    assert_eq!(
        listed(&sandbox.json("import"), "timestamp"),
        ["Logs | 2023-01-10T12:00:00Z", "Server: Hosts | 2024-06-20T12:00:00Z", "Server: Ports | 2023-01-10T12:00:00Z"]
    );
    sandbox.write(".state/usage.json", r#"{"since": "2020-01-01T00:00:00Z", "memories": {}}"#);
    sandbox
        .append("memory.jsonl", "{\"id\":\"mem-0009\",\"timestamp\":\"2023-01-10T12:00:00Z\",\"summary\":\"Ours\"}\n");
    sandbox.run("upkeep").success();
    assert_eq!(sandbox.column("inbox", "title"), ["Archive mem-0009: Ours"]);
}

#[test]
#[cfg(unix)]
fn a_folder_brings_in_nothing_private() {
    let sandbox = project(&[
        (".gitignore", "*.local.md\n.env\n"),
        (".env", "private words"),
        ("notes/keys.md", "The DB password is Xk7mQ2vLp9\n"),
        ("notes/mine.local.md", "private words"),
    ]);
    std::os::unix::fs::symlink("../.env", sandbox.root.join("notes/linked.md")).unwrap();
    commit(&sandbox, "2024-01-01");
    let outcome = Outcome::of(&mut sandbox.command("import notes --json"));
    assert!(outcome.stderr.contains("linked.md: left out") && outcome.stderr.contains("mine.local.md: left out"));
    assert_eq!(listed(&outcome.json(), "summary"), ["Keys | The DB password is [redacted]"]);
}

#[test]
fn what_an_earlier_import_cut_at_other_headings_does_not_come_again() {
    let sandbox = project(&[
        ("notes/0001-mysql.md", &record("1. Use MySQL", "Accepted")),
        ("notes/backend.md", "# Backend\n## Deploy\nWith Helm.\n## Replica\nAccepted\n"),
        ("notes/stack.md", "---\ntags: [stack]\n---\n## Database\nPostgres.\n## Queue\nRedis.\n"),
    ]);
    let earlier = [
        (json!("1. Use MySQL"), "Date: 2024-03-05"),
        (json!("Status"), "Accepted"),
        (json!("Context"), "Why 1. Use MySQL."),
        (json!("Decision"), "Do it."),
        (json!("Deploy"), "With Helm."),
        (Value::Null, "## Database\nPostgres.\n## Queue\nRedis."),
    ];
    for (number, (title, summary)) in earlier.into_iter().enumerate() {
        let line =
            json!({"id": format!("mem-000{}", number + 1), "title": title, "summary": summary, "source": "import"});
        sandbox.append("memory.jsonl", &format!("{line}\n"));
    }
    assert_eq!(listed(&sandbox.json("import notes"), "summary"), ["Backend: Replica | Accepted"]);
}

#[test]
fn what_an_index_says_of_a_personal_note_stays_out_with_it() {
    let index = "- [Health](user_health.md) — has asthma\n  and a cat\n- See [more](user_health.md): asthma\n\
        - [[user_health]] asthma\n\n| user_health.md | asthma |\n\nDeploys are made by hand.\n";
    let note = "---\nname: Health\ntype: user\n---\nIs often ill.\n";
    let sandbox = project(&[(".claude/memory/MEMORY.md", index), (".claude/memory/user_health.md", note)]);
    sandbox.json("import");
    assert_eq!(sandbox.column("memory list", "summary"), ["Deploys are made by hand."]);
    assert!(sandbox.json("import --personal").to_string().contains("has asthma and a cat"));
}

#[test]
fn a_record_is_retired_however_it_says_so_and_is_found_by_its_old_id() {
    let sandbox = project(&[
        ("docs/adr/0001-a.md", "---\nstatus: accepted\nsuperseded_by: 4\n---\n# Use Mongo\nIt is quick.\n"),
        ("docs/adr/0002-b.md", "# Use Redis\nDate: 2020-01-01 | Status: Superseded by 4\n\nIt is small.\n"),
        ("docs/adr/0003-c.md", "# MySQL nutzen\n## Status\nErsetzt durch ADR 4\n## Kontext\nEs ist da.\n"),
        ("docs/adr/0004-d.md", "---\nstatus: accepted\nsuperseded_by: none\n---\n# Use Postgres\nIt is safe.\n"),
    ]);
    sandbox.json("import");
    assert_eq!(sandbox.column("memory list", "title"), ["ADR 4: Use Postgres"]);
    assert_eq!(sandbox.column("memory search ADR-0004", "title"), ["ADR 4: Use Postgres"]);
}

#[test]
fn one_heading_under_two_subjects_is_no_dispute_and_a_comment_in_plain_text_is_no_heading() {
    let sandbox = project(&[
        ("notes/a.md", "# Backend\n## Deploy\nUse helm to deploy.\n"),
        ("notes/b.md", "# Mobile app\n## Deploy\nUse fastlane to deploy.\n"),
        ("notes/reset.txt", "Run this:\n# wipes the database\nmake reset\n"),
    ]);
    assert_eq!(sandbox.json("import notes")["ids"].as_array().unwrap().len(), 3);
    assert_eq!(sandbox.json("inbox"), json!([]));
}
