use crate::search::{Context, Lead};
use serde::Serialize;

/// A score with moves that make it, and one that no moves exceed.
#[derive(Serialize)]
pub struct Bracket {
    pub at_least: u64,
    pub moves: String,
    pub at_most: u64,
}

pub trait Bracketed {
    /// What backs up a search that stopped with [`Known::AtLeast`](crate::Known::AtLeast) `found`.
    /// Finding the moves takes a little more searching, in `overtime`.
    fn bracket(&self, _found: u64, _: &[Lead], _overtime: &Context) -> Option<Bracket> {
        None
    }
}
