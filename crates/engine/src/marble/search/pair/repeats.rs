//! Counting each state once, though it may end more than one node.

use crate::marble::search::numbers::Numbers;
use crate::search::Budget;
use crate::search::Context;
use crate::search::visited_set::{Candidates, Marking, VisitedSet};

/// When counting, the few states that the search may meet more than once.
pub struct Repeats {
    /// The number of each cell with a [reason](super::End::twice), from 1; else 0.
    number: Vec<u32>,
    pub numbered: u64,
    /// States with both marbles on such cells.
    pub on_numbered: Numbers,
    others: VisitedSet,
}

/// States that a thread has met and not yet looked up in [`Repeats`].
pub struct Doubtful {
    pub on_numbered: Candidates,
    pub others: Candidates,
}

impl Repeats {
    /// `numbered` is one more than the largest of `number`.
    pub fn new(number: Vec<u32>, numbered: u64, context: &Context) -> Result<Self, Budget> {
        let on_numbered = Numbers::below(numbered * numbered, context)?;
        Ok(Self { number, numbered, on_numbered, others: context.visited(1, 0)? })
    }

    pub fn note(&self, (red, blue): (u32, u32), doubtful: &mut Doubtful) -> Result<(), Budget> {
        match [red, blue].map(|cell| u64::from(self.number[cell as usize])) {
            [0, _] | [_, 0] => doubtful.others.extend(&[u64::from(red) << 32 | u64::from(blue)]),
            [red, blue] => doubtful.on_numbered.extend(&[red * self.numbered + blue]),
        }
    }

    /// Looks the states up, and returns how many were met for the first time.
    pub fn settle(&self, doubtful: &mut Doubtful, shared: bool) -> Result<u64, Budget> {
        let marking = |_| Marking::unowned(shared);
        self.on_numbered.keep_new(&mut doubtful.on_numbered, |number| number, marking)?;
        self.others.keep_new(&mut doubtful.others)?;
        let states = doubtful.on_numbered.keys.len() + doubtful.others.keys.len();
        doubtful.on_numbered.keys.clear();
        doubtful.others.keys.clear();
        Ok(states as u64)
    }
}
