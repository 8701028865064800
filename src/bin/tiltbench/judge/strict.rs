//! The problems' input format and limits, to the byte.

use crate::problem::Name;
use std::io::{self, BufRead, Read};

/// No valid line is this long.
const MAX_LINE: u64 = 256;

/// The first rule that some input breaks.
#[derive(Debug, PartialEq, Eq)]
pub struct Breach {
    pub line: u64,
    pub cause: String,
}

pub enum Stop {
    Breach(Breach),
    Unreadable(io::Error),
}

struct Lines<R> {
    input: R,
    number: u64,
}

/// Checks every board of an input, and returns how many there are.
pub fn validate(problem: Name, input: impl BufRead) -> Result<u64, Stop> {
    let mut lines = Lines { input, number: 0 };
    let mut boards = 0;
    while boards == 0 || !lines.input.fill_buf().map_err(Stop::Unreadable)?.is_empty() {
        if problem.is_tiles() { lines.tiles() } else { lines.marble() }?;
        boards += 1;
    }
    Ok(boards)
}

pub fn is_valid(problem: Name, board: &impl ToString) -> bool {
    validate(problem, board.to_string().as_bytes()).is_ok()
}

impl<R: BufRead> Lines<R> {
    fn require(&self, holds: bool, cause: impl FnOnce() -> String) -> Result<(), Stop> {
        if holds { Ok(()) } else { Err(Stop::Breach(Breach { line: self.number, cause: cause() })) }
    }

    fn next(&mut self, expected: &str) -> Result<String, Stop> {
        let mut bytes = Vec::new();
        self.input
            .by_ref()
            .take(MAX_LINE)
            .read_until(b'\n', &mut bytes)
            .map_err(Stop::Unreadable)?;
        self.number += 1;
        let body = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
        let cause = if bytes.is_empty() {
            format!("the input ends where {expected} should be")
        } else if body.is_empty() {
            format!("a blank line stands where {expected} or the end should be")
        } else if let Some(at) = body.iter().position(|byte| !(b' '..=b'~').contains(byte)) {
            match body[at..] {
                [b'\r', ..] => "the line ends in a carriage return; use LF alone".into(),
                [b'\t', ..] => format!("column {} is a tab", at + 1),
                [0xef, 0xbb, 0xbf, ..] => "there is a byte-order mark".into(),
                _ => format!("column {} is not printable ASCII", at + 1),
            }
        } else if body.len() as u64 == MAX_LINE {
            "the line is too long".into()
        } else if body.starts_with(b" ") || body.ends_with(b" ") {
            format!("the line {} with a space", if body[0] == b' ' { "starts" } else { "ends" })
        } else if body.len() == bytes.len() {
            "the last line has no line break".into()
        } else {
            return Ok(String::from_utf8_lossy(body).into_owned());
        };
        Err(Stop::Breach(Breach { line: self.number, cause }))
    }

    fn numbers(&mut self, expected: &str, count: usize) -> Result<Vec<u64>, Stop> {
        let line = self.next(expected)?;
        let mut numbers = Vec::new();
        for word in line.split(' ') {
            self.require(!word.is_empty(), || "two spaces stand in a row".into())?;
            let number = word.parse::<u64>().ok().filter(|number| number.to_string() == word);
            self.require(number.is_some(), || {
                format!("`{word}` in {expected} is no plain number")
            })?;
            numbers.extend(number);
        }
        self.require(numbers.len() == count, || {
            format!("{expected} has {} numbers, not {count}", numbers.len())
        })?;
        Ok(numbers)
    }

    fn tiles(&mut self) -> Result<(), Stop> {
        let size = self.numbers("the size line", 1)?[0];
        self.require((1..=20).contains(&size), || format!("the size {size} is not from 1 to 20"))?;
        let mut has_tile = false;
        for _ in 0..size {
            for tile in self.numbers("a row", size as usize)?.into_iter().filter(|&tile| tile != 0)
            {
                self.require(tile.is_power_of_two(), || format!("{tile} is no power of two"))?;
                self.require((2..=1024).contains(&tile), || {
                    format!("the tile {tile} is not from 2 to 1024")
                })?;
                has_tile = true;
            }
        }
        self.require(has_tile, || "the board has no tile".into())
    }

    fn marble(&mut self) -> Result<(), Stop> {
        const PIECES: [(char, &str); 3] =
            [('R', "red marble"), ('B', "blue marble"), ('O', "hole")];
        let size = self.numbers("the size line", 2)?;
        let (rows, cols) = (size[0], size[1]);
        self.require(size.iter().all(|side| (3..=10).contains(side)), || {
            format!("the size {rows}x{cols} is not from 3 to 10 each way")
        })?;
        let mut seen = [false; 3];
        for row in 1..=rows {
            let line = self.next("a row")?;
            self.require(line.len() as u64 == cols, || {
                format!("the row has {} cells, not {cols}", line.len())
            })?;
            for (cell, col) in line.chars().zip(1..) {
                self.require("#.ORB".contains(cell), || {
                    format!("`{cell}` in column {col} is no cell")
                })?;
                let inner = (2..rows).contains(&row) && (2..cols).contains(&col);
                self.require(inner || cell == '#', || {
                    format!("the border is open in column {col}")
                })?;
                if let Some(piece) = PIECES.iter().position(|&(symbol, _)| symbol == cell) {
                    self.require(!std::mem::replace(&mut seen[piece], true), || {
                        format!("there is a second {}", PIECES[piece].1)
                    })?;
                }
            }
        }
        PIECES.iter().zip(seen).try_for_each(|((_, piece), seen)| {
            self.require(seen, || format!("there is no {piece}"))
        })
    }
}
