//! Getting the model.

use std::fs;

use crate::semantic::hub::{CUT_AT, Hub, RefusingProxy, Reply};
use crate::semantic::project::{CONFIG, MEMORIES, PARAPHRASE, model};
use crate::support::files::write;
use crate::support::sandbox::Sandbox;

#[test]
fn a_download_resumes_where_it_broke_off_and_is_not_repeated() {
    let project = Sandbox::with_memories(&MEMORIES);
    let hub = Hub::start(&[Reply::Sound, Reply::Cut, Reply::Sound]);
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
    let project = Sandbox::with_memories(&MEMORIES);
    let hub = Hub::start(&[Reply::Cut, Reply::IgnoringRange, Reply::NotFound]);
    hub.embed(&project).refusal();
    assert!(hub.embed(&project).refusal().contains("model.safetensors: http status: 404"));
    assert!(project.cached("tokenizer.json").exists());
}

#[test]
fn another_file_than_the_expected_one_is_not_kept() {
    let project = Sandbox::with_memories(&MEMORIES);
    let hub = Hub::start(&[Reply::Altered]);
    assert!(hub.embed(&project).refusal().contains("not the file that was expected"));
    assert_eq!(fs::read_dir(project.cached("")).unwrap().count(), 1, "only the lock");

    write(&project.root.join("other/tokenizer.json"), "{}");
    assert!(project.run("embed --model other").refusal().contains("does not hold the tokenizer.json"));
    assert_eq!(project.read("config.yaml"), CONFIG);
}

#[test]
fn the_proxy_is_chosen_as_other_tools_choose_it_and_never_passed_by() {
    let project = Sandbox::with_memories(&MEMORIES);
    let hub = Hub::start(&[Reply::NotFound]);
    let web = RefusingProxy::start();
    let socks = RefusingProxy::start();
    let web_url = format!("http://{}", web.address);
    let socks_url = format!("socks5://{}", socks.address);

    let secure_hub = hub.address().replace("http:", "https:");
    let both = [("HF_ENDPOINT", secure_hub.as_str()), ("ALL_PROXY", &socks_url), ("HTTPS_PROXY", &web_url)];
    assert!(hub.embed_with(&project, &both).refusal().contains(&format!("through the proxy {}", web.address)));
    assert!(web.greeting().starts_with(b"CONNECT "));

    assert!(hub.embed_with(&project, &[("ALL_PROXY", &socks_url)]).refusal().contains(&socks.address));
    assert_eq!(socks.greeting()[0], 5, "the version of SOCKS");

    let refusal = hub.embed_with(&project, &[("ALL_PROXY", "gopher://me:hunter2@127.0.0.1:1")]).refusal();
    assert!(refusal.contains("ALL_PROXY does not name a proxy") && !refusal.contains("hunter2"));
    assert_eq!(hub.requests(), [""; 0]);

    hub.embed_with(&project, &[("ALL_PROXY", &socks_url), ("NO_PROXY", "localhost, 127.0.0.1")]).refusal();
    assert_eq!(hub.requests(), ["tokenizer.json from 0"]);
}

#[test]
fn hugging_faces_token_and_files_are_used() {
    let project = Sandbox::with_memories(&MEMORIES);
    let hub = Hub::start(&[Reply::NotFound, Reply::NotFound]);
    let home = project.home.join("hf");
    let snapshot = home.join("hub/models--sentence-transformers--all-MiniLM-L6-v2/snapshots/any");
    write(&snapshot.join("tokenizer.json"), fs::read(model().join("tokenizer.json")).unwrap());
    write(&snapshot.join("model.safetensors"), "another revision's");
    write(&home.join("token"), "saved\n");
    let hf_home = ("HF_HOME", home.to_str().unwrap());
    hub.embed_with(&project, &[hf_home]).refusal();
    hub.embed_with(&project, &[hf_home, ("HF_TOKEN", "given")]).refusal();
    assert_eq!(hub.requests(), ["model.safetensors from 0 with saved", "model.safetensors from 0 with given"]);
}
