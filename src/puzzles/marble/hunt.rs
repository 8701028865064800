//! What makes a marble board hard, and how hard ones are hunted.

use super::long::{self, Longest, Tuning};
use super::{Board, Cell, exhaustive};
use crate::explore::Hunt;
use crate::explore::chains::{Chain, Chains, Exhaustive, Plan, Terms};
use crate::game::Recipe;
use crate::game::annealing::Landscape;
use crate::game::{Canvas, Game, Problem};
use crate::system::failure::{Outcome, refuse};
use crate::{Depth, Random, SearchError, Session, Solution};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Objective {
    /// Marble: the longest shortest way (the default with no limit on tilts)
    Tilts,
    /// Marble: the most reachable states
    States,
    /// Marble: the most states, on a board that takes every tilt allowed (the default with a limit)
    StatesAtLimit,
}

crate::game::words!(Objective: Tilts "tilts", States "states", StatesAtLimit "states-at-limit");

/// Any hotter, and good layouts melt; any colder, and the walk stays with the first it finds.
const TUNING: Tuning = Tuning { again: 0.45, replace_every: 32, margin: 4, heat: 2.5 };

/// The most states.
struct Widest<'a> {
    objective: Objective,
    recipe: &'a Recipe,
    session: Session<'a, Board>,
}

impl Landscape for Widest<'_> {
    type Board = Board;

    fn start(&mut self, random: &mut Random) -> Canvas<Cell> {
        long::start(self.recipe, random)
    }

    fn mutate(&mut self, layout: &mut Canvas<Cell>, random: &mut Random) {
        long::mutate(layout, TUNING.again, random);
    }

    fn score(&mut self, layout: &mut Canvas<Cell>) -> Result<u64, SearchError> {
        Board::from_canvas(layout)
            .map_or(Ok(0), |board| Board::score(&mut self.session, &board, self.objective))
    }

    fn temperature(&self, score: u64, progress: f64) -> f64 {
        (1.0 + score as f64 / 50.0) * (1.1 - progress)
    }
}

impl Hunt for Board {
    type Objective = Objective;
    const BORDER: usize = 1;
    const SHORTEST_CHAIN: u64 = 12_500;
    const EXHAUSTIVE: Option<Exhaustive<Self>> = Some(Exhaustive {
        steps: exhaustive::wall_sets,
        piece: 256,
        work: |chains, wall_sets, session| {
            exhaustive::work(
                chains,
                wall_sets,
                session,
                chains.plan.objective::<Objective>() == Objective::Tilts,
            )
        },
    });

    fn usual_objective(depth: Depth) -> Objective {
        if depth == Depth::Unlimited { Objective::Tilts } else { Objective::StatesAtLimit }
    }

    fn least_score(plan: &Plan) -> u64 {
        let limit =
            plan.recipe.depth.filter(|_| plan.objective::<Objective>() == Objective::StatesAtLimit);
        limit.unwrap_or(1).max(1)
    }

    fn terms(objective: Objective, problem: Problem, depth: Option<Depth>) -> Outcome<Terms> {
        let depth = depth.unwrap_or(problem.depth);
        if objective == Objective::StatesAtLimit && depth == Depth::Unlimited {
            return refuse("this objective needs a limit on the tilts, so give --depth N");
        }
        Ok(Terms { depth, usual_size: Self::LARGEST })
    }

    fn has_short_cut(plan: &Plan) -> bool {
        plan.objective::<Objective>() == Objective::Tilts
            && plan.recipe.depth.is_none()
            && long::suits_all_starts(&plan.recipe)
    }

    fn score(
        session: &mut Session<Self>,
        board: &Self,
        objective: Objective,
    ) -> Result<u64, SearchError> {
        match objective {
            Objective::States => Ok(session.count(board)?.levels.iter().sum()),
            Objective::Tilts => Ok(session.solve(board)?.answer.unwrap_or(0)),
            // A shorter way scores its tilts, which leads a walk up to the limit. That is less than
            // any board at the limit scores, since such a board has a state before each tilt.
            Objective::StatesAtLimit => match session.solve(board)?.answer {
                tilts if tilts == session.context().options().depth.moves() => {
                    Self::score(session, board, Objective::States)
                }
                tilts => Ok(tilts.unwrap_or(0)),
            },
        }
    }

    fn run_chain(
        chains: &Chains<Self>,
        chain: Chain,
        session: Session<Self>,
    ) -> Result<u64, SearchError> {
        let recipe = &chains.plan.recipe;
        match chains.plan.objective() {
            Objective::Tilts => {
                let tries_all_starts = Self::has_short_cut(&chains.plan);
                chains.walk(chain, Longest::new(recipe, &TUNING, session, tries_all_starts))
            }
            objective => chains.walk(chain, Widest { objective, recipe, session }),
        }
    }

    const HARDNESS: &str = "tilt";
    const RANKS_BY_WORK: bool = false;

    fn hardness(solution: &Solution) -> u64 {
        solution.answer.unwrap_or(0)
    }

    const HARDEST: &str = include_str!("suites/extremes.txt");

    fn palette(_: &Recipe) -> Vec<Cell> {
        vec![Cell::Floor, Cell::Wall]
    }

    fn is_free(layout: &Canvas<Cell>, cell: usize) -> bool {
        layout.is_inner(cell) && matches!(layout.cells[cell], Cell::Floor | Cell::Wall)
    }

    /// Moves the marbles, the hole and single walls.
    fn vary(layout: &mut Canvas<Cell>, _: &Recipe, random: &mut Random) {
        long::mutate(layout, 0.5, random);
    }
}

#[cfg(test)]
mod tests {
    use super::super::MarbleJudge;
    use super::super::problems::FEWEST;
    use super::{Board, Cell, Recipe};
    use crate::explore::slow::simulation::leader;
    use crate::game::Size;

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
        let seconds = |board: &Board| 0.02 + spot(board) as f64 / 100.0;
        let found = |seed| spot(&leader(&MarbleJudge(FEWEST), recipe(10, 10), seed, 500, seconds));
        let mut spots = Vec::from_iter((0..9).map(found));
        spots.sort_unstable();
        // A random board has about 4, and no board more than 32. Now and then a climb finds nothing.
        assert!(spots[spots.len() / 2] >= 20, "{spots:?}");
    }

    #[test]
    fn the_smallest_boards_stay_valid() {
        for (rows, cols) in [(3, 5), (4, 4), (10, 3)] {
            leader(&MarbleJudge(FEWEST), recipe(rows, cols), 1, 100, |_: &Board| 0.1);
        }
    }
}
