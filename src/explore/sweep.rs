//! Solving many random boards, for the spread of their answers and the hardest of them.
use super::merge::{FORMAT_VERSION, ShardResult, board_of};
use super::shard::Shard;
use super::top::Top;
use crate::explore::Hunt;
use crate::game::Problem;
use crate::game::by_word;
use crate::game::saved_techniques;
use crate::game::{Game, Recipe};
use crate::system::failure::Outcome;
use crate::{Budget, Feed, SearchError, Session, Solution, Solver};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tiltbench_engine::input::only_board;
use tiltbench_engine::search::Resources;
use tiltbench_engine::search::Techniques;

/// What the first boards of a shard came to. A checkpoint keeps this.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Totals {
    pub boards: u64,
    #[serde(deserialize_with = "numbered")]
    pub answers: BTreeMap<i64, u64>,
    /// Hardest first and, of equals, earliest first.
    pub hardest: Vec<Hard>,
}

/// JSON's keys are strings, and serde does not read them as numbers in a flattened struct.
fn numbered<'a, D: serde::Deserializer<'a>>(input: D) -> Result<BTreeMap<i64, u64>, D::Error> {
    let entry =
        |(key, count): (String, u64)| Ok((key.parse().map_err(serde::de::Error::custom)?, count));
    BTreeMap::<String, u64>::deserialize(input)?.into_iter().map(entry).collect()
}

/// A sweep that is under way.
pub struct Sweep {
    pub plan: SweepPlan,
    pub shard: Shard,
    /// All but the hardest boards. Its lock also keeps the two in step.
    totals: Mutex<Totals>,
    hardest: Top<Hard>,
}

/// One board's result, with the board if it may be among the hardest.
struct Swept<B> {
    answer: i64,
    score: u64,
    board: Option<Box<B>>,
}

impl Sweep {
    pub fn new(plan: SweepPlan, shard: Shard, mut totals: Totals) -> Self {
        let hardest = top_of(plan.top, std::mem::take(&mut totals.hardest));
        Self { plan, shard, totals: Mutex::new(totals), hardest }
    }

    fn lock(&self) -> MutexGuard<'_, Totals> {
        self.totals.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn boards_done(&self) -> u64 {
        self.lock().boards
    }

    pub fn totals(&self) -> Totals {
        let totals = self.lock();
        Totals { hardest: ranked(&self.hardest), ..totals.clone() }
    }

    /// Goes through the boards that are left, and returns the result so far.
    pub fn run<B: Hunt>(
        &self,
        problem: Problem,
        solver: &Solver,
        resources: &Resources,
    ) -> Outcome<SweepResult> {
        let mut indices = self.shard.of(self.plan.count);
        indices.start += self.boards_done();
        let mut missing = None;
        let searched = solver.stream_runs(
            indices.map(|index| Feed::Item(index, self.plan.recipe.cells())),
            |session, indices, results| {
                self.solve::<B>(problem, session, resources, indices, results)
            },
            |indices, results| {
                missing = self.add(indices, results);
                if missing.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        if let Some(index) = missing {
            return Err(self.plan.recipe.found_none(index));
        }
        Ok(SweepResult {
            kind: SweepResult::KIND.into(),
            format_version: FORMAT_VERSION,
            plan: self.plan.clone(),
            shard: self.shard,
            unfinished: searched.err().map(|(_, error)| StoppedBy(error.budget())),
            totals: self.totals(),
        })
    }

    /// A result is `None` where the recipe has no board.
    fn solve<B: Hunt>(
        &self,
        problem: Problem,
        session: &mut Session<B>,
        resources: &Resources,
        indices: &[u64],
        results: &mut Vec<Option<Swept<B>>>,
    ) -> Result<(), SearchError> {
        let mut boards = Vec::with_capacity(indices.len());
        let made = self.plan.recipe.boards::<B>(self.plan.seed, indices, resources, &mut boards);
        let mut solutions = Vec::with_capacity(boards.len());
        let solved = solve_repeatably(session, &boards, &mut solutions);

        results.extend(boards.iter().zip(&solutions).map(|(board, solution)| {
            let score = B::hardness(solution);
            let board = self.hardest.admits(score).then(|| Box::new(board.clone()));
            Some(Swept { answer: problem.number(solution.answer), score, board })
        }));
        solved.and(made).map(|()| results.extend(indices[boards.len()..].iter().map(|_| None)))
    }

    /// Adds results up to the first index that has no board, and returns that.
    fn add<B: Hunt>(&self, indices: &[u64], results: &[Option<Swept<B>>]) -> Option<u64> {
        let mut totals = self.lock();
        for (&index, result) in indices.iter().zip(results) {
            let &Some(Swept { answer, score, ref board }) = result else { return Some(index) };
            totals.boards += 1;
            *totals.answers.entry(answer).or_default() += 1;
            if let Some(board) = board {
                self.hardest.insert(score, || Hard {
                    index,
                    answer,
                    score,
                    board: board.to_string(),
                });
            }
        }
        None
    }
}

fn top_of(room: usize, boards: impl IntoIterator<Item = Hard>) -> Top<Hard> {
    let top = Top::new(room, 0);
    boards.into_iter().for_each(|hard| top.insert(hard.score, || hard));
    top
}

fn ranked(top: &Top<Hard>) -> Vec<Hard> {
    top.best_first().into_iter().map(|(_, hard)| hard).collect()
}

/// Where work is the score, a search that was refused memory has run out of it, though it went on.
/// The stream then tries again with no other search beside it.
fn solve_repeatably<B: Hunt>(
    session: &mut Session<B>,
    boards: &[B],
    solutions: &mut Vec<Solution>,
) -> Result<(), SearchError> {
    let before = solutions.len();
    let refusals = session.context().resources().refusals();
    let solved = session.solve_all(boards, solutions);
    if !B::RANKS_BY_WORK
        || boards.is_empty()
        || session.context().resources().refusals() == refusals
    {
        return solved;
    }
    solutions.truncate(before);
    if boards.len() == 1 {
        return Err(Budget::Memory.into());
    }
    boards.chunks(1).try_for_each(|board| solve_repeatably(session, board, solutions))
}

impl Totals {
    /// Counts the work on the kept boards again, since another engine may have begun the sweep. The
    /// solver is the sweep's own.
    pub fn score_again<B: Hunt>(&mut self, solver: &Solver) -> Result<(), SearchError> {
        let mut session = solver.session();
        for hard in self.hardest.iter_mut().filter(|_| B::RANKS_BY_WORK) {
            let board = only_board::<B>(&hard.board).expect("it was checked");
            let mut solutions = Vec::new();
            solve_repeatably(&mut session, &[board], &mut solutions)?;
            hard.score = B::hardness(&solutions[0]);
        }
        Ok(())
    }

    /// What shows that these are not the totals of the first boards of a shard.
    pub fn fault<B: Game>(&self, plan: &SweepPlan, shard: Shard) -> Option<&'static str> {
        let indices = shard.of(plan.count);
        let counted = self.answers.values().try_fold(0u64, |sum, &boards| sum.checked_add(boards));
        let adds_up = self.boards <= indices.end - indices.start && counted == Some(self.boards);
        if !adds_up || self.hardest.iter().any(|hard| !indices.contains(&hard.index)) {
            return Some("its boards do not add up to its slice");
        }
        self.hardest.iter().find_map(|hard| board_of::<B>(&plan.recipe, &hard.board).err())
    }
}

#[derive(Serialize, Deserialize)]
pub struct SweepResult {
    pub kind: String,
    pub format_version: u64,
    pub plan: SweepPlan,
    pub shard: Shard,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<StoppedBy>,
    #[serde(flatten)]
    pub totals: Totals,
}

/// Why a sweep stopped early.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoppedBy(#[serde(with = "by_word")] pub Budget);

#[derive(Clone, Serialize, Deserialize)]
pub struct SweepPlan {
    /// Node counts, and so perhaps the hardest boards, belong to a version and its techniques.
    pub version: String,
    #[serde(with = "saved_techniques")]
    pub techniques: Techniques,
    pub recipe: Recipe,
    pub seed: u64,
    /// The boards of all shards together.
    pub count: u64,
    pub top: usize,
}

/// Ordered by index.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Hard {
    /// Its number among the boards of the seed, from 0.
    pub index: u64,
    pub answer: i64,
    /// Its [`Hunt::hardness`].
    pub score: u64,
    pub board: String,
}

impl ShardResult for SweepResult {
    const KIND: &str = "sweep";

    fn shard(&self) -> Shard {
        self.shard
    }

    fn identity(&self) -> serde_json::Value {
        serde_json::json!(self.plan)
    }

    fn fault<B: Hunt>(&self, _: &Resources) -> Outcome<Option<&'static str>> {
        let indices = self.shard.of(self.plan.count);
        Ok(if self.unfinished.is_some() {
            Some("its sweep is unfinished, so it is truncated")
        } else if self.totals.boards != indices.end - indices.start {
            Some("its boards do not add up to its slice")
        } else {
            self.totals.fault::<B>(&self.plan, self.shard)
        })
    }

    fn join<B: Hunt>(shards: Vec<Self>) -> Self {
        let mut shards = shards.into_iter();
        let mut whole = shards.next().expect("a run has a shard");
        let totals = &mut whole.totals;
        for shard in shards {
            totals.boards += shard.totals.boards;
            for (answer, boards) in shard.totals.answers {
                *totals.answers.entry(answer).or_default() += boards;
            }
            totals.hardest.extend(shard.totals.hardest);
        }
        totals.hardest = ranked(&top_of(whole.plan.top, totals.hardest.drain(..)));
        Self { shard: Shard::WHOLE, ..whole }
    }
}
