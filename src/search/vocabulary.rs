//! Every distinct term of the indexed documents, and where each occurs.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::search::compounds::Compounds;
use crate::search::language::{Clues, Language, Listing};
use crate::search::spelling::Outline;
use crate::search::tokens::TokenKind;
use crate::search::unspaced::is_katakana;

/// A shorter run of katakana is part of too many others.
const SHORTEST_LOANWORD: usize = 3;

/// A term's position in the [`Vocabulary`].
pub type TermId = usize;

/// The occurrences of one term in one document.
#[derive(Serialize, Deserialize)]
pub struct Posting {
    pub document: u32,
    /// Their number, each weighted by the field it is in.
    pub frequency: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Term {
    pub text: String,
    pub outline: Outline,
    listing: Listing,
    /// In the language of most of the documents that hold it.
    pub is_stop_word: bool,
    /// Seen as a word of its own, not only as words joined together.
    pub stands_alone: bool,
    /// In document order.
    pub postings: Vec<Posting>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Vocabulary {
    terms: Vec<Term>,
    by_text: HashMap<String, TermId>,
    by_stem: HashMap<(Language, String), Vec<TermId>>,
    compounds: Compounds,
    /// The terms in katakana.
    loanwords: Vec<TermId>,
    /// Those that documents are written in, English aside.
    languages: Vec<Language>,
}

impl Vocabulary {
    /// Records one occurrence. Documents must arrive in order.
    pub fn record(&mut self, text: &str, kind: TokenKind, occurrence: Posting) -> TermId {
        let id = self.find(text).unwrap_or_else(|| self.insert(text));
        let term = &mut self.terms[id];
        term.stands_alone |= kind == TokenKind::Word;
        match term.postings.last_mut() {
            Some(last) if last.document == occurrence.document => {
                last.frequency += occurrence.frequency;
            }
            _ => term.postings.push(occurrence),
        }
        id
    }

    fn insert(&mut self, text: &str) -> TermId {
        let id = self.terms.len();
        self.by_text.insert(text.to_owned(), id);
        if is_loanword(text) {
            self.loanwords.push(id);
        }
        let listing = Listing::of(text);
        self.terms.push(Term {
            text: text.to_owned(),
            outline: Outline::of(text),
            listing,
            is_stop_word: listing.is_grammar(&[]),
            stands_alone: false,
            postings: Vec::new(),
        });
        id
    }

    /// The language of a document that has these words.
    pub fn language_of(&self, words: impl Iterator<Item = TermId>) -> Option<Language> {
        let mut clues = Clues::default();
        for id in words {
            clues.add(&self.terms[id].text, self.terms[id].listing);
        }
        clues.language()
    }

    /// `places` has each document's new position.
    pub fn move_documents(&mut self, places: &[usize]) {
        for term in &mut self.terms {
            for posting in &mut term.postings {
                posting.document = places[posting.document as usize] as u32;
            }
            term.postings.sort_by_key(|posting| posting.document);
        }
    }

    /// Finds the stop words and the stems, once every document is recorded and its language is known.
    pub fn finish(&mut self, detected: &[Option<Language>]) {
        // A note that is too short to tell is taken to be written like most of the others.
        let usual = Language::commonest(detected.iter().flatten().copied());
        let by_document: Vec<Language> = detected.iter().map(|language| language.unwrap_or(usual)).collect();
        self.languages = Language::all().filter(|it| *it != Language::ENGLISH && by_document.contains(it)).collect();

        let mut compounding = Vec::new();
        self.by_stem.clear();
        self.terms.shrink_to_fit();
        for (id, term) in self.terms.iter_mut().enumerate() {
            term.postings.shrink_to_fit();
            term.is_stop_word = term.listing.is_grammar(&[]);
            if !term.stands_alone {
                continue;
            }
            let mut written_in = Vec::new();
            for &language in &self.languages {
                let holders = term.postings.iter().filter(|it| by_document[it.document as usize] == language).count();
                if holders > 0 {
                    written_in.push(language);
                }
                term.is_stop_word |= holders * 2 > term.postings.len() && term.listing.is_grammar(&[language]);
            }
            if !term.is_stop_word {
                for stem in Language::stems(&term.text, &written_in) {
                    if stem.0.runs_words_together() {
                        compounding.push((stem.1.clone(), id));
                    }
                    self.by_stem.entry(stem).or_insert_with(|| Vec::with_capacity(1)).push(id);
                }
            }
        }
        self.compounds = Compounds::of(compounding);
    }

    pub fn languages(&self) -> &[Language] {
        &self.languages
    }

    /// Whether a folded word, indexed or not, is a stop word in the documents' languages.
    pub fn is_stop_word(&self, word: &str) -> bool {
        match self.find(word) {
            Some(id) => self.terms[id].is_stop_word,
            None => Listing::of(word).is_grammar(&self.languages),
        }
    }

    pub fn term(&self, id: TermId) -> &Term {
        &self.terms[id]
    }

    pub fn find(&self, text: &str) -> Option<TermId> {
        self.by_text.get(text).copied()
    }

    /// The terms that share a stem with `word`, itself included if it is indexed.
    ///
    /// A word or two show no language, so the word is stemmed as each of the documents' languages would.
    pub fn forms_of(&self, word: &str) -> Vec<TermId> {
        let mut forms = Vec::new();
        if is_loanword(word) {
            // Loanwords are run together, and are written with or without a long last vowel.
            for &id in &self.loanwords {
                let other = self.terms[id].text.as_str();
                if other.contains(word) || word.contains(other) {
                    forms.push(id);
                }
            }
        }
        for stem in Language::stems(word, &self.languages) {
            if stem.0.runs_words_together() {
                forms.extend(self.compounds.akin_to(&stem.1));
            }
            forms.extend(self.by_stem.get(&stem).into_iter().flatten());
        }
        forms.sort_unstable();
        forms.dedup();
        forms
    }

    /// The terms, stop words aside, that `accept` picks.
    pub fn select(&self, accept: impl Fn(&Term) -> bool) -> Vec<TermId> {
        (0..self.terms.len()).filter(|&id| !self.terms[id].is_stop_word && accept(&self.terms[id])).collect()
    }

    pub fn stem_count(&self) -> usize {
        self.by_stem.len()
    }
}

fn is_loanword(word: &str) -> bool {
    word.chars().all(is_katakana) && word.chars().count() >= SHORTEST_LOANWORD
}
