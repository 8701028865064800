//! What the benchmark measures of 2048.

use super::Board;
use super::problems::FREE;
use crate::bench::plan::{Benchmarked, WorkloadPlan};
use crate::generate::Recipe;
use crate::problem::Techniques;
use crate::{Depth, Kernel};

impl Benchmarked for Board {
    const LAST_STEP: &str = "+ vector kernel";

    fn standard() -> Vec<WorkloadPlan> {
        vec![
            WorkloadPlan::titled("many small 2048 boards", FREE, 4, Depth::Moves(5), 4000, None),
            WorkloadPlan::titled("one deep 2048 board", FREE, 20, Depth::Moves(14), 1, None),
        ]
    }

    fn ablations(whole: Techniques) -> Vec<(&'static str, Techniques)> {
        let scalar = Techniques { kernel: Kernel::Scalar, ..whole };
        vec![("+ pruning", Techniques { no_memo: true, ..scalar }), ("+ table", scalar)]
    }

    fn boards_in_a_sample(recipe: &Recipe) -> f64 {
        let cells = recipe.cells() as f64;
        match recipe.depth {
            Some(depth) => 4e7 / cells.max(100.0) / 3f64.powf(depth.clamp(4, 30) as f64 - 0.5),
            None => 1e4 / cells,
        }
    }
}
