//! What the judge needs of marble: the exact format, simpler boards, and explanations.

use super::{Board, Cell};
use crate::game::picture::{letters, replay};
use crate::game::{Canvas, Game, Problem};
use crate::judge::case::Explain;
use crate::judge::shrink::Shrink;
use crate::judge::strict::{Lines, Rejection, Strict};
use crate::system::failure::Outcome;
use crate::{Depth, Direction, Options, Solver};
use std::io::BufRead;

impl Strict for Board {
    fn check_next(lines: &mut Lines<impl BufRead>) -> Result<(), Rejection> {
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
}

impl Shrink for Board {
    fn simpler(&self) -> Vec<Canvas<Cell>> {
        let canvas = self.canvas();
        let rows = (1..canvas.rows - 1).map(|row| canvas.without(Some(row), None));
        let cols = (1..canvas.cols - 1).map(|col| canvas.without(None, Some(col)));
        // Walling off what the failure does not need leaves the way plain to see, and whole rows to drop.
        let fill = |cell| if cell == Cell::Floor { Cell::Wall } else { cell };
        rows.chain(cols)
            .chain((0..canvas.cells.len()).map(|cell| canvas.with(cell..cell + 1, fill)))
            .collect()
    }
}

impl Explain for Board {
    fn check_moves(&self, moves: &[Direction], _: Option<u64>) -> Result<(), String> {
        let boards: Vec<_> = replay(self, moves).collect();
        let letters = letters(moves);
        match &boards[..] {
            _ if boards.len() <= moves.len() => {
                Err(format!("the blue marble drops in move {} of {letters}", boards.len()))
            }
            [.., last] if last.is_won() => Ok(()),
            _ => Err(format!("the red marble is still on the board after {letters}")),
        }
    }

    fn explain(
        &self,
        problem: Problem,
        moves: Option<&[Direction]>,
    ) -> Outcome<(String, Vec<Direction>)> {
        if let Some(moves) = moves {
            return Ok((format!("The right moves are {}:", letters(moves)), moves.to_vec()));
        }
        let unlimited = Solver::new(Options::new(Depth::Unlimited).threads(1).moves(true));
        let moves = unlimited.solve(self)?.moves.unwrap_or_default();
        let sentence = match moves.len() {
            0 => "No tilts drop the red marble without the blue one, however many.".into(),
            tilts => format!(
                "The shortest way has {tilts} tilts, and only {} are allowed:",
                problem.depth
            ),
        };
        Ok((sentence, moves))
    }
}
