//! Solves boards up to 10×10 with one marble of each colour, in vector lanes and fixed arrays.
//!
//! | Module | Job |
//! | --- | --- |
//! | `stops` | Where a lone marble stops: a table of 64 bytes for each tilt |
//! | `sequences` | The vector kernel, which plays every move sequence in a lane of its own |
//! | `batch` | Solves many boards with that kernel |
//! | `queue` | The visited set, and a breadth-first search that goes on from the kernel's last level |
//!
//! After a tilt only the two tilts of the other axis are tried. Repeating it moves nothing, and
//! reversing it ends where the opposite tilt would have ended a move sooner.

mod batch;
mod queue;
mod sequences;
mod stops;
#[cfg(test)]
mod tests;

use crate::marble::Board;
use crate::search::Context;
use crate::{Kernel, Solution};
pub use batch::BOARDS;
use batch::{LaneSearch, MOST_TILTS};
use fearless_simd::{Level, dispatch};
use queue::StateQueue;
use std::cell::RefCell;
use stops::SIDE;

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// What one thread reuses for every board.
#[derive(Default)]
struct Scratch {
    queue: Option<Box<StateQueue>>,
    batch: Option<Box<LaneSearch>>,
    solutions: Vec<Solution>,
}

/// How to solve.
#[derive(Clone, Copy)]
pub struct Settings {
    pub depth: u64,
    pub memo: bool,
    pub moves: bool,
}

impl Settings {
    /// `None` with the scalar kernel, or if the search would need the queue and has no visited set.
    #[inline]
    pub fn of(context: &Context) -> Option<Self> {
        let (techniques, moves) = (&context.options().techniques, context.options().moves);
        let (depth, memo) = (context.depth_limit(), techniques.memo);
        let can_end = memo || context.options().depth.limit() <= MOST_TILTS;
        (can_end && techniques.kernel != Kernel::Scalar).then_some(Self { depth, memo, moves })
    }

    /// The first trees look nothing up.
    pub fn reads_memo(self) -> bool {
        self.depth > sequences::HEIGHT.into()
    }
}

/// A row is read as a word whose low byte is its first cell, so the bytes must be in that order.
#[inline]
pub fn fits(board: &Board) -> bool {
    board.is_pair() && board.rows().max(board.cols()) <= SIDE + 2 && cfg!(target_endian = "little")
}

/// Appends the solutions of up to [`BOARDS`] boards that [fit](fits).
pub fn solve(boards: &[&Board], settings: Settings, solutions: &mut Vec<Solution>) {
    SCRATCH.with_borrow_mut(|scratch| scratch.solve(Level::new(), boards, settings, solutions));
}

pub fn solve_one(board: &Board, settings: Settings) -> Solution {
    SCRATCH.with_borrow_mut(|scratch| scratch.solve_one(board, settings))
}

impl Scratch {
    fn solve(
        &mut self,
        level: Level,
        boards: &[&Board],
        settings: Settings,
        solutions: &mut Vec<Solution>,
    ) {
        let queue = self.queue.get_or_insert_with(StateQueue::new);
        let batch = self.batch.get_or_insert_with(LaneSearch::new);
        dispatch!(level, simd => batch.solve(simd, boards, settings, queue, solutions));
    }

    fn solve_one(&mut self, board: &Board, settings: Settings) -> Solution {
        let mut solutions = std::mem::take(&mut self.solutions);
        self.solve(Level::new(), &[board], settings, &mut solutions);
        self.solutions = solutions;
        self.solutions.pop().expect("each board has a solution")
    }
}
