//! 2048 as `gen`, `solve` and `bench` see it.

use super::problems::{EASY, FREE, HARD};
use super::profiles::{self, Profile};
use super::{Board, workloads};
use crate::game::picture::{Picture, Tint, letters};
use crate::game::workload::{Class, Task, WorkloadPlan};
use crate::game::{Bracket, Canvas, Game, Problem, Recipe, Size, Standing};
use crate::system::failure::Outcome;
use crate::{Direction, Random, SearchError};
use tiltbench_engine::search::{Context, PathHint, Resources, Techniques};
use tiltbench_engine::tiles::search::TileSearch;

impl Game for Board {
    const PROBLEMS: &[Problem] = &[FREE, EASY, HARD];
    const LARGEST: Size = Size::square(20);
    type Profile = Profile;
    const IS_BRANCH_AND_BOUND: bool = true;
    const COUNT_HAS_KERNELS: bool = true;
    const CELL_BYTES: usize = 5;

    type Cell = u64;

    fn canvas(&self) -> Canvas<u64> {
        Canvas { rows: self.size(), cols: self.size(), cells: self.tiles().collect() }
    }

    fn from_canvas(canvas: &Canvas<u64>) -> Option<Self> {
        Self::new(canvas.rows, &canvas.cells).ok()
    }

    fn picture(&self) -> Picture {
        const TINTS: [Tint; 5] = [Tint::Cyan, Tint::Green, Tint::Yellow, Tint::Magenta, Tint::Blue];
        let largest = self.largest();
        let width = largest.to_string().len();
        let cell = |tile: u64| match tile {
            0 => (format!("{:>width$}", "."), Tint::Faint),
            _ if tile == largest => (format!("{tile:>width$}"), Tint::BoldRed),
            _ => (format!("{tile:>width$}"), TINTS[tile.ilog2() as usize % TINTS.len()]),
        };
        // An empty cell comes first in the legend, and then 1, 2, 4 and so on.
        let place = |tile: u64| (u64::BITS - tile.leading_zeros()) as u8;
        let legend = (0..=place(largest)).map(|place| cell((1 << place) >> 1)).collect();
        Picture { cells: self.tiles().map(place).collect(), legend, cols: self.size(), gap: " " }
    }

    fn played(&self, way: Direction) -> Self {
        self.slide(way)
    }

    fn standing(&self, _: &Self) -> Standing {
        let in_words = format!("the largest tile is {}", self.largest());
        Standing { end: None, score: ("largest", self.largest()), in_words }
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

    fn bracket(&self, found: u64, hints: &[PathHint], overtime: &Context) -> Option<Bracket> {
        let depth = overtime.options().depth.limit();
        let mut search = TileSearch::new(overtime);
        // The lesser tile comes first, to have something if the time is too short for the best.
        let tiles = [found / 2, found].into_iter().filter(|&tile| tile > self.largest());
        let ways = tiles
            .map_while(|tile| search.way(self, depth, &PathHint::nearest(hints, tile, depth)).ok());
        let moves = ways.last().unwrap_or_default();
        Some(Bracket {
            at_least: self.after(&moves)?.largest(),
            moves: letters(&moves),
            at_most: self.upper_bound(depth),
        })
    }
}
