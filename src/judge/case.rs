//! A board with its answer, and whether some output is right for it.

use super::Judge;
use super::export::Test;
use crate::game::{Problem, Size};
use crate::programs::output::compare;
use crate::system::failure::{Failure, Outcome};
use crate::{Options, Solution, Solver};

/// A board of a problem, with its answer.
#[derive(Clone)]
pub struct Case {
    pub test: Test,
    pub size: Size,
    pub solution: Solution,
}

pub fn options(problem: Problem) -> Options {
    Options::new(problem.depth).threads(1).moves(problem.prints_moves())
}

impl Case {
    pub fn new(judge: &dyn Judge, board: &str) -> Outcome<Self> {
        // The usual help would name flags that `judge` and `check` do not have.
        judge.solve(board, &Solver::new(options(judge.problem()))).map_err(|error| {
            Failure::Budget(format!(
                "a board is too large to find its answer: {error}\n  help: keep to the limits of problem {}",
                judge.problem()
            ))
        })
    }

    pub fn board(&self) -> &str {
        &self.test.input
    }

    /// What tests are sorted by, to run the smallest first.
    pub fn bulk(&self) -> (usize, usize) {
        (self.size.cells(), self.board().len())
    }

    /// The error is the reason, unless the two answers say it all.
    pub fn check(&self, judge: &dyn Judge, output: &str) -> Result<(), Option<String>> {
        compare(&self.test.answer, output, &|moves| judge.check_moves(self, moves))
    }
}
