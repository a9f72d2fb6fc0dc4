//! A purge wins every merge.

use std::path::PathBuf;

use crate::support::files::ARCHIVE;
use crate::support::team::{Checkout, Driver, TOP, Team, Way};

const SECRET: &str = "The vault opens to marzipan";

fn with_a_secret(founder: &Checkout<'_>) {
    founder.add(&format!("memory add '{SECRET}'"));
    founder.add("memory add 'Bridges rust'");
}

#[track_caller]
fn assert_erased(clone: &Checkout<'_>) {
    assert_eq!(clone.files_with("marzipan"), [] as [PathBuf; 0]);
    assert!(clone.try_run("memory restore mem-0001").refusal().contains("purged"));
    clone.find("memory list", "summary", "Bridges");
}

/// Ann purges what Bob has changed. Gives how often git stopped.
fn purge_meets(change: &str, way: Way, driver: Driver) -> usize {
    let team = Team::with_plain_ids(TOP, with_a_secret);
    let ann = team.join("Ann", driver);
    let bob = team.join("Bob", driver);
    bob.run(change);
    bob.push();
    ann.run("memory purge 1 --yes");
    let tombstone = ann.read(ARCHIVE).replace("}\n", ",\"from_a_later_version\":1}\n");
    ann.write(ARCHIVE, &tombstone);
    let stops = ann.catch_up(way);
    assert_erased(&ann);
    assert_eq!(ann.read(ARCHIVE), tombstone);
    stops
}

const CHANGES: [&str; 5] = [
    "memory pin 1",
    "memory edit 1 --tag vault",
    "memory review 1",
    "memory archive 1",
    "memory edit 1 --summary 'It is marzipan'",
];

#[test]
fn the_driver_lets_a_purge_win_without_a_stop() {
    for (change, way) in CHANGES.into_iter().zip([Way::Merge, Way::Rebase].into_iter().cycle()) {
        assert_eq!(purge_meets(change, way, Driver::Registered), 0, "{change}");
    }
}

#[test]
fn a_repair_lets_a_purge_win_and_keeps_no_copy() {
    for (change, way) in CHANGES.into_iter().zip([Way::Rebase, Way::Merge].into_iter().cycle()) {
        assert_eq!(purge_meets(change, way, Driver::Missing), 1, "{change}");
    }
}

#[test]
fn a_purge_wins_where_the_other_side_pulls_and_against_a_restore() {
    for was_archived in [false, true] {
        let team = Team::new(TOP, |founder| {
            with_a_secret(founder);
            if was_archived {
                founder.run("memory archive 1");
            }
        });
        let ann = team.join("Ann", Driver::Registered);
        let bob = team.join("Bob", Driver::Registered);
        ann.run("memory purge 1 --yes");
        ann.push();
        bob.run(if was_archived { "memory restore 1" } else { "memory pin 1" });
        let has_stopped = !bob.pull(Way::Merge);
        assert_eq!(has_stopped, was_archived);
        bob.run("doctor --fix");
        assert_eq!(bob.files_with("marzipan"), [] as [PathBuf; 0]);
        bob.push();
        assert_eq!(team.join("Cat", Driver::Missing).files_with("marzipan"), [] as [PathBuf; 0]);
    }
}

#[test]
fn what_a_union_merge_brings_back_is_erased_again() {
    let team = Team::new(TOP, |founder| {
        with_a_secret(founder);
        founder.write(".gitattributes", "*.jsonl merge=union\n");
    });
    let ann = team.join("Ann", Driver::Missing);
    let bob = team.join("Bob", Driver::Missing);
    bob.run("memory pin 1");
    bob.push();
    ann.run("memory purge 1 --yes");
    assert!(ann.pull(Way::Merge));
    assert!(ann.try_run("doctor").stdout.contains("was purged, and has come back"));
    ann.run("doctor --fix");
    assert_eq!(ann.files_with("marzipan"), [] as [PathBuf; 0]);
}

#[test]
fn a_teammates_purge_reaches_this_machines_records() {
    for change in CHANGES {
        let team = Team::new(TOP, with_a_secret);
        let ann = team.join("Ann", Driver::Registered);
        let bob = team.join("Bob", Driver::Registered);
        bob.run("memory pin 2");
        bob.run(change);
        bob.push();
        assert!(ann.pull(Way::Merge));
        ann.run("memory purge 1 --yes");
        ann.run("doctor");
        ann.push();
        assert!(bob.pull(Way::Merge));
        assert!(bob.try_run("memory purge 1 --yes").refusal().contains("1 was purged"));
        assert!(bob.try_run("doctor").stdout.contains("undo history still has its text"), "{change}");
        bob.run("doctor --fix");
        assert_eq!(bob.files_with("marzipan"), [] as [PathBuf; 0], "{change}");
        assert_eq!(bob.git("status --porcelain"), "");
        assert!(bob.run("undo").contains("mem-0002"));
    }
}

#[test]
fn a_successor_is_named_unless_the_purger_knew_of_it() {
    for has_seen_it in [false, true] {
        let team = Team::new(TOP, with_a_secret);
        let ann = team.join("Ann", Driver::Registered);
        let bob = team.join("Bob", Driver::Registered);
        bob.run("memory merge 1 2");
        bob.push();
        if has_seen_it {
            assert!(ann.pull(Way::Merge));
        }
        ann.run("memory purge 1 --yes");
        assert!(ann.pull(Way::Merge));
        if !has_seen_it {
            assert!(ann.try_run("doctor").stdout.contains("memory purge mem-0003"));
            assert!(ann.run("inbox").contains("may hold the text of mem-0001"));
            ann.run("memory purge 3 --yes");
            assert_eq!(ann.files_with("marzipan"), [] as [PathBuf; 0]);
        }
        ann.run("doctor");
    }
}
