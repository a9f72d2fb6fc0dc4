//! Orders each layer so that few edges cross.

use crate::diagram::layers::stack::Stack;

const SWEEPS: usize = 12;

/// Sweeps down and up, sorting by the mean place of neighbours, and keeps the best order seen.
pub fn untangle(stack: &mut Stack) {
    let mut order = Order::new(stack);
    let mut best = (order.crossings(), order.layers.clone());
    for sweep in 0..SWEEPS {
        if best.0 == 0 {
            break;
        }
        order.sort(sweep % 2 == 0);
        // Swapping on a tie now and then gets out of orders that no single swap improves.
        order.swap_neighbours(sweep % 4 >= 2);
        while order.swap_neighbours(false) {}
        let crossings = order.crossings();
        if crossings < best.0 {
            best = (crossings, order.layers.clone());
        }
    }
    stack.layers = best.1;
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
        (0..stack.layers.len()).for_each(|layer| order.renumber(layer));
        order
    }

    fn renumber(&mut self, layer: usize) {
        for (place, &item) in self.layers[layer].iter().enumerate() {
            self.place[item] = place;
        }
    }

    fn sort(&mut self, downwards: bool) {
        let count = self.layers.len();
        for step in 1..count {
            let (layer, neighbours) = match downwards {
                true => (step, &self.stack.above),
                false => (count - 1 - step, &self.stack.below),
            };
            let pull = |item: usize| match neighbours[item].as_slice() {
                [] => self.place[item] as f64,
                others => {
                    let sum: usize = others.iter().map(|&other| self.place[other]).sum();
                    sum as f64 / others.len() as f64
                }
            };
            self.layers[layer].sort_by(|&a, &b| pull(a).total_cmp(&pull(b)));
            self.renumber(layer);
        }
    }

    /// Returns whether any crossing went away.
    fn swap_neighbours(&mut self, on_tie: bool) -> bool {
        let mut improved = false;
        for layer in 0..self.layers.len() {
            for place in 1..self.layers[layer].len() {
                let (a, b) = (self.layers[layer][place - 1], self.layers[layer][place]);
                let cost = |left, right| {
                    self.crossings_of(&self.stack.above, left, right)
                        + self.crossings_of(&self.stack.below, left, right)
                };
                let (kept, swapped) = (cost(a, b), cost(b, a));
                if swapped < kept || (on_tie && swapped == kept) {
                    improved |= swapped < kept;
                    self.layers[layer].swap(place - 1, place);
                    self.place.swap(a, b);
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

    fn crossings_of(&self, neighbours: &[Vec<usize>], left: usize, right: usize) -> usize {
        let crossed_by = |&a: &usize| {
            let others = neighbours[right].iter();
            others.filter(|&&b| self.place[b] < self.place[a]).count()
        };
        neighbours[left].iter().map(crossed_by).sum()
    }
}
