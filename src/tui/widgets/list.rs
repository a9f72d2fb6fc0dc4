//! Rows with a cursor, marks and a scroll position that all survive the rows being replaced.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::tui::widgets::area::keep_in_view;

/// Stays the same for an item when its data is read again.
pub type RowKey = u64;

pub fn key_of(identity: impl Hash) -> RowKey {
    let mut hasher = DefaultHasher::new();
    identity.hash(&mut hasher);
    hasher.finish()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Row {
    Heading {
        label: String,
        count: usize,
    },
    /// `position` is in the data behind the view.
    Item {
        position: usize,
        key: RowKey,
    },
    /// A second line for the item above, showing where it matched.
    Excerpt(usize),
}

impl Row {
    pub fn heading(label: impl Into<String>, count: usize) -> Self {
        Self::Heading { label: label.into(), count }
    }

    fn label(&self) -> Option<&str> {
        if let Self::Heading { label, .. } = self { Some(label) } else { None }
    }

    pub fn position(&self) -> Option<usize> {
        match self {
            Self::Heading { .. } => None,
            Self::Item { position, .. } | Self::Excerpt(position) => Some(*position),
        }
    }
}

/// A row that can be selected.
#[derive(Clone, Copy, Debug)]
pub struct ListItem {
    pub row: usize,
    pub position: usize,
    pub key: RowKey,
}

/// The selected item, and how far below the top of the pane it is.
#[derive(Clone, Copy, Debug)]
struct Anchor {
    key: RowKey,
    height: usize,
}

#[derive(Debug, Default)]
pub struct List {
    rows: Vec<Row>,
    cursor: usize,
    /// The first row in view.
    offset: usize,
    marks: HashSet<RowKey>,
    /// From before the rows ran out, as they do while a file is being replaced.
    lost: Option<Anchor>,
}

impl List {
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = ListItem> + '_ {
        (0..self.rows.len()).filter_map(|row| self.item(row))
    }

    pub fn item(&self, row: usize) -> Option<ListItem> {
        match *self.rows.get(row)? {
            Row::Item { position, key } => Some(ListItem { row, position, key }),
            Row::Heading { .. } | Row::Excerpt(_) => None,
        }
    }

    pub fn has_items(&self) -> bool {
        self.items().next().is_some()
    }

    /// The position of the item under the cursor.
    pub fn selected(&self) -> Option<usize> {
        self.item(self.cursor).map(|item| item.position)
    }

    pub fn selected_key(&self) -> Option<RowKey> {
        self.item(self.cursor).map(|item| item.key)
    }

    pub fn is_at_top(&self) -> bool {
        self.items().next().is_none_or(|first| first.row == self.cursor)
    }

    /// The cursor stays on its item, at the same height. If that is gone, it takes the next one that is left.
    pub fn replace(&mut self, rows: Vec<Row>) {
        let selection = self.selected_key().map(|key| Anchor { key, height: self.cursor.saturating_sub(self.offset) });
        let anchor = selection.or(self.lost);
        let heading = self.heading_over_cursor().map(str::to_owned);
        let old_rows = std::mem::replace(&mut self.rows, rows);
        self.lost = if self.has_items() { None } else { anchor };

        let is_placed = selection.is_some_and(|selection| self.select_under(heading.as_deref(), selection.key))
            || self.select_nearest_survivor(&old_rows)
            || anchor.is_some_and(|anchor| self.select_key(anchor.key));
        if !is_placed {
            self.go_to_top();
        } else if self.offset > 0 || selection.is_none() {
            self.offset = self.cursor.saturating_sub(anchor.map_or(0, |anchor| anchor.height));
        }
    }

    fn heading_over_cursor(&self) -> Option<&str> {
        self.rows.iter().take(self.cursor).rev().find_map(Row::label)
    }

    /// An item may stand under several headings, as a task does under each of its tags. Says whether it is under any.
    fn select_under(&mut self, heading: Option<&str>, key: RowKey) -> bool {
        let start = self.rows.iter().position(|row| row.label().is_some() && row.label() == heading).unwrap_or(0);
        let wanted = |row: usize| self.item(row).filter(|item| item.key == key);
        let Some(item) = (start..self.rows.len()).chain(0..start).find_map(wanted) else { return false };
        self.cursor = item.row;
        true
    }

    /// Of the old items that are still there, the first after the cursor, else the last before it.
    fn select_nearest_survivor(&mut self, old_rows: &[Row]) -> bool {
        if old_rows.is_empty() {
            return false;
        }
        let keys: HashSet<RowKey> = self.items().map(|item| item.key).collect();
        let (before, after) = old_rows.split_at(self.cursor.min(old_rows.len()));
        for row in after.iter().chain(before.iter().rev()) {
            if let Row::Item { key, .. } = row
                && keys.contains(key)
            {
                return self.select_key(*key);
            }
        }
        false
    }

    /// Says whether the item is there.
    pub fn select(&mut self, position: usize) -> bool {
        self.select_where(|item| item.position == position)
    }

    /// Says whether the item is there.
    pub fn select_key(&mut self, key: RowKey) -> bool {
        self.select_where(|item| item.key == key)
    }

    fn select_where(&mut self, is_wanted: impl Fn(&ListItem) -> bool) -> bool {
        let nearest = self.items().filter(is_wanted).min_by_key(|item| item.row.abs_diff(self.cursor));
        let Some(item) = nearest else { return false };
        self.cursor = item.row;
        true
    }

    pub fn select_row(&mut self, row: usize) {
        self.cursor = row;
    }

    pub fn go_to_top(&mut self) {
        let first = self.items().next();
        self.cursor = first.map_or(0, |item| item.row);
        self.offset = 0;
    }

    /// To the item that many items away, or to the last one in that direction.
    pub fn step(&mut self, by: isize) {
        let is_item = |row: &usize| self.item(*row).is_some();
        let reached = if by < 0 {
            (0..self.cursor).rev().filter(is_item).take(by.unsigned_abs()).last()
        } else {
            (self.cursor + 1..self.rows.len()).filter(is_item).take(by.unsigned_abs()).last()
        };
        if let Some(row) = reached {
            self.cursor = row;
        }
    }

    pub fn is_marked(&self, key: RowKey) -> bool {
        self.marks.contains(&key)
    }

    /// Whether or not the marked items show.
    pub fn has_marks(&self) -> bool {
        !self.marks.is_empty()
    }

    pub fn toggle_mark(&mut self) {
        let Some(key) = self.selected_key() else { return };
        if !self.marks.remove(&key) {
            self.marks.insert(key);
        }
    }

    /// Marks the items at the wanted positions, and no others.
    pub fn mark_only(&mut self, is_wanted: impl Fn(usize) -> bool) {
        self.marks = self.items().filter(|item| is_wanted(item.position)).map(|item| item.key).collect();
    }

    pub fn clear_marks(&mut self) {
        self.marks.clear();
    }

    /// The marked items that show, once each. One that a filter or a fold hides is never changed unseen.
    pub fn marked(&self) -> Vec<usize> {
        if self.marks.is_empty() {
            return Vec::new();
        }
        let mut left = self.marks.clone();
        self.items().filter(|item| left.remove(&item.key)).map(|item| item.position).collect()
    }

    /// What a change applies to: the marked items, else the selected one.
    pub fn chosen(&self) -> Vec<usize> {
        let mut chosen = self.marked();
        if chosen.is_empty()
            && let Some(selected) = self.selected()
        {
            chosen.push(selected);
        }
        chosen
    }

    /// Keeps a row of context on each side of the cursor, which also keeps a heading with its first item.
    pub fn settle(&mut self, height: usize) {
        let margin = usize::from(height > 3);
        let wanted = self.cursor.saturating_sub(margin)..self.cursor + 1 + margin;
        self.offset = keep_in_view(self.offset, wanted, height, self.rows.len());
    }
}
