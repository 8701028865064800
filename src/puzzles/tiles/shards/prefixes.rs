//! The prefixes: the first moves of all the sequences that are worth searching.
//!
//! Prefixes are made in order of length and then of the alphabet. One is dropped if an earlier one
//! led to the same board, or to a rotation or mirror image of it. Whatever the dropped one goes on
//! to make, the earlier makes in as many further moves. So it begins a way that is shorter or
//! earlier in the alphabet, and neither the answer nor the first shortest way is lost.

use crate::explore::shard::Shard;
use crate::tiles::Board;
use crate::{Budget, Direction};
use std::collections::{HashSet, VecDeque};
use tiltbench_engine::input::Format;
use tiltbench_engine::search::Context;
use tiltbench_engine::search::Lease;

/// Subtrees differ a hundredfold in size, and so many of them even that out.
const PREFIXES_EACH: u64 = 32;
/// Every shard makes all prefixes, so very many shards get fewer each.
const AMPLE_PREFIXES: u64 = 1 << 17;

#[derive(Clone)]
pub struct Prefix {
    pub moves: Vec<Direction>,
    pub board: Board,
}

pub struct Prefixes {
    /// The earliest prefix with the largest tile of any. A way that is no prefix comes later.
    pub best: Prefix,
    /// The prefixes that this shard searches on from, in alphabetical order. None begins another,
    /// so that is the order of their ways too.
    pub own: Vec<Prefix>,
    pub nodes: u64,
    _lease: Lease,
}

impl Prefixes {
    /// It depends on nothing but these arguments: a budget can only stop it.
    pub fn new(start: &Board, depth: u64, shard: Shard, context: &Context) -> Result<Self, Budget> {
        let wanted = match shard.count {
            1 => 1,
            count => (PREFIXES_EACH * count).min(AMPLE_PREFIXES).max(count),
        };
        let mut lease = context.lease();
        let mut nodes = 0;
        let mut best = Prefix { moves: Vec::new(), board: start.clone() };
        let mut seen = HashSet::from([up_to_symmetry(start)]);
        let mut queue = VecDeque::from([best.clone()]);
        while (queue.len() as u64) < wanted
            && let Some(parent) = queue.pop_front()
        {
            for way in Direction::ALL.into_iter().filter(|_| (parent.moves.len() as u64) < depth) {
                context.advance(1)?;
                nodes += 1;
                let board = parent.board.slide(way);
                if seen.insert(up_to_symmetry(&board)) {
                    lease.grow(
                        2 * board.cell_codes().len() + parent.moves.len() + 4 * size_of::<Prefix>(),
                    )?;
                    let child = Prefix { moves: [&parent.moves[..], &[way]].concat(), board };
                    if child.board.largest() > best.board.largest() {
                        best = child.clone();
                    }
                    queue.push_back(child);
                }
            }
        }
        // Each round is dealt from one shard further on, or a shard might always get the same move.
        let is_own = |at: u64| (at + at / shard.count) % shard.count == shard.index;
        let mut own: Vec<_> =
            queue.into_iter().zip(0..).filter_map(|(it, at)| is_own(at).then_some(it)).collect();
        own.sort_by(|one, other| one.moves.cmp(&other.moves));
        Ok(Self { best, own, nodes, _lease: lease })
    }
}

/// The cells of the least of a board's rotations and mirror images. Most comparisons end in the
/// first row, so only the least is written out.
fn up_to_symmetry(board: &Board) -> Vec<u8> {
    let size = board.size();
    let oriented = |orientation: u8| {
        let flipped =
            move |at: usize, bit: u8| if orientation & bit == 0 { at } else { size - 1 - at };
        let [down, across] = if orientation & 4 == 0 { [size, 1] } else { [1, size] };
        let cell =
            move |row, col| board.cell_codes()[flipped(row, 1) * down + flipped(col, 2) * across];
        (0..size).flat_map(move |row| (0..size).map(move |col| cell(row, col)))
    };
    let least = (0..8).min_by(|&one, &other| oriented(one).cmp(oriented(other)));
    let mut cells = Vec::with_capacity(size * size);
    oriented(least.unwrap_or(0)).for_each(|cell| cells.push(cell));
    cells
}
