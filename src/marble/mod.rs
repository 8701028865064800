//! Marble escape.
//!
//! A tilt rolls all marbles at once until none can move. A marble that reaches a hole drops out
//! and blocks nothing. A tilt in which a blue marble drops loses, even if a red one drops too.
//! The answer is the fewest tilts after which no red marble is left.

mod board;
mod crowd;
mod generate;
mod glance;
mod naive;
mod numbers;
mod pair;
mod small;
mod tracks;

pub(crate) use board::Cells;
pub use board::{Board, Cell};
pub use generate::Generator;

use crate::search::{Job, Searchable, levels, walk};
use crate::{Budget, Census, Engine, Known, SearchError, Solution, Stats};
use crowd::Crowd;
use pair::Pair;

impl Searchable for Board {
    type Scratch = small::Scratch;

    fn known_at_once(&self) -> Known {
        Known::NoWayWithin(0)
    }

    #[inline]
    fn solve_in(&self, job: &Job, scratch: &mut small::Scratch) -> Result<Solution, SearchError> {
        let stats = Stats::default();
        let no_room = |_| Budget::Memory.ran_out(Known::NoWayWithin(0), stats);
        if self.is_won() {
            Ok(Solution { answer: Some(0), moves: job.options().moves.then(Vec::new), stats })
        } else if job.options().engine == Engine::Naive {
            naive::solve(self, job)
        } else if small::fits(self) {
            Ok(small::solve(self, job, scratch))
        } else if self.is_pair() {
            levels::solve(&Pair::new(self, job, false).map_err(no_room)?, job)
        } else {
            levels::solve(&Crowd::new(self, job).map_err(no_room)?, job)
        }
    }

    fn count_in(&self, job: &Job, scratch: &mut small::Scratch) -> Result<Census, SearchError> {
        let stats = Stats::default();
        let no_room = |_| Budget::Memory.ran_out(Known::Levels(vec![1]), stats);
        if self.is_won() {
            Ok(Census { levels: Vec::new(), stats })
        } else if job.options().engine == Engine::Naive {
            walk::count(self, job, |board| !board.is_won())
        } else if small::fits(self) {
            Ok(small::count(self, job, scratch))
        } else if self.is_pair() {
            levels::count(&Pair::new(self, job, true).map_err(no_room)?, job)
        } else {
            levels::count(&Crowd::new(self, job).map_err(no_room)?, job)
        }
    }
}
