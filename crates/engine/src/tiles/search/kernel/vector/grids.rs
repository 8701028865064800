//! The operations on one position.

use super::codes::Codes;
use super::strip::{self, Findings};
use super::unroll::{MAX_HEIGHT, TALL, each_row, for_height};
use crate::tiles::search::grid::{Grid, LANES, ROW_GROUP};
use crate::tiles::search::kernel::operations::{Scan, Survey};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x32, u8x32};

pub fn scan<S: Simd>(simd: S, grid: &Grid) -> Scan {
    for_height!(simd, rows_of(grid), H => scan_rows::<S, H>(simd, grid))
}

pub fn slide<S: Simd>(simd: S, from: &Grid, reversed: bool, to: &mut Grid) {
    for_height!(simd, rows_of(from), H => slide_rows::<S, H>(simd, from, reversed, to));
}

pub fn survey<S: Simd>(simd: S, grid: &Grid, code: u8) -> Survey {
    for_height!(simd, rows_of(grid), H => survey_rows::<S, H>(simd, grid, code))
}

/// The unrolled instances are for a single strip.
#[inline]
fn rows_of(grid: &Grid) -> usize {
    if grid.width <= LANES { grid.height } else { MAX_HEIGHT }
}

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
fn scan_rows<S: Simd, const HEIGHT: usize>(simd: S, grid: &Grid) -> Scan {
    let (strips, height) = extent::<HEIGHT>(grid);
    let mut found = Findings::<S, u8x32<S>>::none(simd);
    for strip in 0..strips {
        found.start_column(simd);
        found.scan::<HEIGHT>(simd, &grid.rows[strip * grid.stride..][..height]);
    }
    let paired = found.paired.reduce_max();
    Scan {
        merged: paired + u8::from(paired != 0),
        gaps: found.gaps.simd_eq(0).any_false(),
        triples: found.triples.simd_eq(0).any_false(),
    }
}

#[inline(always)]
fn slide_rows<S: Simd, const HEIGHT: usize>(simd: S, from: &Grid, reversed: bool, to: &mut Grid) {
    let (strips, height) = extent::<HEIGHT>(from);
    to.height = 0;
    to.width = from.width;
    for strip in 0..strips {
        let mut source = &from.rows[strip * from.stride..][..height];
        let target = &mut to.rows[strip * to.stride..][..height];
        if HEIGHT == TALL {
            // The strips on the low side of a staircase end early.
            while source.len() > 1
                && u8x32::load(simd, &source[source.len() - 1]).simd_eq(0).all_true()
            {
                source = &source[..source.len() - 1];
                u8x32::splat(simd, 0).store_array(&mut target[source.len()].0);
            }
        }
        let length = strip::slide::<S, u8x32<S>, _, HEIGHT>(simd, source, reversed, target);
        to.height = to.height.max(length);
    }
}

#[inline(always)]
fn survey_rows<S: Simd, const HEIGHT: usize>(simd: S, grid: &Grid, code: u8) -> Survey {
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
        let mut found_above = mask8x32::splat(simd, false);
        each_row!(row in height, HEIGHT, {
            let cells = u8x32::load(simd, &rows[row]);
            weights = weights.saturating_add(cells.weigh(wanted));
            let found = cells.simd_eq(wanted);
            pairs = pairs.plus_one(found & found_above);
            found_above = found;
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
