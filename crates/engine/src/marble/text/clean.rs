//! The rows of a board in the exact format.
//!
//! A small board is checked all at once: a bit for each byte, and a mask for each symbol.

use crate::input::{Extent, line_break};
use crate::marble::board::{BLUE, Board, Cells, FLOOR, HOLE, INLINE_CELLS, RED, WALL};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use std::array::from_fn;
use std::sync::LazyLock;

const SIDE: usize = 10;

#[inline]
pub fn rows(Extent { rows, cols }: Extent, text: &[u8]) -> Option<(Board, &[u8])> {
    match small(rows, cols, text) {
        Some(board) => Some((board, &text[rows * (cols + 1)..])),
        None => row_by_row(rows, cols, text),
    }
}

#[inline(never)]
fn row_by_row(rows: usize, cols: usize, mut rest: &[u8]) -> Option<(Board, &[u8])> {
    if rest.len() < rows * (cols + 1) || Board::check_size(rows, cols).is_err() {
        return None;
    }
    let mut cells = Cells::from_elem(0, rows * cols);
    for row in cells.chunks_exact_mut(cols) {
        let (text, after) = rest.split_at_checked(cols)?;
        row.copy_from_slice(text);
        rest = line_break(after)?;
    }
    Some((Board::from_symbols(rows, cols, cells).ok()?, rest))
}

/// For each size, the bytes that must be line feeds, and those that must be walls.
static FRAMES: LazyLock<[[[u128; 2]; SIDE + 1]; SIDE + 1]> =
    LazyLock::new(|| from_fn(|rows| from_fn(|cols| frame(rows.max(1), cols))));

fn frame(rows: usize, cols: usize) -> [u128; 2] {
    let starts = (0..rows).fold(0, |starts, row| starts | 1 << (row * (cols + 1)));
    let top = (1 << cols) - 1;
    [starts << cols, starts | starts << cols >> 1 | top | top << ((rows - 1) * (cols + 1))]
}

/// A valid board of up to 10×10, from rows that each end in a bare line feed.
/// With at most 64 inner cells, the marbles are within their limit.
#[inline]
fn small(rows: usize, cols: usize, text: &[u8]) -> Option<Board> {
    let frame = *FRAMES.get(rows)?.get(cols).filter(|_| rows.min(cols) >= 3)?;
    let text = text.first_chunk::<128>()?;
    let own = (1u128 << (rows * (cols + 1))) - 1;
    let marbles = dispatch!(Level::new(), simd => marbles(simd, text, frame, own))?;
    let mut symbols = [0; INLINE_CELLS];
    // Whatever a row copies past its end, the next one overwrites.
    for row in 0..SIDE {
        symbols[row * cols..][..SIDE].copy_from_slice(&text[row * (cols + 1)..][..SIDE]);
    }
    let cells = Cells::from_buf_and_len(symbols, rows * cols);
    Some(Board::from_checked(rows, cols, marbles, cells))
}

#[inline(always)]
fn marbles<S: Simd>(simd: S, text: &[u8; 128], frame: [u128; 2], own: u128) -> Option<[u8; 2]> {
    let [breaks, border] = frame;
    let (low, high) = (u8x64::from_slice(simd, &text[..64]), u8x64::from_slice(simd, &text[64..]));
    macro_rules! find {
        ($symbol:expr) => {
            own & (u128::from(low.simd_eq($symbol).to_bitmask())
                | u128::from(high.simd_eq($symbol).to_bitmask()) << 64)
        };
    }
    let walls = find!(WALL);
    let holes = find!(HOLE);
    let reds = find!(RED);
    let blues = find!(BLUE);
    let known = (walls | holes | reds | blues | find!(FLOOR)) == own & !breaks;
    let framed = find!(b'\n') == breaks && walls & border == border;
    (known && framed && reds != 0 && holes != 0)
        .then_some([reds, blues].map(|marbles| marbles.count_ones() as u8))
}
