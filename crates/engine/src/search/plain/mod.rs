//! The plain design: whole boards, moves played cell by cell, a hash table of the positions met so
//! far, and the first moves fanned out over a rayon pool. It shares nothing with the fast searches.
//!
//! | Setting | The one thing that it changes |
//! | --- | --- |
//! | memo | Whether there is a [`Table`] |
//! | split | Which tasks there are: one, one for each first move, or many |
//! | threads | How many of those tasks run at once |
//!
//! 2048 is searched [`depth_first`], and marble and every count [`breadth_first`]. The naive engine,
//! which the tests hold all others to, is the depth-first search with no table.

pub mod breadth_first;
pub mod depth_first;
mod table;
#[cfg(test)]
mod tests;

use super::{Context, Lease, Stats};
use crate::{Budget, Direction, Puzzle};
use smallvec::SmallVec;
use table::{Table, Visit};

/// The moves from the start to a position.
type Way = SmallVec<[Direction; 16]>;

/// About how many bytes a board takes in a collection that may be doubling its room.
fn footprint<B: Puzzle>(board: &B) -> usize {
    let (rows, cols) = board.dimensions();
    rows * cols + 4 * (size_of::<B>() + size_of::<Way>())
}

/// One thread's part of a search.
struct Task<'a, B> {
    context: &'a Context<'a>,
    table: Option<&'a Table<B>>,
    /// Of two ways of one length in different tasks, the one in the task with the lower number is
    /// first in alphabetical order.
    number: u64,
    stats: Stats,
    /// The nodes since the last look at the clock, and how many there may be.
    unchecked: u64,
    stride: u64,
    lease: Lease,
}

impl<'a, B: Puzzle> Task<'a, B> {
    fn new(context: &'a Context, table: Option<&'a Table<B>>, number: u64, board: &B) -> Self {
        let (stats, stride) = (Stats::default(), (1 << 18) / footprint(board) as u64 + 1);
        Self { context, table, number, stats, unchecked: 0, stride, lease: context.lease() }
    }

    /// The board after a move, unless the move loses or changes nothing.
    fn play(&mut self, board: &B, direction: Direction) -> Result<Option<B>, Budget> {
        self.stats.nodes += 1;
        self.unchecked += 1;
        if self.unchecked == self.stride {
            self.context.advance(std::mem::take(&mut self.unchecked))?;
        }
        Ok(board.apply(direction).filter(|next| next != board))
    }

    /// Looks up a board that so many moves have reached. With no table, every board is new.
    fn visit(&mut self, board: &B, moves: usize) -> Result<Visit, Budget> {
        let Some(table) = self.table else { return Ok(Visit::New) };
        let visit = table.visit(board, moves, self.number)?;
        self.stats.table_probes += 1;
        self.stats.table_hits += u64::from(visit == Visit::Repeat);
        Ok(visit)
    }
}

impl<B> Drop for Task<'_, B> {
    fn drop(&mut self) {
        self.context.credit(self.unchecked);
    }
}
