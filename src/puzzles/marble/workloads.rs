//! What the benchmark measures of marble.
use super::problems::FREE;
use super::profiles::Profile;
use crate::game::Recipe;
use crate::game::Size;
use crate::game::workload::{Class, Standard};
use crate::game::workload::{Task, WorkloadPlan};
use crate::{Depth, Engine, Kernel};
use tiltbench_engine::search::Techniques;

fn uniform(side: usize, depth: Depth) -> Recipe {
    Recipe::new(FREE, Size::square(side), depth)
}

fn counted(standard: Standard, recipe: Recipe) -> WorkloadPlan {
    WorkloadPlan {
        standard: Some(standard),
        task: Task::Count,
        ..WorkloadPlan::generated(FREE, recipe, 1)
    }
}

fn many(class: Class) -> WorkloadPlan {
    let repeats = class.pick([6, 16, 128, 1024]);
    let standard = Standard {
        key: "marble-small-v2",
        title: "many marble boards",
        stresses: "task overhead",
        answers: "bb734c968b7cae28",
        bytes: 0,
    };
    WorkloadPlan {
        standard: Some(standard),
        repeats,
        ..WorkloadPlan::generated(FREE, uniform(10, Depth::Moves(10)), 20_000)
    }
}

fn maze(class: Class) -> WorkloadPlan {
    let answers = class.pick([
        "3324bf566057956c",
        "7842c45e35698cfb",
        "b510b27283b2efac",
        "c91b25e555271836",
    ]);
    let bytes = class.pick([12, 16, 80, 400]) << 20;
    let standard = Standard {
        key: "marble-maze-v2",
        title: "one large maze",
        stresses: "barriers",
        answers,
        bytes,
    };
    counted(
        standard,
        Recipe {
            density: Some(0.1),
            ..uniform(class.pick([144, 192, 320, 512]), Depth::Unlimited)
        },
    )
}

fn crowd(class: Class) -> WorkloadPlan {
    let answers = class.pick([
        "91c9a4371c47820e",
        "e6a6e0585062c205",
        "829c5b88388e5c49",
        "3f7c1e3fd68bc65b",
    ]);
    let bytes = class.pick([16, 40, 100, 400]) << 20;
    let standard = Standard {
        key: "marble-crowd-v2",
        title: "one crowded board",
        stresses: "memory",
        answers,
        bytes,
    };
    let depth = Depth::Moves(class.pick([18, 20, 23, 28]));
    counted(standard, Recipe { density: Some(0.18), pieces: [3, 2, 1], ..uniform(40, depth) })
}

pub fn standard(class: Class) -> Vec<WorkloadPlan> {
    vec![many(class), maze(class), crowd(class)]
}

pub fn ablations(whole: Techniques, task: Task) -> Vec<(&'static str, Techniques)> {
    match task {
        Task::Solve => vec![
            ("+ visited set", Techniques { engine: Engine::Plain, ..Techniques::ALL }),
            ("+ slide tables", Techniques { kernel: Kernel::Scalar, ..whole }),
            ("+ vector kernel", whole),
        ],
        // Even the naive count has a visited set.
        Task::Count => vec![("+ slide tables", whole)],
    }
}

pub fn boards_in_a_sample(recipe: &Recipe, task: Task) -> f64 {
    let cells = recipe.cells() as f64;
    let goes_on = task == Task::Count && recipe.depth.is_none();
    match recipe.pieces {
        [1, 1, _] if cells <= 100.0 => 1e5,
        [reds, blues, _] if goes_on => 1e5 / cells / (cells / 8.0).powi((reds + blues) as i32 - 2),
        [reds, blues, _] => 1e5 / cells / 4f64.powi((reds + blues) as i32 - 2),
    }
}

pub fn is_rare(recipe: &Recipe) -> bool {
    recipe.answer.is_some() || recipe.profile::<Profile>() == Profile::Long
}
