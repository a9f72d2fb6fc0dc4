//! Rows with a cursor, marks and a scroll position that all survive the rows being replaced.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Row {
    Heading {
        label: String,
        count: usize,
    },
    /// `position` is in the data behind the view; `key` stays the same when that is read again.
    Item {
        position: usize,
        key: u64,
    },
    /// A second line for the item above, showing where it matched.
    Excerpt(usize),
}

impl Row {
    pub fn position(&self) -> Option<usize> {
        match self {
            Self::Heading { .. } => None,
            Self::Item { position, .. } | Self::Excerpt(position) => Some(*position),
        }
    }
}

pub fn key_of(identity: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    identity.hash(&mut hasher);
    hasher.finish()
}

#[derive(Debug, Default)]
pub struct List {
    pub rows: Vec<Row>,
    pub cursor: usize,
    /// The first row in view.
    pub offset: usize,
    pub marks: HashSet<u64>,
    /// The selection and its height from before the rows ran out, as they do while a file is being replaced.
    lost: Option<(u64, usize)>,
}

impl List {
    /// (row, position, key) of each item.
    pub fn items(&self) -> impl DoubleEndedIterator<Item = (usize, usize, u64)> + '_ {
        self.rows.iter().enumerate().filter_map(|(row, content)| match content {
            Row::Item { position, key } => Some((row, *position, *key)),
            _ => None,
        })
    }

    pub fn item(&self, row: usize) -> Option<(usize, u64)> {
        match self.rows.get(row)? {
            Row::Item { position, key } => Some((*position, *key)),
            _ => None,
        }
    }

    pub fn selected(&self) -> Option<usize> {
        self.item(self.cursor).map(|(position, _)| position)
    }

    pub fn selected_key(&self) -> Option<u64> {
        self.item(self.cursor).map(|(_, key)| key)
    }

    pub fn is_at_top(&self) -> bool {
        self.items().next().is_none_or(|(row, ..)| row == self.cursor)
    }

    /// The cursor stays on its item, at the same height. If that is gone, it takes the next one that is left.
    pub fn replace(&mut self, rows: Vec<Row>) {
        let last = self.selected_key().map(|key| (key, self.cursor.saturating_sub(self.offset)));
        let old = std::mem::replace(&mut self.rows, rows);
        let (before, after) = old.split_at(self.cursor.min(old.len()));
        let keys: OnceCell<HashSet<u64>> = OnceCell::new();
        let surviving =
            last.map(|(key, _)| key).filter(|key| self.items().any(|(.., own)| own == *key)).or_else(|| {
                after.iter().chain(before.iter().rev()).find_map(|row| match row {
                    Row::Item { key, .. } => {
                        keys.get_or_init(|| self.items().map(|(.., key)| key).collect()).get(key).copied()
                    }
                    _ => None,
                })
            });
        let (wanted, height) = last.or(self.lost).unzip();
        self.lost = last.or(self.lost).filter(|_| self.items().next().is_none());
        if !surviving.or(wanted).is_some_and(|key| self.select_key(key)) {
            self.go_to_top();
        } else if self.offset > 0 || last.is_none() {
            self.offset = self.cursor.saturating_sub(height.unwrap_or(0));
        }
    }

    fn select_where(&mut self, is_it: impl Fn(usize, u64) -> bool) -> bool {
        let found = self.items().find(|(_, position, key)| is_it(*position, *key));
        found.inspect(|(row, ..)| self.cursor = *row).is_some()
    }

    pub fn select(&mut self, wanted: usize) -> bool {
        self.select_where(|position, _| position == wanted)
    }

    pub fn select_key(&mut self, wanted: u64) -> bool {
        self.select_where(|_, key| key == wanted)
    }

    pub fn go_to_top(&mut self) {
        (self.cursor, self.offset) = (self.items().next().map_or(0, |(row, ..)| row), 0);
    }

    /// The row of the item that many items away, or of the last one in that direction.
    pub fn row_after(&self, by: isize) -> usize {
        let is_item = |row: &usize| self.item(*row).is_some();
        let reached = match by {
            ..0 => (0..self.cursor).rev().filter(is_item).take(by.unsigned_abs()).last(),
            _ => (self.cursor + 1..self.rows.len()).filter(is_item).take(by.unsigned_abs()).last(),
        };
        reached.unwrap_or(self.cursor)
    }

    pub fn step(&mut self, by: isize) {
        self.cursor = self.row_after(by);
    }

    /// The marked items that show. One that a filter hides is never changed unseen.
    pub fn marked(&self) -> Vec<usize> {
        if self.marks.is_empty() {
            return Vec::new();
        }
        self.items().filter(|(.., key)| self.marks.contains(key)).map(|(_, position, _)| position).collect()
    }

    /// What a change applies to: the marked items, else the selected one.
    pub fn chosen(&self) -> Vec<usize> {
        match self.marked() {
            none if none.is_empty() => self.selected().into_iter().collect(),
            marked => marked,
        }
    }

    /// Keeps a row of context on each side of the cursor, which also keeps a heading with its first item.
    pub fn settle(&mut self, height: usize) {
        let margin = usize::from(height > 3);
        self.offset = keep_in_view(
            self.offset,
            self.cursor.saturating_sub(margin)..self.cursor + 1 + margin,
            height,
            self.rows.len(),
        );
    }
}

/// The nearest scroll offset that shows `wanted`, its start first.
pub fn keep_in_view(offset: usize, wanted: Range<usize>, height: usize, total: usize) -> usize {
    offset.max(wanted.end.saturating_sub(height)).min(wanted.start).min(total.saturating_sub(height))
}
