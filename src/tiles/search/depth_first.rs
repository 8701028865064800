//! Depth-first branch and bound, on one thread at first and on all once the search proves long.
//!
//! The positions still to search wait on a stack of our own, so no depth overflows the thread's.
//! Its bottom holds the largest subtrees. While threads lack work, a thread gives those away:
//!
//! ```text
//!   stack:  [ depth 1 | depth 1 | depth 2 | depth 3 | depth 3 ]
//!              └─► another thread                        └─► this thread
//! ```

use super::cascade::Standing;
use super::expand::{Expander, Node};
use super::grid::Grid;
use super::table::{self, Table};
use super::{bound, kernel};
use crate::search::Context;
use crate::search::store::{Hasher, Sharded};
use crate::tiles::Board;
use crate::{Budget, Stats};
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
pub struct Search<'a> {
    context: &'a Context<'a>,
    board: &'a Board,
    depth: u64,
    floor: u8,
    goal: u8,
}

/// The best code found, and the budget that ran out if it is not proved the best.
pub struct Best {
    pub best: u8,
    pub ended: Result<(), Budget>,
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
    table: Table,
    hasher: Hasher,
    key: Vec<u64>,
}

impl<'a> Search<'a> {
    /// For the largest tile within `depth` moves.
    pub fn largest(context: &'a Context, board: &'a Board, depth: u64) -> Self {
        Self { context, board, depth, floor: board.top_code(), goal: u8::MAX }
    }

    /// For a tile of this code within `depth` moves.
    pub fn reaching(context: &'a Context, board: &'a Board, depth: u64, code: u8) -> Self {
        Self { context, board, depth, floor: board.top_code().max(code - 1), goal: code }
    }

    pub fn run(mut self, stats: &mut Stats) -> Best {
        let root = Grid::from_codes(self.board.size(), self.board.codes());
        if self.context.options().prune {
            self.goal = self.goal.min(bound::ceiling(&root));
        }
        if self.depth == 0 || self.floor == 0 || self.floor >= self.goal {
            return Best { best: self.floor, ended: Ok(()) };
        }
        if (DEEP..u64::MAX).contains(&self.depth) && self.context.options().memo {
            // Depth first, a position is searched anew each time that a shorter path reaches it.
            // With no limit each is searched once, and what that cannot make, no depth can.
            let (closure, after, complete) =
                Self { depth: u64::MAX, ..self }.alone(&root, CLOSURE_NODES, stats);
            self.floor = if after <= self.depth { closure } else { self.floor };
            self.goal = if complete { closure } else { self.goal };
        }
        self.search(root, stats)
    }

    /// Searches on this thread for about `nodes`. Returns the best code, the moves that made it,
    /// and whether the search was complete.
    fn alone(&self, root: &Grid, nodes: u64, stats: &mut Stats) -> (u8, u64, bool) {
        let mut worker = self.worker(Node::root(root.clone()), self.floor);
        let mut ended = Ok(());
        let nodes = nodes * 16 / (root.height * root.width).max(16) as u64;
        while ended.is_ok()
            && self.unfinished(&worker)
            && worker.expander.standing.stats.nodes < nodes
        {
            ended = self.expand_some(&mut worker, None);
        }
        *stats += worker.expander.standing.stats;
        (
            worker.expander.standing.best,
            worker.expander.best_after,
            ended.is_ok() && !self.unfinished(&worker),
        )
    }

    fn search(&self, root: Grid, stats: &mut Stats) -> Best {
        let node_cost = ((root.height * root.width) as u64).max(LEAST_NODE_COST);
        let mut worker = self.worker(Node::root(root), self.floor);
        let mut ended = Ok(());
        while ended.is_ok() && self.unfinished(&worker) {
            let long = worker.expander.standing.stats.nodes * node_cost >= WORTH_SHARING;
            if let Some(pool) = self.context.helpers(long) {
                return self.together(pool, worker, stats);
            }
            ended = self.expand_some(&mut worker, None);
        }
        *stats += worker.expander.standing.stats;
        self.outcome(worker.expander.standing.best, ended)
    }

    fn together(&self, pool: &rayon::ThreadPool, mut worker: Worker, stats: &mut Stats) -> Best {
        // The shared table may need the memory.
        worker.table = self.table();
        let threads = pool.current_num_threads();
        let team = Team {
            best: AtomicU8::new(worker.expander.standing.best),
            tasks: AtomicUsize::new(1),
            threads,
            table: Sharded::new(threads, || self.table()),
            stats: Mutex::default(),
            stopped: OnceLock::new(),
        };
        pool.scope(|scope| self.task(scope, &team, worker));
        *stats += team.stats.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.outcome(team.best.into_inner(), team.stopped.into_inner().map_or(Ok(()), Err))
    }

    fn task<'s>(&'s self, scope: &rayon::Scope<'s>, team: &'s Team, mut worker: Worker) {
        worker.expander.shares_search = true;
        while self.unfinished(&worker) && team.stopped.get().is_none() {
            // One task more than there are threads, so that none falls asleep between two.
            while worker.stack.len() > 1 && team.tasks.load(Relaxed) <= team.threads {
                let node = worker.stack.remove(0);
                team.tasks.fetch_add(1, Relaxed);
                scope.spawn(move |scope| {
                    self.task(scope, team, self.worker(node, team.best.load(Relaxed)))
                });
            }
            let ended = self.expand_some(&mut worker, Some(&team.table));
            if worker.expander.standing.best > team.best.load(Relaxed) {
                team.best.fetch_max(worker.expander.standing.best, Relaxed);
            }
            worker.expander.standing.best = team.best.load(Relaxed);
            if let Err(budget) = ended {
                let _ = team.stopped.set(budget);
            }
        }
        team.tasks.fetch_sub(1, Relaxed);
        *team.stats.lock().unwrap_or_else(PoisonError::into_inner) +=
            worker.expander.standing.stats;
    }

    /// Expands a few nodes.
    #[inline]
    fn expand_some(
        &self,
        worker: &mut Worker,
        shared: Option<&Sharded<Table>>,
    ) -> Result<(), Budget> {
        let Worker { expander, stack, table, hasher, key } = worker;
        let memo = self.context.options().memo;
        let before = expander.standing.stats.nodes;
        for _ in 0..EXPANSIONS_BETWEEN_CHECKS {
            let Some(node) = stack.pop().filter(|_| expander.standing.best < self.goal) else {
                break;
            };
            expander.search(node, stack, |child, left, stats| {
                if !memo || !table::is_worth_a_probe(child, left) {
                    return Ok(true);
                }
                let key = child.key(key);
                let hash = hasher.hash(key);
                let new = match shared.filter(|_| table::is_worth_sharing(child, left)) {
                    Some(shared) => shared.lock(hash).admit(hasher, hash, key, left)?,
                    None => table.admit(hasher, hash, key, left)?,
                };
                stats.table_probes += 1;
                stats.table_hits += u64::from(!new);
                Ok(new)
            })?;
        }
        if stack.is_empty() {
            expander.drain();
        }
        self.context.advance(expander.standing.stats.nodes - before)
    }

    fn unfinished(&self, worker: &Worker) -> bool {
        !worker.stack.is_empty() && worker.expander.standing.best < self.goal
    }

    fn outcome(&self, best: u8, ended: Result<(), Budget>) -> Best {
        Best { best, ended: if best >= self.goal { Ok(()) } else { ended } }
    }

    fn worker(&self, node: Node, best: u8) -> Worker {
        let options = self.context.options();
        let kernel = kernel::select(options.kernel);
        let standing =
            Standing { prune: options.prune, best, goal: self.goal, stats: Stats::default() };
        let expander =
            Expander::new(kernel, self.board.size(), self.depth, standing, self.context.lease());
        Worker {
            expander,
            stack: vec![node],
            table: self.table(),
            hasher: self.context.hasher(),
            key: Vec::new(),
        }
    }

    fn table(&self) -> Table {
        // No path in memory is as long as such a depth, so it limits nothing.
        let limited = self.depth < u32::MAX.into();
        Table::new(if limited { self.context.spare_lease() } else { self.context.lease() }, limited)
    }
}
