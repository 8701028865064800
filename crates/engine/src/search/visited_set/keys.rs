//! What a key is, and where the long ones are kept.

use crate::search::Hasher;
use crate::search::{Budget, Lease};

/// The most words in a block of [`LongKeys`], unless one key is longer.
const BLOCK_WORDS: usize = 1 << 12;

/// The keys of one set.
pub struct KeyFormat {
    /// Words in a key.
    pub width: usize,
    /// Bits of the first word that travel with a key, but are no part of it.
    pub notes: u64,
    pub hasher: Hasher,
}

impl KeyFormat {
    /// The low bits choose a part, and the high half a bucket.
    #[inline(always)]
    pub fn hash(&self, key: &[u64]) -> u64 {
        let first = key[0] & !self.notes;
        match key[1..] {
            [] => self.hasher.hash(first),
            [second] => self.hasher.hash((first, second)),
            ref rest => self.hasher.hash((first, rest)),
        }
    }
}

/// Keys that are too long for a slot, numbered as they come. Growing moves one block at most.
pub struct LongKeys {
    width: usize,
    /// The logarithm of the keys in a block.
    block_bits: u32,
    blocks: Vec<Vec<u64>>,
    count: u32,
    lease: Lease,
}

impl LongKeys {
    pub fn new(width: usize, lease: Lease) -> Self {
        let block_bits = (BLOCK_WORDS / width).max(1).ilog2();
        Self { width, block_bits, blocks: Vec::new(), count: 0, lease }
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> &[u64] {
        let within = (number & ((1 << self.block_bits) - 1)) as usize;
        &self.blocks[(number >> self.block_bits) as usize][within * self.width..][..self.width]
    }

    /// Adds a key without its notes, and returns its number, which is less than `u32::MAX`.
    #[inline(always)]
    pub fn push(&mut self, key: &[u64], notes: u64) -> Result<u32, Budget> {
        let number = self.count;
        let block = (number >> self.block_bits) as usize;
        if self.blocks.get(block).is_none_or(|words| words.len() + key.len() > words.capacity()) {
            self.make_room(block)?;
        }
        self.count = number.checked_add(1).ok_or(Budget::Memory)?;
        self.blocks[block].push(key[0] & !notes);
        self.blocks[block].extend_from_slice(&key[1..]);
        Ok(number)
    }

    /// The first block doubles until it is whole, so that a few keys take little.
    #[cold]
    fn make_room(&mut self, block: usize) -> Result<(), Budget> {
        if block == self.blocks.len() {
            self.lease.reserve(&mut self.blocks, 1)?;
            self.blocks.push(Vec::new());
        }
        let more = self.count.clamp(1, 1 << self.block_bits) as usize;
        self.lease.reserve(&mut self.blocks[block], more * self.width)
    }

    pub fn words(&self) -> impl Iterator<Item = &u64> {
        self.blocks.iter().flatten()
    }
}
