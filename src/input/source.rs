//! A buffer of input, and the lines ahead in it.

use super::decode::Decoder;
use super::error::{ReadError, Stop};
use super::line::Line;
use std::collections::VecDeque;
use std::io::{ErrorKind, Read};
use std::rc::Rc;

/// Twice the largest board on one line.
const MAX_LINE: usize = 4 << 20;
/// The most text that one board, with what must be seen after it, may span.
const MAX_LOOKAHEAD: usize = 16 << 20;
/// Reads start small, for the sake of small jobs, and grow to this.
const MAX_READ: usize = 1 << 17;

pub struct Source<'a> {
    input: Decoder<'a>,
    buffer: Vec<u8>,
    /// The unconsumed bytes of the buffer.
    start: usize,
    end: usize,
    ended: bool,
    /// The lines before `start`.
    consumed_lines: u64,
    /// The non-blank lines after `start`, each with the bytes from `start` to its end.
    ahead: VecDeque<(Rc<Line>, usize)>,
    /// The bytes and lines after `start` that have been split into lines.
    scanned: (usize, u64),
    pub may_wait: bool,
}

impl<'a> Source<'a> {
    pub fn new(input: Box<dyn Read + 'a>) -> Self {
        Self {
            input: Decoder::new(input),
            buffer: Vec::new(),
            start: 0,
            end: 0,
            ended: false,
            consumed_lines: 0,
            ahead: VecDeque::new(),
            scanned: (0, 0),
            may_wait: true,
        }
    }

    /// The unconsumed bytes, and whether they are the last.
    #[inline]
    pub fn buffered(&self) -> (&[u8], bool) {
        (&self.buffer[self.start..self.end], self.ended)
    }

    /// Consumes whole lines, and returns the number of the last.
    #[inline]
    pub fn consume_bytes(&mut self, bytes: usize, lines: u64) -> u64 {
        if self.scanned.0 != 0 {
            self.ahead.clear();
            self.scanned = (0, 0);
        }
        self.start += bytes;
        self.consumed_lines += lines;
        self.consumed_lines
    }

    /// Consumes the next few non-blank lines, which have been peeked at.
    pub fn consume(&mut self, lines: usize) {
        let (last, bytes) = self.ahead.drain(..lines).next_back().expect("at least one line");
        self.ahead.iter_mut().for_each(|(_, end)| *end -= bytes);
        self.scanned =
            (self.scanned.0 - bytes, self.scanned.1 - (last.number - self.consumed_lines));
        self.start += bytes;
        self.consumed_lines = last.number;
    }

    /// The non-blank line that is `index` ahead, or `None` if the input ends first.
    pub fn peek(&mut self, index: usize) -> Result<Option<Rc<Line>>, Stop> {
        while self.ahead.len() <= index {
            if !self.scan_line()? {
                return Ok(None);
            }
        }
        Ok(Some(Rc::clone(&self.ahead[index].0)))
    }

    /// As `peek`, but `None` too if a blank line comes first. It does not wait to see past one.
    pub fn peek_adjacent(&mut self, index: usize) -> Result<Option<Rc<Line>>, Stop> {
        let (before, end) = (self.ahead[index - 1].0.number, self.ahead[index - 1].1);
        if self.scanned.0 == end {
            self.scan_line()?;
        }
        Ok(self
            .ahead
            .get(index)
            .map(|(line, _)| Rc::clone(line))
            .filter(|line| line.number == before + 1))
    }

    /// As `peek`, but `None` too at two blank lines, which even double-spaced text does not have.
    pub fn peek_near(&mut self, index: usize) -> Result<Option<Rc<Line>>, Stop> {
        while self.ahead.len() <= index {
            let scanned = self.consumed_lines + self.scanned.1;
            if self.ahead.back().is_some_and(|(last, _)| scanned >= last.number + 2)
                || !self.scan_line()?
            {
                return Ok(None);
            }
        }
        self.peek(index)
    }

    /// Splits off one more line, blank or not. False at the end of the input.
    fn scan_line(&mut self) -> Result<bool, Stop> {
        let number = self.consumed_lines + self.scanned.1 + 1;
        let mut searched = 0;
        let (length, with_break) = loop {
            let rest = &self.buffer[self.start + self.scanned.0..self.end];
            let found = rest[searched..].iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = found.map_or(rest.len(), |found| searched + found);
            if length > MAX_LINE {
                let mend = "check that this is a text file of boards";
                return Err(
                    ReadError::new(number, "the line is past the limit of 4 MiB", mend).into()
                );
            }
            match rest[length..] {
                [b'\r', b'\n', ..] => break (length, length + 2),
                [] if self.ended && length == 0 => return Ok(false),
                [] if self.ended => break (length, length),
                [] | [b'\r'] if !self.ended => searched = length,
                _ => break (length, length + 1),
            }
            self.refill(number)?;
        };
        let line = Line::new(number, &self.buffer[self.start + self.scanned.0..][..length]);
        self.scanned = (self.scanned.0 + with_break, self.scanned.1 + 1);
        if !line.is_blank() {
            self.ahead.push_back((Rc::new(line), self.scanned.0));
        } else if self.ahead.is_empty() {
            self.consume_bytes(self.scanned.0, self.scanned.1);
        }
        Ok(true)
    }

    fn refill(&mut self, line: u64) -> Result<(), Stop> {
        if !self.may_wait {
            return Err(Stop::Wait);
        }
        if self.end - self.start > MAX_LOOKAHEAD {
            let mend = "check that this is a text file of boards";
            return Err(
                ReadError::new(line, "one board spans more than 16 MiB of text", mend).into()
            );
        }
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        let room = self.buffer.len().clamp(1 << 12, MAX_READ);
        if self.buffer.len() < (self.end + room).max(MAX_READ) {
            self.buffer.resize(self.buffer.len() + room, 0);
        }
        let count = loop {
            match self.input.read(&mut self.buffer[self.end..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    let cause = format!("the input cannot be read: {error}");
                    return Err(ReadError::new(line, cause, "name a text file of boards").into());
                }
                Ok(count) => break count,
            }
        };
        self.end += count;
        self.ended = count == 0;
        Ok(())
    }
}
