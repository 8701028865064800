//! Keys, sorted by the part that they belong to.

use super::keys::{KeyShape, part_of};
use crate::search::{Budget, Lease};
use fearless_simd::{Level, dispatch};

pub struct Batch {
    keys: Vec<u64>,
    /// The word at which each part's keys end.
    ends: Vec<u32>,
    lease: Lease,
}

impl Batch {
    pub fn new(lease: Lease) -> Self {
        Self { keys: Vec::new(), ends: Vec::new(), lease }
    }

    /// Replaces its keys. They all lie in one of so many `shares`, which has so many `parts`.
    /// Within a part they keep their order.
    pub fn sort(
        &mut self,
        keys: &[u64],
        shape: KeyShape,
        shares: u64,
        parts: usize,
    ) -> Result<(), Budget> {
        let words = u32::try_from(keys.len()).map_err(|_| Budget::Memory)?;
        let more = keys.len().saturating_sub(self.keys.len());
        self.lease.reserve(&mut self.keys, more)?;
        self.keys.resize(keys.len(), 0);
        self.ends.clear();
        self.lease.reserve(&mut self.ends, parts)?;
        self.ends.resize(parts, 0);
        if parts == 1 || keys.is_empty() {
            self.keys.copy_from_slice(keys);
            self.ends[0] = words;
            return Ok(());
        }

        let width = shape.words();
        let mut labels = vec![0; keys.len() / width];
        dispatch!(Level::new(), _ => {
            shape.positions(keys, &mut labels, |position| part_of(position, shares, parts) as u32);
        });
        // A counting sort. Each entry is first a part's size, then its start, and then its end.
        let (sorted, ends) = (&mut self.keys[..], &mut self.ends[..]);
        // Keys go eight at a time, with their loads before their stores. A processor may hold back
        // a load until it knows the addresses of all earlier stores.
        let (groups, rest) = labels.as_chunks::<8>();
        for &group in groups {
            group.into_iter().for_each(|part| ends[part as usize] += width as u32);
        }
        rest.iter().for_each(|&part| ends[part as usize] += width as u32);
        ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        let mut claim = |part: u32| {
            let start = ends[part as usize];
            ends[part as usize] = start + width as u32;
            start as usize
        };
        let grouped = if width == 1 { 8 * groups.len() } else { 0 };
        for (&keys, &group) in keys[..grouped].as_chunks::<8>().0.iter().zip(groups) {
            let mut places = [0; 8];
            places.iter_mut().zip(group).for_each(|(place, part)| *place = claim(part));
            places.into_iter().zip(keys).for_each(|(place, key)| sorted[place] = key);
        }
        for (key, &part) in keys[grouped..].chunks_exact(width).zip(&labels[grouped..]) {
            sorted[claim(part)..][..width].copy_from_slice(key);
        }
        Ok(())
    }

    pub fn words(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    pub fn part(&self, part: usize) -> &[u64] {
        let start = if part == 0 { 0 } else { self.ends[part - 1] };
        &self.keys[start as usize..self.ends[part] as usize]
    }
}
