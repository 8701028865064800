//! The fast marble engines.
//!
//! | Module | Boards | A state is marked as visited in |
//! | --- | --- | --- |
//! | `small` | One red and one blue, up to 10×10 | `small/queue.rs`, and `small/batch.rs` for the vector kernel |
//! | `large`, with `pair` and `crowd` | All others | `search/visited_set/` |
//! | `depth_first` | Any, without memoization | Nowhere |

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
use fearless_simd::Level;

/// The settings of the small boards' search, or `None` if the options rule it out. It runs on one
/// thread, so it does not suit threads that must share every board.
#[inline]
fn small_search(context: &Context) -> Option<small::Settings> {
    let techniques = &context.options().techniques;
    let is_alone = !techniques.memo || context.helpers(false).is_none();
    let is_wanted = techniques.engine == Engine::Fast && techniques.slide_tables && is_alone;
    small::Settings::of(context).filter(|_| is_wanted)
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

    fn solve_in(
        &self,
        context: &Context,
        scratch: &mut small::Scratch,
    ) -> Result<Solution, SearchError> {
        let stats = Stats::default();
        let techniques = &context.options().techniques;
        if self.is_won() {
            Ok(Solution { answer: Some(0), moves: context.options().moves.then(Vec::new), stats })
        } else if let Some(settings) = small_search(context).filter(|_| small::fits(self)) {
            let solution = scratch.solve_one(self, settings);
            context.credit(solution.stats.nodes);
            Ok(solution)
        } else if techniques.engine == Engine::Naive || !techniques.slide_tables && !techniques.memo
        {
            naive::solve(self, context)
        } else if !techniques.slide_tables {
            naive::solve_by_levels(self, context)
        } else if !techniques.memo {
            require_limit(context)?;
            depth_first::solve(self, context)
        } else {
            large::solve(self, context)
        }
    }

    fn solve_all_in(
        mut boards: &[&Self],
        context: &Context,
        scratch: &mut small::Scratch,
        solutions: &mut Vec<Solution>,
    ) -> Result<(), SearchError> {
        let settings = small_search(context);
        while let Some(first) = boards.first() {
            context.in_time(|| first.known_at_once())?;
            let small =
                boards.iter().take(small::BOARDS).take_while(|board| small::fits(board)).count();
            let solved = solutions.len();
            if let Some(settings) = settings.filter(|_| small > 0) {
                scratch.solve(Level::new(), &boards[..small], settings, solutions);
                context.credit(solutions[solved..].iter().map(|found| found.stats.nodes).sum());
            } else {
                solutions.push(first.solve_in(context, scratch)?);
            }
            boards = &boards[solutions.len() - solved..];
        }
        Ok(())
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
        } else if small::fits(self) && context.helpers(false).is_none() {
            Ok(scratch.count(self, context))
        } else {
            large::count(self, context)
        }
    }
}
