//! Tilts many states at once, a vector lane each.
//!
//! With the marbles [numbered](super::places) along the axis of a tilt and sorted, those of a track
//! are neighbours, and a pile has consecutive numbers. So towards the low side, each marble stops
//! at the end of its track or just after the marble before it, whichever is higher:
//!
//! ```text
//!   # . R . B # . R #     numbers 2 4 6, whose tracks start at 1 1 5
//!   # R B . . # R . #     1, max(1, 1 + 1), max(5, 2 + 1)
//! ```
//!
//! A node packs the marbles, numbered by rows and sorted, so those of a colour are interchangeable.
//! The top two bits of its first word name an axis that is useless from there.

use super::places::{IS_BLUE, Places};
use crate::Direction;
use crate::marble::Board;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask32x16, u32x16};

const LANES: usize = 16;
/// The bits of a word that hold marbles.
const PAYLOAD: u32 = 62;
/// The bits of a node's first word that are no part of its state.
pub const USELESS_AXES: u64 = !0 << PAYLOAD;
/// A marble takes at most 21 bits, so a word holds two or more.
pub const MAX_WIDTH: usize = Board::MAX_MARBLES / 2;

/// The n-th marble of the state in each lane.
type Nth = [u32; LANES];

/// One tilt of up to [`LANES`] nodes. Bit n of each mask is for lane n.
pub struct Tilted<'a> {
    pub direction: Direction,
    /// The index of the node in each lane.
    pub sources: &'a [u32],
    /// The nodes that the tilt leads to, word by word.
    pub children: &'a [[u64; LANES]],
    pub won: u32,
    /// Neither won nor lost.
    pub playing: u32,
}

pub struct Tilter {
    places: Places,
    bits: u32,
    per_word: usize,
    /// The pairs to put in order, one after another, to sort the marbles.
    network: Vec<[u8; 2]>,
}

#[repr(align(64))]
struct TiltBuffers {
    before: [Nth; Board::MAX_MARBLES],
    after: [Nth; Board::MAX_MARBLES],
    words: [[u64; LANES]; MAX_WIDTH],
}

impl Tilter {
    pub fn new(places: Places) -> Self {
        let bits = places.bits();
        let network = sorting_network(places.start.len());
        Self { places, bits, per_word: (PAYLOAD / bits) as usize, network }
    }

    pub fn width(&self) -> usize {
        self.places.start.len().div_ceil(self.per_word)
    }

    pub fn start(&self) -> Vec<u64> {
        let word = |marbles: &[u32]| {
            marbles.iter().rfold(0, |word, &marble| word << self.bits | u64::from(marble))
        };
        self.places.start.chunks(self.per_word).map(word).collect()
    }

    /// Shows `each` every tilt of the nodes, except those along a useless axis.
    ///
    /// Repeating a tilt moves nothing. Reversing it ends where the opposite tilt would have ended
    /// a move sooner, provided that no marble dropped: then each is still on its track, in order.
    pub fn tilt_all(&self, nodes: &[u64], each: &mut dyn FnMut(&Tilted)) {
        let width = self.width();
        let mut buffers =
            TiltBuffers { before: [[0; _]; _], after: [[0; _]; _], words: [[0; _]; _] };
        let level = Level::new();
        for axis in 0..2 {
            let mut tilt = |sources: &[u32]| {
                dispatch!(level, simd => self.tilt(simd, nodes, sources, axis, &mut buffers, each));
            };
            let mut sources = [0; LANES];
            let mut filled = 0;
            for (node, index) in nodes.chunks_exact(width).zip(0..) {
                sources[filled % LANES] = index;
                filled += usize::from(node[0] & useless(axis) == 0);
                if filled == LANES {
                    tilt(&sources);
                    filled = 0;
                }
            }
            if filled > 0 {
                tilt(&sources[..filled]);
            }
        }
    }

    #[inline(always)]
    fn tilt<S: Simd>(
        &self,
        simd: S,
        nodes: &[u64],
        sources: &[u32],
        axis: usize,
        buffers: &mut TiltBuffers,
        each: &mut dyn FnMut(&Tilted),
    ) {
        let before = &mut buffers.before[..self.places.start.len()];
        let after = &mut buffers.after[..before.len()];
        let words = &mut buffers.words[..self.width()];
        let width = words.len();
        for (word, lanes) in words.iter_mut().enumerate() {
            for (lane, &source) in lanes.iter_mut().zip(sources) {
                *lane = nodes[source as usize * width + word];
            }
        }
        self.unpack(words, before);
        if axis == 0 {
            look_up(&self.places.by_columns, before);
            self.sort(simd, before);
        }
        for direction in Direction::ALL.into_iter().filter(|way| way.axis() == axis) {
            let side = direction.side();
            let ends = &self.places.ends[axis][side][..];
            for (end, &marble) in after.as_flattened_mut().iter_mut().zip(before.as_flattened()) {
                *end = ends[marble as usize];
            }
            let fates = pile_up(simd, before, side, after);
            if axis == 0 {
                look_up(&self.places.by_rows, after);
            }
            // A tilt along the rows keeps the order, but for the marbles that drop.
            if axis == 0 || fates.dropped != 0 {
                self.sort(simd, after);
            }
            self.pack(after, words);
            for (lane, word) in words[0].iter_mut().enumerate() {
                *word |= useless(axis) * u64::from(!fates.dropped >> lane & 1);
            }
            let not_lost = ((1 << sources.len()) - 1) & !fates.lost;
            each(&Tilted {
                direction,
                sources,
                children: words,
                won: not_lost & !fates.red_left,
                playing: not_lost & fates.red_left,
            });
        }
    }

    #[inline(always)]
    fn unpack(&self, words: &[[u64; LANES]], marbles: &mut [Nth]) {
        let mask = (1 << self.bits) - 1;
        for (marbles, mut words) in marbles.chunks_mut(self.per_word).zip(words.iter().copied()) {
            for nth in marbles {
                for (marble, word) in nth.iter_mut().zip(&mut words) {
                    *marble = *word as u32 & mask;
                    *word >>= self.bits;
                }
            }
        }
    }

    #[inline(always)]
    fn pack(&self, marbles: &[Nth], words: &mut [[u64; LANES]]) {
        for (marbles, words) in marbles.chunks(self.per_word).zip(words) {
            let mut packed = [0; LANES];
            for nth in marbles.iter().rev() {
                for (word, &marble) in packed.iter_mut().zip(nth) {
                    *word = *word << self.bits | u64::from(marble);
                }
            }
            *words = packed;
        }
    }

    #[inline(always)]
    fn sort<S: Simd>(&self, simd: S, marbles: &mut [Nth]) {
        for pair in &self.network {
            let [low, high] = [usize::from(pair[0]), usize::from(pair[1])];
            let first = u32x16::load_array_ref(simd, &marbles[low]);
            let second = u32x16::load_array_ref(simd, &marbles[high]);
            first.min(second).store_array(&mut marbles[low]);
            first.max(second).store_array(&mut marbles[high]);
        }
    }
}

#[inline(always)]
fn useless(axis: usize) -> u64 {
    1 << (PAYLOAD as usize + axis)
}

#[inline(always)]
fn look_up(table: &[u32], marbles: &mut [Nth]) {
    for nth in marbles {
        for marble in nth {
            *marble = table[*marble as usize];
        }
    }
}

/// Masks of lanes.
struct Fates {
    /// Some marble dropped.
    dropped: u32,
    /// A blue one did.
    lost: u32,
    red_left: u32,
}

/// Turns the ends of the marbles' tracks, in `after`, into the marbles where they stop.
#[inline(always)]
fn pile_up<S: Simd>(simd: S, before: &[Nth], side: usize, after: &mut [Nth]) -> Fates {
    let none = u32x16::splat(simd, 0);
    let mut ahead = none;
    let mut dropped = none;
    let mut red_left = mask32x16::splat(simd, false);
    for turn in 0..before.len() {
        let nth = if side == 0 { turn } else { before.len() - 1 - turn };
        let marble = u32x16::load_array_ref(simd, &before[nth]);
        let end = u32x16::load_array_ref(simd, &after[nth]);
        let gone = end.simd_eq(none);
        // With no marble ahead, the subtraction wraps round to more than any end.
        let stop = if side == 0 { end.max(ahead + 2) } else { end.min(ahead - 2) };
        ahead = gone.select(none, stop);
        gone.select(none, stop | (marble & IS_BLUE)).store_array(&mut after[nth]);
        dropped |= gone.select(marble, none);
        red_left |= (marble & IS_BLUE).simd_eq(none) & !gone;
    }
    Fates {
        dropped: dropped.simd_ne(none).to_bitmask() as u32,
        lost: (dropped & IS_BLUE).simd_ne(none).to_bitmask() as u32,
        red_left: red_left.to_bitmask() as u32,
    }
}

/// Batcher's odd-even merge sort, without the pairs that reach past `count`.
fn sorting_network(count: usize) -> Vec<[u8; 2]> {
    let mut pairs = Vec::new();
    for run in (0..).map(|bit| 1 << bit).take_while(|&run| run < count) {
        for gap in (0..=run.ilog2()).rev().map(|bit| 1 << bit) {
            // The first round pairs the two runs; the later ones mend their neighbours.
            let is_paired = |&low: &usize| {
                (low & gap == 0) == (gap == run) && low / (2 * run) == (low + gap) / (2 * run)
            };
            let lows = (0..count - gap).filter(is_paired);
            pairs.extend(lows.map(|low| [low as u8, (low + gap) as u8]));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use crate::search::agreement::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn the_network_sorts(mut items in prop::collection::vec(0..40, 1..=64)) {
            for pair in super::sorting_network(items.len()) {
                let [low, high] = pair.map(usize::from);
                if items[low] > items[high] {
                    items.swap(low, high);
                }
            }
            prop_assert!(items.is_sorted());
        }
    }
}
