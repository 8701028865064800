use super::context::Context;
use super::fan_out;
use super::resources::Resources;
use crate::{Census, Known, Options, Puzzle, SearchError, Solution};

/// Searches boards with one set of [`Options`], one memory budget and one pool of threads.
///
/// The pool starts only when a search is long enough to need it. Nothing that a search learns
/// is kept for the next.
#[derive(Debug)]
pub struct Solver {
    pub(super) resources: Resources,
}

impl Solver {
    /// A solver with these options.
    pub fn new(options: Options) -> Self {
        Self { resources: Resources::new(options) }
    }

    /// A solver that draws on the same memory as others.
    #[cfg(feature = "cli")]
    pub(crate) fn sharing(options: Options, memory: std::sync::Arc<super::memory::Memory>) -> Self {
        let mut resources = Resources::new(options);
        resources.memory = memory;
        Self { resources }
    }

    /// A solver for a little more work once this one has been stopped, with every technique.
    #[cfg(feature = "cli")]
    pub(crate) fn overtime(&self, time: std::time::Duration) -> Self {
        let options = Options::new(self.resources.options.depth).threads(self.threads());
        Self::sharing(options.time_limit(time), self.resources.memory.clone())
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
        Session::new(Context::start(&self.resources))
    }

    #[cfg(test)]
    pub(crate) fn options(&self) -> &Options {
        &self.resources.options
    }

    /// Starts the threads now, so that no search is charged for it.
    #[cfg(feature = "cli")]
    pub(crate) fn start_threads(&self) {
        self.resources.pool();
    }

    /// How many threads it may use.
    pub fn threads(&self) -> usize {
        self.resources.threads()
    }

    /// The nodes that each thread has searched so far. It may be read during a search.
    pub fn nodes_by_thread(&self) -> Vec<u64> {
        self.resources.nodes_by_thread()
    }

    /// The most bytes of the memory budget that were ever in use at once.
    pub fn peak_memory(&self) -> usize {
        self.resources.memory.peak()
    }
}

/// One thread's handle on a [`Solver`].
pub struct Session<'a, B: Puzzle> {
    context: Context<'a>,
    scratch: B::Scratch,
}

impl<'a, B: Puzzle> Session<'a, B> {
    pub(super) fn new(context: Context<'a>) -> Self {
        Self { context, scratch: B::Scratch::default() }
    }

    pub(crate) fn context(&self) -> &Context<'a> {
        &self.context
    }

    /// As [`Solver::solve`].
    pub fn solve(&mut self, board: &B) -> Result<Solution, SearchError> {
        self.context.in_time(|| board.known_at_once())?;
        match fan_out::depth(&self.context) {
            Some(moves) => fan_out::solve(board, &self.context, moves),
            None => board.solve_in(&self.context, &mut self.scratch),
        }
    }

    /// Solves the boards, and appends their solutions in order. Short searches share the vector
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
        if fan_out::depth(&self.context).is_some() {
            return boards
                .into_iter()
                .try_for_each(|board| self.solve(board).map(|it| solutions.push(it)));
        }
        B::solve_all_in(boards.into_iter(), &self.context, &mut self.scratch, solutions)
    }

    /// As [`Solver::count`].
    pub fn count(&mut self, board: &B) -> Result<Census, SearchError> {
        self.context.in_time(|| Known::Levels(vec![1]))?;
        board.count_in(&self.context, &mut self.scratch)
    }
}
