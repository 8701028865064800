//! Independent chains of annealing, each with its own stream of the seed.
//!
//! Chains are numbered, and a chain's length depends only on its number. Threads and shards take
//! whole chains, so a hunt of so many steps finds the same boards however it is divided.

use super::shard::Shard;
use super::top::Top;
use crate::generate::walk::{Landscape, Walk};
use crate::generate::{Generate, Recipe};
use crate::problem::{Editable, Named, Problem, Size};
use crate::system::failure::Outcome;
use crate::{Depth, Random, SearchError, Session, Solver};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// All that decides what a hunt finds, given enough time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub recipe: Recipe,
    pub objective: String,
    pub seed: u64,
    /// `None` for a hunt that ends by the clock, or an exhaustive one.
    pub steps: Option<u64>,
    pub exhaustive: bool,
    pub top: usize,
}

impl Plan {
    pub fn objective<O: Named>(&self) -> O {
        O::from_word(&self.objective).expect("the plan was checked")
    }
}

/// How the boards of an objective are searched.
pub struct Terms {
    pub depth: Depth,
    pub usual_size: Size,
    pub needs_moves: bool,
}

/// A way to try every board of a size.
pub struct Exhaustive<B: Editable> {
    /// The steps that it takes, unless it refuses the recipe.
    pub steps: fn(&Recipe) -> Outcome<u64>,
    pub work: fn(&Chains<B>, &Solver) -> Result<(), SearchError>,
}

pub trait Huntable: Editable + Generate {
    /// What makes a board hard.
    type Objective: Named;
    /// The steps of the first chains.
    const SHORTEST_CHAIN: u64;
    /// Quick steps are reported in bulk, since the threads share the counter.
    const STEPS_PER_REPORT: u64;
    const EXHAUSTIVE: Option<Exhaustive<Self>>;

    fn terms(objective: Self::Objective, problem: Problem, depth: Option<Depth>) -> Outcome<Terms>;

    fn score(
        session: &mut Session<Self>,
        board: &Self,
        objective: Self::Objective,
    ) -> Result<u64, SearchError>;

    /// Whether a landscape scores by a short cut, which [`score`](Self::score) must bear out.
    fn has_short_cut(plan: &Plan) -> bool;

    /// Calls [`Chains::walk`] with the objective's landscape.
    fn run_chain(
        chains: &Chains<Self>,
        chain: u64,
        session: Session<Self>,
    ) -> Result<(), SearchError>;
}

/// What the threads of a hunt share.
pub struct Chains<B: Editable> {
    pub plan: Plan,
    pub shard: Shard,
    pub top: Top<B::Cell>,
    /// The steps taken, or the layouts tried.
    pub steps: AtomicU64,
    /// How many of this shard's chains have been started.
    pub taken: AtomicU64,
}

/// Chains come in groups of this many. Each group's are twice as long as the last's, up to a limit,
/// so that a short hunt cools down several times, and a long one cools slowly.
const GROUP: u64 = 2;
const DOUBLINGS: u64 = 7;

impl<B: Huntable> Chains<B> {
    pub fn new(plan: Plan, shard: Shard) -> Self {
        Self {
            top: Top::new(plan.top),
            plan,
            shard,
            steps: AtomicU64::new(0),
            taken: AtomicU64::new(0),
        }
    }

    /// The next piece of work that belongs to this shard.
    pub fn take(&self) -> u64 {
        self.shard.index + self.taken.fetch_add(1, Relaxed) * self.shard.count
    }

    /// Works on one thread until the steps are used up, or the search fails.
    pub fn work(&self, solver: &Solver) -> Result<(), SearchError> {
        if let Some(exhaustive) = B::EXHAUSTIVE.filter(|_| self.plan.exhaustive) {
            return (exhaustive.work)(self, solver);
        }
        loop {
            let chain = self.take();
            if self.length(chain) == 0 {
                return Ok(());
            }
            B::run_chain(self, chain, solver.session())?;
        }
    }

    fn length(&self, chain: u64) -> u64 {
        let full = |chain: u64| B::SHORTEST_CHAIN << (chain / GROUP).min(DOUBLINGS);
        let growing = chain.min(GROUP * DOUBLINGS);
        let before = (0..growing)
            .map(full)
            .sum::<u64>()
            .saturating_add((chain - growing).saturating_mul(full(chain)));
        full(chain).min(self.plan.steps.map_or(u64::MAX, |steps| steps.saturating_sub(before)))
    }

    pub fn walk(
        &self,
        chain: u64,
        landscape: impl Landscape<Board = B>,
    ) -> Result<(), SearchError> {
        let length = self.length(chain);
        let random = &mut Random::new(self.plan.seed, chain);
        let stride = B::STEPS_PER_REPORT;
        let mut walk = Walk::new(landscape, random)?;
        for step in 0..length {
            if step == 0 || walk.step(step as f64 / length as f64, random)? {
                self.top.offer(walk.score(), walk.canvas());
            }
            if (step + 1).is_multiple_of(stride) {
                self.steps.fetch_add(stride, Relaxed);
            }
        }
        self.steps.fetch_add(length % stride, Relaxed);
        Ok(())
    }
}
