//! Every small marble board with one red, one blue and one hole.

use super::long::hardest_start;
use super::{Board, Cell};
use crate::explore::Hunt;
use crate::explore::chains::{Chains, Steps};
use crate::game::Recipe;
use crate::game::{Canvas, Game};
use crate::system::failure::{Outcome, refuse};
use crate::{SearchError, Session};
use tiltbench_engine::marble::search::all_starts::Starts;

/// The most cells inside the border: 7×7 takes minutes.
const MAX_INNER: usize = 25;

/// The sets of walls that a size has.
pub fn wall_sets(recipe: &Recipe) -> Outcome<u64> {
    let inner = (recipe.size.rows - 2) * (recipe.size.cols - 2);
    if recipe.pieces != [1; 3] {
        refuse("--exhaustive is for marble boards with one red marble, one blue and one hole")
    } else if inner > MAX_INNER {
        refuse(format_args!(
            "--exhaustive takes at most {MAX_INNER} cells inside the border, as in --size 7"
        ))
    } else {
        Ok(1 << inner)
    }
}

/// `scores_tilts` lets it pass over the layouts on which no placement takes long enough.
pub fn work(
    chains: &Chains<Board>,
    wall_sets: Steps,
    mut session: Session<Board>,
    scores_tilts: bool,
) -> Result<(), SearchError> {
    let size = chains.plan.recipe.size;
    let objective = chains.plan.objective();
    let mut layout = Canvas::from_fn(size.rows, size.cols, |_, _| Cell::Wall);
    let inner: Vec<_> = (0..layout.cells.len()).filter(|&cell| layout.is_inner(cell)).collect();
    let numbers =
        Canvas::from_fn(size.rows - 2, size.cols - 2, |row, col| row * (size.cols - 2) + col);
    let turns: Vec<_> =
        (1..numbers.symmetries()).map(|orientation| numbers.oriented(orientation).cells).collect();
    let mut starts = Starts::default();

    for walls in wall_sets {
        // Every board is a turn of one whose walls, as a number, are the least of their turns.
        let turned =
            |turn: &Vec<usize>| turn.iter().rfold(0, |bits, &from| bits << 1 | walls >> from & 1);
        if turns.iter().any(|turn| turned(turn) < walls) {
            continue;
        }
        let floor: Vec<_> =
            (0..inner.len()).filter(|bit| walls >> bit & 1 == 0).map(|bit| inner[bit]).collect();
        layout.cells.fill(Cell::Wall);
        floor.iter().for_each(|&cell| layout.cells[cell] = Cell::Floor);
        for &hole in &floor {
            layout.cells[hole] = Cell::Hole;
            let hopeless = scores_tilts
                && hardest_start(&mut starts, &layout)
                    .is_none_or(|start| !chains.candidates.admits(start.tilts.into()));
            let places = floor.iter().filter(|&&cell| cell != hole && !hopeless);
            for (&red, &blue) in places
                .clone()
                .flat_map(|red| places.clone().map(move |blue| (red, blue)))
                .filter(|(red, blue)| red != blue)
            {
                layout.cells[red] = Cell::Red;
                layout.cells[blue] = Cell::Blue;
                let board =
                    Board::from_canvas(&layout).expect("it has a border and all three pieces");
                chains.candidates.offer(Board::score(&mut session, &board, objective)?, &layout);
                layout.cells[red] = Cell::Floor;
                layout.cells[blue] = Cell::Floor;
            }
            layout.cells[hole] = Cell::Floor;
        }
    }
    Ok(())
}
