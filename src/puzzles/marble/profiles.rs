//! The families of marble boards.

use super::long::{self, inner_cell};
use super::{Board, Cell, Generator};
use crate::game::{Canvas, Problem, Profiles};
use crate::game::{Game, Recipe, Size};
use crate::system::failure::{Outcome, refuse};
use crate::{Random, SearchError};
use tiltbench_engine::search::Resources;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Profile {
    /// Both: every cell drawn on its own
    Uniform,
    /// Marble: few walls
    Open,
    /// Marble: many walls, and all the floor connected
    Maze,
    /// Marble: thin corridors without loops
    Corridors,
    /// Marble: a red and a blue marble in one line, with nothing between them
    InLine,
    /// Marble: a blue marble next to the hole
    BlueByHole,
    /// Marble: no way at all, though red is not walled off from the hole
    Unsolvable,
    /// Marble: a very long shortest way
    Long,
}

crate::game::words!(Profile:
    Uniform "uniform", Open "open", Maze "maze", Corridors "corridors", InLine "in-line",
    BlueByHole "blue-by-hole", Unsolvable "unsolvable", Long "long",
);

static PROFILES: Profiles<Profile> = Profiles::new();

/// The cells that may be drawn in looking for one board.
const EFFORT: usize = 200_000;

pub fn check(recipe: &Recipe, problem: Problem) -> Outcome {
    Generator::new(recipe.size.rows, recipe.size.cols, recipe.pieces)?;
    if problem.is_judged() && recipe.pieces != [1; 3] {
        return recipe.past_limits::<Board>("one red marble, one blue and one hole");
    }
    match (PROFILES.of(recipe), recipe.answer) {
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
pub fn generate(
    recipe: &Recipe,
    random: &mut Random,
    resources: &Resources,
) -> Result<Option<Board>, SearchError> {
    let profile = PROFILES.of(recipe);
    if profile == Profile::Uniform && recipe.answer.is_none() {
        return Ok(Some(plain(recipe, 0.2, random)));
    }
    if recipe.answer.zip(most_tilts(recipe)).is_some_and(|(answer, most)| answer > most) {
        return Ok(None);
    }
    if profile == Profile::Long {
        return long::board(recipe, random, resources);
    }
    let wanted = recipe.answer.or((profile == Profile::Unsolvable).then_some(-1));
    let solver = resources.solver(long::one_at_a_time());
    let mut session = solver.session();
    // Where annealing can take over, rare answers are left to it.
    let may_anneal = profile == Profile::Uniform && recipe.density.is_none() && wanted > Some(0);
    for _ in 0..(EFFORT / recipe.cells()).max(20) * if may_anneal { 1 } else { 100 } {
        resources.check()?;
        let Some(board) = draw(recipe, random) else { continue };
        if wanted.is_none()
            || wanted == Some(session.solve(&board)?.answer.map_or(-1, |tilts| tilts as i64))
        {
            return Ok(Some(board));
        }
    }
    if may_anneal { long::board(recipe, random, resources) } else { Ok(None) }
}

/// The longest way that a small board can have, as `hunt --exhaustive` proves. A board is also one
/// of any larger size, with more walls.
fn most_tilts(recipe: &Recipe) -> Option<i64> {
    let Size { rows, cols } = recipe.size;
    match (rows.min(cols), rows.max(cols)) {
        _ if recipe.pieces != [1; 3] => None,
        // In a single line, the second tilt ends as it would have from the start.
        (3, _) => Some(1),
        (_, ..=5) => Some(7),
        (_, 6) => Some(17),
        (_, 7) => Some(34),
        _ => None,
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

/// One candidate of the recipe's family.
pub fn draw(recipe: &Recipe, random: &mut Random) -> Option<Board> {
    let layout = match PROFILES.of(recipe) {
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

fn find(layout: &Canvas<Cell>, piece: Cell) -> usize {
    layout.cells.iter().position(|&cell| cell == piece).expect("the recipe has that piece")
}

fn neighbours(layout: &Canvas<Cell>, cell: usize) -> [usize; 4] {
    [cell - layout.cols, cell - 1, cell + 1, cell + layout.cols]
}

/// The cells that are joined to an inner cell without crossing a wall.
fn connected(layout: &Canvas<Cell>, start: usize) -> Vec<bool> {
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
fn corridors(recipe: &Recipe, random: &mut Random) -> Canvas<Cell> {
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
fn scatter(mut layout: Canvas<Cell>, recipe: &Recipe, random: &mut Random) -> Option<Canvas<Cell>> {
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
    mut layout: Canvas<Cell>,
    piece: Cell,
    reach: usize,
    random: &mut Random,
) -> Option<Canvas<Cell>> {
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
