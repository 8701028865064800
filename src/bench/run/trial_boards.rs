//! Boards that another program gets besides those of the workload.

use super::boards::Answers;
use crate::game::workload::{BoardSource, SEED, WorkloadPlan};
use crate::game::{Game, Recipe, Size, one_thread};
use crate::system::capacity;
use crate::{Depth, SearchError};
use std::time::Duration;

/// The boards wanted against too shallow a search, and as many against too deep a one.
const WANTED: usize = 2;
/// The sides that are tried after the workload's own size. On small boards a move matters more.
const SMALLER_SIDES: [usize; 3] = [8, 6, 4];
const TIME_FOR_A_SIZE: Duration = Duration::from_millis(400);
const SEARCH_BYTES: usize = 16 << 20;

/// Uniform boards with the workload's pieces, if the problem has any of that size.
fn recipe<B: Game>(plan: &WorkloadPlan, size: Size) -> Option<Recipe> {
    let mut recipe = Recipe::new(plan.puzzle, size, plan.depth);
    if let BoardSource::Generated { recipe: own, .. } = &plan.source {
        recipe.pieces = own.pieces;
    }
    recipe.check::<B>(plan.puzzle).ok().map(|()| recipe)
}

/// A board that leaves almost nothing to search.
pub fn smallest<B: Game>(plan: &WorkloadPlan) -> Option<B> {
    let recipe = (1..=B::LARGEST.rows).find_map(|side| recipe::<B>(plan, Size::square(side)))?;
    recipe.board(SEED, 0, &capacity::resources(SEARCH_BYTES, None)).ok()?
}

/// Boards whose answers change if the search is one move shallower, or one deeper. On most random
/// boards they do not, so a program that was written for another depth would pass.
pub fn telling_depths_apart<B: Game>(plan: &WorkloadPlan, own: Size) -> (Vec<B>, Answers) {
    let mut found = [Vec::new(), Vec::new()];
    let smaller = SMALLER_SIDES.into_iter().filter(|&side| side < own.rows.min(own.cols));
    let sizes = std::iter::once(own).chain(smaller.map(Size::square));
    for recipe in sizes.filter_map(|size| recipe::<B>(plan, size)) {
        // When the time is up, what has been found stands.
        let _ = search(plan, &recipe, &mut found);
    }
    let (boards, answers): (_, Vec<_>) = found.into_iter().flatten().unzip();
    (boards, Answers::known(answers))
}

fn search<B: Game>(
    plan: &WorkloadPlan,
    recipe: &Recipe,
    found: &mut [Vec<(B, i64)>; 2],
) -> Result<(), SearchError> {
    let Depth::Moves(depth) = plan.depth else { return Ok(()) };
    let resources = capacity::resources(SEARCH_BYTES, Some(TIME_FOR_A_SIZE));
    let [own, others @ ..] = [depth, depth.saturating_sub(1), depth.saturating_add(1)]
        .map(|depth| resources.solver(one_thread(Depth::Moves(depth))));
    for index in 0.. {
        resources.check()?;
        let is_done = found.iter().all(|boards| boards.len() == WANTED);
        let Some(board) = recipe.board::<B>(SEED, index, &resources)?.filter(|_| !is_done) else {
            break;
        };
        let answer = plan.puzzle.number(own.solve(&board)?.answer);
        for (solver, found) in others.iter().zip(&mut *found) {
            if found.len() < WANTED && plan.puzzle.number(solver.solve(&board)?.answer) != answer {
                found.push((board.clone(), answer));
            }
        }
    }
    Ok(())
}
