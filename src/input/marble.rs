//! Marble boards in every form.
//!
//! The hard case is `#`: a wall, a comment prefix, a heading or a ruled line.

use super::document::{Document, Ending, Form, cut_short, surplus_row, wrong_length};
use super::error::{ReadError, Stop};
use super::line::{Line, Token};
use super::{Format, clean};
use crate::marble::{Board, Cells};
use std::rc::Rc;

impl Format for Board {
    #[inline]
    fn read_clean(bytes: &[u8]) -> Option<(Self, usize)> {
        clean::marble(bytes)
    }

    #[inline]
    fn ending(&self) -> Ending {
        Ending { form: Form::Sized, cols: self.cols(), spacing: 1, largest: 0 }
    }

    fn read_any(document: &mut Document) -> Result<Option<Self>, Stop> {
        while let Some(line) = document.source.peek(0)? {
            if let Some(error) = document.adjoins(&line).and_then(|board| surplus(&line, &board)) {
                return Err(error.into());
            }
            let board = match size_of(&line) {
                Some(size) => sized(document, &line, size)?,
                None if is_row(&line) => sizeless(document, &line)?,
                None => note(document, &line)?,
            };
            if board.is_some() {
                return Ok(board);
            }
        }
        Ok(None)
    }
}

/// The cells of one row, as symbols, each with its column in the line.
struct Row {
    line: Rc<Line>,
    cells: Vec<(u8, u32)>,
}

fn symbol(byte: u8) -> u8 {
    if byte == b'0' { b'O' } else { byte.to_ascii_uppercase() }
}

fn is_symbol(byte: u8) -> bool {
    b"#.ORB".contains(&symbol(byte))
}

fn cells<'a>(tokens: impl Iterator<Item = Token<'a>>) -> impl Iterator<Item = (u8, u32)> {
    tokens.flat_map(|token| token.text.bytes().map(symbol).zip(token.column as u32..))
}

/// A line's tokens, less a `# ` before a run of cells: spaced cells would all stand alone.
fn row_tokens(line: &Line) -> impl Iterator<Item = Token<'_>> + Clone {
    let mut lengths = line.tokens().map(|token| token.text.len());
    let commented = line.tokens().next().is_some_and(|token| matches!(token.text, "#" | "##"))
        && lengths.nth(1) >= Some(3);
    line.tokens().skip(usize::from(commented))
}

fn symbols(line: &Line) -> impl Iterator<Item = u8> {
    cells(row_tokens(line)).map(|(symbol, _)| symbol)
}

/// Whether a line is a row of a board, perhaps with a slip in it.
pub fn is_row(line: &Line) -> bool {
    let (count, known) =
        (symbols(line).count(), symbols(line).filter(|&symbol| is_symbol(symbol)).count());
    let walled = symbols(line).next() == Some(b'#') && symbols(line).last() == Some(b'#');
    let has_wall = symbols(line).any(|symbol| symbol == b'#');
    let is_heading = !walled && line.uncommented().1 && known < count && line.tokens().count() > 1;
    let is_word = |token: Token| {
        token.text.len() > 1 && !token.text.contains('#') && !token.text.bytes().all(is_symbol)
    };
    let is_banner =
        line.tokens().next().is_some_and(|token| token.text.bytes().all(|byte| byte == b'#'))
            && line.tokens().any(is_word);
    count >= 3
        && has_wall
        && !is_banner
        && !is_heading
        && (known * 4 >= count * 3 || (walled && known + 1 == count))
}

fn is_wall(line: &Line) -> bool {
    symbols(line).all(|symbol| symbol == b'#')
}

/// A row that cannot be a ruled line.
pub fn is_inner_row(line: &Line) -> bool {
    is_row(line) && symbols(line).any(|symbol| b".ORB".contains(&symbol))
}

/// The two numbers that start a line, if nothing but cells or a remark follows them.
fn size_of(line: &Line) -> Option<(usize, usize)> {
    let mut tokens = line.uncommented().0;
    let size = (tokens.next()?.size()?, tokens.next()?.size()?);
    (!line.is_label() && (tokens.next().is_none() || line.has_remark_at(2))).then_some(size)
}

fn surplus(line: &Line, board: &Ending) -> Option<ReadError> {
    let is_own = is_row(line)
        && size_of(line).is_none()
        && (!is_wall(line) || symbols(line).count() == board.cols);
    (is_own && board.form == Form::Sized).then(|| surplus_row(line))
}

/// Whether a line holds part of a board all the same: it starts with an inner row, or has several.
fn hides_rows(line: &Line) -> bool {
    let is_inner = |symbols: &[u8]| {
        let row =
            symbols.iter().rposition(|&it| it == b'#').map_or(&[][..], |last| &symbols[..last]);
        row.first() == Some(&b'#') && row.iter().any(|&it| it != b'#')
    };
    let start: Vec<_> = symbols(line).take_while(|&symbol| is_symbol(symbol)).collect();
    let mut runs = line
        .tokens()
        .map(|token| token.text.as_bytes())
        .filter(|run| run.len() >= 3 && run.iter().copied().all(is_symbol));
    is_inner(&start) || (runs.clone().count() >= 3 && runs.any(is_inner))
}

fn note(document: &mut Document, line: &Rc<Line>) -> Result<Option<Board>, Stop> {
    if hides_rows(line) {
        let cause = "this looks like part of a board, with other text on its line";
        return Err(line.error_at_start(cause, "leave only the cells on a board's lines").into());
    }
    let numbers = line.tokens().all(|token| token.is_integer()).then(|| line.tokens().count());
    if numbers > Some(2) && document.foreign.is_none() {
        document.foreign = Some(tiles_board(line));
    }
    match line.tokens().next().and_then(|token| token.natural()) {
        Some(number) if numbers == Some(1) && !line.is_label() => {
            document.skip_number(line, number)
        }
        _ => document.skip(line),
    }
    Ok(None)
}

fn tiles_board(line: &Line) -> ReadError {
    line.error_at_start("this looks like a 2048 board", "solve it as `2048`, not as marble")
}

fn sized(
    document: &mut Document,
    header: &Rc<Line>,
    (rows, cols): (usize, usize),
) -> Result<Option<Board>, Stop> {
    let (tokens, commented) = header.uncommented();
    let on_one_line = tokens.clone().nth(2).is_some_and(|token| token.text.starts_with('#'));
    let size = Board::check_size(rows, cols);
    // `#1 5` numbers a case and gives its answer.
    if !on_one_line
        && (rows.min(cols) < 3 || commented || header.has_remark_at(2))
        && !document.source.peek(1)?.is_some_and(|next| is_row(&next) && size_of(&next).is_none())
    {
        document.foreign.get_or_insert_with(|| tiles_board(header));
        document.skip(header);
        return Ok(None);
    }
    size.map_err(|error| header.error_at_start(error.cause, error.mend))?;
    if on_one_line {
        let board = unfold(header, tokens.skip(2), rows, cols)?;
        return document.accept(board, Form::OneLine, 1, surplus);
    }

    let (mut found, mut prefix) = (Vec::<Row>::new(), 0);
    while found.len() < rows {
        let last = found.last().map_or(header, |row| &row.line);
        let line = document
            .source
            .peek(found.len() + 1)?
            .ok_or_else(|| cut_short(last, found.len(), rows))?;
        let mut row: Vec<_> = cells(row_tokens(&line)).collect();
        if found.is_empty() && row.len() == rows * cols {
            let board = unfold(&line, row_tokens(&line), rows, cols)?;
            return document.accept(board, Form::OneLine, 2, surplus);
        }
        if found.is_empty() {
            // Under a commented size line, a first row that is one wall too long is commented too.
            prefix = usize::from(commented && row.len() == cols + 1);
        }
        row.drain(..if row.first().is_some_and(|cell| cell.0 == b'#') { prefix } else { 0 });
        if row.len() != cols {
            let swapped =
                found.is_empty() && row.len() == rows && count_rows(document, cols + 1)? == cols;
            return Err(if swapped {
                header.error_at_start(
                    "rows and columns look swapped",
                    "the size line gives the rows first, then the columns",
                )
            } else if !is_row(&line) && size_of(&line).is_some() && !found.is_empty() {
                cut_short(last, found.len(), rows)
            } else {
                wrong_length(&line, row.get(cols).map(|cell| cell.1 as usize), row.len(), cols)
            }
            .into());
        }
        found.push(Row { line, cells: row });
    }
    let board = assemble(&found);
    // A size line one row short leaves the border open; the surplus row is the better clue.
    if board.is_err()
        && !is_wall(&found[rows - 1].line)
        && let Some(next) = document.glance(rows + 1)?.filter(|next| is_row(next))
    {
        return Err(surplus_row(&next).into());
    }
    document.accept(board?, Form::Sized, rows + 1, surplus)
}

/// How many of the lines after a size line are rows, up to `most`.
fn count_rows(document: &mut Document, most: usize) -> Result<usize, Stop> {
    let mut count = 0;
    while count < most && document.glance(count + 1)?.is_some_and(|line| is_row(&line)) {
        count += 1;
    }
    Ok(count)
}

/// A board whose cells are all on one line: in rows, singly or in one run.
fn unfold<'a>(
    line: &Rc<Line>,
    tokens: impl Iterator<Item = Token<'a>> + Clone,
    rows: usize,
    cols: usize,
) -> Result<Board, ReadError> {
    let in_rows = tokens.clone().any(|token| token.text.len() > 1) && tokens.clone().count() > 1;
    if let Some(token) = tokens.clone().find(|token| in_rows && token.text.len() != cols) {
        return Err(wrong_length(line, Some(token.column), token.text.len(), cols));
    }
    let all: Vec<_> = cells(tokens).take(rows * cols + 1).collect();
    if all.len() != rows * cols {
        let cause = format!(
            "the line has too {} cells for a {rows}×{cols} board",
            if all.len() < rows * cols { "few" } else { "many" }
        );
        return Err(line.error(
            line.end_column(),
            cause,
            "give every cell once, or correct the size",
        ));
    }
    assemble(
        &all.chunks(cols)
            .map(|cells| Row { line: Rc::clone(line), cells: cells.to_vec() })
            .collect::<Vec<_>>(),
    )
}

fn sizeless(document: &mut Document, first: &Rc<Line>) -> Result<Option<Board>, Stop> {
    let check = |line: &Line, rows, cols| {
        Board::check_size(rows, cols).map_err(|error| line.error_at_start(error.cause, error.mend))
    };
    let runs = row_tokens(first).filter(|token| token.text.len() >= 3).count();
    if runs >= 3 && !is_wall(first) {
        let cols = row_tokens(first).next().map_or(0, |token| token.text.len());
        check(first, runs, cols)?;
        let board = unfold(first, row_tokens(first), runs, cols)?;
        return document.accept(board, Form::OneLine, 1, surplus);
    }
    // A wall that no other row follows is a ruled line.
    if !is_inner_row(first)
        && !document.source.peek(1)?.is_some_and(|next| {
            is_row(&next)
                && size_of(&next).is_none()
                && (is_inner_row(&next)
                    || next.number == first.number + 1
                        && symbols(&next).count() == symbols(first).count())
        })
    {
        document.skip(first);
        return Ok(None);
    }

    let cols = symbols(first).count();
    check(first, 3, cols)?;
    let mut found: Vec<Row> = Vec::new();
    let mut next = Some(Rc::clone(first));
    while let Some(line) = next.take() {
        let row: Vec<_> = cells(row_tokens(&line)).take(cols + Board::MAX_SIZE).collect();
        let closed = found.len() > 2 && is_wall(&found[found.len() - 1].line);
        if closed
            && (!is_row(&line) || size_of(&line).is_some() || (is_wall(&line) && row.len() != cols))
        {
            break;
        }
        if row.len() != cols {
            return Err(wrong_length(
                &line,
                row.get(cols).map(|cell| cell.1 as usize),
                row.len(),
                cols,
            )
            .into());
        }
        check(&line, (found.len() + 1).max(3), cols)?;
        let may_end = found.len() > 1 && is_wall(&line);
        found.push(Row { line, cells: row });
        next = if may_end {
            document.source.peek_adjacent(found.len())?
        } else {
            document.source.peek(found.len())?
        };
    }
    check(first, found.len(), cols)?;
    let doubled = |&at: &usize| is_wall(&found[at - 1].line) && is_wall(&found[at].line);
    let has =
        |rows: &[Row], symbol| rows.iter().flat_map(|row| &row.cells).any(|cell| cell.0 == symbol);
    if let Some(at) = (1..found.len())
        .filter(doubled)
        .find(|&at| has(&found[..at], b'R') && has(&found[at..], b'R'))
    {
        let cause = "this reads both as the start of a new board and as a wall inside one";
        return Err(found[at]
            .line
            .error_at_start(
                cause,
                "give each board a size line, or put a blank line between boards",
            )
            .into());
    }
    document.accept(assemble(&found)?, Form::Sizeless, found.len(), surplus)
}

/// The board of some rows of equal length.
fn assemble(rows: &[Row]) -> Result<Board, ReadError> {
    let cols = rows[0].cells.len();
    let symbols: Cells = rows.iter().flat_map(|row| &row.cells).map(|cell| cell.0).collect();
    Board::from_symbols(rows.len(), cols, symbols).map_err(|error| match error.cell {
        Some(cell) => rows[cell / cols].line.error(
            rows[cell / cols].cells[cell % cols].1 as usize,
            error.cause,
            error.mend,
        ),
        None => rows[0].line.error_at_start(error.cause, error.mend),
    })
}
