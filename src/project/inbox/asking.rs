//! Sessions that have stopped at their host's own prompt. Only the host can take the answer.

use crate::model::activity::presence::Running;
use crate::model::time::Time;
use crate::project::inbox::{About, Item, Kind, Resolutions};
use crate::store::Store;
use crate::store::local::later;

/// One for each prompt, under the id of the session that the person talks to.
pub(super) fn items(running: &[Running]) -> Vec<Item> {
    let mut items = Vec::new();
    for session in running {
        for prompt in &session.asking {
            let about = About::Prompt(prompt.clone());
            let resolutions = Resolutions::default();
            let item = Item::new(Kind::Asking, about, &session.id, prompt.title(), prompt.id.as_bytes(), resolutions);
            items.push(Item { holds: Some(session.agent.clone()), ..item });
        }
    }
    items
}

/// How many of them add to the inbox's number.
pub fn count(store: &Store, running: &[Running], now: Time) -> usize {
    let later = later::read(store, now);
    items(running).iter().filter(|item| !later.contains_key(&item.key)).count()
}
