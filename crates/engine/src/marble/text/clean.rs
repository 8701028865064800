//! The rows of a board in the exact format.
//!
//! A small board is checked all at once, against a template for its size and its line breaks.

use crate::input::{CleanRows, Extent, line_break};
use crate::marble::board::{BLUE, Board, Cells, FLOOR, HOLE, INLINE_CELLS, RED, WALL};
use fearless_simd::prelude::*;
use fearless_simd::u8x64;

const SIDE: usize = 10;
/// The bytes that are checked at once. Ten rows of ten fit, with CRLF.
const WINDOW: usize = 128;

impl CleanRows for Board {
    #[inline(always)]
    fn from_clean_rows<S: Simd>(simd: S, size: Extent, text: &[u8]) -> Option<(Self, &[u8])> {
        let Extent { rows, cols } = size;
        let is_small = (3..=SIDE).contains(&rows) && (3..=SIDE).contains(&cols);
        let mut cells = [0; INLINE_CELLS];
        if let Some(window) = text.first_chunk::<WINDOW>().filter(|_| is_small) {
            let has_returns = usize::from(window[cols] == b'\r');
            let stride = cols + 1 + has_returns;
            if let Some(marbles) = TEMPLATES[has_returns][rows - 3][cols - 3].marbles(simd, window)
            {
                // Whatever a row copies past its end, the next one overwrites.
                for row in 0..SIDE {
                    cells[row * cols..][..SIDE].copy_from_slice(&window[row * stride..][..SIDE]);
                }
                let cells = Cells::from_buf_and_len(cells, rows * cols);
                return Some((
                    Self::from_checked(rows, cols, marbles, cells),
                    &text[rows * stride..],
                ));
            }
        }
        row_by_row(rows, cols, text)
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

/// What the rows of a board of one size must be. Each mask has a bit for each byte.
#[derive(Clone, Copy)]
struct Template {
    /// The bytes of the border and of the line breaks.
    bytes: [u8; WINDOW],
    fixed: [u64; 2],
    inner: [u64; 2],
}

/// With line feeds and with CRLF, by rows and by columns from 3 on.
static TEMPLATES: [[[Template; SIDE - 2]; SIDE - 2]; 2] = {
    let mut all = [[[Template::new(3, 3, 4); SIDE - 2]; SIDE - 2]; 2];
    let mut at = 0;
    while at < 2 * 8 * 8 {
        let (has_returns, rows, cols) = (at / 64, at / 8 % 8 + 3, at % 8 + 3);
        all[has_returns][rows - 3][cols - 3] = Template::new(rows, cols, cols + 1 + has_returns);
        at += 1;
    }
    all
};

impl Template {
    const fn new(rows: usize, cols: usize, stride: usize) -> Self {
        let mut template = Self { bytes: [WALL; WINDOW], fixed: [0; 2], inner: [0; 2] };
        let mut at = 0;
        while at < rows * stride {
            let (row, col) = (at / stride, at % stride);
            if col >= cols {
                template.bytes[at] = if col == stride - 1 { b'\n' } else { b'\r' };
            }
            let is_inner = 0 < row && row < rows - 1 && 0 < col && col < cols - 1;
            template.inner[at / 64] |= (is_inner as u64) << (at % 64);
            template.fixed[at / 64] |= (!is_inner as u64) << (at % 64);
            at += 1;
        }
        template
    }

    /// The numbers of reds and of blues, if the text is a valid board. With at most 64 inner cells,
    /// the marbles are within their limit.
    #[inline(always)]
    fn marbles<S: Simd>(&self, simd: S, text: &[u8; WINDOW]) -> Option<[u8; 2]> {
        let (mut faults, mut holes, mut reds, mut blues) = (0, 0, 0, 0);
        for half in 0..2 {
            let bytes = u8x64::from_slice(simd, &text[64 * half..][..64]);
            let wanted = u8x64::from_slice(simd, &self.bytes[64 * half..][..64]);
            let inner = self.inner[half];
            let [hole, red, blue] = [bytes.simd_eq(HOLE), bytes.simd_eq(RED), bytes.simd_eq(BLUE)];
            let known = bytes.simd_eq(WALL) | bytes.simd_eq(FLOOR) | hole | red | blue;
            faults |= inner & !known.to_bitmask();
            faults |= self.fixed[half] & !bytes.simd_eq(wanted).to_bitmask();
            holes |= inner & hole.to_bitmask();
            reds += (inner & red.to_bitmask()).count_ones();
            blues += (inner & blue.to_bitmask()).count_ones();
        }
        (faults == 0 && reds != 0 && holes != 0).then_some([reds as u8, blues as u8])
    }
}
