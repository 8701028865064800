//! What the judge needs of 2048: the exact format, simpler boards, and explanations.

use super::Board;
use crate::Direction;
use crate::game::picture::{letters, replay};
use crate::game::{Canvas, Game, Problem};
use crate::judge::case::Explain;
use crate::judge::shrink::Shrink;
use crate::judge::strict::{Lines, Rejection, Strict};
use crate::system::failure::Outcome;
use std::io::BufRead;

impl Strict for Board {
    fn check_next(lines: &mut Lines<impl BufRead>) -> Result<(), Rejection> {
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
}

impl Shrink for Board {
    fn simpler(&self) -> Vec<Canvas<u64>> {
        let canvas = self.canvas();
        let size = self.size();
        let cells = size * size;
        let ends = [0, size - 1];
        let crossings = (0..size).flat_map(|row| (0..size).map(move |col| (row, col)));
        // On a large board, only those of the edges and the diagonal.
        let crossings = crossings.filter(|(row, col)| {
            size <= 6 || row == col || (ends.contains(row) && ends.contains(col))
        });
        let mut simpler: Vec<_> =
            crossings.map(|(row, col)| canvas.without(Some(row), Some(col))).collect();
        simpler.push(canvas.with(0..cells, |tile| tile / 2));
        let mut span = cells / 2;
        while span > 0 {
            simpler.extend(
                (0..cells)
                    .step_by(span)
                    .map(|first| canvas.with(first..cells.min(first + span), |_| 0)),
            );
            span /= 2;
        }
        simpler.extend((0..cells).map(|cell| canvas.with(cell..cell + 1, |tile| tile.min(2))));
        simpler
    }
}

impl Explain for Board {
    fn check_moves(&self, moves: &[Direction], answer: Option<u64>) -> Result<(), String> {
        let made = replay(self, moves).last().map(|board| board.largest());
        if made == answer { Ok(()) } else { Err(format!("{} makes no such tile", letters(moves))) }
    }

    fn explain(
        &self,
        _: Problem,
        moves: Option<&[Direction]>,
    ) -> Outcome<(String, Vec<Direction>)> {
        let moves = moves.unwrap_or_default();
        let sentence = match moves {
            [] => "No moves make a tile larger than the largest at the start.".into(),
            _ => format!("The right moves are {}:", letters(moves)),
        };
        Ok((sentence, moves.to_vec()))
    }
}
