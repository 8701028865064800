//! Tilts many nodes at once, a vector lane each.
//!
//! A node lists its marbles in order, so those of a track are neighbours, and each stops as many
//! cells from the track's end as it has neighbours on that side. A table then says where that cell
//! lies along the other axis, and sorting by that gives the next node.

use super::lanes::{COLOUR, LANES, Lanes, PLACE_SHIFT, TRACK_SHIFT, WALL_AFTER, WALL_BEFORE};
use super::packing::Packing;
use crate::marble::Board;
use crate::marble::board::{BLUE, HOLE, RED, WALL};
use crate::marble::tracks::{DROP, Tracks};
use crate::search::{Budget, Lease};
use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};

/// The end of a track that runs into a hole. All cells within a pile's length of it hold 0.
const IN_A_HOLE: u32 = Board::MAX_MARBLES as u32;

pub struct Tilter {
    pub packing: Packing,
    /// The marbles of the start along each axis, in order.
    pub start: [Vec<u32>; 2],
    /// At twice the track plus the axis: where its first cell and its last are in `across`.
    ends: Vec<[u32; 2]>,
    /// Track by track, each cell as a red marble along the other axis.
    across: Vec<u32>,
    _lease: Lease,
}

/// One tilt of up to [`LANES`] nodes. Bit n of each mask is for lane n, and keys go word by word.
pub struct Tilted<'a> {
    pub side: usize,
    /// The nodes of the new states along the other axis, and along that of the tilt.
    pub crossing: &'a [[u64; LANES]],
    pub parallel: &'a [[u64; LANES]],
    pub won: u64,
    /// Neither won nor lost.
    pub playing: u64,
    /// A red marble dropped in this tilt, so the parallel node is another than before.
    pub dropped: u64,
    /// Some marble has dropped, now or before.
    pub incomplete: u64,
    /// Where a tilt would move nothing: the opposite one, and each of the other axis.
    pub is_tight: u64,
    pub is_piled_across: [u64; 2],
}

/// Room for one call of [`Tilter::tilt`].
pub struct Buffers {
    /// The marbles before the tilts, after each, and those that remain after one.
    marbles: Vec<Lanes>,
    /// The nodes before the tilts, and the two after one.
    keys: Vec<[u64; LANES]>,
}

impl Tilter {
    pub fn new(board: &Board, mut lease: Lease) -> Result<Self, Budget> {
        let symbols = board.symbols();
        let mut passing = lease.another();
        let tracks = Tracks::of(board, &mut passing)?;
        let most = tracks[0].ends.len().max(tracks[1].ends.len());
        let is_open = |&cell: &usize| symbols[cell] != WALL && symbols[cell] != HOLE;
        let (rows, cols) = (board.rows(), board.cols());
        let cells_along = |axis| {
            let (lines, length) = if axis == 0 { (cols, rows) } else { (rows, cols) };
            let (apart, step) = if axis == 0 { (1, cols) } else { (cols, 1) };
            (0..lines)
                .flat_map(move |line| (0..length).map(move |at| line * apart + at * step))
                .filter(is_open)
        };

        passing.grow(2 * symbols.len() * size_of::<u32>())?;
        let marbles = [0, 1].map(|axis| {
            let step = tracks[axis].step as usize;
            let mut marbles = vec![0; symbols.len()];
            for cell in cells_along(axis) {
                let place = match marbles[cell - step] {
                    0 => (tracks[axis].of_cell[cell] + 1) << TRACK_SHIFT,
                    before => ((before >> PLACE_SHIFT) + 1) << PLACE_SHIFT,
                };
                let wall = |cell: usize, flag| if symbols[cell] == WALL { flag } else { 0 };
                marbles[cell] =
                    place | wall(cell - step, WALL_BEFORE) | wall(cell + step, WALL_AFTER);
            }
            marbles
        });

        let (mut ends, mut across) = (Vec::new(), Vec::new());
        lease.reserve(&mut ends, 2 * (most + 1))?;
        lease.reserve(&mut across, 2 * (IN_A_HOLE as usize + symbols.len()))?;
        ends.resize(2 * (most + 1), [IN_A_HOLE; 2]);
        across.resize(2 * IN_A_HOLE as usize, 0);
        for (axis, tracks) in tracks.iter().enumerate() {
            for cell in cells_along(axis) {
                let track = tracks.of_cell[cell] as usize;
                for (side, &end) in tracks.ends[track].iter().enumerate() {
                    if end != DROP && end as usize == cell {
                        ends[2 * (track + 1) + axis][side] = across.len() as u32;
                    }
                }
                across.push(marbles[1 - axis][cell]);
            }
        }
        let start = marbles.map(|marbles| {
            let cells = symbols.iter().zip(marbles).filter(|it| [RED, BLUE].contains(it.0));
            let mut start = Vec::from_iter(cells.map(|(&cell, it)| it | u32::from(cell == BLUE)));
            start.sort_unstable();
            start
        });
        let packing = Packing::new(start[0].len(), most as u32);
        Ok(Self { packing, start, ends, across, _lease: lease })
    }

    pub fn buffers(&self) -> Buffers {
        let marbles = vec![[0; LANES]; 4 * self.start[0].len()];
        Buffers { marbles, keys: vec![[0; LANES]; 3 * self.packing.width()] }
    }

    /// Shows `each` both tilts of up to [`LANES`] nodes.
    #[inline(always)]
    pub fn tilt<S: Simd>(
        &self,
        simd: S,
        nodes: &[u64],
        buffers: &mut Buffers,
        mut each: impl FnMut(&Tilted),
    ) {
        let (count, width) = (self.start[0].len(), self.packing.width());
        let (before, rest) = buffers.marbles.split_at_mut(count);
        let (low, rest) = rest.split_at_mut(count);
        let (high, remaining) = rest.split_at_mut(count);
        let (parents, rest) = buffers.keys.split_at_mut(width);
        let (crossing, parallel) = rest.split_at_mut(width);
        match <[u64; LANES]>::try_from(nodes) {
            Ok(nodes) if width == 1 => parents[0] = nodes,
            // Spare lanes repeat the last node.
            _ => (0..LANES).for_each(|lane| {
                let node = &nodes[(lane * width).min(nodes.len() - width)..];
                parents.iter_mut().zip(node).for_each(|(lanes, &word)| lanes[lane] = word);
            }),
        }
        let axes = self.packing.unpack(parents, before);
        self.roll(simd, before, &axes, low, high);

        let load = |lanes: &Lanes| u32x16::load_array_ref(simd, lanes);
        let mut is_tight = [u64::MAX; 2];
        for (low, high) in low.iter().zip(&*high) {
            let is_same = load(low).simd_eq(load(high)).to_bitmask();
            is_tight[0] &= is_same | load(low).simd_eq(0).to_bitmask();
            is_tight[1] &= is_same | load(high).simd_eq(0).to_bitmask();
        }
        let mut other_axes = [0; LANES];
        (load(&axes) ^ 1).store_array(&mut other_axes);
        let in_use = (1 << (nodes.len() / width)) - 1;
        for (side, after) in [low, high].into_iter().enumerate() {
            let none = u32x16::splat(simd, 0);
            let (mut dropped, mut red_left) = (none, mask32x16::splat(simd, false));
            for (nth, (before, after)) in before.iter().zip(after.iter_mut()).enumerate() {
                let (marble, is_gone) = (load(before), load(after).simd_eq(0));
                dropped |= is_gone.select(marble, none);
                red_left |= (marble & COLOUR).simd_eq(0) & !is_gone;
                is_gone.select(none, load(after) | (marble & COLOUR)).store_array(after);
                let in_order = marble | (nth as u32) << PLACE_SHIFT;
                is_gone.select(none, in_order).store_array(&mut remaining[nth]);
            }
            let not_lost = (dropped & COLOUR).simd_eq(0).to_bitmask() & in_use;
            let playing = not_lost & red_left.to_bitmask();
            let dropped = dropped.simd_ne(none).to_bitmask() & playing;
            sort(simd, after);
            self.packing.pack(after, &other_axes, crossing);
            if dropped != 0 {
                sort(simd, remaining);
                self.packing.pack(remaining, &axes, parallel);
            }
            each(&Tilted {
                side,
                crossing,
                parallel: if dropped != 0 { parallel } else { parents },
                won: not_lost & !playing,
                playing,
                dropped,
                incomplete: load(&after[0]).simd_eq(0).to_bitmask(),
                is_tight: is_tight[side],
                is_piled_across: is_piled(simd, after),
            });
        }
    }

    /// Where each marble stops on the low side and on the high one, as marbles of the other axis.
    #[inline(always)]
    fn roll<S: Simd>(
        &self,
        simd: S,
        marbles: &[Lanes],
        axes: &Lanes,
        low: &mut [Lanes],
        high: &mut [Lanes],
    ) {
        let load = |lanes: &Lanes| u32x16::load_array_ref(simd, lanes);
        let (ends, across) = (&self.ends[..], &self.across[..]);
        for ((marbles, low), high) in marbles.iter().zip(low.iter_mut()).zip(high.iter_mut()) {
            let mut rows = [0; LANES];
            ((load(marbles) >> TRACK_SHIFT << 1) | load(axes)).store_array(&mut rows);
            for lane in 0..LANES {
                [low[lane], high[lane]] = ends[rows[lane] as usize];
            }
        }
        let shares_a_track =
            |nth: usize| (load(&marbles[nth]) ^ load(&marbles[nth - 1])).simd_lt(1 << TRACK_SHIFT);
        for nth in 1..marbles.len() {
            shares_a_track(nth)
                .select(load(&low[nth - 1]) + 1, load(&low[nth]))
                .store_array(&mut low[nth]);
        }
        for nth in (1..marbles.len()).rev() {
            shares_a_track(nth)
                .select(load(&high[nth]) - 1, load(&high[nth - 1]))
                .store_array(&mut high[nth - 1]);
        }
        for cells in [low, high] {
            for lanes in cells {
                for cell in lanes {
                    *cell = across[*cell as usize];
                }
            }
        }
    }
}

/// An insertion sort in each lane. A sorting network compares less, but loses more in reading its
/// list of pairs.
#[inline(always)]
fn sort<S: Simd>(simd: S, marbles: &mut [Lanes]) {
    for nth in 1..marbles.len() {
        let (sorted, rest) = marbles.split_at_mut(nth);
        let mut highest = u32x16::load_array_ref(simd, &rest[0]);
        for lanes in sorted {
            let marble = u32x16::load_array_ref(simd, lanes);
            marble.min(highest).store_array(lanes);
            highest = marble.max(highest);
        }
        highest.store_array(&mut rest[0]);
    }
}

/// For each side, the lanes in which each of the sorted marbles touches a wall or a marble there.
#[inline(always)]
pub fn is_piled<S: Simd>(simd: S, marbles: &[Lanes]) -> [u64; 2] {
    let mut is_piled = [u64::MAX; 2];
    let mut touches_previous = 0;
    for (nth, lanes) in marbles.iter().enumerate() {
        let marble = u32x16::load_array_ref(simd, lanes);
        let next = u32x16::load_array_ref(simd, marbles.get(nth + 1).unwrap_or(lanes));
        let touches_next = ((marble >> PLACE_SHIFT) + 1).simd_eq(next >> PLACE_SHIFT).to_bitmask();
        let is_gone = marble.simd_eq(0).to_bitmask();
        is_piled[0] &= is_gone | touches_previous | !(marble & WALL_BEFORE).simd_eq(0).to_bitmask();
        is_piled[1] &= is_gone | touches_next | !(marble & WALL_AFTER).simd_eq(0).to_bitmask();
        touches_previous = touches_next;
    }
    is_piled
}
