//! The fast marble engines.

pub mod all_starts;
mod crowd;
mod depth_first;
mod large;
mod pair;
mod small;
#[cfg(test)]
mod tests;

use super::{Board, naive};
use crate::search::Context;
use crate::search::naive::{count as count_naively, require_limit};
use crate::{Census, Direction, Engine, Known, Puzzle, SearchError, Solution, Stats};

/// One thread does all of such a search, so it is not for threads that must share every board.
#[inline]
fn is_small_search(board: &Board, context: &Context) -> bool {
    small::fits(board) && context.helpers(false).is_none()
}

impl Puzzle for Board {
    type Scratch = small::Scratch;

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
        let techniques = &context.options().techniques;
        if self.is_won() {
            Ok(Solution { answer: Some(0), moves: context.options().moves.then(Vec::new), stats })
        } else if techniques.engine == Engine::Naive || !techniques.slide_tables && !techniques.memo
        {
            naive::solve(self, context)
        } else if !techniques.slide_tables {
            naive::solve_by_levels(self, context)
        } else if !techniques.memo {
            require_limit(context)?;
            depth_first::solve(self, context)
        } else if is_small_search(self, context) {
            Ok(small::solve(self, context, scratch))
        } else {
            large::solve(self, context)
        }
    }

    fn count_in(
        &self,
        context: &Context,
        scratch: &mut small::Scratch,
    ) -> Result<Census, SearchError> {
        let stats = Stats::default();
        if self.is_won() {
            Ok(Census { levels: Vec::new(), stats })
        } else if context.options().techniques.engine == Engine::Naive
            || !context.options().techniques.slide_tables
        {
            count_naively(self, context)
        } else if is_small_search(self, context) {
            Ok(small::count(self, context, scratch))
        } else {
            large::count(self, context)
        }
    }
}
