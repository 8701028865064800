//! A level, and the record of all levels so far.

use super::{NODES, STATES, Stop};
use crate::search::{Budget, Lease};
use std::sync::Arc;

/// Whole keys, a few kilobytes of them. A level and its record share their blocks.
pub type Block = Arc<[u64]>;

/// What one move more reached for the first time.
pub struct Level {
    /// The states, in all processes together.
    pub states: u64,
    /// This process's nodes, and those of its states that were looked up.
    keys: [Vec<Block>; 2],
    lease: Lease,
}

fn bytes_of(blocks: &[Block]) -> usize {
    // A block also has its counts of references, its pointer and the allocator's header.
    blocks.iter().map(|block| size_of_val(&block[..]) + 64).sum()
}

impl Level {
    pub fn new(states: u64, lease: Lease) -> Self {
        Self { states, keys: Default::default(), lease }
    }

    pub fn keys(&self) -> &[Vec<Block>; 2] {
        &self.keys
    }

    pub fn words(&self, kind: usize) -> usize {
        self.keys[kind].iter().map(|block| block.len()).sum()
    }

    /// Adds blocks of one kind. If the budget cannot pay for them, they are dropped.
    pub fn append(
        &mut self,
        kind: usize,
        blocks: impl IntoIterator<Item = Block>,
    ) -> Result<(), Budget> {
        let keys = &mut self.keys[kind];
        let before = keys.len();
        blocks.into_iter().for_each(|block| keys.push(block));
        self.lease.grow(bytes_of(&keys[before..])).inspect_err(|_| keys.truncate(before))
    }

    /// The same blocks, paid for until the copy is dropped. Copies are kept in lists, where a narrow
    /// level's own bytes are more than its keys'.
    pub fn try_clone(&self) -> Result<Self, Budget> {
        let mut lease = self.lease.another();
        let blocks: usize = self.keys.iter().map(|blocks| bytes_of(blocks)).sum();
        lease.grow(blocks + 3 * size_of::<Self>())?;
        Ok(Self { states: self.states, keys: self.keys.clone(), lease })
    }

    pub(super) fn order_nodes_by(&mut self, rank: impl Fn(u64) -> u64) {
        self.keys[NODES].sort_by_cached_key(|block| block.first().map(|&node| rank(node)));
    }

    /// Takes out blocks of nodes, until they have so many words or none are left.
    pub(super) fn take_nodes(&mut self, words: usize) -> Vec<Block> {
        let blocks = &mut self.keys[NODES];
        let mut taken = 0;
        let is_needed = |block: &&Block| {
            taken += block.len();
            taken - block.len() < words
        };
        let count = blocks.iter().rev().take_while(is_needed).count();
        let taken = blocks.split_off(blocks.len() - count);
        self.lease.shrink(bytes_of(&taken));
        taken
    }
}

/// The levels of a search, from level 0 on. The search resumes from them, and retraces moves.
pub trait LevelLog: Send {
    fn levels(&self) -> usize;

    /// The words of each kind of key in a level, without reading it.
    fn words(&self, number: usize) -> [usize; 2];

    /// Adds a level under its number. Any levels from that number on are forgotten first.
    fn write(&mut self, number: usize, level: &Level) -> Result<(), Stop>;

    fn read(&mut self, number: usize, lease: Lease) -> Result<Level, Stop>;
}

/// A log in memory.
impl LevelLog for Vec<Level> {
    fn levels(&self) -> usize {
        self.len()
    }

    fn words(&self, number: usize) -> [usize; 2] {
        [NODES, STATES].map(|kind| self[number].words(kind))
    }

    fn write(&mut self, number: usize, level: &Level) -> Result<(), Stop> {
        self.truncate(number);
        self.push(level.try_clone()?);
        Ok(())
    }

    fn read(&mut self, number: usize, _: Lease) -> Result<Level, Stop> {
        Ok(self[number].try_clone()?)
    }
}
