//! The operations on a position in each lane.

use super::codes::Codes;
use super::strip::{self, Findings};
use super::unroll::{TALL, for_height};
use crate::tiles::search::grid::ROW_GROUP;
use crate::tiles::search::kernel::operations::{Demand, LaneScan, Picks};
use crate::tiles::search::slab::{Lanes, MAX_SIDE, Slab};
use fearless_simd::prelude::*;

#[inline(always)]
pub fn scan<S: Simd, V: Codes<S>, const SIDE: usize>(
    simd: S,
    slab: &Slab,
    merged: &mut [u8],
) -> LaneScan {
    let slab = slab.columns::<V::Cell, SIDE>();
    let mut found = Findings::<S, V>::none(simd);
    for col in 0..slab.side() {
        found.start_column(simd);
        for group in slab.column(col).as_chunks::<ROW_GROUP>().0 {
            found.scan::<ROW_GROUP>(simd, group);
        }
    }
    let zero = V::splat(simd, 0);
    let merges = !found.paired.simd_eq(zero);
    found.paired.plus_one(merges).store_slice(merged);
    LaneScan {
        merges: merges.to_bitmask(),
        gaps: (!found.gaps.simd_eq(zero)).to_bitmask(),
        triples: (!found.triples.simd_eq(zero)).to_bitmask(),
    }
}

#[inline(always)]
pub fn slide<S: Simd, V: Codes<S>, const SIDE: usize>(
    simd: S,
    from: &Slab,
    reversed: bool,
    to: &mut Slab,
    demand: Demand,
) -> [Lanes; 2] {
    let from = from.columns::<V::Cell, SIDE>();
    let mut slid = to.columns_mut::<V::Cell, SIDE>();
    for col in 0..from.side() {
        let source = from.column(col);
        slid.overwrite(
            col,
            source.len(),
            #[inline(always)]
            |target| {
                for_height!(simd, source.len(), H => {
                    strip::slide::<S, V, _, H>(simd, source, reversed, target)
                })
            },
        );
    }
    // Clearing the state of rows that are not there would show.
    match from.side() / ROW_GROUP {
        0..=1 => survey::<S, V, SIDE, 1>(simd, to, demand),
        2..=5 => survey::<S, V, SIDE, 5>(simd, to, demand),
        _ => survey::<S, V, SIDE, { MAX_SIDE / ROW_GROUP }>(simd, to, demand),
    }
}

/// The lanes that meet the demand with their pairs in columns, and with their pairs in rows.
#[inline(always)]
fn survey<S: Simd, V: Codes<S>, const SIDE: usize, const GROUPS: usize>(
    simd: S,
    slab: &Slab,
    demand: Demand,
) -> [Lanes; 2] {
    let slab = slab.columns::<V::Cell, SIDE>();
    let zero = V::splat(simd, 0);
    let nowhere = V::Mask::splat(simd, false);
    let wanted = V::from_slice(simd, demand.codes);
    let mut weight = zero;
    let mut column_pairs = zero;
    let mut row_pairs = zero;
    // For each row, -1 in the lanes in which its latest tile has the wanted code. As masks, these
    // would all queue for the one port that computes with mask registers.
    let mut waiting = [[zero; ROW_GROUP]; GROUPS];
    let minus_one = V::splat(simd, u8::MAX);
    for col in 0..slab.side() {
        let groups = slab.column(col).as_chunks::<ROW_GROUP>().0;
        let mut stacked = zero;
        let mut beside = zero;
        let mut found_above = nowhere;
        for (cells, waiting) in groups.iter().zip(&mut waiting) {
            for row in 0..ROW_GROUP {
                let cells = V::load(simd, &cells[row]);
                let found = cells.simd_eq(wanted);
                weight = weight.saturating_add(cells.weigh(wanted));
                stacked = stacked.plus_one(found & found_above);
                beside -= waiting[row].only(found);
                waiting[row] = minus_one.only(found).fill(cells.simd_eq(zero), waiting[row]);
                found_above = found;
            }
        }
        column_pairs = column_pairs.saturating_add(stacked);
        row_pairs = row_pairs.saturating_add(beside);
    }
    let needed = V::from_slice(simd, demand.left).weigh(zero).except(wanted.simd_eq(zero));
    let in_columns = weight.saturating_add(column_pairs).simd_ge(needed);
    let in_rows = weight.saturating_add(row_pairs).simd_ge(needed);
    [in_columns.to_bitmask(), in_rows.to_bitmask()]
}

#[inline(always)]
pub fn gather<S: Simd, V: Codes<S>, const SIDE: usize>(
    simd: S,
    from: &Slab,
    picks: Picks,
    to: &mut Slab,
) {
    let from = from.columns::<V::Cell, SIDE>();
    let mut to = to.columns_mut::<V::Cell, SIDE>();
    let sources = V::from_slice(simd, picks.sources) - picks.first;
    let picked = sources.simd_lt(V::splat(simd, size_of::<V::Cell>() as u8));
    for col in 0..from.side() {
        let source = from.column(col);
        let targets = to.column_mut(col, source.len()).as_chunks_mut::<ROW_GROUP>().0;
        for (source, target) in source.as_chunks::<ROW_GROUP>().0.iter().zip(targets) {
            for row in 0..ROW_GROUP {
                // What an index past the vector yields is unspecified, and left out by the mask.
                let moved = V::load(simd, &source[row]).swizzle_dyn(sources);
                V::load(simd, &target[row]).fill(picked, moved).store(&mut target[row]);
            }
        }
    }
    to.cover(&from);
}
