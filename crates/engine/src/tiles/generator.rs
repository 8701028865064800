use super::{Board, code_of};
use crate::random::Chance;
use crate::{BoardError, Random};
use std::hint::select_unpredictable;

/// Makes random boards, each with at least one tile.
///
/// ```
/// # use tiltbench_engine as tiltbench;
/// use tiltbench::{Random, tiles::Generator};
///
/// let generator = Generator::new(4)?.fill(1.0)?.tiles(8, 8)?;
/// assert!(generator.board(&mut Random::new(7, 0)).tiles().all(|tile| tile == 8));
/// # Ok::<(), tiltbench::BoardError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Generator {
    size: usize,
    fill: f64,
    smallest: u8,
    largest: u8,
}

impl Generator {
    /// Boards of this size, nine tenths full of tiles from 2 to 1024.
    pub fn new(size: usize) -> Result<Self, BoardError> {
        Board::check_size(size).map(|()| Self { size, fill: 0.9, smallest: 2, largest: 11 })
    }

    /// The chance that a cell has a tile.
    pub fn fill(self, fill: f64) -> Result<Self, BoardError> {
        if !(0.0..=1.0).contains(&fill) {
            return Err(BoardError::new(format!("a fill of {fill} is not from 0 to 1"), ""));
        }
        Ok(Self { fill, ..self })
    }

    /// The range of the tiles. Each power of two in it is as likely as the others.
    pub fn tiles(self, smallest: u64, largest: u64) -> Result<Self, BoardError> {
        if smallest == 0 || smallest > largest {
            return Err(BoardError::new(
                format!("{smallest} to {largest} is no range of tiles"),
                "",
            ));
        }
        Ok(Self { smallest: code_of(smallest)?, largest: code_of(largest)?, ..self })
    }

    /// The next board of a stream of random numbers.
    pub fn board(&self, random: &mut Random) -> Board {
        let kinds = usize::from(self.largest - self.smallest) + 1;
        let tile = |random: &mut Random| self.smallest + random.below(kinds) as u8;
        let cells = self.size * self.size;
        let mut board = Board::empty(self.size);
        let codes = board.codes_mut();
        // A copy stays in registers.
        let (mut numbers, fill) = (random.clone(), Chance::new(self.fill));
        codes.fill_with(|| {
            let code = tile(&mut numbers);
            select_unpredictable(numbers.happens(fill), code, 0)
        });
        *random = numbers;
        if codes.iter().all(|&code| code == 0) {
            let cell = random.below(cells);
            codes[cell] = tile(random);
        }
        board
    }
}
