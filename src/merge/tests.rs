//! Merging one file from three versions of it.

use crate::merge::alone::{Context, Merged, merge_alone};
use crate::merge::text;
use crate::merge::three::{Numbering, Side, Three};
use crate::model::text::BOM;
use crate::store::names::{BACKLOG, MEMORY, MEMORY_ARCHIVE};

const LIST: &str = "# Our work\ntasks:\n  # --- Now ---\n  - id: TASK-001\n    title: One\n    priority: P1\n    status: todo # since May\n    tags: [a]\n\n  - id: TASK-002\n    title: Two\n    status: todo\n\n  - id: TASK-003\n    title: Three\n    status: todo\nowner: us\n";
const ONE: &str = r#"{"id":"mem-0001","timestamp":"2026-01-01T00:00:00Z","summary":"One","tags":["a"]}"#;
const WITHOUT_ARCHIVES: Context<'_> = Context { numbering: Numbering::Shared, file_beside: &|_, _, _| None };

fn run(path: &str, base: &str, ours: &str, theirs: &str) -> Merged {
    merge_alone(path, Three { base, ours, theirs }.map(str::as_bytes), &WITHOUT_ARCHIVES)
}

#[track_caller]
fn clean(path: &str, base: &str, ours: &str, theirs: &str) -> String {
    let merged = run(path, base, ours, theirs);
    let text = String::from_utf8(merged.content).unwrap();
    assert!(!merged.has_conflicts, "{text}");
    text
}

fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    let mut text = text.to_owned();
    for (old, new) in edits {
        assert!(text.contains(old), "{old}");
        text = text.replacen(old, new, 1);
    }
    text
}

/// In either order, and as Windows saves it, the merge is the base with both edits made.
#[track_caller]
fn assert_independent(path: &str, base: &str, left: (&str, &str), right: (&str, &str), both: &[(&str, &str)]) {
    for dress in [|text: &str| text.to_owned(), |text: &str| format!("{BOM}{}", text.replace('\n', "\r\n"))] {
        let left = dress(&edited(base, &[left]));
        let right = dress(&edited(base, &[right]));
        let both = dress(&edited(base, both));
        let base = dress(base);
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
fn two_new_entries_with_one_plain_id_both_survive_and_stop_git() {
    let entry = |title: &str| format!("  # New\n  - id: TASK-001\n    title: {title}\n");
    let ours = format!("tasks:\n{}", entry("A"));
    let theirs = format!("tasks:\n{}", entry("B"));
    let merged = run(BACKLOG, "tasks: []\n", &ours, &theirs);
    assert!(merged.has_conflicts);
    assert_eq!(String::from_utf8(merged.content).unwrap(), format!("{ours}{}", entry("B")));
}

#[test]
fn tasks_that_look_alike_are_one_only_if_no_other_clone_can_have_given_out_the_id() {
    for (id, numbering, count) in [
        ("TASK-001", Numbering::CanCollide, 2),
        ("TASK-001", Numbering::Shared, 1),
        ("TASK-001-x7k3", Numbering::CanCollide, 1),
    ] {
        let ours = format!("tasks:\n- id: {id}\n  title: Write tests\n");
        let theirs = format!("{ours}- id: TASK-002\n");
        let files = Three { base: "", ours: &ours, theirs: &theirs }.map(str::as_bytes);
        let merged = merge_alone(BACKLOG, files, &Context { numbering, ..WITHOUT_ARCHIVES });
        assert_eq!(String::from_utf8(merged.content).unwrap().matches("Write tests").count(), count, "{id}");
        assert_eq!(merged.has_conflicts, count == 2);
    }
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
        let ours = edited(base, &[(old, ours)]);
        let theirs = edited(base, &[(old, theirs)]);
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
fn an_edit_outlives_an_archiving_but_not_a_purge() {
    let base = format!("{ONE}\n");
    let edited = base.replace("One", "Uno");
    let with_archive = |archive: String| {
        let file_beside = |_: &str, content: &[u8], _: &str| {
            if content.is_empty() { Some(archive.clone().into_bytes()) } else { None }
        };
        let files = Three { base: base.as_str(), ours: "", theirs: &edited }.map(str::as_bytes);
        let merged = merge_alone(MEMORY, files, &Context { numbering: Numbering::Shared, file_beside: &file_beside });
        assert!(!merged.has_conflicts);
        String::from_utf8(merged.content).unwrap()
    };
    let archived = |line: &str| line.replace('}', r#","kind":"archived"}"#);
    assert_eq!(with_archive(archived(&base.replace("\"a\"", "\"b\""))), edited.replace("\"a\"", "\"b\""));
    assert_eq!(with_archive(archived(&edited)), "");
    assert_eq!(with_archive("{\"id\":\"mem-0001\",\"kind\":\"purged\"}\n".to_owned()), "");
    assert!(run(MEMORY, &base, "", &edited).has_conflicts, "deleted by hand, and changed");
}

#[test]
fn a_memory_merges_by_field_and_takes_the_later_stamp() {
    let summary = ("\"One\"", r#""Uno","updated_at":"2026-02-01""#);
    let tags = (r#"["a"]"#, r#"["a","b"],"updated_at":"2026-02-02""#);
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
    let ours = format!("{base}- b\n\n## 2026-01-03\nLate\n");
    let theirs = format!("{base}- c\n\n## 2026-01-02\nEarly\n");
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
    let base = record(r#""summary":"secret""#);
    let purged = record(r#""kind":"purged""#);
    assert_eq!(clean(MEMORY_ARCHIVE, &base, &purged, &(base.clone() + &record(r#""summary":"secret too""#))), purged);
}

#[test]
fn a_purge_keeps_its_tombstone_whole_and_spares_another_memory_with_the_id() {
    let record = |day: u8| format!("{{\"id\":\"mem-0001\",\"timestamp\":\"2026-01-0{day}\",\"summary\":\"x\"}}\n");
    let with_birth =
        r#"{"id":"mem-0001","timestamp":"2026-01-02","archived_at":"2026-01-03","kind":"purged","later":[1]}"#;
    let as_released = r#"{"id":"mem-0001","archived_at":"2026-01-03","kind":"purged"}"#;
    for (tombstone, day, stays) in
        [(with_birth, 2, false), (with_birth, 1, true), (as_released, 2, false), (as_released, 4, true)]
    {
        let merged = clean(MEMORY_ARCHIVE, "", &format!("{tombstone}\n"), &record(day));
        assert!(merged.contains(tombstone));
        assert_eq!(merged.contains(&record(day)), stays, "{tombstone} {day}");
    }
}

#[test]
fn a_file_that_is_not_understood_merges_by_lines() {
    let base = "a: b: c\n1\n2\n3\n";
    assert_eq!(clean(BACKLOG, base, &base.replace('c', "x"), &base.replace('3', "y")), "a: b: x\n1\n2\ny\n");
    let merged = merge_alone(MEMORY, Three { base: b"\xff", ours: b"\xffa", theirs: b"\xffb" }, &WITHOUT_ARCHIVES);
    assert_eq!(merged.content, b"<<<<<<< ours\n\xffa\n=======\n\xffb\n>>>>>>> theirs\n");
}

#[test]
fn ticks_on_neighbouring_steps_merge_and_other_overlaps_do_not() {
    let path = "tasks/TASK-001/TASK-001-plan.md";
    let plan = "- [x] One\n- [ ] Two\n- [ ] Three\n";
    let (two, three) = (("[ ] Two", "[x] Two"), ("[ ] Three", "[x] Three"));
    assert_independent(path, plan, two, three, &[two, three]);
    assert_independent(path, plan, two, ("Three", "Four"), &[two, ("Three", "Four")]);
    for other in [("Two", "Second"), ("[x] One", "[ ] One")] {
        assert!(run(path, plan, &edited(plan, &[two]), &edited(plan, &[other])).has_conflicts, "{other:?}");
    }
}
