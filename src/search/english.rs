//! What search knows about English: stems and stop words.

use std::collections::HashSet;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

/// Words that carry a sentence's grammar but not its subject. The last line holds
/// what is left of contractions once they are split at the apostrophe.
const STOP_WORDS: &str = "
    a about again also am an and any anything are as at be because been being but by
    can could did do does doing for from had has have having he her here him his how
    i if in into is it its just me might must my no nor not of on or our ours please
    shall she should so some something such than that the their them then there these
    they this those to too us very was we were what when where whether which while who
    whom whose why will with would you your
    aren couldn didn doesn don hasn haven isn ll re s shouldn t ve wasn weren wouldn
";

/// Words of conversation and of any request to a programmer, which name no subject of their own.
const CHATTER: &str = "
    actually add afternoon agree agreed ahead all almost already alright always amazing another answer anyway awesome back
    bad before best better bit bye call can cannot carry change changes check cheers code come continue cool correct day
    different doing done each else enough even evening every everything exactly explain far feel fine finish first fix get
    give go going good got great happen happened hello help hey hi hmm hold idea keep know last later leave let like little
    lol look looks lot love make makes many maybe mean mind minute moment more morning most much need needs never new next
    nice nope nothing now off oh ok okay once one only other out over perfect please problem proceed put question quick quite
    ready really resume right run same say second see seems sense show sorry sound sounds start still stop stuff sure take
    tell thank thanks thing things think through time today tomorrow try understand up use wait want way well work working
    works worries write wrong yeah yep yes yet
";

/// The stemmer rescans its input, so a pasted blob of letters is kept away from it.
const LONGEST_STEMMED_WORD: usize = 40;

/// Whether a folded word is one of conversation.
pub fn is_chatter(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| CHATTER.split_whitespace().collect());
    WORDS.contains(word)
}

/// Whether a folded word says nothing about a text's subject.
pub fn is_stop_word(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split_whitespace().collect());
    WORDS.contains(word)
}

/// The stem of a folded word, or `None` if it cannot be an English word.
pub fn stem(word: &str) -> Option<String> {
    if word.len() > LONGEST_STEMMED_WORD || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    Some(Stemmer::create(Algorithm::English).stem(word).into_owned())
}
