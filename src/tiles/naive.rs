//! The reference engine: every move sequence, one cell at a time.

use super::Board;
use crate::search::{Context, naive};
use crate::{Direction, Known, SearchError, Solution, Stats};

/// The rule of a move. Cells hold codes, so a merge adds one.
pub fn slide(size: usize, cells: &[u8], direction: Direction) -> Box<[u8]> {
    // The cell in a line that is so many steps from the edge that the tiles slide towards.
    let at = |line: usize, step: usize| match direction {
        Direction::Up => step * size + line,
        Direction::Down => (size - 1 - step) * size + line,
        Direction::Left => line * size + step,
        Direction::Right => line * size + (size - 1 - step),
    };
    let mut next = vec![0; cells.len()];
    for line in 0..size {
        let mut placed = 0;
        let mut may_merge = false;
        for step in 0..size {
            let tile = cells[at(line, step)];
            if tile == 0 {
                continue;
            }
            if may_merge && next[at(line, placed - 1)] == tile {
                next[at(line, placed - 1)] += 1;
                may_merge = false;
            } else {
                next[at(line, placed)] = tile;
                placed += 1;
                may_merge = true;
            }
        }
    }
    next.into()
}

pub fn solve(start: &Board, context: &Context) -> Result<Solution, SearchError> {
    naive::require_limit(context)?;
    let mut best = 0;
    let mut best_path = Vec::new();
    let mut stats = Stats::default();
    let outcome = naive::every_sequence(start, context, &mut stats, |board, path| {
        let tile = board.largest();
        if tile > best || (tile == best && path.len() < best_path.len()) {
            best = tile;
            best_path = path.to_vec();
        }
        true
    });
    outcome.map_err(|budget| budget.ran_out(Known::AtLeast(best), stats))?;
    Ok(Solution { answer: Some(best), moves: context.options().moves.then_some(best_path), stats })
}
