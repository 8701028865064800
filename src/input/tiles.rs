//! 2048 boards in every form.
//!
//! The hard case is a number alone on a line: a size, a count of cases, an answer, or the tile of
//! a 1×1 board. What follows it decides, and an answer must also suit the board before it.

use super::document::{Document, Ending, Form, cut_short, surplus_row, wrong_length};
use super::error::{ReadError, Stop};
use super::line::{Line, Token};
use super::{Format, clean};
use crate::tiles::{Board, code_of};
use std::rc::Rc;

const CELL_MEND: &str = "a cell is 0 or a power of two, and a row holds nothing else";

impl Format for Board {
    #[inline]
    fn read_clean(bytes: &[u8]) -> Option<(Self, usize)> {
        clean::tiles(bytes)
    }

    #[inline]
    fn ending(&self) -> Ending {
        Ending { form: Form::Sized, cols: self.size(), spacing: 1, largest: self.largest() }
    }

    fn read_any(document: &mut Document) -> Result<Option<Self>, Stop> {
        while let Some(line) = document.source.peek(0)? {
            let board = match integers(&line) {
                None if is_remarked_size(document, &line)? => sized(document, &line)?,
                None => note(document, &line)?,
                Some(1) => lone_number(document, &line)?,
                Some(width) => unsized_numbers(document, &line, width)?,
            };
            if board.is_some() {
                return Ok(board);
            }
        }
        Ok(None)
    }
}

fn tokens(line: &Line) -> impl Iterator<Item = Token<'_>> + Clone {
    line.uncommented().0
}

/// How many numbers a line has, if it has nothing else.
fn integers(line: &Line) -> Option<usize> {
    let all = tokens(line).all(|token| token.is_integer()) && !line.is_label();
    Some(tokens(line).count()).filter(|&count| all && count > 0)
}

fn first_number(line: &Line) -> Option<u64> {
    tokens(line).next()?.natural()
}

/// The comment marks before a line's text.
fn marks(line: &Line) -> (&str, bool) {
    (&line.prefix, line.uncommented().1)
}

/// Whether a line is a size and then all the cells.
fn is_whole_board(line: &Line) -> bool {
    let cells =
        first_number(line).and_then(|size| size.checked_mul(size)).filter(|&cells| cells > 0);
    // `#1 32` numbers a case and gives its answer.
    let numbering = cells == Some(1) && line.uncommented().1;
    !numbering && integers(line).is_some_and(|count| Some(count as u64 - 1) == cells)
}

fn surplus(line: &Line, board: &Ending) -> Option<ReadError> {
    let width = integers(line).filter(|&width| width > 1 && line.nested_side().is_none())?;
    let new_board = is_whole_board(line) && (board.form == Form::OneLine || width != board.cols);
    let numbering = width == 2 && line.uncommented().1 && board.cols != 2;
    (!new_board && !numbering).then(|| match board.form {
        Form::Sizeless => {
            line.error_at_start("there are more rows than columns", "give each board a size line")
        }
        _ => surplus_row(line),
    })
}

/// No answer is below the largest tile or above the sum. Past the size limit, it is no size.
fn may_answer(document: &Document, number: u64) -> bool {
    document.last.is_some_and(|board| {
        let most = board.largest * (board.cols * board.cols) as u64;
        number > Board::MAX_SIZE as u64
            || (code_of(number).is_ok() && (board.largest..=most).contains(&number))
    })
}

/// Whether a line such as `3 // size` stands above a row.
fn is_remarked_size(document: &mut Document, line: &Line) -> Result<bool, Stop> {
    let is_size =
        |size| (2..=Board::MAX_SIZE as u64).contains(&size) && !may_answer(document, size);
    Ok(first_number(line).is_some_and(is_size)
        && line.has_remark_at(1)
        && document
            .source
            .peek(1)?
            .is_some_and(|next| integers(&next) > Some(1) && !is_whole_board(&next)))
}

/// How many tokens at a line's start are tiles or stand for empty cells, with whatever is stuck to
/// them. A dash and one number only start an item of a list.
fn leading_cells(line: &Line) -> usize {
    let is_cell = |token: &Token| {
        let digits = token.text.split(|it: char| !it.is_ascii_digit()).next().unwrap_or("");
        digits.parse().is_ok_and(|tile| code_of(tile).is_ok())
            || [".", "-", "_", "O", "o", "X", "x"].contains(&token.text)
    };
    let cells = tokens(line).take_while(is_cell).count();
    if cells == 2 && line.text().starts_with('-') { 0 } else { cells }
}

/// Skips a line that is not all numbers, unless it is a board's with a slip in it.
fn note(document: &mut Document, line: &Rc<Line>) -> Result<Option<Board>, Stop> {
    let is_tile = |token: &Token| token.natural().is_some_and(|tile| code_of(tile).is_ok());
    let (count, tiles) = (tokens(line).count(), tokens(line).filter(is_tile).count());
    let is_next_row = document
        .adjoins(line)
        .is_some_and(|board| board.cols == count && count > 2 && tiles == count - 1);
    if is_next_row || (tiles >= 3 && tiles * 3 > count * 2) {
        let slip = tokens(line).position(|token| !token.is_integer());
        codes(line, slip.unwrap_or(0), &mut Vec::new())?;
    }
    let continues = |above: &&Rc<Line>| {
        above.number > document.last_line && leading_cells(above) == leading_cells(line)
    };
    if let Some(above) = document.last_skipped.as_ref().filter(continues)
        && leading_cells(line) > 1
    {
        codes(above, 0, &mut Vec::new())?;
        codes(line, 0, &mut Vec::new())?;
    }
    if document.foreign.is_none() && super::marble::is_inner_row(line) {
        document.foreign = Some(marble_board(line));
    }
    document.skip(line);
    Ok(None)
}

fn marble_board(line: &Line) -> ReadError {
    line.error_at_start("this looks like a marble board", "solve it as `marble`, not as 2048")
}

fn lone_number(document: &mut Document, line: &Rc<Line>) -> Result<Option<Board>, Stop> {
    let Some(number) = first_number(line) else {
        return Err(line
            .error_at_start(
                format!("{} is no size", line.text()),
                "a 2048 board has from 1 to 256 rows",
            )
            .into());
    };
    let last = document.last;
    let may_answer = may_answer(document, number);
    let may_skip = may_answer || document.may_announce(number);
    let next = document.source.peek(1)?;
    let is_heading =
        marks(line) != ("", false) && next.as_ref().is_none_or(|next| marks(next) != marks(line));
    let is_size = match next.as_ref().and_then(|next| Some((next, integers(next)?))) {
        Some((_, 1)) if is_heading => false,
        Some((next, 1)) if number == 1 => !may_skip || is_one_by_one(document, next)?,
        Some((_, 1)) => !may_skip,
        Some((_, width)) if [number, number.saturating_mul(number)].contains(&(width as u64)) => {
            true
        }
        Some((next, _)) if is_whole_board(next) => !may_skip && !is_heading,
        Some((next, width)) => {
            let before_sizeless =
                last.is_some_and(|board| board.form == Form::Sizeless) && may_answer;
            let counts_sizeless = last.is_none() && number == 1 && may_skip && width > 1;
            !(is_heading
                || before_sizeless
                || counts_sizeless
                || next.uncommented().1 != line.uncommented().1 && may_skip)
        }
        None => !is_heading && (!may_skip || has_damaged_rows(document, number)?),
    };
    if is_size {
        return sized(document, line);
    }
    if is_heading {
        document.skip(line)
    } else {
        document.skip_number(line, number)
    }
    Ok(None)
}

/// Whether a 1 above a lone number is the size of a 1×1 board, rather than a count or an answer.
fn is_one_by_one(document: &mut Document, second: &Line) -> Result<bool, Stop> {
    let size = first_number(second).unwrap_or(0);
    if !(1..=Board::MAX_SIZE as u64).contains(&size) {
        return Ok(true);
    }
    let third = document.await_line(2)?;
    Ok(match third.as_deref().and_then(integers) {
        Some(1) if size == 1 && document.last.is_none() => {
            document.await_line(3)?.is_some_and(|line| integers(&line).is_some())
        }
        Some(width) if width > 1 => ![size, size.saturating_mul(size)].contains(&(width as u64)),
        _ => true,
    })
}

/// Whether what follows a number that could be skipped has the shape of its rows all the same.
fn has_damaged_rows(document: &mut Document, size: u64) -> Result<bool, Stop> {
    for index in 1..=size.min(2) {
        let fits = |line: Rc<Line>| {
            let numeric = tokens(&line).filter(Token::is_integer).count() as u64;
            size > 1 && tokens(&line).count() as u64 >= size && numeric * 2 >= size
        };
        if !document.source.peek(index as usize)?.is_some_and(fits) {
            return Ok(false);
        }
    }
    Ok(size > 0)
}

fn checked_size(line: &Line) -> Result<usize, ReadError> {
    let size = tokens(line).next().and_then(|token| token.size()).unwrap_or(0);
    Board::check_size(size)
        .map(|()| size)
        .map_err(|error| line.error_at_start(error.cause, error.mend))
}

fn sized(document: &mut Document, header: &Rc<Line>) -> Result<Option<Board>, Stop> {
    let size = checked_size(header)?;
    match document.source.peek(1)? {
        Some(cells) if size > 1 && integers(&cells) == Some(size * size) => {
            on_one_line(document, &cells, size, 0, 2)
        }
        _ => rows(document, header, size, Form::Sized),
    }
}

fn on_one_line(
    document: &mut Document,
    line: &Line,
    size: usize,
    skip: usize,
    lines: usize,
) -> Result<Option<Board>, Stop> {
    let mut cells = Vec::new();
    codes(line, skip, &mut cells)?;
    let form = if lines == 1 { Form::OneLine } else { Form::Sized };
    document.accept(Board::from_codes(size, cells.into()), form, lines, surplus)
}

fn rows(
    document: &mut Document,
    first: &Rc<Line>,
    size: usize,
    form: Form,
) -> Result<Option<Board>, Stop> {
    let header_lines = usize::from(form == Form::Sized);
    let (mut cells, mut last) = (Vec::new(), Rc::clone(first));
    for row in 0..size {
        let next = document.source.peek(header_lines + row)?;
        last = next.ok_or_else(|| cut_short(&last, row, size))?;
        if super::marble::is_row(&last) {
            return Err(marble_board(&last).into());
        }
        if form == Form::Sizeless && last.has_empty_field() {
            let mend = "write 0 for an empty cell, or give a size line";
            return Err(last.error_at_start("the row has an empty field", mend).into());
        }
        codes(&last, 0, &mut cells)?;
        if cells.len() != (row + 1) * size {
            let column = tokens(&last).nth(size).map(|token| token.column);
            return Err(wrong_length(&last, column, cells.len() - row * size, size).into());
        }
    }
    document.accept(Board::from_codes(size, cells.into()), form, header_lines + size, surplus)
}

/// Several numbers with no size line above them: a board on one line, or a first row.
fn unsized_numbers(
    document: &mut Document,
    line: &Rc<Line>,
    width: usize,
) -> Result<Option<Board>, Stop> {
    if let Some(error) = document.adjoins(line).and_then(|board| surplus(line, &board)) {
        return Err(error.into());
    }
    if let Some(size) = line.nested_side().filter(|&size| size <= Board::MAX_SIZE) {
        return on_one_line(document, line, size, 0, 1);
    }
    if width == 2 && is_whole_board(line) {
        // `1 4` is a whole board, unless the line beside it is the other row of a 2×2 board.
        let beside = |other: &Rc<Line>| {
            other.number.abs_diff(line.number) == 1
                && tokens(other).count() == 2
                && tokens(other).any(|token| token.is_integer())
        };
        for other in [document.last_skipped.clone(), document.glance(1)?]
            .into_iter()
            .flatten()
            .filter(beside)
        {
            codes(&other, 0, &mut Vec::new())?;
        }
    }
    if is_whole_board(line) && !starts_rows(document, line, width)? {
        let after_rows = document.last.is_some_and(|board| board.form != Form::OneLine);
        let tile = tokens(line).nth(1).and_then(|token| token.natural()).unwrap_or(0);
        if width == 2 && after_rows && may_answer(document, tile) {
            let cause = "this reads both as a numbered answer and as a 1×1 board";
            return Err(line
                .error_at_start(cause, "remove it, or put the size on a line of its own")
                .into());
        }
        return on_one_line(document, line, checked_size(line)?, 1, 1);
    }
    if width == 2
        && line.uncommented().1
        && document
            .source
            .peek(1)?
            .is_none_or(|next| integers(&next) != Some(2) || marks(&next) != marks(line))
    {
        document.skip(line);
        return Ok(None);
    }
    if width > Board::MAX_SIZE
        || (width > 2 && first_number(line).is_some_and(|size| code_of(size).is_err()))
            && document.source.peek(1)?.is_none_or(|next| integers(&next) != Some(width))
    {
        let size = checked_size(line)?;
        let cause = format!("a board of size {size} has {} cells, not {}", size * size, width - 1);
        return Err(line
            .error(line.end_column(), cause, "a board on one line is its size and then every cell")
            .into());
    }
    if width == 2
        && let Some(next) = document.source.peek(1)?.filter(|next| super::marble::is_row(next))
    {
        return Err(marble_board(&next).into());
    }
    rows(document, line, width, Form::Sizeless)
}

/// Whether a line that reads as a whole board, such as `2 4 0 8 2`, is the first of five rows.
fn starts_rows(document: &mut Document, line: &Line, width: usize) -> Result<bool, Stop> {
    let size_is_tile = first_number(line).is_some_and(u64::is_power_of_two);
    let continues = document.adjoins(line).is_some_and(|board| board.form == Form::OneLine);
    if width > Board::MAX_SIZE || !size_is_tile || continues {
        return Ok(false);
    }
    let mut run = 1;
    while run <= width {
        match document.await_line(run)?.filter(|next| integers(next) == Some(width)) {
            Some(next) if is_whole_board(&next) => run += 1,
            Some(_) => return Ok(true),
            None => break,
        }
    }
    if run == width {
        let cause = format!(
            "this reads both as {width} boards on a line each and as one {width}×{width} board"
        );
        return Err(line.error_at_start(cause, "put each size on a line of its own").into());
    }
    Ok(false)
}

/// Appends the codes of a line's cells, after the first `skip` tokens.
fn codes(line: &Line, skip: usize, cells: &mut Vec<u8>) -> Result<(), ReadError> {
    for token in tokens(line).skip(skip) {
        let refuse =
            |what| line.error(token.column, format!("{} is {what}", line.quote(token)), CELL_MEND);
        let tile = token.natural().ok_or_else(|| refuse("no tile"))?;
        if tile > Board::MAX_TILE {
            return Err(refuse("past the tile limit of 2^40"));
        }
        cells.push(code_of(tile).map_err(|_| refuse("no power of two"))?);
    }
    Ok(())
}
