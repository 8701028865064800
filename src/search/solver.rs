use super::memory::Memory;
use super::{Census, Job, Options, Solution};
use crate::{Budget, Known, Puzzle, SearchError, Stats};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// The searches of a puzzle. It cannot be named outside the crate, which seals [`Puzzle`].
pub trait Searchable {
    /// Buffers that one thread keeps from board to board.
    type Scratch: Default + Send;

    #[doc(hidden)]
    fn known_at_once(&self) -> Known;

    #[doc(hidden)]
    fn solve_in(&self, job: &Job, scratch: &mut Self::Scratch) -> Result<Solution, SearchError>;

    #[doc(hidden)]
    fn count_in(&self, job: &Job, scratch: &mut Self::Scratch) -> Result<Census, SearchError>;
}

/// A counter on a cache line of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Counter(AtomicU64);

/// Searches boards with one set of [`Options`], one memory budget and one pool of threads.
///
/// The pool starts only when a search is long enough to need it. Nothing that a search learns
/// is kept for the next.
#[derive(Debug)]
pub struct Solver {
    pub(super) options: Options,
    pub(super) memory: Arc<Memory>,
    /// Batches of boards that are queued or running.
    pub(super) batches: AtomicUsize,
    pool: OnceLock<Option<ThreadPool>>,
    loads: Box<[Counter]>,
}

impl Solver {
    /// A solver with these options.
    pub fn new(options: Options) -> Self {
        let threads = options.threads.or_else(|| std::thread::available_parallelism().ok());
        Self {
            memory: Memory::new(options.memory),
            batches: AtomicUsize::new(0),
            pool: OnceLock::new(),
            loads: (0..threads.map_or(1, NonZeroUsize::get)).map(|_| Counter::default()).collect(),
            options,
        }
    }

    /// The exact answer for a board.
    pub fn solve<B: Puzzle>(&self, board: &B) -> Result<Solution, SearchError> {
        self.session().solve(board)
    }

    /// How many distinct states each number of moves first reaches.
    ///
    /// ```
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

    /// A handle for one thread that searches many boards, and so reuses its buffers.
    pub fn session<B: Puzzle>(&self) -> Session<'_, B> {
        Session::new(Job::start(self))
    }

    /// How many threads it may use.
    pub fn threads(&self) -> usize {
        self.loads.len()
    }

    /// The nodes that each thread has searched so far. It may be read during a search.
    pub fn nodes_by_thread(&self) -> Vec<u64> {
        self.loads.iter().map(|load| load.0.load(Relaxed)).collect()
    }

    /// The most bytes of the memory budget that were ever in use at once.
    pub fn peak_memory(&self) -> usize {
        self.memory.peak()
    }

    #[inline]
    pub(super) fn credit(&self, nodes: u64) {
        let thread = rayon::current_thread_index().filter(|&index| index < self.loads.len());
        self.loads[thread.unwrap_or(0)].0.fetch_add(nodes, Relaxed);
    }

    pub(super) fn has_idle_threads(&self) -> bool {
        self.batches.load(Relaxed) < self.threads()
    }

    /// `None` for one thread, or where the system refuses more: the caller then works alone.
    pub(super) fn pool(&self) -> Option<&ThreadPool> {
        let build = || ThreadPoolBuilder::new().num_threads(self.threads()).build().ok();
        self.pool.get_or_init(|| (self.threads() > 1).then(build).flatten()).as_ref()
    }
}

/// One thread's handle on a [`Solver`].
pub struct Session<'a, B: Puzzle> {
    job: Job<'a>,
    scratch: B::Scratch,
}

impl<'a, B: Puzzle> Session<'a, B> {
    pub(super) fn new(job: Job<'a>) -> Self {
        Self { job, scratch: B::Scratch::default() }
    }

    pub(crate) fn job(&self) -> &Job<'a> {
        &self.job
    }

    /// Many searches are too short to look at the clock themselves.
    #[inline]
    fn in_time(&self, known: impl FnOnce() -> Known) -> Result<(), SearchError> {
        if self.job.is_late() {
            Err(Budget::Time.ran_out(known(), Stats::default()))
        } else {
            Ok(())
        }
    }

    /// As [`Solver::solve`].
    pub fn solve(&mut self, board: &B) -> Result<Solution, SearchError> {
        self.in_time(|| board.known_at_once())?;
        board.solve_in(&self.job, &mut self.scratch)
    }

    /// As [`Solver::count`].
    pub fn count(&mut self, board: &B) -> Result<Census, SearchError> {
        self.in_time(|| Known::Levels(vec![1]))?;
        board.count_in(&self.job, &mut self.scratch)
    }
}
