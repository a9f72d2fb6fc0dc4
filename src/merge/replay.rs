//! Working out what a file would hold if a host's undo or redo had never written it.

use crate::merge::file::merge_file;
use crate::merge::format::Format;
use crate::merge::three::{Policy, Side, Three};
use crate::store::local::versions::{Content, Versions};

/// Makes everyone else's edits again. `Side::Ours` prefers the earlier of two.
pub fn replay(versions: &Versions, before_undo: &Content, prefer: Side) -> Content {
    let mut right = before_undo.clone();
    let mut on_disk = before_undo;
    for version in versions.oldest_first() {
        if version.is_edit() {
            right = merge(versions.file(), Three { base: on_disk, ours: &right, theirs: &version.content }, prefer);
        }
        on_disk = &version.content;
    }
    right
}

/// A file that one side removed and the other changed stays.
fn merge(file: &str, sides: Three<&Content>, prefer: Side) -> Content {
    if let Some(agreed) = sides.agreed() {
        return agreed.clone();
    }
    if sides.ours.is_none() || sides.theirs.is_none() {
        return sides.ours.clone().or_else(|| sides.theirs.clone());
    }
    let texts = sides.map(|content| content.as_deref().unwrap_or_default());
    Some(merge_file(Format::of(file), texts, Policy::preferring(prefer)).into())
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;
    use crate::store::local::versions::MAX_VERSIONS;

    /// A memory file with these ids.
    fn memories(ids: &str) -> Content {
        let line = |id: &str| format!("{{\"id\":\"{id}\",\"summary\":\"About {id}\"}}\n");
        Some(ids.split(' ').map(line).collect::<String>().into_bytes().into())
    }

    fn found(versions: &mut Versions, ids: &str) {
        versions.add_found(memories(ids), SystemTime::now());
    }

    #[test]
    fn a_change_made_on_the_hosts_text_joins_those_that_it_wrote_over() {
        let mut versions = Versions::empty("memory.jsonl");
        versions.add_written(memories("a b c"));
        found(&mut versions, "a");
        versions.add_written(memories("a d"));
        assert!(versions.recognise_host(&[memories("a")]));
        assert_eq!(replay(&versions, &memories("a b"), Side::Ours), memories("a b c d"));
    }

    #[test]
    fn a_write_that_is_reported_late_is_not_taken_for_an_edit() {
        let before_undo = memories("a b c");
        let mut versions = Versions::from_host("memory.jsonl", memories("a b"));
        found(&mut versions, "a");
        versions.add_put_back(replay(&versions, &before_undo, Side::Ours));
        versions.add_written(memories("a"));

        assert!(versions.recognise_host(&[memories("a")]));
        assert_eq!(replay(&versions, &before_undo, Side::Ours), memories("a b"));
    }

    #[test]
    fn a_file_that_a_person_removed_stays_away_but_not_one_that_git_was_rewriting() {
        let replayed = |removed_before: Duration| {
            let mut versions = Versions::empty("memory.jsonl");
            versions.add_written(memories("a b"));
            let now = SystemTime::now();
            versions.add_found(None, now - removed_before);
            versions.add_found(memories("a"), now);
            assert!(versions.recognise_host(&[memories("a")]));
            replay(&versions, &memories("a"), Side::Ours)
        };
        assert_eq!(replayed(Duration::from_secs(2)), None);
        assert_eq!(replayed(Duration::ZERO), memories("a b"));
    }

    #[test]
    fn many_saves_push_out_nothing_that_the_replay_needs() {
        let mut versions = Versions::empty("memory.jsonl");
        let mut ids = "a".to_owned();
        for number in 0..3 * MAX_VERSIONS {
            ids += &format!(" m{number}");
            found(&mut versions, &ids);
            found(&mut versions, "a");
            assert!(versions.recognise_host(&[memories("a")]));
            let right = replay(&versions, &memories("a"), Side::Ours);
            assert_eq!(right, memories(&ids));
            versions.add_put_back(right);
            assert!(versions.oldest_first().len() <= MAX_VERSIONS);
        }
    }
}
