//! The fast marble engines.
//!
//! | Module | Boards | A state is marked as visited in |
//! | --- | --- | --- |
//! | `small` | A solve of one red and one blue, up to 10×10 | `small/queue.rs` |
//! | `queued` | All others, at first | `queued/one_red.rs`, or `search/queue.rs` |
//! | `large`, with `pair` and `crowd` | Those that outgrow the queue | `search/visited_set/` |
//! | `depth_first` | Any, without memoization | Nowhere |
//!
//! With `Split::Root`, `search/fewest_moves.rs` runs one of them after each first tilt.

pub mod all_starts;
mod crowd;
mod depth_first;
mod large;
mod pair;
mod queued;
mod small;
#[cfg(test)]
mod tests;

use super::Board;
use crate::search::queue::Queue;
use crate::search::{Context, SearchKind, fewest_moves};
use crate::{Budget, Census, Direction, Known, Puzzle, SearchError, Solution, Stats};

/// The settings of the small boards' search, or `None` if the options rule it out. It runs on one
/// thread, so it does not suit threads that must share every level.
#[inline]
fn small_search(context: &Context) -> Option<small::Settings> {
    let is_alone = !context.options().techniques.memo || Queue::suits(context);
    small::Settings::of(context).filter(|_| is_alone)
}

/// Searches breadth first: in the queue, and then level by level if the board is too much for that.
#[inline]
fn breadth_first<T>(
    board: &Board,
    context: &Context,
    queued: fn(&Board, &Context) -> Result<T, SearchError>,
    large: fn(&Board, &Context, Stats) -> Result<T, SearchError>,
) -> Result<T, SearchError> {
    if !Queue::suits(context) {
        return large(board, context, Stats::default());
    }
    match queued(board, context) {
        Err(SearchError::Unfinished { budget: Budget::Memory, known, stats, .. }) => {
            large(board, context, stats).map_err(|error| error.knowing_at_least(known))
        }
        result => result,
    }
}

impl Puzzle for Board {
    const PLAIN_SEARCH: SearchKind = SearchKind::PLAIN_BREADTH_FIRST;

    fn dimensions(&self) -> (usize, usize) {
        (self.rows(), self.cols())
    }

    fn apply(&self, direction: Direction) -> Option<Self> {
        self.tilt(direction)
    }

    fn known_at_once(&self) -> Known {
        Known::NoWayWithin(0)
    }

    fn has_ended(&self) -> bool {
        self.is_won()
    }

    fn solve_plainly(&self, context: &Context) -> Result<Solution, SearchError> {
        super::plain::solve(self, context)
    }

    fn fast_search(&self, context: &Context) -> SearchKind {
        match small_search(context).filter(|_| small::fits(self)) {
            Some(settings) => SearchKind::in_lanes("vector lanes", settings.reads_memo()),
            _ if context.options().techniques.memo => SearchKind::BREADTH_FIRST,
            _ => SearchKind::alone("deepening DFS", false),
        }
    }

    fn solve_fast(&self, context: &Context) -> Result<Solution, SearchError> {
        if self.is_won() {
            let moves = context.options().moves.then(Vec::new);
            Ok(Solution { answer: Some(0), moves, stats: Stats::default() })
        } else if fewest_moves::is_fanned_out(context) {
            fewest_moves::fan_out(self, context, |board, _, context| board.solve_fast(context))
        } else if let Some(settings) = small_search(context).filter(|_| small::fits(self)) {
            let solution = small::solve_one(self, settings);
            context.credit(solution.stats.nodes);
            Ok(solution)
        } else if context.options().techniques.memo {
            breadth_first(self, context, queued::solve, large::solve)
        } else {
            depth_first::solve(self, context)
        }
    }

    fn solve_all_fast(
        mut boards: &[&Self],
        context: &Context,
        solutions: &mut Vec<Solution>,
    ) -> Result<(), SearchError> {
        let settings = small_search(context).filter(|_| !fewest_moves::is_fanned_out(context));
        while let Some(first) = boards.first() {
            context.in_time(|| first.known_at_once())?;
            let small =
                boards.iter().take(small::BOARDS).take_while(|board| small::fits(board)).count();
            let solved = solutions.len();
            if let Some(settings) = settings.filter(|_| small > 0) {
                small::solve(&boards[..small], settings, solutions);
                context.credit(solutions[solved..].iter().map(|found| found.stats.nodes).sum());
            } else {
                solutions.push(first.solve_fast(context)?);
            }
            boards = &boards[solutions.len() - solved..];
        }
        Ok(())
    }

    fn count_fast(&self, context: &Context) -> Result<Census, SearchError> {
        if self.is_won() {
            Ok(Census { levels: Vec::new(), stats: Stats::default() })
        } else {
            breadth_first(self, context, queued::count, large::count)
        }
    }
}
