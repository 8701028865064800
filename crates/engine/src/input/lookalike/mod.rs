//! Finds boards among the lines that are skipped as notes.
//!
//! A board in unknown symbols, or wrapped in code or markup, has no line that the grammar takes for
//! a row. If it were skipped, its answer would be lost, and those after it would seem to belong to
//! the wrong boards. So it is recognised by its shape alone, whichever puzzle is being read, and
//! refused. No rule here knows a kind of wrapping: what the lines have in common is ignored.

mod borders;
mod squares;

use super::{Line, ReadError};
use std::rc::Rc;

/// What the lines since the last board may be the start of.
#[derive(Default)]
pub struct Lookalikes {
    borders: borders::Borders,
    squares: squares::Squares,
}

impl Lookalikes {
    /// Takes the next skipped line.
    pub fn check(&mut self, line: &Rc<Line>) -> Result<(), ReadError> {
        if line.text().chars().all(super::is_separator) {
            return Ok(());
        }
        self.borders.check(line).and_then(|()| self.squares.check(line))
    }
}

fn refusal(first: &Line, last: &Line, what: &str, mend: &'static str) -> ReadError {
    let cause = match last.number - first.number {
        0 => format!("this looks like {what}"),
        _ => format!("lines {} to {} look like {what}", first.number, last.number),
    };
    // An error names the encoding only at a line that shows it.
    let blamed = if first.is_decoded() && !last.is_decoded() { last } else { first };
    blamed.error(cause, mend)
}

/// Consecutive lines of one width.
#[derive(Default)]
struct Streak {
    first: Rc<Line>,
    width: usize,
    rows: usize,
}

impl Streak {
    /// Returns how many lines it has now. A width of 0 ends it.
    fn extend(&mut self, line: &Rc<Line>, width: usize) -> usize {
        if width != self.width {
            *self = Self { first: Rc::clone(line), width, rows: 0 };
        }
        self.rows += usize::from(width > 0);
        self.rows
    }
}
