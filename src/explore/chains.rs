//! Independent chains of annealing, each with its own stream of the seed.
//!
//! Chains are numbered, and a chain's length depends only on its number. Threads and shards take
//! whole chains, so a hunt of so many steps finds the same boards however it is divided.

use super::hunt::Found;
use super::merge::MAX_CELLS;
use super::progress::{ChainPosition, HuntProgress};
use super::shard::Shard;
use super::top::Top;
use super::varied::Shortlist;
use crate::Budget;
use crate::explore::Hunt;
use crate::game::Canvas;
use crate::game::annealing::{Landscape, Walk};
use crate::game::{Game, Recipe};
use crate::game::{Size, Word};
use crate::system::failure::Outcome;
use crate::{Depth, Options, Random, SearchError, Session};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tiltbench_engine::input::only_board;
use tiltbench_engine::search::Resources;

/// All that decides what a hunt finds, given enough time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The program that hunted; `None` in results of the first release.
    pub version: Option<String>,
    pub recipe: Recipe,
    pub objective: String,
    pub seed: u64,
    /// `None` for a hunt that ends by the clock, or an exhaustive one.
    pub steps: Option<u64>,
    pub exhaustive: bool,
    pub top: usize,
}

impl Plan {
    /// Whether the seed alone decides the result.
    pub fn is_repeatable(&self) -> bool {
        self.steps.is_some() || self.exhaustive
    }

    /// How many boards are kept to pick the `top` from. An exhaustive hunt has no chains to thin
    /// out its near copies, so it keeps more.
    pub fn candidates(&self) -> usize {
        let for_each = if self.exhaustive { 32 } else { 8 };
        let more = self.top.saturating_sub(1).saturating_mul(for_each);
        more.min(MAX_CELLS / self.recipe.cells()).max(self.top)
    }

    /// The chains in a group. A chain may yield just one board that differs from the others, so a
    /// hunt by the clock starts with a short one for each. With steps, the seed fixes the chains.
    fn group(&self) -> u64 {
        if self.is_repeatable() { GROUP } else { GROUP.max(self.top as u64) }
    }

    pub fn objective<O: Word>(&self) -> O {
        O::from_word(&self.objective).expect("the plan was checked")
    }
}

/// How the boards of an objective are searched.
pub struct Terms {
    pub depth: Depth,
    pub usual_size: Size,
}

pub type Steps = std::ops::Range<u64>;

/// A way to try every board of a size.
pub struct Exhaustive<B: Game> {
    /// The steps that it takes, unless it refuses the recipe.
    pub steps: fn(&Recipe) -> Outcome<u64>,
    /// The steps in a piece of work.
    pub piece: u64,
    /// Takes the steps with these numbers.
    pub work: Work<B>,
}

type Work<B> = fn(&Chains<B>, Steps, Session<B>) -> Result<(), SearchError>;

/// One chain, and where it had got to.
pub struct Chain {
    number: u64,
    position: Option<ChainPosition>,
}

/// What the threads of a hunt share.
pub struct Chains<B: Game> {
    pub plan: Plan,
    pub shard: Shard,
    /// The best boards of the pieces that are finished.
    pub candidates: Top<Canvas<B::Cell>>,
    /// The boards that did not fit the memory, in a hunt that ends by the clock.
    pub passed_over: AtomicU64,
    progress: Mutex<HuntProgress>,
}

/// Chains come in groups of this many at the least. Each group's are twice as long as the last's,
/// up to a limit, so that a short hunt cools down several times, and a long one cools slowly.
const GROUP: u64 = 2;
const DOUBLINGS: u64 = 7;
/// How often a chain records its position.
const RECORD_EVERY: Duration = Duration::from_millis(250);

impl<B: Hunt> Chains<B> {
    pub fn new(plan: Plan, shard: Shard) -> Self {
        Self {
            candidates: Top::new(plan.candidates(), B::least_score(&plan)),
            plan,
            shard,
            passed_over: AtomicU64::new(0),
            progress: Mutex::default(),
        }
    }

    pub(super) fn progress(&self) -> MutexGuard<'_, HuntProgress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn steps(&self) -> u64 {
        self.progress().steps()
    }

    pub fn best_score(&self) -> u64 {
        let progress = self.progress();
        let open = progress.positions().filter_map(|at| at.shortlist.first());
        open.map(|found| found.score).fold(self.candidates.best_score(), u64::max)
    }

    /// The steps of a chain, or of a piece of an exhaustive hunt; none past the last.
    pub fn steps_of(&self, piece: u64) -> Steps {
        let (first, length, all) = match B::EXHAUSTIVE.filter(|_| self.plan.exhaustive) {
            Some(way) => {
                (piece.saturating_mul(way.piece), way.piece, (way.steps)(&self.plan.recipe).ok())
            }
            None => {
                let group = self.plan.group();
                let length = |chain: u64| B::SHORTEST_CHAIN << (chain / group).min(DOUBLINGS);
                let growing = piece.min(group * DOUBLINGS);
                let grown = (piece - growing).saturating_mul(length(piece));
                (
                    grown.saturating_add((0..growing).map(length).sum()),
                    length(piece),
                    self.plan.steps,
                )
            }
        };
        let all = all.unwrap_or(u64::MAX);
        first.min(all)..first.saturating_add(length).min(all)
    }

    /// Works on one thread until no piece is left. After an error, its piece is open to others.
    pub fn work(&self, options: &Options, resources: &Resources) -> Result<(), SearchError> {
        loop {
            resources.check()?;
            let taken = self.progress().take(self.shard, |piece| !self.steps_of(piece).is_empty());
            let Some((number, position)) = taken else { return Ok(()) };
            let solver = resources.solver(options.clone());
            let steps = self.steps_of(number);
            let done = match B::EXHAUSTIVE.filter(|_| self.plan.exhaustive) {
                Some(way) => (way.work)(self, steps.clone(), solver.session())
                    .map(|()| steps.end - steps.start),
                None => B::run_chain(self, Chain { number, position }, solver.session()),
            };
            let steps = done.inspect_err(|_| self.progress().hand_back(number))?;
            self.progress().finish(number, steps);
        }
    }

    /// Walks a chain to its end, and returns its steps.
    pub fn walk<L: Landscape<Board = B>>(
        &self,
        chain: Chain,
        landscape: L,
    ) -> Result<u64, SearchError> {
        let steps = self.steps_of(chain.number);
        let length = steps.end - steps.start;
        let random = &mut Random::new(self.plan.seed, chain.number);
        let earlier = chain.position.iter().flat_map(|at| &at.shortlist).map(Found::scored::<B>);
        let mut shortlist = Shortlist::<B>::new(self.plan.top, earlier.collect());
        let (mut walk, taken) = match chain.position {
            Some(at) => {
                random.skip_to(at.draws);
                let board = only_board::<B>(&at.board).expect("positions are checked when read");
                (Walk::resume(landscape, board.canvas(), at.score, &at.notes), at.steps)
            }
            None => match Walk::new(landscape, random) {
                Ok(walk) => (walk, 1),
                Err(error) => return self.pass_over(error).map(|()| 0),
            },
        };
        let offer = |shortlist: &mut Shortlist<B>, walk: &Walk<L>| {
            if self.candidates.admits(walk.score()) {
                shortlist.offer(walk.score(), walk.canvas());
            }
        };
        offer(&mut shortlist, &walk);
        let mut recorded = Instant::now();
        for step in taken..length {
            let draws = random.draws();
            let record = |walk: &Walk<L>| {
                let position = ChainPosition {
                    steps: step,
                    draws,
                    board: Found::of::<B>(walk.score(), walk.canvas()).board,
                    score: walk.score(),
                    notes: walk.notes(),
                    shortlist: Found::all::<B>(&shortlist.boards),
                };
                self.progress().record(chain.number, position);
            };
            if recorded.elapsed() > RECORD_EVERY {
                record(&walk);
                recorded = Instant::now();
            }
            let kept = walk.step(step as f64 / length as f64, random);
            let kept = kept.or_else(|error| self.pass_over(error).map(|()| false));
            if kept.inspect_err(|_| record(&walk))? {
                offer(&mut shortlist, &walk);
            }
        }
        shortlist
            .boards
            .into_iter()
            .for_each(|(score, canvas)| self.candidates.insert(score, || canvas));
        // A checkpoint of version 0.3 may have a chain that was longer.
        Ok(length.max(taken))
    }

    /// Going on without a board would let the memory decide a result that must repeat.
    fn pass_over(&self, error: SearchError) -> Result<(), SearchError> {
        if error.budget() != Budget::Memory || self.plan.is_repeatable() {
            return Err(error);
        }
        self.passed_over.fetch_add(1, Relaxed);
        Ok(())
    }
}
