//! The families of marble boards.

use super::{Generate, Profile, Recipe, referee, referee_options};
use crate::canvas::{Canvas, Painted};
use crate::explore::anneal::Walk;
use crate::explore::marble::{Longest, inner_cell};
use crate::failure::{Outcome, refuse};
use tiltbench::marble::{Board, Cell, Generator};
use tiltbench::{Depth, Random, Solver};

/// The cells that may be drawn in looking for one board.
const EFFORT: usize = 200_000;
/// The steps of annealing for a long board. A given answer may take several walks, each twice as
/// long as the last.
const WALK_STEPS: u64 = 20_000;
const ANSWER_WALKS: u32 = 8;

type Layout = Canvas<Cell>;

impl Generate for Board {
    fn check(recipe: &Recipe) -> Outcome {
        Generator::new(recipe.size.rows, recipe.size.cols, recipe.pieces)?;
        if recipe.puzzle.is_problem() && recipe.pieces != [1; 3] {
            return recipe.past_limits("one red marble, one blue and one hole");
        }
        match (recipe.profile, recipe.answer) {
            (_, Some(answer @ (..=-2 | 0))) => {
                refuse(format_args!("--answer {answer} is neither -1 nor a number of tilts"))
            }
            (Profile::Unsolvable, Some(1..)) | (Profile::Long, Some(-1)) => {
                refuse("--answer contradicts this profile")
            }
            (Profile::InLine | Profile::BlueByHole, _) if recipe.pieces[1] == 0 => {
                refuse("this profile needs a blue marble")
            }
            (Profile::Corridors | Profile::Long, _) if recipe.density.is_some() => {
                refuse("this profile places its own walls, so it takes no --walls")
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn generate(recipe: &Recipe, random: &mut Random) -> Option<Self> {
        if recipe.profile == Profile::Uniform && recipe.answer.is_none() {
            return Some(plain(recipe, 0.2, random));
        }
        if recipe.profile == Profile::Long {
            return annealed(recipe, random);
        }
        let wanted = recipe.answer.or((recipe.profile == Profile::Unsolvable).then_some(-1));
        let solver = referee(Depth::Unlimited);
        let mut session = solver.session();
        // Where annealing can take over, rare answers are left to it.
        let may_anneal =
            recipe.profile == Profile::Uniform && recipe.density.is_none() && wanted > Some(0);
        for _ in 0..(EFFORT / recipe.cells()).max(20) * if may_anneal { 1 } else { 100 } {
            let Some(board) = draw(recipe, random) else { continue };
            if wanted.is_none()
                || wanted
                    == Some(session.solve(&board).ok()?.answer.map_or(-1, |tilts| tilts as i64))
            {
                return Some(board);
            }
        }
        may_anneal.then(|| annealed(recipe, random)).flatten()
    }
}

#[inline]
fn plain(recipe: &Recipe, walls: f64, random: &mut Random) -> Board {
    let generator = Generator::new(recipe.size.rows, recipe.size.cols, recipe.pieces);
    generator
        .and_then(|boards| boards.walls(recipe.density.unwrap_or(walls)))
        .expect("the recipe was checked")
        .board(random)
}

/// The longest board that annealing finds or, for a given answer, the position that many tilts
/// before the end of one that is long enough.
fn annealed(recipe: &Recipe, random: &mut Random) -> Option<Board> {
    let wanted = recipe.answer.map(|answer| answer as u64);
    let solver = referee(Depth::Unlimited);
    // Boards that the solver's smallest path does not take cost far more a step.
    let small = recipe.size.rows.max(recipe.size.cols) <= 10 && recipe.pieces[..2] == [1, 1];
    let cost = if small { 1 } else { recipe.cells().max(100) as u64 / 10 };
    let mut best = (0, Canvas::from_fn(0, 0, |_, _| Cell::Wall));
    for steps in (0..if wanted.is_some() { ANSWER_WALKS } else { 1 })
        .map(|walk| ((WALK_STEPS << walk) / cost).max(4))
    {
        let mut walk = Walk::new(Longest::new(recipe, solver.session()), random).ok()?;
        for step in 0..steps {
            if walk.score() > best.0 {
                best = (walk.score(), walk.canvas().clone());
            }
            if wanted.is_some_and(|wanted| best.0 >= wanted) {
                break;
            }
            walk.step(step as f64 / steps as f64, random).ok()?;
        }
        if wanted.is_some_and(|wanted| best.0 >= wanted) {
            break;
        }
    }
    let board = Board::from_canvas(&best.1)?;
    let moves =
        Solver::new(referee_options(Depth::Unlimited).moves(true)).solve(&board).ok()?.moves?;
    let surplus = moves.len().checked_sub(wanted.map_or(moves.len(), |wanted| wanted as usize))?;
    let later = moves[..surplus].iter().try_fold(board, |board, &way| board.tilt(way))?;
    // With several reds, some may have dropped on the way.
    Some(later)
        .filter(|board| board.cells().filter(|&cell| cell == Cell::Red).count() == recipe.pieces[0])
}

/// One candidate of the recipe's family.
fn draw(recipe: &Recipe, random: &mut Random) -> Option<Board> {
    let layout = match recipe.profile {
        Profile::Open => return Some(plain(recipe, 0.05, random)),
        Profile::Maze => {
            let mut layout = plain(recipe, 0.33, random).canvas();
            let reached = connected(&layout, inner_cell(&layout, random));
            for (cell, reached) in layout.cells.iter_mut().zip(reached) {
                *cell = if reached { Cell::Floor } else { Cell::Wall };
            }
            scatter(layout, recipe, random)?
        }
        Profile::Corridors => scatter(corridors(recipe, random), recipe, random)?,
        Profile::InLine => blue_beside(plain(recipe, 0.25, random).canvas(), Cell::Red, 4, random)?,
        Profile::BlueByHole => {
            blue_beside(plain(recipe, 0.25, random).canvas(), Cell::Hole, 1, random)?
        }
        Profile::Unsolvable => {
            let layout = plain(recipe, 0.25, random).canvas();
            let reached = connected(&layout, find(&layout, Cell::Red));
            reached[find(&layout, Cell::Hole)].then_some(layout)?
        }
        _ => return Some(plain(recipe, 0.2, random)),
    };
    Board::from_canvas(&layout)
}

fn find(layout: &Layout, piece: Cell) -> usize {
    layout.cells.iter().position(|&cell| cell == piece).expect("the recipe has that piece")
}

fn neighbours(layout: &Layout, cell: usize) -> [usize; 4] {
    [cell - layout.cols, cell - 1, cell + 1, cell + layout.cols]
}

/// The cells that are joined to an inner cell without crossing a wall.
fn connected(layout: &Layout, start: usize) -> Vec<bool> {
    let mut reached = vec![false; layout.cells.len()];
    let mut waiting = vec![start];
    while let Some(cell) = waiting.pop() {
        if layout.cells[cell] != Cell::Wall && !std::mem::replace(&mut reached[cell], true) {
            waiting.extend(neighbours(layout, cell));
        }
    }
    reached
}

/// Digs from a random cell, opening only cells that touch the corridor once.
fn corridors(recipe: &Recipe, random: &mut Random) -> Layout {
    let mut layout = Canvas::from_fn(recipe.size.rows, recipe.size.cols, |_, _| Cell::Wall);
    let mut waiting = vec![inner_cell(&layout, random)];
    while let Some(cell) = waiting.pop() {
        if !layout.is_inner(cell) || layout.cells[cell] == Cell::Floor {
            continue;
        }
        let mut around = neighbours(&layout, cell);
        if around.iter().filter(|&&next| layout.cells[next] == Cell::Floor).count() <= 1 {
            layout.cells[cell] = Cell::Floor;
            (1..4).for_each(|last| around.swap(last, random.below(last + 1)));
            waiting.extend(around);
        }
    }
    layout
}

/// Puts the pieces on the floor, unless most of the board is wall.
fn scatter(mut layout: Layout, recipe: &Recipe, random: &mut Random) -> Option<Layout> {
    let mut floor: Vec<_> =
        (0..layout.cells.len()).filter(|&cell| layout.cells[cell] == Cell::Floor).collect();
    let roomy =
        recipe.density.is_some() || floor.len() * 3 >= (layout.rows - 2) * (layout.cols - 2);
    if !roomy || floor.len() < recipe.pieces.iter().sum() {
        return None;
    }
    for (piece, count) in [Cell::Red, Cell::Blue, Cell::Hole].into_iter().zip(recipe.pieces) {
        for _ in 0..count {
            layout.cells[floor.swap_remove(random.below(floor.len()))] = piece;
        }
    }
    Some(layout)
}

/// Moves a blue marble to within `reach` cells of a piece, in a straight line over floor.
fn blue_beside(
    mut layout: Layout,
    piece: Cell,
    reach: usize,
    random: &mut Random,
) -> Option<Layout> {
    let mut cell = find(&layout, piece);
    let blue = find(&layout, Cell::Blue);
    let side = random.below(4);
    layout.cells[blue] = Cell::Floor;
    for _ in 0..=random.below(reach) {
        cell = Some(neighbours(&layout, cell)[side])
            .filter(|&next| layout.cells[next] == Cell::Floor)?;
    }
    layout.cells[cell] = Cell::Blue;
    Some(layout)
}
