use super::*;

const LIST: &str = "# Our work\ntasks:\n  # --- Now ---\n  - id: TASK-001\n    title: One\n    priority: P1\n    status: todo # since May\n    tags: [a]\n\n  - id: TASK-002\n    title: Two\n    status: todo\n\n  - id: TASK-003\n    title: Three\n    status: todo\nowner: us\n";
const ONE: &str = r#"{"id":"mem-0001","timestamp":"2026-01-01T00:00:00Z","summary":"One","tags":["a"]}"#;

fn run(path: &str, base: &str, ours: &str, theirs: &str) -> Merged {
    merge(path, Three { base, ours, theirs }.map(str::as_bytes))
}

#[track_caller]
fn clean(path: &str, base: &str, ours: &str, theirs: &str) -> String {
    let merged = run(path, base, ours, theirs);
    let text = String::from_utf8(merged.content).unwrap();
    assert!(!merged.has_conflicts, "{text}");
    text
}

fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

/// In either order, and as Windows saves it, the merge is the base with both edits made.
#[track_caller]
fn assert_independent(path: &str, base: &str, left: (&str, &str), right: (&str, &str), both: &[(&str, &str)]) {
    for dress in [|text: &str| text.to_owned(), |text: &str| format!("{BOM}{}", text.replace('\n', "\r\n"))] {
        let [base, left, right, both] = [&[][..], &[left], &[right], both].map(|edits| dress(&edited(base, edits)));
        assert_eq!(clean(path, &base, &left, &right), both);
        assert_eq!(clean(path, &base, &right, &left), both);
    }
}

#[test]
fn independent_changes_to_the_backlog_merge_cleanly() {
    let two = "  - id: TASK-002\n    title: Two\n    status: todo\n\n";
    for (left, right) in [
        (("P1", "P0"), ("todo # since", "done # since")),
        (("todo #", "done #"), ("since May", "since June")),
        (("    priority: P1\n", ""), ("title: One", "title: Uno")),
        (("    title: Two\n", "    # Why\n    title: Two\n"), ("Two\n    status: todo", "Two\n    status: done")),
        ((two, ""), ("title: Three", "title: Drei")),
        (("  - id: TASK-003", "  # Later\n  - id: TASK-003"), (two, "")),
        (("owner: us", "owner: them"), ("# Our work", "# The work")),
    ] {
        assert_independent(BACKLOG, LIST, left, right, &[left, right]);
    }
}

#[test]
fn what_both_add_to_a_list_is_all_there() {
    let tagged = |tags: &str| edited(LIST, &[("[a]", tags)]);
    assert_eq!(clean(BACKLOG, LIST, &tagged("[a, b]"), &tagged("[c]")), tagged("[b, c]"));
    let brief = "objective: x\nvalidation:\n  commands: []\ncriteria:\n  - one\n";
    let ours = "objective: x\nvalidation:\n  commands:\n    - test # fast\ncriteria:\n  - one\n  - two\n";
    let theirs = "objective: y\nvalidation:\n  commands:\n  - lint\ncriteria:\n  - one\n  - three\n";
    let both = "objective: y\nvalidation:\n  commands:\n    - test # fast\n    - lint\ncriteria:\n  - one\n  - two\n  - three\n";
    assert_eq!(clean("TASK-001.yaml", brief, ours, theirs), both);
}

#[test]
fn two_new_entries_with_one_id_both_survive_with_their_comments() {
    let entry = |title: &str| format!("  # New\n  - id: TASK-001\n    title: {title}\n");
    let [ours, theirs] = ["A", "B"].map(|title| format!("tasks:\n{}", entry(title)));
    assert_eq!(clean(BACKLOG, "tasks: []\n", &ours, &theirs), format!("{ours}{}", entry("B")));
    assert_eq!(clean(BACKLOG, "", &ours, &format!("{ours}x: 1\n")), format!("{ours}x: 1\n"));
}

#[test]
fn a_move_on_one_side_keeps_an_edit_on_the_other() {
    let list =
        |ids: &[&str]| format!("tasks:\n{}", ids.iter().map(|id| format!("- {{id: T-{id}}}\n")).collect::<String>());
    let [base, moved] = [list(&["1", "2, a: b, c: d", "3"]), list(&["3", "1", "2, a: x, c: d"])];
    let changed = list(&["1", "2, a: b, c: y2", "3, e: f"]);
    let both = list(&["3, e: f", "1", "2, a: x, c: y2"]);
    assert_eq!(
        [clean(BACKLOG, &base, &moved, &changed), clean(BACKLOG, &base, &changed, &moved)],
        [both.clone(), both]
    );
}

#[test]
fn one_field_changed_two_ways_is_a_conflict_about_that_field_alone() {
    let memory = format!("{ONE}\n");
    for (path, base, old, ours, theirs) in [
        (BACKLOG, LIST, "P1", "P0", "P3"),
        (BACKLOG, LIST, "    priority: P1\n", "", "    priority: P3\n"),
        (BACKLOG, LIST, "[a]", "[b]", "[c]"),
        (BACKLOG, LIST, "May", "June", "July"),
        ("TASK-001.yaml", "a: 1\nsteps:\n- x\n- y\n", "- x", "- v", "- w"),
        (MEMORY, &memory, "One", "Uno", "Eins"),
    ] {
        let [ours, theirs] = [ours, theirs].map(|new| edited(base, &[(old, new)]));
        let merged = run(path, base, &ours, &theirs);
        assert!(merged.has_conflicts, "{old}");
        assert_eq!(
            Side::BOTH.map(|side| String::from_utf8(text::side_of(&merged.content, side)).unwrap()),
            [ours, theirs]
        );
        assert!(merged.content.len() < base.len() * 2 + 60);
    }
}

#[test]
fn an_archive_holds_against_an_edit_and_says_so() {
    let base = format!("{ONE}\n");
    let merged = run(MEMORY, &base, "", &base.replace("One", "Uno"));
    assert!(merged.content.is_empty() && !merged.has_conflicts && merged.drops_a_change);
    assert!(!run(MEMORY, &base, "", &format!("{base}{}", base.replace("0001", "0002"))).drops_a_change);
}

#[test]
fn a_memory_merges_by_field_and_takes_the_later_stamp() {
    let (summary, tags) =
        (("\"One\"", r#""Uno","updated_at":"2026-02-01""#), (r#"["a"]"#, r#"["a","b"],"updated_at":"2026-02-02""#));
    let base = format!("{ONE}\nnot json\n");
    let merged = clean(MEMORY, &base, &edited(&base, &[summary]), &edited(&base, &[tags]));
    assert_eq!(
        merged,
        edited(&base, &[("\"One\"", r#""Uno","updated_at":"2026-02-02""#), (r#"["a"]"#, r#"["a","b"]"#)])
    );
}

#[test]
fn an_edit_follows_an_entry_that_the_other_side_renumbered() {
    let base = "tasks:\n- id: TASK-007\n  title: Export\n  status: todo\n";
    let ours = "tasks:\n- id: TASK-007\n  title: Login\n  status: todo\n- id: TASK-008\n  title: Export\n  status: todo\n  renumbered_from: [TASK-007]\n";
    let merged = clean(BACKLOG, base, ours, &base.replace("todo", "done"));
    assert_eq!(merged, ours.replace("Export\n  status: todo", "Export\n  status: done"));
}

#[test]
fn logs_and_records_interleave_by_time() {
    let base = "# Log\n\n## 2026-01-01 (activity)\n- a\n";
    let (ours, theirs) =
        (format!("{base}- b\n\n## 2026-01-03\nLate\n"), format!("{base}- c\n\n## 2026-01-02\nEarly\n"));
    assert_eq!(
        clean("TASK-001-context.md", base, &ours, &theirs),
        format!("{base}- b\n- c\n\n## 2026-01-02\nEarly\n\n## 2026-01-03\nLate\n")
    );
    let records =
        |days: &[u8]| days.iter().map(|day| format!("{{\"timestamp\":\"2026-01-0{day}\"}}\n")).collect::<String>();
    let merged = clean("TASK-001-approvals.jsonl", &records(&[1]), &records(&[1, 3, 4]), &records(&[1, 2, 5]));
    assert_eq!(merged, records(&[1, 2, 3, 4, 5]));
}

#[test]
fn a_purge_holds_against_the_other_sides_records() {
    let record = |rest: &str| format!("{{\"id\":\"mem-0001\",{rest}}}\n");
    let (base, purged) = (record(r#""summary":"secret""#), record(r#""kind":"purged""#));
    assert_eq!(clean(MEMORY_ARCHIVE, &base, &purged, &(base.clone() + &record(r#""summary":"secret too""#))), purged);
}

#[test]
fn a_file_that_is_not_understood_merges_by_lines() {
    let base = "a: b: c\n1\n2\n3\n";
    assert_eq!(clean(BACKLOG, base, &base.replace('c', "x"), &base.replace('3', "y")), "a: b: x\n1\n2\ny\n");
    let merged = merge(MEMORY, Three { base: b"\xff", ours: b"\xffa", theirs: b"\xffb" });
    assert_eq!(merged.content, b"<<<<<<< ours\n\xffa\n=======\n\xffb\n>>>>>>> theirs\n");
}
