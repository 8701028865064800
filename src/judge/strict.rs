//! The problems' input format and limits, to the byte.

use super::Judge;
use crate::text::units::counted;
use std::io::{self, BufRead, Read};

/// No valid line is this long.
const MAX_LINE: u64 = 256;

/// The first rule that some input breaks.
#[derive(Debug, PartialEq, Eq)]
pub struct Breach {
    pub line: u64,
    pub cause: String,
}

pub enum Rejection {
    Breach(Breach),
    Unreadable(io::Error),
}

pub struct Lines<'a> {
    input: &'a mut dyn BufRead,
    number: u64,
}

/// Checks every board of an input, and returns how many there are.
pub fn validate(judge: &dyn Judge, input: &mut dyn BufRead) -> Result<u64, Rejection> {
    let mut lines = Lines { input, number: 0 };
    let mut boards = 0;
    while boards == 0 || !lines.is_at_end()? {
        judge.check_format(&mut lines)?;
        boards += 1;
    }
    Ok(boards)
}

/// Checks a test of a problem, which is one board and nothing else.
pub fn validate_single(judge: &dyn Judge, input: &mut dyn BufRead) -> Result<(), Rejection> {
    let mut lines = Lines { input, number: 0 };
    judge.check_format(&mut lines)?;
    if lines.is_at_end()? {
        return Ok(());
    }
    lines.number += 1;
    lines.require(false, || {
        "the input goes on after its first board, but a test has only one".into()
    })
}

pub fn is_valid(judge: &dyn Judge, board: &str) -> bool {
    validate(judge, &mut board.as_bytes()).is_ok()
}

impl Lines<'_> {
    fn is_at_end(&mut self) -> Result<bool, Rejection> {
        Ok(self.input.fill_buf().map_err(Rejection::Unreadable)?.is_empty())
    }

    pub fn require(&self, holds: bool, cause: impl FnOnce() -> String) -> Result<(), Rejection> {
        if holds {
            Ok(())
        } else {
            Err(Rejection::Breach(Breach { line: self.number, cause: cause() }))
        }
    }

    pub fn next(&mut self, expected: &str) -> Result<String, Rejection> {
        let mut bytes = Vec::with_capacity(MAX_LINE as usize);
        (&mut self.input)
            .take(MAX_LINE)
            .read_until(b'\n', &mut bytes)
            .map_err(Rejection::Unreadable)?;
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
                [0xef, 0xbb, 0xbf, ..] => "there is a byte order mark".into(),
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
        Err(Rejection::Breach(Breach { line: self.number, cause }))
    }

    pub fn numbers(&mut self, expected: &str, count: usize) -> Result<Vec<u64>, Rejection> {
        let line = self.next(expected)?;
        let mut numbers = Vec::with_capacity(count);
        for word in line.split(' ') {
            self.require(!word.is_empty(), || "two spaces stand in a row".into())?;
            let is_plain = word == "0" || !word.starts_with(['0', '+']);
            let number = word.parse::<u64>().ok().filter(|_| is_plain);
            self.require(number.is_some(), || {
                format!("`{word}` in {expected} is no plain number")
            })?;
            numbers.extend(number);
        }
        self.require(numbers.len() == count, || {
            format!("{expected} has {}, not {count}", counted(numbers.len() as u64, "number"))
        })?;
        Ok(numbers)
    }
}
