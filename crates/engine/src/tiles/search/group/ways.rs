//! The moves that led to a lane's position.

use crate::Direction;

/// The moves that a [`Way`] has room for.
pub const MAX_MOVES: u8 = 27;
/// The bits below them, in which a [`Trail`] keeps its two sides.
const SIDE_BITS: u8 = 4;
const MOVE_BITS: u8 = 2 * MAX_MOVES + SIDE_BITS;

/// A sequence of moves. Shorter ones sort first, and those of one length alphabetically.
///
/// The length is in the highest bits. Two bits for each move follow, the first move first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Way(u64);

impl Way {
    /// It sorts after every way.
    pub const NONE: Self = Self(u64::MAX);

    #[inline]
    fn len(self) -> u8 {
        (self.0 >> MOVE_BITS) as u8
    }

    #[inline]
    fn then(self, direction: u64) -> Self {
        Self(self.0 + (1 << MOVE_BITS) + (direction << (MOVE_BITS - 2 - 2 * self.len())))
    }

    /// How many moves may follow these, if the whole is to sort no later than `rival`.
    #[inline]
    pub fn moves_left(self, rival: Self) -> u8 {
        // The unused bits are those of Down, the first direction. So the moves borrow from the
        // length just if every way that starts with them is later in the alphabet.
        (rival.0.saturating_sub(self.0) >> MOVE_BITS) as u8
    }

    pub fn directions(self) -> Vec<Direction> {
        let bits = |number| self.0 >> (MOVE_BITS - 2 - 2 * number) & 3;
        (0..self.len()).map(|number| Direction::ALL[bits(number) as usize]).collect()
    }
}

/// The way to a position, and how that position lies in its lane.
///
/// It is an [`Orientation`](crate::tiles::search::expand::Orientation) in the lowest bits of the way:
/// the side of the real board that the first column faces, and below it that of the first row. A
/// side is its direction's place in the alphabet, so its opposite has both bits flipped.
#[derive(Clone, Copy)]
pub struct Trail(u64);

impl Trail {
    /// That of a board just put into a batch.
    pub const START: Self = Self((Direction::Down as u64) << 2 | Direction::Left as u64);

    #[inline]
    pub fn way(self) -> Way {
        Way(self.0 >> SIDE_BITS << SIDE_BITS)
    }

    /// The direction of a move towards row 0, and the side that the first column then faces.
    #[inline]
    fn sides(self, sideways: bool) -> (u64, u64) {
        let (top, left) = (self.0 & 3, self.0 >> 2 & 3);
        if sideways { (left, top) } else { (top, left) }
    }

    #[inline]
    pub fn after(self, sideways: bool, reversed: bool) -> Self {
        let (forward, left) = self.sides(sideways);
        let top = if reversed { forward ^ 3 } else { forward };
        Self(self.way().then(top).0 | left << 2 | top)
    }

    /// Whether the opposite of the last move is earlier in the alphabet.
    #[inline]
    pub fn ends_late(self) -> bool {
        self.0 & 3 >= Direction::Right as u64
    }

    /// The way to the tiles that an axis merges. Both of its moves make them, so it takes the first.
    #[inline]
    pub fn merging(self, sideways: bool) -> Way {
        let (forward, _) = self.sides(sideways);
        self.way().then(forward.min(forward ^ 3))
    }
}
