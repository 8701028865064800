//! A puzzle under one of its names.

use super::size::Size;
use crate::{Depth, Puzzle, Solution};
use std::fmt;
use std::time::Duration;

pub trait Described: Puzzle + 'static {
    /// The puzzle under its own name, which has no limits on input, and then the judge's problems.
    const PROBLEMS: &[Problem];
    /// The largest board of those problems, which is also the default.
    const LARGEST: Size;
    /// Whether the fast engine can be told to keep no table.
    const TABLE_IS_OPTIONAL: bool;
    /// What plays the moves, if no vector kernel does.
    const OWN_KERNEL: Option<&str>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    pub name: &'static str,
    pub help: &'static str,
    pub depth: Depth,
    pub prints: Prints,
    /// `None` for a puzzle under its own name.
    pub time_limit: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prints {
    /// The answer, or -1.
    Answer,
    /// 1 if there is an answer, else 0.
    Possible,
    AnswerAndMoves,
}

impl Problem {
    /// Whether it is one of the judge's problems, with their input limits.
    pub fn is_judged(self) -> bool {
        self.time_limit.is_some()
    }

    pub fn prints_moves(self) -> bool {
        self.prints == Prints::AnswerAndMoves
    }

    /// The number that is printed for an answer.
    #[inline]
    pub fn number(self, answer: Option<u64>) -> i64 {
        match self.prints {
            Prints::Possible => answer.is_some().into(),
            Prints::Answer | Prints::AnswerAndMoves => answer.map_or(-1, |answer| answer as i64),
        }
    }

    /// Appends the number, and a line of moves if the solution has them.
    #[inline]
    pub fn write(self, solution: &Solution, out: &mut String) {
        out.push_str(itoa::Buffer::new().format(self.number(solution.answer)));
        out.push('\n');
        if let Some(moves) = &solution.moves {
            out.extend(moves.iter().map(|way| way.letter()));
            out.push('\n');
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name)
    }
}
