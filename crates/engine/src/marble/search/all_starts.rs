//! The fewest tilts from every placement of two marbles on one layout, found in one search.
//!
//! What the tilts of an axis do depends only on the tracks that the marbles are in, and on
//! their order if they share one. Such a pair of tracks is a node with two successors, and a search
//! backwards from the nodes that win reaches them all. This only guides the hunt: the solver
//! scores every board that is reported.

use crate::marble::tracks::{DROP, Tracks};
use crate::marble::{HOLE, WALL};

/// Up to this many cells, 16 bits number the edges.
pub const MAX_CELLS: usize = 16 * 16;
const NONE: u16 = u16::MAX;

#[derive(Default)]
pub struct Starts {
    floor: Vec<u32>,
    tracks: [Tracks; 2],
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
    pub fn hardest(&mut self, cols: usize, cells: &[u8]) -> Option<Start> {
        self.trace(cols, cells);
        self.link();
        self.search_backwards();

        // A placement takes as long as the quicker of its two nodes, so go through the nodes from
        // the slowest down, until none can beat the best placement.
        let mut best = Start { tilts: 0, red: 0, blue: 0 };
        for &node in self.queue.iter().rev() {
            let tilts = self.tilts[usize::from(node)];
            if tilts <= best.tilts {
                break;
            }
            let (axis, red_track, blue_track) = self.parts(node);
            let floor = &self.floor;
            let track_of = &self.tracks[axis].of_cell;
            let cells =
                |track| floor.iter().copied().filter(move |&cell| track_of[cell as usize] == track);
            for (red, blue) in
                cells(red_track).flat_map(|red| cells(blue_track).map(move |blue| (red, blue)))
            {
                let across = self.tilts[self.node(1 - axis, red, blue)];
                if red != blue && self.node(axis, red, blue) == usize::from(node) && across >= tilts
                {
                    best = Start { tilts, red: red as usize, blue: blue as usize };
                }
            }
        }
        Some(best).filter(|best| best.tilts > 0)
    }

    fn trace(&mut self, cols: usize, cells: &[u8]) {
        let open = |cell: &u32| !matches!(cells[*cell as usize], WALL | HOLE);
        self.floor.clear();
        self.floor.extend((0..cells.len() as u32).filter(open));
        for (tracks, step) in self.tracks.iter_mut().zip([cols, 1]) {
            tracks.trace(cells.len(), |cell| cells[cell], step);
        }
    }

    /// The nodes for each red track: one for each blue track, and one for its own with blue first.
    fn row(&self, axis: usize) -> usize {
        self.tracks[axis].ends.len() + 1
    }

    fn first_node(&self, axis: usize) -> usize {
        axis * self.tracks[0].ends.len() * self.row(0)
    }

    #[inline]
    fn node(&self, axis: usize, red: u32, blue: u32) -> usize {
        let [red_track, blue_track] =
            [red, blue].map(|cell| self.tracks[axis].of_cell[cell as usize] as usize);
        let column = if red_track == blue_track && blue < red {
            self.tracks[axis].ends.len()
        } else {
            blue_track
        };
        self.first_node(axis) + red_track * self.row(axis) + column
    }

    fn parts(&self, node: u16) -> (usize, u32, u32) {
        let axis = usize::from(usize::from(node) >= self.first_node(1));
        let at = usize::from(node) - self.first_node(axis);
        let (red, blue) = (at / self.row(axis), at % self.row(axis));
        (axis, red as u32, if blue == self.tracks[axis].ends.len() { red } else { blue } as u32)
    }

    /// Builds the lists of edges, and queues the nodes that win at once.
    fn link(&mut self) {
        let nodes = self.first_node(1) + self.tracks[1].ends.len() * self.row(1);
        for (list, length) in [
            (&mut self.first_edge, nodes),
            (&mut self.tilts, nodes),
            (&mut self.next_edge, 2 * nodes),
        ] {
            list.clear();
            list.resize(length, NONE);
        }
        self.queue.clear();
        for axis in 0..2 {
            let step = self.tracks[axis].step;
            let count = self.tracks[axis].ends.len();
            for (red_track, side) in (0..count).flat_map(|track| [(track, 0), (track, 1)]) {
                let ends = self.tracks[axis].ends[red_track];
                let red = ends[side];
                let first = self.first_node(axis) + red_track * (count + 1);
                for blue_track in (0..count).filter(|&track| track != red_track) {
                    let blue = self.tracks[axis].ends[blue_track][side];
                    if blue != DROP && red != DROP {
                        self.add_edge(first + blue_track, side, self.node(1 - axis, red, blue));
                    } else if blue != DROP
                        && std::mem::replace(&mut self.tilts[first + blue_track], 1) == NONE
                    {
                        self.queue.push((first + blue_track) as u16);
                    }
                }
                let behind =
                    if side == 0 { red.wrapping_add(step) } else { red.wrapping_sub(step) };
                if red != DROP && self.floor.binary_search(&behind).is_ok() {
                    let (low, high) = (red.min(behind), red.max(behind));
                    self.add_edge(first + red_track, side, self.node(1 - axis, low, high));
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
    use crate::marble::{BLUE, Board, FLOOR, Generator, RED};
    use crate::{Depth, Options, Random, Solver};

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
            let board = generator.walls(0.3).unwrap().board(random);
            let unmarked = |&cell| if matches!(cell, RED | BLUE) { FLOOR } else { cell };
            let layout: Vec<_> = board.symbols().iter().map(unmarked).collect();
            let mut tilts = |red: usize, blue: usize| {
                let mut placed = layout.clone();
                placed[red] = RED;
                placed[blue] = BLUE;
                let placed = Board::from_symbols(board.rows(), board.cols(), placed.into());
                session.solve(&placed.ok()?).unwrap().answer
            };
            let floor = (0..layout.len()).filter(|&cell| layout[cell] == FLOOR);
            let pairs = floor.clone().flat_map(|red| floor.clone().map(move |blue| (red, blue)));
            let longest = pairs.filter_map(|(red, blue)| tilts(red, blue)).max();
            let found = starts.hardest(board.cols(), &layout);
            assert_eq!(found.map(|start| u64::from(start.tilts)), longest);
            assert_eq!(found.and_then(|start| tilts(start.red, start.blue)), longest);
        }
    }
}
