use crate::Stats;
use crate::tiles::Board;
use crate::tiles::search::bound;

/// The order of the axes, as whether each is sideways. A turn merges more than a repeat of the last
/// move's axis, and so raises the target sooner.
pub const AXES: [bool; 2] = [true, false];

/// What the short search of one board has found and done.
#[derive(Clone, Copy)]
pub struct Account {
    /// The code of the largest tile known to be reachable.
    pub best: u8,
    /// The level being slid has a child whose last move makes the tile above `best`.
    pub doubles: bool,
    pub nodes: u32,
    /// The positions searched, with the first.
    pub positions: u32,
    /// The moves that were not cut, and after which nothing was left to search.
    pub endings: u32,
}

impl Account {
    #[inline]
    pub fn new(board: &Board) -> Self {
        Self { best: board.top_code(), doubles: false, nodes: 0, positions: 0, endings: 0 }
    }

    /// Records both moves along an axis, whose largest merge makes the code `merged`.
    #[inline]
    pub fn play_axis(&mut self, merged: u8, left_after: u8) {
        self.best = self.best.max(merged);
        self.nodes += 2;
        self.endings += 2 * u32::from(left_after == 0);
    }

    /// Records a child that passes the bound with one move left. Only a pair that merges into the
    /// target does, so the child needs no search.
    #[inline]
    pub fn end_in_target(&mut self) {
        self.doubles = true;
        self.endings += 1;
    }

    /// Lets the target rise, once a whole level has been slid.
    #[inline]
    pub fn settle(&mut self) {
        self.best += u8::from(std::mem::take(&mut self.doubles));
    }

    #[inline]
    pub fn smallest_useful(&self, left: u8) -> u8 {
        bound::smallest_useful(self.best + 1, left)
    }

    #[inline]
    pub fn stats(&self) -> Stats {
        // Each of a position's four moves leads to a position, is an ending, or is cut.
        let cuts = 4 * self.positions - self.positions.saturating_sub(1) - self.endings;
        Stats { nodes: self.nodes.into(), cuts: cuts.into(), ..Stats::default() }
    }
}
