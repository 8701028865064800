//! A buffer of input, and the lines ahead in it.

use super::error::{Halt, ReadError};
use super::line::{Line, LineClass};
use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::rc::Rc;

/// Twice the largest board on one line.
const MAX_LINE: usize = 4 << 20;
/// The most that one board, with what must be seen after it, may span.
const MAX_BYTES_AHEAD: usize = 16 << 20;
const MAX_LINES_AHEAD: usize = 1 << 17;
/// Cleaning and classing a line takes at most so many times its bytes.
const LINE_COPIES: usize = 8;
/// Memory is asked for in steps of this size.
const ROOM_STEP: usize = 1 << 16;
const NOT_TEXT: &str = "check that this is a text file of boards";

/// A line, or `None` at the end of the input.
pub type Peeked = Result<Option<Rc<Line>>, Halt>;

/// Says whether the reader may hold so many bytes in all. It is also told when they fall.
pub type AskForRoom<'a> = Box<dyn FnMut(usize) -> bool + 'a>;

pub struct Lookahead<'a> {
    input: Box<dyn Read + 'a>,
    make_line: fn(u64, &[u8]) -> Line,
    buffer: Vec<u8>,
    /// The bytes at the buffer's start that have been consumed.
    start: usize,
    /// The lines from there on, each with its length in bytes.
    ahead: VecDeque<(Rc<Line>, usize)>,
    /// The sum of those lengths, and how many bytes after them are known to hold no line break.
    scanned: usize,
    searched: usize,
    /// The memory of all lines that are alive, here or elsewhere.
    line_memory: Rc<Cell<usize>>,
    /// The memory that was last granted.
    room: usize,
    pub ask_for_room: AskForRoom<'a>,
    pub consumed_lines: u64,
    pub ended: bool,
    pub may_wait: bool,
    pub eager: bool,
}

impl<'a> Lookahead<'a> {
    pub fn new(input: Box<dyn Read + 'a>, make_line: fn(u64, &[u8]) -> Line) -> Self {
        Self {
            input,
            make_line,
            buffer: Vec::new(),
            start: 0,
            ahead: VecDeque::new(),
            scanned: 0,
            searched: 0,
            line_memory: Rc::default(),
            room: 0,
            ask_for_room: Box::new(|_| true),
            consumed_lines: 0,
            ended: false,
            may_wait: true,
            eager: false,
        }
    }

    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Consumes whole lines, whether or not they have been looked at.
    #[inline]
    pub fn consume_bytes(&mut self, bytes: usize, lines: u64) {
        self.ahead.clear();
        self.scanned = 0;
        self.searched = 0;
        self.start += bytes;
        self.consumed_lines += lines;
    }

    pub fn consume_through(&mut self, last: &Line) {
        let lines = self.ahead.drain(..(last.number - self.consumed_lines) as usize);
        let bytes: usize = lines.map(|(_, bytes)| bytes).sum();
        self.start += bytes;
        self.scanned -= bytes;
        self.consumed_lines = last.number;
    }

    /// The line of that number, which has not been consumed.
    pub fn line(&mut self, number: u64) -> Peeked {
        let index = (number - self.consumed_lines - 1) as usize;
        while self.ahead.len() <= index && self.scan_line()? {}
        Ok(self.ahead.get(index).map(|(line, _)| Rc::clone(line)))
    }

    /// The next line that is not blank.
    pub fn after(&mut self, line: &Line) -> Peeked {
        self.within(line, u64::MAX)
    }

    /// As `after`, for a line that decides between two readings. An eager reader gives up at two
    /// blank lines, which even double-spaced text does not have.
    pub fn deciding(&mut self, line: &Line) -> Peeked {
        self.within(line, if self.eager { 2 } else { u64::MAX })
    }

    /// As `within`, for what follows a complete board. An eager reader does not wait for it.
    pub fn if_arrived(&mut self, line: &Line, distance: u64) -> Peeked {
        let may_wait = self.may_wait;
        self.may_wait &= !self.eager;
        let next = self.within(line, distance);
        self.may_wait = may_wait;
        if self.eager && matches!(next, Err(Halt::Wait)) { Ok(None) } else { next }
    }

    /// As `after`, but no further down than `distance`.
    pub fn within(&mut self, line: &Line, distance: u64) -> Peeked {
        for number in line.number + 1..=line.number.saturating_add(distance) {
            match self.line(number)? {
                Some(next) if next.class == LineClass::Blank => {}
                next => return Ok(next),
            }
        }
        Ok(None)
    }

    /// Splits off one more line. False at the end of the input.
    fn scan_line(&mut self) -> Result<bool, Halt> {
        let number = self.next_number();
        let break_length = loop {
            let rest = &self.buffer[self.start + self.scanned + self.searched..];
            let more = rest.iter().take_while(|&&byte| byte != b'\n' && byte != b'\r').count();
            self.searched += more;
            if self.searched > MAX_LINE {
                Err(ReadError::new(number, "the line is past the limit of 4 MiB", NOT_TEXT))?;
            }
            match rest[more..] {
                [] | [b'\r'] if !self.ended => self.refill()?,
                [] if self.searched == 0 => return Ok(false),
                [] => break 0,
                [b'\r', b'\n', ..] => break 2,
                _ => break 1,
            }
        };
        if self.scanned > MAX_BYTES_AHEAD || self.ahead.len() > MAX_LINES_AHEAD {
            let cause = "one board spans more than 16 MiB of text, or 131,072 lines";
            Err(ReadError::new(number, cause, NOT_TEXT))?;
        }
        self.make_room(LINE_COPIES * self.searched)?;
        let length = std::mem::take(&mut self.searched);
        let line = (self.make_line)(number, &self.unread()[self.scanned..][..length]);
        self.ahead.push_back((Rc::new(line.counted_in(&self.line_memory)), length + break_length));
        self.scanned += length + break_length;
        Ok(true)
    }

    /// What it holds, and the cells of the board that those lines may make.
    fn memory(&self) -> usize {
        self.buffer.len() + self.line_memory.get() + self.scanned
    }

    /// Makes sure that it may hold so many bytes more.
    pub fn make_room(&mut self, more: usize) -> Result<(), ReadError> {
        let wanted = (self.memory() + more).next_multiple_of(ROOM_STEP);
        if wanted > self.room && !(self.ask_for_room)(wanted) {
            let cause = "the memory budget ran out while the board was read";
            return Err(ReadError::new(self.next_number(), cause, "raise --memory"));
        }
        self.room = self.room.max(wanted);
        Ok(())
    }

    /// Gives back the memory of a large board that has been read.
    pub fn release_room(&mut self) {
        if self.start > self.unread().len().max(16 * ROOM_STEP) {
            self.buffer = self.buffer.split_off(std::mem::take(&mut self.start));
        }
        if self.ahead.capacity() > (4 * self.ahead.len()).max(1 << 12) {
            self.ahead.shrink_to_fit();
        }
        let wanted = self.memory().next_multiple_of(ROOM_STEP);
        if wanted < self.room && (self.ask_for_room)(wanted) {
            self.room = wanted;
        }
    }

    /// The number of the first line that has not been split off.
    fn next_number(&self) -> u64 {
        self.consumed_lines + self.ahead.len() as u64 + 1
    }

    pub fn append(&mut self, bytes: &[u8]) {
        self.buffer.drain(..std::mem::take(&mut self.start));
        self.buffer.extend_from_slice(bytes);
    }

    fn refill(&mut self) -> Result<(), Halt> {
        self.may_wait.then_some(()).ok_or(Halt::Wait)?;
        let mut bytes = [0; 1 << 15];
        match self.input.read(&mut bytes) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => Err(self.unreadable(&error))?,
            Ok(0) => self.ended = true,
            Ok(count) => self.append(&bytes[..count]),
        }
        Ok(())
    }

    pub fn unreadable(&self, error: &io::Error) -> ReadError {
        let number = self.next_number();
        ReadError::new(number, format!("the input cannot be read: {error}"), NOT_TEXT)
    }
}
