//! The operations on 32 positions at once.

use super::strip::{self, Findings};
use super::{Batch, BatchScan, Demand, LANES, Lanes, ROW_GROUP, Row, TALL, load, ones, weigh};
use crate::tiles::search::batch::MAX_SIDE;
use fearless_simd::prelude::*;
use fearless_simd::u8x32;

#[inline(always)]
fn nonzero<S: Simd>(bytes: u8x32<S>) -> Lanes {
    !(bytes.simd_eq(0).to_bitmask() as Lanes)
}

#[inline(always)]
pub fn scan<S: Simd>(simd: S, batch: &Batch) -> BatchScan {
    let mut found = Findings::none(simd);
    for (_, column) in batch.columns() {
        found.scan::<TALL>(column);
    }
    BatchScan {
        merged: found.merged(),
        merges: nonzero(found.paired),
        gaps: nonzero(found.gaps),
        triples: nonzero(found.triples),
    }
}

#[inline(always)]
pub fn slide<S: Simd>(
    simd: S,
    from: &Batch,
    reversed: bool,
    to: &mut Batch,
    demand: Demand,
) -> [Lanes; 2] {
    let zero = u8x32::splat(simd, 0);
    let wanted = u8x32::splat(simd, demand.code);
    let mut weight = zero;
    let mut column_pairs = zero;
    let mut row_pairs = zero;
    // For each row, the lanes in which its latest tile has the wanted code.
    let mut waiting = [zero; MAX_SIDE];
    to.heights.fill(0);
    for (col, source) in from.columns() {
        let target = to.column_mut(col, source.len());
        let height = for_height!(simd, source.len(), H => strip::slide::<S, H>(simd, source, reversed, target));
        let mut stacked = zero;
        let mut beside = zero;
        let mut found_above = zero;
        for (cells, waiting) in
            target.as_chunks::<ROW_GROUP>().0.iter().zip(waiting.as_chunks_mut::<ROW_GROUP>().0)
        {
            for row in 0..ROW_GROUP {
                let cells = load(simd, &cells[row]);
                let found = ones(cells.simd_eq(wanted));
                weight = weight.saturating_add(weigh(cells, wanted));
                stacked -= found & found_above;
                beside -= found & waiting[row];
                waiting[row] = found | (waiting[row] & ones(cells.simd_eq(zero)));
                found_above = found;
            }
        }
        column_pairs = column_pairs.saturating_add(stacked);
        row_pairs = row_pairs.saturating_add(beside);
        to.heights[col] = height as u8;
    }
    let columns = weight.saturating_add(column_pairs).simd_ge(demand.weight);
    let rows = weight.saturating_add(row_pairs).simd_ge(demand.weight);
    [columns.to_bitmask() as Lanes, rows.to_bitmask() as Lanes]
}

#[inline(always)]
pub fn gather<S: Simd>(simd: S, from: &Batch, picks: &[u8; LANES], to: &mut Batch) {
    let picks = u8x32::load_array_ref(simd, picks);
    for (col, source) in from.columns() {
        let target: &mut [Row] = to.column_mut(col, source.len());
        for (source, target) in
            source.as_chunks::<ROW_GROUP>().0.iter().zip(target.as_chunks_mut::<ROW_GROUP>().0)
        {
            for row in 0..ROW_GROUP {
                (load(simd, &target[row]) | load(simd, &source[row]).swizzle_dyn_precise(picks))
                    .store_array(&mut target[row].0);
            }
        }
        to.heights[col] = to.heights[col].max(from.heights[col]);
    }
}
