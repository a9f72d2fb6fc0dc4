//! Memories that repeat each other, or nearly, and what merging two of them would lose.

use similar::{Algorithm, DiffOp};

use crate::model::memory::dispute::{Dispute, are_both_true};
use crate::model::memory::link::is_id;
use crate::model::memory::{Memories, Memory, wording};
use crate::model::text::{count, truncate};
use crate::project::request::NewMemory;
use crate::search::Words;

const QUOTED_PASSAGES: usize = 6;
const PASSAGE_COLUMNS: usize = 80;

/// The one that says the same about the same subject. A title or a linked file is what names the subject.
pub fn repeated<'a>(memories: &'a Memories, new: &NewMemory) -> Option<&'a Memory> {
    let summary = wording(&new.summary);
    let title = new.title.as_deref().map(wording);
    memories.all.iter().find(|memory| {
        !memory.is_archived()
            && wording(&memory.summary) == summary
            && (title.is_none() || memory.title.as_deref().map(wording) == title)
            && new.links.iter().all(|link| is_id(link) || memory.links.contains(link))
    })
}

/// The live one that says most nearly the same.
pub fn similar<'a>(memories: &'a Memories, summary: &str) -> Option<&'a Memory> {
    let words = Words::of(summary);
    // Texts of very different lengths cannot be alike, and are not worth cutting into words.
    let candidates =
        memories.live().filter(|memory| (summary.len() / 3..=summary.len() * 3).contains(&memory.summary.len()));
    let alike = candidates.filter_map(|memory| Some((memory, words.likeness(&Words::of(&memory.summary))?)));
    alike.max_by(|(_, left), (_, right)| left.total_cmp(right)).map(|(memory, _)| memory)
}

/// Whether they are disputed, or were until a person found both true. Either way they are not one fact.
pub(super) fn are_at_odds(pair: [&Memory; 2], disputes: &[Dispute]) -> bool {
    are_both_true(pair)
        || disputes.iter().any(|dispute| pair.iter().all(|memory| dispute.memories.contains(&memory.id)))
}

/// A run of the older text's words, and what the newer has in its place.
struct Difference {
    old: String,
    new: String,
}

fn differences(older: &str, newer: &str) -> Vec<Difference> {
    fn words(text: &str) -> Vec<&str> {
        text.split_whitespace().map(|word| word.trim_end_matches([',', ';', ':'])).collect()
    }
    let old = words(older);
    let new = words(newer);
    let old_keys: Vec<String> = old.iter().map(|word| wording(word)).collect();
    let new_keys: Vec<String> = new.iter().map(|word| wording(word)).collect();
    let mut found = Vec::new();
    for step in similar::capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        if matches!(step, DiffOp::Delete { .. } | DiffOp::Replace { .. }) {
            found.push(Difference { old: old[step.old_range()].join(" "), new: new[step.new_range()].join(" ") });
        }
    }
    found
}

/// Whether they give different numbers and also name different things, as "the billing worker retries three times" and
/// "the email worker retries five times" do. A correction changes the one, and a rewording the other.
pub(super) fn are_two_facts(older: &str, newer: &str) -> bool {
    const NUMBERS: &str = "zero one two three four five six seven eight nine ten once twice";
    let is_number = |word: &str| {
        word.contains(|mark: char| mark.is_ascii_digit()) || NUMBERS.split(' ').any(|number| number == wording(word))
    };
    let mut has_other_number = false;
    let mut has_other_name = false;
    for Difference { old, new } in differences(older, newer) {
        if old.split(' ').any(is_number) && new.split(' ').any(is_number) {
            has_other_number = true;
        } else if !Words::of(&old).is_covered_by(&Words::of(newer)) && !Words::of(&new).is_covered_by(&Words::of(older))
        {
            has_other_name = true;
        }
    }
    has_other_number && has_other_name
}

/// What keeping only the newer's title and text would lose of the older's, quoted.
pub fn dropped(older: &Memory, newer: &Memory) -> Option<String> {
    let mut passages = Vec::new();
    if let Some(title) = &older.title
        && !newer.titled_text().to_lowercase().contains(&title.to_lowercase())
    {
        passages.push(title.clone());
    }
    passages.extend(differences(&older.summary, &newer.summary).into_iter().map(|difference| difference.old));
    let quote = |passage: &String| format!("\"{}\"", truncate(passage, PASSAGE_COLUMNS));
    let quoted = passages.iter().take(QUOTED_PASSAGES).map(quote).collect::<Vec<_>>().join(", ");
    match passages.len() {
        0 => None,
        1..=QUOTED_PASSAGES => Some(quoted),
        all => Some(format!("{quoted} and {}", count(all - QUOTED_PASSAGES, "more passage"))),
    }
}
