use crate::{BoardError, Direction};
use smallvec::SmallVec;
use std::fmt;

/// The code of the largest tile that a board may start with.
const MAX_CODE: u8 = 41;

/// A board of up to 6×6 needs no allocation, which would be a large part of a short search.
const INLINE_CELLS: usize = 40;
type Cells = SmallVec<[u8; INLINE_CELLS]>;

/// A cell's byte: 0 if it is empty, else one more than the tile's exponent.
pub(crate) fn code_of(tile: u64) -> Result<u8, BoardError> {
    let mend = "a cell is 0, or a power of two from 1 to 2^40";
    if tile > Board::MAX_TILE {
        Err(BoardError::new(format!("{tile} is past the tile limit"), mend))
    } else if tile & tile.wrapping_sub(1) != 0 {
        Err(BoardError::new(format!("{tile} is no power of two"), mend))
    } else {
        Ok(code_of_made(tile))
    }
}

/// The code of a tile, which may be one that moves have made.
pub fn code_of_made(tile: u64) -> u8 {
    (u64::BITS - tile.leading_zeros()) as u8
}

/// The tile that a code stands for.
#[inline]
pub fn tile_of(code: u8) -> u64 {
    (1 << code) >> 1
}

/// A square 2048 board.
///
/// ```
/// # use tiltbench_engine as tiltbench;
/// use tiltbench::{Direction, tiles::Board};
///
/// let board = Board::new(2, &[2, 2, 0, 4])?;
/// assert_eq!(board.slide(Direction::Left).to_string(), "2\n4 0\n4 0\n");
/// # Ok::<(), tiltbench::BoardError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    size: usize,
    codes: Cells,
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
        let inline = codes.len() <= INLINE_CELLS;
        let codes = if inline { Cells::from_slice(&codes) } else { codes.into_vec().into() };
        Self { size, codes }
    }

    /// A board with no tile, for [`codes_mut`](Self::codes_mut) to fill. The caller vouches for the
    /// size.
    #[inline]
    pub(crate) fn empty(size: usize) -> Self {
        let codes = match size * size {
            cells @ ..=INLINE_CELLS => Cells::from_buf_and_len([0; _], cells),
            cells => Cells::from_elem(0, cells),
        };
        Self { size, codes }
    }

    /// The board of its first cells, which is no larger.
    #[inline]
    pub(crate) fn truncated(mut self, size: usize) -> Self {
        self.codes.truncate(size * size);
        Self { size, ..self }
    }

    /// The cells, row by row. The caller vouches for the codes that it writes.
    #[inline]
    pub(crate) fn codes_mut(&mut self) -> &mut [u8] {
        &mut self.codes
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

    /// No tile above this can be made in `depth` moves. A tile doubles at most once in a move, so
    /// only those of at least `target / 2^depth` can be part of the target, and they must add up to
    /// it. What rules out one target rules out all larger ones, which are made from it.
    #[doc(hidden)]
    pub fn upper_bound(&self, depth: u64) -> u64 {
        let may_make = |&target: &u64| {
            let smallest = if depth < 64 { target >> depth } else { 0 };
            self.tiles().filter(|&tile| tile >= smallest).sum::<u64>() >= target
        };
        let targets = std::iter::successors(Some(self.largest().max(1)), |tile| Some(tile * 2));
        targets.take_while(may_make).last().unwrap_or(0)
    }

    /// The board after a move.
    #[must_use]
    pub fn slide(&self, direction: Direction) -> Self {
        let mut next = Self::empty(self.size);
        slide(self.size, &self.codes, direction, &mut next.codes);
        next
    }

    #[inline]
    pub(super) fn codes(&self) -> &[u8] {
        &self.codes
    }

    #[inline]
    pub(super) fn top_code(&self) -> u8 {
        self.codes.iter().fold(0, |top, &code| top.max(code))
    }
}

/// The rule of a move, played into the empty cells of `next`. Cells hold codes, so a merge adds one.
fn slide(size: usize, cells: &[u8], direction: Direction, next: &mut [u8]) {
    // The cell in a line that is so many steps from the edge that the tiles slide towards.
    let at = |line: usize, step: usize| match direction {
        Direction::Up => step * size + line,
        Direction::Down => (size - 1 - step) * size + line,
        Direction::Left => line * size + step,
        Direction::Right => line * size + (size - 1 - step),
    };
    for line in 0..size {
        let mut placed = 0;
        let mut may_merge = false;
        for step in 0..size {
            let tile = cells[at(line, step)];
            if tile == 0 {
                continue;
            }
            if may_merge && next[at(line, placed - 1)] == tile {
                next[at(line, placed - 1)] += 1;
                may_merge = false;
            } else {
                next[at(line, placed)] = tile;
                placed += 1;
                may_merge = true;
            }
        }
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
