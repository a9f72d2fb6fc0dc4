//! Telling a person's remark that will still hold in another session from one that only steers this one. English only.
//!
//! Most objections are about the last step, so an objection alone is no evidence. A clause has to have the form of a
//! rule, or of a fact about the project, and has to name its subject without pointing at the conversation.

use crate::model::text::pattern;
use std::sync::LazyLock;

use regex::Regex;

/// A longer sentence is a task or something pasted.
const MAX_WORDS: usize = 45;

/// Words that name nothing: grammar, and what any conversation about code is made of.
const EMPTY_WORDS: &str = "a about actually add again ago ahead all already also always am an and another any anymore \
    anything approach are as ask at away back be because been before better both break but by can cannot change changes \
    check code continue could did different do does doing don't done dont down earlier edit else even ever everything \
    everywhere file files fine first fix folder for forward from function future get give go going good had has have \
    help here how i i'm idea if in instead into is issue it it's its just keep know last later leave let let's like line \
    lines look make making me mean method mine more much my need never new next no nope not nothing now of off ok okay \
    old on once one ones only or original other our out over part place please previous problem proceed project rather \
    really repo rest right run said same say second see should so some something start step stop stuff such sure take \
    task than that that's the their them then there these they thing things third this those time to told too touch \
    touching try two up us use using version very want was way we were what whatever when where which why will with work \
    would wrong yes you your yours";

fn any_case(text: &str) -> Regex {
    pattern(&format!("(?i){text}"))
}

/// The sentences of a message that state something lasting. The others are orders for the moment.
pub fn lasting_part(message: &str) -> String {
    static OBJECTS: LazyLock<Regex> = LazyLock::new(|| {
        any_case(r"^(?:(?:no|nope|nah|(?:that['’]?s |that is )?(?:wrong|incorrect|not right))\s*[,:.!;—–-]|actually\b)")
    });
    let words: Vec<&str> = message.split_inclusive(' ').collect();
    let mut lasting = String::new();
    let mut follows_objection = false;
    for sentence in words.split_inclusive(|word| word.trim_end().ends_with(['.', '!', '?'])) {
        let text = sentence.concat();
        let objects = OBJECTS.is_match(&text);
        if sentence.len() <= MAX_WORDS && is_lasting(text.trim_end(), objects || follows_objection) {
            lasting.push_str(&text);
        }
        follows_objection = objects && named_things(&text) == 0;
    }
    lasting.trim_end().to_owned()
}

/// How many of its words say what it is about.
pub fn named_things(text: &str) -> usize {
    let text = text.to_lowercase().replace('’', "'");
    let words = text.split_whitespace().map(|word| word.trim_matches(|mark: char| !mark.is_alphanumeric()));
    let is_empty = |word: &str| EMPTY_WORDS.split_whitespace().any(|empty| empty == word);
    words.filter(|word| word.contains(char::is_alphabetic) && !is_empty(word)).count()
}

fn is_lasting(sentence: &str, objects: bool) -> bool {
    static LIMITED: LazyLock<Regex> = LazyLock::new(|| {
        let moment = r"(?:for|right|just) now|this (?:time|once)|(?:for|at) the moment|today|tonight|yet|until|while I";
        let work = r"(?:for|in|on|with) this (?:one|task|pr|change|commit|case|fix|run|test|step|branch|session)";
        any_case(&format!(r"\b(?:{moment}|{work}|line \d+)\b|\?\W*$|\[redacted]"))
    });
    static BREAK: LazyLock<Regex> = LazyLock::new(|| any_case(r"[,;:]\s+|\s+[-–—]+\s+|—|\s(?:but|so|because)\s"));
    static STANDING: LazyLock<Regex> = LazyLock::new(|| {
        let time = r"from now on|going forward|in (?:the )?future|as a rule|by convention|I (?:already )?told you";
        any_case(&format!(r"\b(?:{time}|(?:in|for) (?:this|our) (?:repo|repository|project|codebase|team))\b"))
    });
    if LIMITED.is_match(sentence) {
        return false;
    }
    let sentence = sentence.replace('’', "'");
    let is_standing = STANDING.is_match(&sentence);
    let rest = STANDING.replace_all(&sentence, "");
    BREAK.split(&rest).any(|clause| Clause::of(clause).is_lasting(is_standing, objects))
}

/// Without the words that only lead into it.
struct Clause<'a>(&'a str);

impl<'a> Clause<'a> {
    fn of(text: &'a str) -> Self {
        static LEAD: LazyLock<Regex> = LazyLock::new(|| {
            any_case(r"^(?:(?:and|also|actually|please|just|remember(?: that| to)?|you should|to)\s+)*")
        });
        let text = text.trim().trim_end_matches(['.', '!']);
        Self(&text[LEAD.find(text).map_or(0, |lead| lead.end())..])
    }

    fn is_lasting(&self, is_standing: bool, objects: bool) -> bool {
        if self.is_about_the_conversation() || named_things(self.0) == 0 {
            return false;
        }
        if is_standing {
            return self.0.contains(' ');
        }
        self.is_rule() || self.is_general_ban() || (objects && (self.is_choice() || self.is_fact()))
    }

    fn is_about_the_conversation(&self) -> bool {
        static POINTS: LazyLock<Regex> = LazyLock::new(|| {
            // As a clause's subject or its first object, these stand for something that was said before.
            let pronoun = r"^(?:(?:we|never|always|don'?t|do|not|stop) )*(?:\S+ )?(?:it|them|th(?:at|is|ese|ose))\b";
            let pointer = r"\b(?:th(?:at|ose)|the (?:other|first|second|last|previous|same|old|new)) (?:\S+ )?ones?\b";
            let earlier = r"\b(?:the (?:other|previous)|use the (?:old|new|same|first|second|last|original)|(?:like|do|doing) th(?:at|is)|you (?:just|did|wrote|made|added))\b";
            let talk = r"\b(?:never ?mind|still|I (?:meant|said|gave|sent|pasted|mentioned)|revert|undo)\b";
            let manners =
                r"^(?:don'?t|do not|stop) (?:worry|bother|forget|know|think|mind|understand|apologi|be\b|get\b)";
            any_case(&[pronoun, pointer, earlier, talk, manners].join("|"))
        });
        POINTS.is_match(self.0)
    }

    /// It says by itself that it holds in general.
    fn is_rule(&self) -> bool {
        static RULE: LazyLock<Regex> = LazyLock::new(|| {
            // "Never saw it" and "always fails" report, where "never edit" and "always run" order.
            let order = r"^(?:never|always|don'?t ever|do not ever) (?:\w*[^\Wds]|\w*(?:ss|[^e]d|eed)|embed) \S";
            let verbs =
                "use|prefer|keep|follow|write|put|store|name|deploy|run|support|target|pin|squash|rebase|indent";
            let custom = format!(r"^(?:we (?:(?:only|all|do not|don'?t|no longer) )?(?:{verbs})|I prefer) \S");
            let habit =
                r"^we (?:never|always) \w*[^\Wd] \S|^we (?:do not|don'?t) (?:allow|commit|mock|do|push|edit|ship) \S";
            let duty = r"\b(?:must|should) (?:always|never)\b|^(?:all|every) .+ (?:must|should|needs?|ha(?:s|ve) to)\b";
            any_case(
                &[order, &custom, habit, duty, r"^(?:our|the) (?:convention|rule|policy) (?:here )?is\b"].join("|"),
            )
        });
        static REPORT: LazyLock<Regex> = LazyLock::new(|| {
            any_case(r"^(?:we )?(?:never|always) (?:saw|seen|heard|got|had|said|did|thought|been|was)\b")
        });
        RULE.is_match(self.0) && !REPORT.is_match(self.0)
    }

    /// "Don't add comments" is about a kind of thing, and "don't change the signature" about the one at hand.
    fn is_general_ban(&self) -> bool {
        static BAN: LazyLock<Regex> = LazyLock::new(|| any_case(r"^(?:(?:don'?t|do not) (\S+)|stop (\S+ing)) (.+)"));
        static ONE_THING: LazyLock<Regex> =
            LazyLock::new(|| any_case(r"^(?:the|an?|my|your|any\w*|so|too|me|up|there|now|\S+\.\w+$)(?:\s|$)"));
        static PRACTICE: LazyLock<Regex> = LazyLock::new(|| any_case(r"^(?:us(?:e|ing)|mock|hard-?cod|import|log)"));
        let Some(ban) = BAN.captures(self.0) else { return false };
        let verb = ban.get(1).or(ban.get(2)).map_or("", |verb| verb.as_str());
        let object = &ban[3];
        named_things(object) > 0 && (PRACTICE.is_match(verb) || !ONE_THING.is_match(object))
    }

    /// Which tool or way to take. "Use a loop" and "use 30" are for the code at hand.
    fn is_choice(&self) -> bool {
        static CHOICE: LazyLock<Regex> = LazyLock::new(|| any_case(r"^(?:use|prefer) (\S+)"));
        static ONE_THING: LazyLock<Regex> = LazyLock::new(|| any_case(r"^(?:an?|my|your|what\w*|option|\d.*)$"));
        CHOICE.captures(self.0).is_some_and(|choice| !ONE_THING.is_match(&choice[1]))
    }

    /// How the project is arranged, as opposed to how a bug shows.
    fn is_fact(&self) -> bool {
        static FACT: LazyLock<Regex> = LazyLock::new(|| {
            let verbs =
                r"lives?|belongs?|go(?:es)? (?:in|under|through)|runs? (?:on|in|with|through)|uses|requires?|must";
            let states =
                "generated|deprecated|managed|stored|kept|shared|owned|read-only|vendored|pinned|deployed|always|never";
            any_case(&format!(r"^(.+?) (?:{verbs}|(?:is|are) (?:auto-?)?(?:{states}))\b"))
        });
        FACT.captures(self.0).is_some_and(|fact| named_things(&fact[1]) > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn misjudged(remarks: &str, are_lasting: bool) -> Vec<&str> {
        remarks.lines().filter(|remark| lasting_part(remark).is_empty() == are_lasting).collect()
    }

    #[test]
    fn only_a_remark_that_outlasts_the_conversation_counts() {
        let missed = misjudged(include_str!("../../../fixtures/prompts/lasting-remarks.txt"), true);
        let taken = misjudged(include_str!("../../../fixtures/prompts/passing-remarks.txt"), false);
        assert_eq!((missed, taken), (vec![], vec![]));
    }

    #[test]
    fn the_orders_around_it_are_left_out() {
        assert_eq!(lasting_part("No, revert that. We use pnpm here. Then push."), "We use pnpm here.");
    }
}
