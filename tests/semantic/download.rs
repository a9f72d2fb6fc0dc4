//! Getting the model.

use std::fs;

use crate::{
    CONFIG, MEMORIES, PARAPHRASE,
    hub::{CUT_AT, Hub, Reply::*},
    sandbox::{Sandbox, write},
};

#[test]
fn a_download_resumes_where_it_broke_off_and_is_not_repeated() {
    let (project, hub) = (Sandbox::with_memories(&MEMORIES), Hub::start(&[Sound, Cut, Sound]));
    assert!(hub.embed(&project).refusal().contains("again to resume"));
    assert_eq!(hub.requests(), ["tokenizer.json from 0", "model.safetensors from 0"]);
    assert_eq!(project.read("config.yaml"), CONFIG);

    let outcome = hub.embed(&project);
    assert_eq!(outcome.stderr, "", "a bar is for a terminal");
    assert!(outcome.success().contains("Embedded 4 memories"));
    assert_eq!(hub.requests(), [format!("model.safetensors from {CUT_AT}")]);
    assert_eq!(project.search(PARAPHRASE), ["mem-0001"]);
    assert!(hub.embed(&project).success().contains("up to date"));
}

#[test]
fn a_hub_that_ignores_ranges_starts_the_file_again() {
    let (project, hub) = (Sandbox::with_memories(&MEMORIES), Hub::start(&[Cut, IgnoringRange, NotFound]));
    hub.embed(&project).refusal();
    assert!(hub.embed(&project).refusal().contains("model.safetensors: http status: 404"));
    assert!(project.cached("tokenizer.json").exists());
}

#[test]
fn another_file_than_the_expected_one_is_not_kept() {
    let (project, hub) = (Sandbox::with_memories(&MEMORIES), Hub::start(&[Altered]));
    assert!(hub.embed(&project).refusal().contains("not the file that was expected"));
    assert_eq!(fs::read_dir(project.cached("")).unwrap().count(), 1, "only the lock");

    write(&project.root.join("other/tokenizer.json"), "{}");
    assert!(project.run("embed --model other").refusal().contains("does not hold the tokenizer.json"));
    assert_eq!(project.read("config.yaml"), CONFIG);
}
