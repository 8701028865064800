use std::fmt;

/// A move. Directions sort as their letters do: `D`, `L`, `R`, `U`.
///
/// ```
/// # use tiltbench_engine as tiltbench;
/// use tiltbench::Direction;
///
/// assert_eq!(Direction::from_letter('U'), Some(Direction::Up));
/// assert!(Direction::Down < Direction::Left);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
    /// Towards the first row.
    Up,
}

impl Direction {
    /// The four directions, in alphabetical order.
    pub const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];

    /// `D`, `L`, `R` or `U`.
    pub fn letter(self) -> char {
        ['D', 'L', 'R', 'U'][self as usize]
    }

    /// The inverse of [`letter`](Self::letter).
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|way| way.letter() == letter)
    }

    /// 0 for vertical moves, 1 for horizontal ones.
    pub(crate) fn axis(self) -> usize {
        usize::from(matches!(self, Self::Left | Self::Right))
    }

    /// 0 for moves towards lower cell numbers, 1 for moves towards higher ones.
    pub(crate) fn side(self) -> usize {
        usize::from(matches!(self, Self::Down | Self::Right))
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(out)
    }
}
