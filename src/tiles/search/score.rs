use crate::Stats;

/// What the positions of a depth-first search are measured against, and what it has done.
pub struct Score {
    pub prune: bool,
    /// The code of the largest tile known to be reachable.
    pub best: u8,
    /// The code at which the search may stop.
    pub goal: u8,
    pub stats: Stats,
}

impl Score {
    #[inline]
    pub fn has_reached_goal(&self) -> bool {
        self.best >= self.goal
    }
}
