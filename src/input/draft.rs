//! Gathers the cells of one board, each with its place for an error. It consumes nothing.

use super::error::{Halt, ReadError};
use super::format::Format;
use super::line::{Class, Extent, Line, Word};
use super::lookahead::Lookahead;
use super::tidy::{CLOSERS, OPENERS};
use std::rc::Rc;

/// How a board's cells lie in its lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// A row on each line that is not blank.
    Lines,
    /// A row on each line that has fields, which may be empty.
    Fields,
    /// Every cell on one line.
    Flat,
    /// Rows that end with a bracket or a string, up to the line that closes their list.
    List,
}

pub struct Draft {
    pub layout: Layout,
    /// The size, if a line gave it.
    pub stated: Option<Extent>,
    /// The cells at the start of each line that are none of the board's.
    pub skip: usize,
    /// The brackets of a list that are open before `line`.
    pub depth: isize,
    /// The first line, and in the end the last.
    pub line: Rc<Line>,
    /// The distance between the last two rows: 2 where the text is double-spaced.
    pub spacing: u64,
    /// The rows that have ended.
    pub size: Extent,
    codes: Vec<u8>,
    places: Vec<(Rc<Line>, usize)>,
}

impl Draft {
    pub fn new(line: &Rc<Line>, layout: Layout, stated: Option<Extent>) -> Self {
        let size = Extent { rows: 0, cols: stated.map_or(0, |size| size.cols) };
        let line = Rc::clone(line);
        Self {
            layout,
            stated,
            skip: 0,
            depth: 0,
            line,
            spacing: 1,
            size,
            codes: vec![],
            places: vec![],
        }
    }

    pub fn gather<B: Format>(&mut self, source: &mut Lookahead) -> Result<(), Halt> {
        let first = Rc::clone(&self.line);
        loop {
            if self.layout == Layout::Lines && self.stated.is_none() && self.line.has_hole(&first) {
                let cause = "the row has an empty field, and the table is not square";
                Err(self.line.error(cause, "write 0 for an empty cell, or give a size line"))?;
            }
            self.push_line::<B>()?;
            if self.is_complete::<B>(source, &first)? {
                return Ok(());
            }
            let is_size = |line: &Line| B::SIZE_NUMBERS > 1 && matches!(line.class, Class::Size(_));
            match (source.line(self.line.number + 1)?.filter(|next| !is_size(next)), self.stated) {
                (Some(next), _) => self.line = next,
                (None, Some(size)) => Err(cut_short(self.last_row(), self.size.rows, size))?,
                (None, None) => return Ok(self.end_row()?),
            }
        }
    }

    fn last_row(&self) -> &Line {
        self.places.last().map_or(&self.line, |(line, _)| line)
    }

    fn push_line<B: Format>(&mut self) -> Result<(), ReadError> {
        let line = Rc::clone(&self.line);
        if line.class != Class::Blank {
            let spacing = (line.number - self.last_row().number).max(1);
            let Extent { rows, cols } = self.size;
            let follows_squares = self.stated.is_none() && rows > 1 && cols.is_multiple_of(rows);
            if follows_squares
                && B::SIZE_NUMBERS == 1
                && self.layout == Layout::Lines
                && spacing > self.spacing
            {
                let cause = "this reads both as one board and as boards that stand side by side";
                return Err(line.error(cause, "put boards under each other, or give a size line"));
            }
            self.spacing = spacing;
        }
        if let (Layout::Fields, Some(text)) = (self.layout, B::EMPTY_FIELD) {
            let mut words = line.words();
            for &is_filled in line.fields.iter().take(self.size.cols) {
                let word = if is_filled { words.next() } else { None };
                self.push::<B>(word.unwrap_or(Word { text, column: 0 }))?;
            }
            return self.end_row();
        }
        for cell in line.cells().skip(self.skip) {
            self.push::<B>(cell)?;
            if self.layout != Layout::Lines && line.ends_row(cell) {
                self.end_row()?;
            }
        }
        self.depth += line.plain.matches(OPENERS).count() as isize;
        self.depth -= line.plain.matches(CLOSERS).count() as isize;
        let closes = self.depth <= 0 || line.class == Class::Blank && line.plain.contains(CLOSERS);
        if self.layout != Layout::List || closes { self.end_row() } else { Ok(()) }
    }

    fn push<B: Format>(&mut self, cell: Word) -> Result<(), ReadError> {
        if self.codes.len() > B::MAX_SIDE.pow(2) || self.size.rows.max(self.size.cols) > B::MAX_SIDE
        {
            check_size::<B>(&self.line, Extent { rows: usize::MAX, cols: usize::MAX })?;
        }
        self.codes.push(code::<B>(&self.line, cell)?);
        self.places.push((Rc::clone(&self.line), cell.column));
        Ok(())
    }

    /// Ends the row, if one has begun. On one line, several may end at once.
    fn end_row(&mut self) -> Result<(), ReadError> {
        let row = &self.places[self.size.rows * self.size.cols..];
        let Some((line, _)) = row.last() else { return Ok(()) };
        let cols = if self.size.cols == 0 { row.len() } else { self.size.cols };
        if row.len() == cols || self.layout == Layout::Flat && row.len().is_multiple_of(cols) {
            self.size = Extent { rows: self.places.len() / cols, cols };
            return Ok(());
        }
        let plural = if row.len() == 1 { "" } else { "s" };
        let cause = format!("the row has {} cell{plural}, not {cols}", row.len());
        let (line, column) = row.get(cols).map_or((line, line.end()), |(line, at)| (line, *at));
        Err(line.error_at(column, cause, "every row has as many cells as the board is wide"))
    }

    fn is_complete<B: Format>(&self, source: &mut Lookahead, first: &Line) -> Result<bool, Halt> {
        Ok(match (self.layout, self.stated, self.line.class) {
            (Layout::List, ..) => self.depth <= 0,
            (_, Some(size), _) => self.size.rows == size.rows,
            _ if !B::may_end(self.size.cols, &self.codes) => false,
            (.., Class::Edge(_)) => {
                !source.within(&self.line, 1)?.is_some_and(|next| continues(first, &next))
            }
            _ => true,
        })
    }

    pub fn board<B: Format>(&self) -> Result<B, ReadError> {
        check_size::<B>(&self.places[0].0, self.size)?;
        B::from_cell_codes(self.size, &self.codes, self.stated.is_some()).map_err(|error| {
            let (line, column) = &self.places[error.cell.unwrap_or(0)];
            line.error_at(*column, error.cause, error.mend)
        })
    }
}

/// Whether a line may be one more row of the board whose top edge is `first`.
pub fn continues(first: &Line, next: &Line) -> bool {
    matches!(next.class, Class::Row(_)) || next.class == first.class
}

pub fn cut_short(last: &Line, found: usize, size: Extent) -> ReadError {
    let cause = format!("the board ends after {found} of its {} rows", size.rows);
    last.error_at(last.end(), cause, "add the missing rows, or correct the size line")
}

pub fn check_size<B: Format>(line: &Line, size: Extent) -> Result<(), ReadError> {
    B::check_text_size(size).map_err(|error| line.error(error.cause, error.mend))
}

pub fn code<B: Format>(line: &Line, cell: Word) -> Result<u8, ReadError> {
    B::cell_code(cell.text).map_err(|error| {
        line.error_at(cell.column, format!("{} is {error}", line.quote(cell)), error.mend)
    })
}
