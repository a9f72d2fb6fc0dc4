//! Why words alone serve in a project that asks for search by meaning.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// Short enough for the search line.
    pub cause: &'static str,
    pub remedy: &'static str,
}

impl Obstacle {
    pub(super) const NO_VECTORS: Self = Self { cause: "nothing is embedded yet", remedy: "run `meridian-tui embed`" };
    pub(super) const UNREADABLE: Self = Self { cause: "model or vectors are damaged", ..Self::NO_VECTORS };
}
