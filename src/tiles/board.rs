use crate::{BoardError, Direction};
use std::fmt;

/// The code of the largest tile that a board may start with.
const MAX_CODE: u8 = 41;

/// A cell's byte: 0 if it is empty, else one more than the tile's exponent.
pub(crate) fn code_of(tile: u64) -> Result<u8, BoardError> {
    let mend = "a cell is 0, or a power of two from 1 to 2^40";
    if tile > Board::MAX_TILE {
        Err(BoardError::new(format!("{tile} is past the tile limit"), mend))
    } else if tile & tile.wrapping_sub(1) != 0 {
        Err(BoardError::new(format!("{tile} is no power of two"), mend))
    } else {
        Ok((u64::BITS - tile.leading_zeros()) as u8)
    }
}

pub(super) fn tile_of(code: u8) -> u64 {
    (1 << code) >> 1
}

/// A square 2048 board.
///
/// ```
/// use tiltbench::{Direction, tiles::Board};
///
/// let board = Board::new(2, &[2, 2, 0, 4])?;
/// assert_eq!(board.slide(Direction::Left).to_string(), "2\n4 0\n4 0\n");
/// # Ok::<(), tiltbench::BoardError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    size: usize,
    codes: Box<[u8]>,
}

impl Board {
    /// The most rows, and columns.
    pub const MAX_SIZE: usize = 256;
    /// The largest tile that a board may start with.
    pub const MAX_TILE: u64 = 1 << (MAX_CODE - 1);

    /// A board from its tiles, row by row, with 0 for an empty cell.
    pub fn new(size: usize, tiles: &[u64]) -> Result<Self, BoardError> {
        Self::check_size(size)?;
        if tiles.len() != size * size {
            let cause = format!("there are {} cells, not {}", tiles.len(), size * size);
            return Err(BoardError::new(cause, "give every cell, with 0 for an empty one"));
        }
        let code = |(cell, &tile)| code_of(tile).map_err(|error| error.at(cell));
        Ok(Self { size, codes: tiles.iter().enumerate().map(code).collect::<Result<_, _>>()? })
    }

    pub(crate) fn check_size(size: usize) -> Result<(), BoardError> {
        let mend = "a 2048 board has from 1 to 256 rows";
        match size {
            0 => Err(BoardError::new("the size is 0", mend)),
            1..=Self::MAX_SIZE => Ok(()),
            _ => Err(BoardError::new("the size is past the limit of 256", mend)),
        }
    }

    /// The caller vouches for the size and the codes.
    pub(crate) fn from_codes(size: usize, codes: Box<[u8]>) -> Self {
        debug_assert_eq!(codes.len(), size * size);
        Self { size, codes }
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The tiles, row by row, with 0 for an empty cell.
    pub fn tiles(&self) -> impl Iterator<Item = u64> + '_ {
        self.codes.iter().map(|&code| tile_of(code))
    }

    /// The largest tile, or 0 on an empty board.
    pub fn largest(&self) -> u64 {
        tile_of(self.top_code())
    }

    /// The board after a move.
    #[must_use]
    pub fn slide(&self, direction: Direction) -> Self {
        Self { size: self.size, codes: super::naive::slide(self.size, &self.codes, direction) }
    }

    pub(super) fn codes(&self) -> &[u8] {
        &self.codes
    }

    pub(super) fn top_code(&self) -> u8 {
        self.codes.iter().fold(0, |top, &code| top.max(code))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.size)?;
        for (cell, tile) in self.tiles().enumerate() {
            write!(out, "{tile}")?;
            out.write_str(if (cell + 1) % self.size == 0 { "\n" } else { " " })?;
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
