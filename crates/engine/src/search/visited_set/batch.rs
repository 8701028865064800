//! Keys, sorted by the part that they belong to.

use super::keys::{KeyGrid, KeyShape, part_of};
use super::ones;
use crate::search::{Budget, Lease};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

pub struct SortedKeys {
    keys: Vec<u64>,
    /// The word at which each part's keys end.
    ends: Vec<u32>,
    lease: Lease,
}

impl SortedKeys {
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
        match shape {
            _ if parts == 1 || keys.is_empty() => {
                self.keys.copy_from_slice(keys);
                self.ends[0] = words;
            }
            KeyShape::Grid(grid) => self.sort_runs(keys, grid, shares),
            _ => self.sort_singly(keys, shape, shares),
        }
        Ok(())
    }

    /// A counting sort that moves whole runs: neighbouring keys in one row of the grid. Each counter
    /// is first a size, then the place of the next run, and at last the end of its part.
    fn sort_runs(&mut self, keys: &[u64], grid: KeyGrid, shares: u64) {
        let (sorted, counters) = (&mut self.keys[..], &mut self.ends[..]);
        let starts = starts_of_runs(keys, grid);
        let parts = counters.len();
        let part_at = |start: u32| part_of(grid.position(keys[start as usize]), shares, parts);
        let labels = Vec::from_iter(starts[..starts.len() - 1].iter().map(|&start| part_at(start)));
        for (run, &part) in starts.windows(2).zip(&labels) {
            counters[part] += run[1] - run[0];
        }
        sizes_to_starts(counters);
        for (run, &part) in starts.windows(2).zip(&labels) {
            let (counter, keys) = (&mut counters[part], &keys[run[0] as usize..run[1] as usize]);
            sorted[*counter as usize..][..keys.len()].copy_from_slice(keys);
            *counter += keys.len() as u32;
        }
    }

    /// A counting sort. Neighbouring keys may have the same part, and would each wait for the counter
    /// that the last one wrote. So the quarters of the keys take turns, with counters of their own.
    fn sort_singly(&mut self, keys: &[u64], shape: KeyShape, shares: u64) {
        let (width, parts) = (shape.words(), self.ends.len());
        let mut labels = vec![0; keys.len() / width];
        dispatch!(Level::new(), _ => {
            shape.positions(keys, &mut labels, |position| part_of(position, shares, parts) as u32);
        });
        let quarter = labels.len() / 4;
        let mut counters = vec![[0u32; 4]; parts];
        let quarters: [_; 4] = std::array::from_fn(|at| &labels[at * quarter..][..quarter]);
        let rest = &labels[4 * quarter..];
        let parts_at =
            |at: usize| [quarters[0][at], quarters[1][at], quarters[2][at], quarters[3][at]];
        for at in 0..quarter {
            for (turn, part) in parts_at(at).into_iter().enumerate() {
                counters[part as usize][turn] += 1;
            }
        }
        rest.iter().for_each(|&part| counters[part as usize][3] += 1);
        sizes_to_starts(counters.as_flattened_mut());

        let sorted = &mut self.keys[..];
        let mut claim = |part: u32, turn: usize| {
            let counter = &mut counters[part as usize][turn];
            std::mem::replace(counter, *counter + 1) as usize
        };
        let mut place = |from: usize, to: usize| match width {
            1 => sorted[to] = keys[from],
            _ => sorted[to * width..][..width].copy_from_slice(&keys[from * width..][..width]),
        };
        for at in 0..quarter {
            let [a, b, c, d] = parts_at(at);
            for (turn, to) in
                [claim(a, 0), claim(b, 1), claim(c, 2), claim(d, 3)].into_iter().enumerate()
            {
                place(turn * quarter + at, to);
            }
        }
        rest.iter().zip(4 * quarter..).for_each(|(&part, from)| place(from, claim(part, 3)));
        self.ends.iter_mut().zip(counters).for_each(|(end, [.., last])| *end = last * width as u32);
    }

    /// The keys of all parts.
    pub fn all(&self) -> &[u64] {
        &self.keys
    }

    #[inline]
    pub fn part(&self, part: usize) -> &[u64] {
        let start = if part == 0 { 0 } else { self.ends[part - 1] };
        &self.keys[start as usize..self.ends[part] as usize]
    }
}

fn sizes_to_starts(counters: &mut [u32]) {
    counters.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
}

/// Where each run of one row starts, and then where the last one ends. There must be a key.
fn starts_of_runs(keys: &[u64], grid: KeyGrid) -> Vec<u32> {
    let mut starts = Vec::with_capacity(keys.len() + 1);
    starts.push(0);
    let row = u64::MAX << grid.column_bits;
    let (groups, rest) = keys[1..].as_chunks::<64>();
    dispatch!(Level::new(), simd => {
        for (number, (group, earlier)) in groups.iter().zip(keys.as_chunks::<64>().0).enumerate() {
            let rows = |keys: &[u64], at: usize| u64x8::from_slice(simd, &keys[at..][..8]) & row;
            let mut same = 0;
            for at in (0..8).map(|eighth| 8 * eighth) {
                same |= rows(group, at).simd_eq(rows(earlier, at)).to_bitmask() << at;
            }
            ones(!same).for_each(|at| starts.push((64 * number + at + 1) as u32));
        }
    });
    let last = keys.len() - rest.len()..keys.len();
    starts.extend(last.filter(|&at| (keys[at] ^ keys[at - 1]) & row != 0).map(|at| at as u32));
    starts.push(keys.len() as u32);
    starts
}
