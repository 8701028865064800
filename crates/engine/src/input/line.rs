//! One line, cleaned, and its class.

use super::error::ReadError;
use super::tidy::{self, CLOSERS, OPENERS, QUOTES, is_separator};
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Extent {
    pub rows: usize,
    pub cols: usize,
}

impl Extent {
    pub fn square(side: usize) -> Self {
        Self { rows: side, cols: side }
    }

    pub fn cells(self) -> usize {
        self.rows * self.cols
    }
}

/// What a line is, taken alone. A number is how many cells it has.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum LineClass {
    /// No words: only spaces, separators, a comment prefix or the rule of a table.
    #[default]
    Blank,
    Note,
    /// A number that names a puzzle or a problem.
    Title,
    /// A note that looks like a board of another puzzle.
    Foreign,
    /// A note that starts with cells. Two alike are the rows of a damaged board.
    Doubtful(usize),
    /// Part of a board, and why it starts none.
    Stray(&'static str),
    /// A size, or else a count of boards or an answer.
    Size(Extent),
    /// Cells, perhaps with a slip among them.
    Row(usize),
    /// A row that may as well be a ruled line.
    Edge(usize),
    /// A size and then the cells.
    Whole(Extent),
    RowOrWhole(usize, Extent),
}

#[derive(Default)]
pub struct Line {
    pub number: u64,
    pub class: LineClass,
    /// The comment marks before the text.
    pub prefix: String,
    /// One ASCII byte for each character of `text`, with the prefix and any code blanked.
    pub plain: String,
    /// If it is the row of a table, whether each field has a word.
    pub fields: Vec<bool>,
    /// The line as the user sees it.
    text: String,
    pub is_numeric: bool,
    is_utf8: bool,
    /// The memory of all the reader's lines that are alive.
    tally: Option<Rc<Cell<usize>>>,
}

impl Drop for Line {
    fn drop(&mut self) {
        self.tally.iter().for_each(|tally| tally.set(tally.get() - self.memory()));
    }
}

/// A run of characters between separators, or one cell of it.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub column: usize,
}

impl Token<'_> {
    pub fn is_integer(&self) -> bool {
        natural(self.text.strip_prefix('-').unwrap_or(self.text)).is_some()
    }

    fn end(&self) -> usize {
        self.column + self.text.len()
    }
}

/// The value of digits, or the largest number if that overflows. pandas writes 4 as `4.0`.
pub fn natural(text: &str) -> Option<u64> {
    let text = text.strip_suffix(".0").unwrap_or(text);
    let is_digits = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    is_digits.then(|| text.parse().unwrap_or(u64::MAX))
}

impl Line {
    /// A line that has yet to be classed.
    pub fn new(number: u64, bytes: &[u8], is_comment: fn(&str) -> bool, is_numeric: bool) -> Self {
        let text = tidy::visible(bytes);
        let mut plain: String = text.chars().map(tidy::to_ascii).collect();
        let prefix = tidy::blank_comment(&mut plain, is_comment);
        tidy::blank_code(&mut plain);
        let fields = tidy::fields(&plain);
        let (class, is_utf8) = (LineClass::Blank, str::from_utf8(bytes).is_ok());
        Self { number, class, prefix, plain, fields, text, is_numeric, is_utf8, tally: None }
    }

    /// Adds its memory to the tally, for as long as it lives.
    pub(super) fn counted_in(mut self, tally: &Rc<Cell<usize>>) -> Self {
        tally.set(tally.get() + self.memory());
        self.tally = Some(Rc::clone(tally));
        self
    }

    fn memory(&self) -> usize {
        // The allocator's headers, and its entries in the reader's lists.
        const OVERHEAD: usize = 160;
        let contents = self.text.len() + self.plain.capacity() + self.prefix.len();
        size_of::<Self>() + OVERHEAD + contents + self.fields.len()
    }

    pub fn words(&self) -> impl Iterator<Item = Token<'_>> + Clone {
        let column = |text: &str| text.as_ptr().addr() - self.plain.as_ptr().addr();
        let words = self.plain.split(is_separator).filter(|text| !text.is_empty());
        words.map(move |text| Token { text, column: column(text) })
    }

    pub fn cells(&self) -> impl Iterator<Item = Token<'_>> {
        self.words().flat_map(move |word| {
            let length = if self.is_numeric { word.text.len() } else { 1 };
            let columns = (word.column..word.end()).step_by(length);
            columns.map(move |column| Token { text: &self.plain[column..][..length], column })
        })
    }

    /// The column after the last word.
    pub fn end(&self) -> usize {
        self.plain.trim_end_matches(is_separator).len()
    }

    /// The word of that index, if it is a number.
    pub fn size_at(&self, index: usize) -> Option<usize> {
        Some(usize::try_from(natural(self.words().nth(index)?.text)?).unwrap_or(usize::MAX))
    }

    pub fn is_all_numbers(&self) -> bool {
        self.words().all(|word| word.is_integer())
    }

    pub fn lone_number(&self) -> Option<u64> {
        natural(self.plain.trim_matches(is_separator)).filter(|_| !self.is_label())
    }

    /// Whether it has so many words, and then nothing or a remark, as in `3 // size`.
    pub fn ends_after(&self, words: usize) -> bool {
        self.words().nth(words).is_none_or(|word| word.text.starts_with(['/', '<', '#']))
    }

    /// `(1)`, `2)` and `[3]` number an example, or the answer after them.
    pub fn is_label(&self) -> bool {
        let is_closed =
            |word: Token| word.is_integer() && self.plain[word.end()..].starts_with([')', ']']);
        self.words().next().is_some_and(is_closed) && self.words().nth(2).is_none()
    }

    /// Whether it may number a case and give its answer, as `#2 16` does.
    pub fn is_numbered(&self) -> bool {
        self.prefix.contains('#') && self.words().count() == 2
    }

    /// Whether it may be one more row of the board whose top edge is `first`.
    pub fn continues(&self, first: &Self) -> bool {
        matches!(self.class, LineClass::Row(_)) || self.class == first.class
    }

    /// Whether it would be a row of so many numbers, but for one word.
    pub fn resembles_row(&self, cols: usize) -> bool {
        let numbers = self.words().filter(Token::is_integer).count();
        cols > 1 && self.words().count() == cols && numbers + 1 >= cols
    }

    /// Whether it has an empty field among its words, or is not indented as `first` is.
    pub fn has_hole(&self, first: &Self) -> bool {
        let margin = first.fields.iter().take_while(|&&filled| !filled).count();
        let filled = self.fields.iter().skip(margin).take_while(|&&filled| filled).count();
        !self.fields.is_empty() && filled != self.words().count()
    }

    /// How many of a row's cells are the prefix of its size line, where that looks like a cell.
    pub fn hidden_prefix(&self, head: &Self, cols: usize) -> usize {
        let hidden = head.prefix.strip_prefix(&self.prefix).unwrap_or("");
        let is_longer = self.cells().count().checked_sub(hidden.len()) == Some(cols);
        if is_longer && self.plain.trim_start().starts_with(hidden) { hidden.len() } else { 0 }
    }

    /// The separators from that column on.
    fn gap_at(&self, column: usize) -> &str {
        self.plain[column..].split(|mark| !is_separator(mark)).next().unwrap_or("")
    }

    /// The brackets that open before the first word.
    pub fn openers(&self) -> usize {
        self.gap_at(0).matches(OPENERS).count()
    }

    /// The brackets that it opens, less those that it closes.
    pub fn left_open(&self) -> isize {
        self.plain.matches(OPENERS).count() as isize - self.plain.matches(CLOSERS).count() as isize
    }

    /// Whether a row of a list ends with this cell: at a closing bracket, or where a word or a
    /// string of several cells ends.
    pub fn ends_row(&self, cell: Token) -> bool {
        let before = &self.plain[..cell.column];
        let before = &before[before.trim_end_matches(is_separator).len()..];
        let after = self.gap_at(cell.end());
        let is_last = !after.is_empty() || cell.end() == self.plain.len();
        let ends_run = before.is_empty() && cell.column > 0 && is_last;
        ends_run || after.contains(CLOSERS) || after.contains(QUOTES) && !before.contains(QUOTES)
    }

    /// Whether rows and lines part ways here: it has several rows, or a row that goes on.
    /// `open` brackets stand directly above it.
    pub fn starts_list(&self, open: usize) -> bool {
        let depth = open + self.openers();
        let goes_on = || depth > 1 && !self.cells().any(|cell| self.ends_row(cell));
        let has_rows = || self.cells().skip_while(|&cell| !self.ends_row(cell)).nth(1).is_some();
        match self.class {
            LineClass::Edge(_) if depth == 0 => false,
            LineClass::Edge(_) | LineClass::Row(_) | LineClass::RowOrWhole(..) => {
                goes_on() || has_rows()
            }
            _ => goes_on() && self.cells().count() == 1,
        }
    }

    /// Whether it shows no sign of an encoding that was not read.
    pub(super) fn is_decoded(&self) -> bool {
        self.is_utf8 && !self.text.contains(tidy::NUL)
    }

    pub fn text(&self) -> &str {
        self.text.trim()
    }

    /// A word as it was written.
    pub fn quote(&self, word: Token) -> String {
        self.text.chars().skip(word.column).take(word.text.len().min(24)).collect()
    }

    pub fn error_at(&self, at: usize, cause: impl Into<String>, mend: &'static str) -> ReadError {
        const AS_UTF8: &str = "save the file as UTF-8";
        let (mut at, mut cause, mut mend) = (at, cause.into(), mend);
        let is_escaped =
            |after: &str| after.starts_with(|it: char| it.is_ascii_digit() || it == '#');
        // Whatever else seems wrong with such a line, these are the likely causes.
        if let Some(nul) = self.text.chars().position(|mark| mark == tidy::NUL) {
            cause = "the line has a NUL byte: its encoding may be UTF-16 without a byte-order mark, or the file is damaged".into();
            (at, mend) = (nul, AS_UTF8);
        } else if !self.is_utf8 {
            cause += "; the likely cause is the line's encoding, which is not UTF-8";
            mend = AS_UTF8;
        } else if self.text.split("\\n").skip(1).any(is_escaped) {
            cause += ", with \\n written in place of line breaks";
            mend = "replace each \\n by a real line break, as printf does";
        }
        let mut error = ReadError::new(self.number, cause, mend);
        error.place = Some(Box::new((self.text.replace('\t', " "), at + 1)));
        error
    }

    pub fn error(&self, cause: impl Into<String>, mend: &'static str) -> ReadError {
        self.error_at(self.gap_at(0).len(), cause, mend)
    }
}
