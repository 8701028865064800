//! Boards with a long shortest way, by annealing.
//!
//! A seed's boards depend on every draw here. The hunt brings a [`Tuning`] of its own, and needs its
//! own function for any other change.

use super::{Board, Cell, Generator};
use crate::game::annealing::{Landscape, Walk};
use crate::game::{Canvas, Game};
use crate::game::{Recipe, one_thread};
use crate::{Depth, Kernel, Options, Random, SearchError, Session};
use tiltbench_engine::marble::search::all_starts::{self, Start, Starts};
use tiltbench_engine::search::Resources;

/// The steps of annealing for a long board. A given answer may take several walks, each twice as
/// long as the last.
const WALK_STEPS: u64 = 20_000;
const ANSWER_WALKS: u32 = 8;

pub struct Tuning {
    /// The chance that a change is followed by another.
    pub again: f64,
    /// One in this many boards that are within `margin` tilts of the best gets its marbles placed anew.
    pub replace_every: u32,
    pub margin: u64,
    /// The temperature at the start; it falls by 1.
    pub heat: f64,
}

const PROMISED: Tuning = Tuning { again: 0.45, replace_every: 32, margin: 4, heat: 2.5 };

/// The longest board that annealing finds or, for a given answer, the position that many tilts
/// before the end of one that is long enough.
pub fn board(
    recipe: &Recipe,
    random: &mut Random,
    resources: &Resources,
) -> Result<Option<Board>, SearchError> {
    let wanted = recipe.answer.map(|answer| answer as u64);
    let is_enough = |tilts: u64| wanted.is_some_and(|wanted| tilts >= wanted);
    // Boards that the solver's smallest path does not take cost far more a step.
    let small = recipe.size.rows.max(recipe.size.cols) <= 10 && recipe.pieces[..2] == [1, 1];
    let cost = if small { 1 } else { recipe.cells().max(100) as u64 / 10 };
    let walks = if wanted.is_some() { ANSWER_WALKS } else { 1 };
    let mut best = None;
    let mut most_tilts = 0;
    for steps in (0..walks).map(|walk| ((WALK_STEPS << walk) / cost).max(4)) {
        let solver = resources.solver(one_at_a_time());
        let longest = Longest::new(recipe, &PROMISED, solver.session(), suits_all_starts(recipe));
        let mut walk = Walk::new(longest, random)?;
        for step in 0..steps {
            if walk.score() > most_tilts {
                most_tilts = walk.score();
                best = Board::from_canvas(walk.canvas());
            }
            if is_enough(most_tilts) {
                break;
            }
            walk.step(step as f64 / steps as f64, random)?;
        }
        if is_enough(most_tilts) {
            break;
        }
    }
    let (Some(board), Some(surplus)) = (best, most_tilts.checked_sub(wanted.unwrap_or(most_tilts)))
    else {
        return Ok(None);
    };
    let moves = resources.solver(one_at_a_time().moves(true)).solve(&board)?.moves;
    let mut skipped = moves.into_iter().flatten().take(surplus as usize);
    let later = skipped.try_fold(board, |board, way| board.tilt(way));
    // With several reds, some may have dropped on the way.
    let reds = |board: &Board| board.cells().filter(|&cell| cell == Cell::Red).count();
    Ok(later.filter(|board| reds(board) == recipe.pieces[0]))
}

/// For boards that each depend on the answer before. The vector kernel gains only on many at once.
pub fn one_at_a_time() -> Options {
    one_thread(Depth::Unlimited).kernel(Kernel::Scalar)
}

/// Whether one search can try every placement of the recipe's marbles.
pub fn suits_all_starts(recipe: &Recipe) -> bool {
    recipe.pieces[..2] == [1, 1] && recipe.cells() <= all_starts::MAX_CELLS
}

pub fn hardest_start(starts: &mut Starts, layout: &Canvas<Cell>) -> Option<Start> {
    let mut symbols = [0; all_starts::MAX_CELLS];
    symbols.iter_mut().zip(&layout.cells).for_each(|(symbol, &cell)| *symbol = cell as u8);
    starts.hardest(layout.cols, &symbols[..layout.cells.len()])
}

pub fn inner_cell(layout: &Canvas<Cell>, random: &mut Random) -> usize {
    (1 + random.below(layout.rows - 2)) * layout.cols + 1 + random.below(layout.cols - 2)
}

pub fn start(recipe: &Recipe, random: &mut Random) -> Canvas<Cell> {
    let generator = Generator::new(recipe.size.rows, recipe.size.cols, recipe.pieces);
    generator.expect("the recipe was checked").board(random).canvas()
}

/// Moves a piece, adds or removes a wall, or shifts one; and often does so again.
pub fn mutate(layout: &mut Canvas<Cell>, again: f64, random: &mut Random) {
    let is_plain = |cell: Cell| matches!(cell, Cell::Wall | Cell::Floor);
    let mut changed = false;
    while !changed || random.chance(again) {
        let cell = inner_cell(layout, random);
        let here = layout.cells[cell];
        match random.below(8) {
            0..2 => {
                let kind = [Cell::Red, Cell::Blue, Cell::Hole][random.below(3)];
                let (before, after) = layout.cells.split_at(inner_cell(layout, random));
                let find = |cells: &[Cell]| cells.iter().position(|&cell| cell == kind);
                let Some(piece) = find(after).map(|at| before.len() + at).or_else(|| find(before))
                else {
                    continue;
                };
                layout.cells[piece] = if is_plain(here) { Cell::Floor } else { here };
                layout.cells[cell] = kind;
            }
            _ if !is_plain(here) => continue,
            2..5 => layout.cells[cell] = if here == Cell::Wall { Cell::Floor } else { Cell::Wall },
            _ => {
                let other =
                    cell + random.below(3) * layout.cols + random.below(3) - layout.cols - 1;
                if layout.cells[other] == here
                    || !is_plain(layout.cells[other])
                    || !layout.is_inner(other)
                {
                    continue;
                }
                layout.cells.swap(cell, other);
            }
        }
        changed = true;
    }
}

/// The longest shortest way.
pub struct Longest<'a> {
    recipe: &'a Recipe,
    tuning: &'a Tuning,
    session: Session<'a, Board>,
    starts: Option<Starts>,
    record: u64,
    near_record: u32,
}

impl<'a> Longest<'a> {
    pub fn new(
        recipe: &'a Recipe,
        tuning: &'a Tuning,
        session: Session<'a, Board>,
        tries_all_starts: bool,
    ) -> Self {
        Self {
            recipe,
            tuning,
            session,
            starts: tries_all_starts.then(Starts::default),
            record: 0,
            near_record: 0,
        }
    }
}

impl Landscape for Longest<'_> {
    type Board = Board;

    fn start(&mut self, random: &mut Random) -> Canvas<Cell> {
        start(self.recipe, random)
    }

    fn mutate(&mut self, layout: &mut Canvas<Cell>, random: &mut Random) {
        mutate(layout, self.tuning.again, random);
    }

    /// Trying every placement of the marbles costs as much as fifteen steps, so it is kept for the
    /// layouts on which it may set a record.
    fn score(&mut self, layout: &mut Canvas<Cell>) -> Result<u64, SearchError> {
        let solve = |board| self.session.solve(&board).map(|solution| solution.answer.unwrap_or(0));
        let mut tilts = Board::from_canvas(layout).map_or(Ok(0), solve)?;
        self.near_record += u32::from(tilts + self.tuning.margin >= self.record);
        if self.near_record == self.tuning.replace_every {
            self.near_record = 0;
            let hardest = self.starts.as_mut().and_then(|starts| hardest_start(starts, layout));
            if let Some(start) = hardest.filter(|start| u64::from(start.tilts) > tilts) {
                layout
                    .cells
                    .iter_mut()
                    .filter(|cell| matches!(cell, Cell::Red | Cell::Blue))
                    .for_each(|cell| *cell = Cell::Floor);
                layout.cells[start.red] = Cell::Red;
                layout.cells[start.blue] = Cell::Blue;
                tilts = start.tilts.into();
            }
        }
        self.record = self.record.max(tilts);
        Ok(tilts)
    }

    fn notes(&self) -> Vec<u64> {
        vec![self.record, self.near_record.into()]
    }

    fn restore(&mut self, notes: &[u64]) {
        if let [record, near_record] = *notes {
            self.record = record;
            self.near_record = near_record as u32;
        }
    }

    fn temperature(&self, _: u64, progress: f64) -> f64 {
        (self.tuning.heat - progress) * (self.recipe.cells() as f64 / 100.0).min(1.0)
    }
}
