//! What the benchmark measures of marble.

use super::Board;
use super::problems::FREE;
use super::profiles::Profile;
use crate::Depth;
use crate::bench::plan::{Benchmarked, WorkloadPlan};
use crate::generate::Recipe;
use crate::problem::Techniques;

impl Benchmarked for Board {
    const LAST_STEP: &str = "+ visited set, slide tables";

    fn standard() -> Vec<WorkloadPlan> {
        let maze =
            WorkloadPlan::titled("one large maze", FREE, 192, Depth::Unlimited, 1, Some(0.1));
        vec![
            WorkloadPlan::titled("many marble boards", FREE, 10, Depth::Moves(10), 100_000, None),
            WorkloadPlan { counts: true, ..maze },
        ]
    }

    fn ablations(_: Techniques) -> Vec<(&'static str, Techniques)> {
        Vec::new()
    }

    fn boards_in_a_sample(recipe: &Recipe) -> f64 {
        let cells = recipe.cells() as f64;
        match recipe.pieces {
            [1, 1, _] if cells <= 100.0 => 1e5,
            [reds, blues, _] => 1e5 / cells / 4f64.powi((reds + blues) as i32 - 2),
        }
    }

    fn is_rare(recipe: &Recipe) -> bool {
        recipe.answer.is_some() || recipe.profile::<Profile>() == Profile::Long
    }
}
