//! Pictures of small graphs, and for any graph that its picture reads as exactly its edges.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::diagram::component::Edge;
use crate::diagram::{Diagram, Slot, lanes, layers};

type Point = (usize, usize);
type Step = (isize, isize);
const UP: Step = (0, -1);
const DOWN: Step = (0, 1);
const LEFT: Step = (-1, 0);
const RIGHT: Step = (1, 0);

/// `"ab bc"` is a → b → c.
fn edges(pairs: &str) -> Vec<Edge> {
    let node = |letter: u8| usize::from(letter - b'a');
    let pairs = pairs.split(' ').map(str::as_bytes);
    pairs.map(|pair| (node(pair[0]), node(pair[1]))).collect()
}

fn cells(slot: &Slot) -> impl Iterator<Item = Point> {
    (slot.y..slot.y + slot.height).flat_map(|y| (slot.x..slot.x + slot.width).map(move |x| (x, y)))
}

/// The glyphs of the edges that have at least the emphasis `least`.
fn glyphs(diagram: &Diagram, least: u8, emphasis: impl Fn(usize) -> u8) -> BTreeMap<Point, char> {
    let shown_emphasis = |edge| (emphasis(edge) >= least).then_some(emphasis(edge));
    let mut glyphs = BTreeMap::new();
    for y in 0..diagram.height {
        for stroke in diagram.strokes_of(y, shown_emphasis) {
            glyphs.insert((stroke.x, y), stroke.glyph);
        }
    }
    glyphs
}

/// Compares with a picture in which each slot is filled with its node's letter.
#[track_caller]
fn assert_picture(diagram: &Diagram, emphasis: impl Fn(usize) -> u8, expected: &[&str]) {
    let mut rows = vec![vec![' '; diagram.width]; diagram.height];
    for (slot, letter) in diagram.slots.iter().zip('a'..) {
        for (x, y) in cells(slot) {
            rows[y][x] = letter;
        }
    }
    for ((x, y), glyph) in glyphs(diagram, 0, emphasis) {
        rows[y][x] = glyph;
    }
    let rows: Vec<String> = rows.iter().map(String::from_iter).collect();
    let rows: Vec<&str> = rows.iter().map(|row| row.trim_end()).collect();
    assert!(rows == expected, "drew\n{}", rows.join("\n"));
}

#[test]
fn lanes_stack_components_and_end_with_loose_nodes() {
    #[rustfmt::skip]
    assert_picture(&lanes(8, &edges("bd de df cg"), 20), |_| 0, &[
        "b",
        "d",
        "├─e",
        "╰─f",
        "",
        "c",
        "╰─g",
        "",
        "a",
        "h",
    ]);
}

#[test]
fn lanes_tell_crossings_from_junctions_whatever_is_emphasised() {
    let diagram = lanes(4, &edges("ab ac ad bd cd"), 20);
    assert_picture(&diagram, |_| 0, &["a", "├─b", "├─│─c", "d─┴─╯"]);
    assert_picture(&diagram, |edge| u8::from(edge == 1), &["a", "├─b", "├─│─c", "d─┴─╯"]);
    let lit: Vec<u8> = diagram.strokes(2, |edge| u8::from(edge == 1)).iter().map(|stroke| stroke.emphasis).collect();
    assert_eq!(lit, [1, 1, 0, 1]);
}

#[test]
fn lanes_dash_the_edge_that_closes_a_cycle() {
    let diagram = lanes(4, &edges("ab bc ca cd dd"), 20);
    assert_picture(&diagram, |_| 0, &["a◂╮", "b ╎", "c╌╯", "╰─d↺"]);
}

#[test]
fn lanes_fold_the_longest_trunks() {
    #[rustfmt::skip]
    assert_picture(&lanes(6, &edges("af bf cf df ef"), 8), |_| 0, &[
        "a",
        "│ b┈┈┈╮",
        "│   c┈┊",
        "│ d┈┈┈┊",
        "│   e ┊",
        "f───┴┈╯",
    ]);
}

#[test]
fn a_long_narrow_stretch_gets_its_own_gutter() {
    let fan_in = (0..8).map(|root| (root, 8));
    let graph: Vec<Edge> = fan_in.chain((8..39).map(|node| (node, node + 1))).collect();
    let diagram = lanes(40, &graph, 40);
    assert_eq!((diagram.gutter(0), diagram.gutter(8), diagram.gutter(20)), (16, 16, 4));
}

#[test]
fn lanes_take_a_very_deep_cycle() {
    let nodes = 100_000;
    let graph: Vec<Edge> = (0..nodes).map(|node| (node, (node + 1) % nodes)).collect();
    assert_eq!(lanes(nodes, &graph, 20).height, nodes);
}

#[test]
fn layers_draw_a_diamond() {
    #[rustfmt::skip]
    assert_picture(&layers(4, &edges("ab ac bd cd"), 46).unwrap(), |_| 0, &[
        "            aaaaaaaaaaaaaaaaaaaaaa",
        "            aaaaaaaaaaaaaaaaaaaaaa",
        "            aaaaaaaaaaaaaaaaaaaaaa",
        "            aaaaaaaaaaa┬aaaaaaaaaa",
        "           ╭───────────┴───────────╮",
        "           ▼                       ▼",
        "bbbbbbbbbbbbbbbbbbbbbb  cccccccccccccccccccccc",
        "bbbbbbbbbbbbbbbbbbbbbb  cccccccccccccccccccccc",
        "bbbbbbbbbbbbbbbbbbbbbb  cccccccccccccccccccccc",
        "bbbbbbbbbbb┬bbbbbbbbbb  ccccccccccc┬cccccccccc",
        "           ╰───────────┬───────────╯",
        "                       ▼",
        "            dddddddddddddddddddddd",
        "            dddddddddddddddddddddd",
        "            dddddddddddddddddddddd",
        "            dddddddddddddddddddddd",
    ]);
}

#[test]
fn layers_leave_wide_large_and_cyclic_graphs_to_lanes() {
    assert!(layers(4, &edges("ab ac bd cd"), 45).is_none());
    assert!(layers(120, &[], 100).is_some());
    assert!(layers(121, &[], 100).is_none());
    assert!(layers(2, &edges("ab ba"), 100).is_none());
}

fn arms(glyph: char) -> &'static [Step] {
    match glyph {
        '│' | '╎' | '┊' | '▼' => &[UP, DOWN],
        '─' | '╌' | '┈' | '◂' => &[LEFT, RIGHT],
        '╭' => &[DOWN, RIGHT],
        '╮' => &[DOWN, LEFT],
        '╰' => &[UP, RIGHT],
        '╯' => &[UP, LEFT],
        '├' => &[UP, DOWN, RIGHT],
        '┤' => &[UP, DOWN, LEFT],
        '┬' => &[DOWN, LEFT, RIGHT],
        '┴' => &[UP, LEFT, RIGHT],
        '┼' => &[UP, DOWN, LEFT, RIGHT],
        _ => &[],
    }
}

fn moved((x, y): Point, step: Step) -> Point {
    (x.wrapping_add_signed(step.0), y.wrapping_add_signed(step.1))
}

fn opposite(step: Step) -> Step {
    (-step.0, -step.1)
}

fn owners(diagram: &Diagram) -> BTreeMap<Point, usize> {
    let mut owners = BTreeMap::new();
    for (node, slot) in diagram.slots.iter().enumerate() {
        for cell in cells(slot) {
            owners.insert(cell, node);
        }
    }
    owners
}

fn assert_nothing_collides(diagram: &Diagram, max_width: usize) {
    let owners = owners(diagram);
    let area: usize = diagram.slots.iter().map(|slot| slot.width * slot.height).sum();
    assert_eq!(owners.len(), area, "slots overlap");
    assert!(diagram.width <= max_width);
    for &(x, y) in owners.keys() {
        assert!(x < diagram.gutter(y) && diagram.gutter(y) <= diagram.width);
    }
    for (point, glyph) in glyphs(diagram, 0, |_| 0) {
        if let Some(slot) = owners.get(&point).map(|&node| diagram.slots[node]) {
            assert_eq!((glyph, point.1), ('┬', slot.y + 3), "an edge touches a slot");
        }
    }
}

/// Each edge, drawn alone, is one unbranched line from its prerequisite to its dependant.
fn assert_edges_connect(diagram: &Diagram, graph: &[Edge]) {
    let owners = owners(diagram);
    for (edge, &(from, to)) in graph.iter().enumerate() {
        let mut path = glyphs(diagram, 1, |other| u8::from(other == edge));
        let start = path.keys().copied().find(|point| owners.contains_key(point));
        let mut point = start.unwrap_or((diagram.slots[from].x, diagram.slots[from].y));
        assert_eq!(owners[&point], from);
        if from == to {
            assert_eq!(path, BTreeMap::from([(moved(point, RIGHT), '↺')]));
            continue;
        }
        path.remove(&point);
        let leaves_sideways = path.contains_key(&moved(point, RIGHT));
        let mut step = if leaves_sideways { RIGHT } else { DOWN };
        point = moved(point, step);
        while let Some(glyph) = path.remove(&point) {
            step = match *arms(glyph) {
                [a, b] if a == opposite(step) => b,
                [a, b] if b == opposite(step) => a,
                _ => panic!("edge {edge} breaks at {point:?}"),
            };
            point = moved(point, step);
        }
        assert_eq!((owners.get(&point), path.len()), (Some(&to), 0), "edge {edge}");
    }
}

/// The edges that a reader finds by following the plain picture up from each node.
fn read_edges(diagram: &Diagram) -> BTreeSet<Edge> {
    let glyphs = glyphs(diagram, 0, |_| 0);
    let owners = owners(diagram);
    let mut found = BTreeSet::new();
    for (node, slot) in diagram.slots.iter().enumerate() {
        let is_marker = slot.height == 1;
        let mut walks = Vec::new();
        for point in cells(slot).take(slot.width) {
            for step in [LEFT, RIGHT, UP] {
                let next = moved(point, step);
                let is_line = glyphs.get(&next).is_some_and(|&glyph| arms(glyph).contains(&opposite(step)));
                let is_chain = is_marker && step == UP && walks.is_empty();
                if is_line || (is_chain && owners.contains_key(&next)) {
                    walks.push((next, step));
                }
            }
        }
        while let Some((point, step)) = walks.pop() {
            if let Some(&prerequisite) = owners.get(&point) {
                found.insert((prerequisite, node));
                continue;
            }
            let glyph = glyphs[&point];
            let goes_straight = glyph == '│' || (is_marker && step == UP);
            let onward = if goes_straight { &[step] } else { arms(glyph) };
            for &next in onward {
                if next != DOWN && next != opposite(step) {
                    walks.push((moved(point, next), next));
                }
            }
        }
    }
    found
}

fn any_graph(max_nodes: usize) -> impl Strategy<Value = (usize, Vec<Edge>)> {
    (1..max_nodes).prop_flat_map(|nodes| {
        let edges = prop::collection::vec((0..nodes, 0..nodes), 0..2 * nodes);
        edges.prop_map(move |edges| (nodes, BTreeSet::from_iter(edges).into_iter().collect()))
    })
}

fn acyclic_graph(max_nodes: usize) -> impl Strategy<Value = (usize, Vec<Edge>)> {
    any_graph(max_nodes).prop_map(|(nodes, edges)| {
        let downward = edges.into_iter().map(|(a, b)| (a.min(b), a.max(b)));
        let edges: BTreeSet<Edge> = downward.filter(|(a, b)| a != b).collect();
        (nodes, edges.into_iter().collect())
    })
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn lanes_draw_any_graph_at_any_width((nodes, graph) in any_graph(30), width in 0..30usize) {
        let diagram = lanes(nodes, &graph, width);
        assert_nothing_collides(&diagram, width.max(1));
        let rows: BTreeSet<usize> = diagram.slots.iter().map(|slot| slot.y).collect();
        prop_assert_eq!(rows.len(), nodes);
        if width >= 6 {
            assert_edges_connect(&diagram, &graph);
        }
    }

    #[test]
    fn lanes_read_as_exactly_their_edges((nodes, graph) in acyclic_graph(30)) {
        let mut read = read_edges(&lanes(nodes, &graph, usize::MAX));
        // The closing list of nodes without edges is not a chain.
        read.retain(|&(node, _)| graph.iter().any(|&(from, to)| node == from || node == to));
        prop_assert_eq!(read, BTreeSet::from_iter(graph));
    }

    #[test]
    fn layers_read_as_exactly_their_edges(
        (nodes, graph) in acyclic_graph(16),
        width in prop_oneof![0..200usize, Just(usize::MAX)],
    ) {
        if let Some(diagram) = layers(nodes, &graph, width) {
            assert_nothing_collides(&diagram, width);
            assert_edges_connect(&diagram, &graph);
            prop_assert!(diagram.slots.iter().all(|slot| (22..=36).contains(&slot.width)));
            prop_assert_eq!(read_edges(&diagram), BTreeSet::from_iter(graph));
        }
    }
}
