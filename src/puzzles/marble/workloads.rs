//! What the benchmark measures of marble.
use super::problems::FREE;
use super::profiles::Profile;
use crate::game::Recipe;
use crate::game::Size;
use crate::game::workload::{Class, Pinned, Standard};
use crate::game::workload::{Task, WorkloadPlan};
use crate::{Depth, Kernel};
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
    let repeats = class.pick([2, 16, 128, 1024]);
    let pinned = Pinned::new("ebec146c4c7b1134", 0.012 * repeats as f64);
    // Boards may fill half of the room, and these take over 20 MiB.
    let bytes = 48 << 20;
    let standard = Standard {
        key: "marble-small",
        title: "many marble boards",
        stresses: "task overhead",
        pinned,
        bytes,
    };
    WorkloadPlan {
        standard: Some(standard),
        repeats,
        ..WorkloadPlan::generated(FREE, uniform(10, Depth::Moves(10)), 100_000)
    }
}

fn maze(class: Class) -> WorkloadPlan {
    let pinned = class.pick([
        Pinned::new("7842c45e35698cfb", 0.056),
        Pinned::new("b510b27283b2efac", 0.38),
        Pinned::new("c91b25e555271836", 2.8),
        Pinned::new("be06d8305b20ee82", 22.0),
    ]);
    let bytes = class.pick([16, 80, 400, 1500]) << 20;
    let standard = Standard {
        key: "marble-maze",
        title: "one large maze",
        stresses: "barriers",
        pinned,
        bytes,
    };
    counted(
        standard,
        Recipe {
            density: Some(0.1),
            ..uniform(class.pick([192, 320, 512, 768]), Depth::Unlimited)
        },
    )
}

fn crowd(class: Class) -> WorkloadPlan {
    let pinned = class.pick([
        Pinned::new("a35ffaed6b207821", 0.022),
        Pinned::new("829c5b88388e5c49", 0.18),
        Pinned::new("3f7c1e3fd68bc65b", 1.8),
        Pinned::new("2ef135314f7f3e4b", 15.0),
    ]);
    let bytes = class.pick([24, 100, 400, 2200]) << 20;
    let standard = Standard {
        key: "marble-crowd",
        title: "one crowded board",
        stresses: "memory",
        pinned,
        bytes,
    };
    let depth =
        class.pick([Depth::Moves(19), Depth::Moves(23), Depth::Moves(28), Depth::Unlimited]);
    counted(standard, Recipe { density: Some(0.18), pieces: [3, 2, 1], ..uniform(40, depth) })
}

pub fn standard(class: Class) -> Vec<WorkloadPlan> {
    vec![many(class), maze(class), crowd(class)]
}

pub fn ablations(whole: Techniques, task: Task) -> Vec<(&'static str, Techniques)> {
    match task {
        Task::Solve => vec![
            ("+ visited set", Techniques { slide_tables: false, ..whole }),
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
