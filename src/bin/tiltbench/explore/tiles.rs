//! The landscape of 2048 boards.

use super::anneal::Landscape;
use super::hunt::{Chains, Hunted, Objective};
use crate::canvas::{Canvas, Painted};
use crate::generate::{Profile, Recipe};
use tiltbench::tiles::Board;
use tiltbench::{Random, SearchError, Session};

struct Tiles<'a> {
    recipe: &'a Recipe,
    objective: Objective,
    session: Session<'a, Board>,
}

impl Landscape for Tiles<'_> {
    type Board = Board;

    fn start(&mut self, random: &mut Random) -> Canvas<u64> {
        let families = if self.objective == Objective::Nodes {
            [Profile::Slow; 2]
        } else {
            [Profile::Uniform, Profile::Runs]
        };
        let recipe = Recipe { profile: families[random.below(2)], ..self.recipe.clone() };
        recipe
            .board::<Board>(random.below(1 << 30) as u64, 0)
            .expect("these families always have a board")
            .canvas()
    }

    /// Most new tiles are copies or neighbours in size of those on the board, and so can merge.
    fn mutate(&mut self, canvas: &mut Canvas<u64>, random: &mut Random) {
        let (smallest, largest) = self.recipe.tiles();
        let cells = canvas.cells.len();
        for _ in 0..=random.below(1 + cells / 50) {
            let cell = random.below(cells);
            let other = random.below(cells);
            let model = canvas.cells[other];
            match random.below(8) {
                0 => canvas.cells[cell] = 0,
                1 => {
                    canvas.cells[cell] =
                        smallest << random.below((largest / smallest).ilog2() as usize + 1)
                }
                2..6 => {
                    canvas.cells[cell] = ((model << random.below(3)) / 2).clamp(smallest, largest)
                }
                _ => canvas.cells.swap(cell, other),
            }
        }
    }

    fn score(&mut self, canvas: &mut Canvas<u64>) -> Result<u64, SearchError> {
        let board = Board::from_canvas(canvas).filter(|board| board.largest() > 0);
        board.map_or(Ok(0), |board| Board::score(&mut self.session, &board, self.objective))
    }

    fn temperature(&self, score: u64, progress: f64) -> f64 {
        (1.05 - progress)
            * if self.objective == Objective::Nodes { 1.0 + score as f64 / 500.0 } else { 2.0 }
    }
}

impl Hunted for Board {
    fn score(
        session: &mut Session<Self>,
        board: &Self,
        objective: Objective,
    ) -> Result<u64, SearchError> {
        match objective {
            Objective::Nodes => session.textbook_nodes(board),
            _ => Ok(session.solve(board)?.moves.map_or(0, |moves| moves.len() as u64)),
        }
    }

    fn run_chain(
        chains: &Chains<Self>,
        chain: u64,
        session: Session<Self>,
    ) -> Result<(), SearchError> {
        chains.walk(
            chain,
            Tiles { recipe: &chains.plan.recipe, objective: chains.plan.objective, session },
        )
    }
}
