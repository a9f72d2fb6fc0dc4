//! Edges as polylines. Cells are worked out a row at a time, so a long edge costs no more to
//! store than a short one.

use crate::diagram::cell::{DOWN, Ink, LEFT, Line, RIGHT, UP};

/// (x, y)
pub type Point = (usize, usize);

#[derive(Clone, Debug)]
pub struct Route {
    /// Position in the caller's list of edges.
    pub edge: usize,
    pub line: Line,
    /// Each is level with or plumb to the one before. The ends lie in nodes and are not drawn.
    points: Vec<Point>,
    marks: Vec<(Point, char)>,
}

impl Route {
    pub fn new(edge: usize, line: Line, mut points: Vec<Point>) -> Self {
        points.dedup();
        Self { edge, line, points, marks: Vec::new() }
    }

    pub fn marked(mut self, point: Point, mark: char) -> Self {
        self.marks.push((point, mark));
        self
    }

    pub fn shifted(mut self, right: usize, down: usize) -> Self {
        let marks = self.marks.iter_mut().map(|(point, _)| point);
        for (x, y) in self.points.iter_mut().chain(marks) {
            *x += right;
            *y += down;
        }
        self
    }

    /// Calls `draw` with the column and ink of each cell that the route has in row `y`.
    pub fn trace(&self, y: usize, mut draw: impl FnMut(usize, Ink)) {
        for &[(x0, y0), (x1, y1)] in self.points.array_windows() {
            if y0.min(y1) < y && y < y0.max(y1) {
                draw(x0, Ink::Arms(UP | DOWN));
            } else if y0 == y && y1 == y {
                for x in x0.min(x1) + 1..x0.max(x1) {
                    draw(x, Ink::Arms(LEFT | RIGHT));
                }
            }
        }
        for &[before, point, after] in self.points.array_windows() {
            let (x, row) = point;
            if row == y {
                draw(x, Ink::Arms(arm(point, before) | arm(point, after)));
            }
        }
        for &((x, row), mark) in &self.marks {
            if row == y {
                draw(x, Ink::Mark(mark));
            }
        }
    }

    pub fn first_and_last_row(&self) -> (usize, usize) {
        let mut first = usize::MAX;
        let mut last = 0;
        for &(_, y) in &self.points {
            first = first.min(y);
            last = last.max(y);
        }
        (first, last)
    }
}

/// The side of the first cell that faces the second.
fn arm((x, y): Point, (to_x, to_y): Point) -> u8 {
    if to_y < y {
        UP
    } else if to_y > y {
        DOWN
    } else if to_x < x {
        LEFT
    } else {
        RIGHT
    }
}

/// Routes indexed by row, so that drawing a row does not visit every edge of the graph.
#[derive(Clone, Debug)]
pub struct Routes {
    routes: Vec<Route>,
    /// A segment tree: row `y` is leaf `height + y`, and each entry lists the routes that span
    /// all the rows beneath it.
    tree: Vec<Vec<usize>>,
}

impl Routes {
    pub fn new(routes: Vec<Route>, height: usize) -> Self {
        let mut tree = vec![Vec::new(); 2 * height];
        for (index, route) in routes.iter().enumerate() {
            let (first, last) = route.first_and_last_row();
            let mut start = height + first;
            let mut end = height + last + 1;
            while start < end {
                if start % 2 == 1 {
                    tree[start].push(index);
                }
                if end % 2 == 1 {
                    tree[end - 1].push(index);
                }
                start = start.div_ceil(2);
                end /= 2;
            }
        }
        Self { routes, tree }
    }

    /// Calls `visit` with each route that spans row `y`.
    pub fn visit_row(&self, y: usize, mut visit: impl FnMut(&Route)) {
        let height = self.tree.len() / 2;
        if y >= height {
            return;
        }
        let mut entry = height + y;
        while entry > 0 {
            for &index in &self.tree[entry] {
                visit(&self.routes[index]);
            }
            entry /= 2;
        }
    }
}
