//! A set of numbers that threads share: a bit for each possible one where that fits, else hashed.

use crate::search::Context;
use crate::search::memory::{Full, Lease};
use crate::search::visited::{Candidates, Visited, prefetch};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub enum Numbers {
    Bits { words: Vec<AtomicU64>, _lease: Lease },
    Hashed(Visited),
}

impl Numbers {
    /// For numbers below `bound`, found by a search that at most doubles them with each move.
    pub fn below(bound: u64, context: &Context) -> Result<Self, Full> {
        let words = bound.div_ceil(64);
        let depth = context.options().depth.limit();
        let too_few_to_repay = depth < 64 && words >> depth > 64;
        let mut lease = context.spare_lease();
        let bytes = usize::try_from(words * 8)
            .ok()
            .filter(|&bytes| !too_few_to_repay && lease.grow(bytes).is_ok());
        match bytes.and_then(|bytes| bytemuck::allocation::try_zeroed_vec(bytes / 8).ok()) {
            Some(words) => Ok(Self::Bits { words, _lease: lease }),
            None => context.visited(1, 0).map(Self::Hashed),
        }
    }

    /// Starts to load a number's bit.
    #[inline(always)]
    pub fn prefetch(&self, number: u64) {
        if let Self::Bits { words, .. } = self {
            prefetch(words.as_ptr().wrapping_add((number / 64) as usize));
        }
    }

    /// As [`Visited::keep_new`], for candidates that each have a number of their own. `shared`
    /// says that other threads are doing the same.
    #[inline]
    pub fn keep_new(
        &self,
        candidates: &mut Candidates,
        number: impl Fn(u64) -> u64,
        shared: bool,
    ) -> Result<u64, Full> {
        let words = match self {
            Self::Hashed(visited) => return visited.keep_new(candidates),
            Self::Bits { words, .. } => &words[..],
        };
        let items = &mut candidates.keys[..];
        let locate = |item: u64| (&words[(number(item) / 64) as usize], 1 << (number(item) % 64));
        let mut kept = 0;
        for start in (0..items.len()).step_by(64) {
            // No store comes between these loads, so their cache misses overlap.
            let group = items[start..].iter().take(64).enumerate();
            let mut unseen = group.fold(0u64, |unseen, (at, &item)| {
                let (word, bit) = locate(item);
                unseen | u64::from(word.load(Relaxed) & bit == 0) << at
            });
            while unseen != 0 {
                let item = items[start + unseen.trailing_zeros() as usize];
                unseen &= unseen - 1;
                let (word, bit) = locate(item);
                let before = if shared { word.fetch_or(bit, Relaxed) } else { word.load(Relaxed) };
                if !shared {
                    word.store(before | bit, Relaxed);
                }
                if before & bit == 0 {
                    items[kept] = item;
                    kept += 1;
                }
            }
        }
        let old = items.len() - kept;
        candidates.keys.truncate(kept);
        Ok(old as u64)
    }
}
