//! What every kernel does, and what it reports.

use crate::tiles::search::grid::Grid;
use crate::tiles::search::slab::{Lanes, Slab};

/// The most moves left for which [`SlideKernel::survey`] can weigh tiles.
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

impl Scan {
    /// Whether a slide can lead anywhere new. Towards row 0, it must change something.
    ///
    /// A position `mirrors_sibling` if the last move, say U, left the same tiles in the same order
    /// in each column as D would have. What a move along the columns gives depends only on that
    /// order, so U then D gives the same board as D twice. The search plays the latter, since it
    /// never skips a move towards row 0 that changes something. So it can skip the reversed slide.
    #[inline]
    pub fn is_worth_sliding(self, reversed: bool, mirrors_sibling: bool) -> bool {
        if reversed { !mirrors_sibling } else { self.merged != 0 || self.gaps }
    }
}

/// The tiles of one code and above, for the [bound](crate::tiles::search::bound).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Survey {
    /// The sum of the larger tiles, in units of twice the tile surveyed; capped at 128.
    pub weight: u32,
    /// Tiles of the code whose neighbour in the column is another one.
    pub column_pairs: u32,
    /// Tiles of the code that follow another one in their row, across any empty cells.
    pub row_pairs: u32,
}

impl Survey {
    /// Whether it meets a [`Demand`] with its pairs in columns, and with those in rows.
    #[inline]
    pub fn meets(self, left: u8) -> [bool; 2] {
        [self.column_pairs, self.row_pairs].map(|pairs| self.weight + pairs >= (1 << left) / 2)
    }
}

/// A [`Scan`] of every lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LaneScan {
    pub merges: Lanes,
    pub gaps: Lanes,
    pub triples: Lanes,
}

/// What a survey of each lane's code must come to, weight and pairs together.
#[derive(Clone, Copy, Debug)]
pub struct Demand<'a> {
    /// A code for each lane. 0 demands nothing.
    pub codes: &'a [u8],
    /// The moves left in each lane, up to [`SURVEY_REACH`]. Each after the first doubles the demand.
    pub left: &'a [u8],
}

/// Which lanes of one slab go to which of another.
#[derive(Clone, Copy, Debug)]
pub struct Picks<'a> {
    /// For each lane of the target, the lane to copy. It picks nothing unless it is in the source.
    pub sources: &'a [u8],
    /// The number by which `sources` knows the source's first lane.
    pub first: u8,
}

pub trait SlideKernel: Sync + Send {
    fn name(&self) -> &'static str;

    fn scan(&self, grid: &Grid) -> Scan;

    /// Slides the tiles towards row 0, after turning the grid upside down if `reversed`.
    /// The result ends at its last row with a tile.
    fn slide(&self, from: &Grid, reversed: bool, to: &mut Grid);

    fn transpose(&self, from: &Grid, to: &mut Grid);

    /// No tile's code may exceed `code` by more than [`SURVEY_REACH`], or the weight means nothing.
    fn survey(&self, grid: &Grid, code: u8) -> Survey;

    /// The lanes of the slabs that it works on: a power of two, up to 64.
    fn slab_lanes(&self) -> usize;

    /// Scans every lane, and writes its [`Scan::merged`] to `merged`.
    fn scan_slab(&self, slab: &Slab, merged: &mut [u8]) -> LaneScan;

    /// Slides every lane. Returns those whose result meets the demand with its pairs in columns,
    /// and those that do with their pairs in rows.
    fn slide_slab(&self, from: &Slab, reversed: bool, to: &mut Slab, demand: Demand) -> [Lanes; 2];

    /// Copies lanes of `from` into empty lanes of `to`.
    fn gather(&self, from: &Slab, picks: Picks, to: &mut Slab);

    fn transpose_slab(&self, slab: &mut Slab);

    fn clear_slab(&self, slab: &mut Slab);
}
