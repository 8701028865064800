//! The portable vector kernel: a vector holds a row, so 32 columns slide at once.

use super::{Grid, Kernel, Scan, Survey};
use crate::tiles::grid::{LANES, ROW_GROUP, Row};
use fearless_simd::prelude::*;
use fearless_simd::{Level, mask8x32, u8x16, u8x32};

/// Holding the token proves that the processor has its instructions.
struct Vector<S>(S, &'static str);

#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(unused))]
pub fn supported(level: Level) -> Vec<Box<dyn Kernel>> {
    let mut kernels: Vec<Box<dyn Kernel>> = Vec::new();
    #[cfg(target_arch = "x86_64")]
    {
        kernels.extend(level.as_avx2().map(|simd| Box::new(Vector(simd, "avx2")) as _));
        kernels.extend(level.as_sse4_2().map(|simd| Box::new(Vector(simd, "sse4.2")) as _));
    }
    #[cfg(target_arch = "aarch64")]
    kernels.extend(level.as_neon().map(|simd| Box::new(Vector(simd, "neon")) as _));
    kernels
}

/// Stands for a height that is known only at run time.
const TALL: usize = 0;
const MAX_HEIGHT: usize = 256;

/// Runs the body for `$row` in `0..$rows`. It is unrolled unless `$height` is [`TALL`], so that
/// rows stay in registers and no loop's end is mispredicted.
macro_rules! each_row {
    ($row:ident in $rows:expr, $height:ident, $body:block) => {
        if $height == TALL {
            for $row in 0..$rows $body
        } else {
            each_row!(@unrolled $row, $height, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);
        }
    };
    (@unrolled $row:ident, $height:ident, $body:block, $($number:literal)*) => {
        $(if const { $number < $height } {
            let $row: usize = $number;
            $body
        })*
    };
}

/// Calls the instance of a function that suits a grid, with the token's instructions enabled.
macro_rules! for_height {
    ($simd:expr, $grid:expr, $function:ident $arguments:tt) => {
        match if $grid.width <= LANES { $grid.height.div_ceil(ROW_GROUP) } else { 0 } {
            1 => $simd.vectorize(#[inline(always)] || $function::<S, 4> $arguments),
            2 => $simd.vectorize(#[inline(always)] || $function::<S, 8> $arguments),
            3 => $simd.vectorize(#[inline(always)] || $function::<S, 12> $arguments),
            4 => $simd.vectorize(#[inline(always)] || $function::<S, 16> $arguments),
            5 => $simd.vectorize(#[inline(always)] || $function::<S, 20> $arguments),
            _ => $simd.vectorize(#[inline(always)] || $function::<S, TALL> $arguments),
        }
    };
}

impl<S: Simd> Kernel for Vector<S> {
    fn name(&self) -> &'static str {
        self.1
    }

    fn scan(&self, grid: &Grid) -> Scan {
        let simd = self.0;
        for_height!(simd, grid, scan(simd, grid))
    }

    fn slide(&self, from: &Grid, reversed: bool, to: &mut Grid) {
        let simd = self.0;
        for_height!(simd, from, slide(simd, from, reversed, to));
    }

    fn transpose(&self, from: &Grid, to: &mut Grid) {
        let simd = self.0;
        simd.vectorize(#[inline(always)] || transpose(simd, from, to));
    }

    fn survey(&self, grid: &Grid, code: u8) -> Survey {
        let simd = self.0;
        for_height!(simd, grid, survey(simd, grid, code))
    }
}

/// The strips and the padded rows of a grid, as constants where the height is one.
#[inline(always)]
fn extent<const HEIGHT: usize>(grid: &Grid) -> (usize, usize) {
    if HEIGHT == TALL { (grid.strips(), grid.height.next_multiple_of(ROW_GROUP)) } else { (1, HEIGHT) }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row) -> u8x32<S> {
    u8x32::load_array_ref(simd, &row.0)
}

/// 255, which is also -1, in the lanes of the mask.
#[inline(always)]
fn ones<S: Simd>(mask: mask8x32<S>) -> u8x32<S> {
    mask.to_vector().bitcast()
}

#[inline(always)]
fn scan<S: Simd, const HEIGHT: usize>(simd: S, grid: &Grid) -> Scan {
    let zero = u8x32::splat(simd, 0);
    let (strips, height) = extent::<HEIGHT>(grid);
    let (mut paired, mut gaps, mut triples) = (zero, zero, zero);
    for strip in 0..strips {
        let rows = &grid.rows[strip * grid.stride..][..height];
        // The last tile in each column, whether it equalled the one before, and any empty cell.
        let (mut last, mut repeated, mut hole) = (zero, zero, zero);
        each_row!(row in height, HEIGHT, {
            let cells = load(simd, &rows[row]);
            let empty = ones(cells.simd_eq(zero));
            let equal = cells & ones(cells.simd_eq(last));
            paired = paired.max(equal);
            triples |= equal & repeated;
            gaps |= cells & hole;
            (last, repeated, hole) = (cells | (last & empty), equal | (repeated & empty), empty);
        });
        let _ = (last, repeated, hole);
    }
    let paired = paired.reduce_max();
    Scan {
        merged: paired + u8::from(paired != 0),
        gaps: gaps.simd_eq(zero).any_false(),
        triples: triples.simd_eq(zero).any_false(),
    }
}

#[inline(always)]
fn slide<S: Simd, const HEIGHT: usize>(simd: S, from: &Grid, reversed: bool, to: &mut Grid) {
    let (strips, height) = extent::<HEIGHT>(from);
    let mut tallest = 0;
    for strip in 0..strips {
        let source = &from.rows[strip * from.stride..][..height];
        let target = &mut to.rows[strip * to.stride..][..height];
        let zero = u8x32::splat(simd, 0);
        let length = if HEIGHT == TALL {
            let (mut cells, mut holes) = ([zero; MAX_HEIGHT], [zero; MAX_HEIGHT]);
            slide_strip::<S, TALL>(source, reversed, target, &mut cells[..height], &mut holes[..height])
        } else {
            slide_strip::<S, HEIGHT>(source, reversed, target, &mut [zero; HEIGHT], &mut [zero; HEIGHT])
        };
        tallest = tallest.max(length);
    }
    (to.height, to.width) = (tallest, from.width);
}

/// Merges, then closes the gaps, and returns the length of the longest column.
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
fn slide_strip<S: Simd, const HEIGHT: usize>(
    source: &[Row],
    reversed: bool,
    target: &mut [Row],
    cells: &mut [u8x32<S>],
    holes: &mut [u8x32<S>],
) -> usize {
    let height = cells.len();
    let simd = cells[0].simd;
    let zero = u8x32::splat(simd, 0);
    let at = |row: usize| if reversed { height - 1 - row } else { row };
    let (mut held, mut above) = (load(simd, &source[at(0)]), zero);
    each_row!(row in height, HEIGHT, {
        holes[row] = above;
        if row + 1 < height {
            let next = load(simd, &source[at(row + 1)]);
            let (empty, equal) = (ones(next.simd_eq(zero)), ones(next.simd_eq(held)));
            cells[row] = (held - equal) & !empty;
            held = (held & empty) | (next & !equal);
            above -= ones(cells[row].simd_eq(zero));
        } else {
            cells[row] = held;
        }
    });

    macro_rules! rise_by {
        ($($distance:literal)*) => {$(if $distance < height {
            let digit = u8x32::splat(simd, $distance);
            each_row!(row in height, HEIGHT, {
                if row >= $distance {
                    let rising = cells[row] & ones((holes[row] & digit).simd_eq(digit));
                    cells[row] ^= rising;
                    cells[row.wrapping_sub($distance)] |= rising;
                }
            });
        })*};
    }
    rise_by!(1 2 4 8 16);
    if HEIGHT == TALL {
        rise_by!(32 64 128);
    }
    each_row!(row in height, HEIGHT, { cells[row].store_array(&mut target[row].0) });

    // A column of 256 empty cells must not wrap round to look full.
    let empty = above.saturating_add(ones(held.simd_eq(zero)) & 1).reduce_min();
    if HEIGHT == TALL && empty == u8::MAX {
        return usize::from(target[0] != Row::default());
    }
    height - usize::from(empty)
}

#[inline(always)]
fn transpose<S: Simd>(simd: S, from: &Grid, to: &mut Grid) {
    const BLOCK: usize = 16;
    let zero = u8x16::splat(simd, 0);
    (to.height, to.width) = (from.width, from.height);
    for band in 0..to.strips() * 2 {
        let first = band * BLOCK;
        for block in 0..from.width.div_ceil(BLOCK) {
            let source = &from.rows[block / 2 * from.stride + first..][..BLOCK];
            let target = &mut to.rows[band / 2 * to.stride + block * BLOCK..][..BLOCK];
            let mut lines = [zero; BLOCK];
            if first < from.height {
                for group in (0..BLOCK).step_by(ROW_GROUP) {
                    if first + group < from.height {
                        for row in group..group + ROW_GROUP {
                            lines[row] = u8x16::from_slice(simd, &source[row].0[block % 2 * BLOCK..][..BLOCK]);
                        }
                    }
                }
                lines = shuffle(shuffle(shuffle(shuffle(lines))));
            }
            for row in 0..BLOCK {
                lines[row].store_slice(&mut target[row].0[band % 2 * BLOCK..][..BLOCK]);
            }
        }
    }
}

/// A perfect shuffle rotates the eight bits of (row, column) by one, so four of them transpose.
#[inline(always)]
fn shuffle<S: Simd>(lines: [u8x16<S>; 16]) -> [u8x16<S>; 16] {
    let mut mixed = lines;
    for row in 0..8 {
        mixed[2 * row] = lines[row].zip_low(lines[row + 8]);
        mixed[2 * row + 1] = lines[row].zip_high(lines[row + 8]);
    }
    mixed
}

#[inline(always)]
fn survey<S: Simd, const HEIGHT: usize>(simd: S, grid: &Grid, code: u8) -> Survey {
    const WORTH: [u8; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 128, 128, 128, 128, 128, 128, 128];
    let worth = u8x32::block_splat(u8x16::load_array(simd, WORTH));
    let (zero, wanted) = (u8x32::splat(simd, 0), u8x32::splat(simd, code));
    let (strips, height) = extent::<HEIGHT>(grid);
    let (mut weights, mut column_pairs, mut row_pairs) = (zero, 0, 0);
    let mut carries = [0u8; MAX_HEIGHT];
    for strip in 0..strips {
        let rows = &grid.rows[strip * grid.stride..][..height];
        let (mut pairs, mut found_above) = (zero, zero);
        each_row!(row in height, HEIGHT, {
            let cells = load(simd, &rows[row]);
            let excess = cells.saturating_sub(wanted) & 15;
            weights = weights.saturating_add(worth.swizzle_dyn_within_blocks(excess));
            let found = cells.simd_eq(wanted);
            pairs -= ones(found) & found_above;
            found_above = ones(found);
            // Adding a bit just past each tile found carries it through the empty cells that
            // follow, and lands it on the next tile of the row.
            let (found, empty) = (found.to_bitmask(), cells.simd_eq(zero).to_bitmask());
            let mut landed = (found << 1) + empty;
            if HEIGHT == TALL {
                landed += u64::from(carries[row]);
                carries[row] = (landed >> LANES) as u8;
            }
            row_pairs += (landed & found).count_ones();
        });
        let _ = found_above;
        column_pairs += total(pairs);
    }
    Survey { weight: total(weights).min(128), column_pairs, row_pairs }
}

#[inline(always)]
fn total<S: Simd>(bytes: u8x32<S>) -> u32 {
    u32::from(bytes.pairwise_widening_add().reduce_sum())
}
