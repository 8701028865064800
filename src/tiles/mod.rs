//! 2048 without spawns.
//!
//! A move slides every tile as far as it goes. Two equal tiles that meet merge into their sum,
//! the pair nearest the edge first, and a tile merges at most once in a move. The answer is the
//! largest tile that the moves allowed can make.

mod batch;
mod board;
mod bound;
mod cascade;
mod count;
mod expand;
mod generate;
mod grid;
pub(crate) mod kernel;
#[cfg(test)]
mod kernel_tests;
mod moves;
mod naive;
mod search;
mod table;
mod textbook;

pub use board::Board;
pub(crate) use board::code_of;
pub use generate::Generator;

use crate::search::{Job, Searchable, walk};
use crate::{Census, Engine, Known, SearchError, Solution};

impl Searchable for Board {
    type Scratch = ();

    fn known_at_once(&self) -> Known {
        Known::AtLeast(self.largest())
    }

    fn solve_in(&self, job: &Job, (): &mut ()) -> Result<Solution, SearchError> {
        match job.options().engine {
            Engine::Naive => naive::solve(self, job),
            Engine::Fast => moves::solve(self, job),
        }
    }

    fn count_in(&self, job: &Job, (): &mut ()) -> Result<Census, SearchError> {
        match job.options().engine {
            Engine::Naive => walk::count(self, job, |_| true),
            Engine::Fast => count::count(self, job),
        }
    }
}
