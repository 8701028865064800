//! The fewest tilts from every placement of two marbles on one layout, found in one search.
//!
//! What the tilts of an axis do depends only on the runs of floor that the marbles are in, and on
//! their order if they share one. Such a pair of runs is a node with two successors, and a search
//! backwards from the nodes that win reaches them all. This only guides the hunt: the solver
//! scores every board that is reported.

use crate::canvas::Canvas;
use tiltbench::marble::Cell;

/// Up to this many cells, 16 bits number the edges.
pub const MAX_CELLS: usize = 16 * 16;
const NONE: u16 = u16::MAX;

#[derive(Clone, Copy)]
struct Run {
    /// Its first and last cell, or `NONE` where it runs into the hole.
    ends: [u16; 2],
}

#[derive(Default)]
pub struct Starts {
    floor: Vec<u16>,
    run_of: [Vec<u16>; 2],
    runs: [Vec<Run>; 2],
    /// Lists of the edges into each node. Edge `2n + side` leaves node `n`.
    first_edge: Vec<u16>,
    next_edge: Vec<u16>,
    tilts: Vec<u16>,
    queue: Vec<u16>,
}

/// The hardest placement.
#[derive(Clone, Copy)]
pub struct Start {
    pub tilts: u16,
    pub red: usize,
    pub blue: usize,
}

impl Starts {
    /// `None` if no placement has a way. The layout's own marbles count as floor.
    pub fn hardest(&mut self, layout: &Canvas<Cell>) -> Option<Start> {
        self.find_runs(layout);
        self.link([layout.cols as u16, 1]);
        self.search_backwards();

        // A placement takes as long as the quicker of its two nodes, so go through the nodes from
        // the slowest down, until none can beat the best placement.
        let mut best = Start { tilts: 0, red: 0, blue: 0 };
        for &node in self.queue.iter().rev() {
            let tilts = self.tilts[usize::from(node)];
            if tilts <= best.tilts {
                break;
            }
            let (axis, red_run, blue_run) = self.parts(node);
            let floor = &self.floor;
            let run_of = &self.run_of[axis];
            let cells =
                |run| floor.iter().copied().filter(move |&cell| run_of[usize::from(cell)] == run);
            for (red, blue) in
                cells(red_run).flat_map(|red| cells(blue_run).map(move |blue| (red, blue)))
            {
                let across = self.tilts[self.node(1 - axis, red, blue)];
                if red != blue && self.node(axis, red, blue) == usize::from(node) && across >= tilts
                {
                    best = Start { tilts, red: red.into(), blue: blue.into() };
                }
            }
        }
        Some(best).filter(|best| best.tilts > 0)
    }

    fn find_runs(&mut self, layout: &Canvas<Cell>) {
        let cells = &layout.cells;
        let open = |cell: usize| cells[cell] != Cell::Wall && cells[cell] != Cell::Hole;
        self.floor.clear();
        self.floor.extend((0..cells.len() as u16).filter(|&cell| open(cell.into())));
        for (axis, step) in [layout.cols, 1].into_iter().enumerate() {
            let run_of = &mut self.run_of[axis];
            let runs = &mut self.runs[axis];
            run_of.resize(cells.len(), 0);
            runs.clear();
            for cell in self.floor.iter().map(|&cell| usize::from(cell)) {
                let end =
                    |beyond: usize| if cells[beyond] == Cell::Hole { NONE } else { cell as u16 };
                if open(cell - step) {
                    run_of[cell] = run_of[cell - step];
                } else {
                    run_of[cell] = runs.len() as u16;
                    runs.push(Run { ends: [end(cell - step), 0] });
                }
                runs[usize::from(run_of[cell])].ends[1] = end(cell + step);
            }
        }
    }

    /// The nodes for each red run: one for each blue run, and one for its own with blue first.
    fn row(&self, axis: usize) -> usize {
        self.runs[axis].len() + 1
    }

    fn first_node(&self, axis: usize) -> usize {
        axis * self.runs[0].len() * self.row(0)
    }

    #[inline]
    fn node(&self, axis: usize, red: u16, blue: u16) -> usize {
        let [red_run, blue_run] =
            [red, blue].map(|cell| usize::from(self.run_of[axis][usize::from(cell)]));
        let column =
            if red_run == blue_run && blue < red { self.runs[axis].len() } else { blue_run };
        self.first_node(axis) + red_run * self.row(axis) + column
    }

    fn parts(&self, node: u16) -> (usize, u16, u16) {
        let axis = usize::from(usize::from(node) >= self.first_node(1));
        let at = usize::from(node) - self.first_node(axis);
        let (red, blue) = (at / self.row(axis), at % self.row(axis));
        (axis, red as u16, if blue == self.runs[axis].len() { red } else { blue } as u16)
    }

    /// Builds the lists of edges, and queues the nodes that win at once.
    fn link(&mut self, steps: [u16; 2]) {
        let nodes = self.first_node(1) + self.runs[1].len() * self.row(1);
        for (list, length) in [
            (&mut self.first_edge, nodes),
            (&mut self.tilts, nodes),
            (&mut self.next_edge, 2 * nodes),
        ] {
            list.clear();
            list.resize(length, NONE);
        }
        self.queue.clear();
        for (axis, step) in steps.into_iter().enumerate() {
            let count = self.runs[axis].len();
            for (red_run, side) in (0..count).flat_map(|run| [(run, 0), (run, 1)]) {
                let Run { ends } = self.runs[axis][red_run];
                let red = ends[side];
                let first = self.first_node(axis) + red_run * (count + 1);
                for blue_run in (0..count).filter(|&run| run != red_run) {
                    let blue = self.runs[axis][blue_run].ends[side];
                    if blue != NONE && red != NONE {
                        self.add_edge(first + blue_run, side, self.node(1 - axis, red, blue));
                    } else if blue != NONE
                        && std::mem::replace(&mut self.tilts[first + blue_run], 1) == NONE
                    {
                        self.queue.push((first + blue_run) as u16);
                    }
                }
                let behind =
                    if side == 0 { red.wrapping_add(step) } else { red.wrapping_sub(step) };
                if red != NONE && self.floor.binary_search(&behind).is_ok() {
                    let (low, high) = (red.min(behind), red.max(behind));
                    self.add_edge(first + red_run, side, self.node(1 - axis, low, high));
                    self.add_edge(first + count, side, self.node(1 - axis, high, low));
                }
            }
        }
    }

    #[inline]
    fn add_edge(&mut self, from: usize, side: usize, to: usize) {
        let edge = 2 * from + side;
        self.next_edge[edge] = std::mem::replace(&mut self.first_edge[to], edge as u16);
    }

    fn search_backwards(&mut self) {
        let mut head = 0;
        while let Some(&node) = self.queue.get(head) {
            let tilts = self.tilts[usize::from(node)] + 1;
            let mut edge = self.first_edge[usize::from(node)];
            while edge != NONE {
                if self.tilts[usize::from(edge / 2)] == NONE {
                    self.tilts[usize::from(edge / 2)] = tilts;
                    self.queue.push(edge / 2);
                }
                edge = self.next_edge[usize::from(edge)];
            }
            head += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::canvas::Painted;
    use tiltbench::marble::{Board, Generator};
    use tiltbench::{Depth, Options, Random, Solver};

    #[test]
    fn the_hardest_start_is_the_solvers_hardest() {
        let solver = Solver::new(Options::new(Depth::Unlimited).threads(1));
        let mut starts = Starts::default();
        let mut session = solver.session();
        for seed in 0..300 {
            let random = &mut Random::new(seed, 0);
            let generator = Generator::new(
                3 + random.below(6),
                6 + random.below(4),
                [1, 1, 1 + random.below(2)],
            )
            .unwrap();
            let mut layout = generator.walls(0.3).unwrap().board(random).canvas();
            layout
                .cells
                .iter_mut()
                .filter(|cell| matches!(cell, Cell::Red | Cell::Blue))
                .for_each(|cell| *cell = Cell::Floor);
            let mut tilts = |red: usize, blue: usize| {
                let mut placed = layout.clone();
                placed.cells[red] = Cell::Red;
                placed.cells[blue] = Cell::Blue;
                session.solve(&Board::from_canvas(&placed)?).unwrap().answer
            };
            let floor = (0..layout.cells.len()).filter(|&cell| layout.cells[cell] == Cell::Floor);
            let pairs = floor.clone().flat_map(|red| floor.clone().map(move |blue| (red, blue)));
            let longest = pairs.filter_map(|(red, blue)| tilts(red, blue)).max();
            let found = starts.hardest(&layout);
            assert_eq!(found.map(|start| u64::from(start.tilts)), longest);
            assert_eq!(found.and_then(|start| tilts(start.red, start.blue)), longest);
        }
    }
}
