//! Checking the text of a small board all at once: a bit for each byte, and a mask for each symbol.

use crate::marble::board::{BLUE, FLOOR, HOLE, INLINE_CELLS, RED, WALL};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

const SIDE: usize = 10;

/// The bytes that must be line feeds, and those that must be walls.
#[derive(Clone, Copy)]
struct Frame {
    breaks: u128,
    border: u128,
}

static FRAMES: [[Frame; SIDE + 1]; SIDE + 1] = {
    let mut frames = [[Frame { breaks: 0, border: 0 }; SIDE + 1]; SIDE + 1];
    let mut size = 0;
    while size < SIDE * SIDE {
        let (rows, cols) = (size / SIDE + 1, size % SIDE + 1);
        let mut at = 0;
        while at < rows * (cols + 1) {
            let (row, col) = (at / (cols + 1), at % (cols + 1));
            if col == cols {
                frames[rows][cols].breaks |= 1 << at;
            } else if row == 0 || col == 0 || row == rows - 1 || col == cols - 1 {
                frames[rows][cols].border |= 1 << at;
            }
            at += 1;
        }
        size += 1;
    }
    frames
};

/// The numbers of reds and blues and the symbols, if the text starts with a valid board's rows.
/// With at most 64 inner cells, the marbles are within their limit.
#[inline]
pub fn read(rows: usize, cols: usize, text: &[u8]) -> Option<(u8, u8, [u8; INLINE_CELLS])> {
    if rows.min(cols) < 3 {
        return None;
    }
    let frame = FRAMES.get(rows)?.get(cols)?;
    let text = text.first_chunk::<128>()?;
    let own = (1u128 << (rows * (cols + 1))) - 1;
    let (reds, blues) = dispatch!(Level::new(), simd => marbles(simd, text, frame, own))?;
    let mut symbols = [0; INLINE_CELLS];
    // Whatever a row copies past its end, the next one overwrites.
    for row in 0..SIDE {
        symbols[row * cols..][..SIDE].copy_from_slice(&text[row * (cols + 1)..][..SIDE]);
    }
    Some((reds, blues, symbols))
}

#[inline(always)]
fn marbles<S: Simd>(simd: S, text: &[u8; 128], frame: &Frame, own: u128) -> Option<(u8, u8)> {
    let (low, high) = (u8x64::from_slice(simd, &text[..64]), u8x64::from_slice(simd, &text[64..]));
    macro_rules! find {
        ($symbol:expr) => {{
            let (low, high) =
                (low.simd_eq($symbol).to_bitmask(), high.simd_eq($symbol).to_bitmask());
            (u128::from(low) | u128::from(high) << 64) & own
        }};
    }
    let walls = find!(WALL);
    let holes = find!(HOLE);
    let reds = find!(RED);
    let blues = find!(BLUE);
    let known = (walls | holes | reds | blues | find!(FLOOR)) == own & !frame.breaks;
    let framed = find!(b'\n') == frame.breaks && walls & frame.border == frame.border;
    (known && framed && reds != 0 && holes != 0)
        .then_some((reds.count_ones() as u8, blues.count_ones() as u8))
}

#[cfg(test)]
mod tests {
    use crate::marble::{Board, Cells};

    /// Every size, with every byte replaced in turn, against the cell-by-cell checks.
    #[test]
    fn exactly_the_valid_boards_are_accepted() {
        let mut accepted = 0;
        for (rows, cols) in (0..=10).flat_map(|rows| (0..=10).map(move |cols| (rows, cols))) {
            let mut pieces = b"ROB".iter().copied();
            let mut text = Vec::new();
            for row in 0..rows {
                let inner = |col| row % (rows - 1).max(1) != 0 && col != 0 && col + 1 != cols;
                let cell = |col| if inner(col) { pieces.next().unwrap_or(b'.') } else { b'#' };
                text.extend((0..cols).map(cell).chain([b'\n']));
            }
            let length = text.len();
            text.extend(b"RO\n#".repeat(32));
            for (at, &byte) in
                (0..length).flat_map(|at| b"#.ORB\n\r0".iter().map(move |it| (at, it)))
            {
                let mut text = text.clone();
                text[at] = byte;
                let lines = || text[..length].chunks(cols + 1);
                let cells: Cells = lines().flat_map(|line| &line[..cols]).copied().collect();
                let expected = (rows.min(cols) >= 3 && lines().all(|line| line[cols] == b'\n'))
                    .then(|| Board::from_symbols(rows, cols, cells).ok())
                    .flatten();
                accepted += usize::from(expected.is_some());
                assert_eq!(Board::from_small_text(rows, cols, &text), expected);
            }
        }
        assert!(accepted > 5000, "{accepted}");
        assert_eq!(Board::from_small_text(2, 0, &b"RO".repeat(64)), None);
    }
}
