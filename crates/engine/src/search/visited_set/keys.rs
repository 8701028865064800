//! What a key looks like, and which part it belongs to.
//!
//! Each key has a position, a fraction from 0 to 1 written in 64 bits. The processes divide that
//! range equally, each process's parts divide its share, and each part's pages divide that.
//! Positions are the same on every machine, and checkpoints of several processes rely on them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyShape {
    /// A number of up to 64 bits.
    Short { bits: u32 },
    /// A cell of a grid, of which a search may come to visit a good share.
    Grid(KeyGrid),
    /// Whole words.
    Long { words: usize },
}

impl KeyShape {
    pub fn of_bits(bits: usize) -> Self {
        match bits {
            ..64 => Self::Short { bits: bits as u32 },
            _ => Self::Long { words: bits.div_ceil(64) },
        }
    }

    /// Its keys are `row << Self::column_bits(columns) | column`.
    pub fn grid(rows: u32, columns: u32) -> Self {
        Self::Grid(KeyGrid {
            rows,
            row_step: u64::MAX / u64::from(rows),
            columns,
            column_bits: Self::column_bits(columns),
        })
    }

    /// The bits that any number below `columns` fits.
    pub fn column_bits(columns: u32) -> u32 {
        columns.next_power_of_two().ilog2()
    }

    pub fn words(self) -> usize {
        if let Self::Long { words } = self { words } else { 1 }
    }

    /// Stores what `convert` makes of each key's position.
    #[inline(always)]
    pub(super) fn positions(self, keys: &[u64], out: &mut [u32], convert: impl Fn(u64) -> u32) {
        match self {
            Self::Short { bits } => {
                for (out, &key) in out.iter_mut().zip(keys) {
                    *out = convert(mix(key, bits));
                }
            }
            Self::Grid(grid) => {
                for (out, &key) in out.iter_mut().zip(keys) {
                    *out = convert(grid.position(key));
                }
            }
            Self::Long { words } => {
                let fold =
                    |hash: u64, &word: &u64| (hash.rotate_left(29) ^ word).wrapping_mul(FIRST);
                for (out, key) in out.iter_mut().zip(keys.chunks_exact(words)) {
                    *out = convert(key.iter().fold(0, fold));
                }
            }
        }
    }
}

/// Positions follow the rows, so a part is a band of whole rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyGrid {
    pub(super) rows: u32,
    /// The difference between the positions of neighbouring rows.
    row_step: u64,
    pub(super) columns: u32,
    pub(super) column_bits: u32,
}

impl KeyGrid {
    pub(super) fn bits(self) -> u32 {
        self.column_bits + self.rows.ilog2() + 1
    }

    #[inline(always)]
    pub fn position(self, key: u64) -> u64 {
        (key >> self.column_bits) * self.row_step
    }

    pub(super) fn rows_of(self, share: Share) -> std::ops::Range<u64> {
        let first = |index: u64| {
            let row = (u128::from(index) << 64)
                .div_ceil(u128::from(share.of) * u128::from(self.row_step));
            u64::from(self.rows).min(row as u64)
        };
        first(share.index)..first(share.index + 1)
    }
}

/// One of some equal ranges of positions.
#[derive(Clone, Copy)]
pub struct Share {
    pub index: u64,
    pub of: u64,
}

impl Share {
    pub const ALL: Self = Self { index: 0, of: 1 };

    /// The first of its positions that have so many bits, as a number of that many.
    pub(super) fn least(self, bits: u32) -> u128 {
        (u128::from(self.index) << bits).div_ceil(u128::from(self.of))
    }

    /// One of `count` equal parts of this share.
    pub(super) fn part(self, index: usize, count: usize) -> Self {
        Self { index: self.index * count as u64 + index as u64, of: self.of * count as u64 }
    }
}

/// Which of `count` equal parts of its share a position is in, where there are so many `shares`.
#[inline(always)]
pub fn part_of(position: u64, shares: u64, count: usize) -> usize {
    // The product's overflow is the number of the share, and the rest is the position within it.
    let (within, count) = (position.wrapping_mul(shares), u64::from(count as u32));
    // The high half of their product, from halves that vector instructions can multiply.
    (((within >> 32) * count + ((u64::from(within as u32) * count) >> 32)) >> 32) as usize
}

const FIRST: u64 = 0x9e37_79b9_7f4a_7c15;
const SECOND: u64 = 0xbf58_476d_1ce4_e5b9;

/// The position of a short key, in the top `bits` bits. Each step can be undone, so no two keys
/// have the same position. That of 0 is 0.
#[inline(always)]
pub fn mix(key: u64, bits: u32) -> u64 {
    fold_halves((key << (64 - bits)).wrapping_mul(FIRST), bits).wrapping_mul(SECOND)
}

pub fn unmix(position: u64, bits: u32) -> u64 {
    let folded = position.wrapping_mul(const { inverse(SECOND) });
    fold_halves(folded, bits).wrapping_mul(const { inverse(FIRST) }) >> (64 - bits)
}

/// Its own inverse, since the half that is read does not change.
#[inline(always)]
fn fold_halves(value: u64, bits: u32) -> u64 {
    value ^ (value >> bits.div_ceil(2) & u64::MAX << (64 - bits))
}

/// Of an odd number, modulo 2^64. Each of Newton's steps doubles the bits that are right.
const fn inverse(odd: u64) -> u64 {
    let mut inverse = odd;
    while odd.wrapping_mul(inverse) != 1 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(inverse)));
    }
    inverse
}
