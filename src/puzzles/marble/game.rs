//! Marble escape as `gen`, `solve` and `bench` see it.

use super::problems::{FEWEST, FREE, MOVES, POSSIBLE, UNLIMITED};
use super::profiles::{self, Profile};
use super::{Board, Cell, workloads};
use crate::game::picture::{Picture, Tint};
use crate::game::workload::{Class, Task, WorkloadPlan};
use crate::game::{Canvas, Game, Problem, Recipe, Size, Standing};
use crate::system::failure::Outcome;
use crate::{Direction, Random, SearchError};
use tiltbench_engine::search::{Resources, Techniques};

impl Game for Board {
    const PROBLEMS: &[Problem] = &[FREE, POSSIBLE, FEWEST, MOVES, UNLIMITED];
    const LARGEST: Size = Size::square(10);
    type Profile = Profile;
    const IS_BRANCH_AND_BOUND: bool = false;
    const COUNT_HAS_KERNELS: bool = false;
    const CELL_BYTES: usize = 2;

    type Cell = Cell;

    fn canvas(&self) -> Canvas<Cell> {
        Canvas { rows: self.rows(), cols: self.cols(), cells: self.cells().collect() }
    }

    fn from_canvas(canvas: &Canvas<Cell>) -> Option<Self> {
        Self::new(canvas.rows, canvas.cols, &canvas.cells).ok()
    }

    fn picture(&self) -> Picture {
        const LOOKS: [(Cell, Tint); 5] = [
            (Cell::Wall, Tint::Plain),
            (Cell::Floor, Tint::Faint),
            (Cell::Hole, Tint::BoldYellow),
            (Cell::Red, Tint::BoldRed),
            (Cell::Blue, Tint::BoldBlue),
        ];
        let place = |cell| LOOKS.iter().take_while(|look| look.0 != cell).count() as u8;
        let legend = LOOKS.map(|(cell, tint)| (cell.symbol().into(), tint)).into();
        Picture { cells: self.cells().map(place).collect(), legend, cols: self.cols(), gap: "" }
    }

    fn after(&self, moves: &[Direction]) -> Option<Self> {
        Board::after(self, moves)
    }

    fn played(&self, way: Direction) -> Self {
        self.rolled(way)
    }

    fn standing(&self, start: &Self) -> Standing {
        let count = |board: &Self, kind| board.cells().filter(|&cell| cell == kind).count() as u64;
        let reds = count(self, Cell::Red);
        let (end, in_words) = match reds {
            _ if count(self, Cell::Blue) < count(start, Cell::Blue) => {
                (Some("lost"), "the game is lost: a blue marble has dropped".into())
            }
            0 => (Some("won"), "the game is won: no red marble is left".into()),
            1 => (None, "1 red marble is left".into()),
            _ => (None, format!("{reds} red marbles are left")),
        };
        Standing { end, score: ("reds", reds), in_words }
    }

    fn check(recipe: &Recipe, problem: Problem) -> Outcome {
        profiles::check(recipe, problem)
    }

    #[inline]
    fn generate(
        recipe: &Recipe,
        random: &mut Random,
        resources: &Resources,
    ) -> Result<Option<Self>, SearchError> {
        profiles::generate(recipe, random, resources)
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
