//! The families of 2048 boards.

use super::{Board, Generator};
use crate::game::{Canvas, Problem, Profiles};
use crate::game::{Game, Recipe, one_thread};
use crate::system::failure::{Outcome, refuse};
use crate::{Depth, Random, SearchError};
use tiltbench_engine::search::Resources;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Profile {
    /// Both: every cell drawn on its own
    Uniform,
    /// 2048: a tenth of the cells have tiles
    Sparse,
    /// 2048: full of the three smallest tiles
    Dense,
    /// 2048: runs of equal tiles, some with gaps
    Runs,
    /// 2048: full, and no move changes anything
    Frozen,
    /// 2048: nearly all tiles have the largest value
    Largest,
    /// 2048: the tiles that decide the answer lie in the last row or column
    Edge,
    /// 2048: the answer takes exactly as many moves as the depth
    ExactDepth,
    /// 2048: one move more than the depth would give a larger answer
    OneMore,
    /// 2048: one large tile among small ones, so that the usual bound cuts nothing
    Slow,
}

crate::game::words!(Profile:
    Uniform "uniform", Sparse "sparse", Dense "dense", Runs "runs", Frozen "frozen",
    Largest "largest", Edge "edge", ExactDepth "exact-depth", OneMore "one-more", Slow "slow",
);

static PROFILES: Profiles<Profile> = Profiles::new();

/// The cells that may be drawn in looking for one board.
const EFFORT: usize = 1_000_000;

/// The exponents of the smallest and the largest tile.
#[derive(Clone, Copy)]
struct Range(u32, u32);

impl Range {
    fn pick(self, random: &mut Random) -> u32 {
        self.0 + random.below((self.1 - self.0) as usize + 1) as u32
    }

    /// Its lowest `kinds` tiles.
    fn bottom(self, kinds: u32) -> Self {
        Self(self.0, self.1.min(self.0 + kinds - 1))
    }

    /// A narrow part, in which tiles merge often.
    fn part(self, random: &mut Random) -> Self {
        Self(self.pick(random), self.1).bottom(2 + random.below(6) as u32)
    }
}

/// The smallest and the largest tile.
pub fn tile_limits(recipe: &Recipe) -> (u64, u64) {
    let smallest = recipe.min_tile.unwrap_or(recipe.max_tile.map_or(2, |largest| largest.min(2)));
    (smallest, recipe.max_tile.unwrap_or(smallest.max(1024)))
}

pub fn check(recipe: &Recipe, problem: Problem) -> Outcome {
    let (smallest, largest) = tile_limits(recipe);
    if recipe.size.rows != recipe.size.cols {
        return refuse(format_args!("a 2048 board is square, and {} is not", recipe.size));
    }
    Generator::new(recipe.size.rows)?.tiles(smallest, largest)?;
    if problem.is_judged() && (smallest < 2 || largest > 1024) {
        return recipe.past_limits::<Board>("tiles from 2 to 1024");
    }
    if let Some(answer) = recipe.answer.filter(|&answer| answer < 1 || answer.count_ones() != 1) {
        return refuse(format_args!("--answer {answer} is no power of two"));
    }
    match PROFILES.of(recipe) {
        Profile::ExactDepth | Profile::OneMore if recipe.depth.is_none() => {
            refuse("this profile needs a --depth that is a number")
        }
        Profile::Frozen if recipe.density.is_some_and(|fill| fill < 1.0) => {
            refuse("a frozen board is full, so --fill must be 1")
        }
        _ => Ok(()),
    }
}

pub fn generate(
    recipe: &Recipe,
    random: &mut Random,
    resources: &Resources,
) -> Result<Option<Board>, SearchError> {
    generate_within(EFFORT, recipe, random, resources)
}

/// It gives up after drawing about so many cells.
pub fn generate_within(
    effort: usize,
    recipe: &Recipe,
    random: &mut Random,
    resources: &Resources,
) -> Result<Option<Board>, SearchError> {
    let profile = PROFILES.of(recipe);
    let is_picky = matches!(profile, Profile::Edge | Profile::ExactDepth | Profile::OneMore);
    if recipe.answer.is_none() && !is_picky {
        return Ok(draw(recipe, random));
    }
    let other = match (profile, recipe.depth) {
        (Profile::ExactDepth, Some(depth)) => Depth::Moves(depth.saturating_sub(1)),
        (Profile::OneMore, Some(depth)) => Depth::Moves(depth.saturating_add(1)),
        _ => recipe.depth(),
    };
    let solvers = [recipe.depth(), other].map(|depth| resources.solver(one_thread(depth)));
    let [mut at_depth, mut at_other] = solvers.each_ref().map(|solver| solver.session());
    let mut suits = |board: &Board| {
        let wanted = recipe.answer.map(|answer| answer as u64);
        if wanted
            .is_some_and(|wanted| board.largest() > wanted || board.tiles().sum::<u64>() < wanted)
        {
            return Ok::<_, SearchError>(false);
        }
        let answer = at_depth.solve(board)?.answer;
        Ok((wanted.is_none() || answer == wanted)
            && match profile {
                Profile::ExactDepth => {
                    recipe.depth == Some(0) || at_other.solve(board)?.answer != answer
                }
                Profile::OneMore => at_other.solve(board)?.answer != answer,
                Profile::Edge => at_other.solve(&without_edges(board))?.answer < answer,
                _ => true,
            })
    };
    for _ in 0..(effort / recipe.cells()).min(50_000) {
        resources.check()?;
        if let Some(board) = draw(recipe, random)
            && suits(&board)?
        {
            return Ok(Some(board));
        }
    }
    Ok(None)
}

fn without_edges(board: &Board) -> Board {
    let canvas = board.canvas();
    let last = board.size() - 1;
    let inner = Canvas::from_fn(last + 1, last + 1, |row, col| {
        if row == last || col == last { 0 } else { canvas.get(row, col) }
    });
    Board::from_canvas(&inner).expect("only tiles were removed")
}

/// One candidate of the recipe's family.
pub fn draw(recipe: &Recipe, random: &mut Random) -> Option<Board> {
    let size = recipe.size.rows;
    let (smallest, largest) = tile_limits(recipe);
    let mut range = Range(smallest.ilog2(), largest.ilog2());
    if let Some(answer) = recipe.answer {
        // An answer is some doublings above the largest tile.
        range.1 = answer.ilog2().saturating_sub(random.below(9) as u32).clamp(range.0, range.1);
    }
    let plain = |range: Range, fill: f64, random: &mut Random| {
        let generator = Generator::new(size).and_then(|boards| {
            boards.fill(recipe.density.unwrap_or(fill))?.tiles(1 << range.0, 1 << range.1)
        });
        generator.expect("the recipe was checked").board(random)
    };
    let varied = |range: Range, random: &mut Random| {
        plain(range.part(random), (2 + random.below(9)) as f64 / 10.0, random)
    };
    let canvas = match PROFILES.of(recipe) {
        Profile::Uniform if recipe.answer.is_none() => return Some(plain(range, 0.9, random)),
        Profile::Sparse => return Some(plain(range, 0.1, random)),
        Profile::Dense if recipe.answer.is_none() => {
            return Some(plain(range.bottom(3), 1.0, random));
        }
        Profile::Dense => {
            return Some(plain(
                Range(range.1.saturating_sub(2).max(range.0), range.1),
                1.0,
                random,
            ));
        }
        Profile::Runs => runs(size, range.part(random), recipe.density.unwrap_or(0.85), random),
        Profile::Frozen => frozen(size, range, random)?,
        Profile::Largest => {
            let mut canvas = plain(Range(range.1, range.1), 1.0, random).canvas();
            let rare = random.below(3) as f64 / 16.0;
            for cell in canvas.cells.iter_mut().filter(|_| range.0 < range.1) {
                *cell >>= u32::from(random.chance(rare));
            }
            canvas
        }
        Profile::Edge => {
            let top = Range((range.0 + 2).min(range.1), range.1).pick(random);
            let mut canvas =
                plain(Range(range.0, top.saturating_sub(2).max(range.0)), 0.6, random).canvas();
            let in_row = random.chance(0.5);
            for along in [random.below(size), random.below(size), size - 1] {
                let (row, col) = if in_row { (size - 1, along) } else { (along, size - 1) };
                canvas.set(row, col, 1 << top);
            }
            canvas
        }
        Profile::Slow => {
            let mut canvas = plain(range.bottom(4), 1.0, random).canvas();
            canvas.cells[random.below(size * size)] = 1 << range.1;
            canvas
        }
        _ => return Some(varied(range, random)),
    };
    Board::from_canvas(&canvas).filter(|board| board.largest() > 0)
}

fn runs(size: usize, range: Range, fill: f64, random: &mut Random) -> Canvas<u64> {
    let mut tile = 0;
    let mut left = 0;
    let mut canvas = Canvas::from_fn(size, size, |_, _| {
        if left == 0 {
            tile = 1 << range.pick(random);
            left = 2 + random.below(4);
        }
        let present = random.chance(fill);
        left -= usize::from(present);
        tile * u64::from(present)
    });
    if canvas.cells.iter().all(|&tile| tile == 0) {
        canvas.cells[0] = tile;
    }
    canvas.oriented(random.below(8))
}

/// `None` if there is only one kind of tile, and more than one cell.
fn frozen(size: usize, range: Range, random: &mut Random) -> Option<Canvas<u64>> {
    let mut canvas = Canvas::from_fn(size, size, |_, _| 0);
    for (row, col) in (0..size).flat_map(|row| (0..size).map(move |col| (row, col))) {
        let neighbours = [
            (row > 0).then(|| canvas.get(row - 1, col)),
            (col > 0).then(|| canvas.get(row, col - 1)),
        ];
        // A bit for each tile that neither neighbour has.
        let taken = neighbours.into_iter().flatten().fold(0, |taken, tile| taken | tile);
        let mut tiles: u64 = ((2 << range.1) - (1 << range.0)) & !taken;
        for _ in 0..random.below(tiles.count_ones() as usize) {
            tiles &= tiles - 1;
        }
        canvas.set(row, col, 1_u64.checked_shl(tiles.trailing_zeros())?);
    }
    Some(canvas)
}
