//! A part with one bit for each possible key: a band of rows of a grid.

use super::keys::{KeyGrid, Share};
use super::pages::prefetch;
use crate::search::{Budget, Lease};
use fearless_simd::{Level, dispatch};

/// How many keys ahead a bit is prefetched. The keys of a run share a few cache lines, so it takes
/// several runs to keep the memory busy.
const AHEAD: usize = 256;

pub struct Bitmap {
    /// Bytes rather than words, since a key waits for any earlier one that writes to the same place.
    bytes: Vec<u8>,
    grid: KeyGrid,
    first_row: u64,
    _lease: Lease,
}

impl Bitmap {
    pub fn bytes_for(grid: KeyGrid, share: Share) -> usize {
        let rows = grid.rows_of(share);
        ((rows.end - rows.start) * u64::from(grid.columns)).div_ceil(8) as usize
    }

    pub fn new(grid: KeyGrid, share: Share, mut lease: Lease) -> Result<Self, Budget> {
        let (mut bytes, count) = (Vec::new(), Self::bytes_for(grid, share));
        lease.reserve(&mut bytes, count)?;
        bytes.resize(count, 0);
        Ok(Self { bytes, grid, first_row: grid.rows_of(share).start, _lease: lease })
    }

    pub fn keep_new(&mut self, keys: &[u64], new: &mut Vec<u64>) {
        let (grid, first_row, start) = (self.grid, self.first_row, new.len());
        new.resize(start + keys.len(), 0);
        let (bytes, out) = (&mut self.bytes[..], &mut new[start..]);
        let kept = dispatch!(Level::new(), _ => mark(grid, first_row, bytes, keys, out));
        new.truncate(start + kept);
    }
}

/// Sets the keys' bits, puts the keys whose bits were clear at the start of `out`, and counts them.
/// Until they overwrite it, `out` holds the number of each key's bit.
#[inline(always)]
fn mark(grid: KeyGrid, first_row: u64, bytes: &mut [u8], keys: &[u64], out: &mut [u64]) -> usize {
    let out = &mut out[..keys.len()];
    for (number, &key) in out.iter_mut().zip(keys) {
        let row = ((key >> grid.column_bits) - first_row) as u32;
        let column = key & ((1 << grid.column_bits) - 1);
        *number = u64::from(row) * u64::from(grid.columns) + column;
    }
    let first = bytes.as_ptr();
    let fetch = |number: u64| prefetch(first.wrapping_add((number / 8) as usize));
    out.iter().take(AHEAD).for_each(|&number| fetch(number));
    let mut kept = 0;
    for (at, &key) in keys.iter().enumerate() {
        if let Some(&later) = out.get(at + AHEAD) {
            fetch(later);
        }
        let (byte, bit) = (&mut bytes[(out[at] / 8) as usize], 1u32 << (out[at] % 8));
        let before = u32::from(*byte);
        *byte = (before | bit) as u8;
        out[kept] = key;
        kept += usize::from(before & bit == 0);
    }
    kept
}
