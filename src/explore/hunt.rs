//! Running a hunt, and what it found.

use super::chains::{Chains, Plan};
use super::merge::{FORMAT_VERSION, ShardResult, board_of};
use super::progress::HuntProgress;
use super::shard::Shard;
use super::top::Top;
use crate::Budget;
use crate::Options;
use crate::explore::Hunt;
use crate::game::Canvas;
use crate::game::Word;
use crate::system::checkpoint::Checkpoint;
use crate::system::failure::Failure;
use crate::system::failure::require_time;
use crate::system::failure::{Outcome, refuse};
use serde::{Deserialize, Serialize};
use tiltbench_engine::input::only_board;
use tiltbench_engine::search::Budgets;
use tiltbench_engine::search::Pool;
use tiltbench_engine::search::trace::{self, Fork, Label};

/// How a hunt ended.
pub struct Hunted {
    pub result: HuntResult,
    /// Why it is not complete.
    pub stop: Option<Budget>,
    /// The threads ran out of memory side by side, so one did the rest.
    pub finished_alone: bool,
}

/// Hunts until the chains are done, a budget runs out, or an interrupt comes.
pub fn run<B: Hunt>(
    chains: &Chains<B>,
    pool: &Pool,
    options: &Options,
    budgets: &Budgets,
) -> Outcome<Hunted> {
    let plan = &chains.plan;
    let work = || chains.work(options, budgets).err().map(|error| error.budget());
    let together = |fork: &Fork| pool.on_each_thread(|_| fork.task(Label::Hunt, work));
    let stops: Vec<_> = trace::fork(together).into_iter().flatten().collect();
    let finished_alone =
        pool.threads() > 1 && stops.contains(&Budget::Memory) && budgets.check().is_ok();
    let stop = if finished_alone { work() } else { stops.first().copied() };
    let stop = stop.filter(|&stop| stop != Budget::Time || plan.is_repeatable());

    let result = HuntResult::new::<B>(plan.clone(), chains.shard, chains.steps(), &chains.top);
    // Only small boards have a short cut, so this takes no time to speak of.
    if B::has_short_cut(plan)
        && let Some(found) = result.misjudged::<B>(&Budgets::unlimited())?
    {
        return refuse(format_args!(
            "the hunt misjudged this board; please report it\n{}",
            found.board
        ));
    }
    Ok(Hunted { result: HuntResult { complete: stop.is_none(), ..result }, stop, finished_alone })
}

/// What a checkpoint keeps of a hunt.
#[derive(Serialize, Deserialize)]
pub struct HuntState {
    /// How long it has hunted.
    seconds: f64,
    #[serde(rename = "ledger")]
    progress: HuntProgress,
    best: Vec<Found>,
}

impl HuntState {
    pub fn of<B: Hunt>(chains: &Chains<B>, seconds: f64) -> Self {
        // In this order, the best boards include all that the progress's steps have found. Those of
        // later steps are only offered again.
        let progress = chains.progress().clone();
        Self { seconds, progress, best: best_of::<B>(&chains.top) }
    }

    /// Puts the chains where they were, and returns the seconds spent.
    pub fn restore<B: Hunt>(self, chains: &Chains<B>, file: &Checkpoint) -> Outcome<f64> {
        let board = |text: &str| {
            board_of::<B>(&chains.plan.recipe, text).or_else(|fault| file.damaged(fault))
        };
        for position in self.progress.positions() {
            board(&position.board)?;
        }
        for found in self.best {
            chains.top.offer(found.score, &board(&found.board)?.canvas());
        }
        *chains.progress() = self.progress;
        Ok(self.seconds)
    }
}

fn best_of<B: Hunt>(top: &Top<Canvas<B::Cell>>) -> Vec<Found> {
    let found =
        |(score, canvas)| Some(Found { score, board: B::from_canvas(&canvas)?.to_string() });
    top.best_first().into_iter().filter_map(found).collect()
}

#[derive(Serialize, Deserialize)]
pub struct HuntResult {
    pub kind: String,
    pub format_version: u64,
    pub plan: Plan,
    pub shard: Shard,
    /// False if it was stopped early.
    pub complete: bool,
    /// The boards scored or, in an exhaustive hunt, the sets of walls covered.
    pub boards: u64,

    pub best: Vec<Found>,
}

#[derive(Serialize, Deserialize)]
pub struct Found {
    pub score: u64,
    pub board: String,
}

impl HuntResult {
    pub fn new<B: Hunt>(plan: Plan, shard: Shard, boards: u64, top: &Top<Canvas<B::Cell>>) -> Self {
        let best = best_of::<B>(top);

        Self {
            kind: Self::KIND.into(),
            format_version: FORMAT_VERSION,
            plan,
            shard,
            complete: true,
            boards,
            best,
        }
    }

    /// The first board whose score the solver does not bear out.
    fn misjudged<B: Hunt>(&self, budgets: &Budgets) -> Outcome<Option<&Found>> {
        let objective = self.plan.objective();
        let options = Options::new(self.plan.recipe.depth()).moves(B::needs_moves(objective));
        let solver = budgets.solver(options);
        let mut session = solver.session();
        for found in &self.best {
            let board = only_board::<B>(&found.board).expect("it was printed or checked");
            let score = B::score(&mut session, &board, objective);
            if score
                .map_err(|error| Failure::stopped(error.budget(), "in scoring the boards again"))?
                != found.score
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Whether it took just the steps that its plan gives its shard.
    fn has_all_steps<B: Hunt>(&self, budgets: &Budgets) -> Outcome<bool> {
        if !self.plan.is_repeatable() {
            return Ok(true);
        }
        let chains = Chains::<B>::new(self.plan.clone(), self.shard);
        let mut left = self.boards;
        // No run takes so many pieces, and adding them up would take long.
        for piece in (self.shard.index..).step_by(self.shard.count as usize).take(1 << 24) {
            require_time(budgets, "in checking the shards")?;
            let steps = chains.steps_of(piece);
            match left.checked_sub(steps.end - steps.start) {
                Some(_) if steps.is_empty() => break,
                Some(rest) => left = rest,
                None => return Ok(false),
            }
        }
        Ok(left == 0)
    }
}

impl ShardResult for HuntResult {
    const KIND: &str = "hunt";

    fn shard(&self) -> Shard {
        self.shard
    }

    fn identity(&self) -> serde_json::Value {
        serde_json::json!(self.plan)
    }

    fn fault<B: Hunt>(&self, budgets: &Budgets) -> Outcome<Option<&'static str>> {
        let Plan { recipe, objective, exhaustive, .. } = &self.plan;
        let problem = B::PROBLEMS.iter().find(|problem| problem.name == recipe.puzzle);
        let is_possible =
            problem.zip(B::Objective::from_word(objective)).is_some_and(|(&problem, objective)| {
                recipe.check::<B>(problem).is_ok()
                    && B::terms(objective, problem, Some(recipe.depth())).is_ok()
                    && (!exhaustive || B::EXHAUSTIVE.is_some_and(|way| (way.steps)(recipe).is_ok()))
            });
        let board_fault =
            || self.best.iter().find_map(|found| board_of::<B>(recipe, &found.board).err());
        Ok(if !self.complete {
            Some("its hunt was interrupted, so it is truncated")
        } else if !is_possible {
            Some("no hunt has its settings")
        } else if let Some(fault) = board_fault() {
            Some(fault)
        } else if !self.has_all_steps::<B>(budgets)? {
            Some("its steps do not add up to its slice")
        } else {
            self.misjudged::<B>(budgets)?.map(|_| "one of its boards does not have its score")
        })
    }

    fn join<B: Hunt>(shards: Vec<Self>) -> Self {
        let top = Top::new(shards[0].plan.top, 1);
        for found in shards.iter().flat_map(|shard| &shard.best) {
            only_board::<B>(&found.board)
                .iter()
                .for_each(|board| top.offer(found.score, &board.canvas()));
        }
        let boards = shards.iter().fold(0u64, |sum, shard| sum.saturating_add(shard.boards));
        Self::new::<B>(shards[0].plan.clone(), Shard::WHOLE, boards, &top)
    }
}
