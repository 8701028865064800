//! The rows of a board in the exact format.

use crate::input::{CleanRows, Extent, line_break, write_number};
use crate::tiles::board::{Board, code_of, tile_of};
use fearless_simd::prelude::*;
use fearless_simd::u8x64;

/// The codes of 0 and of the tiles of up to seven digits.
const SHORT_CODES: u8 = 25;
/// The tiles whose ends are found at once. With up to seven digits each, they fit one vector.
const GROUP: usize = 8;
/// That vector, and a word from its last byte on.
const WINDOW: usize = 64 + 8;

impl CleanRows for Board {
    #[inline(always)]
    fn from_clean_rows<S: Simd>(simd: S, size: Extent, mut rest: &[u8]) -> Option<(Self, &[u8])> {
        let size = size.rows;
        if size > Self::MAX_SIZE || rest.len() < 2 * size * size {
            return None;
        }
        let mut board = Self::empty(size);
        for row in board.codes_mut().chunks_exact_mut(size) {
            let (last, others) = row.split_last_mut()?;
            for group in others.chunks_mut(GROUP) {
                rest = match short_tiles(simd, rest, group) {
                    Some(after) => after,
                    None => any_tiles(rest, group)?,
                };
            }
            rest = line_break(tile(rest, last)?)?;
        }
        Some((board, rest))
    }
}

/// Reads tiles of up to seven digits, each with a space after it, and returns the bytes after
/// those. One comparison finds all the spaces, so no tile waits for the length of the one before.
#[inline(always)]
fn short_tiles<'a, S: Simd>(simd: S, bytes: &'a [u8], codes: &mut [u8]) -> Option<&'a [u8]> {
    let window = bytes.first_chunk::<WINDOW>()?;
    let mut spaces = u8x64::from_slice(simd, &window[..64]).simd_eq(b' ').to_bitmask();
    let mut start = 0;
    for code in codes {
        let end = spaces.trailing_zeros();
        let digits = end.wrapping_sub(start);
        let word = u64::from_le_bytes(*window[start as usize % 64..].first_chunk()?);
        let spelling = word & 1u64.wrapping_shl(digits.wrapping_mul(8)).wrapping_sub(1);
        let known = &SPELLINGS[slot(spelling)];
        // Without the length, `2` and a NUL would pass for `2`.
        if known.text != spelling || u32::from(known.digits) != digits {
            return None;
        }
        *code = known.code;
        start = end + 1;
        spaces &= spaces.wrapping_sub(1);
    }
    // With fewer spaces than tiles, the last would have had to end where the vector does.
    bytes.get(start as usize..).filter(|_| start <= 64)
}

/// The same, one tile at a time and for any length.
#[inline(never)]
fn any_tiles<'a>(bytes: &'a [u8], codes: &mut [u8]) -> Option<&'a [u8]> {
    codes.iter_mut().try_fold(bytes, |rest, code| tile(rest, code)?.strip_prefix(b" "))
}

/// Reads the tile that starts the bytes, and returns those after it.
#[inline(always)]
fn tile<'a>(bytes: &'a [u8], code: &mut u8) -> Option<&'a [u8]> {
    let Some(&word) = bytes.first_chunk() else { return long_tile(bytes, code) };
    // Digits have bit 4, and no white space has. Any other byte fails the comparison.
    let word = u64::from_le_bytes(word);
    let digits = (!word & 0x1010_1010_1010_1010).trailing_zeros() / 8;
    let spelling = word & 1u64.wrapping_shl(8 * digits).wrapping_sub(1);
    let known = &SPELLINGS[slot(spelling)];
    if known.text != spelling {
        return long_tile(bytes, code);
    }
    *code = known.code;
    Some(&bytes[digits as usize..])
}

#[cold]
fn long_tile<'a>(bytes: &'a [u8], code: &mut u8) -> Option<&'a [u8]> {
    let digits = bytes.iter().take(16).take_while(|byte| byte.is_ascii_digit()).count();
    *code = code_of(str::from_utf8(&bytes[..digits]).ok()?.parse().ok()?).ok()?;
    Some(&bytes[digits..])
}

/// Appends a row and its line break.
pub fn write_row(codes: &[u8], out: &mut Vec<u8>) {
    for &code in codes {
        if let Some(&(text, length)) = SPACED.get(usize::from(code)) {
            // Copying a whole word needs no branch on the tile's length.
            let end = out.len() + usize::from(length);
            out.extend_from_slice(&text);
            out.truncate(end);
        } else {
            write_number(tile_of(code), b' ', out);
        }
    }
    out.pop();
    out.push(b'\n');
}

/// By code, the spellings with a space after them, and the length of that.
static SPACED: [([u8; 8], u8); SHORT_CODES as usize] = {
    let mut table = [([0; 8], 0); _];
    let mut at = 0;
    while at < SPELLINGS.len() {
        let Spelling { text, digits, code } = SPELLINGS[at];
        if digits < 8 {
            table[code as usize] =
                ((text | (b' ' as u64) << (8 * digits)).to_le_bytes(), digits + 1);
        }
        at += 1;
    }
    table
};

const fn slot(spelling: u64) -> usize {
    (spelling.wrapping_mul(0x604a_5ce3_adde_f82d) >> 57) as usize
}

#[derive(Clone, Copy)]
struct Spelling {
    text: u64,
    digits: u8,
    code: u8,
}

/// The spellings of 0 and of the tiles of up to seven digits, each in a slot of its own. An unused
/// slot holds eight bytes, and no more than seven are looked up.
static SPELLINGS: [Spelling; 128] = {
    let mut table = [Spelling { text: u64::MAX, digits: 8, code: 0 }; 128];
    let mut code = 0;
    while code < SHORT_CODES {
        let mut tile = (1u64 << code) >> 1;
        let mut spelling = 0;
        while tile > 0 || spelling == 0 {
            spelling = spelling << 8 | (b'0' as u64 + tile % 10);
            tile /= 10;
        }
        assert!(table[slot(spelling)].text == u64::MAX);
        table[slot(spelling)] =
            Spelling { text: spelling, digits: spelling.ilog2() as u8 / 8 + 1, code };
        code += 1;
    }
    table
};
