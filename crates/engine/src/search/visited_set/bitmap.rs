//! A part with one bit for each possible key: a band of rows of a grid.

use super::keys::{KeyGrid, Share};
use super::ones;
use super::pages::{PAGE_BYTES, PagePool, Pages, prefetch};
use crate::search::Budget;
use fearless_simd::{Level, dispatch};
use std::cell::Cell;

pub struct Bitmap {
    pages: Pages,
    grid: KeyGrid,
    first_row: u64,
}

impl Bitmap {
    pub fn pages_for(grid: KeyGrid, share: Share) -> usize {
        let rows = grid.rows_of(share);
        ((rows.end - rows.start) * grid.columns).div_ceil(8 * PAGE_BYTES as u64) as usize
    }

    pub fn new(grid: KeyGrid, share: Share, pool: &PagePool) -> Result<Self, Budget> {
        let pages = pool.take(Self::pages_for(grid, share))?;
        Ok(Self { pages, grid, first_row: grid.rows_of(share).start })
    }

    /// Each group's words are prefetched while the group before it is marked.
    pub fn keep_new(&mut self, keys: &[u64], new: &mut Vec<u64>) {
        let (grid, first_row) = (self.grid, self.first_row);
        let pages = self.pages.view();
        dispatch!(Level::new(), _ => {
            let unused = Cell::new(0);
            let (mut bits, mut next_bits) = (&mut [(&unused, 0); 64], &mut [(&unused, 0); 64]);
            let mut group: &[u64] = &[];
            for next in keys.chunks(64).chain([group]) {
                for (found, &key) in next_bits.iter_mut().zip(next) {
                    let column = key & ((1 << grid.column_bits) - 1);
                    let number = ((key >> grid.column_bits) - first_row) * grid.columns + column;
                    *found = (pages.word((number / 64) as usize), 1 << (number % 64));
                    prefetch(found.0);
                }
                let is_clear = |&(word, bit): &(&Cell<u64>, u64)| word.get() & bit == 0;
                let add_bit = |mask: u64, bit| mask << 1 | u64::from(is_clear(bit));
                let mut was_clear = bits[..group.len()].iter().rfold(0, add_bit);
                for at in ones(was_clear) {
                    // The same key may come twice in one group.
                    let (word, bit) = bits[at % 64];
                    was_clear ^= u64::from(word.get() & bit != 0) << at;
                    word.set(word.get() | bit);
                }
                new.extend(ones(was_clear).map(|at| group[at]));
                group = next;
                std::mem::swap(&mut bits, &mut next_bits);
            }
        });
    }
}
