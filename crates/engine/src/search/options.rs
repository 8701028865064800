//! How to search.

use std::fmt;
use std::num::NonZeroUsize;
use std::time::Duration;

/// The most moves that a search may make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Depth {
    /// At most this many.
    Moves(u64),
    /// As many as it takes.
    Unlimited,
}

impl Depth {
    /// No search can make `u64::MAX` moves, so that number stands for no limit.
    #[doc(hidden)]
    #[inline]
    pub fn limit(self) -> u64 {
        match self {
            Self::Moves(moves) => moves,
            Self::Unlimited => u64::MAX,
        }
    }

    /// `None` for no limit.
    #[doc(hidden)]
    pub fn moves(self) -> Option<u64> {
        if let Self::Moves(moves) = self { Some(moves) } else { None }
    }
}

impl fmt::Display for Depth {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Moves(moves) => moves.fmt(out),
            Self::Unlimited => out.pad("unlimited"),
        }
    }
}

/// Which implementation searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Engine {
    /// Every technique that the other options leave on.
    Fast,
    /// The textbook design: moves played cell by cell, a hash table, and no cuts.
    Plain,
    /// Every move sequence, cell by cell. The reference for tests.
    Naive,
}

/// Which instructions play the fast engine's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Kernel {
    /// With the best vector instructions that the processor has.
    Auto,
    /// One cell at a time.
    Scalar,
}

/// How threads divide the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Split {
    /// Whole boards while there are enough, then the branches of the long searches.
    Auto,
    /// Each thread takes whole boards.
    Boards,
    /// One board at a time, its branches shared among the threads.
    Branches,
    /// One board at a time, with a task for each first move: at most four threads.
    Root,
}

/// The optimisations that a search uses. None of them changes an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Techniques {
    pub engine: Engine,
    pub kernel: Kernel,
    /// Memoization: 2048's transposition table, and marble's visited set.
    pub memo: bool,
    pub prune: bool,
    /// The bytes of a transposition table. By default it grows only while that pays.
    pub table_size: Option<u64>,
}

impl Techniques {
    /// All of them, as a search has by default.
    pub const ALL: Self = Self {
        engine: Engine::Fast,
        kernel: Kernel::Auto,
        memo: true,
        prune: true,
        table_size: None,
    };

    /// The vector instructions in use, for reports.
    pub fn kernel_name(self) -> &'static str {
        match self.engine {
            Engine::Fast => self.kernel.name(),
            Engine::Plain => "plain",
            Engine::Naive => "naive",
        }
    }

    /// Whether a solve may remember the positions that it has met.
    pub(crate) fn keeps_table(self) -> bool {
        self.memo && self.engine != Engine::Naive
    }

    #[inline]
    pub(crate) fn is_fast(self) -> bool {
        self.engine == Engine::Fast
    }

    /// Whether only a depth limit keeps a solve from going round in circles.
    pub fn needs_depth_limit(self) -> bool {
        !self.keeps_table()
    }
}

/// How to search. Apart from the depth, no option changes an answer.
///
/// ```
/// # use tiltbench_engine as tiltbench;
/// use std::time::Duration;
/// use tiltbench::{Depth, Options};
///
/// let options = Options::new(Depth::Moves(10)).threads(1).time_limit(Duration::from_secs(5));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    #[doc(hidden)]
    pub depth: Depth,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) split: Split,
    #[doc(hidden)]
    pub techniques: Techniques,
    #[doc(hidden)]
    pub moves: bool,
    pub(crate) memory: usize,
    pub(crate) time_limit: Option<Duration>,
    #[cfg(test)]
    pub(crate) constant_hash: bool,
}

impl Options {
    /// The fast engine on all cores, with 1 GiB of memory and no time limit.
    pub fn new(depth: Depth) -> Self {
        Self {
            depth,
            threads: None,
            split: Split::Auto,
            techniques: Techniques::ALL,
            moves: false,
            memory: 1 << 30,
            time_limit: None,
            #[cfg(test)]
            constant_hash: false,
        }
    }

    /// The number of threads; 0 means one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: NonZeroUsize::new(threads), ..self }
    }

    /// How the threads divide the work.
    pub fn split(self, split: Split) -> Self {
        Self { split, ..self }
    }

    #[doc(hidden)]
    pub fn techniques(self, techniques: Techniques) -> Self {
        Self { techniques, ..self }
    }

    /// Which implementation searches.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.techniques.engine = engine;
        self
    }

    /// Whether the search uses vector instructions.
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.techniques.kernel = kernel;
        self
    }

    /// Whether a solve skips positions that it has met before.
    pub fn memo(mut self, memo: bool) -> Self {
        self.techniques.memo = memo;
        self
    }

    /// Whether the 2048 search cuts branches that cannot beat the best tile so far.
    pub fn prune(mut self, prune: bool) -> Self {
        self.techniques.prune = prune;
        self
    }

    /// Whether to find [`Solution::moves`](crate::Solution::moves) too.
    pub fn moves(self, moves: bool) -> Self {
        Self { moves, ..self }
    }

    /// The bytes that all of a solver's searches may hold at once.
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The longest that one search, one session or one stream may take.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }
}
