//! Boards up to 10×10 with one marble of each colour, searched in fixed arrays.
//!
//! | Module | Job |
//! | --- | --- |
//! | `stops` | Where a lone marble stops: a table of 64 bytes for each tilt |
//! | `sequences` | The vector kernel, which plays every move sequence in a lane of its own |
//! | `batch` | Solves many boards with that kernel |
//! | `queue` | Breadth-first search with a visited set: counts, long ways and the scalar kernel |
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
use crate::{Census, Kernel, Solution, Stats};
pub use batch::BOARDS;
use batch::{LaneSearch, MOST_TILTS};
use fearless_simd::{Level, dispatch};
use queue::StateQueue;
use std::cell::RefCell;
use stops::{SIDE, Stops};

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
    pub kernel: Kernel,
    pub memo: bool,
    pub moves: bool,
}

impl Settings {
    /// `None` if the search would need the queue, which cannot do without its visited set.
    #[inline]
    pub fn of(context: &Context) -> Option<Self> {
        let (techniques, moves) = (&context.options().techniques, context.options().moves);
        let (depth, kernel, memo) = (context.depth_limit(), techniques.kernel, techniques.memo);
        let needs_queue = kernel == Kernel::Scalar || context.options().depth.limit() > MOST_TILTS;
        (memo || !needs_queue).then_some(Self { depth, kernel, memo, moves })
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

pub fn count(board: &Board, context: &Context) -> Census {
    SCRATCH.with_borrow_mut(|scratch| scratch.count(board, context))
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
        if settings.kernel == Kernel::Scalar {
            solutions
                .extend(boards.iter().map(|board| solve_in_queue(level, board, settings, queue)));
        } else {
            let batch = self.batch.get_or_insert_with(LaneSearch::new);
            dispatch!(level, simd => batch.solve(simd, boards, settings, queue, solutions));
        }
    }

    fn solve_one(&mut self, board: &Board, settings: Settings) -> Solution {
        let mut solutions = std::mem::take(&mut self.solutions);
        self.solve(Level::new(), &[board], settings, &mut solutions);
        self.solutions = solutions;
        self.solutions.pop().expect("each board has a solution")
    }

    fn count(&mut self, board: &Board, context: &Context) -> Census {
        let queue = self.queue.get_or_insert_with(StateQueue::new);
        let (mut stops, mut stats) = (Stops::EMPTY, Stats::default());
        dispatch!(Level::new(), simd => {
            stops.trace(simd, board);
            queue.search_from_start::<false>(&stops, context.options().depth.limit(), &mut stats)
        });
        context.credit(stats.nodes);
        Census { levels: queue.levels(), stats }
    }
}

fn solve_in_queue(
    level: Level,
    board: &Board,
    settings: Settings,
    queue: &mut StateQueue,
) -> Solution {
    let (mut stops, mut stats) = (Stops::EMPTY, Stats::default());
    let win = dispatch!(level, simd => {
        stops.trace(simd, board);
        queue.search_from_start::<true>(&stops, settings.depth, &mut stats)
    });
    let moves = win.filter(|_| settings.moves).map(|win| queue.moves_to(win, &stops).1);
    Solution { answer: win.map(|win| queue.tilts_to(win).into()), moves, stats }
}
