//! Boards in the exact format, read straight from the buffer.
//!
//! These readers accept a board only if a size line or the buffer's end follows it, and report no
//! errors: whatever they decline goes to the lenient ones.

use crate::{marble, tiles};

/// A number of up to four digits, and the bytes after it.
#[inline]
fn number(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let digits = bytes.iter().take(4).take_while(|byte| byte.is_ascii_digit()).count();
    let value =
        bytes[..digits].iter().fold(0, |value, digit| value * 10 + usize::from(digit - b'0'));
    (digits > 0).then(|| (value, &bytes[digits..]))
}

#[inline]
fn line_break(bytes: &[u8]) -> Option<&[u8]> {
    match bytes {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some(rest),
        [b' ', b'\n', rest @ ..] | [b' ', b'\r', b'\n', rest @ ..] => Some(rest),
        _ => None,
    }
}

#[inline]
fn marble_size(bytes: &[u8]) -> Option<(usize, usize, &[u8])> {
    let (rows, rest) = number(bytes)?;
    let (cols, rest) = number(rest.strip_prefix(b" ")?)?;
    Some((rows, cols, line_break(rest)?))
}

#[inline]
pub fn marble(bytes: &[u8]) -> Option<(marble::Board, usize)> {
    let (rows, cols, text) = marble_size(bytes)?;
    let (board, rest) = match marble::Board::from_small_text(rows, cols, text) {
        Some(board) => (board, &text[rows * (cols + 1)..]),
        None => marble_rows(rows, cols, text)?,
    };
    if !rest.is_empty() {
        marble_size(rest)?;
    }
    Some((board, bytes.len() - rest.len()))
}

#[inline(never)]
fn marble_rows(rows: usize, cols: usize, mut rest: &[u8]) -> Option<(marble::Board, &[u8])> {
    if marble::Board::check_size(rows, cols).is_err() || rest.len() < rows * (cols + 1) {
        return None;
    }
    let mut cells = marble::Cells::from_elem(0, rows * cols);
    for row in cells.chunks_exact_mut(cols) {
        let (text, after) = rest.split_at_checked(cols)?;
        if (8..=16).contains(&cols) {
            // Two overlapping words, where a call to copy so few bytes would cost more.
            row[..8].copy_from_slice(&text[..8]);
            row[cols - 8..].copy_from_slice(&text[cols - 8..]);
        } else {
            row.copy_from_slice(text);
        }
        rest = line_break(after)?;
    }
    Some((marble::Board::from_symbols(rows, cols, cells).ok()?, rest))
}

/// The tiles of up to seven digits, and 0.
const SHORT_TILES: usize = 25;
const SLOTS: usize = 128;

/// A tile's digits as they lie in memory, in the high bytes of a word.
const fn spelling(code: usize) -> u64 {
    let (mut tile, mut word, mut shift) = ((1u64 << code) >> 1, 0, 56);
    loop {
        word |= (b'0' as u64 + tile % 10) << shift;
        if tile < 10 {
            return word;
        }
        (tile, shift) = (tile / 10, shift - 8);
    }
}

const fn slot(word: u64, multiplier: u64) -> usize {
    ((word >> 32).wrapping_mul(multiplier) >> (64 - SLOTS.ilog2())) as usize
}

/// A perfect hash from spellings to codes, with the first multiplier that gives one.
static SPELLINGS: (u64, [(u64, u8); SLOTS]) = {
    let mut multiplier = 1u64;
    'search: loop {
        multiplier = multiplier.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (mut table, mut code) = ([(u64::MAX, 0); SLOTS], 0);
        while code < SHORT_TILES {
            let place = slot(spelling(code), multiplier);
            if table[place].0 != u64::MAX {
                continue 'search;
            }
            table[place] = (spelling(code), code as u8);
            code += 1;
        }
        break (multiplier, table);
    }
};

/// The code of the tile that starts the bytes, and the number of its digits.
#[inline]
fn tile(bytes: &[u8]) -> Option<(u8, usize)> {
    if let Some(&word) = bytes.first_chunk() {
        // Digits have bit 4, and no white space has. Any other byte fails the comparison.
        let word = u64::from_le_bytes(word);
        let digits = (!word & 0x1010_1010_1010_1010).trailing_zeros() / 8;
        let word = word.wrapping_shl(64 - 8 * digits);
        let (spelling, code) = SPELLINGS.1[slot(word, SPELLINGS.0)];
        if spelling == word && digits > 0 {
            return Some((code, digits as usize));
        }
    }
    long_tile(bytes)
}

#[cold]
fn long_tile(bytes: &[u8]) -> Option<(u8, usize)> {
    let digits = bytes.iter().take(16).take_while(|byte| byte.is_ascii_digit()).count();
    let value = str::from_utf8(&bytes[..digits]).ok()?.parse().ok()?;
    Some((tiles::code_of(value).ok()?, digits))
}

#[inline]
pub fn tiles(bytes: &[u8]) -> Option<(tiles::Board, usize)> {
    let (size, rest) = number(bytes)?;
    let mut rest = line_break(rest)?;
    if tiles::Board::check_size(size).is_err() || rest.len() < 2 * size * size {
        return None;
    }
    let mut codes = vec![0; size * size].into_boxed_slice();
    for row in codes.chunks_exact_mut(size) {
        let (last, others) = row.split_last_mut()?;
        for cell in others {
            let (code, digits) = tile(rest)?;
            (*cell, rest) = (code, rest[digits..].strip_prefix(b" ")?);
        }
        let (code, digits) = tile(rest)?;
        (*last, rest) = (code, line_break(&rest[digits..])?);
    }
    if !rest.is_empty() {
        line_break(number(rest)?.1)?;
    }
    Some((tiles::Board::from_codes(size, codes), bytes.len() - rest.len()))
}
