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
//! starts them itself, through [`in_order`].
//!
//! The naive engine's tasks share nothing. Under the other splits they fan out again, a few moves
//! deep, and idle threads steal those tasks.

use super::naive::require_limit;
use super::trace::{self, Label};
use super::{
    Context, Depth, Engine, Known, Options, PathHint, SearchError, Solution, Split, Stats,
};
use crate::{Direction, Puzzle};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A naive search of fewer moves is over before a thread wakes.
const WORTH_SHARING: u64 = 7;

/// Runs a task for each of the positions that are `played` moves from the start. They begin in
/// order, as threads come free.
pub fn in_order<P: Send, T: Send>(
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

pub fn solve<B: Puzzle>(board: &B, context: &Context, moves: u64) -> Result<Solution, SearchError> {
    let is_naive = context.options().techniques.engine == Engine::Naive;
    if is_naive {
        require_limit(context)?;
    } else if matches!(board.known_at_once(), Known::AtLeast(_)) {
        return board.solve_in(context, &mut B::Scratch::default());
    }
    let limit = AtomicU64::new(u64::MAX);
    FanOut { context, pool: context.helpers(true), moves, limit: (!is_naive).then_some(&limit) }
        .solve(board, 0)
}

struct FanOut<'a> {
    context: &'a Context<'a>,
    pool: Option<&'a rayon::ThreadPool>,
    moves: u64,
    /// The most moves that a task may still make to any use, if the tasks share that.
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
        if played == self.moves || depth == Depth::Moves(0) || board.has_ended() {
            return self.solve_alone(board, depth);
        }
        self.context.in_time(|| board.known_at_once())?;
        self.context.credit(4);
        let branches = in_order(self.pool, played + 1, Direction::ALL.into(), |way| {
            let child = board.apply(way).filter(|child| child != board)?;
            Some(self.solve(&child, played + 1))
        });
        best_of(board, branches, options.moves)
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
            // A way of the same length matters only if it may come first in the alphabet.
            limit.fetch_min(moves.saturating_sub((!options.moves).into()), Relaxed);
        }
        Ok(solution)
    }
}

/// What became of the branch of each move, in the order of [`Direction::ALL`].
type Branches = Vec<Option<Result<Solution, SearchError>>>;

/// The best of staying and of the branches.
fn best_of<B: Puzzle>(
    board: &B,
    branches: Branches,
    wants_moves: bool,
) -> Result<Solution, SearchError> {
    let mut answer = board.answer_unmoved();
    let mut moves = (wants_moves && answer.is_some()).then(Vec::new);
    let mut stats = Stats { nodes: 4, ..Stats::default() };
    let mut ran_out = None;
    let rank = |answer, moves: &Option<Vec<_>>| (B::rank(answer), moves.as_ref().map(Vec::len));
    for (way, branch) in Direction::ALL.into_iter().zip(&branches) {
        match branch {
            None => {}
            Some(Ok(found)) => {
                stats += found.stats;
                let its_answer = B::one_move_earlier(found.answer);
                let its_moves = found.moves.as_ref().map(|rest| after(way, rest));
                // The directions are in alphabetical order, so a tie stays with the earlier.
                if rank(its_answer, &its_moves) < rank(answer, &moves) {
                    answer = its_answer;
                    moves = its_moves;
                }
            }
            Some(Err(SearchError::Unfinished { budget, stats: spent, .. })) => {
                stats += *spent;
                ran_out = ran_out.or(Some(*budget));
            }
            Some(Err(error)) => return Err(error.clone()),
        }
    }
    let Some(budget) = ran_out else { return Ok(Solution { answer, moves, stats }) };
    let known = proved(board.known_at_once(), answer, &branches);
    Err(budget.ran_out(known, stats).with_hints(hints(&branches)))
}

fn after(way: Direction, rest: &[Direction]) -> Vec<Direction> {
    [&[way], rest].concat()
}

/// What the stopped branches prove together with `answer`, the best of the others.
fn proved(at_once: Known, answer: Option<u64>, branches: &Branches) -> Known {
    let stopped = branches.iter().filter_map(|branch| match branch {
        Some(Err(SearchError::Unfinished {
            known: Known::AtLeast(it) | Known::NoWayWithin(it),
            ..
        })) => Some(*it),
        _ => None,
    });
    match at_once {
        Known::AtLeast(tile) => Known::AtLeast(stopped.chain(answer).fold(tile, u64::max)),
        _ => {
            let too_few = stopped.map(|moves| moves + 1).chain(answer.map(|moves| moves - 1));
            too_few.min().map_or(at_once, Known::NoWayWithin)
        }
    }
}

fn hints(branches: &Branches) -> Vec<PathHint> {
    let mut all = Vec::new();
    for (way, branch) in Direction::ALL.into_iter().zip(branches) {
        let hint = |tile, rest: &[Direction]| PathHint { tile, moves: after(way, rest) };
        match branch {
            Some(Ok(Solution { answer: Some(tile), moves, .. })) => {
                all.push(hint(*tile, moves.as_deref().unwrap_or_default()));
            }
            Some(Err(SearchError::Unfinished { hints, .. })) => {
                all.extend(hints.iter().map(|it| hint(it.tile, &it.moves)));
            }
            _ => {}
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Budget;

    #[test]
    fn stopped_branches_prove_the_best_tile_of_any_and_the_fewest_tilts_of_all() {
        let stopped = |known| Some(Err(Budget::Time.ran_out(known, Stats::default())));
        let tiles = vec![None, stopped(Known::AtLeast(64)), stopped(Known::AtLeast(16))];
        assert_eq!(proved(Known::AtLeast(8), Some(32), &tiles), Known::AtLeast(64));
        assert_eq!(proved(Known::AtLeast(8), Some(128), &tiles), Known::AtLeast(128));
        let tilts = vec![stopped(Known::NoWayWithin(9)), None, stopped(Known::NoWayWithin(4))];
        assert_eq!(proved(Known::NoWayWithin(0), None, &tilts), Known::NoWayWithin(5));
        assert_eq!(proved(Known::NoWayWithin(0), Some(3), &tilts), Known::NoWayWithin(2));
    }
}
