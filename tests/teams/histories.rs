//! Random histories of three clones. Each task and memory is known by a name, whatever id it ends up with.
//!
//! A field belongs to one clone, so no change contradicts another, and all of them have to be there in the end.
//! With the driver nothing is repaired, unless git itself stops at the moved folder of an archived task.

use std::collections::{BTreeMap, BTreeSet};

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use serde_json::Value;

use crate::team::{Checkout, Team, Way};

const CLONES: usize = 3;

#[derive(Debug, Default, PartialEq)]
struct Thing {
    is_archived: bool,
    /// The names of what it waits for or links to.
    refers_to: BTreeSet<String>,
    values: BTreeMap<&'static str, String>,
    notes: BTreeSet<String>,
}

/// A clone, a deed, and a number that picks what it is done to.
type Step = (usize, usize, usize);
type World = BTreeMap<String, Thing>;

/// Which steps each clone has seen, to tell an archiving that met a change from one that has to hold.
#[derive(Default)]
struct Sight {
    clones: [BTreeSet<usize>; CLONES],
    shared: BTreeSet<usize>,
    /// By name, the steps that changed its entry.
    changes: BTreeMap<String, BTreeSet<usize>>,
    /// By name, the steps that were known where it was last archived.
    archivings: BTreeMap<String, BTreeSet<usize>>,
}

impl Sight {
    fn note(&mut self, clone: usize, step: usize, effect: Effect) {
        self.clones[clone].insert(step);
        match effect {
            Effect::Changed(name) => _ = self.changes.entry(name).or_default().insert(step),
            Effect::Archived(name) => _ = self.archivings.insert(name, self.clones[clone].clone()),
            Effect::Other => {}
        }
    }

    fn was_changed_meanwhile(&self, name: &str) -> bool {
        self.archivings.get(name).is_some_and(|known| !self.changes[name].is_subset(known))
    }
}

/// What a step did to an entry.
enum Effect {
    Changed(String),
    Archived(String),
    Other,
}

fn name_of(item: &Value) -> String {
    item["title"].as_str().or(item["summary"].as_str()).unwrap().split(' ').next().unwrap().to_owned()
}

fn listed(own: &Checkout<'_>, line: &str) -> Vec<(String, String, Value)> {
    let mut all: Vec<_> = own
        .json(line)
        .as_array()
        .unwrap()
        .iter()
        .map(|item| (name_of(item), item["id"].as_str().unwrap().to_owned(), item.clone()))
        .collect();
    all.sort_by(|left, right| left.0.cmp(&right.0));
    all
}

fn observed(own: &Checkout<'_>) -> World {
    let lists = ["task list", "task list --archived", "memory list", "memory list --archived"];
    let all: Vec<_> = lists
        .iter()
        .flat_map(|line| listed(own, line).into_iter().map(|item| (item, line.ends_with("archived"))))
        .collect();
    let names: BTreeMap<&str, &String> = all.iter().map(|((name, id, _), _)| (id.as_str(), name)).collect();
    let mut world = World::new();
    for ((name, id, item), is_archived) in &all {
        let targets = item["depends_on"].as_array().or(item["links"].as_array()).unwrap();
        let refers_to = targets
            .iter()
            .map(|id| names.get(id.as_str().unwrap()).map_or(id.to_string(), |name| (*name).clone()))
            .collect();
        let mut thing = Thing { is_archived: *is_archived, refers_to, ..Thing::default() };
        let mut values = vec![("summary", item["summary"].clone())];
        if name.starts_with('t') {
            let (task, plan) = (own.json(&format!("task show {id}")), own.json(&format!("plan show {id}")));
            assert!(
                ["id", "title", "status", "priority"].iter().all(|key| task["brief"][key] == task[key]),
                "{task:#}"
            );
            assert_eq!(plan["plan"], if plan["text"] == "" { "none" } else { "approved" }, "{plan:#}");
            thing.notes = task["log"]
                .as_str()
                .unwrap()
                .lines()
                .filter(|line| line.starts_with("note"))
                .map(str::to_owned)
                .collect();
            values.extend([
                ("title", task["title"].clone()),
                ("status", task["status"].clone()),
                ("priority", task["priority"].clone()),
                ("plan", plan["text"].clone()),
            ]);
        }
        thing.values = values
            .into_iter()
            .filter_map(|(key, value)| Some((key, value.as_str().filter(|text| !text.is_empty())?.to_owned())))
            .collect();
        assert!(world.insert(name.clone(), thing).is_none(), "{name} is there twice");
    }
    world
}

fn act(own: &Checkout<'_>, world: &mut World, step: usize, (clone, deed, pick): Step) -> Effect {
    let (tasks, memories) = (listed(own, "task list"), listed(own, "memory list"));
    // The newest are the likeliest to be changed in several clones.
    let choose = |all: &[(String, String, Value)], pick: usize| {
        all.iter().rev().nth(pick % all.len().clamp(1, 3)).map(|(name, id, _)| (name.clone(), id.clone()))
    };
    let (task, memory) = (choose(&tasks, pick), choose(&memories, pick / 3));
    let mut set = |name: &str, key: &'static str, value: String| {
        _ = world.entry(name.to_owned()).or_default().values.insert(key, value)
    };
    let owned = |name: &str| (name[1..].parse::<usize>().unwrap() + CLONES - clone) % CLONES;
    let (holder, targets) = match (deed, task.clone(), memory.clone()) {
        (0..=2, ..) => {
            let (name, title) =
                (format!("t{step:03}"), format!("t{step:03} {}", format!("{:x}", step * 2_654_435_761).repeat(2)));
            own.run(&format!("task add '{title}' --depends-on '{}'", task.as_ref().map_or("", |(_, id)| id)));
            set(&name, "title", title);
            set(&name, "status", "todo".to_owned());
            (name, vec![task])
        }
        (3..=4, ..) => {
            let (name, links) = (format!("m{step:03}"), vec![task, memory]);
            let flags: String = links.iter().flatten().map(|(_, id)| format!(" --link {id}")).collect();
            own.run(&format!("memory add '{name} says so'{flags}"));
            set(&name, "summary", format!("{name} says so"));
            (name, links)
        }
        (5..=7, Some((name, id)), _) => {
            let title = tasks.iter().find(|task| task.0 == name).unwrap().2["title"].as_str().unwrap();
            let (key, value) = match owned(&name) {
                0 => ("status", ["todo", "blocked", "done"][step % 3].to_owned()),
                1 => ("priority", format!("P{}", step % 4)),
                _ => ("title", format!("{title} {step}")),
            };
            own.run(&format!("task set {id} --{key} '{value}'"));
            set(&name, key, value);
            return Effect::Changed(name);
        }
        (8..=9, Some((name, id)), _) if owned(&name) == 0 => {
            let text = format!("# {id}\n\n- [ ] Step {step} of {name}\n");
            own.plan(&id, &text);
            set(&name, "plan", text);
            return Effect::Other;
        }
        (8..=10, Some((name, id)), _) => {
            own.run(&format!("task note {id} note{step}"));
            world.get_mut(&name).unwrap().notes.insert(format!("note{step}"));
            return Effect::Other;
        }
        (11, Some((name, id)), _) if tasks[0].0 < name => {
            let (older, waits) = (
                tasks.iter().rfind(|task| task.0 < name).unwrap(),
                own.json(&format!("task show {id}"))["depends_on"].clone(),
            );
            let ids: Vec<&str> =
                waits.as_array().unwrap().iter().map(|id| id.as_str().unwrap()).chain([older.1.as_str()]).collect();
            own.run(&format!("task set {id} --depends-on {}", ids.join(",")));
            (name, vec![Some((older.0.clone(), older.1.clone()))])
        }
        (12, _, Some((name, id))) if owned(&name) == 0 => {
            own.run(&format!("memory edit {id} --summary '{name} changed at {step}'"));
            set(&name, "summary", format!("{name} changed at {step}"));
            return Effect::Changed(name);
        }
        (12..=13, Some((_, target)), Some((name, id))) => {
            own.run(&format!("memory edit {id} --link {target}"));
            (name, vec![task])
        }
        (14, Some((name, id)), _) | (15, _, Some((name, id))) if owned(&name) == 1 => {
            own.run(&format!("{} archive {id}", if deed == 14 { "task" } else { "memory" }));
            world.get_mut(&name).unwrap().is_archived = true;
            return Effect::Archived(name);
        }
        _ => return Effect::Other,
    };
    world.get_mut(&holder).unwrap().refers_to.extend(targets.into_iter().flatten().map(|(name, _)| name));
    Effect::Changed(holder)
}

fn catch_up(clone: &Checkout<'_>, way: Way, needs_no_repair: bool, sight: &Sight) {
    let mut is_through = clone.pull(way);
    while !is_through {
        if needs_no_repair {
            let unmerged = clone.git("diff --name-only --diff-filter=U");
            let has_moved_folder = sight.archivings.keys().any(|name| name.starts_with('t'));
            assert!(has_moved_folder && unmerged.lines().all(|file| file.contains("/tasks/")), "{unmerged}");
        }
        is_through = clone.repair_and_continue(way);
    }
    clone.run("doctor");
}

/// Makes the steps, and compares what the last clone has with what was done.
fn play(clones: &[Checkout<'_>], needs_no_repair: [bool; CLONES], steps: Vec<Step>) -> Result<(), TestCaseError> {
    let (mut world, mut sight) = (World::new(), Sight::default());
    let ending = (0..CLONES).map(|clone| (clone, 23, clone));
    for (number, step @ (clone, deed, pick)) in steps.into_iter().chain(ending).enumerate() {
        let checkout = &clones[clone];
        match deed {
            ..16 => sight.note(clone, number, act(checkout, &mut world, number, step)),
            16..20 => checkout.commit(),
            _ => {
                catch_up(
                    checkout,
                    if pick % 2 == 0 { Way::Merge } else { Way::Rebase },
                    needs_no_repair[clone],
                    &sight,
                );
                sight.clones[clone].extend(&sight.shared);
            }
        }
        if deed > 20 {
            checkout.push();
            sight.shared.extend(&sight.clones[clone]);
        }
    }
    let last = observed(&clones[CLONES - 1]);
    for (name, thing) in &mut world {
        if sight.was_changed_meanwhile(name) {
            thing.is_archived = last.get(name).is_some_and(|found| found.is_archived);
        }
    }
    for name in world.keys().chain(last.keys()) {
        prop_assert_eq!(last.get(name), world.get(name), "{}", name);
    }
    Ok(())
}

fn config() -> Config {
    let number = |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (cases, seed) = (number("HISTORIES", 6) as u32, RngSeed::Fixed(number("SEED", 6)));
    Config {
        cases,
        rng_seed: seed,
        failure_persistence: None,
        max_shrink_iters: number("SHRINK", 0) as u32,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn nothing_is_lost_and_every_link_holds(
        drivers in prop::array::uniform3(prop::bool::weighted(0.7)),
        steps in prop::collection::vec((0..CLONES, 0..24_usize, 0..9_usize), 1..60),
    ) {
        let team = Team::new("", |_| {});
        let clones: Vec<_> = drivers.iter().zip(["a", "b", "c"]).map(|(with_driver, name)| team.join(name, *with_driver)).collect();
        play(&clones, drivers, steps)?;
    }

    /// Without archiving: git merges an archived entry and a live one with its id without a stop, and then no link is sure.
    #[test]
    fn plain_ids_that_collide_are_parted_with_every_link(
        drivers in any::<[bool; CLONES]>(),
        mut steps in prop::collection::vec((0..CLONES, 0..24_usize, 0..9_usize), 1..60),
    ) {
        let team = Team::new("", |_| {});
        let clones: Vec<_> = drivers.iter().zip(["a", "b", "c"]).map(|(with_driver, name)| team.join_with_plain_ids(name, *with_driver)).collect();
        steps.retain(|(_, deed, _)| !(14..16).contains(deed));
        play(&clones, [false; CLONES], steps)?;
    }
}
