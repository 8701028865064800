//! The vector kernel: a lane for each move sequence.
//!
//! A lane is a [`Position`], so one byte shuffle looks up both marbles of many lanes in a table of
//! [`Stops`]. A shortest way alternates axes, so the sequences that start along one axis form a
//! binary tree. Its lanes are numbered as in a binary heap, and lane `n` leads to `2n` and `2n + 1`:
//!
//! ```text
//!   lane       1       2  3     4   5   6   7      8    9  …      64  …  127
//!   sequence   start   D  U     DL  DR  UL  UR     DLD  DLU …     DLDLDL … URURUR
//! ```
//!
//! So the number of a lane spells its sequence, and the lowest lane that wins is the first of the
//! shortest ways. A lane ends when a marble drops, or when a tilt moves nothing, as none does in a
//! shortest way. Such a lane keeps a `DROPPED` bit, and so do all below it.
//!
//! Nothing here branches on a board. Each tilt must wait for the one before, so the trees of many
//! boards grow together, a level at a time, and the processor overlaps them.

use super::stops::{BLUE_DROPPED, Position, RED_DROPPED, SIDE, Stops};
use fearless_simd::prelude::*;
use fearless_simd::{i8x32, i8x64, u8x32, u16x16, u16x32};
use std::hint::select_unpredictable;
use std::ops::Range;

/// The level of the leaves, and how many those are.
pub const HEIGHT: u32 = 6;
pub const LEAVES: usize = 1 << HEIGHT;

/// A lane that has ended without a win.
pub const ENDED: Position = RED_DROPPED | BLUE_DROPPED;

/// The positions that one step tilts.
const STEP: usize = 16;

/// The lanes that are examined at once. The first quarter holds the levels down to 4.
pub const QUARTER: usize = LEAVES / 2;

/// In a mask with a bit for each byte of some lanes, the bits of the red marbles.
const REDS: u64 = u64::MAX / 3;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Tree {
    pub lanes: [Position; 2 * LEAVES],
}

/// What the lanes of a tree hold, down to some level.
#[derive(Clone, Copy)]
pub struct TreeSummary {
    /// The lowest lane that wins, if the tree `is_won`.
    pub winner: u32,
    pub is_won: bool,
    /// The lanes from which both tilts were played.
    pub expanded: u32,
}

impl Tree {
    pub const EMPTY: Self = Self { lanes: [ENDED; 2 * LEAVES] };

    /// `level` is the last that was played. It lies within so many quarters of the lanes.
    #[inline(always)]
    pub fn summary<S: Simd, const QUARTERS: usize>(&self, simd: S, level: u32) -> TreeSummary {
        let mut winner = 2 * LEAVES as u32;
        let mut playing = 0;
        for quarter in (0..QUARTERS).rev() {
            let lanes = u16x32::from_slice(simd, &self.lanes[QUARTER * quarter..][..QUARTER]);
            let dropped = lanes.bitcast::<i8x64<S>>().simd_lt(0).to_bitmask();
            let won = dropped & !(dropped >> 1) & REDS;
            let lowest = (QUARTER * quarter) as u32 + won.trailing_zeros() / 2;
            winner = select_unpredictable(won == 0, winner, lowest);
            playing = playing << 64 | u128::from(!(dropped | dropped >> 1) & REDS);
        }
        let expanded = (playing & u128::MAX >> (128 - (2 << level))).count_ones();
        TreeSummary { winner, is_won: winner < 2 << level, expanded }
    }

    /// A bit for each leaf that has not ended, of the half with the given first tilt.
    #[inline(always)]
    pub fn playing_leaves<S: Simd>(&self, simd: S, first_tilt: usize) -> u64 {
        let leaves =
            u16x32::from_slice(simd, &self.lanes[LEAVES + QUARTER * first_tilt..][..QUARTER]);
        (leaves & ENDED).simd_eq(0).to_bitmask()
    }

    /// The positions above the leaves. A lane that has ended gives 0, which is no position, since
    /// the marbles never share a cell.
    #[inline(always)]
    pub fn inner_positions<S: Simd>(&self, simd: S) -> [Position; LEAVES] {
        let mut positions = [0; LEAVES];
        for (positions, lanes) in
            positions.chunks_exact_mut(QUARTER).zip(self.lanes.chunks_exact(QUARTER))
        {
            let lanes = u16x32::from_slice(simd, lanes);
            (lanes & ENDED).simd_eq(0).select(lanes, u16x32::splat(simd, 0)).store_slice(positions);
        }
        positions
    }
}

/// Plays both tilts from every lane of some levels. Even levels tilt along `first_axis`. `which`
/// gives the index of each tree that is to grow, and that of its board.
#[inline(always)]
pub fn grow<S: Simd>(
    simd: S,
    trees: &mut [Tree],
    stops: &[Stops],
    which: impl Iterator<Item = (usize, usize)> + Clone,
    first_axis: usize,
    levels: Range<u32>,
) {
    for level in levels {
        let axis = (first_axis + level as usize) % 2;
        // A step on a narrow level also writes over later levels, which have yet to be played.
        for first in (1 << level..2 << level).step_by(STEP) {
            let first = first.min(LEAVES - STEP);
            for (tree, board) in which.clone() {
                let lanes = &mut trees[tree].lanes;
                let parents = u16x16::from_slice(simd, &lanes[first..][..STEP]);
                let (low, high) = tilt(parents, &stops[board], axis);
                low.store_slice(&mut lanes[2 * first..][..STEP]);
                high.store_slice(&mut lanes[2 * first + STEP..][..STEP]);
            }
        }
    }
}

/// The positions after both tilts of an axis, those of each parent side by side.
#[inline(always)]
fn tilt<S: Simd>(parents: u16x16<S>, stops: &Stops, axis: usize) -> (u16x16<S>, u16x16<S>) {
    let simd = parents.simd;
    let cells = parents.to_bytes();
    let first = look_up(&stops.tables[axis][0], cells);
    let second = look_up(&stops.tables[axis][1], cells);

    // Marbles on one track have the same stops, and no others share one. The rear marble then
    // steps back: up after the tilt down, and right after the tilt left. After the other tilt,
    // the other marble takes the opposite step.
    let (back, flip) = if axis == 0 { (-(SIDE as i8), -1) } else { (1, 0) };
    let none = i8x32::splat(simd, 0);
    let step = first.simd_eq(other_marble(first)).select(i8x32::splat(simd, back), none);
    let order = cells.bitcast::<i8x32<S>>() ^ flip;
    let rear_step = order.simd_gt(other_marble(order)).select(step, none);
    let first = carry_endings(parents, first + rear_step);
    let second = carry_endings(parents, second + (rear_step - step));
    first.interleave(second)
}

/// What a lane that has ended looks up depends on the processor, and is never used.
#[inline(always)]
fn look_up<S: Simd>(table: &[u8; 64], cells: u8x32<S>) -> i8x32<S> {
    let (low, high) = table.split_at(32);
    let low = u8x32::from_slice(cells.simd, low);
    low.concat_swizzle_dyn(u8x32::from_slice(cells.simd, high), cells).bitcast()
}

#[inline(always)]
fn other_marble<S: Simd>(cells: i8x32<S>) -> i8x32<S> {
    cells.bitcast::<u16x16<S>>().swap_bytes().bitcast()
}

/// Ends the lanes whose parent had ended, and those in which nothing moved.
#[inline(always)]
fn carry_endings<S: Simd>(parents: u16x16<S>, children: i8x32<S>) -> u16x16<S> {
    let children: u16x16<S> = children.bitcast();
    let unmoved: u16x16<S> = children.simd_eq(parents).to_vector().bitcast();
    children | ((parents | unmoved) & ENDED)
}
