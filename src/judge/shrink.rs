//! Making a failing board small, while it stays valid and still fails.

use super::case::{Case, Explain};
use super::runner::{Attempt, Runner};
use super::strict::{self, Strict};
use crate::game::{Canvas, Game};
use crate::system::failure::Outcome;
use crate::system::stopwatch::Stopwatch;
use std::time::Duration;

/// The program's own time, so that a busy machine gives the same board as an idle one.
const TIME: Duration = Duration::from_secs(5);
/// For a program that mostly waits.
const WALL_TIME: Duration = Duration::from_secs(15);

pub trait Shrink: Game {
    /// Simpler boards, the boldest changes first. Each is lower in an order with no endless descent.
    fn simpler(&self) -> Vec<Canvas<Self::Cell>>;
}

/// The simplest failure with the same verdict that a few seconds find.
pub fn shrink<B: Shrink + Explain + Strict>(
    runner: &Runner,
    mut case: Case<B>,
    mut attempt: Attempt,
) -> Outcome<(Case<B>, Attempt)> {
    let clock = Stopwatch::start();
    let mut spent = Duration::ZERO;
    // After a success it goes on from the same place in the list, so that a round stays linear.
    let mut place = 0;
    let mut improved = false;
    let mut candidates = case.board.simpler();
    while spent < TIME && clock.elapsed() < WALL_TIME && (place < candidates.len() || improved) {
        if place >= candidates.len() {
            place = 0;
            improved = false;
        }
        let board = B::from_canvas(&candidates[place])
            .filter(|board| *board != case.board && strict::is_valid(board));
        if let Some(board) = board {
            let smaller = Case::new(case.problem, board)?;
            let again = runner.try_case(&smaller)?;
            spent += again.run.time();
            if again.verdict == attempt.verdict {
                case = smaller;
                attempt = again;
                improved = true;
                candidates = case.board.simpler();
                continue;
            }
        }
        place += 1;
    }
    Ok((case, attempt))
}
