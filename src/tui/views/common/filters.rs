//! The terms that the filter picker offers.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::query::term;

pub struct Filter {
    /// `key:value`, as it goes into the search.
    pub term: String,
    /// How many entries have the value, where that was counted.
    pub count: Option<usize>,
}

pub fn fixed_filters(terms: &[&str]) -> Vec<Filter> {
    terms.iter().map(|&term| Filter { term: term.to_owned(), count: None }).collect()
}

/// One for each value, the commonest first.
pub fn filters_by_frequency<'a>(key: &str, values: impl Iterator<Item = &'a str>) -> Vec<Filter> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for value in values.filter(|value| !value.is_empty()) {
        *counts.entry(value).or_default() += 1;
    }
    let mut filters: Vec<Filter> =
        counts.into_iter().map(|(value, count)| Filter { term: term(key, value), count: Some(count) }).collect();
    filters.sort_by_key(|filter| Reverse(filter.count));
    filters
}
