//! The plain way to share a search: a task for each first move.
//!
//! ```text
//!              start
//!         D    L    R    U       four tasks, and so at most four busy threads
//!         └────┴─┬──┴────┘
//!        the best answer so far
//! ```
//!
//! That is [`Split::Root`]. A marble task stops at the length of the shortest way that another has
//! found. 2048's tasks share the best tile and the transposition table, so its depth-first search
//! starts them itself, through [`spawn_in_order`].
//!
//! The naive engine's tasks share nothing. With `Auto` or `Branches` it splits several moves deep.
//! The fast engines split more finely then: see `tiles/search/depth_first/parallel.rs` for 2048,
//! and `search/levels` for marble.

mod branches;

use super::naive::require_limit;
use super::trace::{self, Label};
use super::{Context, Depth, Engine, Options, SearchError, Solution, Split};
use crate::{Direction, Puzzle};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A naive search of fewer moves is over before a thread wakes.
const WORTH_SHARING: u64 = 7;

/// Runs a task for each of the positions that are `played` moves from the start. They begin in
/// order, as threads come free.
pub fn spawn_in_order<P: Send, T: Send>(
    pool: Option<&rayon::ThreadPool>,
    played: u64,
    positions: Vec<P>,
    search: impl Fn(P) -> T + Sync,
) -> Vec<T> {
    let mut results: Vec<_> = positions.iter().map(|_| None).collect();
    trace::fork(|fork| {
        let run = |(position, result): (P, &mut Option<T>)| {
            *result = Some(fork.task(Label::Subtree(played), || search(position)))
        };
        let tasks = positions.into_iter().zip(&mut results);
        match pool {
            Some(pool) => {
                pool.scope_fifo(|scope| tasks.for_each(|task| scope.spawn_fifo(|_| run(task))))
            }
            None => tasks.for_each(run),
        }
    });
    results.into_iter().flatten().collect()
}

/// How many moves deep the search is fanned out, if it is.
#[inline]
pub fn depth(context: &Context) -> Option<u64> {
    let options = context.options();
    if options.split == Split::Root {
        return Some(1);
    }
    if options.techniques.engine != Engine::Naive {
        return None;
    }
    let pool = context.helpers(options.depth.limit() >= WORTH_SHARING)?;
    // A move about triples the tasks, so this gives each thread some dozens.
    Some(4 + u64::from(pool.current_num_threads().ilog(3)))
}

pub fn solve<B: Puzzle>(
    board: &B,
    context: &Context,
    split_depth: u64,
) -> Result<Solution, SearchError> {
    let is_naive = context.options().techniques.engine == Engine::Naive;
    if is_naive {
        require_limit(context)?;
    } else if B::FANS_OUT_ITSELF {
        return board.solve_in(context, &mut B::Scratch::default());
    }
    let limit = AtomicU64::new(u64::MAX);
    FanOut {
        context,
        pool: context.helpers(true),
        split_depth,
        limit: (!is_naive).then_some(&limit),
    }
    .solve(board, 0)
}

struct FanOut<'a> {
    context: &'a Context<'a>,
    pool: Option<&'a rayon::ThreadPool>,
    /// How many moves deep there are tasks.
    split_depth: u64,
    /// The tasks' shared depth limit, lowered when one finds a solution. `None` for the naive engine.
    limit: Option<&'a AtomicU64>,
}

impl FanOut<'_> {
    /// For a board that is `played` moves from the start.
    fn solve<B: Puzzle>(&self, board: &B, played: u64) -> Result<Solution, SearchError> {
        let options = self.context.options();
        let depth = match options.depth {
            Depth::Moves(moves) => Depth::Moves(moves - played),
            Depth::Unlimited => Depth::Unlimited,
        };
        if played == self.split_depth || depth == Depth::Moves(0) || board.has_ended() {
            return self.solve_alone(board, depth);
        }
        self.context.in_time(|| board.known_at_once())?;
        self.context.credit(4);
        let branches = spawn_in_order(self.pool, played + 1, Direction::ALL.into(), |direction| {
            let child = board.apply(direction).filter(|child| child != board)?;
            Some(self.solve(&child, played + 1))
        });
        branches::best_of(board, branches, options.moves)
    }

    fn solve_alone<B: Puzzle>(&self, board: &B, depth: Depth) -> Result<Solution, SearchError> {
        let useful =
            self.limit.map(|limit| limit.load(Relaxed)).filter(|&moves| moves < depth.limit());
        let depth = useful.map_or(depth, Depth::Moves);
        let options = Options { depth, split: Split::Boards, ..self.context.options().clone() };
        let context = self.context.with_options(&options);
        let context = self.limit.map_or(context, |limit| context.limited_by(limit));
        let solution = board.solve_in(&context, &mut B::Scratch::default())?;
        if let Some((limit, moves)) = self.limit.zip(solution.answer) {
            // A solution of the same length matters only if its moves may come first in the alphabet.
            limit.fetch_min(if options.moves { moves } else { moves.saturating_sub(1) }, Relaxed);
        }
        Ok(solution)
    }
}
