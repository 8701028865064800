//! Solving many random boards, for the spread of their answers and the hardest of them.

use super::chains::Huntable;
use super::merge::{FORMAT_VERSION, Sliced, fault_in};
use super::shard::Shard;
use crate::generate::{Generate, Recipe};
use crate::problem::{Problem, Techniques};
use crate::system::failure::{Failure, Outcome};
use crate::text::units;
use crate::{Budget, Feed, SearchError, Session, Solution, Solver};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub trait Sweepable: Generate {
    /// The unit of [`hardness`](Self::hardness).
    const HARDNESS: &str;
    /// Whether that is the search's work, which repeats exactly only with one thread on a board.
    const RANKS_BY_WORK: bool;

    fn hardness(solution: &Solution) -> u64;
}

/// Sweeps a shard, and counts the finished boards in `done`.
pub fn run<B: Sweepable>(
    plan: SweepPlan,
    problem: Problem,
    shard: Shard,
    solver: &Solver,
    done: &AtomicU64,
) -> Outcome<SweepResult> {
    let indices = shard.of(plan.count);
    let boards = indices.end - indices.start;
    let board = |index: u64| plan.recipe.board::<B>(plan.seed, index);
    let solve = |session: &mut Session<B>, indices: &[u64], results: &mut Vec<_>| {
        let made: Vec<B> = indices.iter().map_while(|&index| board(index)).collect();
        let mut solutions = Vec::with_capacity(made.len());
        let solved = session.solve_all(&made, &mut solutions);
        let scored =
            |solution: &Solution| Some((problem.number(solution.answer), B::hardness(solution)));
        results.extend(solutions.iter().map(scored));
        solved.map(|()| results.extend(indices[made.len()..].iter().map(|_| None)))
    };
    let mut answers = BTreeMap::new();
    let mut hardest = BinaryHeap::new();
    let mut missing = None;
    let feed = indices.map(|index| Feed::Item(index, plan.recipe.cells()));
    let searched = solver.stream_runs(feed, solve, |indices, results| {
        for (&index, result) in indices.iter().zip(results) {
            let Some((answer, score)) = *result else {
                missing = Some(index);
                return ControlFlow::Break(());
            };
            *answers.entry(answer).or_default() += 1;
            let entry = (Reverse(score), index, answer);
            if hardest.len() < plan.top {
                hardest.push(entry);
            } else if let Some(mut easiest) = hardest.peek_mut().filter(|easiest| entry < **easiest)
            {
                *easiest = entry;
            }
        }
        done.fetch_add(results.len() as u64, Relaxed);
        ControlFlow::Continue(())
    });
    if let Some(index) = missing {
        return Err(plan.recipe.found_none(index));
    }
    searched.map_err(|(index, error)| match error {
        SearchError::Unfinished { budget: Budget::Time, .. } => late(done.load(Relaxed), boards),
        _ => Failure::search(format_args!("board number {index}"), &error),
    })?;

    let hard = |(Reverse(score), index, answer)| {
        Some(Hard { index, answer, score, board: board(index)?.to_string() })
    };
    let hardest = hardest.into_sorted_vec().into_iter().filter_map(hard).collect();
    let kind = SweepResult::KIND.into();
    Ok(SweepResult { kind, format_version: FORMAT_VERSION, plan, shard, boards, answers, hardest })
}

pub fn late(done: u64, boards: u64) -> Failure {
    Failure::Budget(format!(
        "the time limit ran out after {} of {}\n  help: raise --time-limit, or lower --count",
        units::exact(done),
        units::counted(boards, "board")
    ))
}

#[derive(Serialize, Deserialize)]
pub struct SweepResult {
    pub kind: String,
    pub format_version: u64,
    pub plan: SweepPlan,
    pub shard: Shard,
    pub boards: u64,
    pub answers: BTreeMap<i64, u64>,
    pub hardest: Vec<Hard>,
}

#[derive(Serialize, Deserialize)]
pub struct SweepPlan {
    /// Node counts, and so perhaps the hardest boards, belong to a version and its techniques.
    pub version: String,
    pub techniques: Techniques,
    pub recipe: Recipe,
    pub seed: u64,
    /// The boards of all shards together.
    pub count: u64,
    pub top: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Hard {
    /// Its number among the boards of the seed, from 0.
    pub index: u64,
    pub answer: i64,
    /// Its [`Sweepable::hardness`].
    pub score: u64,
    pub board: String,
}

impl Sliced for SweepResult {
    const KIND: &str = "sweep";

    fn shard(&self) -> Shard {
        self.shard
    }

    fn identity(&self) -> serde_json::Value {
        serde_json::json!(self.plan)
    }

    fn fault<B: Huntable>(&self) -> Option<&'static str> {
        let indices = self.shard.of(self.plan.count);
        let counted = self.answers.values().try_fold(0u64, |sum, &boards| sum.checked_add(boards));
        let whole = self.boards == indices.end - indices.start && counted == Some(self.boards);
        if !whole || self.hardest.iter().any(|hard| !indices.contains(&hard.index)) {
            return Some("its boards do not add up to its slice");
        }
        fault_in::<B>(self.hardest.iter().map(|hard| &hard.board))
    }

    fn join<B: Huntable>(shards: Vec<Self>) -> Self {
        let add = |mut whole: Self, shard: Self| {
            whole.boards += shard.boards;
            shard
                .answers
                .into_iter()
                .for_each(|(answer, boards)| *whole.answers.entry(answer).or_default() += boards);
            whole.hardest.extend(shard.hardest);
            whole
        };
        let mut whole = shards.into_iter().reduce(add).expect("a run has a shard");
        whole.hardest.sort_by_key(|hard| (Reverse(hard.score), hard.index));
        whole.hardest.truncate(whole.plan.top);
        Self { shard: Shard::WHOLE, ..whole }
    }
}
