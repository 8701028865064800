//! What the benchmark measures of 2048.
use super::problems::FREE;
use crate::game::Recipe;
use crate::game::Size;
use crate::game::workload::{Class, Pinned, Standard};
use crate::game::workload::{Task, WorkloadPlan};
use crate::{Depth, Kernel};
use tiltbench_engine::search::Techniques;

fn uniform(side: usize, depth: u64) -> Recipe {
    Recipe::new(FREE, Size::square(side), Depth::Moves(depth))
}

fn many_small(class: Class) -> WorkloadPlan {
    let repeats = class.pick([2, 16, 128, 1024]);
    let pinned = Pinned::new("a69503a72ceaec94", 0.0195 * repeats as f64);
    let standard = Standard {
        key: "2048-small",
        title: "many small 2048 boards",
        stresses: "vector lanes",
        pinned,
        bytes: 0,
    };
    WorkloadPlan {
        standard: Some(standard),
        repeats,
        ..WorkloadPlan::generated(FREE, uniform(4, 5), 100_000)
    }
}

fn one_deep(class: Class) -> WorkloadPlan {
    let pinned = class.pick([
        Pinned::new("5317697c62949525", 0.026),
        Pinned::new("5429159db3258305", 0.26),
        Pinned::new("5429159db3258305", 2.5),
        Pinned::new("5429159db3258305", 25.0),
    ]);
    let standard = Standard {
        key: "2048-deep",
        title: "one deep 2048 board",
        stresses: "work stealing",
        pinned,
        bytes: 0,
    };
    let recipe = uniform(class.pick([22, 20, 20, 20]), class.pick([13, 17, 19, 21]));
    WorkloadPlan { standard: Some(standard), ..WorkloadPlan::generated(FREE, recipe, 1) }
}

pub fn standard(class: Class) -> Vec<WorkloadPlan> {
    vec![many_small(class), one_deep(class)]
}

pub fn ablations(whole: Techniques, task: Task) -> Vec<(&'static str, Techniques)> {
    let scalar = Techniques { kernel: Kernel::Scalar, ..whole };
    match task {
        Task::Solve => {
            vec![
                ("+ pruning", Techniques { memo: false, ..scalar }),
                ("+ table", scalar),
                ("+ vector kernel", whole),
            ]
        }
        Task::Count => vec![("+ packed states", scalar), ("+ vector kernel", whole)],
    }
}

pub fn boards_in_a_sample(recipe: &Recipe, task: Task) -> f64 {
    let cells = recipe.cells() as f64;
    // Pruning keeps each further move of a solve to a little over twice the work.
    match (recipe.depth.map(|depth| depth.clamp(4, 30) as f64), task) {
        (Some(depth), Task::Solve) => 1.5e6 / cells.max(100.0) / 2.3f64.powf(depth - 5.0),
        (Some(depth), Task::Count) => 4e6 / cells.max(100.0) / 3f64.powf(depth - 0.5),
        (None, Task::Solve) => 1e4 / cells,
        (None, Task::Count) => 1e3 / cells,
    }
}
