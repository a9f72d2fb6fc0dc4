//! Merging a run of pieces, such as entries, keys or comments: which of them stay, and in what order.

use std::collections::HashSet;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::merge::identity::{Identity, align};
use crate::merge::three::{Numbering, Side, Three};

#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// The blank lines above it.
    pub gap: String,
    pub text: String,
    pub identity: Identity,
    /// What both sides added at one place goes in this order, and else ours first. A comment has none.
    pub rank: Option<String>,
}

/// What becomes of a piece that one side removed and the other changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Removal {
    Holds,
    YieldsTo(Side),
    Yields,
}

pub struct Sequence<'a> {
    versions: Three<&'a [Piece]>,
    places: Vec<Three<Option<usize>>>,
}

impl<'a> Sequence<'a> {
    pub fn of(versions: &'a Three<Vec<Piece>>, numbering: Numbering) -> Self {
        let identities = versions.as_ref().map(|pieces| pieces.iter().map(|piece| &piece.identity).collect::<Vec<_>>());
        Self {
            versions: versions.as_ref().map(Vec::as_slice),
            places: align(identities.as_ref().map(Vec::as_slice), numbering),
        }
    }

    fn pieces(&self, number: usize) -> Three<Option<&'a Piece>> {
        self.versions.zip(self.places[number]).map(|(pieces, place)| Some(&pieces[place?]))
    }

    /// Whether both sides put something else in the place of one piece.
    pub(super) fn is_replaced_two_ways(&self) -> bool {
        let has_ranked_piece = |wanted: Three<bool>| {
            let is_ranked = |piece: Option<&Piece>| piece.is_some_and(|piece| piece.rank.is_some());
            (0..self.places.len()).any(|number| self.pieces(number).map(is_ranked) == wanted)
        };
        has_ranked_piece(Three { base: true, ..Three::default() })
            && has_ranked_piece(Three { ours: true, ..Three::default() })
            && has_ranked_piece(Three { theirs: true, ..Three::default() })
    }

    /// `merge_piece` is for a piece that both sides changed. Its base is empty if both added it.
    pub fn merge(&self, removal: Removal, merge_piece: impl Fn(Three<&str>) -> String) -> String {
        let mut merged = String::new();
        for number in self.order() {
            let pieces = self.pieces(number);
            let texts = pieces.map(|piece| piece.map_or("", |piece| piece.text.as_str()));
            let (side, piece) = match (pieces.ours, pieces.theirs) {
                (Some(_), Some(_)) => {
                    merged
                        .push_str(pieces.map(|piece| piece.map_or("", |piece| piece.gap.as_str())).settle(Side::Ours));
                    match texts.agreed() {
                        Some(text) => merged.push_str(text),
                        None => merged.push_str(&merge_piece(texts)),
                    }
                    continue;
                }
                (Some(piece), None) => (Side::Ours, piece),
                (None, Some(piece)) => (Side::Theirs, piece),
                (None, None) => continue,
            };
            let outlasts_removal =
                piece.text != texts.base && (removal == Removal::Yields || removal == Removal::YieldsTo(side));
            if pieces.base.is_none() || outlasts_removal {
                merged.push_str(&piece.gap);
                merged.push_str(&piece.text);
            }
        }
        merged
    }

    fn numbers_in(&self, place: impl Fn(Three<Option<usize>>) -> Option<usize>) -> Vec<usize> {
        let mut numbers: Vec<usize> =
            (0..self.places.len()).filter(|&number| place(self.places[number]).is_some()).collect();
        numbers.sort_by_key(|&number| place(self.places[number]));
        numbers
    }

    /// Ours, with what they added or moved put after the piece that it follows on their side.
    fn order(&self) -> Vec<usize> {
        let base = self.numbers_in(|places| places.base);
        let theirs = self.numbers_in(|places| places.theirs);
        let steps = capture_diff_slices(Algorithm::Myers, &base, &theirs);
        let unmoved: HashSet<usize> =
            steps.iter().filter(|step| step.tag() == DiffTag::Equal).flat_map(|step| step.new_range()).collect();
        let mut order = self.numbers_in(|places| places.ours);
        let mut previous = None;
        for (position, &number) in theirs.iter().enumerate() {
            let places = self.places[number];
            if places.ours.is_none() || (places.base.is_some() && !unmoved.contains(&position)) {
                order.retain(|&other| other != number);
                let start = order.iter().position(|&other| Some(other) == previous).map_or(0, |found| found + 1);
                let passed = self.ours_that_go_first(&order[start..], &self.versions.theirs[position]);
                order.insert(start + passed, number);
            }
            previous = Some(number);
        }
        order
    }

    /// How many of the pieces that we added at the start of `following` stay above one of theirs.
    fn ours_that_go_first(&self, following: &[usize], theirs: &Piece) -> usize {
        let mut count = 0;
        for (position, &number) in following.iter().enumerate() {
            if self.places[number].theirs.is_some() {
                break;
            }
            // A comment at the end of what we added belongs to the piece below it.
            let Some(rank) = self.pieces(number).ours.and_then(|piece| piece.rank.as_ref()) else { continue };
            if theirs.rank.as_ref().is_none_or(|their_rank| rank <= their_rank) {
                count = position + 1;
            }
        }
        count
    }
}
