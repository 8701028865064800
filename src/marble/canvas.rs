//! Marble boards, taken apart and drawn.

use super::{Board, Cell};
use crate::problem::picture::{Drawable, Picture, Tint};
use crate::problem::{Canvas, Editable};

impl Editable for Board {
    type Cell = Cell;

    fn canvas(&self) -> Canvas<Cell> {
        Canvas { rows: self.rows(), cols: self.cols(), cells: self.cells().collect() }
    }

    fn from_canvas(canvas: &Canvas<Cell>) -> Option<Self> {
        Self::new(canvas.rows, canvas.cols, &canvas.cells).ok()
    }
}

impl Drawable for Board {
    fn picture(&self) -> Picture {
        let tint = |cell: Cell| match cell {
            Cell::Red => Tint::BoldRed,
            Cell::Blue => Tint::BoldBlue,
            Cell::Hole => Tint::BoldYellow,
            Cell::Wall => Tint::Plain,
            Cell::Floor => Tint::Faint,
        };
        let cells = self.cells().map(|cell| (cell.symbol().into(), tint(cell))).collect();
        Picture { cells, cols: self.cols(), gap: "" }
    }
}
