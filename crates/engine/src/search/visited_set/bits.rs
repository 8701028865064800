//! A visited set with a bit for every possible key.

use super::buckets::{HUGE_PAGE_BYTES, prefer_huge_pages, prefetch};
use super::ones;
use crate::search::sync::AtomicU64;
use crate::search::{Budget, Lease};
use memmap2::{MmapOptions, MmapRaw};
use std::sync::atomic::Ordering::Relaxed;

/// A search may touch few of the bits, and each first touch clears a whole page. So only a set
/// that is soon cleared lies on huge pages.
const MOST_HUGE_PAGES: usize = 128;

enum BitStorage {
    Heap(Vec<AtomicU64>),
    HugePages(MmapRaw),
}

pub struct VisitedBits {
    storage: BitStorage,
    _lease: Lease,
}

impl VisitedBits {
    /// For numbers below `bound`.
    pub fn below(bound: u64, mut lease: Lease) -> Result<Self, Budget> {
        let bytes = usize::try_from(bound.div_ceil(64) * 8).map_err(|_| Budget::Memory)?;
        let storage = if (HUGE_PAGE_BYTES..=MOST_HUGE_PAGES * HUGE_PAGE_BYTES).contains(&bytes) {
            lease.grow(bytes.next_multiple_of(HUGE_PAGE_BYTES))?;
            let mapping =
                MmapOptions::new().len(lease.bytes()).map_anon().map_err(|_| Budget::Memory)?;
            prefer_huge_pages(&mapping);
            BitStorage::HugePages(mapping.into())
        } else {
            lease.grow(bytes)?;
            BitStorage::Heap(
                bytemuck::allocation::try_zeroed_vec(bytes / 8).map_err(|()| Budget::Memory)?,
            )
        };
        Ok(Self { storage, _lease: lease })
    }

    #[inline(always)]
    pub fn words(&self) -> BitWords<'_> {
        BitWords(match &self.storage {
            BitStorage::Heap(words) => words,
            // SAFETY: the mapping is writable, aligned to a page and zeroed at first. It lives as
            // long as `self`, and is reached only through these atomics.
            #[allow(unsafe_code)]
            BitStorage::HugePages(mapping) => unsafe {
                std::slice::from_raw_parts(mapping.as_mut_ptr().cast(), mapping.len() / 8)
            },
        })
    }
}

/// How a thread sets a bit that it finds clear.
#[derive(Clone, Copy)]
pub enum Marking {
    /// No other thread writes the bit's word.
    Plain,
    /// Others may.
    Atomic,
    /// The word is another thread's. The bit stays clear, and its key stays a candidate.
    Later,
}

impl Marking {
    /// For bits that belong to no thread. `shared` says that others are setting them too.
    pub fn unowned(shared: bool) -> Self {
        if shared { Self::Atomic } else { Self::Plain }
    }
}

/// The bits, as an inner loop holds them.
#[derive(Clone, Copy, Default)]
pub struct BitWords<'a>(&'a [AtomicU64]);

impl BitWords<'_> {
    /// In stretches of one huge page.
    pub fn stretches(self) -> impl Iterator<Item = Self> {
        self.0.chunks(HUGE_PAGE_BYTES / 8).map(Self)
    }

    /// Makes the system supply its pages now.
    pub fn touch(self) {
        const PAGE_WORDS: usize = 4096 / 8;
        for word in self.0.iter().step_by(PAGE_WORDS) {
            // With a known zero, the compiler would make this a read, which takes no page.
            word.fetch_or(std::hint::black_box(0), Relaxed);
        }
    }

    pub fn bytes(self) -> usize {
        size_of_val(self.0)
    }

    /// Starts to load a number's bit. Any number will do.
    #[inline(always)]
    pub fn prefetch(self, number: u64) {
        prefetch(self.0.as_ptr().wrapping_add((number / 64) as usize));
    }

    /// Marks the candidates, which are single words with a number each, and keeps those that were
    /// new. Returns how many were old. `marking` is asked about a number.
    #[inline]
    pub fn keep_new(
        self,
        candidates: &mut Vec<u64>,
        number: impl Fn(u64) -> u64,
        marking: impl Fn(u64) -> Marking,
    ) -> u64 {
        let keys = &mut candidates[..];
        let mut numbers = [0; 64];
        let mut kept = 0;
        for start in (0..keys.len()).step_by(64) {
            let group = &keys[start..keys.len().min(start + 64)];
            let mut new = 0u64;
            for (slot, &key) in numbers.iter_mut().zip(group).rev() {
                *slot = number(key);
                new = new << 1 | (!self.word(*slot).load(Relaxed) >> (*slot % 64) & 1);
            }
            for at in ones(new) {
                let was_set = match marking(numbers[at]) {
                    Marking::Plain => self.set(numbers[at]),
                    Marking::Atomic => self.race(numbers[at]),
                    Marking::Later => false,
                };
                keys[kept] = keys[start + at];
                kept += usize::from(!was_set);
            }
        }
        let old = keys.len() - kept;
        candidates.truncate(kept);
        old as u64
    }

    #[inline(always)]
    fn word(&self, number: u64) -> &AtomicU64 {
        &self.0[(number / 64) as usize]
    }

    /// Sets a bit while no other thread writes, and returns whether it was set before.
    #[inline(always)]
    fn set(self, number: u64) -> bool {
        let before = self.word(number).load(Relaxed);
        self.word(number).store(before | 1 << (number % 64), Relaxed);
        before >> (number % 64) & 1 != 0
    }

    /// As [`set`](Self::set), beside other threads. Just one of them finds the bit clear.
    #[inline(always)]
    fn race(self, number: u64) -> bool {
        let bit = 1 << (number % 64);
        self.word(number).fetch_or(bit, Relaxed) & bit != 0
    }
}
