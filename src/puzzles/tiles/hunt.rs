//! What makes a 2048 board hard, and how hard ones are hunted.

use super::Board;
use super::profiles::{Profile, draw, tile_limits};
use crate::explore::Hunt;
use crate::explore::chains::{Chain, Chains, Exhaustive, Plan, Terms};
use crate::game::Recipe;
use crate::game::annealing::Landscape;
use crate::game::{Canvas, Game, Problem, Size};
use crate::system::failure::{Outcome, refuse};
use crate::{Depth, Random, SearchError, Session, Solution};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Objective {
    /// 2048: the most moves played by the textbook pruned search (the default)
    Nodes,
    /// 2048: the most moves needed to reach the best tile
    Moves,
}

crate::game::words!(Objective: Nodes "nodes", Moves "moves");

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

impl Hunt for Board {
    type Objective = Objective;
    const BORDER: usize = 0;
    const SHORTEST_CHAIN: u64 = 250;
    const EXHAUSTIVE: Option<Exhaustive<Self>> = None;

    fn usual_objective(_: Depth) -> Objective {
        Objective::Nodes
    }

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

    const HARDNESS: &str = "node";
    const RANKS_BY_WORK: bool = true;

    fn hardness(solution: &Solution) -> u64 {
        solution.stats.nodes
    }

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
    use super::super::TilesJudge;
    use super::super::problems::EASY;
    use super::{Board, Chains, Hunt, Plan, Recipe};
    use crate::explore::shard::Shard;
    use crate::explore::slow::simulation::leader;
    use crate::game::Size;

    fn recipe(side: usize) -> Recipe {
        Recipe::new(EASY, Size::square(side), EASY.depth)
    }

    #[test]
    fn a_hunt_by_the_clock_starts_with_a_short_chain_for_each_board_wanted() {
        let short_chains = |steps| {
            let (recipe, objective) = (recipe(20), "nodes".into());
            let plan = Plan {
                version: None,
                recipe,
                objective,
                seed: 1,
                steps,
                exhaustive: false,
                top: 50,
            };
            let chains = Chains::<Board>::new(plan, Shard::WHOLE);
            let steps = Vec::from_iter((0..500).map(|chain| chains.steps_of(chain)));
            assert!(steps.windows(2).all(|pair| pair[0].end == pair[1].start));
            steps.iter().take_while(|it| it.end - it.start == Board::SHORTEST_CHAIN).count()
        };
        assert_eq!([None, Some(u64::MAX)].map(short_chains), [50, 2]);
    }

    /// No opening board is good at this: a flood of either tile has next to none of the other.
    #[test]
    fn the_climb_finds_a_slow_spot_that_needs_two_values() {
        let spot = |board: &Board| {
            let count = |value| board.tiles().filter(|&tile| tile == value).count();
            count(64).min(count(512))
        };
        let seconds = |board: &Board| 0.02 + spot(board) as f64 / 1e3;
        let found =
            (0..9).map(|seed| spot(&leader(&TilesJudge(EASY), recipe(20), seed, 1000, seconds)));
        let mut found: Vec<_> = found.collect();
        found.sort_unstable();
        // A random board has 36 of each. About one seed in six needs more runs than these.
        assert!(found[found.len() / 2] >= 3 * 36, "{found:?}");
    }

    #[test]
    fn every_board_keeps_to_the_size_and_the_tiles_asked_for() {
        for side in [1, 2, 7, 20] {
            let narrow = Recipe { min_tile: Some(8), max_tile: Some(64), ..recipe(side) };
            leader(&TilesJudge(EASY), narrow, 1, 300, |board: &Board| {
                assert!(board.tiles().all(|tile| [0, 8, 16, 32, 64].contains(&tile)), "{board}");
                0.1
            });
        }
    }
}
