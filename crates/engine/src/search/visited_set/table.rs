//! A part as an open-addressed hash table, whose buckets are cache lines.
//!
//! The table holds the [positions](super::keys) of its keys. A position belongs in the first bucket
//! with room, from its home bucket on. Nothing is ever removed, so a look-up can end at the first
//! bucket with room. Slots are filled from the front, and an empty one is zero. So the
//! position 0 has a flag in place of a slot.
//!
//! A wide slot holds a whole position, in eight bytes. A narrow slot holds its low 31 bits, in four.
//! That is exact once the pages are so many that at most 2^31 positions have their home in each,
//! provided that no position leaves its page: those positions are consecutive, so no two have the
//! same low bits. So in a narrow table the bucket after the last of a page is its first.

use super::keys::{Share, mix, part_of, unmix};
use super::ones;
use super::pages::{Bucket, PAGE_BUCKETS, PagePool, PageView, Pages, prefetch};
use crate::search::Budget;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16, u64x8};
use std::cell::Cell;

const NARROW_BITS: u32 = 31;
/// The bit that marks a narrow slot as used.
const NARROW_USED: u32 = 1 << NARROW_BITS;
/// The positions that a page takes before the table grows: 85% of its 1,024 narrow slots, or 80% of
/// its 512 wide ones.
const NARROW_LOAD: usize = 870;
const WIDE_LOAD: usize = 410;

pub struct KeyTable {
    pub(super) pages: Pages,
    is_narrow: bool,
    pub(super) used: usize,
    has_zero: bool,
    /// In a key.
    bits: u32,
    /// The range that its positions lie in.
    share: Share,
}

/// A look-up that is still to be made.
#[derive(Clone, Copy)]
struct Probe<'a> {
    bucket: &'a Cell<Bucket>,
    slot: u64,
    /// The number of the bucket, and of the position.
    place: u32,
    index: u32,
}

impl KeyTable {
    pub fn new(bits: u32, share: Share, pool: &PagePool) -> Self {
        Self { pages: pool.no_pages(), is_narrow: false, used: 0, has_zero: false, bits, share }
    }

    pub fn pool(&self) -> &PagePool {
        &self.pages.pool
    }

    pub fn keep_new(&mut self, keys: &[u64], new: &mut Vec<u64>) -> Result<(), Budget> {
        self.make_room(keys.len())?;
        let bits = self.bits;
        let mut positions = keys.to_vec();
        let least = dispatch!(Level::new(), _ => positions.iter_mut().fold(u64::MAX, |least, key| {
            *key = mix(*key, bits);
            least.min(*key)
        }));
        if least == 0 {
            new.extend((!std::mem::replace(&mut self.has_zero, true)).then_some(0));
            return self
                .keep_new(&Vec::from_iter(keys.iter().copied().filter(|&key| key != 0)), new);
        }
        while !self.add(&positions, Some((keys, new))) {
            // One page is full, though the table is not. The keys that were added are old by now.
            self.move_to(self.pages.count() * NARROW_LOAD.div_ceil(WIDE_LOAD), false)?;
        }
        Ok(())
    }

    /// Shows `each` all its keys, some at a time.
    pub fn list(&mut self, each: &mut dyn FnMut(&[u64])) {
        let bits = self.bits;
        each(&[0][..self.has_zero.into()]);
        self.all_positions(&mut |positions| {
            positions.iter_mut().for_each(|position| *position = unmix(*position, bits));
            each(positions);
            true
        });
    }

    /// The pages that it needs for `more` keys, if it has too few.
    pub fn pages_to_grow_to(&self, more: usize) -> Option<usize> {
        let load = if self.is_narrow { NARROW_LOAD } else { WIDE_LOAD };
        (self.used + more > self.pages.count() * load).then(|| {
            // A small set doubles, since its memory does not matter yet.
            let small =
                if self.share.of > 1 { (1 << 23) / self.share.of as usize } else { 1 << 13 };
            let room = more + self.used + if self.used < small { self.used } else { self.used / 2 };
            let narrow = room.div_ceil(NARROW_LOAD).max(self.fewest_narrow_pages());
            narrow.min(room.div_ceil(WIDE_LOAD))
        })
    }

    fn fewest_narrow_pages(&self) -> usize {
        let in_all_parts = 1u64 << self.bits.saturating_sub(NARROW_BITS);
        usize::try_from(in_all_parts.div_ceil(self.share.of)).unwrap_or(usize::MAX)
    }

    pub fn make_room(&mut self, more: usize) -> Result<(), Budget> {
        let Some(pages) = self.pages_to_grow_to(more) else { return Ok(()) };
        self.move_to(pages, pages >= self.fewest_narrow_pages())
    }

    #[inline(never)]
    fn move_to(&mut self, count: usize, is_narrow: bool) -> Result<(), Budget> {
        // The number of a bucket must fit 32 bits.
        u32::try_from(count.saturating_mul(PAGE_BUCKETS)).map_err(|_| Budget::Memory)?;
        let mut larger = Self { pages: self.pool().take(count)?, is_narrow, used: 0, ..*self };
        if self.all_positions(&mut |positions| larger.add(positions, None)) {
            *self = larger;
            return Ok(());
        }
        drop(larger);
        self.move_to(count * NARROW_LOAD.div_ceil(WIDE_LOAD), false)
    }

    /// Shows `each` the positions of each page, while it returns true.
    fn all_positions(&mut self, each: &mut dyn FnMut(&mut [u64]) -> bool) -> bool {
        let Self { is_narrow, bits, share, .. } = *self;
        let count = self.pages.count();
        let pages = self.pages.view();
        let mut positions = vec![0; PAGE_BUCKETS * 16];
        (0..count).all(|page| {
            let least = share.part(page, count).least(bits) as u64;
            let filled = dispatch!(Level::new(), _ => {
                let mut filled = 0;
                // Neighbours go to the same new bucket, where each would wait for the other's store.
                for at in (0..PAGE_BUCKETS).map(|at| at * 27 % PAGE_BUCKETS) {
                    prefetch(pages.bucket((page + 1).min(count - 1) * PAGE_BUCKETS + at));
                    let wide = pages.bucket(page * PAGE_BUCKETS + at).get().0;
                    if is_narrow {
                        let slots: [u32; 16] = bytemuck::cast(wide);
                        for (position, slot) in positions[filled..][..16].iter_mut().zip(slots) {
                            let above_least = slot.wrapping_sub(least as u32) & !NARROW_USED;
                            *position = (least + u64::from(above_least)) << (64 - bits);
                        }
                        filled += slots.iter().map(|slot| slot >> NARROW_BITS).sum::<u32>() as usize;
                    } else {
                        positions[filled..][..8].copy_from_slice(&wide);
                        filled += wide.iter().filter(|&&slot| slot != 0).count();
                    }
                }
                filled
            });
            each(&mut positions[..filled])
        })
    }

    /// Adds the positions, and appends to `new` the keys of those that were absent. With no `new`,
    /// they all are. Returns false if it gave up on some, because their page is full.
    fn add(&mut self, positions: &[u64], new: Option<(&[u64], &mut Vec<u64>)>) -> bool {
        dispatch!(Level::new(), simd => match self.is_narrow {
            true => self.add_to::<_, true>(simd, positions, new),
            false => self.add_to::<_, false>(simd, positions, new),
        })
    }

    /// The probes form a queue, which is worked through in groups. A probe that meets a full bucket
    /// joins the queue again, and by its next turn the next bucket has arrived.
    #[inline(always)]
    fn add_to<S: Simd, const NARROW: bool>(
        &mut self,
        simd: S,
        positions: &[u64],
        mut new: Option<(&[u64], &mut Vec<u64>)>,
    ) -> bool {
        const GROUP: usize = 64;
        let (shares, shift) = (self.share.of, 64 - self.bits);
        let pages = self.pages.view();
        let home = |position| match NARROW {
            true => part_of(position, shares, pages.buckets()),
            false => wide_home(position.wrapping_mul(shares), pages),
        };
        let probe = |place, index: usize| {
            let slot = if NARROW { positions[index] >> shift } else { positions[index] };
            let bucket = pages.bucket(place);
            prefetch(bucket);
            Probe { bucket, slot, place: place as u32, index: index as u32 }
        };
        let mut queue = Vec::with_capacity(positions.len() * 3 / 2);
        let (mut queued, mut done) = (0, 0);
        loop {
            let fresh =
                queued..positions.len().min(queued + if done == 0 { 2 * GROUP } else { GROUP });
            queued = fresh.end;
            // The homes come first and alone, so that they are worked out in vectors.
            let mut homes = [0u32; 2 * GROUP];
            homes
                .iter_mut()
                .zip(&positions[fresh.clone()])
                .for_each(|(it, &position)| *it = home(position) as u32);
            queue.extend(homes.iter().zip(fresh).map(|(&home, index)| probe(home as usize, index)));
            let group = &queue[done..queue.len().min(done + GROUP)];
            if group.is_empty() {
                return true;
            }

            // First only read, with no branch on what a bucket holds.
            let (mut absent, mut full) = (u64::MAX >> (64 - group.len()), 0);
            if new.is_some() {
                absent = 0;
                for probe in group.iter().rev() {
                    let (is_absent, is_full) = look::<_, NARROW>(simd, probe.bucket, probe.slot);
                    absent = absent << 1 | u64::from(is_absent);
                    full = full << 1 | u64::from(is_full);
                }
            }
            let (mut added, mut overflowed) = (absent & !full, absent & full);
            for at in ones(added) {
                // Another probe of this group may have been quicker.
                let Probe { bucket, slot, .. } = group[at];
                let (is_absent, is_full) = look::<_, NARROW>(simd, bucket, slot);
                if is_absent && !is_full {
                    push::<_, NARROW>(simd, bucket, slot);
                } else {
                    added ^= 1 << at;
                    overflowed |= u64::from(is_absent) << at;
                }
            }
            self.used += added.count_ones() as usize;
            if let Some((keys, new)) = &mut new {
                new.extend(ones(added).map(|at| keys[group[at].index as usize]));
            }
            let first = done;
            done += group.len();
            for at in ones(overflowed) {
                let Probe { place, index, .. } = queue[first + at];
                let place = after::<NARROW>(place as usize, pages);
                if place == home(positions[index as usize]) {
                    return false;
                }
                queue.push(probe(place, index as usize));
            }
        }
    }
}

/// Only the high half of the position counts, since [`LongKeys`](super::LongKeys) has no more.
#[inline(always)]
pub fn wide_home(position: u64, pages: PageView) -> usize {
    (((position >> 32) * pages.buckets() as u64) >> 32) as usize
}

#[inline(always)]
pub fn after<const NARROW: bool>(place: usize, pages: PageView) -> usize {
    match NARROW {
        true => place - place % PAGE_BUCKETS + (place + 1) % PAGE_BUCKETS,
        false if place + 1 == pages.buckets() => 0,
        false => place + 1,
    }
}

/// Whether a slot is absent from a bucket, and whether the bucket is full.
#[inline(always)]
fn look<S: Simd, const NARROW: bool>(simd: S, bucket: &Cell<Bucket>, slot: u64) -> (bool, bool) {
    let slots = bucket.get().0;
    if NARROW {
        let slots: [u32; 16] = bytemuck::cast(slots);
        (
            u32x16::load_array(simd, slots).simd_eq(slot as u32 | NARROW_USED).all_false(),
            slots[15] != 0,
        )
    } else {
        (u64x8::load_array(simd, slots).simd_eq(slot).all_false(), slots[7] != 0)
    }
}

/// Puts a slot at the front of a bucket that has room.
///
/// The whole bucket is written. The address of a store to the first free slot would depend on the
/// bucket's contents, and a processor may hold back all later loads until it knows that address.
#[inline(always)]
pub fn push<S: Simd, const NARROW: bool>(simd: S, bucket: &Cell<Bucket>, slot: u64) {
    let mut slots = bucket.get().0;
    if NARROW {
        let slots: &mut [u32; 16] = bytemuck::cast_mut(&mut slots);
        let first = u32x16::splat(simd, slot as u32 | NARROW_USED);
        first.slide::<15>(u32x16::load_array_ref(simd, slots)).store_array(slots);
    } else {
        let first = u64x8::splat(simd, slot);
        first.slide::<7>(u64x8::load_array(simd, slots)).store_array(&mut slots);
    }
    bucket.set(Bucket(slots));
}
