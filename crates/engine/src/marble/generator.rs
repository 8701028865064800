use super::board::{BLUE, FLOOR, HOLE, RED, WALL};
use super::{Board, Cells};
use crate::random::Chance;
use crate::{BoardError, Random};

/// Makes random boards.
///
/// ```
/// # use tiltbench_engine as tiltbench;
/// use tiltbench::{Random, marble::{Cell, Generator}};
///
/// let board = Generator::new(8, 12, [2, 3, 1])?.walls(0.1)?.board(&mut Random::new(7, 0));
/// assert_eq!(board.cells().filter(|&cell| cell == Cell::Blue).count(), 3);
/// # Ok::<(), tiltbench::BoardError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Generator {
    rows: usize,
    cols: usize,
    walls: f64,
    pieces: [usize; 3],
}

impl Generator {
    /// Boards of this size with so many reds, blues and holes, and a fifth of the inside walled.
    pub fn new(rows: usize, cols: usize, pieces: [usize; 3]) -> Result<Self, BoardError> {
        Board::check_size(rows, cols)?;
        let [reds, blues, holes] = pieces;
        let cause = if reds == 0 || holes == 0 {
            "a board needs a red marble and a hole".into()
        } else if reds.saturating_add(blues) > Board::MAX_MARBLES {
            "the marbles are past the limit of 64".into()
        } else if holes.saturating_add(reds + blues) > (rows - 2) * (cols - 2) {
            format!("the marbles and holes do not fit inside the border of a {rows}×{cols} board")
        } else {
            return Ok(Self { rows, cols, walls: 0.2, pieces });
        };
        Err(BoardError::new(cause, ""))
    }

    /// The chance that a cell inside the border is a wall.
    pub fn walls(self, walls: f64) -> Result<Self, BoardError> {
        if !(0.0..=1.0).contains(&walls) {
            return Err(BoardError::new(
                format!("a wall density of {walls} is not from 0 to 1"),
                "",
            ));
        }
        Ok(Self { walls, ..self })
    }

    /// The next board of a stream of random numbers.
    pub fn board(&self, random: &mut Random) -> Board {
        let (rows, cols) = (self.rows, self.cols);
        // At first a wall is 1 and floor is 0. A choice between two symbols would compile to a branch
        // that no processor can predict.
        let mut symbols = Cells::from_elem(1, rows * cols);
        let cells = symbols.as_mut_slice();
        // A copy stays in registers.
        let (mut numbers, walls) = (random.clone(), Chance::new(self.walls));
        for row in cells.chunks_exact_mut(cols).take(rows - 1).skip(1) {
            row[1..cols - 1].fill_with(|| u8::from(numbers.happens(walls)));
        }
        *random = numbers;
        cells.iter_mut().for_each(|cell| *cell = if *cell == 0 { FLOOR } else { WALL });
        for (piece, count) in [RED, BLUE, HOLE].into_iter().zip(self.pieces) {
            let mut placed = 0;
            while placed < count {
                let cell =
                    &mut cells[(1 + random.below(rows - 2)) * cols + 1 + random.below(cols - 2)];
                if *cell == WALL || *cell == FLOOR {
                    *cell = piece;
                    placed += 1;
                }
            }
        }
        Board::from_checked(rows, cols, [self.pieces[0] as u8, self.pieces[1] as u8], symbols)
    }
}
