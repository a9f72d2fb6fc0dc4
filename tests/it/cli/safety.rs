//! Text from files is data, and secrets are not stored.

use serde_json::json;

use crate::support::files::{AUDIT, BACKLOG, MEMORY};
use crate::support::sandbox::Sandbox;

#[test]
fn a_token_is_stored_nowhere_but_its_name_is() {
    let sandbox = Sandbox::fixture("demo");
    let token = format!("ghp_{}", "a1B2".repeat(9));
    for line in [
        "task add @",
        "task set 17 --title @",
        "task note 17 @",
        "plan reject 17 --note @",
        "memory add @ --title @ --tag @ --link @",
        "memory edit 1 --summary @",
        "memory archive 2 --reason @",
        "memory merge 3 4 --summary @",
    ] {
        sandbox.run(&line.replace('@', &format!("'Set GITHUB_TOKEN={token}'"))).success();
    }
    for (file, content) in sandbox.files() {
        assert!(!String::from_utf8_lossy(&content).contains(&token), "{}", file.display());
    }
    assert_eq!(sandbox.json("memory show 1")["summary"], "Set GITHUB_TOKEN=[redacted]");
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let sandbox = Sandbox::fixture("dialects/odd-plans");
    let odd = r"\u001b]0;x\u0007\u009b2J\r\u202e";
    let backlog = format!(
        "tasks:\n- {{id: TASK-001, title: \"a{odd}\", status: \"b{odd}\", \"c{odd}\": 1, depends_on: [\"d{odd}\"]}}\n"
    );
    sandbox.write(BACKLOG, backlog);
    sandbox.write(MEMORY, format!(r#"{{"id":"mem-0001","summary":"a{odd}","tags":["b{odd}"]}}"#));
    sandbox.write(AUDIT, format!(r#"{{"agent":"a{odd}","tool":"b{odd}","output":"c{odd}"}}"#));
    for line in [
        "task list",
        "task show 1",
        "plan show 1",
        "graph",
        "graph --format dot",
        "graph --format mermaid",
        "memory list",
        "memory show 1",
        "memory history 1",
        "audit",
        "doctor",
        "task set 1 --status in_progress",
    ] {
        for (flag, stand_in) in [("", "\u{fffd}"), ("--json", "]0;")] {
            let outcome = sandbox.run(&format!("{line} {flag}"));
            let printed = outcome.stdout + &outcome.stderr;
            let is_unsafe =
                |character: char| (character.is_control() && !"\n\t".contains(character)) || character == '\u{202e}';
            assert!(printed.contains(stand_in) && !printed.contains(is_unsafe), "{line} {flag}: {printed:?}");
        }
    }
    assert_eq!(sandbox.json("memory show 1")["summary"], json!("a\x1b]0;x\x07\u{9b}2J\r\u{202e}"));
}

#[test]
fn a_title_stays_text_in_dot_and_mermaid() {
    let sandbox = Sandbox::fixture("dialects/config-only");
    sandbox.run(r#"task add '"]; <b>&lt; %% `x` \'"#).success();
    sandbox.run("task add 'end after:1'").success();
    sandbox.run("task add 'direction LR style color:#fff after:2'").success();
    let dot = sandbox.run("graph --format dot").success();
    assert!(dot.contains(r#""TASK-001" [label="TASK-001\n\"]; <b>&amp;lt; %% `x` \\","#), "{dot}");
    assert!(dot.contains(r#""TASK-001" -> "TASK-002""#), "{dot}");
    let mermaid = sandbox.run("graph --format mermaid").success();
    assert!(mermaid.contains(r##"t0["TASK-001 #34;]#59; #60;b#62;#38;lt#59; #37;#37; #96;x#96; #92;"]"##), "{mermaid}");
    let rest = "t1[\"TASK-002 end\"]\n  t2[\"TASK-003 direction#32;LR style color#58;#35;fff\"]\n  t0 ==> t1\n";
    assert!(mermaid.contains(rest), "{mermaid}");
}

#[test]
fn what_was_masked_is_told_and_a_person_can_keep_it() {
    let sandbox = Sandbox::fixture("demo");
    let added = sandbox.json("memory add 'Password: Kq7vLm29xTz'");
    let masked = json!([{"kind": "password", "field": "summary", "line": 1, "excerpt": "Password: [redacted]"}]);
    assert_eq!(added["summary"], "Password: [redacted]");
    assert_eq!(added["masked"], masked);
    let told = sandbox.run("task note 17 'Password: Kq7vLm29xTz'").stderr;
    assert!(told.contains("a password in the note: Password: [redacted]") && told.contains("--keep-secrets"), "{told}");

    let kept = sandbox.json("memory add 'Password: Kq7vLm29xTz' --keep-secrets");
    assert_eq!(kept["summary"], "Password: Kq7vLm29xTz");
    assert_eq!(kept.get("masked"), None);
}
