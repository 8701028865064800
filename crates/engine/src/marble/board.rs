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
        Some(self.rolled(direction)).filter(|next| next.blues == self.blues)
    }

    /// The board after a tilt, even one that loses.
    #[doc(hidden)]
    pub fn rolled(&self, direction: Direction) -> Self {
        let mut next = self.clone();
        let [reds, blues] = roll(self.cols(), &mut next.cells, direction);
        (next.reds, next.blues) = (self.reds - reds, self.blues - blues);
        next
    }

    /// As a [`tilt`](Self::tilt) for each move, but a move costs what its marbles cost, however
    /// large the board is and however far they roll.
    #[doc(hidden)]
    pub fn after(&self, moves: &[Direction]) -> Option<Self> {
        let mut board = self.clone();
        let cells = &mut board.cells[..];
        let mut marbles = Vec::from_iter((0..cells.len()).filter(|&at| is_marble(cells[at])));
        // For each direction, the steps from a cell to the next wall or hole, or 0 until needed.
        let mut reaches = Direction::ALL.map(|_| vec![0u16; cells.len()]);
        for &direction in moves {
            let step = step(self.cols(), direction);
            let ahead = |cell: usize, steps: u16| cell.wrapping_add_signed(step * steps as isize);
            // The marbles in front roll first.
            marbles.sort_unstable_by_key(|&cell| cell as isize * -step.signum());
            for cell in std::mem::take(&mut marbles) {
                let marble = std::mem::replace(&mut cells[cell], FLOOR);
                let reach = &mut reaches[direction as usize][cell];
                while ![WALL, HOLE].contains(&cells[ahead(cell, *reach)]) {
                    *reach += 1;
                }
                match (cells[ahead(cell, *reach)], marble) {
                    (HOLE, BLUE) => return None,
                    (HOLE, _) => board.reds -= 1,
                    _ => {
                        // Those in front have piled up against the wall.
                        let mut places = (0..*reach).rev().map(|steps| ahead(cell, steps));
                        let rest = places.find(|&at| cells[at] == FLOOR).expect("its own is free");
                        cells[rest] = marble;
                        marbles.push(rest);
                    }
                }
            }
        }
        Some(board)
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
        marbles += usize::from(is_marble(cell));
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

fn is_marble(symbol: u8) -> bool {
    symbol == RED || symbol == BLUE
}

/// What a move adds to the number of a cell.
fn step(cols: usize, direction: Direction) -> isize {
    match direction {
        Direction::Up => -(cols as isize),
        Direction::Down => cols as isize,
        Direction::Left => -1,
        Direction::Right => 1,
    }
}

/// The rule of a tilt. Returns how many reds dropped, and how many blues.
fn roll(cols: usize, cells: &mut [u8], direction: Direction) -> [u8; 2] {
    let ahead = |cell: usize| cell.wrapping_add_signed(step(cols, direction));
    let mut dropped = [0; 2];
    for step in 0..cells.len() {
        // The marbles in front roll first.
        let backwards = matches!(direction, Direction::Down | Direction::Right);
        let mut cell = if backwards { cells.len() - 1 - step } else { step };
        let marble = cells[cell];
        if !is_marble(marble) {
            continue;
        }
        cells[cell] = FLOOR;
        while cells[ahead(cell)] == FLOOR {
            cell = ahead(cell);
        }
        match cells[ahead(cell)] {
            HOLE => dropped[usize::from(marble == BLUE)] += 1,
            _ => cells[cell] = marble,
        }
    }
    dropped
}

#[cfg(test)]
mod tests {
    use crate::marble::Generator;
    use crate::{Direction, Random};

    #[test]
    fn many_moves_at_once_end_as_one_tilt_after_another() {
        let random = &mut Random::new(1, 0);
        let (mut lost, mut won) = (0, 0);
        for _ in 0..2000 {
            let pieces = [1 + random.below(5), random.below(4), 1 + random.below(2)];
            let generator = Generator::new(6 + random.below(8), 6 + random.below(8), pieces);
            let board = generator.unwrap().board(random);
            let length = random.below(40);
            let moves = Vec::from_iter((0..length).map(|_| Direction::ALL[random.below(4)]));
            let expected = moves.iter().try_fold(board.clone(), |board, &way| board.tilt(way));
            assert_eq!(board.after(&moves), expected, "{board}{moves:?}");
            lost += usize::from(expected.is_none());
            won += usize::from(expected.is_some_and(|board| board.is_won()));
        }
        assert!(lost > 50 && won > 20, "{lost} {won}");
    }
}
