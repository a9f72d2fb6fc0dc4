//! Routes the edges through the rows between two layers.

use crate::diagram::layers::columns::Columns;
use crate::diagram::layers::stack::Stack;
use crate::diagram::route::Point;

/// Columns between the arrowheads on one box, where there is room.
const ARROW_SPACING: usize = 4;

pub struct Channel {
    buses: Vec<Bus>,
}

/// A horizontal run. Every source leads to every target, so sharing it implies no false edge.
struct Bus {
    sources: Vec<Pin>,
    targets: Vec<Pin>,
    /// Its row in the channel. A bus that drops straight down needs none.
    track: Option<usize>,
}

#[derive(Clone, Copy)]
struct Pin {
    item: usize,
    x: usize,
}

impl Channel {
    /// The channel under `layer`, or `None` if its edges cannot be kept apart.
    pub fn below(layer: usize, stack: &Stack, columns: &Columns) -> Option<Self> {
        let mut channel = Self { buses: Vec::new() };
        for &item in &stack.layers[layer] {
            let x = exit_column(item, &stack.layers[layer + 1], stack, columns);
            channel.add_source(Pin { item, x }, &stack.below[item], columns);
        }
        for &item in &stack.layers[layer + 1] {
            if stack.is_box(item) {
                channel.place_arrows(item, columns)?;
            }
        }
        channel.assign_tracks()?;
        Some(channel)
    }

    /// The tracks and the row of arrowheads.
    pub fn height(&self) -> usize {
        let tracks = self.buses.iter().filter_map(|bus| bus.track);
        tracks.max().map_or(0, |last| last + 1) + 1
    }

    /// Where the edge from `source` to `target` meets its track and where it leaves it.
    pub fn turns(&self, source: usize, target: usize, top: usize) -> Option<[Point; 2]> {
        let column = |pins: &[Pin], item| pins.iter().find(|pin| pin.item == item).map(|pin| pin.x);
        self.buses.iter().find_map(|bus| {
            let y = top + bus.track.unwrap_or(0);
            Some([(column(&bus.sources, source)?, y), (column(&bus.targets, target)?, y)])
        })
    }

    fn add_source(&mut self, source: Pin, below: &[usize], columns: &Columns) {
        let pin = |item| Pin { item, x: columns.centre(item) };
        let same_targets =
            |bus: &&mut Bus| bus.targets.len() == below.len() && below.iter().all(|&other| bus.serves(other));
        if let Some(bus) = self.buses.iter_mut().find(same_targets) {
            bus.sources.push(source);
        } else if !below.is_empty() {
            self.buses.push(Bus {
                sources: vec![source],
                targets: below.iter().copied().map(pin).collect(),
                track: None,
            });
        }
    }

    /// Gives each bus that enters a box its own column: straight under a source where it can,
    /// and otherwise in the order that the buses arrive from.
    fn place_arrows(&mut self, node: usize, columns: &Columns) -> Option<()> {
        let (face, centre) = (columns.face(node), columns.centre(node));
        let sources = self.buses.iter().flat_map(|bus| &bus.sources);
        let descending: Vec<usize> = sources.map(|pin| pin.x).collect();
        let mut entering: Vec<_> = (self.buses.iter_mut().filter(|bus| bus.serves(node))).collect();
        entering.sort_by_key(|bus| bus.nearest_source(centre));
        let mut arrows: Vec<Option<usize>> =
            (entering.iter()).map(|bus| bus.nearest_source(centre).filter(|x| face.contains(x))).collect();

        let spread = ARROW_SPACING * (arrows.len().saturating_sub(1));
        for (index, bus) in entering.into_iter().enumerate() {
            let ideal = (centre + ARROW_SPACING * index).saturating_sub(spread / 2);
            let taken = || (arrows.iter().enumerate()).filter_map(|(i, x)| Some((i, (*x)?)));
            let cost = |&x: &usize| {
                let crossed = taken().filter(|&(i, other)| (i < index) != (other < x));
                let touches = descending.iter().any(|other| other.abs_diff(x) == 1);
                (crossed.count(), touches, x.abs_diff(ideal))
            };
            let free =
                face.clone().filter(|x| !descending.contains(x) && taken().all(|(_, other)| other.abs_diff(*x) > 1));
            let x = arrows[index].or_else(|| free.min_by_key(cost))?;
            arrows[index] = Some(x);
            bus.targets.iter_mut().find(|pin| pin.item == node)?.x = x;
        }
        Some(())
    }

    /// Takes the buses from the top, each time the one that gains most by being above the rest.
    fn assign_tracks(&mut self) -> Option<()> {
        let buses = &mut self.buses;
        let mut waiting: Vec<usize> = (0..buses.len()).filter(|&i| buses[i].bends()).collect();
        while !waiting.is_empty() {
            let others = |i: usize| waiting.iter().filter(move |&&j| j != i).map(|&j| &buses[j]);
            let regret = |&i: &usize| -> usize {
                let bus = &buses[i];
                others(i).map(|other| bus.crossings_above(other).saturating_sub(other.crossings_above(bus))).sum()
            };
            let next = (waiting.iter().copied())
                .filter(|&i| !others(i).any(|other| other.must_be_above(&buses[i])))
                .min_by_key(regret)?;
            let overlapping = buses.iter().filter(|bus| bus.overlaps(&buses[next]));
            let lowest = overlapping.filter_map(|bus| bus.track).max();
            buses[next].track = Some(lowest.map_or(0, |track| track + 1));
            waiting.retain(|&i| i != next);
        }
        Some(())
    }
}

/// Where edges leave `item`: its centre, unless a box can save a bend to its own wire or has to
/// dodge the column of another's.
fn exit_column(item: usize, next_layer: &[usize], stack: &Stack, columns: &Columns) -> usize {
    let centre = columns.centre(item);
    if !stack.is_box(item) {
        return centre;
    }
    let (face, below) = (columns.face(item), &stack.below[item]);
    if let [only] = below[..]
        && !stack.is_box(only)
        && face.contains(&columns.centre(only))
    {
        return columns.centre(only);
    }
    let is_taken = |x: usize| {
        (next_layer.iter())
            .filter(|&&other| !stack.is_box(other) && !below.contains(&other))
            .any(|&wire| columns.centre(wire).abs_diff(x) <= 1)
    };
    let free = face.filter(|&x| !is_taken(x));
    free.min_by_key(|x| x.abs_diff(centre)).unwrap_or(centre)
}

impl Bus {
    fn serves(&self, item: usize) -> bool {
        self.targets.iter().any(|pin| pin.item == item)
    }

    fn nearest_source(&self, x: usize) -> Option<usize> {
        let columns = self.sources.iter().map(|pin| pin.x);
        columns.min_by_key(|source| source.abs_diff(x))
    }

    /// Its first and last column.
    fn span(&self) -> (usize, usize) {
        let pins = self.sources.iter().chain(&self.targets);
        pins.fold((usize::MAX, 0), |(first, last), pin| (first.min(pin.x), last.max(pin.x)))
    }

    fn bends(&self) -> bool {
        let (first, last) = self.span();
        first < last
    }

    /// Runs that would only touch count too, since they would look joined.
    fn overlaps(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.span(), other.span());
        ours.0 <= theirs.1 + 1 && theirs.0 <= ours.1 + 1
    }

    /// A line coming down a column has to turn off before another takes that column.
    fn must_be_above(&self, other: &Self) -> bool {
        (self.sources.iter()).any(|source| other.targets.iter().any(|pin| pin.x == source.x))
    }

    fn crossings_above(&self, other: &Self) -> usize {
        other.pins_within(&self.targets) + self.pins_within(&other.sources)
    }

    fn pins_within(&self, pins: &[Pin]) -> usize {
        let (first, last) = self.span();
        pins.iter().filter(|pin| (first..=last).contains(&pin.x)).count()
    }
}
