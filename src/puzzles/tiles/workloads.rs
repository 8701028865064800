//! What the benchmark measures of 2048.
use super::problems::FREE;
use crate::game::Recipe;
use crate::game::Size;
use crate::game::workload::{Class, Standard};
use crate::game::workload::{Task, WorkloadPlan};
use crate::{Depth, Engine, Kernel};
use tiltbench_engine::search::Techniques;

fn uniform(side: usize, depth: u64) -> Recipe {
    Recipe::new(FREE, Size::square(side), Depth::Moves(depth))
}

fn many_small(class: Class) -> WorkloadPlan {
    let repeats = class.pick([3, 10, 80, 640]);
    let standard = Standard {
        key: "2048-small-v2",
        title: "many small 2048 boards",
        stresses: "vector lanes",
        answers: "cef18b128f2dbbad",
        bytes: 0,
    };
    WorkloadPlan {
        standard: Some(standard),
        repeats,
        ..WorkloadPlan::generated(FREE, uniform(4, 5), 20_000)
    }
}

fn one_deep(class: Class) -> WorkloadPlan {
    let answers = class.pick([
        "5317697c62949525",
        "5317697c62949525",
        "5429159db3258305",
        "5429159db3258305",
    ]);
    let standard = Standard {
        key: "2048-deep-v2",
        title: "one deep 2048 board",
        stresses: "work stealing",
        answers,
        bytes: 0,
    };
    let recipe = uniform(20, class.pick([13, 14, 17, 19]));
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
                ("+ table", Techniques { engine: Engine::Plain, ..Techniques::ALL }),
                ("+ pruning", scalar),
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
