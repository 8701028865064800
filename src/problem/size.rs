//! The size of a board.

use crate::Puzzle;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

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
