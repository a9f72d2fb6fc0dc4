//! A plain word as a password in prose: "the kiosk's password is marmalade", and not "the password is simple".

use crate::model::secrets::values::{is_among, is_in, may_be_english, words_of};

/// Before "password", these say that one certain password is meant.
const OWNERS: &str = "\
    s admin administrator root sudo guest wifi fi router vpn db database postgres mysql redis staging prod production \
    dev demo test shared default initial temporary master ssh ftp smtp keystore zip archive kiosk printer nas bios my \
    our";
/// What else is said of a password, beyond the ordinary words and those that their ending gives away.
const QUALITIES: &str = "\
    simple complex tricky clumsy sticky sloppy lengthy shorter longer weaker stronger easier harder better worse safer \
    older newer larger smaller bigger faster slower secret garbage rubbish gibberish nonsense history overkill enough \
    active opaque binary unicode base latin english hexadecimal digits letters numbers symbols spaces characters words \
    broken frozen beaten shaken thrown drawn rewritten reset rebuilt caught bought brought taught sought thought spent \
    burnt found bound split spelt dealt built stuck right perfect exact intact strange weird absurd stupid awkward \
    common normal proper modern recent secure obscure robust fragile volatile lowercase mixed bogus faulty corrupt \
    defunct suspect offline online inline onboard upstream downstream outside inside beside behind within around \
    theirs yours itself myself another either neither whatever anyway though however before after already almost \
    tomorrow yesterday tonight overnight forever sometimes soon ahead available unavailable subject correct cheap \
    costly heavy dirty clean large small great worth twice double single separate similar familiar popular regular \
    particular peculiar specific generic numeric intact extra spare empty blank fixed first second third trouble \
    business policy practice output noise bottleneck culprit problem question answer issue reason cause fallback \
    backup leftover scratch throwaway boilerplate readonly writeonly hardwired null ciphertext metadata expire match \
    closer simpler greater weirder trickier greedy truthy subtle brittle certain because indirect inexact linear \
    redone upheld forbidden midnight shutdown twofold";

/// Those of adjectives and amounts: "finite", "slowest", "seconds".
const ENDINGS: &[&str] = &["ite", "ete", "ute", "ect", "est", "ds", "ns", "ts", "tes"];

/// For a `word` that ends a sentence about a password, of which `before` is the start.
pub(super) fn is_password(before: &str, word: &str) -> bool {
    let is_noun = word.len() >= 6 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    if !is_noun || ENDINGS.iter().any(|ending| word.ends_with(ending)) || may_be_english(word) || is_in(word, QUALITIES)
    {
        return false;
    }
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(80))..];
    let words = words_of(near.rsplit(['\n', '.']).next().unwrap_or_default());
    let Some(label) = words.iter().rposition(|word| is_among(word, &["password", "passphrase", "passcode"])) else {
        return false;
    };
    let is_stated = matches!(
        words[label + 1..],
        [.., "is" | "was"]
            | [.., "is" | "was", "still" | "now" | "just" | "simply" | "literally"]
            | [.., "reset" | "changed", "to"]
            | [.., "out", "to", "be"]
    );
    let has_owner = label > 0 && is_in(words[label - 1], OWNERS);
    let has_purpose = matches!(words[label + 1..], ["for" | "on", ..]);
    is_stated && (has_owner || has_purpose)
}
