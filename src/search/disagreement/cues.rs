//! The words by which a statement denies, replaces or opposes. Apart from the plain negations they are English.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use crate::search::disagreement::reading::{Term, term_of};
use crate::search::terms::terms;

/// Folded words.
pub struct List(LazyLock<HashSet<String>>);

impl List {
    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

macro_rules! list {
    ($words:literal) => {
        List(LazyLock::new(|| $words.split_whitespace().map(crate::search::tokens::fold).collect()))
    };
}

pub static NEGATIONS: List = list!(
    "not no never cannot nor neither without avoid nothing regardless dont don't doesn't isn't aren't can't won't mustn't
    shouldn't hasn't haven't nicht kein keine keinen nie niemals pas jamais nunca não niet inte не нет нельзя никогда"
);
/// Scripts without spaces run these into other words.
pub const UNSPACED_NEGATIONS: [&str; 6] = ["不", "没", "沒", "禁止", "ない", "ません"];
pub static REMOVALS: List = list!(
    "removed dropped reverted deprecated stopped retired abandoned ditched replaced eliminated gone unpinned obsolete
    unsupported unused deleted removing dropping replacing replaces"
);
pub static REFUSALS: List = list!(
    "reject rejects rejected rejecting rejection prevent prevents prevented preventing ignore ignores ignored ignoring skip
    skips skipped refuse refuses refused forbids forbidden disallows disallowed exclude excludes excluded excluding omits
    omitted fails missing untouched unchanged alone"
);
/// Removals and refusals that follow what they are about.
pub static TRAILING: List = list!("untouched unchanged alone ignored rejection fails");
/// Before a noun, these only say which one is meant.
pub static QUALIFIERS: List = list!("unsupported unused missing obsolete");
/// What follows "from" after one of these is the old state.
pub static MOVES: List = list!("moved switched migrated changed renamed bumped raised lowered increased reduced");
pub static CHANGES: List = list!(
    "now anymore longer switched moved renamed changed bumped raised lowered increased reduced again reverted replaced
    migrated nowadays dropped removed"
);
pub static ADDITIONS: List = list!("also too well additionally");
/// What stands before one of these comes first.
pub static PRECEDING: List = list!("before then ahead over overrides precedes");
pub static CLAUSE_OPENERS: List = list!("but so because since while whereas although though which then");
pub static CONDITIONS: List = list!("if when unless until otherwise");
pub static PREPOSITIONS: List = list!("in for on to from with by at as of through under into via");
pub static USES: List = list!("use uses used using");
pub static AUXILIARIES: List = list!("is are was were be been got do does did must should will can has have");
/// Saying that something does not do this is saying that it is gone.
pub static BEING: List = list!("exist exists needed supported allowed used");
/// What follows these is one of many, so another one is no contradiction.
pub static COLLECTING: List = list!("support supports supported include includes included");
/// Beside the language's stop words, these name no subject.
pub static FILLERS: List = list!(
    "again now instead rather longer anymore only always still all each every may via through use uses used using since more
    both get gets go goes add added implemented own up out e g"
);
/// A number after one of these tells which one, not how much.
pub static LABELS: List = list!(
    "release step level phase stage part item note memory fact entry issue pr task line lines chapter round number"
);
/// A statement that opens with one of these tells how work was checked, which no other work contradicts.
pub static CHECKS: List = list!("verified verification validated validation ran tested");
/// These open a report of what was done once, rather than of what holds.
pub static REPORTS: List = list!(
    "added updated fixed implemented modified created completed refactored introduced extended enhanced improved documented
    merged made preserved hardened addressed wired routed reworked polished summary"
);

const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";

pub fn number_in_words(word: &str) -> Option<usize> {
    match word {
        "twice" => Some(2),
        "twenty" => Some(20),
        "thirty" => Some(30),
        "sixty" => Some(60),
        "third" => Some(3),
        "fifth" => Some(5),
        "tenth" => Some(10),
        _ => NUMBERS.split(' ').position(|number| number == word),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dimension {
    Time,
    Size,
    Text,
    Width,
}

/// With how many of its dimension's smallest unit each is.
pub fn unit(word: &str) -> Option<(Dimension, f64)> {
    let singular = if word.len() > 2 { word.strip_suffix('s').unwrap_or(word) } else { word };
    Some(match singular {
        "ms" | "millisecond" => (Dimension::Time, 1.0),
        "s" | "sec" | "second" => (Dimension::Time, 1e3),
        "min" | "minute" => (Dimension::Time, 6e4),
        "h" | "hour" => (Dimension::Time, 3.6e6),
        "day" => (Dimension::Time, 8.64e7),
        "week" => (Dimension::Time, 7.0 * 8.64e7),
        "month" => (Dimension::Time, 30.0 * 8.64e7),
        "year" => (Dimension::Time, 365.0 * 8.64e7),
        "byte" => (Dimension::Size, 1.0),
        "kb" | "kib" => (Dimension::Size, 1024.0),
        "mb" | "mib" => (Dimension::Size, 1024.0 * 1024.0),
        "gb" | "gib" => (Dimension::Size, 1024.0 * 1024.0 * 1024.0),
        "char" | "character" => (Dimension::Text, 1.0),
        "px" | "pixel" => (Dimension::Width, 1.0),
        "rem" | "em" => (Dimension::Width, 16.0),
        _ => return None,
    })
}

/// Each word on the one side is the opposite of each on the other.
const OPPOSITES: [(&str, &str); 40] = [
    ("true enabled available", "false disabled off optin"),
    ("before", "after"),
    ("first", "last"),
    ("ascending asc oldest earliest", "descending desc newest latest recently"),
    ("highest", "lowest"),
    ("optional", "required mandatory"),
    ("synchronous sync", "asynchronous async"),
    ("uppercase", "lowercase"),
    ("left", "right"),
    ("top", "bottom"),
    ("above", "below"),
    ("expanded", "collapsed"),
    ("show shown visible", "hide hidden"),
    ("include", "exclude"),
    ("accept allow", "reject refuse forbid forbidden prevent"),
    ("local", "global remote utc"),
    ("clientside", "serverside"),
    ("horizontal", "vertical"),
    ("public", "private"),
    ("sensitive", "insensitive"),
    ("tabs", "spaces"),
    ("automatic automatically generated", "manual manually"),
    ("absolute", "relative"),
    ("parallel concurrently", "sequential serially"),
    ("eager eagerly", "lazy lazily"),
    ("light", "dark"),
    ("inherit", "ignore"),
    ("warn", "abort error"),
    ("singular", "plural"),
    ("hardcoded", "configurable"),
    ("readonly", "writable"),
    ("mutable", "immutable"),
    ("optin", "optout"),
    ("succeeds", "fails"),
    ("append", "overwrite"),
    ("skip", "replace overwrite"),
    ("squash", "rebase"),
    ("soft", "hard"),
    ("persistent permanent", "transient temporary"),
    ("only", "all both every any whatever regardless"),
];

pub fn opposites_of(stem: Term) -> &'static [Term] {
    static BY_STEM: LazyLock<HashMap<Term, Vec<Term>>> = LazyLock::new(|| {
        // Unstemmed too, as words that are run together are looked up.
        let stems = |words: &str| -> Vec<Term> {
            terms(words).iter().flat_map(|term| [term_of(&term.stem), term_of(&term.text)]).collect()
        };
        let mut by_stem: HashMap<Term, Vec<Term>> = HashMap::new();
        for (one, other) in OPPOSITES {
            for (words, opposed) in [(one, other), (other, one)] {
                for stem in stems(words) {
                    by_stem.entry(stem).or_default().extend(stems(opposed));
                }
            }
        }
        by_stem
    });
    BY_STEM.get(&stem).map_or(&[], Vec::as_slice)
}
