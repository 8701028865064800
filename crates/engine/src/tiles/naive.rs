//! The reference engine: every move sequence, one cell at a time.

use super::Board;
use crate::search::{Context, PathHint, naive};
use crate::{Known, SearchError, Solution, Stats};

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
    if let Err(budget) = outcome {
        let hint = PathHint { tile: best, moves: best_path };
        return Err(budget.ran_out(Known::AtLeast(best), stats).with_hints(vec![hint]));
    }
    Ok(Solution { answer: Some(best), moves: context.options().moves.then_some(best_path), stats })
}
