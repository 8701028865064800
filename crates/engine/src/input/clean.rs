//! Boards in the exact format, read straight from the bytes. Lines may end in CRLF, and blank lines
//! may stand between boards.
//!
//! This path reports no errors: whatever it declines goes to the grammar. It takes a board only if
//! a size line, a blank line or the end follows, since there the grammar would take the same board.

use super::{Extent, Format};
use fearless_simd::{Level, Simd, dispatch};

/// A puzzle's rows in the exact format.
pub trait CleanRows: Format {
    /// The board whose rows start `text`, and the text after them.
    fn from_clean_rows<S: Simd>(simd: S, size: Extent, text: &[u8]) -> Option<(Self, &[u8])>;
}

/// Where a board lay.
#[derive(Clone, Copy)]
pub struct BoardSpan {
    pub size: Extent,
    /// The lines and the bytes up to the end of its last row, with the blank lines above it.
    pub lines: u64,
    pub bytes: usize,
}

/// A number of up to four digits, and the bytes after it.
#[inline(always)]
fn number(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (mut value, mut digits) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = bytes.get(digits).filter(|_| digits < 4) {
        value = value * 10 + usize::from(digit - b'0');
        digits += 1;
    }
    (digits > 0).then(|| (value, &bytes[digits..]))
}

/// The bytes after the line break that starts these.
#[inline(always)]
pub fn line_break(bytes: &[u8]) -> Option<&[u8]> {
    match bytes {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some(rest),
        [b' ', b'\n', rest @ ..] | [b' ', b'\r', b'\n', rest @ ..] => Some(rest),
        _ => None,
    }
}

#[inline(always)]
pub fn size_line<B: Format>(bytes: &[u8]) -> Option<(Extent, &[u8])> {
    let (rows, rest) = number(bytes)?;
    let (cols, rest) = if B::IS_NUMERIC { (rows, rest) } else { number(rest.strip_prefix(b" ")?)? };
    Some((Extent { rows, cols }, line_break(rest)?))
}

/// The board that starts the bytes. `may_end` lets nothing follow it.
#[inline(always)]
pub fn board<B: CleanRows, S: Simd>(
    simd: S,
    bytes: &[u8],
    may_end: bool,
) -> Option<(B, BoardSpan)> {
    let (mut text, mut blank_lines) = (bytes, 0);
    while let Some(rest) = line_break(text) {
        (text, blank_lines) = (rest, blank_lines + 1);
    }
    // A 1 may be a count of boards or an answer, which only the grammar can tell.
    let (size, text) = size_line::<B>(text).filter(|(size, _)| size.rows > 1)?;
    let (board, rest) = B::from_clean_rows(simd, size, text)?;
    let is_whole =
        size_line::<B>(rest).is_some() || line_break(rest).is_some() || may_end && rest.is_empty();
    let (lines, bytes) = (blank_lines + 1 + size.rows as u64, bytes.len() - rest.len());
    is_whole.then_some((board, BoardSpan { size, lines, bytes }))
}

/// Call it through [`Format::clean_board`].
pub fn one_board<B: CleanRows>(bytes: &[u8], may_end: bool) -> Option<(B, BoardSpan)> {
    dispatch!(Level::new(), simd => board(simd, bytes, may_end))
}

/// Appends a number, and the byte that ends it.
#[inline]
pub fn write_number(number: u64, end: u8, out: &mut Vec<u8>) {
    out.extend(itoa::Buffer::new().format(number).bytes().chain([end]));
}

/// Appends a line of numbers. A small search takes little longer than printing its result, so this
/// is here, where the code is built for speed.
pub fn write_line(numbers: &[u64], out: &mut String) {
    let mut digits = itoa::Buffer::new();
    for (index, &number) in numbers.iter().enumerate() {
        if index > 0 {
            out.push(' ');
        }
        digits.format(number).bytes().for_each(|digit| out.push(char::from(digit & 0x7f)));
    }
    out.push('\n');
}

/// Shows a board in the exact format.
pub fn print(board: &impl Format, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
    let mut text = Vec::new();
    board.write_text(&mut text);
    out.write_str(&String::from_utf8_lossy(&text))
}
