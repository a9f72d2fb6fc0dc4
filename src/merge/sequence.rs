//! Merging a run of pieces, such as entries, keys or comments: which of them stay, and in what order.

use std::collections::HashSet;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::merge::identity::{Identity, align};
use crate::merge::{Side, Three};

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
    /// See [`align`] for `numbers_can_collide`.
    pub fn of(versions: &'a Three<Vec<Piece>>, numbers_can_collide: bool) -> Self {
        let identities = versions.as_ref().map(|pieces| pieces.iter().map(|piece| &piece.identity).collect::<Vec<_>>());
        Self {
            versions: versions.as_ref().map(Vec::as_slice),
            places: align(identities.as_ref().map(Vec::as_slice), numbers_can_collide),
        }
    }

    fn pieces(&self, number: usize) -> Three<Option<&'a Piece>> {
        self.versions.zip(self.places[number]).map(|(pieces, place)| Some(&pieces[place?]))
    }

    /// Whether both sides put something else in the place of one piece.
    pub fn is_replaced_two_ways(&self) -> bool {
        let has_one_only_in = |base: bool, ours: bool, theirs: bool| {
            let mut all = (0..self.places.len()).map(|number| self.pieces(number));
            all.any(|pieces| {
                pieces.map(|piece| piece.is_some_and(|own| own.rank.is_some())) == Three { base, ours, theirs }
            })
        };
        has_one_only_in(true, false, false)
            && has_one_only_in(false, true, false)
            && has_one_only_in(false, false, true)
    }

    /// `merge_piece` is for a piece that both sides changed. Its base is empty if both added it.
    pub fn merge(&self, removal: Removal, merge_piece: impl Fn(Three<&str>) -> String) -> String {
        let merged = |number: usize| {
            let pieces = self.pieces(number);
            let texts = pieces.map(|piece| piece.map_or("", |piece| piece.text.as_str()));
            let (side, piece) = match (pieces.ours, pieces.theirs) {
                (Some(_), Some(_)) => {
                    let gap = pieces.map(|piece| piece.map_or("", |piece| piece.gap.as_str())).settle(Side::Ours);
                    return Some(format!("{gap}{}", texts.agreed().map_or_else(|| merge_piece(texts), str::to_owned)));
                }
                (Some(piece), None) => (Side::Ours, piece),
                (None, piece) => (Side::Theirs, piece?),
            };
            let yields = [Removal::Yields, Removal::YieldsTo(side)].contains(&removal) && piece.text != texts.base;
            (pieces.base.is_none() || yields).then(|| format!("{}{}", piece.gap, piece.text))
        };
        self.order().into_iter().filter_map(merged).collect()
    }

    fn numbers_in(&self, place: impl Fn(Three<Option<usize>>) -> Option<usize>) -> Vec<usize> {
        let mut numbers: Vec<usize> =
            (0..self.places.len()).filter(|&number| place(self.places[number]).is_some()).collect();
        numbers.sort_by_key(|&number| place(self.places[number]));
        numbers
    }

    /// Ours, with what they added or moved put after the piece that it follows on their side.
    fn order(&self) -> Vec<usize> {
        let (base, theirs) = (self.numbers_in(|places| places.base), self.numbers_in(|places| places.theirs));
        let steps = capture_diff_slices(Algorithm::Myers, &base, &theirs);
        let unmoved: HashSet<usize> =
            steps.iter().filter(|step| step.tag() == DiffTag::Equal).flat_map(|step| step.new_range()).collect();
        let (mut order, mut anchor) = (self.numbers_in(|places| places.ours), None);
        for (position, &number) in theirs.iter().enumerate() {
            let places = self.places[number];
            if places.ours.is_none() || (places.base.is_some() && !unmoved.contains(&position)) {
                order.retain(|&other| other != number);
                let start = order.iter().position(|&other| Some(other) == anchor).map_or(0, |found| found + 1);
                let rank = self.versions.theirs[position].rank.as_ref();
                // A comment at the end of what we added belongs to the piece below it.
                let goes_first = |&other: &usize| {
                    let own = self.pieces(other).ours.and_then(|piece| piece.rank.as_ref());
                    own.is_some() && (rank.is_none() || own <= rank)
                };
                let ours_alone = order[start..].iter().take_while(|&&other| self.places[other].theirs.is_none());
                let passed = ours_alone.zip(1..).filter(|(other, _)| goes_first(other)).last();
                order.insert(start + passed.map_or(0, |(_, count)| count), number);
            }
            anchor = Some(number);
        }
        order
    }
}
