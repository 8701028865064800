/// Why some text is no board: where, what is wrong, and what would mend it.
///
/// It prints as `line 4: 12 is no power of two`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ReadError {
    line: u64,
    pub(super) place: Option<Box<(String, usize)>>,
    cause: String,
    mend: &'static str,
}

impl ReadError {
    pub(super) fn new(line: u64, cause: impl Into<String>, mend: &'static str) -> Self {
        Self { line, place: None, cause: cause.into(), mend }
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The text of that line, and the character in it that is to blame, counted from 1.
    pub fn place(&self) -> Option<(&str, usize)> {
        self.place.as_deref().map(|(text, column)| (text.as_str(), *column))
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What would mend it.
    pub fn mend(&self) -> &str {
        self.mend
    }
}

/// Why a read yields no board.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("it needs more input, and may not wait for it")]
    Wait,
    #[error(transparent)]
    Refuse(#[from] ReadError),
}
