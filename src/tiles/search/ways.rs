//! Searches that start from a known tile, and some way, not the shortest, to what they find.
//!
//! The cascade does not know which moves led to a lane. But a [`Lead`] says where the search stood
//! when the tile turned up, and the tile is nearly always made within a few moves of there.

use super::depth_first::DepthFirst;
use super::moves::first_shortest_way;
use crate::search::{Context, Lead};
use crate::tiles::Board;
use crate::tiles::board::{code_of_made, tile_of};
use crate::{Budget, Direction, Stats};
use std::sync::{Mutex, PoisonError};

/// Asks the fast engine about boards, and counts the work.
pub struct Enquiry<'a> {
    context: &'a Context<'a>,
    pub stats: Stats,
}

impl<'a> Enquiry<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, stats: Stats::default() }
    }

    /// The largest tile within `depth` moves, if it is above `floor`.
    pub fn above(&mut self, board: &Board, depth: u64, floor: u64) -> Result<Option<Lead>, Budget> {
        let floor = code_of_made(floor);
        self.run(DepthFirst::above(self.context, board, depth, floor), depth, floor)
    }

    /// Whether `depth` moves can make a tile, which is not 0.
    pub fn reach(&mut self, board: &Board, depth: u64, tile: u64) -> Result<Option<Lead>, Budget> {
        let code = code_of_made(tile);
        self.run(DepthFirst::reaching(self.context, board, depth, code), depth, code - 1)
    }

    fn run(&mut self, search: DepthFirst, depth: u64, floor: u8) -> Result<Option<Lead>, Budget> {
        self.context.advance(0)?;
        let leads = Mutex::default();
        let reached = search.leaving(&leads).run(&mut self.stats);
        let leads = leads.into_inner().unwrap_or_else(PoisonError::into_inner);
        let lead = || Lead::nearest(&leads, tile_of(reached.best), depth);
        reached.ended.map(|()| (reached.best > floor).then(lead))
    }

    /// The first of the shortest ways to a tile that the board can make.
    pub fn first_way(&mut self, board: &Board, tile: u64) -> Result<Vec<Direction>, Budget> {
        let code = code_of_made(tile).max(board.top_code());
        first_shortest_way(board, code, self.context, &mut self.stats)
    }

    /// A way to a lead's tile, which `depth` moves can make. It backs up along the lead's moves
    /// until the rest suffice, at worst to the start.
    pub fn way(
        &mut self,
        start: &Board,
        depth: u64,
        lead: &Lead,
    ) -> Result<Vec<Direction>, Budget> {
        let mut moves = lead.moves.clone();
        loop {
            let mut board = start.clone();
            for &way in &moves {
                self.context.advance(0)?;
                board = board.slide(way);
            }
            // One move is the usual case, and the only cheap one if many are left.
            let left = depth - moves.len() as u64;
            if moves.is_empty()
                || self.reach(&board, left.min(1), lead.tile)?.is_some()
                || self.reach(&board, left, lead.tile)?.is_some()
            {
                moves.extend(self.first_way(&board, lead.tile)?);
                return Ok(moves);
            }
            moves.pop();
        }
    }
}
