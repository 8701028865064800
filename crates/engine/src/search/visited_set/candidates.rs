//! A thread's batch of keys, and the buffers in which it sorts them by part.

use super::keys::KeyFormat;
use super::ones;
use super::table::Probe;
use crate::search::{Budget, Lease};

/// Keys that may be new.
pub struct Candidates {
    /// One after another. [`reserve`](Self::reserve) pays for their room.
    pub keys: Vec<u64>,
    /// Whether each key has proved new.
    pub(super) fresh: Vec<bool>,
    hashes: Vec<u64>,
    /// Part by part, and in the order of their keys within a part.
    pub(super) probes: Vec<Probe>,
    /// Where each part's probes end.
    ends: Vec<u32>,
    lease: Lease,
}

impl Candidates {
    pub fn new(lease: Lease) -> Self {
        Self {
            keys: Vec::new(),
            fresh: Vec::new(),
            hashes: Vec::new(),
            probes: Vec::new(),
            ends: Vec::new(),
            lease,
        }
    }

    /// Makes room for so many more words of keys.
    #[inline]
    pub fn reserve(&mut self, words: usize) -> Result<(), Budget> {
        self.lease.reserve(&mut self.keys, words)
    }

    pub fn extend(&mut self, words: &[u64]) -> Result<(), Budget> {
        self.reserve(words.len()).map(|()| self.keys.extend_from_slice(words))
    }

    /// Makes a probe for each key, sorted into `parts`, which is a power of two.
    pub(super) fn sort(&mut self, format: &KeyFormat, parts: usize) -> Result<(), Budget> {
        self.fresh.clear();
        self.probes.clear();
        self.hash_the_rest(format)?;
        self.ends.clear();
        self.lease.reserve(&mut self.ends, parts)?;
        self.ends.resize(parts, 0);
        let ends = &mut self.ends[..];
        for &hash in &self.hashes {
            ends[hash as usize & (parts - 1)] += 1;
        }
        let mut start = 0;
        for end in ends.iter_mut() {
            start += std::mem::replace(end, start);
        }
        self.probes.resize(self.hashes.len(), Probe::default());
        let probes = &mut self.probes[..];
        for (&hash, key) in self.hashes.iter().zip(0..) {
            let end = &mut ends[hash as usize & (parts - 1)];
            let at = *end;
            *end = at + 1;
            probes[at as usize] = Probe { place: (hash >> 32) as u32, key };
        }
        Ok(())
    }

    pub(super) fn probes_of(&self, part: usize) -> std::ops::Range<usize> {
        let start = if part == 0 { 0 } else { self.ends[part - 1] };
        start as usize..self.ends[part] as usize
    }

    /// Takes on another thread's keys, and returns where their probes are.
    pub(super) fn adopt(
        &mut self,
        format: &KeyFormat,
        keys: &[u64],
    ) -> Result<std::ops::Range<usize>, Budget> {
        let first = self.probes.len();
        self.extend(keys)?;
        self.hash_the_rest(format)?;
        let probe = |(hash, key)| Probe { place: (hash >> 32) as u32, key };
        self.probes.extend(self.hashes.iter().copied().zip(first as u32..).map(probe));
        Ok(first..self.probes.len())
    }

    /// Hashes the keys that have no probe yet, and makes room for their probes.
    fn hash_the_rest(&mut self, format: &KeyFormat) -> Result<(), Budget> {
        let keys = &self.keys[self.probes.len() * format.width..];
        let count = keys.len() / format.width;
        u32::try_from(self.probes.len() + count).map_err(|_| Budget::Memory)?;
        self.hashes.clear();
        self.lease.reserve(&mut self.hashes, count)?;
        self.lease.reserve(&mut self.probes, count)?;
        self.lease.reserve(&mut self.fresh, count)?;
        self.fresh.resize(self.fresh.len() + count, false);
        match format.width {
            1 => self.hashes.extend(keys.as_chunks::<1>().0.iter().map(|key| format.hash(key))),
            2 => self.hashes.extend(keys.as_chunks::<2>().0.iter().map(|key| format.hash(key))),
            width => self.hashes.extend(keys.chunks_exact(width).map(|key| format.hash(key))),
        }
        Ok(())
    }

    /// Keeps the fresh keys, in order, and returns how many they are.
    pub(super) fn keep_fresh(&mut self, width: usize) -> usize {
        let kept = match width {
            1 => close_up::<1>(&mut self.keys, &self.fresh),
            2 => close_up::<2>(&mut self.keys, &self.fresh),
            _ => close_up_long(&mut self.keys, width, &self.fresh),
        };
        self.keys.truncate(kept * width);
        kept
    }
}

/// Copying every key costs less than a branch that goes either way.
fn close_up<const WIDTH: usize>(keys: &mut [u64], wanted: &[bool]) -> usize {
    let keys = keys.as_chunks_mut::<WIDTH>().0;
    let mut kept = 0;
    for (at, &wanted) in wanted.iter().enumerate() {
        keys[kept] = keys[at];
        kept += usize::from(wanted);
    }
    kept
}

fn close_up_long(keys: &mut [u64], width: usize, wanted: &[bool]) -> usize {
    let mut kept = 0;
    for (group, wanted) in wanted.chunks(64).enumerate() {
        let mask = wanted.iter().rfold(0u64, |mask, &wanted| mask << 1 | u64::from(wanted));
        for at in ones(mask).map(|at| group * 64 + at) {
            keys.copy_within(at * width..(at + 1) * width, kept * width);
            kept += 1;
        }
    }
    kept
}
