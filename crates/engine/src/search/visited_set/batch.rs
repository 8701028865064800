//! Keys, sorted by the part that they belong to.

use super::keys::{KeyShape, part_of};
use crate::search::{Budget, Lease};
use fearless_simd::{Level, dispatch};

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
        // A counting sort. Neighbouring keys often have the same part, and would each wait for the
        // counter that the last one wrote. So the quarters of the keys take turns, with counters of
        // their own. Each counter is first a size, and then the place of the next key.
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
        counters
            .as_flattened_mut()
            .iter_mut()
            .fold(0, |start, size| start + std::mem::replace(size, start));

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
