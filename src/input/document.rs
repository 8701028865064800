//! What both puzzles' readers know of the text so far.

use super::Format;
use super::error::{ReadError, Stop};
use super::line::Line;
use super::source::Source;
use crate::Puzzle;
use std::io::Read;
use std::rc::Rc;

/// A number alone above the first board is a title, not a count of cases, if it is one of these.
const TITLES: [u64; 7] = [2048, 12094, 12100, 13459, 13460, 15644, 15653];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Sized,
    Sizeless,
    OneLine,
}

/// What a board leaves behind for judging the lines after it.
#[derive(Clone, Copy)]
pub struct Ending {
    pub form: Form,
    pub cols: usize,
    /// The distance between its last two lines: 2 where the text is double-spaced.
    pub spacing: u64,
    /// 2048: its largest tile.
    pub largest: u64,
}

pub struct Document<'a> {
    pub(super) source: Source<'a>,
    pub(super) eager: bool,
    pub(super) last: Option<Ending>,
    pub(super) last_line: u64,
    /// Set once text of the other puzzle has been seen, for the error if no board is.
    pub(super) foreign: Option<ReadError>,
    /// The latest line that was skipped.
    pub(super) last_skipped: Option<Rc<Line>>,
    boards: u64,
    /// The count of cases at the top, with its line.
    announced: Option<(u64, Rc<Line>)>,
    /// Numbers stood alone between boards, so a 1 at the top may have numbered a case.
    numbered: bool,
    skipped: u64,
    first_skipped: Vec<(u64, String)>,
}

impl<'a> Document<'a> {
    pub(super) fn new(input: Box<dyn Read + 'a>) -> Self {
        Self {
            source: Source::new(input),
            eager: false,
            last: None,
            last_line: 0,
            foreign: None,
            last_skipped: None,
            boards: 0,
            announced: None,
            numbered: false,
            skipped: 0,
            first_skipped: Vec::new(),
        }
    }

    /// The next board, if it is in the exact format and the next size line or the end follows.
    #[inline]
    pub(super) fn take_clean<B: Puzzle>(&mut self) -> Option<B> {
        let (bytes, ended) = self.source.buffered();
        let (board, length) = B::read_clean(bytes)?;
        let rows = board.dimensions().0;
        // A 1 at the top may be a count of cases, and later an answer: leave it to the full rules.
        if rows == 1 || (length == bytes.len() && !ended && !self.eager) {
            return None;
        }
        self.last_line = self.source.consume_bytes(length, rows as u64 + 1);
        self.last = Some(board.ending());
        self.boards += 1;
        Some(board)
    }

    /// Accepts the next `lines` as a board, unless `surplus` objects to the line after them.
    pub(super) fn accept<B: Format>(
        &mut self,
        board: B,
        form: Form,
        lines: usize,
        surplus: impl Fn(&Line, &Ending) -> Option<ReadError>,
    ) -> Result<Option<B>, Stop> {
        let number = |source: &mut Source, index| {
            Ok::<_, Stop>(source.peek(index)?.map_or(0, |line| line.number))
        };
        let last_line = number(&mut self.source, lines - 1)?;
        let spacing = (last_line - number(&mut self.source, lines.saturating_sub(2))?).max(1);
        let ending = Ending { form, spacing, ..board.ending() };
        if let Some(next) = self.glance(lines)?.filter(|next| next.number - last_line <= spacing)
            && let Some(error) = surplus(&next, &ending)
        {
            return Err(error.into());
        }
        self.source.consume(lines);
        (self.last, self.last_line) = (Some(ending), last_line);
        self.boards += 1;
        Ok(Some(board))
    }

    /// Peeks at a line past a complete board, which an eager reader does not wait for.
    pub(super) fn glance(&mut self, index: usize) -> Result<Option<Rc<Line>>, Stop> {
        let may_wait = self.source.may_wait;
        self.source.may_wait &= !self.eager;
        let line = self.source.peek(index);
        self.source.may_wait = may_wait;
        match line {
            Err(Stop::Wait) if self.eager => Ok(None),
            other => other,
        }
    }

    /// Peeks at a line that decides between two readings. Even an eager reader waits for it.
    pub(super) fn await_line(&mut self, index: usize) -> Result<Option<Rc<Line>>, Stop> {
        if self.eager { self.source.peek_near(index) } else { self.source.peek(index) }
    }

    /// The last board's ending, if this line follows it as closely as its own rows did.
    pub(super) fn adjoins(&self, line: &Line) -> Option<Ending> {
        self.last.filter(|last| line.number - self.last_line <= last.spacing)
    }

    /// Passes over the next line.
    pub(super) fn skip(&mut self, line: &Rc<Line>) {
        self.last_skipped = Some(Rc::clone(line));
        self.source.consume(1);
        self.skipped += 1;
        if self.first_skipped.len() < 3 {
            let mut text: String = line.text().chars().take(24).collect();
            text += if text.len() < line.text().len() { "…" } else { "" };
            self.first_skipped.push((line.number, text));
        }
    }

    /// Whether a number alone, here, may be the count of cases or a title.
    pub(super) fn may_announce(&self, number: u64) -> bool {
        self.last.is_none() && (self.announced.is_none() || TITLES.contains(&number))
    }

    /// Passes over a number alone: a count of cases, a title or an answer.
    pub(super) fn skip_number(&mut self, line: &Rc<Line>, number: u64) {
        if self.may_announce(number) && !TITLES.contains(&number) {
            self.announced = Some((number, Rc::clone(line)));
        }
        self.numbered |= self.last.is_some();
        self.skip(line);
    }

    /// Checks the whole, at the end of the input.
    pub(super) fn finish(&mut self) -> Result<(), ReadError> {
        match &self.announced {
            _ if self.boards == 0 && (self.announced.is_none() || self.foreign.is_some()) => {
                Err(no_board(self.foreign.take()))
            }
            Some((_, line)) if self.boards == 0 => Err(line.error_at_start(
                "there is no board in the input, only this number",
                "put the rows under the size line",
            )),
            Some((count, line)) if *count != self.boards && !(*count == 1 && self.numbered) => {
                let cause = format!(
                    "this reads as a count of boards, but they number {}, not {count}",
                    self.boards
                );
                Err(line.error_at_start(cause, "correct the count, or remove the line"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn skipped(&self) -> Option<String> {
        let quote = |(number, text): &(u64, String)| format!("line {number} \"{text}\"");
        let mut list = self.first_skipped.iter().map(quote).collect::<Vec<_>>().join(", ");
        let more = self.skipped - self.first_skipped.len() as u64;
        if more > 0 {
            list += &format!(" and {more} more");
        }
        (self.skipped > 0).then(|| format!("skipped what is no part of a board: {list}"))
    }
}

pub(super) fn no_board(foreign: Option<ReadError>) -> ReadError {
    let mend = "give a size line and then the rows";
    foreign.unwrap_or_else(|| ReadError::new(1, "there is no board in the input", mend))
}

/// The error for a board whose text ends after `last`, with rows still to come.
pub(super) fn cut_short(last: &Line, found: usize, wanted: usize) -> ReadError {
    let cause = format!("the board ends after {found} of its {wanted} rows");
    last.error(last.end_column(), cause, "add the missing rows, or correct the size line")
}

/// The error for a row of the wrong length. `column` is that of the first surplus cell, if any.
pub(super) fn wrong_length(
    line: &Line,
    column: Option<usize>,
    found: usize,
    wanted: usize,
) -> ReadError {
    let cause =
        format!("the row has {found} cell{}, not {wanted}", if found == 1 { "" } else { "s" });
    let mend = "every row has as many cells as the size line says, and nothing else";
    line.error(column.unwrap_or(line.end_column()), cause, mend)
}

pub(super) fn surplus_row(line: &Line) -> ReadError {
    let mend =
        "remove the row or correct the size line; if it starts a new board, give that a size line";
    line.error_at_start("there are more rows than the size line says", mend)
}
