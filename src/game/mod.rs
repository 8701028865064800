//! What the tools know of any puzzle: its names, cells, random boards and workloads.

pub mod annealing;
mod canvas;
pub mod picture;
mod problem;
mod recipe;
mod settings;
mod words;
pub mod workload;

pub use canvas::Canvas;
pub use problem::{Prints, Problem, Size};
pub use recipe::{Profiles, Recipe, one_thread};
pub use settings::{check_settings, saved_techniques};
pub(crate) use words::words;
pub use words::{Word, by_word};

use crate::system::failure::Outcome;
use crate::{Direction, Puzzle, Random, SearchError};
use picture::Picture;
use tiltbench_engine::search::{Context, PathHint, Resources, Techniques};
use workload::{Class, Task, WorkloadPlan};

/// A puzzle's names, generator and workloads: what `gen`, `solve`, `count` and `bench` need.
pub trait Game: Puzzle {
    /// The puzzle under its own name, which has no limits on input, and then the judge's problems.
    const PROBLEMS: &[Problem];
    /// The largest board of those problems, which is also the default.
    const LARGEST: Size;

    /// Whether a solve cuts branches and keeps a transposition table.
    const IS_BRANCH_AND_BOUND: bool;
    /// Whether `--kernel` changes a count.
    const COUNT_HAS_KERNELS: bool;
    /// About how many bytes a cell takes as text.
    const CELL_BYTES: usize;

    /// What a cell of a [`Canvas`] holds.
    type Cell: Copy + Ord + Send + Sync;
    /// The families of random boards. The first is `uniform`. Keep their order: the judge's suites
    /// draw from them by number.
    type Profile: Word + Copy + PartialEq + Send + Sync + 'static;

    fn canvas(&self) -> Canvas<Self::Cell>;

    /// `None` if the cells break a rule.
    fn from_canvas(canvas: &Canvas<Self::Cell>) -> Option<Self>;

    /// One of its eight rotations and mirror images.
    fn oriented(&self, orientation: usize) -> Self {
        Self::from_canvas(&self.canvas().oriented(orientation)).expect("a turned board is a board")
    }

    fn picture(&self) -> Picture;

    /// The board after some moves, or `None` if one loses.
    fn after(&self, moves: &[Direction]) -> Option<Self> {
        moves.iter().try_fold(self.clone(), |board, &way| board.apply(way))
    }

    /// The board after a move, even one that loses.
    fn played(&self, way: Direction) -> Self;

    /// How a game stands that has come from `start` to this board.
    fn standing(&self, start: &Self) -> Standing;

    /// Refuses a recipe whose settings make no board of the problem.
    fn check(recipe: &Recipe, problem: Problem) -> Outcome;

    /// A random board, or `None` if a bounded search finds none of the kind.
    ///
    /// A seed must give the same boards in every release. So this may never change what it draws
    /// from `random`, and may depend on the solver's answers but not on how it searches.
    fn generate(
        recipe: &Recipe,
        random: &mut Random,
        resources: &Resources,
    ) -> Result<Option<Self>, SearchError>;

    /// Whether the recipe's boards are found by a search, and so are slow to make.
    fn is_rare(recipe: &Recipe) -> bool {
        recipe.answer.is_some()
    }

    /// Its workloads in the standard benchmark.
    fn standard(class: Class) -> Vec<WorkloadPlan>;

    /// The steps from the naive engine, up to the whole fast one.
    fn ablations(whole: Techniques, task: Task) -> Vec<(&'static str, Techniques)>;

    /// About as many boards as the fast engine gets through in a tenth of a second.
    fn boards_in_a_sample(recipe: &Recipe, task: Task) -> f64;

    /// Bounds on the answer of a search that stopped with [`Known::AtLeast`](crate::Known::AtLeast)
    /// `found`. Finding the moves takes a little more searching, in `overtime`.
    fn bracket(&self, _found: u64, _: &[PathHint], _overtime: &Context) -> Option<Bracket> {
        None
    }
}

/// A score with moves that make it, and one that no moves exceed.
#[derive(serde::Serialize)]
pub struct Bracket {
    pub at_least: u64,
    pub moves: String,
    pub at_most: u64,
}

/// How a game stands after some moves.
pub struct Standing {
    /// `won` or `lost`, once no more moves count.
    pub end: Option<&'static str>,
    /// What decides the answer, and its name as a JSON field.
    pub score: (&'static str, u64),
    /// The same for people, as in "the largest tile is 16".
    pub in_words: String,
}
