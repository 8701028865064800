//! A puzzle under one of its names, and the size of its boards.

use crate::{Depth, Puzzle, Solution};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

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
        match u64::try_from(self.number(solution.answer)) {
            Ok(number) => tiltbench_engine::input::write_line(&[number], out),
            Err(_) => out.push_str("-1\n"),
        }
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

/// `N`, or `ROWSxCOLS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pub rows: usize,
    pub cols: usize,
}

impl Size {
    pub const fn square(side: usize) -> Self {
        Self { rows: side, cols: side }
    }

    pub fn of(board: &impl Puzzle) -> Self {
        let (rows, cols) = board.dimensions();
        Self { rows, cols }
    }

    pub fn cells(self) -> usize {
        self.rows * self.cols
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let size = rows.parse().ok().zip(cols.parse().ok());
        size.map(|(rows, cols)| Self { rows, cols }).ok_or("give a size such as 20 or 8x10")
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}", self.rows, self.cols)
    }
}
