//! Joining the results of the four first moves, finished or not.

use crate::search::{Known, PathHint, SearchError, Solution, Stats};
use crate::{Direction, Puzzle};

/// What became of the branch of each move, in the order of [`Direction::ALL`].
type Branches = Vec<Option<Result<Solution, SearchError>>>;

/// The best of staying and of the branches.
pub fn best_of<B: Puzzle>(
    board: &B,
    branches: Branches,
    wants_moves: bool,
) -> Result<Solution, SearchError> {
    let mut answer = board.answer_unmoved();
    let mut moves = (wants_moves && answer.is_some()).then(Vec::new);
    let mut stats = Stats { nodes: 4, ..Stats::default() };
    let mut ran_out = None;
    let rank = |answer, moves: &Option<Vec<_>>| (B::rank(answer), moves.as_ref().map(Vec::len));
    for (direction, branch) in Direction::ALL.into_iter().zip(&branches) {
        match branch {
            None => {}
            Some(Ok(found)) => {
                stats += found.stats;
                let its_answer = B::one_move_earlier(found.answer);
                let its_moves = found.moves.as_ref().map(|rest| after(direction, rest));
                // The directions are in alphabetical order, so a tie stays with the earlier.
                if rank(its_answer, &its_moves) < rank(answer, &moves) {
                    answer = its_answer;
                    moves = its_moves;
                }
            }
            Some(Err(SearchError::Unfinished { budget, stats: spent, .. })) => {
                stats += *spent;
                ran_out = ran_out.or(Some(*budget));
            }
            Some(Err(error)) => return Err(error.clone()),
        }
    }
    let Some(budget) = ran_out else { return Ok(Solution { answer, moves, stats }) };
    let known = proved(board.known_at_once(), answer, &branches);
    let hints = if matches!(known, Known::AtLeast(_)) { hints(&branches) } else { Vec::new() };
    Err(budget.ran_out(known, stats).with_hints(hints))
}

fn after(direction: Direction, rest: &[Direction]) -> Vec<Direction> {
    [&[direction], rest].concat()
}

/// What the stopped branches prove together with `answer`, the best of the others.
fn proved(at_once: Known, answer: Option<u64>, branches: &Branches) -> Known {
    let stopped = branches.iter().filter_map(|branch| match branch {
        Some(Err(SearchError::Unfinished {
            known: Known::AtLeast(it) | Known::NoWayWithin(it),
            ..
        })) => Some(*it),
        _ => None,
    });
    match at_once {
        Known::AtLeast(tile) => Known::AtLeast(stopped.chain(answer).fold(tile, u64::max)),
        _ => {
            let too_few = stopped.map(|moves| moves + 1).chain(answer.map(|moves| moves - 1));
            too_few.min().map_or(at_once, Known::NoWayWithin)
        }
    }
}

fn hints(branches: &Branches) -> Vec<PathHint> {
    let mut all = Vec::new();
    for (direction, branch) in Direction::ALL.into_iter().zip(branches) {
        let hint = |tile, rest: &[Direction]| PathHint { tile, moves: after(direction, rest) };
        match branch {
            Some(Ok(Solution { answer: Some(tile), moves, .. })) => {
                all.push(hint(*tile, moves.as_deref().unwrap_or_default()));
            }
            Some(Err(SearchError::Unfinished { hints, .. })) => {
                all.extend(hints.iter().map(|it| hint(it.tile, &it.moves)));
            }
            _ => {}
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Budget;

    #[test]
    fn stopped_branches_prove_the_best_tile_of_any_and_the_fewest_tilts_of_all() {
        let stopped = |known| Some(Err(Budget::Time.ran_out(known, Stats::default())));
        let tiles = vec![None, stopped(Known::AtLeast(64)), stopped(Known::AtLeast(16))];
        assert_eq!(proved(Known::AtLeast(8), Some(32), &tiles), Known::AtLeast(64));
        assert_eq!(proved(Known::AtLeast(8), Some(128), &tiles), Known::AtLeast(128));
        let tilts = vec![stopped(Known::NoWayWithin(9)), None, stopped(Known::NoWayWithin(4))];
        assert_eq!(proved(Known::NoWayWithin(0), None, &tilts), Known::NoWayWithin(5));
        assert_eq!(proved(Known::NoWayWithin(0), Some(3), &tilts), Known::NoWayWithin(2));
    }
}
