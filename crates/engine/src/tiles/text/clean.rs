//! The rows of a board in the exact format.

use crate::input::{CleanRows, Extent, write_number};
use crate::tiles::board::{Board, code_of, tile_of};
use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64};

/// The codes of 0 and of the tiles of up to seven digits.
const SHORT_CODES: u8 = 25;
/// The bytes that a step moves on. The last lane of its vector tells only what follows them.
const STEP: usize = 63;
/// The most digits of a tile that is read in its lane.
const LANE_DIGITS: usize = 4;
/// A vector, and what follows a tile that starts in its last lane.
const WINDOW: usize = 64 + LANE_DIGITS;

impl CleanRows for Board {
    /// Each step sorts its bytes into masks, a bit for each, and checks the layout on those. So no
    /// tile waits for the length of the one before.
    #[inline(always)]
    fn from_clean_rows<S: Simd>(simd: S, size: Extent, text: &[u8]) -> Option<(Self, &[u8])> {
        let size = size.rows;
        if size > Self::MAX_SIZE || text.len() < 2 * size * size || !text.first()?.is_ascii_digit()
        {
            return None;
        }
        // Sixteen cells take their tiles in one store.
        let mut board = Self::empty(size.max(4));
        let cells = board.codes_mut();
        let (mut at, mut filled, mut rows) = (0, 0, 0);
        let mut padded;
        loop {
            let rest = &text[at..];
            let window = if let Some(window) = rest.first_chunk::<WINDOW>() {
                window
            } else {
                padded = [0; WINDOW];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            };
            let bytes = u8x64::from_slice(simd, &window[..64]);
            let digits = (bytes - b'0').simd_lt(10).to_bitmask();
            let spaces = bytes.simd_eq(b' ').to_bitmask();
            let returns = bytes.simd_eq(b'\r').to_bitmask();
            let feeds = bytes.simd_eq(b'\n').to_bitmask();
            // A tile in the first lane was in the last lane of the step before.
            let mut starts = digits & !(digits << 1) & !u64::from(at > 0);
            let mut checked = (1 << STEP) - 1;
            let mut row_ends = feeds & checked;
            while row_ends != 0 {
                let before = (row_ends - 1) & !row_ends;
                row_ends &= row_ends - 1;
                rows += 1;
                if filled + (starts & before).count_ones() as usize != rows * size {
                    return None;
                } else if rows == size {
                    (starts, checked) = (starts & before, before);
                    break;
                }
            }
            let misplaced = !(digits | spaces | returns | feeds)
                | spaces & spaces >> 1
                | returns & !(feeds >> 1)
                | feeds & !(digits >> 1);
            let count = starts.count_ones() as usize;
            if misplaced & checked != 0 || filled + count > cells.len() {
                return None;
            }
            read_tiles(simd, window, rest, starts, &mut cells[filled..])?;
            if rows == size {
                return Some((board.truncated(size), &rest[checked.count_ones() as usize + 1..]));
            }
            (at, filled) = (at + STEP, filled + count);
        }
    }
}

/// Reads the tiles that start in these lanes into the first cells, and may overwrite later ones.
/// `text` starts where the window does.
#[inline(always)]
fn read_tiles<S: Simd>(
    simd: S,
    window: &[u8; WINDOW],
    text: &[u8],
    starts: u64,
    cells: &mut [u8],
) -> Option<()> {
    let code = look_up(FIRST_DIGIT, ranks(simd, window, 0))
        + look_up(SECOND_DIGIT, ranks(simd, window, 1));
    let code = code & 15;
    // The first two digits suggest a code, and its spelling must match up to the byte after it.
    let mut differs = mask8x64::splat(simd, false);
    let mut goes_on = !differs;
    for (place, expected) in RANKS.into_iter().enumerate() {
        let expected = look_up(expected, code);
        differs |= goes_on & !expected.simd_eq(ranks(simd, window, place));
        goes_on = !expected.simd_eq(0);
    }
    let codes = code.compress(mask8x64::from_bitmask(simd, starts)).to_array();
    // No more than every other lane starts a tile.
    match cells.len() {
        32.. => cells[..32].copy_from_slice(&codes[..32]),
        16 => cells[..16].copy_from_slice(&codes[..16]),
        fewer => cells.copy_from_slice(&codes[..fewer]),
    }
    let mut others = starts & differs.to_bitmask();
    while others != 0 {
        let cell = &mut cells[(starts & (others - 1) & !others).count_ones() as usize];
        let after = tile(&text[others.trailing_zeros() as usize..], cell)?;
        after.first().filter(|byte| !byte.is_ascii_digit())?;
        others &= others - 1;
    }
    Some(())
}

/// The rank of the byte so many places after each lane: 0 for white space, else one more than its
/// digit.
#[inline(always)]
fn ranks<S: Simd>(simd: S, window: &[u8; WINDOW], place: usize) -> u8x64<S> {
    u8x64::from_slice(simd, &window[place..][..64]).saturating_sub(u8x64::splat(simd, b'0' - 1))
}

#[inline(always)]
fn look_up<S: Simd>(table: [u8; 16], indices: u8x64<S>) -> u8x64<S> {
    u8x64::block_splat(u8x16::load_array(indices.simd, table)).swizzle_dyn_within_blocks(indices)
}

/// By rank. For 0 and the tiles up to 8192, the two add up to the code, modulo 16.
const FIRST_DIGIT: [u8; 16] = [0, 0, 1, 2, 15, 3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0];
const SECOND_DIGIT: [u8; 16] = [0, 10, 10, 7, 0, 7, 7, 4, 0, 0, 0, 0, 0, 0, 0, 0];

/// For each place, by code, the rank of that byte of the spelling. The last code matches nothing.
const RANKS: [[u8; 16]; LANE_DIGITS + 1] = {
    let mut table = [[0; 16]; _];
    let mut at = 0;
    while at < SPELLINGS.len() * LANE_DIGITS {
        let (Spelling { text, digits, code }, place) =
            (SPELLINGS[at / LANE_DIGITS], at % LANE_DIGITS);
        if digits as usize <= LANE_DIGITS {
            table[place][code as usize] = text.to_le_bytes()[place].saturating_sub(b'0' - 1);
        }
        at += 1;
    }
    table
};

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use fearless_simd::{Level, dispatch};

    /// The same reading, one tile at a time.
    fn read_plainly(size: usize, mut text: &[u8]) -> Option<(Vec<u8>, &[u8])> {
        let mut codes = vec![0; size * size];
        for (cell, code) in codes.iter_mut().enumerate() {
            text = long_tile(text, code)?;
            let ends_row = (cell + 1) % size == 0;
            text =
                if ends_row { crate::input::line_break(text)? } else { text.strip_prefix(b" ")? };
        }
        Some((codes, text))
    }

    /// Rows of every length put every kind of byte on both sides of the end of a step.
    #[test]
    fn the_vectors_take_what_a_plain_reading_takes() {
        let random = &mut Random::new(1, 0);
        for _ in 0..20_000 {
            let (size, codes) = (2 + random.below(9), [3, 12, 16, 42][random.below(4)]);
            let ending = ["\n", "\n", "\r\n", " \n", " \r\n"][random.below(5)];
            let mut text = Vec::new();
            for cell in 1..=size * size {
                text.extend(tile_of(random.below(codes) as u8).to_string().bytes());
                text.extend(if cell % size == 0 { ending } else { " " }.bytes());
            }
            let (at, byte) =
                (random.below(text.len()), b"012345689 \r\n\0/:\xff"[random.below(16)]);
            match random.below(4) {
                0 => text[at] = byte,
                1 => text.insert(at, byte),
                2 => drop(text.remove(at)),
                _ => {}
            }
            text.extend(b"2\n4 4\n".repeat(random.below(14)));
            let extent = Extent::square(size);
            let read = dispatch!(Level::new(), simd => Board::from_clean_rows(simd, extent, &text));
            let read = read.map(|(board, rest)| (board.codes().to_vec(), rest));
            assert_eq!(read, read_plainly(size, &text), "{}", text.escape_ascii());
        }
    }
}
