//! What meaning adds to the memories that a prompt is given.

use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::semantic::project::MEMORIES;
use crate::support::bridge::Bridge;
use crate::support::sandbox::Sandbox;

/// It shares no word with the first memory, which answers it.
const REWORDED: &str = "People sign in using their passphrase and receive a cookie";

fn recalled(bridge: &mut Bridge, prompt: &str) -> Vec<String> {
    bridge.send(json!({"op": "compacting"}));
    let result = bridge.send(json!({"op": "prompt", "text": prompt}));
    let lines = result["attach"].as_str().unwrap_or_default().lines();
    lines.filter_map(|line| Some(line.strip_prefix("- ")?.split_once(' ')?.0.to_owned())).collect()
}

/// A search waits for the model.
fn warm_bridge(project: &Sandbox) -> Bridge {
    let mut bridge = Bridge::start(project);
    bridge.send(json!({"op": "tool", "tool": "memory_read", "args": {"query": "model"}}));
    bridge
}

#[test]
fn words_serve_until_the_model_has_loaded_in_the_background() {
    let project = Sandbox::embedded();
    let mut bridge = Bridge::start(&project);
    assert!(recalled(&mut bridge, REWORDED).is_empty());
    assert_eq!(recalled(&mut bridge, "resize the thumbnails"), ["mem-0004"]);

    bridge.send(json!({"op": "rest"}));
    for _ in 0..1200 {
        if recalled(&mut bridge, REWORDED) == ["mem-0001"] {
            return;
        }
        thread::sleep(Duration::from_millis(100));
    }
    panic!("meaning never served");
}

#[test]
fn a_memory_without_a_vector_is_recalled_by_its_words() {
    let project = Sandbox::embedded();
    project.run("memory add 'Never edit old migrations.'").success();
    let mut bridge = warm_bridge(&project);
    assert_eq!(recalled(&mut bridge, "add a migration for the orders table"), ["mem-0005"]);
    assert!(recalled(&mut bridge, "thanks, go on").is_empty());
}

#[test]
fn the_model_adds_nothing_in_a_language_that_it_does_not_know() {
    let foreign = [
        "Die Rechnungen werden nach dem Versand nicht mehr geändert.",
        "Резервные копии хранятся тридцать дней.",
        "支付回调必须验证签名。",
    ];
    let project = Sandbox::with_memories(&[&MEMORIES[..], &foreign].concat());
    project.embed();
    let mut bridge = warm_bridge(&project);
    for unrelated in [
        "Die Bilder werden nach dem Laden nicht mehr angezeigt",
        "Почему картинки грузятся медленно?",
        "首页图片加载太慢",
    ] {
        assert!(recalled(&mut bridge, unrelated).is_empty(), "{unrelated}");
    }
    assert_eq!(recalled(&mut bridge, "Где лежат резервные копии?"), ["mem-0006"]);
}
