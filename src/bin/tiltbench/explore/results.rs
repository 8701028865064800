//! The results of sweeps and hunts, as they are printed, saved and merged.

use super::hunt::Plan;
use super::top::Top;
use crate::failure::{Outcome, refuse};
use crate::flags::search::Techniques;
use crate::flags::values::Shard;
use crate::game::{Game, for_puzzle};
use crate::generate::Recipe;
use crate::output::{self, Format};
use crate::problem::value_name;
use crate::saved::Saved;
use crate::units;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const FORMAT_VERSION: u64 = 1;

/// What `merge` needs of a kind of result.
pub trait Sliced: DeserializeOwned + Serialize {
    const KIND: &str;

    fn shard(&self) -> Shard;

    /// All that must be the same in the shards of one run.
    fn identity(&self) -> serde_json::Value;

    /// What makes it unfit to merge, if anything does.
    fn fault(&self) -> Option<&'static str>;

    /// Joins all the shards of a run, which are in order.
    fn join(shards: Vec<Self>) -> Self;

    fn print_text(&self) -> Outcome;

    fn print(&self, format: Format) -> Outcome {
        if format == Format::Json {
            output::print(output::json_line(self))
        } else {
            self.print_text()
        }
    }
}

/// Joins shards, unless one is missing, repeated, damaged or from another run.
pub fn merge<T: Sliced>(files: &[Saved]) -> Outcome<T> {
    let mut shards: BTreeMap<u64, (&str, T)> = BTreeMap::new();
    for file in files {
        let result: T = file.contents(T::KIND, FORMAT_VERSION)?;
        let shard = result.shard();
        if let Some(fault) =
            if shard.is_valid() { result.fault() } else { Some("its shard is no I/N") }
        {
            return file.damaged(fault);
        }
        if let Some((other, first)) = shards.values().next() {
            let setting = difference("", &first.identity(), &result.identity());
            if let Some(setting) = setting
                .or((first.shard().count != shard.count).then(|| "the number of shards".into()))
            {
                return refuse(format_args!(
                    "{} (shard {shard}) does not match {other}: they differ in {}",
                    file.name,
                    output::printable(&setting)
                ));
            }
        }
        if let Some((other, _)) = shards.insert(shard.index, (&file.name, result)) {
            return refuse(format_args!(
                "shard {shard} is repeated: in {other} and in {}",
                file.name
            ));
        }
    }
    let count = shards.values().next().map_or(0, |(_, first)| first.shard().count);
    let missing: Vec<_> = (0..count)
        .filter(|index| !shards.contains_key(index))
        .map(|index| format!("{index}/{count}"))
        .collect();
    match missing.len() {
        0 => Ok(T::join(shards.into_values().map(|(_, result)| result).collect())),
        1 => refuse(format_args!("shard {} is missing", missing[0])),
        2..=10 => refuse(format_args!("shards {} are missing", missing.join(", "))),
        all => refuse(format_args!(
            "shards {} and {} more are missing",
            missing[..10].join(", "),
            all - 10
        )),
    }
}

/// The first field in which two values differ, with both.
fn difference(field: &str, one: &serde_json::Value, other: &serde_json::Value) -> Option<String> {
    match one.as_object() {
        Some(fields) => {
            fields.iter().find_map(|(name, value)| difference(name, value, &other[name]))
        }
        None => (one != other).then(|| format!("{field} ({other} against {one})")),
    }
}

/// Saved boards are printed as they are, so each must be exactly what this program writes.
fn fault_in<'a>(
    recipe: &Recipe,
    mut boards: impl Iterator<Item = &'a String>,
) -> Option<&'static str> {
    fn is_exact<B: Game>(text: &str) -> bool {
        text.parse::<B>().is_ok_and(|board| board.to_string() == text)
    }
    (!boards.all(|text| for_puzzle!(recipe.puzzle, is_exact(text))))
        .then_some("one of its boards is no board")
}

#[derive(Serialize, Deserialize)]
pub struct Sweep {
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
    /// Node counts, and so the hardest 2048 boards, belong to a version and its techniques.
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
    /// Marble: the tilts. 2048: the nodes searched.
    pub score: u64,
    pub board: String,
}

impl Sliced for Sweep {
    const KIND: &str = "sweep";

    fn shard(&self) -> Shard {
        self.shard
    }

    fn identity(&self) -> serde_json::Value {
        serde_json::json!(self.plan)
    }

    fn fault(&self) -> Option<&'static str> {
        let indices = self.shard.of(self.plan.count);
        let counted = self.answers.values().try_fold(0u64, |sum, &boards| sum.checked_add(boards));
        let whole = self.boards == indices.end - indices.start && counted == Some(self.boards);
        if !whole || self.hardest.iter().any(|hard| !indices.contains(&hard.index)) {
            return Some("its boards do not add up to its slice");
        }
        fault_in(&self.plan.recipe, self.hardest.iter().map(|hard| &hard.board))
    }

    fn join(shards: Vec<Self>) -> Self {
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
        whole.hardest.sort_by_key(|hard| (std::cmp::Reverse(hard.score), hard.index));
        whole.hardest.truncate(whole.plan.top);
        Self { shard: Shard::WHOLE, ..whole }
    }

    fn print_text(&self) -> Outcome {
        const BAR: f64 = 50.0;
        let SweepPlan { recipe, seed, .. } = &self.plan;
        let boards = units::counted(self.boards, "board");
        let mut text = format!(
            "{boards} of {}, {}, depth {}, seed {seed}\n\n",
            recipe.puzzle,
            recipe.size,
            recipe.depth()
        );
        text += &format!("{:>8} {:>14} {:>8}\n", "answer", "boards", "share");
        let most = self.answers.values().max().map_or(1.0, |&most| most as f64);
        for (answer, &boards) in &self.answers {
            let share = 100.0 * boards as f64 / self.boards as f64;
            let bar = "█".repeat((BAR * boards as f64 / most).ceil() as usize);
            text += &format!("{answer:>8} {:>14} {share:>7.2}%  {bar}\n", units::exact(boards));
        }
        for hard in &self.hardest {
            let score =
                units::counted(hard.score, if recipe.puzzle.is_tiles() { "node" } else { "tilt" });
            text += &format!(
                "\nHard: index {}, answer {}, {score}\n{}",
                hard.index, hard.answer, hard.board
            );
        }
        output::print(text)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Hunt {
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

impl Hunt {
    pub fn new<B: Game>(plan: Plan, shard: Shard, boards: u64, top: &Top<B::Cell>) -> Self {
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

    fn join_as<B: Game>(shards: &[Self]) -> Self {
        let top = Top::new(shards[0].plan.top);
        for found in shards.iter().flat_map(|shard| &shard.best) {
            found
                .board
                .parse::<B>()
                .iter()
                .for_each(|board| top.offer(found.score, &board.canvas()));
        }
        let boards = shards.iter().fold(0u64, |sum, shard| sum.saturating_add(shard.boards));
        Self::new::<B>(shards[0].plan.clone(), Shard::WHOLE, boards, &top)
    }
}

impl Sliced for Hunt {
    const KIND: &str = "hunt";

    fn shard(&self) -> Shard {
        self.shard
    }

    fn identity(&self) -> serde_json::Value {
        serde_json::json!(self.plan)
    }

    fn fault(&self) -> Option<&'static str> {
        if !self.complete {
            return Some("its hunt was interrupted, so it is truncated");
        }
        fault_in(&self.plan.recipe, self.best.iter().map(|found| &found.board))
    }

    fn join(shards: Vec<Self>) -> Self {
        for_puzzle!(shards[0].plan.recipe.puzzle, Self::join_as(&shards))
    }

    /// Only the boards go to standard output, so that they can be piped on.
    fn print_text(&self) -> Outcome {
        for (found, rank) in self.best.iter().zip(1..) {
            output::say(format_args!(
                "{rank}: {} {}",
                units::exact(found.score),
                value_name(&self.plan.objective)
            ));
            output::print(&found.board)?;
        }
        if self.plan.exhaustive && self.complete && self.shard.count == 1 {
            output::note(format_args!("proved: no {} board scores higher", self.plan.recipe.size));
        }
        Ok(())
    }
}
