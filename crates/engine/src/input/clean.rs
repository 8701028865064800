//! Boards in the exact format, read straight from the bytes.
//!
//! This path reports no errors: whatever it declines goes to the grammar. It takes a board only if
//! a size line or the end follows, since there the grammar would take the same board.

use super::{Extent, Format};

/// A number of up to four digits, and the bytes after it.
#[inline]
fn number(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let digits = bytes.iter().take(4).take_while(|byte| byte.is_ascii_digit()).count();
    let value =
        bytes[..digits].iter().fold(0, |value, digit| value * 10 + usize::from(digit - b'0'));
    (digits > 0).then(|| (value, &bytes[digits..]))
}

/// The bytes after the line break that starts these.
#[inline]
pub fn line_break(bytes: &[u8]) -> Option<&[u8]> {
    match bytes {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some(rest),
        [b' ', b'\n', rest @ ..] | [b' ', b'\r', b'\n', rest @ ..] => Some(rest),
        _ => None,
    }
}

#[inline]
pub fn size_line<B: Format>(bytes: &[u8]) -> Option<(Extent, &[u8])> {
    let (rows, rest) = number(bytes)?;
    let (cols, rest) = if B::IS_NUMERIC { (rows, rest) } else { number(rest.strip_prefix(b" ")?)? };
    Some((Extent { rows, cols }, line_break(rest)?))
}

/// The board that starts the bytes, its size, and the bytes after it. `may_end` lets those be none.
#[inline]
pub fn board<B: Format>(bytes: &[u8], may_end: bool) -> Option<(B, Extent, &[u8])> {
    // A 1 may be a count of boards or an answer, which only the grammar can tell.
    let (size, text) = size_line::<B>(bytes).filter(|(size, _)| size.rows > 1)?;
    let (board, rest) = B::from_clean_rows(size, text)?;
    (size_line::<B>(rest).is_some() || may_end && rest.is_empty()).then_some((board, size, rest))
}

/// Appends a number, and the byte that ends it.
#[inline]
pub fn write_number(number: u64, end: u8, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    out.push(end);
}

/// Shows a board in the exact format.
pub fn print(board: &impl Format, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
    let mut text = Vec::new();
    board.write_text(&mut text);
    out.write_str(&String::from_utf8_lossy(&text))
}
