//! Boards with any number of marbles.
//!
//! A node packs the marbles in the order of their cells, each as `cell * 2 + colour` in just enough
//! bits, so marbles of a colour are interchangeable. Cell 0 is a wall, so 0 means "no more". The
//! top two bits of the first word name an axis that is useless from here, and are no part of the
//! state.

use crate::Direction;
use crate::marble::Board;
use crate::marble::board::{BLUE, RED};
use crate::marble::tracks::{DROP, Tracks};
use crate::search::Context;
use crate::search::levels::{Expanded, Space};
use crate::search::memory::{Full, Lease};
use crate::search::retrace::{Step, Winnable};
use crate::search::store::Visited;

const IS_BLUE: u32 = 1;
/// The bits of a word that hold marbles.
const PAYLOAD: u32 = 62;
const STATE: u64 = (1 << PAYLOAD) - 1;

type Marbles = [u32; Board::MAX_MARBLES];

pub struct Crowd {
    tracks: [Tracks; 2],
    start: Vec<u32>,
    bits: u32,
    per_word: usize,
    visited: Visited,
    _lease: Lease,
}

impl Crowd {
    pub fn new(board: &Board, context: &Context) -> Result<Self, Full> {
        let mut lease = context.lease();
        let tracks = Tracks::of(board, &mut lease)?;
        let cells = board.symbols().iter().zip(0u32..);
        let marbles = cells.filter(|&(&symbol, _)| symbol == RED || symbol == BLUE);
        let start = marbles.map(|(&symbol, cell)| cell * 2 + u32::from(symbol == BLUE)).collect();
        let bits = (board.symbols().len() * 2).next_power_of_two().ilog2();
        let per_word = (PAYLOAD / bits) as usize;
        Ok(Self { tracks, start, bits, per_word, visited: context.visited(), _lease: lease })
    }

    fn pack(&self, marbles: &[u32], node: &mut Vec<u64>) {
        let word = |part: &[u32]| {
            part.iter().rfold(0, |word, &marble| word << self.bits | u64::from(marble))
        };
        node.clear();
        node.extend(marbles.chunks(self.per_word).map(word));
        node.resize(self.width(), 0);
    }

    fn unpack<'a>(&self, node: &[u64], marbles: &'a mut Marbles) -> &'a [u32] {
        let mut count = 0;
        for mut word in node.iter().map(|word| word & STATE) {
            while word != 0 {
                marbles[count] = (word & ((1 << self.bits) - 1)) as u32;
                word >>= self.bits;
                count += 1;
            }
        }
        &marbles[..count]
    }

    /// Plays a tilt, and says too whether a marble dropped in it.
    fn tilt(&self, marbles: &[u32], direction: Direction, child: &mut Vec<u64>) -> (Step, bool) {
        let tracks = &self.tracks[direction.axis()];
        let side = direction.side();
        let (mut ends, mut moved): (Marbles, Marbles) = ([0; _], [0; _]);
        let mut count = 0;
        let mut red_left = false;
        // In this order, the marbles of a track come front first.
        for turn in 0..marbles.len() {
            let marble = marbles[if side == 0 { turn } else { marbles.len() - 1 - turn }];
            let end = tracks.ends[tracks.of_cell[marble as usize / 2] as usize][side];
            if end == DROP {
                if marble & IS_BLUE != 0 {
                    return (Step::Nowhere, true);
                }
                continue;
            }
            let ahead = ends[..count].iter().map(|&other| u32::from(other == end)).sum();
            ends[count] = end;
            moved[count] = (tracks.behind(end, side, ahead) * 2) | (marble & IS_BLUE);
            red_left |= marble & IS_BLUE == 0;
            count += 1;
        }
        if !red_left {
            return (Step::Won, true);
        }
        moved[..count].sort_unstable();
        self.pack(&moved[..count], child);
        (Step::Moved, count < marbles.len())
    }
}

impl Space for Crowd {
    fn width(&self) -> usize {
        self.start.len().div_ceil(self.per_word)
    }

    fn roots(&self) -> Result<Vec<u64>, Full> {
        let mut root = Vec::new();
        self.pack(&self.start, &mut root);
        self.visited.insert(&root)?;
        Ok(root)
    }

    /// Repeating a tilt moves nothing. Reversing it ends where the opposite tilt would have ended
    /// a move sooner, provided that no marble dropped: then each is still on its track, in order.
    fn expand(&self, nodes: &[u64], next: &mut Vec<u64>, _shared: bool) -> Result<Expanded, Full> {
        let mut expanded = Expanded::default();
        let mut marbles = [0; _];
        let mut child = Vec::new();
        for node in nodes.chunks_exact(self.width()) {
            let marbles = self.unpack(node, &mut marbles);
            for direction in Direction::ALL {
                let axis_bit = 1 << (PAYLOAD as usize + direction.axis());
                if node[0] & axis_bit != 0 {
                    expanded.stats.cuts += 1;
                    continue;
                }
                expanded.stats.nodes += 1;
                match self.tilt(marbles, direction, &mut child) {
                    (Step::Nowhere, _) => {}
                    (Step::Won, _) => expanded.won = true,
                    (Step::Moved, dropped) => {
                        expanded.stats.table_probes += 1;
                        if self.visited.insert(&child)? {
                            child[0] |= if dropped { 0 } else { axis_bit };
                            next.extend_from_slice(&child);
                            expanded.states += 1;
                        }
                    }
                }
            }
        }
        expanded.stats.table_hits = expanded.stats.table_probes - expanded.states;
        Ok(expanded)
    }
}

impl Winnable for Crowd {
    fn step(&self, node: &[u64], direction: Direction, child: &mut Vec<u64>) -> Step {
        self.tilt(self.unpack(node, &mut [0; _]), direction, child).0
    }

    fn identity(&self, node: &mut [u64]) {
        node[0] &= STATE;
    }
}
