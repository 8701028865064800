//! 2048 boards, taken apart and drawn.

use super::Board;
use crate::problem::picture::{Drawable, Picture, Tint};
use crate::problem::{Canvas, Editable};

impl Editable for Board {
    type Cell = u64;

    fn canvas(&self) -> Canvas<u64> {
        Canvas { rows: self.size(), cols: self.size(), cells: self.tiles().collect() }
    }

    fn from_canvas(canvas: &Canvas<u64>) -> Option<Self> {
        Self::new(canvas.rows, &canvas.cells).ok()
    }
}

impl Drawable for Board {
    fn picture(&self) -> Picture {
        const TINTS: [Tint; 5] = [Tint::Cyan, Tint::Green, Tint::Yellow, Tint::Magenta, Tint::Blue];
        let largest = self.largest();
        let width = largest.to_string().len();
        let cell = |tile: u64| match tile {
            0 => (format!("{:>width$}", "."), Tint::Faint),
            _ if tile == largest => (format!("{tile:>width$}"), Tint::BoldRed),
            _ => (format!("{tile:>width$}"), TINTS[tile.ilog2() as usize % TINTS.len()]),
        };
        Picture { cells: self.tiles().map(cell).collect(), cols: self.size(), gap: " " }
    }
}
