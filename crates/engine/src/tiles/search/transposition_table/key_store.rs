//! The storage of the transposition table: a hash table whose keys vary in length.
//!
//! Keys lie one after another in blocks, each behind a header with its length and rank. An index
//! maps hashes to them. A look-up compares the whole key, so a collision costs only time, and
//! nothing that the table does depends on a hash's value, so runs repeat exactly.

use crate::search::{Budget, Hasher, Lease};
use hashbrown::HashTable;

/// Words in a block; a longer key gets a block of its own.
const BLOCK: usize = 1 << 11;

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    address: u32,
}

/// hashbrown reads both the lowest and the highest bits of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) * (1 << 32 | 1)
}

/// Keys, each with the highest rank at which it was visited.
pub struct KeyStore {
    index: HashTable<Slot>,
    blocks: Vec<Vec<u64>>,
    lease: Lease,
}

impl KeyStore {
    pub fn new(lease: Lease) -> Self {
        Self { index: HashTable::new(), blocks: Vec::new(), lease }
    }

    pub fn bytes(&self) -> usize {
        self.lease.bytes()
    }

    /// Records a visit. False if the key had been visited at this rank or a higher one.
    #[inline]
    pub fn visit(&mut self, hash: u64, key: &[u64], rank: u32) -> Result<bool, Budget> {
        let hash = hash as u32;
        let place = |slot: &Slot| (slot.address as usize / BLOCK, slot.address as usize % BLOCK);
        let same = |slot: &Slot| {
            let (block, at) = place(slot);
            slot.hash == hash && entry(&self.blocks[block][at..]).0 == key
        };
        let Some((block, at)) = self.index.find(spread(hash), same).map(place) else {
            return self.insert(hash, key, rank).map(|()| true);
        };
        let header = &mut self.blocks[block][at];
        let higher = rank > *header as u32;
        if higher {
            *header = (key.len() as u64) << 32 | u64::from(rank);
        }
        Ok(higher)
    }

    #[inline]
    fn insert(&mut self, hash: u32, key: &[u64], rank: u32) -> Result<(), Budget> {
        if self.index.len() == self.index.capacity() {
            self.grow_index()?;
        }
        if self.blocks.last().is_none_or(|block| block.len() + key.len() >= BLOCK) {
            self.add_block(BLOCK.max(key.len() + 1))?;
        }
        let number = self.blocks.len() - 1;
        let block = &mut self.blocks[number];
        let address = (number * BLOCK + block.len()) as u32;
        block.push((key.len() as u64) << 32 | u64::from(rank));
        block.extend_from_slice(key);
        self.index.insert_unique(spread(hash), Slot { hash, address }, |slot| spread(slot.hash));
        Ok(())
    }

    #[cold]
    fn grow_index(&mut self) -> Result<(), Budget> {
        // A table of 7k entries has 8k buckets, each a slot and a control byte.
        let bytes = |entries: usize| entries / 7 * 8 * (size_of::<Slot>() + 1);
        let before = self.index.capacity();
        let after = (before * 2).max(7 * 32);
        self.lease.grow(bytes(after))?;
        self.index
            .try_reserve(after - before, |slot| spread(slot.hash))
            .map_err(|_| Budget::Memory)?;
        self.lease.shrink(bytes(before));
        Ok(())
    }

    #[cold]
    fn add_block(&mut self, words: usize) -> Result<(), Budget> {
        if self.blocks.len() >= u32::MAX as usize / BLOCK {
            return Err(Budget::Memory);
        }
        self.lease.grow(words * 8)?;
        let mut block = Vec::new();
        block.try_reserve_exact(words).map_err(|_| Budget::Memory)?;
        self.blocks.push(block);
        Ok(())
    }

    /// Forgets about half of the keys: those of lowest rank and, within a rank, the oldest.
    #[cold]
    pub fn evict(&mut self, hasher: &Hasher) {
        const RANKS: usize = 64;
        let class = |rank: u32| (rank as usize).min(RANKS - 1);
        let mut to_drop = [0; RANKS];
        for (_, rank) in self.blocks.iter().flat_map(|block| entries(block)) {
            to_drop[class(rank)] += 1;
        }
        let mut quota = self.index.len().div_ceil(2);
        for count in &mut to_drop {
            *count = quota.min(*count);
            quota -= *count;
        }
        self.index.clear();
        for block in std::mem::take(&mut self.blocks) {
            self.lease.shrink(block.capacity() * 8);
            for (key, rank) in entries(&block) {
                if to_drop[class(rank)] > 0 {
                    to_drop[class(rank)] -= 1;
                } else {
                    // Another thread may have taken the room; then this key is evicted too.
                    let _ = self.insert(hasher.hash(key) as u32, key, rank);
                }
            }
        }
    }
}

/// The key and rank at the start of `words`.
fn entry(words: &[u64]) -> (&[u64], u32) {
    (&words[1..][..(words[0] >> 32) as usize], words[0] as u32)
}

fn entries(mut words: &[u64]) -> impl Iterator<Item = (&[u64], u32)> {
    std::iter::from_fn(move || {
        let (key, rank) = (!words.is_empty()).then(|| entry(words))?;
        words = &words[key.len() + 1..];
        Some((key, rank))
    })
}
