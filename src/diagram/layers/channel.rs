//! Routes the edges through the rows between two layers.

use std::ops::RangeInclusive;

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
        let last_track = self.buses.iter().filter_map(|bus| bus.track).max();
        let tracks = last_track.map_or(0, |last| last + 1);
        tracks + 1
    }

    /// Where the edge from `source` to `target` meets its track and where it leaves it.
    pub fn turns(&self, source: usize, target: usize, top: usize) -> Option<[Point; 2]> {
        let column = |pins: &[Pin], item| pins.iter().find(|pin| pin.item == item).map(|pin| pin.x);
        for bus in &self.buses {
            if let Some(source_x) = column(&bus.sources, source)
                && let Some(target_x) = column(&bus.targets, target)
            {
                let y = top + bus.track.unwrap_or(0);
                return Some([(source_x, y), (target_x, y)]);
            }
        }
        None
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
    /// and otherwise in the order that the buses arrive from. `None` if the box has no room for them.
    fn place_arrows(&mut self, node: usize, columns: &Columns) -> Option<()> {
        let face = columns.face(node);
        let centre = columns.centre(node);
        let sources = self.buses.iter().flat_map(|bus| &bus.sources);
        let descending: Vec<usize> = sources.map(|pin| pin.x).collect();
        let mut entering: Vec<_> = self.buses.iter_mut().filter(|bus| bus.serves(node)).collect();
        entering.sort_by_key(|bus| bus.nearest_source(centre));
        // By entering bus: its column, once it has one.
        let mut arrows = Vec::with_capacity(entering.len());
        for bus in &entering {
            arrows.push(bus.nearest_source(centre).filter(|x| face.contains(x)));
        }

        let spread = ARROW_SPACING * arrows.len().saturating_sub(1);
        for (index, bus) in entering.into_iter().enumerate() {
            let ideal = (centre + ARROW_SPACING * index).saturating_sub(spread / 2);
            let x = match arrows[index] {
                Some(x) => x,
                None => best_arrow_column(face.clone(), ideal, &arrows, index, &descending)?,
            };
            arrows[index] = Some(x);
            bus.targets.iter_mut().find(|pin| pin.item == node)?.x = x;
        }
        Some(())
    }

    /// Takes the buses from the top, each time the one that gains most by being above the rest.
    /// `None` if some have to be above each other in a circle.
    fn assign_tracks(&mut self) -> Option<()> {
        let mut waiting: Vec<usize> = (0..self.buses.len()).filter(|&index| self.buses[index].bends()).collect();
        while !waiting.is_empty() {
            let next = self.topmost(&waiting)?;
            let mut track = 0;
            for bus in &self.buses {
                if let Some(taken) = bus.track
                    && bus.overlaps(&self.buses[next])
                {
                    track = track.max(taken + 1);
                }
            }
            self.buses[next].track = Some(track);
            waiting.retain(|&index| index != next);
        }
        Some(())
    }

    /// Among the waiting buses that may go above all the others, the one that adds the fewest crossings there.
    fn topmost(&self, waiting: &[usize]) -> Option<usize> {
        let others =
            |index: usize| waiting.iter().filter(move |&&other| other != index).map(|&other| &self.buses[other]);
        let may_be_on_top = |index: usize| !others(index).any(|other| other.must_be_above(&self.buses[index]));
        let added_crossings = |index: usize| {
            let bus = &self.buses[index];
            let mut added = 0;
            for other in others(index) {
                added += bus.crossings_above(other).saturating_sub(other.crossings_above(bus));
            }
            added
        };
        waiting.iter().copied().filter(|&index| may_be_on_top(index)).min_by_key(|&index| added_crossings(index))
    }
}

/// A free column of a box's face for the arrow at `index` of `arrows`. It crosses as few of the others as it can, then
/// keeps clear of the `descending` lines, and then is nearest to `ideal`.
fn best_arrow_column(
    face: RangeInclusive<usize>,
    ideal: usize,
    arrows: &[Option<usize>],
    index: usize,
    descending: &[usize],
) -> Option<usize> {
    let is_free = |x: usize| !descending.contains(&x) && arrows.iter().flatten().all(|other| other.abs_diff(x) > 1);
    let cost = |x: usize| {
        let crossed_before = arrows[..index].iter().flatten().filter(|&&other| other >= x).count();
        let crossed_after = arrows[index + 1..].iter().flatten().filter(|&&other| other < x).count();
        let touches_line = descending.iter().any(|other| other.abs_diff(x) == 1);
        (crossed_before + crossed_after, touches_line, x.abs_diff(ideal))
    };
    face.filter(|&x| is_free(x)).min_by_key(|&x| cost(x))
}

/// Where edges leave `item`: its centre, unless a box can save a bend to its own wire or has to
/// dodge the column of another's.
fn exit_column(item: usize, next_layer: &[usize], stack: &Stack, columns: &Columns) -> usize {
    let centre = columns.centre(item);
    if !stack.is_box(item) {
        return centre;
    }
    let face = columns.face(item);
    let below = &stack.below[item];
    if let [only] = below[..]
        && !stack.is_box(only)
        && face.contains(&columns.centre(only))
    {
        return columns.centre(only);
    }
    let is_others_wire = |other: usize| !stack.is_box(other) && !below.contains(&other);
    let is_taken =
        |x: usize| next_layer.iter().any(|&other| is_others_wire(other) && columns.centre(other).abs_diff(x) <= 1);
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
        let mut first = usize::MAX;
        let mut last = 0;
        for pin in self.sources.iter().chain(&self.targets) {
            first = first.min(pin.x);
            last = last.max(pin.x);
        }
        (first, last)
    }

    fn bends(&self) -> bool {
        let (first, last) = self.span();
        first < last
    }

    /// Runs that would only touch count too, since they would look joined.
    fn overlaps(&self, other: &Self) -> bool {
        let (first, last) = self.span();
        let (other_first, other_last) = other.span();
        first <= other_last + 1 && other_first <= last + 1
    }

    /// A line coming down a column has to turn off before another takes that column.
    fn must_be_above(&self, other: &Self) -> bool {
        self.sources.iter().any(|source| other.targets.iter().any(|pin| pin.x == source.x))
    }

    fn crossings_above(&self, other: &Self) -> usize {
        other.pins_within(&self.targets) + self.pins_within(&other.sources)
    }

    fn pins_within(&self, pins: &[Pin]) -> usize {
        let (first, last) = self.span();
        pins.iter().filter(|pin| (first..=last).contains(&pin.x)).count()
    }
}
