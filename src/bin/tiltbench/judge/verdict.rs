//! Whether one run on one board was right.

use super::export::Test;
use crate::failure::Outcome;
use crate::problem::Name;
use crate::process::{Ending, Run};
use crate::{draw, units};
use serde::Serialize;
use std::time::Duration;
use tiltbench::{Direction, Options, Puzzle, Solution, Solver};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
}

impl Verdict {
    pub fn title(self) -> &'static str {
        match self {
            Self::Accepted => "Accepted",
            Self::WrongAnswer => "Wrong answer",
            Self::TimeLimit => "Time limit exceeded",
            Self::MemoryLimit => "Memory limit exceeded",
            Self::OutputLimit => "Output limit exceeded",
            Self::RuntimeError => "Runtime error",
            Self::CompileError => "Compile error",
        }
    }
}

/// Tells a board that is won from one that is not.
pub trait Goal: Puzzle {
    fn is_goal(&self) -> bool;
}

impl Goal for tiltbench::tiles::Board {
    fn is_goal(&self) -> bool {
        false
    }
}

impl Goal for tiltbench::marble::Board {
    fn is_goal(&self) -> bool {
        self.is_won()
    }
}

/// A board of a problem, with its answer.
pub struct Case<B> {
    pub problem: Name,
    pub board: B,
    pub solution: Solution,
    pub test: Test,
}

impl<B> AsRef<Test> for Case<B> {
    fn as_ref(&self) -> &Test {
        &self.test
    }
}

pub fn options(problem: Name) -> Options {
    Options::new(problem.depth()).threads(1).moves(problem.prints_moves())
}

/// The lines of some output, less white space at their ends and blank lines at its end.
pub fn lines(output: &str) -> Vec<&str> {
    output.trim_end().lines().map(str::trim_end).collect()
}

impl<B: Goal> Case<B> {
    pub fn new(problem: Name, board: B) -> Outcome<Self> {
        let solution = Solver::new(options(problem)).solve(&board)?;
        Ok(Self::solved(problem, board, solution))
    }

    pub fn solved(problem: Name, board: B, solution: Solution) -> Self {
        Self { problem, test: Test::new(problem, board.to_string(), &solution), board, solution }
    }

    /// The verdict on a run and, unless the two answers say it all, the reason.
    pub fn judge(&self, run: &Run, time_limit: Duration) -> (Verdict, Option<String>) {
        match run.ending {
            Ending::OutOfMemory => (Verdict::MemoryLimit, None),
            Ending::TooMuchOutput => (Verdict::OutputLimit, None),
            Ending::Exited(status) if !status.success() => {
                (Verdict::RuntimeError, Some(format!("the program ended with {status}")))
            }
            // Waiting for a core is not the program's fault, nor are its runtime's own threads.
            Ending::Exited(_) if run.wall_time.min(run.processor_time) <= time_limit => {
                match self.check(&run.output) {
                    Ok(()) => (Verdict::Accepted, None),
                    Err(reason) => (Verdict::WrongAnswer, reason),
                }
            }
            ending => {
                let end = if ending == Ending::OutOfTime { "was stopped" } else { "finished" };
                (
                    Verdict::TimeLimit,
                    Some(format!(
                        "the program {end} after {}",
                        units::seconds(run.wall_time.as_secs_f64())
                    )),
                )
            }
        }
    }

    pub fn check(&self, output: &str) -> Result<(), Option<String>> {
        let actual = lines(output);
        let expected = lines(&self.test.answer);
        match (&actual[..], &expected[..]) {
            ([], _) => Err(Some("the program printed nothing".into())),
            ([first, ..], [answer, ..]) if first != answer => Err(None),
            ([_], [_, _]) => Err(Some("the line of moves is missing".into())),
            ([_, moves], [_, right]) => self.replay(moves, right.len()).map_err(Some),
            _ if actual.len() > expected.len() => {
                Err(Some("the program printed more than the answer".into()))
            }
            _ => Ok(()),
        }
    }

    /// Any shortest way is right.
    fn replay(&self, letters: &str, shortest: usize) -> Result<(), String> {
        let moves: Option<Vec<_>> = letters.chars().map(Direction::from_letter).collect();
        let moves = moves
            .ok_or("the moves must be the letters U, D, L and R, with nothing between them")?;
        if moves.len() != shortest {
            return Err(format!("there are {} moves, not {shortest}", moves.len()));
        }
        let boards: Vec<_> = draw::replay(&self.board, &moves).collect();
        match &boards[..] {
            _ if boards.len() <= shortest => {
                Err(format!("the blue marble drops in move {} of {letters}", boards.len()))
            }
            [.., last] if last.is_goal() => Ok(()),
            _ => Err(format!("the red marble is still on the board after {letters}")),
        }
    }
}
