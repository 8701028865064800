use std::fmt;

/// Why some text is no board: where, what is wrong, and what would mend it.
///
/// It prints as `line 4: 12 is no power of two`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    line: u64,
    place: Option<(String, usize)>,
    cause: String,
    mend: &'static str,
}

impl ReadError {
    pub(super) fn new(line: u64, cause: impl Into<String>, mend: &'static str) -> Self {
        Self(Box::new(Details { line, place: None, cause: cause.into(), mend }))
    }

    pub(super) fn within(mut self, text: &str, column: usize) -> Self {
        self.0.place = Some((text.to_owned(), column + 1));
        self
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u64 {
        self.0.line
    }

    /// The text of that line, and the character in it that is to blame, counted from 1.
    pub fn place(&self) -> Option<(&str, usize)> {
        self.0.place.as_ref().map(|(text, column)| (text.as_str(), *column))
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What would mend it.
    pub fn mend(&self) -> &str {
        self.0.mend
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}: {}", self.0.line, self.0.cause)
    }
}

impl std::error::Error for ReadError {}

/// Why a read yields no board.
pub enum Stop {
    /// It needs more input, and may not wait for it.
    Wait,
    Refuse(ReadError),
}

impl From<ReadError> for Stop {
    fn from(error: ReadError) -> Self {
        Self::Refuse(error)
    }
}
