//! Changes to a board, from one cell to all of them.

use crate::Random;
use crate::explore::Hunt;
use crate::game::Canvas;
use crate::game::Recipe;
use std::ops::Range;

/// Edits the free cells of a canvas.
pub struct Mutator<'a, B: Hunt> {
    pub canvas: Canvas<B::Cell>,
    pub recipe: &'a Recipe,
    pub random: &'a mut Random,
}

impl<B: Hunt> Mutator<'_, B> {
    /// The `change_seed` decides the kind of change and its values, but not its place or extent. So a
    /// change that has paid can be tried again. `donor` is another board of the same size.
    pub fn change(&mut self, change_seed: u64, donor: &Canvas<B::Cell>) {
        let change_seed = &mut Random::new(change_seed, 0);
        let palette = B::palette(self.recipe);
        let values = [(); 4].map(|()| palette[change_seed.below(palette.len())]);
        let region = self.region();
        match change_seed.below(16) {
            0..4 => {
                let share = 0.5_f64.powi(self.random.below(4) as i32);
                self.fill_some(&region, values[0], share);
            }
            4 => self.set_one(values[0]),
            5..7 => self.replace(&region, values[0]),
            7..9 => self.stripe(&region, &values[..2 + change_seed.below(3)], change_seed),
            9 => self.shuffle(&region),
            10 => self.repeat(&region),
            11 => self.copy(&region, donor, |cell| cell),
            12 => self.canvas = self.canvas.oriented(self.random.below(self.canvas.symmetries())),
            _ => B::vary(&mut self.canvas, self.recipe, self.random),
        }
    }

    pub fn free_cells(&self) -> Vec<usize> {
        (0..self.canvas.cells.len()).filter(|&cell| B::is_free(&self.canvas, cell)).collect()
    }

    /// The free cells of a rectangle, which is often whole rows, whole columns or the whole board.
    fn region(&mut self) -> Vec<usize> {
        let Canvas { rows, cols, .. } = self.canvas;
        let row_span = self.span(rows);
        let col_span = self.span(cols);
        let mut cells = self.free_cells();
        cells.retain(|cell| row_span.contains(&(cell / cols)) && col_span.contains(&(cell % cols)));
        cells
    }

    fn span(&mut self, side: usize) -> Range<usize> {
        let length = if self.random.chance(0.4) { side } else { 1 + self.random.below(side) };
        // It may hang over an edge, so that the edges are covered as often as the middle.
        let end = 1 + self.random.below(side + length - 1);
        if length == side { 0..side } else { end.saturating_sub(length)..end }
    }

    pub fn fill_some(&mut self, region: &[usize], value: B::Cell, share: f64) {
        for &cell in region.iter().filter(|_| self.random.chance(share)) {
            self.canvas.cells[cell] = value;
        }
    }

    /// Sets a single cell.
    fn set_one(&mut self, value: B::Cell) {
        let cells = self.free_cells();
        if let Some(&cell) = cells.get(self.random.below(cells.len())) {
            self.canvas.cells[cell] = value;
        }
    }

    /// Turns all of one value into another.
    fn replace(&mut self, region: &[usize], value: B::Cell) {
        let Some(&model) = region.get(self.random.below(region.len())) else { return };
        let old = self.canvas.cells[model];
        let cells: Vec<_> =
            region.iter().copied().filter(|&at| self.canvas.cells[at] == old).collect();
        self.fill_some(&cells, value, 1.0);
    }

    /// Stripes, diagonals or checks.
    fn stripe(&mut self, region: &[usize], values: &[B::Cell], change_seed: &mut Random) {
        let [down, across] = [[0, 1], [1, 0], [1, 1], [2, 1]][change_seed.below(4)];
        let width = 1 + change_seed.below(2);
        for &cell in region {
            let phase = cell / self.canvas.cols * down + cell % self.canvas.cols * across;
            self.canvas.cells[cell] = values[phase / width % values.len()];
        }
    }

    fn shuffle(&mut self, region: &[usize]) {
        for last in 1..region.len() {
            self.canvas.cells.swap(region[last], region[self.random.below(last + 1)]);
        }
    }

    /// Tiles the region with a small block of the board, so that what is slow in one place spreads.
    fn repeat(&mut self, region: &[usize]) {
        let Canvas { rows, cols, .. } = self.canvas;
        let [height, width] = [rows, cols].map(|side| 1 + self.random.below(side.div_ceil(2)));
        let top = self.random.below(rows - height + 1);
        let left = self.random.below(cols - width + 1);
        let origin = |cell| (top + cell / cols % height) * cols + left + cell % cols % width;
        self.copy(region, &self.canvas.clone(), origin);
    }

    fn copy(&mut self, region: &[usize], from: &Canvas<B::Cell>, origin: impl Fn(usize) -> usize) {
        for &cell in region.iter().filter(|&&cell| B::is_free(from, origin(cell))) {
            self.canvas.cells[cell] = from.cells[origin(cell)];
        }
    }
}
