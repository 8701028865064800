//! Positions side by side: a vector for each cell, and a lane for each position.
//!
//! A [`Grid`] of 20 columns leaves 12 lanes idle, and about a third of the rest, since a board that
//! has been slid both ways is a staircase. A slab fills every lane, and visits only the outline of
//! its staircases. It is as wide as its kernel's vectors, and 0 outside its outline.

use super::grid::{Grid, LANES, ROW_GROUP};
use bytemuck::Pod;
use std::ops::Deref;

/// The most rows and columns. Larger grids fill their lanes anyway, and would leave the cache.
pub const MAX_SIDE: usize = 56;
const CACHE_LINE: usize = 64;

/// Stands for a side that is known only at run time.
pub const ANY: usize = 0;
/// In a slab of this side, keeping an outline would cost more than visiting every cell.
pub const TINY: usize = ROW_GROUP;

/// For each column, the row from which on no lane has a tile.
type Outline = [u8; MAX_SIDE];

/// A bit for each lane.
pub type Lanes = u64;

/// The numbers of the lanes, lowest first.
#[inline]
pub fn each_lane(mut lanes: Lanes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize)?;
        lanes &= lanes - 1;
        Some(lane)
    })
}

pub struct Slab {
    /// The cells, column by column, from `start` on.
    bytes: Box<[u8]>,
    start: usize,
    lanes: usize,
    /// A multiple of [`ROW_GROUP`].
    side: usize,
    heights: Outline,
}

impl Slab {
    pub fn with_room(side: usize, lanes: usize) -> Self {
        let bytes: Box<[u8]> = vec![0; Self::bytes(side, lanes) + CACHE_LINE].into();
        let start = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        Self { bytes, start, lanes, side: side.next_multiple_of(ROW_GROUP), heights: [0; MAX_SIDE] }
    }

    pub fn bytes(side: usize, lanes: usize) -> usize {
        let side = side.next_multiple_of(ROW_GROUP);
        side * stride(side) * lanes
    }

    #[inline(always)]
    pub fn is_tiny(&self) -> bool {
        self.side == TINY
    }

    /// A `Cell` has a byte for each lane. `SIDE` is [`ANY`] or, for a tiny slab, always [`TINY`].
    #[inline(always)]
    pub fn columns<Cell: Pod, const SIDE: usize>(&self) -> Columns<&[Cell], &Outline, SIDE> {
        let side = if SIDE == ANY { self.side } else { SIDE };
        debug_assert_eq!((size_of::<Cell>(), side), (self.lanes, self.side));
        let bytes = &self.bytes[self.start..][..side * stride(side) * size_of::<Cell>()];
        Columns { cells: bytemuck::cast_slice(bytes), side, heights: &self.heights }
    }

    /// As [`columns`](Self::columns).
    #[inline(always)]
    pub fn columns_mut<Cell: Pod, const SIDE: usize>(
        &mut self,
    ) -> Columns<&mut [Cell], &mut Outline, SIDE> {
        let side = if SIDE == ANY { self.side } else { SIDE };
        debug_assert_eq!((size_of::<Cell>(), side), (self.lanes, self.side));
        let bytes = &mut self.bytes[self.start..][..side * stride(side) * size_of::<Cell>()];
        Columns { cells: bytemuck::cast_slice_mut(bytes), side, heights: &mut self.heights }
    }

    /// Copies a grid with no gaps in its columns into an empty lane.
    pub fn insert_grid(&mut self, grid: &Grid, lane: usize) {
        let lanes = self.lanes;
        let columns = self.bytes[self.start + lane..].chunks_mut(stride(self.side) * lanes);
        for (col, column) in columns.take(grid.width).enumerate() {
            let mut height = 0;
            for (row, cells) in grid.strip(col / LANES).iter().enumerate() {
                let code = cells.0[col % LANES];
                column[row * lanes] = code;
                height += u8::from(code != 0);
            }
            self.heights[col] = self.heights[col].max(height);
        }
    }

    /// Copies a square board into an empty lane, its last row first.
    #[inline]
    pub fn insert_upside_down(&mut self, size: usize, codes: &[u8], lane: usize) {
        // On the smallest boards, loops of unknown length would cost as much as the search.
        match size {
            3 => self.insert_rows(3, codes, lane),
            4 => self.insert_rows(4, codes, lane),
            _ => self.insert_rows(size, codes, lane),
        }
    }

    #[inline(always)]
    fn insert_rows(&mut self, size: usize, codes: &[u8], lane: usize) {
        let lanes = self.lanes;
        let across = stride(self.side) * lanes;
        let bytes = &mut self.bytes[self.start + lane..];
        let codes = &codes[..size * size];
        for (row, line) in codes.rchunks_exact(size).enumerate() {
            let cells = &mut bytes[row * lanes..][..=(size - 1) * across];
            for (col, &code) in line.iter().enumerate() {
                cells[col * across] = code;
            }
        }
        if usize::from(self.heights[size - 1]) < size {
            self.heights[..size].fill(size as u8);
        }
    }
}

/// The cells from a column to the next. It is odd, so that a row spreads over the cache's sets.
#[inline(always)]
fn stride(side: usize) -> usize {
    side + 1
}

/// A slab as a kernel reads or writes it.
pub struct Columns<Cells, Heights, const SIDE: usize> {
    cells: Cells,
    side: usize,
    heights: Heights,
}

impl<Cell, Cells, Heights, const SIDE: usize> Columns<Cells, Heights, SIDE>
where
    Cells: Deref<Target = [Cell]>,
    Heights: Deref<Target = Outline>,
{
    #[inline(always)]
    pub fn side(&self) -> usize {
        self.side
    }

    /// A column as far as the outline, and on to the next multiple of [`ROW_GROUP`].
    #[inline(always)]
    pub fn column(&self, col: usize) -> &[Cell] {
        &self.cells[col * stride(self.side)..][..self.rows(col)]
    }

    #[inline(always)]
    fn rows(&self, col: usize) -> usize {
        let groups = usize::from(self.heights[col]).div_ceil(ROW_GROUP);
        if SIDE == ANY { groups * ROW_GROUP } else { SIDE }
    }
}

impl<Cell: Pod, const SIDE: usize> Columns<&mut [Cell], &mut Outline, SIDE> {
    /// The first rows of a column. The caller sees to the outline.
    #[inline(always)]
    pub fn column_mut(&mut self, col: usize, rows: usize) -> &mut [Cell] {
        &mut self.cells[col * stride(self.side)..][..rows]
    }

    /// Replaces a column. `write` sets each of `rows` cells, and returns the new height.
    #[inline(always)]
    pub fn overwrite(&mut self, col: usize, rows: usize, write: impl FnOnce(&mut [Cell]) -> usize) {
        let old_rows = self.rows(col);
        if old_rows > rows {
            self.column_mut(col, old_rows)[rows..].fill(Cell::zeroed());
        }
        let height = if rows == 0 { 0 } else { write(self.column_mut(col, rows)) };
        if SIDE == ANY {
            self.heights[col] = height as u8;
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        for col in 0..self.side {
            self.column_mut(col, self.rows(col)).fill(Cell::zeroed());
        }
        *self.heights = [0; MAX_SIDE];
    }

    /// Widens the outline to hold that of `other`.
    #[inline(always)]
    pub fn cover(&mut self, other: &Columns<&[Cell], &Outline, SIDE>) {
        if SIDE == ANY {
            let other = *other.heights;
            self.heights.iter_mut().zip(other).for_each(|(own, other)| *own = other.max(*own));
        }
    }

    #[inline(always)]
    pub fn transpose(&mut self) {
        let before = *self.heights;
        if SIDE == ANY {
            *self.heights = self.row_lengths();
        }
        let stride = stride(self.side);
        for (col, &before) in before[..self.side].iter().enumerate() {
            let height = if SIDE == ANY { before.max(self.heights[col]).into() } else { SIDE };
            for row in col + 1..height {
                // A slice's own `swap` goes through a copy on the stack. Where that straddles two
                // pages, the whole search is a tenth slower.
                let (earlier, later) = self.cells.split_at_mut(row * stride + col);
                std::mem::swap(&mut earlier[col * stride + row], &mut later[0]);
            }
        }
    }

    /// The outline of the transpose.
    #[inline(always)]
    fn row_lengths(&self) -> Outline {
        // Each column notes its number in its last row, and a row is as long as those below it.
        let mut ends = [0; MAX_SIDE + 1];
        for (length, &height) in (1..).zip(&self.heights[..self.side]) {
            ends[usize::from(height)] = length;
        }
        let mut lengths = [0; MAX_SIDE];
        let mut longest = 0;
        for row in (0..self.side).rev() {
            longest = ends[row + 1].max(longest);
            lengths[row] = longest;
        }
        lengths
    }
}
