//! Which rows the backlog has, given the person's choices and what the search found.

use std::collections::HashSet;

use crate::model::task::backlog::Backlog;
use crate::project::Found;
use crate::tui::choices::{Folds, Grouping, ListChoices};
use crate::tui::views::backlog::outline::{Outline, Wanted};
use crate::tui::views::backlog::rows::Sections;
use crate::tui::views::backlog::standing::Standing;
use crate::tui::views::backlog::{groups, rows, sort};
use crate::tui::widgets::list::Row;

pub struct Listing<'a> {
    pub backlog: &'a Backlog,
    pub standings: &'a [Standing],
    pub found: &'a Found,
    pub choices: &'a ListChoices,
}

impl Listing<'_> {
    pub fn board(&self) -> Vec<Row> {
        rows::in_sections(self.backlog, &self.sorted(), Sections::Columns, self.standings, self.choices.hides_closed)
    }

    /// Search results keep their rank, and closed ones are never hidden. The outline is empty unless it is a tree.
    pub fn list(&self, folds: &Folds) -> (Outline, Vec<Row>) {
        let Self { backlog, standings, found, choices } = *self;
        let hides_closed = choices.hides_closed && !found.is_ranked;
        if choices.grouping == Grouping::Parent {
            let order = if found.is_ranked { None } else { Some(choices.order) };
            return Outline::new(&Wanted { backlog, standings, tasks: &found.positions, order, hides_closed, folds });
        }
        let mut tasks = self.sorted();
        if choices.grouping == Grouping::Stage && !found.is_ranked {
            return (Outline::default(), rows::in_sections(backlog, &tasks, Sections::Stages, standings, hides_closed));
        }
        tasks.retain(|&task| !(hides_closed && standings[task] == Standing::Closed));
        if choices.grouping == Grouping::None || found.is_ranked {
            return (Outline::default(), rows::without_headings(backlog, &tasks));
        }
        (Outline::default(), groups::by_value(backlog, &tasks, &choices.grouping))
    }

    fn sorted(&self) -> Vec<usize> {
        let mut tasks = self.found.positions.clone();
        if !self.found.is_ranked {
            sort::apply(self.choices.order, &mut tasks, self.backlog, |task| Some(self.standings[task]));
        }
        tasks
    }
}

/// What a search found, where the tree also has rows that only show where a match belongs.
pub struct Matches {
    pub all: HashSet<usize>,
    pub best: Option<usize>,
    /// How many tasks the search leaves out.
    pub hidden: usize,
}

impl Matches {
    /// `searched` is how many tasks there were to find.
    pub fn of(found: &Found, rows: &[Row], searched: usize) -> Self {
        let all: HashSet<usize> = found.positions.iter().copied().collect();
        let best = if found.is_ranked {
            found.positions.first().copied()
        } else {
            rows.iter().filter_map(Row::position).find(|task| all.contains(task))
        };
        Self { hidden: searched - all.len(), all, best }
    }
}
