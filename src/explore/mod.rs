//! Searching the space of boards: sweeps of random ones, and hunts for the hardest.

pub mod chains;
pub mod hunt;
pub mod merge;
mod progress;
pub mod shard;
pub mod slow;
pub mod sweep;
pub mod top;
mod varied;

use crate::game::{Canvas, Game, Problem, Recipe, Word};
use crate::system::failure::Outcome;
use crate::{Depth, Random, SearchError, Session, Solution};
use chains::{Chain, Chains, Exhaustive, Plan, Terms};

/// Changing a board a little, and saying how hard it is: what `sweep` and `hunt` need.
pub trait Hunt: Game {
    /// The unit of [`hardness`](Self::hardness).
    const HARDNESS: &str;
    /// Whether that is the search's work, which repeats exactly only with one thread on a board.
    const RANKS_BY_WORK: bool;
    /// The hardest boards that we know, as text.
    const HARDEST: &str;
    /// How many cells along each edge are the same on every board.
    const BORDER: usize;
    /// The steps of the first chains of a hunt.
    const SHORTEST_CHAIN: u64;
    const EXHAUSTIVE: Option<Exhaustive<Self>>;

    /// What a hunt can maximise.
    type Objective: Word + Copy;

    /// What a sweep ranks boards by.
    fn hardness(solution: &Solution) -> u64;

    /// The default, within this depth.
    fn usual_objective(depth: Depth) -> Self::Objective;

    /// A board that scores less is not worth printing.
    fn least_score(_: &Plan) -> u64 {
        1
    }

    /// The depth and size at which an objective is hunted, given the `--depth` flag.
    fn terms(objective: Self::Objective, problem: Problem, depth: Option<Depth>) -> Outcome<Terms>;

    fn needs_moves(_: Self::Objective) -> bool {
        false
    }

    fn score(
        session: &mut Session<Self>,
        board: &Self,
        objective: Self::Objective,
    ) -> Result<u64, SearchError>;

    /// Whether a chain scores by a short cut, which [`score`](Self::score) must confirm.
    fn has_short_cut(plan: &Plan) -> bool;

    /// Calls [`Chains::walk`] with the objective's landscape.
    fn run_chain(
        chains: &Chains<Self>,
        chain: Chain,
        session: Session<Self>,
    ) -> Result<u64, SearchError>;

    /// What a free cell may hold.
    fn palette(recipe: &Recipe) -> Vec<Self::Cell>;

    /// Whether a cell can take any value of the palette, whatever the others hold.
    fn is_free(canvas: &Canvas<Self::Cell>, cell: usize) -> bool;

    /// A change that only this puzzle has, for the hunt against a program.
    fn vary(canvas: &mut Canvas<Self::Cell>, recipe: &Recipe, random: &mut Random);
}
