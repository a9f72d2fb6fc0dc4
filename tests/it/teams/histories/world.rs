//! A project's tasks and memories by name, in a form that can be compared whatever ids they have.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::support::team::Checkout;

/// A name is `t` for a task or `m` for a memory, and the number of the step that added it.
pub type World = BTreeMap<String, Entry>;

#[derive(Debug, Default, PartialEq)]
pub struct Entry {
    pub is_archived: bool,
    /// The names of what it waits for or links to.
    pub refers_to: BTreeSet<String>,
    /// Those that are not empty.
    pub fields: BTreeMap<&'static str, String>,
    pub notes: BTreeSet<String>,
}

impl Entry {
    fn read_field(&mut self, key: &'static str, value: &Value) {
        if let Some(text) = value.as_str()
            && !text.is_empty()
        {
            self.fields.insert(key, text.to_owned());
        }
    }
}

/// A task or memory as a list shows it.
pub struct Listed {
    /// The first word of its title or summary.
    pub name: String,
    pub id: String,
    pub json: Value,
}

pub fn is_task(name: &str) -> bool {
    name.starts_with('t')
}

/// The oldest first.
pub fn list(checkout: &Checkout<'_>, line: &str) -> Vec<Listed> {
    let mut items = Vec::new();
    for json in checkout.json(line).as_array().unwrap() {
        let text = json["title"].as_str().or(json["summary"].as_str()).unwrap();
        let name = text.split(' ').next().unwrap().to_owned();
        items.push(Listed { name, id: json["id"].as_str().unwrap().to_owned(), json: json.clone() });
    }
    items.sort_by(|left, right| left.name.cmp(&right.name));
    items
}

/// What a clone really has.
pub fn observe(checkout: &Checkout<'_>) -> World {
    let mut live = list(checkout, "task list");
    live.extend(list(checkout, "memory list"));
    let mut archived = list(checkout, "task list --archived");
    archived.extend(list(checkout, "memory list --archived"));
    let names_by_id: BTreeMap<&str, &str> =
        live.iter().chain(&archived).map(|item| (item.id.as_str(), item.name.as_str())).collect();

    let mut world = World::new();
    for (items, is_archived) in [(&live, false), (&archived, true)] {
        for item in items {
            let mut entry = Entry { is_archived, ..Entry::default() };
            for target in item.json["depends_on"].as_array().or(item.json["links"].as_array()).unwrap() {
                let id = target.as_str().unwrap();
                let name = names_by_id.get(id).copied().unwrap_or(id);
                entry.refers_to.insert(name.to_owned());
            }
            entry.read_field("summary", &item.json["summary"]);
            if is_task(&item.name) {
                observe_task(checkout, &item.id, &mut entry);
            }
            assert!(world.insert(item.name.clone(), entry).is_none(), "{} is there twice", item.name);
        }
    }
    world
}

fn observe_task(checkout: &Checkout<'_>, id: &str, entry: &mut Entry) {
    let task = checkout.json(&format!("task show {id}"));
    for key in ["id", "title", "status", "priority"] {
        assert_eq!(task["brief"][key], task[key], "{task:#}");
    }
    for key in ["title", "status", "priority"] {
        entry.read_field(key, &task[key]);
    }
    let log = task["log"].as_str().unwrap();
    entry.notes = log.lines().filter(|line| line.starts_with("note")).map(str::to_owned).collect();

    let plan = checkout.json(&format!("plan show {id}"));
    assert_eq!(plan["plan"], if plan["text"] == "" { "none" } else { "approved" }, "{plan:#}");
    entry.read_field("plan", &plan["text"]);
}
