//! Which way up a grid lies. The search turns and flips grids so that every move is upwards.

use crate::Direction;

/// The sides of the real board that a grid's first row and first column face.
#[derive(Clone, Copy)]
pub struct Heading {
    /// It is also the move that made the grid.
    pub top: Direction,
    left: Direction,
}

impl Heading {
    pub const UPRIGHT: Self = Self { top: Direction::Up, left: Direction::Left };

    #[inline]
    pub fn after(self, sideways: bool, reversed: bool) -> Self {
        let Self { top, left } =
            if sideways { Self { top: self.left, left: self.top } } else { self };
        // In alphabetical order, opposites stand at equal distances from the ends.
        Self { top: if reversed { Direction::ALL[3 - top as usize] } else { top }, left }
    }
}
