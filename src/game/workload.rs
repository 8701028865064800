//! What the benchmark measures: workloads, and the size classes of the standard ones. A class is
//! the same work on every machine.

use super::{Game, Problem, Recipe};
use crate::Depth;
use std::path::PathBuf;
use std::time::Duration;

/// About how many times the work of the class before it each class has.
pub const GROWTH: u32 = 8;

/// The seed that the pinned results belong to.
pub const SEED: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Class {
    /// About 10 s, for CI
    Small,
    /// About 40 s on two cores
    Medium,
    /// Eight times the work of medium, for 16 cores
    Large,
    /// Eight times large, for 64 cores
    Huge,
}

impl Class {
    /// Its own of four values, given from the smallest class up.
    pub fn pick<T: Copy>(self, values: [T; 4]) -> T {
        values[self as usize]
    }

    pub fn larger(self) -> Option<Self> {
        self.pick([Some(Self::Medium), Some(Self::Large), Some(Self::Huge), None])
    }

    /// The geometric mean of the workloads' times that scores 1,000. Medium's defines the score. The
    /// others give one thread the same score, and are measured by `scripts/repeatability.py pin`.
    pub fn par_seconds(self) -> f64 {
        self.pick([0.0082, 0.025, 0.173, 1.42])
    }

    /// How long the rounds take on two cores, unless the fewest take longer. A shared host can be
    /// slow for tens of seconds, so a shorter run may have no sample at its usual speed.
    pub fn rounds_time(self) -> Duration {
        Duration::from_secs(self.pick([10, 40, 40, 40]))
    }

    /// The longest pass, on a slow machine.
    pub fn time_limit(self) -> Duration {
        Duration::from_secs(self.pick([10, 10, 10, 80]))
    }
}

/// What is fixed about a standard workload in one class.
#[derive(Clone, Copy)]
pub struct Standard {
    /// Its name in `--export-tracker`. The number at its end rises when its work changes.
    pub key: &'static str,
    pub title: &'static str,
    pub stresses: &'static str,
    /// The checksum that every run must reproduce.
    pub answers: &'static str,
    /// The room that its search needs in the memory budget.
    pub bytes: u64,
}

#[derive(Clone)]
pub enum BoardSource {
    Generated {
        recipe: Recipe,
        count: u64,
    },
    /// Boards that the caller reads.
    File(PathBuf),
}

/// What is asked of each board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Task {
    /// Find each board's answer
    Solve,
    /// Count every state within the depth
    Count,
}

#[derive(Clone)]
pub struct WorkloadPlan {
    pub standard: Option<Standard>,
    pub puzzle: Problem,
    pub depth: Depth,
    pub task: Task,
    pub source: BoardSource,
    /// How many times a pass goes through the boards.
    pub repeats: u64,
}

impl WorkloadPlan {
    /// To solve so many boards of a recipe, once each.
    pub fn generated(puzzle: Problem, recipe: Recipe, count: u64) -> Self {
        Self {
            standard: None,
            puzzle,
            depth: recipe.depth(),
            task: Task::Solve,
            source: BoardSource::Generated { recipe, count },
            repeats: 1,
        }
    }

    pub fn finds_moves(&self) -> bool {
        self.task == Task::Solve && self.puzzle.prints_moves()
    }

    /// Whether it is as many boards as another, no smaller, and searched no less deeply.
    pub fn includes(&self, other: &Self) -> bool {
        let boards = match (&self.source, &other.source) {
            (
                BoardSource::Generated { recipe, count },
                BoardSource::Generated { recipe: theirs, count: their_count },
            ) => {
                count >= their_count
                    && recipe.size.rows >= theirs.size.rows
                    && recipe.size.cols >= theirs.size.cols
            }
            (BoardSource::File(path), BoardSource::File(theirs)) => path == theirs,
            _ => false,
        };
        boards && self.standard.is_none() && self.depth >= other.depth
    }
}

/// The boards of a workload for which the user gave no number.
pub fn usual_count<B: Game>(
    recipe: &Recipe,
    task: Task,
    with_processes: bool,
    with_plain: bool,
) -> u64 {
    // The plain engine moves cell by cell, so the more cells, the further it falls behind.
    let cost = if with_plain { recipe.cells().clamp(10, 100) as f64 } else { 1.0 };
    let most = if with_processes {
        20.0
    } else if B::is_rare(recipe) {
        100.0
    } else {
        1e5
    };
    // One significant digit.
    let count = (B::boards_in_a_sample(recipe, task) / cost).clamp(1.0, most) as u64;
    count - count % 10u64.pow(count.ilog10())
}
