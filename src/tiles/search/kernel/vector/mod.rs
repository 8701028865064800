//! The portable vector kernel: 32 columns slide at once.

use super::{BatchScan, Demand, Grid, Kernel, Scan, Survey};
use crate::tiles::search::batch::{Batch, Lanes};
use crate::tiles::search::grid::{LANES, ROW_GROUP, Row};
use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x32, u8x16, u8x32};

/// Holding the token proves that the processor has its instructions.
struct Vector<S>(S, &'static str);

#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(unused))]
pub fn supported(level: Level) -> Vec<Box<dyn Kernel>> {
    let mut kernels: Vec<Box<dyn Kernel>> = Vec::new();
    #[cfg(target_arch = "x86_64")]
    {
        kernels.extend(level.as_avx2().map(|simd| Box::new(Vector(simd, "avx2")) as _));
        kernels.extend(level.as_sse4_2().map(|simd| Box::new(Vector(simd, "sse4.2")) as _));
    }
    #[cfg(target_arch = "aarch64")]
    kernels.extend(level.as_neon().map(|simd| Box::new(Vector(simd, "neon")) as _));
    kernels
}

/// Stands for a height that is known only at run time.
const TALL: usize = 0;
const MAX_HEIGHT: usize = 256;

/// Runs the body for `$row` in `0..$rows`. It is unrolled unless `$height` is [`TALL`], so that
/// rows stay in registers and no loop's end is mispredicted.
macro_rules! each_row {
    ($row:ident in $rows:expr, $height:ident, $body:block) => {
        if $height == TALL {
            #[allow(clippy::needless_range_loop, reason = "the unrolled form needs the index")]
            for $row in 0..$rows $body
        } else {
            each_row!(@unrolled $row, $height, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);
        }
    };
    (@unrolled $row:ident, $height:ident, $body:block, $($number:literal)*) => {
        $(if const { $number < $height } {
            let $row: usize = $number;
            $body
        })*
    };
}

/// Evaluates the body with `$constant` set to the unrolled height that suits `$rows`, or to
/// [`TALL`]. Each instance is a function of its own, with the token's instructions enabled.
macro_rules! for_height {
    ($simd:expr, $rows:expr, $constant:ident => $body:expr) => {
        for_height!(@arms $simd, $rows, $constant, $body, 1 2 3 4 5)
    };
    (@arms $simd:expr, $rows:expr, $constant:ident, $body:expr, $($groups:literal)*) => {
        match usize::div_ceil($rows, ROW_GROUP) {
            $($groups => {
                const $constant: usize = $groups * ROW_GROUP;
                $simd.vectorize(#[inline(always)] || $body)
            })*
            _ => {
                const $constant: usize = TALL;
                $simd.vectorize(#[inline(always)] || $body)
            }
        }
    };
}

mod batches;
mod grids;
mod strip;
mod transpose;

/// The unrolled instances are for a single strip.
fn rows_of(grid: &Grid) -> usize {
    if grid.width <= LANES { grid.height } else { MAX_HEIGHT }
}

impl<S: Simd> Kernel for Vector<S> {
    fn name(&self) -> &'static str {
        self.1
    }

    fn scan(&self, grid: &Grid) -> Scan {
        let simd = self.0;
        for_height!(simd, rows_of(grid), H => grids::scan::<S, H>(simd, grid))
    }

    fn slide(&self, from: &Grid, reversed: bool, to: &mut Grid) {
        let simd = self.0;
        for_height!(simd, rows_of(from), H => grids::slide::<S, H>(simd, from, reversed, to));
    }

    fn transpose(&self, from: &Grid, to: &mut Grid) {
        let simd = self.0;
        simd.vectorize(
            #[inline(always)]
            || transpose::transpose(simd, from, to),
        );
    }

    fn survey(&self, grid: &Grid, code: u8) -> Survey {
        let simd = self.0;
        for_height!(simd, rows_of(grid), H => grids::survey::<S, H>(simd, grid, code))
    }

    fn scan_batch(&self, batch: &Batch) -> BatchScan {
        self.0.vectorize(
            #[inline(always)]
            || batches::scan(self.0, batch),
        )
    }

    fn slide_batch(
        &self,
        from: &Batch,
        reversed: bool,
        to: &mut Batch,
        demand: Demand,
    ) -> [Lanes; 2] {
        self.0.vectorize(
            #[inline(always)]
            || batches::slide(self.0, from, reversed, to, demand),
        )
    }

    fn transpose_batch(&self, batch: &mut Batch) {
        self.0.vectorize(
            #[inline(always)]
            || batch.transpose(),
        );
    }

    fn gather(&self, from: &Batch, picks: &[u8; LANES], to: &mut Batch) {
        self.0.vectorize(
            #[inline(always)]
            || batches::gather(self.0, from, picks, to),
        );
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row) -> u8x32<S> {
    u8x32::load_array_ref(simd, &row.0)
}

/// 255, which is also -1, in the lanes of the mask.
#[inline(always)]
fn ones<S: Simd>(mask: mask8x32<S>) -> u8x32<S> {
    mask.to_vector().bitcast()
}

/// What each cell adds to a [`Survey`] of the code in `surveyed`.
#[inline(always)]
fn weigh<S: Simd>(cells: u8x32<S>, surveyed: u8x32<S>) -> u8x32<S> {
    const WORTH: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 128, 128, 128, 128, 128, 128, 128];
    let worth = u8x32::block_splat(u8x16::load_array(cells.simd, WORTH));
    worth.swizzle_dyn_within_blocks(cells.saturating_sub(surveyed))
}
