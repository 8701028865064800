//! The fast marble engines.

mod crowd;
mod numbers;
mod pair;
mod small;
#[cfg(test)]
mod tests;

use super::{Board, naive};
use crate::search::naive::count as count_naively;
use crate::search::{Context, Searchable, levels};
use crate::{Budget, Census, Direction, Engine, Known, Puzzle, SearchError, Solution, Stats};
use crowd::Crowd;
use pair::Pair;

impl Puzzle for Board {
    fn dimensions(&self) -> (usize, usize) {
        (self.rows(), self.cols())
    }

    fn apply(&self, direction: Direction) -> Option<Self> {
        self.tilt(direction)
    }
}

/// One thread does all of such a search, so it is not for threads that must share every board.
#[inline]
fn is_small_search(board: &Board, context: &Context) -> bool {
    small::fits(board) && context.helpers(false).is_none()
}

impl Searchable for Board {
    type Scratch = small::Scratch;

    fn known_at_once(&self) -> Known {
        Known::NoWayWithin(0)
    }

    fn has_ended(&self) -> bool {
        self.is_won()
    }

    fn answer_unmoved(&self) -> Option<u64> {
        None
    }

    fn one_move_earlier(tilts: Option<u64>) -> Option<u64> {
        tilts.map(|tilts| tilts + 1)
    }

    fn rank(tilts: Option<u64>) -> u64 {
        tilts.unwrap_or(u64::MAX)
    }

    #[inline]
    fn solve_in(
        &self,
        context: &Context,
        scratch: &mut small::Scratch,
    ) -> Result<Solution, SearchError> {
        let stats = Stats::default();
        let no_room = |_| Budget::Memory.ran_out(Known::NoWayWithin(0), stats);
        if self.is_won() {
            Ok(Solution { answer: Some(0), moves: context.options().moves.then(Vec::new), stats })
        } else if context.options().engine == Engine::Naive {
            naive::solve(self, context)
        } else if !context.options().slide_tables {
            naive::solve_by_levels(self, context)
        } else if is_small_search(self, context) {
            Ok(small::solve(self, context, scratch))
        } else if self.is_pair() {
            levels::solve(&Pair::new(self, context, false).map_err(no_room)?, context)
        } else {
            levels::solve(&Crowd::new(self, context).map_err(no_room)?, context)
        }
    }

    fn count_in(
        &self,
        context: &Context,
        scratch: &mut small::Scratch,
    ) -> Result<Census, SearchError> {
        let stats = Stats::default();
        let no_room = |_| Budget::Memory.ran_out(Known::Levels(vec![1]), stats);
        if self.is_won() {
            Ok(Census { levels: Vec::new(), stats })
        } else if context.options().engine == Engine::Naive || !context.options().slide_tables {
            count_naively(self, context)
        } else if is_small_search(self, context) {
            Ok(small::count(self, context, scratch))
        } else if self.is_pair() {
            levels::count(&Pair::new(self, context, true).map_err(no_room)?, context)
        } else {
            levels::count(&Crowd::new(self, context).map_err(no_room)?, context)
        }
    }
}
