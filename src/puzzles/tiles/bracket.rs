//! What can be said of an answer that no search has proved.

use super::Board;
use crate::Direction;
use crate::game::Bracket;
use crate::game::picture::letters;
use tiltbench_engine::search::{Context, PathHint};
use tiltbench_engine::tiles::search::TileSearch;

pub fn largest_after(board: &Board, moves: &[Direction]) -> u64 {
    moves.iter().fold(board.clone(), |board, &way| board.slide(way)).largest()
}

pub fn of(board: &Board, found: u64, hints: &[PathHint], overtime: &Context) -> Bracket {
    let depth = overtime.options().depth.limit();
    let mut search = TileSearch::new(overtime);
    // The lesser tile comes first, to have something if the time is too short for the best.
    let tiles = [found / 2, found].into_iter().filter(|&tile| tile > board.largest());
    let ways = tiles
        .map_while(|tile| search.way(board, depth, &PathHint::nearest(hints, tile, depth)).ok());
    let moves = ways.last().unwrap_or_default();
    Bracket {
        at_least: largest_after(board, &moves),
        moves: letters(&moves),
        at_most: board.upper_bound(depth),
    }
}
