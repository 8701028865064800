//! Where a board starts, and in which layout.
//!
//! ```text
//! input = { blank | note | count | answer | board }
//! board = [size] table | list | [size] rows | size cells
//! ```
//!
//! A line that looks like part of a board and starts none is an error.

use super::draft::{Draft, Layout, check_size, code, continues, cut_short};
use super::error::{Halt, ReadError};
use super::format::{Format, Summary};
use super::line::{Class, Extent, Line};
use super::lookahead::Lookahead;
use super::margin::{Ending, Margin};
use super::table::table;
use std::rc::Rc;

/// The judge's problems, whose numbers people write above a board.
const PROBLEMS: [u64; 6] = [12094, 12100, 13459, 13460, 15644, 15653];

/// Cleans a line, and classes it.
pub fn make_line<B: Format>(number: u64, bytes: &[u8]) -> Line {
    let mut line = Line::new(number, bytes, B::starts_comment, B::CELL_PER_CHARACTER);
    line.class = match line.lone_number() {
        Some(number) if PROBLEMS.contains(&number) => Class::Title,
        _ if line.end() == 0 => Class::Blank,
        _ if line.is_label() => Class::Note,
        _ => B::line_class(&line),
    };
    line
}

/// Skips to the next board, and reads it.
pub fn next_board<B: Format>(
    source: &mut Lookahead,
    margin: &mut Margin,
) -> Result<Option<B>, Halt> {
    while let Some(line) = source.line(source.consumed_lines + 1)? {
        let board = start::<B>(source, margin, &line)
            .and_then(|draft| draft.map(|draft| finish(source, margin, draft)).transpose());
        // A first board that fails may be another puzzle's, which is the better clue.
        if matches!(board, Err(Halt::Refuse(_)))
            && margin.last.is_none()
            && let Some(next) = source.glance(&line, 2)?.filter(|it| it.class == Class::Foreign)
        {
            Err(next.error(B::FOREIGN[0], B::FOREIGN[1]))?;
        }
        if let Some(board) = board? {
            return Ok(Some(board));
        }
        margin.skip(&line);
        source.consume_through(&line);
    }
    margin.finish(B::FOREIGN)?;
    Ok(None)
}

/// The board that starts at this line, or `None` if the line is to be skipped.
fn start<B: Format>(
    source: &mut Lookahead,
    margin: &Margin,
    line: &Rc<Line>,
) -> Result<Option<Draft>, Halt> {
    if let Some(last) = margin.adjoining(line) {
        check_not_surplus::<B>(line, &last)?;
    }
    if B::EMPTY_FIELD.is_some()
        && let Some(draft) = table(source, margin.above.as_deref(), line)?
    {
        return Ok(Some(draft));
    }
    if line.starts_list(margin.open) {
        // Brackets further out hold a list of boards.
        let has_strings = line.cells().count() > line.words().count();
        let own = (margin.open + line.openers()).min(if has_strings { 1 } else { 2 });
        let mut draft = Draft::new(line, Layout::List, None);
        draft.depth = own as isize - line.openers() as isize;
        return Ok(Some(draft));
    }
    let mut is_followed = |test: fn(&Line, &Line) -> bool| {
        source.after(line).map(|next| next.is_some_and(|next| test(line, &next)))
    };
    let starts_rows = match line.class {
        Class::Edge(_) => is_followed(continues)?,
        Class::Row(_) if line.is_numbered() => {
            is_followed(|line, next| next.class == line.class && next.prefix == line.prefix)?
        }
        Class::Row(_) => true,
        Class::RowOrWhole(cols, _) if is_first_row(source, margin, line, cols)? => true,
        Class::Whole(size) | Class::RowOrWhole(_, size) => return whole::<B>(line, size).map(Some),
        Class::Size(size) if is_size_line::<B>(source, margin, line, size)? => {
            return sized::<B>(source, line, size).map(Some);
        }
        Class::Stray(cause) => Err(line.error(cause, "give each line one row, and nothing else"))?,
        Class::Doubtful(_) => {
            let mut alike = margin.note.iter().filter(|note| note.class == line.class);
            alike.try_for_each(|note| check_cells::<B>(note))?;
            false
        }
        _ => false,
    };
    Ok(starts_rows.then(|| Draft::new(line, Layout::Lines, None)))
}

fn finish<B: Format>(
    source: &mut Lookahead,
    margin: &mut Margin,
    mut draft: Draft,
) -> Result<B, Halt> {
    draft.gather::<B>(source)?;
    let board = draft.board::<B>();
    let summary =
        board.as_ref().map_or(Summary { size: draft.size, least_answer: 0 }, B::text_summary);
    let Draft { layout, spacing, .. } = draft;
    let last = Ending {
        line: draft.line.number,
        summary,
        layout,
        spacing,
        is_sized: draft.stated.is_some(),
    };
    // A size one row short spoils the board as well, but the surplus row is the better clue.
    if let Some(next) = source.glance(&draft.line, spacing)? {
        check_not_surplus::<B>(&next, &last)?;
    }
    let board = board?;
    source.consume_through(&draft.line);
    margin.pass(1, last);
    Ok(board)
}

/// A size, and then every cell on the same line.
fn whole<B: Format>(line: &Rc<Line>, size: Extent) -> Result<Draft, Halt> {
    check_size::<B>(line, size)?;
    let start = line.words().nth(B::SIZE_NUMBERS).map_or(0, |word| word.column);
    let mut draft = Draft::new(line, Layout::Flat, Some(size));
    draft.skip = line.cells().take_while(|cell| cell.column < start).count();
    let count = line.cells().count() - draft.skip;
    if count != size.cells() {
        let cause = format!("a board of this size has {} cells, not {count}", size.cells());
        Err(line.error_at(line.end(), cause, "a board on one line is its size and every cell"))?;
    }
    Ok(draft)
}

/// A size line, and then the rows, or every cell on the next line.
fn sized<B: Format>(source: &mut Lookahead, head: &Line, size: Extent) -> Result<Draft, Halt> {
    check_size::<B>(head, size)?;
    let first = source.after(head)?.ok_or_else(|| cut_short(head, 0, size))?;
    let width = first.cells().count();
    let layout = if width == size.cells() && width > 1 { Layout::Flat } else { Layout::Lines };
    let mut draft = Draft::new(&first, layout, Some(size));
    draft.skip = first.hidden_prefix(head, size.cols);
    if width == size.rows && width != size.cols + draft.skip {
        let mut swapped = Draft::new(&first, layout, Some(Extent { rows: size.cols, cols: width }));
        match swapped.gather::<B>(source) {
            Err(Halt::Wait) => Err(Halt::Wait)?,
            Ok(()) => Err(head.error("rows and columns look swapped", "give the rows first"))?,
            Err(Halt::Refuse(_)) => {}
        }
    }
    Ok(draft)
}

/// Whether what reads as a size is one, and no heading, count or answer.
fn is_size_line<B: Format>(
    source: &mut Lookahead,
    margin: &Margin,
    line: &Line,
    size: Extent,
) -> Result<bool, Halt> {
    let has_remark = line.words().count() > B::SIZE_NUMBERS;
    let may_answer = B::may_be_answer(size, margin.last.map(|last| last.summary));
    let may_count = line.lone_number().is_some() && margin.awaits_count();
    if !(may_answer || may_count || has_remark || !line.prefix.is_empty()) {
        return Ok(true);
    }
    let Some(next) = source.after(line)? else { return Ok(false) };
    Ok(match next.class {
        _ if heads::<B>(line, size, &next) => true,
        _ if line.prefix != next.prefix => false,
        Class::Size(_) | Class::Title if size.cols == 1 && !has_remark => {
            is_only_cell::<B>(source, margin, &next)?
        }
        Class::Row(_) | Class::Edge(_) => {
            let is_answer =
                may_answer && (has_remark || margin.last.is_some_and(|it| !it.is_sized));
            !(is_answer || size.cols == 1 || next.is_numbered() || next.starts_list(0))
        }
        Class::Note | Class::Doubtful(_) if next.resembles_row(size.cols) => {
            source.after(&next)?.is_some_and(|row| row.resembles_row(size.cols))
        }
        _ => false,
    })
}

/// Whether the line under a size has as many cells as a row, or as the board.
fn heads<B: Format>(line: &Line, size: Extent, next: &Line) -> bool {
    let cells = next.cells().count() - next.hidden_prefix(line, size.cols);
    matches!(next.class, Class::Row(_) | Class::Edge(_) | Class::RowOrWhole(..) | Class::Whole(_))
        && B::check_text_size(size).is_ok()
        && [size.cols, size.cells()].contains(&cells)
}

/// Whether a number under a lone 1 is the cell of a 1×1 board, rather than a size itself.
fn is_only_cell<B: Format>(
    source: &mut Lookahead,
    margin: &Margin,
    second: &Line,
) -> Result<bool, Halt> {
    let size = match second.class {
        Class::Size(size) if B::check_text_size(size).is_ok() => size,
        _ => return Ok(true),
    };
    let Some(third) = source.deciding(second)? else { return Ok(true) };
    if size.cols == 1 && margin.last.is_none() && third.lone_number().is_some() {
        // `1 1 8` is a count and a board, and `1 1 1 8` is two boards.
        return Ok(source
            .deciding(&third)?
            .is_some_and(|line| line.words().all(|it| it.is_integer())));
    }
    Ok(!heads::<B>(second, size, &third))
}

/// Whether a line such as `2 4 0 8 2` is the first of five rows, rather than a whole board.
fn is_first_row(
    source: &mut Lookahead,
    margin: &Margin,
    line: &Rc<Line>,
    cols: usize,
) -> Result<bool, Halt> {
    let continues = margin.adjoining(line).is_some_and(|last| last.layout == Layout::Flat);
    let mut next = if continues { None } else { source.deciding(line)? };
    let spacing = next.as_ref().map_or(1, |next| next.number - line.number);
    let mut alike = 1;
    while let Some(row) = next.take_if(|next| next.class == line.class && alike <= cols + 1) {
        alike += 1;
        next = source.within(&row, spacing)?;
    }
    if next.is_some_and(|next| next.class == Class::Row(cols)) {
        return Ok(true);
    }
    // With a row missing, spare or damaged, it would still be rows. And `1 8` may number an answer.
    let mut beside = margin.above.clone().into_iter().chain(source.glance(line, 1)?);
    if alike > 1 && alike.abs_diff(cols) <= 1
        || beside.any(|other| other.class != line.class && other.resembles_row(cols))
        || cols == 2 && margin.last.is_some_and(|last| last.layout != Layout::Flat)
    {
        let cause = format!("this reads both as a whole board and as a row of {cols} cells");
        Err(line.error(cause, "put each size on a line of its own"))?;
    }
    Ok(false)
}

fn check_cells<B: Format>(line: &Line) -> Result<(), ReadError> {
    line.cells().try_for_each(|cell| code::<B>(line, cell).map(drop))
}

/// Refuses a line directly under a board, if it is one more row.
fn check_not_surplus<B: Format>(line: &Line, last: &Ending) -> Result<(), ReadError> {
    let cols = last.summary.size.cols;
    let is_row = match line.class {
        _ if last.layout == Layout::List || line.openers() > 1 || line.starts_list(0) => false,
        Class::Row(_) => cols == 2 || !line.is_numbered(),
        Class::Edge(cells) => cells == cols,
        Class::RowOrWhole(cells, _) => cells == cols && last.layout != Layout::Flat,
        Class::Note | Class::Doubtful(_) if cols > 2 && line.resembles_row(cols) => {
            return check_cells::<B>(line);
        }
        _ => false,
    };
    let limit = if last.is_sized { "the size line says" } else { "columns" };
    let mend = "remove the row or correct the size; if it starts a board, give that a size line";
    if is_row { Err(line.error(format!("there are more rows than {limit}"), mend)) } else { Ok(()) }
}
