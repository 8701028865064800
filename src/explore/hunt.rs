//! Running a hunt, and what it found.

use super::chains::{Chains, Plan};
use super::merge::{FORMAT_VERSION, ShardResult, board_of};
use super::progress::HuntProgress;
use super::shard::Shard;
use super::top::Top;
use super::varied::{self, Scored};
use crate::Budget;
use crate::Options;
use crate::explore::Hunt;
use crate::game::Canvas;
use crate::game::{Word, one_thread};
use crate::system::checkpoint::Checkpoint;
use crate::system::failure::Failure;
use crate::system::failure::require_time;
use crate::system::failure::{Outcome, refuse};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use tiltbench_engine::input::only_board;
use tiltbench_engine::search::Pool;
use tiltbench_engine::search::Resources;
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
    resources: &Resources,
) -> Outcome<Hunted> {
    let plan = &chains.plan;
    let work = || chains.work(options, resources).err().map(|error| error.budget());
    let together = |fork: &Fork| pool.on_each_thread(|_| fork.task(Label::Hunt, work));
    let stops: Vec<_> = trace::fork(together).into_iter().flatten().collect();
    let finished_alone =
        pool.threads() > 1 && stops.contains(&Budget::Memory) && resources.check().is_ok();
    let stop = if finished_alone { work() } else { stops.first().copied() };
    let stop = stop.filter(|&stop| stop != Budget::Time || plan.is_repeatable());

    // A checkpoint has the boards of the unfinished chains with those chains, and not here too.
    let unfinished = chains.progress().positions().flat_map(|at| at.shortlist.clone()).collect();
    let found = [Found::all::<B>(&chains.candidates.best_first()), unfinished].concat();
    let result = HuntResult::new::<B>(plan.clone(), chains.shard, chains.steps(), &found);
    // Only small boards have a short cut, so this takes no time to speak of.
    if B::has_short_cut(plan)
        && let Some(found) = result.misjudged::<B>(&Resources::unlimited())?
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
        Self { seconds, progress, best: Found::all::<B>(&chains.candidates.best_first()) }
    }

    /// Puts the chains where they were, and returns the seconds spent.
    pub fn restore<B: Hunt>(
        mut self,
        chains: &Chains<B>,
        file: &Checkpoint,
        resources: &Resources,
    ) -> Outcome<f64> {
        let plan = &chains.plan;
        let mut scored = Vec::from_iter(self.best.iter_mut().map(|it| (&mut it.score, &it.board)));
        for at in self.progress.positions_mut() {
            scored.push((&mut at.score, &at.board));
            scored.extend(at.shortlist.iter_mut().map(|it| (&mut it.score, &it.board)));
        }
        if let Some(fault) =
            scored.iter().find_map(|(_, board)| board_of::<B>(&plan.recipe, board).err())
        {
            return file.damaged(fault);
        }
        // Work is counted by the engine, and another engine may have begun this hunt. Scoring every
        // board can take minutes, so the first shows whether that is needed.
        for (at, (score, board)) in scored.into_iter().enumerate().filter(|_| B::RANKS_BY_WORK) {
            let earlier = std::mem::replace(score, score_again::<B>(plan, board, resources)?);
            if at == 0 && earlier == *score {
                break;
            }
        }
        for at in self.progress.positions_mut() {
            at.shortlist.sort_by_key(|found| Reverse(found.score));
        }
        for (score, canvas) in self.best.iter().map(Found::scored::<B>) {
            chains.candidates.offer(score, &canvas);
        }
        *chains.progress() = self.progress;
        Ok(self.seconds)
    }
}

/// For a board that was printed or checked.
fn score_again<B: Hunt>(plan: &Plan, board: &str, resources: &Resources) -> Outcome<u64> {
    let objective = plan.objective();
    let solver = resources.solver(one_thread(plan.recipe.depth()).moves(B::needs_moves(objective)));
    let board = only_board::<B>(board).expect("it was printed or checked");
    B::score(&mut solver.session(), &board, objective)
        .map_err(|error| Failure::stopped(error.budget(), "in scoring the boards again"))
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
    /// What a shard picked its best from, so that `merge` can pick as one run would.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<Found>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Found {
    pub score: u64,
    pub board: String,
}

impl Found {
    pub(super) fn of<B: Hunt>(score: u64, canvas: &Canvas<B::Cell>) -> Self {
        let board = B::from_canvas(canvas).expect("changes keep a board valid");
        Self { score, board: board.to_string() }
    }

    pub(super) fn all<B: Hunt>(boards: &[Scored<B>]) -> Vec<Self> {
        boards.iter().map(|(score, canvas)| Self::of::<B>(*score, canvas)).collect()
    }

    pub(super) fn scored<B: Hunt>(&self) -> Scored<B> {
        (self.score, only_board::<B>(&self.board).expect("it was printed or checked").canvas())
    }
}

fn best_of<B: Hunt>(found: &[Found], room: usize) -> Vec<Scored<B>> {
    let top = Top::new(room, 1);
    found.iter().map(Found::scored::<B>).for_each(|(score, canvas)| top.offer(score, &canvas));
    top.best_first()
}

impl HuntResult {
    fn new<B: Hunt>(plan: Plan, shard: Shard, boards: u64, found: &[Found]) -> Self {
        let candidates = best_of::<B>(found, plan.candidates());
        let best = varied::pick::<B, _>(&candidates, plan.top, |scored| &scored.1);
        Self {
            kind: Self::KIND.into(),
            format_version: FORMAT_VERSION,
            plan,
            shard,
            complete: true,
            boards,
            best: best.into_iter().map(|(score, canvas)| Found::of::<B>(*score, canvas)).collect(),
            candidates: (shard.count > 1).then(|| Found::all::<B>(&candidates)),
        }
    }

    /// The first of its best boards whose score the solver does not bear out.
    fn misjudged<B: Hunt>(&self, resources: &Resources) -> Outcome<Option<&Found>> {
        for found in &self.best {
            if score_again::<B>(&self.plan, &found.board, resources)? != found.score {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Whether it took just the steps that its plan gives its shard.
    fn has_all_steps<B: Hunt>(&self, resources: &Resources) -> Outcome<bool> {
        if !self.plan.is_repeatable() {
            return Ok(true);
        }
        let chains = Chains::<B>::new(self.plan.clone(), self.shard);
        let mut left = self.boards;
        // No run takes so many pieces, and adding them up would take long.
        for piece in (self.shard.index..).step_by(self.shard.count as usize).take(1 << 24) {
            require_time(resources, "in checking the shards")?;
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

    fn fault<B: Hunt>(&self, resources: &Resources) -> Outcome<Option<&'static str>> {
        let Plan { recipe, objective, exhaustive, .. } = &self.plan;
        let problem = B::PROBLEMS.iter().find(|problem| problem.name == recipe.puzzle);
        let is_possible =
            problem.zip(B::Objective::from_word(objective)).is_some_and(|(&problem, objective)| {
                recipe.check::<B>(problem).is_ok()
                    && B::terms(objective, problem, Some(recipe.depth())).is_ok()
                    && (!exhaustive || B::EXHAUSTIVE.is_some_and(|way| (way.steps)(recipe).is_ok()))
            });
        let board_fault = || {
            self.best
                .iter()
                .chain(self.candidates.iter().flatten())
                .find_map(|found| board_of::<B>(recipe, &found.board).err())
        };
        Ok(if !self.complete {
            Some("its hunt was interrupted, so it is truncated")
        } else if !is_possible {
            Some("no hunt has its settings")
        } else if let Some(fault) = board_fault() {
            Some(fault)
        } else if !self.has_all_steps::<B>(resources)? {
            Some("its steps do not add up to its slice")
        } else {
            self.misjudged::<B>(resources)?.map(|_| "one of its boards does not have its score")
        })
    }

    fn join<B: Hunt>(shards: Vec<Self>) -> Self {
        let plan = shards[0].plan.clone();
        let boards = shards.iter().fold(0u64, |sum, shard| sum.saturating_add(shard.boards));
        let are_picked = shards.iter().all(|shard| shard.candidates.is_some());
        let found =
            Vec::from_iter(shards.into_iter().flat_map(|it| it.candidates.unwrap_or(it.best)));
        if are_picked {
            return Self::new::<B>(plan, Shard::WHOLE, boards, &found);
        }
        // A whole hunt has picked its boards, and shards of version 0.3 or before keep theirs.
        let best = Found::all::<B>(&best_of::<B>(&found, plan.top));
        Self { best, ..Self::new::<B>(plan, Shard::WHOLE, boards, &[]) }
    }

    fn check_joined<B: Hunt>(&self, resources: &Resources) -> Outcome {
        match self.misjudged::<B>(resources)? {
            Some(_) => refuse("a shard is damaged: one of its boards does not have its score"),
            None => Ok(()),
        }
    }
}
