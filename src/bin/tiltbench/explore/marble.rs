//! The landscapes of marble boards.

use super::anneal::Landscape;
use super::hunt::{Chains, Hunted, Objective};
use super::starts::{self, Starts};
use crate::canvas::{Canvas, Painted};
use crate::generate::Recipe;
use tiltbench::marble::{Board, Cell, Generator};
use tiltbench::{Random, SearchError, Session};

type Layout = Canvas<Cell>;

pub fn inner_cell(layout: &Layout, random: &mut Random) -> usize {
    (1 + random.below(layout.rows - 2)) * layout.cols + 1 + random.below(layout.cols - 2)
}

fn start(recipe: &Recipe, random: &mut Random) -> Layout {
    let generator = Generator::new(recipe.size.rows, recipe.size.cols, recipe.pieces);
    generator.expect("the recipe was checked").board(random).canvas()
}

/// Moves a piece, adds or removes a wall, or shifts one; and often does so again.
fn mutate(layout: &mut Layout, random: &mut Random) {
    let is_plain = |cell: Cell| matches!(cell, Cell::Wall | Cell::Floor);
    let mut changed = false;
    while !changed || random.chance(0.45) {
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

/// One in this many boards that are nearly the best so far gets its marbles placed anew.
const REPLACE_EVERY: u32 = 32;

/// The longest shortest way.
pub struct Longest<'a> {
    recipe: &'a Recipe,
    session: Session<'a, Board>,
    starts: Option<Starts>,
    record: u64,
    near_record: u32,
}

impl<'a> Longest<'a> {
    pub fn new(recipe: &'a Recipe, session: Session<'a, Board>) -> Self {
        let all_at_once = recipe.pieces[..2] == [1, 1] && recipe.cells() <= starts::MAX_CELLS;
        Self {
            recipe,
            session,
            starts: all_at_once.then(Starts::default),
            record: 0,
            near_record: 0,
        }
    }
}

impl Landscape for Longest<'_> {
    type Board = Board;

    fn start(&mut self, random: &mut Random) -> Layout {
        start(self.recipe, random)
    }

    fn mutate(&mut self, layout: &mut Layout, random: &mut Random) {
        mutate(layout, random);
    }

    /// Trying every placement of the marbles costs as much as fifteen steps, so it is kept for the
    /// layouts on which it may set a record.
    fn score(&mut self, layout: &mut Layout) -> Result<u64, SearchError> {
        let solve = |board| Board::score(&mut self.session, &board, Objective::Tilts);
        let mut tilts = Board::from_canvas(layout).map_or(Ok(0), solve)?;
        self.near_record += u32::from(tilts + 4 >= self.record);
        if self.near_record == REPLACE_EVERY {
            self.near_record = 0;
            let hardest = self.starts.as_mut().and_then(|starts| starts.hardest(layout));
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

    /// Any hotter, and good layouts melt; any colder, and the walk stays with the first it finds.
    fn temperature(&self, _: u64, progress: f64) -> f64 {
        (2.5 - progress) * (self.recipe.cells() as f64 / 100.0).min(1.0)
    }
}

/// The most reachable states.
struct Widest<'a> {
    recipe: &'a Recipe,
    session: Session<'a, Board>,
}

impl Landscape for Widest<'_> {
    type Board = Board;

    fn start(&mut self, random: &mut Random) -> Layout {
        start(self.recipe, random)
    }

    fn mutate(&mut self, layout: &mut Layout, random: &mut Random) {
        mutate(layout, random);
    }

    fn score(&mut self, layout: &mut Layout) -> Result<u64, SearchError> {
        Board::from_canvas(layout)
            .map_or(Ok(0), |board| Board::score(&mut self.session, &board, Objective::States))
    }

    fn temperature(&self, score: u64, progress: f64) -> f64 {
        (1.0 + score as f64 / 50.0) * (1.1 - progress)
    }
}

impl Hunted for Board {
    fn score(
        session: &mut Session<Self>,
        board: &Self,
        objective: Objective,
    ) -> Result<u64, SearchError> {
        match objective {
            Objective::States => Ok(session.count(board)?.levels.iter().sum()),
            _ => Ok(session.solve(board)?.answer.unwrap_or(0)),
        }
    }

    fn run_chain(
        chains: &Chains<Self>,
        chain: u64,
        session: Session<Self>,
    ) -> Result<(), SearchError> {
        let recipe = &chains.plan.recipe;
        match chains.plan.objective {
            Objective::States => chains.walk(chain, Widest { recipe, session }),
            _ => chains.walk(chain, Longest::new(recipe, session)),
        }
    }
}
