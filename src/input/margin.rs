//! What the reader has passed: boards, and between them notes, answers and the count at the top.

use super::draft::Layout;
use super::error::ReadError;
use super::format::Summary;
use super::line::{Class, Line};
use super::tidy::{CLOSERS, OPENERS};
use std::rc::Rc;

/// How a board ended.
#[derive(Clone, Copy)]
pub struct Ending {
    pub line: u64,
    pub summary: Summary,
    pub layout: Layout,
    pub spacing: u64,
    pub is_sized: bool,
}

#[derive(Default)]
pub struct Margin {
    pub last: Option<Ending>,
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
    foreign: Option<Rc<Line>>,
    skipped: usize,
    first_skipped: Vec<String>,
}

impl Margin {
    #[inline]
    pub fn pass(&mut self, boards: u64, last: Ending) {
        self.last = Some(last);
        self.boards += boards;
        self.above = None;
        self.note = None;
        self.open = 0;
    }

    #[inline]
    pub fn pass_clean(&mut self, boards: u64, line: u64, summary: Summary) {
        self.pass(
            boards,
            Ending { line, summary, layout: Layout::Lines, spacing: 1, is_sized: true },
        );
    }

    /// The last board's ending, if this line follows it as closely as its own rows did.
    pub fn adjoining(&self, line: &Line) -> Option<Ending> {
        self.last.filter(|last| self.note.is_none() && line.number - last.line <= last.spacing)
    }

    pub fn awaits_count(&self) -> bool {
        self.boards == 0 && self.count.is_none()
    }

    pub fn skip(&mut self, line: &Rc<Line>) {
        if line.class != Class::Blank || line.plain.contains(CLOSERS) {
            self.open = 0;
        }
        let brackets = line.plain[line.end()..].rsplit(CLOSERS).next().unwrap_or("");
        self.open += brackets.matches(OPENERS).count();
        self.above = Some(Rc::clone(line));
        if line.class == Class::Blank {
            return;
        }
        if let Some(number) = line.lone_number().filter(|_| line.class != Class::Title) {
            if self.awaits_count() && line.prefix.is_empty() {
                self.count = Some((number, Rc::clone(line)));
            }
            self.numbered |= self.boards > 0;
        }
        if line.class == Class::Foreign {
            self.foreign.get_or_insert_with(|| Rc::clone(line));
        }
        self.note = Some(Rc::clone(line));
        self.skipped += 1;
        if self.first_skipped.len() < 3 {
            let start: String = line.text().chars().take(24).collect();
            let more = if start.len() < line.text().len() { "…" } else { "" };
            self.first_skipped.push(format!("line {} \"{start}{more}\"", line.number));
        }
    }

    /// Checks the whole, at the end of the input.
    pub fn finish(&self, [foreign, mend]: [&'static str; 2]) -> Result<(), ReadError> {
        let no_board = "there is no board in the input";
        Err(match (self.boards, &self.foreign, &self.count) {
            (0, Some(line), _) => line.error(foreign, mend),
            (0, _, None) => ReadError::new(1, no_board, "give a size line and then the rows"),
            (0, _, Some((_, line))) => line.error(no_board, "put the rows under the size line"),
            (boards, _, Some((count, line)))
                if *count != boards && !(*count == 1 && self.numbered) =>
            {
                let cause = format!(
                    "this reads as a count of boards, but they number {boards}, not {count}"
                );
                line.error(cause, "correct the count, or remove the line")
            }
            _ => return Ok(()),
        })
    }

    pub fn skipped(&self) -> Option<String> {
        let mut list = self.first_skipped.join(", ");
        if self.skipped > self.first_skipped.len() {
            list += &format!(" and {} more", self.skipped - self.first_skipped.len());
        }
        (self.skipped > 0).then(|| format!("skipped what is no part of a board: {list}"))
    }
}
