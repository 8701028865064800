//! The moves behind an answer, and searches that start from a known tile.
//!
//! The search forgets which way up a board is, and the leaf search forgets which moves led to a
//! position. So a path is found by further searches: how few moves reach the tile, and then, move
//! by move, the first direction from which the remaining moves do.

use super::depth_first::DepthFirst;
use crate::search::{Context, PathHint};
use crate::tiles::Board;
use crate::tiles::board::{code_of_made, tile_of};
use crate::{Budget, Direction, Stats};
use std::sync::{Mutex, PoisonError};

/// Searches for a given tile or a larger one, and adds up their work.
pub struct TileSearch<'a> {
    context: &'a Context<'a>,
    pub stats: Stats,
}

impl<'a> TileSearch<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, stats: Stats::default() }
    }

    /// The largest tile within `depth` moves, if it is above `floor`.
    pub fn above(
        &mut self,
        board: &Board,
        depth: u64,
        floor: u64,
    ) -> Result<Option<PathHint>, Budget> {
        let floor = code_of_made(floor);
        self.run(DepthFirst::above(self.context, board, depth, floor), depth, floor)
    }

    /// Whether `depth` moves can make a tile, which is not 0.
    pub fn reach(
        &mut self,
        board: &Board,
        depth: u64,
        tile: u64,
    ) -> Result<Option<PathHint>, Budget> {
        let code = code_of_made(tile);
        self.run(DepthFirst::reaching(self.context, board, depth, code), depth, code - 1)
    }

    fn run(
        &mut self,
        search: DepthFirst,
        depth: u64,
        floor: u8,
    ) -> Result<Option<PathHint>, Budget> {
        self.context.advance(0)?;
        let hints = Mutex::default();
        let reached = search.leaving(&hints).run(&mut self.stats);
        let hints = hints.into_inner().unwrap_or_else(PoisonError::into_inner);
        let hint = || PathHint::nearest(&hints, tile_of(reached.best), depth);
        reached.ended.map(|()| (reached.best > floor).then(hint))
    }

    /// The first of the shortest ways to a tile that the board can make.
    pub fn first_way(&mut self, board: &Board, tile: u64) -> Result<Vec<Direction>, Budget> {
        let code = code_of_made(tile).max(board.top_code());
        first_shortest_way(board, code, self.context, &mut self.stats)
    }

    /// A way to a hint's tile, which `depth` moves can make. It backs up along the hint's moves
    /// until the rest suffice, at worst to the start.
    pub fn way(
        &mut self,
        start: &Board,
        depth: u64,
        hint: &PathHint,
    ) -> Result<Vec<Direction>, Budget> {
        let mut moves = hint.moves.clone();
        loop {
            let mut board = start.clone();
            for &way in &moves {
                self.context.advance(0)?;
                board = board.slide(way);
            }
            // One move is the usual case, and the only cheap one if many are left.
            let left = depth - moves.len() as u64;
            if moves.is_empty()
                || self.reach(&board, left.min(1), hint.tile)?.is_some()
                || self.reach(&board, left, hint.tile)?.is_some()
            {
                moves.extend(self.first_way(&board, hint.tile)?);
                return Ok(moves);
            }
            moves.pop();
        }
    }
}

/// The alphabetically first of the shortest move sequences that make a tile of this code.
pub fn first_shortest_way(
    start: &Board,
    code: u8,
    context: &Context,
    stats: &mut Stats,
) -> Result<Vec<Direction>, Budget> {
    let mut reaches = |board: &Board, depth: u64| {
        if board.top_code() >= code {
            return Ok::<_, Budget>(true);
        }
        let reached = DepthFirst::reaching(context, board, depth, code).run(stats);
        reached.ended.map(|()| reached.best >= code)
    };
    // Each move more multiplies the cost, so counting up costs little more than its last step.
    let mut fewest = u64::from(code - start.top_code());
    while fewest < context.options().depth.limit() && !reaches(start, fewest)? {
        fewest += 1;
    }

    let mut board = start.clone();
    let mut moves = Vec::new();
    for left in (0..fewest).rev() {
        let children = Direction::ALL.into_iter().map(|way| (way, board.slide(way)));
        let mut children = children.filter(|(_, child)| *child != board);
        let (way, child) = loop {
            let (way, child) = children.next().expect("a shortest way has no idle move");
            // Only the last direction is left, so it needs no search.
            if way == Direction::Up || reaches(&child, left)? {
                break (way, child);
            }
        };
        moves.push(way);
        board = child;
    }
    Ok(moves)
}
