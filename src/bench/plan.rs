//! The workloads to run.

use super::class::{Class, Standard};
use crate::Depth;
use crate::generate::{Generate, Recipe};
use crate::problem::{Choice, Named, Problem, Techniques};
use std::path::PathBuf;

#[derive(Clone)]
pub enum Source {
    Generated {
        recipe: Recipe,
        count: u64,
    },
    /// Boards that the caller reads.
    File(PathBuf),
}

/// What is asked of each board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Solve,
    Count,
}

impl Named for Task {
    const CHOICES: &[Choice<Self>] = &[
        Choice::new(Self::Solve, "solve", "Find each board's answer"),
        Choice::new(Self::Count, "count", "Count every state within the depth"),
    ];
}

#[derive(Clone)]
pub struct WorkloadPlan {
    pub standard: Option<Standard>,
    pub puzzle: Problem,
    pub depth: Depth,
    pub task: Task,
    pub source: Source,
    /// How many times a pass goes through the boards.
    pub repeats: u64,
}

/// What the benchmark needs of a puzzle.
pub trait Benchmarked: Generate {
    /// What the fast engine adds to the last of the [`ablations`](Self::ablations).
    const LAST_STEP: &str;

    /// Its workloads in the standard set.
    fn standard(class: Class) -> Vec<WorkloadPlan>;

    /// The steps between the naive engine and the whole fast one.
    fn ablations(whole: Techniques, task: Task) -> Vec<(&'static str, Techniques)>;

    /// The vector instructions that it uses on this processor.
    fn vector_level(techniques: Techniques) -> &'static str;

    /// About as many boards as the fast engine gets through in a tenth of a second.
    fn boards_in_a_sample(recipe: &Recipe, task: Task) -> f64;

    /// Whether the recipe's boards are found by a search.
    fn is_rare(recipe: &Recipe) -> bool {
        recipe.answer.is_some()
    }
}

impl WorkloadPlan {
    /// To solve so many boards of a recipe, once each.
    pub fn generated(puzzle: Problem, recipe: Recipe, count: u64) -> Self {
        Self {
            standard: None,
            puzzle,
            depth: recipe.depth(),
            task: Task::Solve,
            source: Source::Generated { recipe, count },
            repeats: 1,
        }
    }

    /// Whether it is as many boards as another, no smaller, and searched no less deeply.
    pub fn includes(&self, other: &Self) -> bool {
        let boards = match (&self.source, &other.source) {
            (
                Source::Generated { recipe, count },
                Source::Generated { recipe: theirs, count: their_count },
            ) => {
                count >= their_count
                    && recipe.size.rows >= theirs.size.rows
                    && recipe.size.cols >= theirs.size.cols
            }
            (Source::File(path), Source::File(theirs)) => path == theirs,
            _ => false,
        };
        boards && self.standard.is_none() && self.depth >= other.depth
    }
}

pub fn usual_count<B: Benchmarked>(recipe: &Recipe, task: Task, with_processes: bool) -> u64 {
    let most = if with_processes {
        20.0
    } else if B::is_rare(recipe) {
        100.0
    } else {
        1e5
    };
    // One significant digit.
    let count = B::boards_in_a_sample(recipe, task).clamp(1.0, most) as u64;
    count - count % 10u64.pow(count.ilog10())
}
