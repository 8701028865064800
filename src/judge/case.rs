//! A board with its answer, and whether some output is right for it.

use super::Judge;
use super::export::Test;
use crate::game::{Problem, Size};
use crate::system::failure::{Failure, Outcome};
use crate::{Direction, Options, Puzzle, Solution, Solver};

/// Editors and terminals do not show it, but a judge compares it like any other character.
pub const BYTE_ORDER_MARK: char = '\u{feff}';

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

/// The lines of some output, less white space at their ends and blank lines at its end.
pub fn lines(output: &str) -> Vec<&str> {
    output.trim_end().lines().map(str::trim_end).collect()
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

/// Whether some output is right for a board, given its solution.
pub fn is_right<B: Puzzle>(problem: Problem, board: &B, solution: &Solution, output: &str) -> bool {
    let wins = |moves: &[Direction]| {
        let last = moves.iter().try_fold(board.clone(), |board, &way| board.apply(way));
        last.filter(B::has_ended).map(drop).ok_or_else(String::new)
    };
    compare(&Test::new(problem, String::new(), solution).answer, output, &wins).is_ok()
}

type MoveCheck<'a> = &'a dyn Fn(&[Direction]) -> Result<(), String>;

fn compare(answer: &str, output: &str, check_moves: MoveCheck) -> Result<(), Option<String>> {
    let (actual, expected) = (lines(output), lines(answer));
    let reason = match (&actual[..], &expected[..]) {
        _ if output.contains(BYTE_ORDER_MARK) => "the output has an invisible byte order mark",
        ([], _) => "the program printed nothing",
        ([first, ..], [number, ..]) if first != number => return Err(None),
        ([_], [_, _]) => "the line of moves is missing",
        ([_, moves], [_, right]) => return replay(moves, right.len(), check_moves).map_err(Some),
        _ if actual.len() > expected.len() => "the program printed more than the answer",
        _ => return Ok(()),
    };
    Err(Some(reason.into()))
}

/// Any shortest way is right.
fn replay(letters: &str, shortest: usize, check_moves: MoveCheck) -> Result<(), String> {
    let moves: Option<Vec<_>> = letters.chars().map(Direction::from_letter).collect();
    let moves =
        moves.ok_or("the moves must be the letters U, D, L and R, with nothing between them")?;
    if moves.len() != shortest {
        return Err(format!("there are {} moves, not {shortest}", moves.len()));
    }
    check_moves(&moves)
}
