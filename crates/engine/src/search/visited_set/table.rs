//! One part of the visited set: an open-addressed table that one thread fills at a time.
//!
//! A key belongs in the first bucket with room, from the one that its hash names. Nothing is ever
//! removed, so a look-up can end at the first bucket with room.
//!
//! A key of one or two words lies in its slot. A longer one lies in [`LongKeys`], and its slot is a
//! word: the high half of its hash above its number plus one.

use super::buckets::{BUCKET_WORDS, Bucket, Buckets, next_size, prefetch};
use super::keys::{KeyFormat, LongKeys};
use super::ones;
use crate::search::trace;
use crate::search::{Budget, Lease};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask64x8, u64x2, u64x8};

/// How many look-ups ahead a bucket is prefetched.
const AHEAD: usize = 24;
/// A table grows before more than this many slots in five are used.
const FIFTHS_USED: usize = 4;

/// A look-up that is still to be made.
#[derive(Clone, Copy, Default)]
pub struct Probe {
    /// The high half of the key's hash. Short keys replace it with the next bucket to try.
    pub place: u32,
    /// Which key of the batch it is for.
    pub key: u32,
}

pub struct KeyTable {
    buckets: Buckets,
    used: usize,
    /// The short key that is all zeros would look like an empty slot.
    has_zero: bool,
    long_keys: LongKeys,
    lease: Lease,
}

/// A higher hash has a later bucket, so growing reads and writes both tables in order.
#[inline(always)]
fn home(hash: u32, buckets: usize) -> usize {
    ((u64::from(hash) * buckets as u64) >> 32) as usize
}

#[inline(always)]
fn after(bucket: usize, buckets: usize) -> usize {
    if bucket + 1 == buckets { 0 } else { bucket + 1 }
}

impl KeyTable {
    pub fn new(format: &KeyFormat, lease: Lease) -> Self {
        Self {
            buckets: Buckets::none(lease.another()),
            used: 0,
            has_zero: false,
            long_keys: LongKeys::new(format.width, lease.another()),
            lease,
        }
    }

    pub fn count(&self) -> usize {
        self.used + usize::from(self.has_zero)
    }

    /// Appends its keys.
    pub fn list(&mut self, format: &KeyFormat, keys: &mut Vec<u64>) {
        if format.width > 2 {
            return keys.extend(self.long_keys.words());
        }
        let slots = self.buckets.all().iter().flat_map(|bucket| bucket.0.chunks(format.width));
        keys.extend(slots.filter(|slot| slot.iter().any(|&word| word != 0)).flatten());
        keys.extend(std::iter::repeat_n(0, format.width * usize::from(self.has_zero)));
    }

    /// Adds the keys that the probes name, and marks in `fresh` those that were new. Of equal keys,
    /// that is the one with the first probe.
    pub fn add(
        &mut self,
        format: &KeyFormat,
        keys: &[u64],
        probes: &mut [Probe],
        fresh: &mut [bool],
    ) -> Result<(), Budget> {
        let key_hash = |slot: &[u64]| (format.hash(slot) >> 32) as u32;
        match format.width {
            1 => self.make_room::<1>(probes.len(), |slot| key_hash(slot))?,
            2 => self.make_room::<2>(probes.len(), |slot| key_hash(slot))?,
            _ => self.make_room::<1>(probes.len(), |[slot]| (slot >> 32) as u32)?,
        }
        dispatch!(Level::new(), simd => {
            match format.width {
                1 => self.add_short::<_, 1>(simd, format.notes, keys, probes, fresh),
                2 => self.add_short::<_, 2>(simd, format.notes, keys, probes, fresh),
                _ => return self.add_long(simd, format, keys, probes, fresh),
            }
            Ok(())
        })
    }

    /// Each pass tries one bucket for each key, with no branch on what it holds. The keys that met
    /// a full one stay, in order, for the next pass, and by then their next bucket has arrived.
    #[inline(always)]
    fn add_short<S: Simd, const WIDTH: usize>(
        &mut self,
        simd: S,
        notes: u64,
        keys: &[u64],
        mut probes: &mut [Probe],
        fresh: &mut [bool],
    ) {
        let keys = keys.as_chunks::<WIDTH>().0;
        let buckets = self.buckets.all();
        let first = buckets.as_ptr();
        for probe in probes.iter_mut() {
            probe.place = home(probe.place, buckets.len()) as u32;
        }
        let fetch = |probe: &Probe| prefetch(first.wrapping_add(probe.place as usize));
        probes.iter().take(AHEAD).for_each(fetch);
        let mut added = 0;
        while !probes.is_empty() {
            let mut staying = 0;
            for group in (0..probes.len()).step_by(64) {
                let mut overflowed = 0u64;
                for at in group..probes.len().min(group + 64) {
                    if let Some(later) = probes.get(at + AHEAD) {
                        fetch(later);
                    }
                    let probe = probes[at];
                    let mut key = keys[probe.key as usize];
                    key[0] &= !notes;
                    if key == [0; WIDTH] {
                        fresh[probe.key as usize] = !std::mem::replace(&mut self.has_zero, true);
                        continue;
                    }
                    let offer = offer(simd, &mut buckets[probe.place as usize], key);
                    fresh[probe.key as usize] = offer.taken;
                    added += usize::from(offer.taken);
                    overflowed |= u64::from(offer.overflowed) << (at - group);
                }
                for at in ones(overflowed) {
                    let mut probe = probes[group + at];
                    probe.place = after(probe.place as usize, buckets.len()) as u32;
                    fetch(&probe);
                    probes[staying] = probe;
                    staying += 1;
                }
            }
            probes = &mut probes[..staying];
        }
        self.used += added;
    }

    #[inline(always)]
    fn add_long<S: Simd>(
        &mut self,
        simd: S,
        format: &KeyFormat,
        keys: &[u64],
        probes: &[Probe],
        fresh: &mut [bool],
    ) -> Result<(), Budget> {
        let buckets = self.buckets.all();
        let count = buckets.len();
        for probe in probes.iter().take(AHEAD) {
            prefetch(&buckets[home(probe.place, count)]);
        }
        'keys: for (at, probe) in probes.iter().enumerate() {
            if let Some(far) = probes.get(at + AHEAD) {
                prefetch(&buckets[home(far.place, count)]);
            }
            // By now this one's bucket has arrived, and tells what else its look-up will read.
            if let Some(near) = probes.get(at + AHEAD / 3) {
                let place = home(near.place, count);
                let is_full = buckets[place].0[BUCKET_WORDS - 1] != 0;
                prefetch(buckets.as_ptr().wrapping_add(place + usize::from(is_full)));
                if let Some(number) = numbers_with(simd, &buckets[place], near.place).next() {
                    prefetch(self.long_keys.get(number).as_ptr());
                }
            }
            let key = &keys[probe.key as usize * format.width..][..format.width];
            let mut place = home(probe.place, count);
            loop {
                for number in numbers_with(simd, &buckets[place], probe.place) {
                    let other = self.long_keys.get(number);
                    let rest = other[1..].iter().zip(&key[1..]);
                    let first = other[0] ^ (key[0] & !format.notes);
                    if rest.fold(first, |differences, (a, b)| differences | (a ^ b)) == 0 {
                        continue 'keys;
                    }
                }
                if buckets[place].0[BUCKET_WORDS - 1] == 0 {
                    break;
                }
                place = after(place, count);
            }
            let number = self.long_keys.push(key, format.notes)?;
            let slot = u64::from(probe.place) << 32 | u64::from(number + 1);
            let slots = u64x8::load_array_ref(simd, &buckets[place].0);
            u64x8::splat(simd, slot).slide::<7>(slots).store_array(&mut buckets[place].0);
            self.used += 1;
            fresh[probe.key as usize] = true;
        }
        Ok(())
    }

    /// Grows until `more` keys would fit, in slots of `WIDTH` words.
    #[inline]
    fn make_room<const WIDTH: usize>(
        &mut self,
        more: usize,
        hash: impl Fn(&[u64; WIDTH]) -> u32,
    ) -> Result<(), Budget> {
        let mut count = self.buckets.count();
        while (self.used + more) * WIDTH * 5 > count * BUCKET_WORDS * FIFTHS_USED {
            count = next_size(count);
        }
        if count == self.buckets.count() {
            return Ok(());
        }
        // All parts grow at about the same time, each by whichever thread comes first.
        trace::aside(|| self.grow(count, hash))
    }

    #[inline(never)]
    fn grow<const WIDTH: usize>(
        &mut self,
        count: usize,
        hash: impl Fn(&[u64; WIDTH]) -> u32,
    ) -> Result<(), Budget> {
        const GROUP: usize = 64;
        let mut larger = Buckets::zeroed(count, self.lease.another())?;
        // The slots used in each bucket.
        let mut lease = self.lease.another();
        let mut filled = Vec::new();
        lease.reserve(&mut filled, count)?;
        filled.resize(count, 0u8);

        let buckets = larger.all();
        let words: &[u64] = bytemuck::cast_slice(self.buckets.all());
        for slots in words.as_chunks::<WIDTH>().0.chunks(GROUP) {
            let mut homes = [0; GROUP];
            let mut used = 0u64;
            for (at, slot) in slots.iter().enumerate() {
                homes[at] = home(hash(slot), count);
                used |= u64::from(*slot != [0; WIDTH]) << at;
            }
            for at in ones(used) {
                let mut place = homes[at];
                while usize::from(filled[place]) == BUCKET_WORDS / WIDTH {
                    place = after(place, count);
                }
                let free = filled[place];
                filled[place] = free + 1;
                buckets[place].0.as_chunks_mut::<WIDTH>().0[usize::from(free)] = slots[at];
            }
        }
        self.buckets = larger;
        Ok(())
    }
}

/// What became of a key at one bucket. If neither holds, it was there already.
struct Offer {
    taken: bool,
    overflowed: bool,
}

/// Puts a key at the front of a bucket, unless it is there or the bucket is full.
///
/// The whole bucket is written either way. The address of a store to one slot would hang on the
/// bucket's contents, and a processor may hold back all later loads until it knows that address.
#[inline(always)]
fn offer<S: Simd, const WIDTH: usize>(simd: S, bucket: &mut Bucket, key: [u64; WIDTH]) -> Offer {
    let slots = u64x8::load_array_ref(simd, &bucket.0);
    let keys = if WIDTH == 1 {
        u64x8::splat(simd, key[0])
    } else {
        u64x8::block_splat(u64x2::load_array(simd, [key[0], key[WIDTH - 1]]))
    };
    let equal = slots.simd_eq(keys).to_bitmask();
    let absent = if WIDTH == 1 { equal } else { equal & equal >> 1 & 0b0101_0101 } == 0;
    let has_room = bucket.0[BUCKET_WORDS - WIDTH] | bucket.0[BUCKET_WORDS - 1] == 0;
    let taken = absent & has_room;
    let pushed = if WIDTH == 1 { keys.slide::<7>(slots) } else { keys.slide::<6>(slots) };
    mask64x8::splat(simd, taken).select(pushed, slots).store_array(&mut bucket.0);
    Offer { taken, overflowed: absent & !has_room }
}

/// The numbers of the long keys in a bucket that have this hash.
#[inline(always)]
fn numbers_with<S: Simd>(simd: S, bucket: &Bucket, hash: u32) -> impl Iterator<Item = u32> {
    let slots = u64x8::load_array_ref(simd, &bucket.0);
    let matches =
        (slots >> 32).simd_eq(u64::from(hash)).to_bitmask() & !slots.simd_eq(0).to_bitmask();
    ones(matches).map(|slot| bucket.0[slot] as u32 - 1)
}
