//! The rows of a board in the exact format.

use crate::input::line_break;
use crate::tiles::board::{Board, code_of};

#[inline]
pub fn rows(size: usize, mut rest: &[u8]) -> Option<(Board, &[u8])> {
    if size > Board::MAX_SIZE || rest.len() < 2 * size * size {
        return None;
    }
    let mut board = Board::empty(size);
    for row in board.codes_mut().chunks_exact_mut(size) {
        let (last, others) = row.split_last_mut()?;
        for cell in others {
            rest = tile(rest, cell)?.strip_prefix(b" ")?;
        }
        rest = line_break(tile(rest, last)?)?;
    }
    Some((board, rest))
}

/// Reads the tile that starts the bytes, and returns those after it.
#[inline]
fn tile<'a>(bytes: &'a [u8], code: &mut u8) -> Option<&'a [u8]> {
    let Some(&word) = bytes.first_chunk() else { return long_tile(bytes, code) };
    // Digits have bit 4, and no white space has. Any other byte fails the comparison.
    let word = u64::from_le_bytes(word);
    let digits = (!word & 0x1010_1010_1010_1010).trailing_zeros() / 8;
    let spelling = word & 1u64.wrapping_shl(8 * digits).wrapping_sub(1);
    let (known, found) = SPELLINGS[slot(spelling)];
    if known != spelling {
        return long_tile(bytes, code);
    }
    *code = found;
    Some(&bytes[digits as usize..])
}

#[cold]
fn long_tile<'a>(bytes: &'a [u8], code: &mut u8) -> Option<&'a [u8]> {
    let digits = bytes.iter().take(16).take_while(|byte| byte.is_ascii_digit()).count();
    *code = code_of(str::from_utf8(&bytes[..digits]).ok()?.parse().ok()?).ok()?;
    Some(&bytes[digits..])
}

const fn slot(spelling: u64) -> usize {
    (spelling.wrapping_mul(0x604a_5ce3_adde_f82d) >> 57) as usize
}

/// The digits and the code of 0 and of the tiles of up to seven digits, each in a slot of its own.
/// An unused slot holds eight bytes, and no more than seven are looked up.
static SPELLINGS: [(u64, u8); 128] = {
    let mut table = [(u64::MAX, 0); 128];
    let mut code = 0;
    while code < 25 {
        let mut tile = (1u64 << code) >> 1;
        let mut spelling = 0;
        while tile > 0 || spelling == 0 {
            spelling = spelling << 8 | (b'0' as u64 + tile % 10);
            tile /= 10;
        }
        assert!(table[slot(spelling)].0 == u64::MAX);
        table[slot(spelling)] = (spelling, code);
        code += 1;
    }
    table
};
