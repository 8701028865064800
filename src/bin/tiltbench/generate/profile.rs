use crate::problem::Name;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Profile {
    /// Both: every cell drawn on its own
    Uniform,
    /// 2048: a tenth of the cells have tiles
    Sparse,
    /// 2048: full of the three smallest tiles
    Dense,
    /// 2048: runs of equal tiles, some with gaps
    Runs,
    /// 2048: full, and no move changes anything
    Frozen,
    /// 2048: nearly all tiles have the largest value
    Largest,
    /// 2048: the tiles that decide the answer lie in the last row or column
    Edge,
    /// 2048: the answer takes exactly as many moves as the depth
    ExactDepth,
    /// 2048: one move more than the depth would give a larger answer
    OneMore,
    /// 2048: one large tile among small ones, so that the usual bound cuts nothing
    Slow,
    /// Marble: few walls
    Open,
    /// Marble: many walls, and all the floor connected
    Maze,
    /// Marble: thin corridors without loops
    Corridors,
    /// Marble: a red and a blue marble in one line, with nothing between them
    InLine,
    /// Marble: a blue marble next to the hole
    BlueByHole,
    /// Marble: no way at all, though red is not walled off from the hole
    Unsolvable,
    /// Marble: a very long shortest way
    Long,
}

impl Profile {
    pub fn suits(self, puzzle: Name) -> bool {
        self == Self::Uniform || (self as u8 <= Self::Slow as u8) == puzzle.is_tiles()
    }

    pub fn of(puzzle: Name) -> Vec<Self> {
        Self::value_variants().iter().copied().filter(|profile| profile.suits(puzzle)).collect()
    }
}
