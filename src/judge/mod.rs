//! A verdict on someone's program for one of the problems.
//!
//! ```text
//! a program ─► judging: small tests, heavy ones, the suite, fresh boards ─► report
//!                 └─ a failure ─► analysis: hints, diagnosis, shrink ───────┘
//! ```

pub mod analysis;
pub mod boards;
pub mod case;
#[cfg(feature = "xtask")]
pub mod choose;
mod diagnosis;
pub mod export;
pub mod hints;
pub mod judging;
pub mod mistakes;
pub mod mixed;
pub mod package;
pub mod report;
pub mod runner;
pub mod selection;
pub mod shrink;
pub mod strict;
pub mod suite;
#[cfg(test)]
pub mod suite_checks;
pub mod test_files;
pub mod verdict;

use crate::game::Problem;
use crate::system::failure::Outcome;
use crate::{Direction, SearchError, Solver};
use case::Case;
use std::time::Duration;
use tiltbench_engine::search::Resources;

/// A problem's suite, mistakes and shrinking: what `judge`, `check`, `validate` and `gen --suite`
/// need.
///
/// A board is its text in the input format, as the judged program sees it. So no method mentions
/// a board's type, and the judge is compiled once for all puzzles. [`boards`] has the methods
/// that are alike for every puzzle.
pub trait Judge: Sync {
    fn problem(&self) -> Problem;

    /// The boards of one of our own files.
    fn read(&self, text: &str) -> Vec<String>;

    fn solve(&self, board: &str, solver: &Solver) -> Result<Case, SearchError>;

    /// One of a board's eight rotations and mirror images.
    fn oriented(&self, board: &str, orientation: usize) -> String;

    /// Draw number `index` of the problem's [mixed] set.
    fn fresh(&self, seed: u64, index: u64, resources: &Resources) -> Result<String, SearchError>;

    /// Reads one board, and holds it to the problem's exact format and limits.
    fn check_format(&self, lines: &mut strict::Lines) -> Result<(), strict::Rejection>;

    /// Why some moves, which are as many as the right ones, do not reach the answer.
    fn check_moves(&self, case: &Case, moves: &[Direction]) -> Result<(), String>;

    /// Why the answer is what it is, given the moves that reach it.
    fn explain(&self, board: &str, moves: Option<&[Direction]>) -> Option<report::Explanation>;

    /// Simpler boards, the boldest changes first, less the first `skipped`. Simplifying again and
    /// again must come to an end.
    fn simpler(&self, board: &str, skipped: usize) -> shrink::Candidates;

    fn suite(&self) -> suite::Suite;

    /// The catalogue: every form of every known mistake.
    fn mistakes(&self) -> Vec<mistakes::Mistake>;

    /// What to check in a program that gives one answer to everything.
    fn what_a_constant_answer_suggests(&self) -> &'static str;

    /// Whether the catalogue's faulty solvers are quick on a board.
    fn suits_faulty_solvers(&self, _: &Case) -> bool {
        true
    }

    /// The cuts that a slow program may lack, the most basic first.
    fn cuts(&self) -> Vec<hints::Cut>;

    /// The time that Java, Kotlin and C# get even if their usual allowance gives less.
    fn least_virtual_machine_time(&self) -> Duration {
        Duration::ZERO
    }

    fn package(&self) -> package::Contents;

    /// Which of the package's groups a test belongs to.
    fn group(&self, case: &Case) -> Outcome<&'static str>;

    /// Chooses some of the boards in the puzzle's `suites/` anew.
    #[cfg(feature = "xtask")]
    fn choose(&self, part: choose::SuitePart) -> Outcome;
}
