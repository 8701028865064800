//! The positions that a plain search has met: 2048's transposition table, and marble's visited set.
//!
//! A position is skipped only if it has been reached by a better way: a shorter one, or one as short
//! that is earlier in alphabetical order. Whatever follows the position also follows that way, so
//! the first of the shortest ways to any board is never skipped, in whatever order the tasks run.

use super::footprint;
use crate::search::{Context, Hasher, Lease};
use crate::{Budget, Puzzle};
use crossbeam_utils::CachePadded;
use hashbrown::HashTable;
use std::sync::{Mutex, PoisonError};

#[derive(Clone, Copy, PartialEq)]
pub enum Visit {
    New,
    /// It has been met, but only by worse ways.
    Better,
    Repeat,
}

struct Entry<B> {
    hash: u64,
    board: B,
    /// The length of the best way to it, and the number of the task that took that way.
    way: (usize, u64),
}

/// A share of the table with a lock of its own, so that threads seldom wait for each other.
type Shard<B> = CachePadded<Mutex<(HashTable<Entry<B>>, Lease)>>;

pub struct Table<B> {
    hasher: Hasher,
    shards: Vec<Shard<B>>,
}

impl<B: Puzzle> Table<B> {
    pub fn new(context: &Context) -> Self {
        let shards = if context.is_always_shared() { 8 } else { 1 } * context.most_threads();
        let shard = |_| Mutex::new((HashTable::new(), context.lease())).into();
        Self { hasher: context.hasher(), shards: (0..shards).map(shard).collect() }
    }

    /// A task tries its ways of one length in alphabetical order, so a tie is a repeat.
    pub fn visit(&self, board: &B, moves: usize, task: u64) -> Result<Visit, Budget> {
        let (hash, way) = (self.hasher.hash(board), (moves, task));
        // A shard's own table goes by the lowest and the highest bits.
        let shard = &self.shards[(hash >> 24) as u32 as usize % self.shards.len()];
        let (entries, lease) = &mut *shard.lock().unwrap_or_else(PoisonError::into_inner);
        match entries.find_mut(hash, |entry| entry.board == *board) {
            Some(entry) if entry.way <= way => Ok(Visit::Repeat),
            Some(entry) => {
                entry.way = way;
                Ok(Visit::Better)
            }
            None => {
                lease.cover((entries.len() + 1) * footprint(board))?;
                entries
                    .insert_unique(hash, Entry { hash, board: board.clone(), way }, |it| it.hash);
                Ok(Visit::New)
            }
        }
    }
}
