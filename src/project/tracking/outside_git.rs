//! Outside git there are no snapshots. A listing of the files tells only that some file has changed, which outdates a check.

use crate::error::Result;
use crate::model::task::results::is_usual_by_product;
use crate::store::Store;
use crate::store::fs::listing;
use crate::store::local::checkout;
use crate::store::random_id::random_id;

/// Gives the new listing.
pub fn look(store: &Store) -> Result<String> {
    let listing = match listing::fingerprint(store.root(), is_left_out) {
        Some(fingerprint) => format!("{fingerprint:016x}"),
        // With too many files to tell, no result counts as current.
        None => random_id(),
    };
    checkout::set_listing(store, &listing)?;
    Ok(listing)
}

/// What git would most likely be told to ignore.
fn is_left_out(path: &str) -> bool {
    let name = path.trim_end_matches('/').rsplit('/').next().unwrap_or(path);
    if path.ends_with('/') {
        return name.starts_with('.') || name == "venv" || is_usual_by_product(path);
    }
    // A check may write one of these, but so does a person who changes a dependency.
    let may_be_source = name.ends_with(".xml") || name.contains("lock");
    is_usual_by_product(path) && !may_be_source
}
