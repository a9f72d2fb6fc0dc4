//! Where a row stands in the tree, and the lines that show it.

/// Each level takes two columns. Deeper rows give their depth as a number, and keep their title.
const NARROW_LEVELS: usize = 4;
const WIDE_LEVELS: usize = 8;
const WIDE_FROM_COLUMNS: usize = 69;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// It has no subtask in the list.
    None,
    Open,
    Closed,
}

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub depth: usize,
    pub fold: Fold,
    /// A bit for each level, its own the lowest: whether a sibling follows there.
    continues: u8,
}

impl Branch {
    pub const ROOT: Self = Self { depth: 0, fold: Fold::None, continues: 0 };

    pub fn below(self, has_next_sibling: bool) -> Self {
        Self { depth: self.depth + 1, fold: Fold::None, continues: self.continues << 1 | u8::from(has_next_sibling) }
    }

    /// What stands before the title in a row of this width.
    pub fn lines(self, width: usize) -> String {
        let most = if width >= WIDE_FROM_COLUMNS { WIDE_LEVELS } else { NARROW_LEVELS };
        let mut levels = self.depth;
        let mut text = String::new();
        if levels > most {
            text = format!("{:<2}", self.depth);
            levels = most - 1;
        }
        for level in (0..levels).rev() {
            text += match (level, self.continues >> level & 1) {
                (0, 0) => "└ ",
                (0, _) => "├ ",
                (_, 0) => "  ",
                (_, _) => "│ ",
            };
        }
        text
    }
}

impl Fold {
    pub fn sign(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Open => "▾ ",
            Self::Closed => "▸ ",
        }
    }
}
