//! What the kernel does to 32 columns at once: those of one grid, or one column of 32 positions.

use super::{Row, TALL, load, ones};
use fearless_simd::prelude::*;
use fearless_simd::u8x32;

/// What sliding would do, in each lane; 0 for nothing.
pub struct Findings<S: Simd> {
    /// The largest code that would merge.
    pub paired: u8x32<S>,
    pub gaps: u8x32<S>,
    pub triples: u8x32<S>,
}

impl<S: Simd> Findings<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        let zero = u8x32::splat(simd, 0);
        Self { paired: zero, gaps: zero, triples: zero }
    }

    #[inline(always)]
    pub fn scan<const HEIGHT: usize>(&mut self, rows: &[Row]) {
        let simd = self.gaps.simd;
        let rows = if HEIGHT == TALL { rows } else { &rows[..HEIGHT] };
        let zero = u8x32::splat(simd, 0);
        // The last tile in each column, whether it equalled the one before, and any empty cell.
        let mut last = zero;
        let mut repeated = zero;
        let mut hole = zero;
        each_row!(row in rows.len(), HEIGHT, {
            let cells = load(simd, &rows[row]);
            let empty = ones(cells.simd_eq(zero));
            let equal = cells & ones(cells.simd_eq(last));
            self.paired = self.paired.max(equal);
            self.triples |= equal & repeated;
            self.gaps |= cells & hole;
            last = cells | (last & empty);
            repeated = equal | (repeated & empty);
            hole = empty;
        });
        let _ = (last, repeated, hole);
    }

    /// The code of the largest tile that a merge would make.
    #[inline(always)]
    pub fn merged(&self) -> u8 {
        let paired = self.paired.reduce_max();
        paired + u8::from(paired != 0)
    }
}

/// Slides columns of up to `HEIGHT` rows, and returns the length of the longest.
#[inline(always)]
pub fn slide<S: Simd, const HEIGHT: usize>(
    simd: S,
    source: &[Row],
    reversed: bool,
    target: &mut [Row],
) -> usize {
    let height = if HEIGHT == TALL { source.len() } else { HEIGHT };
    let source = &source[..height];
    let target = &mut target[..height];
    if HEIGHT != TALL {
        let mut cells = [Row::default(); HEIGHT];
        let length =
            settle::<S, HEIGHT>(simd, source, reversed, &mut cells, &mut [Row::default(); HEIGHT]);
        each_row!(row in height, HEIGHT, { load(simd, &cells[row]).store_array(&mut target[row].0) });
        length
    } else if height <= 64 {
        settle::<S, TALL>(simd, source, reversed, target, &mut [Row::default(); 64][..height])
    } else {
        settle::<S, TALL>(
            simd,
            source,
            reversed,
            target,
            &mut [Row::default(); super::MAX_HEIGHT][..height],
        )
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
fn settle<S: Simd, const HEIGHT: usize>(
    simd: S,
    source: &[Row],
    reversed: bool,
    cells: &mut [Row],
    holes: &mut [Row],
) -> usize {
    let height = cells.len();
    let zero = u8x32::splat(simd, 0);
    let mut above = zero;
    macro_rules! merge {
        ($at:expr) => {{
            let mut held = load(simd, &source[$at(0)]);
            each_row!(row in height, HEIGHT, {
                above.store_array(&mut holes[row].0);
                if row + 1 < height {
                    let next = load(simd, &source[$at(row + 1)]);
                    let empty = ones(next.simd_eq(zero));
                    let equal = ones(next.simd_eq(held));
                    let tile = (held - equal) & !empty;
                    tile.store_array(&mut cells[row].0);
                    held = (held & empty) | (next & !equal);
                    above -= ones(tile.simd_eq(zero));
                }
            });
            held
        }};
    }
    let last = if reversed { merge!(|row| height - 1 - row) } else { merge!(|row| row) };
    last.store_array(&mut cells[height - 1].0);
    // One less than the length of each column that ends in a held tile.
    let written = u8x32::splat(simd, (height - 1) as u8) - above;
    let rises = (above & !ones((written | last).simd_eq(zero))).reduce_max();

    macro_rules! rise_by {
        ($($distance:literal)*) => {$(if $distance < height && ($distance < 4 || rises >= $distance) {
            let digit = u8x32::splat(simd, $distance);
            each_row!(row in height, HEIGHT, {
                if row >= $distance {
                    let here = load(simd, &cells[row]);
                    let there = row.wrapping_sub($distance);
                    let staying = ones((load(simd, &holes[row]) & digit).simd_eq(zero));
                    (here & staying).store_array(&mut cells[row].0);
                    (load(simd, &cells[there]) | (here & !staying)).store_array(&mut cells[there].0);
                }
            });
        })*};
    }
    rise_by!(1 2 4 8 16);
    if HEIGHT == TALL {
        rise_by!(32 64 128);
    }
    // Only a full column of 256 would overflow a byte.
    let length = written.saturating_add(last.min(u8x32::splat(simd, 1))).reduce_max();
    usize::from(length)
        + usize::from(HEIGHT == TALL && length == u8::MAX && cells[height - 1] != Row::default())
}
