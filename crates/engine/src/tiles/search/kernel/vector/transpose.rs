//! Transposing, 32 rows by 16 columns at a time.

use crate::tiles::search::grid::{Grid, LANES, ROW_GROUP, Row};
use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32};

const BLOCK: usize = 16;

pub fn transpose<S: Simd>(simd: S, from: &Grid, to: &mut Grid) {
    simd.vectorize(
        #[inline(always)]
        || transpose_blocks(simd, from, to),
    );
}

#[inline(always)]
fn transpose_blocks<S: Simd>(simd: S, from: &Grid, to: &mut Grid) {
    to.height = from.width;
    to.width = from.height;
    for strip in 0..to.strips() {
        let rows = from.height - strip * LANES;
        for block in 0..from.width.div_ceil(BLOCK) {
            let source = &from.rows[block / 2 * from.stride + strip * LANES..][..LANES];
            let target = &mut to.rows[strip * to.stride + block * BLOCK..][..BLOCK];
            let lines = gather(simd, source, rows, block % 2 * BLOCK);
            // The compiler drops the shuffles of the rows that are not stored.
            match from.width - block * BLOCK {
                0..=4 => scatter::<S, 4>(lines, target),
                5..=8 => scatter::<S, 8>(lines, target),
                _ => scatter::<S, BLOCK>(lines, target),
            }
        }
    }
}

/// Sixteen columns of row `k` and of row `k + 16` in each vector, with zeros past `rows`.
#[inline(always)]
fn gather<S: Simd>(simd: S, source: &[Row], rows: usize, first: usize) -> [u8x32<S>; BLOCK] {
    const EMPTY: [Row; ROW_GROUP] = [Row([0; LANES]); ROW_GROUP];
    let group = |start: usize| if start < rows { &source[start..][..ROW_GROUP] } else { &EMPTY };
    let mut lines = [u8x32::splat(simd, 0); BLOCK];
    for start in (0..BLOCK).step_by(ROW_GROUP) {
        let upper = group(start);
        let lower = group(start + BLOCK);
        for row in 0..ROW_GROUP {
            let upper = u8x16::from_slice(simd, &upper[row].0[first..][..BLOCK]);
            lines[start + row] =
                upper.combine(u8x16::from_slice(simd, &lower[row].0[first..][..BLOCK]));
        }
    }
    lines
}

/// A perfect shuffle rotates the eight bits of (row, column) by one, so four of them transpose.
#[inline(always)]
fn scatter<S: Simd, const ROWS: usize>(lines: [u8x32<S>; BLOCK], target: &mut [Row]) {
    let lines = shuffle(shuffle(shuffle(shuffle(lines))));
    for row in 0..ROWS {
        lines[row].store_array(&mut target[row].0);
    }
}

#[inline(always)]
fn shuffle<S: Simd>(lines: [u8x32<S>; BLOCK]) -> [u8x32<S>; BLOCK] {
    let mut mixed = lines;
    for row in 0..BLOCK / 2 {
        [mixed[2 * row], mixed[2 * row + 1]] = zip_halves(lines[row], lines[row + BLOCK / 2]);
    }
    mixed
}

/// Interleaves two vectors within each half.
#[inline(always)]
fn zip_halves<S: Simd>(a: u8x32<S>, b: u8x32<S>) -> [u8x32<S>; 2] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        use std::arch::x86_64::{__m256i, _mm256_unpackhi_epi8, _mm256_unpacklo_epi8};
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(_avx2: Avx2, a: __m256i, b: __m256i) -> [__m256i; 2] {
                [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
            }
        );
        let [low, high] = unpack(avx2, a.into(), b.into());
        return [low.simd_into(a.simd), high.simd_into(a.simd)];
    }
    let (a0, a1) = a.split();
    let (b0, b1) = b.split();
    [a0.zip_low(b0).combine(a1.zip_low(b1)), a0.zip_high(b0).combine(a1.zip_high(b1))]
}
