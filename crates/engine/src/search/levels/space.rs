//! What a puzzle tells the level-by-level search.

use crate::search::Budget;
use crate::search::Context;
use crate::search::visited_set::{Candidates, VisitedSet};
use crate::{Direction, Stats};
use std::ops::Range;

/// How many bands a [banded](Space::BANDED) space has.
pub const BANDS: usize = 64;

/// What expanding some nodes found.
#[derive(Clone, Copy, Default)]
pub struct Expansion {
    /// States reached for the first time.
    pub states: u64,
    pub won: bool,
    pub stats: Stats,
}

impl std::ops::AddAssign for Expansion {
    fn add_assign(&mut self, other: Self) {
        self.states += other.states;
        self.won |= other.won;
        self.stats += other.stats;
    }
}

/// What one thread expands nodes with.
pub struct Expander<B> {
    pub children: Candidates,
    pub found: Expansion,
    /// Whether other threads are expanding nodes too.
    pub shared: bool,
    /// The bands whose visits this thread alone marks, if the bands have owners in this level. Its
    /// children in other bands are strays: they stay unmarked, and so may be repeats.
    pub own_bands: Option<Range<usize>>,
    pub buffers: B,
}

/// A state space, with its own record of what has been visited.
pub trait Space: Sync {
    /// What each thread keeps from one [`expand`](Self::expand) to the next.
    type Buffers: Send;

    /// Whether nodes are single words that [`band`](Self::band) sorts.
    const BANDED: bool = false;

    /// Which of [`BANDS`] a node is in. Nodes of a band touch the same memory, so a thread that
    /// takes them together finds it in its own cache.
    fn band(&self, _node: u64) -> usize {
        0
    }

    /// Marks [strays](Expander::own_bands) of one band, while no other thread marks that band. Drops
    /// the repeats, and returns how many they were. Only a banded space with no hashed set has any.
    fn mark_strays(&self, _nodes: &mut Vec<u64>) -> u64 {
        0
    }

    /// The hashed set that its nodes are entered in, if they are.
    fn visited(&self) -> Option<&VisitedSet>;

    /// Called once, when the search has proved large enough to share.
    fn prepare_for_threads(&self, _: &Context) {}

    /// Words in a node.
    fn width(&self) -> usize;

    fn buffers(&self, context: &Context) -> Result<Self::Buffers, Budget>;

    /// Makes the nodes that stand for the start the expander's children, and marks them as visited.
    fn roots(&self, expander: &mut Expander<Self::Buffers>) -> Result<(), Budget>;

    /// Finds the children of `nodes`, and adds to what the expander has found. Each child that was
    /// not visited before ends up among the children of this expander or of another that is at work.
    fn expand(&self, nodes: &[u64], expander: &mut Expander<Self::Buffers>) -> Result<(), Budget>;
}

/// Where a move leads, unless it loses.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Won,
    /// To the node with this [`identity`](SpaceWithGoal::identity).
    Moved(&'a [u64]),
}

/// A space in which some moves win, and whose moves can be retraced.
pub trait SpaceWithGoal: Space {
    /// Shows `each` the moves from the nodes, in any order, with the index of the node. It may
    /// leave out those that lose, and those that are on no shortest way.
    fn steps(&self, nodes: &[u64], each: impl FnMut(usize, Direction, Step));

    /// Clears whatever in a node merely tells how it was reached.
    fn identity(&self, _node: &mut [u64]) {}
}
