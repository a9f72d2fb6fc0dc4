//! Chooses the width of the boxes and the column of each item.

use std::ops::{Range, RangeInclusive};

use crate::diagram::layers::stack::Stack;

pub const MIN_BOX_WIDTH: usize = 22;
pub const MAX_BOX_WIDTH: usize = 36;
pub const BOX_GAP: usize = 2;
const WIRE_GAP: usize = 1;
/// Odd, so that the last sweep goes down and leaves dependants under their prerequisites.
const SWEEPS: usize = 7;
/// Boxes this close to lining up are made to, since a near miss looks like a mistake.
const SNAP_DISTANCE: usize = 4;
/// A wire weighs 1, so wires go round boxes without pushing them out of line.
const BOX_WEIGHT: f64 = 10_000.0;

pub struct Columns<'a> {
    stack: &'a Stack,
    box_width: usize,
    /// By item: its first column.
    pub left: Vec<usize>,
}

/// The widest that boxes can be if every layer is to fit in `max_width`.
fn box_width(stack: &Stack, max_width: usize) -> Option<usize> {
    let mut width = MAX_BOX_WIDTH;
    for layer in &stack.layers {
        let boxes = layer.iter().filter(|&&item| stack.is_box(item)).count();
        let wires = layer.len() - boxes;
        let gaps: usize = layer.array_windows().map(|&[left, right]| gap(stack, left, right)).sum();
        let room = max_width.checked_sub(wires + gaps)?;
        width = width.min(room.checked_div(boxes)?);
    }
    (width >= MIN_BOX_WIDTH).then_some(width)
}

/// A quick test that holds for any order of the layers, since no gap is under one column.
pub fn may_fit(stack: &Stack, max_width: usize) -> bool {
    for layer in &stack.layers {
        let items: usize = layer.iter().map(|&item| if stack.is_box(item) { MIN_BOX_WIDTH } else { 1 }).sum();
        let gaps = layer.len() - 1;
        if items + gaps > max_width {
            return false;
        }
    }
    true
}

fn gap(stack: &Stack, left: usize, right: usize) -> usize {
    if stack.is_box(left) && stack.is_box(right) { BOX_GAP } else { WIRE_GAP }
}

impl<'a> Columns<'a> {
    pub fn new(stack: &'a Stack, max_width: usize) -> Option<Self> {
        let mut columns = Self { stack, box_width: box_width(stack, max_width)?, left: vec![0; stack.item_count()] };
        // No layout is wider than all its items in a row; the cap keeps sums exact as floats.
        let room = max_width.min(stack.item_count() * (MAX_BOX_WIDTH + BOX_GAP));
        for layer in &stack.layers {
            let (packed, width) = columns.pack(layer);
            for (&item, left) in layer.iter().zip(packed) {
                columns.left[item] = left + (room - width) / 2;
            }
        }
        for sweep in 0..SWEEPS {
            if sweep % 2 == 0 {
                for layer in &stack.layers {
                    columns.settle(layer, &stack.above, room);
                }
            } else {
                for layer in stack.layers.iter().rev() {
                    columns.settle(layer, &stack.below, room);
                }
            }
        }
        let margin = columns.left.iter().copied().min().unwrap_or(0);
        for left in &mut columns.left {
            *left -= margin;
        }
        Some(columns)
    }

    pub fn width(&self, item: usize) -> usize {
        if self.stack.is_box(item) { self.box_width } else { 1 }
    }

    pub fn total_width(&self) -> usize {
        let ends = (0..self.left.len()).map(|item| self.left[item] + self.width(item));
        ends.max().unwrap_or(0)
    }

    pub fn centre(&self, item: usize) -> usize {
        self.left[item] + self.width(item) / 2
    }

    /// The columns where an edge may meet a box, clear of its corners.
    pub fn face(&self, node: usize) -> RangeInclusive<usize> {
        self.left[node] + 2..=self.left[node] + self.box_width - 3
    }

    /// Where `item` would like its centre. Boxes follow boxes and wires follow wires, which keeps
    /// both in straight lines.
    fn pull(&self, item: usize, neighbours: &[Vec<usize>]) -> f64 {
        let stack = self.stack;
        let is_alike = |other: usize| stack.is_box(other) == stack.is_box(item);
        let has_alike = stack.above[item].iter().chain(&stack.below[item]).any(|&other| is_alike(other));
        let followed = neighbours[item].iter().filter(|&&other| !has_alike || is_alike(other));
        let centres = followed.map(|&other| self.centre(other));
        if let Some(first) = centres.clone().min()
            && let Some(last) = centres.max()
        {
            (first + last) as f64 / 2.0
        } else {
            self.centre(item) as f64
        }
    }

    /// The first column of each item when the layer is as narrow as it can be, and that width.
    fn pack(&self, layer: &[usize]) -> (Vec<usize>, usize) {
        let mut lefts = Vec::with_capacity(layer.len());
        let mut end = 0;
        for (place, &item) in layer.iter().enumerate() {
            if place > 0 {
                end += gap(self.stack, layer[place - 1], item);
            }
            lefts.push(end);
            end += self.width(item);
        }
        (lefts, end)
    }

    /// Moves a layer's items as near to where `neighbours` pull them as their order and `room`
    /// allow. Items that would overlap form a cluster, which moves as one.
    fn settle(&mut self, layer: &[usize], neighbours: &[Vec<usize>], room: usize) {
        let (packed, width) = self.pack(layer);
        let mut clusters: Vec<Cluster> = Vec::new();
        for (place, &item) in layer.iter().enumerate() {
            let mut cluster = Cluster {
                places: place..place + 1,
                shift: self.pull(item, neighbours) - (packed[place] + self.width(item) / 2) as f64,
                weight: if self.stack.is_box(item) { BOX_WEIGHT } else { 1.0 },
            };
            while let Some(before) = clusters.pop_if(|before| before.shift > cluster.shift) {
                cluster = before.merged(cluster);
            }
            clusters.push(cluster);
        }

        let most_shift = room - width;
        let mut shift = 0;
        for cluster in clusters {
            // Rounding at a half would let a wire's slight pull tip boxes that sit between columns.
            let wanted = ((cluster.shift + 0.4) as usize).clamp(shift, most_shift);
            let near = shift.max(wanted.saturating_sub(SNAP_DISTANCE))..=most_shift.min(wanted + SNAP_DISTANCE);
            let mut snaps = Vec::with_capacity(cluster.places.len());
            for place in cluster.places.clone() {
                snaps.push(self.snap(layer[place], packed[place], neighbours, &near));
            }
            shift = snaps.iter().flatten().copied().min().unwrap_or(wanted);
            for (place, snap) in cluster.places.zip(snaps) {
                shift = shift.max(snap.unwrap_or(0));
                self.left[layer[place]] = packed[place] + shift;
            }
        }
    }

    /// The shift from `packed`, within `range`, that lines a box up with a neighbouring box.
    fn snap(
        &self,
        item: usize,
        packed: usize,
        neighbours: &[Vec<usize>],
        range: &RangeInclusive<usize>,
    ) -> Option<usize> {
        if !self.stack.is_box(item) {
            return None;
        }
        for &other in &neighbours[item] {
            if self.stack.is_box(other)
                && let Some(shift) = self.left[other].checked_sub(packed)
                && range.contains(&shift)
            {
                return Some(shift);
            }
        }
        None
    }
}

struct Cluster {
    places: Range<usize>,
    /// How far right of their tightest packing the items would like to be.
    shift: f64,
    weight: f64,
}

impl Cluster {
    fn merged(self, next: Self) -> Self {
        let weight = self.weight + next.weight;
        Self {
            places: self.places.start..next.places.end,
            shift: (self.shift * self.weight + next.shift * next.weight) / weight,
            weight,
        }
    }
}
