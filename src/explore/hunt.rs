//! Running a hunt, and what it found.

use super::chains::{Chains, Huntable, Plan};
use super::merge::{FORMAT_VERSION, Sliced, fault_in};
use super::shard::Shard;
use super::top::Top;
use crate::Solver;
use crate::input::only_board;
use crate::system::failure::{Failure, Outcome};
use crate::system::interrupt;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

/// Hunts until the chains are done, `length` has passed, or an interrupt comes.
pub fn run<B: Huntable>(
    chains: &Arc<Chains<B>>,
    solver: &Arc<Solver>,
    length: Option<Duration>,
) -> Outcome<HuntResult> {
    // The threads are never joined, so that a long search cannot hold up the results.
    let started = Instant::now();
    let (report, reports) = channel();
    let threads = solver.threads();
    for _ in 0..threads {
        let chains = Arc::clone(chains);
        let solver = Arc::clone(solver);
        let report = report.clone();
        let spawned = std::thread::Builder::new().spawn(move || report.send(chains.work(&solver)));
        spawned.map_err(|error| {
            Failure::Refused(format!("cannot start {threads} threads: {error}"))
        })?;
    }
    drop(report);
    let mut finished = false;
    while !finished
        && !interrupt::requested()
        && length.is_none_or(|length| started.elapsed() < length)
    {
        match reports.recv_timeout(Duration::from_millis(10)) {
            Ok(ended) => ended?,
            Err(waited) => finished = waited == RecvTimeoutError::Disconnected,
        }
    }

    let plan = &chains.plan;
    let complete = finished || !(interrupt::requested() || plan.exhaustive);
    let result =
        HuntResult::new::<B>(plan.clone(), chains.shard, chains.steps.load(Relaxed), &chains.top);
    for found in result.best.iter().filter(|_| B::has_short_cut(plan)) {
        let board = only_board::<B>(&found.board).expect("it was printed from a board");
        let score = B::score(&mut solver.session(), &board, plan.objective())?;
        assert_eq!(score, found.score, "the hunt misjudged\n{board}");
    }
    Ok(HuntResult { complete, ..result })
}

#[derive(Serialize, Deserialize)]
pub struct HuntResult {
    pub kind: String,
    pub format_version: u64,
    pub plan: Plan,
    pub shard: Shard,
    /// False if it was interrupted.
    pub complete: bool,
    /// The boards scored or, in an exhaustive hunt, the sets of walls covered.
    pub boards: u64,
    /// For each score among the best boards, how many of them have it.
    pub answers: BTreeMap<u64, u64>,
    pub best: Vec<Found>,
}

#[derive(Serialize, Deserialize)]
pub struct Found {
    pub score: u64,
    pub board: String,
}

impl HuntResult {
    pub fn new<B: Huntable>(plan: Plan, shard: Shard, boards: u64, top: &Top<B::Cell>) -> Self {
        let found =
            |(score, canvas)| Some(Found { score, board: B::from_canvas(&canvas)?.to_string() });
        let best = top.best_first().into_iter().filter_map(found).collect::<Vec<_>>();
        let mut answers = BTreeMap::new();
        best.iter().for_each(|found| *answers.entry(found.score).or_default() += 1);
        Self {
            kind: Self::KIND.into(),
            format_version: FORMAT_VERSION,
            plan,
            shard,
            complete: true,
            boards,
            answers,
            best,
        }
    }
}

impl Sliced for HuntResult {
    const KIND: &str = "hunt";

    fn shard(&self) -> Shard {
        self.shard
    }

    fn identity(&self) -> serde_json::Value {
        serde_json::json!(self.plan)
    }

    fn fault<B: Huntable>(&self) -> Option<&'static str> {
        if !self.complete {
            return Some("its hunt was interrupted, so it is truncated");
        }
        fault_in::<B>(self.best.iter().map(|found| &found.board))
    }

    fn join<B: Huntable>(shards: Vec<Self>) -> Self {
        let top = Top::new(shards[0].plan.top);
        for found in shards.iter().flat_map(|shard| &shard.best) {
            only_board::<B>(&found.board)
                .iter()
                .for_each(|board| top.offer(found.score, &board.canvas()));
        }
        let boards = shards.iter().fold(0u64, |sum, shard| sum.saturating_add(shard.boards));
        Self::new::<B>(shards[0].plan.clone(), Shard::WHOLE, boards, &top)
    }
}
