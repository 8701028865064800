//! What makes a marble board hard, and how hard ones are hunted.

use super::long::{self, Longest, Tuning};
use super::{Board, Cell, exhaustive, starts};
use crate::explore::chains::{Chain, Chains, Exhaustive, Huntable, Plan, Terms};
use crate::explore::sweep::Sweepable;
use crate::generate::Recipe;
use crate::generate::walk::Landscape;
use crate::problem::{Canvas, Choice, Described, Editable, Named, Problem};
use crate::system::failure::{Outcome, refuse};
use crate::{Depth, Random, SearchError, Session, Solution};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Objective {
    Tilts,
    States,
}

impl Named for Objective {
    const CHOICES: &[Choice<Self>] = &[
        Choice::new(Self::Tilts, "tilts", "Marble: the longest shortest way (the default)"),
        Choice::new(Self::States, "states", "Marble: the most reachable states"),
    ];
}

/// Any hotter, and good layouts melt; any colder, and the walk stays with the first it finds.
const TUNING: Tuning = Tuning { again: 0.45, replace_every: 32, margin: 4, heat: 2.5 };

/// The most reachable states.
struct Widest<'a> {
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
            .map_or(Ok(0), |board| Board::score(&mut self.session, &board, Objective::States))
    }

    fn temperature(&self, score: u64, progress: f64) -> f64 {
        (1.0 + score as f64 / 50.0) * (1.1 - progress)
    }
}

impl Sweepable for Board {
    const HARDNESS: &str = "tilt";
    const RANKS_BY_WORK: bool = false;

    fn hardness(solution: &Solution) -> u64 {
        solution.answer.unwrap_or(0)
    }
}

impl Huntable for Board {
    type Objective = Objective;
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

    fn terms(objective: Objective, _: Problem, depth: Option<Depth>) -> Outcome<Terms> {
        let depth = depth.unwrap_or(Depth::Unlimited);
        if objective == Objective::Tilts && depth != Depth::Unlimited {
            return refuse("the longest way is hunted with no limit, so leave out --depth");
        }
        Ok(Terms { depth, usual_size: Self::LARGEST })
    }

    fn has_short_cut(plan: &Plan) -> bool {
        plan.objective::<Objective>() == Objective::Tilts && starts::suit(&plan.recipe)
    }

    fn score(
        session: &mut Session<Self>,
        board: &Self,
        objective: Objective,
    ) -> Result<u64, SearchError> {
        match objective {
            Objective::States => Ok(session.count(board)?.levels.iter().sum()),
            Objective::Tilts => Ok(session.solve(board)?.answer.unwrap_or(0)),
        }
    }

    fn run_chain(
        chains: &Chains<Self>,
        chain: Chain,
        session: Session<Self>,
    ) -> Result<u64, SearchError> {
        let recipe = &chains.plan.recipe;
        match chains.plan.objective() {
            Objective::States => chains.walk(chain, Widest { recipe, session }),
            Objective::Tilts => chains.walk(chain, Longest::new(recipe, &TUNING, session)),
        }
    }
}
