//! The memory of a table: zeroed cache lines, on huge pages once they are many.

use crate::search::{Budget, Lease};
use memmap2::MmapMut;

pub const BUCKET_WORDS: usize = 8;
const BUCKET_BYTES: usize = size_of::<Bucket>();
pub const HUGE_PAGE_BYTES: usize = 2 << 20;
/// The buckets in a huge page.
const HUGE_PAGE: usize = HUGE_PAGE_BYTES / BUCKET_BYTES;
/// A table of fewer buckets than this doubles, since its memory does not matter yet.
const SMALL: usize = 1 << 10;
const FEWEST: usize = 8;

/// A cache line of slots. The used ones come first, and the others are zero.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Bucket(pub [u64; BUCKET_WORDS]);

// SAFETY: it is an array of integers that fills its alignment, so it has no padding.
#[allow(unsafe_code)]
unsafe impl bytemuck::Zeroable for Bucket {}
// SAFETY: as above, and any bits are valid.
#[allow(unsafe_code)]
unsafe impl bytemuck::Pod for Bucket {}

enum Backing {
    Heap(Vec<Bucket>),
    Mapped(MmapMut),
}

pub struct Buckets {
    backing: Backing,
    lease: Lease,
}

impl Buckets {
    pub fn none(lease: Lease) -> Self {
        Self { backing: Backing::Heap(Vec::new()), lease }
    }

    pub fn zeroed(count: usize, mut lease: Lease) -> Result<Self, Budget> {
        // A bucket's number must fit 32 bits.
        u32::try_from(count).map_err(|_| Budget::Memory)?;
        let bytes = count.checked_mul(BUCKET_BYTES).ok_or(Budget::Memory)?;
        lease.grow(bytes)?;
        if count < HUGE_PAGE {
            let mut buckets = Vec::new();
            buckets.try_reserve_exact(count).map_err(|_| Budget::Memory)?;
            buckets.resize(count, Bucket::default());
            return Ok(Self { backing: Backing::Heap(buckets), lease });
        }
        let mapping = MmapMut::map_anon(bytes).map_err(|_| Budget::Memory)?;
        prefer_huge_pages(&mapping);
        Ok(Self { backing: Backing::Mapped(mapping), lease })
    }

    pub fn count(&self) -> usize {
        self.lease.bytes() / BUCKET_BYTES
    }

    pub fn all(&mut self) -> &mut [Bucket] {
        match &mut self.backing {
            Backing::Heap(buckets) => buckets,
            Backing::Mapped(mapping) => bytemuck::cast_slice_mut(mapping),
        }
    }
}

/// Random accesses to small pages spend most of their time finding the page.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn prefer_huge_pages(mapping: &MmapMut) {
    // A refusal costs only time.
    #[cfg(target_os = "linux")]
    let _ = mapping.advise(memmap2::Advice::HugePage);
}

/// The size after `count` buckets: half as many again, in whole huge pages once it nears one.
pub fn next_size(count: usize) -> usize {
    let larger = count + count / 2;
    if count < SMALL {
        FEWEST.max(count * 2)
    } else if larger < HUGE_PAGE * 2 / 3 {
        larger
    } else {
        (larger / HUGE_PAGE).max(count / HUGE_PAGE + 1) * HUGE_PAGE
    }
}

/// Starts to load the cache line at an address, which need not be valid.
#[inline(always)]
#[allow(unsafe_code, unused_unsafe, unused_variables, reason = "each processor has its own way")]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it faults at no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the instruction is a hint. It changes nothing, and faults at no address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
}
