//! The user's puzzle, as the level search sees it.

use super::state::{State, Words};
use super::state_of;
use crate::Budget;
use crate::search::levels::{Children, Expansion, NODES, Space, Step};
use crate::search::visited_set::KeyShape;
use smallvec::SmallVec;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// Moves between two looks at the clock, since the user's functions may be slow.
const STRIDE: usize = 1 << 10;
/// Keys widen by so many bits at a time, since the visited set is then built anew.
const BITS_AT_A_TIME: u32 = 4;

pub struct Graph<S, F, G> {
    pub start: SmallVec<[u64; 4]>,
    pub successors: F,
    pub is_goal: G,
    /// The bits that are set in any key of one word so far. Those above them need no memory.
    bits_in_use: AtomicU64,
    branching: AtomicUsize,
    state: PhantomData<fn(&S)>,
}

fn words<S: State>(state: &S) -> impl Iterator<Item = u64> {
    let packed = state.pack();
    (0..S::Packed::WIDTH).map(move |at| packed.word(at))
}

impl<S: State, F, G> Graph<S, F, G> {
    pub fn new(start: &S, successors: F, is_goal: G) -> Self {
        let start: SmallVec<_> = words(start).collect();
        let (bits_in_use, branching) = (AtomicU64::new(start[0]), AtomicUsize::new(0));
        Self { start, successors, is_goal, bits_in_use, branching, state: PhantomData }
    }

    pub fn note_bits(&self, keys: &[u64]) {
        let bits = keys.iter().fold(0, |bits, key| bits | key);
        // Writing only a change keeps the cache line shared.
        if bits & !self.bits_in_use.load(Relaxed) != 0 {
            self.bits_in_use.fetch_or(bits, Relaxed);
        }
    }
}

impl<S: State, I, F, G> Space for Graph<S, F, G>
where
    I: IntoIterator<Item = S>,
    F: Fn(&S) -> I + Sync,
    G: Fn(&S) -> bool + Sync,
{
    fn node_shape(&self) -> KeyShape {
        let bits = (self.bits_in_use.load(Relaxed) | 1).ilog2() + 1;
        match S::Packed::WIDTH {
            1 => KeyShape::Short { bits: bits.next_multiple_of(BITS_AT_A_TIME) },
            words => KeyShape::Long { words },
        }
    }

    fn state_shape(&self) -> Option<KeyShape> {
        None
    }

    fn branching(&self) -> usize {
        self.branching.load(Relaxed)
    }

    fn start(&self) -> [Vec<u64>; 2] {
        [self.start.to_vec(), Vec::new()]
    }

    fn expand(
        &self,
        nodes: &[u64],
        pass: Expansion,
        children: &mut Children,
    ) -> Result<(), Budget> {
        let width = S::Packed::WIDTH;
        let first = children.keys[NODES].len();
        // The keys are written to a slice, whose length the processor can keep in a register.
        let (mut room, mut filled): (&mut [u64], usize) = (&mut [], 0);
        let mut won = false;
        for node in nodes.chunks_exact(width) {
            for next in (self.successors)(&state_of(node)) {
                if filled == room.len() {
                    pass.context.check()?;
                    (room, filled) = (children.lengthen(STRIDE * width)?, 0);
                }
                won |= (self.is_goal)(&next);
                room[filled..][..width]
                    .iter_mut()
                    .zip(words(&next))
                    .for_each(|(to, word)| *to = word);
                filled += width;
            }
        }
        let unused = room.len() - filled;
        let keys = &mut children.keys[NODES];
        keys.truncate(keys.len() - unused);
        self.note_bits(&keys[first..]);
        let branching = (keys.len() - first) / nodes.len().max(1);
        if branching > self.branching() {
            self.branching.store(branching, Relaxed);
        }
        children.moves_tried += ((keys.len() - first) / width) as u64;
        children.won |= won;
        Ok(())
    }

    fn steps(&self, nodes: &[u64], _: Expansion, each: &mut dyn FnMut(Step)) -> Result<(), Budget> {
        let mut key = Vec::new();
        for (from, node) in nodes.chunks_exact(S::Packed::WIDTH).enumerate() {
            for (choice, next) in (self.successors)(&state_of(node)).into_iter().enumerate() {
                key.clear();
                if !(self.is_goal)(&next) {
                    key.extend(words(&next));
                }
                each(Step { from, choice, nodes: &key, state: &key, is_unique: false });
            }
        }
        Ok(())
    }
}
