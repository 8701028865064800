//! The reference engine: every tilt sequence, one cell at a time.

use super::Board;
use crate::search::{Context, naive};
use crate::{Direction, Known, SearchError, Solution, Stats};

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

/// The same tilts, breadth first and with a visited set. It shows what that set alone is worth.
pub fn solve_by_levels(start: &Board, context: &Context) -> Result<Solution, SearchError> {
    let mut search = naive::Levels::new(start, context);
    let mut tilts = 0;
    while tilts < context.options().depth.limit() && !search.has_met_an_end() {
        match search.advance() {
            Ok(0) if !search.has_met_an_end() => break,
            Ok(_) => tilts += 1,
            Err(budget) => return Err(budget.ran_out(Known::NoWayWithin(tilts), search.stats)),
        }
    }
    let answer = search.has_met_an_end().then_some(tilts);
    Ok(Solution { answer, moves: None, stats: search.stats })
}
