//! The judge of the marble problems: the exact format, simpler boards, and explanations.

use super::{Board, Cell, mistakes, package, suite};
use crate::game::Problem;
use crate::game::picture::{letters, replay};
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
use crate::{Depth, Direction, Options, SearchError, Solver};
use tiltbench_engine::search::Resources;

pub struct MarbleJudge(pub Problem);

impl Judge for MarbleJudge {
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
        const PIECES: [(char, &str); 3] =
            [('R', "red marble"), ('B', "blue marble"), ('O', "hole")];
        let size = lines.numbers("the size line", 2)?;
        let (rows, cols) = (size[0], size[1]);
        lines.require(size.iter().all(|side| (3..=10).contains(side)), || {
            format!("the size {rows}x{cols} is not from 3 to 10 each way")
        })?;
        let mut seen = [false; 3];
        for row in 1..=rows {
            let line = lines.next("a row")?;
            lines.require(line.len() as u64 == cols, || {
                format!("the row has {} cells, not {cols}", line.len())
            })?;
            for (cell, col) in line.chars().zip(1..) {
                lines.require("#.ORB".contains(cell), || {
                    format!("`{cell}` in column {col} is no cell")
                })?;
                let inner = (2..rows).contains(&row) && (2..cols).contains(&col);
                lines.require(inner || cell == '#', || {
                    format!("the border is open in column {col}")
                })?;
                if let Some(piece) = PIECES.iter().position(|&(symbol, _)| symbol == cell) {
                    lines.require(!std::mem::replace(&mut seen[piece], true), || {
                        format!("there is a second {}", PIECES[piece].1)
                    })?;
                }
            }
        }
        PIECES.iter().zip(seen).try_for_each(|((_, piece), seen)| {
            lines.require(seen, || format!("there is no {piece}"))
        })
    }

    fn check_moves(&self, case: &Case, moves: &[Direction]) -> Result<(), String> {
        let boards: Vec<_> = replay(&boards::parse::<Board>(case.board()), moves).collect();
        let letters = letters(moves);
        match &boards[..] {
            _ if boards.len() <= moves.len() => {
                Err(format!("the blue marble drops in move {} of {letters}", boards.len()))
            }
            [.., last] if last.is_won() => Ok(()),
            _ => Err(format!("the red marble is still on the board after {letters}")),
        }
    }

    fn explain(&self, board: &str, moves: Option<&[Direction]>) -> Option<Explanation> {
        let board = boards::parse::<Board>(board);
        if let Some(moves) = moves {
            let sentence = format!("The right moves are {}:", letters(moves));
            return Some(boards::explanation(&board, sentence, moves));
        }
        let unlimited = Solver::new(Options::new(Depth::Unlimited).threads(1).moves(true));
        let moves = unlimited.solve(&board).ok()?.moves.unwrap_or_default();
        let sentence = match moves.len() {
            0 => "No tilts drop the red marble without the blue one, however many.".into(),
            tilts => {
                format!(
                    "The shortest way has {tilts} tilts, and only {} are allowed:",
                    self.0.depth
                )
            }
        };
        Some(boards::explanation(&board, sentence, &moves))
    }

    fn simpler(&self, board: &str, skipped: usize) -> Candidates {
        shrink::candidates::<Board, _>(board, skipped, |rows, cols| {
            // Walling off what the failure does not need leaves the way plain to see, and whole
            // rows to drop.
            let fill = |cell| if cell == Cell::Floor { Cell::Wall } else { cell };
            halvings(1..rows - 1)
                .map(|rows| Edit::Remove(rows, 0..0))
                .chain(halvings(1..cols - 1).map(|cols| Edit::Remove(0..0, cols)))
                .chain(halvings(0..rows * cols).map(move |cells| Edit::Change(cells, fill)))
        })
    }

    fn suite(&self) -> Suite {
        suite::of(self.0)
    }

    fn mistakes(&self) -> Vec<Mistake> {
        mistakes::of(self.0)
    }

    fn what_a_constant_answer_suggests(&self) -> &'static str {
        "how it reads the board: the hole is the letter O, not the digit 0, and \
         each row ends in a line break"
    }

    /// The board has a dozen states and no way, so only a search that visits them again is slow.
    fn cuts(&self) -> Vec<Cut> {
        let board = "5 7\n#######\n#R..###\n#...#O#\n#..B###\n#######\n".into();
        let advice = "skip a pair of positions of the marbles that has been visited before";
        vec![Cut { board, advice: Some(advice) }]
    }

    fn package(&self) -> Contents {
        package::contents(self.0)
    }

    fn group(&self, case: &Case) -> Outcome<&'static str> {
        package::group(case)
    }

    #[cfg(feature = "xtask")]
    fn choose(&self, part: crate::judge::choose::SuitePart) -> Outcome {
        suite::choose(self, part)
    }
}
