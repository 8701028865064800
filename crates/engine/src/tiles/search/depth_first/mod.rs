//! Depth-first branch and bound, on one thread at first and on all once the search proves long.
//!
//! The positions still to search wait on a stack of our own, so no depth overflows the thread's.
//! `parallel` shares them among threads.

mod parallel;
mod span;

use super::bound::Incumbent;
use super::expand::{Node, NodeExpander};
use super::grid::Grid;
use super::transposition_table::{SharedTable, Tables};
use super::{bound, kernel};
use crate::search::{Context, PathHint};
use crate::tiles::Board;
use crate::tiles::board::tile_of;
use crate::{Budget, Direction, Split, Stats};
use std::sync::{Mutex, PoisonError};

/// Expansions between two looks at the clock and at the other threads.
const EXPANSIONS_BETWEEN_CHECKS: usize = 16;
/// Cells played, at a least cost for a node, after which a search is worth sharing.
const WORTH_SHARING: u64 = 1 << 21;
const LEAST_NODE_COST: u64 = 400;
/// A depth past this may exceed the length of every path without a repeat.
const DEEP: u64 = 24;
/// The nodes in which to find out.
const CLOSURE_NODES: u64 = 1 << 21;

/// A search for the largest code above `floor`. It ends early on reaching `goal`.
#[derive(Clone, Copy)]
pub struct DepthFirst<'a> {
    context: &'a Context<'a>,
    board: &'a Board,
    depth: u64,
    floor: u8,
    goal: u8,
    hints: Option<&'a Mutex<Vec<PathHint>>>,
}

/// The best code found, and the budget that ran out if it is not proved the best.
pub struct Reached {
    pub best: u8,
    pub ended: Result<(), Budget>,
}

/// What a search with no limit on its depth found.
struct Closure {
    best: u8,
    /// The moves that made `best`.
    moves: u64,
    complete: bool,
}

/// One thread's share of a search.
struct SearchTask {
    expander: NodeExpander,
    stack: Vec<Node>,
    /// The moves to the latest node. Every node on the stack is the child of one on this way.
    trail: Vec<Direction>,
    tables: Tables,
}

impl<'a> DepthFirst<'a> {
    /// For the largest tile within `depth` moves.
    pub fn largest(context: &'a Context, board: &'a Board, depth: u64) -> Self {
        Self { context, board, depth, floor: board.top_code(), goal: u8::MAX, hints: None }
    }

    /// For a tile of this code within `depth` moves.
    pub fn reaching(context: &'a Context, board: &'a Board, depth: u64, code: u8) -> Self {
        Self {
            context,
            board,
            depth,
            floor: board.top_code().max(code - 1),
            goal: code,
            hints: None,
        }
    }

    /// As `largest`, but only a code above `floor` counts.
    pub fn above(context: &'a Context, board: &'a Board, depth: u64, floor: u8) -> Self {
        Self { floor: board.top_code().max(floor), ..Self::largest(context, board, depth) }
    }

    /// It adds a hint each time that its best tile rises.
    pub fn leaving(self, hints: &'a Mutex<Vec<PathHint>>) -> Self {
        Self { hints: Some(hints), ..self }
    }

    pub fn run(mut self, stats: &mut Stats) -> Reached {
        let root = Grid::from_codes(self.board.size(), self.board.codes());
        if self.context.options().techniques.prune {
            self.goal = self.goal.min(bound::ceiling(self.board));
        }
        if self.depth == 0 || self.floor == 0 || self.floor >= self.goal {
            return Reached { best: self.floor, ended: Ok(()) };
        }
        if (DEEP..u64::MAX).contains(&self.depth) && self.context.options().techniques.memo {
            // Depth first, a position is searched anew each time that a shorter path reaches it.
            // With no limit each is searched once, and what that cannot make, no depth can.
            let closure = Self { depth: u64::MAX, ..self }.explore_closure(&root, stats);
            self.floor = if closure.moves <= self.depth { closure.best } else { self.floor };
            self.goal = if closure.complete { closure.best } else { self.goal };
        }
        self.start_alone(root, stats)
    }

    /// Searches on this thread for about [`CLOSURE_NODES`], or fewer on a larger board.
    fn explore_closure(&self, root: &Grid, stats: &mut Stats) -> Closure {
        let mut worker = self.new_worker(Node::root(root.clone()), self.floor);
        let mut ended = Ok(());
        let nodes = CLOSURE_NODES * 16 / (root.height * root.width).max(16) as u64;
        while ended.is_ok()
            && self.unfinished(&worker)
            && worker.expander.incumbent.stats.nodes < nodes
        {
            ended = self.expand_until_check(&mut worker, None, EXPANSIONS_BETWEEN_CHECKS);
        }
        *stats += worker.expander.incumbent.stats;
        Closure {
            best: worker.expander.incumbent.best,
            moves: worker.expander.best_after,
            complete: ended.is_ok() && !self.unfinished(&worker),
        }
    }

    fn start_alone(&self, root: Grid, stats: &mut Stats) -> Reached {
        let node_cost = ((root.height * root.width) as u64).max(LEAST_NODE_COST);
        let mut worker = self.new_worker(Node::root(root), self.floor);
        let mut ended = Ok(());
        while ended.is_ok() && self.unfinished(&worker) {
            let long = worker.expander.incumbent.stats.nodes * node_cost >= WORTH_SHARING;
            if let Some(pool) =
                self.context.helpers(long || self.context.options().split == Split::Root)
            {
                return self.finish_together(pool, worker, stats);
            }
            ended = self.expand_until_check(&mut worker, None, EXPANSIONS_BETWEEN_CHECKS);
        }
        *stats += worker.expander.incumbent.stats;
        self.outcome(worker.expander.incumbent.best, ended)
    }

    /// Expands a few nodes, and then looks at the clock.
    #[inline]
    fn expand_until_check(
        &self,
        worker: &mut SearchTask,
        shared: Option<&SharedTable>,
        expansions: usize,
    ) -> Result<(), Budget> {
        let SearchTask { expander, stack, trail, tables } = worker;
        let uses_memo = self.context.options().techniques.memo;
        let before = expander.incumbent.stats.nodes;
        for _ in 0..expansions {
            let Some(node) = stack.pop().filter(|_| !expander.incumbent.has_reached_goal()) else {
                break;
            };
            if let Some(earlier) = node.used.checked_sub(1) {
                trail.truncate(earlier as usize);
                trail.push(node.orientation.top);
            }
            let best = expander.incumbent.best;
            let searched = expander.search(node, stack, |child, left, stats| {
                if uses_memo { tables.should_search(child, left, shared, stats) } else { Ok(true) }
            });
            self.note_rise(best, expander.incumbent.best, trail);
            searched?;
        }
        if stack.is_empty() {
            let best = expander.incumbent.best;
            expander.drain();
            self.note_rise(best, expander.incumbent.best, trail);
        }
        self.context.advance(expander.incumbent.stats.nodes - before)
    }

    #[inline]
    fn note_rise(&self, before: u8, best: u8, trail: &[Direction]) {
        if let Some(hints) = self.hints.filter(|_| best > before) {
            let hint = PathHint { tile: tile_of(best), moves: trail.into() };
            hints.lock().unwrap_or_else(PoisonError::into_inner).push(hint);
        }
    }

    fn unfinished(&self, worker: &SearchTask) -> bool {
        !worker.stack.is_empty() && !worker.expander.incumbent.has_reached_goal()
    }

    fn outcome(&self, best: u8, ended: Result<(), Budget>) -> Reached {
        Reached { best, ended: if best >= self.goal { Ok(()) } else { ended } }
    }

    fn new_worker(&self, node: Node, best: u8) -> SearchTask {
        let options = self.context.options();
        let kernel = kernel::select(options.techniques.kernel);
        let incumbent = Incumbent {
            prune: options.techniques.prune,
            best,
            goal: self.goal,
            stats: Stats::default(),
        };
        let expander = NodeExpander::new(
            kernel,
            self.board.size(),
            self.depth,
            incumbent,
            self.context.lease(),
        );
        SearchTask {
            expander,
            stack: vec![node],
            trail: Vec::new(),
            tables: Tables::new(self.context, self.depth),
        }
    }
}
