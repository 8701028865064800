//! The operations on grids that the search spends its time in.
//!
//! Tiles only ever slide towards row 0. The opposite move reads the rows in reverse, which leaves
//! the result upside down, and the other two moves transpose first. Mirroring or transposing a
//! board changes no answer, so the search never turns one back. And as the tiles gather at row 0,
//! the grids shrink, and the work with them.

mod scalar;
mod vector;

use super::batch::{Batch, Lanes};
use super::grid::{Grid, LANES};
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

/// A [`Scan`] of every lane of a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BatchScan {
    /// The largest over all lanes.
    pub merged: u8,
    pub merges: Lanes,
    pub gaps: Lanes,
    pub triples: Lanes,
}

/// What a [`Survey`] of `code` must come to, weight and pairs together. The default is no demand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    pub code: u8,
    pub weight: u8,
}

pub trait Kernel: Sync + Send {
    fn name(&self) -> &'static str;

    fn scan(&self, grid: &Grid) -> Scan;

    /// Slides the tiles towards row 0, after turning the grid upside down if `reversed`.
    /// The result ends at its last row with a tile.
    fn slide(&self, from: &Grid, reversed: bool, to: &mut Grid);

    fn transpose(&self, from: &Grid, to: &mut Grid);

    /// No tile's code may exceed `code` by more than [`SURVEY_REACH`], or the weight means nothing.
    fn survey(&self, grid: &Grid, code: u8) -> Survey;

    fn scan_batch(&self, batch: &Batch) -> BatchScan;

    /// Slides every lane. Returns those whose result meets the demand with its pairs in columns,
    /// and those that do with their pairs in rows.
    fn slide_batch(
        &self,
        from: &Batch,
        reversed: bool,
        to: &mut Batch,
        demand: Demand,
    ) -> [Lanes; 2];

    fn transpose_batch(&self, batch: &mut Batch) {
        batch.transpose();
    }

    /// Copies into each empty lane of `to` the lane of `from` that `picks` names, if it names one.
    fn gather(&self, from: &Batch, picks: &[u8; LANES], to: &mut Batch);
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
    if choice == Choice::Scalar { &scalar::Scalar } else { available()[0].as_ref() }
}
