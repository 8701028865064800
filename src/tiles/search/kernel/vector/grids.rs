//! The operations on one position.

use super::strip::{self, Findings};
use super::{Grid, LANES, MAX_HEIGHT, ROW_GROUP, Scan, Survey, TALL, load, ones, weigh};
use fearless_simd::prelude::*;
use fearless_simd::u8x32;

/// The strips and the padded rows of a grid, as constants where the height is one.
#[inline(always)]
fn extent<const HEIGHT: usize>(grid: &Grid) -> (usize, usize) {
    if HEIGHT == TALL {
        (grid.strips(), grid.height.next_multiple_of(ROW_GROUP))
    } else {
        (1, HEIGHT)
    }
}

#[inline(always)]
pub fn scan<S: Simd, const HEIGHT: usize>(simd: S, grid: &Grid) -> Scan {
    let (strips, height) = extent::<HEIGHT>(grid);
    let mut found = Findings::none(simd);
    for strip in 0..strips {
        found.scan::<HEIGHT>(&grid.rows[strip * grid.stride..][..height]);
    }
    Scan {
        merged: found.merged(),
        gaps: found.gaps.simd_eq(0).any_false(),
        triples: found.triples.simd_eq(0).any_false(),
    }
}

#[inline(always)]
pub fn slide<S: Simd, const HEIGHT: usize>(simd: S, from: &Grid, reversed: bool, to: &mut Grid) {
    let (strips, height) = extent::<HEIGHT>(from);
    to.height = 0;
    to.width = from.width;
    for strip in 0..strips {
        let mut source = &from.rows[strip * from.stride..][..height];
        let target = &mut to.rows[strip * to.stride..][..height];
        if HEIGHT == TALL {
            // The strips on the low side of a staircase end early.
            while source.len() > 1 && load(simd, &source[source.len() - 1]).simd_eq(0).all_true() {
                source = &source[..source.len() - 1];
                u8x32::splat(simd, 0).store_array(&mut target[source.len()].0);
            }
        }
        to.height = to.height.max(strip::slide::<S, HEIGHT>(simd, source, reversed, target));
    }
}

#[inline(always)]
pub fn survey<S: Simd, const HEIGHT: usize>(simd: S, grid: &Grid, code: u8) -> Survey {
    let zero = u8x32::splat(simd, 0);
    let wanted = u8x32::splat(simd, code);
    let (strips, height) = extent::<HEIGHT>(grid);
    let mut weights = zero;
    let mut column_pairs = 0;
    let mut row_pairs = 0;
    let mut carries = [0u8; MAX_HEIGHT];
    for strip in 0..strips {
        let rows = &grid.rows[strip * grid.stride..][..height];
        let mut pairs = zero;
        let mut found_above = zero;
        each_row!(row in height, HEIGHT, {
            let cells = load(simd, &rows[row]);
            weights = weights.saturating_add(weigh(cells, wanted));
            let found = cells.simd_eq(wanted);
            pairs -= ones(found) & found_above;
            found_above = ones(found);
            // Adding a bit just past each tile found carries it through the empty cells that
            // follow, and lands it on the next tile of the row.
            let found = found.to_bitmask();
            let empty = cells.simd_eq(zero).to_bitmask();
            let mut landed = (found << 1) + empty;
            if HEIGHT == TALL {
                landed += u64::from(carries[row]);
                carries[row] = (landed >> LANES) as u8;
            }
            row_pairs += (landed & found).count_ones();
        });
        let _ = found_above;
        column_pairs += total(pairs);
    }
    Survey { weight: total(weights).min(128), column_pairs, row_pairs }
}

#[inline(always)]
fn total<S: Simd>(bytes: u8x32<S>) -> u32 {
    u32::from(bytes.pairwise_widening_add().reduce_sum())
}
