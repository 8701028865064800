//! Slide tables. A track is a run of open cells in a row or a column, between walls or holes:
//!
//! ```text
//!   # . R . # . . O . B #
//!     └─0─┘   └1┘   └2┘
//! ```
//!
//! A tilt keeps every marble on its track. It piles them up against the track's end, in their
//! order, or drops them all if that end is a hole.

use super::Board;
use super::board::{HOLE, WALL};
use crate::Direction;
use crate::search::{Budget, Lease};

/// The two tilts of each axis, by [side](Direction::side).
pub const BY_SIDE: [[Direction; 2]; 2] =
    [[Direction::Up, Direction::Down], [Direction::Left, Direction::Right]];

/// The end of a track that runs into a hole.
pub const DROP: u32 = u32::MAX;

/// The tracks along one axis.
#[derive(Default)]
pub struct Tracks {
    /// The track of each open cell.
    pub of_cell: Vec<u32>,
    /// The first and the last cell of each track, or [`DROP`].
    pub ends: Vec<[u32; 2]>,
    /// The difference between the numbers of neighbouring cells.
    pub step: u32,
}

impl Tracks {
    /// The tracks of the columns and of the rows.
    pub fn of(board: &Board, lease: &mut Lease) -> Result<[Self; 2], Budget> {
        let cells = board.symbols();
        // At most every other cell starts a track.
        let most_ends = cells.len() / 2 * size_of::<[u32; 2]>();
        let mut both = [Self::default(), Self::default()];
        for (tracks, step) in both.iter_mut().zip([board.cols(), 1]) {
            lease.grow(cells.len() * size_of::<u32>() + most_ends)?;
            tracks.ends.reserve_exact(cells.len() / 2);
            tracks.trace(cells.len(), |cell| cells[cell], step);
            tracks.ends.shrink_to_fit();
            lease.shrink(most_ends - size_of_val(&tracks.ends[..]));
        }
        Ok(both)
    }

    /// Becomes the tracks of so many cells, in the same buffers.
    #[inline]
    pub fn trace(&mut self, cells: usize, symbol: impl Fn(usize) -> u8, step: usize) {
        let open = |cell: usize| symbol(cell) != WALL && symbol(cell) != HOLE;
        let end =
            |cell: usize, beyond: usize| if symbol(beyond) == HOLE { DROP } else { cell as u32 };
        self.step = step as u32;
        self.of_cell.resize(cells, 0);
        self.ends.clear();
        for cell in (0..cells).filter(|&cell| open(cell)) {
            if open(cell - step) {
                self.of_cell[cell] = self.of_cell[cell - step];
            } else {
                self.of_cell[cell] = self.ends.len() as u32;
                self.ends.push([end(cell, cell - step), 0]);
            }
            self.ends[self.of_cell[cell] as usize][1] = end(cell, cell + step);
        }
    }

    /// The cell with `ahead` marbles between it and the end of a track.
    #[inline]
    pub fn behind(&self, end: u32, side: usize, ahead: u32) -> u32 {
        if side == 0 { end + ahead * self.step } else { end - ahead * self.step }
    }
}
