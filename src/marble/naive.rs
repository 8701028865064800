//! The reference engine: every tilt sequence, one cell at a time.

use super::Board;
use super::board::{BLUE, FLOOR, HOLE, RED};
use crate::search::{Context, naive};
use crate::{Direction, Known, SearchError, Solution, Stats};

/// The rule of a tilt. Returns how many reds dropped, or `None` if a blue did.
pub fn tilt(cols: usize, cells: &mut [u8], direction: Direction) -> Option<u8> {
    let ahead = |cell: usize| match direction {
        Direction::Up => cell - cols,
        Direction::Down => cell + cols,
        Direction::Left => cell - 1,
        Direction::Right => cell + 1,
    };
    let mut dropped = 0;
    for step in 0..cells.len() {
        // The marbles in front roll first.
        let backwards = matches!(direction, Direction::Down | Direction::Right);
        let mut cell = if backwards { cells.len() - 1 - step } else { step };
        let marble = cells[cell];
        if marble != RED && marble != BLUE {
            continue;
        }
        cells[cell] = FLOOR;
        while cells[ahead(cell)] == FLOOR {
            cell = ahead(cell);
        }
        match (cells[ahead(cell)], marble) {
            (HOLE, BLUE) => return None,
            (HOLE, _) => dropped += 1,
            _ => cells[cell] = marble,
        }
    }
    Some(dropped)
}

pub fn solve(start: &Board, context: &Context) -> Result<Solution, SearchError> {
    naive::require_limit(context)?;
    let mut best = None::<Vec<Direction>>;
    let mut stats = Stats::default();
    let outcome = naive::every_sequence(start, context, &mut stats, |board, path| {
        if board.is_won() && best.as_ref().is_none_or(|best| path.len() < best.len()) {
            best = Some(path.to_vec());
        }
        !board.is_won()
    });
    outcome.map_err(|budget| budget.ran_out(Known::NoWayWithin(0), stats))?;
    let answer = best.as_ref().map(|path| path.len() as u64);
    Ok(Solution { answer, moves: best.filter(|_| context.options().moves), stats })
}
