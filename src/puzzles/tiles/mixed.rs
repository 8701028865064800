//! The mixed set of 2048 boards.
//!
//! One draw in five goes through the sizes and the answers together, and one in ten is of the
//! largest size. The rest are small, and most of those have only one best way, so that any wrong
//! slide or skipped branch on it changes the answer.
//!
//! A seed's boards depend on every number and every draw here.

use super::profiles::{self, Profile, tile_limits};
use super::{Board, problems};
use crate::game::{Canvas, Game, Recipe, Size, one_thread};
use crate::judge::boards;
use crate::judge::mistakes::opposite;
use crate::judge::mixed::Mixed;
use crate::{Depth, Random, SearchError};
use std::ops::RangeInclusive;
use tiltbench_engine::search::Resources;

/// The cells that may be drawn in looking for one board of a profile.
const EFFORT: usize = 8000;

/// The textbook search passes 12094 on ordinary boards, but no longer on the slowest valid ones.
/// This much work takes it a tenth of the limit, which leaves room for a plainer program, and for an
/// order of moves that finds the answer late.
const MOST_CELL_MOVES: u64 = 20_000_000;

const PROFILES: [Profile; 10] = [
    Profile::Largest,
    Profile::Edge,
    Profile::Uniform,
    Profile::Frozen,
    Profile::Dense,
    Profile::Runs,
    Profile::Sparse,
    Profile::OneMore,
    Profile::Slow,
    Profile::ExactDepth,
];

/// Boards that hardly any draw is like. In five moves, every best way of the first starts with one
/// move three times, and of the second with a move, its opposite and the move again.
const RARE: [&str; 2] = [
    "5\n8 2 4 2 2\n4 2 4 2 4\n2 4 8 4 4\n2 2 8 8 8\n4 4 8 2 2\n",
    "5\n4 8 2 2 2\n4 8 8 2 2\n4 2 2 4 8\n8 8 2 8 8\n4 8 4 4 8\n",
];

impl Mixed for Board {
    fn answers(range: RangeInclusive<i64>, most: usize) -> Vec<i64> {
        (0..63).map(|power| 1 << power).filter(|tile| range.contains(tile)).take(most).collect()
    }

    fn mixed(
        given: &Recipe,
        keeps_size: bool,
        index: u64,
        random: &mut Random,
        resources: &Resources,
    ) -> Result<Option<Self>, SearchError> {
        let (round, place) = (index as usize / 10, index % 10);
        let largest = Self::LARGEST.rows;
        let (side, profile) = match place {
            0 | 5 => {
                let rung = index as usize / 5;
                let side = if keeps_size { given.size.rows } else { 1 + rung % largest };
                if rung < largest && given.answer.is_none() && given.density.is_none() {
                    return Ok(Some(block(given, side, rung as u32, random)));
                }
                (side, PROFILES[random.below(10)])
            }
            1 => (largest, PROFILES[round % 10]),
            2 | 7 => (2 + random.below(5), PROFILES[index as usize / 5 % 10]),
            3 => (4 + random.below(2), [Profile::OneMore, Profile::ExactDepth][round % 2]),
            _ => {
                let is_free = given.answer.is_none() && given.density.is_none();
                let has_usual_tiles = tile_limits(given) == (2, 1024);
                if let Some(rare) = RARE.get(round % 10).filter(|_| place == 9)
                    && is_free
                    && has_usual_tiles
                    && !keeps_size
                {
                    let canvas = boards::parse::<Self>(rare).canvas().oriented(random.below(8));
                    let doublings = random.below(8);
                    return Ok(Self::from_canvas(&canvas.with(0..25, |tile| tile << doublings)));
                }
                let side = if keeps_size { given.size.rows } else { 4 + usize::from(place == 9) };
                if is_free && side <= 6 && given.depth.is_some_and(|depth| depth <= 10) {
                    let recipe = Recipe { size: Size::square(side), ..given.clone() };
                    return one_way(&recipe, random, resources).map(Some);
                }
                (side, Profile::ExactDepth)
            }
        };
        let size = if keeps_size { given.size } else { Size::square(side) };
        let is_for_judging = !keeps_size && given.puzzle == problems::HARD.name;
        for profile in [profile, Profile::Runs, Profile::Uniform] {
            let recipe = Recipe { size, ..given.clone() }.with_profile(profile);
            if profiles::check(&recipe, problems::FREE).is_ok()
                && let Some(board) = profiles::generate_within(EFFORT, &recipe, random, resources)?
                && (!is_for_judging || is_quick_enough(&board, profile, resources)?)
            {
                return Ok(Some(board));
            }
        }
        // Few sizes have the lowest answers, and few the highest.
        let sides = if keeps_size { &[given.size.rows][..] } else { &[5, 2, 10, largest] };
        let of_side = |&side: &usize| {
            let recipe = Recipe { size: Size::square(side), ..given.clone() };
            profiles::generate(&recipe, random, resources).transpose()
        };
        sides.iter().find_map(of_side).transpose()
    }
}

/// A block of equal tiles that all merge into the smallest tile doubled so many times, or into the
/// largest answer that the size and the depth allow.
fn block(recipe: &Recipe, side: usize, doublings: u32, random: &mut Random) -> Board {
    let (smallest, largest) = tile_limits(recipe);
    let most_moves = recipe.depth.unwrap_or(u64::MAX).min(2 * u64::from(side.ilog2())) as u32;
    let moves = doublings.min(most_moves);
    let tile = (smallest << (doublings - moves)).min(largest);
    let (rows, cols) = (1 << (moves / 2), 1 << moves.div_ceil(2));
    let (top, left) = (random.below(side - rows + 1), random.below(side - cols + 1));
    let canvas = Canvas::from_fn(side, side, |row, col| {
        tile * u64::from((top..top + rows).contains(&row) && (left..left + cols).contains(&col))
    });
    Board::from_canvas(&canvas.oriented(random.below(8))).expect("they are tiles")
}

/// Changes a board until its answer takes every move and has only one way, or the effort is spent.
/// The last move does not count, since its opposite always merges the same tile.
///
/// The solver gives the first best way in alphabetical order. Half a turn of the board reverses the
/// order of the four letters, and so gives the last. Every best way starts as these two both do.
fn one_way(
    recipe: &Recipe,
    random: &mut Random,
    resources: &Resources,
) -> Result<Board, SearchError> {
    let depth = recipe.depth.unwrap_or(0) as usize;
    let solver = resources.solver(one_thread(recipe.depth()).moves(true));
    let mut session = solver.session();
    let mut score = |board: &Board, least: usize| {
        resources.check()?;
        let first = session.solve(board)?.moves.unwrap_or_default();
        if 3 * first.len() < least {
            return Ok::<_, SearchError>(0);
        }
        let last = session.solve(&board.oriented(3))?.moves.unwrap_or_default();
        let forced = first.iter().zip(last).take_while(|&(&one, other)| one == opposite(other));
        Ok(2 * first.len() + forced.count())
    };
    let (smallest, largest) = tile_limits(recipe);
    let start = recipe.clone().with_profile(Profile::ExactDepth);
    let mut board = profiles::draw(&start, random).expect("this family always has a board");
    let mut best = score(&board, 0)?;
    for _ in 0..if depth <= 5 { 100 } else { 30 } {
        if best + 1 >= 3 * depth {
            break;
        }
        let mut canvas = board.canvas();
        for _ in 0..=random.below(3) {
            let [cell, other] = [(); 2].map(|()| random.below(canvas.cells.len()));
            canvas.cells[cell] = match random.below(8) {
                0 => 0,
                _ => ((canvas.cells[other] << random.below(3)) / 2).clamp(smallest, largest),
            };
        }
        let Some(changed) = Board::from_canvas(&canvas).filter(|it| it.largest() > 0) else {
            continue;
        };
        let score = score(&changed, best)?;
        if score >= best {
            (board, best) = (changed, score);
        }
    }
    Ok(board)
}

/// For 12094. The textbook's bound cuts little unless the largest tile doubles three times, and it
/// would take long only to count that work.
fn is_quick_enough(
    board: &Board,
    profile: Profile,
    resources: &Resources,
) -> Result<bool, SearchError> {
    if board.size() <= 5 || profile == Profile::Frozen {
        return Ok(true);
    }
    let depth = problems::HARD.depth;
    let answer = resources.solver(one_thread(depth)).solve(board)?.answer;
    Ok(answer >= Some(8 * board.largest())
        && cell_moves(board, depth, resources)? <= MOST_CELL_MOVES)
}

/// The work of the textbook search.
pub fn cell_moves(board: &Board, depth: Depth, resources: &Resources) -> Result<u64, SearchError> {
    let nodes = resources.solver(one_thread(depth)).session().textbook_nodes(board)?;
    Ok(nodes * Size::of(board).cells() as u64)
}
