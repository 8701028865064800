//! Marble escape as `gen`, `solve` and `bench` see it.

use super::problems::{FEWEST, FREE, MOVES, POSSIBLE, UNLIMITED};
use super::profiles::{self, Profile};
use super::{Board, Cell, workloads};
use crate::game::picture::{Picture, Tint};
use crate::game::workload::{Class, Task, WorkloadPlan};
use crate::game::{Canvas, Game, Problem, Recipe, Size};
use crate::system::failure::Outcome;
use crate::{Random, SearchError};
use tiltbench_engine::search::{Budgets, Techniques};

impl Game for Board {
    const PROBLEMS: &[Problem] = &[FREE, POSSIBLE, FEWEST, MOVES, UNLIMITED];
    const LARGEST: Size = Size::square(10);
    type Profile = Profile;
    const IS_BRANCH_AND_BOUND: bool = false;
    const CELL_BYTES: usize = 2;

    type Cell = Cell;

    fn canvas(&self) -> Canvas<Cell> {
        Canvas { rows: self.rows(), cols: self.cols(), cells: self.cells().collect() }
    }

    fn from_canvas(canvas: &Canvas<Cell>) -> Option<Self> {
        Self::new(canvas.rows, canvas.cols, &canvas.cells).ok()
    }

    fn picture(&self) -> Picture {
        let tint = |cell: Cell| match cell {
            Cell::Red => Tint::BoldRed,
            Cell::Blue => Tint::BoldBlue,
            Cell::Hole => Tint::BoldYellow,
            Cell::Wall => Tint::Plain,
            Cell::Floor => Tint::Faint,
        };
        let cells = self.cells().map(|cell| (cell.symbol().into(), tint(cell))).collect();
        Picture { cells, cols: self.cols(), gap: "" }
    }

    fn check(recipe: &Recipe, problem: Problem) -> Outcome {
        profiles::check(recipe, problem)
    }

    #[inline]
    fn generate(
        recipe: &Recipe,
        random: &mut Random,
        budgets: &Budgets,
    ) -> Result<Option<Self>, SearchError> {
        profiles::generate(recipe, random, budgets)
    }

    fn standard(class: Class) -> Vec<WorkloadPlan> {
        workloads::standard(class)
    }

    fn ablations(whole: Techniques, task: Task) -> Vec<(&'static str, Techniques)> {
        workloads::ablations(whole, task)
    }

    fn boards_in_a_sample(recipe: &Recipe, task: Task) -> f64 {
        workloads::boards_in_a_sample(recipe, task)
    }

    fn is_rare(recipe: &Recipe) -> bool {
        workloads::is_rare(recipe)
    }
}
