//! The key of a node, in few bits.
//!
//! A node is an axis, and a list of marbles in the order of their tracks. A word holds several of
//! them in the Elias-Fano code. The colour and the low bits of each track are written plainly. The
//! high bits never fall along the list, so the n-th marble's are the place of the n-th set bit of a
//! short bit string, less n. That saves nearly all that the order makes redundant.
//!
//! ```text
//!   word   = [ bit string | low bits and colour of the last marble … of the first ]
//!   node   = its words, with the axis below the first
//!   state  = the node that it is an end of, with the side below the first word
//! ```

use super::lanes::{COLOUR, LANES, Lanes, TRACK_SHIFT};
use crate::search::visited_set::KeyShape;

/// The bits of a word that hold marbles.
const PAYLOAD: u32 = 61;

#[derive(Clone, Copy)]
pub struct Packing {
    marbles: usize,
    per_word: usize,
    /// Of a track.
    low_bits: u32,
    /// That a word uses.
    bits: u32,
}

impl Packing {
    /// For so many marbles, on tracks numbered up to `highest`.
    pub fn new(marbles: usize, highest: u32) -> Self {
        let with = |per_word: usize, low_bits: u32| {
            let string = (highest >> low_bits) + per_word as u32;
            let bits = string + per_word as u32 * (low_bits + 1);
            (string <= u32::BITS && bits <= PAYLOAD).then_some(Self {
                marbles,
                per_word,
                low_bits,
                bits,
            })
        };
        let tightest =
            |per_word| (0..20).filter_map(|low| with(per_word, low)).min_by_key(|it| it.bits);
        (1..=marbles).rev().find_map(tightest).expect("one marble fits a word")
    }

    pub fn width(self) -> usize {
        self.marbles.div_ceil(self.per_word)
    }

    /// Of keys with so many bits below the first word.
    pub fn shape(self, below: u32) -> KeyShape {
        match self.width() {
            1 => KeyShape::Short { bits: self.bits + below },
            words => KeyShape::Long { words },
        }
    }

    /// Makes a node in each lane. Only the marbles' tracks and colours count.
    #[inline(always)]
    pub fn pack(self, marbles: &[Lanes], axes: &Lanes, nodes: &mut [[u64; LANES]]) {
        let low_mask = (1 << self.low_bits) - 1;
        for (marbles, words) in marbles.chunks(self.per_word).zip(nodes.iter_mut()) {
            let (mut lows, mut strings) = ([0u64; LANES], [0u32; LANES]);
            for (nth, marbles) in marbles.iter().enumerate().rev() {
                for lane in 0..LANES {
                    let track = marbles[lane] >> TRACK_SHIFT;
                    let low = (track & low_mask) << 1 | marbles[lane] & COLOUR;
                    lows[lane] = lows[lane] << (self.low_bits + 1) | u64::from(low);
                    strings[lane] |=
                        1u32.wrapping_shl((track >> self.low_bits).wrapping_add(nth as u32));
                }
            }
            for lane in 0..LANES {
                words[lane] = u64::from(strings[lane]) << self.string_shift() | lows[lane];
            }
        }
        for (word, &axis) in nodes[0].iter_mut().zip(axes) {
            *word = *word << 1 | u64::from(axis);
        }
    }

    /// The tracks and colours of the marbles in each lane's node. Returns the axes.
    #[inline(always)]
    pub fn unpack(self, nodes: &[[u64; LANES]], marbles: &mut [Lanes]) -> Lanes {
        let low_mask = (1 << self.low_bits) - 1;
        for (word, (marbles, words)) in marbles.chunks_mut(self.per_word).zip(nodes).enumerate() {
            let (mut lows, mut strings) = ([0u64; LANES], [0u32; LANES]);
            for lane in 0..LANES {
                lows[lane] = words[lane] >> u32::from(word == 0);
                strings[lane] = (lows[lane] >> self.string_shift()) as u32;
            }
            for (nth, marbles) in marbles.iter_mut().enumerate() {
                for lane in 0..LANES {
                    let low = lows[lane] as u32;
                    let high = strings[lane].trailing_zeros().wrapping_sub(nth as u32);
                    let track = high << self.low_bits | low >> 1 & low_mask;
                    marbles[lane] = track << TRACK_SHIFT | low & COLOUR;
                    lows[lane] >>= self.low_bits + 1;
                    strings[lane] &= strings[lane].wrapping_sub(1);
                }
            }
        }
        let mut axes = [0; LANES];
        axes.iter_mut().zip(&nodes[0]).for_each(|(axis, &word)| *axis = word as u32 & 1);
        axes
    }

    #[inline(always)]
    fn string_shift(self) -> u32 {
        self.per_word as u32 * (self.low_bits + 1)
    }
}
