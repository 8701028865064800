//! Large boards with one marble of each colour.
//!
//! What the two tilts of an axis do depends only on the marbles' [tracks](super::tracks) along it,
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

use super::Board;
use super::board::{BLUE, RED};
use super::tracks::{DROP, Tracks};
use crate::Direction;
use crate::search::Job;
use crate::search::levels::{Game, Space, Step, Tally};
use crate::search::memory::{Full, Lease};
use crate::search::store::Visited;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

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
    /// Reasons why a state with both marbles at such ends might be met twice: bits 0 and 1, it is
    /// also the first or last cell of the crossing track; bit 2, it is both ends of its own; bit
    /// 3, a marble starts there.
    twice: u32,
}

enum Seen {
    Bits(Vec<AtomicU64>),
    Hashed(Visited),
}

pub struct Pair {
    tracks: [Tracks; 2],
    ends: [Vec<[End; 2]>; 2],
    start: (u32, u32),
    /// For each axis, the number of its first bit, and the bits for each red track.
    layout: [(usize, usize); 2],
    seen: Seen,
    /// When counting: the few states that more than one tilt from a node can end in.
    counted: Option<Visited>,
    _lease: Lease,
}

impl Pair {
    pub fn new(board: &Board, job: &Job, counting: bool) -> Result<Self, Full> {
        let mut lease = job.lease();
        let tracks = Tracks::of(board, &mut lease)?;
        let find = |marble| board.symbols().iter().position(|&cell| cell == marble).unwrap_or(0) as u32;
        let start = (find(RED), find(BLUE));
        let [columns, rows] = [0, 1].map(|axis| tracks[axis].ends.len());
        lease.grow((columns + rows) * size_of::<[End; 2]>())?;
        let ends = [0, 1].map(|axis| {
            let across = &tracks[1 - axis];
            let describe = |cell: u32, [first, last]: [u32; 2]| {
                let Some(&crossing) = across.of_cell.get(cell as usize) else {
                    return End { crossing: DROP, twice: 0 };
                };
                let [top, bottom] = across.ends[crossing as usize];
                let reasons = [cell == top, cell == bottom, first == last, cell == start.0 || cell == start.1];
                End { crossing, twice: (0..4).map(|bit| u32::from(reasons[bit]) << bit).sum() }
            };
            tracks[axis].ends.iter().map(|&ends| ends.map(|cell| describe(cell, ends))).collect()
        });

        let layout = [(0, columns + 1), (columns * (columns + 1), rows + 1)];
        let words = (columns as u64 * (columns as u64 + 1) + rows as u64 * (rows as u64 + 1)).div_ceil(64);
        // A short search reaches at most 2^depth nodes: too few to repay a large bitmap.
        let sparse = job.options().depth.limit() < 64 && words >> job.options().depth.limit() > 64;
        let mut room = job.spare_lease();
        let bits = usize::try_from(words * 8).ok().filter(|&bytes| !sparse && room.grow(bytes).is_ok());
        let seen = match bits.and_then(|bytes| bytemuck::allocation::try_zeroed_vec(bytes / 8).ok()) {
            Some(bits) => {
                drop(room);
                lease.grow(bits.len() * 8)?;
                Seen::Bits(bits)
            }
            None => Seen::Hashed(job.visited()),
        };
        let counted = counting.then(|| job.visited());
        Ok(Self { tracks, ends, start, layout, seen, counted, _lease: lease })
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
        let (end, blue_first) = (tracks.ends[red][side], blue == tracks.ends.len());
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
    fn tilt_with_care(&self, node: Node, side: usize, tally: &mut Tally) -> Result<Option<Node>, Full> {
        match self.state_at(node, side) {
            (_, DROP) => Ok(None),
            (DROP, _) => {
                tally.won = true;
                Ok(None)
            }
            state => {
                tally.states += u64::from(self.count(state)?);
                Ok(Some(self.node_of(1 - node.parts().0, state)))
            }
        }
    }

    fn count(&self, (red, blue): (u32, u32)) -> Result<bool, Full> {
        let key = [u64::from(red) << 32 | u64::from(blue)];
        self.counted.as_ref().map_or(Ok(true), |counted| counted.insert(&key))
    }

    /// Keeps the nodes from `first` on that nobody has visited, and marks them.
    fn keep_new(&self, nodes: &mut Vec<u64>, first: usize, shared: bool) -> Result<(), Full> {
        let fresh = &mut nodes[first..];
        let kept = match &self.seen {
            Seen::Hashed(visited) => retain(fresh, |node| visited.insert(&[node]))?,
            Seen::Bits(bits) => {
                let locate = |node: u64| {
                    let (axis, red, blue) = Node(node).parts();
                    let number = self.layout[axis].0 + red * self.layout[axis].1 + blue;
                    (&bits[number / 64], 1 << (number % 64))
                };
                // This pass only reads, so that its cache misses overlap, and the next has none.
                let unseen = retain(fresh, |node| {
                    let (word, bit) = locate(node);
                    Ok(word.load(Relaxed) & bit == 0)
                })?;
                retain(&mut fresh[..unseen], |node| {
                    let (word, bit) = locate(node);
                    if shared {
                        return Ok(word.fetch_or(bit, Relaxed) & bit == 0);
                    }
                    let before = word.load(Relaxed);
                    word.store(before | bit, Relaxed);
                    Ok(before & bit == 0)
                })?
            }
        };
        nodes.truncate(first + kept);
        Ok(())
    }
}

/// Moves the wanted nodes to the front without a branch, and returns how many there are.
#[inline]
fn retain(nodes: &mut [u64], mut wanted: impl FnMut(u64) -> Result<bool, Full>) -> Result<usize, Full> {
    let mut kept = 0;
    for at in 0..nodes.len() {
        let node = nodes[at];
        nodes[kept] = node;
        kept += usize::from(wanted(node)?);
    }
    Ok(kept)
}

impl Space for Pair {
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
    fn expand(&self, nodes: &[u64], next: &mut Vec<u64>, shared: bool) -> Result<Tally, Full> {
        let reasons = if self.counted.is_some() { u32::MAX } else { 0 };
        let (first, mut tally, mut plain) = (next.len(), Tally::default(), 0);
        for &node in nodes {
            let (axis, red, blue) = Node(node).parts();
            let ends = &self.ends[axis];
            // Marbles on one track are given the same ends, and so the same crossing.
            let (red_ends, blue_ends) = (&ends[red], ends.get(blue).unwrap_or(&ends[red]));
            for side in 0..2 {
                let (red, blue) = (red_ends[side], blue_ends[side]);
                let unusual = (red.crossing == blue.crossing)
                    | (red.crossing.max(blue.crossing) == DROP)
                    | (red.twice & blue.twice & reasons != 0);
                if unusual {
                    next.extend(self.tilt_with_care(Node(node), side, &mut tally)?.map(|child| child.0));
                } else {
                    next.push(Node::new(1 - axis, red.crossing, blue.crossing).0);
                    plain += 1;
                }
            }
        }
        tally.states += plain;
        tally.stats.nodes = 2 * nodes.len() as u64;
        tally.stats.cuts = tally.stats.nodes;
        tally.stats.table_probes = (next.len() - first) as u64;
        self.keep_new(next, first, shared)?;
        tally.stats.table_hits = tally.stats.table_probes - (next.len() - first) as u64;
        Ok(tally)
    }
}

impl Game for Pair {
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
