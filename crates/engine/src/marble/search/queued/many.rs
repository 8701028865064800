//! Any marbles, in a [`Queue`]. A state is its marbles in ascending order, with 0 for each red that
//! has dropped.

use super::ends::{DROPPED, Ends, Stops};
use super::{Outcome, Searched, link, other_axis, parent};
use crate::marble::Board;
use crate::search::Context;
use crate::search::queue::Queue;
use crate::{Budget, Stats};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x4, u64x2};
use std::ops::Range;

/// The flag of a link to a state from which all four tilts are tried.
const BOTH_AXES: u32 = 4;
/// Up to so many marbles have code of their own, and a key of one word.
const FEW: usize = 8;

/// The most states in a level that this search expands quicker than a large one. A tilt here takes
/// time for each pair of marbles, and a large search of just two marks its states in a bitmap.
fn widest_level(marbles: usize, width: usize) -> usize {
    match (marbles, width) {
        (..=2, _) => 1 << 10,
        (..=FEW, 1) => (1 << 18) / marbles.pow(3),
        // The code for any number of marbles only saves a tiny search the large one's set-up.
        _ => 16,
    }
}

/// How marbles lie in the words of a key.
#[derive(Clone, Copy)]
struct Layout {
    marbles: usize,
    bits: usize,
    per_word: usize,
    width: usize,
}

impl Layout {
    #[inline(always)]
    fn one_word(marbles: usize) -> Self {
        Self { marbles, bits: (64 / marbles).min(32), per_word: marbles, width: 1 }
    }

    fn new(marbles: usize, cells: usize) -> Self {
        let bits = (2 * cells - 1).ilog2() as usize + 1;
        if marbles * bits <= 64 {
            return Self::one_word(marbles);
        }
        Self { marbles, bits, per_word: 64 / bits, width: marbles.div_ceil(64 / bits) }
    }

    #[inline(always)]
    fn pack(self, marbles: &[u32], key: &mut [u64]) {
        for (word, marbles) in key.iter_mut().zip(marbles.chunks(self.per_word)) {
            *word = marbles.iter().rfold(0, |word, &marble| word << self.bits | u64::from(marble));
        }
    }

    #[inline(always)]
    fn unpack(self, key: &[u64], marbles: &mut [u32]) {
        for (word, marbles) in key.iter().zip(marbles.chunks_mut(self.per_word)) {
            for (nth, marble) in marbles.iter_mut().enumerate() {
                *marble = (word >> (nth * self.bits) & ((1 << self.bits) - 1)) as u32;
            }
        }
    }
}

pub struct Search<'a> {
    context: &'a Context<'a>,
    ends: Ends<'a>,
    player: Player<'a>,
}

/// Plays the tilts, and offers the queue what they lead to.
struct Player<'a> {
    queue: Queue<'a>,
    layout: Layout,
    instructions: Level,
    until_won: bool,
    /// The states from which all four tilts were tried, and the tilts that ended the game.
    with_both_axes: u64,
    endings: u64,
}

impl<'a> Search<'a> {
    #[inline(always)]
    pub fn new(
        board: &'a Board,
        marbles: &[u32],
        context: &'a Context,
        until_won: bool,
    ) -> Result<Self, Budget> {
        let layout = Layout::new(marbles.len(), board.symbols().len());
        let mut key = [0; Board::MAX_MARBLES / 2];
        layout.pack(marbles, &mut key);
        let queue = Queue::new(context, &key[..layout.width], BOTH_AXES)?;
        let player = Player {
            queue,
            layout,
            instructions: Level::new(),
            until_won,
            with_both_axes: 0,
            endings: 0,
        };
        Ok(Self { context, ends: Ends::new(board), player })
    }

    pub fn run(&mut self) -> (Outcome, Stats) {
        let mut stats = Stats::default();
        let outcome = self.search(&mut stats);
        (
            outcome,
            Stats { cuts: stats.cuts, ..self.player.queue.finish(stats.nodes, stats.table_probes) },
        )
    }

    fn search(&mut self, stats: &mut Stats) -> Outcome {
        const ANY: usize = Board::MAX_MARBLES;
        let Self { context, ends, player } = self;
        let Layout { marbles, width, .. } = player.layout;
        let widest = widest_level(marbles, width);
        let mut level = 0..1;
        while player.queue.goes_on(level.len(), widest)? {
            player.queue.advance_to(stats.nodes)?;
            ends.build_table_if_it_pays(context);
            let states = level.clone();
            let win = match (marbles, width, ends.table()) {
                (2, _, Some(table)) => player.expand::<2>(states, table),
                (3, _, Some(table)) => player.expand::<3>(states, table),
                (4, 1, Some(table)) => player.expand::<4>(states, table),
                (5, 1, Some(table)) => player.expand::<5>(states, table),
                (6, 1, Some(table)) => player.expand::<6>(states, table),
                (7, 1, Some(table)) => player.expand::<7>(states, table),
                (FEW, 1, Some(table)) => player.expand::<FEW>(states, table),
                (..=12, ..) => player.expand::<12>(states, &mut *ends),
                _ => player.expand::<ANY>(states, &mut *ends),
            }?;
            let expanded = win.map_or(level.end, |win| parent(win) + 1) as u64;
            stats.nodes = 2 * (expanded + player.with_both_axes);
            stats.cuts = 2 * (expanded - player.with_both_axes);
            if win.is_some() {
                return Ok(win);
            }
            level = player.queue.end_level();
            stats.table_probes = stats.nodes - player.endings;
        }
        Ok(None)
    }
}

/// Both tilts of an axis from one state.
struct Tilted<S: Simd, const MOST: usize> {
    /// The words of the two states that they lead to.
    keys: [u64x2<S>; MOST],
    /// Bit 0 is for the first tilt, and bit 2 for the second.
    lost: u64,
    without_reds: u64,
    dropped: u64,
}

/// The tilts are played side by side, in lanes 0 and 2 of a vector.
#[inline(always)]
fn tilt<S: Simd, const MOST: usize>(
    simd: S,
    layout: Layout,
    marbles: &[u32],
    axis: usize,
    stops: &mut impl Stops,
) -> Tilted<S, MOST> {
    let lanes = |both: u64| u32x4::load_array(simd, [both as u32, 0, (both >> 32) as u32, 0]);
    let (none, colour, [gain, loss]) = (lanes(0), lanes(1 << 32 | 1), stops.piling(axis));
    let (gain, loss) = (lanes(gain), lanes(loss.wrapping_neg()));
    let (mut ends, mut after, mut bits) = ([none; MOST], [none; MOST], none);
    for (nth, &marble) in marbles.iter().enumerate() {
        ends[nth] = lanes(stops.of(marble, axis));
        after[nth] = ends[nth] | (colour & marble);
        bits |= ends[nth];
        for lower in 0..nth {
            // Marbles with the same stop pile up there, unless it is a hole or they are gone.
            let piles = ends[lower].simd_eq(ends[nth]) & (ends[nth] - 1).simd_lt(DROPPED - 1);
            after[nth] += piles.select(gain, none);
            after[lower] -= piles.select(loss, none);
        }
    }
    let after = &mut after[..marbles.len()];
    let dropped = (bits & DROPPED).simd_ne(none).to_bitmask();
    let mut tilted = Tilted { keys: [none.bitcast(); MOST], lost: 0, without_reds: 0, dropped };
    if dropped != 0 {
        let (mut gone, mut reds) = (none, none);
        for marble in &mut *after {
            let stays = (*marble & DROPPED).simd_eq(none);
            gone |= stays.select(none, *marble);
            *marble = stays.select(*marble, none);
            reds |= (*marble & colour).simd_eq(none).select(*marble, none);
        }
        tilted.lost = (gone & colour).simd_ne(none).to_bitmask();
        tilted.without_reds = reds.simd_eq(none).to_bitmask();
    }
    // An insertion sort in each lane.
    for nth in 1..after.len() {
        let mut highest = after[nth];
        for sorted in &mut after[..nth] {
            (*sorted, highest) = (highest.min(*sorted), highest.max(*sorted));
        }
        after[nth] = highest;
    }
    for (word, marbles) in tilted.keys.iter_mut().zip(after.chunks(layout.per_word)) {
        for marble in marbles.iter().rev() {
            *word = (*word << layout.bits as u32) | marble.bitcast::<u64x2<S>>();
        }
    }
    tilted
}

impl Player<'_> {
    #[inline(never)]
    fn expand<const MOST: usize>(
        &mut self,
        states: Range<usize>,
        mut stops: impl Stops,
    ) -> Outcome {
        dispatch!(self.instructions, simd => self.expand_with::<_, MOST>(simd, states, &mut stops))
    }

    /// Tries the tilts from some states of up to `MOST` marbles.
    #[inline(always)]
    fn expand_with<S: Simd, const MOST: usize>(
        &mut self,
        simd: S,
        states: Range<usize>,
        stops: &mut impl Stops,
    ) -> Outcome {
        let layout = if MOST <= FEW { Layout::one_word(MOST) } else { self.layout };
        let mut marbles = [0; MOST];
        let marbles = &mut marbles[..layout.marbles];
        for number in states {
            layout.unpack(self.queue.keys(number..number + 1, layout.width), marbles);
            let came_by = self.queue.link(number);
            let axis = if came_by & BOTH_AXES == 0 { other_axis(came_by) } else { 0 };
            let tilted = tilt::<S, MOST>(simd, layout, marbles, axis, stops);
            let (first, last) = (link(number, axis), link(number, 3 - axis));
            if self.offer(layout, &tilted, 0, first)? {
                return Ok(Some(first));
            }
            // Left and Right come between Down and Up.
            if came_by & BOTH_AXES != 0 {
                self.with_both_axes += 1;
                let across = tilt::<S, MOST>(simd, layout, marbles, 1, stops);
                for half in 0..2 {
                    if self.offer(layout, &across, half, link(number, 1 + half))? {
                        return Ok(Some(link(number, 1 + half)));
                    }
                }
            }
            if self.offer(layout, &tilted, 1, last)? {
                return Ok(Some(last));
            }
        }
        Ok(None)
    }

    /// Offers the queue the state after one of the tilts, unless the game ends there. Returns true at
    /// a win that ends the search.
    #[inline(always)]
    fn offer<S: Simd, const MOST: usize>(
        &mut self,
        layout: Layout,
        tilted: &Tilted<S, MOST>,
        half: usize,
        link: u32,
    ) -> Result<bool, Budget> {
        let is_set = |mask: u64| mask >> (2 * half) & 1 == 1;
        if is_set(tilted.lost | tilted.without_reds) {
            self.endings += 1;
            return Ok(!is_set(tilted.lost) & self.until_won);
        }
        let mut key = [0; MOST];
        key[..layout.width]
            .iter_mut()
            .zip(&tilted.keys)
            .for_each(|(word, both)| *word = both[half]);
        let link = link | (u32::from(is_set(tilted.dropped)) * BOTH_AXES);
        self.queue.offer(&key[..layout.width], link).map(|()| false)
    }
}

impl Searched for Search<'_> {
    fn moves(&self) -> u64 {
        self.player.queue.moves()
    }

    fn level_sizes(&self) -> Vec<u64> {
        self.player.queue.level_sizes()
    }

    fn link(&self, state: usize) -> u32 {
        self.player.queue.link(state)
    }
}
