//! Large boards with one marble of each colour.
//!
//! What the two tilts of an axis do depends only on the marbles' [tracks](crate::marble::tracks) along it,
//! and on their order if they share one. So a node is not a state but such a pair of tracks, and
//! it stands for the two states at its ends:
//!
//! ```text
//!   row tracks ──L──► state ──► its column tracks ──U──► state ──► its row tracks …
//!              └─R──► state ──► …                 └─D──► …
//! ```
//!
//! The axes alternate, since another tilt along the same one stays within the node. There are far
//! fewer tracks than cells, so one bit for every possible node usually fits the cache.

use super::numbers::Numbers;
use crate::Direction;
use crate::marble::Board;
use crate::marble::board::{BLUE, RED};
use crate::marble::tracks::{DROP, Tracks};
use crate::search::Context;
use crate::search::levels::{BANDS, Expanded, Space};
use crate::search::memory::{Full, Lease};
use crate::search::retrace::{Step, Winnable};
use crate::search::store::Visited;

/// The axis, the red marble's track and the blue one's. A blue "track" one past the last means
/// the red one's track, with blue first.
#[derive(Clone, Copy)]
struct Node(u64);

impl Node {
    #[inline]
    fn new(axis: usize, red: u32, blue: u32) -> Self {
        Self((axis as u64) << 63 | u64::from(red) << 32 | u64::from(blue))
    }

    #[inline]
    fn parts(self) -> (usize, usize, usize) {
        ((self.0 >> 63) as usize, (self.0 << 1 >> 33) as usize, self.0 as u32 as usize)
    }
}

/// The end of a track, as the search's inner loop needs it.
#[derive(Clone, Copy)]
struct End {
    /// The track that crosses it, or [`DROP`].
    crossing: u32,
    /// In the low bits, reasons why a state with both marbles at such ends might be met twice: it
    /// is also the first or the last cell of the crossing track; it is both ends of its own; a
    /// marble starts there. Above them, its number among the cells with a reason.
    twice: u32,
}

const REASONS: u32 = 4;

/// When counting, the few states that the search may meet more than once.
struct Repeats {
    /// The number of each cell with a reason, from 1; else 0.
    number: Vec<u32>,
    numbered: u64,
    /// States with both marbles on such cells.
    on_numbered: Numbers,
    others: Visited,
}

pub struct Pair {
    tracks: [Tracks; 2],
    ends: [Vec<[End; 2]>; 2],
    start: (u32, u32),
    /// For each axis, the number of its first node, and the nodes for each red track.
    layout: [(u64, u64); 2],
    /// In units of 2^-32.
    bands_per_track: [u64; 2],
    seen: Numbers,
    repeats: Option<Repeats>,
    _lease: Lease,
}

impl Pair {
    pub fn new(board: &Board, context: &Context, counting: bool) -> Result<Self, Full> {
        let mut lease = context.lease();
        let tracks = Tracks::of(board, &mut lease)?;
        let find =
            |marble| board.symbols().iter().position(|&cell| cell == marble).unwrap_or(0) as u32;
        let start = (find(RED), find(BLUE));
        let [columns, rows] = [0, 1].map(|axis| tracks[axis].ends.len());
        lease.grow(
            (columns + rows) * size_of::<[End; 2]>() + board.symbols().len() * size_of::<u32>(),
        )?;

        let mut number = vec![0; board.symbols().len()];
        let mut numbered = 0;
        let ends = [0, 1].map(|axis| {
            let across = &tracks[1 - axis];
            let mut describe = |cell: u32, [first, last]: [u32; 2]| {
                let Some(&crossing) = across.of_cell.get(cell as usize) else {
                    return End { crossing: DROP, twice: 0 };
                };
                let [top, bottom] = across.ends[crossing as usize];
                let reasons = [
                    cell == top,
                    cell == bottom,
                    first == last,
                    cell == start.0 || cell == start.1,
                ];
                let reasons =
                    reasons.into_iter().fold(0, |bits, reason| bits << 1 | u32::from(reason));
                if reasons != 0 && number[cell as usize] == 0 {
                    numbered += 1;
                    number[cell as usize] = numbered;
                }
                End { crossing, twice: number[cell as usize] << REASONS | reasons }
            };
            tracks[axis].ends.iter().map(|&ends| ends.map(|cell| describe(cell, ends))).collect()
        });

        let columns = columns as u64;
        let rows = rows as u64;
        let numbered = u64::from(numbered) + 1;
        let layout = [(0, columns + 1), (columns * (columns + 1), rows + 1)];
        let bands_per_track = [columns, rows].map(|tracks| ((BANDS as u64) << 32) / tracks);
        let seen = Numbers::below(layout[1].0 + rows * (rows + 1), context);
        let repeats = counting.then(|| {
            let on_numbered = Numbers::below(numbered * numbered, context);
            Repeats { number, numbered, on_numbered, others: context.visited() }
        });
        Ok(Self { tracks, ends, start, layout, bands_per_track, seen, repeats, _lease: lease })
    }

    fn node_of(&self, axis: usize, (red, blue): (u32, u32)) -> Node {
        let tracks = &self.tracks[axis];
        let (red_track, blue_track) = (tracks.of_cell[red as usize], tracks.of_cell[blue as usize]);
        let blue_first = red_track == blue_track && blue < red;
        Node::new(axis, red_track, if blue_first { tracks.ends.len() as u32 } else { blue_track })
    }

    /// The marbles' cells at one end of a node, each [`DROP`] if it drops.
    fn state_at(&self, node: Node, side: usize) -> (u32, u32) {
        let (axis, red, blue) = node.parts();
        let tracks = &self.tracks[axis];
        let end = tracks.ends[red][side];
        let blue_first = blue == tracks.ends.len();
        if red != blue && !blue_first {
            (end, tracks.ends[blue][side])
        } else if end == DROP {
            (DROP, DROP)
        } else if blue_first == (side == 0) {
            (tracks.behind(end, side, 1), end)
        } else {
            (end, tracks.behind(end, side, 1))
        }
    }

    /// Plays one tilt with no short cut, and counts the state if it is new.
    #[inline(never)]
    fn tilt_with_care(
        &self,
        node: Node,
        side: usize,
        expanded: &mut Expanded,
    ) -> Result<Option<Node>, Full> {
        match self.state_at(node, side) {
            (_, DROP) => Ok(None),
            (DROP, _) => {
                expanded.won = true;
                Ok(None)
            }
            state => {
                expanded.states += u64::from(self.count(state)?);
                Ok(Some(self.node_of(1 - node.parts().0, state)))
            }
        }
    }

    /// Whether a state that may be met twice is met for the first time.
    fn count(&self, (red, blue): (u32, u32)) -> Result<bool, Full> {
        let Some(repeats) = &self.repeats else { return Ok(true) };
        match [red, blue].map(|cell| u64::from(repeats.number[cell as usize])) {
            [0, _] | [_, 0] => repeats.others.insert(&[u64::from(red) << 32 | u64::from(blue)]),
            [red, blue] => Ok(repeats.on_numbered.add(
                &mut [red * repeats.numbered + blue],
                |number| number,
                true,
            )? == 1),
        }
    }

    /// Keeps the nodes from `first` on that nobody has visited, and marks them.
    fn keep_new(&self, nodes: &mut Vec<u64>, first: usize, shared: bool) -> Result<(), Full> {
        let number = |node: u64| {
            let (axis, red, blue) = Node(node).parts();
            self.layout[axis].0 + red as u64 * self.layout[axis].1 + blue as u64
        };
        let kept = self.seen.add(&mut nodes[first..], number, shared)?;
        nodes.truncate(first + kept);
        Ok(())
    }
}

impl Space for Pair {
    const BANDED: bool = true;

    /// Tracks are numbered from the top down, and a tilt takes the red marble only so far.
    #[inline]
    fn band(&self, node: u64) -> usize {
        let (axis, red, _) = Node(node).parts();
        ((red as u64 * self.bands_per_track[axis]) >> 32) as usize
    }

    fn width(&self) -> usize {
        1
    }

    fn roots(&self) -> Result<Vec<u64>, Full> {
        self.count(self.start)?;
        let mut roots = vec![self.node_of(0, self.start).0, self.node_of(1, self.start).0];
        self.keep_new(&mut roots, 0, false)?;
        Ok(roots)
    }

    /// Each node is expanded once, so a state is met twice only if it ends two nodes, or both ends
    /// of one, or is the start. Its marbles then share a track, or their ends share a reason.
    fn expand(&self, nodes: &[u64], next: &mut Vec<u64>, shared: bool) -> Result<Expanded, Full> {
        let (reasons, numbered) =
            self.repeats.as_ref().map_or((0, 0), |repeats| ((1 << REASONS) - 1, repeats.numbered));
        let mut doubtful = Vec::with_capacity(if reasons == 0 { 0 } else { nodes.len() });
        let first = next.len();
        let mut expanded = Expanded::default();
        let mut plain = 0;
        for &node in nodes {
            let (axis, red, blue) = Node(node).parts();
            let ends = &self.ends[axis];
            // Marbles on one track are given the same ends, and so the same crossing.
            let (red_ends, blue_ends) = (&ends[red], ends.get(blue).unwrap_or(&ends[red]));
            for side in 0..2 {
                let (red, blue) = (red_ends[side], blue_ends[side]);
                if (red.crossing == blue.crossing) | (red.crossing.max(blue.crossing) == DROP) {
                    next.extend(
                        self.tilt_with_care(Node(node), side, &mut expanded)?.map(|child| child.0),
                    );
                } else {
                    next.push(Node::new(1 - axis, red.crossing, blue.crossing).0);
                    plain += 1;
                    if red.twice & blue.twice & reasons != 0 {
                        doubtful.push(
                            u64::from(red.twice >> REASONS) * numbered
                                + u64::from(blue.twice >> REASONS),
                        );
                    }
                }
            }
        }
        expanded.states += plain - doubtful.len() as u64;
        if let Some(repeats) = &self.repeats {
            expanded.states +=
                repeats.on_numbered.add(&mut doubtful, |number| number, shared)? as u64;
        }
        expanded.stats.nodes = 2 * nodes.len() as u64;
        expanded.stats.cuts = expanded.stats.nodes;
        expanded.stats.table_probes = (next.len() - first) as u64;
        self.keep_new(next, first, shared)?;
        expanded.stats.table_hits = expanded.stats.table_probes - (next.len() - first) as u64;
        Ok(expanded)
    }
}

impl Winnable for Pair {
    fn step(&self, node: &[u64], direction: Direction, child: &mut Vec<u64>) -> Step {
        let node = Node(node[0]);
        if node.parts().0 != direction.axis() {
            return Step::Nowhere;
        }
        match self.state_at(node, direction.side()) {
            (_, DROP) => Step::Nowhere,
            (DROP, _) => Step::Won,
            state => {
                child.clear();
                child.push(self.node_of(1 - direction.axis(), state).0);
                Step::Moved
            }
        }
    }
}
