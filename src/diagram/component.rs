//! Splits a graph into connected components and sets aside the edges that close cycles.

use petgraph::unionfind::UnionFind;

/// (prerequisite, dependant), as node positions. The prerequisite is drawn above.
/// A list of edges may hold cycles and self-loops, but no duplicates.
pub type Edge = (usize, usize);

/// An edge between two nodes of a component.
#[derive(Clone, Copy)]
pub struct Link {
    /// Position in the caller's list of edges.
    pub edge: usize,
    pub from: usize,
    pub to: usize,
}

/// A connected graph with at least one edge. Its nodes are numbered from 0 in the caller's order.
pub struct Component {
    /// The caller's position for each node.
    pub positions: Vec<usize>,
    /// These hold no cycle, and alone make up `prerequisites` and `dependants`.
    pub links: Vec<Link>,
    /// Each closes a cycle. Self-loops are among them.
    pub back_links: Vec<Link>,
    pub prerequisites: Vec<Vec<usize>>,
    pub dependants: Vec<Vec<usize>>,
    /// Every node, after its prerequisites.
    pub sorted: Vec<usize>,
}

/// What belongs together, before it is sorted.
#[derive(Clone, Default)]
struct Group {
    positions: Vec<usize>,
    links: Vec<Link>,
}

/// The components in order of their lowest position, and the nodes that have no edges.
pub fn split(nodes: usize, edges: &[Edge]) -> (Vec<Component>, Vec<usize>) {
    let mut connected = UnionFind::new(nodes);
    for &(from, to) in edges {
        connected.union(from, to);
    }
    let leaders: Vec<usize> = connected.into_labeling();

    let mut groups = vec![Group::default(); nodes];
    // By position: the node's number within its group.
    let mut numbers = Vec::with_capacity(nodes);
    for position in 0..nodes {
        let positions = &mut groups[leaders[position]].positions;
        numbers.push(positions.len());
        positions.push(position);
    }
    for (edge, &(from, to)) in edges.iter().enumerate() {
        groups[leaders[from]].links.push(Link { edge, from: numbers[from], to: numbers[to] });
    }

    groups.sort_by_key(|group| group.positions.first().copied());
    let mut components = Vec::new();
    let mut loose = Vec::new();
    for Group { positions, links } in groups {
        if links.is_empty() {
            loose.extend(positions);
        } else {
            components.push(Component::new(positions, links));
        }
    }
    (components, loose)
}

impl Component {
    fn new(positions: Vec<usize>, links: Vec<Link>) -> Self {
        let nodes = positions.len();
        let mut prerequisites = vec![Vec::new(); nodes];
        let mut dependants = vec![Vec::new(); nodes];
        for link in &links {
            prerequisites[link.to].push(link.from);
            dependants[link.from].push(link.to);
        }

        // Starting at the roots breaks each cycle where it is entered.
        let roots = (0..nodes).filter(|&node| prerequisites[node].is_empty());
        let mut sorted = post_order(&dependants, roots.chain(0..nodes));
        sorted.reverse();
        let rank = inverse(&sorted);
        for node in 0..nodes {
            prerequisites[node].retain(|&other| rank[other] < rank[node]);
            dependants[node].retain(|&other| rank[other] > rank[node]);
        }
        let (links, back_links) = links.into_iter().partition(|link| rank[link.from] < rank[link.to]);
        Self { positions, links, back_links, prerequisites, dependants, sorted }
    }

    pub fn node_count(&self) -> usize {
        self.positions.len()
    }

    /// For each node, the edges in the longest chain that leads to it.
    pub fn depths(&self) -> Vec<usize> {
        longest_chains(&self.prerequisites, self.sorted.iter())
    }

    /// For each node, the edges in the longest chain that starts at it.
    pub fn heights(&self) -> Vec<usize> {
        longest_chains(&self.dependants, self.sorted.iter().rev())
    }
}

fn longest_chains<'a>(next: &[Vec<usize>], order: impl Iterator<Item = &'a usize>) -> Vec<usize> {
    let mut lengths = vec![0; next.len()];
    for &node in order {
        let chains = next[node].iter().map(|&other| lengths[other] + 1);
        lengths[node] = chains.max().unwrap_or(0);
    }
    lengths
}

/// The nodes in the order that a depth-first search from `starts` leaves them.
pub fn post_order(next: &[Vec<usize>], starts: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut seen = vec![false; next.len()];
    let mut order = Vec::with_capacity(next.len());
    let mut path = Vec::new();
    for start in starts {
        if !seen[start] {
            seen[start] = true;
            path.push((start, next[start].iter()));
        }
        while let Some((node, untried)) = path.last_mut() {
            if let Some(&other) = untried.find(|&&other| !seen[other]) {
                seen[other] = true;
                path.push((other, next[other].iter()));
            } else {
                order.push(*node);
                path.pop();
            }
        }
    }
    order
}

/// Where each node comes in `order`.
pub fn inverse(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    for (place, &node) in order.iter().enumerate() {
        places[node] = place;
    }
    places
}
