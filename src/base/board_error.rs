/// Why some cells, or a generator's settings, make no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct BoardError {
    pub(crate) cause: String,
    pub(crate) mend: &'static str,
    /// The offending cell, counted row by row, if one is to blame.
    pub(crate) cell: Option<usize>,
}

impl BoardError {
    pub(crate) fn new(cause: impl Into<String>, mend: &'static str) -> Self {
        Self { cause: cause.into(), mend, cell: None }
    }

    pub(crate) fn at(self, cell: usize) -> Self {
        Self { cell: Some(cell), ..self }
    }
}
