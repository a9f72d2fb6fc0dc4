//! Search by meaning.

use super::*;
use crate::model::memory::vector::key_of;
use crate::model::query::Query;
use crate::project::Meaning;
use crate::project::memories::meaning::embed_missing;

/// The ids found when the query has these similarities, and no other memory has a vector.
fn found(query: &str, similarities: &[(&str, f32)]) -> Vec<String> {
    let sandbox = demo();
    let project = sandbox.project();
    let set = project.memories();
    let query = Query::parse(query, project.now()).unwrap();
    let by_key = similarities.iter().map(|(id, near)| (key_of(set.memories().find(id).unwrap()), *near));
    let found = set.find_with_meaning(&query, &Meaning::Known(by_key.collect()), false, &Default::default());
    found.positions.iter().map(|&position| set.memories().all[position].id.to_string()).collect()
}

#[test]
fn meaning_adds_only_what_is_near_and_passes_the_filters() {
    assert_eq!(found("zebra", &[("1", 0.8), ("2", 0.7), ("3", 0.4)]), ["mem-0001", "mem-0002"]);
    assert_eq!(found("zebra -uuidv7", &[("1", 0.8), ("3", 0.4)]), ["mem-0003"]);
    assert!(found("zebra", &[("1", 0.15)]).is_empty());
}

#[test]
fn an_id_or_a_fragment_is_not_searched_by_meaning() {
    for query in ["mem-0043", "43", "zq"] {
        assert_eq!(found(query, &[("1", 0.9)]), found(query, &[]), "{query}");
    }
}

#[test]
fn nothing_is_embedded_or_remarked_on_without_the_setting() {
    let sandbox = demo();
    assert_eq!(embed_missing(&sandbox.project().store).unwrap(), 0);
    assert!(matches!(sandbox.project().meaning_of("tokens"), Meaning::Unused));
}

#[test]
fn the_setting_keeps_its_spelling() {
    let sandbox = Sandbox::new(&[("config.yaml", "semanticSearch: yes # ours\n")]);
    sandbox.project().semantic_search().turn_off().unwrap();
    assert_eq!(sandbox.read("config.yaml"), "semanticSearch: false # ours\n");
}

#[cfg(not(feature = "semantic"))]
#[test]
fn a_build_without_the_feature_says_so() {
    let sandbox = Sandbox::new(&[("config.yaml", "semantic_search: true\n")]);
    let project = sandbox.project();
    assert_eq!(embed_missing(&project.store).unwrap(), 0);
    assert!(project.meaning_of("tokens").obstacle().unwrap().remedy.contains("--features semantic"));
    assert!(project.semantic_search().turn_on(None, |_| {}).unwrap_err().to_string().contains("--features semantic"));
}
