//! Changing a memory's tags and links. Only new items are checked, so that an odd one written by hand blocks no edit.

use crate::error::Result;
use crate::model::text;
use crate::project::memories::links::stored_link;
use crate::project::request::ListEdit;
use crate::store::Store;

pub fn edit_tags(old: &[String], edit: &ListEdit) -> Result<Vec<String>> {
    let split = |tags: &[String]| tags.iter().flat_map(|tags| text::comma_list(tags)).collect::<Vec<_>>();
    let edit = ListEdit { set: edit.set.as_deref().map(split), add: split(&edit.add), remove: split(&edit.remove) };
    accept_new("tag", old, edit.apply(old, |left, right| left.to_lowercase() == right.to_lowercase()))
}

pub fn edit_links(store: &Store, old: &[String], edit: &ListEdit) -> Result<Vec<String>> {
    let stored = |link: &String| if old.contains(link) { link.clone() } else { stored_link(store, store.root(), link) };
    let all = |links: &[String]| links.iter().map(stored).collect();
    let edit = ListEdit { set: edit.set.as_deref().map(all), add: all(&edit.add), remove: all(&edit.remove) };
    accept_new("link", old, edit.apply(old, |left, right| left == right))
}

fn accept_new(what: &str, old: &[String], items: Vec<String>) -> Result<Vec<String>> {
    items.into_iter().map(|item| if old.contains(&item) { Ok(item) } else { text::accept_line(what, &item) }).collect()
}
