//! Orders each layer so that few edges cross.

use crate::diagram::layers::stack::Stack;

const SWEEPS: usize = 12;

#[derive(Clone, Copy)]
enum Direction {
    Down,
    Up,
}

/// What to do with two neighbours that have as many crossings either way round.
#[derive(Clone, Copy, PartialEq)]
enum Ties {
    Keep,
    Swap,
}

/// Sweeps down and up, sorting by the mean place of neighbours, and keeps the best order seen.
pub fn reduce_crossings(stack: &mut Stack) {
    let mut order = Order::new(stack);
    let mut fewest_crossings = order.crossings();
    let mut best_layers = order.layers.clone();
    for sweep in 0..SWEEPS {
        if fewest_crossings == 0 {
            break;
        }
        order.sort(if sweep % 2 == 0 { Direction::Down } else { Direction::Up });
        // Swapping on a tie now and then gets out of orders that no single swap improves.
        order.swap_neighbours(if sweep % 4 < 2 { Ties::Keep } else { Ties::Swap });
        while order.swap_neighbours(Ties::Keep) {}
        let crossings = order.crossings();
        if crossings < fewest_crossings {
            fewest_crossings = crossings;
            best_layers = order.layers.clone();
        }
    }
    stack.layers = best_layers;
}

struct Order<'a> {
    stack: &'a Stack,
    layers: Vec<Vec<usize>>,
    /// By item: where it comes in its layer.
    place: Vec<usize>,
}

impl<'a> Order<'a> {
    fn new(stack: &'a Stack) -> Self {
        let mut order = Self { stack, layers: stack.layers.clone(), place: vec![0; stack.item_count()] };
        for layer in 0..stack.layers.len() {
            order.renumber(layer);
        }
        order
    }

    fn renumber(&mut self, layer: usize) {
        for (place, &item) in self.layers[layer].iter().enumerate() {
            self.place[item] = place;
        }
    }

    fn sort(&mut self, direction: Direction) {
        let count = self.layers.len();
        for step in 1..count {
            let (layer, neighbours) = match direction {
                Direction::Down => (step, &self.stack.above),
                Direction::Up => (count - 1 - step, &self.stack.below),
            };
            let pull = |item: usize| match neighbours[item].as_slice() {
                [] => self.place[item] as f64,
                others => {
                    let sum: usize = others.iter().map(|&other| self.place[other]).sum();
                    sum as f64 / others.len() as f64
                }
            };
            self.layers[layer].sort_by(|&left, &right| pull(left).total_cmp(&pull(right)));
            self.renumber(layer);
        }
    }

    /// Returns whether any crossing went away.
    fn swap_neighbours(&mut self, ties: Ties) -> bool {
        let mut improved = false;
        for layer in 0..self.layers.len() {
            for place in 1..self.layers[layer].len() {
                let left = self.layers[layer][place - 1];
                let right = self.layers[layer][place];
                let kept = self.crossings_between(left, right);
                let swapped = self.crossings_between(right, left);
                if swapped < kept || (ties == Ties::Swap && swapped == kept) {
                    improved |= swapped < kept;
                    self.layers[layer].swap(place - 1, place);
                    self.place.swap(left, right);
                }
            }
        }
        improved
    }

    fn crossings(&self) -> usize {
        let mut total = 0;
        for layer in &self.layers {
            for (place, &right) in layer.iter().enumerate() {
                for &left in &layer[..place] {
                    total += self.crossings_of(&self.stack.below, left, right);
                }
            }
        }
        total
    }

    /// Those among the edges of two items, above and below, with the items in this order.
    fn crossings_between(&self, left: usize, right: usize) -> usize {
        self.crossings_of(&self.stack.above, left, right) + self.crossings_of(&self.stack.below, left, right)
    }

    fn crossings_of(&self, neighbours: &[Vec<usize>], left: usize, right: usize) -> usize {
        let mut crossings = 0;
        for &of_left in &neighbours[left] {
            crossings +=
                neighbours[right].iter().filter(|&&of_right| self.place[of_right] < self.place[of_left]).count();
        }
        crossings
    }
}
