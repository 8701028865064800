//! Where a board starts, and in which layout.
//!
//! ```text
//! input = { blank | note | count | answer | board }
//! board = [size] table | list | [size] rows | size cells
//! ```
//!
//! A line that looks like part of a board and starts none is an error.

use super::error::Halt;
use super::history::{BoardEnd, History};
use super::lookahead::Lookahead;
use super::rows::{Layout, RowCollector, Started, check_size, code, cut_short};
use super::table::table;
use super::{Extent, Format, Line, LineClass, ReadError};
use std::marker::PhantomData;
use std::rc::Rc;

/// The judge's problems, whose numbers people write above a board.
const PROBLEMS: [u64; 6] = [12094, 12100, 13459, 13460, 15644, 15653];

/// Cleans a line, and classes it.
pub fn make_line<B: Format>(number: u64, bytes: &[u8]) -> Line {
    let mut line = Line::new(number, bytes, B::starts_comment, B::IS_NUMERIC);
    line.class = match line.lone_number() {
        Some(number) if PROBLEMS.contains(&number) => LineClass::Title,
        _ if line.end() == 0 => LineClass::Blank,
        _ if line.is_label() => LineClass::Note,
        _ => B::line_class(&line),
    };
    line
}

/// The lines ahead, and what has been passed.
pub struct Grammar<'a, B> {
    pub source: Lookahead<'a>,
    pub history: History,
    pub puzzle: PhantomData<B>,
}

impl<B: Format> Grammar<'_, B> {
    /// Skips to the next board, and reads it.
    pub fn next_board(&mut self) -> Result<Option<B>, Halt> {
        while let Some(line) = self.source.line(self.source.consumed_lines + 1)? {
            let board = self.start(&line).and_then(|it| it.map(|it| self.finish(it)).transpose());
            // A first board that fails may be another puzzle's, which is the better clue.
            let failed = matches!(board, Err(Halt::Refuse(_)));
            let clue =
                if failed { self.source.if_arrived(&line, 2)? } else { Some(Rc::clone(&line)) };
            if let Some(clue) =
                clue.filter(|it| it.class == LineClass::Foreign && self.history.last.is_none())
            {
                Err(clue.error(B::FOREIGN[0], B::FOREIGN[1]))?;
            }
            if !matches!(board, Ok(None)) {
                return board;
            }
            self.history.skip(&line)?;
            self.source.consume_through(&line);
        }
        Ok(self.history.finish().map(|()| None)?)
    }

    fn start(&mut self, line: &Rc<Line>) -> Started {
        if let Some(last) = self.history.adjoining(line) {
            check_not_surplus::<B>(line, &last)?;
        }
        if B::IS_NUMERIC
            && let Some(rows) = table(&mut self.source, self.history.above.as_deref(), line)?
        {
            return Ok(Some(rows));
        }
        if line.starts_list(self.history.open) {
            // One cell more than a square is a list of the input's lines, with the size first.
            if let LineClass::RowOrWhole(_, size) = line.class
                && self.history.open == 0
                && line.left_open() == 0
            {
                return whole::<B>(line, size);
            }
            // Brackets further out hold a list of boards.
            let has_strings = line.cells().count() > line.words().count();
            let own = (self.history.open + line.openers()).min(if has_strings { 1 } else { 2 });
            let mut rows = RowCollector::new(line, Layout::List, None);
            rows.depth = own as isize - line.openers() as isize;
            return Ok(Some(rows));
        }
        let is_alike = |next: &Line| next.class == line.class && next.prefix == line.prefix;
        let starts_rows = match line.class {
            LineClass::Edge(_) => self.source.after(line)?.is_some_and(|next| next.continues(line)),
            LineClass::Row(_) => {
                !line.is_numbered() || self.source.after(line)?.as_deref().is_some_and(is_alike)
            }
            LineClass::RowOrWhole(cols, _) if self.is_first_row(line, cols)? => true,
            LineClass::Whole(size) | LineClass::RowOrWhole(_, size) => {
                return whole::<B>(line, size);
            }
            LineClass::Size(size) if self.is_size_line(line, size)? => {
                return self.sized(line, size);
            }
            LineClass::Stray(cause) => {
                Err(line.error(cause, "give each line one row, and no more"))?
            }
            LineClass::Doubtful(_) => {
                let mut alike = self.history.note.iter().filter(|note| note.class == line.class);
                alike.try_for_each(|note| check_cells::<B>(note)).map(|()| false)?
            }
            _ => false,
        };
        Ok(starts_rows.then(|| RowCollector::new(line, Layout::Lines, None)))
    }

    fn finish(&mut self, mut rows: RowCollector) -> Result<B, Halt> {
        rows.gather::<B>(&mut self.source)?;
        let board = rows.board::<B>();
        let least_answer = board.as_ref().map_or(0, B::least_answer);
        let RowCollector { layout, spacing, size: Extent { cols, .. }, stated, line, .. } = rows;
        let sized = stated.is_some();
        let last = BoardEnd { line: line.number, cols, least_answer, layout, spacing, sized };
        // A size one row short spoils the board as well, but the surplus row is the better clue.
        if let Some(next) = self.source.if_arrived(&line, spacing)? {
            check_not_surplus::<B>(&next, &last)?;
        }
        let board = board?;
        self.source.consume_through(&line);
        self.history.pass(1, last);
        Ok(board)
    }

    /// A size line, and then the rows, or every cell on the next line.
    fn sized(&mut self, head: &Line, size: Extent) -> Started {
        check_size::<B>(head, size)?;
        let first = self.source.after(head)?.ok_or_else(|| cut_short(head, 0, size))?;
        let width = first.cells().count();
        let layout = if width == size.cells() && width > 1 { Layout::Flat } else { Layout::Lines };
        let mut rows = RowCollector::new(&first, layout, Some(size));
        rows.skip = first.hidden_prefix(head, size.cols);
        if width == size.rows && width != size.cols + rows.skip {
            let swapped = Some(Extent { rows: size.cols, cols: size.rows });
            match RowCollector::new(&first, layout, swapped).gather::<B>(&mut self.source) {
                Ok(()) => Err(head.error("rows and columns look swapped", "give the rows first"))?,
                Err(Halt::Wait) => Err(Halt::Wait)?,
                Err(Halt::Refuse(_)) => {}
            }
        }
        Ok(Some(rows))
    }

    /// Whether what reads as a size is one, and no heading, count or answer.
    fn is_size_line(&mut self, line: &Line, size: Extent) -> Result<bool, Halt> {
        let has_remark = line.words().count() > B::SIZE_NUMBERS;
        let is_tile = |least| size.rows.is_power_of_two() && size.rows as u64 >= least;
        let is_no_size = B::check_text_size(size).is_err();
        let answered = self.history.last.filter(|last| is_no_size || is_tile(last.least_answer));
        let may_count = line.lone_number().is_some() && self.history.awaits_count();
        if !(answered.is_some() || may_count || has_remark || !line.prefix.is_empty()) {
            return Ok(true);
        }
        let Some(next) = self.source.after(line)? else { return Ok(false) };
        Ok(match next.class {
            _ if heads::<B>(line, size, &next) => true,
            _ if line.prefix != next.prefix => false,
            LineClass::Size(_) | LineClass::Title if size.cols == 1 && !has_remark => {
                self.is_cell(&next)?
            }
            LineClass::Row(_) | LineClass::Edge(_) => {
                let is_answer = answered.is_some_and(|board| has_remark || !board.sized);
                !(is_answer || size.cols == 1 || next.is_numbered() || next.starts_list(0))
            }
            LineClass::Note | LineClass::Doubtful(_) if next.resembles_row(size.cols) => {
                self.source.after(&next)?.is_some_and(|row| row.resembles_row(size.cols))
            }
            _ => false,
        })
    }

    /// Whether a number under a lone 1 is the cell of a 1×1 board, rather than a size itself.
    fn is_cell(&mut self, second: &Line) -> Result<bool, Halt> {
        let size = match second.class {
            LineClass::Size(size) if B::check_text_size(size).is_ok() => size,
            _ => return Ok(true),
        };
        let Some(third) = self.source.deciding(second)? else { return Ok(true) };
        if size.cols == 1 && self.history.last.is_none() && third.lone_number().is_some() {
            // `1 1 8` is a count and a board, and `1 1 1 8` is two boards.
            return Ok(self.source.deciding(&third)?.as_deref().is_some_and(Line::is_all_numbers));
        }
        Ok(!heads::<B>(second, size, &third))
    }

    /// Whether a line such as `2 4 0 8 2` is the first of five rows, rather than a whole board.
    fn is_first_row(&mut self, line: &Rc<Line>, cols: usize) -> Result<bool, Halt> {
        let continues =
            self.history.adjoining(line).is_some_and(|last| last.layout == Layout::Flat);
        let mut next = if continues { None } else { self.source.deciding(line)? };
        let spacing = next.as_ref().map_or(1, |next| next.number - line.number);
        let mut alike = 1;
        while let Some(row) = next.take_if(|next| next.class == line.class && alike <= cols + 1) {
            alike += 1;
            next = self.source.within(&row, spacing)?;
        }
        if next.is_some_and(|next| next.class == LineClass::Row(cols)) {
            return Ok(true);
        }
        // With a row missing, spare or damaged, it would still be rows. `1 8` may be an answer.
        let mut beside =
            self.history.above.clone().into_iter().chain(self.source.if_arrived(line, 1)?);
        if alike > 1 && alike.abs_diff(cols) <= 1
            || beside.any(|other| other.class != line.class && other.resembles_row(cols))
            || cols == 2 && self.history.last.is_some_and(|last| last.layout != Layout::Flat)
        {
            let cause = format!("this reads both as a whole board and as a row of {cols} cells");
            Err(line.error(cause, "put each size on a line of its own"))?;
        }
        Ok(false)
    }
}

/// A size, and then every cell on the same line.
fn whole<B: Format>(line: &Rc<Line>, size: Extent) -> Started {
    check_size::<B>(line, size)?;
    let start = line.words().nth(B::SIZE_NUMBERS).map_or(0, |word| word.column);
    let mut rows = RowCollector::new(line, Layout::Flat, Some(size));
    rows.skip = line.cells().take_while(|cell| cell.column < start).count();
    let count = line.cells().count() - rows.skip;
    if count != size.cells() {
        let cause = format!("a board of this size has {} cells, not {count}", size.cells());
        Err(line.error_at(line.end(), cause, "a board on one line is its size and every cell"))?;
    }
    Ok(Some(rows))
}

/// Whether the line under a size has as many cells as a row, or as the board.
fn heads<B: Format>(line: &Line, size: Extent, next: &Line) -> bool {
    let cells = next.cells().count() - next.hidden_prefix(line, size.cols);
    matches!(
        next.class,
        LineClass::Row(_) | LineClass::Edge(_) | LineClass::RowOrWhole(..) | LineClass::Whole(_)
    ) && B::check_text_size(size).is_ok()
        && [size.cols, size.cells()].contains(&cells)
}

fn check_cells<B: Format>(line: &Line) -> Result<(), ReadError> {
    line.cells().try_for_each(|cell| code::<B>(line, cell).map(drop))
}

/// Refuses a line directly under a board, if it is one more row.
fn check_not_surplus<B: Format>(line: &Line, last: &BoardEnd) -> Result<(), ReadError> {
    let cols = last.cols;
    let is_row = match line.class {
        _ if last.layout == Layout::List || line.openers() > 1 || line.starts_list(0) => false,
        LineClass::Row(_) => cols == 2 || !line.is_numbered(),
        LineClass::Edge(cells) => cells == cols,
        LineClass::RowOrWhole(cells, _) => cells == cols && last.layout != Layout::Flat,
        LineClass::Note | LineClass::Doubtful(_) if cols > 2 && line.resembles_row(cols) => {
            return check_cells::<B>(line);
        }
        _ => false,
    };
    let limit = if last.sized { "the size line says" } else { "columns" };
    let mend = "remove the row or correct the size; if it starts a board, give that a size line";
    if is_row { Err(line.error(format!("there are more rows than {limit}"), mend)) } else { Ok(()) }
}
