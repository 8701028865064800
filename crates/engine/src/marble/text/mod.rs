//! Marble boards as text. The hard case is `#`: a wall, a comment prefix, a heading or a ruled line.

mod clean;

use super::board::{Board, Cells, HOLE, RED, WALL};
use crate::BoardError;
use crate::input::{
    BoardSpan, Extent, Format, InputBlock, Line, LineClass, ReadError, Token, is_separator,
    one_board, only_board, write_number,
};
use std::str::FromStr;

impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        only_board(text)
    }
}

impl Format for Board {
    const IS_NUMERIC: bool = false;
    const FOREIGN: [&str; 2] =
        ["this looks like a 2048 board", "solve it as `2048`, not as marble"];

    fn clean_board(bytes: &[u8], may_end: bool) -> Option<(Self, BoardSpan)> {
        one_board(bytes, may_end)
    }

    fn parse_block(bytes: Vec<u8>) -> InputBlock<Self> {
        InputBlock::parse(bytes)
    }

    /// `#` or `##` is a prefix alone or before a run of cells, since spaced cells would all stand
    /// alone. Any number of them is one before a number.
    fn starts_comment(text: &str) -> bool {
        let rest = text.trim_start_matches('#');
        let word = rest.split(is_separator).find(|word| !word.is_empty()).unwrap_or("");
        let is_apart = word.is_empty() || rest.starts_with([' ', '\t']) && word.len() >= 3;
        word.parse::<u64>().is_ok_and(|number| number > 0) || is_apart && !text.starts_with("###")
    }

    fn line_class(line: &Line) -> LineClass {
        let size = line.size_at(0).zip(line.size_at(1)).map(|(rows, cols)| Extent { rows, cols });
        let words = line.words().skip(if size.is_some() { 2 } else { 0 });
        let cells: Vec<u8> = words.clone().flat_map(|word| word.text.bytes()).collect();
        let slips = cells.iter().filter(|&&cell| !is_symbol(cell)).count();
        let is_walled = cells.first() == Some(&WALL) && cells.last() == Some(&WALL);
        let is_text = |word: Token| !word.text.contains('#') && !word.text.bytes().all(is_symbol);
        let has_text = words.clone().any(is_text) && words.clone().any(|word| word.text.len() > 1);
        let few_slips = slips * 4 <= cells.len() || is_walled && slips == 1;
        let is_row = cells.len() >= 3 && cells.contains(&WALL) && few_slips && !has_text;
        let is_tile = |word: Token| word.text.parse().is_ok_and(|it: u64| it.count_ones() <= 1);
        match size {
            Some(size) if is_row => LineClass::Whole(size),
            _ if is_row && is_wall(&cells) => LineClass::Edge(cells.len()),
            _ if is_row && is_paired(line, &cells) => {
                LineClass::Stray("two boards stand side by side")
            }
            _ if is_row => LineClass::Row(cells.len()),
            _ if hides_rows(line, &cells) => LineClass::Stray("this is part of a board, amid text"),
            Some(size) if line.ends_after(2) => LineClass::Size(size),
            Some(_) if line.words().skip(1).all(is_tile) => LineClass::Foreign,
            _ => LineClass::Note,
        }
    }

    /// A character that is no cell is refused with the whole board, after its row's length.
    fn cell_code(cell: &str) -> Result<u8, BoardError> {
        Ok(symbol(cell.as_bytes()[0]))
    }

    fn may_end(cols: usize, cells: &[u8]) -> bool {
        cells.len() >= 3 * cols && is_wall(&cells[cells.len() - cols..])
    }

    fn check_text_size(size: Extent) -> Result<(), BoardError> {
        Self::check_size(size.rows, size.cols)
    }

    fn from_cell_codes(size: Extent, cells: &[u8], stated: bool) -> Result<Self, BoardError> {
        let Extent { rows, cols } = size;
        let first_red = cells.iter().position(|&cell| cell == RED).unwrap_or(0) / cols;
        let last_red = cells.iter().rposition(|&cell| cell == RED).unwrap_or(0) / cols;
        let is_doubled = |&row: &usize| !stated && is_wall(&cells[(row - 1) * cols..][..2 * cols]);
        if let Some(row) = (first_red + 1..last_red).find(is_doubled) {
            let cause = "this reads both as the start of a new board and as a wall inside one";
            let mend = "give each board a size line, or put a blank line between boards";
            return Err(BoardError::new(cause, mend).at(row * cols));
        }
        Self::from_symbols(rows, cols, Cells::from_slice(cells))
    }

    fn cell_codes(&self) -> &[u8] {
        self.symbols()
    }

    fn write_text(&self, out: &mut Vec<u8>) {
        write_number(self.rows() as u64, b' ', out);
        write_number(self.cols() as u64, b'\n', out);
        let (cols, start) = (self.cols(), out.len());
        out.resize(start + self.rows() * (cols + 1), b'\n');
        let lines = out[start..].chunks_exact_mut(cols + 1);
        for (line, row) in lines.zip(self.symbols().chunks_exact(cols)) {
            line[..cols].copy_from_slice(row);
        }
    }

    /// An answer is one number, and a size is two.
    fn least_answer(&self) -> u64 {
        u64::MAX
    }
}

fn symbol(byte: u8) -> u8 {
    if byte == b'0' { HOLE } else { byte.to_ascii_uppercase() }
}

fn is_symbol(byte: u8) -> bool {
    b"#.ORB".contains(&symbol(byte))
}

fn is_wall(cells: &[u8]) -> bool {
    cells.iter().all(|&cell| cell == WALL)
}

/// Whether the cells, up to their last wall, are a row with something inside.
fn is_inner_row(cells: &[u8]) -> bool {
    let end = cells.iter().rposition(|&cell| cell == WALL).unwrap_or(0);
    cells.first() == Some(&WALL) && !is_wall(&cells[..end])
}

/// Whether an inner row is followed by a gap unlike its own, and by another wall.
fn is_paired(line: &Line, cells: &[u8]) -> bool {
    let gaps: Vec<_> = line.plain.split(|mark| !is_separator(mark)).collect();
    let second = (2..cells.len() - 2).find(|&cell| gaps[cell] != gaps[1]);
    second.is_some_and(|at| is_inner_row(&cells[..at]) && is_wall(&cells[at - 1..=at]))
}

/// Whether other text starts with an inner row, or has one among several runs of cells.
fn hides_rows(line: &Line, cells: &[u8]) -> bool {
    let runs = line.plain.as_bytes().split(|&byte| !is_symbol(byte));
    let mut runs = runs.filter(|run| run.len() >= 3 && run.contains(&WALL));
    cells.split(|&byte| !is_symbol(byte)).next().is_some_and(is_inner_row)
        || runs.clone().count() >= 3 && runs.any(is_inner_row)
}
