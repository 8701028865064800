//! How marble boards are changed in the hunt for those on which a program is slow.

use super::{Board, Cell, long};
use crate::Random;
use crate::explore::slow::Variable;
use crate::generate::Recipe;
use crate::problem::Canvas;

/// The chance that a small change is followed by another.
const AGAIN: f64 = 0.5;

impl Variable for Board {
    const HARDEST: &str = include_str!("suites/extremes.txt");

    fn palette(_: &Recipe) -> Vec<Cell> {
        vec![Cell::Floor, Cell::Wall]
    }

    fn is_free(layout: &Canvas<Cell>, cell: usize) -> bool {
        layout.is_inner(cell) && matches!(layout.cells[cell], Cell::Floor | Cell::Wall)
    }

    /// Moves the marbles, the hole and single walls.
    fn vary(layout: &mut Canvas<Cell>, _: &Recipe, random: &mut Random) {
        long::mutate(layout, AGAIN, random);
    }
}

#[cfg(test)]
mod tests {
    use super::super::problems::FEWEST;
    use super::{Board, Cell, Recipe};
    use crate::explore::slow::simulation::leader;
    use crate::problem::Size;

    fn recipe(rows: usize, cols: usize) -> Recipe {
        Recipe::new(FEWEST, Size { rows, cols }, FEWEST.depth)
    }

    #[test]
    fn the_climb_finds_a_slow_spot_in_the_order_of_the_cells() {
        let spot = |board: &Board| {
            let cells: Vec<_> = board.cells().collect();
            let is_niche = |run: &&[Cell]| *run == [Cell::Wall, Cell::Floor, Cell::Wall];
            cells.windows(3).filter(is_niche).count()
        };
        for seed in 0..4 {
            let seconds = |board: &Board| 0.02 + spot(board) as f64 / 100.0;
            let found = leader(FEWEST, recipe(10, 10), seed, 500, seconds);
            // A random board has about 4, and no board more than 32.
            assert!(spot(&found) >= 24, "seed {seed}:\n{found}");
        }
    }

    #[test]
    fn the_smallest_boards_stay_valid() {
        for (rows, cols) in [(3, 5), (4, 4), (10, 3)] {
            leader(FEWEST, recipe(rows, cols), 1, 100, |_: &Board| 0.1);
        }
    }
}
