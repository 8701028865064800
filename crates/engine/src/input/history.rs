//! What the reader has passed: boards, and between them notes, answers and the count at the top.

use super::lookalike::Lookalikes;
use super::rows::Layout;
use super::tidy::{CLOSERS, OPENERS};
use super::{Extent, Format, Line, LineClass, ReadError};
use std::rc::Rc;

/// How a board ended.
#[derive(Clone, Copy)]
pub struct BoardEnd {
    pub line: u64,
    pub cols: usize,
    pub least_answer: u64,
    pub layout: Layout,
    pub spacing: u64,
    pub sized: bool,
}

#[derive(Default)]
pub struct History {
    pub last: Option<BoardEnd>,
    /// The line directly above, and the latest that is not blank, if no board has come since.
    pub above: Option<Rc<Line>>,
    pub note: Option<Rc<Line>>,
    /// The brackets that have opened since the last word.
    pub open: usize,
    boards: u64,
    /// The count of boards at the top, with its line.
    count: Option<(u64, Rc<Line>)>,
    /// Numbers stood alone between boards, so a 1 at the top may have numbered a case.
    numbered: bool,
    skipped: usize,
    first_skipped: Vec<String>,
    lookalikes: Option<Lookalikes>,
}

impl History {
    #[inline]
    pub fn pass(&mut self, boards: usize, last: BoardEnd) {
        self.last = Some(last);
        self.boards += boards as u64;
        (self.above, self.note, self.open, self.lookalikes) = (None, None, 0, None);
    }

    #[inline]
    pub fn pass_clean<B: Format>(&mut self, boards: &[B], Extent { cols, .. }: Extent, line: u64) {
        let least_answer = boards.last().map_or(0, B::least_answer);
        let layout = Layout::Lines;
        self.pass(
            boards.len(),
            BoardEnd { line, cols, least_answer, layout, spacing: 1, sized: true },
        );
    }

    /// The last board's ending, if this line follows it as closely as its own rows did.
    pub fn adjoining(&self, line: &Line) -> Option<BoardEnd> {
        self.last.filter(|last| self.note.is_none() && line.number - last.line <= last.spacing)
    }

    pub fn awaits_count(&self) -> bool {
        self.boards == 0 && self.count.is_none()
    }

    /// Passes a line that starts no board, unless it completes something that looks like one.
    pub fn skip(&mut self, line: &Rc<Line>) -> Result<(), ReadError> {
        self.lookalikes.get_or_insert_default().check(line)?;
        if line.class != LineClass::Blank || line.plain.contains(CLOSERS) {
            self.open = 0;
        }
        let brackets = line.plain[line.end()..].rsplit(CLOSERS).next().unwrap_or("");
        self.open += brackets.matches(OPENERS).count();
        self.above = Some(Rc::clone(line));
        if line.class == LineClass::Blank {
            return Ok(());
        }
        if let Some(number) = line.lone_number().filter(|_| line.class != LineClass::Title) {
            if self.awaits_count() && line.prefix.is_empty() {
                self.count = Some((number, Rc::clone(line)));
            }
            self.numbered |= self.boards > 0;
        }
        self.note = Some(Rc::clone(line));
        self.skipped += 1;
        if self.first_skipped.len() < 3 {
            let start: String = line.text().chars().take(24).collect();
            let more = if start.len() < line.text().len() { "…" } else { "" };
            self.first_skipped.push(format!("line {} \"{start}{more}\"", line.number));
        }
        Ok(())
    }

    /// Checks the whole, at the end of the input.
    pub fn finish(&self) -> Result<(), ReadError> {
        let no_board = "there is no board in the input";
        match (self.boards, &self.count) {
            (0, None) => Err(ReadError::new(1, no_board, "give a size line and then the rows")),
            (0, Some((_, line))) => Err(line.error(no_board, "put the rows under the size line")),
            (found, Some((count, line))) if *count != found && !(*count == 1 && self.numbered) => {
                let cause = format!("this reads as a count of boards, but they number {found}");
                Err(line.error(format!("{cause}, not {count}"), "correct it, or remove the line"))
            }
            _ => Ok(()),
        }
    }

    pub fn skipped(&self) -> Option<String> {
        let mut list = self.first_skipped.join(", ");
        if self.skipped > self.first_skipped.len() {
            list += &format!(" and {} more", self.skipped - self.first_skipped.len());
        }
        (self.skipped > 0).then(|| format!("skipped what is no part of a board: {list}"))
    }
}
