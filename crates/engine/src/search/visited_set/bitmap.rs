//! A part with one bit for each possible key: a band of rows of a grid, or a range of positions.

use super::keys::{KeyShape, Share, mix, unmix};
use super::ones;
use super::pages::prefetch;
use crate::search::Lease;
use fearless_simd::{Level, dispatch};

/// How many keys ahead a bit is prefetched. The keys of a run share a few cache lines, so it takes
/// several runs to keep the memory busy.
const AHEAD: usize = 256;

pub struct Bitmap {
    /// Bytes rather than words, since a key waits for any earlier one that writes to the same place.
    bytes: Vec<u8>,
    shape: KeyShape,
    /// The number of its first bit among those of all parts.
    first: u64,
    _lease: Lease,
}

/// The numbers of the bits of a share. `None` if keys of this shape are too many to number.
fn numbers(shape: KeyShape, share: Share) -> Option<std::ops::Range<u64>> {
    match shape {
        KeyShape::Grid(grid) => {
            let (rows, columns) = (grid.rows_of(share), u64::from(grid.columns));
            Some(rows.start * columns..rows.end * columns)
        }
        KeyShape::Short { bits: bits @ ..64 } => {
            let next = Share { index: share.index + 1, ..share };
            Some(share.least(bits) as u64..next.least(bits) as u64)
        }
        _ => None,
    }
}

impl Bitmap {
    pub fn bytes_for(shape: KeyShape, share: Share) -> Option<usize> {
        numbers(shape, share).and_then(|it| (it.end - it.start).div_ceil(8).try_into().ok())
    }

    /// `None` without the memory.
    pub fn new(shape: KeyShape, share: Share, mut lease: Lease) -> Option<Self> {
        let (mut bytes, count) = (Vec::new(), Self::bytes_for(shape, share)?);
        lease.reserve(&mut bytes, count).ok()?;
        bytes.resize(count, 0);
        Some(Self { bytes, shape, first: numbers(shape, share)?.start, _lease: lease })
    }

    pub fn keep_new(&mut self, keys: &[u64], new: &mut Vec<u64>) {
        let (shape, first, start) = (self.shape, self.first, new.len());
        new.resize(start + keys.len(), 0);
        let (bytes, out) = (&mut self.bytes[..], &mut new[start..]);
        let kept = dispatch!(Level::new(), _ => {
            let pairs = out.iter_mut().zip(keys);
            match shape {
                KeyShape::Grid(grid) => pairs.for_each(|(number, &key)| {
                    let (row, column) = ((key >> grid.column_bits) as u32, key & ((1 << grid.column_bits) - 1));
                    *number = u64::from(row) * u64::from(grid.columns) + column - first;
                }),
                KeyShape::Short { bits } => {
                    pairs.for_each(|(number, &key)| *number = (mix(key, bits) >> (64 - bits)) - first);
                }
                KeyShape::Long { .. } => unreachable!("long keys have no numbers"),
            }
            mark(bytes, keys, out)
        });
        new.truncate(start + kept);
    }

    /// Shows `each` all its keys, which are of so many bits, some at a time.
    pub fn list(&self, bits: u32, each: &mut dyn FnMut(&[u64])) {
        let mut keys = Vec::new();
        for (bytes, first) in self.bytes.chunks(256).zip((self.first..).step_by(8 * 256)) {
            keys.clear();
            for (&byte, first) in bytes.iter().zip((first..).step_by(8)) {
                keys.extend(
                    ones(byte.into()).map(|bit| unmix((first + bit as u64) << (64 - bits), bits)),
                );
            }
            each(&keys);
        }
    }
}

/// Sets the keys' bits, puts the keys whose bits were clear at the start of `out`, and counts them.
/// Until they overwrite it, `out` holds the number of each key's bit.
#[inline(always)]
fn mark(bytes: &mut [u8], keys: &[u64], out: &mut [u64]) -> usize {
    let out = &mut out[..keys.len()];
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
