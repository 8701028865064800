use crate::{BoardError, Direction};
use smallvec::SmallVec;
use std::fmt;

/// The symbol of a wall.
pub const WALL: u8 = Cell::Wall as u8;
/// The symbol of floor.
pub const FLOOR: u8 = Cell::Floor as u8;
/// The symbol of a hole.
pub const HOLE: u8 = Cell::Hole as u8;
/// The symbol of a red marble.
pub const RED: u8 = Cell::Red as u8;
/// The symbol of a blue marble.
pub const BLUE: u8 = Cell::Blue as u8;

/// Symbols, row by row. A 10×10 board needs no allocation.
pub(crate) type Cells = SmallVec<[u8; INLINE_CELLS]>;
pub const INLINE_CELLS: usize = 104;

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Cell {
    /// `#`
    Wall = b'#',
    /// `.`
    Floor = b'.',
    /// `O`
    Hole = b'O',
    /// `R`
    Red = b'R',
    /// `B`
    Blue = b'B',
}

impl Cell {
    /// Its character in the input format.
    pub fn symbol(self) -> char {
        char::from(self as u8)
    }
}

/// A marble board: a border of walls, one or more reds and holes, and any number of blues.
///
/// ```
/// # use tiltbench_engine as tiltbench;
/// use tiltbench::{Direction, marble::Board};
///
/// let board: Board = "3 6\n######\n#RO.B#\n######".parse()?;
/// assert!(board.tilt(Direction::Right).is_some_and(|after| after.is_won()));
/// assert_eq!(board.tilt(Direction::Left), None);
/// # Ok::<(), tiltbench::ReadError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    rows: u16,
    cols: u16,
    reds: u8,
    blues: u8,
    cells: Cells,
}

impl Board {
    /// The most rows, and columns.
    pub const MAX_SIZE: usize = 1024;
    /// The most marbles of both colours together.
    pub const MAX_MARBLES: usize = 64;

    /// A board from its cells, row by row.
    pub fn new(rows: usize, cols: usize, cells: &[Cell]) -> Result<Self, BoardError> {
        Self::check_size(rows, cols)?;
        if cells.len() != rows * cols {
            let cause = format!("there are {} cells, not {}", cells.len(), rows * cols);
            return Err(BoardError::new(cause, "give every cell, the border too"));
        }
        let mut symbols = Cells::from_elem(0, cells.len());
        symbols.iter_mut().zip(cells).for_each(|(symbol, &cell)| *symbol = cell as u8);
        Self::from_symbols(rows, cols, symbols)
    }

    pub(crate) fn check_size(rows: usize, cols: usize) -> Result<(), BoardError> {
        let mend = "a marble board has from 3 to 1024 rows and columns, the border included";
        if rows.max(cols) > Self::MAX_SIZE {
            Err(BoardError::new("the size is past the limit of 1024", mend))
        } else if rows.min(cols) < 3 {
            Err(BoardError::new(format!("{rows}×{cols} leaves no room inside the border"), mend))
        } else {
            Ok(())
        }
    }

    /// The caller vouches for the size, and for the number of symbols.
    #[inline]
    pub(crate) fn from_symbols(rows: usize, cols: usize, cells: Cells) -> Result<Self, BoardError> {
        let [reds, blues, holes, plain] = census(&cells);
        let all = |line: &[u8]| line.iter().fold(true, |all, &cell| all & (cell == WALL));
        let sides = cells[cols - 1..].chunks(cols).fold(true, |all, ends| {
            all & (ends[0] == WALL) & ends.get(1).is_none_or(|&cell| cell == WALL)
        });
        let closed = sides && all(&cells[..cols]) && all(&cells[(rows - 1) * cols..]);
        let known = reds + blues + holes + plain == cells.len();
        if !(closed && known && reds > 0 && holes > 0 && reds + blues <= Self::MAX_MARBLES) {
            return Err(diagnose(cols, &cells));
        }
        Ok(Self::from_checked(rows, cols, [reds as u8, blues as u8], cells))
    }

    /// The caller vouches for every rule, and for the numbers of marbles.
    #[inline]
    pub(super) fn from_checked(
        rows: usize,
        cols: usize,
        [reds, blues]: [u8; 2],
        cells: Cells,
    ) -> Self {
        Self { rows: rows as u16, cols: cols as u16, reds, blues, cells }
    }

    /// The number of rows, the border included.
    pub fn rows(&self) -> usize {
        self.rows.into()
    }

    /// The number of columns, the border included.
    pub fn cols(&self) -> usize {
        self.cols.into()
    }

    /// The cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.cells.iter().map(|&symbol| match symbol {
            WALL => Cell::Wall,
            HOLE => Cell::Hole,
            RED => Cell::Red,
            BLUE => Cell::Blue,
            _ => Cell::Floor,
        })
    }

    /// The board after a tilt, or `None` if a blue marble drops.
    pub fn tilt(&self, direction: Direction) -> Option<Self> {
        let mut next = self.clone();
        next.reds -= roll(self.cols(), &mut next.cells, direction)?;
        Some(next)
    }

    /// Whether tilts have dropped every red marble. Such a board prints, but is no valid input.
    pub fn is_won(&self) -> bool {
        self.reds == 0
    }

    pub(super) fn symbols(&self) -> &[u8] {
        &self.cells
    }

    pub(super) fn is_pair(&self) -> bool {
        self.reds == 1 && self.blues == 1
    }
}

/// How many cells are red, blue, holes, and floor or wall. Counting in bytes lets it vectorise.
#[inline]
fn census(cells: &[u8]) -> [usize; 4] {
    let mut totals = [0; 4];
    for part in cells.chunks(240) {
        let mut counts = [0u8; 4];
        for &cell in part {
            counts[0] += u8::from(cell == RED);
            counts[1] += u8::from(cell == BLUE);
            counts[2] += u8::from(cell == HOLE);
            counts[3] += u8::from(cell == WALL) | u8::from(cell == FLOOR);
        }
        totals.iter_mut().zip(counts).for_each(|(total, count)| *total += usize::from(count));
    }
    totals
}

/// The first rule that the cells break.
#[cold]
fn diagnose(cols: usize, cells: &[u8]) -> BoardError {
    let mut marbles = 0;
    for (at, &cell) in cells.iter().enumerate() {
        let border =
            at < cols || at + cols >= cells.len() || at % cols == 0 || at % cols == cols - 1;
        marbles += usize::from(cell == RED || cell == BLUE);
        let (cause, mend) = if ![WALL, FLOOR, HOLE, RED, BLUE].contains(&cell) {
            ("this character is no cell", "cells are # wall, . floor, O hole, R red and B blue")
        } else if border && cell != WALL {
            ("the border is open", "every cell of the border is a wall, #")
        } else if marbles > Board::MAX_MARBLES {
            ("the marbles are past the limit of 64", "take some marbles off the board")
        } else {
            continue;
        };
        return BoardError::new(cause, mend).at(at);
    }
    if cells.contains(&RED) {
        BoardError::new("there is no hole", "mark a hole with O")
    } else {
        BoardError::new("there is no red marble", "mark a red marble with R")
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::input::print(self, out)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// The rule of a tilt. Returns how many reds dropped, or `None` if a blue did.
fn roll(cols: usize, cells: &mut [u8], direction: Direction) -> Option<u8> {
    let ahead = |cell: usize| match direction {
        Direction::Up => cell - cols,
        Direction::Down => cell + cols,
        Direction::Left => cell - 1,
        Direction::Right => cell + 1,
    };
    let mut dropped = 0;
    for step in 0..cells.len() {
        // The marbles in front roll first.
        let backwards = matches!(direction, Direction::Down | Direction::Right);
        let mut cell = if backwards { cells.len() - 1 - step } else { step };
        let marble = cells[cell];
        if marble != RED && marble != BLUE {
            continue;
        }
        cells[cell] = FLOOR;
        while cells[ahead(cell)] == FLOOR {
            cell = ahead(cell);
        }
        match (cells[ahead(cell)], marble) {
            (HOLE, BLUE) => return None,
            (HOLE, _) => dropped += 1,
            _ => cells[cell] = marble,
        }
    }
    Some(dropped)
}
