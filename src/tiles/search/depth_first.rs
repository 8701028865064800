//! Depth-first branch and bound, on one thread at first and on all once the search proves long.
//!
//! The positions still to search wait on a stack of our own, so no depth overflows the thread's.
//! Its bottom holds the largest subtrees. While threads lack work, a thread gives those away:
//!
//! ```text
//!   stack:  [ depth 1 | depth 1 | depth 2 | depth 3 | depth 3 ]
//!              └─► another thread                        └─► this thread
//! ```

use super::expand::{Expander, Node};
use super::grid::Grid;
use super::lineage::Lineage;
use super::score::Score;
use super::table::{self, Table};
use super::{bound, kernel};
use crate::search::store::{Hasher, Sharded};
use crate::search::trace::{self, Fork, Label};
use crate::search::{Context, Lead};
use crate::tiles::Board;
use crate::tiles::board::tile_of;
use crate::{Budget, Direction, Stats};
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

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
    leads: Option<&'a Mutex<Vec<Lead>>>,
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

/// What the threads of one search share.
struct Team {
    best: AtomicU8,
    tasks: AtomicUsize,
    threads: usize,
    table: Sharded<Table>,
    stats: Mutex<Stats>,
    stopped: OnceLock<Budget>,
}

/// One thread's share of a search.
struct Worker {
    expander: Expander,
    stack: Vec<Node>,
    /// The moves to the latest node. Every node on the stack is the child of one on this way.
    trail: Vec<Direction>,
    table: Table,
    hasher: Hasher,
    key: Vec<u64>,
}

impl<'a> DepthFirst<'a> {
    /// For the largest tile within `depth` moves.
    pub fn largest(context: &'a Context, board: &'a Board, depth: u64) -> Self {
        Self { context, board, depth, floor: board.top_code(), goal: u8::MAX, leads: None }
    }

    /// For a tile of this code within `depth` moves.
    pub fn reaching(context: &'a Context, board: &'a Board, depth: u64, code: u8) -> Self {
        Self {
            context,
            board,
            depth,
            floor: board.top_code().max(code - 1),
            goal: code,
            leads: None,
        }
    }

    /// As `largest`, but only a code above `floor` counts.
    #[cfg(feature = "cli")]
    pub fn above(context: &'a Context, board: &'a Board, depth: u64, floor: u8) -> Self {
        Self { floor: board.top_code().max(floor), ..Self::largest(context, board, depth) }
    }

    /// It adds a lead each time that its best tile rises.
    pub fn leaving(self, leads: &'a Mutex<Vec<Lead>>) -> Self {
        Self { leads: Some(leads), ..self }
    }

    pub fn run(mut self, stats: &mut Stats) -> Reached {
        let root = Grid::from_codes(self.board.size(), self.board.codes());
        if self.context.options().prune {
            self.goal = self.goal.min(bound::ceiling(&root));
        }
        if self.depth == 0 || self.floor == 0 || self.floor >= self.goal {
            return Reached { best: self.floor, ended: Ok(()) };
        }
        if (DEEP..u64::MAX).contains(&self.depth) && self.context.options().memo {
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
        while ended.is_ok() && self.unfinished(&worker) && worker.expander.score.stats.nodes < nodes
        {
            ended = self.expand_until_check(&mut worker, None, EXPANSIONS_BETWEEN_CHECKS);
        }
        *stats += worker.expander.score.stats;
        Closure {
            best: worker.expander.score.best,
            moves: worker.expander.best_after,
            complete: ended.is_ok() && !self.unfinished(&worker),
        }
    }

    fn start_alone(&self, root: Grid, stats: &mut Stats) -> Reached {
        let node_cost = ((root.height * root.width) as u64).max(LEAST_NODE_COST);
        let mut worker = self.new_worker(Node::root(root), self.floor);
        let mut ended = Ok(());
        while ended.is_ok() && self.unfinished(&worker) {
            let long = worker.expander.score.stats.nodes * node_cost >= WORTH_SHARING;
            if let Some(pool) = self.context.helpers(long) {
                return self.finish_together(pool, worker, stats);
            }
            ended = self.expand_until_check(&mut worker, None, EXPANSIONS_BETWEEN_CHECKS);
        }
        *stats += worker.expander.score.stats;
        self.outcome(worker.expander.score.best, ended)
    }

    fn finish_together(
        &self,
        pool: &rayon::ThreadPool,
        mut worker: Worker,
        stats: &mut Stats,
    ) -> Reached {
        // The shared table may need the memory.
        worker.table = self.new_table(1);
        let threads = pool.current_num_threads();
        let parts = table::shared_parts(threads, self.table_size());
        let team = Team {
            best: AtomicU8::new(worker.expander.score.best),
            tasks: AtomicUsize::new(1),
            threads,
            table: Sharded::new(parts, || self.new_table(parts)),
            stats: Mutex::default(),
            stopped: OnceLock::new(),
        };
        trace::fork(|fork| {
            pool.scope(|scope| {
                fork.task(Label::Subtree(0), || self.run_task(scope, fork, &team, worker))
            });
        });
        *stats += team.stats.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.outcome(team.best.into_inner(), team.stopped.into_inner().map_or(Ok(()), Err))
    }

    fn run_task<'s>(
        &'s self,
        scope: &rayon::Scope<'s>,
        fork: &'s Fork,
        team: &'s Team,
        mut worker: Worker,
    ) {
        let mut lineage = Lineage::new();
        worker.expander.shares_search = true;
        while self.unfinished(&worker) && team.stopped.get().is_none() {
            // One task more than there are threads, so that none falls asleep between two.
            while worker.stack.len() > 1 && team.tasks.load(Relaxed) <= team.threads {
                let node = worker.stack.remove(0);
                let trail = worker.trail[..node.used as usize - 1].to_vec();
                team.tasks.fetch_add(1, Relaxed);
                let made = lineage.give_away_oldest();
                scope.spawn(move |scope| {
                    fork.task_after(made, Label::Subtree(node.used), || {
                        let worker = self.new_worker(node, team.best.load(Relaxed));
                        self.run_task(scope, fork, team, Worker { trail, ..worker });
                    });
                });
            }
            let expansions = lineage.next_expansions(&worker.stack, EXPANSIONS_BETWEEN_CHECKS);
            let ended = self.expand_until_check(&mut worker, Some(&team.table), expansions);
            if worker.expander.score.best > team.best.load(Relaxed) {
                team.best.fetch_max(worker.expander.score.best, Relaxed);
            }
            worker.expander.score.best = team.best.load(Relaxed);
            if let Err(budget) = ended {
                let _ = team.stopped.set(budget);
            }
        }
        team.tasks.fetch_sub(1, Relaxed);
        *team.stats.lock().unwrap_or_else(PoisonError::into_inner) += worker.expander.score.stats;
    }

    /// Expands a few nodes, and then looks at the clock.
    #[inline]
    fn expand_until_check(
        &self,
        worker: &mut Worker,
        shared: Option<&Sharded<Table>>,
        expansions: usize,
    ) -> Result<(), Budget> {
        let Worker { expander, stack, trail, table, hasher, key } = worker;
        let memo = self.context.options().memo;
        // Tables of the tasks' own would add to the size that was asked for.
        let shares_all = self.table_size().is_some();
        let before = expander.score.stats.nodes;
        for _ in 0..expansions {
            let Some(node) = stack.pop().filter(|_| !expander.score.has_reached_goal()) else {
                break;
            };
            if let Some(earlier) = node.used.checked_sub(1) {
                trail.truncate(earlier as usize);
                trail.push(node.heading.top);
            }
            let best = expander.score.best;
            let searched = expander.search(node, stack, |child, left, stats| {
                if !memo || !table::is_worth_a_probe(child, left) {
                    return Ok(true);
                }
                let key = child.key(key);
                let hash = hasher.hash(key);
                let new =
                    match shared.filter(|_| shares_all || table::is_worth_sharing(child, left)) {
                        Some(shared) => shared.lock(hash).admit(hasher, hash, key, left)?,
                        None => table.admit(hasher, hash, key, left)?,
                    };
                stats.table_probes += 1;
                stats.table_hits += u64::from(!new);
                Ok(new)
            });
            self.note_rise(best, expander.score.best, trail);
            searched?;
        }
        if stack.is_empty() {
            let best = expander.score.best;
            expander.drain();
            self.note_rise(best, expander.score.best, trail);
        }
        self.context.advance(expander.score.stats.nodes - before)
    }

    #[inline]
    fn note_rise(&self, before: u8, best: u8, trail: &[Direction]) {
        if let Some(leads) = self.leads.filter(|_| best > before) {
            let lead = Lead { tile: tile_of(best), moves: trail.into() };
            leads.lock().unwrap_or_else(PoisonError::into_inner).push(lead);
        }
    }

    fn unfinished(&self, worker: &Worker) -> bool {
        !worker.stack.is_empty() && !worker.expander.score.has_reached_goal()
    }

    fn outcome(&self, best: u8, ended: Result<(), Budget>) -> Reached {
        Reached { best, ended: if best >= self.goal { Ok(()) } else { ended } }
    }

    fn new_worker(&self, node: Node, best: u8) -> Worker {
        let options = self.context.options();
        let kernel = kernel::select(options.kernel);
        let score = Score { prune: options.prune, best, goal: self.goal, stats: Stats::default() };
        let expander =
            Expander::new(kernel, self.board.size(), self.depth, score, self.context.lease());
        Worker {
            expander,
            stack: vec![node],
            trail: Vec::new(),
            table: self.new_table(1),
            hasher: self.context.hasher(),
            key: Vec::new(),
        }
    }

    /// No path in memory is as long as a greater depth, so that limits nothing.
    fn is_limited(&self) -> bool {
        self.depth < u32::MAX.into()
    }

    fn table_size(&self) -> Option<usize> {
        self.context.options().table_size.filter(|_| self.is_limited())
    }

    /// One of so many parts of a table.
    fn new_table(&self, parts: usize) -> Table {
        match self.table_size() {
            Some(bytes) => Table::of_size(self.context.spare_lease(), bytes / parts),
            None if self.is_limited() => Table::new(self.context.spare_lease(), true),
            None => Table::new(self.context.lease(), false),
        }
    }
}
