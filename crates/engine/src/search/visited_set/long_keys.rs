//! A part whose keys are too long for a slot. They are listed as they come, and each has a wide
//! slot in a [`KeyTable`]: the high half of its hash, above its number in the list.

use super::keys::Share;
use super::ones;
use super::pages::{Bucket, PagePool, prefetch, words_of};
use super::table::{KeyTable, after, push, wide_home};
use crate::search::{Budget, Hasher, Lease};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};
use std::cell::Cell;

/// The lowest bit of a slot, which is set so that no used one is zero.
const USED: u64 = 1;
/// The most words in a block of the list, unless one key is longer.
const BLOCK_WORDS: usize = 1 << 10;

pub struct LongKeys {
    table: KeyTable,
    hasher: Hasher,
    list: KeyList,
}

impl LongKeys {
    pub fn new(width: usize, hasher: Hasher, pool: &PagePool) -> Self {
        let block_bits = (BLOCK_WORDS / width).max(1).ilog2();
        let list = KeyList { width, block_bits, blocks: Vec::new(), lease: pool.lease() };
        // With 63 bits, no table has enough pages to be narrow.
        Self { table: KeyTable::new(63, Share::ALL, pool), hasher, list }
    }

    pub fn make_room(&mut self, more: usize) -> Result<(), Budget> {
        self.table.make_room(more)
    }

    pub fn keep_new(&mut self, keys: &[u64], new: &mut Vec<u64>) -> Result<(), Budget> {
        self.make_room(keys.len() / self.list.width)?;
        dispatch!(Level::new(), simd => self.add(simd, keys, new))
    }

    /// Each loop prefetches what the next one reads: first the buckets, then the listed keys.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, keys: &[u64], new: &mut Vec<u64>) -> Result<(), Budget> {
        let Self { table, hasher, list } = self;
        let width = list.width;
        let pages = table.pages.view();
        let is_full = |place| pages.bucket(place).get().0[7] != 0;
        let mut hashes = vec![0; keys.len() / width];
        for (hash, key) in hashes.iter_mut().zip(keys.chunks_exact(width)) {
            *hash = hasher.hash(key) & u64::MAX << 32;
            prefetch(pages.bucket(wide_home(*hash, pages)));
        }
        // The keys whose home has their hash, with the number of the listed key; and all others.
        let (mut likely_old, mut others) =
            (Vec::with_capacity(hashes.len()), Vec::with_capacity(hashes.len()));
        for (group, hashes) in hashes.chunks(64).enumerate() {
            let mut matched = 0;
            for &hash in hashes.iter().rev() {
                let place = wide_home(hash, pages);
                let is_there = matches(simd, pages.bucket(place), hash) != 0;
                matched = matched << 1 | u64::from(is_there);
                prefetch(pages.bucket(place).as_ptr().wrapping_add(usize::from(is_full(place))));
            }
            for at in ones(matched) {
                let bucket = pages.bucket(wide_home(hashes[at], pages));
                let number =
                    number_in(bucket, matches(simd, bucket, hashes[at]).trailing_zeros() as usize);
                prefetch(&list.get(number)[0]);
                prefetch(&list.get(number)[width - 1]);
                likely_old.push((64 * group + at, number));
            }
            others
                .extend(ones(!matched & u64::MAX >> (64 - hashes.len())).map(|at| 64 * group + at));
        }
        let key = |at: usize| &keys[at * width..][..width];
        // New keys come out in the order in which they were given, whatever their hashes are.
        let sorted = others.len();
        others.extend(likely_old.iter().filter(|it| !list.has(it.1, key(it.0))).map(|it| it.0));
        if others.len() > sorted {
            others.sort_unstable();
        }

        'keys: for at in others {
            let mut place = wide_home(hashes[at], pages);
            loop {
                let bucket = pages.bucket(place);
                for slot in ones(matches(simd, bucket, hashes[at])) {
                    if list.has(number_in(bucket, slot), key(at)) {
                        continue 'keys;
                    }
                }
                if !is_full(place) {
                    break;
                }
                place = after::<false>(place, pages);
            }
            list.push(table.used, key(at))?;
            push::<_, false>(
                simd,
                pages.bucket(place),
                hashes[at] | (table.used as u64) << 1 | USED,
            );
            table.used += 1;
            new.extend_from_slice(key(at));
        }
        Ok(())
    }
}

/// The mask of the slots that have this hash.
#[inline(always)]
fn matches<S: Simd>(simd: S, bucket: &Cell<Bucket>, hash: u64) -> u64 {
    let slots = u64x8::load_array(simd, bucket.get().0);
    (slots & (u64::MAX << 32 | USED)).simd_eq(hash | USED).to_bitmask()
}

#[inline(always)]
fn number_in(bucket: &Cell<Bucket>, slot: usize) -> usize {
    (words_of(bucket)[slot % 8].get() as u32 >> 1) as usize
}

/// In blocks, so that it grows without moving.
struct KeyList {
    width: usize,
    /// The logarithm of the keys in a block.
    block_bits: u32,
    blocks: Vec<Vec<u64>>,
    lease: Lease,
}

impl KeyList {
    #[inline(always)]
    fn get(&self, number: usize) -> &[u64] {
        let within = number & ((1 << self.block_bits) - 1);
        &self.blocks[number >> self.block_bits][within * self.width..][..self.width]
    }

    #[inline(always)]
    fn has(&self, number: usize, key: &[u64]) -> bool {
        self.get(number).iter().zip(key).fold(0, |differences, (a, b)| differences | (a ^ b)) == 0
    }

    /// `number` is how many keys it has.
    #[inline(always)]
    fn push(&mut self, number: usize, key: &[u64]) -> Result<(), Budget> {
        if number >> self.block_bits == self.blocks.len() {
            self.add_block()?;
        }
        self.blocks[number >> self.block_bits].extend_from_slice(key);
        Ok(())
    }

    #[cold]
    fn add_block(&mut self) -> Result<(), Budget> {
        // A key's number must fit 31 bits.
        i32::try_from((self.blocks.len() + 1) << self.block_bits).map_err(|_| Budget::Memory)?;
        let mut block = Vec::new();
        self.lease.reserve(&mut block, self.width << self.block_bits)?;
        self.lease.reserve(&mut self.blocks, 1)?;
        self.blocks.push(block);
        Ok(())
    }
}
