//! What a hunt against a program found. These fields are the JSON.

use super::ranking::{Ranked, Reference, Timing};
use crate::game::{Game, Size};
use crate::judge::verdict::Verdict;
use serde::Serialize;

pub const KIND: &str = "hunt-against";
pub const FORMAT_VERSION: u64 = 1;

#[derive(Serialize)]
pub struct SlowBoards {
    pub kind: &'static str,
    pub format_version: u64,
    /// `TimeLimit` if a board is over the limit. A hunt accepts nothing, so else it is `None`.
    pub verdict: Option<Verdict>,
    pub problem: &'static str,
    pub size: Size,
    pub seed: u64,
    /// The language or standard that a source was built as.
    pub language: Option<String>,
    /// False if it was interrupted.
    pub complete: bool,
    pub time_limit_seconds: f64,
    pub runs: u64,
    /// `None` if no run on a random board had ended.
    pub random: Option<RandomBoards>,
    /// Slowest first.
    pub best: Vec<SlowBoard>,
}

#[derive(Serialize)]
pub struct RandomBoards {
    pub boards: u64,
    pub mean_seconds: f64,
    /// False if a run had to be stopped, so that the true mean is higher.
    pub finished: bool,
}

impl RandomBoards {
    pub(super) fn of(reference: Reference) -> Option<Self> {
        let Timing { seconds, finished } = reference.mean()?;
        Some(Self { boards: reference.boards, mean_seconds: seconds, finished })
    }
}

#[derive(Serialize)]
pub struct SlowBoard {
    /// The median of `runs` runs.
    pub seconds: f64,
    pub runs: u64,
    /// False if the program had to be stopped, so that the true time is longer.
    pub finished: bool,
    pub times_limit: f64,
    /// `None` if the mean of the random boards is not known.
    pub times_random: Option<f64>,
    /// The profile, or other start, from which it was bred.
    pub origin: String,
    pub board: String,
}

impl SlowBoard {
    pub(super) fn of<B: Game>(entry: &Ranked<B>, limit: f64, reference: Reference) -> Self {
        let Timing { seconds, finished } = entry.time();
        let mean = reference.mean().filter(|mean| mean.finished && mean.seconds > 0.0);
        Self {
            seconds,
            runs: entry.runs() as u64,
            finished,
            times_limit: seconds / limit,
            times_random: mean.map(|mean| seconds / mean.seconds),
            origin: entry.ancestry.origin.name::<B>(),
            board: entry.board.to_string(),
        }
    }
}
