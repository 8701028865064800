//! The entry point of every search.

use super::plain::breadth_first;
use super::{Context, Pool, Resources, SearchKind};
use crate::{Census, Depth, Engine, Known, Options, Puzzle, SearchError, Solution};
use crossbeam_utils::CachePadded;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// Searches boards with one set of [`Options`], one memory budget and one pool of threads.
///
/// The pool starts only when a search is long enough to need it. Nothing that a search learns
/// is kept for the next.
#[derive(Debug)]
pub struct Solver {
    pub(super) options: Options,
    pub(super) resources: Resources,
    pub(super) pool: Pool,
    /// Batches of boards that are queued or running.
    pub(super) batches: AtomicUsize,
    nodes_by_thread: Box<[CachePadded<AtomicU64>]>,
    /// The level that a count finished last, and the states that all counts have found.
    pub(super) counted: [AtomicU64; 2],
}

impl Resources {
    /// A solver that draws on these budgets, in place of [`Options::memory`].
    pub fn solver(&self, options: Options) -> Solver {
        let pool = options.threads.map_or_else(Pool::on_all_cores, |count| Pool::new(count.get()));
        Solver {
            options,
            resources: self.clone(),
            batches: AtomicUsize::new(0),
            counted: Default::default(),
            nodes_by_thread: (0..pool.threads()).map(|_| CachePadded::default()).collect(),
            pool,
        }
    }
}

impl Solver {
    /// A solver with these options.
    pub fn new(options: Options) -> Self {
        Resources::new(options.memory, None).solver(options)
    }

    /// The exact answer for a board.
    pub fn solve<B: Puzzle>(&self, board: &B) -> Result<Solution, SearchError> {
        self.session().solve(board)
    }

    /// How many distinct states each number of moves first reaches.
    ///
    /// ```
    /// # use tiltbench_engine as tiltbench;
    /// use tiltbench::{Depth, Options, Solver, tiles};
    ///
    /// let board: tiles::Board = "2\n2 0\n0 0".parse()?;
    /// let census = Solver::new(Options::new(Depth::Unlimited)).count(&board)?;
    /// assert_eq!(census.levels, [1, 2, 1]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count<B: Puzzle>(&self, board: &B) -> Result<Census, SearchError> {
        self.session().count(board)
    }

    /// A handle for one thread that searches many boards within one time limit.
    pub fn session<B: Puzzle>(&self) -> Session<'_, B> {
        Session::new(Context::start(self))
    }

    /// The search that solves a board.
    #[doc(hidden)]
    pub fn solve_search<B: Puzzle>(&self, board: &B) -> SearchKind {
        match self.options.techniques {
            techniques if techniques.is_fast() => board.fast_search(&Context::start(self)),
            techniques if techniques.engine == Engine::Naive => SearchKind::NAIVE,
            _ => B::PLAIN_SEARCH,
        }
    }

    /// The search that counts. The naive engine's is the plain one.
    #[doc(hidden)]
    pub fn count_search(&self) -> SearchKind {
        let plain = SearchKind { reads_memo: false, ..SearchKind::PLAIN_BREADTH_FIRST };
        if self.options.techniques.is_fast() { SearchKind::BREADTH_FIRST } else { plain }
    }

    #[doc(hidden)]
    pub fn options(&self) -> &Options {
        &self.options
    }

    #[doc(hidden)]
    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    #[doc(hidden)]
    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// How many threads it may use. That falls if the system refuses to start them all.
    pub fn threads(&self) -> usize {
        self.pool.threads()
    }

    /// The nodes that each thread has searched so far. It may be read during a search.
    pub fn nodes_by_thread(&self) -> Vec<u64> {
        self.nodes_by_thread[..self.threads()].iter().map(|nodes| nodes.load(Relaxed)).collect()
    }

    /// The level that a large count finished last, and the states that all such counts have found.
    #[doc(hidden)]
    pub fn counted(&self) -> [u64; 2] {
        self.counted.each_ref().map(|count| count.load(Relaxed))
    }

    /// The most bytes of the memory budget that were ever in use at once.
    pub fn peak_memory(&self) -> usize {
        self.resources.peak_bytes()
    }

    #[inline]
    pub(super) fn credit(&self, nodes: u64) {
        let thread = rayon::current_thread_index().filter(|&index| index < self.threads());
        self.nodes_by_thread[thread.unwrap_or(0)].fetch_add(nodes, Relaxed);
    }

    pub(super) fn has_idle_threads(&self) -> bool {
        self.batches.load(Relaxed) < self.threads()
    }
}

/// One thread's handle on a [`Solver`].
pub struct Session<'a, B: Puzzle> {
    context: Context<'a>,
    puzzle: PhantomData<B>,
}

impl<'a, B: Puzzle> Session<'a, B> {
    pub(super) fn new(context: Context<'a>) -> Self {
        Self { context, puzzle: PhantomData }
    }

    #[doc(hidden)]
    pub fn context(&self) -> &Context<'a> {
        &self.context
    }

    /// As [`Solver::solve`].
    pub fn solve(&mut self, board: &B) -> Result<Solution, SearchError> {
        self.context.in_time(|| board.known_at_once())?;
        self.require_end()?;
        match self.is_fast() {
            true => board.solve_fast(&self.context),
            false => board.solve_plainly(&self.context),
        }
    }

    fn is_fast(&self) -> bool {
        self.context.options().techniques.is_fast()
    }

    /// Refuses a solve that would go round in circles for ever.
    fn require_end(&self) -> Result<(), SearchError> {
        let Options { depth, techniques, .. } = self.context.options();
        let is_endless = *depth == Depth::Unlimited && techniques.needs_depth_limit();
        if is_endless { Err(SearchError::Endless) } else { Ok(()) }
    }

    /// Solves the boards one after another, and appends their solutions in order.
    /// [`Solver::solve_many`] spreads them over the threads instead. Short searches share the vector
    /// lanes, so this can be several times quicker than [`solve`](Self::solve) on each.
    ///
    /// An error belongs to the first board whose solution was not appended.
    pub fn solve_all<'b>(
        &mut self,
        boards: impl IntoIterator<Item = &'b B>,
        solutions: &mut Vec<Solution>,
    ) -> Result<(), SearchError>
    where
        B: 'b,
    {
        if !self.is_fast() || self.require_end().is_err() {
            return boards
                .into_iter()
                .try_for_each(|board| self.solve(board).map(|it| solutions.push(it)));
        }
        let boards: Vec<_> = boards.into_iter().collect();
        B::solve_all_fast(&boards, &self.context, solutions)
    }

    /// As [`Solver::count`].
    pub fn count(&mut self, board: &B) -> Result<Census, SearchError> {
        self.context.in_time(|| Known::Levels(vec![1]))?;
        match self.is_fast() {
            true => board.count_fast(&self.context),
            false => breadth_first::count(board, &self.context),
        }
    }
}
