//! 2048 boards as text.

mod clean;

use super::board::{Board, code_of};
use crate::BoardError;
use crate::input::{
    BoardSpan, Extent, Format, InputBlock, Line, LineClass, ReadError, Token, natural, one_board,
    only_board, write_number,
};
use std::str::FromStr;

impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        only_board(text)
    }
}

impl Format for Board {
    const IS_NUMERIC: bool = true;
    const FOREIGN: [&str; 2] =
        ["this looks like a marble board", "solve it as `marble`, not as 2048"];

    fn clean_board(bytes: &[u8], may_end: bool) -> Option<(Self, BoardSpan)> {
        one_board(bytes, may_end)
    }

    fn parse_block(bytes: Vec<u8>) -> InputBlock<Self> {
        InputBlock::parse(bytes)
    }

    fn starts_comment(_: &str) -> bool {
        true
    }

    fn line_class(line: &Line) -> LineClass {
        let count = line.words().count();
        let Some(side) = line.size_at(0) else { return class_of_cells(line) };
        let size = Extent::square(side);
        let is_whole = line.is_all_numbers() && side.checked_mul(side) == Some(count - 1);
        match side {
            2048 if count == 1 => LineClass::Title,
            _ if line.ends_after(1) => LineClass::Size(size),
            // `#1 32` numbers a case and gives its answer.
            1 if is_whole && line.text().starts_with("#1") => LineClass::Note,
            1 | 2 | 4 | 8 if is_whole => LineClass::RowOrWhole(count, size),
            3.. if count - 1 > side && !side.is_power_of_two() => LineClass::Whole(size),
            _ if is_whole => LineClass::Whole(size),
            _ => class_of_cells(line),
        }
    }

    fn cell_code(cell: &str) -> Result<u8, BoardError> {
        let mend = "a cell is 0 or a power of two, and a row holds nothing else";
        match natural(cell) {
            None => Err(BoardError::new("no tile", mend)),
            Some(tile) if tile > Self::MAX_TILE => {
                Err(BoardError::new("past the tile limit of 2^40", mend))
            }
            Some(tile) => code_of(tile).map_err(|_| BoardError::new("no power of two", mend)),
        }
    }

    fn may_end(cols: usize, codes: &[u8]) -> bool {
        codes.len() == cols * cols
    }

    fn check_text_size(Extent { rows, cols }: Extent) -> Result<(), BoardError> {
        Self::check_size(cols)?;
        let oblong = || BoardError::new(format!("the board is {rows}×{cols}"), "it must be square");
        if rows == cols { Ok(()) } else { Err(oblong()) }
    }

    fn from_cell_codes(size: Extent, codes: &[u8], _: bool) -> Result<Self, BoardError> {
        Ok(Self::from_codes(size.rows, codes.into()))
    }

    fn cell_codes(&self) -> &[u8] {
        self.codes()
    }

    fn write_text(&self, out: &mut Vec<u8>) {
        write_number(self.size() as u64, b'\n', out);
        self.codes().chunks_exact(self.size()).for_each(|row| clean::write_row(row, out));
    }

    #[inline]
    fn least_answer(&self) -> u64 {
        self.largest()
    }
}

/// A row, even with slips or code in it, or else some kind of note.
fn class_of_cells(line: &Line) -> LineClass {
    let is_tile = |text: &str| natural(text).is_some_and(|tile| code_of(tile).is_ok());
    let count = line.words().count();
    let tiles = line.words().filter(|word| is_tile(word.text)).count();
    let ends_in_tiles = line.words().skip(count.saturating_sub(4)).all(|word| is_tile(word.text));
    // A tile with whatever is stuck to it, or what people write for an empty cell.
    let stands_for_cell = |word: &Token| {
        word.text.split(|mark: char| !mark.is_ascii_digit()).next().is_some_and(is_tile)
            || [".", "-", "_", "O", "o", "X", "x"].contains(&word.text)
    };
    let leading = line.words().take_while(stands_for_cell).count();
    let is_marble = |cell| "#.ORBorb0 ".contains(cell);
    if line.is_all_numbers()
        || tiles >= 3 && tiles * 3 > count * 2
        || tiles >= 4 && (ends_in_tiles || line.plain.contains(['[', '{']))
        || tiles.max(leading) >= 2 && line.openers() > 1
    {
        LineClass::Row(count)
    } else if line.text().ends_with('#') && line.plain.chars().all(is_marble) {
        LineClass::Foreign
    } else if leading > 2 || leading == 2 && !line.text().starts_with('-') {
        // A dash and one number only start an item of a list.
        LineClass::Doubtful(leading)
    } else {
        LineClass::Note
    }
}
