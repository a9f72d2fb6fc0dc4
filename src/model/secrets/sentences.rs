//! Values that only share a sentence with their label: "I made a new token, and the script now uses …".
//!
//! So little ties the two that the value has to look made for a secret, and nothing may call it something else.

use std::ops::Range;

use crate::model::secrets::extent::Value;
use crate::model::secrets::names::Label;
use crate::model::secrets::values::{Look, is_among, is_in, is_strong, look_of, words_of};
use crate::model::secrets::{lookalikes, ties};

/// How far a sentence is followed each way.
const MAX_REACH_BYTES: usize = 200;
const MIN_VALUE_BYTES: usize = 8;
/// After one of these or a past tense, the label is what the sentence speaks of. In "the token parser" it is not.
const AFTER_A_NOUN: &str = "\
    this last is was has had got gets will would should must can may might seems looks reads works that which it we \
    you i they he she and but or so as for of on in at to from with by into when because since until after before now \
    again here there too still also already today yesterday went came became took sent set left found kept broke ran \
    did does expires needs stays lives sits says said gave made wrote fell like if while though";
/// A sentence with one of these is about a change or a digest, which hexadecimal digits name too.
const ABOUT_A_HASH: &str = "\
    commit commits committed fix fixes fixed merged landed reverted introduced removed added bisected broke broken \
    hash hashes hashed digest checksum fingerprint thumbprint sha md etag rev revision id ids uuid guid trace";

/// The values in the sentence of the label at `start..end`.
pub(super) fn find(text: &str, start: usize, end: usize, label: Label) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if !matches!(label, Label::Password | Label::Token) || !is_subject(&text[end..]) {
        return found;
    }
    let sentence = sentence_around(text, start, end);
    // The label's value is gone already, so another is not its value.
    if text[sentence.clone()].contains("redacted") {
        return found;
    }
    for at in word_starts(text, sentence.clone()) {
        let Some(value) = Value::at(text, at) else { continue };
        let written = &text[value.range.clone()];
        if value.range.contains(&start) || !matches!(look_of(written), Look::Random | Look::Mixed) {
            continue;
        }
        if lookalikes::is_called_an_id(&text[sentence.start..at]) || lookalikes::has_id_prefix(written) {
            continue;
        }
        let between = text.get(end..at).unwrap_or_default();
        let is_secret = if label == Label::Password {
            lookalikes::is_jumbled(written, 12) || is_made_up(written, &text[sentence.start..at])
        } else {
            lookalikes::is_jumbled(written, 20)
                || (is_stated_token(written, between) && !is_about_hash(&text[sentence.clone()]))
        };
        if is_secret {
            found.push(value.range);
        }
    }
    found
}

fn is_about_hash(sentence: &str) -> bool {
    words_of(sentence).iter().any(|word| is_in(word, ABOUT_A_HASH))
}

fn is_subject(after: &str) -> bool {
    let Some(next) = after.trim_start_matches(['`', '*']).strip_prefix(' ') else { return true };
    let word = next.split(|character: char| !character.is_ascii_alphabetic()).next().unwrap_or_default();
    word.is_empty() || word.ends_with("ed") || word.ends_with("ly") || is_in(word, AFTER_A_NOUN)
}

fn sentence_around(text: &str, start: usize, end: usize) -> Range<usize> {
    let mut before = &text[text.floor_char_boundary(start.saturating_sub(MAX_REACH_BYTES))..start];
    let mut after = &text[end..text.floor_char_boundary(end + MAX_REACH_BYTES)];
    // Not "! ", with which many a password ends.
    for stop in ["\n", ". ", "? ", " | "] {
        before = before.rsplit(stop).next().unwrap_or_default();
        after = after.split(stop).next().unwrap_or_default();
    }
    start - before.len()..end + after.len()
}

/// Where each word begins that is worth judging, which a short or a plain one is not.
fn word_starts(text: &str, sentence: Range<usize>) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut at = sentence.start;
    for word in text[sentence].split([' ', '(']) {
        let is_odd = word.bytes().skip(1).any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
        // Without quotes, a call's argument is a variable.
        let is_variable = text[..at].ends_with('(') && !text[..at].ends_with(" (") && !word.starts_with(['"', '\'']);
        let is_cut = text[..at].ends_with(|last: char| !last.is_whitespace() && last != '(');
        if word.len() >= MIN_VALUE_BYTES && is_odd && !is_variable && !is_cut {
            starts.push(at);
        }
        at += word.len() + 1;
    }
    starts
}

/// As a person makes a password. After "in" or "on", such a word more likely names a machine or a module.
fn is_made_up(value: &str, before: &str) -> bool {
    let is_place = is_among(ties::last_word(before), &["in", "on", "at", "by", "from", "for", "of", "the", "a", "via"]);
    !is_place && (lookalikes::is_respelled(value) || (is_strong(value) && !lookalikes::is_joined_name(value)))
}

/// A token in one case looks as a hash or an id does, so the words `between` have to state it.
fn is_stated_token(value: &str, between: &str) -> bool {
    let is_plain = value.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    if value.len() < 32 || !is_plain || look_of(value) != Look::Random {
        return false;
    }
    let stated = between.trim_end().trim_end_matches(" now");
    let is_about_it = [" it is", " it was", " it's", " it’s", " new one is"].iter().any(|link| stated.ends_with(link));
    // A colon may as well bring in a commit, a checksum or a UUID.
    let may_be_id = matches!(value.len(), 40 | 64) || value.contains('-');
    is_about_it || (stated.ends_with(':') && !may_be_id && !lookalikes::speaks_of_a_record(between))
}
