//! What the kernel does to a vector of columns: those of one grid, or one column of many positions.

use super::codes::{Codes, Stored};
use super::unroll::{MAX_HEIGHT, TALL, each_row};
use fearless_simd::prelude::*;

/// What sliding would do, in each lane; 0 for nothing.
pub struct Findings<S: Simd, V: Codes<S>> {
    /// The largest code that would merge.
    pub paired: V,
    pub gaps: V,
    pub triples: V,
    /// The column's latest tile.
    last: V,
    /// That tile, if it equalled the one before.
    repeated: V,
    /// Whether the latest cell was empty.
    hole: V::Mask,
}

impl<S: Simd, V: Codes<S>> Findings<S, V> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        let zero = V::splat(simd, 0);
        let hole = V::Mask::splat(simd, false);
        Self { paired: zero, gaps: zero, triples: zero, last: zero, repeated: zero, hole }
    }

    #[inline(always)]
    pub fn start_column(&mut self, simd: S) {
        self.last = V::splat(simd, 0);
        self.repeated = self.last;
        self.hole = V::Mask::splat(simd, false);
    }

    /// Scans the next rows of the column.
    #[inline(always)]
    pub fn scan<const HEIGHT: usize>(&mut self, simd: S, rows: &[impl Stored]) {
        let rows = if HEIGHT == TALL { rows } else { &rows[..HEIGHT] };
        each_row!(row in rows.len(), HEIGHT, {
            let cells = V::load(simd, &rows[row]);
            let empty = cells.simd_eq(V::splat(simd, 0));
            let equal = cells.only(cells.simd_eq(self.last));
            self.paired = self.paired.max(equal);
            self.triples |= equal & self.repeated;
            self.gaps |= cells.only(self.hole);
            self.last = cells.fill(empty, self.last);
            self.repeated = equal.fill(empty, self.repeated);
            self.hole = empty;
        });
    }
}

/// Slides columns of up to `HEIGHT` rows, and returns the length of the longest.
#[inline(always)]
pub fn slide<S: Simd, V: Codes<S>, R: Stored, const HEIGHT: usize>(
    simd: S,
    source: &[R],
    reversed: bool,
    target: &mut [R],
) -> usize {
    let height = if HEIGHT == TALL { source.len() } else { HEIGHT };
    let source = &source[..height];
    let target = &mut target[..height];
    let zero = V::splat(simd, 0);
    if HEIGHT != TALL {
        let mut cells = [zero.to_stored(); HEIGHT];
        let length =
            settle::<S, V, HEIGHT>(simd, source, reversed, &mut cells, &mut [zero; HEIGHT]);
        each_row!(row in height, HEIGHT, { V::load(simd, &cells[row]).store(&mut target[row]) });
        length
    } else if height <= 32 {
        settle::<S, V, TALL>(simd, source, reversed, target, &mut [zero; 32][..height])
    } else if height <= 64 {
        settle::<S, V, TALL>(simd, source, reversed, target, &mut [zero; 64][..height])
    } else {
        settle::<S, V, TALL>(simd, source, reversed, target, &mut [zero; MAX_HEIGHT][..height])
    }
}

/// Merges, then closes the gaps.
///
/// **Merging** holds each tile back until the next tile of its column arrives, and only then
/// writes it, doubled if the two are equal. That keeps the order and needs no second pass.
///
/// **Closing** moves a tile up by the number of empty cells above it, one binary digit of that
/// number at a time, lowest first. Tiles never collide on the way, since the numbers of two tiles
/// differ by less than their distance. Nor need the numbers move with the tiles: a tile that has
/// risen by the low digits `d` of its number finds a number smaller by at most `d`, which
/// therefore has the same high digits.
#[inline(always)]
fn settle<S: Simd, V: Codes<S>, const HEIGHT: usize>(
    simd: S,
    source: &[impl Stored],
    reversed: bool,
    cells: &mut [impl Stored],
    holes: &mut [V],
) -> usize {
    let height = cells.len();
    let zero = V::splat(simd, 0);
    let mut above = zero;
    macro_rules! merge {
        ($at:expr) => {{
            let mut held = V::load(simd, &source[$at(0)]);
            // Where `held` is no tile, or has merged. Emptying `held` instead would make each row
            // wait for the comparison of the row before.
            let mut spent = held.simd_eq(zero);
            each_row!(row in height, HEIGHT, {
                holes[row] = above;
                if row + 1 < height {
                    let next = V::load(simd, &source[$at(row + 1)]);
                    let empty = next.simd_eq(zero);
                    let equal = next.simd_eq(held) & !spent;
                    let hole = empty | spent;
                    held.plus_one(equal).except(hole).store(&mut cells[row]);
                    held = next.fill(empty, held);
                    spent = equal | (spent & empty);
                    above = above.plus_one(hole);
                }
            });
            held.except(spent)
        }};
    }
    let last = if reversed { merge!(|row| height - 1 - row) } else { merge!(|row| row) };
    last.store(&mut cells[height - 1]);
    // One less than the length of each column that ends in a held tile.
    let written = V::splat(simd, (height - 1) as u8) - above;
    let rises = above.except((written | last).simd_eq(zero));

    macro_rules! rise_by {
        ($($distance:literal)*) => {$(
            if $distance < height && ($distance < 4 || rises.simd_ge(V::splat(simd, $distance)).any_true()) {
                each_row!(row in height, HEIGHT, {
                    if row >= $distance {
                        let here = V::load(simd, &cells[row]);
                        let there = row.wrapping_sub($distance);
                        let (staying, rising) = here.split_by_bit(holes[row], $distance);
                        staying.store(&mut cells[row]);
                        // One of the two is 0. Only a sum can be masked byte by byte.
                        (V::load(simd, &cells[there]) + rising).store(&mut cells[there]);
                    }
                });
            }
        )*};
    }
    rise_by!(1 2 4 8 16);
    if HEIGHT == TALL {
        rise_by!(32 64 128);
    }
    // Only a full column of 256 would overflow a byte.
    let length = written.saturating_add(last.min(V::splat(simd, 1))).reduce_max();
    let overflowed = HEIGHT == TALL
        && height == MAX_HEIGHT
        && V::load(simd, &cells[height - 1]).simd_eq(zero).any_false();
    usize::from(length) + usize::from(overflowed)
}
