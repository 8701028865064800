//! How 2048 boards are changed in the hunt for those on which a program is slow.

use super::Board;
use super::profiles::tile_limits;
use crate::Random;
use crate::explore::slow::Variable;
use crate::generate::Recipe;
use crate::problem::Canvas;

impl Variable for Board {
    const HARDEST: &str = include_str!("hardest.txt");

    fn palette(recipe: &Recipe) -> Vec<u64> {
        let (smallest, largest) = tile_limits(recipe);
        let tiles = (smallest.ilog2()..=largest.ilog2()).map(|exponent| 1 << exponent);
        std::iter::once(0).chain(tiles).collect()
    }

    fn is_free(_: &Canvas<u64>, _: usize) -> bool {
        true
    }

    /// Doubles or halves a few tiles, or all those on one side of some value. The latter keeps
    /// which tiles merge, but moves them against the bound that a search prunes by.
    fn vary(canvas: &mut Canvas<u64>, recipe: &Recipe, random: &mut Random) {
        let (smallest, largest) = tile_limits(recipe);
        let pivot = canvas.cells[random.below(canvas.cells.len())];
        let (affected, share) = match random.below(4) {
            0 => (1..=pivot, 1.0),
            1 => (pivot.max(1)..=largest, 1.0),
            _ => (1..=largest, (1 + random.below(8)) as f64 / canvas.cells.len() as f64),
        };
        let doubles = random.chance(0.5);
        for tile in canvas.cells.iter_mut().filter(|tile| affected.contains(*tile)) {
            if random.chance(share) {
                *tile = if doubles { *tile * 2 } else { *tile / 2 }.clamp(smallest, largest);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::problems::EASY;
    use super::{Board, Recipe};
    use crate::explore::slow::simulation::leader;
    use crate::problem::Size;

    fn recipe(side: usize) -> Recipe {
        Recipe::new(EASY, Size::square(side), EASY.depth)
    }

    /// No opening board is good at this: a flood of either tile has next to none of the other.
    #[test]
    fn the_climb_finds_a_slow_spot_that_needs_two_values() {
        let spot = |board: &Board| {
            let count = |value| board.tiles().filter(|&tile| tile == value).count();
            count(64).min(count(512))
        };
        let seconds = |board: &Board| 0.02 + spot(board) as f64 / 1e3;
        let found = (0..9).map(|seed| spot(&leader(EASY, recipe(20), seed, 1000, seconds)));
        let mut found: Vec<_> = found.collect();
        found.sort_unstable();
        // A random board has 36 of each. About one seed in six needs more runs than these.
        assert!(found[found.len() / 2] >= 3 * 36, "{found:?}");
    }

    #[test]
    fn every_board_keeps_to_the_size_and_the_tiles_asked_for() {
        for side in [1, 2, 7, 20] {
            let narrow = Recipe { min_tile: Some(8), max_tile: Some(64), ..recipe(side) };
            leader(EASY, narrow, 1, 300, |board: &Board| {
                assert!(board.tiles().all(|tile| [0, 8, 16, 32, 64].contains(&tile)), "{board}");
                0.1
            });
        }
    }
}
