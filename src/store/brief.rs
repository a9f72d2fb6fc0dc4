//! Keeping a brief's own copy of title, status and priority in step with the backlog.

use super::{
    outline,
    yaml::{self, Value},
    yaml_patch::{self, Edit},
};
use crate::model::fields::same_key;

/// The brief with those of `edits` whose key it has. Nothing if it cannot be read, or edited safely.
pub fn mirror(bytes: &[u8], edits: &[(String, Edit)]) -> Option<Vec<u8>> {
    let text = yaml::text(bytes).ok()?;
    let Value::Mapping(mut value) = yaml::parse(text).ok()? else { return Some(bytes.to_vec()) };
    let own = edits.iter().filter(|(key, _)| yaml::spelling(&value, key).is_some());
    // The key stays, so that the next change finds it.
    let kept = |(key, edit): &(String, Edit)| {
        (key.clone(), if matches!(edit, Edit::Remove) { Edit::Null } else { edit.clone() })
    };
    let edits: Vec<_> = own.map(kept).collect();
    let edited = yaml_patch::apply(text, &mut value, &edits)?;
    (yaml::parse(&edited).ok()? == Value::Mapping(value)).then(|| edited.into_bytes())
}

pub fn line_of(bytes: &[u8], key: &str) -> Option<usize> {
    let text = String::from_utf8_lossy(bytes);
    let lines = outline::lines(&text);
    let is_key = |line: &&outline::Line<'_>| line.indent == 0 && line.pair().is_some_and(|(own, _)| same_key(own, key));
    lines.iter().find(is_key).map(|line| line.number)
}
