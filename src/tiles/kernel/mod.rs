//! The operations on grids that the search spends its time in.
//!
//! Tiles only ever slide towards row 0. The opposite move reads the rows in reverse, which leaves
//! the result upside down, and the other two moves transpose first. Mirroring or transposing a
//! board changes no answer, so the search never turns one back. And as the tiles gather at row 0,
//! the grids shrink, and the work with them.

mod scalar;
mod vector;

use super::grid::Grid;
use crate::Kernel as Choice;
use fearless_simd::Level;
use std::sync::LazyLock;

/// The most moves left for which [`Kernel::survey`] can weigh tiles.
pub const SURVEY_REACH: u8 = 8;

/// What sliding the columns would do, in either direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scan {
    /// The code of the largest tile that a merge would make; 0 if nothing would merge.
    pub merged: u8,
    /// Some tile has an empty cell between it and row 0.
    pub gaps: bool,
    /// Some column has three equal tiles in a row, so the two directions may merge differently.
    pub triples: bool,
}

/// The tiles of one code and above, for the [bound](super::bound).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// The sum of the larger tiles, in units of twice the tile surveyed; capped at 128.
    pub weight: u32,
    /// Tiles of the code whose neighbour in the column is another one.
    pub column_pairs: u32,
    /// Tiles of the code that follow another one in their row, across any empty cells.
    pub row_pairs: u32,
}

pub trait Kernel: Sync + Send {
    fn name(&self) -> &'static str;

    fn scan(&self, grid: &Grid) -> Scan;

    /// Slides the tiles towards row 0, after turning the grid upside down if `reversed`.
    /// The result ends at its last row with a tile.
    fn slide(&self, from: &Grid, reversed: bool, to: &mut Grid);

    fn transpose(&self, from: &Grid, to: &mut Grid);

    /// The weight is exact if no tile's code exceeds `code` by [`SURVEY_REACH`] or more.
    fn survey(&self, grid: &Grid, code: u8) -> Survey;
}

/// Every kernel that this processor can run, fastest first.
pub fn available() -> &'static [Box<dyn Kernel>] {
    static KERNELS: LazyLock<Vec<Box<dyn Kernel>>> = LazyLock::new(|| {
        let mut kernels = vector::supported(Level::new());
        kernels.push(Box::new(scalar::Scalar));
        kernels
    });
    &KERNELS
}

pub fn select(choice: Choice) -> &'static dyn Kernel {
    match choice {
        Choice::Auto => available()[0].as_ref(),
        Choice::Scalar => &scalar::Scalar,
    }
}

#[cfg(test)]
mod tests;
