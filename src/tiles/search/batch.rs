//! Up to 32 positions side by side: a vector for each cell, and a lane for each position.
//!
//! A [`Grid`] of 20 columns leaves 12 lanes idle, and about a third of the rest, since a board that
//! has been slid both ways is a staircase. A batch fills every lane, stores only the outline of its
//! staircases, and transposes without a shuffle.
//!
//! Each column is 0 from its height to the next multiple of [`ROW_GROUP`].

use super::grid::{Grid, LANES, ROW_GROUP, Row};

/// The most rows and columns. Larger grids fill their lanes anyway, and would leave the cache.
pub const MAX_SIDE: usize = 56;

/// A bit for each lane.
pub type Lanes = u32;

pub struct Batch {
    pub cells: Box<[Row]>,
    pub stride: usize,
    /// The height of each column in the lane where it is tallest.
    pub heights: [u8; MAX_SIDE],
}

impl Batch {
    pub fn with_room(side: usize) -> Self {
        let stride = side.next_multiple_of(ROW_GROUP);
        Self { cells: vec![Row::default(); stride * stride].into(), stride, heights: [0; MAX_SIDE] }
    }

    pub fn bytes(side: usize) -> usize {
        side.next_multiple_of(ROW_GROUP).pow(2) * LANES
    }

    /// The columns that hold a tile, each with its number and its padding.
    #[inline(always)]
    pub fn columns(&self) -> impl Iterator<Item = (usize, &[Row])> {
        let columns = self.cells.chunks_exact(self.stride).zip(&self.heights).enumerate();
        let columns = columns.filter(|(_, (_, height))| **height > 0);
        columns.map(|(col, (cells, &height))| {
            (col, &cells[..usize::from(height).next_multiple_of(ROW_GROUP)])
        })
    }

    /// The cells of a column, to be written up to `height`.
    #[inline(always)]
    pub fn column_mut(&mut self, col: usize, height: usize) -> &mut [Row] {
        &mut self.cells[col * self.stride..][..height]
    }

    /// Empties it. A batch that is only ever filled, transposed and cleared is 0 outside its
    /// outline, which [`insert`](Self::insert), gathering and transposing rely on.
    pub fn clear(&mut self) {
        for col in 0..self.stride {
            let height = std::mem::take(&mut self.heights[col]).into();
            self.column_mut(col, height).fill(Row::default());
        }
    }

    /// Copies a grid with no gaps in its columns into an empty lane.
    pub fn insert(&mut self, grid: &Grid, lane: usize) {
        for col in 0..grid.width {
            let source = grid.strip(col / LANES);
            let mut height = 0;
            for (cell, row) in self.column_mut(col, grid.height).iter_mut().zip(source) {
                cell.0[lane % LANES] = row.0[col % LANES];
                height += u8::from(row.0[col % LANES] != 0);
            }
            self.heights[col] = self.heights[col].max(height);
        }
    }

    #[inline(always)]
    pub fn transpose(&mut self) {
        let mut turned = [0; MAX_SIDE];
        let mut covered = 0;
        for col in (0..self.stride).rev() {
            let height = usize::from(self.heights[col]);
            if height > covered {
                turned[covered..height].fill(col as u8 + 1);
                covered = height;
            }
        }
        for (col, (before, after)) in self.heights.iter().zip(&turned).enumerate().take(self.stride)
        {
            for row in col + 1..usize::from(*before.max(after)) {
                self.cells.swap(col * self.stride + row, row * self.stride + col);
            }
        }
        self.heights = turned;
    }
}
