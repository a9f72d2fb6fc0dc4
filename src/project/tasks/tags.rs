//! A task's tags. Lists show them as `#ui`, so that is also how people and models type them.

use crate::error::Result;
use crate::model::text::comma_list;
use crate::project::memories::lists::edit_tags;
use crate::project::request::ListEdit;

pub(super) fn without_marks(edit: &ListEdit) -> ListEdit {
    let bare = |typed: &[String]| -> Vec<String> {
        // In `#ui #auth` the marks alone separate them.
        let tags = typed.iter().flat_map(|tags| comma_list(&tags.replace(" #", ",")));
        tags.map(|tag| tag.trim_start_matches('#').to_owned()).filter(|tag| !tag.is_empty()).collect()
    };
    ListEdit { set: edit.set.as_deref().map(bare), add: bare(&edit.add), remove: bare(&edit.remove) }
}

/// A tag that a file has with its mark is the same tag.
pub(super) fn edited(old: &[String], edit: &ListEdit) -> Result<Vec<String>> {
    let ListEdit { set, add, remove } = without_marks(edit);
    let as_written = |tags: Vec<String>| -> Vec<String> {
        let written = |tag: &str| old.iter().find(|old| old.trim_start_matches('#').eq_ignore_ascii_case(tag));
        tags.into_iter().map(|tag| written(&tag).cloned().unwrap_or(tag)).collect()
    };
    edit_tags(old, &ListEdit { set: set.map(as_written), add: as_written(add), remove: as_written(remove) })
}
