//! Reading and searching the audit log.

use super::*;
use crate::model::query::Query;

fn line(tool: &str) -> String {
    format!("{{\"tool\":\"{tool}\"}}\n")
}

fn read(sandbox: &Sandbox, cursor: &mut Cursor, window: u64) -> (Vec<String>, bool) {
    let lines = sandbox.project().audit_log().read(cursor, window).unwrap();
    (lines.entries.into_iter().map(|entry| entry.tool).collect(), lines.continues)
}

#[test]
fn following_gives_each_line_once_and_notices_a_new_file() {
    let sandbox = Sandbox::new(&[]);
    let mut cursor = Cursor::default();
    let mut next = || read(&sandbox, &mut cursor, 1000);
    assert_eq!(next(), (vec![], false));
    sandbox.write(AUDIT, line("a") + "{\"tool\":");
    assert_eq!(next(), (words("a"), false));
    sandbox.append(AUDIT, "\"b\"}");
    assert_eq!(next(), (words("b"), true));
    sandbox.append(AUDIT, &format!("\nnot json\n{}", line("c")));
    assert_eq!(next(), (words("c"), true));
    assert_eq!(next(), (vec![], true));
    sandbox.write(AUDIT, line("x"));
    assert_eq!(next(), (words("x"), false));
    sandbox.write(AUDIT, line("y") + &line("z"));
    assert_eq!(next(), (words("y z"), false));
}

#[test]
fn a_window_keeps_every_whole_line_in_it() {
    let sandbox = Sandbox::new(&[(AUDIT, &["a", "b", "c"].map(line).concat())]);
    let length = line("a").len() as u64;
    for (window, expected) in
        [(length, "c"), (length + 1, "c"), (2 * length - 1, "c"), (2 * length, "b c"), (3 * length, "a b c")]
    {
        assert_eq!(read(&sandbox, &mut Cursor::default(), window).0, words(expected), "{window}");
    }
}

#[test]
fn the_earlier_ports_lines_are_read_and_filtered() {
    let sandbox = Sandbox::fixture("dialects/earlier-port");
    let project = sandbox.project();
    let entries = project.audit_log().read(&mut Cursor::default(), u64::MAX).unwrap().entries;
    assert_eq!(entries[2].summary, "Imported 8412 books \u{fffd}");
    let expected: [(&str, &[usize]); 6] = [
        ("", &[3, 2, 1, 0]),
        ("is:failed", &[3]),
        ("tool:memory", &[1]),
        ("agent:build -tool:bash", &[0]),
        ("ISBN", &[1, 0]),
        ("since:2026-01-12T10:03", &[3, 2]),
    ];
    for (query, positions) in expected {
        assert_eq!(find_audit(&entries, &Query::parse(query, project.now()).unwrap()).positions, positions, "{query}");
    }
}

#[test]
fn a_bulk_change_is_one_line_that_names_every_task() {
    let sandbox = Sandbox::fixture("dialects/phases");
    sandbox.run(set_status("4 5", Status::Blocked));
    sandbox.run(set_status("4", Status::Blocked));
    let entries = sandbox.project().audit_log().read(&mut Cursor::default(), u64::MAX).unwrap().entries;
    let [entry] = &entries[..] else { panic!("{entries:?}") };
    assert_eq!(
        (entry.agent.as_str(), entry.tool.as_str(), &entry.tasks),
        ("person", "task.set", &words("TASK-004 TASK-005"))
    );
}

#[test]
fn logging_can_be_switched_off() {
    let sandbox = Sandbox::fixture("dialects/config-only");
    assert!(sandbox.run(add("Quiet")).undoable);
    assert!(!sandbox.path(AUDIT).exists());
}
