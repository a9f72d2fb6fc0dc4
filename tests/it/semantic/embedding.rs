//! The setting, and the vectors that are kept.

use std::time::Duration;
use std::{fs, thread};

use crate::semantic::project::{CONFIG, MEMORIES, PARAPHRASE, RECORD_BYTES, VECTORS, embed_command};
use crate::support::files::{MEMORY, write};
use crate::support::sandbox::Sandbox;

#[test]
fn only_a_person_turns_it_on_and_off_and_nothing_else_in_the_file_changes() {
    let project = Sandbox::embedded();
    assert_eq!(project.read("config.yaml"), format!("{CONFIG}semantic_search: true\r\n"));
    for line in ["embed --off".to_owned(), embed_command()] {
        assert!(project.run_as("build", &line).refusal().contains("for a person"));
    }
    assert_eq!(project.json("embed --off")["semantic_search"], false);
    assert_eq!(project.read("config.yaml"), format!("{CONFIG}semantic_search: false\r\n"));
    assert_eq!(project.run(&format!("memory search {PARAPHRASE}")).stderr, "No matches.\n");
}

#[test]
fn a_run_that_is_killed_goes_on_from_there() {
    let summaries: Vec<String> = (0..60).map(|number| format!("Worker {number} resizes thumbnails.")).collect();
    let project = Sandbox::with_memories(&summaries);
    let mut child = project.command(&embed_command()).spawn().unwrap();
    while project.vectors().len() < RECORD_BYTES && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let done = project.vectors().len() / RECORD_BYTES;
    assert!((1..summaries.len()).contains(&done), "{done}");
    let whole = project.vectors()[..done * RECORD_BYTES].to_vec();
    project.write(VECTORS, [&whole[..], b"half a record"].concat());

    assert_eq!(project.embed(), summaries.len() - done);
    assert!(project.vectors().starts_with(&whole));
    assert_eq!(project.vectors().len(), summaries.len() * RECORD_BYTES);
    assert_eq!(project.embed(), 0);
}

#[test]
fn vectors_follow_the_text_and_a_purge_erases_those_of_every_version() {
    let project = Sandbox::embedded();
    let others = project.vectors()[RECORD_BYTES..].to_vec();
    project.run("memory archive 2").success();
    project.run("memory pin 3").success();
    assert_eq!(project.embed(), 0);
    project.run("memory edit 1 --summary 'The password is swordfish.'").success();
    assert_eq!(project.embed(), 1);
    fs::write(project.path(MEMORY), project.read(MEMORY).replace("swordfish", "marlin")).unwrap();
    assert_eq!(project.embed(), 1);
    assert_eq!(project.vectors().len(), (MEMORIES.len() + 2) * RECORD_BYTES);

    project.run("memory purge 1 --yes").success();
    assert!(project.vectors() == others);
}

#[test]
fn upkeep_embeds_what_is_new() {
    let project = Sandbox::embedded();
    project.json("memory add 'Invoices are numbered by year'");
    project.json("upkeep");
    assert_eq!(project.vectors().len(), (MEMORIES.len() + 1) * RECORD_BYTES);
}

#[test]
fn weights_that_are_damaged_within_their_size_make_no_vectors() {
    let project = Sandbox::embedded();
    let path = project.cached("model.safetensors");
    let mut weights = fs::read(&path).unwrap();
    weights[60_000_000..61_000_000].fill(0);
    fs::remove_file(&path).unwrap();
    write(&path, weights);
    project.json("memory add 'Invoices are numbered by year'");
    assert!(project.run("upkeep").refusal().contains("model.safetensors is damaged"));
    assert_eq!(project.embed(), 1);
}
