//! A board's cells, free to be edited into something that may not be a board.

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Canvas<T> {
    pub rows: usize,
    pub cols: usize,
    pub cells: Vec<T>,
}

impl<T: Copy> Canvas<T> {
    pub fn from_fn(rows: usize, cols: usize, mut cell: impl FnMut(usize, usize) -> T) -> Self {
        Self { rows, cols, cells: (0..rows * cols).map(|at| cell(at / cols, at % cols)).collect() }
    }

    pub fn get(&self, row: usize, col: usize) -> T {
        self.cells[row * self.cols + col]
    }

    pub fn set(&mut self, row: usize, col: usize, cell: T) {
        self.cells[row * self.cols + col] = cell;
    }

    /// Whether a cell is off the border.
    pub fn is_inner(&self, cell: usize) -> bool {
        (1..self.rows - 1).contains(&(cell / self.cols))
            && (1..self.cols - 1).contains(&(cell % self.cols))
    }

    /// One of the eight rotations and mirror images; 0 is the canvas itself, and the first four
    /// keep its shape.
    pub fn oriented(&self, orientation: usize) -> Self {
        let turned = orientation & 4 != 0;
        let (rows, cols) = if turned { (self.cols, self.rows) } else { (self.rows, self.cols) };
        Self::from_fn(rows, cols, |row, col| {
            let row = if orientation & 1 != 0 { rows - 1 - row } else { row };
            let col = if orientation & 2 != 0 { cols - 1 - col } else { col };
            if turned { self.get(col, row) } else { self.get(row, col) }
        })
    }

    /// How many orientations keep its shape.
    pub fn symmetries(&self) -> usize {
        if self.rows == self.cols { 8 } else { 4 }
    }

    /// The same for all rotations and mirror images of a shape.
    pub fn canonical(&self) -> Self
    where
        T: Ord,
    {
        (1..self.symmetries())
            .map(|orientation| self.oriented(orientation))
            .fold(self.clone(), Ord::min)
    }

    /// With some cells changed.
    pub fn with(&self, cells: std::ops::Range<usize>, change: impl Fn(T) -> T) -> Self {
        let mut changed = self.clone();
        changed.cells[cells].iter_mut().for_each(|cell| *cell = change(*cell));
        changed
    }
}
