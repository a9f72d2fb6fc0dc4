//! Random histories of three clones. Each task and memory is known by a name, whatever id it ends up with.
//!
//! A field belongs to one clone, so no change contradicts another, and all of them have to be there in the end.
//! With the driver nothing is repaired, unless git itself stops at the moved folder of an archived task.

mod changes;
mod world;

use std::collections::{BTreeMap, BTreeSet};
use std::env;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::team::{Checkout, Driver, TOP, Team, Way};
use crate::teams::histories::changes::{Change, Effect, Turn};
use crate::teams::histories::world::{World, is_task, observe};

const CLONES: usize = 3;
const NAMES: [&str; CLONES] = ["a", "b", "c"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Change(Change),
    Commit,
    Pull,
    PullAndPush,
}

impl Action {
    const ROLLS: usize = 24;

    /// The more rolls an action has, the likelier it is.
    fn rolled(roll: usize) -> Self {
        match roll {
            0..=2 => Self::Change(Change::AddTask),
            3..=4 => Self::Change(Change::AddMemory),
            5..=7 => Self::Change(Change::SetField),
            8..=9 => Self::Change(Change::PlanOrNote),
            10 => Self::Change(Change::Note),
            11 => Self::Change(Change::AddDependency),
            12 => Self::Change(Change::RewordOrLink),
            13 => Self::Change(Change::Link),
            14 => Self::Change(Change::ArchiveTask),
            15 => Self::Change(Change::ArchiveMemory),
            16..=19 => Self::Commit,
            20 => Self::Pull,
            _ => Self::PullAndPush,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Step {
    clone: usize,
    action: Action,
    /// Picks what a change is made to, or the way of a pull.
    pick: usize,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let numbers = (0..CLONES, 0..Action::ROLLS, 0..9_usize);
    let step = numbers.prop_map(|(clone, roll, pick)| Step { clone, action: Action::rolled(roll), pick });
    prop::collection::vec(step, 1..60)
}

/// Which steps each clone has seen, to tell an archiving that met a change from one that has to hold.
#[derive(Default)]
struct SeenSteps {
    clones: [BTreeSet<usize>; CLONES],
    shared: BTreeSet<usize>,
    /// By name, the steps that changed its entry.
    changes: BTreeMap<String, BTreeSet<usize>>,
    /// By name, the steps that were known where it was last archived.
    archivings: BTreeMap<String, BTreeSet<usize>>,
}

impl SeenSteps {
    fn note(&mut self, clone: usize, step: usize, effect: Effect) {
        self.clones[clone].insert(step);
        match effect {
            Effect::Changed(name) => {
                self.changes.entry(name).or_default().insert(step);
            }
            Effect::Archived(name) => {
                self.archivings.insert(name, self.clones[clone].clone());
            }
            Effect::Other => {}
        }
    }

    fn was_changed_meanwhile(&self, name: &str) -> bool {
        self.archivings.get(name).is_some_and(|known| !self.changes[name].is_subset(known))
    }
}

struct Member<'a> {
    checkout: Checkout<'a>,
    /// Whether git may stop only at the moved folder of an archived task.
    needs_no_repair: bool,
}

impl Member<'_> {
    fn catch_up(&self, way: Way, seen: &SeenSteps) {
        let mut is_through = self.checkout.pull(way);
        while !is_through {
            if self.needs_no_repair {
                let unmerged = self.checkout.git("diff --name-only --diff-filter=U");
                let has_moved_folder = seen.archivings.keys().any(|name| is_task(name));
                assert!(has_moved_folder && unmerged.lines().all(|file| file.contains("/tasks/")), "{unmerged}");
            }
            is_through = self.checkout.repair_and_continue(way);
        }
        self.checkout.run("doctor");
    }
}

/// Makes the steps, and compares what the last clone has with what was done.
fn play(members: &[Member<'_>], mut steps: Vec<Step>) -> Result<(), TestCaseError> {
    for clone in 0..CLONES {
        steps.push(Step { clone, action: Action::PullAndPush, pick: clone });
    }
    let mut expected = World::new();
    let mut seen = SeenSteps::default();
    for (step, Step { clone, action, pick }) in steps.into_iter().enumerate() {
        let checkout = &members[clone].checkout;
        match action {
            Action::Change(change) => {
                let effect = Turn { checkout, world: &mut expected, clone, step }.make(change, pick);
                seen.note(clone, step, effect);
            }
            Action::Commit => checkout.commit(),
            Action::Pull | Action::PullAndPush => {
                let way = if pick % 2 == 0 { Way::Merge } else { Way::Rebase };
                members[clone].catch_up(way, &seen);
                seen.clones[clone].extend(&seen.shared);
            }
        }
        if action == Action::PullAndPush {
            checkout.push();
            seen.shared.extend(&seen.clones[clone]);
        }
    }
    let last = observe(&members[CLONES - 1].checkout);
    for (name, entry) in &mut expected {
        if seen.was_changed_meanwhile(name) {
            entry.is_archived = last.get(name).is_some_and(|found| found.is_archived);
        }
    }
    for name in expected.keys().chain(last.keys()) {
        prop_assert_eq!(last.get(name), expected.get(name), "{}", name);
    }
    Ok(())
}

fn driver(has_driver: bool) -> Driver {
    if has_driver { Driver::Registered } else { Driver::Missing }
}

fn config() -> Config {
    let number = |name: &str, default: u64| env::var(name).map_or(default, |text| text.parse().unwrap());
    Config {
        cases: number("HISTORIES", 6) as u32,
        rng_seed: RngSeed::Fixed(number("SEED", 6)),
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
        steps in steps(),
    ) {
        let team = Team::new(TOP, |_| {});
        let mut members = Vec::new();
        for (name, has_driver) in NAMES.into_iter().zip(drivers) {
            members.push(Member { checkout: team.join(name, driver(has_driver)), needs_no_repair: has_driver });
        }
        play(&members, steps)?;
    }

    /// Without archiving: git merges an archived entry and a live one with its id without a stop, and then no link is sure.
    #[test]
    fn plain_ids_that_collide_are_parted_with_every_link(drivers in any::<[bool; CLONES]>(), mut steps in steps()) {
        let team = Team::new(TOP, |_| {});
        let mut members = Vec::new();
        for (name, has_driver) in NAMES.into_iter().zip(drivers) {
            let checkout = team.join_with_plain_ids(name, driver(has_driver));
            members.push(Member { checkout, needs_no_repair: false });
        }
        steps.retain(|step| !matches!(step.action, Action::Change(Change::ArchiveTask | Change::ArchiveMemory)));
        play(&members, steps)?;
    }
}
