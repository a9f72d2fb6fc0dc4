//! Sorts a component's nodes into layers, with wires where edges skip one.

use crate::diagram::component::{Component, Link};

/// The items of every layer. An item is a node's box, numbered like the node, or a wire: the one
/// column in which all the edges of a node pass through a lower layer.
pub struct Stack {
    /// Top to bottom, each left to right.
    pub layers: Vec<Vec<usize>>,
    /// By item: its neighbours in the layer above.
    pub above: Vec<Vec<usize>>,
    /// By item: its neighbours in the layer below.
    pub below: Vec<Vec<usize>>,
    /// By node.
    pub layer_of: Vec<usize>,
    /// By node: its box, then its wires from the top down.
    trunks: Vec<Vec<usize>>,
}

impl Stack {
    pub fn new(component: &Component, layer_of: Vec<usize>) -> Self {
        let nodes = component.node_count();
        let mut stack = Self {
            layers: vec![Vec::new(); layer_of.iter().max().map_or(0, |last| last + 1)],
            above: vec![Vec::new(); nodes],
            below: vec![Vec::new(); nodes],
            layer_of,
            trunks: (0..nodes).map(|node| vec![node]).collect(),
        };
        for node in 0..nodes {
            stack.layers[stack.layer_of[node]].push(node);
        }
        for link in &component.links {
            let drop = stack.layer_of[link.to] - stack.layer_of[link.from];
            while stack.trunks[link.from].len() < drop {
                stack.extend_trunk(link.from);
            }
            stack.connect(stack.trunks[link.from][drop - 1], link.to);
        }
        stack
    }

    pub fn item_count(&self) -> usize {
        self.above.len()
    }

    pub fn is_box(&self, item: usize) -> bool {
        item < self.layer_of.len()
    }

    /// The items that `link` visits, one a layer.
    pub fn path(&self, link: &Link) -> Vec<usize> {
        let drop = self.layer_of[link.to] - self.layer_of[link.from];
        [&self.trunks[link.from][..drop], &[link.to]].concat()
    }

    fn extend_trunk(&mut self, node: usize) {
        let wire = self.item_count();
        let length = self.trunks[node].len();
        self.above.push(Vec::new());
        self.below.push(Vec::new());
        self.layers[self.layer_of[node] + length].push(wire);
        self.connect(self.trunks[node][length - 1], wire);
        self.trunks[node].push(wire);
    }

    fn connect(&mut self, upper: usize, lower: usize) {
        self.below[upper].push(lower);
        self.above[lower].push(upper);
    }
}

/// Ways to give each node a layer, the most readable first. All have the fewest layers possible.
pub fn layerings(component: &Component) -> [Vec<usize>; 3] {
    let earliest = component.depths();
    let last = earliest.iter().copied().max().unwrap_or(0);
    let latest = component.heights().iter().map(|height| last - height).collect();

    // Sinking a node with more edges out than in shortens more edges than it stretches.
    let mut tight = earliest.clone();
    for &node in component.sorted.iter().rev() {
        let dependants = &component.dependants[node];
        if dependants.len() > component.prerequisites[node].len()
            && let Some(nearest) = dependants.iter().map(|&other| tight[other]).min()
        {
            tight[node] = nearest - 1;
        }
    }
    [tight, earliest, latest]
}
