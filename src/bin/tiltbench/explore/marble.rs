//! The landscapes of marble boards.

use super::anneal::Landscape;
use super::hunt::{Chains, Hunted, Objective};
use super::starts::{self, Starts};
use crate::canvas::{Canvas, Painted};
use crate::generate::Recipe;
use tiltbench::marble::{Board, Cell, Generator};
use tiltbench::{Random, SearchError, Session};

type Layout = Canvas<Cell>;

pub fn inner_cell(layout: &Layout, random: &mut Random) -> usize {
    (1 + random.below(layout.rows - 2)) * layout.cols + 1 + random.below(layout.cols - 2)
}

fn start(recipe: &Recipe, random: &mut Random) -> Layout {
    let generator = Generator::new(recipe.size.rows, recipe.size.cols, recipe.pieces);
    generator.expect("the recipe was checked").board(random).canvas()
}

/// Adds or removes a wall, or exchanges two cells; and sometimes does so again.
fn mutate(layout: &mut Layout, random: &mut Random) {
    let mut changed = false;
    while !changed || random.chance(0.3) {
        let (cell, kind) = (inner_cell(layout, random), random.below(10));
        let (one, other) = match (kind, layout.cells[cell]) {
            (0, _) => {
                let pieces = (0..layout.cells.len())
                    .filter(|&at| !matches!(layout.cells[at], Cell::Wall | Cell::Floor));
                let piece = pieces.clone().nth(random.below(pieces.count()));
                (cell, piece.unwrap_or(cell))
            }
            (1..5, plain @ (Cell::Wall | Cell::Floor)) => {
                layout.cells[cell] = if plain == Cell::Wall { Cell::Floor } else { Cell::Wall };
                changed = true;
                continue;
            }
            _ => (cell, cell + random.below(3) * layout.cols + random.below(3) - layout.cols - 1),
        };
        if layout.is_inner(other) && layout.cells[one] != layout.cells[other] {
            layout.cells.swap(one, other);
            changed = true;
        }
    }
}

/// The longest shortest way.
pub struct Longest<'a> {
    recipe: &'a Recipe,
    session: Session<'a, Board>,
    starts: Option<Starts>,
}

impl<'a> Longest<'a> {
    pub fn new(recipe: &'a Recipe, session: Session<'a, Board>) -> Self {
        let all_at_once = recipe.pieces[..2] == [1, 1] && recipe.cells() <= starts::MAX_CELLS;
        Self { recipe, session, starts: all_at_once.then(Starts::default) }
    }
}

impl Landscape for Longest<'_> {
    type Board = Board;

    fn start(&mut self, random: &mut Random) -> Layout {
        start(self.recipe, random)
    }

    fn mutate(&mut self, layout: &mut Layout, random: &mut Random) {
        mutate(layout, random);
    }

    /// Moving the marbles to their hardest places makes the landscape far smoother.
    fn score(&mut self, layout: &mut Layout) -> Result<u64, SearchError> {
        let Some(starts) = &mut self.starts else {
            return Board::from_canvas(layout)
                .map_or(Ok(0), |board| Board::score(&mut self.session, &board, Objective::Tilts));
        };
        let Some(start) = starts.hardest(layout) else { return Ok(0) };
        layout
            .cells
            .iter_mut()
            .filter(|cell| matches!(cell, Cell::Red | Cell::Blue))
            .for_each(|cell| *cell = Cell::Floor);
        (layout.cells[start.red], layout.cells[start.blue]) = (Cell::Red, Cell::Blue);
        Ok(start.tilts.into())
    }

    fn temperature(&self, _: u64, progress: f64) -> f64 {
        (2.2 - progress) * (self.recipe.cells() as f64 / 100.0).min(1.0)
    }
}

/// The most reachable states.
struct Widest<'a> {
    recipe: &'a Recipe,
    session: Session<'a, Board>,
}

impl Landscape for Widest<'_> {
    type Board = Board;

    fn start(&mut self, random: &mut Random) -> Layout {
        start(self.recipe, random)
    }

    fn mutate(&mut self, layout: &mut Layout, random: &mut Random) {
        mutate(layout, random);
    }

    fn score(&mut self, layout: &mut Layout) -> Result<u64, SearchError> {
        Board::from_canvas(layout)
            .map_or(Ok(0), |board| Board::score(&mut self.session, &board, Objective::States))
    }

    fn temperature(&self, score: u64, progress: f64) -> f64 {
        (1.0 + score as f64 / 50.0) * (1.1 - progress)
    }
}

impl Hunted for Board {
    fn score(
        session: &mut Session<Self>,
        board: &Self,
        objective: Objective,
    ) -> Result<u64, SearchError> {
        match objective {
            Objective::States => Ok(session.count(board)?.levels.iter().sum()),
            _ => Ok(session.solve(board)?.answer.unwrap_or(0)),
        }
    }

    fn run_chain(
        chains: &Chains<Self>,
        chain: u64,
        session: Session<Self>,
    ) -> Result<(), SearchError> {
        let recipe = &chains.plan.recipe;
        match chains.plan.objective {
            Objective::States => chains.walk(chain, Widest { recipe, session }),
            _ => chains.walk(chain, Longest::new(recipe, session)),
        }
    }
}
