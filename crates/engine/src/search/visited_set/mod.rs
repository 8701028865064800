//! The visited set of the level-by-level searches. It is exact, and never forgets a key.
//!
//! The keys are divided among parts. Candidates are first sorted by part, and then each part is
//! checked alone, by one thread. So a look-up takes no lock, and no part waits while another grows.
//!
//! ```text
//!   thread 1's candidates ─► [ part 0 | part 1 | part 2 … ]
//!   thread 2's candidates ─► [ part 0 | part 1 | part 2 … ]
//!                                │        └─► Part::keep_new, on one thread ─► new keys
//!                                └──────────► Part::keep_new, on another    ─► new keys
//! ```
//!
//! A state is marked as visited in [`Part::keep_new`], below. While a search is small, it has the
//! simpler set of `search/queue.rs`.
//!
//! | Module | Job |
//! | --- | --- |
//! | `keys` | What a key looks like, and which part it belongs to |
//! | `batch` | Sorting keys by part |
//! | `table` | A part as a hash table, of four bytes a key where that is exact |
//! | `long_keys` | A part whose keys take several words |
//! | `bitmap` | A part as one bit for each possible key, once it is full enough |
//! | `pages` | The memory of all parts |

mod batch;
mod bitmap;
mod keys;
mod long_keys;
mod pages;
mod table;
#[cfg(test)]
mod tests;

pub use batch::SortedKeys;
pub use keys::{KeyGrid, KeyShape, Share};
pub use pages::{PagePool, prefetch};

use super::{Budget, Context, Hasher};
use bitmap::Bitmap;
use long_keys::LongKeys;
use pages::PAGE_BYTES;
use table::KeyTable;

/// A set is one part until so many words come at once, which threads may share, or until it has so
/// many that they outgrow the cache. So a small search sorts nothing.
const LARGE_ROUND: usize = 1 << 12;
const LARGE_SET: usize = 1 << 15;
/// A part of a grid becomes a bitmap once that takes at most so many times the memory of its hash
/// table. Other keys give no reason to expect that they will fill one, and wait until it is smaller.
const BITMAP_ALLOWANCE: usize = 8;
/// The most keys that a part looks up in one go. Their scratch space stays in the cache.
const GROUP: usize = 2048;

pub struct VisitedSet {
    shape: KeyShape,
    /// This process's share of all keys.
    share: Share,
    parts: Vec<Part>,
    pool: PagePool,
    hasher: Hasher,
}

impl VisitedSet {
    pub fn new(shape: KeyShape, share: Share, pool: &PagePool, hasher: Hasher) -> Self {
        let mut set = Self { shape, share, parts: Vec::new(), pool: pool.clone(), hasher };
        set.parts.push(Part { copy: Some(Vec::new()), ..set.empty_part(share) });
        set
    }

    pub fn shape(&self) -> KeyShape {
        self.shape
    }

    pub fn parts_mut(&mut self) -> &mut [Part] {
        &mut self.parts
    }

    pub fn into_parts(self) -> Vec<Part> {
        self.parts
    }

    /// Fills a batch with keys of this process's share, sorted by part.
    pub fn sort(&self, keys: &[u64], batch: &mut SortedKeys) -> Result<(), Budget> {
        batch.sort(keys, self.shape, self.share.of, self.parts.len())
    }

    /// Becomes `count` parts, if it is still one and it or the `more` words to come are large.
    pub fn divide_if_large(&mut self, more: usize, count: usize) -> Result<(), Budget> {
        let is_large = |keys: &mut Vec<u64>| more >= LARGE_ROUND || keys.len() >= LARGE_SET;
        let Some(keys) = self.parts[0].copy.take_if(is_large) else { return Ok(()) };

        self.parts = (0..count).map(|at| self.empty_part(self.share.part(at, count))).collect();
        self.add(&keys)
    }

    /// Holds the same short keys as keys of more bits. Each old part is freed before the next is read.
    pub fn widen(&mut self, shape: KeyShape, context: &Context) -> Result<(), Budget> {
        let KeyShape::Short { bits } = std::mem::replace(&mut self.shape, shape) else {
            unreachable!("only short keys gain bits")
        };
        let emptied = |part: &Part| Part {
            copy: part.copy.as_ref().map(|_| Vec::new()),
            ..self.empty_part(part.share)
        };
        let parts = self.parts.iter().map(emptied).collect();
        std::mem::replace(&mut self.parts, parts).into_iter().try_for_each(|mut part| {
            let (mut keys, mut lease, mut paid) = (Vec::new(), self.pool.lease(), context.check());
            let gather = &mut |some: &[u64]| {
                paid = paid.and_then(|()| lease.reserve(&mut keys, some.len()));
                keys.extend_from_slice(if paid.is_ok() { some } else { &[] });
            };
            match &mut part.store {
                Store::KeyTable(table) => table.list(gather),
                Store::Bitmap(bitmap) => bitmap.list(bits, gather),
                Store::Long(_) => {}
            }
            drop(part);
            paid.and_then(|()| self.add(&keys))
        })
    }

    /// Marks keys as visited, on this thread.
    fn add(&mut self, keys: &[u64]) -> Result<(), Budget> {
        let mut batch = SortedKeys::new(self.pool.lease());
        self.sort(keys, &mut batch)?;
        let mut parts = self.parts.iter_mut().enumerate();
        parts.try_for_each(|(at, part)| part.keep_new(batch.part(at), &mut Vec::new()))
    }

    fn empty_part(&self, share: Share) -> Part {
        let store = match self.shape {
            KeyShape::Short { bits } => Store::KeyTable(KeyTable::new(bits, share, &self.pool)),
            // A grid is divided by rows, so each part's table needs the full range of hashes.
            KeyShape::Grid(grid) => {
                Store::KeyTable(KeyTable::new(grid.bits(), Share::ALL, &self.pool))
            }
            KeyShape::Long { words } => {
                Store::Long(LongKeys::new(words, self.hasher.clone(), &self.pool))
            }
        };
        Part { shape: self.shape, share, store, copy: None }
    }
}

enum Store {
    KeyTable(KeyTable),
    Long(LongKeys),
    Bitmap(Bitmap),
}

/// One share of the keys. It has cache lines of its own, since its neighbours have other owners.
#[repr(align(128))]
pub struct Part {
    shape: KeyShape,
    share: Share,
    store: Store,
    /// All its keys, while it is the only part and will have to be divided.
    copy: Option<Vec<u64>>,
}

impl Part {
    /// The words of a key.
    pub fn width(&self) -> usize {
        self.shape.words()
    }

    /// Makes room for about so many words. The parts of a grid fill unevenly, and are left to grow.
    pub fn reserve(&mut self, words: usize) -> Result<(), Budget> {
        let keys = (words + words / 16) / self.width();
        match (&mut self.store, self.shape) {
            (Store::KeyTable(table), KeyShape::Short { .. }) => table.make_room(keys),
            (Store::Long(long_keys), _) => long_keys.make_room(keys),
            _ => Ok(()),
        }
    }

    /// Marks the keys as visited, and appends to `new` those that were not, once each. Their order
    /// is the same on every run and machine.
    pub fn keep_new(&mut self, keys: &[u64], new: &mut Vec<u64>) -> Result<(), Budget> {
        let start = new.len();
        for keys in keys.chunks(GROUP * self.shape.words()) {
            self.become_bitmap_if_dense(keys.len());
            match &mut self.store {
                Store::KeyTable(table) => table.keep_new(keys, new)?,
                Store::Long(long_keys) => long_keys.keep_new(keys, new)?,
                Store::Bitmap(bitmap) => bitmap.keep_new(keys, new),
            }
        }

        if let Some(copy) = &mut self.copy {
            copy.extend_from_slice(&new[start..]);
        }
        Ok(())
    }

    /// The same keys. In a divided grid, those of this part come row by row, so that the next round can
    /// sort them by the run. If they are fewer than the rows, neighbouring rows may stay mixed.
    pub fn in_runs<'a>(
        &self,
        keys: &'a [u64],
        buffer: &'a mut SortedKeys,
    ) -> Result<&'a [u64], Budget> {
        let (KeyShape::Grid(grid), None) = (self.shape, &self.copy) else { return Ok(keys) };
        let rows = (u64::from(grid.rows) / self.share.of) as usize + 1;
        buffer.sort(keys, self.shape, self.share.of, rows.min(keys.len()).max(1))?;
        Ok(buffer.all())
    }

    /// A bitmap is much quicker, but a search that visits few keys must not pay for one.
    fn become_bitmap_if_dense(&mut self, more: usize) {
        let Store::KeyTable(table) = &mut self.store else { return };
        let Some(table_pages) = table.pages_to_grow_to(more) else { return };
        let Some(bytes) = Bitmap::bytes_for(self.shape, self.share) else { return };
        let table_bytes = table_pages * PAGE_BYTES;
        let is_affordable = || {
            matches!(self.shape, KeyShape::Grid(_))
                && bytes <= BITMAP_ALLOWANCE * table_bytes
                && table.pool().lease().grow_sparingly(bytes).is_ok()
        };
        // Without the memory, it stays a table.
        if (bytes <= table_bytes || is_affordable())
            && let Some(mut bitmap) = Bitmap::new(self.shape, self.share, table.pool().lease())
        {
            table.list(&mut |keys| bitmap.keep_new(keys, &mut Vec::with_capacity(keys.len())));
            self.store = Store::Bitmap(bitmap);
        }
    }
}

/// The places of the set bits, from the lowest.
#[inline(always)]
pub fn ones(mut mask: u64) -> impl ExactSizeIterator<Item = usize> {
    (0..mask.count_ones()).map(move |_| {
        let place = mask.trailing_zeros() as usize;
        mask &= mask.wrapping_sub(1);
        place
    })
}
