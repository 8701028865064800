//! What one thread does in a round: it expands blocks of nodes, and looks up the keys of parts.

use super::log::Block;
use super::sizes::{BLOCK_WORDS, LEAST_BLOCK_WORDS, TASK_WORDS};
use super::space::{Children, Expansion, NODES, Space};
use crate::Budget;
use crate::search::visited_set::{Part, SortedKeys, prefetch};
use crate::search::{Context, Lease};

/// What a search does with the keys of one kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Ignore,
    /// Marks them as visited, and counts the new ones.
    Count,
    /// Also puts the new ones in the next level.
    Keep,
}

/// One thread's buffers, and what it has found in this level.
pub struct Worker {
    pub children: Children,
    /// Keys from several pieces, end to end.
    gathered: Vec<u64>,
    /// New keys of each kind that are not in a block yet.
    new: [Vec<u64>; 2],
    /// Where [`Part::in_runs`] puts them in order.
    in_runs: SortedKeys,
    pub blocks: [Vec<Block>; 2],
    pub new_keys: [u64; 2],
    pub looked_up_nodes: u64,
    lease: Lease,
}

impl Worker {
    pub fn new(context: &Context) -> Self {
        Self {
            children: Children::new(context.lease()),
            gathered: Vec::new(),
            new: Default::default(),
            in_runs: SortedKeys::new(context.lease()),
            blocks: Default::default(),
            new_keys: [0; 2],
            looked_up_nodes: 0,
            lease: context.lease(),
        }
    }

    /// Replaces the keys of its children with those of the blocks, which it frees.
    pub fn expand(
        &mut self,
        blocks: &mut [Option<Block>],
        space: &dyn Space,
        pass: Expansion,
    ) -> Result<(), Budget> {
        let children = &mut self.children;
        let tried_before = children.moves_tried;
        children.keys.iter_mut().for_each(Vec::clear);
        blocks.iter().flatten().for_each(|nodes| prefetch_start(nodes));
        for nodes in blocks.iter_mut().filter_map(Option::take) {
            children.make_room(&nodes, pass)?;
            space.expand(&nodes, pass, children)?;
        }
        pass.context.advance(children.moves_tried - tried_before)
    }

    /// The pieces, end to end.
    pub fn gather(&mut self, pieces: &[&[u64]]) -> Result<&[u64], Budget> {
        self.gathered.clear();
        pieces.iter().try_for_each(|piece| self.add(piece))?;
        Ok(&self.gathered)
    }

    fn add(&mut self, piece: &[u64]) -> Result<(), Budget> {
        self.lease.reserve(&mut self.gathered, piece.len())?;
        self.gathered.extend_from_slice(piece);
        Ok(())
    }

    /// Looks up pieces of keys, which are all of one part.
    pub fn look_up<'a>(
        &mut self,
        part: &mut Part,
        pieces: impl Iterator<Item = &'a [u64]>,
        kind: usize,
        purpose: Use,
        context: &Context,
    ) -> Result<(), Budget> {
        let pieces = Vec::from_iter(pieces.filter(|piece| !piece.is_empty()));
        if pieces.is_empty() {
            return Ok(());
        }
        // Other threads wrote them.
        pieces.iter().for_each(|piece| prefetch_start(piece));
        self.gathered.clear();
        for piece in pieces {
            self.add(piece)?;
            if self.gathered.len() >= TASK_WORDS {
                self.look_up_gathered(part, kind, purpose)?;
            }
        }
        if !self.gathered.is_empty() {
            self.look_up_gathered(part, kind, purpose)?;
        }

        let new = &mut self.new[kind];
        if new.len() >= LEAST_BLOCK_WORDS {
            let in_each = (new.len() / part.width()).div_ceil(new.len().div_ceil(BLOCK_WORDS));
            let keys = part.in_runs(new, &mut self.in_runs)?;
            self.blocks[kind].extend(keys.chunks(in_each * part.width()).map(Block::from));
            new.clear();
        }
        context.check()
    }

    fn look_up_gathered(
        &mut self,
        part: &mut Part,
        kind: usize,
        purpose: Use,
    ) -> Result<(), Budget> {
        let (new, width) = (&mut self.new[kind], part.width());
        let before = new.len();
        self.lease.reserve(new, self.gathered.len())?;
        part.keep_new(&self.gathered, new)?;
        self.new_keys[kind] += ((new.len() - before) / width) as u64;
        self.looked_up_nodes += u64::from(kind == NODES) * (self.gathered.len() / width) as u64;
        self.gathered.clear();
        if purpose != Use::Keep {
            new.clear();
        }
        Ok(())
    }

    /// Makes a block of the new keys that were too few for one.
    pub fn finish_block(&mut self, kind: usize) {
        let new = &mut self.new[kind];
        self.blocks[kind].extend((!new.is_empty()).then(|| Block::from(&new[..])));
        new.clear();
    }
}

/// The processor follows a longer piece by itself.
fn prefetch_start(keys: &[u64]) {
    keys.chunks(8).take(8).for_each(|line| prefetch(line.as_ptr()));
}
