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
/// The bytes that are copied for each row of a middling board. A fixed number needs no call.
const PIECE: usize = 32;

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
        let is_middling = rows >= 3 && (3..=PIECE).contains(&cols) && rows <= PIECE;
        match is_middling && text.len() >= rows * (cols + 3) + PIECE {
            true => in_pieces(simd, rows, cols, text),
            false => row_by_row(rows, cols, text),
        }
    }
}

/// For a board whose rows each fit a [`PIECE`], in text that goes on for a piece past its end.
#[inline(always)]
fn in_pieces<S: Simd>(
    simd: S,
    rows: usize,
    cols: usize,
    mut rest: &[u8],
) -> Option<(Board, &[u8])> {
    let mut buffer = [WALL; PIECE * PIECE + 64];
    let (count, mut has_sides) = (rows * cols, true);
    for row in 0..rows {
        // Whatever a row copies past its end, the next one overwrites.
        let piece = rest.first_chunk::<PIECE>()?;
        buffer[row * cols..][..PIECE].copy_from_slice(piece);
        has_sides &= (piece[0] == WALL) & (piece[cols - 1] == WALL);
        rest = line_break(&rest[cols..])?;
    }
    buffer[count..][..PIECE].fill(WALL);
    let (mut unknown, mut holes, mut reds, mut blues) = (0, 0, 0, 0);
    for part in buffer.chunks_exact(64).take(count.div_ceil(64)) {
        let [known, hole, red, blue] = symbols(u8x64::from_slice(simd, part));
        (unknown, holes) = (unknown | !known, holes | hole);
        (reds, blues) = (reds + red.count_ones(), blues + blue.count_ones());
    }
    let mut open = 0;
    for start in [0, count - cols] {
        let walls = u8x64::from_slice(simd, &buffer[start..][..64]).simd_eq(WALL).to_bitmask();
        open |= !walls << (64 - cols);
    }
    let has_pieces = holes != 0 && reds != 0 && (reds + blues) as usize <= Board::MAX_MARBLES;
    if !(has_sides && has_pieces && unknown | open == 0) {
        return None;
    }
    let cells = Cells::from_slice(&buffer[..count]);
    Some((Board::from_checked(rows, cols, [reds as u8, blues as u8], cells), rest))
}

/// Masks of the bytes that are any cell, a hole, a red marble and a blue one.
#[inline(always)]
fn symbols<S: Simd>(bytes: u8x64<S>) -> [u64; 4] {
    let [hole, red, blue] = [bytes.simd_eq(HOLE), bytes.simd_eq(RED), bytes.simd_eq(BLUE)];
    let known = bytes.simd_eq(WALL) | bytes.simd_eq(FLOOR) | hole | red | blue;
    [known.to_bitmask(), hole.to_bitmask(), red.to_bitmask(), blue.to_bitmask()]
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
            let [known, hole, red, blue] = symbols(bytes);
            faults |= inner & !known;
            faults |= self.fixed[half] & !bytes.simd_eq(wanted).to_bitmask();
            holes |= inner & hole;
            reds += (inner & red).count_ones();
            blues += (inner & blue).count_ones();
        }
        (faults == 0 && reds != 0 && holes != 0).then_some([reds as u8, blues as u8])
    }
}
