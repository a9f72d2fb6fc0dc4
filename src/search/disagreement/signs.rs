//! What speaks for and against two statements disagreeing, and what each sign is worth.
//!
//! Points are log-odds, fitted by logistic regression on each pair's strongest clash and then rounded. The data were
//! model-written contradictions and harmless follow-ups, and the pairs in real notes. `benches/disputes.rs` measures a change.

use strum::{EnumCount, VariantArray};

/// About even odds. Lower, it flags more harmless notes than it gains contradictions, and each casts doubt on a true memory.
pub const DISPUTE_POINTS: f32 = 7.9;
/// Worth a line to whoever is saving one of the two, who can read both and judge at no cost to anyone else.
pub const LEAST_POINTS: f32 = 5.0;

/// "It" is the shorter memory of a pair, or its statement.
#[derive(Clone, Copy, EnumCount, VariantArray)]
pub enum Sign {
    /// 1 for the memory that shares most with it, or that has its subject.
    Nearness,
    /// They have one title or link.
    OneSubject,
    /// Of its first words, the share that the other memory has.
    OpeningShared,
    AllShared,
    /// Grows with what it says beyond one fact.
    ManyFacts,
    /// How many of its statements, up to two, report work that was done once.
    Reports,

    /// The weight of what the two statements share.
    Shared,
    /// Of the other statement, the share that it has.
    TheirsShared,
    /// It is its memory's first statement.
    Opens,
    /// It has a word such as "also".
    Adds,
    /// Either statement denies something.
    AnyDenial,

    /// The weight that is shared around the two places.
    Surroundings,
    OneInCondition,
    /// The other memory asserts its word in another place.
    SaidElsewhere,

    /// Of the same dimension or the same things.
    Amounts,
    /// After or before the same word.
    Numbers,
    FarNumbers,
    Opposites,
    /// "Only" against "all".
    Extent,
    /// Names that share a part, as SHA-1 and SHA-256 do.
    Variants,
    /// Two words after the same words.
    InOnePlace,
    /// Each beside the word "default".
    Defaults,
    /// Each memory has a name that the other lacks.
    Names,
    Order,
    /// It tells of a change, and of something that the other lacks.
    Change,

    Replaced,
    Negated,
    Lacking,
    /// The other asserts the first word of what is denied.
    DeniedFirst,
    DeniedAll,
    /// The share of it that the other memory denies too.
    DeniedThereToo,
}

impl Sign {
    fn points(self) -> f32 {
        match self {
            Self::Nearness => 4.8,
            Self::OneSubject => 0.5,
            Self::OpeningShared => 1.5,
            Self::AllShared => 1.2,
            Self::ManyFacts => -6.4,
            Self::Reports => -3.7,
            Self::Shared => 0.4,
            Self::TheirsShared => 1.0,
            Self::Opens => 0.7,
            Self::Adds => -0.6,
            Self::AnyDenial => -0.3,
            Self::Surroundings => 0.6,
            Self::OneInCondition => -0.5,
            Self::SaidElsewhere => -1.3,
            Self::Amounts => 0.7,
            Self::Numbers => 1.0,
            Self::FarNumbers => -1.2,
            Self::Opposites => 1.1,
            Self::Extent => -0.2,
            Self::Variants => 0.3,
            Self::InOnePlace => -0.5,
            Self::Defaults => 1.2,
            Self::Names => -0.9,
            Self::Order => 1.4,
            Self::Change => -1.0,
            Self::Replaced => -0.2,
            Self::Negated => -0.4,
            Self::Lacking => -1.2,
            Self::DeniedFirst => 0.2,
            Self::DeniedAll => 1.0,
            Self::DeniedThereToo => -0.9,
        }
    }
}

/// The measure of each sign.
#[derive(Clone, Copy)]
pub struct Signs([f32; Sign::COUNT]);

impl Signs {
    pub const NONE: Self = Self([0.0; Sign::COUNT]);

    pub fn set(&mut self, sign: Sign, measure: impl Into<f32>) {
        self.0[sign as usize] = measure.into();
    }

    pub fn with(mut self, sign: Sign) -> Self {
        self.set(sign, true);
        self
    }

    pub fn points(&self) -> f32 {
        Sign::VARIANTS.iter().zip(self.0).map(|(sign, measure)| sign.points() * measure).sum()
    }
}
