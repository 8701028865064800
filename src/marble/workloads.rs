//! What the benchmark measures of marble.

use super::Board;
use super::problems::FREE;
use super::profiles::Profile;
use crate::bench::class::{Class, Pinned, Standard};
use crate::bench::plan::{Benchmarked, Task, WorkloadPlan};
use crate::generate::Recipe;
use crate::problem::{Size, Techniques};
use crate::{Depth, Kernel};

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
    let repeats = class.pick([1, 10, 80, 640]);
    let pinned = Pinned::new("ebec146c4c7b1134", 0.04 * repeats as f64);
    let standard =
        Standard { title: "many marble boards", stresses: "task overhead", pinned, bytes: 0 };
    WorkloadPlan {
        standard: Some(standard),
        repeats,
        ..WorkloadPlan::generated(FREE, uniform(10, Depth::Moves(10)), 100_000)
    }
}

fn maze(class: Class) -> WorkloadPlan {
    let pinned = class.pick([
        Pinned::new("a67252f426b3b9c9", 0.06),
        Pinned::new("298b05a4ae55853f", 0.42),
        Pinned::new("2ebdf47e8875a484", 3.0),
        Pinned::new("be06d8305b20ee82", 40.0),
    ]);
    let bytes = class.pick([16, 64, 250, 1500]) << 20;
    let standard = Standard { title: "one large maze", stresses: "barriers", pinned, bytes };
    counted(
        standard,
        Recipe {
            density: Some(0.1),
            ..uniform(class.pick([176, 288, 448, 768]), Depth::Unlimited)
        },
    )
}

fn crowd(class: Class) -> WorkloadPlan {
    let pinned = class.pick([
        Pinned::new("91c9a4371c47820e", 0.04),
        Pinned::new("e96bed61c64b2ef4", 0.4),
        Pinned::new("4f5b3130caa2dc76", 4.0),
        Pinned::new("2ef135314f7f3e4b", 40.0),
    ]);
    let bytes = class.pick([16, 120, 900, 6800]) << 20;
    let standard = Standard { title: "one crowded board", stresses: "memory", pinned, bytes };
    let depth =
        class.pick([Depth::Moves(18), Depth::Moves(22), Depth::Moves(27), Depth::Unlimited]);
    counted(standard, Recipe { density: Some(0.18), pieces: [3, 2, 1], ..uniform(40, depth) })
}

impl Benchmarked for Board {
    const LAST_STEP: &str = "+ slide tables";

    fn standard(class: Class) -> Vec<WorkloadPlan> {
        vec![many(class), maze(class), crowd(class)]
    }

    fn ablations(whole: Techniques, task: Task) -> Vec<(&'static str, Techniques)> {
        match task {
            Task::Solve => vec![("+ visited set", Techniques { no_slide_tables: true, ..whole })],
            // Even the naive count has a visited set.
            Task::Count => Vec::new(),
        }
    }

    /// `--kernel` is for 2048 alone.
    fn vector_level(techniques: Techniques) -> &'static str {
        Techniques { kernel: Kernel::Auto, ..techniques }.kernel_name()
    }

    fn boards_in_a_sample(recipe: &Recipe, task: Task) -> f64 {
        let cells = recipe.cells() as f64;
        let goes_on = task == Task::Count && recipe.depth.is_none();
        match recipe.pieces {
            [1, 1, _] if cells <= 100.0 => 1e5,
            [reds, blues, _] if goes_on => {
                1e5 / cells / (cells / 8.0).powi((reds + blues) as i32 - 2)
            }
            [reds, blues, _] => 1e5 / cells / 4f64.powi((reds + blues) as i32 - 2),
        }
    }

    fn is_rare(recipe: &Recipe) -> bool {
        recipe.answer.is_some() || recipe.profile::<Profile>() == Profile::Long
    }
}
