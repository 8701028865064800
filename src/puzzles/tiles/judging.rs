//! The judge of the 2048 problems: the exact format, simpler boards, and explanations.

use super::{Board, mistakes, package, problems, suite};
use crate::game::picture::{letters, replay};
use crate::game::{Canvas, Game, Problem};
use crate::judge::case::Case;
use crate::judge::hints::Cut;
use crate::judge::mistakes::Mistake;
use crate::judge::package::Contents;
use crate::judge::report::Explanation;
use crate::judge::shrink::{self, Candidates, Edit, halvings};
use crate::judge::strict::{Lines, Rejection};
use crate::judge::suite::Suite;
use crate::judge::{Judge, boards, mixed};
use crate::system::failure::Outcome;
use crate::{Direction, SearchError, Solver};
use std::time::Duration;
use tiltbench_engine::search::Resources;

pub struct TilesJudge(pub Problem);

impl Judge for TilesJudge {
    fn problem(&self) -> Problem {
        self.0
    }

    fn read(&self, text: &str) -> Vec<String> {
        boards::read::<Board>(text)
    }

    fn solve(&self, board: &str, solver: &Solver) -> Result<Case, SearchError> {
        boards::solve::<Board>(self.0, board, solver)
    }

    fn oriented(&self, board: &str, orientation: usize) -> String {
        boards::oriented::<Board>(board, orientation)
    }

    fn fresh(&self, seed: u64, index: u64, resources: &Resources) -> Result<String, SearchError> {
        mixed::draw::<Board>(self.0, seed, index, resources)
    }

    fn check_format(&self, lines: &mut Lines) -> Result<(), Rejection> {
        let size = lines.numbers("the size line", 1)?[0];
        lines
            .require((1..=20).contains(&size), || format!("the size {size} is not from 1 to 20"))?;
        let mut has_tile = false;
        for _ in 0..size {
            for tile in lines.numbers("a row", size as usize)?.into_iter().filter(|&tile| tile != 0)
            {
                lines.require(tile.is_power_of_two(), || format!("{tile} is no power of two"))?;
                lines.require((2..=1024).contains(&tile), || {
                    format!("the tile {tile} is not from 2 to 1024")
                })?;
                has_tile = true;
            }
        }
        lines.require(has_tile, || "the board has no tile".into())
    }

    fn check_moves(&self, case: &Case, moves: &[Direction]) -> Result<(), String> {
        let last = replay(&boards::parse::<Board>(case.board()), moves).last();
        let is_made = last.map(|board| board.largest()) == case.solution.answer;
        if is_made { Ok(()) } else { Err(format!("{} makes no such tile", letters(moves))) }
    }

    fn explain(&self, board: &str, moves: Option<&[Direction]>) -> Option<Explanation> {
        let moves = moves.unwrap_or_default();
        let sentence = match moves {
            [] => "No moves make a tile larger than the largest at the start.".into(),
            _ => format!("The right moves are {}:", letters(moves)),
        };
        Some(boards::explanation(&boards::parse::<Board>(board), sentence, moves))
    }

    fn simpler(&self, board: &str, skipped: usize) -> Candidates {
        shrink::candidates::<Board, _>(board, skipped, |size, _| {
            let cells = size * size;
            // The board must stay square. On a large one, single rows and columns go together
            // only at the corners and along the diagonal.
            let crossings = (0..cells).map(move |cell| [cell / size, cell % size]);
            let is_corner = move |at: &[usize; 2]| at.iter().all(|&it| it == 0 || it == size - 1);
            let crossings =
                crossings.filter(move |at| at[0] != at[1] && (size <= 6 || is_corner(at)));
            halvings(0..size)
                .map(|both| Edit::Remove(both.clone(), both))
                .chain(crossings.map(|[row, col]| Edit::Remove(row..row + 1, col..col + 1)))
                .chain([Edit::Change(0..cells, |tile: u64| tile / 2)])
                .chain(halvings(0..cells).map(|cells| Edit::Change(cells, |_| 0)))
                .chain((0..cells).map(|cell| Edit::Change(cell..cell + 1, |tile: u64| tile.min(2))))
        })
    }

    fn suite(&self) -> Suite {
        suite::of(self.0)
    }

    fn mistakes(&self) -> Vec<Mistake> {
        mistakes::of(self.0)
    }

    fn what_a_constant_answer_suggests(&self) -> &'static str {
        "that it reads the board, and that its search updates the answer which it prints"
    }

    fn suits_faulty_solvers(&self, case: &Case) -> bool {
        self.0 != problems::HARD || case.size.rows <= 5
    }

    /// Five moves make only 1,024 ways, which any program can try in time.
    fn cuts(&self) -> Vec<Cut> {
        if self.0 == problems::HARD { cuts_for_ten_moves() } else { Vec::new() }
    }

    /// The original limit is not known, but Java solutions were accepted at 4.6 s.
    fn least_virtual_machine_time(&self) -> Duration {
        Duration::from_secs(if self.0 == problems::HARD { 5 } else { 0 })
    }

    fn package(&self) -> Contents {
        package::contents(self.0)
    }

    fn group(&self, case: &Case) -> Outcome<&'static str> {
        Ok(package::group(case))
    }

    #[cfg(feature = "xtask")]
    fn choose(&self, part: crate::judge::choose::SuitePart) -> Outcome {
        suite::choose(self, part)
    }
}

/// The usual bound, the largest tile doubled in every move left, is not among these. It saves too
/// little on any board for a program's time to show whether it is there.
fn cuts_for_ten_moves() -> Vec<Cut> {
    let cut = |size, tile: &dyn Fn(usize, usize) -> u64, advice| {
        let board = Board::from_canvas(&Canvas::from_fn(size, size, tile)).expect("they are tiles");
        Cut { board: board.to_string(), advice }
    };
    // No move changes it, though its tiles pass every bound.
    let frozen = |row: usize, col: usize| 512_u64 << ((row + col) % 2);
    // Nearly every move changes it, but its one 1024 never finds a partner. The other tiles add up
    // to 438 times `small`.
    let lonely = |small: u64| {
        move |row: usize, col: usize| match (row, col) {
            (10, 10) => 1024,
            _ if (7 * row + col * col + row * col) % 5 < 2 => 0,
            _ => small << ((row * row + 3 * col + row * col / 3) % 2),
        }
    };
    const IDLE: &str = "skip a move that changes nothing";
    const SUM: &str = "leave a branch whose tiles add up to less than twice the best so far, and \
        count only those that, doubled in every move left, would beat it";
    const GROWING: &str = "in the sum of the tiles that bounds a branch, count only those that, \
        doubled in every move left, would beat the best so far";
    vec![
        cut(10, &frozen, Some(IDLE)),
        cut(20, &frozen, None),
        cut(20, &lonely(2), Some(SUM)),
        cut(20, &lonely(4), Some(GROWING)),
    ]
}
