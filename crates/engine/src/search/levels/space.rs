//! What a puzzle tells the level-by-level search.

use crate::Puzzle;
use crate::search::visited_set::KeyShape;
use crate::search::{Budget, Context, Lease};

/// The two kinds of key, as indices. Each kind has a visited set of its own.
pub const NODES: usize = 0;
pub const STATES: usize = 1;

/// The children of a node that the sizes of rounds and buffers allow for.
pub const USUAL_BRANCHING: usize = 4;

/// A puzzle whose boards can be searched level by level.
pub trait Searchable: Puzzle {
    fn space(&self, context: &Context) -> Result<Box<dyn Space>, Budget>;
}

/// The graph of one board. Its nodes are what the search visits and expands, once each.
///
/// In 2048 a node is a state. A marble node stands for all states that have the same two tilts along
/// one axis, so there are about half as many nodes as states. Most states can be reached from just
/// one node, and are counted without being stored. The others have keys, and are looked up.
///
/// Checkpoints hold the keys, so a change to them needs a new version of that format.
pub trait Space: Sync {
    /// A short key may gain bits as nodes are expanded. The visited set is then built anew.
    fn node_shape(&self) -> KeyShape;

    /// `None` if every node is a state.
    fn state_shape(&self) -> Option<KeyShape>;

    /// About how many children a node has, if that may be more than the usual four.
    fn branching(&self) -> usize {
        USUAL_BRANCHING
    }

    /// The nodes of the start, and its key as a state if a move can lead back to it.
    fn start(&self) -> [Vec<u64>; 2];

    /// Appends the children of the nodes. There is room for the usual number of each kind.
    fn expand(&self, nodes: &[u64], pass: Expansion, children: &mut Children)
    -> Result<(), Budget>;

    /// Shows `each` the moves from the nodes that do not lose, in any order.
    fn steps(
        &self,
        nodes: &[u64],
        pass: Expansion,
        each: &mut dyn FnMut(Step),
    ) -> Result<(), Budget>;
}

/// What the search is expanding nodes for.
#[derive(Clone, Copy)]
pub struct Expansion<'a> {
    pub context: &'a Context<'a>,
    /// Whether the nodes are those of the start.
    pub is_first: bool,
    /// Whether it needs states as well as nodes.
    pub with_states: bool,
}

/// Where the moves from some nodes lead.
pub struct Children {
    /// The nodes, and the states that might also be reached from elsewhere.
    pub keys: [Vec<u64>; 2],
    /// How many states were reached that no other move in the whole graph reaches.
    pub unique_states: u64,
    pub moves_tried: u64,
    pub won: bool,
    lease: Lease,
}

impl Children {
    pub(super) fn new(lease: Lease) -> Self {
        Self { keys: Default::default(), unique_states: 0, moves_tried: 0, won: false, lease }
    }

    /// For the usual number of children of these nodes.
    pub(super) fn make_room(&mut self, nodes: &[u64], pass: Expansion) -> Result<(), Budget> {
        let mut kinds = self.keys[..1 + usize::from(pass.with_states)].iter_mut();
        kinds.try_for_each(|keys| self.lease.reserve(keys, USUAL_BRANCHING * nodes.len()))
    }

    /// Appends so many words to the nodes, whether or not there was room, for the caller to fill.
    pub fn lengthen(&mut self, words: usize) -> Result<&mut [u64], Budget> {
        let keys = &mut self.keys[NODES];
        let before = keys.len();
        self.lease.reserve(keys, words)?;
        keys.resize(before + words, 0);
        Ok(&mut keys[before..])
    }
}

/// One move from one node.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// The index of the node.
    pub from: usize,
    /// The place of the move among those of its state. For a board, that is in `Direction::ALL`.
    pub choice: usize,
    /// The nodes that it leads to. There are none if it wins.
    pub nodes: &'a [u64],
    /// The state that it leads to, if the pass is with states.
    pub state: &'a [u64],
    /// Whether that is one of the [unique states](Children::unique_states).
    pub is_unique: bool,
}
