//! What makes a 2048 board hard, and how hard ones are hunted.

use super::Board;
use super::profiles::{Profile, draw, tile_limits};
use crate::explore::chains::{Chain, Chains, Exhaustive, Huntable, Plan, Terms};
use crate::explore::sweep::Sweepable;
use crate::generate::Recipe;
use crate::generate::walk::Landscape;
use crate::problem::{Canvas, Choice, Described, Editable, Named, Problem, Size};
use crate::system::failure::{Outcome, refuse};
use crate::{Depth, Random, SearchError, Session, Solution};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Objective {
    Nodes,
    Moves,
}

impl Named for Objective {
    const CHOICES: &[Choice<Self>] = &[
        Choice::new(
            Self::Nodes,
            "nodes",
            "2048: the most moves played by the textbook pruned search (the default)",
        ),
        Choice::new(Self::Moves, "moves", "2048: the most moves needed to reach the best tile"),
    ];
}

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
        let recipe = self.recipe.clone().with_profile(families[random.below(2)]);
        let random = &mut Random::new(random.below(1 << 30) as u64, 0);
        draw(&recipe, random).expect("these families always have a board").canvas()
    }

    /// Most new tiles are copies or neighbours in size of those on the board, and so can merge.
    fn mutate(&mut self, canvas: &mut Canvas<u64>, random: &mut Random) {
        let (smallest, largest) = tile_limits(self.recipe);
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
        let board = Board::from_canvas(canvas);
        board.map_or(Ok(0), |board| Board::score(&mut self.session, &board, self.objective))
    }

    fn temperature(&self, score: u64, progress: f64) -> f64 {
        (1.05 - progress)
            * if self.objective == Objective::Nodes { 1.0 + score as f64 / 500.0 } else { 2.0 }
    }
}

impl Sweepable for Board {
    const HARDNESS: &str = "node";
    const RANKS_BY_WORK: bool = true;

    fn hardness(solution: &Solution) -> u64 {
        solution.stats.nodes
    }
}

impl Huntable for Board {
    type Objective = Objective;
    const SHORTEST_CHAIN: u64 = 250;
    const EXHAUSTIVE: Option<Exhaustive<Self>> = None;

    fn terms(objective: Objective, problem: Problem, depth: Option<Depth>) -> Outcome<Terms> {
        match objective {
            Objective::Nodes if depth > Some(Depth::Moves(64)) => {
                refuse("the textbook search would never end past --depth 64")
            }
            Objective::Nodes => {
                Ok(Terms { depth: depth.unwrap_or(problem.depth), usual_size: Self::LARGEST })
            }
            Objective::Moves => {
                let usual = if problem.is_judged() { problem.depth } else { Depth::Unlimited };
                Ok(Terms { depth: depth.unwrap_or(usual), usual_size: Size::square(4) })
            }
        }
    }

    fn needs_moves(objective: Objective) -> bool {
        objective == Objective::Moves
    }

    fn has_short_cut(_: &Plan) -> bool {
        false
    }

    fn score(
        session: &mut Session<Self>,
        board: &Self,
        objective: Objective,
    ) -> Result<u64, SearchError> {
        match objective {
            Objective::Nodes => session.textbook_nodes(board),
            Objective::Moves => {
                Ok(session.solve(board)?.moves.map_or(0, |moves| moves.len() as u64))
            }
        }
    }

    fn run_chain(
        chains: &Chains<Self>,
        chain: Chain,
        session: Session<Self>,
    ) -> Result<u64, SearchError> {
        chains.walk(
            chain,
            Tiles { recipe: &chains.plan.recipe, objective: chains.plan.objective(), session },
        )
    }
}
