//! Gathers the cells of one board. It consumes nothing.

use super::error::{Halt, ReadError};
use super::format::Format;
use super::line::{Extent, Line, LineClass, Token};
use super::lookahead::Lookahead;
use super::tidy::CLOSERS;
use std::rc::Rc;

/// How a board's cells lie in its lines.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Layout {
    /// A row on each line that is not blank.
    #[default]
    Lines,
    /// A row on each line that has fields, which may be empty.
    Fields,
    /// Every cell on one line.
    Flat,
    /// Rows that end with a bracket or a string, up to the line that closes their list.
    List,
}

/// The board that starts at a line, if one does.
pub type Started = Result<Option<RowCollector>, Halt>;

#[derive(Default)]
pub struct RowCollector {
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
    /// The lines that have cells, each with the number of its first.
    lines: Vec<(Rc<Line>, usize)>,
}

impl RowCollector {
    pub fn new(line: &Rc<Line>, layout: Layout, stated: Option<Extent>) -> Self {
        let size = Extent { rows: 0, cols: stated.map_or(0, |size| size.cols) };
        Self { layout, stated, line: Rc::clone(line), size, ..Self::default() }
    }

    pub fn gather<B: Format>(&mut self, source: &mut Lookahead) -> Result<(), Halt> {
        let first = Rc::clone(&self.line);
        self.push_line::<B>(&first)?;
        while !self.is_complete::<B>(source, &first)? {
            let is_size = |line: &Line| !B::IS_NUMERIC && matches!(line.class, LineClass::Size(_));
            match (source.line(self.line.number + 1)?.filter(|next| !is_size(next)), self.stated) {
                (Some(next), _) => self.line = next,
                (None, Some(size)) => Err(cut_short(self.last_row(), self.size.rows, size))?,
                (None, None) => return Ok(self.end_row::<B>()?),
            }
            self.push_line::<B>(&first)?;
        }
        Ok(())
    }

    fn last_row(&self) -> &Line {
        self.lines.last().map_or(&self.line, |(line, _)| line)
    }

    fn push_line<B: Format>(&mut self, first: &Line) -> Result<(), ReadError> {
        let line = Rc::clone(&self.line);
        if line.class != LineClass::Blank {
            let spacing = (line.number - self.last_row().number).max(1);
            self.check_sizeless::<B>(first, spacing)?;
            self.spacing = spacing;
            self.lines.push((Rc::clone(&line), self.codes.len()));
        }
        let mut cells = line.cells().skip(self.skip);
        if self.layout == Layout::Fields {
            for &is_filled in line.fields.iter().take(self.size.cols) {
                let cell = if is_filled { cells.next() } else { None };
                self.codes.push(code::<B>(&line, cell.unwrap_or(Token { text: "0", column: 0 }))?);
            }
        }
        for cell in cells {
            self.codes.push(code::<B>(&line, cell)?);
            if matches!(self.layout, Layout::Flat | Layout::List) && line.ends_row(cell) {
                self.end_row::<B>()?;
            }
        }
        self.depth += line.left_open();
        let closes =
            self.depth <= 0 || line.class == LineClass::Blank && line.plain.contains(CLOSERS);
        if self.layout != Layout::List || closes { self.end_row::<B>() } else { Ok(()) }
    }

    /// Refuses a row that only a size line could tell how to read.
    fn check_sizeless<B: Format>(&self, first: &Line, spacing: u64) -> Result<(), ReadError> {
        let Extent { rows, cols } = self.size;
        let follows_squares = B::IS_NUMERIC && rows > 1 && cols.is_multiple_of(rows);
        let cause = match (self.layout, self.stated) {
            (Layout::Lines, None) if self.line.has_hole(first) => {
                "the row has an empty field, and the table is not square"
            }
            (Layout::Lines, None) if follows_squares && spacing > self.spacing => {
                "this reads both as one board and as boards that stand side by side"
            }
            _ => return Ok(()),
        };
        Err(self.line.error(cause, "give a size line, and put boards under each other"))
    }

    /// Ends the row, if one has begun. On one line, several may end at once.
    fn end_row<B: Format>(&mut self) -> Result<(), ReadError> {
        let length @ 1.. = self.codes.len() - self.size.cells() else { return Ok(()) };
        let cols = if self.size.cols == 0 { length } else { self.size.cols };
        if length == cols || self.layout == Layout::Flat && length.is_multiple_of(cols) {
            self.size = Extent { rows: self.codes.len() / cols, cols };
            return check_size::<B>(&self.line, Extent::square(cols.max(self.size.rows).max(3)));
        }
        let plural = if length == 1 { "" } else { "s" };
        let cause = format!("the row has {length} cell{plural}, not {cols}");
        let mend = "every row has as many cells as the board is wide";
        Err(self.error_at(self.size.cells() + cols, cause, mend))
    }

    fn is_complete<B: Format>(&self, source: &mut Lookahead, first: &Line) -> Result<bool, Halt> {
        Ok(match (self.layout, self.stated, self.line.class) {
            (Layout::List, ..) => self.depth <= 0,
            (_, Some(size), _) => self.size.rows == size.rows,
            _ if !B::may_end(self.size.cols, &self.codes) => false,
            (.., LineClass::Edge(_)) if self.line.left_open() >= 0 => {
                !source.within(&self.line, 1)?.is_some_and(|it| it.continues(first))
            }
            _ => true,
        })
    }

    /// An error at the cell of that number or, if there is none, after the last.
    fn error_at(&self, cell: usize, cause: String, mend: &'static str) -> ReadError {
        let (line, first) = &self.lines[self.lines.partition_point(|it| it.1 <= cell) - 1];
        let word = line.cells().nth(self.skip + cell - first);
        line.error_at(word.map_or(line.end(), |word| word.column), cause, mend)
    }

    pub fn board<B: Format>(&self) -> Result<B, ReadError> {
        B::check_text_size(self.size)
            .and_then(|()| B::from_cell_codes(self.size, &self.codes, self.stated.is_some()))
            .map_err(|error| self.error_at(error.cell.unwrap_or(0), error.cause, error.mend))
    }
}

pub fn cut_short(last: &Line, found: usize, size: Extent) -> ReadError {
    let cause = format!("the board ends after {found} of its {} rows", size.rows);
    last.error_at(last.end(), cause, "add the missing rows, or correct the size line")
}

pub fn check_size<B: Format>(line: &Line, size: Extent) -> Result<(), ReadError> {
    B::check_text_size(size).map_err(|error| line.error(error.cause, error.mend))
}

pub fn code<B: Format>(line: &Line, cell: Token) -> Result<u8, ReadError> {
    B::cell_code(cell.text).map_err(|error| {
        line.error_at(cell.column, format!("{} is {error}", line.quote(cell)), error.mend)
    })
}
