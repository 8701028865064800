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
use crate::search::memory::{Full, Lease};

/// The end of a track that runs into a hole.
pub const DROP: u32 = u32::MAX;

/// The tracks along one axis.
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
    pub fn of(board: &Board, lease: &mut Lease) -> Result<[Self; 2], Full> {
        Ok([Self::along(board, board.cols(), lease)?, Self::along(board, 1, lease)?])
    }

    fn along(board: &Board, step: usize, lease: &mut Lease) -> Result<Self, Full> {
        let cells = board.symbols();
        let open = |cell: usize| cells[cell] != WALL && cells[cell] != HOLE;
        let end =
            |cell: usize, beyond: usize| if cells[beyond] == HOLE { DROP } else { cell as u32 };
        lease.grow(cells.len() * size_of::<u32>())?;
        let (mut of_cell, mut ends) = (vec![0; cells.len()], Vec::<[u32; 2]>::new());
        for cell in (0..cells.len()).filter(|&cell| open(cell)) {
            if open(cell - step) {
                of_cell[cell] = of_cell[cell - step];
            } else {
                of_cell[cell] = ends.len() as u32;
                lease.reserve(&mut ends, 1)?;
                ends.push([end(cell, cell - step), 0]);
            }
            ends[of_cell[cell] as usize][1] = end(cell, cell + step);
        }
        Ok(Self { of_cell, ends, step: step as u32 })
    }

    /// The cell with `ahead` marbles between it and the end of a track.
    #[inline]
    pub fn behind(&self, end: u32, side: usize, ahead: u32) -> u32 {
        if side == 0 { end + ahead * self.step } else { end - ahead * self.step }
    }
}
